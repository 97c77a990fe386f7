//! What the bot does with a message or a pressed button.

use serde_json::json;

use super::message::Message;
use crate::{
    base::{
        error::Result,
        text::{counted, first_chars, short_hash},
    },
    domain::note::{Note, Status},
    memory::{Confirmation, Draft, Memory, QueueItem, Reading, Search, Verdict},
};

const HELP: &str = "Send words to search your memory.

/propose TEXT saves a candidate
/propose project:NAME TEXT saves it for one project
/review goes through the candidates
/show ID shows a whole note";

const RESULTS: usize = 5;
/// A note that takes more messages than this is for a larger screen.
const MOST_MESSAGES: usize = 4;

pub struct Chat<'a>(pub &'a Memory);

impl Chat<'_> {
    pub fn answer(&self, text: &str) -> Result<Vec<Message>> {
        let (command, rest) =
            if text.starts_with('/') { first_word(text) } else { ("/search", text.trim()) };
        // A command may end with the bot's name.
        match (command.split('@').next().unwrap_or_default(), rest.is_empty()) {
            ("/search", false) => self.search(rest),
            ("/propose", false) => self.propose(rest),
            ("/show", false) => self.card(rest, ""),
            ("/review", _) => self.review(None),
            _ => Ok(vec![Message::plain(HELP)]),
        }
    }

    pub fn press(&self, data: &str) -> Result<Vec<Message>> {
        let (action, mark) = data.split_once(':').unwrap_or_default();
        let Some(note) = self.waiting()?.into_iter().find(|note| mark_of(note) == mark) else {
            return Ok(vec![Message::plain(
                "That candidate has changed or been decided since it was shown, so nothing was \
                 done. /review shows what waits.",
            )]);
        };
        let done = match action {
            "confirm" => {
                let shown = Confirmation {
                    revision: Some(note.revision.clone()),
                    ..Confirmation::default()
                };
                self.0.confirm_with(&[&note.path], &shown).map(|_| "Confirmed")?
            }
            "reject" => self.0.reject(&[&note.path]).map(|_| "Rejected")?,
            _ => "Skipped",
        };
        let done = Message::plain(&format!("{done}: {}", note.title));
        Ok([done].into_iter().chain(self.review(Some(&note))?).collect())
    }

    fn search(&self, query: &str) -> Result<Vec<Message>> {
        let hits = self.0.search(&Search { limit: Some(RESULTS), ..Search::new(query) })?.results;
        let mut message = Message::plain(if hits.is_empty() { "Nothing was found." } else { "" });
        for hit in &hits {
            heading(&mut message, &hit.note);
            if let Some(places) = hit.note.triggers.applies_to() {
                message.push(None, &format!("\nFor {}", first_chars(&places, 200)));
            }
            message.push(None, &format!("\n{}\n\n", hit.excerpt));
        }
        Ok(vec![message])
    }

    fn propose(&self, text: &str) -> Result<Vec<Message>> {
        let (first, rest) = first_word(text);
        let (project, rest) = match first.strip_prefix("project:") {
            Some("") => (Some(first_word(rest).0), first_word(rest).1),
            project => (project, rest),
        };
        let draft = json!({ "body": if project.is_some() { rest } else { text }, "project": project, "source": "telegram" });
        let saved = self.0.propose(&Draft::from_file_text(&draft.to_string())?)?;
        let introduction = match saved.verdict {
            Some(Verdict::Duplicate) => "Memory has this already, so nothing was saved.\n\n",
            Some(Verdict::Rejected) => "This was rejected before, so nothing was saved.\n\n",
            _ => "",
        };
        self.card(&saved.path, introduction)
    }

    /// The oldest candidate, or the first that comes after `last`.
    fn review(&self, last: Option<&Note>) -> Result<Vec<Message>> {
        let waiting = self.waiting()?;
        let count = counted(waiting.len(), "candidate");
        Ok(match waiting.iter().find(|note| last.is_none_or(|last| place(note) > place(last))) {
            Some(next) => self.card(&next.path, &format!("{count} to review\n\n"))?,
            None if waiting.is_empty() => vec![Message::plain("No candidate is waiting.")],
            None => vec![Message::plain(&format!("{count} left. /review starts again."))],
        })
    }

    /// A note, with what `mam review` would warn of.
    fn card(&self, name: &str, introduction: &str) -> Result<Vec<Message>> {
        let (note, guard_losses) = self.0.as_confirmed(name, &[])?;
        let reading = Reading { note, ..self.0.show_untracked(name)? };
        let warnings = self.0.queue_item(&reading.note.path)?.map(|item| warnings(&item));
        let mut warnings = warnings.unwrap_or_default();
        warnings.extend(guard_losses.iter().map(|loss| format!("\nTake care: {loss}")));
        Ok(card(&reading, introduction, &warnings))
    }

    fn waiting(&self) -> Result<Vec<Note>> {
        let hits = self
            .0
            .list(&Search { statuses: vec![Status::Candidate], ..Search::default() })?
            .results;
        let mut notes: Vec<Note> = hits.into_iter().map(|hit| hit.note).collect();
        notes.sort_by(|a, b| place(a).cmp(&place(b)));
        Ok(notes)
    }
}

/// A whole note. A candidate gets buttons, and can be confirmed only if all of it was shown.
fn card(Reading { note, body, .. }: &Reading, introduction: &str, warnings: &str) -> Vec<Message> {
    let lists = [
        ("Replaces", &note.supersedes),
        ("Retires", &note.retires),
        ("Tags", &note.tags),
        ("Cues", &note.cues),
    ];
    let lists = lists
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| format!("\n{name}: {}", items.join(", ")));
    let triggers: String =
        note.triggers_to_review().review_lines().iter().map(|line| format!("\n{line}")).collect();
    let text = format!(
        "{triggers}{}{warnings}\n\n{body}",
        lists.chain(note.pinned.then(|| "\nPinned".to_owned())).collect::<String>()
    );
    let mut first = Message::plain(introduction);
    heading(&mut first, note);
    let mut rest = first.push(None, text.trim_end());
    let mut messages = vec![first];
    while !rest.is_empty() && messages.len() < MOST_MESSAGES {
        let mut next = Message::default();
        rest = next.push(None, rest.trim_start());
        messages.push(next);
    }
    if !rest.is_empty() {
        messages.push(Message::plain("The rest is too long for a chat. Read it with `mam show`."));
    }
    if let Some(last) = messages.last_mut().filter(|_| note.status == Status::Candidate) {
        let buttons = [("Confirm", "confirm"), ("Reject", "reject"), ("Skip", "skip")]
            .into_iter()
            .skip(usize::from(!rest.is_empty()));
        last.buttons =
            buttons.map(|(label, action)| (label, format!("{action}:{}", mark_of(note)))).collect();
    }
    messages
}

fn warnings(item: &QueueItem) -> String {
    let flags =
        item.flags.iter().map(|flag| format!("\nFlagged: {}", flag.as_str().replace('_', " ")));
    let related = item.similar.iter().filter(|other| other.relation != Verdict::New);
    flags
        .chain(related.map(|other| format!("\nPossible {}: {}", other.relation, other.note.title)))
        .collect()
}

fn heading(message: &mut Message, note: &Note) {
    let scope = note
        .scope_name()
        .map_or(note.scope.to_string(), |name| format!("{} {}", note.scope, first_chars(name, 80)));
    message.push(Some("b"), first_chars(&note.title, 300));
    message.push(None, &format!("\n{} {}, {scope}, ", note.status, note.note_type));
    message.push(Some("code"), first_chars(note.short_id(), 100));
}

/// Stands for one version of one file, so that a button cannot confirm text that was never shown.
fn mark_of(note: &Note) -> String {
    short_hash(format!("{}\0{}", note.path, note.revision).as_bytes(), 32)
}

fn place(note: &Note) -> (&Option<String>, &str) {
    (&note.created, &note.path)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
