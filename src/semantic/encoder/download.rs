//! Fetches the published files. What has arrived is kept, so the next attempt goes on from there.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{Read, Seek, SeekFrom, Write},
    path::Path,
    time::Duration,
};

use ureq::{Agent, Body, http::Response};

use super::{NAME, Progress, file};
use crate::base::{
    error::{Error, ErrorKind, IoContext, Result},
    fs::open_private,
    http,
    text::sha256,
};

/// How long the server may be silent. The whole download has no limit, as a line may be slow.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The end of each hint about a failed download.
const OTHER_SOURCES: &str = "name a mirror in HF_ENDPOINT, or install from a folder";

/// The name, size and checksum that a published file must have.
pub struct PinnedFile<'a> {
    pub name: &'a str,
    pub bytes: u64,
    pub sha256: &'a str,
}

/// Brings every pinned file into `folder`, whole and checked.
pub fn fetch_all(
    endpoint: &str,
    pins: &[PinnedFile],
    folder: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<()> {
    let endpoint = endpoint.trim().trim_end_matches('/');
    if !["https://", "http://"].iter().any(|scheme| endpoint.starts_with(scheme)) {
        return Err(Error::invalid(format!("`{endpoint}` is not the address of a server"))
            .with_hint("an endpoint starts with https://"));
    }
    let client = http::client(endpoint, TIMEOUT);
    let total = pins.iter().map(|pin| pin.bytes).sum();
    let mut earlier = 0;
    for pin in pins {
        let url = format!("{endpoint}/{NAME}/resolve/main/{}", pin.name);
        let path = folder.join(pin.name);
        let mut report = |done| progress(Progress::Downloading { done: earlier + done, total });
        fetch(&client, &url, &path, pin.bytes, &mut report)?;
        if sha256(&file::map(&path).or_cannot("read", &path)?) != pin.sha256 {
            return Err(discard(&url, &path));
        }
        earlier += pin.bytes;
    }
    Ok(())
}

/// Downloads what the file at `path` lacks of its `size` bytes.
fn fetch(
    client: &Agent,
    url: &str,
    path: &Path,
    size: u64,
    report: &mut dyn FnMut(u64),
) -> Result<()> {
    let mut file = open_private(path).or_cannot("write", path)?;
    let mut done = file.seek(SeekFrom::End(0)).or_cannot("read", path)?;
    report(done.min(size));
    if done >= size {
        return Ok(());
    }
    let mut response = request(client, url, done)?;
    if done > 0 && !continues(&response, done) {
        if matches!(response.status().as_u16(), 206 | 416) {
            response = request(client, url, 0)?;
        }
        if response.status() == 200 {
            done = restart(&mut file, path)?;
        }
    }
    if response.status() != 200 && !continues(&response, done) {
        let cause = format!("the server answered {}", response.status());
        return Err(failure(url, cause).with_hint(format!("try again later, {OTHER_SOURCES}")));
    }
    // A page of another length, such as a network's login form, is not the start of the file.
    let is_the_file = response.body().content_length().is_none_or(|rest| rest == size - done);
    if !is_the_file {
        drop(file);
        return Err(discard(url, path));
    }
    let mut body = response.into_body().into_reader().take(size - done);
    let mut buffer = vec![0; 1 << 17];
    while done < size {
        let count = match body.read(&mut buffer) {
            Ok(0) => return Err(interrupted(url, done, size, "the connection was closed")),
            Ok(count) => count,
            Err(cause) => return Err(interrupted(url, done, size, cause)),
        };
        file.write_all(&buffer[..count]).or_cannot("write", path)?;
        done += count as u64;
        report(done);
    }
    Ok(())
}

/// Asks for the file from the byte `from` on.
fn request(client: &Agent, url: &str, from: u64) -> Result<Response<Body>> {
    let mut request = client.get(url);
    if from > 0 {
        request = request.header("Range", format!("bytes={from}-"));
    }
    let request = request
        .config()
        .timeout_global(None)
        .timeout_resolve(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_write(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .build();
    request.call().map_err(|cause| {
        failure(url, cause).with_hint(format!("check the connection, {OTHER_SOURCES}"))
    })
}

/// Whether the response is the part of the file that starts at the byte `from`.
fn continues(response: &Response<Body>, from: u64) -> bool {
    let range = response.headers().get("Content-Range").and_then(|range| range.to_str().ok());
    response.status() == 206
        && range.is_some_and(|range| range.starts_with(&format!("bytes {from}-")))
}

/// Empties a partial download, and returns the new position in it.
fn restart(file: &mut File, path: &Path) -> Result<u64> {
    file.set_len(0).and_then(|()| file.seek(SeekFrom::Start(0))).or_cannot("write", path)
}

/// Deletes a download that is not the pinned file, and returns the error that says so.
fn discard(url: &str, path: &Path) -> Error {
    if let Err(cause) = fs::remove_file(path) {
        return Error::io("delete the wrong download", path, &cause);
    }
    let message =
        format!("{url} does not match its size and checksum, so the download was deleted");
    Error::invalid(message).with_hint(format!("try again, {OTHER_SOURCES}"))
}

fn failure(url: &str, cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot download {url}: {cause}"))
}

fn interrupted(url: &str, done: u64, size: u64, cause: impl Display) -> Error {
    failure(url, format!("interrupted after {done} of {size} bytes: {cause}"))
        .with_hint("run `mam model install` again; it goes on from there")
}
