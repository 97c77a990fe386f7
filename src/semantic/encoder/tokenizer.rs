//! Cuts text into tokens, as Hugging Face's tokenizer does for a Unigram model.
//!
//! That one takes half a second to load this vocabulary. This one loads nothing.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    convert::Converted,
    normalizer::{Normalizer, NormalizerStep},
    sections::Sections,
    vocabulary::Vocabulary,
};

/// Stands for the start of a word.
const WORD_START: char = '▁';
/// How many bytes of a text are read for each token that is wanted. No piece is this long, so only
/// a text that is nearly all blank or unknown is cut too early.
const BYTES_PER_TOKEN: usize = 64;

/// The small part of a tokenizer, which the header holds.
#[derive(Serialize, Deserialize)]
pub struct Rules {
    steps: Vec<NormalizerStep>,
    /// Strings that are one token wherever they stand.
    literals: Vec<Literal>,
    first: u32,
    last: u32,
    unknown: u32,
    pieces: usize,
    text_length: usize,
}

/// A string that is one token wherever it stands, such as `<s>`.
#[derive(Serialize, Deserialize)]
struct Literal {
    id: u32,
    content: String,
}

/// A `tokenizer.json`.
#[derive(Deserialize)]
struct TokenizerJson {
    #[serde(default)]
    added_tokens: Vec<Literal>,
    #[serde(default)]
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
    model: Value,
}

/// A tokenizer whose tables are views of the model file.
pub struct Tokenizer<'a> {
    rules: &'a Rules,
    normalizers: Vec<Normalizer<'a>>,
    vocabulary: Vocabulary<'a>,
}

impl<'a> Tokenizer<'a> {
    /// Writes the tables for a `tokenizer.json` whose model knows `known` tokens.
    pub fn compile(json: &[u8], known: usize, body: &mut Vec<u8>) -> Converted<Rules> {
        let source: TokenizerJson =
            serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
        let model = &source.model;
        if !model["vocab"].is_array() || model["byte_fallback"] == true {
            return Err("it is not a plain Unigram tokenizer".to_owned());
        }
        if !marks_words(&source.pre_tokenizer) {
            return Err(format!("it does not start each word with {WORD_START}"));
        }
        let pieces = Vec::<(String, f64)>::deserialize(&model["vocab"])
            .map_err(|cause| cause.to_string())?;
        let unknown = u32::deserialize(&model["unk_id"]).map_err(|_| "it has no `unk_id`")?;
        let (first, last) = framing_tokens(&source.post_processor)
            .ok_or("it does not put one token before a text and one after")?;
        let mut literals = source.added_tokens;
        literals.retain(|literal| !literal.content.is_empty());
        literals.sort_by_key(|literal| std::cmp::Reverse(literal.content.len()));
        let mut named = literals.iter().map(|literal| literal.id).chain([first, last, unknown]);
        if pieces.len() > known || named.any(|token| token as usize >= known) {
            return Err(format!("it has more tokens than the model's {known}"));
        }
        let steps = Normalizer::compile(&source.normalizer, body)?;
        let text_length = Vocabulary::compile(&pieces, body)?;
        Ok(Rules { steps, literals, first, last, unknown, pieces: pieces.len(), text_length })
    }

    /// Takes the tables from `sections`, unless they run out.
    pub fn read(rules: &'a Rules, sections: &mut Sections<'a>) -> Option<Self> {
        let normalizers = rules.steps.iter().map(|step| Normalizer::read(step, sections));
        let normalizers = normalizers.collect::<Option<_>>()?;
        let vocabulary =
            Vocabulary::read(rules.pieces, rules.text_length, rules.unknown, sections)?;
        Some(Self { rules, normalizers, vocabulary })
    }

    /// Returns at most `limit` tokens from the start of `text`, counting the two that always frame
    /// it.
    pub fn tokens(&self, text: &str, limit: usize) -> Vec<u32> {
        let room = limit.max(2) - 1;
        let mut rest = &text[..text.floor_char_boundary(limit.saturating_mul(BYTES_PER_TOKEN))];
        let mut tokens = vec![self.rules.first];
        while tokens.len() < room {
            let Some((at, literal)) = self.next_literal(rest) else {
                self.cut(rest, room, &mut tokens);
                break;
            };
            self.cut(&rest[..at], room, &mut tokens);
            tokens.push(literal.id);
            rest = &rest[at + literal.content.len()..];
        }
        tokens.truncate(room);
        tokens.push(self.rules.last);
        tokens
    }

    /// Finds the leftmost literal and, of those, the longest.
    fn next_literal(&self, text: &str) -> Option<(usize, &Literal)> {
        let literals = self.rules.literals.iter();
        literals.filter_map(|one| Some((text.find(&one.content)?, one))).min_by_key(|&(at, _)| at)
    }

    /// Appends the tokens of whole words until there are `enough`.
    fn cut(&self, text: &str, enough: usize, tokens: &mut Vec<u32>) {
        let text = self.normalizers.iter().fold(text.to_owned(), |text, step| step.apply(&text));
        let words = text
            .split_whitespace()
            .flat_map(|word| word.strip_prefix(WORD_START).unwrap_or(word).split(WORD_START));
        for word in words {
            if tokens.len() >= enough {
                break;
            }
            self.vocabulary.cut(&format!("{WORD_START}{word}"), tokens);
        }
    }
}

/// Whether a pre-tokenizer cuts at white space, marks each word's start and does nothing else.
fn marks_words(pre_tokenizer: &Value) -> bool {
    let marks = |step: &Value| {
        step["type"] == "Metaspace"
            && step["replacement"] == WORD_START.to_string()
            && step["add_prefix_space"] != false
            && step["prepend_scheme"] != "never"
    };
    match pre_tokenizer["pretokenizers"].as_array().map(Vec::as_slice) {
        Some([only]) => marks(only),
        Some([split, then]) => split["type"] == "WhitespaceSplit" && marks(then),
        _ => marks(pre_tokenizer),
    }
}

/// Returns the tokens that a post-processor puts before and after a text.
fn framing_tokens(processor: &Value) -> Option<(u32, u32)> {
    let token = |value| u32::deserialize(value).ok();
    let Some(template) = processor["single"].as_array() else {
        return token(&processor["cls"][1]).zip(token(&processor["sep"][1]));
    };
    let special = |item: &Value| {
        token(&processor["special_tokens"][item["SpecialToken"]["id"].as_str()?]["ids"][0])
    };
    let [first, _, last] = template.as_slice() else { return None };
    special(first).zip(special(last))
}
