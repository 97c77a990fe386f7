use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

fn texts(file: &str) -> Vec<String> {
    split(file).0.iter().map(Rule::text).collect()
}

fn titles(file: &str) -> Vec<String> {
    split(file).0.iter().map(|rule| rule.title("AGENTS.md")).collect()
}

#[test]
fn a_rule_has_all_that_governs_it() {
    #[rustfmt::skip]
    let cases: &[(&str, &[&str])] = &[
        ("## Never\n- Deploys: push straight to production on Fridays\n", &["Never:\n- Deploys: push straight to production on Fridays"]),
        ("**Don't**\n- Commit generated files.\n- Skip the hooks.\n", &["**Don't**:\n- Commit generated files.", "**Don't**:\n- Skip the hooks."]),
        ("## Avoid\n### In tests\n- Sleep for a fixed time.\n## Prefer\n- Poll for the state.\n", &["Avoid › In tests:\n- Sleep for a fixed time.", "Prefer:\n- Poll for the state."]),
        ("禁止\n---\n- 直接修改线上数据库\n", &["禁止:\n- 直接修改线上数据库"]),
        ("- Never:\n  - Force a push.\n  - Drop a table.\n", &["Never:\n- Force a push.\n- Drop a table."]),
        ("<never>\n\n- Force a push.\n\n</never>\n", &["<never>\n\n- Force a push.\n\n</never>"]),
        ("Deploy only when:\n- The tests pass.\n- A person has agreed.\n", &["Deploy only when:\n- The tests pass.\n- A person has agreed."]),
        ("Do not write this:\n\n```js\neval(text)\n```\n", &["Do not write this:\n\n```js\neval(text)\n```"]),
        ("- Use tabs everywhere.\n- Except in YAML files.\n", &["- Use tabs everywhere.\n- Except in YAML files."]),
        ("## Labels\n- bug\n- docs\n- ci\n", &["Labels:\n\n- bug\n- docs\n- ci"]),
        ("## Old API\nThis section applies only to version 1.\n\n### Calls\n- Pass the key in the URL.\n", &["Old API › This section applies only to version 1. › Calls:\n- Pass the key in the URL."]),
    ];
    for (file, expected) in cases {
        assert_eq!(texts(file), *expected, "{file}");
    }
}

#[test]
fn a_warning_or_a_limit_stays_with_what_it_may_govern() {
    for (file, word) in [
        ("**禁止事项**\n\nGit 相关：\n- 推送到主分支。\n\n数据库相关：\n- Wipe the data.", "禁止"),
        (
            "**Never**\n\n- Force a push.\n\nWe learned that the hard way.\n\n- Wipe the data.",
            "Never",
        ),
        ("## Rules\n\nThings you must never do.\n\n### Data\n- Wipe the data.", "never"),
        (
            "**DO NOT UNDER ANY CIRCUMSTANCES!**\n\nPush to the main branch.\n\nWipe the data now.",
            "NOT",
        ),
        (
            "* ✅ DO\n* Run the tests first.\n* ❌ NEVER\n* Push to the main branch.\n* Wipe the data.",
            "NEVER",
        ),
        (
            "- Never do these things in this repo\n- Push to the main branch\n- Wipe the data",
            "Never",
        ),
        ("- Run the tests first.\nnever:\n- Push to the main branch.\n- Wipe the data.", "never"),
        (
            "You may not do the following:\n\n• Push to main\n\n• Skip CI\n\n• Wipe the data at once",
            "not",
        ),
        (
            "<h2>Never</h2>\n\n- Push to main.\n\n```\ngit push\n```\n\nWipe the data at once.",
            "Never",
        ),
        ("## Never\n### Force-push\n### Wipe", "Never"),
        ("Wipe the data with `make reset`.\n\n**WARNING:** not in production.", "production"),
        ("- Wipe the data with `make reset`.\n- Only do that after asking.", "asking"),
        ("<!-- left open\n\n## Never\n- Wipe the data.", "Never"),
    ] {
        let found = texts(file);
        let rule = found.iter().find(|text| text.contains("Wipe"));
        assert!(rule.is_some_and(|text| text.contains(word)), "{found:?}");
    }
    assert_eq!(texts("**Don't**\n- Skip the hooks.\n\n**Do**\n- Run the tests.").len(), 2);
}

#[test]
fn a_long_wrapper_is_above_each_of_its_rules() {
    let items: String = (0..40)
        .map(|number| format!("- Touch the file with the number {number} by hand.\n"))
        .collect();
    let found =
        texts(&format!("<forbidden>\n\n{items}\n</forbidden>\n\nKeep the commits small.\n"));
    assert_eq!(found.len(), 41);
    assert!(found[..40].iter().all(|text| text.contains("forbidden")), "{found:?}");
    assert_eq!(found[40], "Keep the commits small.");
}

#[test]
fn generated_blocks_and_comments_are_counted_and_are_no_rules() {
    let (rules, left_out) = split(
        "Keep the commits small.\n\n<!-- for people -->\n\n<claude-mem-context>\n# Recent\n- Read a \
         file.\n</claude-mem-context>\n\n<!-- mam:context:start -->\n- From memory\n<!-- \
         mam:context:end -->\n",
    );
    assert_eq!(rules.iter().map(Rule::text).collect::<Vec<_>>(), ["Keep the commits small."]);
    assert_eq!(left_out, [LeftOut::Comment, LeftOut::Generated, LeftOut::Generated]);
}

#[test]
fn a_title_is_readable() {
    assert_eq!(titles("## Build\n```sh\nmake\n```\n"), ["Build"]);
    assert_eq!(titles("| Name | Use |\n|---|---|\n| a | b |\n"), ["From AGENTS.md, line 1"]);
    assert_eq!(titles("`docs/style.md`\n"), ["About `docs/style.md`"]);
    assert_eq!(
        titles("Run these:\n- lint\n- test\n\nThen deploy.\n"),
        ["Run these: lint; test; Then deploy."]
    );
    let long = titles(&format!("## Never\n- {}\n", "Deploy extraordinarily ".repeat(9)));
    assert_eq!(
        long,
        ["Never: Deploy extraordinarily Deploy extraordinarily Deploy extraordinarily…"]
    );
}

#[test]
fn a_new_wording_is_paired_with_its_old_one_and_with_no_other() {
    let read = |texts: &[&str]| texts.iter().map(|text| Wording::of(text)).collect::<Vec<_>>();
    let old = read(&[
        "Tools:\n- Use Node 20.",
        "Always:\n- Squash the commits.",
        "Tools:\n- Format with Prettier.",
    ]);
    let new = read(&[
        "Never:\n- Squash the commits.",
        "Tools:\n- Keep secrets in the vault.",
        "Tools:\n- Use Node 22.",
    ]);
    assert_eq!(pair_rewordings(&old, &new), [(1, 0), (0, 2)]);
}

/// Writes one block of a file. Each line of text has a word that no other has, such as `w7a`.
fn block(kind: usize, number: usize) -> String {
    let [a, b] = ["a", "b"].map(|letter| format!("w{number}{letter}"));
    match kind {
        0..4 => format!("{} Heading {a}", "#".repeat(kind + 1)),
        4 => format!("Keep {a} small at all times.\nIt helps {b}."),
        5 => format!("**Don't {a}**"),
        6 => format!("- Write {a} with care.\n- Read {b} with care."),
        7 => format!("- Under {a}:\n  - 不要修改 {b}"),
        8 => format!("1. First {a}\n2. Then {b}"),
        9 => format!("```sh\n# {a}\n\n- {b}\n```"),
        10 => format!("| {a} | x |\n|---|---|\n| {b} | y |"),
        11 => format!("> Mind {a}."),
        12 => format!("<rules>\n\n- Mind {a} here.\n\n</rules>"),
        13 => format!("Never do the following with {a}:"),
        14 => format!("<details>\n<summary>{a}</summary>\n\nMind {b} here.\n\n</details>"),
        _ => "---".to_owned(),
    }
}

fn marked_words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter(|word| word.starts_with('w') && word.contains(|c: char| c.is_ascii_digit()))
        .collect()
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::with_cases(400)
    })]

    #[test]
    fn no_line_and_no_heading_above_a_rule_is_lost(kinds in prop::collection::vec(0..16usize, 1..24)) {
        let blocks: Vec<String> = kinds.iter().zip(0..).map(|(kind, at)| block(*kind, at)).collect();
        let found = texts(&blocks.join("\n\n"));
        let mut headings: Vec<(usize, &str)> = Vec::new();
        for (kind, block) in kinds.iter().zip(&blocks) {
            let words = marked_words(block);
            if *kind < 4 {
                headings.retain(|(level, _)| level < kind);
                headings.push((*kind, words[0]));
                continue;
            }
            for word in words {
                let holders = found.iter().map(|text| marked_words(text));
                let holders: Vec<_> = holders.filter(|marks| marks.contains(&word)).collect();
                prop_assert!(!holders.is_empty(), "{word} is lost");
                for (_, heading) in &headings {
                    let is_above_each = holders.iter().all(|marks| marks.contains(heading));
                    prop_assert!(is_above_each, "{word} lacks {heading}");
                }
            }
        }
    }

    #[test]
    fn any_text_is_divided_and_titled(file in "([-#*>|`<>/@:\\[\\] \t\r\n]|[a-c1.不。%]|<a>|</a>|<!--|-->){0,80}") {
        for rule in split(&file).0 {
            prop_assert!(!rule.title("AGENTS.md").is_empty());
        }
    }
}
