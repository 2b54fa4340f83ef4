//! The options that choose the grid, and how reports show them.

use std::fmt;

use anyhow::Context;
use clap::Args;
use serde_json::{Map, Value, json};
use xc_integrate::{
    Element, GridSettings, GridSize, Partition, PartitionScheme, Pruning, RadialRule, Settings,
    SizeAdjustment,
};

#[derive(Args)]
pub struct GridOptions {
    /// coarse, medium, fine (75x302), ultrafine (99x590), superfine, or shells by points as in 150x974;
    /// or pyscf-0 to pyscf-9 or sg-1, which bring their own defaults for the rest
    #[arg(long, value_name = "NAME|RxA", default_value_t, help_heading = "Grid")]
    grid: GridSize,
    /// Other sizes for some elements, as in H=medium,Fe=150x974
    #[arg(long, value_name = "ELEMENT=SIZE", value_delimiter = ',', value_parser = element_size, help_heading = "Grid")]
    element_grid: Vec<(Element, GridSize)>,
    /// mura-knowles, treutler-ahlrichs, becke or euler-maclaurin [default: mura-knowles]
    #[arg(long, value_name = "RULE", help_heading = "Grid")]
    radial: Option<RadialRule>,
    /// none, robust, treutler, nwchem or sg-1 [default: robust]
    #[arg(long, value_name = "SCHEME", help_heading = "Grid")]
    pruning: Option<Pruning>,
    /// ssf, becke or lko [default: ssf]
    #[arg(long, value_name = "SCHEME", help_heading = "Grid")]
    partition: Option<PartitionScheme>,
    /// none, becke or treutler [default: none]
    #[arg(long, value_name = "SCHEME", help_heading = "Grid")]
    size_adjustment: Option<SizeAdjustment>,
    /// The grid of a functional's VV10 part, whose cost is quadratic in the points
    #[arg(long, value_name = "NAME|RxA", default_value_t = Settings::default().vv10_grid.size, help_heading = "Grid")]
    pub vv10_grid: GridSize,
}

fn element_size(text: &str) -> anyhow::Result<(Element, GridSize)> {
    let (symbol, size) = text.split_once('=').context("expected an element and a size, as in Fe=150x974")?;
    let element =
        Element::from_symbol(symbol.trim()).with_context(|| format!("unknown element {symbol:?}"))?;
    Ok((element, size.trim().parse()?))
}

impl GridOptions {
    pub fn settings(&self) -> GridSettings {
        let preset = GridSettings::preset(self.grid);
        GridSettings {
            size: self.grid,
            element_sizes: self.element_grid.iter().copied().collect(),
            radial: self.radial.unwrap_or(preset.radial),
            pruning: self.pruning.unwrap_or(preset.pruning),
            partition: Partition {
                scheme: self.partition.unwrap_or(preset.partition.scheme),
                adjustment: self.size_adjustment.clone().unwrap_or(preset.partition.adjustment),
            },
        }
    }

    pub fn json(&self) -> Value {
        let grid = self.settings();
        let entry = |(element, size): (&Element, &GridSize)| (element.to_string(), size.to_string().into());
        json!({
            "size": grid.size.to_string(),
            "element_sizes": grid.element_sizes.iter().map(entry).collect::<Map<_, _>>(),
            "radial": grid.radial.to_string(),
            "pruning": grid.pruning.to_string(),
            "partition": grid.partition.scheme.to_string(),
            "size_adjustment": grid.partition.adjustment.to_string(),
            "vv10_size": self.vv10_grid.to_string(),
        })
    }
}

impl fmt::Display for GridOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GridSettings { size, element_sizes, radial, pruning, partition } = self.settings();
        write!(formatter, "{size}")?;
        for (element, size) in element_sizes {
            write!(formatter, ", {size} for {element}")?;
        }
        write!(formatter, ", {radial}, pruning {pruning}, partition {}", partition.scheme)?;
        match partition.adjustment {
            SizeAdjustment::None => Ok(()),
            adjustment => write!(formatter, ", size adjustment {adjustment}"),
        }
    }
}
