//! What the watcher tells whoever runs it.

use std::{collections::BTreeSet, sync::Arc};

/// Past this many changed files, a listener does better to read everything again.
const MOST_PATHS: usize = 200;

pub enum Sign {
    /// The index is current for the first time.
    Ready,
    /// The index has these changes by now.
    Changed(Changes),
}

#[derive(Clone, Debug)]
pub enum Changes {
    /// These notes were written, moved or removed.
    Paths(Arc<[String]>),
    /// Any note may have changed.
    Unknown,
}

/// The changes that have not been told yet.
#[derive(Default)]
pub struct News {
    paths: BTreeSet<String>,
    /// Whether there were events that named no note, or were lost.
    has_gap: bool,
}

impl News {
    pub fn add(&mut self, path: String) {
        match self.paths.len() < MOST_PATHS {
            true => drop(self.paths.insert(path)),
            false => self.add_gap(),
        }
    }

    pub fn add_gap(&mut self) {
        self.has_gap = true;
    }

    pub fn take(&mut self) -> Option<Changes> {
        match std::mem::take(self) {
            Self { has_gap: true, .. } => Some(Changes::Unknown),
            Self { paths, .. } => {
                (!paths.is_empty()).then(|| Changes::Paths(paths.into_iter().collect()))
            }
        }
    }
}
