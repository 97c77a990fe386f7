//! A note's whole file, for an editor: with its front matter and the comments that agents never
//! get.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Nothing, Reply};
use crate::{base::error::Error, memory::Saved};

pub fn routes(api: &mut Api) {
    api.route("GET /notes/{id}/source", "A note's whole file, as text", read);
    api.route("PUT /notes/{id}/source", "Save a note's whole file in its own encoding", save);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSource {
    /// The file's text.
    text: String,
    /// The revision that was edited. It must be given here or in `If-Match`.
    revision: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct NoteSource {
    /// The file's text, with `\n` for every line end.
    text: String,
    revision: String,
}

fn read(call: &Call, _: Nothing) -> Answer<NoteSource> {
    call.require_owner()?;
    let (text, revision) = call.memory().source(&call.id)?;
    Ok(Reply::new(NoteSource { text, revision: revision.clone() }).with_revision(&revision))
}

fn save(call: &Call, source: NewSource) -> Answer<Saved> {
    let revision = source.revision.or(call.revision()?).ok_or_else(|| {
        Error::invalid("a whole file is saved only over the revision that was read")
            .with_hint("give `revision`, or the `ETag` in `If-Match`")
    })?;
    Ok(Reply::one(call.memory().save_source(&call.id, &source.text, &revision)?))
}
