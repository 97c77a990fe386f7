//! Puts notes in order: by their words and their meaning, then by the gentler signals.
//!
//! Invariant: the order depends only on what the notes say, never on the keys that the index
//! happened to give them.

use super::{
    Mode, Parts, Question,
    keywords::{self, Overlap},
    nearness::Nearness,
    question::SHORTLIST,
    signals,
};
use crate::{
    base::text::Fingerprint,
    semantic::vectors::Asker,
    storage::index::{Candidate, Outcome, Selection, Snapshot},
};

/// How many notes are scored for their meaning or their date alone, unless more are asked for.
const OTHERS: usize = 24;
/// Two texts that share this much of their words are near-duplicates.
const NEARLY_THE_SAME: f64 = 0.75;
/// What is left of a note's score for each better one that it repeats.
const REPEAT_SHARE: f64 = 0.7;
/// How many of the best notes are compared with each other.
const COMPARED: usize = 40;

/// A note with its score.
pub struct Ranked {
    pub note: Candidate,
    /// The best section, counting from 0.
    pub section: i64,
    pub parts: Parts,
    pub overlap: Overlap,
    /// The cosine between its nearest passage and the query.
    pub cosine: Option<f64>,
}

impl Ranked {
    /// The note's key in the index, which is that of its first section.
    pub fn key(&self) -> i64 {
        self.note.sections.start
    }

    pub fn score(&self) -> f64 {
        self.parts.sum()
    }
}

/// The notes for a question.
pub struct Ranking {
    /// Best first.
    pub notes: Vec<Ranked>,
    /// The rarity of each of the query's terms, where a word that at most one note has counts 1.
    pub idf: Vec<f64>,
    /// The cosine of the notes that are near the question by chance, if meaning counts.
    pub chance_cosine: Option<f64>,
}

/// Puts the selected notes in order for a question, and keeps the best `limit`.
pub fn rank(
    snapshot: &Snapshot,
    selection: &Selection,
    question: &Question,
    limit: usize,
) -> Outcome<Ranking> {
    let nearness = Nearness::measure(snapshot, selection, question)?;
    let others = found_without_words(snapshot, selection, question, nearness.as_ref(), limit)?;
    let (mut notes, idf) = keywords::score(snapshot, selection, &question.query, limit, others)?;
    if let Some(nearness) = &nearness {
        for note in &mut notes {
            nearness.add_to(note, question.mode == Mode::Semantic);
        }
    }
    best_first(&mut notes);
    signals::add(question, &mut notes);
    notes.retain(|ranked| ranked.score() > 0.0);
    best_first(&mut notes);
    demote_repeats(snapshot, &mut notes, limit)?;
    if question.reranker.is_some() {
        let mut shortlist = Vec::new();
        for ranked in notes.iter().take(SHORTLIST) {
            let (_, text) = snapshot.section(ranked.key() + ranked.section)?;
            shortlist.push((ranked.note.path.clone(), text));
        }
        question.wants.borrow_mut().shortlist = shortlist;
    }
    follow_reranker(&question.reranked, &mut notes);
    notes.truncate(limit);
    Ok(Ranking { notes, idf, chance_cosine: nearness.as_ref().map(Nearness::of_runners_up) })
}

/// The notes that are worth scoring for their meaning or their date, whatever words they have.
fn found_without_words(
    snapshot: &Snapshot,
    selection: &Selection,
    question: &Question,
    nearness: Option<&Nearness>,
    limit: usize,
) -> Outcome<Vec<Candidate>> {
    let mut sections = Vec::new();
    if let Some(nearness) = nearness {
        sections = nearness.nearest(limit.max(OTHERS));
    }
    if let Some(period) = &question.lately
        && question.asker == Asker::Search
    {
        sections.extend(snapshot.keys_within(selection, period, limit.clamp(OTHERS, 1 << 20))?);
    }
    let mut notes = Vec::new();
    if !sections.is_empty() {
        let mut note_of = snapshot.candidates(selection)?;
        for section in sections {
            notes.extend(note_of(section)?);
        }
    }
    Ok(notes)
}

/// Sorts by score. Of equals the newer comes first, and then the path decides.
pub fn best_first(notes: &mut [Ranked]) {
    notes.sort_by(|a, b| {
        b.score()
            .total_cmp(&a.score())
            .then(b.note.updated.cmp(&a.note.updated))
            .then(a.note.path.cmp(&b.note.path))
    });
}

/// Lets other notes pass those that only repeat a better one. None is dropped.
fn demote_repeats(snapshot: &Snapshot, notes: &mut [Ranked], limit: usize) -> Outcome<()> {
    let mut seen: Vec<Fingerprint> = Vec::new();
    let mut distinct = 0;
    for ranked in notes.iter_mut().take(COMPARED) {
        if distinct >= limit {
            break;
        }
        let (labels, text) = snapshot.section(ranked.key() + ranked.section)?;
        let words = Fingerprint::of(if text.trim().is_empty() { &labels } else { &text });
        let twins = seen.iter().filter(|better| better.likeness(&words) >= NEARLY_THE_SAME).count();
        ranked.parts.repeat = ranked.score() * (REPEAT_SHARE.powi(twins.min(2) as i32) - 1.0);
        if twins == 0 {
            distinct += 1;
        }
        seen.push(words);
    }
    best_first(notes);
    Ok(())
}

/// Gives the shortlist's scores out again in the reranker's order.
fn follow_reranker(order: &[String], notes: &mut [Ranked]) {
    if order.is_empty() {
        return;
    }
    let length = notes.len().min(SHORTLIST);
    let scores: Vec<f64> = notes[..length].iter().map(Ranked::score).collect();
    notes[..length].sort_by_key(|ranked| {
        order.iter().position(|path| *path == ranked.note.path).unwrap_or(usize::MAX)
    });
    for (ranked, score) in notes.iter_mut().zip(scores) {
        ranked.parts.rerank = score - ranked.score();
    }
}
