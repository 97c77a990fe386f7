//! Finds the explicit dates in a query: `8 May 2023`, `May 2023`, `2023-05-08`, `2023年5月`.

use std::ops::Range;

use crate::base::clock::Moment;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Returns, for each date in `text`, the time in which a note about it was probably written. That
/// is from the day before until a week after, as people record things a little late.
pub fn periods(text: &str) -> Vec<Range<Moment>> {
    let text = text.to_lowercase();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (0..words.len()).filter_map(|at| period(&words, at)).collect()
}

/// Returns the period of the date whose year is the word at `at`.
fn period(words: &[&str], at: usize) -> Option<Range<Moment>> {
    let year = words[at].parse().ok().filter(|year| (1970..2200).contains(year))?;
    let word = |offset: isize| words.get(at.checked_add_signed(offset)?).copied();
    let month = |offset| word(offset).and_then(month_named);
    let number = |offset| word(offset).and_then(ordinal);
    let (month, day) = match (month(-2), month(-1)) {
        (_, Some(month)) => (month, number(if word(-2) == Some("of") { -3 } else { -2 })),
        (Some(month), None) => (month, number(-1)),
        (None, None) => match number(1).filter(|month| *month <= 12) {
            Some(month) => (month, number(2)),
            None => return Some(Moment::of_day(year, 1, 1)?..Moment::of_day(year + 1, 1, 1)?),
        },
    };
    let start = Moment::of_day(year, month, day.unwrap_or(1))?;
    Some(if day.is_some() {
        start.plus_days(-1)..start.plus_days(8)
    } else {
        start..start.plus_days(37)
    })
}

/// Returns the number of the month whose name starts with `word`, which needs three letters.
pub(super) fn month_named(word: &str) -> Option<i8> {
    let position = MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(word))?;
    i8::try_from(position + 1).ok()
}

/// Reads a day of the month, such as `8` or `8th`.
fn ordinal(word: &str) -> Option<i8> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
    digits.unwrap_or(word).parse().ok().filter(|day| (1..=31).contains(day))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_days_months_and_years() {
        let span = |text| {
            let found = periods(text);
            found.iter().map(|p| format!("{} {}", p.start.date(), p.end.date())).collect::<String>()
        };
        for day in
            ["on 8 May, 2023?", "May 8th 2023", "8th of May 2023", "2023-05-08", "2023年5月8日"]
        {
            assert_eq!(span(day), "2023-05-07 2023-05-16", "{day}");
        }
        assert_eq!(span("in Feb 2023"), "2023-02-01 2023-03-10");
        assert_eq!(span("during 2023"), "2023-01-01 2024-01-01");
        assert_eq!(span("port 8080 may be 12"), "");
    }
}
