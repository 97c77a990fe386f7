//! The state of things: status, counts, doctor's findings and the index.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Answer, Api, Call, Nothing, Reply};
use crate::{
    domain::scope::{Caller, Rights},
    doors::web::access::Credential,
    machine::health::Checkup,
};

pub fn routes(api: &mut Api) {
    api.route("GET /whoami", "What this credential stands for", whoami);
    api.route(
        "GET /status",
        "Where things are, and how many notes there are",
        |call, _: Nothing| {
            call.require_owner()?;
            Ok(Reply::new(call.memory().status()?))
        },
    );
    api.route("GET /counts", "How many notes there are of each kind", |call, _: Nothing| {
        Ok(Reply::new(call.memory().counts()?))
    });
    api.route(
        "GET /model",
        "The model in use, and how many notes have vectors",
        |call, _: Nothing| {
            call.require_owner()?;
            Ok(Reply::new(call.memory().model_status()?))
        },
    );
    api.route("GET /doctor", "What is wrong, and how to fix it", doctor);
    api.route("POST /index/rebuild", "Make the index anew from the notes", |call, _: Nothing| {
        call.require_owner()?;
        Ok(Reply::new(Rebuilt { documents: call.memory().rebuild_index()? }))
    });
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Identity")]
struct WhoAmI {
    caller: Caller,
    rights: Rights,
    /// Whether its requests count as a person's consent under `confirm_by: human`.
    is_person: bool,
}

#[derive(Serialize, JsonSchema)]
struct Rebuilt {
    /// The number of notes.
    documents: usize,
}

fn whoami(call: &Call, _: Nothing) -> Answer<WhoAmI> {
    let grant = call.access.grant(call.memory().settings());
    let is_person = matches!(call.access, Credential::Browser(_));
    Ok(Reply::new(WhoAmI { caller: grant.caller, rights: grant.rights, is_person }))
}

fn doctor(call: &Call, _: Nothing) -> Answer<Checkup> {
    call.require_owner()?;
    Ok(Reply::new(call.memory().checkup(&call.app.environment)))
}
