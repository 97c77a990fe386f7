//! Steps through text for the rules that find secrets.

/// How many bytes a rule may look at.
const LOOKAHEAD_BYTES: usize = 256;

/// Returns the end of the run of ASCII bytes from `start` that `belongs` accepts.
pub fn run(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let bytes = &text.as_bytes()[start..];
    start + bytes.iter().take_while(|byte| byte.is_ascii() && belongs(**byte)).count()
}

/// Returns the first bytes of `text[start..]`. Looking no further keeps the scan linear on any
/// input.
pub fn ahead(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + LOOKAHEAD_BYTES)]
}
