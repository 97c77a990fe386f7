//! `mam serve` on a free port in a scratch home, and its clients.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::Result;

pub struct Server {
    process: Child,
    home: PathBuf,
    url: String,
    token: String,
}

/// It keeps its connection open.
pub struct Client<'a> {
    server: &'a Server,
    agent: ureq::Agent,
}

fn mam(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mam"));
    command.env_clear().env("HOME", home).current_dir(home);
    command
        .env("AGENT_MEMORY_VAULT", home.join("vault"))
        .env("AGENT_MEMORY_STATE_DIR", home.join("state"));
    command
}

impl Server {
    pub fn start(home: &Path) -> Result<Self> {
        let flags = ["serve", "--port", "0", "--rate-limit", "1000000"];
        let process = mam(home).args(flags).stderr(Stdio::piped()).spawn()?;
        let mut server =
            Self { process, home: home.to_owned(), url: String::new(), token: String::new() };
        let mut lines = BufReader::new(server.process.stderr.take().ok_or("no pipe")?).lines();
        let ready = lines.next().ok_or("the server ended")??;
        server.url = ready
            .split(' ')
            .find(|word| word.starts_with("http://"))
            .ok_or(ready.clone())?
            .to_owned();
        server.token = format!("Bearer {}", fs::read_to_string(home.join("state/token"))?);
        Ok(server)
    }

    pub fn client(&self) -> Client<'_> {
        Client {
            server: self,
            agent: ureq::Agent::config_builder().proxy(None).build().new_agent(),
        }
    }

    /// In MB.
    pub fn resident_memory(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let figure =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
        Ok(figure.ok_or("no figure")?.parse::<f64>()? / 1000.0)
    }

    /// Every active note, as another process with a new index reads them from the files.
    pub fn notes_on_disk(&self) -> Result<Vec<Value>> {
        let mut command = mam(&self.home);
        command
            .env("AGENT_MEMORY_STATE_DIR", self.home.join("other state"))
            .args(["list", "--json"]);
        Ok(results(serde_json::from_slice(&command.output()?.stdout)?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Client<'_> {
    pub fn search(&self, query: &str) -> Result<Vec<Value>> {
        let request =
            self.agent.get(format!("{}/api/v1/search", self.server.url)).query("q", query);
        Ok(results(
            request.header("authorization", &self.server.token).call()?.body_mut().read_json()?,
        ))
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value> {
        let request = self.agent.post(format!("{}/api/v1/{path}", self.server.url));
        Ok(request
            .header("authorization", &self.server.token)
            .send_json(body)?
            .body_mut()
            .read_json()?)
    }
}

fn results(answer: Value) -> Vec<Value> {
    answer["results"].as_array().cloned().unwrap_or_default()
}
