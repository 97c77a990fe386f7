//! A plain MCP client over the server's pipes. Every line that it reads must be JSON-RPC.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::home::*;

pub struct Client {
    pub server: Child,
    pub output: Option<BufReader<ChildStdout>>,
    calls: u64,
}

impl Client {
    pub fn spawn(home: &Home, arguments: &[&str]) -> Self {
        let mut server = home.program(MAM).args(arguments).stdin(Stdio::piped()).spawn().unwrap();
        Self { output: server.stdout.take().map(BufReader::new), server, calls: 0 }
    }

    /// A client that can do nothing for the server.
    pub fn new(home: &Home) -> Self {
        Self::with(home, json!({}))
    }

    pub fn with(home: &Home, capabilities: Value) -> Self {
        let mut client = Self::spawn(home, &["mcp"]);
        client.initialize("2025-11-25", capabilities);
        client
    }

    pub fn initialize(&mut self, version: &str, capabilities: Value) -> Value {
        let info = json!({ "name": "Some Editor", "version": "1" });
        let offer =
            json!({ "protocolVersion": version, "capabilities": capabilities, "clientInfo": info });
        let answer = self.request("initialize", offer);
        self.notify("notifications/initialized");
        answer["result"].clone()
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str) {
        self.send(json!({ "jsonrpc": "2.0", "method": method }).to_string());
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.as_mut().unwrap().read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).expect(&line);
        assert_eq!(message["jsonrpc"], "2.0", "{line}");
        message
    }

    /// Sends a request, and does not wait.
    pub fn post(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let id = self.calls;
        self.send(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
    }

    /// The next message after a request: its answer, or a question of the server's.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.post(method, params);
        self.receive()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request(
            "tools/call",
            json!({ "name": format!("memory_{tool}"), "arguments": arguments }),
        )
    }

    /// Answers a question of the server's, and returns its next message.
    pub fn answer(&mut self, question: &Value, result: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": question["id"], "result": result }).to_string());
        self.receive()
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        structured(&self.call(tool, arguments))
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        refusal(&self.call(tool, arguments))
    }

    pub fn propose(&mut self, text: &str) -> String {
        self.ok("propose", json!({ "text": text }))["id"].as_str().unwrap().to_owned()
    }

    /// The titles that a search finds, sorted.
    pub fn found(&mut self, query: &str) -> Vec<String> {
        titles(&self.ok("search", json!({ "query": query })))
    }

    pub fn resource(&mut self, uri: &str) -> String {
        let answer = self.request("resources/read", json!({ "uri": uri }));
        answer["result"]["contents"][0]["text"].as_str().expect("a resource").to_owned()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[track_caller]
pub fn structured(answer: &Value) -> Value {
    assert_eq!(answer["result"]["isError"], false, "{answer}");
    answer["result"]["structuredContent"].clone()
}

#[track_caller]
pub fn refusal(answer: &Value) -> String {
    assert_eq!(answer["result"]["isError"], true, "{answer}");
    answer["result"]["content"][0]["text"].as_str().unwrap().to_owned()
}

pub fn titles(found: &Value) -> Vec<String> {
    let hits = found["results"].as_array().unwrap().iter();
    let mut titles: Vec<String> = hits.map(|hit| hit["title"].as_str().unwrap().into()).collect();
    titles.sort();
    titles
}
