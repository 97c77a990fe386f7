//! Groups notes by the keywords that they share.

use std::cmp::Reverse;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    survey::LoadedNote,
    topics::{TOPIC_TAG, is_topic},
};
use crate::base::{
    parallel,
    text::{keywords, name_key},
};

/// The most notes in one cluster.
const MOST_NOTES: usize = 30;
/// How much of a note is read for its keywords.
const READ_BYTES: usize = 600;
/// How many companions of its main keyword a cluster is named by.
const NAMING_COMPANIONS: usize = 2;

/// The notes that have one keyword, most of which share other keywords too.
pub struct Cluster<'a> {
    /// That keyword and its commonest companions, as the notes spell them.
    pub words: Vec<String>,
    pub notes: Vec<&'a LoadedNote>,
}

/// Which note has which keyword. Both are known by their positions.
#[derive(Default)]
struct KeywordIndex {
    keywords: Vec<Keyword>,
    keywords_of: Vec<Vec<usize>>,
}

struct Keyword {
    /// What its other forms share.
    key: CompactString,
    /// How the first note that has it spells it.
    spelling: String,
    notes: Vec<usize>,
}

/// A keyword whose notes have enough in common to be a cluster.
struct ClusterSeed {
    keyword: usize,
    /// The other keywords that are typical of those notes, commonest first.
    companions: Vec<usize>,
    /// How much the notes have in common. The strongest seed gets its notes first.
    strength: usize,
}

/// Returns the clusters of at least `least` notes, best first. No note is in two of them.
pub fn clusters<'a>(notes: &[&'a LoadedNote], least: usize) -> Vec<Cluster<'a>> {
    if notes.len() < least {
        return Vec::new();
    }
    let index = KeywordIndex::of(notes);
    // A word that most notes have is the vault's subject, not a topic in it.
    let most = MOST_NOTES.min((notes.len() / 3).max(2 * least));
    let mut seeds = Vec::new();
    for keyword in 0..index.keywords.len() {
        if (least..=most).contains(&index.keywords[keyword].notes.len())
            && let Some(seed) = index.seed(keyword, notes)
        {
            seeds.push(seed);
        }
    }
    seeds.sort_by_key(|seed| (Reverse(seed.strength), &index.keywords[seed.keyword].key));

    let mut taken_notes: FxHashSet<usize> = FxHashSet::default();
    let mut taken_words: FxHashSet<usize> = FxHashSet::default();
    let mut found = Vec::new();
    for seed in seeds {
        let all = &index.keywords[seed.keyword].notes;
        let free: Vec<usize> =
            all.iter().copied().filter(|member| !taken_notes.contains(member)).collect();
        // What is left of a cluster that mostly lies in a better one is no topic.
        let is_remnant = free.len() < least || free.len() * 3 < all.len() * 2;
        if is_remnant || taken_words.contains(&seed.keyword) {
            continue;
        }
        let mut words = vec![seed.keyword];
        words.extend(seed.companions.iter().take(NAMING_COMPANIONS));
        taken_words.extend(&words);
        taken_notes.extend(&free);
        found.push(Cluster {
            words: words.into_iter().map(|word| index.keywords[word].spelling.clone()).collect(),
            notes: free.into_iter().map(|member| notes[member]).collect(),
        });
    }
    found
}

impl KeywordIndex {
    fn of(notes: &[&LoadedNote]) -> Self {
        let texts: Vec<String> = notes.iter().map(|loaded| text_for_keywords(loaded)).collect();
        let mut index = Self::default();
        let mut positions: FxHashMap<CompactString, usize> = FxHashMap::default();
        for (note, found) in parallel::map(&texts, |text| keywords(text)).into_iter().enumerate() {
            let mut own = Vec::with_capacity(found.len());
            for (key, spelling) in found {
                let keyword = *positions.entry(key).or_insert_with_key(|key| {
                    let (key, spelling) = (key.clone(), spelling.to_owned());
                    index.keywords.push(Keyword { key, spelling, notes: Vec::new() });
                    index.keywords.len() - 1
                });
                index.keywords[keyword].notes.push(note);
                own.push(keyword);
            }
            index.keywords_of.push(own);
        }
        index
    }

    /// Returns `keyword` as a seed if two thirds of its notes have a companion of it too, or if
    /// most of them have it as a tag.
    fn seed(&self, keyword: usize, notes: &[&LoadedNote]) -> Option<ClusterSeed> {
        let members = &self.keywords[keyword].notes;
        let companions = self.companions(keyword);
        let is_companion = |word: &usize| companions.iter().any(|(other, _)| other == word);
        let tag = name_key(&self.keywords[keyword].spelling);
        let mut with_companion = 0;
        let mut with_tag = 0;
        for &member in members {
            if self.keywords_of[member].iter().any(is_companion) {
                with_companion += 1;
            }
            if notes[member].note().tags.iter().any(|other| name_key(other) == tag) {
                with_tag += 1;
            }
        }
        let mut strength: usize = companions.iter().map(|(_, count)| count).sum();
        if with_tag * 2 > members.len() {
            strength += members.len();
        } else if with_companion * 3 < members.len() * 2 {
            return None;
        }
        let companions = companions.into_iter().map(|(word, _)| word).collect();
        Some(ClusterSeed { keyword, companions, strength })
    }

    /// Returns the companions of `keyword`, commonest first, each with how many of its notes have
    /// it. A companion is in several of those notes, which are at least half of all that have it.
    fn companions(&self, keyword: usize) -> Vec<(usize, usize)> {
        let members = &self.keywords[keyword].notes;
        let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
        for &word in members.iter().flat_map(|member| &self.keywords_of[*member]) {
            if word != keyword && self.keywords[word].notes.len() <= members.len() * 2 {
                *counts.entry(word).or_default() += 1;
            }
        }
        let mut companions: Vec<(usize, usize)> = counts.into_iter().collect();
        companions
            .retain(|&(word, count)| count > 1 && count * 2 >= self.keywords[word].notes.len());
        companions.sort_by_key(|&(word, count)| (Reverse(count), &self.keywords[word].key));
        companions
    }
}

/// Returns a note's tags and the start of its text. Of a topic note, only the line above its links
/// counts.
fn text_for_keywords(loaded: &LoadedNote) -> String {
    let start = if is_topic(loaded) {
        loaded.body.lines().next().unwrap_or_default()
    } else {
        &loaded.body[..loaded.body.floor_char_boundary(READ_BYTES)]
    };
    let tags: Vec<&str> =
        loaded.note().tags.iter().map(String::as_str).filter(|tag| *tag != TOPIC_TAG).collect();
    format!("{} {start}", tags.join(" "))
}
