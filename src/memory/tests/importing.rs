//! What an import makes of a folder of Markdown.

use std::fs;

use super::scratch::ScratchVault;
use crate::memory::{Format, Import};

#[test]
fn a_file_does_not_supersede_what_its_namesake_in_another_folder_does() {
    let source = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("a/port.md", "---\ntitle: Unrelated\n---\nAlpha listens on port 1"),
        ("b/port.md", "---\ntitle: New\nsupersedes: '[[old]]'\n---\nBeta has moved to zed"),
        ("b/old.md", "---\ntitle: Old\n---\nThe host is called why"),
    ] {
        let file = source.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let vault = ScratchVault::with(&[]);
    let import = Import { format: Some(Format::Markdown), ..Import::new(source.path()) };
    let added = vault.memory.import(&import).unwrap().added;
    assert_eq!(added.len(), 3);
    for note in added {
        let supersedes = vault.memory.show(&note.id).unwrap().note.supersedes;
        assert_eq!(supersedes.len(), usize::from(note.title == "New"), "{}", note.title);
    }
}
