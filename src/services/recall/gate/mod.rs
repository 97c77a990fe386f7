//! Decides whether a note bears on a prompt. A score cannot, as the best note always scores high;
//! how much the two share can.
//!
//! `tests/recall/fit_gate.py` fits the weights, and `docs/internals/recall.md` has the method.

mod features;
mod weights;

pub use self::features::Features;
use self::{
    features::PromptTerms,
    weights::{BY_WORDS, WITH_MEANING},
};
use super::{Found, Question, rank::rank};
use crate::storage::{
    index::Selection,
    store::{QueryResult, View},
};

/// The most notes that pass.
const MOST_PASSED: usize = 3;
/// The log-odds from which a note is given in full. From 0 it is named.
const SURE: f64 = 0.7;
/// Words that are this far past the bar need no help from the model.
const BEYOND_DOUBT: f64 = 2.0;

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
    pub features: Features,
}

/// Judges the best `depth` of the selected notes, best first.
pub fn judge(
    view: &View,
    selection: &Selection,
    question: &Question,
    depth: usize,
) -> QueryResult<Vec<Judged>> {
    if !question.query.has_content {
        return Ok(Vec::new());
    }
    let ranking = rank(view.snapshot, selection, question, depth)?;
    if ranking.notes.is_empty() {
        return Ok(Vec::new());
    }
    let prompt = PromptTerms::read(question, &ranking, view.snapshot.count(selection)?);
    // The weights were fitted with the local model, so a provider's cosine never overrules words.
    let is_calibrated = question.sense.as_ref().is_some_and(|(space, _)| space.is_local());
    let handicap = if is_calibrated { BEYOND_DOUBT } else { 0.0 };
    let mut judged = Vec::new();
    for (place, ranked) in ranking.notes.iter().enumerate() {
        let found = Found::of(view, ranked)?;
        let features = prompt.features(place, &found.record.note);
        let mut odds = features.odds(&BY_WORDS);
        if ranked.cosine.is_some() {
            odds = features.odds(&WITH_MEANING).max(odds - handicap);
        }
        let is_named = prompt.names(&found.record.note);
        if is_named || (odds >= 0.0 && prompt.is_beyond_chance(place)) {
            odds = odds.max(SURE);
        }
        let relevance = match odds {
            _ if place >= MOST_PASSED && !is_named => Relevance::Slight,
            SURE.. => Relevance::Sure,
            0.0.. => Relevance::Doubtful,
            _ => Relevance::Slight,
        };
        let confidence = 1.0 / (1.0 + (SURE - odds).exp());
        judged.push(Judged { found, relevance, confidence, features });
    }
    Ok(judged)
}
