//! The applications' efficiencies on one problem.

use crate::table::distinct;
use crate::{Coverage, Measurement, Table, divergence};

/// What a table's figures of merit are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merit {
    /// Seconds: lower is better.
    Time,
    /// Higher is better.
    Rate,
}

impl Merit {
    /// From 0 to 1, unless `achieved` is the better.
    fn efficiency(self, achieved: f64, best: f64) -> f64 {
        if self == Self::Time { best / achieved } else { achieved / best }
    }

    fn best<'a>(self, rows: impl Iterator<Item = &'a Measurement>) -> Option<&'a Measurement> {
        let score = |row: &Measurement| row.fom.map_or(0.0, |fom| self.efficiency(fom, 1.0));
        rows.max_by(|a, b| score(a).total_cmp(&score(b)))
    }
}

/// How each application did on one problem.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// H: every platform that has a row for the problem, in the table's order.
    pub platforms: Vec<&'a str>,
    /// In the table's order.
    pub standings: Vec<Standing<'a>>,
}

/// How one application did. Its lists follow [`Comparison::platforms`].
#[derive(Debug)]
pub struct Standing<'a> {
    /// Its name.
    pub application: &'a str,
    /// Its best row on each platform.
    pub rows: Vec<Option<&'a Measurement>>,
    /// Application efficiency, against the best application on that platform; 0 if it failed or has no row.
    pub efficiencies: Vec<f64>,
    /// Over the platforms that it ran on, if they all have their coverage.
    pub divergence: Option<f64>,
}

/// The PP metric: the harmonic mean of the efficiencies, and 0 if any is.
pub fn portability(efficiencies: &[f64]) -> f64 {
    match efficiencies.len() {
        0 => 0.0,
        count => count as f64 / efficiencies.iter().map(|efficiency| efficiency.recip()).sum::<f64>(),
    }
}

impl<'a> Comparison<'a> {
    /// Of several rows for one application and platform, the best counts.
    pub fn new(table: &'a Table, problem: &str, merit: Merit) -> Self {
        let rows: Vec<_> = table.rows.iter().filter(|row| row.problem == problem).collect();
        let platforms = distinct(rows.iter().map(|row| &*row.platform));
        let by_platform: Vec<Vec<_>> = platforms
            .iter()
            .map(|&name| rows.iter().copied().filter(|row| row.platform == name).collect())
            .collect();
        let standing = |application: &'a str| {
            let on_platform = |rivals: &Vec<&'a Measurement>| {
                let own = merit.best(rivals.iter().copied().filter(|row| row.application == application));
                let foms = [own, merit.best(rivals.iter().copied())].map(|row| row?.fom);
                (own, foms[0].zip(foms[1]).map_or(0.0, |(own, best)| merit.efficiency(own, best)))
            };
            let (rows, efficiencies): (Vec<_>, _) = by_platform.iter().map(on_platform).unzip();
            let divergence = coverages(table, &rows).map(|coverages| divergence(&coverages));
            Standing { application, rows, efficiencies, divergence }
        };
        let standings =
            distinct(rows.iter().map(|row| &*row.application)).into_iter().map(standing).collect();
        Self { platforms, standings }
    }

    /// The indices of the platforms on which every application passed.
    pub fn common_platforms(&self) -> Vec<usize> {
        let is_common = |&index: &usize| self.standings.iter().all(|one| one.efficiencies[index] > 0.0);
        (0..self.platforms.len()).filter(is_common).collect()
    }
}

fn coverages<'a>(table: &'a Table, rows: &[Option<&Measurement>]) -> Option<Vec<&'a Coverage>> {
    rows.iter().flatten().map(|row| table.coverages.get(row.coverage_key.as_ref()?)).collect()
}
