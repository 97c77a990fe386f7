//! Seeded vaults and prompts. Words are made up, but have the frequencies of real ones.

use std::{fs, io, path::Path};

const VOCABULARY: f64 = 50_000.0;
/// The commonest words, with which English text starts to follow Zipf's law.
const FUNCTION_WORDS: [&str; 16] = [
    "the", "of", "and", "to", "a", "in", "is", "for", "that", "with", "on", "it", "as", "be",
    "not", "this",
];
const SYLLABLES: [&str; 16] = [
    "ba", "co", "dar", "fen", "gi", "hal", "ki", "lo", "mun", "nor", "pa", "rit", "so", "tum",
    "ver", "zo",
];

/// A linear congruential generator, so that the text is the same on every run.
pub struct Writer(pub u64);

impl Writer {
    fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn rank(&mut self) -> usize {
        VOCABULARY.powf(self.fraction()) as usize
    }

    pub fn english(&mut self, words: usize) -> String {
        let word = |number: usize| match (word(self.rank()), number % 23) {
            (word, 11) => format!("{word}s."),
            (word, 17) => format!("`{word}_{}()`", SYLLABLES[number % 16]),
            (word, 5) => format!("{word}ing,"),
            (word, _) => word,
        };
        (0..words).map(word).collect::<Vec<_>>().join(" ")
    }

    fn chinese(&mut self, words: usize) -> String {
        let character = |offset: usize| char::from_u32(0x4e00 + 3 * (offset % 2500) as u32);
        let word = |number: usize| {
            let rank = self.rank();
            [character(rank), character(rank * 7 + rank / 2500), (number % 8 == 7).then_some('，')]
        };
        (0..words).flat_map(word).flatten().collect()
    }
}

/// The word that is this far down the list of frequencies.
pub fn word(rank: usize) -> String {
    let made_up = || {
        std::iter::successors(Some(rank), |rest| (*rest >= 16).then_some(rest / 16))
            .map(|rest| SYLLABLES[rest % 16])
            .collect()
    };
    FUNCTION_WORDS.get(rank.saturating_sub(1)).map_or_else(made_up, |word| (*word).to_owned())
}

/// Notes of 70 words. One in five is Chinese, one in fifty has twenty sections, and half belong to
/// one of twenty projects.
pub fn write(vault: &Path, notes: usize) -> io::Result<()> {
    let mut writer = Writer(1);
    for number in 0..notes {
        let (folder, note_type) = match number % 40 {
            0 => ("00-profile", "preferences"),
            1..=9 => ("20-decisions", "decision"),
            _ => ("30-learnings", "learning"),
        };
        let mut text =
            |words| if number % 5 == 3 { writer.chinese(words) } else { writer.english(words) };
        let title = text(4);
        let body: String = match number % 50 {
            1 => (0..20).map(|_| format!("## {}\n\n{}\n\n", text(3), text(70))).collect(),
            _ => text(70),
        };
        let scope = if number % 2 == 0 {
            "global".to_owned()
        } else {
            format!("project\nproject: p{}", number / 2 % 20)
        };
        let (id, day) = (
            format!("{note_type}-2026-01-01-{number:08x}"),
            format!("2026-{:02}-{:02}", 1 + number % 11, 1 + number % 28),
        );
        let header = format!(
            "id: {id}\ntitle: {title}\ntype: {note_type}\nscope: {scope}\nstatus: \
             active\nupdated: \"{day}T00:00:00+00:00\""
        );
        fs::create_dir_all(vault.join(folder))?;
        fs::write(
            vault.join(folder).join(format!("2026-01-01-note-{number:08x}.md")),
            format!("---\n{header}\n---\n\n{body}\n"),
        )?;
    }
    Ok(())
}
