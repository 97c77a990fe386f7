//! What an import makes of a folder of Markdown.

use std::fs;

use super::scratch::ScratchVault;
use crate::memory::{Format, Import};

#[test]
fn supersedes_tells_apart_the_files_that_share_a_name() {
    let source = tempfile::tempdir().unwrap();
    for (path, text) in [
        ("a/port.md", "---\ntitle: Unrelated\n---\nAlpha listens on port 1"),
        ("b/port.md", "---\ntitle: New\nsupersedes: '[[old]]'\n---\nBeta has moved to zed"),
        ("b/old.md", "---\ntitle: Old\n---\nThe host is called why"),
        ("c/old.md", "---\ntitle: Other\n---\nCats eat fish daily"),
    ] {
        let file = source.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let vault = ScratchVault::with(&[]);
    let import = Import { format: Some(Format::Markdown), ..Import::new(source.path()) };
    let added = vault.memory.import(&import).unwrap().added;
    assert_eq!(added.len(), 4);
    let old = added.iter().find(|note| note.title == "Old").unwrap();
    for note in &added {
        let supersedes = vault.memory.show(&note.id).unwrap().note.supersedes;
        let expected = if note.title == "New" { vec![old.id.clone()] } else { Vec::new() };
        assert_eq!(supersedes, expected, "{}", note.title);
    }
}
