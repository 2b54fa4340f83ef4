//! Readers and writers for the files of xc-integrate.
//!
//! [`read_xyz`] gives a molecule, [`BasisSet`] its basis and [`read_density`] its density matrices;
//! [`read_structure`] also takes trajectories, and Molden and fchk files, which hold all three.
//! [`OutputFile`] takes the results. Whatever goes wrong is a [`FileError`].
//!
//! ```
//! use xc_integrate_formats::{BasisSet, LengthUnit, parse_xyz};
//!
//! let molecule = parse_xyz("H 0 0 0\nF 0 0 0.917", LengthUnit::Angstrom)?;
//! let basis = BasisSet::load("cc-pvdz")?.for_molecule(&molecule, None)?;
//! assert_eq!(basis.function_count(), 19);
//! # Ok::<(), xc_integrate_formats::FileError>(())
//! ```

mod basis;
mod cube;
mod error;
mod foreign;
mod npy;
mod output;
mod structure;
mod text;
mod wavefunction;
mod xyz;

pub use basis::{BasisSet, CorePotential};
pub use cube::Cube;
pub use error::{Fault, FileError};
pub use npy::read_density;
pub use output::OutputFile;
pub use structure::{Structure, read_structure};
pub use wavefunction::Wavefunction;
pub use xyz::{Frames, LengthUnit, parse_xyz, read_xyz};
