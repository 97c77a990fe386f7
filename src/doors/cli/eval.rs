//! `eval`.

use console::{Alignment, style};
use serde_json::json;

use super::{
    CommandContext,
    flags::EvalArguments,
    output::progress,
    table::{aligned, clipped, lines},
};
use crate::{
    base::{
        error::Result,
        text::{counted, one_line},
    },
    doors::eval::{self, Delivery, Injection, Method, Report, RulesReport, Scores, Trial},
};

impl CommandContext {
    /// Replays tasks if the folder has them, and else measures recall on its queries.
    pub(super) fn eval(&self, arguments: &EvalArguments) -> Result<()> {
        let rule_folders = eval::rule_folders(&arguments.folder);
        if !rule_folders.is_empty() {
            let report = eval::replay(&rule_folders, !arguments.no_cues, arguments.misses)?;
            return self.output.either(&report, || delivery_table(&report));
        }
        let trial = Trial {
            settings: self.settings()?,
            mode: arguments.mode,
            has_cues: !arguments.no_cues,
            misses: arguments.misses,
        };
        if arguments.features {
            let prompts = eval::gate_features(&arguments.folder, &trial)?;
            let text = || prompts.iter().map(|prompt| format!("{prompt}\n")).collect();
            return self.output.either(&json!({ "results": prompts }), text);
        }
        let report = eval::run(&arguments.folder, &trial, &progress("searching"))?;
        self.warn_of(&report.degraded);
        self.output.either(&report, || scorecard(&report))
    }
}

/// Lays out how many of the needed rules each method delivered, and the worst misses.
fn delivery_table(report: &RulesReport) -> String {
    let titles = [
        "set",
        "method",
        "needed",
        "delivered %",
        "before edits %",
        "notes",
        "characters",
        "size %",
    ];
    let mut rows = vec![titles.map(|title| style(title).bold().to_string()).to_vec()];
    for set in &report.sets {
        rows.extend(set.methods.iter().map(|delivery| delivery_cells(&set.name, delivery)));
    }
    if report.sets.len() > 1 {
        rows.push(delivery_cells("all", &report.overall));
    }
    let alignment = |column| if column < 2 { Alignment::Left } else { Alignment::Right };
    let mut text = lines(aligned(&rows, alignment));
    text += "\nNotes and characters are for one task, after its start. Size compares them with all \
             the rules' text.\n";
    if !report.misses.is_empty() {
        text += "\nWorst misses:\n";
    }
    for task in &report.misses {
        let id = style(one_line(&task.id)).cyan();
        let prompt = clipped(&one_line(&task.prompt), 100);
        let missed = style(one_line(&format!("missed {}", task.missed.join(", ")))).dim();
        text += &format!("{id}  {prompt}\n  {missed}\n");
    }
    text
}

/// Says how often the prompt hook gave a relevant note, and how often a needless one.
fn describe_injection(injection: &Injection) -> String {
    let Injection {
        with_relevant,
        recalled,
        recalled_in_full,
        without_relevant,
        needless,
        needless_in_full,
        ..
    } = injection;
    format!(
        "\nThe prompt hook\n  of {with_relevant} prompts with a relevant note, {recalled:.1}% get \
         it ({recalled_in_full:.1}% in full)\n  of {without_relevant} prompts with none, \
         {needless:.1}% get anything ({needless_in_full:.1}% in full)"
    )
}

/// Lays out the ranking metrics for each category, and the worst misses.
fn scorecard(report: &Report) -> String {
    let titles = [
        "category",
        "queries",
        "Recall@1",
        "Recall@5",
        "Recall@10",
        "Hit@1",
        "Hit@5",
        "Hit@10",
        "MRR",
        "nDCG@10",
    ];
    let mut rows = vec![titles.map(|title| style(title).bold().to_string()).to_vec()];
    rows.push(score_cells("all", &report.overall));
    for (name, scores) in &report.categories {
        rows.push(score_cells(name, scores));
    }
    let alignment = |column| if column == 0 { Alignment::Left } else { Alignment::Right };
    let mut text = lines(aligned(&rows, alignment));
    text +=
        &format!("\n{}, {} search; figures in percent", counted(report.notes, "note"), report.mode);
    if report.unanswerable > 0 {
        text += &format!(
            "; left out for having no relevant note: {} of the queries",
            report.unanswerable
        );
    }
    if let Some(injection) = &report.injection {
        text += &describe_injection(injection);
    }
    text += if report.misses.is_empty() { "\n" } else { "\n\nWorst misses:\n" };
    for miss in &report.misses {
        let rank =
            miss.rank.map_or("not in the first 10".to_owned(), |rank| format!("first at {rank}"));
        let top = if miss.top.is_empty() { "nothing".to_owned() } else { miss.top.join(", ") };
        let detail = one_line(&format!("wanted {} ({rank}); got {top}", miss.relevant.join(", ")));
        text += &format!(
            "{}  {}\n  {}\n",
            style(one_line(&miss.id)).cyan(),
            clipped(&one_line(&miss.query), 100),
            style(detail).dim()
        );
    }
    text
}

/// Returns the row of the scorecard for one category.
fn score_cells(name: &str, scores: &Scores) -> Vec<String> {
    let figures = [
        scores.recall_at_1,
        scores.recall_at_5,
        scores.recall_at_10,
        scores.hit_at_1,
        scores.hit_at_5,
        scores.hit_at_10,
        scores.mrr,
        scores.ndcg_at_10,
    ];
    let mut cells = vec![one_line(name), scores.queries.to_string()];
    cells.extend(figures.map(|figure| format!("{figure:.1}")));
    cells
}

/// Returns the row of the delivery table for one set and one method.
fn delivery_cells(name: &str, delivery: &Delivery) -> Vec<String> {
    let method = match delivery.method {
        Method::Strict => "strict",
        Method::EveryFile => "every file",
        Method::LookingAround => "strict, after 5 unrelated reads",
        Method::WideGlobsOnReads => "the same, if reads brought wide globs",
    };
    vec![
        one_line(name),
        method.to_owned(),
        delivery.needed.to_string(),
        format!("{:.1}", delivery.delivered_percent),
        format!("{:.1}", delivery.before_edits_percent),
        format!("{:.1}", delivery.notes_per_task),
        format!("{:.0}", delivery.characters_per_task),
        format!("{:.1}", delivery.size_percent),
    ]
}
