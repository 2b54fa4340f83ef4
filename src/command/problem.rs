//! The arrays that go into the jobs.

use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use xc_integrate::ndarray::{ArrayD, ArrayView2, Axis};
use xc_integrate::{DensityError, Error, Harmonics, read_density, superposed_atoms};

use super::entries::{Entry, Source};
use super::options::Options;

pub struct Problem {
    pub density: ArrayD<f64>,
    pub trials: Option<ArrayD<f64>>,
    pub facts: DensityFacts,
}

/// What a report says of a density, which outlives its matrices.
#[derive(Clone)]
pub struct DensityFacts {
    pub source: String,
    pub spin: Spin,
    /// For reading or building it.
    pub seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spin {
    Restricted,
    Unrestricted,
    NonCollinear,
}

impl Spin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Restricted => "restricted",
            Self::Unrestricted => "unrestricted",
            Self::NonCollinear => "non-collinear",
        }
    }

    /// How many of the leading matrices add up to the total density.
    pub fn matrices_in_total(self) -> usize {
        if self == Self::Unrestricted { 2 } else { 1 }
    }
}

impl Problem {
    pub fn new(options: &Options, entry: &Entry) -> anyhow::Result<Self> {
        let start = Instant::now();
        let (density, source) = match (&options.input.density, &entry.source) {
            (Some(path), _) => (read_density(path)?, path.display().to_string()),
            (None, Source::Wavefunction(own)) => {
                (own.density().with_context(|| entry.name())?, own.density_source().to_owned())
            }
            (None, Source::Geometry { molecule, set, basis }) => {
                let atoms = superposed_atoms(molecule, basis, |element| set.core_potential(element));
                (
                    atoms.with_context(|| set.name().to_owned())?.into_lowest_spin(),
                    "superposed atoms".to_owned(),
                )
            }
        };
        // The integrator would refuse it too, but only after its set-up.
        let functions = entry.basis().function_count();
        let spin = match *density.shape() {
            [rows, columns] if [rows, columns] == [functions; 2] => Spin::Restricted,
            [2, rows, columns] if [rows, columns] == [functions; 2] => Spin::Unrestricted,
            [4, rows, columns] if [rows, columns] == [functions; 2] => Spin::NonCollinear,
            _ => return Err(wrong_shape(density.shape(), entry).context(source)),
        };
        let trials =
            options.output.trial.as_ref().map(|path| read_trials(path, density.shape())).transpose()?;
        Ok(Self {
            density,
            trials,
            facts: DensityFacts { source, spin, seconds: start.elapsed().as_secs_f64() },
        })
    }

    /// The matrices that add up to the total density.
    pub fn parts_of_total(&self) -> impl Iterator<Item = ArrayView2<'_, f64>> {
        (0..self.facts.spin.matrices_in_total()).map(|part| {
            let matrix = if self.density.ndim() == 2 {
                self.density.view()
            } else {
                self.density.index_axis(Axis(0), part)
            };
            matrix.into_dimensionality().expect("the shape was checked")
        })
    }
}

fn read_trials(path: &Path, density: &[usize]) -> anyhow::Result<ArrayD<f64>> {
    let trials = read_density(path)?;
    if !trials.shape().ends_with(density) {
        let error = Error::TrialShape { found: trials.shape().to_vec(), density: density.to_vec() };
        return Err(error).with_context(|| path.display().to_string());
    }
    Ok(trials)
}

/// Adds the likeliest cause, if the size is that of the other form of the shells.
fn wrong_shape(shape: &[usize], entry: &Entry) -> anyhow::Error {
    let (basis, size) = (entry.basis(), shape.last().copied());
    let error = DensityError::Shape { found: shape.to_vec(), functions: basis.function_count() };
    let size_with = |harmonics| {
        let shells = (0..basis.atom_count()).flat_map(|atom| basis.shells_on(atom));
        shells.map(|shell| shell.clone().with_harmonics(harmonics).function_count()).sum()
    };
    let other = [("--cartesian", Harmonics::Cartesian), ("--spherical", Harmonics::Spherical)]
        .into_iter()
        .find(|&(_, harmonics)| size == Some(size_with(harmonics)) && size != Some(basis.function_count()));
    match (other, &entry.source) {
        (Some((option, _)), Source::Geometry { .. }) => {
            anyhow::anyhow!("{error}\nthe size fits with {option}")
        }
        _ => error.into(),
    }
}
