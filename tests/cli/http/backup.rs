//! The backup as a download.

use std::io::Read;

use super::server::Server;
use crate::home::*;

#[test]
fn the_owner_downloads_a_backup_that_restores() {
    let home = Home::with(&[("30-learnings/a.md", "Mine")]);
    home.write("30-learnings/picture.png", vec![7; 600_000]);
    home.settings("rerank_key: plainwords\n");
    let token = home.json(&["token", "create", "bot", "--rights", "propose"])["token"].clone();
    let server = Server::start(&home, &[]);
    assert_eq!(server.owner.stranger().get("backup").status, 401);
    assert_eq!(server.owner.with_token(token.as_str().unwrap()).get("backup").status, 403);

    let mut answer = Vec::new();
    server
        .owner
        .open("GET /api/v1/backup", "connection: close\r\n")
        .read_to_end(&mut answer)
        .unwrap();
    let (head, zip) =
        answer.split_at(answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
    assert_has(&text(head), &["200 OK", "application/zip", "attachment; filename=\"mam-backup-"]);
    assert_lacks(&text(zip), &["plainwords"]);
    let other = Home::new();
    write(&other.root.join("b.zip"), zip);
    assert_has(&other.ok(&["restore", "b.zip"]), &["2 added"]);
}
