//! A query is plain words, in any language.

use super::scratch::ScratchVault;
use crate::{NoteType, Search};

/// A vault with a note for each text, named by its position.
fn vault_of(texts: &[&str]) -> ScratchVault {
    let vault = ScratchVault::with(&[]);
    for (text, name) in texts.iter().zip('a'..) {
        vault.write(&format!("30-learnings/note{name}.md"), text);
    }
    vault
}

#[track_caller]
fn assert_best(vault: &ScratchVault, query: &str, text: &str) {
    assert_eq!(vault.excerpts(query).first().map(String::as_str), Some(text), "{query}");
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
    let vault = vault_of(&words);
    for word in words {
        assert_best(&vault, word, word);
    }
    assert_best(&vault, "\"pre", "pre-commit");
    assert_best(&vault, "--commit flag", "pre-commit");
    assert_eq!(vault.titles(&Search::new("C++")).len(), 1);
    for no_terms in ["*", "(", "\"", "\"\"", "'; --", "^", "."] {
        assert_eq!(vault.excerpts(no_terms), [""; 0]);
    }
    assert_eq!(vault.titles(&Search::new("")).len(), 8);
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
    let vault = vault_of(&texts);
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
        assert_best(&vault, query, texts[best]);
    }
    assert_eq!(vault.titles(&Search::new("profile")).len(), 2);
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
    let vault = vault_of(&texts);
    for (queries, found) in [
        (&["STRASSE", "cafe", "ＣＡＦＥ"][..], 0),
        (&["buy", "run shoe"], 1),
        (&["迁移", "备份", "数据库", "cargo", "數據庫", "库", "为什么要备份？"], 2),
        (&["连线", "重试"], 3),
        (&["バックアップ", "ﾃﾞﾌﾟﾛｲ"], 4),
        (&["백업", "배포"], 5),
        (&["οδός", "елка"], 6),
    ] {
        for query in queries {
            assert_best(&vault, query, texts[found]);
        }
    }
    assert_eq!(vault.titles(&Search::new("迁移")).len(), 1);
}

#[test]
fn quotes_ask_for_a_phrase_and_a_star_for_a_prefix() {
    let vault =
        vault_of(&["blue green deployment", "green blue configuration", "数据迁移", "迁移数据"]);
    assert_eq!(vault.excerpts("\"blue green\""), ["blue green deployment"]);
    assert_eq!(vault.excerpts("\"数据迁移\""), ["数据迁移"]);
    assert_eq!(vault.excerpts("configurat*"), ["green blue configuration"]);
    assert_eq!(vault.excerpts("\"blue gre\"*"), ["blue green deployment"]);
    assert_eq!(vault.titles(&Search::new("conf")), [""; 0]);
}

#[test]
fn a_named_date_lifts_the_notes_of_that_time() {
    let vault = vault_of(&[
        "---\nupdated: 2025-03-04\n---\noutage in the spring",
        "---\nupdated: 2025-09-04\n---\noutage",
    ]);
    assert_best(&vault, "outage", "outage");
    assert_best(&vault, "outage in March 2025", "outage in the spring");
}

#[test]
fn words_too_common_to_read_in_full_still_rank_and_still_match() {
    let vault = ScratchVault::with(&[
        ("20-decisions/both.md", "zebra common other"),
        ("20-decisions/rare.md", "zebra plain other"),
        ("20-decisions/only.md", "common"),
    ]);
    for number in 0..2600 {
        vault.write(
            &format!("30-learnings/{number}.md"),
            if number < 90 { "docker x" } else { "common" },
        )
    }
    for number in 0..100 {
        vault.write(&format!("00-profile/{number}.md"), "common");
    }
    vault.write("30-learnings/all.md", "docker common");
    vault.age("30-learnings/all.md");
    assert_eq!(vault.titles(&Search::new("docker common"))[0], "all");
    assert_eq!(
        vault.titles(&Search { limit: Some(2), ..Search::new("zebra common") }),
        ["both", "rare"]
    );
    assert_eq!(
        vault
            .titles(&Search { note_type: Some(NoteType::Decision), ..Search::new("zebra common") }),
        ["both", "rare", "only"]
    );
}
