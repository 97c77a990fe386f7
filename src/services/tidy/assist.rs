//! The language model's help with a proposal that has been saved: it splits a long one, and looks
//! again at a close verdict. If it fails, the proposal stays as it is.

use serde::Deserialize;

use crate::{
    base::{
        error::{Error, Result},
        text::{Statement, first_chars, invention, random_hex, reversal},
    },
    config::settings::Endpoint,
    domain::{
        note::{NoteType, Status, link_values, list_value, literal, text_value},
        scope::Rights,
    },
    semantic::providers,
    services::write::{self, Flag, NewNote, Saved, Verdict, candidate_keys, link, new_id},
    storage::store::Store,
};

/// A proposal of this many bytes may well hold several facts; a much longer one is a document.
const LONG: std::ops::Range<usize> = 500..12_000;
const MOST_PARTS: usize = 10;

#[derive(Deserialize)]
struct Split {
    notes: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    text: String,
    #[serde(default, rename = "type")]
    note_type: String,
}

#[derive(Deserialize)]
struct Judgement {
    verdict: Verdict,
}

pub fn language_model(store: &Store) -> Result<Endpoint> {
    store.settings.providers.language_model().ok_or_else(|| {
        Error::invalid("no language model is set").with_hint(
            "run `mam config set llm_preset deepseek` (or openai, or local), or set `llm_url`",
        )
    })
}

/// Asks the model, if one is set, a question that holds no note. Returns its name.
pub fn check_language_model(store: &Store) -> Result<Option<String>> {
    store.caller.require(Rights::All)?;
    let Some(model) = store.settings.providers.language_model() else { return Ok(None) };
    providers::ask::<serde_json::Value>(
        &model,
        "The list is empty, as this is a test. The object is {\"ok\": true}.",
        &[],
    )?;
    Ok(Some(model.model.unwrap_or_else(|| "default".to_owned())))
}

/// `draft`, unless it has something that its sources do not.
pub fn grounded(draft: String, sources: &[&str]) -> Result<String> {
    let is_planted = |text: &str| Flag::all_in(text).contains(&Flag::Injection);
    match invention(&draft, sources).or_else(|| reversal(&draft, sources)) {
        Some(word) => Err(Error::invalid(format!(
            "the model's draft has `{}`, which is not in its sources",
            first_chars(word, 40)
        ))),
        None if Statement::read(&draft).share_in(&Statement::read(&sources.join("\n"))) < 0.3
            || (is_planted(&draft) && !sources.iter().any(|text| is_planted(text))) =>
        {
            Err(Error::invalid("the model's draft is not about its sources"))
        }
        None => write::validate::not_a_copy(&draft).map(|()| draft.trim().to_owned()),
    }
}

pub fn refine(store: &Store, saved: Saved) -> Saved {
    let is_written = saved.status == Status::Candidate
        && matches!(saved.verdict, Some(Verdict::New | Verdict::Update | Verdict::Conflict));
    let Some(model) = store
        .settings
        .providers
        .language_model()
        .filter(|_| is_written && store.caller.require(Rights::All).is_ok())
    else {
        return saved;
    };
    let refined =
        store.read(|view| Ok(view.snapshot.body(&view.find(&saved.path)?)?)).and_then(|body| {
            match saved.related.is_empty() {
                true if LONG.contains(&body.len()) => split(store, &model, &saved, &body),
                true => Ok(saved.clone()),
                false => judge(&model, &saved, &body),
            }
        });
    refined.unwrap_or_else(|error| {
        store.notice(&format!("the proposal is kept as it was written: {error}"));
        saved
    })
}

/// The rules see words, and the model sees what they mean. Either way the candidate stays.
fn judge(model: &Endpoint, saved: &Saved, body: &str) -> Result<Saved> {
    let task = "The first note is old and the second is new. Say whether the new one is about \
                something else (new), repeats it or adds to it or says that it has changed \
                (update), or cannot be true with it (conflict). The object is {\"verdict\": \
                \"new\" | \"update\" | \"conflict\"}.";
    let mut related = saved.related.clone();
    related[0].relation = match providers::ask::<Judgement>(
        model,
        task,
        &[&related[0].text, first_chars(body, 2000)],
    )?
    .verdict
    {
        Verdict::Duplicate | Verdict::Rejected => Verdict::Update,
        verdict => verdict,
    };
    related.retain(|other| other.relation != Verdict::New);
    Ok(saved.clone().judged(related.first().map_or(Verdict::New, |first| first.relation), related))
}

fn split(store: &Store, model: &Endpoint, saved: &Saved, body: &str) -> Result<Saved> {
    let task = "Split the note into its separate facts, each able to stand alone, and keep steps \
                that belong together as one. Give each a type: preferences, project, decision or \
                learning. The object is {\"notes\": [{\"text\": \"…\", \"type\": \"…\"}]}.";
    let parts = providers::ask::<Split>(model, task, &[body])?.notes;
    let texts = parts
        .iter()
        .map(|part| write::validate::body(store, &grounded(part.text.clone(), &[body])?))
        .collect::<Result<Vec<_>>>()?;
    if parts.len() > MOST_PARTS || !Statement::read(&texts.join("\n")).covers_each_sentence_of(body)
    {
        return Err(Error::invalid("the model's parts leave too much out, or are too many"));
    }
    store.write("split", |plan| {
        let whole = plan.changeable(&saved.path)?;
        let note = &whole.note;
        if note.status != Status::Candidate
            || parts.len() < 2
            || !note.supersedes.is_empty()
            || !note.retires.is_empty()
        {
            return Ok(saved.clone());
        }
        let (source, mut ids, mut links) =
            (link(plan, &note.note_path(), &note.id)?, Vec::new(), Vec::new());
        for (part, text) in parts.iter().zip(&texts) {
            // A part stays in the proposal's scope, whatever its type.
            let is_allowed = |kind: &NoteType| {
                matches!(kind, NoteType::Preferences | NoteType::Decision | NoteType::Learning)
                    || (*kind == NoteType::Project && note.project.is_some())
            };
            let note_type =
                part.note_type.parse().ok().filter(is_allowed).unwrap_or(note.note_type);
            let mut keys = candidate_keys(None, "split by a language model");
            keys.extend([
                ("source_session", note.source_session.as_ref().and_then(text_value)),
                ("proposed_by", note.proposed_by.as_ref().and_then(text_value)),
                ("expires", note.expires.as_ref().and_then(text_value)),
                ("review_after", note.review_after.as_ref().and_then(literal)),
                ("importance", literal(note.importance).filter(|_| note.importance != 0.5)),
                ("aliases", list_value(&note.aliases)),
                ("cues", list_value(&note.cues)),
                ("tags", list_value(&note.tags)),
                ("cites", list_value(&note.cites)),
                ("derived_from", link_values(&[], &source)),
            ]);
            keys.extend(crate::domain::note::trigger_keys(&note.triggers));
            let (id, time) = (new_id(note_type, plan.now(), &random_hex()), plan.now());
            let (_, parsed) = NewNote {
                id: id.clone(),
                title: None,
                note_type,
                audience: note.audience(),
                status: Status::Candidate,
                time,
                keys,
                body: text,
            }
            .add_to(plan)?;
            links.push(link(plan, &parsed.note.note_path(), &id)?);
            ids.push(id);
        }
        plan.set_keys(
            &whole,
            &[
                ("status", text_value("superseded")),
                ("approve", None),
                ("reject", None),
                ("superseded_by", list_value(links)),
            ],
        )?;
        let next = format!(
            "split into {} candidates; once the user agrees, run `mam confirm {}`, or `mam \
             confirm {}` for the whole",
            ids.len(),
            ids.join(" "),
            note.short_id()
        );
        Ok(Saved { status: Status::Superseded, next: Some(next), parts: ids, ..saved.clone() })
    })
}
