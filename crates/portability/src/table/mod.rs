//! Measurements, and their CSV files.

mod read;
mod write;

use std::collections::{BTreeMap, HashSet};

pub use read::TableError;

use crate::{Coverage, Peaks};

/// The columns that every row of measurements has.
const REQUIRED_COLUMNS: [&str; 4] = ["problem", "platform", "application", "fom"];
const PEAK_COLUMNS: [&str; 4] =
    ["peak f64 flop/s", "peak f32 flop/s", "peak cache byte/s", "peak memory byte/s"];
/// Each follows a stage's name, as in `density f64 flops`.
const STAGE_COLUMNS: [&str; 4] = [" seconds", " f64 flops", " f32 flops", " bytes"];

/// The measurements of any number of files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// In the order read.
    pub rows: Vec<Measurement>,
    /// By coverage key.
    pub coverages: BTreeMap<String, Coverage>,
}

/// One application's run of one problem on one platform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurement {
    /// The task.
    pub problem: String,
    /// The hardware and software.
    pub platform: String,
    /// The program.
    pub application: String,
    /// The figure of merit, a positive time or rate; none if the run failed.
    pub fom: Option<f64>,
    /// The share of the platform's peak that the run achieved.
    pub architectural_efficiency: Option<f64>,
    /// Names the lines of code that ran.
    pub coverage_key: Option<String>,
    /// What the platform can do at best.
    pub peaks: Option<Peaks>,
    /// Where the time went.
    pub stages: Vec<StageWork>,
}

/// The time and the counted work of one stage of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct StageWork {
    /// What the stage is called.
    pub name: String,
    /// Wall time.
    pub seconds: f64,
    /// Operations in f64.
    pub double_flops: f64,
    /// Operations in f32.
    pub single_flops: f64,
    /// The size of its operands and results.
    pub bytes: f64,
}

impl StageWork {
    pub(crate) fn flops(&self) -> f64 {
        self.double_flops + self.single_flops
    }
}

impl Table {
    pub(crate) fn names(&self, name: fn(&Measurement) -> &String) -> Vec<&str> {
        distinct(self.rows.iter().map(|row| name(row).as_str()))
    }

    pub(crate) fn stage_names(&self) -> Vec<&str> {
        distinct(self.rows.iter().flat_map(|row| &row.stages).map(|stage| stage.name.as_str()))
    }
}

/// Each name once, in the order of first appearance.
pub(crate) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}
