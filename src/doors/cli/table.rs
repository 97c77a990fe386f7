//! Rows for a pipe, and columns for a terminal.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

use crate::base::text::first_chars;

/// Joins fields with tabs into one line. Control characters become spaces, since a tab or a line
/// break would pass for the end of a field.
pub fn row(fields: &[&str]) -> String {
    let fields: Vec<String> =
        fields.iter().map(|field| field.replace(char::is_control, " ")).collect();
    fields.join("\t") + "\n"
}

/// Returns the terminal's width in columns, but at least 40.
pub fn terminal_width() -> usize {
    usize::from(Term::stdout().size().1).max(40)
}

/// Pads rows into lines by display width, so that Chinese and emoji line up too. A column that is
/// empty in every row is left out.
pub fn aligned(rows: &[Vec<String>], alignment: impl Fn(usize) -> Alignment) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let mut cells = Vec::new();
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            if width > 0 {
                cells.push(pad_str(cell, width, alignment(column), None));
            }
        }
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Cuts `line` to `width` columns if it is wider.
pub fn clipped(line: &str, width: usize) -> String {
    if measure_text_width(line) <= width {
        line.to_owned()
    } else {
        truncate_str(line, width, "…").into_owned()
    }
}

/// Joins lines, each with a line break at its end.
pub fn lines(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Writes a time in RFC 3339 as `2027-02-03 14:05`.
pub fn to_the_minute(time: &str) -> String {
    first_chars(time, 16).replace('T', " ")
}

/// Indents and colours a unified diff.
pub fn coloured_diff(diff: &str) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('+') => format!("    {}\n", style(line).green()),
        Some('-') => format!("    {}\n", style(line).red()),
        _ => format!("    {}\n", style(line).dim()),
    };
    diff.lines().map(line).collect()
}
