//! How near each section is to the query in meaning, as a part of its note's score.

use std::ops::Range;

use super::{Question, rank::Ranked};
use crate::{
    semantic::vectors::{USUAL_COSINE, rescaled},
    storage::index::{Outcome, Selection, Snapshot},
};

/// The share of a hybrid score that goes by meaning.
const SHARE: f64 = 0.5;
/// A note further away than this is no match, unless it is one by its words.
const LEAST_COSINE: f64 = 0.15;
/// In a vault of few notes, all can be about equally near, and the differences mean nothing.
const LEAST_SPREAD: f64 = 0.3;
/// The places of the sections that are near a prompt by chance, if any note is near it on purpose.
const RUNNERS_UP: Range<usize> = 3..12;

/// The cosines between a question and the selected sections.
pub struct Nearness {
    /// The sections that have vectors, in the order of their keys, each with its cosine.
    sections: Vec<(i64, f64)>,
    best: f64,
    spread: f64,
    /// For a provider, whose unrelated texts may have any cosine: that of the usual note.
    usual: Option<f64>,
}

impl Nearness {
    /// Compares the question with each selected section. It returns `None` if the question, or
    /// every one of the sections, has no vector.
    pub fn measure(
        snapshot: &Snapshot,
        selection: &Selection,
        question: &Question,
    ) -> Outcome<Option<Self>> {
        let Some((space, probe)) = &question.sense else { return Ok(None) };
        let contents = snapshot.contents(selection)?;
        let cosines = contents.iter().zip(space.cosines(probe, &contents));
        let sections: Vec<(i64, f64)> =
            cosines.filter_map(|(content, cosine)| Some((content.section, cosine?))).collect();
        question.wants.borrow_mut().vectors = contents.len() - sections.len();
        if sections.is_empty() {
            return Ok(None);
        }
        let all = || sections.iter().map(|(_, cosine)| *cosine);
        let best = all().fold(f64::NEG_INFINITY, f64::max);
        let worst = all().fold(f64::INFINITY, f64::min);
        let mut usual = None;
        let mut least_spread = LEAST_SPREAD;
        if !space.is_local() {
            usual = Some(all().sum::<f64>() / sections.len() as f64);
            least_spread *= (1.0 - worst).clamp(0.01, 1.0);
        }
        Ok(Some(Self { sections, best, spread: (best - worst).max(least_spread), usual }))
    }

    /// The keys of enough of the nearest sections for about `count` notes.
    pub fn nearest(&self, count: usize) -> Vec<i64> {
        let mut near: Vec<&(i64, f64)> =
            self.sections.iter().filter(|(_, cosine)| *cosine >= LEAST_COSINE).collect();
        near.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        near.into_iter().take(count.saturating_mul(2)).map(|(key, _)| *key).collect()
    }

    /// Gives a note the part of its score that goes by meaning, which is all of it if meaning
    /// `is_alone`. A note that has no vector keeps the whole of its score by words.
    pub fn add_to(&self, ranked: &mut Ranked, is_alone: bool) {
        let from = |key: i64| self.sections.partition_point(|(section, _)| *section < key);
        let own = &self.sections[from(ranked.key())..from(ranked.note.sections.end)];
        let Some(&(key, cosine)) = own.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        let share = if is_alone { 1.0 } else { SHARE };
        let parts = &mut ranked.parts;
        let is_match = cosine >= LEAST_COSINE || (parts.keywords > 0.0 && !is_alone);
        parts.keywords *= 1.0 - share;
        parts.conversation *= 1.0 - share;
        parts.meaning =
            if is_match { share * (1.0 - (self.best - cosine) / self.spread) } else { 0.0 };
        let is_mostly_by_meaning = ranked.overlap.terms.len() < 2 && parts.keywords < parts.meaning;
        if is_alone || is_mostly_by_meaning {
            ranked.section = key - ranked.key();
        }
        ranked.cosine = Some(self.on_local_scale(cosine));
    }

    /// Moves a provider's cosine onto the scale of the local model, which the gate expects.
    fn on_local_scale(&self, cosine: f64) -> f64 {
        self.usual.map_or(cosine, |usual| rescaled(cosine, usual))
    }

    /// Returns the mean cosine of the runners-up. Those that a small vault lacks count as unrelated.
    pub fn of_runners_up(&self) -> f64 {
        let mut cosines: Vec<f64> = self.sections.iter().map(|(_, cosine)| *cosine).collect();
        if cosines.len() > RUNNERS_UP.end {
            cosines.select_nth_unstable_by(RUNNERS_UP.end, |a, b| b.total_cmp(a));
            cosines.truncate(RUNNERS_UP.end);
        }
        cosines.sort_unstable_by(|a, b| b.total_cmp(a));
        let at = |place| cosines.get(place).map_or(USUAL_COSINE, |it| self.on_local_scale(*it));
        RUNNERS_UP.map(at).sum::<f64>() / RUNNERS_UP.len() as f64
    }
}
