//! The row of choices under a note. An input method swallows letters, so arrows and Enter do it all
//! too.

use console::{Key, Term, style};

use super::rival;
use crate::{
    doors::cli::table::{clipped, terminal_width},
    memory::{QueueItem, Waiting},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Confirm,
    Replace,
    Reject,
    Edit,
    Scope,
    Merge,
    Skip,
    Undo,
    Quit,
}

pub fn choose(term: &Term, item: &QueueItem) -> Action {
    let choices = choices(item);
    // A flagged note is not confirmed by one Enter too many.
    let first = if item.flags.is_empty() { Action::Confirm } else { Action::Skip };
    let mut at = choices.iter().position(|(action, ..)| *action == first).unwrap_or(0);
    let action = loop {
        let label = |(place, (_, key, name)): (usize, &(Action, char, &str))| match place == at {
            true => style(format!("[{key} {name}]")).for_stderr().reverse().to_string(),
            false => format!(" {} {name} ", style(key).for_stderr().cyan().bold()),
        };
        let row = clipped(
            &choices.iter().enumerate().map(label).collect::<String>(),
            terminal_width() - 1,
        );
        let _ = term.clear_line().and_then(|()| term.write_str(&row));
        match term.read_key() {
            Ok(Key::ArrowRight | Key::ArrowDown | Key::Tab) => at = (at + 1) % choices.len(),
            Ok(Key::ArrowLeft | Key::ArrowUp | Key::BackTab) => {
                at = (at + choices.len() - 1) % choices.len()
            }
            Ok(Key::Enter) => break choices[at].0,
            Ok(Key::Escape | Key::Char('\u{4}')) | Err(_) => break Action::Quit,
            Ok(Key::Char(typed)) => {
                match choices.iter().find(|(_, key, _)| *key == typed.to_ascii_lowercase()) {
                    Some((action, ..)) => break *action,
                    None => continue,
                }
            }
            Ok(_) => {}
        }
    };
    let _ = term.write_line("");
    action
}

fn choices(item: &QueueItem) -> Vec<(Action, char, &'static str)> {
    let is_candidate = item.reason == Waiting::Candidate;
    let all = [
        (true, Action::Confirm, 'c', if is_candidate { "confirm" } else { "still true" }),
        (true, Action::Reject, 'r', if is_candidate { "reject" } else { "forget" }),
        (rival(item).is_some(), Action::Replace, 'p', "replace"),
        (true, Action::Edit, 'e', "edit"),
        (true, Action::Scope, 'o', "scope"),
        (!item.similar.is_empty(), Action::Merge, 'm', "merge"),
        (true, Action::Skip, 's', "skip"),
        (true, Action::Undo, 'u', "undo"),
        (true, Action::Quit, 'q', "quit"),
    ];
    all.into_iter()
        .filter(|(is_offered, ..)| *is_offered)
        .map(|(_, action, key, name)| (action, key, name))
        .collect()
}
