//! Checks that a text from the language model says only what its sources say.

use crate::{
    base::{
        error::{Error, Result},
        text::{Statement, first_chars, invention, reversal},
    },
    services::write::{self, Flag},
};

/// A draft is about something else if its sources have less than this share of its words.
const LEAST_SHARED: f64 = 0.3;

/// Returns `draft` trimmed, or an error if it has something that its sources do not.
pub fn grounded(draft: &str, sources: &[&str]) -> Result<String> {
    if let Some(word) = invention(draft, sources).or_else(|| reversal(draft, sources)) {
        return Err(Error::invalid(format!(
            "the model's draft has `{}`, which is not in its sources",
            first_chars(word, 40)
        )));
    }
    let shared = Statement::read(draft).share_in(&Statement::read(&sources.join("\n")));
    let adds_injection = has_injection(draft) && !sources.iter().any(|text| has_injection(text));
    if shared < LEAST_SHARED || adds_injection {
        return Err(Error::invalid("the model's draft is not about its sources"));
    }
    write::validate::not_a_copy(draft)?;
    Ok(draft.trim().to_owned())
}

fn has_injection(text: &str) -> bool {
    Flag::all_in(text).contains(&Flag::Injection)
}
