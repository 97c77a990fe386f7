//! Tidying, and figures on use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Api, Nothing, Reply, reply::in_plain_words};
use crate::memory::Item;

pub fn routes(api: &mut Api) {
    api.route(
        "GET /tidy",
        "Preview what could be retired, merged, linked and promoted",
        |call, _: Nothing| Ok(Reply::new(call.memory().tidy()?)),
    );
    api.route("POST /tidy/dream", "The same, worded by the language model", |call, _: Nothing| {
        Ok(Reply::new(call.memory().dream()?))
    });
    api.route("POST /tidy/apply", "Apply a plan, or some of it", |call, Apply { token, only }| {
        let mut applied = call.memory().apply_tidy(&token, &only)?;
        applied.created = applied.created.into_iter().map(in_plain_words).collect();
        Ok(Reply::new(applied))
    });
    api.route("POST /tidy/decline", "Keep items out of later plans", |call, Decline { keys }| {
        Ok(Reply::new(Declined { declined: call.memory().decline(&keys)? }))
    });
    api.route("GET /stats", "What the memory holds, and how it is used", |call, _: Nothing| {
        Ok(Reply::new(call.memory().stats()?))
    });
    api.route("POST /language-model/check", "Try the language model", |call, _: Nothing| {
        Ok(Reply::new(ModelCheck { model: call.memory().check_language_model()? }))
    });
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Apply {
    /// The plan's token.
    token: String,
    /// The keys or kinds of the items to apply; all if there are none.
    #[serde(default)]
    only: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Decline {
    /// The items' keys.
    keys: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Declined {
    declined: Vec<Item>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Checked")]
struct ModelCheck {
    /// The model that answered; null if none is set.
    model: Option<String>,
}
