//! Text in any language: decoding, folding, terms, queries and excerpts.

mod dates;
mod encoding;
mod excerpt;
mod fingerprint;
mod fold;
mod grounding;
mod invisible;
mod keywords;
mod lines;
mod query;
mod relative;
mod sentences;
mod statement;
mod stem;
mod stop_words;
mod strings;
mod tokens;

pub use encoding::{Source, from_encoding};
pub use excerpt::excerpt;
pub use fingerprint::Fingerprint;
pub use fold::name_key;
pub use grounding::{invention, reversal};
pub use invisible::{one_line, strip_invisible};
pub use keywords::keywords;
pub use lines::{line_end, line_number, line_start, lines_with_offsets};
pub use query::{Match, Query, without_query_syntax};
pub use relative::RelativeTime;
pub use sentences::sentences;
pub use statement::{Relation, Statement};
pub use stop_words::{is_everyday, is_stop_word};
pub use strings::{
    counted, diff, first_chars, is_chinese, random_hex, sha256, short_hash, trim_block,
    without_folders,
};
pub use tokens::{Role, is_unspaced, tokens};
