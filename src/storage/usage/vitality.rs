//! How alive each note is: 1 when it was last used, edited or confirmed, and half as much after
//! each half-life.

use rustc_hash::FxHashMap;

use super::{Use, all, places_for, places_of};
use crate::{
    base::clock::Moment,
    domain::note::{NoteType, StoredNote},
    storage::{store::Store, vault::Vault},
};

/// The vitality at which a note has faded, which it reaches after three half-lives.
const FADED: f64 = 0.125;

/// The record of use, added up by note and by scope.
pub struct Usage<'a> {
    vault: &'a Vault,
    half_life: f64,
    /// By id: how often, and when last.
    notes: FxHashMap<String, (usize, Moment)>,
    /// By place: the first time of each day on which it was worked in.
    days: FxHashMap<String, Vec<Moment>>,
    /// The uses that the caller may know of, oldest first.
    pub uses: Vec<(Moment, Use)>,
}

impl<'a> Usage<'a> {
    /// Reads the record and adds it up. Unless `is_all_visible`, only the uses that were made in
    /// the caller's own scopes are kept in [`uses`](Self::uses).
    pub fn read(store: &'a Store, is_all_visible: bool) -> Self {
        let mut usage = Self {
            vault: &store.vault,
            half_life: store.settings.half_life_days as f64,
            notes: FxHashMap::default(),
            days: FxHashMap::default(),
            uses: Vec::new(),
        };
        let here = places_of(&store.caller);
        for used in all(store) {
            let time = Moment(used.time);
            for id in &used.ids {
                let (count, last) = usage.notes.entry(id.clone()).or_default();
                *count += 1;
                *last = time;
            }
            for place in &used.places {
                let days = usage.days.entry(place.clone()).or_default();
                if days.last().is_none_or(|last| time.days_since(*last) >= 1.0) {
                    days.push(time);
                }
            }
            if is_all_visible || used.places == here {
                usage.uses.push((time, used));
            }
        }
        usage
    }

    /// Returns how often the note was used, and when last.
    pub fn of(&self, note: &StoredNote) -> (usize, Option<Moment>) {
        self.notes.get(note.id.as_str()).map_or((0, None), |(count, last)| (*count, Some(*last)))
    }

    /// Returns for how many days the note has gone unused while its scope was worked in. It is
    /// `None` if the note never fades, or if that scope is not worked in on this machine.
    pub fn idle_days(&self, note: &StoredNote) -> Option<f64> {
        // A guard that stops nothing for a year has still done its job.
        if note.pinned
            || !note.triggers.guard.is_off()
            || matches!(
                note.note_type,
                NoteType::Preferences | NoteType::Session | NoteType::Reference
            )
        {
            return None;
        }
        let mut most_idle: Option<f64> = None;
        for place in places_for(&note.audience()) {
            if let Some(days) = self.days.get(&place) {
                let idle = self.days_worked_since(days, self.last_renewed(note));
                most_idle = Some(most_idle.map_or(idle, |most| most.max(idle)));
            }
        }
        most_idle
    }

    /// Returns when the note was last updated, confirmed, used or saved.
    fn last_renewed(&self, note: &StoredNote) -> Moment {
        let (_, last_used) = self.of(note);
        // An editor leaves `updated` as it is, so the file's own time counts too.
        let file = self.vault.absolute(&note.note_path());
        let saved = file.metadata().and_then(|file| file.modified()).ok().map(Moment::of);
        [note.confirmed, last_used, saved].into_iter().flatten().fold(note.updated, Moment::max)
    }

    /// Adds up the time after `start` between one day of work and the next. Each gap counts for a
    /// month or one half-life at most, whichever is longer, as a long break says nothing against a
    /// project's notes.
    fn days_worked_since(&self, days_of_work: &[Moment], start: Moment) -> f64 {
        let longest_gap = self.half_life.max(31.0);
        let mut total = 0.0;
        for pair in days_of_work.windows(2) {
            total += pair[1].days_since(pair[0].max(start)).clamp(0.0, longest_gap);
        }
        total
    }

    /// Returns the note's vitality after `ahead` more days of work in which it is not used.
    pub fn vitality(&self, note: &StoredNote, ahead: f64) -> f64 {
        self.vitality_when_idle(self.idle_days(note), ahead)
    }

    /// Returns the vitality, `ahead` days of work from now, of a note that has these
    /// [`idle_days`](Self::idle_days).
    pub fn vitality_when_idle(&self, idle_days: Option<f64>, ahead: f64) -> f64 {
        idle_days.map_or(1.0, |days| (-(days + ahead) / self.half_life).exp2())
    }

    /// Whether a note that has these [`idle_days`](Self::idle_days) will have faded after `ahead`
    /// more days of work in which it is not used.
    pub fn has_faded_when_idle(&self, idle_days: Option<f64>, ahead: f64) -> bool {
        self.vitality_when_idle(idle_days, ahead) <= FADED
    }
}
