//! Reads what the options name.

use std::time::Instant;

use xc_integrate::ndarray::ArrayD;
use xc_integrate::{Basis, BasisSet, Harmonics, Molecule, read_density, read_xyz, superposed_atoms};

use super::options::Options;

pub struct Problem {
    pub molecule: Molecule,
    pub basis_name: String,
    pub harmonics: Harmonics,
    pub basis: Basis,
    pub density: ArrayD<f64>,
    pub trials: Option<ArrayD<f64>>,
    /// For reading the files and, with no density among them, solving the atoms.
    pub seconds: f64,
}

impl Problem {
    pub fn read(options: &Options) -> anyhow::Result<Self> {
        let start = Instant::now();
        let molecule = read_xyz(&options.molecule, options.length_unit())?;
        let set = BasisSet::load(&options.basis)?;
        let harmonics = options.harmonics().or(set.harmonics()).unwrap_or(Harmonics::Spherical);
        let basis = set.for_molecule(&molecule, Some(harmonics))?;
        let density = match &options.density {
            Some(path) => read_density(path)?,
            None => {
                superposed_atoms(&molecule, &basis, |element| set.core_potential(element))?.into_lowest_spin()
            }
        };
        let trials = options.trial.as_ref().map(read_density).transpose()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Self { molecule, basis_name: set.name().to_owned(), harmonics, basis, density, trials, seconds })
    }

    pub fn is_restricted(&self) -> bool {
        self.density.ndim() == 2
    }
}
