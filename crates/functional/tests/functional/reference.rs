//! The stored values from Libxc, which `data/generate.py` describes, and how to compare with them.

use xc_integrate_functional::{Channel, Expression, Family, Functional, Invariants};

pub const STORED: &str = include_str!("../data/libxc.txt");

/// The points for one number of spins, and Libxc's values at them.
pub struct Reference {
    pub points: Vec<Vec<f64>>,
    pub cases: Vec<Case>,
}

/// The values of one of Libxc's functionals.
pub struct Case {
    pub number: u32,
    pub omega: Option<f64>,
    pub name: &'static str,
    /// For each point and order: Libxc's noise, then its values.
    pub rows: Vec<Vec<f64>>,
}

impl Reference {
    pub fn load(spin_count: usize) -> Self {
        let rows = |text: &str| -> Vec<Vec<f64>> {
            text.lines()
                .skip(1)
                .map(|line| line.split(' ').map(|word| word.parse().unwrap()).collect())
                .collect()
        };
        let mut blocks = STORED.split("\npoints ").nth(spin_count).unwrap().split("\nvalues ");
        let points = rows(blocks.next().unwrap());
        let cases = blocks.map(|block| {
            let heading: Vec<_> = block.lines().next().unwrap().split(' ').collect();
            let omega = Some(heading[1].parse().unwrap()).filter(|omega| *omega > 0.0);
            Case { number: heading[0].parse().unwrap(), omega, name: heading[2], rows: rows(block) }
        });
        Self { points, cases: cases.collect() }
    }
}

impl Case {
    pub fn functional(&self) -> Functional {
        Functional::from_libxc(&[(1.0, self.number)], self.omega).unwrap()
    }

    /// Describes each point's first output that is further from Libxc's than 1e-9 of its order's largest, plus
    /// ten times Libxc's noise.
    pub fn mismatches(&self, outputs: &[Vec<f64>]) -> Vec<String> {
        assert_eq!(self.rows.len(), 3 * outputs.len(), "rows for {}", self.name);
        let mismatch = |(point, (outputs, rows)): (usize, (&Vec<f64>, &[Vec<f64>]))| {
            let expected: Vec<_> = rows.iter().flat_map(|row| with_allowance(row)).collect();
            assert_eq!(outputs.len(), expected.len(), "outputs of {}", self.name);
            outputs.iter().zip(expected).enumerate().find_map(|(index, (ours, (libxc, allowed)))| {
                let good = if libxc.is_nan() { ours.is_finite() } else { (ours - libxc).abs() <= allowed };
                let place = format!("{}, point {point}, output {index}", self.name);
                (!good).then(|| format!("{place}: {ours:e}, not {libxc:e} ± {allowed:.0e}"))
            })
        };
        outputs.iter().zip(self.rows.chunks(3)).enumerate().filter_map(mismatch).collect()
    }
}

fn with_allowance(row: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let (noise, values) = row.split_first().unwrap();
    let allowed = 1e-9 * values.iter().fold(0.0, |largest, value| value.abs().max(largest)) + 10.0 * noise;
    values.iter().map(move |&value| (value, allowed))
}

/// The value, the gradient and the Hessian's upper triangle by rows.
pub fn to_second_order<'g>(value: Expression<'g>, variables: &[Expression<'g>]) -> Vec<Expression<'g>> {
    let gradient = value.gradient(variables);
    let hessian = gradient.iter().enumerate().flat_map(|(row, slope)| slope.gradient(&variables[row..]));
    [vec![value], gradient.clone(), hessian.collect()].concat()
}

/// What is stored for a functional, from the variables of a stored point.
pub fn stored_outputs<'g>(functional: &Functional, point: &[Expression<'g>]) -> Vec<Expression<'g>> {
    let channel = |indices: [usize; 4]| {
        let [density, sigma, tau, laplacian] = indices.map(|index| point[index]);
        Channel { density, sigma, tau, laplacian }
    };
    let (invariants, [lda, gga, meta_gga, all]) = match point.len() {
        4 => (Invariants::Restricted(channel([0, 1, 2, 3])), [1, 2, 3, 4]),
        _ => {
            let spins = [[0, 2, 5, 7], [1, 4, 6, 8]].map(channel);
            (Invariants::Unrestricted { spins, cross_sigma: point[3] }, [2, 5, 7, 9])
        }
    };
    let used = match functional.family() {
        Family::Lda => lda,
        Family::Gga => gga,
        Family::MetaGga => meta_gga,
        Family::Laplacian => all,
    };
    to_second_order(functional.energy_density_from_invariants(invariants), &point[..used])
}
