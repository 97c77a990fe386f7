//! Writes values so that every YAML reader takes them as they were meant.

use super::NewValue;

/// `key: value` in Obsidian's style, without the last line end.
pub fn entry_text(key: &str, value: &NewValue, ascii_only: bool) -> String {
    match value {
        NewValue::Text(text) => format!("{key}: {}", scalar(text, ascii_only)),
        NewValue::Literal(literal) => format!("{key}: {literal}"),
        NewValue::List(items) if items.is_empty() => format!("{key}: []"),
        NewValue::List(items) => items.iter().fold(format!("{key}:"), |text, item| {
            format!("{text}\n  - {}", scalar(item, ascii_only))
        }),
    }
}

/// `text` on one line, quoted unless it is plainly a word or a sentence. With `ascii_only`, other
/// characters are escaped, for a file whose encoding lacks them.
pub fn scalar(text: &str, ascii_only: bool) -> String {
    let is_safe =
        |c: char| (c.is_alphanumeric() && (c.is_ascii() || !ascii_only)) || " -_./".contains(c);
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
        match u32::from(c) {
            _ if c == '"' || c == '\\' => quoted.extend(['\\', c]),
            _ if !c.is_control() && !is_special && (c.is_ascii() || !ascii_only) => quoted.push(c),
            code @ ..=0xffff => quoted.push_str(&format!("\\u{code:04x}")),
            code => quoted.push_str(&format!("\\U{code:08x}")),
        }
    }
    quoted + "\""
}
