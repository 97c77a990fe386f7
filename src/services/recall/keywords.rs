//! Scores notes by their words: BM25 by section, then the whole note and its conversation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Parts,
    evidence::{Evidence, Gathering, count},
    rank::{Ranked, best_first},
};
use crate::{
    base::text::Query,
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

/// At least the best `limit` notes and all the `others`, each with a score of up to 1, and the
/// mass of each of the query's terms.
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
    let mut gathering = Gathering::new(snapshot, query, totals.sections)?;
    let mut pool = Vec::new();
    while pool.len() < limit.max(1) && !gathering.is_complete() {
        gathering.read_more()?;
        let size = limit.max(if gathering.is_complete() { POOL } else { SHORT_POOL });
        pool = Scorer::new(&gathering, lengths).pool(snapshot, selection, size)?;
    }
    let mut ranked = Scorer::new(&gathering, lengths).notes(pool);
    if !gathering.is_complete() {
        best_first(&mut ranked);
        ranked.truncate(limit.max(SHORT_POOL));
    }
    let mut taken: FxHashSet<i64> = ranked.iter().map(Ranked::key).collect();
    let others = others.into_iter().filter(|note| taken.insert(note.sections.start));
    ranked.extend(Scorer::new(&gathering, lengths).notes(others));
    if !gathering.is_complete() {
        gathering.count_the_rest(
            ranked
                .iter()
                .flat_map(|ranked| [ranked.key(), ranked.key() + ranked.section])
                .collect(),
        )?;
        ranked =
            Scorer::new(&gathering, lengths).notes(ranked.into_iter().map(|ranked| ranked.note));
    }
    normalize(&mut ranked);
    if let Some(sessions) = Scorer::new(&gathering, lengths).sessions(snapshot, &ranked)? {
        ranked
            .iter_mut()
            .zip(sessions)
            .for_each(|(ranked, session)| ranked.parts.conversation = SESSION_WEIGHT * session);
        normalize(&mut ranked);
    }
    Ok((ranked, gathering.idf))
}

/// The keys of the selected notes that have most of a text's words, best first.
pub fn most_alike(
    snapshot: &Snapshot,
    selection: &Selection,
    text: &str,
    count: usize,
) -> Outcome<Vec<i64>> {
    let query =
        Query::parse(&text[..text.floor_char_boundary(ALIKE_BYTES)].replace(['"', '*'], " "));
    let (mut ranked, _) = score(snapshot, selection, &query, count, Vec::new())?;
    ranked.iter_mut().for_each(|ranked| ranked.parts.conversation = 0.0);
    best_first(&mut ranked);
    Ok(ranked.iter().take(count).map(Ranked::key).collect())
}

fn normalize(ranked: &mut [Ranked]) {
    let best = ranked.iter().map(Ranked::score).fold(f64::MIN_POSITIVE, f64::max);
    for Ranked { parts, .. } in ranked {
        (parts.keywords, parts.conversation) = (parts.keywords / best, parts.conversation / best);
    }
}

/// The usual number of words.
#[derive(Clone, Copy)]
struct Lengths {
    section: f64,
    note: f64,
}

struct Scorer<'a> {
    terms: &'a [Evidence],
    rarest: f64,
    lengths: Lengths,
}

impl<'a> Scorer<'a> {
    fn new(gathering: &'a Gathering, lengths: Lengths) -> Self {
        Self { terms: &gathering.terms, rarest: gathering.rarity(1), lengths }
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
        let (mut pool, mut taken) = (Vec::new(), FxHashSet::default());
        for equals in sections.chunk_by(|a, b| a.1 == b.1) {
            if pool.len() >= size {
                break;
            }
            for (section, _) in equals {
                pool.extend(note_of(*section)?.filter(|note| taken.insert(note.sections.start)));
            }
        }
        Ok(pool)
    }

    fn notes(&self, notes: impl IntoIterator<Item = Candidate>) -> Vec<Ranked> {
        notes.into_iter().map(|note| self.note(note)).collect()
    }

    /// The mean of the note's score as a whole and that of its best section.
    fn note(&self, note: Candidate) -> Ranked {
        let key = note.sections.start;
        let whole: f64 = self
            .terms
            .iter()
            .map(|term| term.score(term.count(&note.sections), note.length / self.lengths.note))
            .sum();
        let length = (note.sections.end - key) as usize;
        // For each section: its score, and its claim to be the one that is shown.
        let mut scores = vec![(0.0, 0.0); length];
        for term in self.terms {
            let postings = term.within(&note.sections);
            let is_in_label = postings.first().is_some_and(|posting| posting.in_label > 0.0);
            for posting in postings {
                let size = if length == 1 { note.length } else { f64::from(posting.length) }
                    / self.lengths.section;
                let (with_labels, on_its_own) = &mut scores[(posting.section - key) as usize];
                *with_labels += term.score(count(posting), size);
                *on_its_own += term.score(f64::from(posting.in_text), size)
                    * if is_in_label { LABELLED_SHARE } else { 1.0 };
            }
        }
        let best = scores.iter().map(|score| score.0).fold(0.0, f64::max);
        let section = (0..length).rev().max_by(|a, b| f64::total_cmp(&scores[*a].1, &scores[*b].1));
        let section = section.unwrap_or(0) as i64;
        // Words that are scattered over a long note do not make any part of it relevant.
        let is_shown =
            |posting: &Posting| posting.section == key + section || posting.in_label > 0.0;
        let shared = self
            .terms
            .iter()
            .filter(|term| !term.is_fragment && term.within(&note.sections).iter().any(is_shown));
        let overlap =
            Overlap { terms: shared.map(|term| term.number).collect(), weight: best / self.rarest };
        let parts = Parts { keywords: f64::midpoint(whole, best), ..Parts::default() };
        Ranked { note, section, parts, overlap, cosine: None }
    }

    /// For each note, how well its conversation matches as one text, from 0 to 1. A note from no
    /// conversation is one of its own. `None` if no two notes share one.
    fn sessions(&self, snapshot: &Snapshot, ranked: &[Ranked]) -> Outcome<Option<Vec<f64>>> {
        let pool: Vec<&Candidate> = ranked.iter().map(|ranked| &ranked.note).collect();
        let mut members: FxHashMap<(Option<&str>, i64), Vec<usize>> = FxHashMap::default();
        for (position, note) in pool.iter().enumerate() {
            let alone = if note.session.is_some() { 0 } else { note.sections.start };
            members.entry((note.session.as_deref(), alone)).or_default().push(position);
        }
        if members.len() == pool.len() {
            return Ok(None);
        }
        let mut groups = Vec::new();
        for ((session, _), notes) in &members {
            let length = session
                .map_or(Ok(pool[notes[0]].length), |session| snapshot.session_length(session))?;
            groups.push((notes, length));
        }
        let usual =
            groups.iter().map(|(_, length)| length).sum::<f64>().max(1.0) / groups.len() as f64;
        let mut scores = vec![0.0; pool.len()];
        for (notes, length) in groups {
            let count =
                |term: &Evidence| notes.iter().map(|at| term.count(&pool[*at].sections)).sum();
            let score: f64 =
                self.terms.iter().map(|term| term.score(count(term), length / usual)).sum();
            notes.iter().for_each(|at| scores[*at] = score);
        }
        let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        Ok(Some(scores.into_iter().map(|score| score / best).collect()))
    }
}
