//! `completions` and `man`, both made from the commands' own definitions.

use std::{fs, path::Path};

use clap::CommandFactory;

use super::{CommandContext, command::Cli};
use crate::base::error::{IoContext, Result};

impl CommandContext {
    pub fn completions(&self, shell: clap_complete::Shell) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "mam", &mut script);
        self.output.field("script", String::from_utf8_lossy(&script).trim_end())
    }

    pub fn man(&self, folder: &Path) -> Result<()> {
        let commands = Cli::command()
            .version(env!("CARGO_PKG_VERSION"))
            .propagate_version(true)
            .disable_version_flag(true);
        fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(commands, folder))
            .or_cannot("write in", folder)?;
        let folder = folder.to_string_lossy();
        self.output.either(&serde_json::json!({ "folder": folder }), || {
            format!("wrote the man pages to {folder}\n")
        })
    }
}
