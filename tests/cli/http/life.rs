//! Starting, detaching and stopping.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpListener,
};

use super::server::*;
use crate::home::*;

/// Ends a detached server, even if its test fails.
struct Stop<'a>(&'a Home);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.run(&["stop"]);
    }
}

#[test]
fn a_detached_server_has_a_capped_log_that_doctor_names() {
    let home = three_notes();
    let _stop = Stop(&home);
    let start = || home.json(&["serve", "--detach", "--port", "0"]);
    let [started, other] = std::thread::scope(|scope| {
        [scope.spawn(start), scope.spawn(start)].map(|command| command.join().unwrap())
    });
    assert_eq!(started["pid"], other["pid"]);
    assert_ne!(started["started"], other["started"]);
    let [url, log] = ["url", "log"].map(|key| started[key].as_str().unwrap());
    let owner = Client::owner(&home, url);
    assert_eq!(owner.get("search?q=checklist").titles(), ["All"]);
    assert_has(&home.ok(&["doctor"]), &[url, log]);
    assert_has(&home.refused(&["serve", "--port", "0"]), &["already running", url]);

    fs::write(log, vec![b'.'; 1 << 20]).unwrap();
    owner.stranger().get("search?q=private").refused(401, "unauthorized");
    let kept = fs::read_to_string(log).unwrap();
    assert!(kept.len() < 1000 && fs::metadata(format!("{log}.1")).is_ok());
    assert_has(&kept, &["GET /api/v1/search: 401"]);
    assert_lacks(&kept, &["private"]);

    assert_has(&home.ok(&["stop"]), &["stopped the server"]);
    assert_lacks(&home.ok(&["doctor"]), &[url]);
    assert_has(&fs::read_to_string(log).unwrap(), &["stopped"]);
}

#[test]
fn ui_starts_a_server_even_after_one_was_killed() {
    let home = three_notes();
    drop(Server::start(&home, &[]));
    let _stop = Stop(&home);
    let link = home.ok(&["ui", "--no-open", "--port", "0"]);
    let (url, code) = link.trim().split_once("/sign-in").unwrap();
    assert_eq!(Client::owner(&home, url).stranger().get(&format!("/sign-in{code}")).status, 303);
}

#[test]
fn what_keeps_a_server_from_starting_is_said_plainly() {
    let home = three_notes();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for command in [&["serve"][..], &["serve", "--detach"], &["ui", "--no-open"]] {
        let message = home.refused(&[command, &["--port", &port]].concat());
        assert_has(&message, &[&format!("port {port} is already in use"), "--port"]);
    }
    // The port is taken, so nothing would listen even if one of these were let through.
    for (flags, message) in [
        (["--listen", "0.0.0.0"], "add --allow-host"),
        (["--allow-host", "*"], "one name"),
        (["--project", "shop"], "mam token create"),
    ] {
        assert_has(&home.refused(&[&["serve", "--port", &port][..], &flags].concat()), &[message]);
    }
}

#[test]
fn a_server_takes_over_from_a_watcher_and_survives_the_loss_of_its_index() {
    let home = three_notes();
    let _stop = Stop(&home);
    let mut watcher = home.program(MAM).arg("watch").spawn().unwrap();
    BufReader::new(watcher.stderr.take().unwrap()).lines().next();
    let server = Server::start(&home, &[]);
    assert!(watcher.wait().unwrap().success());
    let (folder, moved) = (home.index().parent().unwrap().to_owned(), home.root.join("moved"));
    fs::rename(folder, &moved).unwrap();
    fs::remove_dir_all(moved).unwrap();
    home.write("30-learnings/all.md", "# Fresh\nUse a checklist.");
    assert_eq!(server.owner.get("search?q=checklist").titles(), ["Fresh"]);
    eventually(|| home.json(&["status"])["watcher"]["server"]["pid"] == server.process.id());
}

#[cfg(unix)]
#[test]
fn a_signal_lets_the_request_under_way_finish() {
    let home = three_notes();
    let mut server = Server::start(&home, &[]);
    let body = r#"{"text": "Sent during the shutdown."}"#;
    let head = format!("content-length: {}\r\nexpect: 100-continue\r\n", body.len());
    let mut stream = server.owner.open("POST /api/v1/notes", &head);
    assert_has(&BufReader::new(&stream).lines().next().unwrap().unwrap(), &["100"]);
    let signal = format!("kill -TERM {}", server.process.id());
    assert!(home.program("sh").args(["-c", &signal]).status().unwrap().success());
    std::thread::sleep(std::time::Duration::from_millis(200));
    std::io::Write::write_all(&mut stream, body.as_bytes()).unwrap();
    assert_has(&until_closed(stream), &["201 Created"]);
    assert!(server.process.wait().unwrap().success());
    assert_eq!(home.titles(&["list", "--status", "candidate"]), ["Sent during the shutdown."]);
}
