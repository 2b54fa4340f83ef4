//! The report on many files or frames: what they share, then a row for each.

use xc_integrate::Functional;

use super::Record;
use super::table::{Rows, cells, labelled, table};
use super::text::{backend_row, exc_headings, functional_rows};
use crate::command::entries::Source;
use crate::command::options::Options;

pub fn report(options: &Options, functionals: &[Functional], records: &[Record]) -> String {
    let heading = cells(["input", "functions", "nuclear charge", "Tr(PS)", "on the grid"]);
    let heading = heading.into_iter().chain(exc_headings(functionals)).collect();
    let sections = [
        labelled(&shared(options, functionals, records)),
        table(heading, records.iter().map(row)),
        labelled(&records.iter().flat_map(remarks).collect()),
    ];
    sections.join("\n\n").trim_end().to_owned()
}

fn shared(options: &Options, functionals: &[Functional], records: &[Record]) -> Rows {
    let mut rows: Rows = functionals.iter().flat_map(functional_rows).collect();
    rows.push(("grid", options.grid.to_string()));
    for record in records {
        let mut own = vec![backend_row(&record.outcome.backend)];
        if let Source::Geometry { set, .. } = &record.entry.source {
            own.insert(0, ("density", format!("{}; {}", record.facts.source, record.facts.spin.name())));
            own.insert(0, ("basis", format!("{}, {}", set.name(), record.harmonics())));
        }
        own.retain(|row| !rows.contains(row));
        rows.extend(own);
    }
    rows
}

fn row(record: &Record) -> Vec<String> {
    let balance = &record.outcome.balance;
    let mut row = vec![
        record.entry.name(),
        record.entry.basis().function_count().to_string(),
        balance.nuclear_charge.to_string(),
        format!("{:.6}", balance.trace),
        format!("{:.6}", balance.on_grid),
    ];
    row.extend(record.outcome.energies.exc.iter().map(|exc| format!("{exc:.10}")));
    row
}

/// How a wavefunction was read, and any warnings.
fn remarks(record: &Record) -> Rows {
    let (name, facts) = (record.entry.name(), &record.facts);
    let reading = record.convention().map(|convention| {
        (
            "read",
            format!("{name}: {}, {convention}; {}; {}", record.harmonics(), facts.source, facts.spin.name()),
        )
    });
    let warnings =
        record.outcome.balance.warnings().into_iter().map(|own| ("warning", format!("{name}: {own}")));
    reading.into_iter().chain(warnings).collect()
}
