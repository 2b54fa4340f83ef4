//! Exchange-correlation integration for Gaussian-basis density functional theory, on CPUs and GPUs.
//!
//! Make an [`Integrator`] once a geometry, and call it in each SCF iteration:
//!
//! ```
//! use xc_integrate::{BasisSet, Functional, Integrator, LengthUnit, Settings, parse_xyz, superposed_atoms};
//!
//! let molecule = parse_xyz("O 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469", LengthUnit::Angstrom)?;
//! let basis_set = BasisSet::bundled("def2-svp")?;
//! let basis = basis_set.for_molecule(&molecule, None)?;
//! let functional: Functional = "pbe".parse()?;
//! let mut integrator = Integrator::new(&molecule, &basis, &Settings::default())?;
//!
//! // An SCF driver brings its own density matrix.
//! let guess = superposed_atoms(&molecule, &basis, |element| basis_set.core_potential(element))?;
//! let result = integrator.exc_vxc(&functional, guess.total())?;
//! assert!((result.electrons - 10.0).abs() < 1e-6);
//! assert!((-10.0..-8.0).contains(&result.exc));
//! assert_eq!(result.vxc.dim(), (24, 24));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Conventions
//! Lengths are in bohr and energies in hartree. Functions are in PySCF's order and normalisation, unless the
//! settings name another [`Convention`]. [`Density`] lists the shapes of a density.

// The command uses the library as any other program would.
#[cfg(feature = "command")]
extern crate self as xc_integrate;

#[cfg(feature = "command")]
#[doc(hidden)]
#[path = "command/main.rs"]
pub mod command;
mod density;
mod device;
mod engine;
mod error;
mod integrator;
mod jobs;
mod layout;
mod quadrature;
mod settings;

pub use ndarray;
pub use xc_integrate_core::basis::{Basis, Convention, Harmonics, Overlap, Shell, ShellError};
pub use xc_integrate_core::element::Element;
pub use xc_integrate_core::grid::{
    GridError, GridSettings, GridSize, Part, Partition, PartitionScheme, Pruning, RadialRule, SizeAdjustment,
};
pub use xc_integrate_core::molecule::{ANGSTROM_PER_BOHR, Atom, Molecule, MoleculeError};
pub use xc_integrate_core::pass::{PassError, Profile, Progress, Stage, StageCost};
pub use xc_integrate_cpu::InstructionSet;
pub use xc_integrate_formats::{
    BasisSet, CorePotential, Cube, Fault, FileError, Frames, LengthUnit, OutputFile, Structure, Wavefunction,
    parse_xyz, read_density, read_structure, read_xyz,
};
pub use xc_integrate_functional::{
    Channel, Condition, ExactExchange, Expression, Family, Functional, FunctionalError, Gas, Perturbative,
    Vv10,
};
pub use xc_integrate_gpu::GpuUnavailable;
pub use xc_integrate_guess::{GuessError, SpinDensities, superposed_atoms};

pub use crate::density::{Density, DensityError, Orbitals};
pub use crate::device::{BackendInfo, Device};
pub use crate::error::Error;
pub use crate::integrator::Integrator;
pub use crate::jobs::{Callback, CallbackError, Energy, ExcGradient, ExcVxc, Integrand, Kernel, LibxcPoints};
pub use crate::quadrature::{Quadrature, QuadratureError};
pub use crate::settings::{Backend, Settings};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
