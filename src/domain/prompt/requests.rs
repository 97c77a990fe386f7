//! Recognises what a prompt asks of memory. The same words are said of much else, so each request has
//! the phrases that make it and those that rule it out.

use super::clauses::clauses;

/// Something that a person asks an agent to do with memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Remember,
    Confirm,
    Correct,
    Forget,
    Recall,
    Review,
    Summarise,
}

/// How people make one request.
struct Wording {
    request: Request,
    /// The phrases that make it, whatever else their clause says.
    plain: &'static [&'static str],
    /// Those that make it unless their clause has one of the `exceptions`.
    ambiguous: &'static [&'static str],
    exceptions: &'static [&'static str],
}

#[rustfmt::skip]
const WORDINGS: [Wording; 7] = [
    Wording {
        request: Request::Remember,
        plain: &[
            "^remember (that|this)", "(save|add|commit) (this|that|it) to (memory|your memory)", "(to|in) your memory",
            "写入(记忆|偏好记忆)", "保存这个偏好",
        ],
        ambiguous: &[
            "^remember", "^(记住|記住|记一下|记下来)", "^把*(记住|記住|记一下|记下来)$",
            "(你|这个|这点|这条|这一点)(要|得|需要|必须|给我|)(记住|記住)",
        ],
        exceptions: &[
            "^remember (to|me|when we|when i|when you|what|where|which|this device|password|last|the last|the selected|the users|the chosen)",
            "(记住|記住)(密码|密碼|账号|帐号|用户的|用户上|用户选|登录状态|上次|上一次|选|位置)", "(记住|記住)我$",
            "(记住|記住)我( |的|这个|)(功能|选|复选框|勾|按钮|开关|没|不生效|不起作用|checkbox)",
        ],
    },
    Wording {
        request: Request::Confirm,
        plain: &["^confirm that$", "confirm that note", "确认(刚才那条|那条|这条记忆)"],
        ambiguous: &["confirm (that|the|the last) memory"],
        exceptions: &["memory (leak|usage|limit|use)"],
    },
    Wording {
        request: Request::Correct,
        plain: &["correct that note", "update the memory about", "改一下那条", "修改那条记忆", "更正那条"],
        ambiguous: &["(correct|update) that memory", "correct the memory"],
        exceptions: &["memory (leak|usage|limit|use)"],
    },
    Wording {
        request: Request::Forget,
        plain: &[
            "^forget (that|the|this|my|about the|about that|about my) (note|memory|rule|preference) (about|on|that)",
            "删除那条记忆", "(那条|这条)*(忘掉|忘了)", "^(忘掉|忘记|忘了)(那条|这条|关于)",
        ],
        ambiguous: &[
            "^forget (that|the|this|about the|about that) (note|memory|rule|preference)$",
            "^forget (that|what) (i|we)", "^forget (my|about my)", "^忘掉",
        ],
        exceptions: &["for now", "just said", "my (last|previous)", "(刚才|刚刚|之前的|上面|前面|这个吧)"],
    },
    Wording {
        request: Request::Recall,
        plain: &["^recall (what|which|why|where|when|how|the|our|my|any|every|everything|anything)", "(回忆|回憶)一下"],
        ambiguous: &["do you remember", "^(回忆|回憶)", "还记得"],
        exceptions: &["(earlier|just now|a moment ago)", "(刚才|刚刚)"],
    },
    Wording {
        request: Request::Review,
        plain: &["review (my memories|memories)", "(pending|unconfirmed) memories", "待确认的记忆"],
        ambiguous: &[],
        exceptions: &[],
    },
    Wording {
        request: Request::Summarise,
        plain: &[
            "(summarise|summarize) (this|the|our) (session|conversation)", "save a session summary", "总结(这轮|本轮)",
            "^(handoff|hand off|handover)( please|)$", "hand (this|it|this work) (off|over) to",
            "^(im |i am |ill |i will |lets |im gonna |im going to |)(switching|switch|moving|move|continue|continuing) (over to|to|in|with|this in|this to) (codex|claude code|claude|gemini cli|gemini|cursor|opencode|copilot|another agent|a new session|a new chat|a fresh session)( now| tomorrow| later| next| for this| for the rest|)$",
            "(写|做|留|生成|整理)*交接(文档|说明|总结|记录|吧|)$", "交接(一下|给)",
            "^(我|我们|待会|等下|明天|接下来|)(要|准备|打算|想|先|就|)(换|切|切换|转)(到|去|用|成|)( |)(codex|claude|gemini|cursor|opencode|别的 agent|新会话|新对话|个会话|个对话)( |)(了|继续|接着做|接着干|吧|去了|)$",
        ],
        ambiguous: &[
            "^(write|save|leave|make|create|prepare|do|give me|i need) (a |the |a quick |a short |)(handoff|hand off|handover|hand over)",
        ],
        exceptions: &["(handoff|handover) (function|handler|api|endpoint|button|page|form|logic|faster)"],
    },
];

/// Returns the requests in what a person typed.
pub fn requests_in(typed: &str) -> Vec<Request> {
    let clauses = clauses(typed);
    let mut requests = Vec::new();
    for Wording { request, plain, ambiguous, exceptions } in WORDINGS {
        let is_made = clauses.iter().any(|clause| {
            // "Remember the chart that we made?" is no request to remember it.
            let asks_back = request == Request::Remember
                && clause.is_question
                && !clause.has_any(&["(can|could|would) you"]);
            let has_phrase =
                clause.has_any(plain) || (clause.has_any(ambiguous) && !clause.has_any(exceptions));
            has_phrase && !asks_back
        });
        if is_made {
            requests.push(request);
        }
    }
    requests
}
