//! Finds steps that recur in session summaries, and drafts them as a procedure.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    ItemKind,
    item::{Action, Heading},
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{first_chars, name_key, sentences},
    domain::note::{Kind, NoteType},
};

const LEAST_SUMMARIES: usize = 3;
const LENGTHS: std::ops::RangeInclusive<usize> = 2..=8;
const MOST_STEPS: usize = 40;
const MOST_SOURCES: usize = 10;

pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let summaries: Vec<(&LoadedNote, Vec<String>)> = scope
            .iter()
            .rev()
            .filter(|loaded| loaded.is_summary())
            .map(|loaded| (loaded, steps_in(&loaded.body)))
            .collect();
        let mut runs: BTreeMap<Vec<String>, (&[String], BTreeSet<usize>)> = BTreeMap::new();
        for (position, (_, steps)) in summaries.iter().enumerate() {
            for run in LENGTHS.flat_map(|length| steps.windows(length)) {
                runs.entry(run.iter().map(|step| name_key(step)).collect())
                    .or_insert((run, BTreeSet::new()))
                    .1
                    .insert(position);
            }
        }
        let mut recurring: Vec<_> =
            runs.iter().filter(|(_, (_, holders))| holders.len() >= LEAST_SUMMARIES).collect();
        recurring.sort_by_key(|(keys, (_, holders))| {
            std::cmp::Reverse(keys.len() * keys.len() * holders.len())
        });
        let mut used: BTreeSet<&String> = BTreeSet::new();
        for (keys, (steps, holders)) in recurring {
            // A part of a longer run, or mostly so, is no procedure of its own.
            if 2 * keys.iter().filter(|key| used.contains(key)).count() >= keys.len()
                || keys[0] == keys[1]
            {
                continue;
            }
            used.extend(keys);
            let says_it = |loaded: &LoadedNote| {
                loaded.note().note_type != NoteType::Session
                    && steps.iter().all(|step| loaded.body.contains(step.trim_matches('`')))
            };
            if scope.iter().any(says_it) {
                continue;
            }
            let sources: Vec<&LoadedNote> =
                holders.iter().take(MOST_SOURCES).map(|position| summaries[*position].0).collect();
            let title = first_chars(&steps.join(" → ").replace('`', ""), 80).to_owned();
            let draft = (1..)
                .zip(*steps)
                .map(|(number, step)| format!("{number}. {step}"))
                .collect::<Vec<_>>()
                .join("\n");
            let heading = Heading {
                kind: Some(Kind::Procedural),
                ..Heading::candidate(NoteType::Learning, Some(title))
            };
            survey.add(
                ItemKind::Procedure,
                &keys.join("\n"),
                &sources,
                format!("{} summaries go through these steps", holders.len()),
                Some(draft),
                Action::Write(heading),
            );
        }
    }
}

/// The items of a numbered list, else the commands in backticks, else the parts of a sentence that
/// says "then".
fn steps_in(summary: &str) -> Vec<String> {
    let tidy = |step: &str| step.trim().trim_end_matches(['.', '。', ',', '，', ';']).to_owned();
    let numbered = summary.lines().filter_map(|line| {
        let rest = line
            .trim_start()
            .strip_prefix(|c: char| c.is_ascii_digit())?
            .trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(". ").or(rest.strip_prefix([')', '、'])).map(tidy)
    });
    let commands = summary
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|code| (code.contains(' ') || code.starts_with("./")) && !code.contains('\n'))
        .map(|code| format!("`{code}`"));
    let in_turn = sentences(summary).into_iter().flat_map(|sentence| {
        let marked = [", then ", " and then ", " then ", "，然后", "，再", "，最后", "→", " -> "]
            .iter()
            .fold(sentence.to_owned(), |text, word| text.replace(word, "\n"));
        let parts: Vec<String> = marked
            .lines()
            .map(|part| {
                tidy(part.rsplit(['：']).next().unwrap_or(part).rsplit(": ").next().unwrap_or(part))
            })
            .collect();
        if parts.len() > 1 { parts } else { Vec::new() }
    });
    let lists = [numbered.collect::<Vec<_>>(), commands.collect(), in_turn.collect()];
    lists
        .into_iter()
        .find(|steps| steps.len() > 1)
        .unwrap_or_default()
        .into_iter()
        .filter(|step| !step.is_empty())
        .take(MOST_STEPS)
        .collect()
}
