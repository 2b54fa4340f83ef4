//! Every functional against stored values from Libxc, and every name against PySCF's reading of it.

use std::collections::BTreeSet;

use xc_integrate_functional::{Functional, Program};

use crate::common::{evaluate, kernel_program, run_every_way};
use crate::reference::{Reference, STORED, stored_outputs};

fn check_all(spin_count: usize) {
    let Reference { points, cases } = Reference::load(spin_count);
    assert!(points.len() > 10 && cases.len() > 100);
    let mut failures = Vec::new();
    for case in cases {
        let program = Program::record(points[0].len(), |point| stored_outputs(&case.functional(), point));
        for (way, outputs) in run_every_way(&program, &points) {
            failures.extend(case.mismatches(&outputs).iter().map(|fault| format!("{way}, {fault}")));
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
fn libxc_names_and_numbers_agree_and_cover_every_part() {
    let cases = Reference::load(1).cases;
    for case in cases.iter().filter(|case| case.omega.is_none()) {
        assert_eq!(case.name.parse(), Ok(case.functional()), "{}", case.name);
        assert_eq!(case.number.to_string().parse(), Ok(case.functional()), "{}", case.name);
    }
    let recipes: Vec<String> = cases.iter().map(|case| case.functional().recipe()).collect();
    for name in Functional::part_names() {
        let recipe = name.parse::<Functional>().unwrap().recipe();
        assert!(recipes.iter().any(|tested| tested.contains(&recipe)), "{name} has no reference");
    }
}

/// With the tests above, this ties every name to Libxc's values.
#[test]
fn every_name_means_what_it_does_in_pyscf() {
    for name in Functional::names() {
        let row = STORED.lines().find_map(|line| line.strip_prefix(&format!("named {name} "))).expect(name);
        let numbers: Vec<f64> = row.split(' ').map(|word| word.parse().unwrap()).collect();
        let (coefficients, terms) = numbers.split_at(5);
        let terms: Vec<_> = terms.chunks(2).map(|term| (term[0], term[1] as u32)).collect();
        let (ours, pyscf) =
            (name.parse::<Functional>().unwrap(), Functional::from_libxc(&terms, None).unwrap());
        let parts = |functional: &Functional| {
            functional.recipe().split(" + ").map(str::to_owned).collect::<BTreeSet<_>>()
        };
        assert_eq!((parts(&ours), ours.omega()), (parts(&pyscf), pyscf.omega()), "{name}");

        // Two of them are stored under the name of the functional whose VV10 their dispersion replaces.
        let vv10 = if ours.dispersion().is_some() { pyscf.vv10() } else { ours.vv10() };
        let (exact, [b, c]) = (ours.exact_exchange(), vv10.map_or([0.0; 2], |vv10| [vv10.b, vv10.c]));
        assert_eq!(
            [exact.short_range, exact.long_range, ours.omega().unwrap_or(0.0), b, c],
            coefficients,
            "{name}"
        );
    }
}

#[test]
fn gradient_vectors_enter_through_their_dot_products() {
    let [alpha, beta] = [[0.5, 0.25, -0.5, 0.125, 0.75, -1.5], [0.25, -0.125, 0.25, 0.5, 0.5, 0.5]];
    let dot = |a: [f64; 6], b: [f64; 6]| (1..4).map(|axis| a[axis] * b[axis]).sum::<f64>();
    let sigmas = [dot(alpha, alpha), dot(alpha, beta), dot(beta, beta)];
    let invariants = [&[alpha[0], beta[0]], &sigmas[..], &[alpha[4], beta[4], alpha[5], beta[5]]].concat();
    let functional: Functional = "r2scan + r2scan-l".parse().unwrap();
    let by_invariant = evaluate(&Program::record(9, |point| stored_outputs(&functional, point)), &invariants);
    let [energy, rho_a, rho_b, aa, ab, bb, tau_a, tau_b, laplacian_a, laplacian_b] =
        *by_invariant.first_chunk().unwrap();
    let mut expected = vec![energy, rho_a];
    expected.extend((1..4).map(|axis| 2.0 * aa * alpha[axis] + ab * beta[axis]));
    expected.extend([tau_a, laplacian_a, rho_b]);
    expected.extend((1..4).map(|axis| 2.0 * bb * beta[axis] + ab * alpha[axis]));
    expected.extend([tau_b, laplacian_b]);
    let by_component = evaluate(&kernel_program(&functional, 2), &[alpha, beta].concat());
    for (index, (ours, expected)) in by_component.iter().zip(expected).enumerate() {
        assert!((ours - expected).abs() < 1e-14, "output {index}: {ours}, not {expected}");
    }
}
