//! Draws search time against vault size.

use std::path::Path;

use plotters::prelude::*;

use crate::{Result, Table};

/// A row of the table, its name in the legend, and its colour.
const LINES: [(&str, &str, RGBColor); 5] = [
    ("Python mam 0.2.2, search", "Python mam 0.2.2", RGBColor(213, 94, 0)),
    ("`rg`, one word", "rg", RGBColor(204, 121, 167)),
    ("`find`, stat walk", "find (stat only)", RGBColor(120, 120, 120)),
    ("Search", "mam", RGBColor(0, 114, 178)),
    ("Search, with the watcher", "mam with the watcher", RGBColor(0, 158, 115)),
];

pub fn draw(file: &Path, sizes: &[usize], table: &Table) -> Result<()> {
    let area = SVGBackend::new(file, (720, 440)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("One search, whole process", ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(65)
        .build_cartesian_2d((900.0..110_000.0).log_scale(), (1.0..100_000.0).log_scale())?;
    let whole = |number: &f64| format!("{number:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.light_line_style(WHITE)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole);
    mesh.x_desc("notes").y_desc("milliseconds").draw()?;
    for (row, name, colour) in LINES {
        let times = table
            .iter()
            .filter(|(label, _)| label == row)
            .flat_map(|(_, times)| times.iter().copied());
        let line = LineSeries::new(
            sizes.iter().map(|size| *size as f64).zip(times),
            colour.filled().stroke_width(2),
        )
        .point_size(3);
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
