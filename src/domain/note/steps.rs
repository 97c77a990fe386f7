//! Numbered lines, which make a note a procedure.

/// Splits a line such as `2. Run the tests` into its number and the text after the mark. The mark
/// may also be `)` or `、`.
pub fn numbered_step(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &line[..line.len() - rest.len()];
    if digits.is_empty() {
        return None;
    }
    let step = rest.strip_prefix(". ").or_else(|| rest.strip_prefix([')', '、']))?;
    Some((digits.parse().unwrap_or(usize::MAX), step))
}

/// Tells whether a text has a numbered list: a step 1 and a step 2, without leading zeros.
pub fn has_steps(text: &str) -> bool {
    let has_step = |wanted: usize| {
        text.lines().any(|line| {
            numbered_step(line).is_some_and(|(number, _)| number == wanted)
                && !line.trim_start().starts_with('0')
        })
    };
    has_step(1) && has_step(2)
}
