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
    /// ∇²ρ, in bohr⁻⁵.
    pub laplacian: Expression<'g>,
}

impl<'g> SpinDensity<'g> {
    pub(super) fn gradient_dot(&self, other: &Self) -> Expression<'g> {
        let (a, b) = (self.gradient, other.gradient);
        a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    }

    pub(super) fn channel(&self) -> Channel<'g> {
        let Self { density, tau, laplacian, .. } = *self;
        Channel { density, sigma: self.gradient_dot(self), tau, laplacian }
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
    /// ∇²ρ, in bohr⁻⁵.
    pub laplacian: Expression<'g>,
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

/// Reduced variables. They take the channel as a total density, with both spins in it.
impl<'g> Channel<'g> {
    /// The channel with `factor` times as many electrons.
    pub fn times(self, factor: f64) -> Self {
        Self {
            density: self.density * factor,
            sigma: self.sigma * (factor * factor),
            tau: self.tau * factor,
            laplacian: self.laplacian * factor,
        }
    }

    /// The Wigner-Seitz radius r_s, in bohr.
    pub fn radius(self) -> Expression<'g> {
        (4.0 * PI / 3.0 * self.density).cbrt().recip()
    }

    /// k_F = (3π²ρ)^(1/3), in bohr⁻¹.
    pub fn fermi_wave_number(self) -> Expression<'g> {
        fermi_coefficient() * self.density.cbrt()
    }

    /// Local exchange per volume: Dirac, Proc. Cambridge Philos. Soc. 26, 376 (1930).
    pub(crate) fn local_exchange(self) -> Expression<'g> {
        -0.75 / PI * self.fermi_wave_number() * self.density
    }

    /// p = s² = |∇ρ|² / (2 k_F ρ)².
    pub fn reduced_gradient_squared(self) -> Expression<'g> {
        self.becke_gradient_squared() / (2.0 * fermi_coefficient()).powi(2)
    }

    /// x² = |∇ρ|² / ρ^(8/3), which is usually taken of one spin.
    pub(crate) fn becke_gradient_squared(self) -> Expression<'g> {
        self.sigma * self.density.pow_ratio(-8, 3)
    }

    /// z = τ_W/τ, which is 1 for a single orbital.
    pub(crate) fn weizsaecker_fraction(self) -> Expression<'g> {
        self.sigma / self.density / self.tau / 8.0
    }

    /// (τ − τ_W) over the τ of the unpolarised uniform gas.
    pub(crate) fn reduced_pauli_tau(self) -> Expression<'g> {
        self.reduced_tau() - 5.0 / 3.0 * self.reduced_gradient_squared()
    }

    /// τ over that of the unpolarised uniform gas, 0.3 k_F² ρ.
    pub fn reduced_tau(self) -> Expression<'g> {
        self.tau * self.density.pow_ratio(-5, 3) / (0.3 * fermi_coefficient().powi(2))
    }
}
