//! The options that choose the grid, and how reports show them.

use std::fmt;

use clap::Args;
use serde_json::{Value, json};
use xc_integrate::{GridSettings, GridSize, Partition, PartitionScheme, Pruning, RadialRule};

#[derive(Args)]
pub struct GridOptions {
    /// coarse, medium, fine (75x302), ultrafine (99x590), superfine, or shells by points as in 150x974
    #[arg(long, value_name = "NAME|RxA", default_value_t, help_heading = "Grid")]
    grid: GridSize,
    /// The radial rule
    #[arg(long, value_name = "RULE", default_value_t, help_heading = "Grid")]
    radial: RadialRule,
    /// none, robust or treutler
    #[arg(long, value_name = "SCHEME", default_value_t, help_heading = "Grid")]
    pruning: Pruning,
    /// ssf or becke
    #[arg(long, value_name = "SCHEME", default_value_t, help_heading = "Grid")]
    partition: PartitionScheme,
}

impl GridOptions {
    pub fn settings(&self) -> GridSettings {
        let partition = Partition { scheme: self.partition, ..Partition::default() };
        GridSettings { size: self.grid, radial: self.radial, pruning: self.pruning, partition }
    }

    pub fn json(&self) -> Value {
        let grid = self.settings();
        json!({
            "size": grid.size.to_string(),
            "radial": grid.radial.to_string(),
            "pruning": grid.pruning.to_string(),
            "partition": grid.partition.scheme.to_string(),
        })
    }
}

impl fmt::Display for GridOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GridSettings { size, radial, pruning, partition } = self.settings();
        write!(formatter, "{size}, {radial}, pruning {pruning}, partition {}", partition.scheme)
    }
}
