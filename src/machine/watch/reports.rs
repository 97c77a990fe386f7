//! What the watcher tells whoever runs it.

use std::{collections::BTreeSet, sync::Arc};

/// Past this many changed files, a listener does better to read everything again.
const MOST_PATHS: usize = 200;

/// A report from the watcher.
pub enum WatchReport {
    /// The index is current for the first time.
    Ready,
    /// The index has these changes by now.
    Changed(ChangedNotes),
}

/// Which notes have changed since the last report.
#[derive(Clone, Debug)]
pub enum ChangedNotes {
    /// These notes were written, moved or removed.
    Paths(Arc<[String]>),
    /// Any note may have changed.
    Unknown,
}

/// The changes that have not been reported yet.
#[derive(Default)]
pub struct PendingChanges {
    paths: BTreeSet<String>,
    /// Whether there were events that named no note, or were lost.
    has_gap: bool,
}

impl PendingChanges {
    /// Records that the note at `path` has changed.
    pub fn add(&mut self, path: String) {
        if self.paths.len() < MOST_PATHS {
            self.paths.insert(path);
        } else {
            self.add_gap();
        }
    }

    /// Records that notes may have changed which cannot be named.
    pub fn add_gap(&mut self) {
        self.has_gap = true;
    }

    /// Returns what there is to report, if anything, and starts afresh.
    pub fn take(&mut self) -> Option<ChangedNotes> {
        let Self { paths, has_gap } = std::mem::take(self);
        if has_gap {
            Some(ChangedNotes::Unknown)
        } else if paths.is_empty() {
            None
        } else {
            Some(ChangedNotes::Paths(paths.into_iter().collect()))
        }
    }
}
