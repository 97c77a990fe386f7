//! Decides which records are new, and each one's id, status and path.

use rustc_hash::FxHashMap;

use super::{
    Import, Imported, ImportedNote,
    arrive::Checked,
    compose::Arrival,
    known::{Earlier, Known, Words},
    record::refusal,
};
use crate::{
    base::{
        error::Result,
        secrets,
        text::{first_chars, one_line},
        yaml::NewValue,
    },
    domain::{
        note::{
            self, Folder, IMPORTED_FROM, NotePath, NoteType, Status, default_title, file_stem,
            id_ending, link_to, list_value, slug, text_value, visible,
        },
        scope::Scope,
    },
    services::{
        transfer::paths::{is_memory_path, is_portable_stem},
        write::new_id,
    },
    storage::{
        store::{QueryResult, View},
        vault::Change,
    },
};

pub struct Planner<'a> {
    view: &'a View<'a>,
    confirms: bool,
    known: Known,
    report: Imported,
    /// The note that each key of the source has become.
    by_key: FxHashMap<&'a str, Earlier>,
    files: Vec<(&'a Checked, NotePath, Vec<u8>)>,
    /// The pieces of files among them, by id.
    rules: FxHashMap<String, &'a Checked>,
    /// The vault's spelling of each folder.
    directories: [String; 6],
}

impl<'a> Planner<'a> {
    pub fn new(view: &'a View<'a>, request: &Import, report: Imported) -> QueryResult<Self> {
        let directories = Folder::ALL.map(|folder| view.store.vault.directory(folder));
        Ok(Self {
            view,
            confirms: request.confirm,
            known: Known::read(view)?,
            report,
            by_key: FxHashMap::default(),
            files: Vec::new(),
            rules: FxHashMap::default(),
            directories,
        })
    }

    pub fn plan(mut self, records: &'a [Checked]) -> QueryResult<(Imported, Vec<Change>)> {
        for checked in records {
            match self.take(checked) {
                Ok(note) => self.by_key.extend(checked.record.key.as_deref().zip(note)),
                Err(error) => self.report.problems.push(refusal(&checked.place, &error)),
            }
        }
        // A record may name one that comes after it, so links are written last.
        let linked =
            |(Checked { record, audience, .. }, path, bytes): (&Checked, NotePath, Vec<u8>)| {
                let in_scope = |key: &Option<String>| {
                    self.by_key.get(key.as_deref()?).filter(|note| note.audience.is_same(audience))
                };
                let links =
                    [("supersedes", &record.supersedes), ("superseded_by", &record.superseded_by)];
                let keys: Vec<_> = links
                    .into_iter()
                    .filter_map(|(name, key)| Some((name, link(in_scope(key)?))))
                    .collect();
                let bytes =
                    if keys.is_empty() { bytes } else { note::set_keys(&path, &bytes, &keys)? };
                Ok(Change::create(path, bytes))
            };
        let changes = self.files.into_iter().map(linked).collect::<Result<_>>()?;
        Ok((self.report, changes))
    }

    /// Plans the record's note, unless the vault has one for it.
    fn take(&mut self, checked: &'a Checked) -> Result<Option<Earlier>> {
        let Checked { record, audience, identity, .. } = checked;
        let is_retired = record.status.is_some_and(|status| status != Status::Candidate);
        let earlier = self.known.made_from(identity);
        if earlier.is_some() || record.own.as_ref().is_some_and(|(id, _)| self.known.has_id(id)) {
            self.report.already_imported += 1;
            return Ok(earlier.cloned());
        }
        let (arrival, words) = (self.decide(checked), Words::of(visible(&record.text)));
        if let Some(same) = self
            .known
            .saying(&arrival.title, &words, audience, is_retired)
            .filter(|same| record.own.is_none() && !self.is_under_another_heading(checked, same))
        {
            self.report.duplicates += 1;
            return Ok(Some(same.clone()));
        }
        let path = self.free_path(&arrival);
        let (bytes, parsed) = arrival.file(&path)?;
        let note = self.known.add(&parsed.note, words);
        self.report.problems.extend(checked.warnings.iter().cloned());
        self.report.added.push(ImportedNote {
            id: arrival.id,
            status: arrival.status,
            title: parsed.note.title,
            path: path.to_string(),
        });
        self.rules.extend(record.key.is_none().then(|| (note.id.clone(), checked)));
        self.files.push((checked, path, bytes));
        Ok(Some(note))
    }

    /// One file may well give the same rule for two things.
    fn is_under_another_heading(&self, checked: &Checked, same: &Earlier) -> bool {
        self.rules.get(&same.id).is_some_and(|first| {
            first.place.is_in_file_of(&checked.place)
                && first.record.text == checked.record.text
                && first.record.title != checked.record.title
        })
    }

    fn decide(&self, checked: &'a Checked) -> Arrival<'a> {
        let Checked { record, audience, identity, .. } = checked;
        let now = self.view.store.clock.now();
        let created = record.created.or(record.updated).unwrap_or(now);
        let note_type = match record.note_type {
            Some(NoteType::Project) if audience.scope == Scope::Global => NoteType::Learning,
            Some(NoteType::Reference) | None => NoteType::Learning,
            Some(stated) => stated,
        };
        // The earlier note may have been edited here, so a person decides whether it is replaced.
        let outdated = self.known.outdated_by(checked).filter(|_| record.status.is_none());
        let in_force =
            if self.confirms && outdated.is_none() { Status::Active } else { Status::Candidate };
        let status = record.status.unwrap_or(in_force);
        let title = record
            .title
            .as_deref()
            .map(|title| one_line(&secrets::redact(title)))
            .filter(|title| !title.is_empty());
        let (id, keys) = match &record.own {
            Some((id, _)) => (id.clone(), Vec::new()),
            None => (
                new_id(note_type, created, self.known.free_ending(identity)),
                vec![
                    (IMPORTED_FROM, text_value(&identity.origin)),
                    ("supersedes", outdated.and_then(link)),
                    ("confirmed", text_value(now.date_time()).filter(|_| status == Status::Active)),
                ],
            ),
        };
        let title = title.map_or_else(
            || default_title(&record.text),
            |title| first_chars(&title, 1000).to_owned(),
        );
        Arrival { record, id, title, note_type, audience, status, created, keys }
    }

    /// The note's own path or name if that is free, so that links to it hold, or else a new one.
    fn free_path(&self, arrival: &Arrival) -> NotePath {
        let (record, vault) = (arrival.record, &self.view.store.vault);
        let spelled = |folder| {
            Folder::ALL
                .iter()
                .zip(&self.directories)
                .find(|(ours, _)| **ours == folder)
                .map(|(_, name)| name.clone())
                .unwrap_or_default()
        };
        let directory = match arrival.status {
            Status::Candidate => spelled(Folder::Inbox),
            Status::Rejected => vault.rejected_directory(),
            _ => spelled(Folder::of(arrival.note_type)),
        };
        let own = record
            .own
            .as_ref()
            .map(|(_, path)| path)
            .filter(|path| is_memory_path(path) && secrets::find(path).is_empty());
        let own = own.map(|path| NotePath::new(path)).filter(|path| path.stem() != path.name());
        let is_moved = record.status.is_none() && !self.confirms;
        let in_place = own.as_ref().filter(|_| !is_moved).and_then(|path| {
            Some(NotePath::join(&spelled(path.folder()?), path.as_str().split_once('/')?.1))
        });
        let is_usable = |stem: &&str| {
            is_portable_stem(stem) && !self.known.has_stem(stem) && secrets::find(stem).is_empty()
        };
        let kept =
            own.as_ref().map(NotePath::stem).or(record.file_stem.as_deref()).filter(is_usable);
        let made =
            file_stem(&arrival.created.date(), &arrival.title, &slug(id_ending(&arrival.id)));
        let stems = kept
            .map(str::to_owned)
            .into_iter()
            .chain([made.clone()])
            .chain((2..).map(|number| format!("{made}-{number}")));
        let is_free = |path: &NotePath| {
            !self.known.has_path(path) && vault.absolute(path).symlink_metadata().is_err()
        };
        let mut paths = in_place
            .into_iter()
            .chain(stems.map(|stem| NotePath::join(&directory, &format!("{stem}.md"))));
        paths.find(is_free).unwrap_or_else(|| NotePath::new(&made))
    }
}

/// A name that holds the id's ending is unique; any other may not stay so.
fn link(note: &Earlier) -> Option<NewValue> {
    list_value([link_to(&note.path, &note.id, note.path.stem().ends_with(id_ending(&note.id)))])
}
