//! Takes what the host added out of a prompt, and finds the part that is worth a search.

use std::borrow::Cow;

/// How much of a long prompt's start and end is read.
const HEAD_BYTES: usize = 4000;
const TAIL_BYTES: usize = 2000;

/// The tags in which hosts wrap text of their own. So are all that start with `ide_`.
#[rustfmt::skip]
const HOST_TAGS: &[&str] = &[
    "task-notification", "system-reminder", "system_reminder", "hook_context", "session_context",
    "command-name", "command-message", "local-command-stdout", "local-command-stderr",
    "local-command-caveat", "bash-stdout", "bash-stderr", "teammate-message", "new-diagnostics",
    "environment_context", "environment_details", "user_instructions", "user_shell_command",
    "turn_aborted", "subagent_notification", "additional_data", "attached_files",
    "user-prompt-submit-hook",
];
/// The lines that start and end a host's text where it has no tag. With no end, it is one line.
const HOST_PASSAGES: [(&str, &str); 7] = [
    ("# Context from my IDE setup:", "## My request for Codex:"),
    ("--- Content from referenced files ---", "--- End of content ---"),
    ("Here is the user's editor context as a JSON object", "\n```\n"),
    ("[Request interrupted by user", "\n"),
    ("Read the output file to retrieve the result:", "\n"),
    ("Full transcript available at:", "\n"),
    ("This session is being continued from a previous conversation", "\0"),
];

/// Words with which people agree, thank, or ask to go on.
#[rustfmt::skip]
const ASSENT: &[&str] = &[
    "y", "n", "yes", "yeah", "yep", "yup", "no", "nope", "ok", "okay", "k", "sure", "fine", "good",
    "great", "nice", "cool", "perfect", "right", "alright", "correct", "agreed", "agree", "approved",
    "lgtm", "thanks", "thank", "thx", "you", "please", "pls", "go", "ahead", "on", "continue",
    "proceed", "carry", "keep", "going", "do", "it", "that", "this", "so", "sounds", "looks",
    "works", "lets", "for", "to", "me", "and", "then", "now", "next", "done", "again", "try", "retry",
    "resume", "option", "one", "first", "second", "the", "with", "all", "both", "i", "a", "b", "c",
    "好的", "好", "行", "可以", "继续", "繼續", "对", "是的", "是", "嗯", "没问题", "同意", "确认", "开始",
    "执行", "谢谢", "请", "吧", "啊", "呢", "了", "的", "就", "这样", "这么", "办", "做", "接着", "下一步",
    "收到", "再试", "一次", "那", "你",
];
const LONGEST_ASSENT: usize = 60;

/// Returns what the person wrote in a prompt, without the middle if it is long.
pub fn typed_part(prompt: &str) -> String {
    let mut typed = without_host_tags(prompt);
    for (start, end) in HOST_PASSAGES {
        let is_at_line_start = |at: &usize| *at == 0 || typed[..*at].ends_with('\n');
        if let Some(from) = typed.find(start).filter(is_at_line_start) {
            let to = typed[from..].find(end).map_or(typed.len(), |at| from + at + end.len());
            typed.to_mut().replace_range(from..to, "");
        }
    }
    let typed = typed.trim();
    let head_end = typed.floor_char_boundary(HEAD_BYTES);
    let tail_start = typed.ceil_char_boundary(typed.len().saturating_sub(TAIL_BYTES));
    if tail_start <= head_end {
        return typed.to_owned();
    }
    format!("{}\n{}", &typed[..head_end], &typed[tail_start..])
}

/// Returns what to search for in the `typed` part of a prompt, which is nothing if it only agrees.
pub fn searchable_part(typed: &str) -> String {
    if is_assent(typed) { String::new() } else { typed.to_owned() }
}

/// Removes each of the hosts' tags with all that is in it. One that is never closed takes the rest
/// of the prompt if it has a line to itself, and is otherwise only spoken of.
fn without_host_tags(prompt: &str) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut copied = 0;
    let mut unclosed = Vec::new();
    for (at, _) in prompt.match_indices('<') {
        let rest = &prompt[at + 1..];
        let is_in_name = |c: char| c.is_ascii_lowercase() || c == '_' || c == '-';
        let name = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
        if at < copied || !(name.starts_with("ide_") || HOST_TAGS.contains(&name)) {
            continue;
        }
        let closing = format!("</{name}>");
        let found = if unclosed.contains(&name) { None } else { rest.find(&closing) };
        let has_own_line =
            (at == 0 || prompt[..at].ends_with('\n')) && rest[name.len()..].starts_with(">\n");
        let end = match found {
            Some(inside) => at + 1 + inside + closing.len(),
            None if has_own_line => prompt.len(),
            None if unclosed.len() > HOST_TAGS.len() => break,
            None => {
                unclosed.push(name);
                continue;
            }
        };
        kept += &prompt[copied..at];
        kept.push('\n');
        copied = end;
    }
    if copied == 0 { prompt.into() } else { (kept + &prompt[copied..]).into() }
}

fn is_assent(typed: &str) -> bool {
    if typed.len() > LONGEST_ASSENT {
        return false;
    }
    let plain = typed.to_lowercase().replace(['\'', '’'], "");
    plain.split(|c: char| !c.is_alphanumeric()).all(|mut word| {
        if word.is_ascii() {
            let is_choice = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit());
            return is_choice || ASSENT.contains(&word);
        }
        while let Some(rest) =
            ASSENT.iter().filter_map(|it| word.strip_prefix(it)).min_by_key(|rest| rest.len())
        {
            word = rest;
        }
        word.is_empty()
    })
}
