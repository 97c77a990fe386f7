//! A JSON service on a free port of this machine, which answers as the test tells it to.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::Value;

pub struct Service {
    pub url: String,
    /// Each request's head, in lower case, and its body.
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

/// A status line with any headers, and a body. `None` never answers.
pub type Answer = Option<(&'static str, String)>;

impl Service {
    /// `answer` is given a request's body and how many came before it.
    pub fn start(answer: impl Fn(&Value, usize) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            let mut kept_waiting = Vec::new();
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let mut reader = BufReader::new(&stream);
                let lines = reader.by_ref().lines().map_while(Result::ok);
                let head = lines
                    .take_while(|line| !line.is_empty())
                    .collect::<Vec<_>>()
                    .join("\n")
                    .to_lowercase();
                let length = head
                    .lines()
                    .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let body: Value =
                    serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
                log.lock().unwrap().push((head, body.clone()));
                match answer(&body, number) {
                    Some((status, body)) => {
                        let _ = write!(
                            stream,
                            "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: \
                             close\r\n\r\n{body}",
                            body.len()
                        );
                    }
                    None => kept_waiting.push(stream),
                }
            }
        });
        Self { url, requests }
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}
