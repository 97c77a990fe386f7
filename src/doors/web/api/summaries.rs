//! Session summaries, and the receipts that become them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Api, Nothing, Reply};
use crate::memory::Summary;

pub fn routes(api: &mut Api) {
    api.route(
        "POST /summaries",
        "Save what a session did; it is active at once",
        |call, new: NewSummary| Ok(Reply::created(call.memory().save_summary(&new.into())?)),
    );
    api.route(
        "POST /receipts",
        "Leave a summary as a receipt for recover",
        |call, new: NewSummary| {
            Ok(Reply::new(ReceiptFile { receipt: call.memory().save_receipt(&new.into())? }))
        },
    );
    api.route(
        "POST /recover",
        "Turn receipts into summaries, and file approved notes",
        |call, _: Nothing| {
            call.require_owner()?;
            Ok(Reply::new(Recovered { recovered: call.memory().recover()? }))
        },
    );
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSummary {
    /// The outcome, decisions, open questions and next action.
    text: String,
    title: Option<String>,
    /// The conversation. A later summary of the same one replaces this.
    source_session: Option<String>,
}

impl From<NewSummary> for Summary {
    fn from(new: NewSummary) -> Self {
        Self { title: new.title, session: new.source_session, ..Self::new(new.text) }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Receipt")]
struct ReceiptFile {
    /// Its file, unless the summary was blank.
    receipt: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct Recovered {
    /// How many receipts there were.
    recovered: usize,
}
