//! The header keys that say where an imported note came from.

use serde::{Deserialize, Serialize};

use super::{fields::Fields, literal, text_value, visible};
use crate::{
    base::{secrets, text::short_hash, yaml::Assignment},
    domain::trigger::Triggers,
};

/// The key that names the format and the record from which a note came.
pub const IMPORTED_FROM: &str = "imported_from";
/// The key that says that a person has kept the note, although its rule had left its file.
pub const IMPORTED_KEPT: &str = "imported_kept";
const IMPORTED_RULE: &str = "imported_rule";
const IMPORTED_FILE: &str = "imported_file";
const IMPORTED_ORDER: &str = "imported_order";
const IMPORTED_TEXT: &str = "imported_text";
const IMPORTED_TRIGGERS: &str = "imported_triggers";
const IMPORTED_CHECKOUT: &str = "imported_checkout";

/// Where a note came from, as its header says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// The format and the record, as `FORMAT/KEY`.
    pub origin: String,
    /// The file: from the root of its project's checkout, or else from `~` or the system's root.
    pub file: Option<String>,
    /// Its position among the records of that file.
    pub order: usize,
    /// The fingerprint of the rule in that file which it follows.
    pub rule: Option<String>,
    /// Whether it was made from a rule of an instruction file.
    pub is_rule: bool,
    /// Whether its text has been changed since then.
    pub is_edited: bool,
    /// Whether a person has kept it while its rule was gone.
    pub is_kept: bool,
    /// Whether its triggers are those that the import drew from its text. They bring the note at
    /// more moments, but do not limit what it is about.
    pub has_offered_triggers: bool,
    /// For a new wording that waits for review, a hash of the place where the file has it.
    pub checkout: Option<String>,
}

impl Provenance {
    /// Reads the keys of a note that has this visible `body` and these `triggers`.
    pub(super) fn read(fields: &Fields, body: &str, triggers: &Triggers) -> Option<Self> {
        let origin = fields.text(IMPORTED_FROM)?;
        let text = fields.text(IMPORTED_TEXT);
        Some(Self {
            origin,
            file: fields.text(IMPORTED_FILE),
            order: fields.text(IMPORTED_ORDER).and_then(|text| text.parse().ok()).unwrap_or(0),
            rule: fields.text(IMPORTED_RULE),
            is_rule: text.is_some(),
            is_edited: text.is_some_and(|hash| hash != hash_of_words(body, &[])),
            has_offered_triggers: fields
                .text(IMPORTED_TRIGGERS)
                .is_some_and(|hash| hash == hash_of_triggers(triggers)),
            is_kept: fields.text(IMPORTED_KEPT).is_some(),
            checkout: fields.text(IMPORTED_CHECKOUT),
        })
    }

    /// Returns the keys that say all this of a note with this `body` and these `triggers`.
    pub fn keys(&self, body: &str, triggers: &Triggers) -> Vec<Assignment> {
        let mut keys = vec![(IMPORTED_FROM, text_value(&self.origin))];
        if let Some(file) = &self.file {
            keys.push((IMPORTED_FILE, text_value(file)));
            keys.push((IMPORTED_ORDER, literal(self.order)));
        }
        keys.push((IMPORTED_RULE, self.rule.as_ref().and_then(text_value)));
        if self.is_rule {
            keys.push((IMPORTED_TEXT, text_value(rule_fingerprint(body, &[]))));
        }
        if self.has_offered_triggers {
            keys.push((IMPORTED_TRIGGERS, text_value(hash_of_triggers(triggers))));
        }
        keys.push((IMPORTED_CHECKOUT, self.checkout.as_ref().and_then(text_value)));
        keys
    }

    /// Returns the rule that the note follows. An edited note is its owner's, and follows none.
    pub fn followed_rule(&self) -> Option<&str> {
        if self.is_edited { None } else { self.rule.as_deref() }
    }

    /// Whether a header's key is one of these.
    pub fn is_key(key: &str) -> bool {
        [
            IMPORTED_FROM,
            IMPORTED_FILE,
            IMPORTED_ORDER,
            IMPORTED_RULE,
            IMPORTED_TEXT,
            IMPORTED_TRIGGERS,
            IMPORTED_CHECKOUT,
            IMPORTED_KEPT,
        ]
        .contains(&key)
    }
}

/// Returns what identifies a rule with this text for these paths. Wrapping its lines anew, or
/// changing its bullets, makes no difference.
pub fn rule_fingerprint(text: &str, paths: &[String]) -> String {
    hash_of_words(&secrets::redact(&visible(text)), paths)
}

fn hash_of_words(text: &str, paths: &[String]) -> String {
    let mut words = String::with_capacity(text.len());
    let mut is_in_code = false;
    for line in text.lines().map(str::trim_start) {
        is_in_code ^= line.starts_with("```") || line.starts_with("~~~");
        let after_bullet = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(' '));
        for word in after_bullet.filter(|_| !is_in_code).unwrap_or(line).split_whitespace() {
            // Chinese is wrapped anywhere, so a gap beside it says nothing.
            if words.ends_with(|c: char| c.is_ascii()) && word.starts_with(|c: char| c.is_ascii()) {
                words.push(' ');
            }
            words.push_str(word);
        }
    }
    for path in paths {
        words.extend(["\n", path]);
    }
    short_hash(words.as_bytes(), 12)
}

fn hash_of_triggers(triggers: &Triggers) -> String {
    let lists = triggers.lists().map(|(_, items)| items.join("\n"));
    short_hash(format!("{}\0{}", lists.join("\0"), triggers.guard).as_bytes(), 8)
}
