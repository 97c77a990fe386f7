//! Whole lines, and what is read from them.

use super::{FileUse, ShellLine};

fn programs(line: &str) -> String {
    programs_of(&ShellLine::read(line))
}

fn programs_of(line: &ShellLine) -> String {
    let names = line.commands.iter().map(|command| command.program());
    names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Describes each file as `use:folders/text`, with `!` after a wildcard.
fn files(line: &str) -> String {
    files_of(ShellLine::read(line))
}

fn files_of(line: ShellLine) -> String {
    let mut described = Vec::new();
    for command in line.commands {
        for file in command.files() {
            let file_use = match file.file_use {
                FileUse::Read => "read".to_owned(),
                FileUse::Write => "write".to_owned(),
                FileUse::Remove => "remove".to_owned(),
                FileUse::Destination { sources } => format!("to({})", sources.join(",")),
            };
            let folders: String = command.folders.iter().map(|step| format!("{step}/")).collect();
            let mark = if file.has_wildcard { "!" } else { "" };
            described.push(format!("{file_use}:{folders}{}{mark}", file.text));
        }
    }
    described.join(" ")
}

#[test]
fn commands_are_found_in_any_construct() {
    for (line, expected) in [
        ("a && b || c; d & e | f |& g\r\nh \\\n i", "a b c d e f g h"),
        ("(a; (b)) && { c; } > out; ((d); e)", "a b c d e"),
        ("a $(b \"$(c)\") \"`d`\" <(e) >(f) ${x:-$(g)}", "c b d e f g a"),
        ("if ! a; then b; elif c; then d; else e; fi", "a b c d e"),
        ("while a; do b; done; for x in c $(d); do e; done", "a b d e"),
        ("for ((i = 0; i < 3; i++)); do a $((1 << $(b))); done\nc", "b a c"),
        ("x=$(case $y in a|b) c;; (d) e;; *) f\nesac); g", "c e f g"),
        ("[[ a > b && (c) ]] && d", "d"),
        ("f() { a; }; function g { b; }; x=(c d) y=() e", "a b e"),
        ("time (a); time -p b; time { c; }", "a b c"),
        ("A=1 sudo -u x env -i B=2 nohup nice -n 5 timeout -s KILL 10 ./bin/a", "a"),
        ("command a; command -v b; exec c; sudo -v; \\rm x", "a command c sudo rm"),
        ("xargs -0 -I{} a {}; find . -exec b {} \\; -exec sh -c 'c' {} +", "a find b sh c"),
        ("bash -lc 'a && b'; sh -euo pipefail -c \"c\"; bash x.sh -c d", "bash a b sh c bash"),
        ("eval 'a; b'; zsh -c $'c\\nd'", "eval a b zsh c d"),
        (r#"pwsh -NoProfile -Command 'cd "C:\x\"; & a.exe'"#, "pwsh cd a"),
        (r#"cmd.exe /C "a & b"; cmd /c c "d; e""#, "cmd a b cmd c"),
        ("pnpm -F web exec a; uv run -p 3.12 b; python -u -m c; uv sync", "a b c uv"),
    ] {
        assert_eq!(programs(line), expected, "{line}");
    }
}

#[test]
fn text_is_not_a_command() {
    for (line, expected) in [
        ("a 'b; $(c)' \"d && \\$(e)\" f\\;g h#i # j; k\nl", "a l"),
        ("a <<EOF | b\nc 'd $(e) \\$(f)\nEOF\ng", "a b e g"),
        ("a <<'A' <<-\\B\n$(b)\nA\n\t`c`\n\tB\nd <<< 'e'", "a d"),
        ("a <<EOF\nEOFX\nb", "a"),
        ("git commit -m \"$(cat <<'EOF'\nDon't (ever) :)\nrm \"x\nEOF\n)\" && b", "cat git b"),
        ("a \"$(cat <<EOF\nit's\nEOF)\"; b", "cat a b"),
        ("a; b 'c; d", "a b"),
    ] {
        assert_eq!(programs(line), expected, "{line}");
    }
}

#[test]
fn edits_are_told_from_reads() {
    for (line, expected) in [
        ("a <in >out 2>>log &>all 2>&1 >&2 >/dev/null", "read:in write:out write:log write:all"),
        ("echo '>' x; > y", "read:> read:x write:y"),
        ("sed -n 1p a", "read:a"),
        ("sed -Ei s/a/b/ a b", "write:a write:b"),
        ("sed -i.before s/a/b/ a", "write:a"),
        ("sed -i '' -e s/a/b/ a", "write:a"),
        ("sed -f script a --in-place=.bak", "read:script write:a"),
        ("sed -es/i/j/ a", "read:a"),
        ("sudo tee -a a", "write:a"),
        ("rm -rf a 'b c' -- -d", "remove:a remove:b c remove:-d"),
        (
            "rm a.{js,ts} *.o '*.c' {1..3}",
            "remove:a.js remove:a.ts remove:*.o! remove:*.c remove:{1..3}!",
        ),
        ("mv a{,.old}", "remove:a to(a):a.old"),
        ("cp -r a $B c", "read:a to(a):c"),
        ("cp -it dir a b", "read:a read:b to(a,b):dir"),
        ("mv --target-directory=dir a; mv b $C", "remove:a to(a):dir remove:b"),
        ("git rm a; git rm --cached b; git mv c d", "remove:a read:b remove:c to(c):d"),
        ("./x.sh -v --config=a https://b/c $D/e \"$PWD\"/f", "read:./x.sh read:a read:./f"),
        ("bash -c 'rm a'; find b -exec rm {} +", "remove:a read:b"),
        ("for f in db/*.sql; do cat $f; done < list", "read:db/*.sql! read:list"),
        (r#"type src\main.rs "C:\a b\c" d\ e"#, r"read:src\main.rs read:C:\a b\c read:d e"),
        ("git -C a rm b > c", "write:c remove:a/b"),
    ] {
        assert_eq!(files(line), expected, "{line}");
    }
}

#[test]
fn the_last_command_knows_its_folders() {
    for (line, expected) in [
        ("cd a && cd -P ../b; x", "a ../b"),
        ("cd a; (cd b); y $(cd c); bash -c 'cd d'; x", "a"),
        ("cd a; bash -c 'cd b && x'", "a b"),
        ("cd a; cd b && y & x", "a"),
        ("cd a; cd b; cd -; pushd c; popd; x", "a"),
        ("{ cd a; }; eval cd b; x", "a b"),
        ("cd; env -C a git -C b commit -C HEAD", "~ a b"),
        ("git -C a status; x", ""),
    ] {
        let last = ShellLine::read(line).commands.pop().unwrap();
        assert_eq!(last.folders.join(" "), expected, "{line}");
    }
}

#[test]
fn only_some_operators_hide_a_status() {
    for line in ["a | b", "a || b", "a; b", "a\nb", "a &", "(a; b)", "sh -c 'a | b'"] {
        assert!(ShellLine::read(line).may_hide_status, "{line}");
    }
    for line in ["a", "\na;\n", "a &&\n b 2>&1", "{ a; }", "a ';'", "a <<E\nb\nE\n", "a # ;\n#"] {
        assert!(!ShellLine::read(line).may_hide_status, "{line}");
    }
}

#[test]
fn huge_and_deep_lines_keep_their_first_command() {
    for piece in [
        "(",
        "$(",
        "\"$(",
        "${",
        "$((",
        "`",
        "a;",
        "a ",
        "eval ",
        "sudo ",
        "cd a;",
        "<<a ",
        "<<a\n$(",
        "{a,b}",
        "{a,b} ",
        "find -exec ",
        "sh -c ",
        "case ",
        "<(",
        "pushd a;()",
        "@{",
        "iex ",
        "$a=",
        "& ",
        "<#",
        ">",
    ] {
        let text = format!("first; {}", piece.repeat(50_000));
        for line in [ShellLine::read(&text), ShellLine::read_powershell(&text)] {
            assert_eq!(line.commands[0].program(), "first", "{piece}");
            assert!(line.commands.len() <= 1_000, "{piece}");
        }
    }
}

#[test]
fn powershell_commands_are_found_and_its_text_is_not() {
    for (line, expected) in [
        ("a; B.exe && c || d | e\r\nf `\r\n g", "a b c d e f"),
        ("if (a) { b } else{c}; foreach ($x in $y) { d $x }", "a b c d"),
        ("$x = a; $env:CI='1'; [int]$n += (b); try { return c } catch { }", "a b c"),
        ("a | ForEach-Object { b \"$(c)\" @{ key = d } }", "a c d b foreach-object"),
        (r#"& "C:\a b\c.exe" 'C:\d\'; . .\e.ps1"#, "c e"),
        ("a 'it''s; b' \"`\"; c\" # d\n<# e\nf #> g", "a g"),
        ("a @'\nit's; b\n'@; 'c'; $d", "a"),
        ("$a, $b = c; ${d} = e; foreach ($x in f) { g }", "c e f g"),
        ("powershell 'a'; iex -Command 'b'", "powershell a eval b"),
        ("iex 'a; b'; cmd /c \"c & d\"; bash -c 'e'", "eval a b cmd c d bash e"),
    ] {
        assert_eq!(programs_of(&ShellLine::read_powershell(line)), expected, "{line}");
    }
}

#[test]
fn powershell_edits_are_told_from_reads() {
    for (line, expected) in [
        (r"Get-Content .\db\a.sql", "read:./db/a.sql"),
        (r"Set-Content db\a.sql b -Encoding utf8", "write:db/a.sql"),
        ("Add-Content -Value a -LiteralPath:b", "write:b"),
        ("'a' > b; c 2>&1 *>> d 2>$null | Out-File -Append e", "write:b write:d write:e"),
        ("Remove-Item -Recurse a, *.o -ErrorAction Stop", "remove:a remove:*.o!"),
        ("sc -Path a,b -Value c; Export-Csv d", "write:a write:b write:d"),
        ("rm a -WhatIf", "read:a"),
        ("Copy-Item -Destination b -Path a; move c d", "read:a to(a):b remove:c to(c):d"),
        (r"Rename-Item db\a b", "remove:db/a to(db/a):db/b"),
        (r"Set-Location -Path a\b; ni -ItemType File $PWD\c", "read:a/b write:a/b/./c"),
    ] {
        assert_eq!(files_of(ShellLine::read_powershell(line)), expected, "{line}");
    }
}
