//! `token create`, `list` and `revoke`.

use clap::{Subcommand, builder::NonEmptyStringValueParser, value_parser};
use console::Alignment;
use serde_json::json;

use super::{
    CommandContext,
    arguments::word,
    table::{aligned, row},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, Result},
    },
    domain::scope::{Caller, Rights, Scope},
    doors::web::{AccessToken, Tokens},
};

#[derive(Subcommand)]
pub enum TokenAction {
    /// Make a token and print it, once; --project and the like tie it to that scope
    Create {
        /// What to call it; its proposals carry this name
        name: String,
        /// read, or propose to allow that too
        #[arg(long, default_value = "read", value_parser = word::<Rights>)]
        rights: Rights,
        /// Act as this named agent, which owns what it proposes
        #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
        agent: Option<String>,
        /// Requests a second
        #[arg(long, alias = "rate_limit", value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
        rate_limit: u32,
    },
    /// List the extra tokens
    List,
    /// End a token, at once
    Revoke {
        /// Its name
        name: String,
    },
}

impl CommandContext {
    pub(super) fn token(&self, action: TokenAction) -> Result<()> {
        let tokens = Tokens::new(&self.settings()?);
        match action {
            TokenAction::Create { name, rights, agent, rate_limit } => {
                let token = self.new_token(name, rights, agent, rate_limit)?;
                let secret = tokens.create(&token)?;
                let mut report = json!(token);
                report["token"] = json!(secret);
                self.output.either(&report, || format!("{secret}\n"))
            }
            TokenAction::List => self.print_tokens(&tokens.list()),
            TokenAction::Revoke { name } => {
                tokens.revoke(&name)?;
                self.output.either(&json!({ "revoked": name }), || format!("revoked {name}\n"))
            }
        }
    }

    /// Describes a token that is tied to the scopes that the flags name.
    fn new_token(
        &self,
        name: String,
        rights: Rights,
        agent: Option<String>,
        rate_limit: u32,
    ) -> Result<AccessToken> {
        let shared = &self.shared;
        // An unset shell variable must not make a token that is tied to nothing.
        let names = [&shared.project, &shared.workspace, &shared.user, &shared.tenant, &agent];
        if names.into_iter().flatten().any(|name| name.trim().is_empty()) {
            return Err(Error::invalid("the name of a scope or an agent is empty")
                .with_hint("give the name, or leave the flag out"));
        }
        let [project, workspace, user, tenant] = Scope::NAMED.map(|wanted| {
            shared.scopes().find(|(scope, _)| *scope == wanted).map(|(_, name)| name.to_owned())
        });
        let created = Clock::System.now().date_time();
        let caller = shared.narrow(Caller::identify(&self.environment, &self.settings()?));
        let repo = if project.is_some() { caller.project.repo } else { None };
        Ok(AccessToken {
            name,
            rights,
            agent,
            project,
            repo,
            workspace,
            user,
            tenant,
            rate_limit,
            created,
        })
    }

    fn print_tokens(&self, tokens: &[AccessToken]) -> Result<()> {
        let rows: Vec<_> = tokens.iter().map(token_cells).collect();
        self.output.either(&json!({ "tokens": tokens }), || {
            if !self.output.is_terminal {
                let piped = |cells: &Vec<String>| {
                    row(&cells.iter().map(String::as_str).collect::<Vec<_>>())
                };
                rows.iter().map(piped).collect()
            } else if rows.is_empty() {
                "No extra tokens. `mam token create NAME` makes one.\n".to_owned()
            } else {
                aligned(&rows, |_| Alignment::Left).join("\n") + "\n"
            }
        })
    }
}

/// Returns the columns of a token's line: its name, its rights, what it is tied to, and its
/// date.
fn token_cells(token: &AccessToken) -> Vec<String> {
    let mut ties: Vec<_> = token.scopes().map(|(scope, name)| format!("{scope}:{name}")).collect();
    if let Some(agent) = &token.agent {
        ties.push(format!("agent:{agent}"));
    }
    vec![token.name.clone(), token.rights.to_string(), ties.join(","), token.created.clone()]
}
