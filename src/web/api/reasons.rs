//! What agents are given, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Api, Nothing, Reply};
use crate::agent::RecentConversation;

pub fn routes(api: &mut Api) {
    api.route(
        "GET /notes/{id}/why",
        "Why an agent is, or is not, given a note",
        |call, Prompt { prompt }| Ok(Reply::new(call.memory().why(&call.id, prompt.as_deref())?)),
    );
    api.route(
        "GET /preview",
        "What hooks would give a new conversation",
        |call, Prompt { prompt }| {
            Ok(Reply::new(call.memory().preview(&prompt.unwrap_or_default())?))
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
struct Prompt {
    /// What the person types. Without it, the answer is about the start of a conversation.
    #[serde(alias = "q")]
    prompt: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Conversations {
    /// Newest first.
    conversations: Vec<RecentConversation>,
}
