//! The language model's help with a proposal that has been saved: it splits a long one, and looks
//! again at a close verdict. If it fails, the proposal stays as it is.

use std::ops::Range;

use serde::Deserialize;

use super::grounding::grounded;
use crate::{
    base::{
        error::{Error, Result},
        text::{Statement, first_chars, random_hex},
        yaml::Assignment,
    },
    config::settings::Endpoint,
    domain::{
        note::{
            NoteType, Status, StoredNote, USUAL_IMPORTANCE, link_values, list_value, literal,
            text_value, trigger_keys,
        },
        scope::Rights,
    },
    semantic::providers,
    services::write::{self, NewNote, NextStep, Saved, Verdict, candidate_keys, link, new_id},
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// A proposal of this many bytes may well hold several facts; a much longer one is a document.
const SPLITTABLE_BYTES: Range<usize> = 500..12_000;
/// The most candidates that one proposal is split into.
const MOST_PARTS: usize = 10;
/// How much of a proposal the model reads to compare it with a note.
const COMPARED_CHARACTERS: usize = 2000;

/// The model's reply when it is asked to split a proposal.
#[derive(Deserialize)]
struct SplitReply {
    notes: Vec<SplitPart>,
}

/// One fact of a proposal, with the type that the model suggests for it.
#[derive(Deserialize)]
struct SplitPart {
    text: String,
    #[serde(default, rename = "type")]
    note_type: String,
}

/// The model's reply when it is asked how two notes relate.
#[derive(Deserialize)]
struct VerdictReply {
    verdict: Verdict,
}

/// Lets the model, if one is set, split or judge a proposal that was just saved as a candidate.
pub fn refine(store: &Store, saved: Saved) -> Saved {
    let is_written = saved.status == Status::Candidate
        && matches!(saved.verdict, Some(Verdict::New | Verdict::Update | Verdict::Conflict));
    if !is_written || store.caller.require(Rights::All).is_err() {
        return saved;
    }
    let Some(model) = store.settings.providers.language_model() else { return saved };
    match split_or_judge(store, &model, &saved) {
        Ok(refined) => refined,
        Err(error) => {
            store.notice(&format!("the proposal is kept as it was written: {error}"));
            saved
        }
    }
}

fn split_or_judge(store: &Store, model: &Endpoint, saved: &Saved) -> Result<Saved> {
    let body = store.read(|view| Ok(view.snapshot.body(&view.find(&saved.path)?)?))?;
    if !saved.related.is_empty() {
        judge(model, saved, &body)
    } else if SPLITTABLE_BYTES.contains(&body.len()) {
        split(store, model, saved, &body)
    } else {
        Ok(saved.clone())
    }
}

/// Asks the model how the proposal relates to the closest note, as the rules compare only words.
/// The candidate stays whatever the answer.
fn judge(model: &Endpoint, saved: &Saved, body: &str) -> Result<Saved> {
    let task = "The first note is old and the second is new. Say whether the new one is about \
                something else (new), repeats it or adds to it or says that it has changed \
                (update), or cannot be true with it (conflict). The object is {\"verdict\": \
                \"new\" | \"update\" | \"conflict\"}.";
    let mut related = saved.related.clone();
    let texts = [related[0].text.as_str(), first_chars(body, COMPARED_CHARACTERS)];
    let reply: VerdictReply = providers::ask(model, task, &texts)?;
    related[0].relation = match reply.verdict {
        Verdict::Duplicate | Verdict::Rejected | Verdict::Paraphrase => Verdict::Update,
        verdict => verdict,
    };
    related.retain(|other| other.relation != Verdict::New);
    let verdict = related.first().map_or(Verdict::New, |first| first.relation);
    Ok(saved.clone().judged(verdict, related))
}

/// Replaces the proposal with a candidate for each of the facts that the model finds in it.
fn split(store: &Store, model: &Endpoint, saved: &Saved, body: &str) -> Result<Saved> {
    let parts = ask_for_parts(store, model, body)?;
    store.write("split", |plan| {
        let whole = plan.changeable(&saved.path)?;
        let note = &whole.note;
        let replaces_others = !note.supersedes.is_empty() || !note.retires.is_empty();
        if note.status != Status::Candidate || parts.len() < 2 || replaces_others {
            return Ok(saved.clone());
        }
        let ids = replace_with_parts(plan, &whole, &parts)?;
        let next = NextStep::Split { id: note.id.to_string(), parts: ids.clone() };
        let mut split = saved.clone().with_next_step(next);
        split.status = Status::Superseded;
        split.parts = ids;
        Ok(split)
    })
}

/// Asks the model for the facts in `body`, and checks that they add nothing and leave nothing out.
fn ask_for_parts(store: &Store, model: &Endpoint, body: &str) -> Result<Vec<SplitPart>> {
    let task = "Split the note into its separate facts, each able to stand alone, and keep steps \
                that belong together as one. Give each a type: preferences, project, decision or \
                learning. The object is {\"notes\": [{\"text\": \"…\", \"type\": \"…\"}]}.";
    let mut parts = providers::ask::<SplitReply>(model, task, &[body])?.notes;
    for part in &mut parts {
        part.text = write::validate::body(store, &grounded(&part.text, &[body])?)?;
    }
    let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
    if parts.len() > MOST_PARTS || !Statement::read(&texts.join("\n")).covers_each_sentence_of(body)
    {
        return Err(Error::invalid("the model's parts leave too much out, or are too many"));
    }
    Ok(parts)
}

/// Adds a candidate for each part, marks `whole` as superseded by them, and returns their ids.
fn replace_with_parts(
    plan: &mut Plan,
    whole: &Record,
    parts: &[SplitPart],
) -> QueryResult<Vec<String>> {
    let note = &whole.note;
    let link_to_whole = link(plan, &note.note_path(), &note.id)?;
    let mut ids = Vec::new();
    let mut links = Vec::new();
    for part in parts {
        let note_type = type_of_part(part, note);
        let id = new_id(note_type, plan.now(), &random_hex());
        let candidate = NewNote {
            id: id.clone(),
            title: None,
            note_type,
            audience: note.audience(),
            status: Status::Candidate,
            time: plan.now(),
            keys: keys_of_part(note, &link_to_whole),
            body: &part.text,
        };
        let (_, parsed) = candidate.add_to(plan)?;
        links.push(link(plan, &parsed.note.note_path(), &id)?);
        ids.push(id);
    }
    let keys = [
        ("status", text_value("superseded")),
        ("approve", None),
        ("reject", None),
        ("superseded_by", list_value(links)),
    ];
    plan.set_keys(whole, &keys)?;
    Ok(ids)
}

/// Returns the type that the model suggests if it fits the proposal's scope, in which every part
/// stays, and otherwise the proposal's own type.
fn type_of_part(part: &SplitPart, whole: &StoredNote) -> NoteType {
    match part.note_type.parse() {
        Ok(suggested @ (NoteType::Preferences | NoteType::Decision | NoteType::Learning)) => {
            suggested
        }
        Ok(NoteType::Project) if whole.project.is_some() => NoteType::Project,
        _ => whole.note_type,
    }
}

/// Returns the header keys that each part takes over from the proposal.
fn keys_of_part(whole: &StoredNote, link_to_whole: &str) -> Vec<Assignment> {
    let importance =
        if whole.importance == USUAL_IMPORTANCE { None } else { literal(whole.importance) };
    let mut keys = candidate_keys(None, "split by a language model");
    keys.extend([
        ("source_session", whole.source_session.as_ref().and_then(text_value)),
        ("proposed_by", whole.proposed_by.as_ref().and_then(text_value)),
        ("expires", whole.expires.and_then(|day| text_value(day.to_string()))),
        ("review_after", whole.review_after.and_then(literal)),
        ("importance", importance),
        ("aliases", list_value(&whole.aliases)),
        ("cues", list_value(&whole.cues)),
        ("tags", list_value(&whole.tags)),
        ("cites", list_value(&whole.cites)),
        ("derived_from", link_values(&[], link_to_whole)),
    ]);
    keys.extend(trigger_keys(&whole.triggers));
    keys
}
