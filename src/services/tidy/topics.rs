//! Finds clusters of related notes, and drafts a topic note for each. Confirmed topic notes are
//! clustered in their turn, so that the graph grows a second layer.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ItemKind,
    item::{Action, Heading},
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{counted, is_chinese, keywords, name_key},
    domain::note::{NoteType, link_key},
};

pub const TOPIC_TAG: &str = "topic";
/// How many notes, and how many topics, make a cluster.
const LEAST_NOTES: usize = 4;
const LEAST_TOPICS: usize = 3;
const MOST_NOTES: usize = 30;
const MOST_PER_SCOPE: usize = 5;
/// How much of a note is read for its keywords.
const READ_BYTES: usize = 600;

/// A topic note and what it links.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Topic {
    /// The note's id; `None` while it is only a draft in the plan.
    pub id: Option<String>,
    /// Its title.
    pub title: String,
    /// What lies under it. A plain note has nothing there.
    pub children: Vec<Topic>,
}

fn is_topic(loaded: &LoadedNote) -> bool {
    !loaded.note().derived_from.is_empty() && loaded.note().tags.iter().any(|tag| tag == TOPIC_TAG)
}

fn under_topics(scope: &[LoadedNote]) -> FxHashSet<String> {
    scope
        .iter()
        .filter(|loaded| is_topic(loaded))
        .flat_map(|loaded| &loaded.note().derived_from)
        .map(|link| link_key(link))
        .collect()
}

pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let placed = under_topics(scope);
        let loose = scope.iter().filter(|loaded| {
            loaded.is_memory()
                && survey.is_free(loaded)
                && !placed.contains(&link_key(&loaded.note().path))
        });
        let (topics, notes): (Vec<&LoadedNote>, Vec<&LoadedNote>) =
            loose.partition(|loaded| is_topic(loaded));
        let limit = survey.steps.len() + MOST_PER_SCOPE;
        for (words, members) in
            clusters(&topics, LEAST_TOPICS).into_iter().chain(clusters(&notes, LEAST_NOTES))
        {
            if survey.steps.len() == limit {
                break;
            }
            let is_chinese = 2 * members.iter().filter(|loaded| is_chinese(&loaded.body)).count()
                > members.len();
            let (title, opening) = match is_chinese {
                true => {
                    (format!("主题：{}", words[0]), format!("关于{}的笔记：", words.join("、")))
                }
                false => {
                    // One plain word says too little.
                    let is_name = words[0].contains(char::is_uppercase);
                    (
                        format!(
                            "Topic: {}",
                            if is_name { words[0].clone() } else { words.join(", ") }
                        ),
                        format!("Notes on {}:", words.join(", ")),
                    )
                }
            };
            let lines: String =
                members.iter().map(|loaded| format!("\n- {}", titled_link(loaded))).collect();
            let reason =
                format!("{} are about {}", counted(members.len(), "note"), words.join(", "));
            let (subject, heading) = (
                format!("{} {}", name_key(&words[0]), is_topic(members[0])),
                Heading::candidate(NoteType::Learning, Some(title)),
            );
            survey.add(
                ItemKind::Topic,
                &subject,
                &members,
                reason,
                Some(format!("{opening}\n{lines}")),
                Action::Write(heading),
            );
        }
    }
}

fn titled_link(loaded: &LoadedNote) -> String {
    let title = loaded.note().title.replace(['[', ']', '|', '%', '<'], " ");
    loaded.link().strip_suffix("]]").map_or_else(
        || format!("{title} ({})", loaded.note().short_id()),
        |start| format!("{start}|{}]]", title.trim()),
    )
}

/// The best clusters, each with its keywords. A cluster is the notes that have one keyword, if most
/// of them share others too.
fn clusters<'a>(notes: &[&'a LoadedNote], least: usize) -> Vec<(Vec<String>, Vec<&'a LoadedNote>)> {
    let (mut holders, mut spellings) =
        (FxHashMap::<String, Vec<usize>>::default(), FxHashMap::<String, String>::default());
    let mut words: Vec<Vec<String>> = Vec::new();
    for (position, loaded) in notes.iter().enumerate().filter(|_| notes.len() >= least) {
        let own = if is_topic(loaded) {
            loaded.body.lines().next().unwrap_or_default()
        } else {
            &loaded.body[..loaded.body.floor_char_boundary(READ_BYTES)]
        };
        let text = format!(
            "{} {own}",
            loaded
                .note()
                .tags
                .iter()
                .filter(|tag| *tag != TOPIC_TAG)
                .cloned()
                .collect::<Vec<_>>()
                .join(" ")
        );
        let found = keywords(&text);
        for (key, typed) in &found {
            holders.entry(key.clone()).or_default().push(position);
            spellings.entry(key.clone()).or_insert_with(|| (*typed).to_owned());
        }
        words.push(found.into_iter().map(|(key, _)| key).collect());
    }
    // A word that most notes have is the vault's subject, not a topic in it.
    let most = MOST_NOTES.min((notes.len() / 3).max(2 * least));
    let mut candidates = Vec::new();
    for (key, members) in
        holders.iter().filter(|(_, members)| (least..=most).contains(&members.len()))
    {
        let mut shared: FxHashMap<&String, usize> = FxHashMap::default();
        members
            .iter()
            .flat_map(|member| &words[*member])
            .filter(|word| *word != key)
            .for_each(|word| *shared.entry(word).or_default() += 1);
        // A companion is a word that is at home in this cluster.
        let mut companions: Vec<(&String, usize)> = shared
            .into_iter()
            .filter(|(word, count)| *count > 1 && count * 2 >= holders[*word].len())
            .collect();
        companions.sort_by_key(|(word, count)| (std::cmp::Reverse(*count), *word));
        let tied = members
            .iter()
            .filter(|member| companions.iter().any(|(word, _)| words[**member].contains(word)))
            .count();
        let is_named = members
            .iter()
            .filter(|member| {
                notes[**member]
                    .note()
                    .tags
                    .iter()
                    .any(|tag| name_key(tag) == name_key(&spellings[key]))
            })
            .count()
            * 2
            > members.len();
        if tied * 3 >= members.len() * 2 || is_named {
            let strength = companions.iter().map(|(_, count)| count).sum::<usize>()
                + members.len() * usize::from(is_named);
            candidates.push((strength, key, companions));
        }
    }
    candidates.sort_by_key(|(strength, key, _)| (std::cmp::Reverse(*strength), *key));
    let (mut taken, mut named, mut found) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for (_, key, companions) in candidates {
        let members: Vec<usize> =
            holders[key].iter().copied().filter(|member| !taken.contains(member)).collect();
        // What is left of a cluster that mostly lies in a better one is no topic.
        if members.len() >= least
            && members.len() * 3 >= holders[key].len() * 2
            && named.insert(key)
        {
            named.extend(companions.iter().take(2).map(|(word, _)| *word));
            taken.extend(members.iter().copied());
            let names = [key].into_iter().chain(companions.iter().take(2).map(|(word, _)| *word));
            found.push((
                names.map(|word| spellings[word].clone()).collect(),
                members.into_iter().map(|member| notes[member]).collect(),
            ));
        }
    }
    found
}

/// The topics that no other has under it, then the plan's drafts.
pub fn hierarchy(survey: &Survey) -> Vec<Topic> {
    let mut topics = Vec::new();
    for scope in survey.scopes.iter() {
        let by_name: FxHashMap<String, &LoadedNote> =
            scope.iter().map(|loaded| (link_key(&loaded.note().path), loaded)).collect();
        let placed = under_topics(scope);
        let roots = scope
            .iter()
            .filter(|loaded| is_topic(loaded) && !placed.contains(&link_key(&loaded.note().path)));
        topics.extend(roots.map(|loaded| branch(loaded, &by_name, 2)));
    }
    for step in survey.steps.iter().filter(|step| step.item.kind == ItemKind::Topic) {
        let Action::Write(Heading { title: Some(title), .. }) = &step.action else { continue };
        let leaf = |(id, title): (&String, &String)| Topic {
            id: Some(id.clone()),
            title: title.clone(),
            children: Vec::new(),
        };
        topics.push(Topic {
            id: None,
            title: title.clone(),
            children: step.item.ids.iter().zip(&step.item.titles).map(leaf).collect(),
        });
    }
    topics
}

fn branch(loaded: &LoadedNote, by_name: &FxHashMap<String, &LoadedNote>, depth: usize) -> Topic {
    let sources = loaded
        .note()
        .derived_from
        .iter()
        .filter(|_| depth > 0 && is_topic(loaded))
        .filter_map(|link| by_name.get(&link_key(link)));
    Topic {
        id: Some(loaded.note().id.clone()),
        title: loaded.note().title.clone(),
        children: sources.map(|source| branch(source, by_name, depth - 1)).collect(),
    }
}
