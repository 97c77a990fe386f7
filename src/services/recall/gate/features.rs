//! Measures what speaks for a note's bearing on a prompt. A term's mass is its rarity.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{
    base::text::{Match, Query, is_everyday, sentences, tokens, without_query_syntax},
    domain::note::StoredNote,
    services::recall::{
        Question,
        rank::{Ranked, Ranking},
    },
};

/// How many of the best notes are compared for the lead of each.
const RIVALS: usize = 5;
/// How much of its rarity an everyday word keeps.
const EVERYDAY_SHARE: f64 = 0.25;
/// How many of a note's aliases and cues are looked for.
const MOST_LABELS: usize = 30;
/// A smaller vault has no runners-up to compare a note with.
const FEW_NOTES: usize = 12;
/// The share of a prompt's mass from which a note is about the same thing.
const MOST_OF_PROMPT: f64 = 0.6;
/// A title of fewer words may be in a prompt by chance.
const NAMING_WORDS: f64 = 2.0;

/// What speaks for a note, or how much each of those things counts. Counts are logarithms.
#[derive(Serialize)]
pub struct Features {
    /// Always 1.
    pub(super) base: f64,
    /// The shared mass over the root of the prompt's, as no note covers much of a long prompt.
    pub(super) strength: f64,
    /// The same within the prompt's best sentence.
    pub(super) in_sentence: f64,
    /// The share of the prompt's mass that the note has.
    pub(super) coverage: f64,
    /// Whether they share a path, a symbol or a code.
    pub(super) identifier: f64,
    /// By how much it shares more than any other note.
    pub(super) lead: f64,
    /// Its BM25, which counts titles and cues double.
    pub(super) weight: f64,
    /// How many words they share. For one mass, few rare words say more than many common ones.
    pub(super) words: f64,
    /// Whether that is one plain word, and the prompt is mostly about something else.
    pub(super) lone: f64,
    /// The shared mass that is in its title, aliases and cues.
    pub(super) in_labels: f64,
    /// The share of its title's words that the prompt has.
    pub(super) title: f64,
    /// How many of its cues the prompt has whole.
    pub(super) cue: f64,
    /// Whether one of those has several words.
    pub(super) phrase: f64,
    /// Its place in the ranking.
    pub(super) place: f64,
    /// By how much it scores less than the best other note.
    pub(super) behind: f64,
    /// How long the prompt is.
    pub(super) length: f64,
    /// How many notes had a chance to match by accident.
    pub(super) notes: f64,
    /// Whether they were too few to have runners-up.
    pub(super) few: f64,
    /// How near it is in meaning.
    pub(super) cosine: f64,
    /// By how much it is nearer than the notes that are near by chance.
    pub(super) over_chance: f64,
    /// By how much it is nearer than any other note.
    pub(super) over_rivals: f64,
    /// The same as `over_chance` if there were `few`, and otherwise 0.
    pub(super) over_chance_if_few: f64,
}

impl Features {
    /// The log-odds that the note bears on the prompt: each feature times its weight.
    pub(super) fn odds(&self, weights: &Self) -> f64 {
        self.base * weights.base
            + self.strength * weights.strength
            + self.in_sentence * weights.in_sentence
            + self.coverage * weights.coverage
            + self.identifier * weights.identifier
            + self.lead * weights.lead
            + self.weight * weights.weight
            + self.words * weights.words
            + self.lone * weights.lone
            + self.in_labels * weights.in_labels
            + self.title * weights.title
            + self.cue * weights.cue
            + self.phrase * weights.phrase
            + self.place * weights.place
            + self.behind * weights.behind
            + self.length * weights.length
            + self.notes * weights.notes
            + self.few * weights.few
            + self.cosine * weights.cosine
            + self.over_chance * weights.over_chance
            + self.over_rivals * weights.over_rivals
            + self.over_chance_if_few * weights.over_chance_if_few
    }
}

/// A prompt's terms, by their numbers, and the notes that were ranked for it.
pub struct PromptTerms<'a> {
    question: &'a Question,
    ranking: &'a Ranking,
    /// How many notes there were to choose from.
    note_count: usize,
    masses: Vec<f64>,
    numbers: FxHashMap<&'a Match, usize>,
    identifiers: FxHashSet<usize>,
    /// The terms of each sentence, and their mass.
    sentences: Vec<(FxHashSet<usize>, f64)>,
    /// All its words in their order, with a space before and after each.
    words: String,
}

/// What a prompt has of one title, alias or cue.
struct LabelMatch {
    /// The numbers of the prompt's terms that are in it.
    terms: Vec<usize>,
    /// How many words it has, and how many of them the prompt has.
    words: f64,
    shared_words: f64,
}

impl<'a> PromptTerms<'a> {
    pub fn read(question: &'a Question, ranking: &'a Ranking, note_count: usize) -> Self {
        let mut masses = ranking.idf.clone();
        for (mass, term) in masses.iter_mut().zip(&question.query.terms) {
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
            let mass = terms.iter().map(|term| masses[*term]).sum();
            by_sentence.push((terms, mass));
        }
        Self {
            question,
            ranking,
            note_count,
            masses,
            numbers: question.query.terms.iter().map(|term| &term.target).zip(0..).collect(),
            identifiers,
            sentences: by_sentence,
            words: spaced_words(&question.text),
        }
    }

    /// Whether the prompt has the whole of the note's title, or of an alias, word for word.
    pub fn names(&self, note: &StoredNote) -> bool {
        let mut names = [&note.title].into_iter().chain(note.aliases.iter().take(MOST_LABELS));
        names.any(|name| {
            let label = self.match_label(name);
            let is_specific = label.terms.iter().any(|term| self.masses[*term] > EVERYDAY_SHARE);
            label.words >= NAMING_WORDS && is_specific && self.words.contains(&spaced_words(name))
        })
    }

    /// Whether the note at `place` has most of the prompt, and is one of too few notes for that to
    /// be an accident.
    pub fn is_beyond_chance(&self, place: usize) -> bool {
        let shared = &self.ranking.notes[place].overlap.terms;
        self.note_count < FEW_NOTES
            && shared.len() > 1
            && self.mass_of(shared) >= MOST_OF_PROMPT * self.masses.iter().sum::<f64>()
    }

    /// Measures what speaks for the note at this `place` of the ranking.
    pub fn features(&self, place: usize, note: &StoredNote) -> Features {
        let ranked = &self.ranking.notes[place];
        let best = self.ranking.notes.iter().take(RIVALS);
        let rivals: Vec<&Ranked> = best.filter(|other| other.key() != ranked.key()).collect();
        let best_of_rivals = |measure: &dyn Fn(&Ranked) -> f64| {
            rivals.iter().map(|rival| measure(rival)).fold(0.0, f64::max)
        };
        let shared = &ranked.overlap.terms;
        let mass = self.mass_of(shared);
        let whole: f64 = self.masses.iter().sum();
        let identifier = shared.iter().any(|term| self.identifiers.contains(term));
        let words: f64 = shared.iter().map(|term| self.question.query.terms[*term].share()).sum();

        let title = self.match_label(&note.title);
        let cues = note.aliases.iter().chain(&note.cues).take(MOST_LABELS);
        let mut cues: Vec<LabelMatch> = cues.map(|cue| self.match_label(cue)).collect();
        let in_labels: FxHashSet<usize> =
            cues.iter().chain([&title]).flat_map(|label| label.terms.clone()).collect();
        cues.retain(|cue| cue.words > 0.0 && cue.shared_words == cue.words);

        let cosine = ranked.cosine.unwrap_or(0.0);
        let over_chance = cosine - self.ranking.chance_cosine.unwrap_or(0.0);
        let few = f64::from(self.note_count < FEW_NOTES);
        Features {
            base: 1.0,
            strength: mass / (1.0 + whole).sqrt(),
            in_sentence: self.strength_in_best_sentence(shared),
            coverage: mass / (1.0 + whole),
            identifier: f64::from(identifier),
            lead: mass.ln_1p() - best_of_rivals(&|it| self.mass_of(&it.overlap.terms)).ln_1p(),
            weight: ranked.overlap.weight.ln_1p(),
            words: words.ln_1p(),
            lone: f64::from(words <= 1.0 && !identifier && mass < MOST_OF_PROMPT * whole),
            in_labels: self.mass_of(&in_labels).ln_1p(),
            title: title.shared_words / title.words.max(2.0),
            cue: (cues.len() as f64).ln_1p(),
            phrase: f64::from(cues.iter().any(|cue| cue.words >= 2.0)),
            place: (place as f64).ln_1p(),
            behind: best_of_rivals(&Ranked::score) - ranked.score(),
            length: whole.ln_1p(),
            notes: (self.note_count.max(1) as f64).ln(),
            few,
            cosine,
            over_chance,
            over_rivals: cosine - best_of_rivals(&|it| it.cosine.unwrap_or(0.0)),
            over_chance_if_few: over_chance * few,
        }
    }

    fn mass_of<'b>(&self, terms: impl IntoIterator<Item = &'b usize>) -> f64 {
        terms.into_iter().map(|term| self.masses[*term]).sum()
    }

    fn strength_in_best_sentence(&self, shared: &[usize]) -> f64 {
        let mut best: f64 = 0.0;
        for (terms, sentence_mass) in &self.sentences {
            let mass = self.mass_of(shared.iter().filter(|term| terms.contains(term)));
            best = best.max(mass / (1.0 + sentence_mass).sqrt());
        }
        best
    }

    fn match_label(&self, label: &str) -> LabelMatch {
        let mut found = LabelMatch { terms: Vec::new(), words: 0.0, shared_words: 0.0 };
        for term in Query::parse(&without_query_syntax(label)).terms {
            found.words += term.share();
            if let Some(number) = self.numbers.get(&term.target).filter(|_| !term.is_fragment) {
                found.terms.push(*number);
                found.shared_words += term.share();
            }
        }
        found
    }
}

/// Returns the stems of a text's words in their order, with a space before and after each.
fn spaced_words(text: &str) -> String {
    let mut words = " ".to_owned();
    for token in tokens(text).iter().filter(|token| token.role.is_sequential()) {
        words += &token.term;
        words.push(' ');
    }
    words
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
