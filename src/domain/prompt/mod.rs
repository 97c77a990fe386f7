//! What a prompt says, as far as its words tell: which part the person typed, what they ask of
//! memory, and whether they teach something.

mod clauses;
mod requests;
mod teaching;
mod typed;

pub use self::{
    requests::{Request, requests_in},
    teaching::looks_like_teaching,
    typed::{searchable_part, typed_part},
};

#[cfg(test)]
mod tests;
