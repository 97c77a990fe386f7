//! A scratch home, and the program run in it with an empty environment.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::Arc,
    time::{Duration, SystemTime},
};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub const MAM: &str = env!("CARGO_BIN_EXE_mam");

#[derive(Clone)]
pub struct Home {
    _scratch: Arc<tempfile::TempDir>,
    pub root: PathBuf,
    pub vault: PathBuf,
    directory: PathBuf,
    variables: Vec<(String, String)>,
}

impl Home {
    pub fn new() -> Self {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(folder: &Path) -> Self {
        let scratch = Arc::new(tempfile::tempdir_in(folder).unwrap());
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let vault = root.join("Documents").join("Obsidian").join("AgentMemory");
        Self { _scratch: scratch, directory: root.clone(), root, vault, variables: Vec::new() }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let home = Self::new();
        for (path, text) in files.iter() {
            home.write(path, text);
        }
        home
    }

    /// The same home, seen from one of its folders.
    pub fn at(&self, folder: &str) -> Self {
        fs::create_dir_all(self.root.join(folder)).unwrap();
        Self { directory: self.root.join(folder), ..self.clone() }
    }

    pub fn env(&self, name: &str, value: &str) -> Self {
        let mut home = self.clone();
        home.variables.push((name.to_owned(), value.to_owned()));
        home
    }

    pub fn checkout(&self, folder: &str, origin: Option<&str>) -> Self {
        let home = self.at(folder);
        if cfg!(windows) && self.program("git").output().is_err() {
            // Wine has no Git, and these files are all that `mam` reads of a checkout.
            let remote = origin.map(|origin| format!("[remote \"origin\"]\n\turl = {origin}\n"));
            let git = home.directory.join(".git");
            fs::create_dir_all(&git).unwrap();
            fs::write(git.join("HEAD"), "ref: refs/heads/main\n").unwrap();
            fs::write(git.join("config"), remote.unwrap_or_default()).unwrap();
            return home;
        }
        home.git(&["init", "-b", "main"]);
        home.git(&["commit", "--allow-empty", "-m", "Start"]);
        origin.inspect(|origin| home.git(&["remote", "add", "origin", origin]));
        home
    }

    pub fn git(&self, arguments: &[&str]) {
        let output = self
            .program("git")
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        // Windows' own libraries, and an emulator's, cannot do without these.
        let of_system = ["SystemRoot", "ComSpec", "PATHEXT", "QEMU_LD_PREFIX"];
        command.envs(of_system.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        for name in ["HOME", "USERPROFILE", "TMPDIR", "TMP"] {
            command.env(name, &self.root);
        }
        command.envs(self.variables.clone()).current_dir(&self.directory);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.program(MAM).args(arguments).output().unwrap()
    }

    pub fn piped(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut child = self.program(MAM).args(arguments).stdin(Stdio::piped()).spawn().unwrap();
        // The program may stop reading an input that is too large.
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap()
    }

    /// What a command that must succeed prints.
    pub fn ok(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "mam {arguments:?}: {}", text(&output.stderr));
        text(&output.stdout)
    }

    /// The message of a command that must be refused, with a hint and without changing the vault.
    pub fn refused(&self, arguments: &[&str]) -> String {
        let notes = || {
            self.files()
                .into_iter()
                .filter(|(path, _)| !path.starts_with(".memory"))
                .collect::<Vec<_>>()
        };
        let (before, output) = (notes(), self.run(arguments));
        let message = text(&output.stderr);
        assert_eq!(
            (output.status.code(), text(&output.stdout)),
            (Some(2), String::new()),
            "mam {arguments:?}: {message}"
        );
        assert!(message.contains("hint:") || message.contains("--help"), "{message}");
        assert_eq!(notes(), before);
        message
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// The id of the note that a command creates.
    pub fn id(&self, arguments: &[&str]) -> String {
        self.ok(arguments).split('\t').next().unwrap().to_owned()
    }

    /// One field of each result, in order.
    pub fn column(&self, arguments: &[&str], field: &str) -> Vec<String> {
        self.json(arguments)["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| hit[field].as_str().unwrap().to_owned())
            .collect()
    }

    /// The titles of the results, sorted.
    pub fn titles(&self, arguments: &[&str]) -> Vec<String> {
        let mut titles = self.column(arguments, "title");
        titles.sort();
        titles
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        write(&self.vault.join(path), bytes);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.vault.join(path)).unwrap()
    }

    pub fn settings(&self, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(".config/multi-agent-memory/settings.yaml");
        write(&path, bytes);
        path
    }

    pub fn index(&self) -> PathBuf {
        self.json(&["status"])["index"].as_str().unwrap().into()
    }

    /// Makes a note look as if it had been left alone for an hour.
    pub fn age(&self, path: &str) {
        let file = File::options().write(true).open(self.vault.join(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.vault)
    }
}

pub fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let file = |path: &Path| {
        (
            path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/"),
            fs::read(path).unwrap(),
        )
    };
    entries.map(|entry| file(entry.path())).collect()
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts.iter() {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts.iter() {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

pub const NONE: [&str; 0] = [];

/// A count that a long run raises through this variable.
pub fn rounds(variable: &str, quick: u32) -> u32 {
    std::env::var(variable).map_or(quick, |count| count.parse().unwrap())
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases: rounds("PROPTEST_CASES", cases),
        rng_seed: RngSeed::Fixed(20_270_105),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}

/// The same number below `bound` for the same `seed`, every time.
pub fn draw(seed: impl std::fmt::Debug, bound: u64) -> u64 {
    let hash = blake3::hash(format!("{seed:?}").as_bytes());
    u64::from_le_bytes(*hash.as_bytes().first_chunk().unwrap()) % bound
}
