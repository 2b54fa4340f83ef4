//! The stored one- and two-electron integrals, which stand in for an integral library.

use nalgebra::DMatrix;

pub struct Integrals {
    /// The energy that PySCF converges to, in hartree.
    pub pyscf_energy: f64,
    pub nuclear_repulsion: f64,
    pub overlap: DMatrix<f64>,
    pub core_hamiltonian: DMatrix<f64>,
    /// Each `(ij|kl)` that is not zero, under all its orders of indices.
    repulsion: Vec<([usize; 4], f64)>,
}

impl Integrals {
    /// Each line of the file is a name, the indices of one of a set of equal elements, and their value.
    pub fn read(functions: usize) -> Result<Self, Box<dyn std::error::Error>> {
        let (mut overlap, mut core_hamiltonian) =
            (DMatrix::zeros(functions, functions), DMatrix::zeros(functions, functions));
        let (mut pyscf_energy, mut nuclear_repulsion, mut repulsion) = (0.0, 0.0, Vec::new());
        for line in include_str!("integrals.txt").lines() {
            let words: Vec<_> = line.split(' ').collect();
            let [name, indices @ .., value] = &words[..] else { return Err(line.into()) };
            let indices = indices.iter().map(|index| index.parse()).collect::<Result<Vec<usize>, _>>()?;
            let value = value.parse()?;
            match (*name, &indices[..]) {
                ("energy", []) => pyscf_energy = value,
                ("nuclei", []) => nuclear_repulsion = value,
                ("s", &[i, j]) => overlap[(i, j)] = value,
                ("h", &[i, j]) => core_hamiltonian[(i, j)] = value,
                ("v", &[i, j, k, l]) => repulsion.extend(orders(i, j, k, l).map(|indices| (indices, value))),
                _ => return Err(line.into()),
            }
        }
        overlap.fill_upper_triangle_with_lower_triangle();
        core_hamiltonian.fill_upper_triangle_with_lower_triangle();
        Ok(Self { pyscf_energy, nuclear_repulsion, overlap, core_hamiltonian, repulsion })
    }

    /// `J − fraction K/2` for a total density.
    pub fn coulomb_and_exchange(&self, density: &DMatrix<f64>, exchange_fraction: f64) -> DMatrix<f64> {
        let mut matrix = density * 0.0;
        for &([i, j, k, l], value) in &self.repulsion {
            matrix[(i, j)] += value * density[(k, l)];
            matrix[(i, k)] -= value * density[(j, l)] * exchange_fraction / 2.0;
        }
        matrix
    }
}

fn orders(i: usize, j: usize, k: usize, l: usize) -> impl Iterator<Item = [usize; 4]> {
    let within_pairs = [[i, j, k, l], [j, i, k, l], [i, j, l, k], [j, i, l, k]].into_iter();
    let all = within_pairs.flat_map(|[i, j, k, l]| [[i, j, k, l], [k, l, i, j]]);
    all.collect::<std::collections::BTreeSet<_>>().into_iter()
}
