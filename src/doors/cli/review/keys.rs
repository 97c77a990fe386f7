//! The row of choices under a note. An input method swallows letters, so the arrows and Enter can
//! make every choice too.

use console::{Key, Term, style};

use crate::{
    doors::cli::table::{clipped, terminal_width},
    memory::{QueueItem, ReviewAction},
};

/// What the person asks for with a key.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyCommand {
    /// One of the actions on the note's card.
    Decide(ReviewAction),
    Edit,
    ChangeScope,
    Skip,
    Undo,
    Quit,
}

/// One entry of the row: a command, its letter and its label.
type Binding = (KeyCommand, char, &'static str);

/// Every entry, in the order of the row. A decision is offered only if the card allows it.
const BINDINGS: [Binding; 12] = [
    (KeyCommand::Decide(ReviewAction::Confirm), 'c', "confirm"),
    (KeyCommand::Decide(ReviewAction::Reaffirm), 'c', "still true"),
    (KeyCommand::Decide(ReviewAction::ConfirmAndShare), 't', "confirm and share"),
    (KeyCommand::Decide(ReviewAction::Reject), 'r', "reject"),
    (KeyCommand::Decide(ReviewAction::Forget), 'r', "forget"),
    (KeyCommand::Decide(ReviewAction::Replace), 'p', "replace"),
    (KeyCommand::Edit, 'e', "edit"),
    (KeyCommand::ChangeScope, 'o', "scope"),
    (KeyCommand::Decide(ReviewAction::Merge), 'm', "merge"),
    (KeyCommand::Skip, 's', "skip"),
    (KeyCommand::Undo, 'u', "undo"),
    (KeyCommand::Quit, 'q', "quit"),
];

/// What Ctrl-D sends.
const END_OF_INPUT: char = '\u{4}';

/// Draws the row for a note, and waits until the person has chosen from it.
pub fn choose(term: &Term, item: &QueueItem) -> KeyCommand {
    let offered = offered_bindings(item);
    let mut selected = 0;
    // A flagged note is not confirmed by one Enter too many.
    if !item.flags.is_empty() {
        let skip = offered.iter().position(|(command, ..)| *command == KeyCommand::Skip);
        selected = skip.unwrap_or(0);
    }
    let command = loop {
        let _ = term.clear_line().and_then(|()| term.write_str(&row(&offered, selected)));
        match term.read_key() {
            Ok(Key::ArrowRight | Key::ArrowDown | Key::Tab) => {
                selected = (selected + 1) % offered.len();
            }
            Ok(Key::ArrowLeft | Key::ArrowUp | Key::BackTab) => {
                selected = (selected + offered.len() - 1) % offered.len();
            }
            Ok(Key::Enter) => break offered[selected].0,
            Ok(Key::Escape | Key::Char(END_OF_INPUT)) | Err(_) => break KeyCommand::Quit,
            Ok(Key::Char(typed)) => {
                let typed = typed.to_ascii_lowercase();
                if let Some((command, ..)) = offered.iter().find(|(_, key, _)| *key == typed) {
                    break *command;
                }
            }
            Ok(_) => {}
        }
    };
    let _ = term.write_line("");
    command
}

fn offered_bindings(item: &QueueItem) -> Vec<Binding> {
    let is_offered = |(command, ..): &Binding| match command {
        KeyCommand::Decide(action) => item.actions.iter().any(|choice| choice.action == *action),
        _ => true,
    };
    BINDINGS.into_iter().filter(is_offered).collect()
}

/// Draws the entries on one line that fits the terminal, with the `selected` one reversed.
fn row(offered: &[Binding], selected: usize) -> String {
    let mut row = String::new();
    for (place, (_, key, label)) in offered.iter().enumerate() {
        if place == selected {
            row += &style(format!("[{key} {label}]")).for_stderr().reverse().to_string();
        } else {
            row += &format!(" {} {label} ", style(key).for_stderr().cyan().bold());
        }
    }
    clipped(&row, terminal_width() - 1)
}
