//! `tidy` and `skill`.

use console::style;
use serde_json::json;

use super::{CommandContext, flags::TidyArguments, with_consent};
use crate::{
    base::{
        error::{Error, Result},
        fs::{read_if_present, replace_file},
        text::{counted, first_chars},
    },
    domain::note::{Status, short_id},
    memory::{Item, Memory, TidyPlan},
};

/// How many of an item's notes, and how many lines of its draft, are printed. `--json` has them
/// all.
const SHOWN: usize = 6;

impl CommandContext {
    pub(super) fn tidy(&self, arguments: &TidyArguments) -> Result<()> {
        let memory = self.memory_to_list()?;
        if !arguments.decline.is_empty() {
            let items = memory.decline(&arguments.decline)?;
            return self.output.either(&json!({ "declined": items }), || {
                format!("declined {}\n", counted(items.len(), "item"))
            });
        }
        if let Some(token) = &arguments.apply {
            return self.apply_plan(memory, token, &arguments.only);
        }
        let plan = if arguments.dream { memory.dream()? } else { memory.tidy()? };
        self.warn_of(&plan.degraded);
        self.output.either(&plan, || describe_plan(&plan))
    }

    /// Applies the plan that has `token`: the items in `only`, or all if that is empty.
    fn apply_plan(&self, memory: Memory, token: &str, only: &[String]) -> Result<()> {
        let memory = with_consent(memory, |_| Ok(format!("Apply the plan {token}?")))?;
        let applied = memory.apply_tidy(token, only)?;
        let drafts =
            applied.created.iter().filter(|saved| saved.status == Status::Candidate).count();
        let mut text = format!("applied {}", counted(applied.items.len(), "item"));
        if drafts > 0 {
            text += &format!("; `mam review` has {}", counted(drafts, "new draft"));
        }
        self.output.either(&applied, || text + "; `mam undo` reverses it\n")
    }

    /// Writes a note as a skill in the folder `output`, or prints it if that is `-`.
    pub(super) fn skill(&self, name: &str, output: &str) -> Result<()> {
        let skill = self.memory()?.skill(name)?;
        if output == "-" {
            return self.output.either(&skill, || skill.text.clone());
        }
        let path = self.environment.absolute(output).join(&skill.name).join("SKILL.md");
        if read_if_present(&path)?.is_some_and(|bytes| bytes != skill.text.as_bytes()) {
            return Err(Error::invalid(format!("{} exists, and was not replaced", path.display()))
                .with_hint("move it away, or name another folder with --output"));
        }
        replace_file(&path, skill.text.as_bytes())?;
        self.output.either(
            &json!({ "name": skill.name, "path": path.to_string_lossy(), "text": skill.text }),
            || format!("{}\n", path.display()),
        )
    }
}

/// Lays a plan out: its items by scope, then its remarks, then how to apply it.
fn describe_plan(plan: &TidyPlan) -> String {
    let mut items: Vec<&Item> = plan.items.iter().collect();
    items.sort_by_key(|item| &item.scope);
    let mut text = String::new();
    for scope in items.chunk_by(|a, b| a.scope == b.scope) {
        text += &format!(
            "{}\n{}\n",
            style(&scope[0].scope).magenta().bold(),
            scope.iter().map(|item| describe_item(item)).collect::<String>()
        );
    }
    if !plan.unmatched_globs.is_empty() {
        text += "These globs match no file here; `mam edit ID --remove-path GLOB` takes one off:\n";
        for unmatched in &plan.unmatched_globs {
            let id = style(short_id(&unmatched.id)).cyan();
            text += &format!("  {id}  {}  {}\n", style(&unmatched.glob).yellow(), unmatched.title);
        }
    }
    if plan.forecast.iter().any(|forecast| forecast.faded > 0) {
        let ahead: Vec<String> = plan
            .forecast
            .iter()
            .skip(1)
            .map(|forecast| format!("{} in {} days", forecast.faded, forecast.days))
            .collect();
        text += &format!(
            "If none is used meanwhile, this many notes will have faded or expired: {}.\n",
            ahead.join(", ")
        );
    }
    if let Some(compression) = &plan.compression {
        text += &format!(
            "The brief here needs about {} bytes and has {}. Cut down, it would keep:\n",
            compression.bytes, compression.budget
        );
        for tier in &compression.tiers {
            text += &format!(
                "  {:9}  {}, {} bytes{}: {}\n",
                tier.name,
                counted(tier.ids.len(), "note"),
                tier.bytes,
                if tier.fits { "" } else { " (still too many)" },
                tier.rule
            );
        }
    }
    text + &match plan.items.len() {
        0 if !plan.unmatched_globs.is_empty() => String::new(),
        0 => "Nothing needs tidying.\n".to_owned(),
        count => format!(
            "{}; nothing has been changed. To apply: mam tidy --apply {}\n--only KEY applies \
             some, and `mam tidy --decline KEY` stops one from coming back.\n",
            counted(count, "item"),
            plan.token
        ),
    }
}

/// Lays out one item, with its first notes and the first lines of its draft.
fn describe_item(item: &Item) -> String {
    let mut text =
        format!("  {}  {}: {}\n", style(&item.key).yellow(), style(item.kind).bold(), item.reason);
    for (id, title) in item.ids.iter().zip(&item.titles).take(SHOWN) {
        text += &format!("      {}  {title}\n", style(short_id(id)).cyan());
    }
    if item.ids.len() > SHOWN {
        text += &format!("      and {} more\n", item.ids.len() - SHOWN);
    }
    if let Some(draft) = &item.draft {
        // The links to the draft's sources are left out, as those notes are listed above.
        let lines = draft.lines().filter(|line| !line.is_empty() && !line.starts_with("- [["));
        for line in lines.take(SHOWN) {
            text += &format!("      {}\n", style(format!("+ {}", first_chars(line, 160))).green());
        }
    }
    text
}
