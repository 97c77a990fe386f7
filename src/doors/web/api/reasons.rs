//! What agents are given, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Nothing, Reply};
use crate::{
    doors::web::failure::HttpError,
    memory::{Activity, Explanation, RecentConversation},
};

pub fn routes(api: &mut Api) {
    api.route("GET /notes/{id}/why", "Why an agent is, or is not, given a note", why);
    api.route(
        "GET /preview",
        "What hooks would give a new conversation",
        |call, PreviewQuery { prompt }| {
            Ok(Reply::new(call.memory_of_agent().preview(&prompt.unwrap_or_default())?))
        },
    );
    api.route(
        "GET /preview/action",
        "What hooks would say at a file, a command or an error",
        |call, ActionQuery { path, command, error }| {
            let activity = Activity { paths: path, commands: command, errors: error, folder: None };
            Ok(Reply::new(call.memory_of_agent().preview_action(&activity)?))
        },
    );
    api.route(
        "GET /conversations",
        "What hooks gave the latest conversations",
        |call, _: Nothing| {
            call.require_owner()?;
            Ok(Reply::new(Conversations { conversations: call.memory().recent_conversations()? }))
        },
    );
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PreviewQuery {
    /// What the person types. Without it, the answer is about the start of a conversation.
    #[serde(alias = "q")]
    prompt: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ActionQuery {
    /// A file that is edited, from the repository's root.
    path: Vec<String>,
    /// A shell line that is run.
    command: Vec<String>,
    /// The output of a failed command.
    error: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Conversations {
    /// Newest first.
    conversations: Vec<RecentConversation>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WhyQuery {
    /// What the person types. Without it, the answer is about the start of a conversation.
    #[serde(alias = "q")]
    prompt: Option<String>,
    /// In place of a prompt, a file that is edited, from the repository's root.
    #[serde(default)]
    path: Vec<String>,
    /// In place of a prompt, a shell line that is run.
    #[serde(default)]
    command: Vec<String>,
    /// In place of a prompt, the output of a failed command.
    #[serde(default)]
    error: Vec<String>,
}

/// Explains one note for a prompt or for what a tool does, but not for both at once.
fn why(call: &Call, WhyQuery { prompt, path, command, error }: WhyQuery) -> Answer<Explanation> {
    let activity = Activity { paths: path, commands: command, errors: error, folder: None };
    if activity.is_empty() {
        return Ok(Reply::new(
            call.memory_of_agent().why(&call.id, prompt.as_deref())?.in_plain_words(),
        ));
    }
    if prompt.is_some() {
        return Err(HttpError::malformed("`prompt` does not go with `path`, `command` or `error`"));
    }
    Ok(Reply::new(call.memory_of_agent().why_at(&call.id, &activity)?.in_plain_words()))
}
