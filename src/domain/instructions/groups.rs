//! Decides which neighbouring blocks, and which items of a list, must stay together.
//!
//! Keeping too much together only makes a longer note, and keeping too little changes a rule. So
//! every doubt is settled by joining.

use std::ops::Range;

use super::{
    blocks::{Block, BlockKind},
    phrases::{
        announces, continues, ends_a_sentence, ends_with_colon, is_bare_label, is_label,
        is_left_open, leads_into_warning, points_back, points_forward, warns, word_count,
    },
};

/// Up to this many bytes, text that may belong together is kept as one note.
pub const KEPT_WHOLE_BYTES: usize = 1500;
/// The longest sentence that is repeated above each of the rules that it governs.
pub const LONGEST_LABEL: usize = 300;

/// Divides the blocks under one heading into runs that belong together.
pub fn groups<'a>(text: &str, blocks: &'a [Block]) -> Vec<&'a [Block]> {
    let mut starts: Vec<usize> = Vec::new();
    for (position, block) in blocks.iter().enumerate() {
        let source = &text[block.span.clone()];
        let Some(&start) = starts.last() else {
            starts.push(position);
            continue;
        };
        let is_prose = matches!(block.kind, BlockKind::Paragraph | BlockKind::Quote);
        let is_short_so_far = block.span.start - blocks[0].span.start <= 2 * KEPT_WHOLE_BYTES;
        if is_prose && points_back(source) {
            if is_short_so_far {
                starts.truncate(1);
            }
        } else if !joins(text, &blocks[start..position], block, blocks.get(position + 1)) {
            starts.push(position);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([blocks.len()]);
    starts.iter().zip(ends).map(|(start, end)| &blocks[*start..end]).collect()
}

/// Whether `block` belongs to the `group` before it.
fn joins(text: &str, group: &[Block], block: &Block, next: Option<&Block>) -> bool {
    let source = |block: &Block| &text[block.span.clone()];
    let is_prose = |block: &Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Quote);
    let is_labelling = |block: &Block| is_prose(block) && is_label(source(block));
    let Some(last) = group.last() else { return false };
    let is_led_into = ends_with_colon(source(last)) || is_labelling(last);
    let is_after_wrapper = matches!(last.kind, BlockKind::Wrapper { .. });
    if is_still_warned_of(text, group, block) {
        return true;
    }
    match &block.kind {
        BlockKind::Wrapper { label, .. } => {
            is_led_into || (!is_after_wrapper && points_forward(source(last))) || is_example(label)
        }
        BlockKind::Bullets(_) | BlockKind::Steps => !is_after_wrapper,
        BlockKind::Paragraph => {
            let is_all_verbatim =
                group.iter().all(|block| matches!(block.kind, BlockKind::Verbatim));
            let is_caption = is_labelling(block)
                && next.is_some_and(|next| matches!(next.kind, BlockKind::Verbatim));
            // A label over paragraphs holds until the next label, as nothing else shows its end.
            let is_under_label = !is_labelling(block)
                && (is_labelling(&group[0]) || ends_with_colon(source(&group[0])))
                && group.get(1).is_some_and(is_prose);
            is_led_into
                || is_all_verbatim
                || is_caption
                || is_under_label
                || continues(source(block))
        }
        _ => true,
    }
}

/// Whether `group` has a lead such as `**Never**` that may still govern `block`. Nothing shows where
/// it ends but a label of its own rank.
fn is_still_warned_of(text: &str, group: &[Block], block: &Block) -> bool {
    const MOST_SEARCHED: usize = 200;
    let source = |block: &Block| text[block.span.clone()].trim();
    let recent = &group[group.len().saturating_sub(MOST_SEARCHED)..];
    let is_lead = |block: &Block| {
        !matches!(block.kind, BlockKind::Bullets(_) | BlockKind::Steps)
            && leads_into_warning(source(block))
    };
    let Some(position) = recent.iter().rposition(is_lead) else { return false };
    let next = source(block);
    if !matches!(block.kind, BlockKind::Paragraph) || !(is_label(next) || ends_with_colon(next)) {
        return true;
    }
    let has_labels_under_it = recent
        .get(position + 1)
        .is_some_and(|under| matches!(under.kind, BlockKind::Paragraph) && is_label(source(under)));
    let is_bold = |text: &str| text.ends_with("**") || text.ends_with("**:");
    let ranks_lower = has_labels_under_it || (is_bold(source(&recent[position])) && !is_bold(next));
    ranks_lower && !is_bare_label(next) && !warns(next)
}

/// Whether an item, or its last line, is a label for the items after it.
fn labels_the_next_items(item: &str) -> bool {
    let last_line = item.lines().last().unwrap_or_default().trim();
    if item.contains('\n') {
        return is_bare_label(last_line) || (ends_with_colon(last_line) && warns(last_line));
    }
    ends_with_colon(item)
        || (item.starts_with("**") && is_label(item))
        || is_bare_label(item)
        || (warns(item) && announces(item))
}

fn is_example(label: &str) -> bool {
    label.to_lowercase().contains("example")
}

/// Divides a list into the runs of items that can each stand as a rule, under `lead` if the list has
/// one. Returns `None` if the list is one note.
pub fn item_groups(
    text: &str,
    lead: Option<&str>,
    heading: Option<&str>,
    items: &[Range<usize>],
) -> Option<Vec<Range<usize>>> {
    let sources: Vec<String> =
        items.iter().map(|item| without_bullet(&text[item.clone()])).collect();
    let is_short = sources.iter().map(String::len).sum::<usize>() <= KEPT_WHOLE_BYTES;
    let mostly = |test: &dyn Fn(&str) -> bool| {
        sources.iter().filter(|source| test(source)).count() * 2 > sources.len()
    };
    if items.len() > 1 && (mostly(&is_bare_word) || (is_short && mostly(&is_entry))) {
        return None;
    }
    if sources.iter().any(|source| points_back(source)) && is_short {
        return None;
    }
    if lead.or(heading).is_some_and(is_left_open) {
        return None;
    }
    if let Some(lead) = lead {
        let items_finish_it = mostly(&|source| source.starts_with(char::is_lowercase));
        let stands_alone = is_label(lead) || (ends_a_sentence(lead) && !points_forward(lead));
        let is_worth_repeating = lead.len() <= LONGEST_LABEL / 2 && stands_alone;
        if items_finish_it || lead.len() > LONGEST_LABEL || (is_short && !is_worth_repeating) {
            return None;
        }
    }

    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut is_under_label = false;
    for (item, source) in items.iter().zip(&sources) {
        let labels_the_next = labels_the_next_items(source);
        match runs.last_mut() {
            Some(run)
                if continues(source)
                    || (is_under_label && (!labels_the_next || source.contains('\n'))) =>
            {
                run.end = item.end;
            }
            _ => runs.push(item.clone()),
        }
        is_under_label |= labels_the_next;
    }
    Some(runs)
}

/// Whether an item is a single word, such as the name of a label.
fn is_bare_word(item: &str) -> bool {
    let is_one_span =
        item.matches('`').count() == 2 && item.starts_with('`') && item.ends_with('`');
    !item.starts_with('@') && (word_count(item) <= 1 || is_one_span)
}

/// Whether an item is an entry of a directory, such as "`src/` - the code" or "Node: 20".
fn is_entry(item: &str) -> bool {
    let Some((name, meaning)) = [": ", "：", ":** ", " - ", " – ", " — ", " → "]
        .iter()
        .find_map(|mark| item.split_once(mark))
    else {
        return false;
    };
    let is_code_or_link = name.trim_start_matches('*').starts_with(['`', '[']);
    word_count(name) <= 3 && (is_code_or_link || word_count(meaning) <= 3)
}

/// Returns a list item's text without its bullet and the indentation that goes with it.
pub fn without_bullet(item: &str) -> String {
    let bulleted = item.trim_start();
    let text = bulleted.strip_prefix(['-', '*', '+']).unwrap_or(bulleted);
    let text = text.trim_start_matches([' ', '\t']);
    let indent = item.len() - text.len();
    let mut lines = Vec::new();
    for line in text.trim_end().lines() {
        let spaces = line.len() - line.trim_start_matches([' ', '\t']).len();
        lines.push(&line[spaces.min(indent)..]);
    }
    lines.join("\n")
}
