//! The list of commands in `mam --help`, under headings.
//!
//! clap has one heading for all commands, so the list is made here, and only when it is asked
//! for.

use clap::{Command, CommandFactory, error::ErrorKind};

use super::command::{Cli, USAGE};

/// Each heading, with the names of its commands in the order that they are shown.
const SECTIONS: [(&str, &[&str]); 10] = [
    (
        "Everyday",
        &[
            "remember", "search", "list", "show", "edit", "forget", "review", "context", "why",
            "undo", "ui",
        ],
    ),
    (
        "Setting up",
        &["setup", "demo", "init", "install", "uninstall", "config", "model", "doctor", "status"],
    ),
    ("Deciding on notes", &["confirm", "reject", "pin", "lift", "conflicts", "resolve"]),
    (
        "Looking after the memory",
        &["tidy", "stats", "history", "project", "skill", "purge", "rebuild-index", "eval"],
    ),
    ("For teams", &["share", "check"]),
    ("Moving memory", &["import", "export", "sync", "backup", "restore"]),
    (
        "For agents and scripts",
        &["propose", "recall", "session-summary", "pending", "recover", "run", "hook", "protocol"],
    ),
    ("Serving other programs", &["mcp", "mcp-config", "serve", "token", "bot"]),
    ("In the background", &["watch", "service", "stop"]),
    ("About mam", &["version", "completions", "man", "help"]),
];

/// Whether the parser stopped in order to show the help of `mam` itself, and not of one
/// command.
pub fn is_main_help(stop: &clap::Error) -> bool {
    let is_help = matches!(
        stop.kind(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
    );
    is_help && stop.to_string().contains(USAGE)
}

/// Makes a parser whose help has the commands under headings, in place of clap's one list.
pub fn parser_with_headings() -> Command {
    let mut built = Cli::command();
    // Building adds `help` to the commands.
    built.build();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, names) in SECTIONS {
        template += &render_section(&built, heading, names);
        template += "\n";
    }
    template += "{all-args}{after-help}";
    Cli::command().mut_subcommands(|command| command.hide(true)).help_template(template)
}

/// Has clap lay out one heading with its commands, so that they wrap and are coloured as usual.
fn render_section(root: &Command, heading: &'static str, names: &[&str]) -> String {
    let mut section = Command::new("mam")
        .max_term_width(100)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .subcommand_help_heading(heading)
        .help_template("{all-args}");
    for (position, name) in names.iter().enumerate() {
        if let Some(command) = root.find_subcommand(name) {
            section = section.subcommand(command.clone().display_order(position));
        }
    }
    section.render_help().ansi().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doors::cli::arguments::parse;

    fn help_for(words: &[&str]) -> String {
        let arguments = ["mam"].iter().chain(words).map(Into::into).collect();
        parse(arguments).err().unwrap().to_string()
    }

    #[test]
    fn the_help_lists_every_visible_command_once() {
        let mut root = Cli::command();
        root.build();
        let mut visible: Vec<&str> = root
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
            .map(Command::get_name)
            .collect();
        visible.sort();

        let mut grouped: Vec<&str> =
            SECTIONS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        let help = help_for(&["--help"]);
        let listed: Vec<&str> = help
            .lines()
            .take_while(|line| *line != "Options:")
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !name.is_empty())
            .collect();
        assert_eq!(listed, grouped);
        grouped.sort();
        assert_eq!(grouped, visible);
    }

    #[test]
    fn every_way_to_the_main_help_has_the_headings() {
        for words in [&["--help"][..], &["-h"], &["help"], &[]] {
            let help = help_for(words);
            assert!(help.contains("\n\nEveryday:\n  remember "), "{help}");
            assert!(!help.contains("Commands:"), "{help}");
        }
        assert!(help_for(&["project", "--help"]).contains("\n\nCommands:\n  list "));
    }
}
