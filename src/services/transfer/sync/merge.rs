//! Merges two copies of a vault. Invariant: whatever either side wrote is in the result.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::{
    lines::pick,
    note::{self, Outcome, Version},
    spare,
};
use crate::{
    base::{
        clock::Moment,
        text::{name_key, short_hash},
    },
    domain::note::{Status, link_target},
    services::transfer::{
        files::Files,
        pairs::{File, pair},
    },
};

/// A file that was changed in the same place on two machines.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clash {
    /// The version that stands.
    pub path: String,
    /// The other one, which waits for review.
    pub other: String,
}

#[derive(Default)]
pub struct Merged {
    pub files: Files,
    /// Our old path of each note, under its new one.
    pub moves: BTreeMap<String, String>,
    pub clashes: Vec<Clash>,
    pub unconfirmed: Vec<String>,
    /// How many of the remote's files go because they are gone here.
    pub deleted_here: usize,
}

/// One note: in the base, here and on the remote.
type Sides = [Option<File>; 3];

pub fn merge(base: &Files, ours: &Files, theirs: &Files, now: Moment) -> Merged {
    if ours == theirs {
        return Merged { files: ours.clone(), ..Merged::default() };
    }
    let mut notes: Vec<(Sides, Option<Outcome>)> = pair([base, ours, theirs])
        .into_iter()
        .map(|sides| (sides.clone(), merge_file(&sides)))
        .collect();
    let mut merged = Merged { unconfirmed: reinstate_replaced(&mut notes), ..Merged::default() };
    // Where two notes want one path, the one that the remote has there keeps it.
    let is_in_place = |([.., theirs], outcome): &(Sides, Option<Outcome>)| {
        theirs
            .as_ref()
            .zip(outcome.as_ref())
            .is_some_and(|(theirs, outcome)| theirs.path == outcome.kept.path)
    };
    notes.sort_by_key(|note| !is_in_place(note));
    let mut places = Places { copies: [ours, theirs], taken: HashMap::new() };
    let mut spares = Vec::new();
    for ([_, ours, theirs], outcome) in notes {
        let Some(Outcome { mut kept, spare }) = outcome else {
            merged.deleted_here += usize::from(theirs.is_some());
            continue;
        };
        kept.path = places.take(&kept);
        merged.moves.extend(ours.map(|ours| (kept.path.clone(), ours.path)));
        spares.extend(spare.map(|spare| (kept.path.clone(), spare::beside(&kept, &spare, now))));
        merged.files.insert(kept.path, kept.bytes);
    }
    for (path, spare) in spares {
        // A sync that was cut short has made it already.
        if merged.files.get(&spare.path) != Some(&spare.bytes) {
            let other = places.take(&spare);
            merged.files.insert(other.clone(), spare.bytes);
            merged.clashes.push(Clash { path, other });
        }
    }
    merged
}

/// `None` if the file is deleted. An edit beats a deletion.
fn merge_file([base, ours, theirs]: &Sides) -> Option<Outcome> {
    let whole = |file: &File| Outcome { kept: file.clone(), spare: None };
    if let Some(file) = pick(base, ours, theirs) {
        return file.as_ref().map(whole);
    }
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        return ours.as_ref().or(theirs.as_ref()).map(whole);
    };
    let as_notes = || {
        let base = base.as_ref().and_then(Version::of);
        note::merge(base.as_ref(), &Version::of(ours)?, &Version::of(theirs)?)
    };
    let as_bytes = || match pick(
        base.as_ref().map(|base| &base.bytes),
        Some(&ours.bytes),
        Some(&theirs.bytes),
    )
    .flatten()
    {
        Some(bytes) => {
            let path = base.as_ref().and_then(|base| pick(&base.path, &ours.path, &theirs.path));
            whole(&File { path: path.unwrap_or(&theirs.path).clone(), bytes: bytes.clone() })
        }
        None => Outcome { spare: Some(ours.clone()), ..whole(theirs) },
    };
    Some(ours.id().and_then(|_| as_notes()).unwrap_or_else(as_bytes))
}

/// A confirm that was overruled must not leave retired the notes that it replaced. Returns the
/// paths of the notes that are candidates again.
fn reinstate_replaced(notes: &mut [(Sides, Option<Outcome>)]) -> Vec<String> {
    let (mut unconfirmed, mut replaced) = (Vec::new(), HashSet::new());
    for (sides, outcome) in
        notes.iter().filter(|([base, ours, theirs], _)| pick(base, ours, theirs).is_none())
    {
        let [Some(base), Some(ours), Some(theirs)] = versions(sides) else { continue };
        let Some(kept) = outcome.as_ref().and_then(|outcome| Version::of(&outcome.kept)) else {
            continue;
        };
        let confirmed = [ours, theirs].into_iter().find(|side| side.note.status == Status::Active);
        if let Some(confirmed) = confirmed
            .filter(|_| base.note.status == Status::Candidate && kept.note.status != Status::Active)
        {
            unconfirmed
                .extend((kept.note.status == Status::Candidate).then(|| kept.file.path.clone()));
            replaced.extend(
                confirmed
                    .note
                    .supersedes
                    .iter()
                    .filter_map(|link| link_target(link).rsplit('/').next().map(name_key)),
            );
        }
    }
    for (sides, outcome) in
        notes.iter_mut().filter(|([_, ours, theirs], _)| !replaced.is_empty() && ours != theirs)
    {
        let ([Some(base), Some(ours), Some(theirs)], Some(outcome)) = (versions(sides), outcome)
        else {
            continue;
        };
        let is_replaced = [&base.note.id, base.file.note_path().stem()]
            .iter()
            .any(|name| replaced.contains(&name_key(name)));
        let (active, retired) =
            if ours.note.status == Status::Active { (&ours, &theirs) } else { (&theirs, &ours) };
        if is_replaced
            && (active.note.status, retired.note.status) == (Status::Active, Status::Superseded)
            && let Some((kept, _)) = note::combine(Some(&base), retired, active, Some(active))
        {
            outcome.kept = kept;
        }
    }
    unconfirmed
}

fn versions(sides: &Sides) -> [Option<Version<'_>>; 3] {
    sides
        .each_ref()
        .map(|file| file.as_ref().filter(|file| file.id().is_some()).and_then(Version::of))
}

/// Gives out paths that differ even where letter case does not count.
struct Places<'a> {
    copies: [&'a Files; 2],
    taken: HashMap<String, Vec<String>>,
}

impl Places<'_> {
    fn take(&mut self, file: &File) -> String {
        // Two spellings that one side has side by side are its user's own choice.
        let may_share = |path: &String, other: &String| {
            path != other
                && self
                    .copies
                    .iter()
                    .any(|copy| copy.contains_key(path) && copy.contains_key(other))
        };
        let is_free = |path: &String| {
            self.taken
                .get(&name_key(path))
                .is_none_or(|others| others.iter().all(|other| may_share(path, other)))
        };
        let renamed = |number: u32| {
            spare::with_suffix(
                &file.path,
                &format!("-{}", short_hash(&[&file.bytes, &number.to_le_bytes()[..]].concat(), 8)),
            )
        };
        let path = [file.path.clone()]
            .into_iter()
            .chain((0..).map(renamed))
            .find(is_free)
            .unwrap_or_default();
        self.taken.entry(name_key(&path)).or_default().push(path.clone());
        path
    }
}
