//! What sync tools and Git leave behind when two versions of a note meet.

use crate::base::text::{line_number, lines_with_offsets};

/// Tells whether the name is one that Obsidian Sync, Dropbox, Nextcloud, ownCloud or Syncthing
/// gives a conflict copy.
pub fn has_conflict_name(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    let is_in_brackets = stem.split_once("conflicted copy").is_some_and(|(before, after)| {
        before.rfind('(') > before.rfind(')') && after.contains(')')
    });
    let is_stamped = |mark: &str| {
        let stamp = stem.split_once(mark).and_then(|(_, rest)| rest.get(..15)?.split_once('-'));
        stamp.is_some_and(|(day, time)| {
            day.len() == 8 && day.bytes().chain(time.bytes()).all(|byte| byte.is_ascii_digit())
        })
    };
    is_in_brackets || is_stamped(".sync-conflict-") || is_stamped("_conflict-")
}

/// Returns the name of the note of which this is a sync tool's conflict copy.
pub fn original_stem(stem: &str) -> Option<&str> {
    if !has_conflict_name(stem) {
        return None;
    }
    let lower = stem.to_ascii_lowercase();
    let bracket = lower.find("conflicted copy").and_then(|at| lower[..at].rfind('('));
    let end =
        bracket.or_else(|| lower.find(".sync-conflict-")).or_else(|| lower.find("_conflict-"))?;
    Some(stem[..end].trim_end())
}

/// Tells, of two files with one id, whether the first is a copy of the second. iCloud and OneDrive
/// only add a number or a computer's name.
pub fn is_copy_of(stem: &str, original: &str) -> bool {
    stem.len() > original.len() && stem.starts_with(original)
}

/// Finds the line on which a full set of Git conflict markers starts, outside code fences.
pub fn conflict_markers(text: &str) -> Option<usize> {
    if !text.contains("<<<<<<<") {
        return None;
    }
    let mut fence: Option<&str> = None;
    let mut opened = None;
    let mut is_divided = false;
    for (offset, line) in lines_with_offsets(text) {
        let marks = line.trim_start();
        let marks = &marks[..marks.len() - marks.trim_start_matches(['`', '~']).len()];
        match (fence, opened) {
            (Some(open), _) if marks.starts_with(open) => fence = None,
            (Some(_), _) => {}
            (None, None) if marks.len() >= 3 => fence = Some(marks),
            (None, None) if line.starts_with("<<<<<<<") => opened = Some(offset),
            (None, Some(_)) if line.trim_end() == "=======" => is_divided = true,
            (None, Some(start)) if is_divided && line.starts_with(">>>>>>>") => {
                return Some(line_number(text, start));
            }
            (None, _) => {}
        }
    }
    None
}
