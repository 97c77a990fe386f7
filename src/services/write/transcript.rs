//! Recognises a raw conversation, which is never saved as a note.

/// The labels of a person's turns.
const PEOPLE: [&str; 7] = ["user", "human", "me", "you", "用户", "使用者", "我"];
/// The labels of an agent's turns.
const AGENTS: [&str; 10] =
    ["assistant", "ai", "claude", "chatgpt", "codex", "gemini", "copilot", "model", "助手", "助理"];
/// How many turns make a conversation. One line of each could be a summary of who wanted what.
const LEAST_TURNS: usize = 3;

/// Whether the text is a conversation, as people paste one or as hosts log it.
pub(super) fn is_transcript(text: &str) -> bool {
    is_json_log(text) || is_pasted_conversation(text)
}

/// Whether the text is JSON with messages from both a user and an assistant.
fn is_json_log(text: &str) -> bool {
    if !text.starts_with(['{', '[']) {
        return false;
    }
    let compact = text.replace("\": \"", "\":\"");
    let has_message_from = |role: &str| {
        ["role", "type"].iter().any(|key| compact.contains(&format!("\"{key}\":\"{role}\"")))
    };
    has_message_from("user") && has_message_from("assistant")
}

/// Whether enough lines outside code fences are labelled as the turns of a person and of an agent.
fn is_pasted_conversation(text: &str) -> bool {
    let mut by_people = 0;
    let mut by_agents = 0;
    let mut is_fenced = false;
    for line in text.lines() {
        if line.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        }
        if is_fenced {
            continue;
        }
        let label = speaker_label(line);
        let is_among = |roles: &[&str]| roles.iter().any(|role| role.eq_ignore_ascii_case(label));
        if is_among(&PEOPLE) {
            by_people += 1;
        } else if is_among(&AGENTS) {
            by_agents += 1;
        }
    }
    by_people > 0 && by_agents > 0 && by_people + by_agents >= LEAST_TURNS
}

/// Returns the `User` of a line such as `**User:** hello` or `[User] hello`.
fn speaker_label(line: &str) -> &str {
    let unmarked = line.trim_start_matches(['#', '*', '>', '[', '<', ' ']);
    unmarked.split([':', '：', ']', '>', '*']).next().unwrap_or_default().trim()
}
