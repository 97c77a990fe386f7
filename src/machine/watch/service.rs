//! The file that has the system start the watcher or the server at login: a systemd user unit or a
//! launchd agent.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{read_file, replace_file},
    },
    config::{environment::Environment, settings::Settings},
    storage::vault::Vault,
};

/// The word that marks a service file as ours.
const MARK: &str = "mam-managed";
/// The variables that can make the settings differ from those in the default file.
const VARIABLES: [&str; 8] = [
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "AGENT_MEMORY_VAULT",
    "AGENT_MEMORY_STATE_DIR",
    "AGENT_MEMORY_INDEX_PATH",
    "AGENT_MEMORY_INCLUDE",
    "AGENT_MEMORY_PORT",
    "AGENT_MEMORY_CONFIRM_BY",
];

/// A service's file, with the commands that start and stop it.
pub struct Service {
    pub path: PathBuf,
    text: String,
    start: Vec<Vec<String>>,
    stop: Vec<String>,
}

/// What is run, and with which variables.
struct ServiceJob {
    name: String,
    command: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

impl ServiceJob {
    /// Describes a watcher or a server that finds the same settings as this process.
    fn new(
        program: &Path,
        environment: &Environment,
        settings: &Settings,
        config: Option<&Path>,
        serves: bool,
    ) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut command = vec![text(program)];
        if let Some(file) = config {
            command.extend(["--config".to_owned(), text(&environment.directory.join(file))]);
        }
        command.push(if serves { "serve" } else { "watch" }.to_owned());
        let mut variables = Vec::new();
        for name in VARIABLES {
            let Some(value) = environment.get(name) else { continue };
            let is_path =
                !["INCLUDE", "PORT", "CONFIRM_BY"].iter().any(|ending| name.ends_with(ending));
            let value = if is_path { text(&environment.absolute(value)) } else { value.to_owned() };
            variables.push((name, value));
        }
        Self { name: format!("mam-watch-{}", Vault::new(settings).key), command, variables }
    }
}

impl Service {
    /// Describes this vault's service, which runs the server if `serves` and else the watcher.
    pub fn new(
        environment: &Environment,
        settings: &Settings,
        config: Option<&Path>,
        serves: bool,
    ) -> Result<Self> {
        let unknown = || {
            Error::invalid("the path of this program or of the home folder is not known")
                .with_hint("set HOME")
        };
        let (program, home) =
            environment.program.as_ref().zip(environment.home()).ok_or_else(unknown)?;
        let job = ServiceJob::new(program, environment, settings, config, serves);
        let words =
            |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
        if cfg!(target_os = "macos") {
            let path = home.join("Library/LaunchAgents").join(format!("{}.plist", job.name));
            let launchctl = |verb| words(&["launchctl", verb, "-w", &path.to_string_lossy()]);
            return Ok(Self {
                text: launchd_agent(&job),
                start: vec![launchctl("load")],
                stop: launchctl("unload"),
                path,
            });
        }
        if !cfg!(target_os = "linux") {
            return Err(Error::invalid("there is no service for this system")
                .with_hint("start `mam watch` at login yourself; nothing needs it"));
        }
        let unit = format!("{}.service", job.name);
        let systemctl = |arguments: &[&str]| words(&[&["systemctl", "--user"], arguments].concat());
        Ok(Self {
            path: environment
                .get("XDG_CONFIG_HOME")
                .map_or_else(|| home.join(".config"), PathBuf::from)
                .join("systemd/user")
                .join(&unit),
            text: systemd_unit(&job),
            start: vec![
                systemctl(&["daemon-reload"]),
                systemctl(&["enable", &unit]),
                systemctl(&["restart", &unit]),
            ],
            stop: systemctl(&["disable", "--now", &unit]),
        })
    }

    /// Writes the file and starts the service. Returns the commands that the user must still run,
    /// if the service manager could not be reached.
    pub fn install(&self) -> Result<Vec<String>> {
        self.is_installed()?;
        replace_file(&self.path, self.text.as_bytes())?;
        Ok(self
            .start
            .iter()
            .skip_while(|command| succeeds(command))
            .map(|command| command.join(" "))
            .collect())
    }

    /// Stops the service and removes its file. Returns `None` if there was none, else the commands
    /// that the user must still run.
    pub fn uninstall(&self) -> Result<Option<Vec<String>>> {
        if !self.is_installed()? {
            return Ok(None);
        }
        let remaining = if succeeds(&self.stop) { Vec::new() } else { vec!["mam stop".to_owned()] };
        fs::remove_file(&self.path).or_cannot("remove", &self.path)?;
        Ok(Some(remaining))
    }

    /// Returns whether the service's file exists, and refuses if it is not ours.
    fn is_installed(&self) -> Result<bool> {
        match read_file(&self.path) {
            Ok(bytes) if !String::from_utf8_lossy(&bytes).contains(MARK) => {
                Err(Error::invalid(format!("{} was not written by mam", self.path.display()))
                    .with_hint("move it away first"))
            }
            found => Ok(found.is_ok()),
        }
    }
}

/// Runs a command with its output hidden, and returns whether it succeeded.
fn succeeds(command: &[String]) -> bool {
    let quiet = Command::new(&command[0]).args(&command[1..]).stdin(Stdio::null()).output();
    quiet.is_ok_and(|output| output.status.success())
}

/// Writes the job as a systemd unit.
fn systemd_unit(job: &ServiceJob) -> String {
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('%', "%%")
        )
    };
    // systemd expands `$` in arguments, but not in the program's own path.
    let words = job
        .command
        .iter()
        .enumerate()
        .map(|(at, word)| if at == 0 { quoted(word) } else { quoted(word).replace('$', "$$") });
    let variables: String = job
        .variables
        .iter()
        .map(|(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}"))))
        .collect();
    format!(
        "# {MARK}\n[Unit]\nDescription=Keeps mam's index \
         current\n\n[Service]\nExecStart={}\n{variables}Restart=on-failure\nRestartSec=30\n\\
         n[Install]\nWantedBy=default.target\n",
        words.collect::<Vec<_>>().join(" ")
    )
}

/// Writes the job as a launchd property list.
fn launchd_agent(job: &ServiceJob) -> String {
    let string = |text: &str| {
        format!(
            "<string>{}</string>",
            text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
        )
    };
    let command: String = job.command.iter().map(|word| string(word)).collect();
    let variables: String = job
        .variables
        .iter()
        .map(|(name, value)| format!("<key>{name}</key>{}", string(value)))
        .collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- {MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key>{}
  <key>ProgramArguments</key><array>{command}</array>
  <key>EnvironmentVariables</key><dict>{variables}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
</dict>
</plist>
"#,
        string(&job.name)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_text_in_both_kinds_of_file() {
        let odd = r#"/a b/100% "R&D" <$HOME>"#;
        let job = ServiceJob {
            name: "n".to_owned(),
            command: vec!["/bin/mam".to_owned(), odd.to_owned()],
            variables: vec![("V", odd.to_owned())],
        };
        assert!(
            systemd_unit(&job).contains(r#"ExecStart="/bin/mam" "/a b/100%% \"R&D\" <$$HOME>""#)
        );
        assert!(systemd_unit(&job).contains(r#"Environment="V=/a b/100%% \"R&D\" <$HOME>""#));
        let agent = launchd_agent(&job);
        let parsed =
            plist::Value::from_reader_xml(agent.as_bytes()).unwrap().into_dictionary().unwrap();
        assert_eq!(parsed["ProgramArguments"].as_array().unwrap()[1].as_string(), Some(odd));
    }
}
