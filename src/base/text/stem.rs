//! Reduces an English word to its stem.

use std::cell::RefCell;

use compact_str::CompactString;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

/// The most stems that a thread remembers.
const MOST_KNOWN: usize = 28_000;

thread_local! {
    /// The stems found so far. Most of a vault's words are the same few thousand.
    static KNOWN: RefCell<FxHashMap<CompactString, CompactString>> = RefCell::default();
}

/// Returns the stem of a folded word. Words with digits or in other scripts stay as they are.
pub fn stem(word: &str) -> CompactString {
    if word.len() < 3 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(stem) = known.get(word) {
            return stem.clone();
        }
        let stem = CompactString::from(Stemmer::create(Algorithm::English).stem(base_form(word)));
        if known.len() < MOST_KNOWN {
            known.insert(word.into(), stem.clone());
        }
        stem
    })
}

/// Returns the base of a common irregular form. Forms that are words in their own right (left,
/// found, bit, saw) are not here.
fn base_form(word: &str) -> &str {
    match word {
        "ate" | "eaten" => "eat",
        "became" => "become",
        "began" | "begun" => "begin",
        "bought" => "buy",
        "broke" | "broken" => "break",
        "brought" => "bring",
        "built" => "build",
        "came" => "come",
        "caught" => "catch",
        "children" => "child",
        "chose" | "chosen" => "choose",
        "dealt" => "deal",
        "drank" | "drunk" => "drink",
        "drew" | "drawn" => "draw",
        "drove" | "driven" => "drive",
        "fed" => "feed",
        "feet" => "foot",
        "fell" | "fallen" => "fall",
        "felt" => "feel",
        "flew" | "flown" => "fly",
        "forgot" | "forgotten" => "forget",
        "fought" => "fight",
        "froze" | "frozen" => "freeze",
        "gave" | "given" => "give",
        "got" | "gotten" => "get",
        "grew" | "grown" => "grow",
        "heard" => "hear",
        "held" => "hold",
        "hid" | "hidden" => "hide",
        "hung" => "hang",
        "indices" => "index",
        "kept" => "keep",
        "knew" | "known" => "know",
        "learnt" => "learn",
        "lost" => "lose",
        "made" => "make",
        "meant" => "mean",
        "men" => "man",
        "met" => "meet",
        "mice" => "mouse",
        "overrode" | "overridden" => "override",
        "overwrote" | "overwritten" => "overwrite",
        "paid" => "pay",
        "ran" => "run",
        "rebuilt" => "rebuild",
        "rewrote" | "rewritten" => "rewrite",
        "rode" | "ridden" => "ride",
        "said" => "say",
        "sang" | "sung" => "sing",
        "sat" => "sit",
        "seen" => "see",
        "sent" => "send",
        "shown" => "show",
        "slept" => "sleep",
        "sold" => "sell",
        "sought" => "seek",
        "spent" => "spend",
        "spoke" | "spoken" => "speak",
        "stole" | "stolen" => "steal",
        "stood" => "stand",
        "stuck" => "stick",
        "swam" | "swum" => "swim",
        "taught" => "teach",
        "teeth" => "tooth",
        "thought" => "think",
        "threw" | "thrown" => "throw",
        "told" => "tell",
        "took" | "taken" => "take",
        "understood" => "understand",
        "went" | "gone" | "goes" => "go",
        "woke" | "woken" => "wake",
        "women" => "woman",
        "won" => "win",
        "wore" | "worn" => "wear",
        "wrote" | "written" => "write",
        _ => word,
    }
}
