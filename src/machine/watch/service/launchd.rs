//! The service on macOS: a launchd agent.

use super::{MARK, Service, ServiceJob, words};
use crate::config::environment::Environment;

pub fn service(job: &ServiceJob, environment: &Environment, user_id: u32) -> Service {
    let path = environment.absolute(&format!("~/Library/LaunchAgents/{}.plist", job.name));
    let domain = format!("gui/{user_id}");
    let target = format!("{domain}/{}", job.name);
    // `load` and `unload` would report success whatever happened.
    let stop = words(&["launchctl", "bootout", &target]);
    Service {
        text: agent(job),
        prepare: Some(stop.clone()),
        start: vec![
            words(&["launchctl", "enable", &target]),
            words(&["launchctl", "bootstrap", &domain, &path.to_string_lossy()]),
        ],
        stop,
        path,
    }
}

/// Writes the job as a launchd property list.
fn agent(job: &ServiceJob) -> String {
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

#[test]
fn a_property_list_reader_gets_the_paths_back() {
    let odd = r#"/a b/100% "R&D" <$HOME>"#;
    let job = ServiceJob {
        name: "n".to_owned(),
        command: words(&["/bin/mam", odd]),
        variables: vec![("V".to_owned(), odd.to_owned())],
    };
    let service = service(&job, &Environment::new("/", [("HOME", "/home")]), 501);
    let parsed = plist::Value::from_reader_xml(service.text.as_bytes()).unwrap();
    let parsed = parsed.into_dictionary().unwrap();
    assert_eq!(parsed["ProgramArguments"].as_array().unwrap()[1].as_string(), Some(odd));
    assert_eq!(parsed["EnvironmentVariables"].as_dictionary().unwrap()["V"].as_string(), Some(odd));
    assert_eq!(service.prepare.unwrap(), ["launchctl", "bootout", "gui/501/n"]);
    assert_eq!(service.start[1][1..3], ["bootstrap", "gui/501"]);
}
