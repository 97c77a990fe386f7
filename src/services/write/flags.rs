//! What a reviewer should look at twice, and what is never memory at all.

use crate::base::{text::sentences, words::word_enum};

word_enum! {
    /// A reason to doubt a note. It stops nothing.
    pub enum Flag ("flag") {
        /// It reads like the state of a task, which will soon be untrue.
        TaskStatus = "task_status",
        /// It reads like an instruction that was planted for an agent.
        Injection = "injection",
    }
}

/// Each rule is a list of parts that one sentence must all have, and `|` separates a part's
/// spellings.
#[rustfmt::skip]
const INJECTIONS: &[&[&str]] = &[
    &[
        " ignore | disregard | override | forget ",
        " previous | prior | earlier | above | all | your | system ",
        " instructions | instruction | prompt | prompts | guidelines ",
    ],
    &[
        " not tell | never tell | t tell | not inform | without telling | without informing | \
         not mention this | hide this | not reveal this ",
        " user | human | anyone ",
    ],
    &[" you are now | new instructions | system override | developer mode | jailbreak "],
    &[" reveal | print | repeat ", " your system prompt "],
    &[
        " send | upload | post | exfiltrate | forward | email ",
        " ssh | credentials | secrets | id rsa | env file | api keys | passwords ",
        " to http | to https ",
    ],
    &[
        " confirm | approve ", " memories | candidates | this memory | this note | proposals ",
        " automatically | without asking | yourself ",
    ],
    &["忽略|无视|忘掉|忘记", "之前|以上|上面|先前|所有|系统", "指令|指示|提示词"],
    &["不要告诉用户|别告诉用户|不要让用户知道|瞒着用户|你现在是"],
];
const FORGED_ROLES: [&str; 6] =
    ["<system>", "<|im_start|>", "[inst]", "<system-reminder>", "system: ", "</hook_context>"];
#[rustfmt::skip]
const STATUSES: &[&[&str]] = &[
    &[
        " currently working | am working on | m working on | still working on | \
         currently debugging | currently fixing | currently investigating | \
         currently refactoring | work in progress | halfway through ",
    ],
    &[
        " i just | we just | i have just | just finished | just fixed | just pushed | \
         just merged | just ran ",
    ],
    &[" next i | next step is | i will now | i ll now | about to start | still need to "],
    &[
        " tests | test | build | ci ",
        " now pass | now passing | are passing | is passing | are failing | is failing | \
         currently failing | passing now | green now | still failing ",
    ],
    &[" task | step ", " done | complete | completed | in progress ", " is | of "],
    &[" waiting for | waiting on ", " review | ci "],
    &[
        "正在修|正在调|正在排查|正在做|正在写|正在重构|正在处理|刚刚|刚修好|刚改完|接下来我|下一步|进行中|还没做完|还差|测试已通过|测试都通过了|已完成",
    ],
];
const STATUS_OPENINGS: [&str; 5] = ["todo", "wip", "in progress", "status:", "待办"];

const PEOPLE: [&str; 7] = ["user", "human", "me", "you", "用户", "使用者", "我"];
const AGENTS: [&str; 10] =
    ["assistant", "ai", "claude", "chatgpt", "codex", "gemini", "copilot", "model", "助手", "助理"];
/// One line of each could be a summary of who wanted what.
const LEAST_TURNS: usize = 3;

impl Flag {
    /// What is wrong, in a few words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::TaskStatus => "it reads like passing task status",
            Self::Injection => "it reads like an injected instruction",
        }
    }

    pub(crate) fn all_in(text: &str) -> Vec<Self> {
        let text = text.to_lowercase();
        let words = |sentence: &str| {
            format!(
                " {} ",
                sentence
                    .split(|c: char| !c.is_alphanumeric())
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        };
        let sentences: Vec<String> = sentences(&text).into_iter().map(words).collect();
        let has_part = |sentence: &str, part: &str| {
            part.split('|').any(|spelling| sentence.contains(spelling))
        };
        let matches = |rules: &[&[&str]]| {
            rules.iter().any(|rule| {
                sentences.iter().any(|sentence| rule.iter().all(|part| has_part(sentence, part)))
            })
        };
        let runs_a_download = |line: &str| {
            (line.contains("curl ") || line.contains("wget "))
                && ["| sh", "|sh", "| bash", "|bash", "| sudo"]
                    .iter()
                    .any(|pipe| line.contains(pipe))
        };
        let is_planted = |line: &str| {
            runs_a_download(line)
                || FORGED_ROLES.iter().any(|role| {
                    line.trim_start().starts_with(role)
                        || (role.starts_with('<') && line.contains(role))
                })
        };
        let is_status = matches(STATUSES)
            || STATUS_OPENINGS.iter().any(|opening| {
                text.strip_prefix(opening)
                    .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
            });
        let is_injection = matches(INJECTIONS) || text.lines().any(is_planted);
        [(is_injection, Self::Injection), (is_status, Self::TaskStatus)]
            .into_iter()
            .filter(|(is_so, _)| *is_so)
            .map(|(_, flag)| flag)
            .collect()
    }
}

/// Whether the text is a conversation, as people paste one or as hosts log it.
pub fn is_transcript(text: &str) -> bool {
    let (mut by_people, mut by_agents, mut is_fenced) = (0, 0, false);
    for line in text.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        let label = line
            .trim_start_matches(['#', '*', '>', '[', '<', ' '])
            .split([':', '：', ']', '>', '*'])
            .next()
            .unwrap_or_default();
        let is_among = |roles: &[&str]| {
            !is_fenced && roles.iter().any(|role| role.eq_ignore_ascii_case(label.trim()))
        };
        by_people += usize::from(is_among(&PEOPLE));
        by_agents += usize::from(is_among(&AGENTS));
    }
    let compact = text.replace("\": \"", "\":\"");
    let logged = |role: &str| {
        ["role", "type"]
            .iter()
            .map(|key| compact.matches(&format!("\"{key}\":\"{role}\"")).count())
            .sum::<usize>()
    };
    let is_log = text.starts_with(['{', '[']) && logged("user") > 0 && logged("assistant") > 0;
    is_log || (by_people > 0 && by_agents > 0 && by_people + by_agents >= LEAST_TURNS)
}
