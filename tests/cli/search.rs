//! A query is plain words, in any language.

use crate::home::*;

/// A vault with a note for each text, named by its position.
fn vault(texts: &[&str]) -> Home {
    let home = Home::new();
    texts
        .iter()
        .zip('a'..)
        .for_each(|(text, name)| home.write(&format!("30-learnings/note{name}.md"), text));
    home
}

#[track_caller]
fn assert_best(home: &Home, query: &str, text: &str) {
    assert_eq!(
        home.column(&["search", query], "excerpt").first().map(String::as_str),
        Some(text),
        "{query}"
    );
}

#[test]
fn punctuation_is_never_syntax() {
    let words = [
        "pre-commit",
        "JIRA-204",
        "src/lib.rs",
        "don't",
        "std::fs",
        "C++",
        "C#",
        "C",
        "v1.2",
        "AND",
        "NOT",
        "foo:bar",
        "NEAR(x)",
    ];
    let home = vault(&words);
    words.iter().for_each(|word| assert_best(&home, word, word));
    assert_best(&home, "\"pre", "pre-commit");
    assert_best(&home, "--commit flag", "pre-commit");
    assert_eq!(home.titles(&["search", "C++"]).len(), 1);
    for no_terms in ["*", "(", "\"", "\"\"", "'; --", "^", "."] {
        assert_eq!(home.ok(&["search", no_terms]), "");
    }
    assert_eq!(home.titles(&["search", ""]).len(), 8);
    assert_has(&home.refused(&["search", &"x ".repeat(40_000)]), &["64 KiB"]);
}

#[test]
fn identifiers_match_whole_and_by_their_parts() {
    let texts = [
        "Call getUserProfile",
        "The user can get a profile",
        "Raise config.MAX_RETRY_COUNT",
        "See src/api/router.ts",
        "Use node v20.11.1",
        "Use node 20.1.11",
    ];
    let home = vault(&texts);
    for (query, best) in [
        ("getUserProfile", 0),
        ("get_user_profile", 0),
        ("retry", 2),
        ("maxRetryCount", 2),
        ("router.ts", 3),
        ("src/api/router.ts", 3),
        ("20.11.1", 4),
        ("20.11", 4),
        ("20.1.11", 5),
    ] {
        assert_best(&home, query, texts[best]);
    }
    assert_eq!(home.titles(&["search", "profile"]).len(), 2);
}

#[test]
fn spellings_and_scripts_meet() {
    let texts = [
        "Straße zum Café",
        "She bought running shoes",
        "发布前先运行cargo测试，数据库迁移需要备份",
        "連線逾時要重試",
        "デプロイの前にバックアップを取る",
        "배포하기 전에 백업을 합니다",
        "ΟΔΟΣ Ёлка",
        "移动端",
    ];
    let home = vault(&texts);
    for (queries, found) in [
        (&["STRASSE", "cafe", "ＣＡＦＥ"][..], 0),
        (&["buy", "run shoe"], 1),
        (&["迁移", "备份", "数据库", "cargo", "數據庫", "库", "为什么要备份？"], 2),
        (&["连线", "重试"], 3),
        (&["バックアップ", "ﾃﾞﾌﾟﾛｲ"], 4),
        (&["백업", "배포"], 5),
        (&["οδός", "елка"], 6),
    ] {
        queries.iter().for_each(|query| assert_best(&home, query, texts[found]));
    }
    assert_eq!(home.titles(&["search", "迁移"]).len(), 1);
}

#[test]
fn quotes_ask_for_a_phrase_and_a_star_for_a_prefix() {
    let home =
        vault(&["blue green deployment", "green blue configuration", "数据迁移", "迁移数据"]);
    assert_eq!(home.column(&["search", "\"blue green\""], "excerpt"), ["blue green deployment"]);
    assert_eq!(home.column(&["search", "\"数据迁移\""], "excerpt"), ["数据迁移"]);
    assert_eq!(home.column(&["search", "configurat*"], "excerpt"), ["green blue configuration"]);
    assert_eq!(home.column(&["search", "\"blue gre\"*"], "excerpt"), ["blue green deployment"]);
    assert_eq!(home.titles(&["search", "conf"]), NONE);
}

#[test]
fn titles_aliases_tags_cues_and_chosen_file_names_count() {
    let home = Home::with(&[(
        "30-learnings/walrus.md",
        "---\ntitle: Heron\naliases: [Otter]\ntags: [lynx/cub]\ncues: [badger]\n---\nText",
    )]);
    ["walrus", "heron", "otter", "lynx", "badger"]
        .iter()
        .for_each(|query| assert_best(&home, query, "Text"));
    assert_eq!(home.titles(&["list", "--tag", "#LYNX"]), ["Heron"]);
    for output in [
        home.ok(&["context", "badger", "--json"]),
        home.env("CLAUDECODE", "1").ok(&["show", "walrus"]),
    ] {
        assert_lacks(&output, &["badger"]);
    }
    let id = home.id(&["remember", "Ferret"]);
    home.ok(&["edit", &id, "--text", "Stoat"]);
    assert_eq!(home.titles(&["search", "ferret"]), NONE);
}

#[test]
fn a_long_note_answers_with_its_best_section() {
    let filler = "Nothing of interest is said in this sentence. ".repeat(30);
    let sections: String = (0..8)
        .map(|number| {
            format!(
                "## Part {number}\n\n{filler}{}\n\n",
                if number == 5 { "Rotate the **Zebra** key." } else { "" }
            )
        })
        .collect();
    let home = vault(&[&format!("# Handbook\n\n{sections}")]);
    let excerpt = home.column(&["search", "zebra"], "excerpt").remove(0);
    assert!(
        excerpt.starts_with('…')
            && excerpt.ends_with("Rotate the **Zebra** key.")
            && excerpt.chars().count() <= 180,
        "{excerpt}"
    );
    let context = home.ok(&["context", "handbook zebra"]);
    assert_has(&context, &["### Part 5", "Zebra", "mam show"]);
    assert_lacks(&context, &["Part 0", "Part 6"]);
}

#[test]
fn a_named_date_lifts_the_notes_of_that_time() {
    let home = vault(&[
        "---\nupdated: 2025-03-04\n---\noutage in the spring",
        "---\nupdated: 2025-09-04\n---\noutage",
    ]);
    assert_best(&home, "outage", "outage");
    assert_best(&home, "outage in March 2025", "outage in the spring");
}

#[test]
fn filters_come_before_the_limit() {
    let home = Home::with(&[(
        "20-decisions/wanted.md",
        "---\nupdated: 2020-01-01\nproposed_by: pi\n---\nmarker and other words",
    )]);
    (0..300).for_each(|number| {
        home.write(&format!("30-learnings/{number}.md"), "---\nproject: p\n---\nmarker")
    });
    for filter in
        [["--type", "Decision"], ["--scope", "global"], ["--project", "q"], ["--proposed_by", "pi"]]
    {
        assert_eq!(
            home.titles(&["search", "marker", "--limit", "1", filter[0], filter[1]]),
            ["wanted"]
        );
    }
    assert_eq!(home.titles(&["list", "--since", "2d"]).len(), 300);
    home.refused(&["list", "--since", "lately"]);
}

#[test]
fn eval_reports_metrics_by_category_and_the_misses() {
    let home = Home::new();
    let notes = "{\"id\": 1, \"text\": \"apple\", \"group\": \"a\"}\n\n{\"id\": 2, \"text\": \
                 \"mango\", \"group\": \"a\"}\n{\"id\": 1, \"text\": \"melon\", \"group\": \"b\"}";
    write(&home.root.join("set/notes.jsonl"), utf16(notes));
    let queries = [
        r#"{"id": "hit", "text": "apples", "relevant": [1], "group": "a", "category": "easy"}"#,
        r#"{"id": "miss", "text": "melon", "relevant": [2], "group": "a", "category": "hard"}"#,
        r#"{"id": "none", "text": "hello", "relevant": [], "group": "b"}"#,
    ];
    write(&home.root.join("set/queries.jsonl"), queries.join("\r\n"));
    let report = home.json(&["eval", "set"]);
    assert_eq!(
        (&report["recall@5"], &report["categories"]["easy"]["mrr"], &report["misses"][0]["id"]),
        (&50.0.into(), &100.0.into(), &"miss".into())
    );
    assert_has(&home.ok(&["eval", "set"]), &["Recall@5", "nDCG@10", "Worst misses"]);
    assert!(!home.vault.exists());

    write(&home.root.join("set/queries.jsonl"), format!("{}\n{{oops", queries[0]));
    assert_has(&home.refused(&["eval", "set"]), &["queries.jsonl, line 2"]);
}

#[test]
fn words_too_common_to_read_in_full_still_rank_and_still_match() {
    let home = Home::with(&[
        ("20-decisions/both.md", "zebra common other"),
        ("20-decisions/rare.md", "zebra plain other"),
        ("20-decisions/only.md", "common"),
    ]);
    (0..2600).for_each(|number| {
        home.write(
            &format!("30-learnings/{number}.md"),
            if number < 90 { "docker x" } else { "common" },
        )
    });
    (0..100).for_each(|number| home.write(&format!("00-profile/{number}.md"), "common"));
    home.write("30-learnings/all.md", "docker common");
    home.age("30-learnings/all.md");
    assert_eq!(home.column(&["search", "docker common"], "title")[0], "all");
    assert_eq!(home.column(&["search", "zebra common", "--limit", "2"], "title"), ["both", "rare"]);
    assert_eq!(
        home.column(&["search", "zebra common", "--type", "decision"], "title"),
        ["both", "rare", "only"]
    );
}
