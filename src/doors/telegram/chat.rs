//! What the bot does with a message or a pressed button.

use super::{
    card::{self, version_mark},
    message::ChatMessage,
};
use crate::{
    base::{
        error::Result,
        text::{counted, first_chars},
    },
    domain::{note::Note, scope::Scope},
    memory::{Draft, Memory, Reading, ReviewAction, ReviewChoice, Search, Verdict},
};

const HELP: &str = "Send words to search your memory.

/propose TEXT saves a candidate
/propose project:NAME TEXT saves it for one project
/review goes through the candidates
/show ID shows a whole note";

/// How many hits a search answers with.
const RESULTS: usize = 5;

/// Answers the listed users from one memory.
pub struct Chat<'a> {
    pub memory: &'a Memory,
}

impl Chat<'_> {
    /// Answers a message, which is a search unless it starts with a command.
    pub fn answer(&self, text: &str) -> Result<Vec<ChatMessage>> {
        let (command, rest) =
            if text.starts_with('/') { first_word(text) } else { ("/search", text.trim()) };
        // A command may end with the bot's name.
        match command.split('@').next().unwrap_or_default() {
            "/search" if !rest.is_empty() => self.search(rest),
            "/propose" if !rest.is_empty() => self.propose(rest),
            "/show" if !rest.is_empty() => self.show(rest, ""),
            "/review" => self.review(&[]),
            _ => Ok(vec![ChatMessage::plain(HELP)]),
        }
    }

    /// Carries out the button that sent `data`, and shows the next candidate.
    pub fn press(&self, data: &str) -> Result<Vec<ChatMessage>> {
        let (action, mark) = data.split_once(':').unwrap_or_default();
        let waiting = self.memory.waiting_candidates()?;
        let Some(place) = waiting.iter().position(|note| version_mark(note) == mark) else {
            return Ok(vec![ChatMessage::plain(
                "That candidate has changed or been decided since it was shown, so nothing was \
                 done. /review shows what waits.",
            )]);
        };
        let note = &waiting[place];
        let (decision, done) = match action.parse() {
            Ok(action @ ReviewAction::Confirm) => (Some(action), "Confirmed"),
            Ok(action @ ReviewAction::Reject) => (Some(action), "Rejected"),
            _ => (None, "Skipped"),
        };
        if let Some(action) = decision {
            self.memory.decide(&note.path, &note.revision, &ReviewChoice::new(action))?;
        }
        let mut messages = vec![ChatMessage::plain(&format!("{done}: {}", note.title))];
        messages.extend(self.review(&waiting[..=place])?);
        Ok(messages)
    }

    fn search(&self, query: &str) -> Result<Vec<ChatMessage>> {
        let search = Search { limit: Some(RESULTS), ..Search::new(query) };
        let hits = self.memory.search(&search)?.results;
        let mut message =
            ChatMessage::plain(if hits.is_empty() { "Nothing was found." } else { "" });
        for hit in &hits {
            card::push_heading(&mut message, &hit.note);
            if let Some(places) = hit.note.triggers.applies_to() {
                message.push(None, &format!("\nFor {}", first_chars(&places, 200)));
            }
            message.push(None, &format!("\n{}\n\n", hit.excerpt));
        }
        Ok(vec![message])
    }

    /// Saves a candidate, and shows it or the note that it repeats.
    fn propose(&self, text: &str) -> Result<Vec<ChatMessage>> {
        let saved = self.memory.propose(&draft(text))?;
        let introduction = match saved.verdict {
            Some(Verdict::Duplicate) => "Memory has this already, so nothing was saved.\n\n",
            Some(Verdict::Rejected) => "This was rejected before, so nothing was saved.\n\n",
            _ => "",
        };
        self.show(&saved.path, introduction)
    }

    /// Shows the first candidate of the queue that is not among those already `passed`.
    fn review(&self, passed: &[Note]) -> Result<Vec<ChatMessage>> {
        let waiting = self.memory.waiting_candidates()?;
        let count = counted(waiting.len(), "candidate");
        let is_ahead = |note: &&Note| passed.iter().all(|other| other.path != note.path);
        Ok(match waiting.iter().find(is_ahead) {
            Some(next) => self.show(&next.path, &format!("{count} to review\n\n"))?,
            None if waiting.is_empty() => vec![ChatMessage::plain("No candidate is waiting.")],
            None => vec![ChatMessage::plain(&format!("{count} left. /review starts again."))],
        })
    }

    /// Shows a whole note under an `introduction`, with its card if it waits for review.
    fn show(&self, name: &str, introduction: &str) -> Result<Vec<ChatMessage>> {
        // The revision is read before the text, so a button is void after an edit between the two.
        let (note, warnings) = self.memory.as_confirmed(name, &[])?;
        let reading = Reading { note, ..self.memory.show_untracked(name)? };
        let item = self.memory.queue_item(&reading.note.path)?;
        Ok(card::draw(introduction, &reading, &warnings, item.as_ref()))
    }
}

/// Reads the words after `/propose`, which may start with `project:NAME` or `project: NAME`.
fn draft(text: &str) -> Draft {
    let (first, rest) = first_word(text);
    let (project, body) = match first.strip_prefix("project:") {
        Some("") => first_word(rest),
        Some(project) => (project, rest),
        None => ("", text),
    };
    let mut draft = Draft::new(body).with_source("telegram");
    if !project.is_empty() {
        draft.scope = Some(Scope::Project);
        draft.scope_name = Some(project.to_owned());
    }
    draft
}

/// Splits a text into its first word and the rest.
fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
