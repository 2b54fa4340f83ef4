//! The uniform electron gas.

use std::f64::consts::PI;

use crate::{Channel, Expression, Gas};

/// Dirac, Proc. Cambridge Philos. Soc. 26, 376 (1930): what the other factors enhance.
pub(crate) fn exchange(total: Channel<'_>) -> Expression<'_> {
    total.density.constant(1.0)
}

/// f(ζ), which runs from 0 to 1 as exchange does between the unpolarised and the fully polarised gas.
fn polarised_fraction<'g>(gas: &Gas<'g>) -> Expression<'g> {
    (gas.spin_scaling(4) - 1.0) / (2f64.cbrt() - 1.0)
}

/// The interpolation in ζ of Vosko, Wilk and Nusair, which Perdew and Wang use too.
fn interpolate<'g>(
    gas: &Gas<'g>,
    [unpolarised, polarised, stiffness]: [Expression<'g>; 3],
) -> Expression<'g> {
    let curvature = 4.0 / (9.0 * (2f64.cbrt() - 1.0)); // f''(0)
    let weak = stiffness / curvature;
    unpolarised
        + polarised_fraction(gas) * (weak + gas.polarisation().powi(4) * (polarised - unpolarised - weak))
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
    interpolate(gas, fits.map(|fit| vwn_fit(gas.total.radius(), fit)))
}

/// Their fit to the random-phase approximation.
pub(crate) fn vwn_rpa<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let fits = [[0.0310907, 13.072, 42.7198, -0.409286], [0.01554535, 20.1231, 101.578, -0.743294]];
    let [unpolarised, polarised] = fits.map(|fit| vwn_fit(gas.total.radius(), fit));
    unpolarised + polarised_fraction(gas) * (polarised - unpolarised)
}

/// Perdew and Wang, Phys. Rev. B 45, 13244 (1992), eq. 10, with the longer constants of Libxc's `LDA_C_PW_MOD`.
pub(super) fn perdew_wang<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let radius = gas.total.radius();
    let fit = |a: f64, alpha: f64, betas: [f64; 4]| {
        let series = radius.sqrt() * radius.sqrt().polynomial(&betas);
        -2.0 * a * (1.0 + alpha * radius) * (2.0 * a * series).recip().ln_1p()
    };
    let unpolarised = fit(0.0310907, 0.2137, [7.5957, 3.5876, 1.6382, 0.49294]);
    let polarised = fit(0.01554535, 0.20548, [14.1189, 6.1977, 3.3662, 0.62517]);
    let stiffness = -fit(0.0168869, 0.11125, [10.357, 3.6231, 0.88026, 0.49671]);
    interpolate(gas, [unpolarised, polarised, stiffness])
}
