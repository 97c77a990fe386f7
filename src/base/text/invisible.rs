//! Characters that a person cannot see but a model reads.

use std::borrow::Cow;

/// Removes control, zero-width, direction and tag characters. Tabs and newlines stay.
pub fn strip_invisible(text: &str) -> Cow<'_, str> {
    // A fold with no early exit is vectorised, and most text passes.
    let is_plain_ascii = text
        .bytes()
        .fold(true, |so_far, byte| so_far & (matches!(byte, b' '..=b'~') | (byte == b'\n')));
    if is_plain_ascii || !text.contains(|c| is_invisible(c) || is_joiner(c) || is_line_break(c)) {
        return text.into();
    }
    let mut visible = String::with_capacity(text.len());
    for c in text.chars() {
        if is_line_break(c) {
            visible.push('\n');
        } else if is_joiner(c) {
            // Emoji, Persian and Indic text need joiners, but never after ASCII or in long runs.
            let mut before = visible.chars().rev();
            let joins = |last: char| !last.is_ascii() && last != c;
            if before.next().is_some_and(joins)
                && !before.next().is_some_and(|c| is_joiner(c) && visible.ends_with(is_joiner))
            {
                visible.push(c);
            }
        } else if !is_invisible(c) {
            visible.push(c);
        }
    }
    visible.into()
}

/// Puts the visible text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    strip_invisible(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0f}')
}

fn is_invisible(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
            | '\u{fe00}'..='\u{fe0e}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e01ef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_go_and_emoji_stay_whole() {
        assert_eq!(strip_invisible("a\u{200b}b\u{202e}c\u{e0041}\x1b[0m\u{200d}"), "abc[0m");
        for emoji in ["👩\u{200d}💻", "❤\u{fe0f}\u{200d}🔥"] {
            assert_eq!(strip_invisible(emoji), emoji);
        }
        assert_eq!(
            strip_invisible(&format!("é{}", "\u{200c}\u{200d}".repeat(9))).chars().count(),
            3
        );
    }
}
