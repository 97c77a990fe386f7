//! What a command printed: the text that `errors` are looked for in, and the lines that tell why
//! it failed.

use std::cell::OnceCell;

use crate::base::limits;

/// How much of the end is read for the cause of a failure, and how many of its lines are kept.
const TAIL_BYTES: usize = 4000;
const MOST_LINES: usize = 8;
const MOST_LINE_CHARACTERS: usize = 300;

/// Words with which programs report that something went wrong.
#[rustfmt::skip]
const FAILURE_SIGNS: [&str; 42] = [
    "error", "err!", "err_", "fatal", "fail", "panic", "exception", "cannot", "can't", "could not",
    "couldn't", "unable to", "denied", "refused", "not found", "no such", "no space", "timed out",
    "too many", "out of memory", "already in use", "segmentation fault", "killed", "abort",
    "invalid", "unsupported", "not permitted", "rejected", "exceeded", "undefined reference",
    "missing", "*** ", "错误", "失败", "异常", "无法", "拒绝", "超时", "找不到", "不存在", "不允许", "不足",
];
/// Words that mark a line of a test report. Such a line names the code under test, and so shares
/// words with notes that say nothing about the failure.
#[rustfmt::skip]
const TEST_REPORT_SIGNS: [&str; 12] = [
    "assert", "expect(", "expected:", "received:", "test result:", "tests:", "test suites:",
    " passed", "... failed", "... ok", "... fail", "--- fail",
];
/// How the lines of a stack trace, of quoted source and of a test's heading start.
#[rustfmt::skip]
const CONTEXT_STARTS: [&str; 20] = [
    "at ", "file \"", "from ", "--> ", "traceback", "failed ", "fail ", "fail:", "fail\t", "not ok",
    "left:", "right:", "thread '", "●", "✕", "✗", "×", ">", "___", "===",
];

/// One line that may say why a command failed.
pub struct FailureLine<'a> {
    pub text: &'a str,
    /// Whether it has a word such as "error". If not, it is only among the last lines.
    pub has_sign: bool,
    /// Whether it stands in the report of a test run.
    pub is_in_test_report: bool,
}

/// The output of one shell line, without colours.
pub struct CommandOutput {
    text: String,
    /// The same in lower case and with single spaces, once an error text is looked for.
    folded: OnceCell<String>,
    /// Whether the command failed; `None` if the host does not say, or the line hides it.
    has_failed: Option<bool>,
}

impl CommandOutput {
    /// Keeps the start and the end of a long output.
    pub fn new(printed: &str, has_failed: Option<bool>) -> Self {
        let head = printed.floor_char_boundary(limits::OUTPUT_BYTES / 2);
        let tail = printed.len().saturating_sub(limits::OUTPUT_BYTES / 2);
        let tail = printed.ceil_char_boundary(tail).max(head);
        let gap = if tail > head { "\n" } else { "" };
        let kept = [&printed[..head], gap, &printed[tail..]].concat();
        let text = console::strip_ansi_codes(&kept).into_owned();
        Self { text, folded: OnceCell::new(), has_failed }
    }

    /// Whether it holds `error`, in any letter case and however its lines are wrapped.
    pub fn contains(&self, error: &str) -> bool {
        let wanted = fold(error);
        !wanted.is_empty() && self.folded.get_or_init(|| fold(&self.text)).contains(&wanted)
    }

    /// The last lines that say what went wrong, the latest first. A command that succeeded has
    /// none, and a test that only got the wrong value has none either.
    pub fn failure_lines(&self) -> Vec<FailureLine<'_>> {
        if self.has_failed == Some(false) {
            return Vec::new();
        }
        let start = self.text.ceil_char_boundary(self.text.len().saturating_sub(TAIL_BYTES));
        let (mut with_sign, mut without_sign) = (Vec::new(), Vec::new());
        let mut is_test_report = false;
        for line in self.text[start..].lines().rev().map(str::trim) {
            let lower = line.to_lowercase();
            if TEST_REPORT_SIGNS.iter().any(|sign| lower.contains(sign)) {
                is_test_report = true;
                continue;
            }
            if line.is_empty() || is_context(&lower) {
                continue;
            }
            let line = crate::base::text::first_chars(line, MOST_LINE_CHARACTERS);
            if !FAILURE_SIGNS.iter().any(|sign| lower.contains(sign)) {
                without_sign.push(line);
            } else if !with_sign.contains(&line) {
                with_sign.push(line);
            }
        }
        // Many programs name the cause first, and go on for lines about its consequences.
        if with_sign.len() > MOST_LINES {
            with_sign.drain(MOST_LINES / 2..with_sign.len() - MOST_LINES / 2);
        }
        // A program that is known to have failed may say why in any words.
        without_sign.truncate(if self.has_failed == Some(true) && !is_test_report { 2 } else { 0 });
        let mut lines = Vec::new();
        for (texts, has_sign) in [(with_sign, true), (without_sign, false)] {
            lines.extend(texts.into_iter().map(|text| FailureLine {
                text,
                has_sign,
                is_in_test_report: is_test_report,
            }));
        }
        lines
    }
}

fn is_context(lower: &str) -> bool {
    let after_number = lower.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    CONTEXT_STARTS.iter().any(|start| lower.starts_with(start))
        || after_number.starts_with('|')
        || lower.split_whitespace().take(2).any(|word| word.starts_with("0x"))
        || lower.starts_with("exit code")
}

fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.to_lowercase().split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}
