//! `tidy` on a year of use, with faults planted in it. `--nocapture` prints what it finds.

use std::collections::{BTreeMap, BTreeSet};

use multi_agent_memory::Search;
use serde_json::Value;

use crate::{
    home::*,
    tidy::{back_then, dated, write_aged},
};

fn lines(file: &str) -> Vec<Value> {
    let text =
        std::fs::read_to_string(format!("{}/tests/{file}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn day(days_ago: usize) -> String {
    (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days_ago as i64))
        .strftime("%Y-%m-%d")
        .to_string()
}

/// The ways in which an agent says a thing again.
fn repeated(text: &str, way: usize) -> String {
    let words: Vec<char> = text.chars().collect();
    match way % 4 {
        0 => text.to_lowercase().replace('`', ""),
        1 => format!("{}{text}", if text.is_ascii() { "Keep in mind: " } else { "再说一遍：" }),
        2 => words[..words.len() * 5 / 6]
            .iter()
            .collect::<String>()
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric())
            .to_owned(),
        _ => format!(
            "{text} {}",
            if text.is_ascii() { "This came up again." } else { "又遇到了一次。" }
        ),
    }
}

#[test]
fn planted_faults_are_found_and_little_else() {
    let home = Home::new();
    // For each sort of fault, the kind of item that should find it and the title of a note in each.
    let mut planted: BTreeMap<(&str, &str), BTreeSet<String>> = BTreeMap::new();
    let mut plant =
        |sort, kind, title: String| planted.entry((sort, kind)).or_default().insert(title);
    let (notes, mut alive) = (lines("recall/projects/notes"), Vec::new());
    for (number, note) in notes.iter().enumerate().filter(|(_, note)| {
        ["mobile", "game", "billing"].contains(&note["group"].as_str().unwrap())
    }) {
        let (project, text) = (note["group"].as_str().unwrap(), note["text"].as_str().unwrap());
        write_aged(
            &home,
            &format!("10-projects/{project}/n{number}.md"),
            dated(&day(360 - number), "", text),
        );
        match number % 5 {
            0 => drop(plant("dead notes", "faded", format!("n{number}"))),
            1 | 2 => {
                home.write(
                    &format!("10-projects/{project}/r{number}.md"),
                    dated(&day(number % 50), "", &repeated(text, number / 2)),
                );
                plant("repeats", "duplicate", format!("r{number}"));
                alive.push((project, number));
            }
            _ => alive.push((project, number)),
        }
    }
    for (number, pair) in
        lines("verdicts/tuning").iter().enumerate().filter(|(_, pair)| pair["label"] != "update")
    {
        home.write(
            &format!("10-projects/pairs/o{number}.md"),
            dated(&day(300), "", pair["old"].as_str().unwrap()),
        );
        home.write(
            &format!("10-projects/pairs/p{number}.md"),
            dated(&day(100), "", pair["new"].as_str().unwrap()),
        );
        match pair["label"].as_str().unwrap() {
            "duplicate" => plant("paraphrases", "duplicate", format!("p{number}")),
            "conflict" => plant("contradictions", "contradiction", format!("p{number}")),
            _ => false,
        };
    }
    let routines = [
        "Released with `yarn build`, `fastlane beta` and `sentry-cli upload`.",
        "发版：先停服，然后跑迁移脚本，最后开服。",
        "1. Freeze the ledger\n2. Export invoices\n3. Reconcile",
    ];
    for week in 0..52 {
        let (project, routine) = (["mobile", "game", "billing"][week % 3], routines[week % 3]);
        let work = format!("Worked on ticket {week}, ran `git bisect {week}`.");
        let text = if week % 12 < 3 { routine } else { &work };
        home.write(
            &format!("90-sessions/s{week}.md"),
            dated(&day(360 - 7 * week), &format!("project: {project}"), text),
        );
        (week < 3).then(|| plant("procedures", "procedure", format!("s{week}")));
        for (project, number) in alive.iter().filter(|(_, number)| number % 11 == week % 11) {
            let mut search = Search::new(notes[*number]["text"].as_str().unwrap());
            search.limit = Some(if number % 5 < 3 { 2 } else { 1 });
            back_then(&home, project, 360 - 7 * week as u64).context(&search).unwrap();
        }
    }

    let plan = home.json(&["tidy"]);
    let of_kind = |kind: &'static str| {
        plan["items"].as_array().unwrap().iter().filter(move |item| item["kind"] == kind)
    };
    let names = |item: &Value, title: &String| {
        item["titles"].as_array().unwrap().iter().any(|other| other == title)
    };
    let mut short = Vec::new();
    for ((sort, kind), titles) in &planted {
        let found =
            titles.iter().filter(|title| of_kind(kind).any(|item| names(item, title))).count();
        let is_planted = |item: &&Value| {
            planted.iter().any(|((_, other), titles)| {
                other == kind && titles.iter().any(|title| names(item, title))
            })
        };
        let wrong: Vec<String> = of_kind(kind)
            .filter(|item| !is_planted(item))
            .map(|item| item["titles"].to_string())
            .collect();
        println!(
            "{sort}: {found} of {} found; {} of {} `{kind}` items wrong {wrong:?}",
            titles.len(),
            wrong.len(),
            of_kind(kind).count()
        );
        // Floors, a little under today's figures. These two need meaning, which the finders lack.
        let least = if ["paraphrases", "contradictions"].contains(sort) { 50 } else { 90 };
        let precision = if *kind == "contradiction" { 75 } else { 90 };
        short.extend(
            (100 * found < least * titles.len()
                || 100 * wrong.len() > (100 - precision) * of_kind(kind).count())
            .then_some(*sort),
        );
    }
    assert_eq!(short, NONE);
}
