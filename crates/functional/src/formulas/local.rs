//! The uniform electron gas.

use std::f64::consts::PI;

use crate::{Channel, Expression, Gas};

/// f″(0).
const CURVATURE: f64 = 1.709_920_934_161_365_6;

/// f(ζ), which runs from 0 to 1 as exchange does between the unpolarised and the fully polarised gas.
fn polarised_fraction<'g>(gas: &Gas<'g>) -> Expression<'g> {
    (gas.spin_scaling(4) - 1.0) / (2f64.cbrt() - 1.0)
}

/// The interpolation in ζ of Vosko, Wilk and Nusair, which Perdew and Wang use too.
fn interpolate<'g>(
    gas: &Gas<'g>,
    [unpolarised, polarised, stiffness]: [Expression<'g>; 3],
    curvature: f64,
) -> Expression<'g> {
    // In this form the fits that do not count fold away for a closed shell and for one spin alone.
    let fraction = polarised_fraction(gas);
    let strong = fraction * gas.polarisation().powi(4);
    (1.0 - strong) * unpolarised + strong * polarised + (fraction - strong) * stiffness / curvature
}

/// Vosko, Wilk and Nusair, Can. J. Phys. 58, 1200 (1980), eq. 4.4, with parameters `[A, b, c, x₀]`.
fn vwn_fit(radius: Expression<'_>, [a, b, c, x0]: [f64; 4]) -> Expression<'_> {
    let (x, q) = (radius.sqrt(), (4.0 * c - b * b).sqrt());
    let quadratic = radius + b * x + c;
    let weight = b * x0 / (x0 * x0 + b * x0 + c);
    let angle = (q / (2.0 * x + b)).atan();
    let logarithms = (radius / quadratic).ln() - weight * ((x - x0).powi(2) / quadratic).ln();
    a * (logarithms + 2.0 * (b - weight * (b + 2.0 * x0)) / q * angle)
}

/// Their fit to Ceperley and Alder's energies.
pub(crate) fn vwn5<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let fits = [
        [0.0310907, 3.72744, 12.9352, -0.10498],
        [0.01554535, 7.06042, 18.0578, -0.325],
        [-1.0 / (6.0 * PI * PI), 1.13107, 13.0045, -0.0047584],
    ];
    interpolate(gas, fits.map(|fit| vwn_fit(gas.total.radius(), fit)), CURVATURE)
}

/// Their fit to the random-phase approximation.
pub(crate) fn vwn_rpa<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let fits = [[0.0310907, 13.072, 42.7198, -0.409286], [0.01554535, 20.1231, 101.578, -0.743294]];
    let [unpolarised, polarised] = fits.map(|fit| vwn_fit(gas.total.radius(), fit));
    unpolarised + polarised_fraction(gas) * (polarised - unpolarised)
}

/// Perdew and Zunger, Phys. Rev. B 23, 5048 (1981), appendix C.
pub(crate) fn perdew_zunger<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let radius = gas.total.radius();
    let fit = |[a, b, c, d]: [f64; 4], [gamma, beta1, beta2]: [f64; 3]| {
        let dense = (a + c * radius) * radius.ln() + b + d * radius;
        radius.less_than(1.0).select(dense, gamma / (1.0 + beta1 * radius.sqrt() + beta2 * radius))
    };
    let unpolarised = fit([0.0311, -0.048, 0.002, -0.0116], [-0.1423, 1.0529, 0.3334]);
    let polarised = fit([0.01555, -0.0269, 0.0007, -0.0048], [-0.0843, 1.3981, 0.2611]);
    unpolarised + polarised_fraction(gas) * (polarised - unpolarised)
}

/// Perdew and Wang, Phys. Rev. B 45, 13244 (1992), eq. 10.
fn perdew_wang_fit<'g>(gas: &Gas<'g>, amplitudes: [f64; 3], curvature: f64) -> Expression<'g> {
    let radius = gas.total.radius();
    let fit = |a: f64, alpha: f64, betas: [f64; 4]| {
        let series = radius.sqrt() * radius.sqrt().polynomial(&betas);
        -2.0 * a * (1.0 + alpha * radius) * (2.0 * a * series).recip().ln_1p()
    };
    let unpolarised = fit(amplitudes[0], 0.2137, [7.5957, 3.5876, 1.6382, 0.49294]);
    let polarised = fit(amplitudes[1], 0.20548, [14.1189, 6.1977, 3.3662, 0.62517]);
    let stiffness = -fit(amplitudes[2], 0.11125, [10.357, 3.6231, 0.88026, 0.49671]);
    interpolate(gas, [unpolarised, polarised, stiffness], curvature)
}

/// With the constants as the paper prints them.
pub(crate) fn perdew_wang_as_printed<'g>(gas: &Gas<'g>) -> Expression<'g> {
    perdew_wang_fit(gas, [0.031091, 0.015545, 0.016887], 1.709921)
}

/// With the longer constants that PBE and most later functionals use.
pub(crate) fn perdew_wang<'g>(gas: &Gas<'g>) -> Expression<'g> {
    perdew_wang_fit(gas, [0.0310907, 0.01554535, 0.0168869], CURVATURE)
}

/// Correlation per volume, with a factor on each spin's own and one on that between the spins.
///
/// Stoll, Pavlidou and Preuss, Theor. Chim. Acta 49, 143 (1978).
pub(super) fn split_by_spin<'g>(
    gas: &Gas<'g>,
    per_electron: fn(&Gas<'g>) -> Expression<'g>,
    same_spin: impl Fn(Channel<'g>) -> Expression<'g>,
    opposite_spin: Expression<'g>,
) -> Expression<'g> {
    let own = |spin: Channel<'g>| spin.density * per_electron(&gas.alone(spin));
    let between = gas.total.density * per_electron(gas) - gas.sum_over_spins(own);
    gas.sum_over_spins(|spin| own(spin) * same_spin(spin)) + between * opposite_spin
}
