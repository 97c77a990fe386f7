//! `bot telegram`.

use clap::Subcommand;

use super::{CommandContext, is_interactive, output::aside, with_consent};
use crate::{
    base::error::{Result, printable},
    domain::scope::{Caller, Project},
    doors::telegram,
};

#[derive(Subcommand)]
pub enum BotAction {
    /// Answer the users in `telegram_users` until it is ended
    Telegram {
        /// Answer what is waiting, and exit
        #[arg(long)]
        once: bool,
    },
}

impl CommandContext {
    pub(super) fn bot(&self, BotAction::Telegram { once }: &BotAction) -> Result<()> {
        // The folder that the bot was started in says nothing about what comes from a phone.
        let mut memory = self
            .memory_of(|caller| {
                self.shared.narrow(Caller { project: Project::default(), ..caller })
            })?
            .without_repositories();
        if is_interactive() {
            memory = with_consent(memory, |_| {
                Ok("Let the users in `telegram_users` confirm notes?".to_owned())
            })?;
        }
        let tally = telegram::run(&memory, *once, &|line| aside(&printable(line)))?;
        self.output
            .either(&tally, || format!("answered {}, ignored {}\n", tally.answered, tally.ignored))
    }
}
