//! Matches the `commands` patterns of a note against the simple commands of a shell line.

use super::shell::{
    SimpleCommand, Word, WordRole, is_parameter, known_name, program_name, read_pattern_words,
};

/// The first words of a command, where `*` stands for any run of words or characters.
///
/// A `*` at the start or the end of a word may run over other words, so `rm *.log` matches
/// `rm a.txt b.log`. One in the middle of a word stays inside that word.
#[derive(Clone, Debug)]
pub struct CommandPattern {
    /// The words without their quotes. There is at least one.
    words: Vec<String>,
}

impl CommandPattern {
    /// Reads a pattern, or gives a short cause why it could never match.
    pub fn parse(text: &str) -> Result<Self, String> {
        let words: Vec<String> = read_pattern_words(text)?.into_iter().map(|w| w.text).collect();
        if words.first().is_none_or(String::is_empty) {
            return Err("it names no command".into());
        }
        Ok(Self { words })
    }

    /// Says whether the command, or one of its wrappers, begins with this pattern.
    pub fn matches(&self, command: &SimpleCommand) -> bool {
        let words = command.words();
        // Each place is an index into `words` at which the rest of the pattern may go on. Keeping
        // all of them at once, in rising order, is what avoids backtracking.
        let mut places = starting_places(&self.words[0], words);
        for (index, pattern) in self.words.iter().enumerate() {
            let Some(&earliest) = places.first() else { return false };
            if pattern == "*" {
                places = (earliest..=words.len()).collect();
                continue;
            }
            if index > 0 && pattern.starts_with('*') {
                places = (earliest..words.len()).collect();
            } else if index > 0 {
                places = skip_options(&places, words);
            }
            places.retain(|&place| words.get(place).is_some_and(|w| matches_word(pattern, w)));
            for place in &mut places {
                *place += 1;
            }
            if let Some(&earliest) = places.first()
                && pattern.ends_with('*')
            {
                places = (earliest..=words.len()).collect();
            }
        }
        !places.is_empty()
    }

    /// Says whether some command could begin with both patterns.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let pairs = self.words.iter().zip(&other.words);
        let mut literal =
            pairs.take_while(|(ours, theirs)| !ours.contains('*') && !theirs.contains('*'));
        literal.all(|(ours, theirs)| ours == theirs)
    }

    /// Gives the pattern with a `*` before its last word, if that is an option after a subcommand.
    /// As typed, `git push --force` misses `git push origin --force`.
    pub fn with_option_anywhere(&self) -> Option<String> {
        let (last, before) = self.words.split_last()?;
        let is_literal = |word: &String| !word.contains('*') && !word.starts_with('-');
        let is_tight = last.starts_with('-') && before.len() >= 2 && before.iter().all(is_literal);
        is_tight.then(|| format!("{} * {last}", before.join(" ")))
    }

    /// Counts the words that are more than a `*`. A pattern with more is more specific.
    pub fn literal_words(&self) -> usize {
        self.words.iter().filter(|word| word.contains(|character| character != '*')).count()
    }
}

/// Lists the places where a pattern that begins with `first` may begin.
fn starting_places(first: &str, words: &[Word]) -> Vec<usize> {
    let mut places = Vec::new();
    for (place, word) in words.iter().enumerate() {
        if word.role == WordRole::Program {
            places.push(place);
            break;
        }
        if word.role == WordRole::Wrapper
            || (word.role == WordRole::Assignment && first.contains('='))
        {
            places.push(place);
        }
    }
    places
}

/// Adds the places that are reached from `places` by stepping over options and wrappers.
fn skip_options(places: &[usize], words: &[Word]) -> Vec<usize> {
    let mut reached = Vec::new();
    let mut is_skipping = false;
    for (place, word) in words.iter().enumerate() {
        let is_given = places.binary_search(&place).is_ok();
        // An option's value is skipped with it, so `git -C push status` is not `git push`.
        if is_given || (is_skipping && word.role != WordRole::Value) {
            reached.push(place);
        }
        let is_skippable =
            !matches!(word.role, WordRole::Program | WordRole::Operand | WordRole::Script);
        is_skipping = (is_given || is_skipping) && is_skippable;
    }
    reached
}

/// Says whether one word of a pattern matches one word of a command.
fn matches_word(pattern: &str, word: &Word) -> bool {
    if matches_text(pattern, &word.text) {
        return true;
    }
    if !matches!(word.role, WordRole::Wrapper | WordRole::Program) {
        return word.is_for_cmdlet
            && word.role == WordRole::Option
            && is_parameter(&word.text, pattern);
    }
    if !word.is_powershell {
        return matches_program(pattern, &word.text);
    }
    let [pattern, program] = [pattern, &word.text].map(|it| it.to_lowercase().replace('\\', "/"));
    let is_alias = known_name(&pattern).is_some_and(|name| known_name(&program) == Some(name));
    is_alias || matches_text(&pattern, &program) || matches_program(&pattern, &program)
}

/// Says whether a pattern names a program, with or without its folder and its extension.
fn matches_program(pattern: &str, program: &str) -> bool {
    // Without its folder, `scripts/*` would match every program.
    let name = program_name(pattern);
    let needs_folder = name.starts_with('*') && pattern.contains(['/', '\\']);
    if needs_folder {
        return matches_text(pattern.trim_start_matches("./"), program.trim_start_matches("./"));
    }
    // Without its extension, so would `*.cmd`.
    name != "*" && matches_text(name, program_name(program))
}

/// Says whether all of `text` matches `pattern`, in which only `*` is special.
fn matches_text(pattern: &str, text: &str) -> bool {
    let Some((prefix, after_prefix)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = after_prefix.rsplit_once('*').unwrap_or(("", after_prefix));
    let Some(text) = text.strip_prefix(prefix) else { return false };
    let Some(mut text) = text.strip_suffix(suffix) else { return false };
    for piece in middle.split('*') {
        let Some((_, rest)) = text.split_once(piece) else { return false };
        text = rest;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::{super::shell::ShellLine, CommandPattern};

    fn matches(pattern: &str, line: &str) -> bool {
        let pattern = CommandPattern::parse(pattern).unwrap();
        ShellLine::read(line).commands.iter().any(|command| pattern.matches(command))
    }

    #[test]
    fn a_pattern_matches_the_first_words() {
        for (pattern, line) in [
            ("git push", "git push origin"),
            ("git push", "cd x && A=1 sudo -Eu me /usr/bin/git -C dir -c a=b --no-pager push"),
            ("git push", r"C:\Git\bin\git.exe 'push'"),
            ("git push --force", "git push -u --force"),
            ("cargo test", "cargo +nightly --locked test"),
            ("kubectl delete", "kubectl -n prod delete pod x"),
            ("npm install", "npm --prefix x install"),
            ("docker compose down", "docker --context c compose -f x.yml down"),
            ("tool deploy", "tool --env prod deploy"),
            ("tool deploy", "tool --fast deploy"),
            ("git push * --force", "git push --force"),
            ("git push * --force", "git push origin main --force"),
            ("git push --force*", "git push --force-with-lease"),
            ("npm run test:*", "npm run test:unit"),
            ("rm *.log", "rm a.txt b.log"),
            ("psql '*DROP TABLE*'", "psql db -c 'DROP TABLE x'"),
            ("* --no-verify", "git commit --no-verify"),
            ("./gradlew test", "gradlew test"),
            ("gradlew test", "./gradlew test"),
            ("./scripts/*", "scripts/deploy.sh"),
            ("sudo", "sudo ls"),
            ("sudo apt *", "sudo -u root env A=b /usr/bin/apt install x"),
            ("xargs rm", "ls | xargs -n 1 rm -f"),
            ("HUSKY=0 git commit", "HUSKY=0 A=b git commit"),
            ("uv run", "uv run --with x pytest"),
            ("pytest", "uv run --with x python3 -m pytest"),
            ("python -m pytest", "python -m pytest -x"),
            ("prisma migrate", "npx -y prisma@latest migrate dev"),
            ("rake db:drop", "bundle exec rake db:drop"),
        ] {
            assert!(matches(pattern, line), "`{pattern}` should match `{line}`");
        }
    }

    #[test]
    fn a_pattern_matches_nothing_else() {
        for (pattern, line) in [
            ("git push", "git pushx"),
            ("git push", "git"),
            ("git push", "git stash push"),
            ("git push", "git --no-pager log push"),
            ("git push", "git -C push status"),
            ("git push", "echo git push"),
            ("git", "command -v git"),
            ("git", "A=/usr/bin/git ls"),
            ("git", "for x in git; do :; done"),
            ("npm install", "pnpm install"),
            ("npm install", "git commit -m 'npm install'"),
            ("npm install", "npm run install"),
            ("tool deploy", "tool --verbose build deploy"),
            ("git push * --force", "git push --force-with-lease"),
            ("git * --force", "git commit -m 'no --force'"),
            ("ls a?", "ls ab"),
            ("scripts/*", "ls"),
            ("*.cmd", "ls"),
            ("*.sh", "cat x.sh"),
            ("sudo apt", "apt install"),
            ("HUSKY=0 git commit", "git commit"),
            ("pytest", "python x.py -m pytest"),
            ("*", "> file"),
        ] {
            assert!(!matches(pattern, line), "`{pattern}` should not match `{line}`");
        }
    }

    #[test]
    fn powershell_has_aliases_and_no_letter_case() {
        for (pattern, line, expected) in [
            ("git push", r"& 'C:\Program Files\Git\cmd\Git.EXE' -C app push", true),
            ("git push", "$out = Git push `\n origin 2>&1", true),
            ("git push", "git PUSH", false),
            ("git push", "'git push'; Write-Host \"a `\"; git push\"", false),
            ("npm install", "npm.cmd install", true),
            ("scripts/*", r".\scripts\Deploy.ps1", true),
            ("Remove-Item * -Recurse", "del build -rec -Force", true),
            ("Remove-Item * -Recurse", "Remove-Item build -Force", false),
            ("Stop-Process -Force", "stop-process -force -Name x", true),
            ("rm", "Remove-Item x", true),
            ("git branch -D", "git branch -d x", false),
        ] {
            let pattern = CommandPattern::parse(pattern).unwrap();
            let commands = ShellLine::read_powershell(line).commands;
            assert_eq!(commands.iter().any(|command| pattern.matches(command)), expected, "{line}");
        }
    }

    #[test]
    fn a_pattern_that_could_never_match_is_refused() {
        for text in ["", " ", "''", "a 'b", "a && b", "a|b", "a;", "a\nb", "a > b", "a $(b)"] {
            assert!(CommandPattern::parse(text).is_err(), "{text}");
        }
        assert!(CommandPattern::parse("git {push,pull}").is_err());
        assert!(matches("grep 'a|b'", "grep \"a|b\" file"));
    }

    #[test]
    fn stars_are_not_literal_words_and_do_not_backtrack() {
        assert_eq!(CommandPattern::parse("git push * --force*").unwrap().literal_words(), 3);
        assert!(!matches(&format!("{}b", "a * ".repeat(50)), &"a ".repeat(5_000)));
        assert!(!matches(&format!("{}b*", "a*".repeat(50)), &"a".repeat(5_000)));
    }
}
