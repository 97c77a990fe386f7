//! MCP over standard input and output, one JSON-RPC message to a line.
//!
//! `rmcp`'s own transport passes over a line that it cannot parse, which leaves its sender waiting,
//! and does not notice that nobody reads its output. This one answers, and ends with its client.

use std::{
    future::{pending, ready},
    io::{self, BufRead, Read, Write},
};

use rmcp::{
    ErrorData, RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage},
    service::ServerInitializeError,
};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::{RpcResult, Server};
use crate::base::{
    error::{Error, IoContext, Result},
    limits,
};

/// Serves the client that started this process, until it closes either stream.
pub fn serve_stdio(server: Server) -> Result<()> {
    // With one thread for the work, calls that are sent together take effect in their order.
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.max_blocking_threads(1).enable_all().build();
    let runtime = runtime.or_cannot("serve on", "standard input".as_ref())?;
    let output_failed = CancellationToken::new();
    let lines = LineTransport {
        incoming: listen(),
        has_asked: false,
        output_failed: output_failed.clone(),
    };
    let serving = async {
        match server.serve(lines).await {
            Ok(service) => match service.waiting().await {
                Ok(_) => Ok(()),
                Err(cause) => Err(Error::invalid(cause)),
            },
            Err(
                ServerInitializeError::ConnectionClosed(_)
                | ServerInitializeError::TransportError { .. },
            ) => Ok(()),
            Err(cause) => {
                Err(Error::invalid(cause).with_hint("start `mam mcp` from an MCP client"))
            }
        }
    };
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = serving => outcome,
            () = output_failed.cancelled() => Ok(()),
            () = output_closed() => Ok(()),
        }
    });
    // To work that is still going on this is a kill, which the index and the vault survive.
    runtime.shutdown_background();
    outcome
}

/// Carries `rmcp`'s messages as lines on standard input and output.
struct LineTransport {
    incoming: UnboundedReceiver<ClientJsonRpcMessage>,
    /// Whether the client has been asked anything. `rmcp` gives up at an answer that comes first.
    has_asked: bool,
    /// Cancelled once a write has failed.
    output_failed: CancellationToken,
}

impl rmcp::transport::Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let written = write_line(&message);
        if written.is_err() {
            self.output_failed.cancel();
        }
        ready(written)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.incoming.recv().await? {
                JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) if !self.has_asked => {}
                message => return Some(message),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut output = io::stdout().lock();
    output.write_all(&line).and_then(|()| output.flush())
}

/// Starts reading the client's messages. That has a thread of its own, so that a client never waits
/// to write.
fn listen() -> UnboundedReceiver<ClientJsonRpcMessage> {
    let (sender, receiver) = unbounded_channel();
    std::thread::spawn(move || -> io::Result<()> {
        let mut input = io::stdin().lock();
        while !input.fill_buf()?.is_empty() {
            let mut line = LineReader { input: &mut input, has_ended: false };
            let mut bytes = Vec::new();
            (&mut line).take(limits::MESSAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            match parse(bytes, line.has_ended) {
                Ok(Some(message)) => {
                    // It fails only once the server has ended.
                    let _ = sender.send(message);
                }
                Ok(None) => {}
                Err(error) => refuse(&error, bytes.chain(&mut line))?,
            }
            io::copy(&mut line, &mut io::sink())?;
        }
        Ok(())
    });
    receiver
}

/// Parses one line, which is cut short unless `is_whole`. A blank line gives `None`.
fn parse(bytes: &[u8], is_whole: bool) -> RpcResult<Option<ClientJsonRpcMessage>> {
    if !is_whole {
        let limit = limits::MESSAGE_BYTES >> 20;
        return Err(ErrorData::invalid_request(format!("the message is over {limit} MiB"), None));
    }
    if bytes.trim_ascii().is_empty() {
        return Ok(None);
    }
    serde_json::from_slice(bytes).map_err(|_| match serde_json::from_slice::<IgnoredAny>(bytes) {
        Ok(_) => ErrorData::invalid_request("this is not one JSON-RPC 2.0 message", None),
        Err(cause) => ErrorData::parse_error(format!("the line is not JSON: {cause}"), None),
    })
}

/// Answers a line that could not be used, under its id if one can be found.
fn refuse(error: &ErrorData, line: impl Read) -> io::Result<()> {
    #[derive(Default, Deserialize)]
    struct Envelope {
        id: Option<RequestId>,
        method: Option<IgnoredAny>,
        error: Option<IgnoredAny>,
    }
    let envelope: Envelope = serde_json::from_reader(io::BufReader::new(line)).unwrap_or_default();
    // A notification takes no answer, and two peers that answered errors would never stop.
    if envelope.error.is_some() || (envelope.method.is_some() && envelope.id.is_none()) {
        return Ok(());
    }
    write_line(&json!({ "jsonrpc": "2.0", "id": envelope.id, "error": error }))
}

/// Reads up to the end of one line, however long, without holding it.
struct LineReader<R> {
    input: R,
    has_ended: bool,
}

impl<R: BufRead> Read for LineReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended || buffer.is_empty() {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let end = ready.iter().position(|byte| *byte == b'\n');
        let count = end.map_or(ready.len(), |at| at + 1);
        buffer[..count].copy_from_slice(&ready[..count]);
        self.has_ended = end.is_some() || count == 0;
        self.input.consume(count);
        Ok(count)
    }
}

/// Returns once the reader of standard output has gone. Where that cannot be watched for, as with
/// a file or on Windows, the next write finds it out.
#[allow(deprecated, reason = "the risk is a descriptor that gets closed, and this one never is")]
async fn output_closed() {
    #[cfg(unix)]
    if let Ok(output) =
        tokio::io::unix::AsyncFd::with_interest(io::stdout(), tokio::io::Interest::WRITABLE)
    {
        while let Ok(mut event) = output.writable().await {
            if event.ready().is_write_closed() {
                return;
            }
            event.clear_ready();
        }
    }
    pending().await
}
