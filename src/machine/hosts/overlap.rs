//! Decides which hook answers when a host runs several of ours for one event: the user's, the
//! repository's, and those that were installed for another host.

use super::{
    Adapter,
    tool_hooks::{has_hook, has_trusted_hook},
};
use crate::{
    base::fs::resolve,
    config::{
        environment::Environment,
        identity::{Checkout, conversation_in},
    },
    services::conversation::HostEvent,
};

/// Returns the adapter of the host that really sent this event to the hook of `named`. It is
/// `None` if another of our hooks will answer.
pub fn host_to_answer(
    named: Adapter,
    event: &HostEvent,
    environment: &Environment,
    is_from_repository: bool,
) -> Option<Adapter> {
    let name = event.text("hook_event_name").unwrap_or_default();
    let Some(sender) = other_sender(&named, event, environment) else {
        let leaves_it = is_from_repository && has_trusted_hook(&named, environment, name);
        return if leaves_it { None } else { Some(named) };
    };
    let folder = event.text("cwd").map(|folder| environment.absolute(folder));
    let checkout = Checkout::around(&resolve(folder.as_ref().unwrap_or(&environment.directory)));
    let in_checkout = checkout
        .and_then(|checkout| Adapter::named(sender.name).ok()?.for_checkout(&checkout.root));
    let has_its_own = [&sender].into_iter().chain(&in_checkout).any(|it| has_hook(it, environment));
    if has_its_own || (is_from_repository && has_hook(&named, environment)) {
        return None;
    }
    Some(sender)
}

/// Returns the host that has run the hook of `named`, if that is another.
fn other_sender(named: &Adapter, event: &HostEvent, environment: &Environment) -> Option<Adapter> {
    let (_, host) = named.also_run_by.iter().find(|(field, _)| event.has(field))?;
    // The variable is proof, whatever fields the host adds to its events one day.
    let own_conversation = conversation_in(named.name, environment);
    if own_conversation.is_some() && own_conversation == event.text("session_id") {
        return None;
    }
    let transcript = event.text("transcript_path").map(|path| environment.absolute(path));
    if transcript.is_some_and(|path| path.starts_with(named.folder(environment))) {
        return None;
    }
    Adapter::named(host).ok()
}
