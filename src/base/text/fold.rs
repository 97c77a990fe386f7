//! Makes different spellings of the same text equal.

use compact_str::CompactString;
use unicode_normalization::{
    UnicodeNormalization,
    char::{compose, decompose_compatible},
};

/// Traditional Chinese characters with their simplified forms, sorted. `build.rs` makes the table.
const SIMPLIFIED: &[(char, char)] = include!(concat!(env!("OUT_DIR"), "/simplified.rs"));

/// A character in its plainest form, and where it came from.
#[derive(Clone, Copy)]
pub struct Letter {
    pub char: char,
    pub start: usize,
    pub end: usize,
}

/// Folds away the accents, full-width forms and traditional Chinese in `text`. Letter case stays,
/// as it shows where the parts of an identifier begin.
pub fn letters(text: &str) -> Vec<Letter> {
    let mut letters: Vec<Letter> = Vec::with_capacity(text.len());
    for (start, original) in text.char_indices() {
        let end = start + original.len_utf8();
        if original.is_ascii() {
            letters.push(Letter { char: original, start, end });
            continue;
        }
        if ('\u{4e00}'..='\u{9fff}').contains(&original) {
            letters.push(Letter { char: plainest(original), start, end });
            continue;
        }
        decompose_compatible(original, |c| {
            // Hangul syllables and voiced kana are put together again; accents are dropped.
            let joined = |last: char| if is_accent(c) { Some(last) } else { compose(last, c) };
            match letters.last_mut().and_then(|last| Some((joined(last.char)?, last))) {
                Some((char, last)) => *last = Letter { char, end, ..*last },
                None if is_accent(c) => {}
                None => letters.push(Letter { char: plainest(c), start, end }),
            }
        });
    }
    letters
}

/// Joins the letters into a word, under full Unicode case folding.
pub fn lower(letters: &[Letter]) -> CompactString {
    let word: CompactString = letters.iter().map(|it| it.char.to_ascii_lowercase()).collect();
    if word.is_ascii() {
        return word;
    }
    caseless::default_case_fold_str(&word).replace('æ', "ae").replace('œ', "oe").into()
}

/// Returns the form in which names are compared, which is the same for any letter case, composed or
/// decomposed.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(&name.nfd().collect::<String>()).nfc().collect()
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{64b}'..='\u{65f}' | '\u{fe0f}')
}

/// Maps a character that Unicode does not decompose to the one that people type for it.
fn plainest(c: char) -> char {
    match c {
        'ø' => 'o',
        'Ø' => 'O',
        'ł' => 'l',
        'Ł' => 'L',
        'đ' => 'd',
        'Đ' => 'D',
        'ı' => 'i',
        '’' => '\'',
        '\u{2010}' => '-',
        '\u{3400}'.. => {
            SIMPLIFIED.binary_search_by_key(&c, |pair| pair.0).map_or(c, |at| SIMPLIFIED[at].1)
        }
        _ => c,
    }
}
