//! Gives each word of a command its role, and so finds the program behind any wrappers.

use super::{Word, WordRole, options, program_name};

/// Programs that run the command that follows their options. If one has options that take a value,
/// list those in [`options::value_options`] too.
const WRAPPERS: &str = "builtin bunx busybox command doas env exec ionice nice nohup npx pnpx \
    setsid stdbuf sudo time timeout uvx watch xargs";

/// Says whether `program subcommand` runs the command that follows it.
fn is_runner(program: &str, subcommand: &str) -> bool {
    match program {
        "conda" | "hatch" | "mamba" | "micromamba" | "pdm" | "pipenv" | "pipx" | "poetry"
        | "uv" => subcommand == "run",
        "bundle" | "npm" | "pnpm" | "yarn" => subcommand == "exec" || subcommand == "dlx",
        "bun" => subcommand == "x",
        _ => false,
    }
}

/// Sets the role of every word.
pub(super) fn assign(words: &mut [Word]) {
    let mut rest = words;
    while let Some((first, arguments)) = rest.split_first_mut() {
        if first.is_assignment() {
            first.role = WordRole::Assignment;
            rest = arguments;
            continue;
        }
        let program = program_name(&first.text);
        let Some(start) = find_wrapped_command(program, arguments) else {
            assign_arguments(program, arguments);
            first.role = WordRole::Program;
            return;
        };
        first.role = WordRole::Wrapper;
        rest = &mut arguments[start..];
    }
}

/// Finds where the command that `program` runs begins, and sets the roles of the words before it.
fn find_wrapped_command(program: &str, arguments: &mut [Word]) -> Option<usize> {
    let known = options::value_options(program)?;
    let mut start = assign_options(arguments, Some(known));
    let has_option = |names| arguments[..start].iter().any(|w| options::is_listed(&w.text, names));
    if options::is_python(program) {
        if !has_option("-m") {
            return None;
        }
    } else if program == "command" && has_option("-v -V") {
        return None;
    } else if program == "timeout" {
        arguments.get_mut(start)?.role = WordRole::Value;
        start += 1;
    } else if is_runner(program, &arguments.get(start)?.text) {
        arguments[start].role = WordRole::Operand;
        start += 1;
        start += assign_options(&mut arguments[start..], Some(known));
    } else if !options::is_listed(program, WRAPPERS) {
        return None;
    }
    if start == arguments.len() {
        return None;
    }
    Some(start)
}

/// Sets the roles of the arguments of the program that does the work.
fn assign_arguments(program: &str, arguments: &mut [Word]) {
    let mut known = options::value_options(program);
    let mut index = 0;
    // `cargo +nightly` chooses a toolchain.
    if program == "cargo" && arguments.first().is_some_and(|word| word.text.starts_with('+')) {
        arguments[0].role = WordRole::Option;
        index = 1;
    }
    loop {
        index += assign_options(&mut arguments[index..], known);
        let Some(operand) = arguments.get_mut(index) else { return };
        operand.role = WordRole::Operand;
        index += 1;
        // A subcommand has options of its own, and only those of `compose` are known.
        known = None;
        if operand.text == "compose" {
            known = options::value_options("docker-compose");
        }
    }
}

/// Sets the roles of the leading options and their values, and returns how many words they are.
fn assign_options(words: &mut [Word], value_options: Option<&str>) -> usize {
    let mut expected = WordRole::Operand;
    for (index, word) in words.iter_mut().enumerate() {
        if expected != WordRole::Value && word.is_option() {
            word.role = WordRole::Option;
            expected = options::role_after(&word.text, value_options);
        } else if expected == WordRole::Operand {
            return index;
        } else {
            word.role = expected;
            expected = WordRole::Operand;
        }
    }
    words.len()
}
