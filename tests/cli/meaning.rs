//! Search by meaning, with a tiny model that knows a few synonyms.

use std::fs;

use serde_json::json;

use crate::{chat::Chat, home::*, tiny};

const WORDS: &[&[&str]] = &[&["car", "vehicle", "汽车"], &["dog", "puppy", "小狗"], &["tea", "茶"]];

pub fn install(home: &Home, words: &[&[&str]]) {
    let folder = home.root.join("tiny");
    fs::create_dir_all(&folder).unwrap();
    tiny::write(&folder, words);
    assert_has(
        &home.ok(&["model", "install", "--from", folder.to_str().unwrap()]),
        &["installed: tiny"],
    );
}

fn vault() -> Home {
    Home::with(&[
        ("30-learnings/one.md", "Park the car outside"),
        ("30-learnings/two.md", "每天早上带小狗散步"),
    ])
}

fn vectors(home: &Home) -> (u64, u64) {
    let status = home.json(&["model", "status"]);
    (status["embedded"].as_u64().unwrap(), status["missing"].as_u64().unwrap())
}

#[test]
fn the_model_finds_notes_across_languages_and_can_be_taken_away() {
    let home = vault();
    assert_has(&home.ok(&["doctor"]), &["mixes languages", "no problems found"]);
    assert_has(
        &home.json(&["search", "car", "--mode", "hybrid"])["degraded"].to_string(),
        &["mam model install"],
    );
    install(&home, WORDS);
    assert_lacks(&home.ok(&["doctor"]), &["mixes languages"]);
    assert_eq!(home.titles(&["search", "汽车"]), ["one"]);
    assert_eq!(home.titles(&["context", "puppy"]), ["two"]);
    assert_eq!(home.titles(&["search", "puppy outside"]), ["one", "two"]);
    assert_eq!(home.titles(&["search", "puppy outside", "--mode", "semantic"]), ["two"]);
    assert_eq!(home.titles(&["search", "puppy outside", "--mode", "keyword"]), ["one"]);
    assert_eq!(home.titles(&["search", "\"the vehicle\""]), NONE);
    home.ok(&["model", "remove"]);
    assert_eq!(home.titles(&["search", "汽车"]), NONE);
    assert!(!files_under(&home.root.join(".local")).keys().any(|path| path.contains("vectors/")));
}

#[test]
fn meaning_keeps_to_status_and_scope() {
    let home = Home::with(&[("inbox/a.md", "A car"), ("10-projects/web/b.md", "A car")]);
    install(&home, WORDS);
    assert_eq!(home.titles(&["context", "vehicle"]), NONE);
    assert_eq!(Chat(home, "claude", "s").say("the vehicle"), "");
}

#[test]
fn writes_searches_and_starts_embed_but_prompts_do_not() {
    let home = vault();
    install(&home, WORDS);
    home.ok(&["remember", "Brew the tea"]);
    assert_eq!(vectors(&home), (3, 0));
    home.write("30-learnings/one.md", "Green tea needs a cooler kettle");
    let chat = Chat(home.clone(), "claude", "s");
    assert_has(&chat.say("use a cooler kettle"), &["Green tea"]);
    assert_eq!(vectors(&home), (2, 1));
    chat.start();
    assert_eq!(vectors(&home), (3, 0));
    home.write("30-learnings/one.md", "Sell the car");
    assert_eq!(home.titles(&["search", "vehicle"]), ["one"]);
    assert_has(
        &Chat(home.clone(), "claude", "t").say(&format!("{} 汽车呢", "Other words. ".repeat(9000))),
        &["Sell the car"],
    );
    fs::remove_file(home.index()).unwrap();
    assert_eq!(vectors(&home), (3, 0));
}

#[test]
fn damaged_files_leave_keywords_working() {
    let home = vault();
    install(&home, WORDS);
    let cache = fs::read_dir(home.index().with_file_name("vectors"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::write(cache, "junk".repeat(999)).unwrap();
    let found = home.json(&["search", "vehicle"]);
    assert_eq!((&found["results"][0]["title"], &found["degraded"]), (&json!("one"), &json!([])));

    let model = home.json(&["model", "status"])["model"]["path"].as_str().unwrap().to_owned();
    let bytes = fs::read(&model).unwrap();
    for damaged in [&bytes[..bytes.len() / 2], b"", b"not a model at all"] {
        fs::write(&model, damaged).unwrap();
        let found = home.json(&["search", "car"]);
        assert_eq!(found["results"][0]["title"], "one");
        assert_has(
            &(found["degraded"].to_string() + &home.ok(&["doctor"])),
            &["keywords only", "error:", "mam model install"],
        );
        assert_has(&Chat(home.clone(), "claude", "").say("park the car"), &["Park the car"]);
    }
}

#[test]
fn another_vaults_vectors_are_stale_after_a_change_of_model() {
    let home = vault();
    install(&home, WORDS);
    install(&home.env("AGENT_MEMORY_VAULT", "elsewhere"), &WORDS[..2]);
    assert_has(&home.ok(&["doctor"]), &["2 sections are stale"]);
    home.ok(&["rebuild-index"]);
    assert_eq!(
        (vectors(&home), home.json(&["status"])["model"]["stale"].as_u64()),
        ((2, 0), Some(0))
    );
}
