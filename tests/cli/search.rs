//! `mam search` and `mam eval`. The rules of queries are tested in `src/memory/tests`.

use crate::home::*;

/// A vault with a note for each text, named by its position.
fn vault(texts: &[&str]) -> Home {
    let home = Home::new();
    for (text, name) in texts.iter().zip('a'..) {
        home.write(&format!("30-learnings/note{name}.md"), text);
    }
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
fn a_query_may_look_like_a_flag_or_have_no_words_but_not_be_huge() {
    let home = vault(&["pre-commit", "数据库迁移"]);
    assert_best(&home, "--commit flag", "pre-commit");
    assert_best(&home, "數據庫", "数据库迁移");
    assert_eq!(home.ok(&["search", "'; --"]), "");
    assert_eq!(home.titles(&["search", ""]).len(), 2);
    // No command line is that long on Windows.
    #[cfg(unix)]
    assert_has(&home.refused(&["search", &"x ".repeat(40_000)]), &["64 KiB"]);
}

#[test]
fn titles_aliases_tags_cues_and_chosen_file_names_count() {
    let home = Home::with(&[(
        "30-learnings/walrus.md",
        "---\ntitle: Heron\naliases: [Otter]\ntags: [lynx/cub]\ncues: [badger]\n---\nText",
    )]);
    for query in ["walrus", "heron", "otter", "lynx", "badger"].iter() {
        assert_best(&home, query, "Text");
    }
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
fn filters_come_before_the_limit() {
    let home = Home::with(&[(
        "20-decisions/wanted.md",
        "---\nupdated: 2020-01-01\nproposed_by: pi\n---\nmarker and other words",
    )]);
    for number in 0..300 {
        home.write(&format!("30-learnings/{number}.md"), "---\nproject: p\n---\nmarker")
    }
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
