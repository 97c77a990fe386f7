//! Trusting a repository's notes: all that it has at once, or one version at a time.

use serde::Serialize;

use crate::{
    base::error::{Error, ErrorKind, Result},
    config::identity::Checkout,
    domain::note::{Note, NotePath, Problem, version_hash},
    services::write::Flag,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
        team::TeamFolder,
    },
};

/// What trusting a checkout would cover.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrustOffer {
    /// The `.mam` folder.
    pub folder: String,
    /// The origin whose default branch would be trusted from then on.
    pub origin: Option<String>,
    /// The notes that are not trusted yet, each with the status that its header gives it.
    pub notes: Vec<OfferedNote>,
    /// How many other notes are trusted already.
    pub already_trusted: usize,
    /// The files of trusted guards that the checkout has changed or deleted, and that would end.
    pub lifted_guards: Vec<String>,
    /// The files that cannot be read, and that would stay untrusted.
    pub problems: Vec<Problem>,
}

/// One version of a repository's note.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OfferedNote {
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// Its text.
    pub body: String,
    /// What to look at twice.
    pub flags: Vec<Flag>,
    #[serde(skip)]
    bytes: Vec<u8>,
}

/// Reads what the person is asked to trust in the caller's checkout.
pub fn trust_offer(store: &Store) -> Result<TrustOffer> {
    // That takes in what has reached the default branch.
    store.read(|_| Ok(()))?;
    let team = callers_folder(store)?;
    let mut offer = TrustOffer {
        folder: team.label(),
        origin: team.checkout.project.repo.clone(),
        notes: Vec::new(),
        already_trusted: 0,
        lifted_guards: team.lacking_guards(),
        problems: Vec::new(),
    };
    for file in team.read_all() {
        let parsed = match file.parse(team.repository()) {
            Ok(parsed) => parsed,
            Err(problem) => {
                offer.problems.push(problem.in_file(&file.path));
                continue;
            }
        };
        let bytes = file.bytes.unwrap_or_default();
        if team.is_trusted_on_record(&version_hash(&file.path, &bytes)) {
            offer.already_trusted += 1;
            continue;
        }
        let body = parsed.sections.concat();
        let flags = Flag::all_in(&format!("{}\n{body}", parsed.labels.join("\n")));
        let note = store.present_for_review(parsed.note);
        offer.notes.push(OfferedNote { note, body, flags, bytes });
    }
    Ok(offer)
}

/// Trusts the caller's repository, and just the versions that the `offer` showed.
pub fn trust(store: &Store, offer: &TrustOffer) -> Result<()> {
    store.require_consent()?;
    store.write("project trust", |plan| {
        let team = callers_folder(store)?;
        if team.label() != offer.folder || team.checkout.project.repo != offer.origin {
            return Err(Error::new(
                ErrorKind::Changed,
                "the checkout is not the one that was shown",
            )
            .with_hint("look at it again with `mam project trust`")
            .into());
        }
        Ok(plan.decide_on(&team, |agreement| {
            team.renew(agreement);
            for inside in &offer.lifted_guards {
                team.decide_guard(agreement, inside, None);
            }
            for offered in &offer.notes {
                team.agree(agreement, &NotePath::new(&offered.note.path), &offered.bytes)?;
            }
            Ok(())
        })?)
    })
}

/// Ends the trust in the caller's repository, and returns whether there was any.
pub fn revoke_trust(store: &Store) -> Result<bool> {
    // It lifts the repository's guards.
    store.require_consent()?;
    store.write("project distrust", |plan| {
        let Some(change) = callers_folder(store)?.revocation()? else { return Ok(false) };
        plan.add(change);
        Ok(true)
    })
}

/// Returns the untrusted version of a repository's note, if the note's name is held by a trusted one,
/// and otherwise the note itself.
pub fn version_to_decide(view: &View, record: &Record) -> QueryResult<Record> {
    let mut waiting = view.snapshot.with_own_id(&record.note.id)?;
    waiting.retain(|other| other.note.is_untrusted());
    let is_same_note = record.note.is_kept_guard() || record.note.is_shared;
    Ok(waiting.pop().filter(|_| is_same_note).unwrap_or_else(|| record.clone()))
}

/// Records that the person accepts an untrusted version, or else turns it down. Its file stays as it
/// is.
pub fn decide_on_version(plan: &mut Plan, record: &Record, is_accepted: bool) -> Result<()> {
    let Some(team) = plan.view.team_of(&record.note) else { return Ok(()) };
    let (path, bytes) = (record.note.note_path(), plan.view.store.file_of(record)?);
    plan.decide_on(team, |agreement| {
        if is_accepted {
            return team.agree(agreement, &path, &bytes);
        }
        agreement.reject(&path, &bytes);
        Ok(())
    })
}

fn callers_folder(store: &Store) -> Result<TeamFolder> {
    store.team_folder().ok_or_else(Checkout::missing)
}
