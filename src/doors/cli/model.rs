//! `model install`, `remove` and `status`.

use serde_json::json;

use super::{CommandContext, command::ModelAction};
use crate::{
    base::{error::Result, text::counted},
    memory::{ModelStatus, Origin, encoder},
};

impl CommandContext {
    pub(super) fn model(&self, action: ModelAction) -> Result<()> {
        let memory = self.memory()?;
        let status = match action {
            ModelAction::Status => memory.model_status()?,
            ModelAction::Install { from, folder } => {
                let folder = from
                    .or(folder)
                    .map(|folder| Origin::Folder(self.environment.absolute(&folder)));
                memory.install_model(&folder.unwrap_or_else(|| self.hub()))?
            }
            ModelAction::Remove => {
                let removed = memory.remove_model()?;
                let line = if removed { "removed the model\n" } else { "no model is installed\n" };
                return self.output.either(&json!({ "removed": removed }), || line.to_owned());
            }
        };
        self.output.either(&status, || described(&status))
    }

    pub(super) fn hub(&self) -> Origin {
        Origin::Hub {
            endpoint: self
                .environment
                .get("HF_ENDPOINT")
                .unwrap_or(encoder::DEFAULT_ENDPOINT)
                .to_owned(),
        }
    }
}

/// What the model is for, and what it costs.
pub fn offer() -> String {
    format!(
        "finds notes by meaning and across languages ({} MB to download, {} MB on disk)",
        encoder::DOWNLOAD_MEGABYTES,
        encoder::INSTALLED_MEGABYTES
    )
}

fn described(status: &ModelStatus) -> String {
    let mut text = match (&status.model, &status.error) {
        (Some(model), _) => format!(
            "installed: {} ({} dimensions, {} MB)\n",
            model.name,
            model.dimensions,
            model.bytes.div_ceil(1_000_000)
        ),
        (None, Some(error)) => format!("not usable: {error}; run `mam model install` again\n"),
        (None, None) => format!("no model is installed; `mam model install` {}\n", offer()),
    };
    text.extend(status.provider.iter().map(|name| format!("provider: {name}\n")));
    if status.installed || status.provider.is_some() {
        text += &format!(
            "vectors: {} of {}",
            status.embedded,
            counted(status.embedded + status.missing, "section")
        );
        text.extend(
            (status.stale > 0).then(|| format!("; {} stale, from another model", status.stale)),
        );
        text += if status.missing > 0 { "; `mam rebuild-index` embeds the rest\n" } else { "\n" };
    }
    text
}
