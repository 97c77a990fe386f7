// What the page reads of the server's answers. /api/v1/openapi.json describes them in full.

export interface NoteName {
  id: string;
  title: string;
  status: string;
  path: string;
}

export type Guard = "once" | "always";

/** What brings a note to an agent as it acts, and whether the note stops the call. */
export interface Triggers {
  paths?: string[];
  commands?: string[];
  errors?: string[];
  guard?: Guard;
  /** A guard that an import copied, and that waits in review. */
  unconfirmed_guard?: Guard;
}

/** One key of a note's front matter, with its values as text. */
export interface Field {
  key: string;
  values: string[];
}

export interface Note extends NoteName, Triggers {
  type: string;
  scope: string;
  project: string | null;
  workspace?: string;
  user?: string;
  tenant?: string;
  repo?: string[];
  revision: string;
  updated: string;
  pinned: boolean;
  agent?: string;
  proposed_by?: string;
  review_after?: string;
  expires?: string;
  tags?: string[];
  cues?: string[];
  aliases?: string[];
  retires?: string[];
  /** The checkout's root, for a repository's note. */
  repository?: string;
  /** Whether it is the vault's copy of a note that was shared. */
  shared?: boolean;
}

export interface Hit extends Note {
  excerpt: string;
  highlights?: [number, number][];
}

export interface Reading extends Note {
  body: string;
  file: string;
  lifted_until?: string;
  content: MarkdownNode[];
}

export type MarkdownNode = string | MarkdownElement;

export interface MarkdownElement {
  tag: string;
  class?: string;
  kind?: string;
  href?: string;
  anchor?: string;
  note?: string;
  language?: string;
  start?: number;
  children: MarkdownNode[];
}

export interface Links {
  links: { target: string; note: NoteName | null; file?: string }[];
  backlinks: NoteName[];
  supersedes: NoteName[];
  superseded_by: NoteName[];
  derived_from: NoteName[];
  citations: { place: string; stale: boolean }[];
}

export interface Saved {
  id: string;
  path: string;
  status: string;
  verdict?: string;
}

export type Tally = Record<string, number>;

export type Counts = Record<
  `by_${"status" | "type" | "scope" | "tag" | "proposer" | "day"}`,
  Tally
> & {
  places: { scope: string; name: string; repos: string[]; count: number }[];
  repeated_ids: string[];
};

export interface QueueItem extends Note {
  body: string;
  reason: string;
  verdict: string;
  imported_file?: string;
  flags: string[];
  similar: (NoteName & Triggers & { relation: string; text: string; inherited?: Field[] })[];
  replaces: (NoteName & Triggers & { diff: string })[];
  stale_citations: string[];
  warnings: { kind: string; text: string }[];
  /** What may be decided. `target` is the path of the note to replace or to merge into. */
  actions: { action: string; target?: string }[];
}

export interface Conflict {
  kind: string;
  notes: NoteName[];
  diff: string;
}

export interface Operation {
  id: string;
  time: string;
  action: string;
  by: string | null;
  undoes: string | null;
  undone: boolean;
  changes: {
    id: string | null;
    title: string | null;
    before: string | null;
    after: string | null;
    diff: string;
  }[];
}

export interface Past {
  operations: Operation[];
  edited_outside: (NoteName & { diff: string })[];
}

/** How often notes helped an agent as it acted. */
export interface ActionCounts {
  given_at_actions: number;
  calls_stopped: number;
  failures_answered: number;
}

export interface UseCounts extends ActionCounts {
  given_at_prompts: number;
  repeats: number;
}

export interface ActionPreview {
  text: string;
  is_stopped: boolean;
  paths: string[];
  commands: string[];
  notes: Decision[];
}

export interface Decision extends Partial<ActionCounts> {
  id: string;
  title: string;
  reason: string;
  confidence: number | null;
  guards?: boolean;
  parts: Tally | null;
}

export interface Preview {
  start: string;
  brief: Decision[];
  left_out: number;
  text: string;
  notes: Decision[];
  budget: number;
  degraded: string[];
}

export interface Checkup {
  ok: boolean;
  hosts: {
    host: string;
    title: string;
    current: boolean;
    trusted: boolean | null;
    last_hook: string | null;
    hooks: boolean;
    mcp: boolean;
  }[];
  watcher: { running: boolean; reason: string | null };
  problems: {
    severity: string;
    path: string | null;
    line: number | null;
    message: string;
    fix: string;
  }[];
  advice: string[];
}

export interface Overview {
  vault: string;
  index: string;
  documents: number;
  model: {
    model: { name: string } | null;
    provider: string | null;
    error: string | null;
    embedded: number;
    missing: number;
  };
}

export interface Settings {
  path: string;
  settings: Record<string, unknown>;
  from_variables: string[];
}

/** What a component returns, or holds. */
export type Markup = import("preact").ComponentChildren;

export interface Topic {
  id: string | null;
  title: string;
  children: Topic[];
}

export interface TidyPlan {
  token: string;
  items: {
    key: string;
    kind: string;
    ids: string[];
    titles: string[];
    scope: string;
    reason: string;
    draft: string | null;
  }[];
  forecast: { days: number; faded: number; kept: number }[];
  compression: {
    budget: number;
    bytes: number;
    tiers: { name: string; ids: string[]; bytes: number }[];
  } | null;
  topics: Topic[];
  degraded: string[];
}

export interface Stats extends ActionCounts {
  track_usage: boolean;
  weeks: (UseCounts & { start: string })[];
  most_used: { id: string; title: string; uses: number }[];
  least_used: Stats["most_used"];
  characters_given_lately: number;
  hooks: { count: number; median_ms: number; p95_ms: number } | null;
}
