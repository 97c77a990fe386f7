//! Three-way merges of one value and of a text's lines.

use similar::TextMerge;

/// Returns the value that one side changed, or that both agree on. Returns `None` if they changed
/// it differently.
pub fn pick<T: PartialEq>(base: T, first: T, second: T) -> Option<T> {
    if first == base {
        Some(second)
    } else if second == base || second == first {
        Some(first)
    } else {
        None
    }
}

/// Returns the text with both sides' edits, and whether any clashed. Where they do, the lines are
/// those of `first`.
pub fn merge_lines(base: &str, first: &str, second: &str) -> (String, bool) {
    if let Some(text) = pick(base, first, second) {
        return (text.to_owned(), false);
    }
    // Without its line end, a last line would seem changed whenever one is added after it.
    let texts = [base, first, second].map(|text| {
        if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") }
    });
    let [base, first, second] =
        texts.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut merged = String::new();
    let mut has_clash = false;
    for region in TextMerge::from_lines(&texts[0], &texts[1], &texts[2]).regions() {
        let base = &base[region.base_range()];
        let first = &first[region.ours_range()];
        let second = &second[region.theirs_range()];
        let lines = pick(base, first, second)
            .map(<[_]>::to_vec)
            .or_else(|| line_by_line(base, first, second));
        has_clash |= lines.is_none();
        merged.extend(lines.as_deref().unwrap_or(first).iter().copied());
    }
    (merged, has_clash)
}

/// Merges a region one line at a time, if it has as many lines on every side. Edits to neighbouring
/// lines come as one region, although no line was edited twice.
fn line_by_line<'a>(
    base: &[&'a str],
    first: &[&'a str],
    second: &[&'a str],
) -> Option<Vec<&'a str>> {
    if base.len() != first.len() || base.len() != second.len() {
        return None;
    }
    base.iter()
        .zip(first)
        .zip(second)
        .map(|((base, first), second)| pick(*base, *first, *second))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn every_new_line_is_in_one_of_the_two_merges(edits in prop::collection::vec((0..4_u8, 0..4_u8), 1..8)) {
            let side = |name: &str, edit: fn(&(u8, u8)) -> u8| -> String {
                let line = |(at, pair)| match edit(pair) {
                    0 => String::new(),
                    1 => format!("{name} {at}\n"),
                    2 => format!("base {at}\n{name} after {at}\n"),
                    _ => format!("base {at}\n"),
                };
                edits.iter().enumerate().map(line).collect()
            };
            let (base, ours, theirs) = (side("base", |_| 3), side("ours", |pair| pair.0), side("theirs", |pair| pair.1));
            let (kept, has_clash) = merge_lines(&base, &ours, &theirs);
            let spare = if has_clash { merge_lines(&base, &theirs, &ours).0 } else { String::new() };
            for line in ours.lines().chain(theirs.lines()).filter(|line| !line.starts_with("base")) {
                prop_assert!(kept.contains(line) || spare.contains(line), "{line} is lost");
            }
        }
    }
}
