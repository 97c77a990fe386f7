//! `sync`.

use clap::Args;

use super::{CommandContext, is_interactive, with_consent};
use crate::{
    base::{
        error::{Result, printable},
        text::counted,
    },
    config::settings::sync_address,
    memory::{Memory, Synced, Syncing},
};

#[derive(Args)]
pub struct SyncArguments {
    /// Use this Git repository from now on
    #[arg(long, value_name = "URL")]
    remote: Option<String>,
    /// Join as a new machine does: each side gets what it lacks, and nothing is deleted
    #[arg(long)]
    rejoin: bool,
    /// Go on although most of the memory has been deleted here
    #[arg(long, alias = "allow_deletions", conflicts_with = "rejoin")]
    allow_deletions: bool,
    /// Push even what looks like a secret
    #[arg(long, alias = "allow_secrets")]
    allow_secrets: bool,
}

impl CommandContext {
    pub(super) fn sync(&self, arguments: &SyncArguments) -> Result<()> {
        let request = Syncing {
            rejoin: arguments.rejoin,
            allow_deletions: arguments.allow_deletions,
            allow_secrets: arguments.allow_secrets,
            ..Syncing::default()
        };
        let report = self.sync_with(self.memory()?, arguments.remote.as_deref(), request)?;
        self.output.either(&report, || describe_sync(&report))
    }

    /// Syncs, and saves `remote` as the one to use from now on.
    pub(super) fn sync_with(
        &self,
        mut memory: Memory,
        remote: Option<&str>,
        request: Syncing,
    ) -> Result<Synced> {
        let remote = remote.map(|typed| sync_address(typed, &self.environment)).transpose()?;
        let new_remote =
            remote.clone().filter(|new| memory.settings().sync_remote.as_ref() != Some(new));
        if let Some(new) = &new_remote {
            memory.require_whole_vault()?;
            memory = with_consent(memory, |_| {
                Ok(format!("Share this memory with {new}, and take its notes as confirmed?"))
            })?;
        }
        // The first remote is saved at once. One that replaces another is saved once it has worked.
        let is_first = memory.settings().sync_remote.is_none();
        if is_first && let Some(new) = &new_remote {
            self.save_setting("sync_remote", new)?;
        }
        let synced = memory.sync(&Syncing { remote, unattended: !is_interactive(), ..request })?;
        if !is_first && let Some(new) = &new_remote {
            self.save_setting("sync_remote", new)?;
        }
        Ok(synced)
    }
}

/// Says what was received and sent, and names each note that now needs a look.
pub fn describe_sync(report: &Synced) -> String {
    let clashes = report.clashes.iter().map(|clash| {
        format!(
            "{} was changed on two machines; the other version is {}\n",
            clash.path, clash.other
        )
    });
    let unconfirmed = report.unconfirmed.iter().map(|path| {
        format!(
            "{path} is a candidate again, as it was changed on one machine and confirmed on \
             another\n"
        )
    });
    let details: String = clashes.chain(unconfirmed).collect();
    let next = if details.is_empty() { "" } else { "`mam review` goes through the candidates\n" };
    printable(format!(
        "synced with {}: received {}, sent {}\n{details}{next}",
        report.remote,
        counted(report.received.len(), "file"),
        report.sent.len()
    ))
}
