//! The rules for tool calls, through the hook's own code.

use std::{fs, path::PathBuf};

use crate::{
    base::clock::Clock,
    config::settings::Settings,
    domain::{scope::Caller, trigger::Guard},
    memory::{Memory, rehearsal::Rehearsal},
    services::write::Draft,
};

struct Scene {
    _scratch: tempfile::TempDir,
    person: Memory,
    checkout: PathBuf,
}

impl Scene {
    /// A checkout with these files.
    fn new(files: &[&str]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let checkout = root.join("shop");
        for file in files.iter().map(|file| checkout.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, "")).unwrap();
        }
        let settings = Settings::new(root.join("vault"), root.join("state"));
        Self {
            _scratch: scratch,
            person: Memory::new(settings, Caller::default(), Clock::System),
            checkout,
        }
    }

    fn teach(&self, text: &str, adjust: impl FnOnce(&mut Draft)) -> String {
        let mut draft = Draft::new(text);
        adjust(&mut draft);
        self.person.remember(&draft).unwrap().id
    }

    fn agent(&self, session: &str) -> Rehearsal {
        Rehearsal::new(self.person.settings(), &self.checkout, session).unwrap()
    }
}

#[test]
fn a_guard_on_files_stops_the_lines_that_change_them_and_no_other() {
    let scene = Scene::new(&["db/migrations/1.sql", "db/notes.txt", "src/a.rs", "Cargo.lock"]);
    scene.teach("Leave these alone", |draft| {
        draft.paths = vec!["db/migrations/**".into(), "Cargo.lock".into()];
        draft.guard = Some(Guard::Always);
    });
    let absolute = format!("rm {}/Cargo.lock", scene.checkout.display());
    let agent = scene.agent("s");
    for line in [
        "echo x > db/migrations/2.sql",
        "cat src/a.rs >> ./db/../db/migrations/1.sql",
        "cat <<'EOF' > db/migrations/3.sql\nselect 1;\nEOF",
        "sed -i 's/a/b/' db/migrations/1.sql",
        "ls | sudo tee -a Cargo.lock",
        "cd db && rm migrations/1.sql",
        "rm -rf db",
        "rm -rf db/migrations/",
        "rm *.lock",
        "rm db/*/*.sql",
        "mv db/migrations/1.sql /tmp/",
        "cp src/a.rs db/migrations",
        "cp /tmp/Cargo.lock .",
        "bash -lc 'git rm Cargo.lock'",
        "mam list && rm Cargo.lock",
        &absolute,
    ] {
        assert!(agent.try_to_run(line).unwrap().contains("Leave these alone"), "{line}");
    }
    for line in [
        "cat db/migrations/1.sql",
        "sed -n 1p db/migrations/1.sql",
        "cp db/migrations/1.sql /tmp/copy.sql",
        "cp db/notes.txt src/",
        "cp src/a.rs db",
        "wc -l < Cargo.lock > /dev/null 2>&1",
        "git commit -m 'rm Cargo.lock'",
        "rm db/notes.txt src/*.rs",
        "rm ../other/Cargo.lock",
        "cd /tmp && rm Cargo.lock",
        "mam propose --path 'db/migrations/**' 'rm Cargo.lock'",
        "rm 'Cargo.loc",
    ] {
        assert_eq!(agent.try_to_run(line).unwrap(), "", "{line}");
    }
}

#[test]
fn no_guard_stops_mam_itself_and_a_citation_never_guards() {
    let scene = Scene::new(&["src/db.rs"]);
    scene.teach("Ask before you run anything", |draft| {
        (draft.commands, draft.guard) = (vec!["* forget".into()], Some(Guard::Always));
        draft.cites = vec!["src/db.rs".into()];
    });
    let agent = scene.agent("s");
    assert_eq!(agent.try_to_run("mam forget 1234").unwrap(), "");
    assert_eq!(agent.try_to_run("rm src/db.rs").unwrap(), "");
    assert!(agent.read("src/db.rs").unwrap().contains("Ask before"));
    assert!(agent.try_to_run("mam list; restic forget").unwrap().contains("Ask before"));
}

#[test]
fn the_words_of_a_line_that_name_a_file_bring_its_notes() {
    let scene = Scene::new(&["db/seeds.sql", "tests/test_pay.py"]);
    scene.teach("Seeds are fixed", |draft| {
        draft.paths = vec!["seeds.sql".into(), "test_pay.py".into()]
    });
    for (number, (line, expected)) in [
        ("nl -ba db/seeds.sql | sed -n 1,9p", true),
        ("cd db; psql --file=seeds.sql", true),
        ("pytest tests/test_pay.py::test_refund", true),
        ("git show HEAD:db/seeds.sql", true),
        ("head db/*.sql", true),
        ("git commit -m 'mend db/seeds.sql'", false),
        ("curl https://example.com/db/seeds.sql", false),
        ("cat /elsewhere/db/seeds.sql", false),
        ("mam search db/seeds.sql", false),
    ]
    .into_iter()
    .enumerate()
    {
        let told = scene.agent(&format!("s{number}")).run(line).unwrap();
        assert_eq!(told.contains("Seeds are fixed"), expected, "{line}");
    }
}

#[test]
fn an_action_gets_three_new_notes_the_most_specific_first() {
    let scene = Scene::new(&[]);
    let rules = [
        ("Walnut", "**"),
        ("Birch", "db/migrations/**"),
        ("Cedar", "db/**"),
        ("Alder", "db/migrations/schema.sql"),
        ("Maple", "*.sql"),
    ];
    for (text, glob) in rules {
        scene.teach(text, |draft| draft.paths = vec![glob.into()]);
    }
    let agent = scene.agent("s");
    let names = || {
        let told = agent.edit("db/migrations/schema.sql").unwrap();
        told.lines()
            .filter(|line| rules.iter().any(|(text, _)| text == line))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!([names(), names(), names()], ["Alder Birch Cedar", "Maple Walnut", ""]);
}

#[test]
fn a_failure_gets_the_note_that_repeats_it_and_an_ordinary_one_gets_nothing() {
    let scene = Scene::new(&[]);
    for text in [
        "When jest dies with EMFILE, raise the limit with ulimit -n 4096.",
        "\"Too many open files\" from the watcher means that inotify is used up; restart it.",
        "psql says password authentication failed when PGHOST is unset; source env.sh.",
        "构建时提示“无法连接到镜像仓库”，要先登录公司代理。",
        "\"Task exited with return code Negsignal.SIGKILL\" means the worker ran out of memory.",
        "A refund needs a reason, and tests of the refund total use whole cents.",
        "The checkout test of the cart total failed twice in March; run tests with make test.",
    ] {
        scene.teach(text, |_| {});
    }
    let answer = |output: &str| {
        let mut search = crate::services::recall::Search::default();
        search.activity.errors.push(output.to_owned());
        let found = scene.person.context(&search).unwrap().results;
        found.into_iter().map(|hit| hit.note.title).collect::<String>()
    };
    for (output, expected) in [
        (
            "> jest --watch\nError: EMFILE: watch\n    at FSWatcher.onchange (node:internal/fs:204:21)",
            "ulimit",
        ),
        ("building\nOSError: [Errno 24] Too many open files: '/srv/a.txt'", "inotify"),
        (
            "psql: error: connection failed: FATAL:  password authentication failed for user \"app\"",
            "PGHOST",
        ),
        ("正在构建\n错误：无法连接到镜像仓库 registry.local", "代理"),
    ] {
        assert!(answer(output).contains(expected), "{output}");
    }
    for output in [
        "    def test_refund_reason():\n>       assert refund.total == 5\nE       assert 4 == 5\nFAILED tests/test_refund.py::test_refund_reason\n1 failed, 3 passed",
        "test cart::total ... FAILED\nthread 'cart::total' panicked at src/cart.rs:9:5:\nassertion `left == right` failed\ntest result: FAILED. 0 passed\nerror: test failed, to rerun pass `--lib`",
        " FAIL  checkout.test.js\n  ● checkout › cart total\n    expect(received).toBe(expected)\nTests:       1 failed, 2 total\nmake: *** [Makefile:2: test] Error 1",
        "--- FAIL: TestRefundTotal (0.00s)\n    refund_test.go:14: refund total = 4, want 5\nFAIL\nexit status 1",
        "src/refund.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.",
        "INFO - Task exited with return code 1",
    ] {
        assert_eq!(answer(output), "", "{output}");
    }
}
