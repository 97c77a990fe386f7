//! The manual: its generated pages are current, its links lead somewhere, and its commands run.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::{home::*, http::server::Server};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// These stay running, change the machine or reach a network, so only their flags are checked here.
const NOT_RUN: [&str; 9] =
    ["serve", "ui", "watch", "service", "bot", "sync", "--remote", "model", "run"];

fn assert_current(page: &str, fresh: &str) {
    let path = Path::new(ROOT).join(page);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        write(&path, fresh);
    }
    assert!(
        fs::read_to_string(path).unwrap() == fresh,
        "{page} is stale; INSTA_UPDATE=always rewrites it"
    );
}

/// The Markdown files at the top of the repository and of `adapters`, and all those under `docs`.
fn pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for (folder, depth) in [("", 1), ("adapters", 1), ("docs", usize::MAX)] {
        for entry in WalkDir::new(Path::new(ROOT).join(folder)).max_depth(depth) {
            let path = entry.unwrap().into_path();
            if path.extension() == Some("md".as_ref()) {
                pages.push(path);
            }
        }
    }
    pages
}

/// The help of a command, and then of each one under it.
fn reference(home: &Home, words: &[&str]) -> String {
    let help = home.ok(&[words, &["--help"]].concat()).replace("mam.exe", "mam");
    let shared = help
        .split("\n\n")
        .find(|part| part.starts_with("Options of every command") && !words.is_empty());
    let own = shared.map_or(help.clone(), |part| help.replace(&format!("\n\n{part}"), ""));
    let lines: Vec<&str> = own.lines().map(str::trim_end).collect();
    // `mam` itself has its commands under several headings, which all come before its options.
    let listed: Vec<&&str> = if words.is_empty() {
        lines.iter().take_while(|line| **line != "Options:").collect()
    } else {
        let from_heading = lines.iter().skip_while(|line| **line != "Commands:");
        from_heading.take_while(|line| !line.is_empty()).collect()
    };
    let names = listed
        .into_iter()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let below: String = names.map(|name| reference(home, &[words, &[name]].concat())).collect();
    format!(
        "\n## {}\n\n```text\n{}\n```\n{below}",
        [&["mam"], words].concat().join(" "),
        lines.join("\n")
    )
}

#[test]
fn the_command_reference_is_the_help() {
    let head = "# Commands\n\nThis page is generated from `mam COMMAND --help`.\n";
    assert_current(
        "docs/reference/commands.md",
        &(head.to_owned() + &reference(&Home::new(), &[])),
    );
}

#[test]
fn the_openapi_document_is_the_servers() {
    let document = Server::start(&Home::new(), &[]).owner.get("openapi.json").ok();
    assert_current("docs/reference/openapi.json", &format!("{document:#}\n"));
}

#[test]
fn each_command_has_a_man_page() {
    let home = Home::new();
    home.ok(&["man", "man1"]);
    let pages = files_under(&home.root.join("man1"));
    assert_has(&text(&pages["mam.1"]), &[".TH mam 1", "mam\\-search(1)"]);
    assert_has(&text(&pages["mam-project-link.1"]), &["origin"]);
    write(&home.root.join("file"), "");
    home.refused(&["man", "file"]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let is_there = target.exists()
                && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading));
            assert!(is_there || file.starts_with("https://"), "{}: {dest_url}", page.display());
        }
    }
}

/// The `mam` commands in a page's shell blocks, as words.
fn commands(page: &str) -> Vec<Vec<String>> {
    let (mut is_shell, mut script) = (false, String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                is_shell = ["sh", "console"].contains(&&*language)
            }
            Event::End(TagEnd::CodeBlock) => is_shell = false,
            Event::Text(text) if is_shell => script += &text,
            _ => {}
        }
    }
    let lines =
        script.lines().filter_map(|line| line.trim_start_matches("$ ").strip_prefix("mam "));
    lines.map(|line| shlex::split(line.split(" > ").next().unwrap()).unwrap()).collect()
}

/// A checkout with what the examples name.
fn readers_home() -> Home {
    let home = Home::with(&[(
        "20-decisions/refunds.md",
        "---\nid: decision-2026-01-05-3fa9c1d7\n---\nRefunds need a reason.\n",
    )]);
    let home = home.checkout("shop", None);
    for folder in [".claude", ".codex"] {
        fs::create_dir(home.root.join(folder)).unwrap();
    }
    write(&home.root.join("shop/src/db.rs"), "let pool = Pool::new(4);\n".repeat(60));
    write(&home.root.join("shop/CLAUDE.md"), "- Run the linter before a commit\n");
    write(
        &home.root.join("shop/memories.jsonl"),
        r#"{"type": "entity", "name": "Api", "entityType": "service", "observations": ["Runs on 8443"]}"#,
    );
    home.ok(&["pin", "3fa9c1d7"]);
    home
}

#[test]
fn the_commands_of_each_page_run_in_their_order() {
    let mut run = 0;
    // The tutorial has a test of its own, which also compares the output.
    for page in pages().into_iter().filter(|page| !page.ends_with("tutorial.md")) {
        let (commands, home) =
            (commands(&fs::read_to_string(&page).unwrap()), std::cell::LazyCell::new(readers_home));
        for words in commands {
            let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
            let is_placeholder =
                |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
            if words == ["setup"]
                || words.iter().any(|word| NOT_RUN.contains(word) || is_placeholder(word))
            {
                words.insert(
                    words.iter().position(|word| *word == "--").unwrap_or(words.len()),
                    "--help",
                );
            } else {
                run += 1;
            }
            let output = home.run(&words);
            assert!(
                output.status.success(),
                "{}: {words:?}: {}",
                page.display(),
                text(&output.stderr)
            );
        }
    }
    assert!(run > 40, "{run}");
}
