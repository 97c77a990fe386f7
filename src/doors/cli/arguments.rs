//! From the process's arguments to a command.

use std::{ffi::OsString, str::FromStr};

use clap::{Command, CommandFactory, FromArgMatches, Parser};

use super::{command::Cli, help};
use crate::{base::error::Error, domain::note::Status};

/// Parses the process's arguments. As usual with clap, a request for help comes back as an error.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    // What follows `--` is text already, or another program's arguments.
    let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
    for position in 1..end {
        let is_before_command = arguments[1..position].chunks(2).all(|pair| pair[0] == "--config");
        let Some(text) = arguments[position].to_str() else { continue };
        if is_before_command && matches!(text, "-v" | "-V" | "--version") {
            arguments[position] = "version".into();
        } else if is_prose(text) {
            // Every text is trimmed, so the space only keeps this from being taken for a flag.
            arguments[position] = format!(" {text}").into();
        }
    }
    restore_quotes(&mut arguments, end);
    if let Some(cli) = parse_named_command(&arguments) {
        return Ok(cli);
    }
    match Cli::try_parse_from(&arguments) {
        Err(stop) if help::is_main_help(&stop) => {
            let with_headings = help::parser_with_headings().try_get_matches_from(&arguments);
            Err(with_headings.err().unwrap_or(stop))
        }
        parsed => parsed,
    }
}

/// Parses sound arguments that start with a command's name, with a parser that has only that
/// command. The whole one copies the shared flags into each, so it is kept for help and errors.
fn parse_named_command(arguments: &[OsString]) -> Option<Cli> {
    let whole = Cli::command();
    let named = whole.find_subcommand(arguments.get(1)?)?;
    let parser = Command::new("mam").args(whole.get_arguments()).subcommand(named);
    Cli::from_arg_matches_mut(&mut parser.try_get_matches_from(arguments).ok()?).ok()
}

/// Puts a double quote for each of the marks that a `--quote` before `end` names.
fn restore_quotes(arguments: &mut [OsString], end: usize) {
    let Some(mark) = quote_mark(&arguments[..end]) else { return };
    for argument in arguments.iter_mut().skip(1) {
        if let Some(text) = argument.to_str() {
            *argument = text.replace(&mark, "\"").into();
        }
    }
}

/// The value of `--quote`, unless it is empty.
fn quote_mark(arguments: &[OsString]) -> Option<String> {
    for (position, argument) in arguments.iter().enumerate() {
        let mark = match argument.to_str() {
            Some("--quote") => arguments.get(position + 1).and_then(|next| next.to_str()),
            Some(other) => other.strip_prefix("--quote="),
            None => None,
        };
        if let Some(mark) = mark.filter(|mark| !mark.is_empty()) {
            return Some(mark.to_owned());
        }
    }
    None
}

/// Whether an argument that starts with a dash is text, as `- first point` and `--force is banned`
/// are.
fn is_prose(argument: &str) -> bool {
    let name = argument.split('=').next().unwrap_or_default();
    name.starts_with('-') && name.contains(|c: char| c.is_whitespace() || !c.is_ascii())
}

/// Parses one of the library's words, with its hint in the message.
pub fn word<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|error: Error| error.hint().map_or_else(|| error.to_string(), str::to_owned))
}

/// A value of `--status`: one status, or all of them.
#[derive(Clone)]
pub struct StatusFilter(pub Vec<Status>);

impl FromStr for StatusFilter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Status::meant_by(text).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_parser() -> clap::Command {
        let mut parser = Cli::command().disable_help_subcommand(true);
        parser.build();
        parser
    }

    #[test]
    fn every_command_is_marked_allow_or_ask() {
        let root = built_parser();
        let mut commands = Vec::new();
        for command in root.get_subcommands() {
            if !command.has_subcommands() {
                commands.push(command.get_name().to_owned());
            }
            for inner in command.get_subcommands() {
                commands.push(format!("{} {}", command.get_name(), inner.get_name()));
            }
        }
        let mut marked: Vec<&str> =
            crate::machine::hosts::COMMANDS.iter().map(|(name, _)| *name).collect();
        commands.sort();
        marked.sort();
        assert_eq!(commands, marked);
    }

    #[test]
    fn from_encoding_goes_with_no_other_change() {
        let edit = |more: &[&str]| {
            let words = ["mam", "edit", "3fa9c1d7", "--from-encoding", "gbk"];
            parse(words.iter().chain(more).map(Into::into).collect())
        };
        assert!(edit(&["--json"]).is_ok());
        for change in ["--text=new", "--tag=ci", "--remove-tag=ci", "--obsidian"] {
            let refusal = edit(&[change]).err().unwrap();
            assert_eq!(refusal.kind(), clap::error::ErrorKind::ArgumentConflict);
        }
    }

    #[test]
    fn every_command_has_an_example_and_takes_underscores() {
        Cli::command().debug_assert();
        for command in built_parser().get_subcommands() {
            assert!(
                command
                    .get_after_help()
                    .unwrap()
                    .to_string()
                    .contains(&format!("mam {}", command.get_name()))
            );
            for flag in command
                .get_arguments()
                .filter(|flag| flag.get_long().is_some_and(|long| long.contains('-')))
            {
                assert_eq!(
                    flag.get_all_aliases().unwrap(),
                    [flag.get_long().unwrap().replace('-', "_")]
                );
            }
        }
    }
}
