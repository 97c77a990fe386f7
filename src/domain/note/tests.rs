use proptest::prelude::*;

use super::*;
use crate::{
    base::{
        clock::Moment,
        yaml::{Assignment, NewValue},
    },
    domain::scope::Scope,
};

fn read(path: &str, bytes: impl AsRef<[u8]>) -> Parsed {
    parse(&NotePath::new(path), bytes.as_ref(), Moment(0)).unwrap()
}

fn set(text: &str, key: Assignment) -> String {
    String::from_utf8(set_keys(&NotePath::new("inbox/n.md"), text.as_bytes(), &[key]).unwrap())
        .unwrap()
}

#[test]
fn status_is_never_active_by_accident() {
    for (header, expected) in [
        ("Status: CONFIRMED", Status::Active),
        ("status: [candidate]", Status::Candidate),
        ("\"status\": 'candidate'", Status::Candidate),
        ("{\"status\": \"candidate\"}", Status::Candidate),
        ("  status: candidate\n  title: x", Status::Candidate),
        ("title: a: b\nstatus: candidate", Status::Candidate),
        ("title: `a` b\nstatus: active", Status::Active),
        ("status: null", Status::Active),
        ("meta:\n  status: draft", Status::Active),
        ("status: candidate\napprove: yes", Status::Active),
        ("status: candidate\napprove: true\nreject: true", Status::Rejected),
        ("status: deprecated\napprove: true", Status::Deprecated),
        ("status: active\nreject: true", Status::Active),
        ("status: active\nstatus: candidate", Status::Conflict),
        ("id: x\n---\n---\nstatus: candidate", Status::Unknown),
        ("\u{200b}status: candidate", Status::Unknown),
        ("status: draft", Status::Unknown),
        ("status: [active, candidate]", Status::Unknown),
        ("status:candidate", Status::Unknown),
        ("title: x\nstatus：candidate", Status::Unknown),
        ("title: x\n  status: candidate", Status::Unknown),
        ("- status: candidate", Status::Unknown),
        ("status: \"candidate", Status::Unknown),
        ("project: a\nproject: b", Status::Unknown),
        ("a: &a {status: candidate}\n<<: *a", Status::Unknown),
        ("title: x\n...\nstatus: candidate", Status::Candidate),
    ] {
        assert_eq!(
            read("30-learnings/n.md", format!("---\n{header}\n---\nBody")).note.status,
            expected,
            "{header}"
        );
    }
}

/// `text` with a byte that is not UTF-8 in place of each `?`.
fn damaged(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if byte == b'?' { 0xa3 } else { byte }).collect()
}

#[test]
fn what_did_not_decode_never_activates_a_note_or_widens_its_scope() {
    for start in [
        "---\nstatus??candidate",
        "---\nstatus?: candidate",
        "---\nsta?tus: candidate",
        "---\n??status: candidate",
        "---\ntitle: x\n  status??candidate",
        "---\nstatus: ??",
        "?---\nstatus: candidate",
        "-?--\nproject: api",
        "---\nproject??api",
        "---\nproject: ??",
        "---\nagent: ??",
        "---\nexpires: 2020??1??1??",
    ] {
        let note = read("30-learnings/n.md", damaged(&format!("{start}\n---\nBody"))).note;
        assert_eq!((note.status, note.scope), (Status::Unknown, Scope::Unknown), "{start}");
        assert!(note.has_invalid_text);
    }
    let harmless = "---\ntitle: ??\n??: ??\ntags:\n  - ??\nproject: api\n---\nBody ??";
    let note = read("30-learnings/n.md", damaged(harmless)).note;
    assert_eq!((note.status, note.scope_name()), (Status::Active, Some("api")));
}

#[test]
fn invalid_text_is_never_changed() {
    let path = NotePath::new("inbox/my note.md");
    let bytes = damaged("---\nid: n\napprove: true\n---\nCaf?");
    assert!(!read(path.as_str(), &bytes).is_unfiled);
    for change in [
        set_keys(&path, &bytes, &[("pinned", literal(true))]),
        set_body(&path, &bytes, "New"),
        append(&path, &bytes, "More"),
        give_id(&path, &bytes),
    ] {
        let error = change.unwrap_err();
        assert!(error.hint().unwrap().contains("mam edit \"inbox/my note.md\" --from-encoding"));
        assert!(!error.plain_hint().unwrap().contains("--"));
    }
}

#[test]
fn only_a_derived_title_follows_the_first_line() {
    let title_after_rewrite = |keys: &[Assignment]| {
        let file = compose(keys, "Something else entirely\nMore");
        let note = read("30-learnings/n.md", file).note;
        (note.title, note.is_title_derived)
    };
    let derived = title_keys("Use port 8080", "Use port 8080\nMore");
    assert_eq!(title_after_rewrite(&derived), ("Something else entirely".to_owned(), true));
    let typed = title_keys("Ports", "Use port 8080\nMore");
    assert_eq!(title_after_rewrite(&typed), ("Ports".to_owned(), false));
    let retyped = [("title", text_value("Mine")), derived[1].clone()];
    assert_eq!(title_after_rewrite(&retyped), ("Mine".to_owned(), false));
    // A note from version 0.3.0 has no hash.
    assert_eq!(title_after_rewrite(&derived[..1]), ("Use port 8080".to_owned(), false));
}

#[test]
fn numbered_lines_are_steps() {
    assert_eq!(numbered_step("  12. Run it"), Some((12, "Run it")));
    assert_eq!(numbered_step("2、测试"), Some((2, "测试")));
    for line in ["1.5 seconds", ") x", "Step 1. x"] {
        assert_eq!(numbered_step(line), None, "{line}");
    }
    assert!(has_steps("1) a\n2) b"));
    assert!(!has_steps("01. a\n02. b") && !has_steps("1. a\n20. b"));
}

#[test]
fn scope_follows_from_keys_type_and_folder() {
    for (path, header, scope, name) in [
        ("30-learnings/n.md", "tenant: t\nworkspace: w", Scope::Workspace, Some("w")),
        ("30-learnings/n.md", "scope: global\nproject: p", Scope::Global, None),
        (
            "30-learnings/n.md",
            "type: project\nscope: global\nproject: 2024",
            Scope::Project,
            Some("2024"),
        ),
        ("30-learnings/n.md", "project: \"[[Billing]]\"", Scope::Project, Some("Billing")),
        ("10-Projects/api/deep/n.md", "", Scope::Project, Some("api")),
        ("10-projects/n.md", "scope: global", Scope::Project, None),
        ("30-learnings/n.md", "scope: team", Scope::Unknown, None),
        ("30-learnings/n.md", "project: [a, b]", Scope::Unknown, None),
        ("30-learnings/n.md", "project: a\nrepo: {url: x}", Scope::Unknown, None),
    ] {
        let note = read(path, format!("---\n{header}\n---\nBody")).note;
        assert_eq!((note.scope, note.scope_name()), (scope, name), "{header}");
    }
}

#[test]
fn the_body_gives_title_tags_links_and_only_what_a_reader_sees() {
    let body = "%% a\n# Hidden %%\n# The `real` *title*\n#ops/ci #12 a#b [[Other#Part|x]] \
                ![[Embed]] <!-- b -->\n\n[//]: # (c)\n\n`%% d %%`\n```\n#no <!-- e -->\n```\nend \
                %% open";
    let parsed = read("30-learnings/n.md", body);
    assert_eq!(parsed.note.title, "The real title");
    assert_eq!(
        (parsed.note.tags, parsed.note.links),
        (vec!["ops/ci".to_owned()], vec!["Embed".to_owned(), "Other".to_owned()])
    );
    assert_eq!(
        parsed.sections.concat(),
        "# The `real` *title*\n#ops/ci #12 a#b [[Other#Part|x]] ![[Embed]] \n\n\n\n`%% d \
         %%`\n```\n#no <!-- e -->\n```\nend"
    );
}

#[test]
fn a_comment_is_closed_only_by_its_own_mark() {
    for (body, is_open) in [
        ("a %% b %%", false),
        ("a <!-- b -->", false),
        ("a %%", true),
        ("a %% b -->", true),
        ("a <!-- b %%", true),
    ] {
        assert_eq!(markdown::open_comment(body).is_some(), is_open, "{body}");
    }
}

#[test]
fn a_change_keeps_the_shape_of_its_key() {
    let list = |items: &[&str]| list_value(items);
    for (before, key, after) in [
        ("Status:  candidate  # ask", ("status", text_value("active")), "Status:  active  # ask"),
        ("status:\n  - candidate", ("status", text_value("active")), "status:\n  - active"),
        ("status: # later", ("status", text_value("active")), "status: active # later"),
        ("status: a\nx: 1\nstatus: a", ("status", text_value("b")), "status: b\nx: 1"),
        ("title: |\n  two\n  lines\n\nx: 1", ("title", text_value("no")), "title: \"no\"\n\nx: 1"),
        ("title: a: b", ("title", text_value("c")), "title: c"),
        ("tags: [a, 'b'] # t", ("tags", list(&["a", "b", "c"])), "tags: [a, 'b', c] # t"),
        ("tags:\n- a # one\nx: 1", ("tags", list(&["a", "b"])), "tags:\n- a # one\n- b\nx: 1"),
        ("tags:\n  - a\n  # why\n  - b", ("tags", list(&["b"])), "# why\ntags:\n  - b"),
        ("approve: false # mine\nx: 1", ("approve", None), "# mine\nx: 1"),
        ("x: 1\n# last", ("pinned", literal(true)), "x: 1\n# last\npinned: true"),
    ] {
        assert_eq!(
            set(&format!("---\nid: n\n{before}\n---\nBody"), key),
            format!("---\nid: n\n{after}\n---\nBody")
        );
    }
}

/// Lines that people put in headers, none of which the property changes.
const OTHER_LINES: &[&str] = &[
    "due: 2027-02-03",
    "owner: \"ops\"  # ask first",
    "tags: [ci, db]",
    "# a comment",
    "",
    "n: 007",
    "aliases:\n  - one\n  -   'two'",
    "notes: |\n  status: not a key\n\n  # text",
    "see: [[Old, rule]]",
    "nested:\n  deep: {a: 1}",
    "title: `tick` first",
    "why: a: b",
    "empty:",
    "note: 'déjà vu à côté'   ",
];

fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect()
    };
    match encoding {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        2 => utf16("\u{feff}", u16::to_le_bytes),
        _ => utf16("\u{feff}", u16::to_be_bytes),
    }
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(400))]

    #[test]
    fn setting_a_key_keeps_every_other_byte(
        lines in proptest::sample::subsequence(OTHER_LINES, 0..OTHER_LINES.len()).prop_shuffle(),
        place: prop::sample::Index,
        (old, new) in (prop::option::of("[a-z]{4,9}x"), prop::option::of("[a-z]{4,9}x")),
        (opening, closing) in (prop::sample::select(&["---", "\n--- "][..]), prop::sample::select(&["---", "---  \n", "---\n\nBody\n---\nsource: x\n"][..])),
        (ending, encoding) in (prop::sample::select(&["\n", "\r\n", "\r"][..]), 0..4_usize),
    ) {
        let place = if old.is_some() { place.index(lines.len() + 1) } else { lines.len() };
        let file = |value: &Option<String>| {
            let mut lines: Vec<String> = lines.iter().map(|line| format!("{line}\n")).collect();
            lines.splice(place..place, value.iter().map(|value| format!("source: {value}\n")));
            encode(&format!("{opening}\nid: n\n{}{closing}", lines.concat()).replace('\n', ending), encoding)
        };
        let changed = set_keys(&NotePath::new("inbox/n.md"), &file(&old), &[("source", new.clone().map(NewValue::Text))]);
        prop_assert_eq!(changed.unwrap(), file(&new));
    }

    #[test]
    fn a_new_note_reads_the_same_through_gray_matter(title in "\\PC{1,40}|007|no|null|1e3|- x|\\[\\[a\\]\\]|a: b #c", body in "[a-z#:\n -]{1,40}z") {
        let Some(NewValue::Text(title)) = text_value(title) else { return Ok(()) };
        let file = compose(&[("title", text_value(&title)), ("aliases", list_value([&title])), ("status", text_value("candidate"))], body.trim());
        let theirs = gray_matter::Matter::<gray_matter::engine::YAML>::new().parse::<serde_json::Value>(&file).unwrap();
        prop_assert_eq!(theirs.data.unwrap(), serde_json::json!({"title": title, "aliases": [title], "status": "candidate"}));
        let ours = read("30-learnings/n.md", &file);
        prop_assert_eq!((&ours.note.title, &ours.note.aliases[0], ours.note.status), (&title, &title, Status::Candidate));
        prop_assert_eq!(ours.sections.concat(), theirs.content);
    }

    #[test]
    fn no_file_panics_and_a_change_is_right_or_refused(
        header in "(status|title|tags|[-:#&*!|>'\"\\[\\]{},?%]| |\t|\n|\n  |: |é|中|a){0,24}",
        body in "(%%|<!--|-->|```|#|\\[\\[|\\]\\]|\\]: #|\n|密码|password|Bearer|://|[=:@'\" *é-]|a1){0,24}",
    ) {
        let (path, file) = (NotePath::new("inbox/n.md"), format!("---\n{header}\n---\n{body}"));
        let before = parse(&path, file.as_bytes(), Moment(0));
        if let (Ok(before), Ok(changed)) = (before, set_keys(&path, file.as_bytes(), &[("status", text_value("active")), ("tags", list_value(["x"]))])) {
            let after = read("inbox/n.md", changed);
            prop_assert_eq!((after.note.status, after.sections, after.note.id), (Status::Active, before.sections, before.note.id));
        }
    }
}
