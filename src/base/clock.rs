//! The time, and dates as people write them.

use jiff::{Timestamp, civil, tz::TimeZone};

const DAY: i64 = 86_400_000;

/// Where a [`Memory`](crate::Memory) gets the time from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Clock {
    /// The system's clock and time zone.
    #[default]
    System,
    /// A clock that stands still, in UTC.
    Fixed(std::time::SystemTime),
}

impl Clock {
    pub(crate) fn now(self) -> Moment {
        Moment::of(match self {
            Self::System => std::time::SystemTime::now(),
            Self::Fixed(time) => time,
        })
    }

    /// The date on the user's calendar, as [`Moment::parse`] would read it.
    pub(crate) fn today(self) -> Moment {
        Moment((self.now().0 + self.offset()).div_euclid(DAY) * DAY)
    }

    /// How many milliseconds the user's time is ahead of UTC.
    pub(crate) fn offset(self) -> i64 {
        match self {
            Self::System => {
                i64::from(TimeZone::system().to_offset(self.now().timestamp()).seconds()) * 1000
            }
            Self::Fixed(_) => 0,
        }
    }
}

/// Milliseconds since 1970.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub(crate) struct Moment(pub i64);

impl Moment {
    pub fn of(time: std::time::SystemTime) -> Self {
        Self(Timestamp::try_from(time).map_or(0, |time| time.as_millisecond()))
    }

    /// Reads a date or a date-time. One without an offset is taken as UTC, so that a vault sorts
    /// the same on every machine.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Ok(time) = text.parse::<Timestamp>() {
            return Some(Self(time.as_millisecond()));
        }
        text.parse().ok().and_then(Self::of_civil).or_else(|| Self::parse_day(text))
    }

    /// The calendar day that `text` names, year first, whatever time follows it.
    pub fn parse_day(text: &str) -> Option<Self> {
        let day = text.trim().split(['T', 't', ' ']).next()?.trim_end_matches('日');
        let parts: Vec<&str> = day.split(['-', '/', '.', '年', '月']).collect();
        let [year, month, day] = parts[..] else { return None };
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        Self::of_day(year, month.parse().ok()?, day.parse().ok()?)
    }

    pub fn of_day(year: i16, month: i8, day: i8) -> Option<Self> {
        Self::of_civil(civil::Date::new(year, month, day).ok()?.into())
    }

    fn of_civil(time: civil::DateTime) -> Option<Self> {
        // `9999-12-31`, a common way to say never, is just past the last time there is.
        let last = (time.year() == 9999).then_some(Timestamp::MAX);
        Some(Self(
            TimeZone::UTC.to_timestamp(time).ok().or(last)?.as_second().saturating_mul(1000)
                + i64::from(time.millisecond()),
        ))
    }

    pub fn plus_days(self, days: i64) -> Self {
        Self(self.0.saturating_add(days.saturating_mul(DAY)))
    }

    pub fn days_since(self, earlier: Self) -> f64 {
        self.0.saturating_sub(earlier.0) as f64 / DAY as f64
    }

    /// The year, the month and the day, in UTC.
    pub fn civil(self) -> (i16, i8, i8) {
        let time = TimeZone::UTC.to_datetime(self.timestamp());
        (time.year(), time.month(), time.day())
    }

    pub fn days_since_monday(self) -> i64 {
        // 1970 began on a Thursday.
        (self.0.div_euclid(DAY) + 3).rem_euclid(7)
    }

    /// `2027-02-03`, in UTC.
    pub fn date(self) -> String {
        self.timestamp().strftime("%Y-%m-%d").to_string()
    }

    /// `2027-02-03T14:05:00.250+00:00`. The fraction keeps notes of one second in order.
    pub fn date_time(self) -> String {
        self.timestamp().strftime("%Y-%m-%dT%H:%M:%S%.3f+00:00").to_string()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_dates_as_people_and_programs_write_them() {
        for (text, expected) in [
            ("2027-02-03", "2027-02-03T00:00:00.000+00:00"),
            ("2027/2/3", "2027-02-03T00:00:00.000+00:00"),
            ("2027年2月3日", "2027-02-03T00:00:00.000+00:00"),
            ("2027-02-03 14:05", "2027-02-03T14:05:00.000+00:00"),
            ("2027-02-03T14:05:06.5Z", "2027-02-03T14:05:06.500+00:00"),
            ("2027-02-03T14:05:00+08:00", "2027-02-03T06:05:00.000+00:00"),
        ] {
            assert_eq!(Moment::parse(text).unwrap().date_time(), expected);
        }
        for unclear in ["01/02/2027", "soon", "2027-13-01", ""] {
            assert_eq!(Moment::parse(unclear), None);
        }
    }
}
