//! Reads the rules of one instruction file, and of the files that it pulls in.

use std::path::{Path, PathBuf};

use super::{
    header::Applicability,
    place::{FileKind, RuleFile, has_ending, is_prose, locate},
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, IoContext, Result},
        fs::{read_file, resolve},
        text::{Source, line_number},
    },
    config::settings::Settings,
    domain::{
        instructions::{Include, Label, LeftOut, Rule, readable_title, split, warns},
        note::{Header, Problem, conflict_markers, rule_fingerprint},
        trigger::{PathGlob, Triggers},
    },
};

/// How many files deep `@path` is followed.
const MOST_HOPS: usize = 5;
/// The most files that one file may pull in.
const MOST_INCLUDED: usize = 200;
/// A longer rule of Cursor's is divided, since an agent would be given only a part of it.
const LONGEST_WHOLE: usize = 1800;
/// The name of the rule files that claude-mem writes, and the first line of agent-memory's.
const CLAUDE_MEM_FILE: &str = "claude-mem-context.";
const AGENT_MEMORY_HEADING: &str = "# Agent Memory Context\n\n> Auto-generated";

/// One rule, with all that its file says about it.
#[derive(Clone)]
pub struct FileRule {
    pub rule: Rule,
    /// Its text as an agent is given it.
    pub text: String,
    pub fingerprint: String,
    /// The file that has its text, which is another one if it was pulled in.
    pub written_in: PathBuf,
    pub is_included: bool,
    /// The title that its file gives it.
    pub stated_title: Option<String>,
    pub triggers: Triggers,
    /// Whether its paths are all files, and so limit nothing.
    pub is_for_every_file: bool,
    pub is_pinned: bool,
}

/// All that was found in one file.
#[derive(Default)]
pub struct FileRules {
    pub rules: Vec<FileRule>,
    /// The instruction files that it pulls in and that hosts also look for. Their rules are their
    /// own.
    pub linked: Vec<RuleFile>,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
    pub modified: Option<Moment>,
    /// Whether one of the files that it pulls in is there, but could not be read.
    pub is_incomplete: bool,
}

impl FileRules {
    /// Whether one of the rules has this fingerprint.
    pub fn has(&self, fingerprint: &str) -> bool {
        self.rules.iter().any(|rule| rule.fingerprint == fingerprint)
    }
}

/// Reads the rules of `file` in their order.
pub fn read_rules(file: &RuleFile, settings: &Settings) -> Result<FileRules> {
    let modified = file.path.metadata().and_then(|file| file.modified()).ok().map(Moment::of);
    let mut reader = RuleReader {
        file,
        settings,
        visited: vec![resolve(&file.path)],
        found: FileRules { modified, ..FileRules::default() },
    };
    reader.read(&file.path, None)?;
    Ok(reader.found)
}

struct RuleReader<'a> {
    file: &'a RuleFile,
    settings: &'a Settings,
    /// The real path of each file that has been read, so that none is read twice.
    visited: Vec<PathBuf>,
    found: FileRules,
}

/// What an included file takes over from the place that pulls it in.
struct Inclusion<'a> {
    labels: Vec<Label>,
    applicability: &'a Applicability,
    hops: usize,
}

impl RuleReader<'_> {
    /// Adds the rules of the file at `path`.
    fn read(&mut self, path: &Path, inclusion: Option<&Inclusion>) -> Result<()> {
        let text = read_text(path)?;
        if self.file.name().starts_with(CLAUDE_MEM_FILE) || text.starts_with(AGENT_MEMORY_HEADING) {
            self.found.left_out.push(LeftOut::Generated);
            return Ok(());
        }
        let header = Header::read(&text)
            .map_err(|problem| Error::invalid(&problem.message).with_hint(&problem.fix))?;
        let own = Applicability::read(&text, &header, &self.file.folder);
        let applicability = inclusion.map_or(&own, |inclusion| inclusion.applicability);
        let mut labels = inclusion.map(|inclusion| inclusion.labels.clone()).unwrap_or_default();
        let mut stated_title = None;
        let body = &text[header.body_start..];
        let kind = if inclusion.is_some() { FileKind::Instructions } else { self.file.kind(body) };
        let is_whole = kind == FileKind::CursorRule && body.len() <= LONGEST_WHOLE;
        if inclusion.is_none() {
            self.warn_of_globs(applicability);
            if own.is_switched_off {
                labels.push(Label::new("Only when the user asks for this rule"));
            }
            // With no paths, the description is what tells an agent when the rules apply.
            let tells_when = own.triggers.paths.is_empty() && !own.is_always;
            match &own.description {
                Some(description) if self.file.name().starts_with(&format!("{description}.")) => {}
                Some(description) if is_whole => {
                    let title = readable_title(description, &self.file.name());
                    if tells_when || title != *description || warns(description) {
                        labels.push(Label::new(description));
                    }
                    stated_title = Some(title);
                }
                Some(description) if tells_when || warns(description) => {
                    labels.push(Label::new(description))
                }
                _ => {}
            }
        }

        let header_lines = line_number(&text, header.body_start) - 1;
        for mut rule in self.divide(body, kind, is_whole) {
            rule.labels.splice(0..0, labels.iter().cloned());
            rule.line += header_lines;
            if !rule.is_only_includes() {
                let text = rule.text();
                self.found.rules.push(FileRule {
                    fingerprint: rule_fingerprint(&text, &applicability.triggers.paths),
                    text,
                    rule: rule.clone(),
                    written_in: path.to_owned(),
                    is_included: inclusion.is_some(),
                    stated_title: stated_title.clone(),
                    triggers: applicability.triggers.clone(),
                    is_for_every_file: applicability.is_for_every_file,
                    is_pinned: applicability.is_always,
                });
            }
            if rule.includes.is_empty() {
                continue;
            }
            let hops = inclusion.map_or(1, |inclusion| inclusion.hops + 1);
            let inner = Inclusion { labels: rule.labels_for_includes(), applicability, hops };
            for include in &rule.includes {
                if let Err(problem) = self.follow(path, include, &inner) {
                    self.found.problems.push(problem.in_file(path.display()).at_line(rule.line));
                }
            }
        }
        Ok(())
    }

    /// Divides the body of a file as its kind requires.
    fn divide(&mut self, body: &str, kind: FileKind, is_whole: bool) -> Vec<Rule> {
        if kind == FileKind::HermesMemory {
            return hermes_entries(body);
        }
        let (mut rules, left_out) = split(body);
        if is_whole && !rules.is_empty() && !left_out.contains(&LeftOut::Generated) {
            let includes = rules.into_iter().flat_map(|rule| rule.includes).collect();
            return vec![Rule { includes, ..Rule::whole(body, 1) }];
        }
        self.found.left_out.extend(left_out);
        if kind == FileKind::MemoryIndex {
            for rule in &mut rules {
                let lines =
                    rule.own_text.lines().filter(|line| !is_link_to_memory(line, &self.file.path));
                rule.own_text = lines.collect::<Vec<_>>().join("\n");
                // `# Memory` says nothing about one fact.
                rule.labels.retain(|label| !label.is_document_title);
            }
            rules.retain(|rule| !rule.own_text.trim().is_empty());
        }
        rules
    }

    /// Reads the file that an `@path` in the file at `from` names, or says why it is passed over.
    fn follow(
        &mut self,
        from: &Path,
        include: &Include,
        inclusion: &Inclusion,
    ) -> std::result::Result<(), Problem> {
        let passed_over = |why: &str, fix: &str| {
            Err(Problem::warning(format!("@{} was passed over: {why}", include.path), fix))
        };
        let by_itself = "import it by its own path, if it holds rules";
        let Some(target) = self.target_of(from, &include.path) else {
            if include.is_alone || has_ending(include.path.as_ref(), ".md") {
                return passed_over("there is no such file", "correct the path");
            }
            return Ok(());
        };
        let real = resolve(&target);
        if self.visited.contains(&real) {
            return Ok(());
        }
        if !self.file.may_reach(&target) {
            return passed_over("it lies outside the checkout", by_itself);
        }
        let is_prose = is_prose(&real);
        let name = real.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if !is_prose && real.extension().is_some() {
            return passed_over("it is not Markdown", by_itself);
        }
        if !include.is_alone && (name.starts_with("readme") || !is_prose) {
            return passed_over("a sentence only mentions it", by_itself);
        }
        if inclusion.hops > MOST_HOPS || self.visited.len() > MOST_INCLUDED {
            return passed_over("too many files pull each other in", by_itself);
        }
        self.visited.push(real.clone());
        let linked =
            RuleFile::at(if self.file.is_personal { &target } else { &real }, self.settings);
        let has_own_sense = !inclusion.labels.iter().any(|label| warns(&label.text));
        if linked.is_usual && has_own_sense && linked.is_personal == self.file.is_personal {
            self.found.linked.push(linked);
            return Ok(());
        }
        self.read(&real, Some(inclusion)).map_err(|error| {
            self.found.is_incomplete = true;
            Problem::from(&error)
        })
    }

    /// Finds the file that `@path` stands for in the file at `from`.
    fn target_of(&self, from: &Path, path: &str) -> Option<PathBuf> {
        let mut places = Vec::new();
        if path.starts_with("~/") {
            places.extend(locate(path, None, self.settings));
        } else {
            places.extend(from.parent().map(|folder| folder.join(path)));
            // Cursor and Cline count from the checkout's root.
            let from_root = path.trim_start_matches('/');
            places.extend(self.file.checkout.as_ref().map(|root| root.join(from_root)));
        }
        places.into_iter().find(|place| place.is_file())
    }

    fn warn_of_globs(&mut self, applicability: &Applicability) {
        for glob in &applicability.triggers.paths {
            if let Err(cause) = PathGlob::parse(glob) {
                let message = format!("the glob `{glob}` matches nothing: {cause}");
                let problem = Problem::warning(message, "correct it in the file or in the note");
                self.found.problems.push(problem.in_file(self.file.path.display()));
            }
        }
    }
}

/// Reads a file that must be text, and must not be in the middle of a merge.
fn read_text(path: &Path) -> Result<String> {
    let bytes = read_file(path).or_cannot("read", path)?;
    let source = Source::decode(&bytes);
    if !source.is_valid() {
        return Err(Error::invalid(format!("{} is not valid UTF-8 text", path.display()))
            .with_hint("save it as UTF-8, and import again"));
    }
    if conflict_markers(&source.text).is_some() {
        return Err(Error::invalid(format!("{} has Git conflict markers", path.display()))
            .with_hint("finish the merge, and import again"));
    }
    Ok(source.text.trim_end_matches(['\0', '\u{1a}']).to_owned())
}

/// Returns the entries of one of Hermes's memory files.
fn hermes_entries(body: &str) -> Vec<Rule> {
    let lines: Vec<&str> = body.lines().collect();
    let mut entries = Vec::new();
    let mut line = 1;
    for entry in lines.split(|line| line.trim() == "§") {
        entries.push(Rule::whole(&entry.join("\n"), line));
        line += entry.len() + 1;
    }
    entries.retain(|entry| !entry.own_text.is_empty());
    entries
}

/// Whether a line of a memory index only links to another file, which is imported by itself.
fn is_link_to_memory(line: &str, index: &Path) -> bool {
    let Some(link) = line.trim_start_matches(['-', '*', ' ']).strip_prefix('[') else {
        return false;
    };
    let target = link.split_once("](").and_then(|(_, rest)| rest.split_once(')'));
    target.is_some_and(|(target, _)| {
        let is_beside_index =
            !target.contains(['/', '\\']) || index.with_file_name(target).is_file();
        target.ends_with(".md") && is_beside_index
    })
}
