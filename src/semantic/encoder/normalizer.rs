//! The changes that a model expects to have been made to a text before it is cut into pieces.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::{
    convert::Converted,
    sections::{Sections, put},
};

/// The reference tokenizer looks up a cluster of characters whole only up to this many bytes.
const LONGEST_CLUSTER: usize = 5;
/// How far to look for the end of a replacement, which a damaged table may lack.
const LONGEST_REPLACEMENT: usize = 64;

/// One change, as the header records it.
#[derive(Serialize, Deserialize)]
pub enum NormalizerStep {
    Lowercase,
    Nfkc,
    /// SentencePiece's table of replacements, with the lengths of its two sections.
    Table {
        units: usize,
        bytes: usize,
    },
}

/// One change, ready to be made.
pub enum Normalizer<'a> {
    Lowercase,
    Nfkc,
    Table(Table<'a>),
}

/// A double-array trie whose values are offsets of replacements, each ended by a zero byte.
pub struct Table<'a> {
    units: &'a [u32],
    replacements: &'a [u8],
}

impl<'a> Normalizer<'a> {
    /// Writes the tables that the `normalizer` of a `tokenizer.json` needs.
    pub fn compile(normalizer: &Value, body: &mut Vec<u8>) -> Converted<Vec<NormalizerStep>> {
        if normalizer.is_null() {
            return Ok(Vec::new());
        }
        let mut steps = Vec::new();
        match normalizer["type"].as_str().unwrap_or_default() {
            "Sequence" => {
                for inner in normalizer["normalizers"].as_array().into_iter().flatten() {
                    steps.extend(Self::compile(inner, body)?);
                }
            }
            "Lowercase" => steps.push(NormalizerStep::Lowercase),
            "NFKC" => steps.push(NormalizerStep::Nfkc),
            "Precompiled" => steps.push(
                Table::compile(&normalizer["precompiled_charsmap"], body)
                    .ok_or("its table of characters is damaged")?,
            ),
            // Cutting at white space drops these spaces anyway.
            "Strip" => {}
            "Replace" if normalizer["pattern"]["Regex"] == " {2,}" => {}
            other => return Err(format!("the normalizer `{other}` is not supported")),
        }
        Ok(steps)
    }

    /// Makes a step ready, and takes its tables from `sections` if it has any.
    pub fn read(step: &NormalizerStep, sections: &mut Sections<'a>) -> Option<Self> {
        Some(match *step {
            NormalizerStep::Lowercase => Self::Lowercase,
            NormalizerStep::Nfkc => Self::Nfkc,
            NormalizerStep::Table { units, bytes } => Self::Table(Table {
                units: sections.take(units)?,
                replacements: sections.take(bytes)?,
            }),
        })
    }

    pub fn apply(&self, text: &str) -> String {
        match self {
            Self::Lowercase => text.chars().flat_map(char::to_lowercase).collect(),
            Self::Nfkc => text.nfkc().collect(),
            Self::Table(table) => table.apply(text),
        }
    }
}

impl Table<'_> {
    /// Writes the two sections of a table that is given in SentencePiece's Base64 form.
    fn compile(encoded: &Value, body: &mut Vec<u8>) -> Option<NormalizerStep> {
        let bytes = BASE64_STANDARD.decode(encoded.as_str()?).ok()?;
        let (length, rest) = bytes.split_first_chunk()?;
        let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let units: Vec<_> = trie.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        put(body, &units);
        put(body, replacements);
        Some(NormalizerStep::Table { units: units.len(), bytes: replacements.len() })
    }

    fn apply(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        for cluster in text.graphemes(true) {
            if cluster.len() <= LONGEST_CLUSTER
                && let Some(replacement) = self.replacement(cluster)
            {
                result.push_str(replacement);
                continue;
            }
            for character in cluster.split_inclusive(|_| true) {
                result.push_str(self.replacement(character).unwrap_or(character));
            }
        }
        result
    }

    /// Returns the replacement for the shortest start of `key` that has one.
    fn replacement(&self, key: &str) -> Option<&str> {
        const HAS_VALUE: u32 = 1 << 8;
        const IS_VALUE: u32 = 1 << 31;
        let unit_at = |node: u32| self.units.get(node as usize).copied();
        let offset = |unit: u32| (unit >> 10) << if unit & (1 << 9) == 0 { 0 } else { 8 };
        let mut node = offset(unit_at(0)?);
        for byte in key.bytes().take_while(|&byte| byte != 0).map(u32::from) {
            let unit = unit_at(node ^ byte).filter(|unit| unit & (IS_VALUE | 0xff) == byte)?;
            node ^= byte ^ offset(unit);
            if unit & HAS_VALUE != 0 {
                let rest = self.replacements.get((unit_at(node)? & !IS_VALUE) as usize..)?;
                let end = rest.iter().take(LONGEST_REPLACEMENT).position(|&byte| byte == 0)?;
                return str::from_utf8(&rest[..end]).ok();
            }
        }
        None
    }
}
