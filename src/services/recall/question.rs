//! What a query or a prompt asks for: its words, its time, its drift and its meaning.

use std::{cell::RefCell, ops::Range, time::Duration};

use super::{Mode, Search};
use crate::{
    base::{
        clock::{Clock, Moment},
        error::{Error, Result},
        limits,
        text::{Match, Query, RelativeTime, counted, name_key, strip_invisible},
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
/// How many of the best notes a reranker is sent.
pub const SHORTLIST: usize = 20;

pub struct Question {
    /// Without the words that name a time from today.
    pub text: String,
    pub query: Query,
    pub asker: Asker,
    /// A time named from today, whose notes are an answer even if they share no word.
    pub lately: Option<Range<Moment>>,
    pub intent: Option<Intent>,
    /// The words that could be paths, folded.
    pub paths: Vec<String>,
    pub mode: Mode,
    pub sense: Option<(VectorStore, QueryVectors)>,
    pub reranker: Option<Endpoint>,
    /// The paths of the shortlist, in the reranker's order.
    pub reranked: Vec<String>,
    pub wants: RefCell<Wants>,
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
    /// `None` if the search has no query.
    pub fn of_search(store: &Store, search: &Search) -> Result<Option<Self>> {
        if search.query.len() > limits::QUERY_BYTES {
            return Err(Error::invalid(format!(
                "the query is over the limit of {} KiB",
                limits::QUERY_BYTES >> 10
            ))
            .with_hint("search for the words that matter"));
        }
        Ok(search.has_query().then(|| Self::new(store, &search.query, Asker::Search, search.mode)))
    }

    pub fn of_prompt(store: &Store, prompt: &str) -> Self {
        // Quotes and stars in a prompt are punctuation, not requests for a phrase or a prefix.
        Self::new(store, &prompt.replace(['"', '*'], " "), Asker::Hook, None)
    }

    /// A line of a failed command's output. It goes by words alone, as a tool call has no time for
    /// the model.
    pub fn of_failure(store: &Store, line: &str) -> Self {
        Self::new(store, &line.replace(['"', '*'], " "), Asker::Hook, Some(Mode::Keyword))
    }

    fn new(store: &Store, typed: &str, asker: Asker, mode: Option<Mode>) -> Self {
        let typed = strip_invisible(typed);
        let (text, query, lately) = timed(&typed, store.clock);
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
        question.reranker =
            store.settings.providers.reranker().filter(|_| asker.provider_timeout(store).is_some());
        let sense = |space: Option<VectorStore>| match space {
            Some(space) => space.probe(store, &typed).map(|probe| Some((space, probe))),
            None if mode.is_none() => Ok(None),
            None => {
                Err(Error::invalid("no model is installed").with_hint("run `mam model install`"))
            }
        };
        match VectorStore::open(store, asker).and_then(sense) {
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
        let mut answered = store.read(|view| answer(view, self))?;
        if let Some((space, probe)) = &self.sense
            && self.asker == Asker::Search
            && self.wants.get_mut().vectors > 0
        {
            if let Err(error) =
                space.fill(store, &select, probe.dimensions(), Effort::Within(CATCHING_UP))
            {
                self.fall_back(&error);
            }
            answered = store.read(|view| answer(view, self))?;
        }
        let shortlist = std::mem::take(&mut self.wants.get_mut().shortlist);
        if let Some(endpoint) = self.reranker.take().filter(|_| shortlist.len() > 1) {
            let texts: Vec<&str> = shortlist.iter().map(|(_, text)| text.as_str()).collect();
            match providers::rerank(
                &endpoint.within(self.asker.provider_timeout(store).unwrap_or_default()),
                &self.text,
                &texts,
            ) {
                Ok(order) => {
                    self.reranked = order.into_iter().map(|at| shortlist[at].0.clone()).collect()
                }
                Err(error) => self.failures.push(format!("not reranked: {}", error.with_remedy())),
            }
            answered = store.read(|view| answer(view, self))?;
        }
        Ok(answered)
    }

    fn fall_back(&mut self, error: &Error) {
        (self.sense, self.wants.get_mut().vectors) = (None, 0);
        self.failures.push(format!("searched by keywords only: {}", error.with_remedy()));
    }

    /// Why the ranking that was just made may be worse than it could be.
    pub fn degraded(&self) -> Vec<String> {
        let lacking = Some(self.wants.borrow().vectors).filter(|count| *count > 0).map(|count| {
            format!(
                "no vector yet for {}, which only keywords find; `mam rebuild-index` embeds them \
                 all",
                counted(count, "section")
            )
        });
        self.failures.iter().cloned().chain(lacking).collect()
    }
}

/// The text and the query without a time named from today, and that time.
fn timed(typed: &str, clock: Clock) -> (String, Query, Option<Range<Moment>>) {
    let whole = Query::parse(typed);
    let relative = RelativeTime::find(typed)
        .filter(|(span, _)| whole.periods.is_empty() && !typed[..span.start].contains('"'));
    let Some((span, days)) =
        relative.and_then(|(span, time)| Some((span, time.days(clock.today())?)))
    else {
        return (typed.to_owned(), whole, None);
    };
    // A date without a time is read as UTC, and a time is what it is: the period covers both.
    let offset = clock.offset();
    let period = Moment(days.start.0 - offset.max(0))..Moment(days.end.0 - offset.min(0));
    let rest = format!("{} {}", &typed[..span.start], &typed[span.end..]);
    let (text, mut query) = match Query::parse(&rest) {
        query if query.is_telling => (rest, query),
        _ => (typed.to_owned(), whole),
    };
    query.periods.push(period.clone());
    (text, query, Some(period))
}

fn intent(text: &str) -> Option<Intent> {
    let words: String = text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
    let has = |marks: &[&str]| marks.iter().any(|mark| format!(" {words} ").contains(mark));
    let is_how = has(&[" how ", " steps ", "怎么", "怎麼", "怎样", "怎樣", "如何", "步骤", "步驟"])
        && !has(&[" how many ", " how much ", " how long ", " how often ", " how old "]);
    match has(&[
        " why ",
        " how come ",
        " reason ",
        "为什么",
        "為什麼",
        "为啥",
        "为何",
        "為何",
        "原因",
    ]) {
        true => Some(Intent::Why),
        false => is_how.then_some(Intent::How),
    }
}

fn paths(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"./\\_-@[]".contains(c));
    let paths = words
        .map(|word| word.trim_end_matches(['.', '/']))
        .filter(|word| word.contains(['.', '/', '\\']));
    paths.map(|path| name_key(path.replace('\\', "/").trim_start_matches("./"))).collect()
}
