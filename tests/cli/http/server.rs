//! A running `mam serve`, and clients of it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Child,
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::home::*;

/// How long to wait for the server. Only a test that is going to fail waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A `mam serve` on a free port, which is killed when this is dropped.
pub struct Server {
    pub process: Child,
    /// The client with the main token.
    pub owner: Client,
    _home: Home,
}

/// A server's address, and the headers that go with each request.
#[derive(Clone)]
pub struct Client {
    pub address: String,
    headers: Vec<(String, String)>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

pub fn token_file(home: &Home) -> std::path::PathBuf {
    home.root.join(".local/share/multi-agent-memory/token")
}

impl Server {
    pub fn start(home: &Home, flags: &[&str]) -> Self {
        let mut process =
            home.program(MAM).args(["serve", "--port", "0"]).args(flags).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let ready = lines.find(|line| line.starts_with("serving")).expect("the server ended");
        let url = ready.split(' ').find(|word| word.starts_with("http://")).unwrap();
        Self { process, owner: Client::owner(home, url), _home: home.clone() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        self.process.wait().unwrap();
    }
}

impl Client {
    pub fn owner(home: &Home, url: &str) -> Self {
        let client =
            Self { address: url.trim_start_matches("http://").to_owned(), headers: Vec::new() };
        client.with_token(
            fs::read_to_string(token_file(home)).unwrap().trim_start_matches('\u{feff}'),
        )
    }

    /// Returns a client of the same server that has no credential.
    pub fn stranger(&self) -> Self {
        Self { headers: Vec::new(), ..self.clone() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.stranger().with("authorization", &format!("Bearer {}", token.trim()))
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    /// Returns the value of a header that goes with each request.
    pub fn sent(&self, name: &str) -> &str {
        &self.headers.iter().find(|(other, _)| other == name).unwrap().1
    }

    /// Sends a request. `line` is a method and a path, which is under `/api/v1` unless it starts
    /// with `/`.
    pub fn send(&self, line: &str, body: impl AsRef<[u8]>) -> Answer {
        let (method, path) = line.split_once(' ').unwrap();
        let root = if path.starts_with('/') { "" } else { "/api/v1/" };
        let request =
            Request::builder().method(method).uri(format!("http://{}{root}{path}", self.address));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let config =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
        let agent = config.timeout_global(Some(TIMEOUT)).build().new_agent();
        let response = match method {
            "GET" | "DELETE" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body.as_ref()).unwrap()),
        };
        let (parts, mut body) = response.unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Answer { status: parts.status.as_u16(), headers: parts.headers, text, json }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send(&format!("POST {path}"), body.to_string())
    }

    pub fn propose(&self, text: &str) -> String {
        self.post("notes", json!({ "text": text })).ok()["id"].as_str().unwrap().to_owned()
    }

    /// Opens a connection and sends the head of a request, with these further lines.
    pub fn open(&self, line: &str, more: &str) -> TcpStream {
        let headers: String =
            self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        write!(stream, "{line} HTTP/1.1\r\nhost: {}\r\n{headers}{more}\r\n", self.address).unwrap();
        stream
    }

    /// Starts an MCP session.
    pub fn mcp(&self) -> Self {
        let client = self
            .with("content-type", "application/json")
            .with("accept", "application/json, text/event-stream");
        let info = json!({ "name": "editor", "version": "1" });
        let offer =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info });
        let answer = client.post(
            "/mcp",
            json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": offer }),
        );
        let client = client.with("mcp-session-id", answer.header("mcp-session-id"));
        client.post("/mcp", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    /// Calls a tool in an MCP session, and returns the JSON-RPC answer.
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let params = json!({ "name": format!("memory_{tool}"), "arguments": arguments });
        let answer = self.post(
            "/mcp",
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }),
        );
        let data = answer
            .text
            .lines()
            .find_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok());
        data.expect(&answer.text)
    }
}

impl Answer {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        self.json
    }

    /// Checks that this is a refusal with this status and code, and returns its message.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> String {
        let error = &self.json["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert!(error["hint"].is_string(), "{}", self.text);
        error["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).expect(name).to_str().unwrap()
    }

    #[track_caller]
    pub fn titles(self) -> Vec<String> {
        crate::mcp::client::titles(&self.ok())
    }
}

/// Reads all that the server sends before it closes the connection.
pub fn until_closed(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

/// Waits until `holds` is true, and fails after 30 seconds.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..1200 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(25));
    }
    panic!("the condition never held");
}

/// Makes a home with a note in each of two projects and a global one, all about deploying.
pub fn three_notes() -> Home {
    Home::with(&[
        (
            "10-projects/shop/shop.md",
            "---\nid: shop-note\ntitle: Shop\n---\nDeploy the shop on Fridays.\n",
        ),
        (
            "10-projects/bank/bank.md",
            "---\nid: bank-note\ntitle: Bank\n---\nDeploy the bank at night.\n",
        ),
        (
            "30-learnings/all.md",
            "---\nid: global-note\ntitle: All\n---\nDeploy with a checklist.\n",
        ),
    ])
}
