//! The order of the layers, as `docs/internals/architecture.md` gives it: a module imports only from
//! those below it, so no import runs in a circle.

use std::{fs, path::Path};

use walkdir::WalkDir;

/// From the top down.
const LAYERS: [&str; 15] = [
    "doors",
    "memory",
    "machine",
    "services::conversation",
    "services::transfer",
    "services::tidy",
    "services::review",
    "services::write",
    "services::recall",
    "services::compare",
    "semantic",
    "storage",
    "config",
    "domain",
    "base",
];
/// The modules inside the layers that have several, from the top down.
const INSIDE_LAYERS: [&str; 27] = [
    "doors::cli",
    "doors::web",
    "doors::mcp",
    "doors::telegram",
    "machine::health",
    "machine::watch",
    "machine::hosts",
    "machine::background",
    "semantic::vectors",
    "semantic::encoder",
    "semantic::providers",
    "storage::usage",
    "storage::store",
    "storage::sources",
    "storage::index",
    "storage::team",
    "storage::git",
    "storage::vault",
    "config::identity",
    "config::settings",
    "config::host_folders",
    "config::environment",
    "domain::prompt",
    "domain::instructions",
    "domain::note",
    "domain::scope",
    "domain::trigger",
];
/// Doors reach everything else through `Memory`.
const OPEN_TO_DOORS: [&str; 6] = ["doors", "memory", "machine", "config", "domain", "base"];

/// The place in `LAYERS` of the layer that holds this module or item.
fn layer_of(path: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| format!("{path}::").starts_with(&format!("{layer}::")))
}

/// Every path that a `use` tree or an expression at the start of `text` names, and the text after it.
fn paths_at<'a>(prefix: &str, text: &'a str) -> (Vec<String>, &'a str) {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let path = format!("{prefix}{}", &text[..end]);
    if !path.ends_with("::") || !text[end..].starts_with('{') {
        return (vec![path], &text[end..]);
    }
    let mut rest = &text[end + 1..];
    let mut paths = Vec::new();
    while !rest.trim_start().starts_with('}') {
        let (inner, after) = paths_at(&path, rest);
        paths.extend(inner);
        let after = &after[after.find([',', '}']).expect("the braces close")..];
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    (paths, &rest.trim_start()[1..])
}

/// The path from the crate's root of everything that the module with this path and source imports.
fn imports_of(module: &str, source: &str) -> Vec<String> {
    let without_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or(source);
    let lines = without_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");

    let mut imports = Vec::new();
    for (at, _) in code.match_indices("crate::") {
        imports.extend(paths_at("", &code[at..]).0);
    }
    for (at, _) in code.match_indices("super::") {
        if !code[..at].ends_with("::") {
            imports.extend(paths_at(&format!("crate::{module}::"), &code[at..]).0);
        }
    }
    let mut targets = Vec::new();
    for import in imports {
        let mut segments = Vec::new();
        for segment in import.split("::").skip(1) {
            if segment == "super" {
                segments.pop();
            } else {
                segments.push(segment);
            }
        }
        targets.push(segments.join("::"));
    }
    targets
}

/// Whether `module` imports `target` against the order of the modules inside their layer.
fn is_above_in_layer(module: &str, target: &str) -> bool {
    let place = |path: &str| {
        INSIDE_LAYERS.iter().position(|part| format!("{path}::").starts_with(&format!("{part}::")))
    };
    matches!((place(target), place(module)), (Some(theirs), Some(ours)) if theirs < ours)
}

/// What is wrong with the imports of the module with this path and source.
fn violations(module: &str, source: &str) -> Vec<String> {
    let Some(own) = layer_of(module) else { return vec![format!("{module} is in no layer")] };
    let mut found = Vec::new();
    for target in imports_of(module, source) {
        let problem = match layer_of(&target) {
            None => "which goes through lib.rs",
            Some(layer) if layer < own || is_above_in_layer(module, &target) => "which is above it",
            Some(layer) if own == 0 && !OPEN_TO_DOORS.contains(&LAYERS[layer]) => {
                "which a door must reach through Memory"
            }
            Some(_) => continue,
        };
        found.push(format!("{module} imports {target}, {problem}"));
    }
    found
}

#[test]
fn every_module_imports_only_from_the_layers_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for entry in WalkDir::new(&root) {
        let file = entry.expect("src can be read").into_path();
        let name =
            file.strip_prefix(&root).expect("it is in src").to_string_lossy().replace('\\', "/");
        let Some(module) = name.strip_suffix(".rs") else { continue };
        let module = module.trim_end_matches("/mod").replace('/', "::");
        let is_test = module.split("::").any(|part| part == "tests");
        let is_root = ["lib", "fuzzing", "services"].contains(&module.as_str());
        if !is_test && !is_root && !module.starts_with("bin::") {
            found.extend(violations(&module, &fs::read_to_string(&file).expect("it is text")));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_kind_of_wrong_import_is_found() {
    let source = "use crate::{\n    base::{error::Error, fs},\n    storage::{store::Store},\n};";
    assert_eq!(violations("semantic::vectors", source), [""; 0]);
    assert_eq!(
        violations("storage::index", source),
        ["storage::index imports storage::store::Store, which is above it"]
    );
    assert_eq!(
        violations("domain::note", source),
        ["domain::note imports storage::store::Store, which is above it"]
    );
    assert_eq!(
        violations("doors::cli", source),
        ["doors::cli imports storage::store::Store, which a door must reach through Memory"]
    );
    assert_eq!(
        violations("services::recall", "use super::write::propose;"),
        ["services::recall imports services::write::propose, which is above it"]
    );
    assert_eq!(
        violations("storage", "fn read() -> crate::Result<()> {}"),
        ["storage imports Result, which goes through lib.rs"]
    );
}
