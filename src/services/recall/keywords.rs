//! Scores notes by their words: BM25 by section, then the whole note and its conversation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Parts,
    evidence::{Evidence, TermReader, count},
    rank::{Ranked, best_first},
};
use crate::{
    base::text::{Query, without_query_syntax},
    storage::index::{Candidate, Outcome, Posting, Selection, Snapshot},
};

/// A word of the title says which note is meant, and little about which of its sections.
const LABELLED_SHARE: f64 = 0.25;
/// The share that goes to a note for how well everything from its conversation matches.
const SESSION_WEIGHT: f64 = 0.4;
/// How many notes are scored in full, and how many when their text must be read to do so.
const POOL: usize = 200;
const SHORT_POOL: usize = 24;
/// How much of a text is searched for, to find its like.
const ALIKE_BYTES: usize = 1500;

/// What a note shares with the query. Unlike a score, it means the same from one query to the next.
#[derive(Default)]
pub struct Overlap {
    /// The numbers of the query's whole terms that the note has.
    pub terms: Vec<usize>,
    /// Its BM25, where a word that only one note has counts about 1.
    pub weight: f64,
}

/// Scores at least the best `limit` notes and all the `others`, each with up to 1. It also returns
/// the rarity of each of the query's terms.
pub fn score(
    snapshot: &Snapshot,
    selection: &Selection,
    query: &Query,
    limit: usize,
    others: Vec<Candidate>,
) -> Outcome<(Vec<Ranked>, Vec<f64>)> {
    let totals = snapshot.totals()?;
    let usual = |count: usize| totals.length.max(1) as f64 / count.max(1) as f64;
    let lengths = Lengths { section: usual(totals.sections), note: usual(totals.notes) };

    // Terms are read, rarest first, until they have found enough notes.
    let mut reader = TermReader::new(snapshot, query, totals.sections)?;
    let mut pool = Vec::new();
    if let Some(share) = snapshot.small_share(selection)? {
        reader.read_within(&share)?;
        pool = Scorer::new(&reader, lengths).pool(snapshot, selection, limit.max(SHORT_POOL))?;
    } else {
        while pool.len() < limit.max(1) && !reader.is_complete() {
            reader.read_more()?;
            let size = limit.max(if reader.is_complete() { POOL } else { SHORT_POOL });
            pool = Scorer::new(&reader, lengths).pool(snapshot, selection, size)?;
        }
    }
    let scorer = Scorer::new(&reader, lengths);
    let mut ranked = scorer.notes(pool);
    if !reader.is_complete() {
        best_first(&mut ranked);
        ranked.truncate(limit.max(SHORT_POOL));
    }
    let mut taken: FxHashSet<i64> = ranked.iter().map(Ranked::key).collect();
    for note in others {
        if taken.insert(note.sections.start) {
            ranked.push(scorer.note(note));
        }
    }

    // The common terms are counted only in those notes, which are then scored again.
    if !reader.is_complete() {
        let first_and_best = |ranked: &Ranked| [ranked.key(), ranked.key() + ranked.section];
        reader.count_the_rest(ranked.iter().flat_map(first_and_best).collect())?;
        let notes = ranked.into_iter().map(|ranked| ranked.note);
        ranked = Scorer::new(&reader, lengths).notes(notes);
    }
    normalize(&mut ranked);

    if let Some(sessions) = Scorer::new(&reader, lengths).sessions(snapshot, &ranked)? {
        for (note, session) in ranked.iter_mut().zip(sessions) {
            note.parts.conversation = SESSION_WEIGHT * session;
        }
        normalize(&mut ranked);
    }
    Ok((ranked, reader.idf))
}

/// The keys of the selected notes that have most of a text's words, best first.
pub fn most_alike(
    snapshot: &Snapshot,
    selection: &Selection,
    text: &str,
    count: usize,
) -> Outcome<Vec<i64>> {
    let start = &text[..text.floor_char_boundary(ALIKE_BYTES)];
    let query = Query::parse(&without_query_syntax(start));
    let (mut ranked, _) = score(snapshot, selection, &query, count, Vec::new())?;
    for note in &mut ranked {
        note.parts.conversation = 0.0;
    }
    best_first(&mut ranked);
    Ok(ranked.iter().take(count).map(Ranked::key).collect())
}

/// Scales the scores so that the best is 1.
fn normalize(ranked: &mut [Ranked]) {
    let best = ranked.iter().map(Ranked::score).fold(f64::MIN_POSITIVE, f64::max);
    for Ranked { parts, .. } in ranked {
        parts.keywords /= best;
        parts.conversation /= best;
    }
}

/// The usual number of words.
#[derive(Clone, Copy)]
struct Lengths {
    section: f64,
    note: f64,
}

/// How well one section of a note matches.
#[derive(Clone, Copy, Default)]
struct SectionScore {
    /// With the note's title, aliases, tags and cues.
    with_labels: f64,
    /// By its own text, which decides the section that is shown.
    on_its_own: f64,
}

/// Applies BM25 with the terms that have been read so far.
struct Scorer<'a> {
    terms: &'a [Evidence],
    /// The rarity of a word that only one section has.
    rarest: f64,
    lengths: Lengths,
}

impl<'a> Scorer<'a> {
    fn new(reader: &'a TermReader, lengths: Lengths) -> Self {
        Self { terms: &reader.terms, rarest: reader.rarity(1), lengths }
    }

    /// The `size` selected notes with the best sections, and any that tie with the last of them.
    fn pool(
        &self,
        snapshot: &Snapshot,
        selection: &Selection,
        size: usize,
    ) -> Outcome<Vec<Candidate>> {
        // A section qualifies with two points: one whole term, or two fragments.
        let mut sections: FxHashMap<i64, (f64, usize)> = FxHashMap::default();
        for term in self.terms {
            for posting in &term.postings {
                let (score, points) = sections.entry(posting.section).or_default();
                *score +=
                    term.score(count(posting), f64::from(posting.length) / self.lengths.section);
                *points += if term.is_fragment { 1 } else { 2 };
            }
        }
        let qualified = sections.into_iter().filter(|(_, (_, points))| *points >= 2);
        let mut sections: Vec<(i64, f64)> =
            qualified.map(|(section, (score, _))| (section, score)).collect();
        sections.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));

        let mut note_of = snapshot.candidates(selection)?;
        let mut pool = Vec::new();
        let mut taken = FxHashSet::default();
        for equals in sections.chunk_by(|a, b| a.1 == b.1) {
            if pool.len() >= size {
                break;
            }
            for (section, _) in equals {
                if let Some(note) = note_of(*section)?
                    && taken.insert(note.sections.start)
                {
                    pool.push(note);
                }
            }
        }
        Ok(pool)
    }

    fn notes(&self, notes: impl IntoIterator<Item = Candidate>) -> Vec<Ranked> {
        notes.into_iter().map(|note| self.note(note)).collect()
    }

    /// Scores a note with the mean of its score as a whole and that of its best section.
    fn note(&self, note: Candidate) -> Ranked {
        let mut whole = 0.0;
        for term in self.terms {
            whole += term.score(term.count(&note.sections), note.length / self.lengths.note);
        }
        let mut best: f64 = 0.0;
        let mut section = 0;
        let scores = self.sections(&note);
        for (number, score) in scores.iter().enumerate() {
            best = best.max(score.with_labels);
            if score.on_its_own > scores[section].on_its_own {
                section = number;
            }
        }
        let section = section as i64;
        let overlap =
            Overlap { terms: self.shared_terms(&note, section), weight: best / self.rarest };
        let parts = Parts { keywords: f64::midpoint(whole, best), ..Parts::default() };
        Ranked { note, section, parts, overlap, cosine: None }
    }

    /// Scores each section of a note.
    fn sections(&self, note: &Candidate) -> Vec<SectionScore> {
        let first = note.sections.start;
        let mut scores = vec![SectionScore::default(); (note.sections.end - first) as usize];
        for term in self.terms {
            let postings = term.within(&note.sections);
            let is_in_label = postings.first().is_some_and(|posting| posting.in_label > 0.0);
            let share = if is_in_label { LABELLED_SHARE } else { 1.0 };
            for posting in postings {
                let words = if scores.len() == 1 { note.length } else { f64::from(posting.length) };
                let size = words / self.lengths.section;
                let score = &mut scores[(posting.section - first) as usize];
                score.with_labels += term.score(count(posting), size);
                score.on_its_own += term.score(f64::from(posting.in_text), size) * share;
            }
        }
        scores
    }

    /// The numbers of the whole terms that are in a note's labels or in this section of it. Words
    /// that are scattered over a long note do not make any part of it relevant.
    fn shared_terms(&self, note: &Candidate, section: i64) -> Vec<usize> {
        let is_shown = |posting: &Posting| {
            posting.section == note.sections.start + section || posting.in_label > 0.0
        };
        let mut numbers = Vec::new();
        for term in self.terms {
            if !term.is_fragment && term.within(&note.sections).iter().any(is_shown) {
                numbers.push(term.number);
            }
        }
        numbers
    }

    /// Scores each note's conversation as one text, from 0 to 1. A note from no conversation is one
    /// of its own. It returns `None` if no two notes share one.
    fn sessions(&self, snapshot: &Snapshot, ranked: &[Ranked]) -> Outcome<Option<Vec<f64>>> {
        let pool: Vec<&Candidate> = ranked.iter().map(|ranked| &ranked.note).collect();
        // The positions in the pool, by conversation or else by the note's own key.
        let mut members: FxHashMap<(Option<&str>, i64), Vec<usize>> = FxHashMap::default();
        for (position, note) in pool.iter().enumerate() {
            let own_key = if note.session.is_some() { 0 } else { note.sections.start };
            members.entry((note.session.as_deref(), own_key)).or_default().push(position);
        }
        if members.len() == pool.len() {
            return Ok(None);
        }
        let mut groups = Vec::new();
        for ((session, _), positions) in &members {
            let length = match session {
                Some(session) => snapshot.session_length(session)?,
                None => pool[positions[0]].length,
            };
            groups.push((positions, length));
        }
        let total_length: f64 = groups.iter().map(|(_, length)| length).sum();
        let usual = total_length.max(1.0) / groups.len() as f64;
        let mut scores = vec![0.0; pool.len()];
        for (positions, length) in groups {
            let mut score = 0.0;
            for term in self.terms {
                let count = positions.iter().map(|at| term.count(&pool[*at].sections)).sum();
                score += term.score(count, length / usual);
            }
            for at in positions {
                scores[*at] = score;
            }
        }
        let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        Ok(Some(scores.into_iter().map(|score| score / best).collect()))
    }
}
