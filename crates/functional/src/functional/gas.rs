//! Both spins at a point, screened as in Libxc 7.

use super::{Channel, Family, Invariants};
use crate::{Condition, Expression};

/// The density threshold of most formulas, in bohr⁻³.
pub(crate) const USUAL_THRESHOLD: f64 = 1e-15;
const TAU_FLOOR: f64 = 1e-20;

/// What a formula sees at a point: both spins, with ρ, σ and τ positive.
///
/// For a closed shell the spins are the same expressions and the polarisation is the constant zero, so a
/// formula is written once, for two spins, and costs no more for that.
#[derive(Clone, Copy, Debug)]
pub struct Gas<'g> {
    /// Both spins together.
    pub total: Channel<'g>,
    /// Alpha and beta.
    pub spins: [Channel<'g>; 2],
    /// ∇ρα·∇ρβ, in bohr⁻⁸.
    pub cross_sigma: Expression<'g>,
    /// 1 + ζ and 1 − ζ, each from its own spin's density, so that a small one keeps its digits.
    pub(crate) shares: [Expression<'g>; 2],
    threshold: f64,
}

/// What keeps a formula's inputs physical.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub family: Family,
    /// A total density below this has no energy, and a spin's density is raised to it.
    pub threshold: f64,
}

impl Screen {
    /// The energy per volume that `formula` gives for the clamped density.
    pub fn apply<'g>(
        self,
        invariants: Invariants<'g>,
        formula: impl Fn(&Gas<'g>) -> Expression<'g>,
    ) -> Expression<'g> {
        let (density, energy) = match invariants {
            Invariants::Restricted(total) => (total.density, formula(&self.restricted(total))),
            Invariants::Unrestricted { spins, cross_sigma } => {
                let density = spins[0].density + spins[1].density;
                let gas = self.unrestricted(spins, cross_sigma);
                let energy = formula(&gas);
                // Libxc gives the energy per electron of the raised density, to be multiplied by the true one.
                (density, energy.evaluated_as(energy * (density / gas.total.density)))
            }
        };
        density.less_than(self.threshold).select(0.0, energy)
    }

    fn clamp(self, channel: Channel<'_>, density_floor: f64) -> Channel<'_> {
        let (density, tau) = (channel.density.raised_to(density_floor), channel.tau.raised_to(TAU_FLOOR));
        let mut sigma = channel.sigma.max(self.threshold.powf(8.0 / 3.0));
        if self.family == Family::MetaGga {
            // The von Weizsäcker bound, τ ≥ σ/8ρ.
            sigma = sigma.min(8.0 * density * tau);
        }
        Channel { density, sigma: channel.sigma.evaluated_as(sigma), tau, ..channel }
    }

    fn restricted(self, total: Channel<'_>) -> Gas<'_> {
        // Whatever this floor changes is screened out, so formulas can share it, and with it their roots.
        let total = self.clamp(total, self.threshold.min(USUAL_THRESHOLD));
        let (half, one) = (total.times(0.5), total.density.constant(1.0));
        Gas { total, spins: [half; 2], cross_sigma: half.sigma, shares: [one; 2], threshold: self.threshold }
    }

    fn unrestricted<'g>(self, spins: [Channel<'g>; 2], cross_sigma: Expression<'g>) -> Gas<'g> {
        let spins @ [alpha, beta] = spins.map(|spin| self.clamp(spin, self.threshold));
        // Neither the sum nor the difference of the two gradients can have a negative square.
        let limit = (alpha.sigma + beta.sigma) / 2.0;
        let cross_sigma = cross_sigma.evaluated_as(cross_sigma.max(-limit).min(limit));
        let total = Channel {
            density: alpha.density + beta.density,
            sigma: alpha.sigma + beta.sigma + 2.0 * cross_sigma,
            tau: alpha.tau + beta.tau,
            laplacian: alpha.laplacian + beta.laplacian,
        };
        let shares = spins.map(|spin| 2.0 * spin.density / total.density);
        Gas { total, spins, cross_sigma, shares, threshold: self.threshold }
    }
}

impl<'g> Gas<'g> {
    /// ζ = (ρα − ρβ)/ρ.
    pub fn polarisation(&self) -> Expression<'g> {
        (self.shares[0] - self.shares[1]) / 2.0
    }

    /// The exchange energy per volume, given the factor on local exchange for an unpolarised density.
    ///
    /// Oliver and Perdew, Phys. Rev. A 20, 397 (1979): E(ρα, ρβ) = (E(2ρα) + E(2ρβ))/2.
    pub fn exchange(&self, enhancement: impl Fn(Channel<'g>) -> Expression<'g>) -> Expression<'g> {
        self.sum_over_spins(|spin| {
            let doubled = spin.times(2.0);
            doubled.local_exchange() * enhancement(doubled) / 2.0
        })
    }

    /// One of the spins without the other.
    pub(crate) fn alone(&self, spin: Channel<'g>) -> Self {
        let [zero, two] = [0.0, 2.0].map(|value| spin.density.constant(value));
        Self { total: spin, spins: [spin, spin.times(0.0)], cross_sigma: zero, shares: [two, zero], ..*self }
    }

    /// The same density with another τ for each spin.
    pub(crate) fn with_tau(&self, tau: impl Fn(Channel<'g>) -> Expression<'g>) -> Self {
        let spins = self.spins.map(|spin| Channel { tau: tau(spin), ..spin });
        Self { total: Channel { tau: spins[0].tau + spins[1].tau, ..self.total }, spins, ..*self }
    }

    /// The sum of `term` over the spins that are above the threshold.
    pub(crate) fn sum_over_spins(&self, term: impl Fn(Channel<'g>) -> Expression<'g>) -> Expression<'g> {
        let [alpha, beta] = self.spins.map(|spin| self.is_empty(spin).select(0.0, term(spin)));
        alpha + beta
    }

    /// Whether a spin is at or below the threshold.
    pub(crate) fn is_empty(&self, spin: Channel<'g>) -> Condition<'g> {
        spin.density.less_than(self.threshold.next_up())
    }

    /// The mean of (1 ± ζ)^(thirds/3). As in Libxc, 1 ± ζ stops at the machine epsilon.
    pub(crate) fn spin_scaling(&self, thirds: i32) -> Expression<'g> {
        let [up, down] = self.shares.map(|share| share.max(f64::EPSILON).pow_ratio(thirds, 3));
        (up + down) / 2.0
    }
}
