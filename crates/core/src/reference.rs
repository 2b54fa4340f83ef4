//! The plain backend: scalar f64 and no screening. It is the oracle for the fast ones, and far slower.

use std::sync::Arc;

use ndarray::{Array2, ArrayView1, Axis, s};

use crate::basis::Shell;
use crate::basis::angular::{
    DERIVATIVE_COUNT, DERIVATIVES, LAPLACIAN, Polynomial, SECOND_DERIVATIVE, angular_parts,
};
use crate::pass::{Adjoint, Backend, Observed, PairSums, Pairs, Pass, PassError, PassOutput, Site};
use crate::plan::{Plan, Precision};

/// Runs passes one point at a time, straight from the equations. It counts every tile as an f64 one.
pub struct ReferenceBackend {
    plan: Arc<Plan>,
    functions: Vec<Function>,
}

struct Function {
    atom: usize,
    shell: Shell,
    angular: [Polynomial; DERIVATIVE_COUNT],
}

/// The derivatives that the variables are made of: φ, ∇φ and ∇²φ.
const FACTORS: [usize; 5] = [0, 1, 2, 3, LAPLACIAN];

impl Function {
    /// The function's derivatives at a displacement from its atom, by the product rule.
    fn derivatives(&self, at: [f64; 3]) -> [f64; DERIVATIVE_COUNT] {
        let distance_squared: f64 = at.iter().map(|x| x * x).sum();
        let mut radial = [0.0; 4];
        for &(exponent, coefficient) in self.shell.primitives() {
            let value = coefficient * (-exponent * distance_squared).exp();
            (0..4).for_each(|order| radial[order] += (-2.0 * exponent).powi(order as i32) * value);
        }
        let angular = self.angular.each_ref().map(|polynomial| polynomial.value(at));
        // The angular part is homogeneous, so `r·∇` multiplies it by l.
        let count = (2 * self.shell.angular_momentum() + 3) as f64;
        let curvature = distance_squared * radial[2] + count * radial[1];
        let curvature_slope = distance_squared * radial[3] + (count + 2.0) * radial[2];
        std::array::from_fn(|index| {
            radial[0] * angular[index]
                + match (index >= LAPLACIAN, DERIVATIVES[index % LAPLACIAN]) {
                    (false, &[i]) => radial[1] * at[i] * angular[0],
                    (false, &[i, j]) => {
                        let diagonal = if i == j { angular[0] } else { 0.0 };
                        radial[1] * (diagonal + at[i] * angular[1 + j] + at[j] * angular[1 + i])
                            + radial[2] * at[i] * at[j] * angular[0]
                    }
                    (true, &[]) => curvature * angular[0],
                    (true, &[i]) => {
                        at[i] * (curvature_slope * angular[0] + radial[1] * angular[LAPLACIAN])
                            + curvature * angular[1 + i]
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
                    functions.push(Function { atom, shell: shell.clone(), angular: part.derivatives() });
                }
            }
        }
        Self { plan, functions }
    }

    /// `[derivative][function]` at one point.
    fn collocate(&self, position_bohr: [f64; 3]) -> Array2<f64> {
        let mut phi = Array2::zeros((DERIVATIVE_COUNT, self.functions.len()));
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
                let moved =
                    [1 + axis, x, y, z, LAPLACIAN + 1 + axis].map(|derivative| phi[[derivative, index]]);
                let term = -2.0 * ArrayView1::from(&moved).dot(&response.column(index));
                output.atom_gradient[function.atom][axis] += term;
                output.point_gradient[[axis, point]] += term;
            }
        }
    }
}

/// ρ, ∇ρ, τ and ∇²ρ, from the matrix `F P Fᵀ` of the [`FACTORS`] F.
fn variables(pairs: &Array2<f64>) -> [f64; 6] {
    let tau = 0.5 * (1..4).map(|axis| pairs[[axis, axis]]).sum::<f64>();
    let [x, y, z, curvature] = [1, 2, 3, 4].map(|factor| 2.0 * pairs[[0, factor]]);
    [pairs[[0, 0]], x, y, z, tau, curvature + 4.0 * tau]
}

/// The adjoint of [`variables`]: the matrix C with `V = Fᵀ C F`.
fn coupling(potential: &[f64]) -> Array2<f64> {
    let part = |index: usize| potential.get(index).copied().unwrap_or(0.0);
    Array2::from_shape_fn([FACTORS.len(); 2], |place| match place {
        (0, 4) | (4, 0) => part(5),
        (0, index) | (index, 0) => part(index),
        (row, column) if row == column && row < 4 => 0.5 * part(4) + 2.0 * part(5),
        _ => 0.0,
    })
}

fn sums_of(target: &Site, sites: &[Site]) -> PairSums {
    let mut sums = PairSums::default();
    for site in sites {
        let offset = [0, 1, 2].map(|axis| target.position_bohr[axis] - site.position_bohr[axis]);
        let distance_squared: f64 = offset.iter().map(|x| x * x).sum();
        let [own, other] = [target, site].map(|end| end.frequency * distance_squared + end.kappa);
        let term = site.electrons / (own * other * (own + other));
        let [by_own, by_other] = [own, other].map(|g| -term * (1.0 / g + 1.0 / (own + other)));
        sums.value += term;
        sums.by_kappa += by_own;
        sums.by_frequency += by_own * distance_squared;
        let by_distance_squared = by_own * target.frequency + by_other * site.frequency;
        (0..3).for_each(|axis| sums.by_position[axis] += 2.0 * offset[axis] * by_distance_squared);
    }
    sums
}

impl Backend for ReferenceBackend {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        let (plan, signature, program) = (&*self.plan, pass.pointwise.signature(), pass.pointwise.program());
        let mut output = PassOutput::zeros(plan, pass);
        output.matrices = vec![Array2::zeros([self.functions.len(); 2]); pass.output_matrix_count()];
        let mut electrons = Array2::<f64>::zeros((plan.batches.len(), pass.matrices.len()));
        let (mut inputs, mut outputs) = (vec![0.0; program.input_count()], vec![0.0; program.output_count()]);
        pass.progress.begin(plan.points.len())?;
        for (index, point) in plan.points.iter().enumerate() {
            pass.progress.advance(1)?;
            let phi = self.collocate(point.position_bohr) * f64::from(pass.includes(Precision::Double));
            let factors = phi.select(Axis(0), &FACTORS);
            let contracted: Vec<_> = pass.matrices.iter().map(|matrix| factors.dot(&matrix.view())).collect();
            (0..signature.arrays_in)
                .for_each(|array| inputs[array] = pass.arrays[array * plan.points.len() + index]);
            for set in 0..pass.set_count() {
                for own in 0..signature.matrices {
                    let matrix = set * signature.matrices + own;
                    let values = variables(&contracted[matrix].dot(&factors.t()));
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
                            output.matrices[target] += &factors.t().dot(&coupling.dot(&factors))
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

    fn pair_sums(&mut self, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
        pairs.progress.begin(pairs.targets.len())?;
        let sums = |target| pairs.progress.advance(1).map(|()| sums_of(target, pairs.sites));
        pairs.sites[pairs.targets.clone()].iter().map(sums).collect()
    }
}
