//! Reads the geometries, basis sets and wavefunctions that the options name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, anyhow, bail, ensure};
use xc_integrate::{
    Atom, Basis, BasisSet, Element, Fault, FileError, Frames, Molecule, Structure, Wavefunction,
    read_structure,
};

use super::options::InputOptions;
use super::progress::ProgressBar;

/// One geometry to integrate.
pub struct Entry {
    pub path: PathBuf,
    /// Counted from 1, if the options give or list numbers.
    pub frame: Option<usize>,
    pub source: Source,
    /// Its share of the time for reading its file.
    pub seconds: f64,
}

pub enum Source {
    /// Successive geometries of the same atoms share one basis.
    Geometry {
        molecule: Molecule,
        set: Rc<BasisSet>,
        basis: Rc<Basis>,
    },
    Wavefunction(Box<Wavefunction>),
}

impl Entry {
    pub fn name(&self) -> String {
        let frame = self.frame.map(|frame| format!(", frame {frame}"));
        format!("{}{}", self.path.display(), frame.unwrap_or_default())
    }

    pub fn molecule(&self) -> &Molecule {
        match &self.source {
            Source::Geometry { molecule, .. } => molecule,
            Source::Wavefunction(wavefunction) => wavefunction.molecule(),
        }
    }

    pub fn basis(&self) -> &Basis {
        match &self.source {
            Source::Geometry { basis, .. } => basis,
            Source::Wavefunction(wavefunction) => wavefunction.basis(),
        }
    }

    /// Each atom's charge, less the electrons that a core potential replaces.
    pub fn nuclear_charges(&self) -> Vec<f64> {
        match &self.source {
            Source::Geometry { molecule, set, .. } => {
                let valence =
                    |element: Element| (element.atomic_number() - set.core_electrons(element)) as f64;
                molecule
                    .atoms()
                    .iter()
                    .map(|atom| if atom.is_ghost { 0.0 } else { valence(atom.element) })
                    .collect()
            }
            Source::Wavefunction(wavefunction) => wavefunction.nuclear_charges().to_vec(),
        }
    }

    /// The matrix of superposed atoms does not depend on where they are.
    pub fn shares_density_with(&self, other: &Self) -> bool {
        std::ptr::eq(self.basis(), other.basis())
    }
}

pub fn read(options: &InputOptions, bar: &ProgressBar) -> anyhow::Result<Vec<Entry>> {
    let (mut entries, mut set) = (Vec::<Entry>::new(), None);
    for (place, path) in options.files.iter().enumerate() {
        bar.set_place(place, options.files.len());
        bar.show("reading");
        let (start, first) = (Instant::now(), entries.len());
        let entry = |frame, source| Entry { path: path.clone(), frame, source, seconds: 0.0 };
        match read_structure(path, options.length_unit(), options.frames()).map_err(with_advice)? {
            Structure::Wavefunction(wavefunction) => {
                entries.push(entry(None, Source::Wavefunction(wavefunction)))
            }
            Structure::Geometries(molecules) => {
                let set = match &set {
                    Some(loaded) => loaded,
                    None => set.insert(Rc::new(load_basis_set(&options.basis, path)?)),
                };
                for (index, molecule) in molecules.into_iter().enumerate() {
                    let basis = match entries.last().map(|previous| &previous.source) {
                        Some(Source::Geometry { molecule: other, basis, .. })
                            if are_alike(&molecule, other) =>
                        {
                            basis.clone()
                        }
                        _ => Rc::new(
                            set.for_molecule(&molecule, options.harmonics())
                                .with_context(|| path.display().to_string())?,
                        ),
                    };
                    let source = Source::Geometry { molecule, set: set.clone(), basis };
                    entries.push(entry(frame_number(options.frames(), index), source));
                }
            }
        }
        let seconds = start.elapsed().as_secs_f64() / (entries.len() - first) as f64;
        entries[first..].iter_mut().for_each(|entry| entry.seconds = seconds);
    }
    if let Some(option) = options.option_for_xyz().filter(|_| set.is_none()) {
        bail!("{}: this file states its own basis and unit, so {option} has no use", entries[0].name());
    }
    Ok(entries)
}

fn frame_number(frames: Frames, index: usize) -> Option<usize> {
    match frames {
        Frames::Number(number) => Some(number.get()),
        Frames::All => Some(index + 1),
        Frames::Only | Frames::Last => None,
    }
}

fn are_alike(first: &Molecule, second: &Molecule) -> bool {
    let kind = |atom: &Atom| (atom.element, atom.is_ghost);
    first.atoms().iter().map(kind).eq(second.atoms().iter().map(kind))
}

/// The readers know nothing of options.
fn with_advice(error: FileError) -> anyhow::Error {
    match error.fault() {
        Fault::FramesDiffer { .. } => anyhow!("{error}\nchoose with --frame N, --frame last or --frame all"),
        _ => error.into(),
    }
}

/// Splits `Fe,Co=def2-tzvp` into its elements and its set. A file of that whole name is taken as it is.
pub fn split_basis(choice: &Path) -> (Vec<Element>, PathBuf) {
    let split = choice.to_str().filter(|_| !choice.is_file()).and_then(|text| {
        let (symbols, name) = text.split_once('=')?;
        Some((
            symbols.split(',').map(|symbol| Element::from_symbol(symbol.trim())).collect::<Option<_>>()?,
            name.into(),
        ))
    });
    split.unwrap_or((Vec::new(), choice.to_owned()))
}

fn load_basis_set(choices: &[PathBuf], geometry: &Path) -> anyhow::Result<BasisSet> {
    ensure!(
        !choices.is_empty(),
        "{}: an XYZ file needs a basis set, such as --basis def2-svp",
        geometry.display()
    );
    let (general, special): (Vec<_>, Vec<_>) =
        choices.iter().map(|choice| split_basis(choice)).partition(|(elements, _)| elements.is_empty());
    let mut set = match &general[..] {
        [] => BasisSet::empty(),
        [(_, name)] => BasisSet::load(name)?,
        [(_, first), (_, second), ..] => bail!(
            "--basis gives both {} and {} for all elements; to give one its own, write --basis Fe=def2-tzvp",
            first.display(),
            second.display()
        ),
    };
    let mut seen = BTreeSet::new();
    for (elements, name) in special {
        let source = BasisSet::load(name)?;
        for element in elements {
            ensure!(seen.insert(element), "--basis gives {element} a set twice");
            set = set.with_element(element, &source)?;
        }
    }
    Ok(set)
}
