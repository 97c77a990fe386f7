//! Merges two copies of a vault. Invariant: whatever either side wrote is in the result.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::{
    lines::pick,
    note::{self, MergedFile, NoteVersion},
    renames::join_renamed,
    spare,
};
use crate::{
    base::{
        clock::Moment,
        text::{name_key, short_hash},
    },
    domain::{
        note::{Status, link_target, parse},
        scope::Audience,
    },
    services::transfer::{
        files::Files,
        pairs::{VaultFile, pair},
        paths::with_suffix,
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

/// The result of merging two copies of a vault.
#[derive(Default)]
pub struct MergedVault {
    pub files: Files,
    /// Our old path of each note, under its new one.
    pub moves: BTreeMap<String, String>,
    pub clashes: Vec<Clash>,
    /// The paths of the notes that are candidates again.
    pub unconfirmed: Vec<String>,
    /// The paths of the files that were deleted here, and come back for a change made elsewhere.
    pub returned: Vec<String>,
    /// How many of the remote's files go because they are gone here.
    pub deleted_here: usize,
}

/// One note: in the base, here and on the remote.
pub type Sides = [Option<VaultFile>; 3];

/// Merges our files and the remote's, given the `base` that both last agreed on.
pub fn merge(base: &Files, ours: &Files, theirs: &Files, now: Moment) -> MergedVault {
    if ours == theirs {
        return MergedVault { files: ours.clone(), ..MergedVault::default() };
    }
    let mut notes = Vec::new();
    for sides in join_renamed(pair([base, ours, theirs])) {
        let outcome = merge_file(&sides);
        notes.push((sides, outcome));
    }
    let overruled = find_overruled_confirms(&notes);
    reinstate_replaced(&mut notes, &overruled.replaced);
    let mut merged = MergedVault { unconfirmed: overruled.candidates, ..MergedVault::default() };
    // Where two notes want one path, the one that the remote has there keeps it.
    notes.sort_by_key(|(sides, outcome)| !stays_at_remote_path(sides, outcome.as_ref()));
    let mut paths = PathAllocator { copies: [ours, theirs], taken: HashMap::new() };
    let mut spares = Vec::new();
    for ([base, ours, theirs], outcome) in notes {
        let Some(MergedFile { mut kept, spare }) = outcome else {
            if theirs.is_some() {
                merged.deleted_here += 1;
            }
            continue;
        };
        kept.path = paths.allocate(&kept);
        if let Some(ours) = ours {
            merged.moves.insert(kept.path.clone(), ours.path);
        } else if base.is_some() {
            merged.returned.push(kept.path.clone());
        }
        if let Some(spare) = spare {
            spares.push((kept.path.clone(), spare::beside(&kept, &spare, now)));
        }
        merged.files.insert(kept.path, kept.bytes);
    }
    for (path, spare) in spares {
        // A sync that was cut short has made it already.
        if merged.files.get(&spare.path) != Some(&spare.bytes) {
            let other = paths.allocate(&spare);
            merged.files.insert(other.clone(), spare.bytes);
            merged.clashes.push(Clash { path, other });
        }
    }
    merged
}

/// Whether the merged file is at the path that the remote has it at.
fn stays_at_remote_path([.., theirs]: &Sides, outcome: Option<&MergedFile>) -> bool {
    matches!((theirs, outcome), (Some(theirs), Some(outcome)) if theirs.path == outcome.kept.path)
}

/// Merges the sides of one file, or returns `None` if it is deleted.
fn merge_file([base, ours, theirs]: &Sides) -> Option<MergedFile> {
    if let Some(file) = pick(base, ours, theirs) {
        return file.clone().map(MergedFile::without_clash);
    }
    let (Some(ours), Some(theirs)) = (ours, theirs) else {
        let left = ours.as_ref().or(theirs.as_ref())?;
        let is_kept = base.as_ref().is_none_or(|base| beats_deletion(base, left));
        return is_kept.then(|| MergedFile::without_clash(left.clone()));
    };
    let base = base.as_ref();
    merge_as_notes(base, ours, theirs).or_else(|| Some(merge_as_bytes(base, ours, theirs)))
}

/// Whether one side's change to a file counts for more than the other's deleting it. New words, new
/// readers and a confirm do. A pin, a retirement or a move does not, or it would undo a purge.
fn beats_deletion(base: &VaultFile, changed: &VaultFile) -> bool {
    if base.bytes == changed.bytes {
        return false;
    }
    let versions = changed.id().and_then(|_| NoteVersion::of(base).zip(NoteVersion::of(changed)));
    let Some((base, changed)) = versions else { return true };
    changed.has_new_words(&base)
        || changed.has_new_audience(Some(&base))
        || (changed.note.status == Status::Active && base.note.status != Status::Active)
}

/// Merges key by key and line by line. Returns `None` for an attachment, and for a note that cannot
/// safely be taken apart, such as one that is not valid text.
fn merge_as_notes(
    base: Option<&VaultFile>,
    ours: &VaultFile,
    theirs: &VaultFile,
) -> Option<MergedFile> {
    ours.id()?;
    let base = base.and_then(NoteVersion::of);
    note::merge(base.as_ref(), &NoteVersion::of(ours)?, &NoteVersion::of(theirs)?)
}

/// Takes the bytes of the side that changed them. If both did, the remote's file stands and ours is
/// the spare.
fn merge_as_bytes(base: Option<&VaultFile>, ours: &VaultFile, theirs: &VaultFile) -> MergedFile {
    let base_bytes = base.map(|base| &base.bytes);
    let Some(bytes) = pick(base_bytes, Some(&ours.bytes), Some(&theirs.bytes)).flatten() else {
        return MergedFile { kept: theirs.clone(), spare: Some(ours.clone()) };
    };
    let path = base.and_then(|base| pick(&base.path, &ours.path, &theirs.path));
    let merged = VaultFile { path: path.unwrap_or(&theirs.path).clone(), bytes: bytes.clone() };
    // A folder can give a note its project, so one side's move may not carry the other's text along.
    let writer = if *bytes == theirs.bytes { theirs } else { ours };
    if ours.bytes != theirs.bytes && audience_of(&merged) != audience_of(writer) {
        return MergedFile { kept: theirs.clone(), spare: Some(ours.clone()) };
    }
    MergedFile::without_clash(merged)
}

fn audience_of(file: &VaultFile) -> Option<Audience> {
    file.id()?;
    Some(parse(&file.note_path(), &file.bytes, Moment::default()).ok()?.note.audience())
}

/// The confirms of one side that the other side's edit, rejection or retirement has overruled.
#[derive(Default)]
struct OverruledConfirms {
    /// The paths of the notes that are candidates again.
    candidates: Vec<String>,
    /// The ids or file names, as name keys, of the notes that those confirms superseded.
    replaced: HashSet<String>,
}

/// Finds the candidates that one side confirmed, and that are not active after the merge.
fn find_overruled_confirms(notes: &[(Sides, Option<MergedFile>)]) -> OverruledConfirms {
    let mut overruled = OverruledConfirms::default();
    for (sides, outcome) in notes {
        let [base, ours, theirs] = sides;
        if pick(base, ours, theirs).is_some() {
            continue;
        }
        let [Some(base), Some(ours), Some(theirs)] = versions(sides) else { continue };
        let Some(kept) = outcome.as_ref().and_then(|outcome| NoteVersion::of(&outcome.kept)) else {
            continue;
        };
        if base.note.status != Status::Candidate || kept.note.status == Status::Active {
            continue;
        }
        let confirmed = [ours, theirs].into_iter().find(|side| side.note.status == Status::Active);
        let Some(confirmed) = confirmed else { continue };
        if kept.note.status == Status::Candidate {
            overruled.candidates.push(kept.file.path.clone());
        }
        for link in &confirmed.note.supersedes {
            if let Some(name) = link_target(link).rsplit('/').next() {
                overruled.replaced.insert(name_key(name));
            }
        }
    }
    overruled
}

/// Makes the `replaced` notes active again, since the confirms that retired them were overruled.
fn reinstate_replaced(notes: &mut [(Sides, Option<MergedFile>)], replaced: &HashSet<String>) {
    if replaced.is_empty() {
        return;
    }
    for (sides, outcome) in notes {
        let [_, ours, theirs] = &*sides;
        if ours == theirs {
            continue;
        }
        let [Some(base), Some(ours), Some(theirs)] = versions(sides) else { continue };
        let Some(outcome) = outcome else { continue };
        let is_replaced = replaced.contains(&name_key(&base.note.id))
            || replaced.contains(&name_key(base.file.note_path().stem()));
        let (active, retired) =
            if ours.note.status == Status::Active { (&ours, &theirs) } else { (&theirs, &ours) };
        if is_replaced
            && active.note.status == Status::Active
            && retired.note.status == Status::Superseded
            && let Some((kept, _)) = note::combine(Some(&base), retired, active, Some(active))
        {
            outcome.kept = kept;
        }
    }
}

/// Takes apart each side that is a note.
fn versions(sides: &Sides) -> [Option<NoteVersion<'_>>; 3] {
    sides
        .each_ref()
        .map(|file| file.as_ref().filter(|file| file.id().is_some()).and_then(NoteVersion::of))
}

/// Gives out paths that differ even where letter case does not count.
struct PathAllocator<'a> {
    copies: [&'a Files; 2],
    /// The paths that were given out, under their name keys.
    taken: HashMap<String, Vec<String>>,
}

impl PathAllocator<'_> {
    /// Reserves the file's own path if that is free, and otherwise one with a hash added.
    fn allocate(&mut self, file: &VaultFile) -> String {
        let mut path = file.path.clone();
        let mut attempt = 0_u32;
        while !self.is_free(&path) {
            let hash = short_hash(&[&file.bytes, &attempt.to_le_bytes()[..]].concat(), 8);
            path = with_suffix(&file.path, &format!("-{hash}"));
            attempt += 1;
        }
        self.taken.entry(name_key(&path)).or_default().push(path.clone());
        path
    }

    fn is_free(&self, path: &str) -> bool {
        let Some(others) = self.taken.get(&name_key(path)) else { return true };
        others.iter().all(|other| self.may_coexist(path, other))
    }

    /// Whether one side already has both spellings side by side, which is its user's own choice.
    fn may_coexist(&self, path: &str, other: &str) -> bool {
        path != other
            && self.copies.iter().any(|copy| copy.contains_key(path) && copy.contains_key(other))
    }
}
