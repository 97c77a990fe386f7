//! Finds what a language model made up.

use rustc_hash::FxHashSet;

use super::{
    is_everyday,
    keywords::chinese_names,
    stop_words::is_stop_word,
    tokens::{Role, Token, tokens},
};

/// The first number, identifier or name in `draft` that none of its sources has.
pub fn invention<'a>(draft: &'a str, sources: &[&str]) -> Option<&'a str> {
    let source = sources.join("\n");
    let known: FxHashSet<String> = tokens(&source).into_iter().map(|token| token.term).collect();
    let is_particular = |token: &Token| {
        let typed = &draft[token.span.clone()];
        let is_plain = is_stop_word(token.spelling()) || is_everyday(&token.term);
        match token.role {
            Role::Compound => typed.contains(|c: char| c.is_ascii_digit() || "_./\\:@".contains(c)),
            Role::Word => {
                typed.contains(char::is_numeric)
                    || (typed.contains(char::is_uppercase) && !is_plain)
                    || is_in_code(draft, token.span.start)
            }
            Role::Character => "二两三四五六七八九十百千万".contains(typed),
            Role::Pair | Role::Part => false,
        }
    };
    let token = tokens(draft)
        .into_iter()
        .find(|token| is_particular(token) && !known.contains(&token.term));
    token
        .map(|token| &draft[token.span])
        .or_else(|| chinese_names(draft).into_iter().find(|name| !source.contains(name)))
}

fn is_in_code(text: &str, offset: usize) -> bool {
    text[..offset].matches('`').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_particulars_are_found_and_new_wording_is_not() {
        let sources = ["Staging listens on port 8443, see deploy/app.yml", "数据库放在上海"];
        assert_eq!(
            invention("The staging port is 8443, as deploy/app.yml says. 数据库位于上海", &sources),
            None
        );
        for (draft, made_up) in [
            ("port 8080", "8080"),
            ("see deploy/db.yml", "deploy/db.yml"),
            ("ask Redis", "Redis"),
            ("run `kubectl`", "kubectl"),
            ("数据库放在北京", "北京"),
        ] {
            assert_eq!(invention(draft, &sources), Some(made_up));
        }
    }
}
