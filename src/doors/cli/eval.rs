//! `eval`.

use console::{Alignment, style};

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
        let report = eval::run(&arguments.folder, &trial, &progress("searching"))?;
        self.warn_of(&report.degraded);
        self.output.either(&report, || scorecard(&report))
    }
}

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
    let cells = |name: &str, delivery: &Delivery| {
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
    };
    let mut rows = vec![titles.map(|title| style(title).bold().to_string()).to_vec()];
    for set in &report.sets {
        rows.extend(set.methods.iter().map(|delivery| cells(&set.name, delivery)));
    }
    if report.sets.len() > 1 {
        rows.push(cells("all", &report.overall));
    }
    let alignment = |column| if column < 2 { Alignment::Left } else { Alignment::Right };
    let mut text = lines(aligned(&rows, alignment));
    text += "\nNotes and characters are for one task, after its start. Size compares them with all \
             the rules' text.\n";
    if !report.misses.is_empty() {
        text += "\nWorst misses:\n";
    }
    for task in &report.misses {
        let (id, prompt) =
            (style(one_line(&task.id)).cyan(), clipped(&one_line(&task.prompt), 100));
        let missed = style(one_line(&format!("missed {}", task.missed.join(", ")))).dim();
        text += &format!("{id}  {prompt}\n  {missed}\n");
    }
    text
}

fn injection(injection: &Injection) -> String {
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
    let cells = |(name, scores): (&str, &Scores)| {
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
        [one_line(name), scores.queries.to_string()]
            .into_iter()
            .chain(figures.map(|figure| format!("{figure:.1}")))
            .collect()
    };
    let categories = report.categories.iter().map(|(name, scores)| (name.as_str(), scores));
    let header = titles.map(|title| style(title).bold().to_string()).to_vec();
    let rows: Vec<Vec<String>> = [header]
        .into_iter()
        .chain([("all", &report.overall)].into_iter().chain(categories).map(cells))
        .collect();
    let mut text =
        lines(aligned(
            &rows,
            |column| if column == 0 { Alignment::Left } else { Alignment::Right },
        ));
    text +=
        &format!("\n{}, {} search; figures in percent", counted(report.notes, "note"), report.mode);
    if report.unanswerable > 0 {
        text += &format!(
            "; left out for having no relevant note: {} of the queries",
            report.unanswerable
        );
    }
    text.extend(report.injection.as_ref().map(injection));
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
