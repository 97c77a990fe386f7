//! A note: what its file says, and how to say something else with the fewest changed bytes.

mod citation;
mod compose;
mod conflict;
mod fields;
mod foreign;
mod header;
mod identifiers;
mod imported;
mod invalid_text;
mod link;
mod markdown;
mod name;
mod parse;
mod problem;
mod public;
mod repository;
mod revise;
mod sections;
mod steps;
mod stored;
mod title;
mod triggers;
mod values;

pub(crate) use self::{
    citation::{Anchor, Citation, Code},
    compose::{compose, default_title, link_values, list_value, literal, scope_keys, text_value},
    conflict::{conflict_markers, is_copy_of, original_stem},
    foreign::{foreign_keys, foreign_keys_without, with_lines},
    header::Header,
    identifiers::{ContentHash, NoteId},
    imported::{IMPORTED_FROM, IMPORTED_KEPT, Provenance, rule_fingerprint},
    invalid_text::invalid_text_refusal,
    link::{link_key, link_target, link_to},
    markdown::{Outline, fence_left_open, first_comment, visible},
    name::{
        Folder, NotePath, REJECTED_FOLDER, TEAM_FOLDER, file_stem, id_ending, is_generated,
        short_id, slug,
    },
    parse::{Parsed, parse, parse_reference},
    repository::{InRepository, Repository, SHARED, Standing, Trust, team_keys, version_hash},
    revise::{
        append, check_header, extended, give_id, redact_new_secrets, set_body, set_keys,
        written_body, written_list,
    },
    steps::{has_steps, numbered_step},
    stored::StoredNote,
    title::{SUMMARY_TITLE, TITLE_HASH, title_keys},
    triggers::{
        GUARD_CONFIRMED, guard_keys, stated_globs, stated_triggers, trigger_keys, written_triggers,
    },
    values::USUAL_IMPORTANCE,
};
pub use self::{
    problem::{Problem, Severity},
    public::Note,
    values::{Kind, NoteType, Status},
};

#[cfg(test)]
mod tests;
