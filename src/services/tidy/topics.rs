//! Finds clusters of related notes, and drafts a topic note for each. Confirmed topic notes are
//! clustered in their turn, so that the graph grows a second layer.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ItemKind,
    clusters::{Cluster, clusters},
    item::{DraftHeader, TidyAction},
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{counted, is_chinese, name_key},
    domain::note::{NoteType, link_key},
};

/// The tag that marks a topic note.
pub const TOPIC_TAG: &str = "topic";
/// How many notes, and how many topics, make a cluster.
const LEAST_NOTES: usize = 4;
const LEAST_TOPICS: usize = 3;
/// The most topics that one plan offers in a scope.
const MOST_PER_SCOPE: usize = 5;
/// How many levels are shown under a topic of the top layer.
const SHOWN_LEVELS: usize = 2;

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

/// Whether the note was drafted as a topic, and not merely tagged as one.
pub fn is_topic(loaded: &LoadedNote) -> bool {
    !loaded.note().derived_from.is_empty() && loaded.note().tags.iter().any(|tag| tag == TOPIC_TAG)
}

/// Returns the link keys of the notes that lie under some topic.
fn notes_under_topics(scope: &[LoadedNote]) -> FxHashSet<String> {
    let mut keys = FxHashSet::default();
    for topic in scope.iter().filter(|loaded| is_topic(loaded)) {
        keys.extend(topic.note().derived_from.iter().map(|link| link_key(link)));
    }
    keys
}

/// Offers a topic note for each of the best clusters of notes that are under no topic yet.
pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let placed = notes_under_topics(scope);
        let unplaced = scope.iter().filter(|loaded| {
            loaded.is_memory()
                && survey.is_unclaimed(loaded)
                && !placed.contains(&link_key(&loaded.note().path))
        });
        let (topics, notes): (Vec<&LoadedNote>, Vec<&LoadedNote>) =
            unplaced.partition(|loaded| is_topic(loaded));
        let mut found = clusters(&topics, LEAST_TOPICS);
        found.extend(clusters(&notes, LEAST_NOTES));
        let limit = survey.steps.len() + MOST_PER_SCOPE;
        for cluster in &found {
            if survey.steps.len() == limit {
                break;
            }
            offer_topic(survey, cluster);
        }
    }
}

/// Offers a note that links each note of the cluster.
fn offer_topic(survey: &mut Survey, cluster: &Cluster) {
    let Cluster { words, notes } = cluster;
    let (title, opening) = title_and_opening(cluster);
    let mut draft = format!("{opening}\n");
    for loaded in notes {
        draft += &format!("\n- {}", titled_link(loaded));
    }
    let reason = format!("{} are about {}", counted(notes.len(), "note"), words.join(", "));
    let subject = format!("{} {}", name_key(&words[0]), is_topic(notes[0]));
    let header = DraftHeader::candidate(NoteType::Learning, Some(title));
    survey.offer_draft(ItemKind::Topic, &subject, notes, reason, draft, header);
}

/// Words a topic's title and first line in the language of most of its notes.
fn title_and_opening(cluster: &Cluster) -> (String, String) {
    let Cluster { words, notes } = cluster;
    let chinese = notes.iter().filter(|loaded| is_chinese(&loaded.body)).count();
    if 2 * chinese > notes.len() {
        return (format!("主题：{}", words[0]), format!("关于{}的笔记：", words.join("、")));
    }
    let all_words = words.join(", ");
    // A name is enough for a title, but one plain word says too little.
    let subject = if words[0].contains(char::is_uppercase) { &words[0] } else { &all_words };
    (format!("Topic: {subject}"), format!("Notes on {all_words}:"))
}

/// Returns a link that shows the note's title, or the title and the id if it cannot be linked.
fn titled_link(loaded: &LoadedNote) -> String {
    let title = loaded.note().title.replace(['[', ']', '|', '%', '<'], " ");
    match loaded.link().strip_suffix("]]") {
        Some(start) => format!("{start}|{}]]", title.trim()),
        None => format!("{title} ({})", loaded.note().short_id()),
    }
}

/// Returns the topics that no other has under it, and then those that the plan drafts.
pub fn hierarchy(survey: &Survey) -> Vec<Topic> {
    let mut topics = Vec::new();
    for scope in survey.scopes.iter() {
        let by_link: FxHashMap<String, &LoadedNote> =
            scope.iter().map(|loaded| (link_key(&loaded.note().path), loaded)).collect();
        let placed = notes_under_topics(scope);
        for loaded in scope {
            if is_topic(loaded) && !placed.contains(&link_key(&loaded.note().path)) {
                topics.push(tree_under(loaded, &by_link, SHOWN_LEVELS));
            }
        }
    }
    for step in survey.steps.iter().filter(|step| step.item.kind == ItemKind::Topic) {
        let TidyAction::Write(DraftHeader { title: Some(title), .. }) = &step.action else {
            continue;
        };
        let mut children = Vec::new();
        for (id, title) in step.item.ids.iter().zip(&step.item.titles) {
            children.push(Topic { id: Some(id.clone()), title: title.clone(), children: vec![] });
        }
        topics.push(Topic { id: None, title: title.clone(), children });
    }
    topics
}

/// Returns a note with what lies under it, down to `levels` levels.
fn tree_under(
    loaded: &LoadedNote,
    by_link: &FxHashMap<String, &LoadedNote>,
    levels: usize,
) -> Topic {
    let note = loaded.note();
    let mut children = Vec::new();
    if levels > 0 && is_topic(loaded) {
        for link in &note.derived_from {
            if let Some(source) = by_link.get(&link_key(link)) {
                children.push(tree_under(source, by_link, levels - 1));
            }
        }
    }
    Topic { id: Some(note.id.to_string()), title: note.title.clone(), children }
}
