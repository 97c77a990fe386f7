//! The caller's checkout, in which citations are anchored and checked.
//!
//! Invariant: nothing outside it is read, through a link or otherwise, and the work is bounded.

use std::{
    cell::{Cell, OnceCell, RefCell},
    path::{Path, PathBuf},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use crate::{
    base::{
        error::{Error, Result},
        fs::{read_file, resolve, with_slashes},
        text::Source,
    },
    domain::{
        note::{Anchor, Citation, Code, StoredNote},
        trigger::PathGlob,
    },
};

/// How much of the checkout one call searches for code that has left its file.
const MOST_ENTRIES: usize = 10_000;
const MOST_SEARCHED_BYTES: u64 = 8 << 20;
/// How many entries are listed to learn that a glob matches none.
const MOST_VISITED: usize = 300_000;
/// The length from which cited code is looked for in other files while its own is still there.
/// Shorter code could be anywhere by chance.
const SHORTEST_DISTINCTIVE: usize = 5;
/// The folders that hold dependencies or build output.
const NOT_SOURCE: [&str; 7] =
    ["node_modules", "target", "vendor", "dist", "build", "venv", "__pycache__"];

/// The checkout that the caller is in, if any, with the files that one call has read from it.
#[derive(Default)]
pub struct Worktree {
    root: Option<PathBuf>,
    files: OnceCell<Vec<PathBuf>>,
    code: RefCell<FxHashMap<PathBuf, Option<Rc<Code>>>>,
    searched_bytes: Cell<u64>,
}

impl Worktree {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self { root, ..Self::default() }
    }

    /// Whether the caller is in a checkout.
    pub fn exists(&self) -> bool {
        self.root.is_some()
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Whether the path leads out of the checkout, or into Git's own folder.
    pub fn is_outside(&self, path: &str) -> bool {
        self.exists() && self.locate(path).is_none()
    }

    /// Whether the checkout has a file or folder at this path.
    pub fn has_path(&self, path: &str) -> bool {
        self.locate(path).is_some_and(|file| file.exists())
    }

    /// Returns the globs of these notes that match no file. It returns none if the checkout is too
    /// large to list.
    pub fn unmatched_globs<'a>(
        &self,
        notes: impl Iterator<Item = &'a StoredNote>,
    ) -> Vec<(&'a StoredNote, &'a str)> {
        let mut unmatched = Vec::new();
        for note in notes {
            for text in &note.triggers.paths {
                if let Ok(glob) = PathGlob::parse(text)
                    && !glob.is_exclusion()
                {
                    unmatched.push((note, text.as_str(), glob));
                }
            }
        }
        let is_complete = self.visit_files(|path| {
            unmatched.retain(|(.., glob)| !glob.matches(path));
            !unmatched.is_empty()
        });
        if !is_complete {
            return Vec::new();
        }
        unmatched.into_iter().map(|(note, text, _)| (note, text)).collect()
    }

    /// Gives `visit` the path of each file from the root, until it returns false. The result is
    /// whether it was given them all.
    pub fn visit_files(&self, mut visit: impl FnMut(&str) -> bool) -> bool {
        let Some(root) = &self.root else { return false };
        let entries = walkdir::WalkDir::new(root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git");
        for (number, entry) in entries.flatten().enumerate() {
            if number == MOST_VISITED {
                return false;
            }
            let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
            if !entry.file_type().is_dir() && !visit(&with_slashes(inside)) {
                return false;
            }
        }
        true
    }

    /// Resolves a path from the root. Returns `None` if it leads out of the checkout or into
    /// `.git`.
    fn locate(&self, path: &str) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        let real = resolve(&root.join(path));
        let is_plain = |part: &std::ffi::OsStr| part != ".." && !part.eq_ignore_ascii_case(".git");
        if real.strip_prefix(root).ok()?.iter().all(is_plain) { Some(real) } else { None }
    }

    /// Gives the citation an anchor, a hash by which its code is found again. It is left as it is
    /// unless it names lines of a file that is here and has no anchor yet.
    pub fn anchor(&self, citation: Citation) -> Result<Citation> {
        if citation.anchor.is_some() {
            return Ok(citation);
        }
        let Some(lines) = citation.lines.clone() else { return Ok(citation) };
        let Some(file) = self.locate(&citation.path) else { return Ok(citation) };
        let Ok(bytes) = read_file(&file) else { return Ok(citation) };
        let source = Source::decode(&bytes);
        let cited: Vec<&str> =
            source.text.lines().take(*lines.end()).skip(lines.start().saturating_sub(1)).collect();
        if cited.is_empty() {
            return Err(Error::invalid(format!(
                "{} has only {} lines",
                citation.path,
                source.text.lines().count()
            ))
            .with_hint("cite lines that it has"));
        }
        Ok(Citation { anchor: Code::read(&cited.join("\n")).anchor(), ..citation })
    }

    /// Whether the cited code is still here: in its file, or moved to another of the same kind.
    pub fn has(&self, citation: &Citation) -> bool {
        let Some(file) = self.locate(&citation.path) else { return false };
        let Some(anchor) = citation.anchor else {
            return file.exists()
                || self.files().iter().any(|other| other.file_name() == file.file_name());
        };
        if self.holds(&file, anchor) {
            return true;
        }
        if anchor.length < SHORTEST_DISTINCTIVE && file.exists() {
            return false;
        }
        let mut others: Vec<&PathBuf> =
            self.files().iter().filter(|other| other.extension() == file.extension()).collect();
        let nearness = |other: &Path| {
            other.iter().zip(&file).take_while(|(ours, theirs)| ours == theirs).count()
        };
        others.sort_by_cached_key(|other| {
            std::cmp::Reverse((other.file_name() == file.file_name(), nearness(other)))
        });
        others.into_iter().any(|other| self.may_search(other) && self.holds(other, anchor))
    }

    /// Whether the file is already read or there is budget left to read it, which it then spends.
    fn may_search(&self, file: &Path) -> bool {
        if self.code.borrow().contains_key(file) {
            return true;
        }
        let spent = self.searched_bytes.get();
        if spent > MOST_SEARCHED_BYTES {
            return false;
        }
        // Opening a file costs about as much as reading a page of it.
        self.searched_bytes.set(spent + 4096 + file.metadata().map_or(0, |file| file.len()));
        true
    }

    /// Whether the file contains the anchored code. Each file is read only once.
    fn holds(&self, file: &Path, anchor: Anchor) -> bool {
        let read = || Some(Rc::new(Code::read(&Source::decode(&read_file(file).ok()?).text)));
        let code = self.code.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone();
        code.is_some_and(|code| code.holds(anchor))
    }

    /// Returns the checkout's source files, which are listed on first use.
    fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| self.root.as_deref().map(list_source_files).unwrap_or_default())
    }
}

/// Lists the files under `root`, without links, hidden folders and what builds leave behind.
fn list_source_files(root: &Path) -> Vec<PathBuf> {
    let is_source = |name: &str| !name.starts_with('.') && !NOT_SOURCE.contains(&name);
    let entries = walkdir::WalkDir::new(root).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || entry.file_name().to_str().is_some_and(is_source)
    });
    let mut files = Vec::new();
    for entry in entries.take(MOST_ENTRIES).flatten() {
        if entry.file_type().is_file() {
            files.push(entry.path().to_owned());
        }
    }
    files
}

#[test]
fn a_citation_that_was_typed_with_line_zero_starts_at_the_first_line() {
    let checkout = tempfile::tempdir().unwrap();
    std::fs::write(checkout.path().join("a.rs"), "one\ntwo\n").unwrap();
    let worktree = Worktree::new(Some(resolve(checkout.path())));
    let anchor = |cite| worktree.anchor(Citation::read(cite)).map(|citation| citation.anchor);
    assert_eq!(anchor("a.rs:0-2").unwrap(), anchor("a.rs:1-2").unwrap());
    assert!(anchor("a.rs:0").is_err());
}
