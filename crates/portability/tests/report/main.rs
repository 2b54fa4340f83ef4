//! The metrics against the P3 Analysis Library's check values, and the files and the page.

mod files;
mod metrics;

use xc_integrate_portability::Table;

const HEADER: &str = "problem,platform,application,fom\n";

fn table(files: &[&str]) -> Table {
    let mut table = Table::default();
    files.iter().for_each(|text| table.read_csv(text.as_bytes()).unwrap());
    table
}
