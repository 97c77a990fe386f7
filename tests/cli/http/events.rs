//! The stream of changes.

use std::{
    fs,
    io::{BufRead, BufReader, Lines},
    net::TcpStream,
};

use super::server::*;
use crate::home::*;

struct Events(Lines<BufReader<TcpStream>>);

impl Events {
    fn of(client: &Client) -> Self {
        let stream = client.open("GET /api/v1/events", "connection: close\r\n");
        let mut events = Self(BufReader::new(stream).lines());
        events.until("event: ready");
        events
    }

    /// All that comes up to the line that has `wanted`.
    #[track_caller]
    fn until(&mut self, wanted: &str) -> String {
        let mut text = String::new();
        // Each quarter of a minute brings an empty comment, so this ends even if nothing else
        // comes.
        while !text.contains(wanted) && text.matches("\n:\n").count() < 3 {
            text += &(self.0.next().expect("the stream ended").unwrap() + "\n");
        }
        assert_has(&text, &[wanted]);
        text
    }
}

#[test]
fn each_listener_hears_of_the_changes_that_it_may_see() {
    let home = three_notes();
    let server = Server::start(&home, &[]);
    let bot = server.owner.with_token(&home.ok(&["token", "create", "bot", "--project", "shop"]));
    let (mut all, mut shop) = (Events::of(&server.owner), Events::of(&bot));

    home.write("10-projects/bank/bank.md", "# Edited in the bank");
    assert_has(&all.until("Edited in the bank"), &["event: change"]);
    fs::remove_file(home.vault.join("10-projects/bank/bank.md")).unwrap();
    all.until(r#""removed":["10-projects/bank/bank.md"]"#);
    home.write("10-projects/shop/shop.md", "# Edited in the shop");
    assert_lacks(&shop.until("Edited in the shop"), &["bank"]);
    home.write("30-learnings/new folder/note.md", "A fact");
    all.until("event: reset");

    home.ok(&["token", "revoke", "bot"]);
    home.write("10-projects/shop/shop.md", "# After the token ended");
    assert_lacks(&shop.0.map(Result::unwrap).collect::<String>(), &["After the token"]);
}

#[test]
fn a_stream_outlasts_the_idle_time_and_ends_with_the_server() {
    let home = three_notes();
    let server = Server::start(&home, &["--idle-timeout", "1"]);
    let mut events = Events::of(&server.owner);
    until_closed(server.owner.open("GET /health", ""));
    home.write("30-learnings/all.md", "# Still heard");
    events.until("Still heard");
    home.ok(&["stop"]);
    // The last chunk shows that the stream was ended, and not cut off.
    assert!(events.0.any(|line| line.unwrap() == "0"));
}
