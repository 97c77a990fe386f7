//! The files in `assets/`. A release build holds them, and a debug build reads them from the disk.

use std::borrow::Cow;

use rust_embed::Embed;

use crate::base::text::short_hash;

/// The one address at which all of `styles/` is served, as nothing is painted until it has all
/// come.
const STYLES: &str = "styles.css";
/// The folders of the modules that the opening view needs, which `index.html` names. A browser
/// would otherwise find them one level of imports at a time.
const PRELOADED: [&str; 5] = ["vendor/", "lib/", "parts/", "views/browse/", "views/review/waiting"];

#[derive(Embed)]
#[folder = "src/doors/web/page/assets"]
struct Assets;

/// Returns the media type and the content of a script, a style sheet or an image.
pub fn find(name: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let media_type = match name.rsplit_once('.')?.1 {
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    if name == STYLES {
        let sheets = names().into_iter().filter(|name| name.starts_with("styles/"));
        return Some((media_type, sheets.flat_map(|name| text(&name).into_bytes()).collect()));
    }
    Some((media_type, Assets::get(name)?.data))
}

/// Returns a file's text, which is empty if there is no such file.
pub fn text(name: &str) -> String {
    Assets::get(name).map(|file| String::from_utf8_lossy(&file.data).into()).unwrap_or_default()
}

/// Returns `index.html`, with the modules to preload and the version of the assets filled in.
pub fn index() -> String {
    let names = names();
    let files = names.iter().filter_map(|name| Assets::get(name));
    let hashes: Vec<u8> = files.flat_map(|file| file.metadata.sha256_hash()).collect();
    let preloads: String = names
        .iter()
        .filter(|name| name.ends_with("js") && PRELOADED.iter().any(|part| name.starts_with(part)))
        .flat_map(|name| ["<link rel=\"modulepreload\" href=\"/ASSETS/", name, "\">"])
        .collect();
    text("index.html")
        .replace("<!-- PRELOADS -->", &preloads)
        .replace("/ASSETS/", &format!("/assets/{}/", short_hash(&hashes, 8)))
}

/// Returns the names of all the files, sorted.
fn names() -> Vec<Cow<'static, str>> {
    let mut names: Vec<_> = Assets::iter().collect();
    names.sort();
    names
}
