//! Lee, Yang and Parr, Phys. Rev. B 37, 785 (1988).

use crate::functional::density::fermi_coefficient;
use crate::{Expression, Gas};

const A: f64 = 0.04918;
const B: f64 = 0.132;
const C: f64 = 0.2533;
const D: f64 = 0.349;

/// The form without a Laplacian: Miehlich, Savin, Stoll and Preuss, Chem. Phys. Lett. 157, 200 (1989), eq. 2,
/// with each spin's density written as a fraction of the total.
pub(crate) fn correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let ([alpha, beta], total) = (gas.spins, gas.total);
    let [up, down] = gas.shares.map(|share| share / 2.0);
    let length = total.density.cbrt().recip();
    let damping = (1.0 + D * length).recip();
    let delta = length * (C + D * damping);
    let paired = (47.0 - 7.0 * delta) / 18.0 * total.sigma
        - (45.0 - delta) / 18.0 * (alpha.sigma + beta.sigma)
        - (delta - 11.0) / 9.0 * (up * alpha.sigma + down * beta.sigma);
    let unpaired = 4.0 / 3.0 * gas.cross_sigma + up * up * beta.sigma + down * down * alpha.sigma;
    let gradients = (up * down * paired - unpaired) * total.density.pow_ratio(-8, 3);
    let kinetic = 4.0 * up * down * 0.3 * fermi_coefficient().powi(2) * gas.spin_scaling(8);
    -A * damping * (4.0 * up * down + B * (-C * length).exp() * (kinetic + gradients))
}
