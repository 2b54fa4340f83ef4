//! The report on one geometry.

use xc_integrate::{BackendInfo, ExactExchange, Functional};

use super::Record;
use super::table::{Rows, cells, counted, labelled, table};
use crate::command::options::Options;
use crate::command::problem::Spin;
use crate::command::run::Timing;

pub fn report(options: &Options, functionals: &[Functional], record: &Record) -> String {
    let sections = [
        Some(labelled(&inputs(options, functionals, record))),
        Some(labelled(&results(options, record))),
        (functionals.len() > 1).then(|| comparison(functionals, record)),
        by_atom(functionals, record),
        gradient(record),
        Some(labelled(&times(options, functionals, record))),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn inputs(options: &Options, functionals: &[Functional], record: &Record) -> Rows {
    let Record { entry, facts, outcome } = record;
    let functions = counted(entry.basis().function_count(), "function");
    let mut rows =
        vec![("molecule", format!("{}, {}", entry.name(), counted(entry.molecule().atoms().len(), "atom")))];
    rows.extend(functionals.iter().flat_map(functional_rows));
    rows.push(("basis", format!("{}, {functions}, {}", record.basis_name(), record.harmonics())));
    rows.extend(record.convention().map(|convention| ("convention", convention.to_owned())));
    rows.push(("grid", format!("{}, {} points", options.grid, outcome.points)));
    rows.push(("density", format!("{}; {}", facts.source, facts.spin.name())));
    rows.push(backend_row(&outcome.backend));
    rows.extend((outcome.ranks > 1).then(|| ("ranks", outcome.ranks.to_string())));
    rows
}

pub fn backend_row(backend: &BackendInfo) -> (&'static str, String) {
    ("backend", format!("{} ({}): {}", backend.backend, backend.device, backend.reason))
}

/// What a functional is made of, and what of it is not in Exc.
pub fn functional_rows(functional: &Functional) -> Rows {
    let vv10 = if functional.vv10().is_some() { " + VV10" } else { "" };
    let omega = functional.omega().map(|omega| format!(", omega {omega}")).unwrap_or_default();
    let mut rows =
        vec![("functional", format!("{} = {}{vv10}{omega}", functional.name(), functional.recipe()))];
    let exchange = match functional.exact_exchange() {
        ExactExchange { short_range: 0.0, long_range: 0.0 } => None,
        ExactExchange { short_range, long_range } if short_range == long_range => {
            Some(format!("{} of exact exchange", share(short_range)))
        }
        ExactExchange { short_range, long_range } => Some(format!(
            "{} of short-range and {} of long-range exact exchange",
            share(short_range),
            share(long_range)
        )),
    };
    let second_order = functional.perturbative().map(|_| "second-order correlation".to_owned());
    let dispersion = functional.dispersion().map(|model| format!("{model} dispersion"));
    let left_out: Vec<_> = [exchange, second_order, dispersion].into_iter().flatten().collect();
    rows.extend((!left_out.is_empty()).then(|| ("", format!("not in Exc: {}", left_out.join(", ")))));
    rows.extend(functional.note().map(|note| ("", note)));
    rows
}

/// Without the rounding that a sum of weights leaves.
fn share(fraction: f64) -> f64 {
    (fraction * 1e9).round() / 1e9
}

fn results(options: &Options, record: &Record) -> Rows {
    let (balance, energies) = (&record.outcome.balance, &record.outcome.energies);
    let spins = match (record.facts.spin, energies.spin_electrons) {
        (Spin::Unrestricted, Some([alpha, beta])) => format!(": {alpha:.6} alpha, {beta:.6} beta"),
        _ => String::new(),
    };
    // Adding zero turns −0 into 0.
    let net_charge = (balance.net_charge() * 1e3).round() / 1e3 + 0.0;
    let mut rows = vec![
        ("electrons", format!("{:.8} on the grid{spins}", balance.on_grid)),
        (
            "",
            format!(
                "{:.8} Tr(PS), so the grid is off by {:+.1e}",
                balance.trace,
                balance.on_grid - balance.trace
            ),
        ),
        ("", format!("{:.8} nuclear charge, so the net charge is {net_charge}", balance.nuclear_charge)),
    ];
    rows.extend(balance.warnings().into_iter().map(|warning| ("warning", warning)));
    if let [exc] = energies.exc[..] {
        rows.push((
            "Exc",
            format!("{exc:.10} hartree (tolerance {:e})", options.settings().tolerance_hartree),
        ));
    }
    rows.extend(energies.vv10.map(|vv10| ("", format!("{vv10:.10} of it VV10"))));
    rows.extend(
        options.output.files().map(|(name, path)| ("written", format!("{} (--{name})", path.display()))),
    );
    rows
}

fn comparison(functionals: &[Functional], record: &Record) -> String {
    let exc = &record.outcome.energies.exc;
    let row = |(functional, own): (&Functional, &f64)| {
        vec![functional.name().to_owned(), format!("{own:.10}"), format!("{:+.10}", own - exc[0])]
    };
    table(cells(["functional", "Exc (hartree)", "less the first"]), functionals.iter().zip(exc).map(row))
}

/// A column's heading for each functional.
pub fn exc_headings(functionals: &[Functional]) -> impl Iterator<Item = String> {
    functionals.iter().map(|functional| format!("Exc {}", functional.name()))
}

fn atom_names(record: &Record) -> impl Iterator<Item = String> {
    let atoms = record.entry.molecule().atoms().iter().zip(1..);
    atoms.map(|(atom, number)| format!("{number} {}{}", if atom.is_ghost { "@" } else { "" }, atom.element))
}

fn by_atom(functionals: &[Functional], record: &Record) -> Option<String> {
    let split = record.outcome.by_atom.as_ref()?;
    let row = |(atom, name): (usize, String)| {
        let energies = split.exc.iter().map(|parts| format!("{:.10}", parts[atom]));
        [name, format!("{:.6}", split.electrons[atom])].into_iter().chain(energies).collect()
    };
    let heading = cells(["atom", "electrons"]).into_iter().chain(exc_headings(functionals)).collect();
    Some(table(heading, atom_names(record).enumerate().map(row)))
}

fn gradient(record: &Record) -> Option<String> {
    let (gradient, _) = record.outcome.gradient.as_ref()?;
    let rows = atom_names(record).zip(gradient.outer_iter());
    let rows =
        rows.map(|(name, row)| std::iter::once(name).chain(row.iter().map(|x| format!("{x:.10}"))).collect());
    Some(table(cells(["hartree/bohr", "dExc/dx", "dExc/dy", "dExc/dz"]), rows))
}

fn times(options: &Options, functionals: &[Functional], record: &Record) -> Rows {
    let (outcome, seconds) = (&record.outcome, |value: f64| format!("{value:.3} s"));
    let job = |Timing { first_seconds, fastest_seconds }| match options.repeat.get() {
        1 => seconds(first_seconds),
        count => {
            format!("{} at first, {} at best of {count}", seconds(first_seconds), seconds(fastest_seconds))
        }
    };
    let mut rows = vec![
        ("input", seconds(record.input_seconds())),
        ("set-up", seconds(outcome.setup_seconds)),
        (if functionals.len() == 1 { "Exc + Vxc" } else { "energies" }, job(outcome.build)),
    ];
    rows.extend(outcome.gradient.iter().map(|(_, timing)| ("gradient", job(*timing))));
    rows.extend(outcome.kernel.map(|timing| ("kernel", job(timing))));
    rows
}
