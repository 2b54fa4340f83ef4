//! The orders and norms that other programs give their functions.

use std::f64::consts::PI;

use super::angular::monomials;
use super::{Basis, Harmonics, Shell};

/// Molden's order of Cartesian d, f and g functions, each written as its powers of x, y and z.
const MOLDEN_POWERS: [&[usize]; 3] = [
    &[200, 20, 2, 110, 101, 11],
    &[300, 30, 3, 120, 210, 201, 102, 12, 21, 111],
    &[400, 40, 4, 310, 301, 130, 31, 103, 13, 220, 202, 22, 211, 121, 112],
];

/// How a program orders and normalises the functions of a shell.
///
/// In all of them, functions run atom by atom, shells stand as they were listed in [`Basis::new`], the radial
/// part is renormalised, and s, p and spherical functions have norm 1 and no Condon-Shortley phase.
///
/// | | spherical p | spherical, l ≥ 2 | Cartesian, l ≥ 2 | norm 1 |
/// | --- | --- | --- | --- | --- |
/// | `Pyscf` | x, y, z | m = −l to l | xx, xy, xz, yy, yz, zz | the radial part |
/// | `GauXc` | y, z, x | m = −l to l | xx, xy, xz, yy, yz, zz | xx, yy and zz |
/// | `Psi4` | z, x, y | m = 0, 1, −1, 2, −2 | xx, xy, xz, yy, yz, zz | xx, yy and zz |
/// | `Molden` | x, y, z | m = 0, 1, −1, 2, −2 | xx, yy, zz, xy, xz, yz | each function |
/// | `Gaussian` | x, y, z | m = 0, 1, −1, 2, −2 | xx, yy, zz, xy, xz, yz | each function |
///
/// A p shell that is marked Cartesian is always x, y, z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// PySCF's, and this library's own if each atom's shells are listed by rising angular momentum.
    #[default]
    Pyscf,
    /// GauXC's, which is that of the Common Component Architecture (CCA).
    GauXc,
    /// Psi4's.
    Psi4,
    /// The Molden format's. It stops at g, so higher Cartesian shells follow Gaussian.
    Molden,
    /// That of Gaussian's checkpoint files. From g on, Cartesian functions run zzzz, yzzz, yyzz to xxxx.
    Gaussian,
}

/// One of a caller's functions: `scale` times function `index` of the basis.
///
/// So `P[index_i, index_j] = scale_i scale_j P'[i, j]` takes the caller's density matrix in, and
/// `V'[i, j] = scale_i scale_j V[index_i, index_j]` gives a potential matrix back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MappedFunction {
    /// The place in the basis's own order.
    pub index: usize,
    /// The caller's function over the basis's own.
    pub scale: f64,
}

impl Basis {
    /// What each of a caller's functions is in this basis, in the caller's order.
    pub fn function_map(&self, convention: Convention) -> Vec<MappedFunction> {
        let mut map = Vec::with_capacity(self.function_count());
        for (shell, first) in (0..self.atom_count()).flat_map(|atom| self.listed_shells(atom)) {
            let functions = convention.shell_map(shell).into_iter();
            map.extend(
                functions.map(|function| MappedFunction { index: first + function.index, ..function }),
            );
        }
        map
    }
}

impl Convention {
    /// The map of one shell, with indices counted from its first function.
    pub fn shell_map(self, shell: &Shell) -> Vec<MappedFunction> {
        let l = shell.angular_momentum();
        let unscaled = |index| MappedFunction { index, scale: 1.0 };
        match (l, shell.harmonics(), self) {
            (1, Harmonics::Spherical, Self::GauXc) => [1, 2, 0].map(unscaled).into(),
            (1, Harmonics::Spherical, Self::Psi4) => [2, 0, 1].map(unscaled).into(),
            (0 | 1, ..) | (_, _, Self::Pyscf) | (_, Harmonics::Spherical, Self::GauXc) => {
                (0..shell.function_count()).map(unscaled).collect()
            }
            (_, Harmonics::Spherical, _) => {
                let pairs = (1..=l).flat_map(|m| [l + m, l - m]);
                std::iter::once(l).chain(pairs).map(unscaled).collect()
            }
            (_, Harmonics::Cartesian, _) => {
                self.cartesian_order(l).into_iter().map(|powers| self.monomial(powers)).collect()
            }
        }
    }

    fn cartesian_order(self, angular_momentum: usize) -> Vec<[usize; 3]> {
        let mut order: Vec<_> = monomials(angular_momentum).collect();
        match (self, angular_momentum) {
            (Self::Molden, 2..=4) | (Self::Gaussian, 2..=3) => {
                let digits = MOLDEN_POWERS[angular_momentum - 2].iter();
                order = digits.map(|digits| [digits / 100, digits / 10 % 10, digits % 10]).collect();
            }
            (Self::Molden | Self::Gaussian, _) => order.reverse(),
            _ => {}
        }
        order
    }

    fn monomial(self, [x, y, z]: [usize; 3]) -> MappedFunction {
        let of_norm_one =
            if matches!(self, Self::Molden | Self::Gaussian) { [x, y, z] } else { [x + y + z, 0, 0] };
        MappedFunction { index: (y + z) * (y + z + 1) / 2 + z, scale: monomial_norm(of_norm_one).recip() }
    }
}

/// The norm of a Cartesian function whose radial part has norm 1: the root of
/// `4π (2a − 1)!! (2b − 1)!! (2c − 1)!! / (2l + 1)!!` for the powers a, b and c.
pub fn monomial_norm(powers: [usize; 3]) -> f64 {
    let odd_product = |count: usize| (0..count).map(|k| (2 * k + 1) as f64).product::<f64>();
    let numerator: f64 = powers.into_iter().map(odd_product).product();
    (4.0 * PI * numerator / odd_product(powers.iter().sum::<usize>() + 1)).sqrt()
}
