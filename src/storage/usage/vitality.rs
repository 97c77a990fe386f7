//! How alive each note is: 1 when it was last used, edited or confirmed, and half as much after
//! each half-life.

use rustc_hash::FxHashMap;

use super::{Use, all, places_for, places_of};
use crate::{
    base::clock::Moment,
    domain::note::{NoteType, StoredNote},
    storage::{store::Store, vault::Vault},
};

/// A note has faded after three half-lives.
const FADED: f64 = 0.125;

/// The record, added up.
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
                (*count, *last) = (*count + 1, time);
            }
            for place in &used.places {
                let days = usage.days.entry(place.clone()).or_default();
                days.extend(
                    days.last().is_none_or(|last| time.days_since(*last) >= 1.0).then_some(time),
                );
            }
            if is_all_visible || used.places == here {
                usage.uses.push((time, used));
            }
        }
        usage
    }

    /// How often the note was used, and when last.
    pub fn of(&self, note: &StoredNote) -> (usize, Option<Moment>) {
        self.notes.get(note.id.as_str()).map_or((0, None), |(count, last)| (*count, Some(*last)))
    }

    /// For how many days the note has gone unused while its scope was worked in. `None` if it never
    /// fades, or if that scope is not worked in here.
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
        let stated = std::iter::once(note.updated).chain(note.confirmed);
        // An editor leaves `updated` as it is.
        let saved =
            || self.vault.absolute(&note.note_path()).metadata()?.modified().map(Moment::of);
        let idle_in = |days: &Vec<Moment>| {
            let renewed =
                stated.clone().chain(self.of(note).1).chain(saved().ok()).max().unwrap_or_default();
            // A long break from the project says nothing against its notes.
            let gaps = days.windows(2).map(|pair| {
                pair[1].days_since(pair[0].max(renewed)).clamp(0.0, self.half_life.max(31.0))
            });
            gaps.fold(0.0, |sum, gap| sum + gap)
        };
        places_for(&note.audience())
            .iter()
            .filter_map(|place| self.days.get(place))
            .map(idle_in)
            .reduce(f64::max)
    }

    /// What it will be after `ahead` more days of work in which the note is not used.
    pub fn vitality(&self, note: &StoredNote, ahead: f64) -> f64 {
        self.idle_days(note).map_or(1.0, |days| (-(days + ahead) / self.half_life).exp2())
    }

    pub fn has_faded(&self, note: &StoredNote, ahead: f64) -> bool {
        self.vitality(note, ahead) <= FADED
    }
}
