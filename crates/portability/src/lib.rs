//! Measures performance portability, after Pennycook, Sewall and Lee, arXiv:1611.07409.
//!
//! A *problem* is a task with a test that passes or fails, an *application* solves it, and a *platform* is
//! hardware with its software. A [`Table`] holds their measurements, in the CSV layout of Intel's P3 Analysis
//! Library; [`Comparison`] gives one problem's metrics, and [`html_page`] shows them all.

mod charts;
mod comparison;
mod coverage;
mod page;
mod peaks;
mod table;

pub use comparison::{Comparison, Merit, Standing, portability};
pub use coverage::{Coverage, divergence};
pub use page::html_page;
pub use peaks::Peaks;
pub use table::{Measurement, StageWork, Table, TableError};
