//! `eval`.

use console::{Alignment, style};

use super::{
    Door,
    flags::EvalArguments,
    output::progress,
    table::{aligned, clipped, lines},
};
use crate::{
    Result,
    eval::{self, Injection, Report, Scores, Trial},
    text::{counted, one_line},
};

impl Door {
    pub(super) fn eval(&self, arguments: &EvalArguments) -> Result<()> {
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
