//! One problem's efficiencies, PP and divergence.

use super::{Legend, coloured, figure, html_table, percent, rounded};
use crate::{Comparison, Measurement, Merit, Standing, charts, portability};

const UNKNOWN: &str = "–";

pub fn section(comparison: &Comparison, legend: &Legend, merit: Merit) -> String {
    let letters: Vec<_> = comparison.platforms.iter().map(|platform| legend.letter(platform)).collect();
    let standings: Vec<_> =
        comparison.standings.iter().map(|one| (one, legend.application_colour(one.application))).collect();
    let mut sets = vec![(0..letters.len()).collect(), comparison.common_platforms()];
    sets.dedup();
    sets.retain(|set| !set.is_empty());
    let grid = Grid { comparison, legend, letters: &letters, sets };

    let fom = |row: Option<&Measurement>| match row.map(|row| row.fom) {
        Some(Some(fom)) => rounded(fom, 3),
        Some(None) => "failed".to_owned(),
        None => "not run".to_owned(),
    };
    let title = if merit == Merit::Time { "Seconds" } else { "Rate" };
    let mut last = vec!["code divergence".to_owned()];
    let foms = grid.table(title, &last, |one| {
        let divergence = one.divergence.map_or(UNKNOWN.to_owned(), |divergence| format!("{divergence:.2}"));
        one.rows.iter().copied().map(fom).chain([divergence]).collect()
    });
    last = grid
        .sets
        .iter()
        .map(|set| format!("PP over {}", set.iter().map(|&at| letters[at]).collect::<String>()))
        .collect();
    let application = grid.table("Application efficiency", &last, |one| {
        grid.with_pp(one.efficiencies.iter().copied().map(Some))
    });
    let architectural = grid.table("Architectural efficiency", &last, |one| {
        let share = |row: &Option<&Measurement>| {
            row.filter(|row| row.fom.is_some()).map_or(Some(0.0), |row| row.architectural_efficiency)
        };
        grid.with_pp(one.rows.iter().map(share))
    });

    let all: String = letters.iter().collect();
    let mut figures = figure(&charts::cascade(&standings, &letters), &format!("Cascade, with PP over {all}"));
    if comparison.standings.iter().any(|one| one.divergence.is_some()) {
        figures += &figure(&charts::navigation(&standings), &format!("Navigation chart, with PP over {all}"));
    }
    let key: Vec<_> = standings.iter().map(|&(one, colour)| coloured(one.application, colour)).collect();
    let key = key.join(" &ensp; ");
    format!("{foms}{application}{architectural}<p>{key}</p>\n<div class=\"charts\">\n{figures}</div>\n")
}

/// Tables with a row for each application, and a column for each platform.
struct Grid<'a> {
    comparison: &'a Comparison<'a>,
    legend: &'a Legend<'a>,
    letters: &'a [char],
    /// The platforms that each PP is over: all, and those on which every application passed.
    sets: Vec<Vec<usize>>,
}

impl Grid<'_> {
    fn table(
        &self,
        title: &str,
        last_columns: &[String],
        cells: impl Fn(&Standing) -> Vec<String>,
    ) -> String {
        let letters: Vec<_> = self.letters.iter().map(char::to_string).collect();
        let name =
            |one: &Standing| coloured(one.application, self.legend.application_colour(one.application));
        let rows = self.comparison.standings.iter().map(|one| [vec![name(one)], cells(one)].concat());
        html_table(&[&[title.to_owned()], &letters[..], last_columns].concat(), rows)
    }

    /// A PP is unknown if one of its efficiencies is, unless another is 0.
    fn with_pp(&self, efficiencies: impl Iterator<Item = Option<f64>>) -> Vec<String> {
        let efficiencies: Vec<_> = efficiencies.collect();
        let pp = |set: &Vec<usize>| {
            let known: Vec<_> = set.iter().filter_map(|&platform| efficiencies[platform]).collect();
            (known.len() == set.len() || known.contains(&0.0)).then(|| portability(&known))
        };
        let shares = efficiencies.iter().copied().chain(self.sets.iter().map(pp));
        shares.map(|share| share.map_or(UNKNOWN.to_owned(), percent)).collect()
    }
}
