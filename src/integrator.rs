//! The type that a caller holds. Its jobs are in [`crate::jobs`].

use xc_integrate_core::basis::MAX_FUNCTIONS;
use xc_integrate_core::pass::SymmetricMatrix;
use xc_integrate_core::plan::Points;

use crate::device::{BackendInfo, Device};
use crate::engine::Engine;
use crate::layout::Layout;
use crate::{Basis, Density, Error, Molecule, Part, Profile, Quadrature, Settings};

/// Integrates exchange-correlation quantities for one geometry and basis, with any functional and density.
///
/// A call gives the same bits whatever came before it, and however many threads run it.
pub struct Integrator {
    pub(crate) engine: Engine,
    pub(crate) layout: Layout,
    /// Made when a functional first needs it.
    vv10_engine: Option<Engine>,
    settings: Settings,
}

impl Integrator {
    /// Builds the grid, cuts it into batches, screens the basis on each, and chooses the backend.
    pub fn new(molecule: &Molecule, basis: &Basis, settings: &Settings) -> Result<Self, Error> {
        let device = check_and_choose(molecule, basis, settings.grid.most_points(molecule)?, settings)?;
        Ok(Self::of(
            Engine::on_grid(device, molecule, basis, &settings.grid, settings.part, settings)?,
            settings,
        ))
    }

    /// The same on the caller's points, in place of the grid that the settings name.
    pub fn with_points(
        molecule: &Molecule,
        basis: &Basis,
        quadrature: &Quadrature,
        settings: &Settings,
    ) -> Result<Self, Error> {
        if settings.part != Part::WHOLE {
            return Err(Error::PartOfOwnPoints);
        }
        quadrature.check_parents(molecule.atoms().len())?;
        let device = check_and_choose(molecule, basis, quadrature.points.len(), settings)?;
        let Quadrature { points, partition } = quadrature;
        let points = Points { regions: std::slice::from_ref(points), whole_size: points.len() };
        Ok(Self::of(Engine::new(device, molecule, basis, points, partition.as_ref(), settings)?, settings))
    }

    fn of(engine: Engine, settings: &Settings) -> Self {
        let layout = Layout::new(&engine.plan.basis, settings.convention);
        Self { engine, layout, vv10_engine: None, settings: settings.clone() }
    }

    /// The number of basis functions: n in a density's shape.
    pub fn function_count(&self) -> usize {
        self.engine.plan.basis.function_count()
    }

    /// The number of atoms, ghosts included.
    pub fn atom_count(&self) -> usize {
        self.engine.plan.basis.atom_count()
    }

    /// The number of points. A grid leaves out those of negligible weight.
    pub fn point_count(&self) -> usize {
        self.engine.point_count
    }

    /// The points and weights, in the order of every per-point array.
    pub fn quadrature(&self) -> Quadrature {
        Quadrature { points: self.engine.points(), partition: self.engine.partition.clone() }
    }

    /// Which backend runs, and why.
    pub fn backend(&self) -> &BackendInfo {
        &self.engine.device.info
    }

    /// The time and the work of each stage of the latest pass over the main grid.
    pub fn profile(&self) -> Profile {
        self.engine.profile
    }

    /// The threads and the GPU, for [`Settings::device`] of the integrator of another geometry.
    pub fn device(&self) -> &Device {
        &self.engine.device
    }

    /// A density's matrices in the basis's own order, and its shape.
    pub(crate) fn read<D: Density>(&self, density: &D) -> Result<(Vec<SymmetricMatrix>, D::Axes), Error> {
        let density = density.matrices()?;
        let (layout, view) = (&self.layout, density.view().into_dyn());
        Ok((self.engine.device.install(|| layout.density(view))?, density.raw_dim()))
    }

    pub(crate) fn vv10_engine(&mut self) -> Result<&mut Engine, Error> {
        let (device, plan, settings) = (&self.engine.device, &self.engine.plan, &self.settings);
        Ok(match &mut self.vv10_engine {
            Some(engine) => engine,
            empty => {
                // Each part needs the density at every point, and does only its share of the pairs.
                let (grid, part) = (&settings.vv10_grid, Part::WHOLE);
                empty.insert(Engine::on_grid(
                    device.clone(),
                    &plan.molecule,
                    &plan.basis,
                    grid,
                    part,
                    settings,
                )?)
            }
        })
    }
}

fn check_and_choose(
    molecule: &Molecule,
    basis: &Basis,
    points: usize,
    settings: &Settings,
) -> Result<Device, Error> {
    settings.check()?;
    if basis.atom_count() != molecule.atoms().len() {
        return Err(Error::WrongBasis { atoms: molecule.atoms().len(), basis_atoms: basis.atom_count() });
    }
    if !(1..=MAX_FUNCTIONS).contains(&basis.function_count()) {
        return Err(Error::FunctionCount { found: basis.function_count() });
    }
    Device::choose(basis, points, settings)
}
