//! Many clients at once. Each searches, proposes, confirms, and tags a note that they all share.

use std::{
    collections::HashSet,
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{Result, server::Server, timed, vault::Writer};

pub const CLIENTS: usize = 32;
/// With the search for the new note, a round has three reads for each write.
const SEARCHES_IN_A_ROUND: usize = 8;

#[derive(Default)]
pub struct Outcome {
    /// The time of each request.
    pub reads: Vec<f64>,
    pub writes: Vec<f64>,
    pub memory: Vec<f64>,
    /// Each new note's title, which is also a tag of one of the shared notes.
    markers: Vec<String>,
}

/// The notes that all clients tag. There are several, to keep each one's header within its limit.
fn shared_note(round: usize) -> String {
    format!("{:08x}", round % 50)
}

pub fn run(server: &Server, time: Duration) -> Result<Outcome> {
    let end = Instant::now() + time;
    thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|number| scope.spawn(move || client(server, number, end))).collect();
        let mut all = Outcome::default();
        for _ in 0..6 {
            thread::sleep(time / 6);
            all.memory.push(server.resident_memory()?);
        }
        for client in clients {
            let one = client.join().map_err(|_| "a client panicked")??;
            all.reads.extend(one.reads);
            all.writes.extend(one.writes);
            all.markers.extend(one.markers);
        }
        Ok(all)
    })
}

fn client(server: &Server, number: usize, end: Instant) -> Result<Outcome> {
    let (client, mut writer) = (server.client(), Writer(100 + number as u64));
    let mut outcome = Outcome::default();
    for round in (0..).take_while(|_| Instant::now() < end) {
        for _ in 0..SEARCHES_IN_A_ROUND {
            timed(&mut outcome.reads, || client.search(&writer.english(4)))?;
        }
        let marker = format!("marker{number}x{round}");
        let mut write = |path: &str, body| timed(&mut outcome.writes, || client.post(path, &body));
        let saved = write("notes", json!({ "title": marker, "text": writer.english(40) }))?;
        write(&format!("notes/{}/confirm", saved["id"].as_str().ok_or("no id")?), json!({}))?;
        write(
            "batch",
            json!({ "action": "edit", "ids": [shared_note(round)], "changes": { "tags": [marker] } }),
        )?;
        let found = timed(&mut outcome.reads, || client.search(&marker))?;
        if !found.iter().any(|hit| hit["id"] == saved["id"]) {
            return Err(
                format!("{marker} was confirmed, and the next search did not find it").into()
            );
        }
        outcome.markers.push(marker);
    }
    Ok(outcome)
}

impl Outcome {
    /// How many notes and tags are missing from the files, of the new ones and the `earlier` notes.
    pub fn lost(&self, server: &Server, earlier: usize) -> Result<usize> {
        let notes = server.notes_on_disk()?;
        let titles: HashSet<_> = notes.iter().filter_map(|note| note["title"].as_str()).collect();
        let tags = notes.iter().filter_map(|note| note["tags"].as_array()).flatten();
        let tags: HashSet<_> = tags.filter_map(|tag| tag.as_str()).collect();
        let missing = |found: &HashSet<&str>| {
            self.markers.iter().filter(|marker| !found.contains(marker.as_str())).count()
        };
        Ok(missing(&titles).max((earlier + self.markers.len()).abs_diff(notes.len()))
            + missing(&tags))
    }
}
