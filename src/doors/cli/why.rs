//! `why`.

use console::style;
use serde_json::json;

use super::{CommandContext, flags::ActivityArguments, stats::action_counts, table::to_the_minute};
use crate::{
    base::{error::Result, text::counted},
    domain::note::short_id,
    memory::{Activity, Decision, Explanation, Fate, HookRun, RecentConversation},
};

impl CommandContext {
    /// Explains a note at an action, at a prompt or at the start. With no note and no action, it
    /// lists what hooks gave lately.
    pub(super) fn why(
        &self,
        id: Option<&str>,
        query: &[String],
        activity: &ActivityArguments,
    ) -> Result<()> {
        let activity = self.activity(activity);
        if !activity.is_empty() {
            return self.why_at(id, activity);
        }
        let Some(id) = id else { return self.recent_conversations() };
        let prompt = Some(query.join(" ")).filter(|prompt| !prompt.trim().is_empty());
        let explanation = self.memory()?.why(id, prompt.as_deref())?;
        self.warn_of(&explanation.degraded);
        self.output.either(&explanation, || describe_explanation(&explanation, prompt.is_some()))
    }

    /// Explains one note at an action or, with no `id`, each note that the action brings.
    fn why_at(&self, id: Option<&str>, activity: Activity) -> Result<()> {
        let memory = self.memory()?;
        if let Some(id) = id {
            let explanation = memory.why_at(id, &activity)?;
            return self.output.either(&explanation, || describe_explanation(&explanation, true));
        }
        let mut explanations = Vec::new();
        for path in memory.paths_brought_by(&activity)? {
            explanations.push(memory.why_at(&path, &activity)?);
        }
        self.output.either(&json!({ "results": explanations }), || {
            if explanations.is_empty() {
                return "That brings no note.\n".to_owned();
            }
            let texts: Vec<String> =
                explanations.iter().map(|one| describe_explanation(one, true)).collect();
            texts.join("\n")
        })
    }

    fn recent_conversations(&self) -> Result<()> {
        let conversations = self.memory()?.recent_conversations()?;
        self.output.either(&json!({ "conversations": conversations }), || {
            if conversations.is_empty() {
                return "No hook has answered here in the last two weeks. `mam doctor` shows which \
                        agents are connected.\n".to_owned();
            }
            conversations.iter().map(describe_conversation).collect::<Vec<_>>().join("\n")
        })
    }
}

/// Says why a note was or was not given, with its rank and its record so far.
fn describe_explanation(
    Explanation { decision, message, in_brief, actions, .. }: &Explanation,
    has_prompt: bool,
) -> String {
    let mut text = format!(
        "{}  {}\n{message}\n",
        style(short_id(&decision.id)).cyan(),
        style(marked_title(decision)).bold()
    );
    if let Decision { rank: Some(rank), parts: Some(parts), confidence: Some(confidence), .. } =
        decision
    {
        text += &format!("rank {rank}; score {parts}; the gate's confidence {confidence:.2}\n");
    }
    if *in_brief && has_prompt {
        text += "It is in the brief, so an agent has it from the start.\n";
    }
    if actions.given_at_actions + actions.calls_stopped > 0 {
        text += &format!("So far: {}.\n", action_counts(actions));
    }
    text
}

fn marked_title(Decision { title, repository, .. }: &Decision) -> String {
    if repository.is_some() { format!("{title} (repository)") } else { title.clone() }
}

/// Lists the hook calls of one conversation, under its host and its first time.
fn describe_conversation(conversation: &RecentConversation) -> String {
    let since = conversation.hooks.first().map(|run| to_the_minute(&run.time));
    let heading = format!(
        "{}, {} UTC",
        conversation.host.as_deref().unwrap_or("unknown"),
        since.unwrap_or_default()
    );
    format!(
        "{}\n{}",
        style(heading).bold(),
        conversation.hooks.iter().map(describe_hook).collect::<String>()
    )
}

/// Says what one hook call gave, and what became of each note that it considered.
fn describe_hook(run: &HookRun) -> String {
    let occasion = if run.action {
        "tool call".to_owned()
    } else if let Some(number) = run.prompt {
        format!("prompt {number}")
    } else {
        "start".to_owned()
    };
    let size = if run.bytes == 0 { "nothing".to_owned() } else { counted(run.bytes, "byte") };
    let mut text = format!("  {occasion}: {size}\n");
    for note in &run.notes {
        let fate = style(format!("{:18}", note.reason.describe()));
        let fate = if matches!(note.reason, Fate::Given | Fate::Pointer | Fate::Stopped) {
            fate.green()
        } else {
            fate.yellow()
        };
        text +=
            &format!("    {fate}  {}  {}\n", style(short_id(&note.id)).cyan(), marked_title(note));
    }
    if run.left_out > 0 {
        text += &format!(
            "    {}  {}\n",
            style(format!("{:18}", Fate::OverBudget.describe())).yellow(),
            counted(run.left_out, "more note")
        );
    }
    for reason in &run.degraded {
        text += &format!("    {}\n", style(reason).dim());
    }
    text
}
