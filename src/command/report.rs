//! The result, for people and for programs.

use serde_json::json;
use xc_integrate::Harmonics;

use super::options::Options;
use super::problem::Problem;
use super::run::{Outcome, Timing};

pub fn json(options: &Options, problem: &Problem, outcome: &Outcome) -> String {
    let (settings, functional) = (options.settings(), options.functional());
    let mut object = json!({
        "exc": outcome.exc,
        "electrons": outcome.electrons,
        "functional": functional.name(),
        "exact_exchange": functional.exact_exchange().short_range,
        "atoms": problem.molecule.atoms().len(),
        "basis": problem.basis_name,
        "harmonics": harmonics(problem).to_lowercase(),
        "functions": problem.basis.function_count(),
        "restricted": problem.is_restricted(),
        "grid": options.grid.json(),
        "points": outcome.points,
        "tolerance": settings.tolerance_hartree,
        "backend": outcome.backend.backend.to_string(),
        "device": outcome.backend.device,
        "backend_reason": outcome.backend.reason,
        "seconds": {
            "input": problem.seconds,
            "setup": outcome.setup_seconds,
            "first": outcome.build.first_seconds,
            "evaluate": outcome.build.fastest_seconds,
        },
    });
    if let Some(vv10) = outcome.vv10 {
        object["vv10"] = json!(vv10);
    }
    if let Some((gradient, timing)) = &outcome.gradient {
        object["gradient"] = gradient.outer_iter().map(|row| row.to_vec()).collect();
        object["seconds"]["gradient"] = json!(timing.fastest_seconds);
    }
    if let Some(timing) = outcome.kernel {
        object["seconds"]["kernel"] = json!(timing.fastest_seconds);
    }
    format!("{object:#}")
}

pub fn text(options: &Options, problem: &Problem, outcome: &Outcome) -> String {
    let sections = [
        inputs(options, problem, outcome),
        results(options, problem, outcome),
        times(options, problem, outcome),
    ];
    let line = |(label, value): &(&str, String)| format!("{label:<12}{}", printable(value));
    sections.map(|rows| rows.iter().map(line).collect::<Vec<_>>().join("\n")).join("\n\n")
}

type Rows = Vec<(&'static str, String)>;

fn inputs(options: &Options, problem: &Problem, outcome: &Outcome) -> Rows {
    let (functional, backend) = (options.functional(), &outcome.backend);
    let exchange = match functional.exact_exchange().short_range {
        0.0 => String::new(),
        share => format!(", without its {share} of exact exchange"),
    };
    let source =
        options.density.as_ref().map_or("superposed atoms".to_owned(), |path| path.display().to_string());
    let spin = if problem.is_restricted() { "restricted" } else { "unrestricted" };
    vec![
        (
            "molecule",
            format!("{}, {}", options.molecule.display(), counted(problem.molecule.atoms().len(), "atom")),
        ),
        ("functional", format!("{} = {}{exchange}", functional.name(), functional.recipe())),
        (
            "basis",
            format!(
                "{}, {}, {}",
                problem.basis_name,
                counted(problem.basis.function_count(), "function"),
                harmonics(problem)
            ),
        ),
        ("grid", format!("{}, {} points", options.grid, outcome.points)),
        ("density", format!("{source}, {spin}")),
        ("backend", format!("{} ({}): {}", backend.backend, backend.device, backend.reason)),
    ]
}

fn results(options: &Options, problem: &Problem, outcome: &Outcome) -> Rows {
    let tolerance = options.settings().tolerance_hartree;
    let mut rows = vec![
        ("electrons", format!("{:.8}", outcome.electrons)),
        ("Exc", format!("{:.10} hartree (tolerance {tolerance:e})", outcome.exc)),
    ];
    rows.extend(outcome.vv10.map(|vv10| ("", format!("{vv10:.10} of it VV10"))));
    for (label, path) in [("Vxc", &options.vxc), ("response", &options.fxc)] {
        rows.extend(path.iter().map(|path| (label, format!("written to {}", path.display()))));
    }
    if let Some((gradient, _)) = &outcome.gradient {
        rows.push(("gradient", "dExc/dR in hartree/bohr".to_owned()));
        for (index, (atom, row)) in problem.molecule.atoms().iter().zip(gradient.outer_iter()).enumerate() {
            let name = format!("{} {}", index + 1, atom.element);
            rows.push(("", format!("{name:<8}{:16.10}{:16.10}{:16.10}", row[0], row[1], row[2])));
        }
    }
    rows
}

fn times(options: &Options, problem: &Problem, outcome: &Outcome) -> Rows {
    let job = |timing: Timing| match options.repeat.get() {
        1 => seconds(timing.first_seconds),
        count => format!(
            "{} at first, {} at best of {count}",
            seconds(timing.first_seconds),
            seconds(timing.fastest_seconds)
        ),
    };
    let mut rows = vec![
        ("input", seconds(problem.seconds)),
        ("set-up", seconds(outcome.setup_seconds)),
        ("Exc + Vxc", job(outcome.build)),
    ];
    rows.extend(outcome.gradient.iter().map(|(_, timing)| ("gradient", job(*timing))));
    rows.extend(outcome.kernel.map(|timing| ("kernel", job(timing))));
    rows
}

fn harmonics(problem: &Problem) -> &'static str {
    match problem.harmonics {
        Harmonics::Spherical => "spherical",
        Harmonics::Cartesian => "Cartesian",
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn seconds(value: f64) -> String {
    format!("{value:.3} s")
}

/// A file's name must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
