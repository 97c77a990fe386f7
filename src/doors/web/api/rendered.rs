//! A note as the page shows it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Reply};
use crate::{
    doors::web::page::{MarkdownNode, render},
    memory::Reading,
};

pub fn routes(api: &mut Api) {
    api.route("GET /notes/{id}/rendered", "A note, with its Markdown as a tree of elements", read);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HighlightQuery {
    /// A search, whose words are put in `mark` elements.
    #[serde(default)]
    q: String,
}

#[derive(Serialize, JsonSchema)]
struct Rendered {
    #[serde(flatten)]
    reading: Reading,
    /// The body. HTML in it stays text, and an image becomes a link.
    content: Vec<MarkdownNode>,
}

fn read(call: &Call, HighlightQuery { q }: HighlightQuery) -> Answer<Rendered> {
    let reading = call.memory().show_untracked(&call.id)?;
    Ok(Reply::new(Rendered { content: render(&reading.body, &q), reading }))
}
