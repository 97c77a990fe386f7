//! Links from one note to another.

use percent_encoding::percent_decode_str;

use super::{NotePath, name::without_extension};

/// Returns the name, path or id that a link points to, without heading, label or `.md`.
pub fn link_target(link: &str) -> String {
    let link = link.trim();
    let wikilink = link.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
    let markdown = link.strip_prefix('[').and_then(|rest| rest.strip_suffix(')')?.split_once("]("));
    let target = match (wikilink, markdown) {
        (Some(inside), _) => {
            // In a table, the bar before a label has a backslash.
            inside.split(['|', '#']).next().unwrap_or_default().trim_end_matches('\\').to_owned()
        }
        (_, Some((_, address))) => {
            let path = address.trim_matches(['<', '>']).split('#').next().unwrap_or_default();
            percent_decode_str(path).decode_utf8_lossy().into_owned()
        }
        _ => link.to_owned(),
    };
    without_extension(target.trim()).to_owned()
}

/// Folds the file name in a link or a path, so that a link and its note give the same key.
pub fn link_key(link: &str) -> String {
    crate::base::text::name_key(link_target(link).rsplit('/').next().unwrap_or_default())
}

/// Writes a link to a note that Obsidian can follow and that survives a move between folders. Where
/// the name would not do, it is the note's id.
pub fn link_to(path: &NotePath, id: &str, is_name_unique: bool) -> String {
    if is_name_unique && !path.stem().contains(['#', '|', '^', '[', ']']) {
        format!("[[{}]]", path.stem())
    } else {
        id.to_owned()
    }
}

/// Splits a value that holds several links, as in `[[One]], [[Two]]`.
pub fn split_links(value: &str) -> Vec<&str> {
    if !value.starts_with("[[") {
        return vec![value];
    }
    value.split_inclusive("]]").filter_map(|piece| Some(&piece[piece.rfind("[[")?..])).collect()
}
