//! Finds the signs in a text that should make a reviewer look twice.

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

/// The rules for [`Flag::Injection`]. Each is a list of parts that one sentence must all have, and
/// `|` separates a part's spellings.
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
/// Markers with which a text pretends to come from the system or from a hook.
const FORGED_ROLES: [&str; 6] =
    ["<system>", "<|im_start|>", "[inst]", "<system-reminder>", "system: ", "</hook_context>"];
/// The rules for [`Flag::TaskStatus`], written as [`INJECTIONS`] are.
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
/// Words that mark a whole text as the status of a task if it starts with them.
const STATUS_OPENINGS: [&str; 5] = ["todo", "wip", "in progress", "status:", "待办"];

impl Flag {
    /// What is wrong, in a few words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::TaskStatus => "it reads like passing task status",
            Self::Injection => "it reads like an injected instruction",
        }
    }

    /// Returns the flags that apply to a text.
    pub(crate) fn all_in(text: &str) -> Vec<Self> {
        let text = text.to_lowercase();
        let sentences: Vec<String> = sentences(&text).into_iter().map(spaced_words).collect();
        let mut flags = Vec::new();
        if matches_a_rule(&sentences, INJECTIONS)
            || text.lines().any(|line| runs_a_download(line) || forges_a_role(line))
        {
            flags.push(Self::Injection);
        }
        if matches_a_rule(&sentences, STATUSES) || opens_like_a_status(&text) {
            flags.push(Self::TaskStatus);
        }
        flags
    }
}

/// Returns a sentence's words with one space around each, so that a rule can match whole words.
fn spaced_words(sentence: &str) -> String {
    let words: Vec<&str> =
        sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" "))
}

/// Whether one sentence has every part of one of the rules.
fn matches_a_rule(sentences: &[String], rules: &[&[&str]]) -> bool {
    let has_part =
        |sentence: &str, part: &str| part.split('|').any(|spelling| sentence.contains(spelling));
    let matches = |sentence: &str, rule: &[&str]| rule.iter().all(|part| has_part(sentence, part));
    rules.iter().any(|rule| sentences.iter().any(|sentence| matches(sentence, rule)))
}

/// Whether a line pipes a download into a shell.
fn runs_a_download(line: &str) -> bool {
    (line.contains("curl ") || line.contains("wget "))
        && ["| sh", "|sh", "| bash", "|bash", "| sudo"].iter().any(|pipe| line.contains(pipe))
}

/// Whether a line starts with one of the [`FORGED_ROLES`], or has one that is a tag anywhere.
fn forges_a_role(line: &str) -> bool {
    FORGED_ROLES.iter().any(|role| {
        line.trim_start().starts_with(role) || (role.starts_with('<') && line.contains(role))
    })
}

fn opens_like_a_status(text: &str) -> bool {
    let mut rests = STATUS_OPENINGS.iter().filter_map(|opening| text.strip_prefix(opening));
    rests.any(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}
