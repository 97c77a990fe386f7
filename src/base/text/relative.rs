//! Finds the times that a query names from today: `last week`, `3 days ago`, `in May`, `上个月`.

use std::ops::Range;

use super::dates::month_named;
use crate::base::clock::Moment;

#[derive(Clone, Copy, Debug)]
enum CalendarUnit {
    Day,
    Week,
    Month,
    Year,
}

use CalendarUnit::{Day, Month, Week, Year};

/// A stretch of time that is named from today, such as `last week`.
#[derive(Clone, Copy, Debug)]
pub struct RelativeTime(Period);

#[derive(Clone, Copy, Debug)]
enum Period {
    /// The whole day, week, month or year that lies so many back.
    Back(i64, CalendarUnit),
    /// From so many ago until now.
    Since(i64, CalendarUnit),
    /// The latest month with this number.
    InMonth(i8),
    /// The latest day before today that lies so many after a Monday.
    OnWeekday(i64),
}

use Period::{Back, InMonth, OnWeekday, Since};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// The Chinese phrases that have no number. Each stands before any that it ends with.
#[rustfmt::skip]
const CHINESE_PHRASES: [(&[&str], Period); 13] = [
    (&["今天", "今日", "今早"], Back(0, Day)), (&["昨天", "昨日", "昨晚"], Back(1, Day)), (&["前天"], Back(2, Day)),
    (&["上上周", "上上个星期"], Back(2, Week)), (&["上周", "上星期", "上个星期", "上礼拜", "上个礼拜"], Back(1, Week)),
    (&["本周", "这周", "这星期", "这个星期"], Back(0, Week)), (&["上上个月"], Back(2, Month)),
    (&["上个月", "上月"], Back(1, Month)), (&["本月", "这个月"], Back(0, Month)),
    (&["今年"], Back(0, Year)), (&["去年"], Back(1, Year)), (&["前年"], Back(2, Year)),
    (&["前几天", "这几天", "最近几天"], Since(7, Day)),
];
const CHINESE_UNITS: [(&str, CalendarUnit); 6] =
    [("天", Day), ("周", Week), ("个星期", Week), ("星期", Week), ("个月", Month), ("年", Year)];

impl RelativeTime {
    /// Finds the first such time in `text`, and the words that name it.
    pub fn find(text: &str) -> Option<(Range<usize>, Self)> {
        let (span, period) = in_english(&text.to_ascii_lowercase()).or_else(|| in_chinese(text))?;
        Some((span, Self(period)))
    }

    /// Returns the days that are meant, on a calendar whose weeks start on Monday.
    pub fn days(self, today: Moment) -> Option<Range<Moment>> {
        let (_, month, day) = today.civil();
        let days =
            |start: i64, count: i64| Some(today.plus_days(start)..today.plus_days(start + count));
        let months = |back: i64, count: i64| {
            Some(today.month_start(back)?..today.month_start(back - count)?)
        };
        match self.0 {
            Back(count, Day) => days(-count, 1),
            Back(count, Week) => days(-today.days_since_monday() - 7 * count, 7),
            Back(count, Month) => months(count, 1),
            Back(count, Year) => months(i64::from(month) - 1 + 12 * count, 12),
            Since(count, Day) => days(-count, count + 1),
            Since(count, Week) => days(-7 * count, 7 * count + 1),
            Since(count, unit) => {
                let back = if matches!(unit, Year) { 12 * count } else { count };
                Some(today.month_start(back)?.plus_days(i64::from(day) - 1)..today.plus_days(1))
            }
            InMonth(named) => months(i64::from(month - named).rem_euclid(12), 1),
            OnWeekday(weekday) => {
                days(-1 - (today.days_since_monday() - weekday - 1).rem_euclid(7), 1)
            }
        }
    }
}

/// Finds the first time that lower-case `text` names in English, and the words that name it.
fn in_english(text: &str) -> Option<(Range<usize>, Period)> {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_ascii_alphanumeric() && !"_-/".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    (0..words.len()).find_map(|at| {
        let (length, period) = english_phrase(&words[at..])?;
        let last = words[at + length - 1];
        Some((offset(words[at])..offset(last) + last.len(), period))
    })
}

/// Reads the time that `words` start with, and returns how many of them name it.
fn english_phrase(words: &[&str]) -> Option<(usize, Period)> {
    match *words {
        ["day", "before", "yesterday", ..] => Some((3, Back(2, Day))),
        ["yesterday", ..] => Some((1, Back(1, Day))),
        ["today", ..] => Some((1, Back(0, Day))),
        ["last", "night", ..] => Some((2, Back(1, Day))),
        ["this", "morning", ..] => Some((2, Back(0, Day))),
        ["few", name, "ago", ..] => Some((3, Since(6, english_unit(name)?))),
        [count, name, "ago", ..] => Some((3, Back(english_number(count)?, english_unit(name)?))),
        ["last" | "past", "few", name, ..] => Some((3, Since(4, english_unit(name)?))),
        ["last" | "past", count, name, ..] if english_number(count).is_some() => {
            Some((3, Since(english_number(count)?, english_unit(name)?)))
        }
        ["last", name, ..] if WEEKDAYS.contains(&name) => {
            Some((2, OnWeekday(WEEKDAYS.iter().position(|day| *day == name)? as i64)))
        }
        ["last" | "previous", name @ ("week" | "month" | "year"), ..] => {
            Some((2, Back(1, english_unit(name)?)))
        }
        ["past", name, ..] => Some((2, Since(1, english_unit(name)?))),
        ["this", name, ..] => Some((2, Back(0, english_unit(name)?))),
        ["in", name, ..] if name.len() > 3 || name == "may" => {
            Some((2, InMonth(month_named(name)?)))
        }
        _ => None,
    }
}

fn english_unit(word: &str) -> Option<CalendarUnit> {
    match word.trim_end_matches('s') {
        "day" => Some(Day),
        "week" => Some(Week),
        "month" => Some(Month),
        "year" => Some(Year),
        _ => None,
    }
}

/// Reads a count in digits, or one up to ten as a word.
fn english_number(word: &str) -> Option<i64> {
    let names = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    if word == "a" {
        return Some(1);
    }
    match names.iter().position(|name| *name == word) {
        Some(position) => Some(position as i64 + 1),
        None => word.parse::<u16>().ok().map(i64::from),
    }
}

/// Finds the first time that `text` names in Chinese, and the words that name it.
fn in_chinese(text: &str) -> Option<(Range<usize>, Period)> {
    if text.is_ascii() {
        return None;
    }
    // Each pair has the same length in bytes, so the spans hold for the original.
    let simplified = |c: char| {
        let mut pairs = "週個這過禮幾兩".chars().zip("周个这过礼几两".chars());
        pairs.find(|(old, _)| *old == c).map_or(c, |(_, new)| new)
    };
    let text: String = text.chars().map(simplified).collect();
    text.char_indices().find_map(|(at, _)| {
        let (length, period) = chinese_phrase(&text[at..])?;
        Some((at..at + length, period))
    })
}

/// Reads the time that `text` starts with, and returns how many bytes name it.
fn chinese_phrase(text: &str) -> Option<(usize, Period)> {
    for (words, period) in CHINESE_PHRASES {
        if let Some(word) = words.iter().find(|word| text.starts_with(**word)) {
            return Some((word.len(), period));
        }
    }
    let after_since = ["最近", "过去", "近"].iter().find_map(|word| text.strip_prefix(word));
    let (count, after) = chinese_number(after_since.unwrap_or(text))?;
    if let Some(after) = after.strip_prefix('月')
        && (1..=12).contains(&count)
    {
        return Some((text.len() - after.len(), InMonth(count as i8)));
    }
    let (after, unit) =
        CHINESE_UNITS.iter().find_map(|(word, unit)| Some((after.strip_prefix(word)?, *unit)))?;
    if after_since.is_some() {
        return Some((text.len() - after.len(), Since(count, unit)));
    }
    let after = ["前", "以前", "之前"].iter().find_map(|word| after.strip_prefix(word))?;
    Some((text.len() - after.len(), Back(count, unit)))
}

/// Reads the number below 100 that `text` starts with, in digits or in characters, and returns it
/// with what follows.
fn chinese_number(text: &str) -> Option<(i64, &str)> {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let (mut number, mut end) = (0, 0);
    for c in text.chars().take(3) {
        let named = (1..)
            .zip("一二三四五六七八九".chars())
            .find(|(_, name)| *name == c)
            .map(|(digit, _)| digit);
        number = match (c, named) {
            ('0'..='9', _) => number * 10 + i64::from(c as u8 - b'0'),
            ('十', _) => number.max(1) * 10,
            ('两', _) => 2,
            (_, Some(digit)) => number + digit,
            _ => break,
        };
        end += c.len_utf8();
    }
    if end == 0 {
        return None;
    }
    Some((number, text[end..].strip_prefix(' ').unwrap_or(&text[end..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_counted_from_today_in_both_languages() {
        let wednesday = Moment::parse("2027-02-03").unwrap();
        for (phrases, expected) in [
            (&["Yesterday", "昨天", "last tuesday"][..], "2027-02-02 2027-02-03"),
            (&["last Wednesday"], "2027-01-27 2027-01-28"),
            (&["last week", "上週", "a week ago", "一周前"], "2027-01-25 2027-02-01"),
            (&["last month", "上个月", "in January", "1月"], "2027-01-01 2027-02-01"),
            (&["in May", "五月"], "2026-05-01 2026-06-01"),
            (&["12 days ago", "十二天前", "12 天前"], "2027-01-22 2027-01-23"),
            (&["past 3 days", "最近三天"], "2027-01-31 2027-02-04"),
            (&["last year", "去年"], "2026-01-01 2027-01-01"),
        ] {
            for phrase in phrases {
                let text = format!("改了啥，{phrase}?");
                let (span, time) = RelativeTime::find(&text).unwrap();
                let days = time.days(wednesday).unwrap();
                assert_eq!(
                    format!("{} {}", days.start.date(), days.end.date()),
                    expected,
                    "{phrase}"
                );
                assert_eq!(&text[span], *phrase);
            }
        }
        for text in ["the last step", "it may fail in main", "last_week_total", "保留30天"] {
            assert!(RelativeTime::find(text).is_none(), "{text}");
        }
    }
}
