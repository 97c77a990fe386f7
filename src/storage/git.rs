//! A repository, through the user's own Git: the bare one of `sync`, or a checkout's, which is only
//! read.
//!
//! No work tree is used, so no attribute, filter or line-end setting can change a byte, and a `.git`
//! in the vault is never looked at.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use crate::base::{
    error::{Error, ErrorKind, IoContext, Result},
    fs::create_private_dir,
    text::{first_chars, one_line},
};

type Bytes = Arc<[u8]>;

/// How long a fetch or a push may take.
const TIMEOUT: Duration = Duration::from_secs(600);
/// The variables that are hidden from Git. A Git hook that runs `mam` has them set for the user's
/// own repository.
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
/// The ref on which the next commit to push is built.
const OUTGOING: &str = "refs/mam/outgoing";

/// Git's own folder of one repository.
pub struct Git {
    directory: PathBuf,
    /// Whether nobody is there to type a password.
    is_unattended: bool,
    /// Whether it is a checkout's, for which Git must not fetch anything.
    is_checkout: bool,
}

/// A file in a commit.
pub struct Blob {
    pub id: String,
    pub size: u64,
    /// Whether it is a plain file, and not a link or a submodule.
    pub is_regular: bool,
}

impl Git {
    /// Opens the bare repository in `directory`, and creates it if it is not there.
    pub fn open(directory: PathBuf, is_unattended: bool) -> Result<Self> {
        let git = Self { directory, is_unattended, is_checkout: false };
        if !git.directory.join("objects").is_dir() {
            git.create(&["--object-format=sha1"])?;
        }
        Ok(git)
    }

    /// Whether a fetch or a push failed because the remote names its objects by another hash.
    pub fn is_hash_mismatch(error: &Error) -> bool {
        let said = error.to_string();
        ["mismatched algorithms", "hash algorithm", "unexpected capabilities"]
            .iter()
            .any(|words| said.contains(words))
    }

    /// Replaces the repository by an empty one that uses the other of Git's two hashes.
    pub fn start_over_with_other_hash(&self) -> Result<()> {
        let is_sha1 = self.run_for_text(&["rev-parse", "--show-object-format"], &[])? == "sha1";
        std::fs::remove_dir_all(&self.directory).or_cannot("remove", &self.directory)?;
        self.create(&[if is_sha1 { "--object-format=sha256" } else { "--object-format=sha1" }])
    }

    fn create(&self, options: &[&str]) -> Result<()> {
        create_private_dir(&self.directory).or_cannot("create", &self.directory)?;
        self.run(&[&["init", "--quiet", "--bare", "--template="], options].concat(), &[])?;
        Ok(())
    }

    /// Reads the repository of a checkout, whose Git folder this is.
    pub fn of_checkout(git_dir: &Path) -> Self {
        Self { directory: git_dir.to_owned(), is_unattended: true, is_checkout: true }
    }

    /// Returns up to `limit` of the commits that `revisions` select and that changed `path`, newest
    /// first.
    pub fn commits_changing(
        &self,
        revisions: &[&str],
        path: &str,
        limit: usize,
    ) -> Result<Vec<String>> {
        let limit = format!("--max-count={limit}");
        let arguments = [&["rev-list", &limit], revisions, &["--", path]].concat();
        Ok(self.run_for_text(&arguments, &[])?.lines().map(str::to_owned).collect())
    }

    /// Lists the files in a folder that `HEAD` has, or that one of its latest `commits` changed.
    pub fn recent_files(&self, folder: &str, commits: usize) -> Result<BTreeSet<String>> {
        let latest = self.run(&["rev-list", &format!("--max-count={commits}"), "HEAD"], &[])?;
        let diff = [
            "diff-tree",
            "--stdin",
            "-m",
            "-r",
            "-z",
            "--name-only",
            "--no-commit-id",
            "--",
            folder,
        ];
        let mut names = self.run(&diff, &latest)?;
        names.extend(
            self.run(&["ls-tree", "--full-tree", "-r", "-z", "--name-only", "HEAD", folder], &[])?,
        );
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(str::to_owned).collect())
    }

    /// Lists the files of the worktree at `root` that differ from where its branch left `base`.
    pub fn files_changed_since(&self, base: &str, root: &Path) -> Result<Vec<String>> {
        let work_tree = format!("--work-tree={}", root.display());
        let diff = [&work_tree, "diff", "--name-only", "-z", "--no-renames", "--merge-base", base];
        let names = self.run(&diff, &[])?;
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(str::to_owned).collect())
    }

    /// Returns the commit that a name stands for, if there is one.
    pub fn commit_of(&self, name: &str) -> Option<String> {
        self.run_for_text(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")], &[])
            .ok()
    }

    pub fn set_ref(&self, name: &str, commit: &str) -> Result<()> {
        self.run(&["update-ref", name, commit], &[])?;
        Ok(())
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", older, newer], &[]).is_ok()
    }

    /// Returns the ids of everything that `commit` and its ancestors have held, one on each line.
    pub fn objects_up_to(&self, commit: &str) -> Result<String> {
        self.run_for_text(&["rev-list", "--objects", "--no-object-names", commit], &[])
    }

    /// Returns the id that Git gives a file with these bytes.
    pub fn id_of(&self, bytes: &[u8]) -> Result<String> {
        self.run_for_text(&["hash-object", "--stdin", "--no-filters"], bytes)
    }

    /// Lists every file in one folder of a commit, by its whole path.
    pub fn tree(&self, commit: &str, folder: &str) -> Result<BTreeMap<String, Blob>> {
        let listing =
            self.run(&["ls-tree", "--full-tree", "-r", "-l", "-z", commit, folder], &[])?;
        Ok(listing.split(|byte| *byte == 0).filter_map(parse_tree_entry).collect())
    }

    /// Reads the bytes of each blob, and returns them by its id.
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
        let mut contents = HashMap::new();
        for (id, size) in sizes {
            let Some(bytes) = take_object(&mut rest, id, size) else {
                return Err(self.failure("cat-file", "an object is missing"));
            };
            contents.insert(id, Bytes::from(bytes));
        }
        Ok(contents)
    }

    /// Makes a commit on `parent` and returns its id. Each of `files` is written or, if it has no
    /// bytes, deleted.
    pub fn commit(
        &self,
        parent: Option<&str>,
        files: &[(&str, Option<&Bytes>)],
        message: &str,
        seconds: i64,
    ) -> Result<String> {
        let identity = self.run_for_text(&["var", "GIT_COMMITTER_IDENT"], &[]).ok();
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
        if let Some(parent) = parent {
            stream.extend(format!("from {parent}\n").bytes());
        }
        for (path, bytes) in files {
            // A memory path has no backslash and no control character.
            let path = path.replace('"', "\\\"");
            match bytes {
                Some(bytes) => {
                    stream.extend(
                        format!("M 100644 inline \"{path}\"\ndata {}\n", bytes.len()).bytes(),
                    );
                    stream.extend_from_slice(bytes);
                    stream.push(b'\n');
                }
                None => stream.extend(format!("D \"{path}\"\n").bytes()),
            }
        }
        stream.extend(b"done\n");
        self.run(&["fast-import", "--quiet", "--force", "--done"], &stream)?;
        self.run_for_text(&["rev-parse", OUTGOING], &[])
    }

    /// Runs a command that uses the network. The outer error means that Git could not be run, and
    /// the inner one is what Git said when it failed.
    pub fn with_remote(&self, arguments: &[&str]) -> Result<Result<(), String>> {
        self.run_with_timeout(arguments).map_err(|cause| not_started(&cause))
    }

    /// Runs a command, and kills it if it takes longer than [`TIMEOUT`].
    fn run_with_timeout(&self, arguments: &[&str]) -> io::Result<Result<(), String>> {
        // A file, as ssh can outlive Git and would hold a pipe open.
        let mut stderr = tempfile::tempfile_in(&self.directory)?;
        let mut child = self
            .command(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() >= TIMEOUT {
                child.kill()?;
                child.wait()?;
                return Ok(Err("it did not finish in time".to_owned()));
            }
            thread::sleep(Duration::from_millis(5));
        };
        let mut bytes = Vec::new();
        stderr.rewind()?;
        stderr.take(1 << 16).read_to_end(&mut bytes)?;
        Ok(if status.success() { Ok(()) } else { Err(summary(&bytes)) })
    }

    /// Runs a local command, and returns its output as trimmed text.
    fn run_for_text(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(arguments, input)?).trim().to_owned())
    }

    /// Runs a local command with `input` on its standard input, and returns its output.
    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let output = self.run_piped(arguments, input).map_err(|cause| not_started(&cause))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(self.failure(arguments[0], &summary(&output.stderr)))
        }
    }

    fn run_piped(&self, arguments: &[&str], input: &[u8]) -> io::Result<Output> {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            if let Some(mut stdin) = stdin {
                // Git answers as it reads, so writing from this thread could block both.
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output()
        })
    }

    /// Builds a Git command that works on our repository, whatever the environment says.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        if self.is_unattended {
            command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
            // ssh asks at the terminal by itself, unless it must ask a program.
            command.env("SSH_ASKPASS_REQUIRE", "force");
            if std::env::var_os("SSH_ASKPASS").is_none_or(|program| program.is_empty()) {
                command.env("SSH_ASKPASS", "false");
            }
        }
        // What Git says is quoted in English messages, and some of it is read.
        command.env("LANGUAGE", "en");
        if self.is_checkout {
            // A partial clone would fetch what it lacks.
            command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
            command.env("GIT_LITERAL_PATHSPECS", "1").env("GIT_OPTIONAL_LOCKS", "0");
            command.args(["-c", "core.fsmonitor=false"]);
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

    /// Makes the error for a local command that failed, which suggests a damaged repository.
    fn failure(&self, command: &str, said: &str) -> Error {
        if self.is_checkout {
            return Error::new(ErrorKind::Io, format!("git failed: {said}"))
                .with_hint("fetch more of the history if the clone is shallow");
        }
        Error::new(ErrorKind::Io, format!("git {command} failed: {said}")).with_hint(format!(
            "if it goes on, delete {}; the next sync makes it again, and deletes no note",
            self.directory.display()
        ))
    }
}

/// Reads one entry of `git ls-tree -l`, which is `MODE TYPE ID SIZE`, a tab, and the path.
fn parse_tree_entry(entry: &[u8]) -> Option<(String, Blob)> {
    let (facts, path) = str::from_utf8(entry).ok()?.split_once('\t')?;
    let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let blob = Blob {
        id: id.to_owned(),
        size: size.parse().unwrap_or(0),
        is_regular: mode.starts_with("100"),
    };
    Some((path.to_owned(), blob))
}

/// Takes the next object off the output of `git cat-file --batch`, which is a line with its id,
/// its bytes, and a line end.
fn take_object<'a>(output: &mut &'a [u8], id: &str, size: usize) -> Option<&'a [u8]> {
    *output = output.strip_prefix(id.as_bytes())?.strip_prefix(b"\n")?;
    Some(&output.split_off(..=size)?[..size])
}

fn not_started(cause: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot run git: {cause}"))
        .with_hint("install Git, and make sure that it is on the PATH")
}

/// Shortens what Git printed to one line, without its hints.
fn summary(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("hint:")).collect();
    first_chars(&one_line(&lines.join("\n")), 600).to_owned()
}
