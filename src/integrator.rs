//! The type that a caller holds: one geometry's plan, backend and threads.

use ndarray::{AsArray, Dimension};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::density::spin_matrices;
use crate::engine::{BackendInfo, Engine};
use crate::error::MAX_FUNCTIONS;
use crate::{Basis, Error, ExcVxc, Functional, Molecule, Settings, jobs};

/// Integrates exchange-correlation quantities for one geometry and basis, with any functional and density.
///
/// A call gives the same bits whatever came before it, and however many threads run it.
pub struct Integrator {
    engine: Engine,
    pool: Option<ThreadPool>,
}

impl Integrator {
    /// Builds the grid, cuts it into batches, screens the basis on each, and chooses the backend.
    pub fn new(molecule: &Molecule, basis: &Basis, settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        if basis.atom_count() != molecule.atoms().len() {
            return Err(Error::WrongBasis { atoms: molecule.atoms().len(), basis_atoms: basis.atom_count() });
        }
        if !(1..=MAX_FUNCTIONS).contains(&basis.function_count()) {
            return Err(Error::FunctionCount { found: basis.function_count() });
        }
        let pool =
            settings.threads.map(|threads| ThreadPoolBuilder::new().num_threads(threads.get()).build());
        let pool = pool.transpose().map_err(|cause| Error::Threads { cause: cause.to_string() })?;
        let engine = in_pool(pool.as_ref(), || Engine::new(molecule, basis, settings))?;
        Ok(Self { engine, pool })
    }

    /// The exchange-correlation energy of a density, and its derivative by that density.
    ///
    /// The density is `(n, n)` or `(2, n, n)`, given by reference or as a view. For a hybrid functional this
    /// is the semilocal part: the caller adds [`Functional::exact_exchange`].
    pub fn exc_vxc<'a, D: Dimension>(
        &mut self,
        functional: &Functional,
        density: impl AsArray<'a, f64, D>,
    ) -> Result<ExcVxc<D>, Error> {
        let density = density.into();
        self.run(|engine| {
            let spins = spin_matrices(density.view().into_dyn(), engine.plan.basis.function_count())?;
            Ok(jobs::exc_vxc(engine, functional, &spins, density.raw_dim())?)
        })
    }

    /// The number of basis functions: n in a density's shape.
    pub fn function_count(&self) -> usize {
        self.engine.plan.basis.function_count()
    }

    /// The number of grid points whose weight is not negligible.
    pub fn point_count(&self) -> usize {
        self.engine.point_count
    }

    /// Which backend runs, and why.
    pub fn backend(&self) -> &BackendInfo {
        &self.engine.info
    }

    fn run<T: Send>(&mut self, job: impl FnOnce(&mut Engine) -> T + Send) -> T {
        in_pool(self.pool.as_ref(), || job(&mut self.engine))
    }
}

fn in_pool<T: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        // On a thread of the pool, each parallel step starts without a hand-over.
        None => rayon::scope(|_| work()),
    }
}
