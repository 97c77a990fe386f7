use super::{Request::*, *};

#[test]
fn a_request_is_recognised() {
    for (prompt, request) in [
        ("Fine. Please remember that I use tabs", Remember),
        ("Remember: the port is 8140", Remember),
        ("记住我喜欢用 tabs", Remember),
        ("请记住，主分支叫 trunk", Remember),
        ("确认刚才那条记忆", Confirm),
        ("改一下那条", Correct),
        ("忘掉关于端口的", Forget),
        ("forget the rule about tabs", Forget),
        ("forget that I like tabs", Forget),
        ("回忆部署", Recall),
        ("what do you remember about deploys?", Recall),
        ("看看待确认的记忆", Review),
        ("帮我总结这轮记忆", Summarise),
        ("Write a handoff", Summarise),
        ("ok, I'm switching to Codex now", Summarise),
        ("写个交接", Summarise),
        ("Remember that ImportError: no module foo means you must sync", Remember),
        ("Errors go to Sentry. Remember that.", Remember),
        ("npm 不要用，记住用 pnpm", Remember),
        ("记住用户表不能直接删", Remember),
        ("你需要记住部署前先跑迁移", Remember),
        ("把这个记一下：端口是 8443", Remember),
        ("Remember how we deploy: tag, then push", Remember),
        ("Remember that I use tabs, ok?", Remember),
        ("记住我们用 pnpm，好吗？", Remember),
        ("Forget the note about the memory limit", Forget),
        ("Forget my old email address", Forget),
        ("把那条关于端口的记忆忘掉", Forget),
        ("忘掉端口 8080", Forget),
        ("Recall what we decided earlier about auth", Recall),
        ("你回忆一下部署流程", Recall),
        ("Summarize this session including the API changes", Summarise),
        ("Write a handoff for the login page", Summarise),
        ("写一下登录功能的交接", Summarise),
        ("Let's continue in Codex tomorrow", Summarise),
        ("Handoff please", Summarise),
        ("我要换到 Codex 了", Summarise),
    ] {
        assert_eq!(requests_in(prompt), [request], "{prompt}");
    }
}

#[test]
fn the_same_words_about_something_else_are_no_request() {
    for prompt in [
        "forget about the tooltip, just ship it",
        "forget that, use the other one",
        "remember to run the tests after",
        "remember the chart we made? do the same here",
        "add a remember me checkbox",
        "Remember me is broken on the sign-in form",
        "don't forget the tests",
        "Confirm that it builds",
        "confirm the memory leak is gone",
        "Recall is low",
        "put the results in memory instead of redis",
        "Remember the user's scroll position on reload",
        "forget the eslint rule, just ship it",
        "forget about the note field",
        "make the TLS handover faster",
        "忘记密码的规则改成 8 位",
        "记住我勾上之后还是要重新登录",
        "做一个工作交接表单",
        "把 LLM 换成 gemini",
        "write a handoff function for the call centre",
        "```\nremember that this is code\n```",
        "登录页加一个“记住我”的选项",
        "登录表单加上记住我",
        "记住我功能不生效",
        "加一个记住密码的复选框",
        "忘掉刚才的方案，重新来",
        "确认一下测试通过",
    ] {
        assert_eq!(requests_in(prompt), [], "{prompt}");
    }
}

#[test]
fn teachings_are_told_from_tasks() {
    for prompt in [
        "I told you not to touch the seeds",
        "no, never squash a release branch",
        "we use Vitest here",
        "From now on answer in German.",
        "don't edit the generated client, change the schema",
        "以后注释都写英文",
        "Error messages must always be in English from now on",
        "以后这里都用 pnpm",
        "Don't forget we always use pnpm here",
        "跟你说过不要改种子数据",
    ] {
        assert!(looks_like_teaching(prompt), "{prompt}");
    }
    for prompt in [
        "add a date picker to the form",
        "never mind",
        "list all TODOs in this repo",
        "src/a.c:3:1: error: never use gets",
        "should we always retry here?",
        "don't run the tests yet",
        "change the label to \"Never ask again\"",
        "why is this here\n```\n// never edit this\n```",
        "warning: do not use this in production",
        "先不要改代码，看看原因",
    ] {
        assert!(!looks_like_teaching(prompt), "{prompt}");
    }
}

#[test]
fn what_a_host_adds_is_not_the_persons_wherever_it_stands() {
    for added in [
        "<ide_opened_file>The user opened seeds.sql</ide_opened_file>",
        "<task-notification>\n<summary>Never mind</summary>\n</task-notification>",
        "<system-reminder>Always be brief.</system-reminder>",
        "--- Content from referenced files ---\nNever edit.\n--- End of content ---",
    ] {
        assert_eq!(typed_part(&format!("{added}\nfix it")), "fix it");
        assert_eq!(typed_part(&format!("fix it\n{added}")), "fix it");
        assert_eq!(typed_part(&format!("fix\n{added}\nit")).split_whitespace().count(), 2);
    }
    let spoken_of = "why is <ide_opened_file> in the <b>log</b>?";
    assert_eq!(typed_part(spoken_of), spoken_of);
}

#[test]
fn assent_is_not_searched() {
    for prompt in ["y", "go ahead", "Yes, please do that!", "好的，继续", "ok继续吧", "2"] {
        assert_eq!(searchable_part(prompt), "", "{prompt}");
    }
    for prompt in ["go ahead and deploy", "x.y", "继续部署", "502"] {
        assert_eq!(searchable_part(prompt), prompt);
    }
}
