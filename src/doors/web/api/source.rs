//! A note's whole file, for an editor: with its front matter and the comments that agents never
//! get.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Nothing, Reply, notes::Changes};
use crate::{
    base::error::Error,
    memory::{Saved, TypedFile},
};

pub fn routes(api: &mut Api) {
    api.route("GET /notes/{id}/source", "A note's whole file, as text", read);
    api.route("PUT /notes/{id}/source", "Save a note's whole file in its own encoding", save);
    api.route("POST /copies", "Save an edited file as a note of its own", save_copy);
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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CopyRequest {
    /// The path of the note that was edited. If it is still there, the copy is a candidate.
    path: String,
    /// The whole file.
    text: String,
    /// What to change in that.
    changes: Option<Changes>,
}

fn save_copy(call: &Call, CopyRequest { path, text, changes }: CopyRequest) -> Answer<Saved> {
    call.require_owner()?;
    let edit = changes.map(Changes::into_edit).transpose()?.unwrap_or_default();
    Ok(Reply::created(call.memory().save_copy(&TypedFile { path, text, edit })?))
}
