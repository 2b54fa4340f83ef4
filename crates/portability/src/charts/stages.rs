//! Time by stage, and the roofline of Williams, Waterman and Patterson, Commun. ACM 52(4), 65 (2009).

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{FONT, GREY, GRID, label, svg};
use crate::{Peaks, StageWork};

type Stages<'a> = [(&'a StageWork, RGBColor)];

/// A bar for each platform's letter.
pub fn stage_times(bars: &[(char, Vec<(&StageWork, RGBColor)>)]) -> String {
    let total = |stages: &Stages| stages.iter().map(|(stage, _)| 1e3 * stage.seconds).sum::<f64>();
    let longest = bars.iter().map(|(_, stages)| total(stages)).fold(0.0, f64::max);
    svg((720, 62 + 30 * bars.len() as u32), |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_left(30)
            .x_label_area_size(42)
            .build_cartesian_2d(0.0..1.05 * longest, -(bars.len() as f64)..0.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.label_style(FONT).bold_line_style(GRID).max_light_lines(0).disable_y_mesh();
        mesh.x_desc("milliseconds").draw()?;
        for (row, (letter, stages)) in bars.iter().enumerate() {
            let (y, mut start) = (-(row as f64) - 0.5, 0.0);
            let height = chart.backend_coord(&(0.0, y)).1;
            area.draw(&Text::new(letter.to_string(), (14, height), label(&BLACK, HPos::Center)))?;
            for (stage, colour) in stages {
                let end = start + 1e3 * stage.seconds;
                chart.draw_series([Rectangle::new([(start, y - 0.35), (end, y + 0.35)], colour.filled())])?;
                start = end;
            }
        }
        Ok(())
    })
}

/// Each stage that does arithmetic, under the roofs of both precisions, the cache and the memory.
pub fn roofline(stages: &Stages, peaks: &Peaks) -> String {
    // In decimal logarithms of flops a byte, and of Gflop/s.
    let place =
        |stage: &StageWork| ((stage.flops() / stage.bytes).log10(), giga(stage.flops() / stage.seconds));
    let has_place = |stage: &StageWork| stage.flops() > 0.0 && stage.bytes > 0.0;
    let points: Vec<_> =
        stages.iter().filter(|one| has_place(one.0)).map(|&(stage, colour)| (place(stage), colour)).collect();
    let flat = [("f32", giga(peaks.single_flops_a_second)), ("f64", giga(peaks.double_flops_a_second))];
    let sloped = [("L2", giga(peaks.cache_bytes_a_second)), ("memory", giga(peaks.memory_bytes_a_second))];
    let (top, widest) = (flat[0].1.max(flat[1].1), sloped[0].1.max(sloped[1].1));
    let knees = flat.iter().flat_map(|flat| sloped.map(|sloped| flat.1 - sloped.1));
    let x = decades(points.iter().map(|point| point.0.0).chain(knees).chain([-1.0, 2.0]));
    let starts = sloped.map(|roof| roof.1 + x.start);
    let y = decades(points.iter().map(|point| point.0.1).chain(starts).chain(flat.map(|roof| roof.1 + 0.15)));
    svg((350, 290), |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(58)
            .build_cartesian_2d(x.clone(), y.clone())?;
        let mut mesh = chart.configure_mesh();
        mesh.label_style(FONT).bold_line_style(GRID).max_light_lines(0);
        mesh.x_labels(ticks(&x)).y_labels(ticks(&y)).x_label_formatter(&power).y_label_formatter(&power);
        mesh.x_desc("flops a byte").y_desc("Gflop/s").draw()?;
        let named = |name: &'static str, at, offset, side| {
            EmptyElement::at(at) + Text::new(name, offset, label(&GREY, side))
        };
        for ((name, rate), offset) in flat.into_iter().zip([-8, 10]) {
            chart.draw_series(LineSeries::new([(rate - widest, rate), (x.end, rate)], GREY))?;
            chart.draw_series([named(name, (x.end, rate), (0, offset), HPos::Right)])?;
        }
        for (name, rate) in sloped {
            chart.draw_series(LineSeries::new([(x.start, x.start + rate), (top - rate, top)], GREY))?;
            chart.draw_series([named(name, (x.start, x.start + rate), (16, 0), HPos::Left)])?;
        }
        chart.draw_series(points.iter().map(|&(place, colour)| Circle::new(place, 5, colour.filled())))?;
        Ok(())
    })
}

fn giga(rate: f64) -> f64 {
    rate.log10() - 9.0
}

/// The whole powers of ten around some logarithms.
fn decades(logarithms: impl Iterator<Item = f64> + Clone) -> std::ops::Range<f64> {
    logarithms.clone().fold(f64::MAX, f64::min).floor()..logarithms.fold(f64::MIN, f64::max).ceil()
}

/// So many that they fall on whole powers.
fn ticks(decades: &std::ops::Range<f64>) -> usize {
    ((decades.end - decades.start) as usize + 1).min(8)
}

fn power(logarithm: &f64) -> String {
    match logarithm.round() as i32 {
        exponent @ -2..=4 => 10f64.powi(exponent).to_string(),
        exponent => format!("1e{exponent}"),
    }
}
