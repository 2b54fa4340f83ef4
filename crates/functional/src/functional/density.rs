//! What a functional sees of the density at one point, in atomic units.

use std::f64::consts::PI;

use crate::Expression;

/// The density of one spin, or the total density of a restricted system.
///
/// A field that the functional's [`Family`](crate::Family) does not use may be any constant.
#[derive(Clone, Copy, Debug)]
pub struct SpinDensity<'g> {
    /// ρ, in bohr⁻³.
    pub density: Expression<'g>,
    /// ∇ρ, in bohr⁻⁴.
    pub gradient: [Expression<'g>; 3],
    /// The kinetic energy density τ = ½ Σ |∇ψ|², in hartree·bohr⁻³.
    pub tau: Expression<'g>,
}

impl<'g> SpinDensity<'g> {
    pub(super) fn gradient_dot(&self, other: &Self) -> Expression<'g> {
        let (a, b) = (self.gradient, other.gradient);
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }

    pub(super) fn channel(&self) -> Channel<'g> {
        Channel { density: self.density, sigma: self.gradient_dot(self), tau: self.tau }
    }
}

/// A [`SpinDensity`] without the direction of its gradient.
#[derive(Clone, Copy, Debug)]
pub struct Channel<'g> {
    /// ρ, in bohr⁻³.
    pub density: Expression<'g>,
    /// σ = |∇ρ|², in bohr⁻⁸.
    pub sigma: Expression<'g>,
    /// τ, in hartree·bohr⁻³.
    pub tau: Expression<'g>,
}

/// The variables that Libxc takes, which do not change when space is rotated.
#[derive(Clone, Copy, Debug)]
pub enum Invariants<'g> {
    /// The total density of a closed-shell system.
    Restricted(Channel<'g>),
    /// Two spins.
    Unrestricted {
        /// Alpha and beta.
        spins: [Channel<'g>; 2],
        /// ∇ρα·∇ρβ, in bohr⁻⁸.
        cross_sigma: Expression<'g>,
    },
}

/// The Fermi wave number of the unpolarised uniform gas is this times ρ^(1/3).
pub(crate) fn fermi_coefficient() -> f64 {
    (3.0 * PI * PI).cbrt()
}

/// The formulas here take the channel as a total density, with both spins in it.
impl<'g> Channel<'g> {
    /// The channel with `factor` times as many electrons.
    pub(crate) fn times(self, factor: f64) -> Self {
        Self { density: self.density * factor, sigma: self.sigma * (factor * factor), tau: self.tau * factor }
    }

    /// The Wigner-Seitz radius r_s.
    pub(crate) fn radius(self) -> Expression<'g> {
        (4.0 * PI / 3.0 * self.density).cbrt().recip()
    }

    pub(crate) fn fermi_wave_number(self) -> Expression<'g> {
        fermi_coefficient() * self.density.cbrt()
    }

    /// p = s² = |∇ρ|² / (2 k_F ρ)².
    pub(crate) fn reduced_gradient_squared(self) -> Expression<'g> {
        self.sigma * self.density.pow_ratio(-8, 3) / (2.0 * fermi_coefficient()).powi(2)
    }

    /// τ over that of the unpolarised uniform gas, 0.3 k_F² ρ.
    pub(crate) fn reduced_tau(self) -> Expression<'g> {
        self.tau * self.density.pow_ratio(-5, 3) / (0.3 * fermi_coefficient().powi(2))
    }
}

/// Both spins at a point, as correlation sees them.
///
/// In a restricted gas the polarisation is a constant, so that all its terms fold away.
pub(crate) struct Gas<'g> {
    pub total: Channel<'g>,
    pub spins: [Channel<'g>; 2],
    pub cross_sigma: Expression<'g>,
    /// 1 + ζ and 1 − ζ, each from its own spin's density, so that a small one keeps its digits.
    pub shares: [Expression<'g>; 2],
}

impl<'g> Gas<'g> {
    pub fn restricted(total: Channel<'g>) -> Self {
        let half = total.times(0.5);
        Self { total, spins: [half; 2], cross_sigma: half.sigma, shares: [total.density.constant(1.0); 2] }
    }

    pub fn unrestricted(spins: [Channel<'g>; 2], cross_sigma: Expression<'g>) -> Self {
        let [alpha, beta] = spins;
        let total = Channel {
            density: alpha.density + beta.density,
            sigma: alpha.sigma + beta.sigma + 2.0 * cross_sigma,
            tau: alpha.tau + beta.tau,
        };
        Self { total, spins, cross_sigma, shares: spins.map(|spin| 2.0 * spin.density / total.density) }
    }

    /// ζ = (ρα − ρβ)/ρ.
    pub fn polarisation(&self) -> Expression<'g> {
        (self.shares[0] - self.shares[1]) / 2.0
    }

    /// The mean of (1 ± ζ)^(thirds/3). As in Libxc, 1 ± ζ stops at the machine epsilon.
    pub fn spin_scaling(&self, thirds: i32) -> Expression<'g> {
        let [up, down] = self.shares.map(|share| share.max(f64::EPSILON).pow_ratio(thirds, 3));
        (up + down) / 2.0
    }
}
