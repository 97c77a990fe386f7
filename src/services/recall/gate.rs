//! Decides whether a note bears on a prompt. A score cannot, as the best note always scores high;
//! how much the two share can.
//!
//! The weights are a logistic regression on model-labelled prompts. `docs/internals/recall.md` has
//! the method.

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

/// The weights for a note that has no vector.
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
/// The weights for a note that has one.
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

/// Whether a note is given in full, named in one line, or held back.
#[derive(Clone, Copy, PartialEq)]
pub enum Relevance {
    Sure,
    Doubtful,
    Slight,
}

/// A note with the verdict on it.
pub struct Judged {
    pub found: Found,
    pub relevance: Relevance,
    /// The estimate that it bears on the prompt, from 0 to 1.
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
    /// The log-odds that the note bears on the prompt: each feature times its weight.
    fn odds(&self, weights: &Self) -> f64 {
        self.base * weights.base
            + self.strength * weights.strength
            + self.in_sentence * weights.in_sentence
            + self.identifier * weights.identifier
            + self.lead * weights.lead
            + self.weight * weights.weight
            + self.words * weights.words
            + self.lone * weights.lone
            + self.notes * weights.notes
            + self.cosine * weights.cosine
    }
}

/// Judges the best `depth` of the notes that a hook may give, best first.
pub fn judge(view: &View, question: &Question, depth: usize) -> QueryResult<Vec<Judged>> {
    if !question.query.is_telling {
        return Ok(Vec::new());
    }
    let selection = memories(view)?;
    let Ranking { notes, idf } = rank(view.snapshot, &selection, question, depth)?;
    if notes.is_empty() {
        return Ok(Vec::new());
    }
    let prompt = PromptTerms::read(question, idf);
    let count = view.snapshot.count(&selection)?;
    // The weights were fitted with the local model, so a provider's cosine never overrules words.
    let is_calibrated = question.sense.as_ref().is_some_and(|(space, _)| space.is_local());
    let handicap = if is_calibrated { BEYOND_DOUBT } else { 0.0 };
    let mut judged = Vec::new();
    for (place, ranked) in notes.iter().enumerate() {
        let rivals = notes.iter().take(RIVALS).filter(|other| other.key() != ranked.key());
        let features = prompt.features(ranked, rivals, count);
        let mut odds = features.odds(&BY_WORDS);
        if ranked.cosine.is_some() {
            odds = features.odds(&WITH_MEANING).max(odds - handicap);
        }
        let relevance = match odds {
            _ if place >= MOST_PASSED => Relevance::Slight,
            SURE.. => Relevance::Sure,
            DOUBTFUL.. => Relevance::Doubtful,
            _ => Relevance::Slight,
        };
        let confidence = 1.0 / (1.0 + (-odds).exp());
        judged.push(Judged { found: Found::of(view, ranked)?, relevance, confidence });
    }
    Ok(judged)
}

/// A prompt's terms, by their numbers.
struct PromptTerms<'a> {
    question: &'a Question,
    idf: Vec<f64>,
    identifiers: FxHashSet<usize>,
    /// The terms of each sentence, and their mass.
    sentences: Vec<(FxHashSet<usize>, f64)>,
}

impl<'a> PromptTerms<'a> {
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
        let mut by_sentence = Vec::new();
        let mut rest = found.into_iter().peekable();
        let mut end = 0;
        for sentence in sentences(&question.text) {
            end += sentence.len();
            let mut terms = FxHashSet::default();
            while let Some((_, term)) = rest.next_if(|(span, _)| span.start < end) {
                terms.insert(term);
            }
            let mass = terms.iter().map(|term| idf[*term]).sum();
            by_sentence.push((terms, mass));
        }
        Self { question, idf, identifiers, sentences: by_sentence }
    }

    /// The mass of the terms that a note shares with the prompt.
    fn shared_mass(&self, ranked: &Ranked) -> f64 {
        ranked.overlap.terms.iter().map(|term| self.idf[*term]).sum()
    }

    /// Measures what speaks for a note, which is one of `notes` that the hook may give.
    fn features<'b>(
        &self,
        ranked: &Ranked,
        rivals: impl Iterator<Item = &'b Ranked>,
        notes: usize,
    ) -> Features {
        let shared = &ranked.overlap.terms;
        let mass = self.shared_mass(ranked);
        let rival_mass = rivals.map(|rival| self.shared_mass(rival)).fold(0.0, f64::max);
        let mut in_sentence: f64 = 0.0;
        for (terms, sentence_mass) in &self.sentences {
            let in_both = shared.iter().filter(|term| terms.contains(term));
            let mass: f64 = in_both.map(|term| self.idf[*term]).sum();
            in_sentence = in_sentence.max(mass / (1.0 + sentence_mass).sqrt());
        }
        let whole: f64 = self.idf.iter().sum();
        let identifier = shared.iter().any(|term| self.identifiers.contains(term));
        let words: f64 = shared.iter().map(|term| self.question.query.terms[*term].share()).sum();
        Features {
            base: 1.0,
            strength: mass / (1.0 + whole).sqrt(),
            in_sentence,
            identifier: f64::from(identifier),
            lead: mass.ln_1p() - rival_mass.ln_1p(),
            weight: ranked.overlap.weight.ln_1p(),
            words: words.ln_1p(),
            lone: f64::from(words <= 1.0 && !identifier && mass < 0.6 * whole),
            notes: (notes.max(1) as f64).ln(),
            cosine: ranked.cosine.unwrap_or(0.0),
        }
    }
}

/// Whether a word is a path, a symbol or a code, such as `src/db.rs`, `max_retries`, `getUser`,
/// `E0502` or `CORS`.
fn is_identifier(typed: &str) -> bool {
    let bytes = typed.as_bytes();
    typed.contains(['_', '-', '.', ':', '@', '/', '\\'])
        || bytes.first_chunk::<3>().is_some_and(|start| start.iter().all(u8::is_ascii_uppercase))
        || bytes.windows(2).any(|pair| {
            (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
                || (pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
        })
}
