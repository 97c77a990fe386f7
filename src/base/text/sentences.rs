//! Cuts text into sentences.

/// Splits `text` into its sentences and lines, in order and without gaps.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let is_end = match c {
            '\n' | '。' | '！' | '？' | '；' => true,
            '.' | '!' | '?' | ';' => {
                text[end..].starts_with(' ')
                    && !["e.g.", "i.e."].iter().any(|short| text[..end].ends_with(short))
            }
            _ => false,
        };
        if is_end {
            sentences.push(&text[start..end]);
            start = end;
        }
    }
    if start < text.len() {
        sentences.push(&text[start..]);
    }
    sentences
}
