//! The other end of one request: who it is, where it works, and putting questions to it.
//!
//! Up to protocol 2025-11-25 a server asks in the middle of a request. Since then it answers with
//! its question, and the client sends the request again. Both are one loop here: the work stops at
//! a question, and starts over with the answer.
#![expect(deprecated, reason = "roots are being phased out, and editors still rely on them")]

use std::{path::PathBuf, sync::Arc, time::Duration};

use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use rmcp::{
    ErrorData,
    model::{
        ElicitRequest, ElicitRequestParams, InputRequest, InputRequiredResult, InputResponses,
        ListRootsRequest, ListRootsResult,
    },
};

use super::{
    Locate, RpcResult, Server, ServerContext, Transport,
    call::{Halt, McpCall},
};
use crate::{
    base::{
        error::{Error, Result, printable},
        fs::native_path,
    },
    config::settings::Settings,
    domain::{
        note::slug,
        scope::{Caller, Grant, Rights},
    },
};

/// How long a client may take to give its roots before the working directory stands in.
const ROOTS_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a question may wait for the person.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15 * 60);
/// The key of the client's roots among its answers.
const ROOTS: &str = "roots";

/// The hosts whose MCP clients go by another name than their hooks do.
const HOSTS: [(&str, &str); 8] = [
    ("qwen-cli-mcp-client-mam", "qwen"),
    ("kimi-code", "kimi"),
    ("factory-cli", "droid"),
    ("copilot-cli", "copilot"),
    ("claude-code", "claude"),
    ("codex-mcp-client", "codex"),
    ("gemini-cli-mcp-client", "gemini"),
    ("claude-ai", "claude-desktop"),
];

/// The client that sent one request.
pub struct Client<'a> {
    server: &'a Server,
    context: &'a ServerContext,
    grant: Option<&'a Grant>,
}

/// How a request ends, short of a protocol error.
pub enum Ending<T> {
    Done(T),
    Refused(Error),
    /// The client is to answer these questions and send the request again.
    Waiting(InputRequiredResult),
}

impl<'a> Client<'a> {
    /// Identifies the client of a request. Over HTTP a request without a grant is refused.
    pub fn of(server: &'a Server, context: &'a ServerContext) -> RpcResult<Self> {
        let grant = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        if server.transport == Transport::Http && grant.is_none() {
            return Err(ErrorData::invalid_request("the request has no valid token", None));
        }
        Ok(Self { server, context, grant })
    }

    pub fn rights(&self) -> Rights {
        self.grant.map_or(Rights::All, |grant| grant.rights)
    }

    /// Runs `work` off the runtime's threads, once more for each question that it stops at.
    /// `latest` and `earlier` are the answers that came with the request.
    pub async fn run<T: Send + 'static>(
        &self,
        latest: Option<InputResponses>,
        earlier: Option<String>,
        work: impl Fn(McpCall) -> Result<T, Halt> + Send + Sync + 'static,
    ) -> RpcResult<Ending<T>> {
        let mut answers: InputResponses =
            earlier.and_then(|state| serde_json::from_str(&state).ok()).unwrap_or_default();
        answers.extend(latest.unwrap_or_default());
        let Some(roots) = self.roots(&answers).await else {
            return Ok(waiting(
                ROOTS,
                InputRequest::ListRoots(ListRootsRequest::default()),
                &answers,
            ));
        };
        let work = Arc::new(work);
        loop {
            let work = Arc::clone(&work);
            let make_call = self.call_maker(roots.clone(), answers.clone());
            let outcome = tokio::task::spawn_blocking(move || work(make_call()?)).await;
            match outcome.map_err(|cause| ErrorData::internal_error(printable(cause), None))? {
                Ok(result) => return Ok(Ending::Done(result)),
                Err(Halt::Refused(refusal)) => {
                    let hides_paths = self.grant.is_some_and(|grant| grant.caller.hides_paths);
                    return Ok(Ending::Refused(if hides_paths {
                        refusal.without_folders()
                    } else {
                        refusal
                    }));
                }
                Err(Halt::Question { key, form }) if self.sends_requests_again() => {
                    let question = InputRequest::Elicitation(ElicitRequest::new(*form));
                    return Ok(waiting(&key, question, &answers));
                }
                Err(Halt::Question { key, form }) => {
                    answers.insert(key, self.ask(*form).await);
                }
            }
        }
    }

    /// Tells whether the client's protocol answers a question by sending the request again.
    fn sends_requests_again(&self) -> bool {
        self.context.protocol_version().is_some_and(|version| !version.has_initialize())
    }

    /// Asks the person, and returns their answer, or null if none came or the request was
    /// withdrawn.
    async fn ask(&self, form: ElicitRequestParams) -> serde_json::Value {
        let asking = self.context.peer.create_elicitation_with_timeout(form, Some(ANSWER_TIMEOUT));
        let answer = self.context.ct.run_until_cancelled(asking).await.and_then(Result::ok);
        serde_json::json!(answer)
    }

    /// Returns the client's folders, or `None` if it has yet to be asked for them. A client over
    /// HTTP has none, since its folders may be on another machine.
    async fn roots(&self, answers: &InputResponses) -> Option<Vec<PathBuf>> {
        let has_roots = self.context.client_capabilities().is_some_and(|can| can.roots.is_some());
        if !has_roots || self.server.transport == Transport::Http {
            return Some(Vec::new());
        }
        if self.sends_requests_again() {
            return Some(folders(serde_json::from_value(answers.get(ROOTS)?.clone()).ok()));
        }
        let mut known = self.server.roots.lock().await;
        if known.is_none() {
            let answer = tokio::time::timeout(ROOTS_TIMEOUT, self.context.peer.list_roots()).await;
            *known = Some(folders(answer.ok().and_then(Result::ok)));
        }
        known.clone()
    }

    /// Returns a function that makes the call. That reads files, and so belongs on the work's
    /// thread.
    fn call_maker(
        &self,
        roots: Vec<PathBuf>,
        answers: InputResponses,
    ) -> impl FnOnce() -> Result<McpCall> + use<> {
        let locate = Arc::clone(&self.server.locate);
        let grant = self.grant.cloned();
        let host = self.context.client_info().map(|client| host_name(&client.name));
        let session = self.context.meta.get("sessionId").and_then(|id| id.as_str());
        let session = session.map(str::to_owned);
        let elicitation = self.context.client_capabilities().and_then(|can| can.elicitation);
        let shows_forms = elicitation.is_some_and(|can| can.form.is_some() || can.url.is_none());
        move || {
            let (settings, local) = locate_caller(&*locate, &roots)?;
            // Over stdio, whoever started the server chose the scopes, and the model cannot.
            let named = grant.as_ref().and_then(|grant| grant.caller.host.clone());
            let mut caller = grant.map_or_else(|| local.tied(), Grant::into_caller);
            // A token's name says who proposed a note, whatever its client calls itself.
            caller.host = named.or(host).or(caller.host).or_else(|| Some("mcp".to_owned()));
            // A server outlives conversations, so the id in its environment may be an old one.
            caller.session = session;
            let answers = if shows_forms { Some(answers) } else { None };
            Ok(McpCall::new(settings, caller, answers))
        }
    }
}

/// Ends a request with a question, which the client answers under `key` when it sends the request
/// again.
fn waiting<T>(key: &str, question: InputRequest, answers: &InputResponses) -> Ending<T> {
    // The earlier answers go round unsealed: they are the client's own words in any case.
    let state = if answers.is_empty() { None } else { serde_json::to_string(answers).ok() };
    Ending::Waiting(InputRequiredResult::new(Some([(key.to_owned(), question)].into()), state))
}

/// Works out the caller in the first root that is in a project, else in the first root, else where
/// the server runs.
fn locate_caller(locate: &Locate, roots: &[PathBuf]) -> Result<(Settings, Caller)> {
    for root in roots {
        if let Ok((settings, caller)) = locate(Some(root))
            && caller.project.name.is_some()
        {
            return Ok((settings, caller));
        }
    }
    locate(roots.first().map(PathBuf::as_path))
}

/// Returns the name under which a client's proposals are recorded.
fn host_name(client: &str) -> String {
    let known = HOSTS.iter().find(|(name, _)| *name == client);
    known.map_or_else(|| slug(client), |(_, host)| (*host).to_owned())
}

/// Returns the folders on this machine that a client's roots name.
fn folders(answer: Option<ListRootsResult>) -> Vec<PathBuf> {
    answer.iter().flat_map(|answer| &answer.roots).filter_map(|root| folder(&root.uri)).collect()
}

/// Returns the folder that a root names: a `file:` address or, as Cursor sends it, a bare path.
fn folder(root: &str) -> Option<PathBuf> {
    let Some(rest) = root.strip_prefix("file:") else {
        return Some(native_path(root)).filter(|path| path.is_absolute());
    };
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(both) => both.split_at(both.find('/').unwrap_or(both.len())),
        None => ("", &*rest),
    };
    let path = match host {
        "" | "localhost" => path.to_owned(),
        _ if cfg!(windows) && host.ends_with(':') => format!("{host}{path}"),
        _ if cfg!(windows) => format!("//{host}{path}"),
        // An editor on Windows names a folder inside WSL, after the distribution.
        "wsl.localhost" | "wsl$" => format!("/{}", path.splitn(3, '/').nth(2)?),
        _ => return None,
    };
    Some(native_path(&path)).filter(|path| path.is_absolute())
}

#[test]
fn a_root_is_an_address_or_a_path() {
    let spellings: &[(&str, Option<&str>)] = if cfg!(windows) {
        &[
            ("file:///c%3A/a%20b", Some(r"C:\a b")),
            (r"c:\a%20b", Some(r"c:\a%20b")),
            ("/c:/a", Some(r"C:\a")),
            ("file://wsl.localhost/Debian/a", Some(r"\\wsl.localhost\Debian\a")),
        ]
    } else {
        &[
            ("file:///a%20b", Some("/a b")),
            ("file:/a", Some("/a")),
            ("file://localhost/a", Some("/a")),
            ("/a%20b", Some("/a%20b")),
            ("file://wsl%24/Debian/home/a", Some("/home/a")),
            ("file://elsewhere/a", None),
            ("https://example.com/a", None),
        ]
    };
    for (root, expected) in spellings {
        assert_eq!(folder(root), expected.map(PathBuf::from), "{root}");
    }
}
