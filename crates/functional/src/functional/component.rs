//! One exchange or correlation formula, and the screening that Libxc 7 puts around it.

use std::f64::consts::PI;

use super::Family;
use super::density::{Channel, Gas, Invariants};
use crate::Expression;

/// The density threshold of most components, in bohr⁻³.
pub(crate) const USUAL_THRESHOLD: f64 = 1e-15;
const TAU_FLOOR: f64 = 1e-20;

#[derive(Debug)]
pub(crate) enum Formula {
    /// The factor on local exchange for an unpolarised density. Spin scaling gives the rest.
    Exchange(for<'g> fn(Channel<'g>) -> Expression<'g>),
    /// The energy per electron.
    Correlation(for<'g> fn(&Gas<'g>) -> Expression<'g>),
}

#[derive(Debug)]
pub(crate) struct Component {
    pub libxc_name: &'static str,
    pub family: Family,
    /// A total density below this has no energy, and a spin's density is raised to it.
    pub threshold: f64,
    pub formula: Formula,
}

impl Component {
    pub fn energy_density<'g>(&self, invariants: Invariants<'g>) -> Expression<'g> {
        let (density, energy) = match invariants {
            Invariants::Restricted(total) => (total.density, self.restricted(total)),
            Invariants::Unrestricted { spins, cross_sigma } => {
                let density = spins[0].density + spins[1].density;
                let gas = self.clamp_spins(spins, cross_sigma);
                let energy = self.unrestricted(&gas);
                // Libxc gives the energy per electron of the raised density, to be multiplied by the true one.
                (density, energy.evaluated_as(energy * (density / gas.total.density)))
            }
        };
        density.less_than(self.threshold).select(0.0, energy)
    }

    fn clamp<'g>(&self, channel: Channel<'g>, density_floor: f64) -> Channel<'g> {
        let (density, tau) = (channel.density.raised_to(density_floor), channel.tau.raised_to(TAU_FLOOR));
        let mut sigma = channel.sigma.max(self.threshold.powf(8.0 / 3.0));
        if self.family == Family::MetaGga {
            // The von Weizsäcker bound, τ ≥ σ/8ρ.
            sigma = sigma.min(8.0 * density * tau);
        }
        Channel { density, sigma: channel.sigma.evaluated_as(sigma), tau }
    }

    fn clamp_spins<'g>(&self, spins: [Channel<'g>; 2], cross_sigma: Expression<'g>) -> Gas<'g> {
        let spins = spins.map(|spin| self.clamp(spin, self.threshold));
        // Neither the sum nor the difference of the two gradients can have a negative square.
        let limit = (spins[0].sigma + spins[1].sigma) / 2.0;
        Gas::unrestricted(spins, cross_sigma.evaluated_as(cross_sigma.max(-limit).min(limit)))
    }

    fn restricted<'g>(&self, total: Channel<'g>) -> Expression<'g> {
        // Whatever this floor changes is screened out, so components can share it, and with it their roots.
        let total = self.clamp(total, self.threshold.min(USUAL_THRESHOLD));
        match self.formula {
            Formula::Exchange(enhancement) => self.exchange(total, enhancement(total)),
            Formula::Correlation(per_electron) => total.density * per_electron(&Gas::restricted(total)),
        }
    }

    fn unrestricted<'g>(&self, gas: &Gas<'g>) -> Expression<'g> {
        match self.formula {
            // Oliver and Perdew, Phys. Rev. A 20, 397 (1979): E[ρα, ρβ] = (E[2ρα] + E[2ρβ])/2.
            Formula::Exchange(enhancement) => {
                let doubled = gas.spins.map(|spin| spin.times(2.0));
                let [alpha, beta] = doubled.map(|total| self.exchange(total, enhancement(total)));
                (alpha + beta) / 2.0
            }
            Formula::Correlation(per_electron) => gas.total.density * per_electron(gas),
        }
    }

    /// Exchange of an unpolarised density; none if each spin is at or below the threshold.
    fn exchange<'g>(&self, total: Channel<'g>, enhancement: Expression<'g>) -> Expression<'g> {
        let local = -0.75 / PI * total.fermi_wave_number() * total.density;
        total.density.less_than(2.0 * self.threshold.next_up()).select(0.0, local * enhancement)
    }
}
