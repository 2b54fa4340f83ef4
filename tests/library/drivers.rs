//! What an SCF driver may bring: its own points, orbitals, function order, potential or functional.

use std::f64::consts::PI;

use xc_integrate::ndarray::{Array1, Array2, Array3, ArrayD, Axis, Ix2, arr1, s, stack};
use xc_integrate::{Backend, Callback, Convention, Family, Integrator, LibxcPoints, Orbitals, Quadrature};
use xc_integrate_functional::{Channel, Invariants, Program};

use crate::case::{Case, FAMILIES, FAST_BACKENDS, assert_close, assert_near, coarse, functional};

#[test]
fn arrays_keep_the_callers_order_of_points() {
    let case = Case::amino();
    let mut own = case.integrator(&coarse(Backend::Cpu));
    let mut positions: Vec<_> = own.quadrature().positions_bohr().collect();
    let mut weights: Vec<_> = own.quadrature().weights_bohr3().collect();
    positions.reverse();
    weights.reverse();
    let points = Quadrature::new(&positions, &weights).unwrap();
    let mut given =
        Integrator::with_points(&case.molecule, &case.basis, &points, &coarse(Backend::Cpu)).unwrap();
    let weighted = |values: Array3<f64>| values * &arr1(&weights);
    let wanted = own.density_on_grid(Family::MetaGga, &case.density).unwrap().slice_move(s![.., .., ..;-1]);
    let got = weighted(given.density_on_grid(Family::MetaGga, &case.density).unwrap());
    assert_close("variables", &got, &weighted(wanted), 1e-9);
    let electrons = own.exc_vxc(&functional("svwn5"), &case.density).unwrap().spin_electrons;
    assert_close("electrons", &got.slice(s![.., 0, ..]).sum_axis(Axis(1)), &electrons[..], 1e-9);
}

#[test]
fn a_potential_matrix_is_the_adjoint_of_the_density() {
    let (case, mut random) = (Case::amino(), fastrand::Rng::with_seed(5));
    for backend in FAST_BACKENDS {
        let mut integrator = case.integrator(&coarse(backend));
        let weights: Array1<f64> = integrator.quadrature().weights_bohr3().collect();
        for family in [Family::Lda, Family::Gga, Family::MetaGga, Family::Laplacian] {
            let variables = integrator.density_on_grid(family, &case.density).unwrap();
            let potential = variables.map(|_| 0.01 * (random.f64() - 0.5));
            let matrices = integrator.potential_matrices(potential.view()).unwrap();
            let on_grid = (variables * potential * &weights).sum();
            assert_near(
                &format!("{family:?} on the {backend}"),
                (matrices * &case.density).sum(),
                on_grid,
                1e-8,
            );
        }
    }
}

#[test]
fn a_kernel_survives_the_trip_through_the_callers_arrays() {
    let (case, pbe) = (Case::amino(), functional("pbe"));
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let kernel = integrator.kernel(&pbe, &case.density).unwrap();
    let halved = integrator.kernel_on_grid(&kernel).unwrap() / 2.0;
    let density = integrator.density_on_grid(Family::Lda, &case.density).unwrap().remove_axis(Axis(1));
    let given = integrator.kernel_from_grid(halved.view(), density.view()).unwrap();
    let wanted = integrator.contract(&kernel, &case.trial(6)).unwrap() / 2.0;
    assert_close("response", &integrator.contract(&given, &case.trial(6)).unwrap(), &wanted, 1e-9);
}

#[test]
fn orbitals_stand_for_their_matrix() {
    let (case, pbe, mut random) = (Case::water(), functional("pbe"), fastrand::Rng::with_seed(7));
    let coefficients = Array2::from_shape_simple_fn((24, 4), || 0.5 * random.f64());
    let (alpha, beta) = (arr1(&[1.0, 1.0, 0.5, 0.0]), arr1(&[1.0, 0.0, 0.0, 0.0]));
    let matrix = |occupations: &Array1<f64>| (&coefficients * occupations).dot(&coefficients.t());
    let spins = [&alpha, &beta]
        .map(|filled| Orbitals { coefficients: coefficients.view(), occupations: filled.view() });
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let wanted = integrator.exc_vxc(&pbe, stack![Axis(0), matrix(&alpha), matrix(&beta)]).unwrap();
    assert_close("Vxc", &integrator.exc_vxc(&pbe, spins).unwrap().vxc, &wanted.vxc, 1e-9);
}

#[test]
fn matrices_come_and_go_in_the_callers_convention() {
    let (case, pbe) = (Case::water(), functional("pbe"));
    let wanted = case.integrator(&coarse(Backend::Cpu)).exc_vxc(&pbe, &case.density).unwrap();
    // Psi4 has each p shell as z, x, y, and oxygen's d shell as m = 0, 1, −1, 2, −2.
    let order = [0, 1, 2, 5, 3, 4, 8, 6, 7, 11, 12, 10, 13, 9, 14, 15, 18, 16, 17, 19, 20, 23, 21, 22];
    let permuted = |matrix: &ArrayD<f64>| matrix.select(Axis(0), &order).select(Axis(1), &order);
    let mut integrator = case.integrator(&coarse(Backend::Cpu).with_convention(Convention::Psi4));
    assert_eq!(integrator.exc_vxc(&pbe, permuted(&case.density)).unwrap().vxc, permuted(&wanted.vxc));
}

#[test]
fn several_functionals_share_a_pass_and_split_by_atom() {
    let (case, functionals) = (Case::amino(), ["svwn5", "r2scan", "wb97m-v"].map(functional));
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let energies = integrator.energies(&functionals, &case.density).unwrap();
    for (energy, functional) in energies.iter().zip(&functionals) {
        assert_near(
            functional.name(),
            energy.exc,
            integrator.exc_vxc(functional, &case.density).unwrap().exc,
            1e-9,
        );
        assert!(energy.by_atom[0] < 5.0 * energy.by_atom[1], "nitrogen holds most of it");
    }
}

#[test]
fn a_collinear_spin_along_any_axis_gives_the_unrestricted_result() {
    let case = Case::amino();
    let [alpha, beta] =
        [0, 1].map(|spin| case.density.index_axis(Axis(0), spin).into_dimensionality::<Ix2>().unwrap());
    let (total, spin) = (&alpha + &beta, &alpha - &beta);
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    for functional in FAMILIES.map(functional) {
        let wanted = integrator.exc_vxc(&functional, &case.density).unwrap();
        let turned = stack![Axis(0), total, 0.48 * &spin, -0.6 * &spin, 0.64 * &spin];
        assert_near(
            functional.name(),
            integrator.exc_vxc(&functional, turned).unwrap().exc,
            wanted.exc,
            1e-9,
        );

        let restricted = integrator.exc_vxc(&functional, &total).unwrap();
        let zero = 0.0 * &spin;
        let unmagnetised = integrator.exc_vxc(&functional, stack![Axis(0), total, zero, zero, zero]).unwrap();
        assert_close(
            functional.name(),
            &unmagnetised.vxc,
            &stack![Axis(0), restricted.vxc, zero, zero, zero],
            1e-9,
        );
    }
}

/// Dirac's exchange, written out by hand as a driver might.
fn dirac(points: LibxcPoints) {
    for (point, &rho) in points.variables[0].iter().enumerate() {
        let potential = -(3.0 * rho / PI).cbrt();
        (points.energy[point], points.first[0][point]) = (0.75 * potential, potential);
    }
}

#[test]
fn a_callback_gives_its_functionals_energy_and_matrix() {
    let case = Case::water();
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let callback = Callback::new(Family::Lda, |points| {
        dirac(points);
        Ok(())
    });
    let (got, wanted) = (
        integrator.exc_vxc(&callback, &case.density),
        integrator.exc_vxc(&functional("lda_x"), &case.density),
    );
    let (got, wanted) = (got.unwrap(), wanted.unwrap());
    assert_near("Exc", got.exc, wanted.exc, 1e-9);
    assert_close("Vxc", &got.vxc, &wanted.vxc, 1e-9);
}

/// Stands in for Libxc: a built-in functional's derivatives by ρ, σ, ∇²ρ and τ, in Libxc's layout.
fn evaluate_as_libxc(name: &str, points: LibxcPoints) {
    let widths = if points.is_polarised { [2, 3, 2, 2] } else { [1; 4] };
    let starts = [0, 1, 2, 3, 4].map(|group| widths[..group].iter().sum::<usize>());
    let size = starts[4];
    let program = Program::record(size, |x| {
        let channel = |spin: usize| {
            let [density, sigma, laplacian, tau] =
                [0, 1, 2, 3].map(|group| x[starts[group] + spin * (widths[group] - 1)]);
            Channel { density, sigma, tau, laplacian }
        };
        let invariants = match points.is_polarised {
            true => Invariants::Unrestricted { spins: [0, 1].map(channel), cross_sigma: x[3] },
            false => Invariants::Restricted(channel(0)),
        };
        let energy = functional(name).energy_density_from_invariants(invariants);
        let first = energy.gradient(x);
        [vec![energy], first.clone(), first.iter().flat_map(|slope| slope.gradient(x)).collect()].concat()
    });
    let mut values = vec![0.0; program.output_count()];
    let mut outputs: Vec<_> =
        points.first.into_iter().chain(points.second).map(|output| output.iter_mut()).collect();
    let mut inputs = points.variables.map(|input| input.iter().copied().chain(std::iter::repeat(0.0)));
    for energy in points.energy {
        let x: Vec<f64> =
            inputs.iter_mut().zip(widths).flat_map(|(input, width)| input.take(width)).collect();
        program.evaluate(&x, &mut values);
        *energy = values[0] / x[..widths[0]].iter().sum::<f64>();
        let group = |group: usize| starts[group]..starts[group + 1];
        let mut blocks: Vec<Vec<usize>> = (0..4).map(|first| group(first).map(|a| 1 + a).collect()).collect();
        for (first, second) in (0..4).flat_map(|first| (first..4).map(move |second| (first, second))) {
            let pairs =
                group(first).flat_map(|a| group(second).filter(move |&b| b >= a).map(move |b| (a, b)));
            blocks.push(pairs.map(|(a, b)| 1 + size + a * size + b).collect());
        }
        for (block, output) in blocks.iter().zip(&mut outputs) {
            block.iter().zip(output).for_each(|(&place, target)| *target = values[place]);
        }
    }
}

#[test]
fn a_callback_serves_every_job() {
    for (case, name) in [(Case::water(), "pbe"), (Case::amino(), "r2scan"), (Case::water(), "r2scan-l")] {
        let (own, density, trial) = (functional(name), &case.density, case.trial(8));
        let callback = Callback::new(own.family(), |points| {
            evaluate_as_libxc(name, points);
            Ok(())
        });
        let mut integrator = case.integrator(&coarse(Backend::Cpu));
        let [got, wanted] = [(&callback).into(), (&own).into()].map(|integrand: xc_integrate::Integrand| {
            let vxc = integrator.exc_vxc(integrand, density).unwrap().vxc;
            let gradient = integrator.gradient(integrand, density).unwrap().gradient.into_dyn();
            let kernels =
                [integrator.kernel(integrand, density), integrator.triplet_kernel(integrand, density)];
            let responses =
                kernels.iter().flatten().map(|kernel| integrator.contract(kernel, &trial).unwrap());
            [vxc, gradient].into_iter().chain(responses).collect::<Vec<_>>()
        });
        assert_eq!(got.len(), 6 - density.ndim());
        got.iter().zip(&wanted).for_each(|(got, wanted)| assert_close(name, got, wanted, 1e-8));
    }
}
