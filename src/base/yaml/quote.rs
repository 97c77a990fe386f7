//! Writes values so that every YAML reader takes them as they were meant.

/// A value to be written.
#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Text(String),
    /// A number, a checkbox or a date, written without quotes. Never a user's raw text.
    Literal(String),
    List(Vec<String>),
}

/// Writes `key: value` in Obsidian's style, without the last line end.
pub fn format_entry(key: &str, value: &NewValue) -> String {
    match value {
        NewValue::Text(text) => format!("{key}: {}", scalar(text)),
        NewValue::Literal(literal) => format!("{key}: {literal}"),
        NewValue::List(items) if items.is_empty() => format!("{key}: []"),
        NewValue::List(items) => {
            let lines: String =
                items.iter().map(|item| format!("\n  - {}", scalar(item))).collect();
            format!("{key}:{lines}")
        }
    }
}

/// Writes `text` on one line, quoted unless it is plainly a word or a sentence.
pub fn scalar(text: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || " -_./".contains(c);
    let keywords =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(is_safe)
        && !keywords.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        let is_special =
            matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        if c == '"' || c == '\\' {
            quoted.extend(['\\', c]);
        } else if c.is_control() || is_special {
            quoted.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
