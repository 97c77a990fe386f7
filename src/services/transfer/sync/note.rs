//! Merges two versions of one note: key by key, line by line, and by rule where two people decided.

use super::lines::{merge_lines, pick};
use crate::{
    base::{
        clock::Moment,
        text::Source,
        yaml::{NewValue, entry_text},
    },
    domain::note::{self, Header, Status, StoredNote},
    services::transfer::pairs::File,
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
const TRIGGERS: [&str; 5] = ["paths", "commands", "errors", "guard", "guard_confirmed"];
/// The later of two times is right.
const TIMES: [&str; 4] = ["created", "updated", "confirmed", "retired"];
/// Both sides' items are wanted.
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
pub struct Version<'a> {
    pub file: &'a File,
    pub note: StoredNote,
    source: Source<'a>,
    header: Header,
    /// The lines of each key, in order.
    keys: Vec<(String, String)>,
}

pub struct Outcome {
    pub kept: File,
    /// The other version, where the two clash.
    pub spare: Option<File>,
}

impl<'a> Version<'a> {
    /// `None` for a file whose meaning a merge could alter.
    pub fn of(file: &'a File) -> Option<Self> {
        let note = note::parse(&file.note_path(), &file.bytes, Moment::default()).ok()?.note;
        note::check_header(&file.note_path(), &file.bytes)
            .ok()
            .filter(|()| note.status.is_writable())?;
        let source = Source::decode(&file.bytes);
        let header = Header::read(&source.text).ok()?;
        let keys =
            if header.yaml.is_some() { header.lines_by_key(&source.text)? } else { Vec::new() };
        let keys = keys.into_iter().map(|(key, lines)| (key, lines.to_owned())).collect();
        // Text that did not decode whole would not be written back whole.
        (!source.text.contains('\u{fffd}')).then_some(Self { file, note, source, header, keys })
    }

    fn body(&self) -> &str {
        &self.source.text[self.header.body_start..]
    }

    fn lines(&self, key: &str) -> Option<&str> {
        self.keys.iter().find(|(name, _)| name == key).map(|(_, lines)| lines.as_str())
    }

    fn items(&self, key: &str) -> Vec<String> {
        self.header.loose_list(key, key)
    }

    /// Whether a person who confirmed `other` has seen all that this would give an agent.
    fn says_same(&self, other: &Self) -> bool {
        self.body().trim() == other.body().trim()
            && self.note.title == other.note.title
            && self.note.triggers_to_review() == other.note.triggers_to_review()
            && (&self.note.supersedes, &self.note.retires)
                == (&other.note.supersedes, &other.note.retires)
            && self.note.audience() == other.note.audience()
    }

    /// Saying no is safer than saying yes, and either is a decision.
    fn rank(&self) -> Option<usize> {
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

pub fn merge(base: Option<&Version>, ours: &Version, theirs: &Version) -> Option<Outcome> {
    let has_decided = |side: &Version| base.is_none_or(|base| base.note.status != side.note.status);
    // Where nothing else chooses, the remote's version stands, as other machines have it already.
    let ours_stands = has_decided(ours) && (!has_decided(theirs) || ours.rank() > theirs.rank());
    let (first, second) = if ours_stands { (ours, theirs) } else { (theirs, ours) };
    let is_unreviewed = (first.note.status, second.note.status)
        == (Status::Active, Status::Candidate)
        && has_decided(first)
        && !second.says_same(base.unwrap_or(first))
        && !second.says_same(first);
    let decider = (has_decided(first) && has_decided(second)).then_some(first);

    let (kept, has_clash) =
        combine(base, first, second, if is_unreviewed { Some(second) } else { decider })?;
    if !has_clash {
        return Some(Outcome { kept, spare: None });
    }
    let (spare, _) = combine(base, second, first, Some(second))?;
    Some(Outcome {
        kept: if is_unreviewed { first.file.clone() } else { kept },
        spare: Some(spare),
    })
}

/// Both sides' edits, and whether any clashed; there `first` stands. With a `decider`, the status
/// and the place are wholly that side's.
pub fn combine(
    base: Option<&Version>,
    first: &Version,
    second: &Version,
    decider: Option<&Version>,
) -> Option<(File, bool)> {
    let (body, mut has_clash) = match base {
        Some(base) => merge_lines(base.body(), first.body(), second.body()),
        None => (first.body().to_owned(), first.body().trim() != second.body().trim()),
    };
    let triggers = |side: &Version| side.note.triggers_to_review();
    let is_changed = |side: &Version| base.is_none_or(|base| triggers(base) != triggers(side));
    let triggers_clash =
        is_changed(first) && is_changed(second) && triggers(first) != triggers(second);
    has_clash |= triggers_clash;
    let mut yaml = String::new();
    for (key, _) in
        first.keys.iter().chain(second.keys.iter().filter(|(key, _)| first.lines(key).is_none()))
    {
        let lines = match decider.filter(|_| DECISION.contains(&key.as_str())) {
            Some(decider) => Some(decider.lines(key).unwrap_or_default().to_owned()),
            None if triggers_clash && TRIGGERS.contains(&key.as_str()) => {
                Some(first.lines(key).unwrap_or_default().to_owned())
            }
            None => merge_key(key, base, first, second),
        };
        has_clash |= lines.is_none();
        yaml += lines.as_deref().or(first.lines(key)).unwrap_or_default();
    }
    let text = &first.source.text;
    let head = match &first.header.yaml {
        Some(old) => format!(
            "{}{yaml}{}\n",
            &text[..old.start],
            text[old.end..first.header.body_start].trim_end_matches('\n')
        ),
        None if yaml.is_empty() => String::new(),
        None => format!("---\n{yaml}---\n"),
    };
    let moved = || pick(&base?.file.path, &first.file.path, &second.file.path);
    let path = decider.map(|decider| &decider.file.path).or_else(moved).unwrap_or(&first.file.path);
    let file =
        File { path: path.clone(), bytes: rewritten(&first.source, &(head + &body))?.into() };
    let status = Version::of(&file)?.note.status;
    [first, second].iter().any(|side| side.note.status == status).then_some((file, has_clash))
}

/// The lines of one key, which are empty if it is to go, or `None` if the two sides clash.
fn merge_key(
    key: &str,
    base: Option<&Version>,
    first: &Version,
    second: &Version,
) -> Option<String> {
    if let Some(lines) =
        pick(base.and_then(|base| base.lines(key)), first.lines(key), second.lines(key))
    {
        return Some(lines.unwrap_or_default().to_owned());
    }
    if TIMES.contains(&key) {
        let time = |side: &&&Version| {
            side.header.get(key).and_then(|entry| Moment::parse(entry.node.text()?))
        };
        return [second, first]
            .iter()
            .max_by_key(time)
            .map(|side| side.lines(key).unwrap_or_default().to_owned());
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
    let (old, first, second) =
        (base.map(|base| base.items(key)).unwrap_or_default(), first.items(key), second.items(key));
    let kept = first.iter().filter(|item| second.contains(item) || !old.contains(item));
    let added = second.iter().filter(|item| !first.contains(item) && !old.contains(item));
    Some(entry_text(key, &NewValue::List(kept.chain(added).cloned().collect()), false) + "\n")
}

/// The file with this text, in its own encoding, and with the same lines at both ends left byte for
/// byte.
fn rewritten(source: &Source, new: &str) -> Option<Vec<u8>> {
    fn shared<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let old = &*source.text;
    let start = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let end =
        shared(old[start..].split_inclusive('\n').rev(), new[start..].split_inclusive('\n').rev());
    source.replace(start..old.len() - end, &new[start..new.len() - end])
}
