//! `session-summary`, `pending` and `recover`.

use std::path::Path;

use serde_json::json;

use super::{
    CommandContext,
    connect::describe_change,
    flags::{PendingArguments, TextArguments},
    input::{file_text, submitted_text},
    output::{aside, warn},
};
use crate::{base::error::Result, machine::hosts::Installer, memory::Summary};

impl CommandContext {
    pub(super) fn session_summary(&self, mut arguments: TextArguments) -> Result<()> {
        // Given both, the Python `mam` takes the text here and the file everywhere else.
        if arguments.text.as_ref().is_some_and(|text| !text.is_empty()) {
            arguments.file = None;
        }
        let summary = Summary {
            text: submitted_text(&arguments)?,
            title: arguments.title,
            session: arguments.source_session,
        };
        self.print_new(&self.memory()?.save_summary(&summary)?)
    }

    /// Leaves a receipt with the text of the summary file or, if that has none, of `--summary`.
    pub(super) fn pending(&self, arguments: PendingArguments) -> Result<()> {
        let mut text = arguments.summary.unwrap_or_default();
        if let Some(file) = arguments.summary_file.as_deref().map(Path::new)
            && file.exists()
            && !file.is_dir()
        {
            let in_file = file_text(file)?;
            if !in_file.trim().is_empty() {
                text = in_file;
            }
        }
        let receipt = self.memory()?.save_receipt(&Summary {
            text,
            title: arguments.title,
            session: arguments.session_id,
        })?;
        self.output.either(
            &json!({ "receipt": receipt.as_ref().map(|path| path.to_string_lossy()) }),
            || match &receipt {
                Some(path) => format!("{}\n", path.display()),
                None => "no summary supplied; nothing saved\n".to_owned(),
            },
        )
    }

    /// Turns receipts into summaries and, if `auto_sync_adapters` is on, brings the installed
    /// adapters up to date.
    pub(super) fn recover(&self) -> Result<()> {
        let memory = self.memory()?;
        let count = memory.recover()?;
        if memory.settings().auto_sync_adapters {
            let installer = Installer {
                environment: &self.environment,
                state_dir: &memory.settings().state_dir,
                force: false,
                dry_run: false,
            };
            match installer.refresh() {
                Ok(changes) => {
                    for change in &changes {
                        aside(describe_change(change, false).trim_end());
                    }
                }
                Err(refusal) => {
                    warn(&format!("the adapters were not brought up to date: {refusal}"))
                }
            }
        }
        self.output.either(&json!({ "recovered": count }), || {
            format!("recovered {count} pending summaries\n")
        })
    }
}
