//! The Model Context Protocol's door onto [`Memory`](crate::Memory): tools, resources and prompts.
//!
//! Invariant: no rule lives here. Scopes, rights and consent are the library's; this only says
//! who is calling, and whether the person has agreed.

mod arguments;
mod call;
mod catalogue;
mod client;
mod input;
mod prompts;
mod reading;
mod resources;
mod stdio;
mod writing;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
        ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
    },
    service::{NotificationContext, RequestContext},
};
use tokio::sync::Mutex;

use self::client::{Client, Ending};
pub use self::stdio::serve_stdio;
use crate::{
    base::error::{Error, ErrorKind, Result},
    config::settings::Settings,
    domain::scope::Caller,
};

/// What a client tells its model about this server.
pub const INSTRUCTIONS: &str = include_str!("instructions.md");

type ServerContext = RequestContext<RoleServer>;
/// The answer to a request, or a protocol error.
type RpcResult<T> = Result<T, ErrorData>;
/// Works out the settings and the caller for a folder, or for the server's own if none is given.
type Locate = dyn Fn(Option<&Path>) -> Result<(Settings, Caller)> + Send + Sync;

/// How clients reach a [`Server`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// One client, which started this process.
    Stdio,
    /// Any number of clients. Each request has a [`Grant`](crate::domain::scope::Grant) in its extensions.
    Http,
}

/// Answers MCP requests from one vault.
#[derive(Clone)]
pub struct Server {
    locate: Arc<Locate>,
    transport: Transport,
    /// The client's roots, from when it gives them until it says that they have changed.
    roots: Arc<Mutex<Option<Vec<PathBuf>>>>,
}

impl Server {
    /// Makes a server for one caller. Over HTTP `caller` is not used, and a request without a grant
    /// is refused.
    pub fn new(settings: Settings, caller: Caller, transport: Transport) -> Self {
        let locate = Arc::new(move |_: Option<&Path>| Ok((settings.clone(), caller.clone())));
        Self { locate, transport, roots: Arc::default() }
    }

    /// Works out the settings and the caller anew for each request, in the client's root if it has
    /// one, so that a change of setting, branch or folder needs no restart.
    #[must_use]
    pub fn locating(
        self,
        locate: impl Fn(Option<&Path>) -> Result<(Settings, Caller)> + Send + Sync + 'static,
    ) -> Self {
        Self { locate: Arc::new(locate), ..self }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let offers = ServerCapabilities::builder().enable_prompts().enable_resources();
        let identity = Implementation::new("mam", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(offers.enable_tools().build())
            .with_server_info(identity.with_title("Multi-agent memory"))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: ServerContext,
    ) -> RpcResult<ListToolsResult> {
        let rights = Client::of(self, &context)?.rights();
        Ok(ListToolsResult::with_all_items(catalogue::definitions(rights, self.transport)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: ServerContext,
    ) -> RpcResult<CallToolResponse> {
        let tool = catalogue::find(&request.name)?;
        let arguments = request.arguments.unwrap_or_default();
        let client = Client::of(self, &context)?;
        let ending = client.run(request.input_responses, request.request_state, move |call| {
            tool.run(call, arguments.clone())
        });
        Ok(match ending.await? {
            Ending::Done(result) => result.into(),
            Ending::Refused(refusal) => {
                CallToolResult::error(vec![ContentBlock::text(explained(&refusal))]).into()
            }
            Ending::Waiting(questions) => questions.into(),
        })
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: ServerContext,
    ) -> RpcResult<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(resources::pages()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: ServerContext,
    ) -> RpcResult<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: ServerContext,
    ) -> RpcResult<ReadResourceResponse> {
        let client = Client::of(self, &context)?;
        let uri = request.uri;
        let ending = client.run(request.input_responses, request.request_state, move |call| {
            Ok(resources::read(call, &uri)?)
        });
        match ending.await? {
            Ending::Done(result) => Ok(result.into()),
            Ending::Waiting(questions) => Ok(questions.into()),
            Ending::Refused(refusal) => Err(match refusal.kind() {
                ErrorKind::NotFound => ErrorData::resource_not_found(explained(&refusal), None),
                ErrorKind::Busy | ErrorKind::Io | ErrorKind::Index => {
                    ErrorData::internal_error(explained(&refusal), None)
                }
                _ => ErrorData::invalid_params(explained(&refusal), None),
            }),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: ServerContext,
    ) -> RpcResult<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(prompts::definitions()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: ServerContext,
    ) -> RpcResult<GetPromptResponse> {
        Ok(prompts::get(&request.name, &request.arguments.unwrap_or_default())?.into())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        *self.roots.lock().await = None;
    }
}

/// Words a refusal for a client: its cause, and a next step that names no command-line flag.
fn explained(error: &Error) -> String {
    match error.plain_hint() {
        Some(hint) => format!("{error}\nhint: {hint}"),
        None => error.to_string(),
    }
}
