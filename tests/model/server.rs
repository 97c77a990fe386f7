//! A web server on this machine that gives the answers it is told to, one for each request.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{self, Receiver},
    thread,
};

pub struct Server {
    pub endpoint: String,
    requests: Receiver<String>,
}

impl Server {
    pub fn start(answers: Vec<Vec<u8>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let endpoint = format!("http://{}", listener.local_addr().expect("an address"));
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            for (answer, mut stream) in answers.iter().zip(listener.incoming().flatten()) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let _ = sender.send(head.join("\n").to_lowercase());
                let _ = stream.write_all(answer);
            }
        });
        Self { endpoint, requests }
    }

    /// The heads of the requests since the last call, in lower case.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

/// An answer whose `head` is a status and any headers. It promises `length` bytes.
pub fn answer(head: &str, length: usize, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

/// The part of `file` from the byte `from` on.
pub fn rest(file: &[u8], from: usize) -> Vec<u8> {
    let range = format!("bytes {from}-{}/{}", file.len() - 1, file.len());
    answer(&format!("206 Partial\r\nContent-Range: {range}"), file.len() - from, &file[from..])
}
