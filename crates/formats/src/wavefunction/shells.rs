//! Shells as a wavefunction file lists them, before it is known how they are normalised.

use xc_integrate_core::basis::{Basis, Convention, MAX_FUNCTIONS, MappedFunction, Shell};
use xc_integrate_core::element::Element;

use crate::basis::contents::MAX_SHELLS;
use crate::basis::shell_table::Contraction;
use crate::error::Fault;

#[derive(Clone)]
pub struct ListedShell {
    pub atom: usize,
    /// The contraction, taken as one of normalised primitives.
    pub shell: Shell,
    pub written: Contraction,
}

impl ListedShell {
    /// The same numbers, taken as the coefficients of bare primitives.
    pub fn of_bare_primitives(&self) -> Option<Self> {
        let l = self.shell.angular_momentum();
        let converted =
            |&(exponent, value): &(f64, f64)| (exponent, value * Shell::primitive_norm(l, exponent));
        let written: Contraction = self.written.iter().map(converted).collect();
        Some(Self { atom: self.atom, shell: Shell::new(l, self.shell.harmonics(), &written).ok()?, written })
    }

    /// The norm of the contraction as written, which `shell` has divided out.
    pub fn written_norm(&self) -> f64 {
        let (exponent, normalised) = self.shell.primitives()[0];
        let written = self.written.iter().map(|&(_, value)| value).find(|&value| value != 0.0).unwrap_or(0.0);
        written / (normalised * Shell::primitive_norm(self.shell.angular_momentum(), exponent))
    }
}

/// A file's shells in its own order, in which the atoms may come in any.
#[derive(Clone)]
pub struct ShellList {
    pub shells: Vec<ListedShell>,
    counts_by_atom: Vec<usize>,
    /// The functions if all were spherical, which is the fewest.
    least_functions: usize,
}

impl ShellList {
    pub fn new(atoms: usize) -> Self {
        Self { shells: Vec::new(), counts_by_atom: vec![0; atoms], least_functions: 0 }
    }

    pub fn push(&mut self, element: Element, shell: ListedShell) -> Result<(), Fault> {
        self.counts_by_atom[shell.atom] += 1;
        self.least_functions += 2 * shell.shell.angular_momentum() + 1;
        if self.counts_by_atom[shell.atom] > MAX_SHELLS {
            return Err(Fault::TooManyShells { element, limit: MAX_SHELLS });
        }
        if self.least_functions > MAX_FUNCTIONS {
            return Err(Fault::TooManyFunctions);
        }
        self.shells.push(shell);
        Ok(())
    }

    pub fn function_count(&self) -> usize {
        self.shells.iter().map(|listed| listed.shell.function_count()).sum()
    }

    pub fn of_bare_primitives(&self) -> Option<Self> {
        let shells = self.shells.iter().map(ListedShell::of_bare_primitives).collect::<Option<_>>()?;
        Some(Self { shells, counts_by_atom: self.counts_by_atom.clone(), ..*self })
    }

    pub fn basis(&self) -> Basis {
        let mut shells_by_atom = vec![Vec::new(); self.counts_by_atom.len()];
        self.shells.iter().for_each(|listed| shells_by_atom[listed.atom].push(listed.shell.clone()));
        Basis::new(shells_by_atom)
    }

    /// What each function of the file is in `basis`, with `rescale` giving its scale from that of the
    /// convention, its shell and its index in the shell.
    pub fn map(
        &self,
        basis: &Basis,
        convention: Convention,
        rescale: impl Fn(&ListedShell, MappedFunction) -> f64,
    ) -> Vec<MappedFunction> {
        let mut placed: Vec<_> = (0..basis.atom_count()).map(|atom| basis.listed_shells(atom)).collect();
        let mut map = Vec::new();
        for listed in &self.shells {
            let (shell, first) = placed[listed.atom].next().expect("the basis was made from this list");
            let moved = |own: MappedFunction| MappedFunction {
                index: first + own.index,
                scale: rescale(listed, own),
            };
            map.extend(convention.shell_map(shell).into_iter().map(moved));
        }
        map
    }
}
