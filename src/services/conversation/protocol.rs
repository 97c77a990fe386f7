//! The instructions for agents, and the line of them that a prompt calls for.

use crate::services::recall::PROTOCOL;

/// The start of a line of the protocol, and the words with which people ask for it. A leading `^`
/// means the start of a sentence, and a trailing `$` its end.
#[rustfmt::skip]
const REQUESTS: [(&str, &[&str]); 7] = [
    ("- Remember", &[
        "^remember ", "^remember:", "^remember,", "^from now on", "save this to memory",
        "save that to memory", "add this to memory", "记住", "記住", "记一下", "写入记忆",
        "写入偏好记忆", "保存这个偏好",
    ]),
    ("- Confirm", &[
        "^confirm that$", "confirm that memory", "confirm the memory", "confirm that note",
        "confirm the last memory", "确认刚才那条", "确认那条", "确认这条记忆",
    ]),
    ("- Correct", &[
        "correct that memory", "correct the memory", "correct that note", "update that memory",
        "update the memory about", "改一下那条", "修改那条记忆", "更正那条",
    ]),
    ("- Forget", &[
        "^forget that", "^forget about", "^forget the note", "^forget the memory",
        "^forget the rule", "^forget what", "^forget my ", "忘掉", "删除那条记忆",
    ]),
    ("- Recall", &[
        "^recall wh", "^recall how", "^recall the", "^recall our", "^recall my", "^recall any",
        "^recall every", "what do you remember", "do you remember", "回忆", "回憶", "还记得",
    ]),
    ("- Review", &[
        "review my memories", "review memories", "pending memories", "unconfirmed memories",
        "待确认的记忆",
    ]),
    ("- Summarise", &[
        "summarise this session", "summarize this session", "summarise the session",
        "summarize the session", "save a session summary", "总结这轮", "总结本轮",
    ]),
];

/// The lines that apply to a prompt, so that the host's own memory does not take the request.
pub fn lines_for(prompt: &str) -> Vec<&'static str> {
    let prompt = prompt.to_lowercase().replace("记住密码", "");
    let sentences: Vec<&str> =
        prompt.split(['.', '!', '?', '\n', ';']).map(without_opening_words).collect();
    let is_said = |words: &&str| match words.strip_prefix('^') {
        Some(start) => {
            sentences.iter().any(|sentence| format!("{}$", sentence.trim_end()).starts_with(start))
        }
        None => prompt.contains(words),
    };
    let mut lines = Vec::new();
    for (start, phrases) in REQUESTS {
        if phrases.iter().any(is_said) {
            lines.extend(line(start));
        }
    }
    lines
}

/// A sentence without the polite words that come before a request.
fn without_opening_words(sentence: &str) -> &str {
    let mut rest = sentence.trim_start();
    for word in ["hey, ", "ok, ", "also ", "also, ", "and ", "can you ", "could you ", "please "] {
        rest = rest.strip_prefix(word).unwrap_or(rest);
    }
    rest
}

/// The line of the protocol that says how to save a summary.
pub fn summary_line() -> &'static str {
    line("- Summarise").unwrap_or_default()
}

fn line(start: &str) -> Option<&'static str> {
    PROTOCOL.lines().find(|line| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_request_finds_its_line_and_ordinary_prompts_find_none() {
        let prompts = [
            "Fine. Please remember that I use tabs",
            "确认刚才那条记忆",
            "改一下那条",
            "忘掉关于端口的",
            "回忆部署",
            "看看待确认的记忆",
            "帮我总结这轮记忆",
        ];
        for (prompt, (start, _)) in prompts.into_iter().zip(REQUESTS) {
            assert_eq!(lines_for(prompt), [line(start).unwrap()]);
        }
        for prompt in [
            "add a remember me checkbox",
            "don't forget the tests",
            "improve recall of the model",
            "确认一下测试通过",
            "Confirm that it builds",
            "Recall is low",
            "加一个记住密码的复选框",
        ] {
            assert_eq!(lines_for(prompt), [""; 0]);
        }
    }
}
