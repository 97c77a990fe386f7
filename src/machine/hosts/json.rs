//! Adds our entries to a host's JSON settings and takes them out again, keeping comments, order,
//! indentation, line ends and a byte-order mark.

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One thing that is ours in a settings file: an item of the list at `path`, or the value there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    pub path: Vec<String>,
    pub value: Value,
    pub is_item: bool,
    /// Whether it is an MCP server's entry, which is added and removed whole.
    #[serde(default)]
    pub is_server: bool,
}

impl Leaf {
    /// Makes the leaf for an MCP server's entry.
    pub fn server(path: Vec<String>, value: Value) -> Self {
        Self { path, value, is_item: false, is_server: true }
    }
}

/// Splits what an adapter wants in a file into its leaves.
pub fn leaves(wanted: &Value) -> Vec<Leaf> {
    let leaf = |value: &Value, is_item| Leaf {
        path: Vec::new(),
        value: value.clone(),
        is_item,
        is_server: false,
    };
    match wanted {
        Value::Object(entries) => {
            let mut all = Vec::new();
            for (key, value) in entries {
                for mut leaf in leaves(value) {
                    leaf.path.insert(0, key.clone());
                    all.push(leaf);
                }
            }
            all
        }
        Value::Array(items) => items.iter().map(|item| leaf(item, true)).collect(),
        value => vec![leaf(value, false)],
    }
}

/// A JSON settings file that can be edited without changing its layout.
pub struct Document {
    byte_order_mark: &'static str,
    root: CstRootNode,
    /// The file before anything was installed. Its lists and objects stay, even if left empty.
    pub original: Value,
}

impl Document {
    /// Reads JSON with comments. The error says what is wrong and where.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (byte_order_mark, text) = mark_and_text(bytes)?;
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
        if root.value().is_some() && root.object_value().is_none() {
            return Err("it is not a JSON object".to_owned());
        }
        Ok(Self { byte_order_mark, root, original: Value::Null })
    }

    pub fn bytes(&self) -> Vec<u8> {
        format!("{}{}", self.byte_order_mark, self.root).into_bytes()
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// Whether nothing is left but an empty object.
    pub fn is_blank(&self) -> bool {
        self.root.to_string().chars().all(|c| c.is_whitespace() || "{}".contains(c))
    }

    /// Adds a leaf unless it is there, and returns whether it did. A value that the user has set
    /// stays.
    pub fn add(&self, leaf: &Leaf) -> Result<bool, String> {
        let Some((last, parents)) = leaf.path.split_last() else { return Ok(false) };
        let wrong = |key: &str, what: &str| format!("`{key}` is not {what}");
        let mut object = self.root.object_value_or_set();
        for key in parents {
            check_single(&object, key)?;
            // OpenCode writes one permission for everything as a bare word.
            if leaf.path[0] == "permission"
                && let Some(property) = object.get(key)
                && let Some(word @ Value::String(_)) =
                    property.value().and_then(|value| value.to_serde_value())
            {
                property.set_value(to_cst(&serde_json::json!({ "*": word })));
            }
            object = object.object_value_or_create(key).ok_or_else(|| wrong(key, "an object"))?;
        }
        check_single(&object, last)?;
        if !leaf.is_item {
            if object.get(last).is_some() {
                return Ok(false);
            }
            // Of OpenCode's rules the last that matches wins, and a refusal of the user's must.
            let properties = object.properties();
            let position = properties.iter().position(denies_us).unwrap_or(properties.len());
            object.insert(position, last, to_cst(&leaf.value));
            return Ok(true);
        }
        let list = object.array_value_or_create(last).ok_or_else(|| wrong(last, "a list"))?;
        let is_there = list
            .elements()
            .iter()
            .filter_map(CstNode::to_serde_value)
            .any(|item| is_or_contains(&item, &leaf.value));
        if !is_there {
            list.ensure_multiline();
            list.append(to_cst(&leaf.value));
        }
        Ok(!is_there)
    }

    /// Takes a leaf out, if it is there with the same value.
    pub fn remove(&self, leaf: &Leaf) {
        let Some((last, parents)) = leaf.path.split_last() else { return };
        let object = self
            .root
            .object_value()
            .and_then(|root| parents.iter().try_fold(root, |object, key| object.object_value(key)));
        let Some(object) = object else { return };
        // What the user has added beside our entries needs the format's version too.
        if last == "version" && object.properties().len() > 1 {
            return;
        }
        let Some(property) = object.get(last) else { return };
        let is_ours = |node: &CstNode| node.to_serde_value().as_ref() == Some(&leaf.value);
        let found = match property.array_value() {
            Some(list) if leaf.is_item => list.elements().into_iter().find(is_ours),
            _ => property.value().filter(is_ours),
        };
        if let Some(node) = found {
            remove_and_prune(node, &self.original);
        }
    }

    /// Takes out every hook that runs any version of `mam`, but one for each of the leaves to
    /// `keep`.
    pub fn remove_hooks(&self, keep: &[Leaf]) {
        let Some(root) = self.root.object_value() else { return };
        let hooks = root.object_value("hooks").unwrap_or(root);
        let events: CstObject = hooks.object_value("events").unwrap_or(hooks);
        for event in events.properties() {
            let name = event.decoded_name();
            let wanted = keep.iter().filter(|leaf| leaf.path.last() == name.as_ref());
            let mut wanted: Vec<&Value> =
                wanted.map(|leaf| leaf.value["hooks"].get(0).unwrap_or(&leaf.value)).collect();
            let groups = event.array_value().map(|list| list.elements()).unwrap_or_default();
            for group in groups {
                self.remove_hooks_in_group(group, name.as_deref().unwrap_or_default(), &mut wanted);
            }
        }
    }

    /// Takes our hooks out of one group, and the group too if that empties it. A hook that is the
    /// last of `wanted` stays, and is taken off that list.
    fn remove_hooks_in_group(&self, group: CstNode, event: &str, wanted: &mut Vec<&Value>) {
        // Copilot and Cursor have no groups, so there the item is the hook.
        let list = group.as_object().and_then(|group| group.array_value("hooks"));
        let handlers = list.map_or_else(|| vec![group.clone()], |list| list.elements());
        let mut unwanted = Vec::new();
        let mut keeps_any = false;
        for handler in handlers {
            let value = without_folder(&handler.to_serde_value().unwrap_or_default());
            if !runs_mam(event, &value) || wanted.pop_if(|wanted| **wanted == value).is_some() {
                keeps_any = true;
            } else {
                unwanted.push(handler);
            }
        }
        if !keeps_any && !unwanted.is_empty() {
            remove_and_prune(group, &self.original);
            return;
        }
        for handler in unwanted {
            handler.remove();
        }
    }
}

/// Splits a settings file into its byte-order mark, which may be empty, and its text.
pub(super) fn mark_and_text(bytes: &[u8]) -> Result<(&'static str, &str), String> {
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned())?;
    Ok(text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest)))
}

/// Whether a property is one of OpenCode's rules that denies everything, or something of ours.
fn denies_us(rule: &CstObjectProp) -> bool {
    let covers_us = rule.decoded_name().is_some_and(|name| name == "*" || name.contains("mam"));
    let value = rule.value().and_then(|value| value.to_serde_value());
    covers_us && value.is_some_and(|value| value == "deny")
}

/// Refuses an object that has `key` twice. Readers take the last of the two, and a change would go
/// into the first.
fn check_single(object: &CstObject, key: &str) -> Result<(), String> {
    let count = object
        .properties()
        .iter()
        .filter(|property| property.decoded_name().as_deref() == Some(key))
        .count();
    if count > 1 { Err(format!("`{key}` is there twice")) } else { Ok(()) }
}

/// Returns a hook without the folder that the user may have put before `mam`.
fn without_folder(handler: &Value) -> Value {
    let mut handler = handler.clone();
    let command = handler["command"].as_str().unwrap_or_default().to_owned();
    if let Some((_, rest)) =
        command.split_once("/mam hook ").filter(|(folder, _)| !folder.contains([' ', ';']))
    {
        handler["command"] = format!("mam hook {rest}").into();
    }
    handler
}

/// Whether a list's item is the wanted one, or a group of hooks that has the wanted hook among
/// others.
fn is_or_contains(item: &Value, wanted: &Value) -> bool {
    without_folder(item) == *wanted
        || wanted["hooks"].get(0).is_some_and(|hook| {
            item["hooks"]
                .as_array()
                .is_some_and(|hooks| hooks.iter().any(|found| without_folder(found) == *hook))
        })
}

/// Whether a hook is one that this program or the Python one installs. A hook of the user's own
/// that calls `mam` is not.
pub fn runs_mam(event: &str, handler: &Value) -> bool {
    let handler = without_folder(handler);
    let command = handler["command"].as_str().unwrap_or_default();
    let rest = ["mam", "memoryctl"].iter().find_map(|program| command.strip_prefix(program));
    match rest {
        Some("") => handler["args"][0] == "zcode-hook",
        Some(" recover" | " context" | " protocol") => event == "SessionStart",
        Some(rest) => {
            rest.starts_with(" hook ")
                || (rest.starts_with(" pending --session-id ")
                    && rest.contains("$AGENT_MEMORY_SUMMARY_FILE"))
        }
        None => false,
    }
}

/// Removes a value, and then each list and object that this leaves empty, unless it was in the
/// `original` file.
fn remove_and_prune(node: CstNode, original: &Value) {
    let node =
        node.parent().filter(|parent| parent.is_object_prop()).map_or(node, CstNode::Container);
    let parent = node.parent();
    node.remove();
    let Some(parent) = parent else { return };
    let is_nested = parent.parent().is_some_and(|above| !above.is_root());
    let parent = CstNode::Container(parent);
    if is_nested && is_empty(&parent) && !was_in(original, &parent) {
        remove_and_prune(parent, original);
    }
}

/// Whether a list or an object holds nothing, not even a comment.
fn is_empty(container: &CstNode) -> bool {
    container.children_exclude_trivia_and_tokens().is_empty()
        && !container.children().iter().any(CstNode::is_comment)
}

/// Whether the keys that lead to `node` lead to a value in `original` too.
fn was_in(original: &Value, node: &CstNode) -> bool {
    let keys: Vec<String> =
        node.ancestors().filter_map(|above| above.as_object_prop()?.decoded_name()).collect();
    keys.iter().rev().try_fold(original, |value, key| value.get(key)).is_some()
}

/// Converts a value to the form that the syntax tree takes.
fn to_cst(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_cst).collect()),
        Value::Object(entries) => CstInputValue::Object(
            entries.iter().map(|(key, value)| (key.clone(), to_cst(value))).collect(),
        ),
    }
}
