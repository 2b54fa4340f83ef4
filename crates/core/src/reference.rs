//! The plain backend: scalar f64 and no screening. It is the oracle for the fast ones, and far slower.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use crate::basis::Shell;
use crate::basis::angular::{DERIVATIVES, Polynomial, SECOND_DERIVATIVE, angular_parts};
use crate::pass::{Adjoint, Backend, Observed, Pass, PassError, PassOutput};
use crate::plan::{Plan, Precision};

/// Runs passes one point at a time, straight from the equations. It counts every tile as an f64 one.
pub struct ReferenceBackend {
    plan: Arc<Plan>,
    functions: Vec<Function>,
}

struct Function {
    atom: usize,
    shell: Shell,
    /// The angular part and its [`DERIVATIVES`].
    angular: [Polynomial; 10],
}

impl Function {
    /// The function's [`DERIVATIVES`] at a displacement from its atom, by the product rule.
    fn derivatives(&self, at: [f64; 3]) -> [f64; 10] {
        let distance_squared: f64 = at.iter().map(|x| x * x).sum();
        let mut radial = [0.0; 3];
        for &(exponent, coefficient) in self.shell.primitives() {
            let value = coefficient * (-exponent * distance_squared).exp();
            (0..3).for_each(|order| radial[order] += (-2.0 * exponent).powi(order as i32) * value);
        }
        let angular = self.angular.each_ref().map(|polynomial| polynomial.value(at));
        std::array::from_fn(|index| {
            radial[0] * angular[index]
                + match *DERIVATIVES[index] {
                    [i] => radial[1] * at[i] * angular[0],
                    [i, j] => {
                        let diagonal = if i == j { angular[0] } else { 0.0 };
                        radial[1] * (diagonal + at[i] * angular[1 + j] + at[j] * angular[1 + i])
                            + radial[2] * at[i] * at[j] * angular[0]
                    }
                    _ => 0.0,
                }
        })
    }
}

impl ReferenceBackend {
    /// Uses the plan's points, and none of its screening.
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut functions = Vec::new();
        for atom in 0..plan.basis.atom_count() {
            for shell in plan.basis.shells_on(atom) {
                for part in angular_parts(shell.angular_momentum(), shell.harmonics()) {
                    let angular = DERIVATIVES.map(|axes| part.derivative(axes));
                    functions.push(Function { atom, shell: shell.clone(), angular });
                }
            }
        }
        Self { plan, functions }
    }

    /// `[derivative][function]` at one point.
    fn collocate(&self, position_bohr: [f64; 3]) -> Array2<f64> {
        let mut phi = Array2::zeros((DERIVATIVES.len(), self.functions.len()));
        for (function, mut column) in self.functions.iter().zip(phi.columns_mut()) {
            let centre = self.plan.molecule.atoms()[function.atom].position_bohr;
            let at = std::array::from_fn(|axis| position_bohr[axis] - centre[axis]);
            column.assign(&ArrayView1::from(&function.derivatives(at)));
        }
        phi
    }

    /// Moving a function's centre along an axis changes it by minus its derivative along that axis.
    fn add_gradient(&self, phi: &Array2<f64>, response: &Array2<f64>, point: usize, output: &mut PassOutput) {
        for (index, function) in self.functions.iter().enumerate() {
            for (axis, [x, y, z]) in SECOND_DERIVATIVE.into_iter().enumerate() {
                let moved = Array1::from_iter([1 + axis, x, y, z].map(|derivative| phi[[derivative, index]]));
                let term = -2.0 * moved.dot(&response.column(index));
                output.atom_gradient[function.atom][axis] += term;
                output.point_gradient[[axis, point]] += term;
            }
        }
    }
}

/// ρ, ∇ρ and τ, from the 4 x 4 matrix `(φ, ∇φ) P (φ, ∇φ)ᵀ`.
fn variables(pairs: &Array2<f64>) -> [f64; 5] {
    let tau = 0.5 * (1..4).map(|axis| pairs[[axis, axis]]).sum::<f64>();
    [pairs[[0, 0]], 2.0 * pairs[[0, 1]], 2.0 * pairs[[0, 2]], 2.0 * pairs[[0, 3]], tau]
}

/// The adjoint of [`variables`]: the 4 x 4 matrix C with `V = (φ, ∇φ)ᵀ C (φ, ∇φ)`.
fn coupling(potential: &[f64]) -> Array2<f64> {
    let part = |index: usize| potential.get(index).copied().unwrap_or(0.0);
    Array2::from_shape_fn((4, 4), |place| match place {
        (0, index) | (index, 0) => part(index),
        (row, column) if row == column => 0.5 * part(4),
        _ => 0.0,
    })
}

impl Backend for ReferenceBackend {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        let (plan, signature, program) = (&*self.plan, pass.pointwise.signature(), pass.pointwise.program());
        let mut output = PassOutput::zeros(plan, pass);
        output.matrices = vec![Array2::zeros([self.functions.len(); 2]); pass.output_matrix_count()];
        let mut electrons = Array2::<f64>::zeros((plan.batches.len(), pass.matrices.len()));
        let (mut inputs, mut outputs) = (vec![0.0; program.input_count()], vec![0.0; program.output_count()]);
        for (index, point) in plan.points.iter().enumerate() {
            let phi = self.collocate(point.position_bohr) * f64::from(pass.includes(Precision::Double));
            let first_order = phi.slice(s![..4, ..]);
            let contracted: Vec<_> =
                pass.matrices.iter().map(|matrix| first_order.dot(&matrix.view())).collect();
            (0..signature.arrays_in)
                .for_each(|array| inputs[array] = pass.arrays[array * plan.points.len() + index]);
            for set in 0..pass.set_count() {
                for own in 0..signature.matrices {
                    let matrix = set * signature.matrices + own;
                    let values = variables(&contracted[matrix].dot(&first_order.t()));
                    inputs[signature.variables_of(own)]
                        .copy_from_slice(&values[..signature.variables.count()]);
                    electrons[[index / plan.shape.batch_points, matrix]] += (point.weight * values[0]).abs();
                }
                program.evaluate(&inputs, &mut outputs);
                let (sums, arrays) =
                    outputs[..signature.sums + signature.arrays_out].split_at(signature.sums);
                output.sums.row_mut(set).scaled_add(point.weight, &ArrayView1::from(sums));
                output.arrays.slice_mut(s![set, .., index]).assign(&ArrayView1::from(arrays));
                for own in 0..signature.potentials {
                    let coupling = coupling(&outputs[signature.potential(own)]) * point.weight;
                    let target = set * signature.potentials + own;
                    match pass.adjoint {
                        Adjoint::Matrices => {
                            output.matrices[target] += &first_order.t().dot(&coupling.dot(&first_order))
                        }
                        Adjoint::Gradient => {
                            self.add_gradient(&phi, &coupling.dot(&contracted[target]), index, &mut output)
                        }
                    }
                }
            }
        }
        let emptiest =
            |counts: ArrayView1<f64>| Observed::new(pass, counts.iter().copied(), [].into_iter()).electrons;
        output.batch_electrons = electrons.axis_iter(Axis(0)).map(emptiest).collect();
        Ok(output)
    }
}
