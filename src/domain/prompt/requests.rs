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

/// Each request, the phrases of a clause that makes it, and those of one that does not.
#[rustfmt::skip]
const PHRASES: [(Request, &[&str], &[&str]); 7] = [
    (Request::Remember, &[
        "^remember", "(save|add|commit|put) *(to|in) (memory|your memory)", "^(记住|記住|记一下|记下来)",
        "(你|这个|这点|这条|这一点)(要|得|给我|)(记住|記住)", "写入(记忆|偏好记忆)", "保存这个偏好",
    ], &[
        "^remember (to|me|when|how|what|where|which|this device|password|last|the last|the selected)",
        "(记住|記住)(密码|密碼|账号|帐号|用户|登录|上次|上一次|选|状态|位置)", "(记住|記住)我$",
        "(记住|記住)我( |的|这个|)(功能|选项|复选框|勾选|按钮|开关|没|不生效|不起作用|checkbox)",
    ]),
    (Request::Confirm, &[
        "^confirm that$", "confirm (that|the|the last) memory", "confirm that note", "确认(刚才那条|那条|这条记忆)",
    ], &["memory (leak|usage|limit|use)"]),
    (Request::Correct, &[
        "(correct|update) that memory", "correct (the memory|that note)", "update the memory about",
        "改一下那条", "修改那条记忆", "更正那条",
    ], &["memory (leak|usage|limit|use)"]),
    (Request::Forget, &[
        "^forget (that|the|this|my|about the|about that|about my) *(note|memory|rule|preference)",
        "^forget (that|what) (i|we)", "^(忘掉|忘记|忘了)*(那条|这条|关于|记忆|偏好|规则|笔记|我说)", "删除那条记忆",
    ], &["memory (leak|usage|limit|use)", "for now", "just said", "刚才说"]),
    (Request::Recall, &[
        "^recall (what|which|why|where|when|how|the|our|my|any|every|everything|anything)",
        "do you remember", "^(回忆|回憶)", "还记得",
    ], &["(earlier|just now|a moment ago)", "(刚才|刚刚)"]),
    (Request::Review, &[
        "review (my memories|memories)", "(pending|unconfirmed) memories", "待确认的记忆",
    ], &[]),
    (Request::Summarise, &[
        "(summarise|summarize) (this|the|our) (session|conversation)", "save a session summary", "总结(这轮|本轮)",
        "^(write|save|leave|make|create|prepare|do|give) *(handoff|hand off|handover|hand over)",
        "^(handoff|hand off|handover)$", "hand (this|it|this work) (off|over) to",
        "(switching|switch|moving|move|handing|continue|continuing) (over to|to|in|with|this in|this to) (codex|claude|gemini|cursor|opencode|copilot|another agent|a new session|a new chat|a fresh session)$",
        "(im|i am|ill|i will|gonna|going to) (switching|switch|moving|move) (over to|to) (codex|claude|gemini|cursor|opencode|copilot|pi|another agent)",
        "(写|做|留|生成|整理)*交接", "交接(一下|给)",
        "(换|切|转|交给)(到|去|成|用|换到|)( |)(codex|claude|gemini|cursor|opencode|别的 agent|新会话|新对话|个会话|个对话)",
    ], &["(function|handler|api|endpoint|model|sdk|button|page)", "(接口|模型|页面|功能|交接班)"]),
];

/// Returns the requests in what a person typed.
pub fn requests_in(typed: &str) -> Vec<Request> {
    let clauses = clauses(typed);
    let mut requests = Vec::new();
    for (request, phrases, exceptions) in PHRASES {
        let is_made = clauses.iter().any(|clause| {
            // "Remember the chart that we made?" is no request to remember it.
            let asks_back = request == Request::Remember
                && clause.is_question
                && !clause.has_any(&["(can|could|would) you"]);
            clause.has_any(phrases) && !clause.has_any(exceptions) && !asks_back
        });
        if is_made {
            requests.push(request);
        }
    }
    requests
}
