//! From the variables of one, two or four matrices to those that a functional takes.

use xc_integrate_core::pass::Variables;
use xc_integrate_functional::{Channel, Expression, Invariants};

/// Where the square of a length is below this, its direction counts as unknown and pulls no way.
const LEAST_SQUARE: f64 = 1e-100;

/// One matrix's variables. Those that the pass lacks are zero.
#[derive(Clone, Copy)]
struct Field<'g> {
    density: Expression<'g>,
    gradient: [Expression<'g>; 3],
    tau: Expression<'g>,
    laplacian: Expression<'g>,
}

impl<'g> Field<'g> {
    fn new(values: &[Expression<'g>]) -> Self {
        let value = |index: usize| values.get(index).copied().unwrap_or(values[0].constant(0.0));
        Self { density: value(0), gradient: [1, 2, 3].map(value), tau: value(4), laplacian: value(5) }
    }

    fn channel(self) -> Channel<'g> {
        let Self { density, gradient, tau, laplacian } = self;
        Channel { density, sigma: dot(gradient, gradient), tau, laplacian }
    }
}

/// Takes the variables of each matrix in turn.
pub(super) fn invariants<'g>(kind: Variables, variables: &[Expression<'g>]) -> Invariants<'g> {
    match variables.chunks(kind.count()).map(Field::new).collect::<Vec<_>>()[..] {
        [total] => Invariants::Restricted(total.channel()),
        [alpha, beta] => Invariants::Unrestricted {
            spins: [alpha.channel(), beta.channel()],
            cross_sigma: dot(alpha.gradient, beta.gradient),
        },
        [total, x, y, z] => non_collinear(total, [x, y, z]),
        _ => unreachable!("a density has one, two or four matrices"),
    }
}

/// The density of each spin: along and against the magnetisation, if that is not collinear.
pub(super) fn densities<'g>(kind: Variables, variables: &[Expression<'g>]) -> [Expression<'g>; 2] {
    match invariants(kind, variables) {
        Invariants::Restricted(total) => [total.density / 2.0; 2],
        Invariants::Unrestricted { spins, .. } => spins.map(|spin| spin.density),
    }
}

/// Scalmani and Frisch, J. Chem. Theory Comput. 8, 2193 (2012). τ and ∇²ρ are split in the same way, after
/// Egidi et al., J. Chem. Theory Comput. 13, 2591 (2017).
fn non_collinear<'g>(total: Field<'g>, axes: [Field<'g>; 3]) -> Invariants<'g> {
    let magnetisation = axes.map(|axis| axis.density);
    let length = |vector| dot(vector, vector).max(LEAST_SQUARE).sqrt();
    let signed_length = |vector| dot(vector, magnetisation).less_than(0.0).select(-1.0, 1.0) * length(vector);
    let [x, y, z] = axes.map(|axis| axis.channel().sigma);
    let (total_sigma, spin_sigma) = (total.channel().sigma, x + y + z);
    let mixed_sigma = signed_length(axes.map(|axis| dot(total.gradient, axis.gradient)));
    let channel = |sign: f64| Channel {
        density: (total.density + sign * length(magnetisation)) / 2.0,
        sigma: (total_sigma + spin_sigma) / 4.0 + sign * mixed_sigma / 2.0,
        tau: (total.tau + sign * signed_length(axes.map(|axis| axis.tau))) / 2.0,
        laplacian: (total.laplacian + sign * signed_length(axes.map(|axis| axis.laplacian))) / 2.0,
    };
    Invariants::Unrestricted {
        spins: [1.0, -1.0].map(channel),
        cross_sigma: (total_sigma - spin_sigma) / 4.0,
    }
}

fn dot<'g>(a: [Expression<'g>; 3], b: [Expression<'g>; 3]) -> Expression<'g> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
