//! The line of the instructions for agents that a request calls for.

use crate::{
    domain::prompt::Request,
    services::recall::{MORE_PROTOCOL, PROTOCOL},
};

/// The line that says how to do what was asked, so that the host's own memory does not take it.
pub fn line_for(request: Request) -> &'static str {
    let start = match request {
        Request::Remember => "- Remember",
        Request::Confirm => "- Confirm",
        Request::Correct => "- Correct",
        Request::Forget => "- Forget",
        Request::Recall => "- Recall",
        Request::Review => "- Review",
        Request::Summarise => "- Summarise",
    };
    let mut lines = PROTOCOL.lines().chain(MORE_PROTOCOL.lines());
    lines.find(|line| line.starts_with(start)).unwrap_or_default()
}

/// The line that says how to save a summary.
pub fn summary_line() -> &'static str {
    line_for(Request::Summarise)
}

#[test]
fn each_request_has_a_line() {
    use Request::*;
    for request in [Remember, Confirm, Correct, Forget, Recall, Review, Summarise] {
        assert!(line_for(request).contains("`mam "), "{request:?}");
    }
}
