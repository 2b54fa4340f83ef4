//! Contracted Gaussian basis functions, in PySCF's order and normalisation.

pub mod angular;
pub mod convention;
mod overlap;
mod shell;

use std::ops::Range;

pub use convention::{Convention, MappedFunction};
pub use overlap::Overlap;
pub use shell::{Harmonics, MAX_ANGULAR_MOMENTUM, Shell, ShellError};

/// The most basis functions. One matrix of this size takes 80 GB.
pub const MAX_FUNCTIONS: usize = 100_000;

/// The shells on each atom of a molecule.
///
/// Functions run atom by atom and, in an atom, shell by shell in a stable sort by angular momentum.
/// A basis holds no positions, so one serves every geometry of its molecule.
/// [`Basis::function_map`] relates its functions to those of another program.
#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    shells_by_atom: Vec<Vec<Shell>>,
    /// Each atom's first function, then the number of functions.
    function_starts: Vec<usize>,
    /// For each atom, where the sort put each shell that the caller listed.
    places_by_atom: Vec<Vec<usize>>,
}

impl Basis {
    /// Takes a list of shells for each atom, in the molecule's order. A list may be empty.
    pub fn new(mut shells_by_atom: Vec<Vec<Shell>>) -> Self {
        let mut function_starts = vec![0];
        let mut count = 0;
        let mut places_by_atom = Vec::new();
        for shells in &mut shells_by_atom {
            places_by_atom.push(sorted_places(shells));
            shells.sort_by_key(Shell::angular_momentum);
            count += shells.iter().map(Shell::function_count).sum::<usize>();
            function_starts.push(count);
        }
        Self { shells_by_atom, function_starts, places_by_atom }
    }

    /// The number of atoms that the basis is for.
    pub fn atom_count(&self) -> usize {
        self.shells_by_atom.len()
    }

    /// The number of functions: the size of a density matrix.
    pub fn function_count(&self) -> usize {
        self.function_starts[self.atom_count()]
    }

    /// The shells of one atom.
    pub fn shells_on(&self, atom: usize) -> &[Shell] {
        &self.shells_by_atom[atom]
    }

    /// The shells of one atom in the order in which they were listed, each with its first function.
    pub fn listed_shells(&self, atom: usize) -> impl Iterator<Item = (&Shell, usize)> {
        let shells = self.shells_on(atom);
        let mut firsts = vec![self.function_starts[atom]];
        for (place, shell) in shells.iter().enumerate() {
            firsts.push(firsts[place] + shell.function_count());
        }
        self.places_by_atom[atom].iter().map(move |&place| (&shells[place], firsts[place]))
    }

    /// The different lists of shells that atoms have, and for each atom the index of its own.
    pub fn distinct_atoms(&self) -> (Vec<&[Shell]>, Vec<usize>) {
        let mut distinct: Vec<&[Shell]> = Vec::new();
        let mut indices = Vec::new();
        for shells in &self.shells_by_atom {
            indices.push(distinct.iter().position(|known| known == shells).unwrap_or_else(|| {
                distinct.push(shells);
                distinct.len() - 1
            }));
        }
        (distinct, indices)
    }

    /// The functions of one atom.
    pub fn functions_on(&self, atom: usize) -> Range<usize> {
        self.function_starts[atom]..self.function_starts[atom + 1]
    }
}

/// Where a stable sort by angular momentum puts each shell.
fn sorted_places(shells: &[Shell]) -> Vec<usize> {
    let mut order: Vec<_> = (0..shells.len()).collect();
    order.sort_by_key(|&listed| shells[listed].angular_momentum());
    let mut places = vec![0; shells.len()];
    for (place, listed) in order.into_iter().enumerate() {
        places[listed] = place;
    }
    places
}
