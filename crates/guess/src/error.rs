//! Why there is no guess.

use xc_integrate_core::element::Element;

/// Why the atoms' densities cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum GuessError {
    #[error("the molecule has {atoms} atoms, but the basis is for {basis_atoms}")]
    WrongBasis { atoms: usize, basis_atoms: usize },
    #[error(
        "the {element} atom occupies {needed} {letter} shell(s), but its basis has {found} independent one(s); \
         if the basis is made for a core potential, its file must hold the ECP too"
    )]
    TooFewShells { element: Element, letter: char, needed: usize, found: usize },
    #[error(
        "the basis of {element} cannot hold its core; if it is made for a core potential, its file must hold \
         the ECP too"
    )]
    NoCoreFunctions { element: Element },
    #[error(
        "the {electrons} core electrons of {element} are neither closed shells nor those and an f shell; give a density matrix"
    )]
    OpenCore { element: Element, electrons: usize },
    #[error("the SCF of the {element} atom does not converge in this basis; give a density matrix")]
    NotConverged { element: Element },
    #[error("a density matrix of {functions} functions does not fit in memory")]
    OutOfMemory { functions: usize },
}
