//! The time, and dates as people write them.

use jiff::{SignedDuration, Span, Timestamp, civil, tz::TimeZone};

/// The milliseconds in a day. Moments are in UTC, where all days are of one length.
const DAY: i64 = SignedDuration::from_hours(24).as_millis() as i64;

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

    /// Returns the date on the user's calendar, as [`Moment::parse`] would read it.
    pub(crate) fn today(self) -> Moment {
        self.day_of(self.now())
    }

    /// Returns the user's date at `time`. A date that was written with no time is that date
    /// everywhere.
    pub(crate) fn day_of(self, time: Moment) -> Moment {
        if time.is_bare_date() {
            return time;
        }
        let date = self.time_zone().to_datetime(time.timestamp()).date();
        Moment::of_civil(date.into()).unwrap_or_default()
    }

    /// Reads a date or a time that the user has typed, which is in their own zone unless it names
    /// one.
    pub(crate) fn parse(self, text: &str) -> Option<TypedTime> {
        let on_calendar = Moment::parse(text)?;
        if text.trim().parse::<Timestamp>().is_ok() {
            return Some(TypedTime::exactly(on_calendar));
        }
        Some(self.in_own_zone(on_calendar))
    }

    /// Finds the moment at which the user's clock shows what a clock in UTC shows `on_calendar`.
    pub(crate) fn in_own_zone(self, on_calendar: Moment) -> TypedTime {
        let shown = TimeZone::UTC.to_datetime(on_calendar.timestamp());
        let instant =
            self.time_zone().to_timestamp(shown).map(|time| Moment(time.as_millisecond()));
        TypedTime { instant: instant.unwrap_or(on_calendar), on_calendar }
    }

    /// Returns how many milliseconds the user's time is ahead of UTC.
    pub(crate) fn offset(self) -> i64 {
        i64::from(self.time_zone().to_offset(self.now().timestamp()).seconds()) * 1000
    }

    fn time_zone(self) -> TimeZone {
        match self {
            Self::System => TimeZone::system(),
            Self::Fixed(_) => TimeZone::UTC,
        }
    }
}

/// A time that the user named, in the two forms that a note's times are compared with.
#[derive(Clone, Copy)]
pub(crate) struct TypedTime {
    pub instant: Moment,
    /// What their clock showed then, as if in UTC. A date with no time is compared with this.
    pub on_calendar: Moment,
}

impl TypedTime {
    pub fn exactly(instant: Moment) -> Self {
        Self { instant, on_calendar: instant }
    }

    /// Returns the form to compare with `time`.
    pub fn beside(self, time: Moment) -> Moment {
        if time.is_bare_date() { self.on_calendar } else { self.instant }
    }

    /// Writes [`beside`](Self::beside) as SQL, for the time in `column`.
    pub fn beside_in_sql(self, column: &str) -> String {
        format!("iif({column} % {DAY} = 0, {}, {})", self.on_calendar.0, self.instant.0)
    }

    /// Returns the millisecond before this.
    pub fn just_before(self) -> Self {
        Self { instant: Moment(self.instant.0 - 1), on_calendar: Moment(self.on_calendar.0 - 1) }
    }
}

/// A point in time, as milliseconds since 1970.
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

    /// Reads the calendar day that `text` names, year first, whatever time follows it.
    pub fn parse_day(text: &str) -> Option<Self> {
        let day = text.trim().split(['T', 't', ' ']).next()?.trim_end_matches('日');
        let parts: Vec<&str> = day.split(['-', '/', '.', '年', '月']).collect();
        let [year, month, day] = parts[..] else { return None };
        if year.len() != 4 {
            return None;
        }
        Self::of_day(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
    }

    /// Returns midnight in UTC on this date, if there is such a date.
    pub fn of_day(year: i16, month: i8, day: i8) -> Option<Self> {
        Self::of_civil(civil::Date::new(year, month, day).ok()?.into())
    }

    fn of_civil(time: civil::DateTime) -> Option<Self> {
        let timestamp = match TimeZone::UTC.to_timestamp(time) {
            Ok(timestamp) => timestamp,
            // `9999-12-31`, a common way to say never, is just past the last time there is.
            Err(_) if time.year() == 9999 => Timestamp::MAX,
            Err(_) => return None,
        };
        Some(Self(timestamp.as_second().saturating_mul(1000) + i64::from(time.millisecond())))
    }

    /// Whether it is midnight in UTC, which is how a date with no time is read.
    fn is_bare_date(self) -> bool {
        self.0 % DAY == 0
    }

    /// Moves the moment by whole days. It saturates, as `i64::MAX` stands for never.
    pub fn plus_days(self, days: i64) -> Self {
        Self(self.0.saturating_add(days.saturating_mul(DAY)))
    }

    /// Returns the days, with their fraction, that have passed since `earlier`.
    pub fn days_since(self, earlier: Self) -> f64 {
        self.0.saturating_sub(earlier.0) as f64 / DAY as f64
    }

    /// Returns the year, the month and the day, in UTC.
    pub fn civil(self) -> (i16, i8, i8) {
        let date = self.utc_date();
        (date.year(), date.month(), date.day())
    }

    /// Returns the first day of the month that lies `months_back` before this one.
    pub fn month_start(self, months_back: i64) -> Option<Self> {
        let months = Span::new().try_months(months_back).ok()?;
        Self::of_civil(self.utc_date().first_of_month().checked_sub(months).ok()?.into())
    }

    /// Returns the day of the week, from 0 for Monday to 6 for Sunday.
    pub fn days_since_monday(self) -> i64 {
        self.utc_date().weekday().to_monday_zero_offset().into()
    }

    /// Formats the date in UTC, as `2027-02-03`.
    pub fn date(self) -> String {
        self.timestamp().strftime("%Y-%m-%d").to_string()
    }

    /// Formats the moment as `2027-02-03T14:05:00.250+00:00`. The fraction keeps the notes of one
    /// second in order.
    pub fn date_time(self) -> String {
        self.timestamp().strftime("%Y-%m-%dT%H:%M:%S%.3f+00:00").to_string()
    }

    fn utc_date(self) -> civil::Date {
        TimeZone::UTC.to_datetime(self.timestamp()).date()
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
