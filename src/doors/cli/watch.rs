//! `watch`, `stop` and `service`.

use serde_json::json;

use super::{
    CommandContext,
    command::ServiceAction,
    output::{aside, warn},
};
use crate::{
    base::error::{Error, Result},
    domain::scope::Caller,
    machine::{
        background::detached_command,
        watch::{Service, WatchReport},
    },
};

impl CommandContext {
    pub(super) fn watch(&self) -> Result<()> {
        // The watcher files what the person has decided, in every scope.
        let memory = self.memory_of(|_| Caller::default())?;
        let vault = memory.settings().vault.clone();
        let tell = |report| {
            if let WatchReport::Ready = report {
                aside(&format!("watching {}; `mam stop` or Ctrl+C ends it", vault.display()));
            }
        };
        memory.watch(None, &tell)?;
        Ok(())
    }

    pub(super) fn watch_in_background(&self) -> Result<()> {
        let command = detached_command(&self.environment, self.shared.config.as_deref());
        let mut command = command.ok_or_else(|| {
            Error::invalid("the path of this program is not known").with_hint("leave out --detach")
        })?;
        command.arg("watch");
        let pid = self.memory()?.start_watcher(command)?;
        self.output.either(&json!({ "pid": pid }), || {
            format!("watching as process {}; `mam stop` ends it\n", pid.unwrap_or_default())
        })
    }

    pub(super) fn stop(&self) -> Result<()> {
        let memory = self.memory()?;
        let name = if matches!(memory.server(), Ok(Some(_))) { "server" } else { "watcher" };
        let pid = memory.stop_watcher()?;
        self.output.either(&json!({ "stopped": pid.is_some(), "pid": pid }), || match pid {
            Some(pid) => format!("stopped the {name} (process {pid})\n"),
            None => "no watcher is running\n".to_owned(),
        })
    }

    /// Installs or removes the service, and prints the commands that are left to run if the service
    /// manager did not answer.
    pub(super) fn service(&self, action: &ServiceAction) -> Result<()> {
        let serves = matches!(action, ServiceAction::Install { serve: true });
        let service = Service::new(
            &self.environment,
            &self.settings()?,
            self.shared.config.as_deref(),
            serves,
        )?;
        let (done, remaining) = match action {
            // The service could not start beside a watcher that was started by hand.
            ServiceAction::Install { .. } => {
                self.memory()?.stop_watcher()?;
                ("installed", service.install()?)
            }
            ServiceAction::Uninstall => match service.uninstall()? {
                Some(remaining) => ("removed", remaining),
                None => ("not installed", Vec::new()),
            },
        };
        if !remaining.is_empty() {
            warn(&format!("the service manager did not answer; run: {}", remaining.join(" && ")));
        }
        let path = service.path.to_string_lossy();
        self.output.either(&json!({ "action": done, "path": path, "remaining": remaining }), || {
            format!("{done}: {path}\n")
        })
    }
}
