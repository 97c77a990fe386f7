//! The service on Linux: a systemd user unit.

use super::{MARK, Service, ServiceJob, words};
use crate::config::environment::Environment;

pub fn service(job: &ServiceJob, environment: &Environment) -> Service {
    let name = format!("{}.service", job.name);
    let systemctl = |arguments: &[&str]| words(&[&["systemctl", "--user"], arguments].concat());
    let config = environment.absolute(environment.get("XDG_CONFIG_HOME").unwrap_or("~/.config"));
    Service {
        path: config.join("systemd/user").join(&name),
        text: unit(job),
        prepare: None,
        start: vec![
            systemctl(&["daemon-reload"]),
            systemctl(&["enable", &name]),
            systemctl(&["restart", &name]),
        ],
        stop: systemctl(&["disable", "--now", &name]),
    }
}

fn unit(job: &ServiceJob) -> String {
    let mut command = Vec::new();
    for word in &job.command {
        // systemd expands `$` in arguments, but not in the program's own path.
        let is_argument = !command.is_empty();
        command.push(if is_argument { quoted(word).replace('$', "$$") } else { quoted(word) });
    }
    let command = command.join(" ");
    let mut variables = String::new();
    for (name, value) in &job.variables {
        variables += &format!("Environment={}\n", quoted(&format!("{name}={value}")));
    }
    format!(
        "# {MARK}
[Unit]
Description=Keeps mam's index current

[Service]
ExecStart={command}
{variables}Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
"
    )
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace('%', "%%"))
}
