//! Finds the words of a command that could name a file, and tells edits from reads.

use super::{Word, WordRole, arguments::Arguments, cmdlets, split_at_program};

/// The longest word that is taken for a path.
const MAX_PATH_BYTES: usize = 4_096;

/// A word that could name a file. It is neither resolved nor known to exist.
#[derive(Clone, Debug, PartialEq)]
pub struct FileWord {
    /// The word without its quotes.
    pub text: String,
    /// Whether it holds an unquoted `*`, `?` or `[`, or a `{` that was not expanded.
    pub has_wildcard: bool,
    /// What the command would do to the file.
    pub file_use: FileUse,
}

/// What a command does to a file.
#[derive(Clone, Debug, PartialEq)]
pub enum FileUse {
    /// Any mention that is not known to be an edit.
    Read,
    /// The target of a redirection, `sed -i` or `tee`.
    Write,
    /// An argument of `rm` or a source of `mv`. A folder goes with all that is in it.
    Remove,
    /// The target of `cp` or `mv`. If it is a folder, the sources' names go inside it.
    Destination {
        /// The sources as they were written, except those whose text is unknown.
        sources: Vec<String>,
    },
}

impl FileWord {
    /// Makes a file of a word, unless the word cannot name one.
    pub(super) fn from_word(word: &Word, file_use: FileUse) -> Option<Self> {
        if !could_name_file(word) {
            return None;
        }
        let has_wildcard = word.has_wildcard || word.has_brace;
        Some(Self { text: word.path(), has_wildcard, file_use })
    }
}

fn could_name_file(word: &Word) -> bool {
    let text = word.text.as_str();
    if word.has_expansion || text.is_empty() || text.len() > MAX_PATH_BYTES {
        return false;
    }
    let is_stream = text == "-" || text.starts_with("/dev/") || text.eq_ignore_ascii_case("nul");
    let is_find_syntax = text.contains("{}") || text == ";" || text == "+";
    !is_stream && !is_find_syntax && !text.contains("://") && !text.contains(['\n', '\0'])
}

/// Lists the files that the words of a command name.
pub(super) fn named_by(words: &[Word]) -> Vec<FileWord> {
    let mut files = Vec::new();
    for word in words {
        if matches!(word.role, WordRole::Wrapper | WordRole::Program)
            && word.text.contains(['/', '\\'])
        {
            files.extend(FileWord::from_word(word, FileUse::Read));
        }
    }
    let (mut program, mut arguments) = split_at_program(words);
    if words.first().is_some_and(|word| word.is_for_cmdlet) {
        match cmdlets::edited_by(program, arguments) {
            Some(edited) => files.extend(edited),
            None => add_mentions(&mut files, arguments),
        }
        return files;
    }
    if program == "git"
        && let Some(index) = arguments.iter().position(|word| word.role == WordRole::Operand)
    {
        let subcommand = arguments[index].text.as_str();
        arguments = &arguments[index + 1..];
        let leaves_files = Arguments::split(arguments, "").has_option("--cached --dry-run -n");
        if matches!(subcommand, "rm" | "mv") && !leaves_files {
            program = subcommand;
        }
    }
    match program {
        "rm" => add_all(&mut files, &Arguments::split(arguments, "").operands, FileUse::Remove),
        "tee" => add_all(&mut files, &Arguments::split(arguments, "").operands, FileUse::Write),
        "cp" => add_transfer(&mut files, arguments, FileUse::Read),
        "mv" => add_transfer(&mut files, arguments, FileUse::Remove),
        "sed" | "gsed" => add_sed(&mut files, arguments),
        _ => add_mentions(&mut files, arguments),
    }
    files
}

fn add_all(files: &mut Vec<FileWord>, words: &[&Word], file_use: FileUse) {
    for word in words {
        files.extend(FileWord::from_word(word, file_use.clone()));
    }
}

/// Adds every operand, and the value of every `--option=value`, as a read.
fn add_mentions(files: &mut Vec<FileWord>, arguments: &[Word]) {
    for word in arguments {
        if word.role == WordRole::Option {
            if let Some((_, value)) = word.text.split_once('=') {
                files.extend(FileWord::from_word(&word.with_text(value), FileUse::Read));
            }
        } else if word.role != WordRole::Script && word.role != WordRole::Assignment {
            files.extend(FileWord::from_word(word, FileUse::Read));
        }
    }
}

/// Adds the sources and the target of `cp` or `mv`.
fn add_transfer(files: &mut Vec<FileWord>, arguments: &[Word], source_use: FileUse) {
    let arguments = Arguments::split(arguments, "-S -t --suffix --target-directory");
    let (target, sources) = match arguments.values_of("-t --target-directory").pop() {
        Some(target) => (target, arguments.operands.as_slice()),
        None => match arguments.operands.split_last() {
            Some((last, others)) => (*last, others),
            None => return,
        },
    };
    add_all(files, sources, source_use);
    let known_sources = sources.iter().filter(|source| could_name_file(source));
    let sources = known_sources.map(|source| source.text.clone()).collect();
    files.extend(FileWord::from_word(target, FileUse::Destination { sources }));
}

/// Adds the files of `sed`, which are edits only with `-i`.
fn add_sed(files: &mut Vec<FileWord>, arguments: &[Word]) {
    let value_options = "-e -f -l --expression --file --line-length";
    let arguments = Arguments::split_with_suffixes(arguments, value_options, "-i -I");
    let is_in_place = arguments.has_option("-i -I --in-place");
    let mut operands = arguments.operands.as_slice();
    // On macOS the suffix for backups is a word of its own, as in `sed -i '' …`.
    if let [suffix, others @ ..] = operands
        && is_in_place
        && matches!(suffix.text.as_str(), "" | ".bak" | ".orig")
    {
        operands = others;
    }
    if !arguments.has_option("-e -f --expression --file") {
        operands = operands.get(1..).unwrap_or_default(); // The first is the script.
    }
    add_all(files, &arguments.values_of("-f --file"), FileUse::Read);
    add_all(files, operands, if is_in_place { FileUse::Write } else { FileUse::Read });
}
