//! Cuts text into sentences.

/// The sentences and lines of `text`, in order and without gaps.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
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
    sentences.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    sentences
}
