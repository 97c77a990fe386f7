// A small vault of made-up notes, with something for every view.

/** @typedef {import("./notebook.mjs").Home} Home */

const FOLDERS = {
  preferences: "00-profile",
  decision: "20-decisions",
  learning: "30-learnings",
  project: "10-projects",
};

/**
 * Writes a note, and returns its path.
 * @param {Home} home
 * @param {string} id
 * @param {{ title: string, type?: keyof FOLDERS, hours?: number } & Record<string, unknown>} keys
 * @param {string} body
 */
export function note(home, id, { type = "learning", hours = 1, ...keys }, body) {
  const updated = new Date(Date.now() - hours * 3_600_000).toISOString();
  const scope = keys.project ? "project" : "global";
  const header = { id, type, status: "active", scope, created: updated, updated, ...keys };
  const lines = Object.entries(header).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  const file = `${header.status === "candidate" ? "inbox" : FOLDERS[type]}/${id}.md`;
  home.write(file, `---\n${lines.join("")}---\n${body}\n`);
  return file;
}

const QUEUES = `Background jobs live in the \`jobs\` table, not in Redis. A job is \
saved in the same transaction as its order, so neither can exist without the other.

## How a worker takes a job

\`\`\`sql
SELECT * FROM jobs WHERE run_at <= now()
ORDER BY run_at FOR UPDATE SKIP LOCKED LIMIT 1;
\`\`\`

- Every job must be safe to run twice; see [[webhooks|how webhooks are retried]].
- After **five** failures it moves to \`dead_jobs\`, and on-call is paged.

> Look at this again if we pass 500 jobs a second.`;

/** @param {Home} home */
export function notes(home) {
  const [shop, billing, docs] = ["storefront", "billing", "docs-site"].map((project) => ({
    project,
  }));
  const [claude, codex] = ["claude", "codex"].map((host) => ({ proposed_by: host }));
  const decision = /** @type {const} */ ({ type: "decision" });
  const preference = /** @type {const} */ ({ type: "preferences" });
  const cites = ["src/jobs/worker.ts:40-72"];
  note(
    home,
    "queues",
    {
      title: "Queues run on Postgres",
      ...decision,
      ...shop,
      ...claude,
      tags: ["architecture", "jobs"],
      cites,
      supersedes: ["[[redis]]"],
      hours: 0.4,
    },
    QUEUES,
  );
  note(
    home,
    "redis",
    { title: "Queues run on Redis", ...decision, ...shop, status: "superseded", hours: 2000 },
    "Use BullMQ on Redis.",
  );
  note(
    home,
    "pnpm",
    { title: "Use pnpm, never npm", ...preference, pinned: true, hours: 3 },
    "Install packages with pnpm. An npm lock file in a pull request is a mistake.",
  );
  note(
    home,
    "webhooks",
    { title: "Webhooks can arrive twice", ...shop, ...codex, tags: ["payments"], hours: 6 },
    "The provider retries for three days. Store the event id, then hand the work to [[queues]].",
  );
  note(
    home,
    "money",
    {
      title: "Money is stored in cents",
      ...decision,
      ...billing,
      ...claude,
      tags: ["payments"],
      hours: 26,
    },
    "Amounts are integers with a currency code. Round once, on the invoice total.",
  );
  note(
    home,
    "staging",
    { title: "Staging database", type: "project", ...shop, hours: 50 },
    "Staging runs Postgres 15 and is reset every Sunday night.",
  );
  note(
    home,
    "commits",
    { title: "Commit messages say why", ...preference, hours: 100 },
    "A short imperative subject, and the reason in the body.",
  );
  note(
    home,
    "timezone",
    { title: "时区统一用 UTC", ...billing, ...codex, hours: 400 },
    "数据库里的时间一律存 UTC，只在展示时转换成用户的时区。",
  );
  note(
    home,
    "images",
    { title: "Images are resized at build time", ...docs, ...claude, hours: 900 },
    "Put originals in `assets/`; the build writes three widths.",
  );
  note(
    home,
    "deploys",
    { title: "Deploy window", ...decision, ...shop, tags: ["release"], hours: 1500 },
    "Deploy the storefront on Fridays before noon.",
  );
  note(
    home,
    "flaky",
    { title: "Rerun nothing blindly", hours: 2200 },
    "A flaky test is a bug report. Find the race before retrying.",
  );
}

/**
 * Four candidates, a note that is due, and a sync tool's copy.
 * @param {Home} home
 */
export function waiting(home) {
  const proposed = { status: "candidate", project: "storefront", proposed_by: "claude" };
  note(
    home,
    "new-deploys",
    { title: "No Friday deploys", ...proposed, hours: 9 },
    "Never deploy the storefront on Fridays before noon.",
  );
  note(
    home,
    "new-staging",
    { title: "Staging is on Postgres 17", ...proposed, supersedes: ["[[staging]]"], hours: 7 },
    "Staging runs Postgres 17 and is reset every Sunday night.",
  );
  note(
    home,
    "new-carts",
    {
      title: "Carts last 30 days",
      ...proposed,
      proposed_by: "codex",
      cues: ["abandoned basket"],
      hours: 5,
    },
    "A guest's cart is kept for 30 days in a signed cookie.",
  );
  note(
    home,
    "new-lint",
    { title: "Lint before pushing", status: "candidate", proposed_by: "gemini", hours: 2 },
    "Run the linter before every push.",
  );
  note(
    home,
    "tax",
    { title: "Tax rates", project: "billing", review_after: "2020-01-01", hours: 700 },
    "Rates come from `rates.csv`, which finance updates each quarter.",
  );
  const copy = home.read("30-learnings/images.md").replace("three", "four");
  home.write("30-learnings/images.sync-conflict-20260101-120000-ABCDEFG.md", copy);
}

/**
 * Writes notes with triggers and guards: three active, two candidates and one from an import.
 * @param {Home} home
 */
export function rules(home) {
  const proposed = { status: "candidate", proposed_by: "claude" };
  note(
    home,
    "force",
    { title: "No force pushes", commands: ["git push --force"], guard: "always" },
    "Others build on this branch, so add a commit instead.",
  );
  note(
    home,
    "ulimit",
    { title: "Raise the ulimit", errors: ["too many open files"] },
    "The watcher needs 4096 descriptors.",
  );
  note(
    home,
    "migrations",
    { title: "Migrations", paths: ["migrations/**"], guard: "always", cues: ["schema change"] },
    "Never edit a migration that has run on staging.",
  );
  note(
    home,
    "new-migrations",
    { title: "Migrations that have run", ...proposed },
    "Never edit a migration that has run on staging or production.",
  );
  note(
    home,
    "new-generated",
    {
      title: "Generated code",
      ...proposed,
      paths: ["gen/**/*.{ts,js}"],
      commands: ["make gen"],
      errors: ["<b>stale</b>, regenerate"],
      guard: "once",
    },
    "Change the schema, and let the generator write these files.",
  );
  note(
    home,
    "imported",
    { title: "Only CI publishes", commands: ["npm publish"], guard: "always", imported_from: "x" },
    "Push a tag, and the pipeline does the rest.",
  );
}

const MARKS = `> [!warning] Mind the gap
> It is wide.

> [!tip]-
> Folded away.

This is ==**very** much== so^[Said inline], while a == b and c == d.[^b]
See https://example.com/a_(b). ^rule

| Left | Right |
|:--|--:|
| one | [[marks\\|the label]] |

- [x] Done
- [/] Half done

${[1, 2, 3, 4, 5, 6].map((level) => `${"#".repeat(level)} Level ${level}`).join("\n")}

[^b]: Said below`;

/**
 * Writes a note with each of Obsidian's additions to Markdown.
 * @param {Home} home
 */
export const obsidianNote = (home) => note(home, "marks", { title: "Obsidian's marks" }, MARKS);
