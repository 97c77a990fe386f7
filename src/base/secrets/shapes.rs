//! Secrets that their own shape gives away.

use std::ops::Range;

use super::scan::{ahead, run};

/// A vendor's prefix, and the least number of characters after it.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 16), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("rk_test_", 16),
    ("whsec_", 20), ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20),
    ("github_pat_", 20), ("glpat-", 20), ("glrt-", 20), ("xoxb-", 10), ("xoxp-", 10),
    ("xoxa-", 10), ("xoxr-", 10), ("xoxs-", 10), ("xapp-", 16), ("AKIA", 16), ("ASIA", 16),
    ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 20), ("npm_", 30), ("pypi-", 30), ("hf_", 30),
    ("gsk_", 30), ("xai-", 30), ("r8_", 30), ("pplx-", 30), ("SG.", 30), ("dop_v1_", 30),
    ("shpat_", 30), ("lin_api_", 30), ("ntn_", 30), ("sbp_", 30), ("dckr_pat_", 20), ("hvs.", 20),
    ("LTAI", 12), ("AKID", 28), ("AGE-SECRET-KEY-1", 30), ("eyJ", 30),
    ("hooks.slack.com/services/", 20), ("discord.com/api/webhooks/", 20),
];

/// Finds a vendor's token that starts at `start`.
pub fn vendor_token(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    if rest.starts_with(|c: char| c.is_ascii_digit()) {
        return telegram_token(text, start);
    }
    let first = rest.as_bytes()[0];
    let (prefix, least) = PREFIXES
        .iter()
        .find(|(prefix, _)| prefix.as_bytes()[0] == first && rest.starts_with(prefix))?;
    let also: &[u8] = match *prefix {
        "eyJ" | "SG." | "ya29." | "hvs." => b"_-.",
        _ if prefix.ends_with('/') => b"_-/",
        _ => b"_-",
    };
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() || also.contains(&byte);
    let sample = ahead(text, start + prefix.len());
    let tail = sample[..run(sample, 0, belongs)].trim_end_matches('.');
    // `sk-learn-is-a-library` and `npm_config_cache_directory` are words with joints.
    let parts = || tail.split(['_', '-', '.', '/']);
    let longest = parts().map(str::len).max().unwrap_or(0);
    let has_digits = tail.bytes().filter(u8::is_ascii_digit).count() >= 4;
    // So is a file's name that ends in a short id.
    let is_word = |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_slug = (1..=20).contains(&longest)
        && longest < tail.len()
        && parts().any(is_word)
        && parts().all(|part| is_word(part) || part.len() <= 8)
        && !tail.contains(|c: char| c.is_ascii_uppercase());
    let is_random = !is_slug && (longest >= 16 || (longest >= 8 && has_digits));
    // A JSON Web Token has dots; other encoded JSON is no secret.
    let is_whole = *prefix != "eyJ" || tail.contains('.') || tail.len() == sample.len();
    if tail.len() < *least || !is_random || !is_whole {
        return None;
    }
    let token = &text[start..run(text, start + prefix.len(), belongs)];
    Some(start..start + token.trim_end_matches('.').len())
}

/// Finds a bot's token, `123456789:AA…`, that starts at `start`.
fn telegram_token(text: &str, start: usize) -> Option<Range<usize>> {
    let colon = run(text, start, |byte| byte.is_ascii_digit());
    if colon - start < 8 || !text[colon..].starts_with(":AA") {
        return None;
    }
    let end = run(text, colon + 1, |byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    (end - colon > 30).then_some(start..end)
}

/// Finds a PEM, OpenSSH or PGP private key whose first line starts at `start`, even if it was cut
/// short.
pub fn private_key(text: &str, start: usize) -> Option<Range<usize>> {
    let (name, _) = ahead(text, start).strip_prefix("-----BEGIN ")?.split_once("-----")?;
    if !name.contains("PRIVATE KEY") {
        return None;
    }
    let body = start + "-----BEGIN ".len() + name.len() + "-----".len();
    let next_fence = text[body..].find("-----").map(|at| body + at);
    if let Some(fence) = next_fence.filter(|fence| text[*fence..].starts_with("-----END ")) {
        let end = fence + 5 + ahead(text, fence + 5).find("-----").map_or(0, |at| at + 5);
        let inside = &text[body..fence];
        let is_prose = !inside.starts_with(['\n', '\r', '\\'])
            && inside.split_whitespace().all(|word| word.len() < 16 || !word.is_ascii());
        return (!is_prose).then_some(start..end);
    }
    let mut end = body;
    loop {
        let line = run(text, end, |byte| byte.is_ascii_whitespace());
        let line_end =
            run(text, line, |byte| byte.is_ascii_alphanumeric() || b"+/=\\".contains(&byte));
        if line_end - line < 16 {
            return (end > body).then_some(start..end);
        }
        end = line_end;
    }
}
