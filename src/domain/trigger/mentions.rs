//! Finds the paths and commands that a note's text names.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{PathGlob, ShellLine, Triggers};

/// The most paths that are offered for one note, and the most commands. A note that names more is
/// an overview, and belongs in the brief.
const MOST_OFFERED: usize = 4;

/// Programs whose first argument says what they do, with the ones that are commands even in prose.
#[rustfmt::skip]
const PROGRAMS: [(&str, &[&str]); 22] = [
    ("git", &["push", "commit", "rebase", "merge", "pull", "reset", "tag", "stash", "checkout"]),
    ("npm", &["install", "ci", "publish", "test"]),
    ("pnpm", &["install", "add", "publish", "test"]),
    ("yarn", &["install", "add", "publish", "test"]),
    ("bun", &["install", "add", "test"]),
    ("cargo", &["build", "test", "clippy", "fmt", "publish", "nextest", "update"]),
    ("pip", &["install"]),
    ("uv", &["sync", "add", "lock"]),
    ("poetry", &["install", "add", "lock"]),
    ("docker", &["build", "run", "push", "compose"]),
    ("kubectl", &["apply", "delete", "rollout"]),
    ("helm", &["install", "upgrade"]),
    ("terraform", &["apply", "plan", "destroy"]),
    ("prisma", &["migrate", "generate"]),
    ("alembic", &["upgrade", "downgrade", "revision"]),
    ("dotnet", &["build", "test", "publish"]),
    ("go", &[]), ("gh", &[]), ("make", &[]), ("just", &[]), ("mvn", &[]), ("gradle", &[]),
];
/// Programs that are one command whatever their arguments.
const TOOLS: [&str; 10] =
    ["pytest", "jest", "vitest", "eslint", "prettier", "mypy", "ruff", "tsc", "tox", "psql"];
/// Words after which the next one says what is run.
const RUNNING_WORDS: [&str; 5] = ["run", "exec", "compose", "pr", "migrate"];
/// Files that a rule tells an agent to update. They make poor triggers, since an agent that edits
/// one is already following the rule.
const FILES_TO_UPDATE: [&str; 4] = ["changelog", "changes", "readme", "license"];

/// Returns the commands that a text names, and the paths that `exists` knows, as its triggers.
pub fn offered_triggers(text: &str, exists: impl Fn(&str) -> bool) -> Triggers {
    let paths = mentioned_paths(text, exists);
    let commands = mentioned_commands(text);
    if paths.len() > MOST_OFFERED || commands.len() > MOST_OFFERED {
        return Triggers::default();
    }
    Triggers { paths, commands, ..Triggers::default() }
}

/// Returns globs for the paths in a text that `exists` knows, and the globs that it has as code.
fn mentioned_paths(text: &str, exists: impl Fn(&str) -> bool) -> Vec<String> {
    let (code, prose) = code_and_prose(text);
    let mut globs = Vec::new();
    for span in &code {
        let is_glob = span.contains("*.") || span.contains("/*");
        let is_one_word = span.chars().all(|c| c.is_alphanumeric() || "*./_-{},".contains(c));
        if is_glob && is_one_word && PathGlob::parse(span).is_ok() {
            add_new(&mut globs, span.clone());
        }
    }
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"./_-@[]*".contains(c);
    let one_word_spans = code.iter().filter(|span| !span.contains(' '));
    for word in one_word_spans.chain([&prose]).flat_map(|text| text.split(is_separator)) {
        let path = word.trim_start_matches("./").trim_end_matches('.');
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_to_update = FILES_TO_UPDATE.iter().any(|start| name.starts_with(start));
        let is_path =
            path.contains(['/', '.']) && !path.starts_with('/') && !word.starts_with("./");
        if is_path && !is_to_update && PathGlob::parse(path).is_ok() && exists(path) {
            let glob = if path.ends_with('/') { format!("{path}**") } else { path.to_owned() };
            add_new(&mut globs, glob);
        }
    }
    globs
}

/// Returns the first words of each command in a text, such as `git push`.
fn mentioned_commands(text: &str) -> Vec<String> {
    let (code, prose) = code_and_prose(text);
    let mut commands = Vec::new();
    for line in code.iter().flat_map(|span| span.lines()) {
        for part in line.trim_start_matches("$ ").split(['&', '|', ';']) {
            if let Some(command) = first_words(part) {
                add_new(&mut commands, command);
            }
        }
    }
    let words: Vec<&str> = prose.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').collect();
    for pair in words.windows(2) {
        if PROGRAMS.iter().any(|(program, known)| *program == pair[0] && known.contains(&pair[1])) {
            add_new(&mut commands, pair.join(" "));
        }
    }
    commands
}

/// Returns the program of a simple command and the words that say what it does, if it is a known
/// one.
fn first_words(command: &str) -> Option<String> {
    let line = ShellLine::read(command);
    let program = line.commands.first()?.program();
    let mut words = command.split_whitespace().skip_while(|word| !word.ends_with(program));
    let typed = words.next()?;
    if TOOLS.contains(&program) || typed.starts_with("./") {
        return Some(typed.to_owned());
    }
    if !PROGRAMS.iter().any(|(known, _)| *known == program) {
        return None;
    }
    let is_name = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let subcommand = words.next().filter(is_name)?;
    match words.next().filter(is_name) {
        Some(name) if RUNNING_WORDS.contains(&subcommand) && program != "docker" => {
            Some(format!("{program} {subcommand} {name}"))
        }
        _ => Some(format!("{program} {subcommand}")),
    }
}

/// Splits a Markdown text into its code spans and blocks, and all the rest.
fn code_and_prose(text: &str) -> (Vec<String>, String) {
    let mut code = Vec::new();
    let mut prose = String::new();
    let mut is_in_block = false;
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Code(span) => {
                code.push(span.into_string());
                prose.push(' ');
            }
            Event::Text(block) if is_in_block => code.push(block.into_string()),
            Event::Text(words) => prose += &words,
            _ => prose.push(' '),
        }
    }
    (code, prose)
}

/// Appends `item`, unless it is there already.
fn add_new(items: &mut Vec<String>, item: String) {
    if !items.contains(&item) {
        items.push(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_commands_as_code_and_well_known_ones_in_prose() {
        for (text, expected) in [
            (
                "Run `npm run lint -- --fix && git push origin main`.",
                &["npm run lint", "git push"][..],
            ),
            ("Never git push to main.", &["git push"]),
            ("发布前先 cargo test 一下", &["cargo test"]),
            (
                "```sh\n$ CI=1 pytest -x tests/\n./scripts/seed.sh dev\n```",
                &["pytest", "./scripts/seed.sh"],
            ),
            ("We make sure to go fast, and `npm` is banned. Call `retry(3)`.", &[]),
        ] {
            assert_eq!(mentioned_commands(text), expected, "{text}");
        }
    }

    #[test]
    fn finds_paths_that_exist_and_leaves_out_consequences() {
        let exists = |path: &str| ["src/db.rs", "db/migrations/", "CHANGELOG.md"].contains(&path);
        for (text, expected) in [
            ("The pool in src/db.rs. And/or src/gone.rs.", &["src/db.rs"][..]),
            ("`*.sql` under `db/migrations/` is never edited", &["*.sql", "db/migrations/**"]),
            ("Update CHANGELOG.md, e.g. by hand", &[]),
        ] {
            assert_eq!(mentioned_paths(text, exists), expected, "{text}");
        }
    }
}
