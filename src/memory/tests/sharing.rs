//! Sharing what a person has just read.

use std::fs;

use super::scratch::ScratchVault;
use crate::{
    base::{clock::Clock, error::ErrorKind},
    config::environment::Environment,
    domain::scope::Caller,
    memory::{Draft, Edit, Memory},
};

#[test]
fn a_note_that_has_changed_since_it_was_read_is_not_shared() {
    let vault = ScratchVault::with(&[]);
    let home = tempfile::tempdir().unwrap();
    let checkout = home.path().join("api");
    fs::create_dir_all(checkout.join(".git")).unwrap();
    fs::write(checkout.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
    let settings = vault.memory.settings().clone();
    let caller = Caller::identify(&Environment::new(&checkout, [("HOME", home.path())]), &settings);
    let memory = Memory::new(settings, caller, Clock::System);

    let names = [memory.remember(&Draft::new("The queue runs on Postgres")).unwrap().id];
    let revision = || [memory.show(&names[0]).unwrap().note.revision];
    let as_read = revision();
    memory.edit(&names, &Edit { aliases: vec!["jobs".to_owned()], ..Edit::default() }).unwrap();
    let refusal = memory.share_as_read(&names, &as_read).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Changed);
    assert!(!checkout.join(".mam").exists());
    memory.share_as_read(&names, &revision()).unwrap();
    assert!(checkout.join(".mam").exists());
}
