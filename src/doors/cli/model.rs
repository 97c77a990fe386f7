//! `model install`, `remove` and `status`.

use serde_json::json;

use super::{CommandContext, command::ModelAction};
use crate::{
    base::{error::Result, text::counted},
    memory::{Memory, ModelStatus, Origin},
};

impl CommandContext {
    pub(super) fn model(&self, action: ModelAction) -> Result<()> {
        let memory = self.memory()?;
        let status = match action {
            ModelAction::Status => memory.model_status()?,
            ModelAction::Install { from, folder } => {
                let origin = match from.or(folder) {
                    Some(folder) => Origin::Folder(self.environment.absolute(&folder)),
                    None => self.hub(),
                };
                memory.install_model(&origin)?
            }
            ModelAction::Remove => {
                let removed = memory.remove_model()?;
                let line = if removed { "removed the model\n" } else { "no model is installed\n" };
                return self.output.either(&json!({ "removed": removed }), || line.to_owned());
            }
        };
        self.output.either(&status, || describe_status(&status))
    }

    /// Returns where the model is downloaded from: Hugging Face, or the mirror in `HF_ENDPOINT`.
    pub(super) fn hub(&self) -> Origin {
        let endpoint = self.environment.get("HF_ENDPOINT").unwrap_or(Memory::MODEL_ENDPOINT);
        Origin::Hub { endpoint: endpoint.to_owned() }
    }
}

/// Says which model is in use, and how many sections have vectors from it.
fn describe_status(status: &ModelStatus) -> String {
    let mut text = match (&status.model, &status.error) {
        (Some(model), _) => format!(
            "installed: {} ({} dimensions, {} MB)\n",
            model.name,
            model.dimensions,
            model.bytes.div_ceil(1_000_000)
        ),
        (None, Some(error)) => format!("not usable: {error}; run `mam model install` again\n"),
        (None, None) => {
            format!("no model is installed; `mam model install` {}\n", Memory::model_offer())
        }
    };
    if let Some(name) = &status.provider {
        text += &format!("provider: {name}\n");
    }
    if status.installed || status.provider.is_some() {
        text += &format!(
            "vectors: {} of {}",
            status.embedded,
            counted(status.embedded + status.missing, "section")
        );
        if status.stale > 0 {
            text += &format!("; {} stale, from another model", status.stale);
        }
        text += if status.missing > 0 { "; `mam rebuild-index` embeds the rest\n" } else { "\n" };
    }
    text
}
