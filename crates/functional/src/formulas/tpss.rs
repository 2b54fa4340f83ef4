//! TPSS: Tao, Perdew, Staroverov and Scuseria, Phys. Rev. Lett. 91, 146401 (2003).
//! revTPSS: Perdew, Ruzsinszky, Csonka, Constantin and Sun, Phys. Rev. Lett. 103, 026403 (2009).

use super::pbe::{self, KAPPA, bounded_enhancement};
use crate::{Channel, Expression, Gas};

/// The gradient expansion's coefficient for exchange.
const MU: f64 = 10.0 / 81.0;

pub(crate) struct Tpss {
    c: f64,
    e: f64,
    mu: f64,
    /// The power of z beside `c`.
    power: i32,
    /// C(ζ, 0), in powers of ζ².
    spin_series: [f64; 4],
    gga: for<'g> fn(&Gas<'g>) -> Expression<'g>,
}

impl Tpss {
    pub const ORIGINAL: Self = Self {
        c: 1.59096,
        e: 1.537,
        mu: 0.21951,
        power: 2,
        spin_series: [0.53, 0.87, 0.5, 2.26],
        gga: |gas| pbe::correlation(gas, pbe::BETA),
    };
    pub const REVISED: Self = Self {
        c: 2.35203946,
        e: 2.16769874,
        mu: 0.14,
        power: 3,
        spin_series: [0.59, 0.9269, 0.6225, 2.154],
        gga: pbe::varying_beta_correlation,
    };

    /// Equations 5 to 10.
    pub fn exchange<'g>(&self, total: Channel<'g>) -> Expression<'g> {
        let (p, z) = (total.reduced_gradient_squared(), total.weizsaecker_fraction());
        let alpha = total.reduced_pauli_tau();
        let q = 0.45 * (alpha - 1.0) / (1.0 + 0.4 * alpha * (alpha - 1.0)).sqrt() + 2.0 / 3.0 * p;
        // With p outside the root, the derivatives stay smooth as the gradient vanishes.
        let mean = p * ((1.0 + total.reduced_tau().powi(-2)) / 2.0).sqrt();
        let damping = (1.0 + self.e.sqrt() * p).recip();
        let [q, mean, damped_p] = [q, mean, p].map(|value| value * damping);
        let lowest = (MU + self.c * z.powi(self.power) * (1.0 + z * z).powi(-2)) * p
            + 0.72 * self.e.sqrt() * MU * z * z;
        let x = lowest * damping * damping
            + q * (146.0 / 2025.0 * q - 73.0 / 405.0 * mean)
            + damped_p * damped_p * (MU * MU / KAPPA + self.e * self.mu * p);
        bounded_enhancement(x, KAPPA)
    }

    /// Equations 11 and 12.
    pub fn correlation<'g>(&self, gas: &Gas<'g>) -> Expression<'g> {
        let (whole, z) = ((self.gga)(gas), gas.total.weizsaecker_fraction());
        // The margin keeps a single orbital, where z is 1 but for rounding, off the kink.
        let z = z.greater_than(1.0 + 1e-12).select(1.0, z);
        let [alpha, beta] = [0, 1].map(|index| {
            let spin = gas.spins[index];
            gas.shares[index] / 2.0
                * gas.is_empty(spin).select(whole, (self.gga)(&gas.alone(spin)).max(whole))
        });
        let c = self.spin_coefficient(gas);
        let revised = whole + z * z * (c * whole - (1.0 + c) * (alpha + beta));
        revised * (1.0 + 2.8 * revised * z.powi(3))
    }

    /// C(ζ, ξ), eqs. 13 and 14. As in Libxc, it is C(1, 0) within 1e-12 of full polarisation.
    fn spin_coefficient<'g>(&self, gas: &Gas<'g>) -> Expression<'g> {
        let ([up, down], [alpha, beta]) = (gas.shares, gas.spins);
        // |ρ ∇ζ|².
        let sigma = down * down * alpha.sigma - 2.0 * up * down * gas.cross_sigma + up * up * beta.sigma;
        let xi_squared = Channel { sigma, ..gas.total }.reduced_gradient_squared();
        // Where τ is below its bound, the clamps on σ can make ξ² negative. The floor keeps C from its pole.
        let damping = (1.0 + xi_squared * gas.spin_scaling(-4)).max(0.5).powi(-4);
        let c = gas.polarisation().powi(2).polynomial(&self.spin_series) * damping;
        up.min(down).greater_than(1e-12).select(c, self.spin_series.iter().sum::<f64>())
    }
}
