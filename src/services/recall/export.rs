//! Keeps the brief as one managed block in an instruction file, for agents that have no hooks.

use std::path::Path;

use super::{
    Search,
    block::Block,
    brief::{Shortlist, TriggeredNotes},
    budget::checked_budget,
    entry::{Style, entries},
    render::Heading,
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{read_file, replace_file, resolve},
        text::{Source, lines_with_offsets},
    },
    domain::{
        instructions::CONTEXT_MARKS,
        note::Status,
        scope::{Reach, Scope},
    },
    storage::{index::Selection, store::Store},
};

const START: &str = CONTEXT_MARKS.0;
const END: &str = CONTEXT_MARKS.1;
const NOTICE: &str =
    "<!-- `mam export --context` replaces this block. Edit the notes, not this copy. -->";

/// Writes the block, and returns how many notes it holds. A file in a repository may be committed,
/// so it gets only that project's notes unless `all_scopes` or the search names a scope. The
/// file's own rules are left out.
pub fn export_context(
    store: &Store,
    search: &Search,
    file: &Path,
    all_scopes: bool,
) -> Result<usize> {
    if search.include_candidates
        || search.as_of.is_some()
        || search.statuses.iter().any(|status| *status != Status::Active)
    {
        return Err(Error::invalid("only active notes can go into an instruction file")
            .with_hint("ask for no other status, no past date and no candidates")
            .with_command_line_hint("leave out --status, --as-of and --include-candidates"));
    }
    let named = std::path::absolute(file).or_cannot("write", file)?;
    let file = resolve(file);
    let is_in_repository = file.ancestors().any(|folder| folder.join(".git").exists());
    let mut search = Search { statuses: Vec::new(), ..search.clone() };
    if search.scope.is_none() && is_in_repository && !all_scopes {
        search.scope = Some(Scope::Project);
    }
    let budget = checked_budget(store, &search)?;
    let block = store.read(|view| {
        // Any agent reads the file, and nobody has reviewed a summary.
        let mut selection =
            Selection { without_sessions: true, ..search.selection(view, Reach::Own)? };
        let unowned = view.snapshot.audiences(|audience| audience.agent.is_none())?;
        selection.audiences.retain(|key| unowned.contains(key));
        selection.without = [search.withheld(view)?, view.held_by_file(&named)?].concat();
        let limit = search.limit.unwrap_or(usize::MAX);
        let brief = Shortlist::for_brief(view, &selection, limit, budget, TriggeredNotes::Last)?;
        let style =
            Style { budget, is_brief: true, heading: Heading::Plain, today: selection.today };
        Ok(Block::fit(&entries(view, &brief.found, &style)?, brief.total, 0, "", budget))
    })?;

    let before =
        if file.exists() { read_file(&file).or_cannot("read", &file)? } else { Vec::new() };
    let after = with_block(
        &Source::decode(&before),
        &block.text.replace("<!-- mam:context:", "<!-- mam context:"),
        &file,
    )?;
    if after != before {
        replace_file(&file, &after)?;
    }
    Ok(block.given.iter().flatten().count())
}

/// The file's bytes with `text` as its managed block, which goes at the end if it has none.
fn with_block(source: &Source, text: &str, file: &Path) -> Result<Vec<u8>> {
    let old = &*source.text;
    let block = format!("{START}\n{NOTICE}\n{text}{END}");
    let marks: Vec<(usize, &str)> = lines_with_offsets(old)
        .map(|(at, line)| (at, line.trim_end()))
        .filter(|(_, line)| [START, END].contains(line))
        .collect();
    let replaced = match marks[..] {
        [(start, START), (end, END)] => source.replace(start..end + END.len(), &block),
        [] if old.is_empty() => source.replace(0..0, &format!("{block}\n")),
        [] => source.replace(
            old.len()..old.len(),
            &format!("{}\n{block}\n", if old.ends_with('\n') { "" } else { "\n" }),
        ),
        _ => {
            return Err(Error::invalid(format!(
                "{} does not have exactly one start and one end mark; it was not changed",
                file.display()
            ))
            .with_hint(format!(
                "keep one `{START}` line and one `{END}` line after it, or neither"
            )));
        }
    };
    replaced.ok_or_else(|| {
        Error::invalid(format!("{} is not UTF-8, so it was not changed", file.display()))
            .with_hint("save it as UTF-8")
    })
}
