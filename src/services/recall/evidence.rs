//! Where a query's terms occur, reading as little as it takes.
//!
//! A term that much of a large vault holds costs the most to read and says the least. So the rarest
//! terms pick the candidates, and the others are then counted in those notes' own text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    base::text::{Match, Query},
    storage::index::{Outcome, Posting, Share, Snapshot, expression},
};

/// The two constants of BM25: how soon repeats stop counting, and how much length counts.
const K1: f64 = 0.9;
const B: f64 = 0.4;
/// How many words of text one word of a title, alias, tag or cue is worth.
const LABEL_WEIGHT: f64 = 2.0;
/// The most postings that are read to pick candidates, unless they pick too few. Looking a term up
/// costs as much as a few of them.
const MOST_POSTINGS: usize = 2500;
const LOOKUP_COST: usize = 8;
/// How many of the unread terms help to choose among the candidates.
const MOST_PROBED: usize = 3;
/// A word that all of three notes have is not common for that. A smaller vault counts as this
/// large.
const LEAST_SECTIONS: usize = 30;
/// A word that no note has counts this much for those that start with its first letters, in a query
/// of no more than so many terms.
const MISSPELT_WEIGHT: f64 = 0.7;
const KEPT_LETTERS: usize = 5;
const MOST_MISSPELT: usize = 12;

/// One term of the query and where it occurs.
pub struct Evidence {
    /// Its rarity times its weight in the query.
    worth: f64,
    pub is_fragment: bool,
    /// Which of the query's terms it is.
    pub number: usize,
    pub postings: Vec<Posting>,
}

impl Evidence {
    /// Its postings in these sections.
    pub fn within(&self, sections: &Range<i64>) -> &[Posting] {
        let from =
            |section: i64| self.postings.partition_point(|posting| posting.section < section);
        &self.postings[from(sections.start)..from(sections.end)]
    }

    /// How often it occurs in these sections.
    pub fn count(&self, sections: &Range<i64>) -> f64 {
        self.within(sections).iter().map(count).sum()
    }

    /// BM25, for a text that is `size` times as long as usual.
    pub fn score(&self, count: f64, size: f64) -> f64 {
        self.worth * count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * size))
    }
}

/// How often a term occurs in one section, with the words of labels counted higher.
pub fn count(posting: &Posting) -> f64 {
    LABEL_WEIGHT * f64::from(posting.in_label) + f64::from(posting.in_text)
}

/// Reads the terms of a query from the index in steps, rarest first.
pub struct TermReader<'a> {
    snapshot: &'a Snapshot,
    query: &'a Query,
    sections: usize,
    /// The terms not yet read, each with about how many sections hold it, the rarest last.
    unread: Vec<(usize, usize)>,
    /// The terms read so far that occur at all, in FTS5's syntax.
    read: Vec<String>,
    /// The evidence of those, then of any that were only probed.
    pub terms: Vec<Evidence>,
    /// The rarity of each of the query's terms, where a word that at most one section has counts 1.
    pub idf: Vec<f64>,
}

impl<'a> TermReader<'a> {
    pub fn new(snapshot: &'a Snapshot, query: &'a Query, sections: usize) -> Outcome<Self> {
        let mut unread = Vec::new();
        for (number, term) in query.terms.iter().enumerate() {
            let estimate = match &term.target {
                Match::Exact(word) => snapshot.frequency(word)?,
                // A phrase or a prefix was asked for on purpose, and is always read.
                _ => 0,
            };
            unread.push((estimate, number));
        }
        unread.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self {
            snapshot,
            query,
            sections: sections.max(LEAST_SECTIONS),
            unread,
            read: Vec::new(),
            terms: Vec::new(),
            idf: vec![0.0; query.terms.len()],
        })
    }

    /// Whether every term has been read.
    pub fn is_complete(&self) -> bool {
        self.unread.is_empty()
    }

    /// Reads the next rarest terms, and at least one that occurs. Then asks which of the sections
    /// found also hold the next few, or a note with all the words could be lost among its equals.
    pub fn read_more(&mut self) -> Outcome<()> {
        self.terms.truncate(self.read.len());
        let read_before = self.read.len();
        let mut cost = 0;
        while let Some(&(estimate, number)) = self.unread.last() {
            let has_found_any = self.read.len() > read_before;
            if estimate > 0 && has_found_any && cost + estimate > MOST_POSTINGS {
                break;
            }
            self.unread.pop();
            let is_word = matches!(self.query.terms[number].target, Match::Exact(_));
            if is_word && estimate == 0 {
                self.add(number, 0, Vec::new());
                cost += self.read_as_misspelt(number, None)?;
            } else {
                cost += self.read_term(number)? + LOOKUP_COST;
            }
        }
        // The probe names every term that was read, which is slow when they are many.
        if self.read.len() <= LOOKUP_COST * 2 {
            self.probe_unread()?;
        }
        Ok(())
    }

    /// Finds which sections of `share` hold each term, and takes the terms' rarity from those alone.
    /// How often a section has a word is left for [`count_the_rest`](Self::count_the_rest).
    pub fn read_within(&mut self, share: &Share) -> Outcome<()> {
        self.sections = self.snapshot.sections_in(share)?.max(LEAST_SECTIONS);
        let mut probed = Vec::new();
        for (estimate, number) in std::mem::take(&mut self.unread) {
            let target = &self.query.terms[number].target;
            let is_word = matches!(target, Match::Exact(_));
            if is_word && estimate == 0 {
                self.add(number, 0, Vec::new());
                self.read_as_misspelt(number, Some(share))?;
                continue;
            }
            let postings = self.snapshot.matching_in(share, &expression(target))?;
            if is_word && !postings.is_empty() {
                self.unread.push((postings.len(), number));
                probed.push(self.evidence(number, postings.len(), postings));
                continue;
            }
            if !postings.is_empty() {
                self.read.push(expression(target));
            }
            self.add(number, postings.len(), postings);
        }
        self.terms.extend(probed);
        Ok(())
    }

    /// Reads where a term occurs, and returns how many postings that took.
    fn read_term(&mut self, number: usize) -> Outcome<usize> {
        let target = &self.query.terms[number].target;
        let postings = self.snapshot.postings(target)?;
        let count = postings.len();
        if count > 0 {
            self.read.push(expression(target));
        }
        self.add(number, count, postings);
        Ok(count)
    }

    /// Reads the words that start like one which no note has, and returns how many postings that
    /// took.
    fn read_as_misspelt(&mut self, number: usize, share: Option<&Share>) -> Outcome<usize> {
        let Some(start) = self.misspelt(number) else { return Ok(0) };
        let postings = match share {
            Some(share) => self.snapshot.matching_in(share, &expression(&start))?,
            None => self.snapshot.postings(&start)?,
        };
        let count = postings.len();
        if count > 0 {
            let mut evidence = self.evidence(number, count, postings);
            evidence.worth *= MISSPELT_WEIGHT;
            evidence.is_fragment = true;
            self.read.push(expression(&start));
            self.terms.push(evidence);
        }
        Ok(count)
    }

    /// Finds the next few unread terms, but only in the sections that hold a term that was read.
    fn probe_unread(&mut self) -> Outcome<()> {
        for (estimate, number) in self.unread.iter().rev().take(MOST_PROBED) {
            let term = expression(&self.query.terms[*number].target);
            let both = format!("({}) AND {term}", self.read.join(" OR "));
            self.terms.push(self.evidence(*number, *estimate, self.snapshot.matching(&both)?));
        }
        Ok(())
    }

    /// Counts the unread terms in these sections, which are all that will be scored.
    pub fn count_the_rest(&mut self, mut sections: Vec<i64>) -> Outcome<()> {
        self.terms.truncate(self.read.len());
        let unread = std::mem::take(&mut self.unread);
        let mut places: FxHashMap<&str, usize> = FxHashMap::default();
        for (place, (_, number)) in unread.iter().enumerate() {
            // Only words are ever left unread.
            if let Match::Exact(word) = &self.query.terms[*number].target {
                places.insert(word, place);
            }
        }
        let mut postings = vec![Vec::new(); unread.len()];
        sections.sort_unstable();
        sections.dedup();
        for section in sections {
            self.snapshot.count_in(section, &places, &mut postings)?;
        }
        for ((estimate, number), postings) in unread.into_iter().zip(postings) {
            self.add(number, estimate, postings);
        }
        Ok(())
    }

    /// The start of a word of a short query, which may find what it is a misspelling of.
    fn misspelt(&self, number: usize) -> Option<Match> {
        let Match::Exact(term) = &self.query.terms[number].target else { return None };
        let is_word =
            term.len() >= KEPT_LETTERS && term.bytes().all(|byte| byte.is_ascii_lowercase());
        if !is_word || !(2..=MOST_MISSPELT).contains(&self.query.terms.len()) {
            return None;
        }
        Some(Match::Prefix(term[..KEPT_LETTERS].to_owned()))
    }

    /// The inverse document frequency of a term that this many sections hold.
    pub fn rarity(&self, holding: usize) -> f64 {
        (1.0 + (self.sections.saturating_sub(holding) as f64 + 0.5) / (holding as f64 + 0.5)).ln()
    }

    fn evidence(&self, number: usize, holding: usize, postings: Vec<Posting>) -> Evidence {
        let term = &self.query.terms[number];
        Evidence {
            worth: term.weight * self.rarity(holding),
            is_fragment: term.is_fragment,
            number,
            postings,
        }
    }

    /// Records the rarity of a term and, if it occurs, its evidence.
    fn add(&mut self, number: usize, holding: usize, postings: Vec<Posting>) {
        self.idf[number] =
            self.query.terms[number].share() * self.rarity(holding.max(1)) / self.rarity(1);
        if !postings.is_empty() {
            self.terms.push(self.evidence(number, holding, postings));
        }
    }
}
