//! The service on Windows: a script in the Startup folder, which needs no administrator.

use super::{MARK, Service, ServiceJob};
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
};

const STARTUP: &str = "Microsoft/Windows/Start Menu/Programs/Startup";

pub fn service(job: &ServiceJob, environment: &Environment) -> Result<Service> {
    let roaming = environment.get("APPDATA").unwrap_or("~/AppData/Roaming");
    let path = environment.absolute(&format!("{roaming}/{STARTUP}/{}.cmd", job.name));
    let mut stop = job.command.clone();
    stop.pop();
    stop.push("stop".to_owned());
    let start = vec![vec![path.to_string_lossy().into_owned()]];
    Ok(Service { path, text: script(job)?, prepare: Some(stop.clone()), start, stop })
}

fn script(job: &ServiceJob) -> Result<String> {
    // `cmd` reads the lines after `chcp` as UTF-8.
    let mut lines =
        vec!["@echo off".to_owned(), format!("rem {MARK}"), "chcp 65001 >nul".to_owned()];
    lines.push("setlocal DisableDelayedExpansion".to_owned());
    for (name, value) in &job.variables {
        lines.push(format!("set {}", quoted(&format!("{name}={value}"), name)?));
    }
    let command: Result<Vec<String>> = job.command.iter().map(|word| quoted(word, word)).collect();
    lines.push(format!("{} --detach\r\n", command?.join(" ")));
    Ok(lines.join("\r\n"))
}

/// Quotes a text for `cmd`, which has no way to write a quote or a line end inside one. An error
/// calls it `name`.
fn quoted(text: &str, name: &str) -> Result<String> {
    if text.contains(['"', '\r', '\n']) {
        return Err(Error::invalid(format!("{name} holds a quote or a line end"))
            .with_hint("put that value in the settings file instead"));
    }
    Ok(format!("\"{}\"", text.replace('%', "%%")))
}
