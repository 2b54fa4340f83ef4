//! `xc-integrate report`.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use xc_integrate::OutputFile;
use xc_integrate_portability::{Merit, Table, TableError, html_page};

#[derive(Args)]
pub struct ReportOptions {
    /// From `bench`, or any with the columns problem, platform, application and fom
    #[arg(value_name = "FILE.csv", required = true)]
    files: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "OUT")]
    html: PathBuf,
    /// The figures of merit are rates, not seconds
    #[arg(long)]
    rates: bool,
}

pub fn execute(options: &ReportOptions) -> anyhow::Result<String> {
    // `report --html *.csv` would take the first table for the page.
    let is_table = options.html.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    ensure!(!is_table, "{}: --html names the page to write, not a CSV file", options.html.display());
    let (output, mut table) = (OutputFile::create(&options.html, &options.files)?, Table::default());
    for path in &options.files {
        let read = File::open(path).map_err(TableError::from).and_then(|file| table.read_csv(file));
        read.with_context(|| path.display().to_string())?;
    }
    ensure!(!table.rows.is_empty(), "the files hold no measurements");
    let page = html_page(&table, if options.rates { Merit::Rate } else { Merit::Time });
    output.write_with(|writer| writer.write_all(page.as_bytes()))?;
    Ok(format!("wrote {}", options.html.display()))
}
