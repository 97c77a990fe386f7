use super::*;

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| (*item).to_owned()).collect()
}

fn for_paths(globs: &[&str]) -> Triggers {
    Triggers { paths: strings(globs), guard: Guard::Always, ..Triggers::default() }
}

fn touching(path: &str, access: Access, is_folder: bool) -> Action {
    Action {
        files: vec![TouchedFile { path: path.to_owned(), access, is_folder }],
        ..Action::default()
    }
}

#[test]
fn globs_follow_gits_rules() {
    #[rustfmt::skip]
    let cases: [(&[&str], &str, bool); 24] = [
        (&["*.sql"], "db/deep/a.sql", true),
        (&["*.sql"], "a.sqlite", false),
        (&["src/*.rs"], "src/a.rs", true),
        (&["src/*.rs"], "src/deep/a.rs", false),
        (&["src/*.rs"], "vendor/src/a.rs", false),
        (&["src/**/*.rs"], "src/a.rs", true),
        (&["**/*.{ts,tsx}"], "a.tsx", true),
        (&["{api,web}/**"], "web/a/b.js", true),
        (&["{api,web}/**"], "cli/a.js", false),
        (&["migrations"], "db/migrations/1.sql", true),
        (&["migrations/"], "db/migrations/1.sql", true),
        (&["migrations/"], "db/migrations", false),
        (&["/Makefile"], "Makefile", true),
        (&["/Makefile"], "docs/Makefile", false),
        (&["./Makefile"], "docs/Makefile", false),
        (&["**"], ".github/workflows/ci.yml", true),
        (&[".env*"], "api/.env.local", true),
        (&["文档/**"], "文档/说明.md", true),
        (&["app/[id]/page.tsx"], "app/[id]/page.tsx", true),
        (&["v[12]/**"], "v2/a", true),
        (&["src/**", "!src/gen/**"], "src/gen/a.rs", false),
        (&["src/**", "!*.md", "src/README.md"], "src/README.md", true),
        (&["!src/gen/**"], "src/a.rs", false),
        (&["src/{a", "*.rs"], "src/a.rs", true),
    ];
    for (globs, path, expected) in cases {
        let action = touching(path, Access::Edit, false);
        assert_eq!(for_paths(globs).cause(&action).is_some(), expected, "{globs:?} {path}");
        assert_eq!(for_paths(globs).stops(&action), expected, "{globs:?} {path}");
    }
}

#[test]
fn a_glob_that_can_never_match_is_an_error() {
    for glob in ["src/{a,b", "a[", "", "/", "!", "!!a", "../a", "~/a", "C:/a", "src\\db\\**", "a\\"]
    {
        assert!(PathGlob::parse(glob).is_err(), "{glob}");
    }
}

#[test]
fn a_read_brings_only_narrow_globs_and_is_never_stopped() {
    for (glob, path, is_narrow) in [
        ("Cargo.toml", "a/Cargo.toml", true),
        ("CHANGELOG*.md", "CHANGELOG.zh.md", true),
        ("db/migrations/**", "db/migrations/1.sql", true),
        ("migrations/**", "migrations/1.sql", true),
        ("src/components/**", "src/components/a.tsx", true),
        ("**/__tests__/**", "a/__tests__/b.ts", true),
        ("**/*.rs", "src/a.rs", false),
        ("*.{json,yaml}", "a.json", false),
        ("src/**", "src/a.rs", false),
        ("src", "src/a.rs", false),
        ("{src,lib}/**", "src/a.rs", false),
        ("packages/*/src/**/*.ts", "packages/a/src/b.ts", false),
    ] {
        let (triggers, read) = (for_paths(&[glob]), touching(path, Access::Read, false));
        assert_eq!(triggers.cause(&read).is_some(), is_narrow, "{glob}");
        assert!(!triggers.stops(&read) && triggers.stops(&touching(path, Access::Edit, false)));
    }
}

#[test]
fn removing_a_folder_removes_what_is_named_inside_it() {
    for (glob, folder, expected) in [
        ("db/migrations/**", "db/migrations", true),
        ("db/migrations/*.sql", "db", true),
        ("db/seeds.sql", "", true),
        ("*/schema.sql", "db", true),
        ("db/migrations/**", "db/cache", false),
        ("*.lock", "node_modules", false),
    ] {
        let action = touching(folder, Access::Remove, true);
        assert_eq!(for_paths(&[glob]).stops(&action), expected, "{glob} {folder}");
    }
}

#[test]
fn a_named_file_is_more_specific_than_a_folder_and_that_than_a_kind() {
    let action = touching("db/migrations/schema.sql", Access::Edit, false);
    let causes = ["schema.sql", "db/migrations/**", "db/**", "*.sql", "**"]
        .map(|glob| for_paths(&[glob]).cause(&action).unwrap());
    assert!(causes.windows(2).all(|pair| pair[0] > pair[1]), "{causes:?}");
}

#[test]
fn a_line_of_globs_is_split_at_commas_outside_braces() {
    assert_eq!(
        split_globs("src/**/*.{ts,tsx}, 'a b.md',,[,]x，a\\,b"),
        ["src/**/*.{ts,tsx}", "a b.md", "[,]x", "a\\,b"]
    );
}

#[test]
fn an_error_is_literal_text_in_any_case_colour_and_wrapping() {
    let output = CommandOutput::new(
        "\x1b[1;31mError\x1b[0m: Too \x1b[1mMANY\x1b[0m open\r\n  files (a.b)",
        None,
    );
    for (error, expected) in
        [("error: too many open files", true), ("(a.b)", true), ("a.*b", false), (" ", false)]
    {
        assert_eq!(output.contains(error), expected, "{error}");
    }
    let long = CommandOutput::new(&format!("first {} 末尾", "数".repeat(1 << 20)), None);
    assert!(long.contains("first") && long.contains("末尾"));
}
