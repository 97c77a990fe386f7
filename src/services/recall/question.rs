//! What a query or a prompt asks for: its words, its time, its intent and its meaning.

use std::{cell::RefCell, ops::Range, time::Duration};

use super::{Mode, Search};
use crate::{
    base::{
        clock::{Clock, Moment},
        error::{Error, Result},
        limits,
        text::{
            Match, Query, RelativeTime, counted, name_key, strip_invisible, without_query_syntax,
        },
    },
    config::settings::Endpoint,
    semantic::{
        providers,
        vectors::{Asker, Effort, QueryVectors, VectorStore},
    },
    storage::{
        index::Selection,
        store::{QueryResult, Store, View},
    },
};

/// How long a search spends on notes that have no vector yet.
const CATCHING_UP: Duration = Duration::from_secs(3);
/// The same while a watcher is making them. That is enough for a note that was just edited.
const BESIDE_WATCHER: Duration = Duration::from_millis(100);
/// Comparing a question with the vectors of more notes takes too long to risk doing it twice.
const QUICKLY_COMPARED: usize = 2000;
/// How many of the best notes a reranker is sent.
pub const SHORTLIST: usize = 20;

const ASKS_WHY: &[&str] =
    &[" why ", " how come ", " reason ", "为什么", "為什麼", "为啥", "为何", "為何", "原因"];
const ASKS_HOW: &[&str] =
    &[" how ", " steps ", "怎么", "怎麼", "怎样", "怎樣", "如何", "步骤", "步驟"];
const ASKS_AMOUNT: &[&str] =
    &[" how many ", " how much ", " how long ", " how often ", " how old "];

/// A query or a prompt, with all that ranking needs to know about it.
pub struct Question {
    /// The text, without the words that name a time from today.
    pub text: String,
    pub query: Query,
    pub asker: Asker,
    /// A time named from today, whose notes are an answer even if they share no word.
    pub lately: Option<Range<Moment>>,
    pub intent: Option<Intent>,
    /// The words that could be paths, folded.
    pub paths: Vec<String>,
    pub mode: Mode,
    /// The vectors of the notes and of the text, if meaning counts.
    pub sense: Option<(VectorStore, QueryVectors)>,
    pub reranker: Option<Endpoint>,
    /// The paths of the shortlist, in the reranker's order.
    pub reranked: Vec<String>,
    pub wants: RefCell<Wants>,
    /// What went wrong with a model or a provider.
    failures: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Why,
    How,
}

/// What ranking would like, and cannot fetch while it holds the index.
#[derive(Default)]
pub struct Wants {
    /// How many sections have no vector.
    pub vectors: usize,
    /// The path and the text of each note for the reranker.
    pub shortlist: Vec<(String, String)>,
}

impl Question {
    /// Reads a search's query, if it has one.
    pub fn of_search(store: &Store, search: &Search) -> Result<Option<Self>> {
        if search.query.len() > limits::QUERY_BYTES {
            return Err(Error::invalid(format!(
                "the query is over the limit of {} KiB",
                limits::QUERY_BYTES >> 10
            ))
            .with_hint("search for the words that matter"));
        }
        if !search.has_query() {
            return Ok(None);
        }
        Ok(Some(Self::new(store, &search.query, Asker::Search, search.mode)))
    }

    pub fn of_prompt(store: &Store, prompt: &str) -> Self {
        Self::new(store, &without_query_syntax(prompt), Asker::Hook, None)
    }

    /// A line of a failed command's output. It goes by words alone, as a tool call has no time for
    /// the model.
    pub fn of_failure(store: &Store, line: &str) -> Self {
        Self::new(store, &without_query_syntax(line), Asker::Hook, Some(Mode::Keyword))
    }

    fn new(store: &Store, typed: &str, asker: Asker, mode: Option<Mode>) -> Self {
        let typed = strip_invisible(typed);
        let (text, query, lately) = split_off_time(&typed, store.clock);
        let is_word = |target: &Match| matches!(target, Match::Exact(_));
        // A phrase or a prefix asks for those very letters.
        let usual = if query.terms.iter().any(|term| is_word(&term.target)) {
            Mode::Hybrid
        } else {
            Mode::Keyword
        };
        let mut question = Self {
            intent: intent(&text),
            paths: paths(&text),
            text,
            query,
            asker,
            lately,
            mode: mode.unwrap_or(usual),
            sense: None,
            reranker: None,
            reranked: Vec::new(),
            wants: RefCell::default(),
            failures: Vec::new(),
        };
        if question.mode == Mode::Keyword || typed.trim().is_empty() {
            return question;
        }
        if asker.provider_timeout(store).is_some() {
            question.reranker = store.settings.providers.reranker();
        }
        match embed(store, &typed, asker) {
            Ok(None) if mode.is_some() => question.fall_back(
                &Error::invalid("no model is installed").with_hint("run `mam model install`"),
            ),
            Ok(sense) => question.sense = sense,
            Err(error) => question.fall_back(&error),
        }
        question
    }

    /// Gives `answer` the vault, and again whenever what ranking wanted has been fetched.
    pub fn consult<T>(
        &mut self,
        store: &Store,
        select: impl Fn(&View) -> QueryResult<Selection>,
        answer: impl Fn(&View, &Self) -> QueryResult<T>,
    ) -> Result<T> {
        let most_notes = if self.sense.is_some() { QUICKLY_COMPARED } else { usize::MAX };
        let mut answered = store.read_quickly(most_notes, |view| answer(view, self))?;
        if let Some((space, probe)) = &self.sense
            && self.asker == Asker::Search
            && self.wants.get_mut().vectors > 0
        {
            let time = if store.index.is_watched() { BESIDE_WATCHER } else { CATCHING_UP };
            if let Err(error) = space.fill(store, &select, probe.dimensions(), Effort::Within(time))
            {
                self.fall_back(&error);
            }
            answered = store.read(|view| answer(view, self))?;
        }
        let shortlist = std::mem::take(&mut self.wants.get_mut().shortlist);
        if let Some(endpoint) = self.reranker.take()
            && shortlist.len() > 1
        {
            self.rerank(store, endpoint, &shortlist);
            answered = store.read(|view| answer(view, self))?;
        }
        Ok(answered)
    }

    /// Asks the reranker for the order of the shortlist. If it fails, the order stays as it is.
    fn rerank(&mut self, store: &Store, endpoint: Endpoint, shortlist: &[(String, String)]) {
        let texts: Vec<&str> = shortlist.iter().map(|(_, text)| text.as_str()).collect();
        let timeout = self.asker.provider_timeout(store).unwrap_or_default();
        match providers::rerank(&endpoint.within(timeout), &self.text, &texts) {
            Ok(order) => {
                self.reranked = order.into_iter().map(|at| shortlist[at].0.clone()).collect();
            }
            Err(error) => self.failures.push(format!("not reranked: {}", error.with_remedy())),
        }
    }

    /// Goes on by words alone, and keeps the reason to report.
    fn fall_back(&mut self, error: &Error) {
        self.sense = None;
        self.wants.get_mut().vectors = 0;
        self.failures.push(format!("searched by keywords only: {}", error.with_remedy()));
    }

    /// Why the ranking that was just made may be worse than it could be.
    pub fn degraded(&self) -> Vec<String> {
        let mut reasons = self.failures.clone();
        let without_vector = self.wants.borrow().vectors;
        if without_vector > 0 {
            reasons.push(format!(
                "no vector yet for {}, which only keywords find; `mam rebuild-index` embeds them \
                 all",
                counted(without_vector, "section")
            ));
        }
        reasons
    }
}

/// The vectors of a text, with those to compare them to. It is `None` with no model or provider.
fn embed(store: &Store, text: &str, asker: Asker) -> Result<Option<(VectorStore, QueryVectors)>> {
    let Some(vectors) = VectorStore::open(store, asker)? else { return Ok(None) };
    let query = vectors.probe(store, text)?;
    Ok(Some((vectors, query)))
}

/// Takes a time such as "last week" out of a text. It returns the rest, its query, and that time.
fn split_off_time(typed: &str, clock: Clock) -> (String, Query, Option<Range<Moment>>) {
    let mut whole = Query::parse(typed);
    for days in &mut whole.periods {
        *days = in_own_zone(days, clock);
    }
    let relative = RelativeTime::find(typed)
        .filter(|(span, _)| whole.periods.is_empty() && !typed[..span.start].contains('"'));
    let Some((span, days)) =
        relative.and_then(|(span, time)| Some((span, time.days(clock.today())?)))
    else {
        return (typed.to_owned(), whole, None);
    };
    let period = in_own_zone(&days, clock);
    let rest = format!("{} {}", &typed[..span.start], &typed[span.end..]);
    let (text, mut query) = match Query::parse(&rest) {
        query if query.has_content => (rest, query),
        _ => (typed.to_owned(), whole),
    };
    query.periods.push(period.clone());
    (text, query, Some(period))
}

/// Widens some days so that they cover the user's times on them, and also the dates that were written
/// with no time and are read as UTC.
fn in_own_zone(days: &Range<Moment>, clock: Clock) -> Range<Moment> {
    let offset = clock.offset();
    Moment(days.start.0 - offset.max(0))..Moment(days.end.0 - offset.min(0))
}

/// Whether a question asks why, or how.
fn intent(text: &str) -> Option<Intent> {
    let words = format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    if has_any(ASKS_WHY) {
        Some(Intent::Why)
    } else if has_any(ASKS_HOW) && !has_any(ASKS_AMOUNT) {
        Some(Intent::How)
    } else {
        None
    }
}

/// The words of a text that could be paths, folded as citations are.
fn paths(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"./\\_-@[]".contains(c));
    let paths = words
        .map(|word| word.trim_end_matches(['.', '/']))
        .filter(|word| word.contains(['.', '/', '\\']));
    paths.map(|path| name_key(path.replace('\\', "/").trim_start_matches("./"))).collect()
}
