//! Runs the tutorial's commands, and compares what they print with what the page shows.
//!
//! The page shows paths as Unix writes them.
#![cfg(unix)]

use std::{collections::BTreeMap, fs, path::Path};

use crate::home::{Home, MAM, text, write};

/// One command of the tutorial, with the output that the page shows for it.
struct Example {
    command: String,
    output: String,
}

/// Reads the commands in the page's `console` blocks, in order.
fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let mut is_in_console = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_console = line == "```console";
        } else if is_in_console && let Some(command) = line.strip_prefix("$ ") {
            examples.push(Example { command: command.to_owned(), output: String::new() });
        } else if is_in_console {
            let example = examples.last_mut().unwrap();
            example.output.push_str(line);
            example.output.push('\n');
        }
    }
    examples
}

/// Returns the random words in a text: the ends of ids, and the keys and tokens of `tidy`.
fn random_words(text: &str) -> Vec<&str> {
    let is_random = |word: &&str| {
        matches!(word.len(), 8 | 12) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(is_random).collect()
}

/// Replaces each random word of the page with the one that this run got in its place.
fn with_actual_words(text: &str, actual_words: &BTreeMap<String, String>) -> String {
    let mut text = text.to_owned();
    for (shown, actual) in actual_words {
        text = text.replace(shown.as_str(), actual);
    }
    text
}

/// Replaces each date, such as `2027-02-03`, with `YYYY-MM-DD`.
fn without_dates(text: &str) -> String {
    const DATE: &[u8] = b"YYYY-MM-DD";
    let fits = |(byte, pattern): (&u8, &u8)| {
        if *pattern == b'-' { *byte == b'-' } else { byte.is_ascii_digit() }
    };
    let mut bytes = text.as_bytes().to_vec();
    for start in 0..bytes.len() {
        if let Some(window) = bytes.get_mut(start..start + DATE.len())
            && window.iter().zip(DATE).all(fits)
        {
            window.copy_from_slice(DATE);
        }
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_command_prints_what_the_tutorial_shows() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tutorial.md");
    let examples = examples(&fs::read_to_string(page).unwrap());
    assert!(examples.len() > 20);

    let home = Home::new();
    home.checkout("shop", None);
    home.checkout("blog", None);
    write(&home.root.join("shop/db/migrations/001_users.sql"), "");
    fs::create_dir(home.root.join(".claude")).unwrap();
    // `setup` must find `mam` on the PATH, and none of this machine's own agents.
    let programs = Path::new(MAM).parent().unwrap().to_str().unwrap();
    let mut home = home.env("PATH", programs).at("shop");

    let mut actual_words = BTreeMap::new();
    for Example { command, output: shown } in &examples {
        if let Some(folder) = command.strip_prefix("cd ../") {
            home = home.at(folder);
            continue;
        }
        let words = shlex::split(&with_actual_words(command, &actual_words)).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words[0], "mam");
        let result = home.run(&words[1..]);
        let printed = format!("{}{}", text(&result.stderr), text(&result.stdout));
        let printed = printed.replace(home.root.to_str().unwrap(), "~");
        assert!(result.status.success(), "$ {command}\n{printed}");

        for (shown, actual) in random_words(shown).into_iter().zip(random_words(&printed)) {
            actual_words.entry(shown.to_owned()).or_insert_with(|| actual.to_owned());
        }
        let expected = with_actual_words(shown, &actual_words);
        assert_eq!(
            without_dates(printed.trim_end()),
            without_dates(expected.trim_end()),
            "$ {command}"
        );
    }
}
