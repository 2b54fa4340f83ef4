//! The results as one JSON object.

use serde_json::{Value, json};
use xc_integrate::Functional;

use super::Record;
use crate::command::options::Options;
use crate::command::problem::Spin;

pub fn document(options: &Options, functionals: &[Functional], records: &[Record]) -> String {
    let mut objects: Vec<_> = records.iter().map(|record| object(options, functionals, record)).collect();
    let document =
        if options.input.is_batch() { json!({ "results": objects }) } else { objects.swap_remove(0) };
    format!("{document:#}")
}

/// The keys of the first functional stand at the top too, so that a reader of one result need not look further.
fn object(options: &Options, functionals: &[Functional], record: &Record) -> Value {
    let Record { entry, facts, outcome } = record;
    let each: Vec<_> =
        functionals.iter().enumerate().map(|(place, own)| energy(own, place, record)).collect();
    let mut object = each[0].clone();
    merge(
        &mut object,
        json!({
            "functionals": (each.len() > 1).then_some(each),
            "electrons": outcome.balance.on_grid,
            "spin_electrons": outcome.energies.spin_electrons,
            "electrons_by_atom": outcome.by_atom.as_ref().map(|split| split.electrons.to_vec()),
            "trace": outcome.balance.trace,
            "nuclear_charge": outcome.balance.nuclear_charge,
            "warnings": outcome.balance.warnings(),
            "gradient": outcome.gradient.as_ref().map(|(rows, _)| rows.outer_iter().map(|row| row.to_vec()).collect::<Value>()),
            "file": entry.path.to_string_lossy(),
            "frame": entry.frame,
            "atoms": entry.molecule().atoms().len(),
            "basis": record.basis_name(),
            "harmonics": record.harmonics().to_lowercase(),
            "functions": entry.basis().function_count(),
            "convention": record.convention(),
            "density": facts.source,
            "restricted": facts.spin == Spin::Restricted,
            "grid": options.grid.json(),
            "points": outcome.points,
            "ranks": outcome.ranks,
            "tolerance": options.settings().tolerance_hartree,
            "backend": outcome.backend.backend.to_string(),
            "device": outcome.backend.device,
            "backend_reason": outcome.backend.reason,
            "seconds": seconds(record),
        }),
    );
    object
}

fn energy(functional: &Functional, place: usize, record: &Record) -> Value {
    let (outcome, exchange) = (&record.outcome, functional.exact_exchange());
    let mut object = json!({ "exc": outcome.energies.exc[place], "functional": functional.name() });
    merge(
        &mut object,
        json!({
            "vv10": outcome.energies.vv10,
            "exc_by_atom": outcome.by_atom.as_ref().map(|split| split.exc[place].to_vec()),
            "exact_exchange": exchange.short_range,
            "long_range_exact_exchange": functional.omega().map(|_| exchange.long_range),
            "omega": functional.omega(),
        }),
    );
    object
}

fn seconds(record: &Record) -> Value {
    let outcome = &record.outcome;
    let mut object = json!({ "input": record.input_seconds(), "setup": outcome.setup_seconds });
    merge(
        &mut object,
        json!({
            "first": outcome.build.first_seconds,
            "evaluate": outcome.build.fastest_seconds,
            "gradient": outcome.gradient.as_ref().map(|(_, timing)| timing.fastest_seconds),
            "kernel": outcome.kernel.map(|timing| timing.fastest_seconds),
        }),
    );
    object
}

/// Adds the keys that have a value.
fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more.into_iter().filter(|(_, value)| !value.is_null()));
    }
}
