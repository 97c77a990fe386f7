//! PowerShell's own commands: their aliases, and what they do to the files that they are given.

use super::{FileUse, FileWord, Word};

/// The name under which each cmdlet is known here, and all its names in PowerShell. One that does
/// what a Unix program does goes by that program's name.
const NAMES: [(&str, &str); 20] = [
    ("add-content", "add-content ac"),
    ("cat", "get-content gc cat type"),
    ("cd", "set-location sl cd chdir"),
    ("clear-content", "clear-content clc"),
    ("cp", "copy-item cpi copy cp"),
    ("echo", "write-output write-host write echo"),
    ("eval", "invoke-expression iex"),
    ("grep", "select-string sls"),
    ("head", "select-object select"),
    ("ls", "get-childitem gci dir ls"),
    ("mv", "move-item mi move mv"),
    ("new-item", "new-item ni"),
    ("out-file", "out-file"),
    ("popd", "pop-location popd"),
    ("pushd", "push-location pushd"),
    ("pwd", "get-location gl pwd"),
    ("rename-item", "rename-item rni ren"),
    ("rm", "remove-item ri rm rmdir del erase rd"),
    ("set-content", "set-content sc"),
    ("tee", "tee-object tee"),
];

const PATH_PARAMETERS: [&str; 3] = ["-path", "-literalpath", "-filepath"];
const TARGET_PARAMETERS: [&str; 2] = ["-destination", "-newname"];
/// The other parameters that take a value.
#[rustfmt::skip]
const VALUE_PARAMETERS: [&str; 12] = [
    "-value", "-encoding", "-itemtype", "-type", "-erroraction", "-ea", "-filter", "-include",
    "-exclude", "-inputobject", "-width", "-variable",
];

/// Returns the one name for a cmdlet and its aliases, given any of them in lower case.
pub fn known_name(name: &str) -> Option<&'static str> {
    let mut rows = NAMES.iter();
    rows.find(|(_, names)| names.split(' ').any(|it| it == name)).map(|(known, _)| *known)
}

/// Whether `typed` stands for a parameter, which may be cut short and in any letter case.
pub fn is_parameter(typed: &str, parameter: &str) -> bool {
    let start = parameter.get(..typed.len());
    typed.len() > 1 && start.is_some_and(|start| start.eq_ignore_ascii_case(typed))
}

/// Whether `typed` stands for one of the parameters that name files.
pub fn is_path_parameter(typed: &str) -> bool {
    typed.len() > 2 && PATH_PARAMETERS.iter().any(|parameter| is_parameter(typed, parameter))
}

/// Lists the files of a cmdlet that changes files. It is `None` for any other command.
pub(super) fn edited_by(cmdlet: &str, arguments: &[Word]) -> Option<Vec<FileWord>> {
    let (path_use, has_target) = match cmdlet {
        "rm" => (FileUse::Remove, false),
        "cp" => (FileUse::Read, true),
        "mv" | "rename-item" => (FileUse::Remove, true),
        "add-content" | "clear-content" | "export-csv" | "new-item" | "out-file"
        | "set-content" | "tee" => (FileUse::Write, false),
        _ => return None,
    };
    if arguments.iter().any(|word| word.text.eq_ignore_ascii_case("-whatif")) {
        return None;
    }
    let (mut paths, mut target, mut positional) = sort_arguments(arguments);
    if has_target && target.is_none() && paths.len() + positional.len() > 1 {
        target = positional.pop();
    }
    // After the path of a cmdlet that writes comes the text.
    if path_use == FileUse::Write {
        positional.truncate(usize::from(paths.is_empty()));
    }
    paths.extend(positional);
    let mut files: Vec<FileWord> =
        paths.iter().filter_map(|word| FileWord::from_word(word, path_use.clone())).collect();
    if let Some(mut target) = target {
        let sources: Vec<String> = files.iter().map(|file| file.text.clone()).collect();
        if cmdlet == "rename-item"
            && let Some((folder, _)) = sources.first().and_then(|path| path.rsplit_once('/'))
        {
            target.text = format!("{folder}/{}", target.text);
        }
        files.extend(FileWord::from_word(&target, FileUse::Destination { sources }));
    }
    Some(files)
}

/// Returns the values of the path parameters, that of the target, and those with no parameter.
fn sort_arguments(arguments: &[Word]) -> (Vec<Word>, Option<Word>, Vec<Word>) {
    let (mut paths, mut target, mut positional) = (Vec::new(), None, Vec::new());
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if word.is_quoted || !word.is_option() {
            positional.push(word.clone());
            continue;
        }
        let (name, attached) = match word.text.split_once(':') {
            Some((name, value)) => (name, Some(word.with_text(value))),
            None => (word.text.as_str(), None),
        };
        // One letter is too few to tell `-Filter` from `-Force`.
        let is_among = |all: &[&str]| name.len() > 2 && all.iter().any(|it| is_parameter(name, it));
        let value = || attached.or_else(|| words.next().cloned());
        if is_path_parameter(name) {
            paths.extend(value());
        } else if is_among(&TARGET_PARAMETERS) {
            target = value();
        } else if is_among(&VALUE_PARAMETERS) {
            value();
        }
    }
    (paths, target, positional)
}
