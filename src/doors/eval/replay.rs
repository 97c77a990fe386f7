//! Replays tasks through the hook, and counts the rules that reach the agent in full.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::tasks::{RuleSet, Task};
use crate::{
    base::error::{IoContext, Result},
    config::settings::Settings,
    domain::note::{Folder, compose, default_title, list_value, literal, text_value},
    memory::rehearsal::Rehearsal,
};

/// How many newer notes fill the brief, as they do in a project that has been worked in for long.
const OTHER_NOTES: usize = 140;
/// How many files of other tasks an agent that looks around reads first.
const UNRELATED_READS: usize = 5;

/// One way to replay every task.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Without changelogs, snapshots, generated files and documents.
    Strict,
    EveryFile,
    /// Strict, after reading some unrelated files.
    LookingAround,
    /// The same, as if a read brought the notes of wide globs too.
    WideGlobsOnReads,
}

const METHODS: [Method; 4] =
    [Method::Strict, Method::EveryFile, Method::LookingAround, Method::WideGlobsOnReads];

/// The result of replaying one or more sets.
#[derive(Serialize)]
pub struct RulesReport {
    /// The strict figures of all the sets together.
    #[serde(flatten)]
    pub overall: Delivery,
    pub sets: Vec<SetReport>,
    /// The strict tasks that missed most, worst first.
    pub misses: Vec<MissedRules>,
}

/// The result of replaying one set by every method.
#[derive(Serialize)]
pub struct SetReport {
    pub name: String,
    pub notes: usize,
    pub methods: Vec<Delivery>,
}

/// What one method delivered. Sizes are for one task, and leave out the start of its conversation.
#[derive(Serialize)]
pub struct Delivery {
    pub method: Method,
    pub tasks: usize,
    /// How many pairs of a task and a rule that it needs there are, and how many arrived in full.
    pub needed: usize,
    pub delivered: usize,
    /// The same in percent.
    pub delivered_percent: f64,
    /// The percentage that arrived before the task's first edit.
    pub before_edits_percent: f64,
    pub notes_per_task: f64,
    pub characters_per_task: f64,
    /// Those characters as a percentage of all the rules' text.
    pub size_percent: f64,
}

/// A task, and the ids of the rules that it needed and was not given.
#[derive(Serialize)]
pub struct MissedRules {
    pub id: String,
    pub prompt: String,
    pub missed: Vec<String>,
}

/// What one replay of one task was given.
struct TaskRun {
    needed: usize,
    missed: Vec<String>,
    before_edits: usize,
    notes: usize,
    characters: usize,
    rule_characters: usize,
}

/// Replays the sets in `folders`, and reports the worst `misses` tasks.
pub fn replay(folders: &[PathBuf], has_cues: bool, misses: usize) -> Result<RulesReport> {
    let mut sets = Vec::new();
    let mut strict_runs = Vec::new();
    let mut missed = Vec::new();
    for folder in folders {
        let set = RuleSet::read(folder)?;
        let scratch = super::scratch_folder()?;
        let settings = write_vault(scratch.path(), &set, has_cues)?;
        let mut methods = Vec::new();
        for (round, method) in METHODS.into_iter().enumerate() {
            let mut runs = Vec::new();
            for (number, task) in set.tasks.iter().enumerate() {
                let session = format!("{round}-{number}");
                let agent = Rehearsal::new(&settings, &scratch.path().join("checkout"), &session)?;
                let run = run_task(&agent, &set, number, method)?;
                if method == Method::Strict && !run.missed.is_empty() {
                    missed.push(MissedRules {
                        id: task.id.clone(),
                        prompt: task.prompt.clone(),
                        missed: run.missed.clone(),
                    });
                }
                runs.push(run);
            }
            methods.push(Delivery::of(method, &runs));
            if method == Method::Strict {
                strict_runs.append(&mut runs);
            }
        }
        sets.push(SetReport { name: set.name, notes: set.rules.len(), methods });
    }
    missed.sort_by_key(|task| std::cmp::Reverse(task.missed.len()));
    missed.truncate(misses);
    Ok(RulesReport { overall: Delivery::of(Method::Strict, &strict_runs), sets, misses: missed })
}

/// Starts a conversation, sends the prompt, reads each file, edits each, and runs the commands.
fn run_task(agent: &Rehearsal, set: &RuleSet, number: usize, method: Method) -> Result<TaskRun> {
    let task = &set.tasks[number];
    let files: Vec<&str> = match method {
        Method::EveryFile => task.files.iter().map(String::as_str).collect(),
        _ => task.strict_files(),
    };
    let mut reads = match method {
        Method::LookingAround | Method::WideGlobsOnReads => unrelated_files(&set.tasks, number),
        Method::Strict | Method::EveryFile => Vec::new(),
    };
    reads.extend(&files);

    let start = agent.start()?;
    let mut told = agent.prompt(&task.prompt)?;
    for file in reads {
        // An edit brings the notes of wide globs, so it stands in for a read that would.
        let reply = if method == Method::WideGlobsOnReads {
            agent.edit(file)?
        } else {
            agent.read(file)?
        };
        told += &reply;
    }
    let early = given_in_full(set, &format!("{start}{told}"));
    for file in &files {
        told += &agent.edit(file)?;
    }
    for line in &task.commands {
        told += &agent.run(line)?;
    }
    let given = given_in_full(set, &format!("{start}{told}"));
    Ok(TaskRun {
        needed: task.relevant.len(),
        missed: task.relevant.iter().filter(|id| !given.contains(id.as_str())).cloned().collect(),
        before_edits: task.relevant.iter().filter(|id| early.contains(id.as_str())).count(),
        notes: given_in_full(set, &told).len(),
        characters: told.chars().count(),
        rule_characters: set.rules.iter().map(|rule| rule.text.chars().count()).sum(),
    })
}

/// Picks one file from each of the tasks that follow the one with this number.
fn unrelated_files(tasks: &[Task], number: usize) -> Vec<&str> {
    let others = tasks[number + 1..].iter().chain(&tasks[..number]);
    let files = others.filter_map(|task| task.strict_files().first().copied());
    files.take(UNRELATED_READS).collect()
}

/// Finds the ids of the rules that have a heading in what the hook said, and were not cut short.
fn given_in_full<'a>(set: &'a RuleSet, told: &str) -> BTreeSet<&'a str> {
    let mut given = BTreeSet::new();
    for (number, rule) in set.rules.iter().enumerate() {
        let times = told.matches(&format!("; {number:08}]\n")).count();
        let in_part = told.matches(&format!("longer note: `mam show {number:08}`")).count();
        if times > in_part {
            given.insert(rule.id.as_str());
        }
    }
    given
}

/// Writes the rules as old notes, and after them enough others to fill the brief.
fn write_vault(scratch: &Path, set: &RuleSet, has_cues: bool) -> Result<Settings> {
    let settings = Settings::new(scratch.join("vault"), scratch.join("state"));
    let directory = settings.vault.join(Folder::Learnings.name());
    fs::create_dir_all(&directory).or_cannot("create", &directory)?;
    let mut files = Vec::new();
    for (number, rule) in set.rules.iter().enumerate() {
        let title = rule.title.clone().unwrap_or_else(|| default_title(&rule.text));
        let keys = [
            ("id", text_value(format!("rule-{number:08}"))),
            ("title", text_value(title)),
            ("updated", text_value("1900-01-01")),
            ("pinned", literal(rule.always)),
            ("cues", if has_cues { list_value(&rule.cues) } else { None }),
            ("paths", list_value(&rule.paths)),
            ("commands", list_value(&rule.commands)),
        ];
        files.push(compose(&keys, &rule.text));
    }
    for number in 0..OTHER_NOTES {
        let keys = [
            ("id", text_value(format!("other-x{number:07}"))),
            ("updated", text_value("1901-01-01")),
        ];
        files.push(compose(&keys, &format!("zq{number} ").repeat(40)));
    }
    for (number, text) in files.iter().enumerate() {
        let path = directory.join(format!("1900-01-01-{number:08}.md"));
        fs::write(&path, text).or_cannot("write", &path)?;
    }
    Ok(settings)
}

impl Delivery {
    /// Adds up the runs of one method.
    fn of(method: Method, runs: &[TaskRun]) -> Self {
        let sum = |count: fn(&TaskRun) -> usize| runs.iter().map(count).sum::<usize>();
        let ratio =
            |part: usize, whole: usize| (10.0 * part as f64 / whole.max(1) as f64).round() / 10.0;
        let needed = sum(|run| run.needed);
        let characters = sum(|run| run.characters);
        let delivered = needed - sum(|run| run.missed.len());
        Self {
            method,
            tasks: runs.len(),
            needed,
            delivered,
            delivered_percent: ratio(100 * delivered, needed),
            before_edits_percent: ratio(100 * sum(|run| run.before_edits), needed),
            notes_per_task: ratio(sum(|run| run.notes), runs.len()),
            characters_per_task: ratio(characters, runs.len()),
            size_percent: ratio(100 * characters, sum(|run| run.rule_characters)),
        }
    }
}
