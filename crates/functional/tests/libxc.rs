//! Every functional against stored values from Libxc; `data/generate.py` describes them.

mod common;

use common::{functionals, largest, run_every_way, to_second_order};
use xc_integrate_functional::{Channel, Family, Functional, Invariants, Program};

/// The rows of numbers under a heading, among those for one number of spins.
fn stored_rows(spin_count: usize, heading: &str) -> Vec<Vec<f64>> {
    let section = format!("points {spin_count}");
    let lines = include_str!("data/libxc.txt").lines().skip_while(|line| *line != section);
    let rows = lines.skip_while(|line| *line != heading).skip(1);
    rows.map_while(|line| line.split(' ').map(|number| number.parse().ok()).collect()).collect()
}

fn program_in_libxc_variables(functional: &Functional, spin_count: usize) -> Program {
    let [lda, gga, meta_gga] = if spin_count == 1 { [1, 2, 3] } else { [2, 5, 7] };
    let used = match functional.family() {
        Family::Lda => lda,
        Family::Gga => gga,
        Family::MetaGga | Family::Laplacian => meta_gga,
    };
    Program::record(meta_gga, |inputs| {
        let channel = |indices: [usize; 3]| {
            let [density, sigma, tau] = indices.map(|index| inputs[index]);
            Channel { density, sigma, tau, laplacian: tau }
        };
        let invariants = match spin_count {
            1 => Invariants::Restricted(channel([0, 1, 2])),
            _ => Invariants::Unrestricted {
                spins: [[0, 2, 5], [1, 4, 6]].map(channel),
                cross_sigma: inputs[3],
            },
        };
        to_second_order(functional.energy_density_from_invariants(invariants), &inputs[..used])
    })
}

/// Describes each output that is too far from the rows for the three orders.
fn mismatches(mut outputs: &[f64], rows: &[Vec<f64>]) -> Vec<String> {
    let mut found = Vec::new();
    for (order, row) in rows.iter().enumerate() {
        let (noise, expected) = row.split_first().unwrap();
        let allowed = 1e-9 * largest(expected) + 10.0 * noise;
        for (index, (ours, libxc)) in
            outputs.split_off(..expected.len()).unwrap().iter().zip(expected).enumerate()
        {
            let good = if libxc.is_nan() { ours.is_finite() } else { (ours - libxc).abs() <= allowed };
            if !good {
                found.push(format!(
                    "order {order}, component {index}: {ours:e}, not {libxc:e} ± {allowed:.0e}"
                ));
            }
        }
    }
    assert!(outputs.is_empty(), "the reference lacks some outputs");
    found
}

fn check_all(spin_count: usize) {
    let points = stored_rows(spin_count, &format!("points {spin_count}"));
    assert!(points.len() > 10);
    let mut failures = Vec::new();
    for functional in functionals() {
        let rows = stored_rows(spin_count, &format!("functional {functional}"));
        assert_eq!(rows.len(), 3 * points.len(), "rows for {functional}");
        for (way, outputs) in run_every_way(&program_in_libxc_variables(&functional, spin_count), &points) {
            for (point, (outputs, rows)) in outputs.iter().zip(rows.chunks(3)).enumerate() {
                let place = format!("{functional}, {way}, point {point}");
                failures.extend(mismatches(outputs, rows).iter().map(|fault| format!("{place}, {fault}")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn unpolarised_functionals_match_libxc() {
    check_all(1);
}

#[test]
fn polarised_functionals_match_libxc() {
    check_all(2);
}

#[test]
fn gradient_vectors_enter_through_their_dot_products() {
    let [alpha, beta] = [[0.5, 0.25, -0.5, 0.125, 0.75], [0.25, -0.125, 0.25, 0.5, 0.5]];
    let dot = |a: [f64; 5], b: [f64; 5]| (1..4).map(|axis| a[axis] * b[axis]).sum::<f64>();
    let invariants =
        [alpha[0], beta[0], dot(alpha, alpha), dot(alpha, beta), dot(beta, beta), alpha[4], beta[4]];
    let functional: Functional = "r2scan".parse().unwrap();
    let by_invariant = common::evaluate(&program_in_libxc_variables(&functional, 2), &invariants);
    let [energy, rho_a, rho_b, aa, ab, bb, tau_a, tau_b] = *by_invariant.first_chunk().unwrap();
    let mut expected = vec![energy, rho_a];
    expected.extend((1..4).map(|axis| 2.0 * aa * alpha[axis] + ab * beta[axis]));
    expected.extend([tau_a, rho_b]);
    expected.extend((1..4).map(|axis| 2.0 * bb * beta[axis] + ab * alpha[axis]));
    expected.push(tau_b);
    let by_component = common::evaluate(&common::kernel_program(&functional, 2), &[alpha, beta].concat());
    for (index, (ours, expected)) in by_component.iter().zip(expected).enumerate() {
        assert!((ours - expected).abs() < 1e-14, "output {index}: {ours}, not {expected}");
    }
}
