//! Our bare repository, through the user's own Git.
//!
//! It has no work tree, so no attribute, filter or line-end setting can change a byte, and a `.git`
//! in the vault is never looked at.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Read, Seek, Write},
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::create_private_dir,
        text::{first_chars, one_line},
    },
    services::transfer::files::Bytes,
};

/// How long a fetch or a push may take.
const TIMEOUT: Duration = Duration::from_secs(600);
/// A Git hook that runs `mam` has these set for the user's own repository.
const FOREIGN_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_QUARANTINE_PATH",
];
const OUTGOING: &str = "refs/mam/outgoing";

pub struct Git {
    directory: PathBuf,
    /// Whether nobody is there to type a password.
    is_unattended: bool,
}

pub struct Blob {
    pub id: String,
    pub size: u64,
    pub is_regular: bool,
}

impl Git {
    pub fn open(directory: PathBuf, is_unattended: bool) -> Result<Self> {
        let git = Self { directory, is_unattended };
        if !git.directory.join("objects").is_dir() {
            create_private_dir(&git.directory).or_cannot("create", &git.directory)?;
            git.run(&["init", "--quiet", "--bare", "--template="], &[])?;
        }
        Ok(git)
    }

    /// The commit that a name stands for, if there is one.
    pub fn commit_of(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")], &[]).ok()
    }

    pub fn set(&self, name: &str, commit: &str) -> Result<()> {
        self.run(&["update-ref", name, commit], &[]).map(drop)
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", older, newer], &[]).is_ok()
    }

    /// The ids of everything that `commit` and its ancestors have held.
    pub fn objects_up_to(&self, commit: &str) -> Result<String> {
        self.line(&["rev-list", "--objects", "--no-object-names", commit], &[])
    }

    pub fn id_of(&self, bytes: &[u8]) -> Result<String> {
        self.line(&["hash-object", "--stdin", "--no-filters"], bytes)
    }

    pub fn tree(&self, commit: &str) -> Result<BTreeMap<String, Blob>> {
        let entry = |line: &[u8]| {
            let (facts, path) = str::from_utf8(line).ok()?.split_once('\t')?;
            let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            Some((
                path.to_owned(),
                Blob {
                    id: id.to_owned(),
                    size: size.parse().unwrap_or(0),
                    is_regular: mode.starts_with("100"),
                },
            ))
        };
        Ok(self
            .run(&["ls-tree", "-r", "-l", "-z", commit], &[])?
            .split(|byte| *byte == 0)
            .filter_map(entry)
            .collect())
    }

    /// The bytes of each blob, by its id.
    pub fn read<'a>(
        &self,
        blobs: impl Iterator<Item = &'a Blob>,
    ) -> Result<HashMap<&'a str, Bytes>> {
        let sizes: BTreeMap<&str, usize> =
            blobs.map(|blob| (blob.id.as_str(), blob.size as usize)).collect();
        let ids: String = sizes.keys().flat_map(|id| [*id, "\n"]).collect();
        let output =
            self.run(&["cat-file", "--batch=%(objectname)", "--buffer"], ids.as_bytes())?;
        let mut rest = output.as_slice();
        let next = |(id, size): (&'a str, usize)| {
            rest = rest.strip_prefix(id.as_bytes())?.strip_prefix(b"\n")?;
            Some((id, Bytes::from(&rest.split_off(..=size)?[..size])))
        };
        sizes
            .into_iter()
            .map(next)
            .collect::<Option<_>>()
            .ok_or_else(|| self.failure("cat-file", "an object is missing"))
    }

    /// A commit on `parent` in which these files are written or, without bytes, deleted.
    pub fn commit(
        &self,
        parent: Option<&str>,
        files: &[(&str, Option<&Bytes>)],
        message: &str,
        seconds: i64,
    ) -> Result<String> {
        let identity = self.line(&["var", "GIT_COMMITTER_IDENT"], &[]).ok();
        let identity = identity
            .as_deref()
            .and_then(|line| line.rsplit_once('>'))
            .map_or("mam <mam@localhost", |(who, _)| who);
        let mut stream = format!(
            "reset {OUTGOING}\ncommit {OUTGOING}\ncommitter {identity}> {seconds} +0000\ndata \
             {}\n{message}\n",
            message.len()
        )
        .into_bytes();
        stream.extend(parent.map(|parent| format!("from {parent}\n")).unwrap_or_default().bytes());
        for (path, bytes) in files {
            // A memory path has no backslash and no control character.
            let path = path.replace('"', "\\\"");
            match bytes {
                Some(bytes) => stream.extend(
                    [
                        format!("M 100644 inline \"{path}\"\ndata {}\n", bytes.len()).as_bytes(),
                        bytes,
                        b"\n",
                    ]
                    .concat(),
                ),
                None => stream.extend(format!("D \"{path}\"\n").bytes()),
            }
        }
        stream.extend(b"done\n");
        self.run(&["fast-import", "--quiet", "--force", "--done"], &stream)?;
        self.line(&["rev-parse", OUTGOING], &[])
    }

    /// Runs a command that uses the network. The inner error is what Git said.
    pub fn with_remote(&self, arguments: &[&str]) -> Result<Result<(), String>> {
        let run = || {
            // A file, as ssh can outlive Git and would hold a pipe open.
            let mut said = tempfile::tempfile_in(&self.directory)?;
            let mut child = self
                .command(arguments)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(said.try_clone()?)
                .spawn()?;
            let started = Instant::now();
            let status = loop {
                match child.try_wait()? {
                    Some(status) => break status,
                    None if started.elapsed() < TIMEOUT => thread::sleep(Duration::from_millis(5)),
                    None => {
                        return child
                            .kill()
                            .and_then(|()| child.wait())
                            .map(|_| Err("it did not finish in time".to_owned()));
                    }
                }
            };
            let mut bytes = Vec::new();
            said.rewind().and_then(|()| said.take(1 << 16).read_to_end(&mut bytes))?;
            Ok(if status.success() { Ok(()) } else { Err(summary(&bytes)) })
        };
        run().map_err(|cause| not_started(&cause))
    }

    fn line(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(arguments, input)?).trim().to_owned())
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let run = || {
            let mut child = self
                .command(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            let stdin = child.stdin.take();
            thread::scope(|scope| {
                // Git answers as it reads, so writing from this thread could block both.
                scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
                child.wait_with_output()
            })
        };
        let output = run().map_err(|cause| not_started(&cause))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(self.failure(arguments[0], &summary(&output.stderr)))
        }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        if self.is_unattended {
            command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
        }
        command.current_dir(&self.directory).arg("--git-dir").arg(&self.directory);
        // The user's hooks are for code, and a file system that ignores case must not fold our
        // paths.
        command
            .args([
                "-c",
                "core.hooksPath=hooks",
                "-c",
                "core.ignoreCase=false",
                "-c",
                "gc.autoDetach=false",
            ])
            .args(arguments);
        command
    }

    fn failure(&self, command: &str, said: &str) -> Error {
        Error::new(ErrorKind::Io, format!("git {command} failed: {said}")).with_hint(format!(
            "if it goes on, delete {}; the next sync makes it again, and deletes no note",
            self.directory.display()
        ))
    }
}

fn not_started(cause: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot run git: {cause}"))
        .with_hint("install Git, and make sure that it is on the PATH")
}

fn summary(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("hint:")).collect();
    first_chars(&one_line(&lines.join("\n")), 600).to_owned()
}
