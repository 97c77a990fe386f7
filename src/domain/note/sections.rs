//! Divides a long body into the pieces that are ranked and given on their own.

use super::markdown::Outline;

/// The largest section. A body up to this size is one section, whatever its headings.
const SECTION_BYTES: usize = 1800;

/// Divides the body, in order and without gaps: at its headings, then at the best break in each
/// long part.
pub fn sections(body: &str, outline: &Outline) -> Vec<String> {
    let mut starts = vec![0];
    if body.len() > SECTION_BYTES {
        let mut previous_end = 0;
        for heading in &outline.headings {
            // A heading with nothing under it stays with the one that follows.
            if body
                .get(previous_end..heading.span.start)
                .is_some_and(|text| !text.trim().is_empty())
            {
                starts.push(crate::base::text::line_start(body, heading.span.start));
            }
            previous_end = heading.span.end;
        }
    }
    starts.push(body.len());
    let mut sections = Vec::new();
    for pair in starts.windows(2) {
        let mut rest = &body[pair[0]..pair[1]];
        while rest.len() > SECTION_BYTES {
            let (piece, tail) = rest.split_at(best_break(rest));
            sections.push(piece.to_owned());
            rest = tail;
        }
        sections.push(rest.to_owned());
    }
    sections
}

/// Finds the end of the last paragraph, line, sentence or word that fits in a section. The last two
/// pieces come out about equal, so that no scrap is left over.
fn best_break(text: &str) -> usize {
    let limit = text.floor_char_boundary(SECTION_BYTES.min(text.len() * 2 / 3));
    let last = |marks: &[&str]| {
        let ends = marks.iter().filter_map(|mark| Some(text[..limit].rfind(mark)? + mark.len()));
        ends.max().filter(|end| *end > limit / 3)
    };
    last(&["\n\n"])
        .or_else(|| last(&["\n"]))
        .or_else(|| last(&[". ", "? ", "! ", "。", "？", "！"]))
        .or_else(|| last(&[" ", "，", "、"]))
        .unwrap_or(limit)
}
