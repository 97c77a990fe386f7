//! Merges two versions of one note: key by key, line by line, and by rule where two people decided.

use super::lines::{merge_lines, pick};
use crate::{
    base::{
        clock::Moment,
        text::Source,
        yaml::{NewValue, format_entry},
    },
    domain::note::{self, GUARD_CONFIRMED, Header, Status, StoredNote, TITLE_HASH, default_title},
    services::transfer::pairs::VaultFile,
};

/// The keys that a decision writes. They make sense only together.
const DECISION: [&str; 8] = [
    "status",
    "approve",
    "reject",
    "confidence",
    "source",
    "confirmed",
    "retired",
    "superseded_by",
];
/// The keys that say when a note comes and what it stops. One side's guard must not spread to the
/// other side's paths, so they are taken together.
const TRIGGERS: [&str; 5] = ["paths", "commands", "errors", "guard", GUARD_CONFIRMED];
/// The keys that say who may see a note. Parts of two answers would make a third, so they are taken
/// together.
const AUDIENCE: [&str; 7] = ["scope", "project", "workspace", "user", "tenant", "repo", "agent"];
/// The keys, beside those of a decision, that hold none of their writer's words.
const WORDLESS: [&str; 7] =
    ["id", "created", "updated", "pinned", "importance", "review_after", TITLE_HASH];
/// The title, and the hash that marks it as derived from the first line. They are taken together.
const TITLE: [&str; 2] = ["title", TITLE_HASH];
/// The keys of which the later time is kept.
const TIMES: [&str; 4] = ["created", "updated", "confirmed", "retired"];
/// The lists that get the additions and the removals of both sides.
const LISTS: [&str; 8] = [
    "tags",
    "aliases",
    "cues",
    "cites",
    "supersedes",
    "superseded_by",
    "derived_from",
    "distinct_from",
];

/// One version of a note, taken apart.
pub struct NoteVersion<'a> {
    pub file: &'a VaultFile,
    pub note: StoredNote,
    source: Source<'a>,
    header: Header,
    /// The lines of each key, in order.
    keys: Vec<(String, String)>,
}

/// What merging the sides of one file gives.
pub struct MergedFile {
    pub kept: VaultFile,
    /// The other version, where the two clash.
    pub spare: Option<VaultFile>,
}

impl MergedFile {
    pub fn without_clash(kept: VaultFile) -> Self {
        Self { kept, spare: None }
    }
}

impl<'a> NoteVersion<'a> {
    /// Takes a note apart. Returns `None` for a file whose meaning a merge could alter, such as one
    /// that is not valid text or has no clear status.
    pub fn of(file: &'a VaultFile) -> Option<Self> {
        let source = Source::decode(&file.bytes);
        // Text that did not decode whole would not be written back whole.
        if !source.is_valid() {
            return None;
        }
        let note = note::parse(&file.note_path(), &file.bytes, Moment::default()).ok()?.note;
        note::check_header(&file.note_path(), &file.bytes).ok()?;
        if !note.status.is_writable() {
            return None;
        }
        let header = Header::read(&source.text).ok()?;
        let keys =
            if header.yaml.is_some() { header.lines_by_key(&source.text)? } else { Vec::new() };
        let keys = keys.into_iter().map(|(key, lines)| (key, lines.to_owned())).collect();
        Some(Self { file, note, source, header, keys })
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.header.body_start..]
    }

    /// Returns the header's lines for `key`, as they are written.
    fn lines(&self, key: &str) -> Option<&str> {
        self.keys.iter().find(|(name, _)| name == key).map(|(_, lines)| lines.as_str())
    }

    /// Returns the lines of each of the [`TITLE`] keys.
    fn title_lines(&self) -> [Option<&str>; 2] {
        TITLE.map(|key| self.lines(key))
    }

    /// Returns everything before the body, with `yaml` in place of the header's lines.
    fn front_matter_with(&self, yaml: &str) -> String {
        let text = &self.source.text;
        match &self.header.yaml {
            Some(old) => {
                let closing = text[old.end..self.header.body_start].trim_end_matches('\n');
                format!("{}{yaml}{closing}\n", &text[..old.start])
            }
            None if yaml.is_empty() => String::new(),
            None => format!("---\n{yaml}---\n"),
        }
    }

    fn time(&self, key: &str) -> Option<Moment> {
        Moment::parse(self.header.get(key)?.node.text()?)
    }

    fn items(&self, key: &str) -> Vec<String> {
        self.header.loose_list(key, key)
    }

    /// Whether a person who confirmed `other` has seen all that this would give an agent.
    fn says_same(&self, other: &Self) -> bool {
        self.body().trim() == other.body().trim()
            && self.note.title == other.note.title
            && self.note.triggers_to_review() == other.note.triggers_to_review()
            && self.note.supersedes == other.note.supersedes
            && self.note.retires == other.note.retires
            && self.note.audience() == other.note.audience()
    }

    /// Whether someone has written anything of their own into this since it was `base`.
    pub fn has_new_words(&self, base: &Self) -> bool {
        let is_new = |(key, lines): &(String, String)| {
            let key = key.as_str();
            let holds_words =
                !WORDLESS.contains(&key) && !DECISION.contains(&key) && !AUDIENCE.contains(&key);
            holds_words && base.lines(key).unwrap_or_default() != lines
        };
        self.body().trim() != base.body().trim()
            || self.note.title != base.note.title
            || self.keys.iter().any(is_new)
    }

    /// Whether this has been given to other readers since it was `base`.
    pub fn has_new_audience(&self, base: Option<&Self>) -> bool {
        base.is_none_or(|base| base.note.audience() != self.note.audience())
    }

    /// Ranks the status for when both sides have decided, and the higher rank stands. Saying no is
    /// safer than saying yes.
    fn precedence(&self) -> Option<usize> {
        [
            Status::Candidate,
            Status::Active,
            Status::Deprecated,
            Status::Superseded,
            Status::Rejected,
        ]
        .iter()
        .position(|status| *status == self.note.status)
    }
}

/// Merges a note that both sides have changed. Returns `None` if the result would not read back as
/// it was meant.
pub fn merge(
    base: Option<&NoteVersion>,
    ours: &NoteVersion,
    theirs: &NoteVersion,
) -> Option<MergedFile> {
    let has_decided =
        |side: &NoteVersion| base.is_none_or(|base| base.note.status != side.note.status);
    // Where nothing else chooses, the remote's version stands, as other machines have it already.
    let ours_stands =
        has_decided(ours) && (!has_decided(theirs) || ours.precedence() > theirs.precedence());
    let (first, second) = if ours_stands { (ours, theirs) } else { (theirs, ours) };
    if !audiences_can_merge(base, first, second) {
        let is_second_ahead = !has_decided(first) && !first.has_new_audience(base);
        let (kept, spare) = if is_second_ahead { (second, first) } else { (first, second) };
        return Some(MergedFile { kept: kept.file.clone(), spare: Some(spare.file.clone()) });
    }
    // One side confirmed the note while the other changed what it says.
    let is_unreviewed = first.note.status == Status::Active
        && second.note.status == Status::Candidate
        && has_decided(first)
        && !second.says_same(base.unwrap_or(first))
        && !second.says_same(first);
    let decider = if is_unreviewed {
        Some(second)
    } else if has_decided(first) && has_decided(second) {
        Some(first)
    } else {
        None
    };

    let (kept, has_clash) = combine(base, first, second, decider)?;
    if !has_clash {
        return Some(MergedFile::without_clash(kept));
    }
    let (spare, _) = combine(base, second, first, Some(second))?;
    Some(MergedFile {
        kept: if is_unreviewed { first.file.clone() } else { kept },
        spare: Some(spare),
    })
}

/// Whether one note can hold both sides' edits without showing anyone's words to readers whom their
/// writer did not choose.
fn audiences_can_merge(
    base: Option<&NoteVersion>,
    first: &NoteVersion,
    second: &NoteVersion,
) -> bool {
    if first.note.audience() == second.note.audience() {
        return true;
    }
    let Some(base) = base else { return false };
    [first, second]
        .iter()
        .any(|side| !side.has_new_audience(Some(base)) && !side.has_new_words(base))
}

/// Returns the side whose audience the merged note gets.
fn side_with_audience<'a>(
    base: Option<&NoteVersion>,
    first: &'a NoteVersion<'a>,
    second: &'a NoteVersion<'a>,
) -> &'a NoteVersion<'a> {
    let lines = |side: &NoteVersion| AUDIENCE.map(|key| side.lines(key).map(str::to_owned));
    let is_first_untouched = base.is_some_and(|base| lines(base) == lines(first));
    if !first.has_new_audience(base) && (second.has_new_audience(base) || is_first_untouched) {
        second
    } else {
        first
    }
}

/// Makes one file with both sides' edits, and says whether any clashed. Where they do, `first`
/// stands. With a `decider`, the status and the path are wholly that side's.
///
/// Returns `None` if the result would not read back with the status of either side, or with the
/// audience that was meant.
pub fn combine(
    base: Option<&NoteVersion>,
    first: &NoteVersion,
    second: &NoteVersion,
    decider: Option<&NoteVersion>,
) -> Option<(VaultFile, bool)> {
    let (body, body_clashes) = match base {
        Some(base) => merge_lines(base.body(), first.body(), second.body()),
        None => (first.body().to_owned(), first.body().trim() != second.body().trim()),
    };
    let (yaml, keys_clash) = merge_header(base, first, second, decider, &body);
    let text = first.front_matter_with(&yaml) + &body;
    let path = match (decider, base) {
        (Some(decider), _) => &decider.file.path,
        (None, Some(base)) => {
            pick(&base.file.path, &first.file.path, &second.file.path).unwrap_or(&first.file.path)
        }
        (None, None) => &first.file.path,
    };
    let file = VaultFile { path: path.clone(), bytes: rewritten(&first.source, &text)?.into() };
    let merged = NoteVersion::of(&file)?.note;
    if (merged.status != first.note.status && merged.status != second.note.status)
        || merged.audience() != side_with_audience(base, first, second).note.audience()
        || !audiences_can_merge(base, first, second)
    {
        return None;
    }
    Some((file, body_clashes || keys_clash))
}

/// Returns the lines of the merged header, and whether any key clashed. `body` is the merged body.
fn merge_header(
    base: Option<&NoteVersion>,
    first: &NoteVersion,
    second: &NoteVersion,
    decider: Option<&NoteVersion>,
    body: &str,
) -> (String, bool) {
    let triggers = |side: &NoteVersion| side.note.triggers_to_review();
    let is_changed = |side: &NoteVersion| base.is_none_or(|base| triggers(base) != triggers(side));
    let triggers_clash =
        is_changed(first) && is_changed(second) && triggers(first) != triggers(second);
    let titled = side_with_title(base, first, second, body);
    let mut has_clash = triggers_clash || titled.is_none();

    let mut yaml = String::new();
    let only_in_second = second.keys.iter().filter(|(key, _)| first.lines(key).is_none());
    for (key, _) in first.keys.iter().chain(only_in_second) {
        let key = key.as_str();
        if let Some(decider) = decider
            && DECISION.contains(&key)
        {
            yaml += decider.lines(key).unwrap_or_default();
        } else if AUDIENCE.contains(&key) {
            yaml += side_with_audience(base, first, second).lines(key).unwrap_or_default();
        } else if TITLE.contains(&key) {
            yaml += titled.unwrap_or(first).lines(key).unwrap_or_default();
        } else if triggers_clash && TRIGGERS.contains(&key) {
            yaml += first.lines(key).unwrap_or_default();
        } else if let Some(lines) = merge_key(key, base, first, second) {
            yaml += &lines;
        } else {
            has_clash = true;
            yaml += first.lines(key).unwrap_or_default();
        }
    }
    (yaml, has_clash)
}

/// Chooses the side whose title the merged note gets, or returns `None` if each typed another one.
///
/// A title that is derived from the first line is no change of its own. It gives way to a typed
/// one, and two derived ones never clash.
fn side_with_title<'a>(
    base: Option<&NoteVersion>,
    first: &'a NoteVersion<'a>,
    second: &'a NoteVersion<'a>,
    body: &str,
) -> Option<&'a NoteVersion<'a>> {
    let base_lines = base.map(NoteVersion::title_lines).unwrap_or_default();
    if let Some(lines) = pick(base_lines, first.title_lines(), second.title_lines()) {
        return Some(if lines == first.title_lines() { first } else { second });
    }
    match (first.note.is_title_derived, second.note.is_title_derived) {
        (true, true) if first.note.title == default_title(body) => Some(first),
        (true, _) => Some(second),
        (false, true) => Some(first),
        // The titles may agree, and differ only in a hash that one side has left behind.
        (false, false) => {
            let base_title = base.and_then(|base| base.lines("title"));
            let title = pick(base_title, first.lines("title"), second.lines("title"))?;
            Some(if title == first.lines("title") { first } else { second })
        }
    }
}

/// Returns the merged lines of one key, which are empty if it is to go, or `None` if the two sides
/// clash.
fn merge_key(
    key: &str,
    base: Option<&NoteVersion>,
    first: &NoteVersion,
    second: &NoteVersion,
) -> Option<String> {
    if let Some(lines) =
        pick(base.and_then(|base| base.lines(key)), first.lines(key), second.lines(key))
    {
        return Some(lines.unwrap_or_default().to_owned());
    }
    if TIMES.contains(&key) {
        let later = if second.time(key) > first.time(key) { second } else { first };
        return Some(later.lines(key).unwrap_or_default().to_owned());
    }
    // A list is written anew, which would drop a comment among its lines.
    let has_comment = [first, second]
        .iter()
        .filter_map(|side| side.lines(key))
        .flat_map(str::lines)
        .any(|line| line.starts_with('#') || line.contains(" # "));
    if !LISTS.contains(&key) || has_comment {
        return None;
    }
    let old = base.map(|base| base.items(key)).unwrap_or_default();
    let first = first.items(key);
    let second = second.items(key);
    let kept = first.iter().filter(|item| second.contains(item) || !old.contains(item));
    let added = second.iter().filter(|item| !first.contains(item) && !old.contains(item));
    Some(format_entry(key, &NewValue::List(kept.chain(added).cloned().collect())) + "\n")
}

/// Returns the file with `new` as its text, in its own encoding. The lines that are the same at
/// both ends keep their bytes.
fn rewritten(source: &Source, new: &str) -> Option<Vec<u8>> {
    fn common_length<'a>(
        old: impl Iterator<Item = &'a str>,
        new: impl Iterator<Item = &'a str>,
    ) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let old = &*source.text;
    let start = common_length(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let end = common_length(
        old[start..].split_inclusive('\n').rev(),
        new[start..].split_inclusive('\n').rev(),
    );
    source.replace(start..old.len() - end, &new[start..new.len() - end])
}
