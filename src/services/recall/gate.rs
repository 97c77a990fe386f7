//! Decides whether a note bears on a prompt. A score cannot, as the best note always scores high;
//! how much the two share can.
//!
//! The weights are a logistic regression on model-labelled prompts. `docs/recall.md` has the
//! method.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Found, Question, memories,
    rank::{Ranked, Ranking, rank},
};
use crate::{
    base::text::{Match, is_everyday, sentences},
    storage::store::{QueryResult, View},
};

/// The most notes that pass, and how many are compared for the lead of each.
const MOST_PASSED: usize = 3;
const RIVALS: usize = 5;
/// The log-odds from which a note is named, and from which it is given in full.
const DOUBTFUL: f64 = -0.7;
const SURE: f64 = 0.0;
/// How much of its rarity an everyday word keeps.
const EVERYDAY_SHARE: f64 = 0.25;
/// Words that are this far past the bar need no help from the model.
const BEYOND_DOUBT: f64 = 2.0;

const BY_WORDS: Features = Features {
    base: -5.1,
    strength: 4.17,
    in_sentence: 1.61,
    identifier: 1.53,
    lead: 1.78,
    weight: 1.49,
    words: -0.9,
    lone: -1.5,
    notes: -0.07,
    cosine: 0.0,
};
const WITH_MEANING: Features = Features {
    base: -6.2,
    strength: 3.91,
    in_sentence: 0.68,
    identifier: 1.52,
    lead: 2.16,
    weight: 0.28,
    words: -1.13,
    lone: 0.0,
    notes: -0.12,
    cosine: 9.9,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Relevance {
    Sure,
    Doubtful,
    Slight,
}

pub struct Judged {
    pub found: Found,
    pub relevance: Relevance,
    /// From 0 to 1.
    pub confidence: f64,
}

/// What speaks for a note, or how much each of those things counts. A term's mass is its rarity.
struct Features {
    base: f64,
    /// The shared mass over the root of the prompt's, as no note covers much of a long prompt.
    strength: f64,
    /// The same within the prompt's best sentence.
    in_sentence: f64,
    /// Whether they share a path, a symbol or a code.
    identifier: f64,
    /// By how much it shares more than any other note.
    lead: f64,
    /// Its BM25, which counts titles and cues double.
    weight: f64,
    /// How many words they share. For one mass, few rare words say more than many common ones.
    words: f64,
    /// Whether that is one plain word, and the prompt is mostly about something else.
    lone: f64,
    /// How many notes had a chance to match by accident.
    notes: f64,
    cosine: f64,
}

impl Features {
    fn odds(&self, weights: &Self) -> f64 {
        let all = |features: &Self| {
            [
                features.base,
                features.strength,
                features.in_sentence,
                features.identifier,
                features.lead,
                features.weight,
                features.words,
                features.lone,
                features.notes,
                features.cosine,
            ]
        };
        all(self).into_iter().zip(all(weights)).map(|(sign, weight)| sign * weight).sum()
    }
}

/// The best `depth` of the notes that a hook may give, best first.
pub fn judge(view: &View, question: &Question, depth: usize) -> QueryResult<Vec<Judged>> {
    if !question.query.is_telling {
        return Ok(Vec::new());
    }
    let selection = memories(view)?;
    let Ranking { notes, idf } = rank(view.snapshot, &selection, question, depth)?;
    if notes.is_empty() {
        return Ok(Vec::new());
    }
    let (prompt, count) = (Prompt::read(question, idf), view.snapshot.count(&selection)?);
    let is_calibrated = question.sense.as_ref().is_some_and(|(space, _)| space.is_local());
    let judge = |(place, ranked): (usize, &Ranked)| {
        let rivals = notes.iter().take(RIVALS).filter(|other| other.key() != ranked.key());
        let features = prompt.features(ranked, rivals, count);
        let odds = match (features.odds(&BY_WORDS), ranked.cosine) {
            (by_words, None) => by_words,
            (by_words, Some(_)) => features
                .odds(&WITH_MEANING)
                .max(by_words - if is_calibrated { BEYOND_DOUBT } else { 0.0 }),
        };
        let relevance = match odds {
            _ if place >= MOST_PASSED => Relevance::Slight,
            SURE.. => Relevance::Sure,
            DOUBTFUL.. => Relevance::Doubtful,
            _ => Relevance::Slight,
        };
        Ok(Judged {
            found: Found::of(view, ranked)?,
            relevance,
            confidence: 1.0 / (1.0 + (-odds).exp()),
        })
    };
    notes.iter().enumerate().map(judge).collect()
}

/// A prompt's terms, by their numbers.
struct Prompt<'a> {
    question: &'a Question,
    idf: Vec<f64>,
    identifiers: FxHashSet<usize>,
    /// The terms of each sentence, and their mass.
    sentences: Vec<(FxHashSet<usize>, f64)>,
}

impl<'a> Prompt<'a> {
    fn read(question: &'a Question, mut idf: Vec<f64>) -> Self {
        for (mass, term) in idf.iter_mut().zip(&question.query.terms) {
            if matches!(&term.target, Match::Exact(term) if is_everyday(term)) {
                *mass *= EVERYDAY_SHARE;
            }
        }
        let found = question.query.find(&question.text);
        let identifiers = found
            .iter()
            .filter(|(span, _)| is_identifier(&question.text[span.clone()]))
            .map(|(_, term)| *term)
            .collect();
        let (mut rest, mut end) = (found.as_slice(), 0);
        let terms_of = |sentence: &str| {
            end += sentence.len();
            let own: &[(Range<usize>, usize)];
            (own, rest) = rest.split_at(rest.partition_point(|(span, _)| span.start < end));
            let terms: FxHashSet<usize> = own.iter().map(|(_, term)| *term).collect();
            let mass = terms.iter().map(|term| idf[*term]).sum();
            (terms, mass)
        };
        let sentences = sentences(&question.text).into_iter().map(terms_of).collect();
        Self { question, idf, identifiers, sentences }
    }

    fn features<'b>(
        &self,
        ranked: &Ranked,
        rivals: impl Iterator<Item = &'b Ranked>,
        notes: usize,
    ) -> Features {
        let mass_of =
            |ranked: &Ranked| ranked.overlap.terms.iter().map(|term| self.idf[*term]).sum::<f64>();
        let (shared, mass) = (&ranked.overlap.terms, mass_of(ranked));
        let in_sentence = |(terms, whole): &(FxHashSet<usize>, f64)| {
            shared
                .iter()
                .filter(|term| terms.contains(term))
                .map(|term| self.idf[*term])
                .sum::<f64>()
                / (1.0 + whole).sqrt()
        };
        let (whole, identifier) = (
            self.idf.iter().sum::<f64>(),
            shared.iter().any(|term| self.identifiers.contains(term)),
        );
        let words: f64 = shared.iter().map(|term| self.question.query.terms[*term].share()).sum();
        Features {
            base: 1.0,
            strength: mass / (1.0 + whole).sqrt(),
            in_sentence: self.sentences.iter().map(in_sentence).fold(0.0, f64::max),
            identifier: f64::from(identifier),
            lead: mass.ln_1p() - rivals.map(mass_of).fold(0.0, f64::max).ln_1p(),
            weight: ranked.overlap.weight.ln_1p(),
            words: words.ln_1p(),
            lone: f64::from(words <= 1.0 && !identifier && mass < 0.6 * whole),
            notes: (notes.max(1) as f64).ln(),
            cosine: ranked.cosine.unwrap_or(0.0),
        }
    }
}

/// `src/db.rs`, `max_retries`, `getUser`, `E0502` or `CORS`.
fn is_identifier(typed: &str) -> bool {
    let bytes = typed.as_bytes();
    typed.contains(['_', '-', '.', ':', '@', '/', '\\'])
        || bytes.first_chunk::<3>().is_some_and(|start| start.iter().all(u8::is_ascii_uppercase))
        || bytes.windows(2).any(|pair| {
            (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
                || (pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
        })
}
