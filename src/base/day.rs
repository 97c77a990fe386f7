//! A date on the calendar, with no time of day.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::clock::Moment;

/// A day, such as the one on which a note expires. It prints as `2027-02-03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(Moment);

impl Day {
    /// Reads a date that starts with its year, whatever time follows it.
    pub fn parse(text: &str) -> Option<Self> {
        Moment::parse_day(text).map(Self)
    }

    /// Returns the day's midnight in UTC.
    pub fn start(self) -> Moment {
        self.0
    }

    /// Tells whether the day is `today` or earlier.
    pub fn has_come(self, today: Moment) -> bool {
        self.0 <= today
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.date())
    }
}
