//! Days are those of the person's own time zone.

use crate::home::*;

#[test]
fn since_and_as_of_go_by_the_persons_calendar() {
    let note = |time: &str| format!("---\ncreated: {time}\nupdated: {time}\n---\nA note");
    let home = Home::with(&[
        ("30-learnings/timed.md", &note("2026-03-01T11:00:00+00:00")),
        ("30-learnings/dated.md", &note("2026-03-01")),
    ]);
    let (east, west) = (home.env("TZ", "<+14>-14"), home.env("TZ", "<-12>12"));
    for (zone, flag, day, expected) in [
        (&east, "--since", "2026-03-02", &["timed"][..]),
        (&east, "--as-of", "2026-03-01", &["dated"]),
        (&east, "--since", "2026-03-02 01:30", &[]),
        (&east, "--since", "2026-03-01T10:00:00Z", &["timed"]),
        (&west, "--since", "2026-03-01", &["dated"]),
        (&west, "--as-of", "2026-02-28", &["timed"]),
    ] {
        assert_eq!(zone.titles(&["search", "note", flag, day]), expected, "{flag} {day}");
    }
}
