//! Downloads that succeed. They need pins for a tiny model, which the public API cannot be given.

#[path = "../../../tests/model/server.rs"]
mod server;
#[path = "../../../tests/model/tiny.rs"]
mod tiny;

use self::server::{Server, answer, rest};
use super::*;

const CUT: usize = 1000;

fn whole(file: &[u8]) -> Vec<u8> {
    answer("200 OK", file.len(), file)
}

/// Breaks off the weights, installs again with the answers from `then`, and returns its requests.
fn resume(then: impl Fn(&[u8]) -> Vec<Vec<u8>>) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    let (source, state) = (home.path().join("source"), home.path().join("state"));
    tiny::write(&source, &[&["car", "汽车"]]);
    let names = [CONFIG, TOKENIZER, WEIGHTS];
    let files = names.map(|name| fs::read(source.join(name)).unwrap());
    let hashes = files.each_ref().map(|file| crate::base::text::sha256(file));
    let pins = [0, 1, 2].map(|n| PinnedFile {
        name: names[n],
        bytes: files[n].len() as u64,
        sha256: &hashes[n],
    });
    let broken = answer("200 OK", files[2].len(), &files[2][..CUT]);
    let first = vec![whole(&files[0]), whole(&files[1]), broken];
    let server = Server::start([first, then(&files[2])].concat());
    let origin = Origin::Hub { endpoint: format!("{}/", server.endpoint) };

    let error = install_pinned(&state, &origin, &pins, &mut |_| {}).unwrap_err();
    assert!(error.to_string().contains("interrupted after 1000 of"), "{error}");
    assert_eq!(installed(&state).unwrap(), None);
    assert_eq!(server.requests().len(), 3);

    let mut steps = Vec::new();
    let model = install_pinned(&state, &origin, &pins, &mut |step| steps.push(step)).unwrap();
    let total = pins.iter().map(|pin| pin.bytes).sum();
    assert!(steps.ends_with(&[Progress::Downloading { done: total, total }, Progress::Converting]));
    assert_eq!(model.name, NAME);
    assert_eq!(fs::read_dir(folder(&state)).unwrap().count(), 1, "the downloads are deleted");
    verify(&state).unwrap();
    server.requests()
}

#[test]
fn a_download_goes_on_from_where_it_stopped_even_through_a_redirect() {
    let requests =
        resume(|file| vec![answer("302 Found\r\nLocation: /store", 0, b""), rest(file, CUT)]);
    assert!(requests[1].starts_with("get /store ") && requests[1].contains("range: bytes=1000-"));
}

#[test]
fn a_server_that_ignores_the_range_is_read_from_the_start() {
    assert_eq!(resume(|file| vec![whole(file)]).len(), 1);
}

#[test]
fn a_server_that_refuses_or_mistakes_the_range_is_asked_for_the_whole() {
    let refused = resume(|file| vec![answer("416 No", 0, b""), whole(file)]);
    let mistaken = resume(|file| vec![rest(file, CUT + 1), whole(file)]);
    assert!(!refused[1].contains("range:") && !mistaken[1].contains("range:"));
}

#[test]
fn the_stated_size_is_that_of_the_pinned_files() {
    let bytes: u64 = PINS.iter().map(|pin| pin.bytes).sum();
    assert_eq!(bytes.div_ceil(1_000_000), DOWNLOAD_MEGABYTES);
}
