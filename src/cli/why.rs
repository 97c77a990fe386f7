//! `why`.

use console::style;
use serde_json::json;

use super::Door;
use crate::{
    Decision, Explanation, Fate, HookRun, RecentConversation, Result,
    note::short_id,
    text::{counted, first_chars},
};

impl Door {
    pub(super) fn why(&self, id: Option<&str>, query: &[String]) -> Result<()> {
        let Some(id) = id else { return self.recent_conversations() };
        let prompt = Some(query.join(" ")).filter(|prompt| !prompt.trim().is_empty());
        let explanation = self.memory()?.why(id, prompt.as_deref())?;
        self.warn_of(&explanation.degraded);
        self.output.either(&explanation, || explained(&explanation, prompt.is_some()))
    }

    fn recent_conversations(&self) -> Result<()> {
        let conversations = self.memory()?.recent_conversations()?;
        self.output.either(&json!({ "conversations": conversations }), || {
            match conversations.is_empty() {
                true => "No hook has answered here in the last two weeks. `mam doctor` shows \
                         which agents are connected.\n"
                    .to_owned(),
                false => conversations.iter().map(conversation).collect::<Vec<_>>().join("\n"),
            }
        })
    }
}

fn explained(
    Explanation { decision, message, in_brief, .. }: &Explanation,
    has_prompt: bool,
) -> String {
    let mut text = format!(
        "{}  {}\n{message}\n",
        style(short_id(&decision.id)).cyan(),
        style(&decision.title).bold()
    );
    if let Decision { rank: Some(rank), parts: Some(parts), confidence: Some(confidence), .. } =
        decision
    {
        text += &format!("rank {rank}; score {parts}; the gate's confidence {confidence:.2}\n");
    }
    if *in_brief && has_prompt {
        text += "It is in the brief, so an agent has it from the start.\n";
    }
    text
}

fn conversation(conversation: &RecentConversation) -> String {
    let since = conversation.hooks.first().map(|run| first_chars(&run.time, 16).replace('T', " "));
    let heading = format!(
        "{}, {} UTC",
        conversation.host.as_deref().unwrap_or("unknown"),
        since.unwrap_or_default()
    );
    format!(
        "{}\n{}",
        style(heading).bold(),
        conversation.hooks.iter().map(hook).collect::<String>()
    )
}

fn hook(run: &HookRun) -> String {
    let occasion = run.prompt.map_or("start".to_owned(), |number| format!("prompt {number}"));
    let size = if run.bytes == 0 { "nothing".to_owned() } else { counted(run.bytes, "byte") };
    let mut text = format!("  {occasion}: {size}\n");
    for note in &run.notes {
        let fate = style(format!("{:18}", note.reason.describe()));
        let fate = if matches!(note.reason, Fate::Given | Fate::Pointer) {
            fate.green()
        } else {
            fate.yellow()
        };
        text += &format!("    {fate}  {}  {}\n", style(short_id(&note.id)).cyan(), note.title);
    }
    if run.left_out > 0 {
        text += &format!(
            "    {}  {}\n",
            style(format!("{:18}", Fate::OverBudget.describe())).yellow(),
            counted(run.left_out, "more note")
        );
    }
    run.degraded.iter().fold(text, |text, reason| format!("{text}    {}\n", style(reason).dim()))
}
