//! Turns a tool event into a [`ToolCall`]. An adapter gives these names to its host's other tools.

use serde_json::Value;

use crate::{config::environment::Environment, services::recall::ToolCall};

/// The tools of each sort, in lower case.
const READ_TOOLS: [&str; 4] = ["read", "read_file", "read_many_files", "notebookread"];
const EDIT_TOOLS: [&str; 8] =
    ["edit", "write", "multiedit", "notebookedit", "replace", "write_file", "apply_patch", "patch"];
const SHELL_TOOLS: [&str; 5] = ["bash", "shell", "powershell", "run_shell_command", "exec_command"];

/// The keys under which hosts give a tool's files, its patch, and the folder that it runs in.
const FILE_KEYS: [&str; 7] =
    ["file_path", "filePath", "path", "notebook_path", "absolute_path", "paths", "include"];
const PATCH_KEYS: [&str; 4] = ["command", "patchText", "patch", "input"];
const FOLDER_KEYS: [&str; 3] = ["workdir", "dir_path", "directory"];
/// The keys of a tool's response that hold what a command printed, in the order of printing.
const OUTPUT_KEYS: [&str; 4] = ["stdout", "stderr", "output", "llmContent"];
/// How the lines of a patch that name a file start.
const PATCH_MARKS: [&str; 4] =
    ["*** Update File:", "*** Add File:", "*** Delete File:", "*** Move to:"];

/// When an event comes, relative to its tool.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Before,
    After,
    AfterFailure,
}

impl Phase {
    /// The phase of the event with this name; `None` if it is not about a tool.
    pub fn of_event(name: &str) -> Option<Self> {
        match name {
            "PreToolUse" | "BeforeTool" => Some(Self::Before),
            "PostToolUse" | "AfterTool" => Some(Self::After),
            "PostToolUseFailure" => Some(Self::AfterFailure),
            _ => None,
        }
    }
}

/// The call that an event is about. It is `None` if there can be nothing to answer: the tool is
/// unknown, a read is yet to run, or the host would drop the reply.
pub fn tool_call(event: &Value, phase: Phase, environment: &Environment) -> Option<ToolCall> {
    let mut tool = event["tool_name"].as_str()?.to_ascii_lowercase();
    let (input, response) = (&event["tool_input"], &event["tool_response"]);
    // Some models are given one tool that both shows and edits files.
    if tool == "edit" && input["command"] == "view" {
        tool = "read".to_owned();
    }
    // Gemini CLI throws away the context for a tool that ended in an error.
    if event["hook_event_name"] == "AfterTool" && !response["error"].is_null() {
        return None;
    }
    let mut call = ToolCall {
        folder: environment.directory.clone(),
        home: environment.home(),
        ..ToolCall::default()
    };
    if READ_TOOLS.contains(&tool.as_str()) && phase != Phase::Before {
        call.reads = texts_under(input, &FILE_KEYS).map(str::to_owned).collect();
    } else if EDIT_TOOLS.contains(&tool.as_str()) {
        call.edits = texts_under(input, &FILE_KEYS).map(str::to_owned).collect();
        let patches = input.as_str().into_iter().chain(texts_under(input, &PATCH_KEYS));
        call.edits.extend(patches.flat_map(patched_files));
    } else if SHELL_TOOLS.contains(&tool.as_str()) {
        let line = shell_line(input)?;
        if line.contains("apply_patch") {
            call.edits = patched_files(&line).collect();
        }
        if let Some(folder) = texts_under(input, &FOLDER_KEYS).next() {
            call.folder = environment.absolute(folder);
        }
        // A list of arguments has been joined by Bash's rules.
        call.is_powershell = tool == "powershell" && !input["command"].is_array();
        call.shell_line = Some(line);
        if phase != Phase::Before && event["is_interrupt"] != true {
            call.output = Some(output(event));
            // A command that was sent to the background has no status yet.
            call.has_failed =
                has_failed(response, phase).filter(|_| input["run_in_background"] != true);
        }
    } else {
        return None;
    }
    Some(call)
}

/// The texts under these keys of an object, each of which may hold one or a list.
fn texts_under<'a>(object: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let values = keys.iter().flat_map(|key| match &object[*key] {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    });
    values.filter_map(Value::as_str).filter(|text| !text.is_empty())
}

fn patched_files(patch: &str) -> impl Iterator<Item = String> {
    patch.lines().filter_map(|line| {
        let path = PATCH_MARKS.iter().find_map(|mark| line.strip_prefix(mark))?;
        Some(path.trim().to_owned())
    })
}

/// A shell tool's command, which may come as a list of arguments.
fn shell_line(input: &Value) -> Option<String> {
    match input.get("command").or(input.get("cmd"))? {
        Value::String(line) => Some(line.clone()),
        Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
        _ => None,
    }
}

fn output(event: &Value) -> String {
    let response = &event["tool_response"];
    let parts: Vec<&str> = response
        .as_str()
        .into_iter()
        .chain(texts_under(response, &OUTPUT_KEYS))
        .chain(event["error"].as_str())
        .collect();
    parts.join("\n")
}

/// Whether a command failed; `None` on Codex, whose response is the bare output.
fn has_failed(response: &Value, phase: Phase) -> Option<bool> {
    if phase == Phase::AfterFailure {
        return Some(true);
    }
    if let Some(status) = response["exit_code"].as_i64() {
        return Some(status != 0);
    }
    // Gemini CLI adds this line near the end, and only for a failure.
    if let Some(text) = response["llmContent"].as_str() {
        let mut statuses =
            text.lines().rev().take(8).filter_map(|line| line.strip_prefix("Exit Code: "));
        return Some(statuses.any(|status| status.trim() != "0"));
    }
    // Claude Code sends another event for a failure.
    response.get("stdout").map(|_| false)
}
