//! One problem's time by stage, and its rooflines.

use html_escape::encode_text;

use super::{Legend, coloured, figure, html_table, percent, rounded};
use crate::table::distinct;
use crate::{Comparison, Measurement, Peaks, StageWork, Standing, charts};

pub fn section(comparison: &Comparison, legend: &Legend) -> String {
    comparison.standings.iter().map(|standing| of_application(standing, legend)).collect()
}

fn of_application(standing: &Standing, legend: &Legend) -> String {
    let rows: Vec<_> = standing.rows.iter().flatten().filter(|row| !row.stages.is_empty()).copied().collect();
    if rows.is_empty() {
        return String::new();
    }
    let stages = |row| coloured_stages(row, legend);
    let bars: Vec<_> = rows.iter().map(|&row| (legend.letter(&row.platform), stages(row))).collect();
    let names = distinct(rows.iter().flat_map(|row| &row.stages).map(|stage| stage.name.as_str()));
    let names: Vec<_> = names.iter().map(|name| coloured(name, legend.stage_colour(name))).collect();
    let roofline = |&row: &&Measurement| {
        let peaks = row.peaks?;
        let [double, single] = [peaks.double_flops_a_second, peaks.single_flops_a_second].map(giga);
        let [cache, memory] = [peaks.cache_bytes_a_second, peaks.memory_bytes_a_second].map(giga);
        let caption = format!(
            "Roofline on <b>{}</b>: {double} Gflop/s in f64, {single} in f32;<br>{cache} GB/s from L2, {memory} from memory",
            legend.letter(&row.platform)
        );
        let chart = charts::roofline(&coloured_stages(row, legend), &peaks);
        Some(figure(&(chart + &rates(row, &peaks, legend)), &caption))
    };
    format!(
        "<h3>The stages of {}</h3>\n{}<div class=\"charts\">\n{}</div>\n\
         <p class=\"note\">A stage's roof is the lower of the L2 cache's and that of its own mix of f64 and f32.</p>\n",
        encode_text(standing.application),
        figure(&charts::stage_times(&bars), &names.join(" &ensp; ")),
        rows.iter().filter_map(roofline).collect::<String>()
    )
}

fn coloured_stages<'a>(
    row: &'a Measurement,
    legend: &Legend,
) -> Vec<(&'a StageWork, plotters::style::RGBColor)> {
    row.stages.iter().map(|stage| (stage, legend.stage_colour(&stage.name))).collect()
}

fn rates(row: &Measurement, peaks: &Peaks, legend: &Legend) -> String {
    let cells = |stage: &StageWork| {
        let at_roof = peaks
            .seconds_for(stage.double_flops, stage.single_flops)
            .max(stage.bytes / peaks.cache_bytes_a_second);
        let name = coloured(&stage.name, legend.stage_colour(&stage.name));
        let [flops, bytes] = [stage.flops(), stage.bytes].map(|amount| giga(amount / stage.seconds));
        vec![name, rounded(1e3 * stage.seconds, 2), flops, bytes, percent(at_roof / stage.seconds)]
    };
    html_table(
        &["stage", "ms", "Gflop/s", "GB/s", "of roof"].map(str::to_owned),
        row.stages.iter().map(cells),
    )
}

fn giga(rate: f64) -> String {
    rounded(rate / 1e9, 2)
}
