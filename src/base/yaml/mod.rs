//! YAML as front matter and the settings file use it.
//!
//! Every scalar stays the text that was typed (`007`, `1.10`, `no`) and knows its place in the
//! file, so a change can replace one value and nothing is ever written back from a parse.

mod edit;
mod lenient;
mod quote;
mod tree;

pub use edit::{Assignment, Region, assign};
pub use lenient::{Fault, FaultKind, read_line_by_line};
pub use quote::{NewValue, format_entry};
pub use tree::{Entry, Node, ParseError, Value, parse};

/// Reads a checkbox's state, in any of the ways that people write it.
pub fn checkbox(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}
