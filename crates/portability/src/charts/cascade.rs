//! The cascade plot and the navigation chart, after Sewall and others, doi:10.1109/P3HPC51967.2020.00007.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, Drawn, FONT, GRID, label, svg};
use crate::{Standing, portability};

const PLOT_HEIGHT: u32 = 300;
const STRIP_HEIGHT: u32 = 22;
const LEFT_MARGIN: u32 = 58;

/// Each application's efficiencies from best to worst, the platform at each rank, and the PP metric as bars.
pub fn cascade(standings: &[(&Standing, RGBColor)], letters: &[char]) -> String {
    let (height, bars_width) =
        (PLOT_HEIGHT + STRIP_HEIGHT * standings.len() as u32 + 10, 70 + 30 * standings.len() as u32);
    let width = 440.max(20 * letters.len() as u32 + 80);
    svg((width + bars_width, height), |area| {
        let (left, right) = area.split_horizontally(width);
        draw_lines(&left, standings, letters)?;
        draw_bars(&right.split_vertically(PLOT_HEIGHT).0, standings)
    })
}

/// The platforms that an application passed on, as (index, efficiency), the best first.
fn ranked(standing: &Standing) -> Vec<(usize, f64)> {
    let mut ranked: Vec<_> =
        standing.efficiencies.iter().copied().enumerate().filter(|one| one.1 > 0.0).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

fn draw_lines(area: &Area, standings: &[(&Standing, RGBColor)], letters: &[char]) -> Drawn {
    let count = letters.len();
    let mut chart = ChartBuilder::on(&area.split_vertically(PLOT_HEIGHT).0)
        .margin(10)
        .x_label_area_size(42)
        .y_label_area_size(LEFT_MARGIN)
        .build_cartesian_2d(0.5..count as f64 + 0.5, 0.0..1.05)?;
    let whole =
        |rank: &f64| if (rank - rank.round()).abs() < 1e-6 { format!("{rank:.0}") } else { String::new() };
    let mut mesh = chart.configure_mesh();
    mesh.label_style(FONT)
        .bold_line_style(GRID)
        .max_light_lines(0)
        .x_labels(count + 1)
        .x_label_formatter(&whole);
    mesh.x_desc("platforms, best first").y_desc("application efficiency").draw()?;
    for (row, &(standing, colour)) in standings.iter().enumerate() {
        let ranked = ranked(standing);
        let points = ranked.iter().enumerate().map(|(rank, one)| (rank as f64 + 1.0, one.1));
        chart.draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4))?;
        let top = (PLOT_HEIGHT + STRIP_HEIGHT * row as u32) as i32;
        let (bottom, edge) = (top + STRIP_HEIGHT as i32 - 2, |rank: f64| chart.backend_coord(&(rank, 0.0)).0);
        for (rank, &(platform, _)) in ranked.iter().enumerate() {
            let (left, right) = (edge(rank as f64 + 0.5) + 1, edge(rank as f64 + 1.5) - 1);
            area.draw(&Rectangle::new([(left, top), (right, bottom)], colour.filled()))?;
            let centre = ((left + right) / 2, (top + bottom) / 2);
            area.draw(&Text::new(letters[platform].to_string(), centre, label(&WHITE, HPos::Center)))?;
        }
    }
    Ok(())
}

fn draw_bars(area: &Area, standings: &[(&Standing, RGBColor)]) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(42)
        .y_label_area_size(40)
        .build_cartesian_2d(0.0..standings.len() as f64, 0.0..1.05)?;
    let mut mesh = chart.configure_mesh();
    mesh.label_style(FONT).bold_line_style(GRID).max_light_lines(0).x_labels(0).x_desc("PP").draw()?;
    for (index, &(standing, colour)) in standings.iter().enumerate() {
        let (x, height) = (index as f64, portability(&standing.efficiencies));
        // A stub shows where a bar of 0 stands.
        chart.draw_series([Rectangle::new(
            [(x + 0.15, 0.0), (x + 0.85, height.max(0.008))],
            colour.filled(),
        )])?;
    }
    Ok(())
}

/// PP against code convergence, for the applications whose divergence is known. (1, 1) is ideal.
pub fn navigation(standings: &[(&Standing, RGBColor)]) -> String {
    svg((340, PLOT_HEIGHT), |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(LEFT_MARGIN)
            .build_cartesian_2d(0.0..1.05, 0.0..1.05)?;
        let mut mesh = chart.configure_mesh();
        mesh.label_style(FONT).bold_line_style(GRID).max_light_lines(0).x_labels(6);
        mesh.x_desc("code convergence").y_desc("PP").draw()?;
        chart.draw_series(standings.iter().filter_map(|(standing, colour)| {
            Some(Circle::new(
                (1.0 - standing.divergence?, portability(&standing.efficiencies)),
                6,
                colour.filled(),
            ))
        }))?;
        Ok(())
    })
}
