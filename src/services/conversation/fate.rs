//! What became of a note at one hook.

use crate::base::words::word_enum;

word_enum! {
    /// Why an agent was, or was not, given a note.
    pub enum Fate ("fate") {
        /// It was given in full.
        Given = "given",
        /// It was a doubtful match, and was named in one line.
        Pointer = "pointer",
        /// The conversation had it already.
        AlreadyGiven = "already_given",
        /// There was no room for it.
        OverBudget = "over_budget",
        /// It shares too little with the prompt, or other notes share more.
        BelowGate = "below_gate",
        /// It shares nothing with the prompt.
        NoMatch = "no_match",
        /// It is not confirmed, or no longer holds.
        Inactive = "inactive",
        /// Its `expires` date has come.
        Expired = "expired",
        /// It belongs to another scope or owner.
        OtherScope = "other_scope",
        /// It is reference or an old summary, which a prompt is never given.
        SearchOnly = "search_only",
        /// It waits for one of its files, commands or errors.
        AtAction = "at_action",
        /// Its guard stopped a call.
        Stopped = "stopped",
        /// The file that it came from has a new wording of its rule.
        Reworded = "reworded",
        /// The host loads the file that holds its rule, so the brief leaves it out.
        LoadedByHost = "loaded_by_host",
    }
}

impl Fate {
    /// The same in a few plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Pointer => "given as a pointer",
            Self::AlreadyGiven => "already given",
            Self::OverBudget => "over budget",
            Self::BelowGate => "below the gate",
            Self::NoMatch => "no match",
            Self::Inactive => "inactive",
            Self::Expired => "expired",
            Self::OtherScope => "other scope",
            Self::SearchOnly => "found only by a search",
            Self::AtAction => "given when it applies",
            Self::Stopped => "stopped the call",
            Self::Reworded => "withheld",
            Self::LoadedByHost => "loaded by the host",
        }
    }
}
