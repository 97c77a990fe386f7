//! Rows for a pipe, and columns for a terminal.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

/// Tab-separated fields. A tab or line break in a field would pass for the end of it.
pub fn row(fields: &[&str]) -> String {
    let fields: Vec<String> =
        fields.iter().map(|field| field.replace(char::is_control, " ")).collect();
    fields.join("\t") + "\n"
}

pub fn terminal_width() -> usize {
    usize::from(Term::stdout().size().1).max(40)
}

/// Lines whose columns are aligned by display width, so that Chinese and emoji line up too.
pub fn aligned(rows: &[Vec<String>], alignment: impl Fn(usize) -> Alignment) -> Vec<String> {
    let width =
        |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().filter(|(_, (_, width))| **width > 0);
        let cells: Vec<_> = cells
            .map(|(column, (cell, width))| pad_str(cell, *width, alignment(column), None))
            .collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// `line`, cut to `width` columns if it is wider.
pub fn clipped(line: &str, width: usize) -> String {
    if measure_text_width(line) <= width {
        line.to_owned()
    } else {
        truncate_str(line, width, "…").into_owned()
    }
}

pub fn lines(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

/// A unified diff, indented and in colour.
pub fn coloured_diff(diff: &str) -> String {
    let line = |line: &str| match line.chars().next() {
        Some('+') => format!("    {}\n", style(line).green()),
        Some('-') => format!("    {}\n", style(line).red()),
        _ => format!("    {}\n", style(line).dim()),
    };
    diff.lines().map(line).collect()
}
