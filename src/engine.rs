//! One quadrature's plan, and the backend that runs passes over it.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use xc_integrate_core::grid::{Grid, GridPoint};
use xc_integrate_core::pass::{self, PairSums, Pairs, Pass, PassError, PassOutput, Profile, Site};
use xc_integrate_core::plan::{PADDING, Plan, Points};
use xc_integrate_cpu::make_plan;

use crate::device::Device;
use crate::{Basis, Error, GridSettings, Molecule, Part, Partition, Progress, Settings};

pub(crate) struct Engine {
    pub device: Device,
    pub plan: Arc<Plan>,
    /// None if the points have no parent atoms.
    pub partition: Option<Partition>,
    /// The points of the quadrature, without the plan's padding.
    pub point_count: usize,
    /// Of the latest pass.
    pub profile: Profile,
    part: Part,
    /// False if the plan holds only the points of `part`.
    has_all_points: bool,
    backend: Box<dyn pass::Backend>,
    progress: Progress,
}

impl Engine {
    pub fn on_grid(
        device: Device,
        molecule: &Molecule,
        basis: &Basis,
        grid: &GridSettings,
        part: Part,
        settings: &Settings,
    ) -> Result<Self, Error> {
        settings.progress.begin(1)?;
        let points = device.install(|| Grid::part(molecule, grid, basis, part))?;
        let engine = Self::new(device, molecule, basis, (&points).into(), Some(&grid.partition), settings)?;
        Ok(Self { has_all_points: part == Part::WHOLE, ..engine })
    }

    pub fn new(
        device: Device,
        molecule: &Molecule,
        basis: &Basis,
        points: Points,
        partition: Option<&Partition>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let (shape, tolerance, progress) =
            (device.shape(), settings.tolerance_hartree, settings.progress.clone());
        progress.begin(1)?;
        let plan =
            Arc::new(device.install(|| make_plan(molecule.clone(), basis.clone(), points, shape, tolerance)));
        let (backend, partition, part) = (device.backend(plan.clone()), partition.cloned(), settings.part);
        let point_count = points.count();
        Ok(Self {
            device,
            plan,
            partition,
            point_count,
            profile: Profile::default(),
            part,
            has_all_points: true,
            backend,
            progress,
        })
    }

    /// Of some indices of the plan's points, in rising order, the run whose pair sums this part does.
    /// Runs end with a batch, so that no batch's rounding depends on the number of parts.
    pub fn own_targets(&self, indices: &[usize]) -> Result<Range<usize>, Error> {
        let (Part { index, count }, batch_points) = (self.part, self.plan.shape.batch_points);
        let start = |part: usize| {
            let even = (indices.len() as u128 * part as u128 / count as u128) as usize;
            let first = indices.get(even).map_or(usize::MAX, |point| point - point % batch_points);
            indices.partition_point(|&point| point < first)
        };
        self.has_all_points.then(|| start(index)..start(index + 1)).ok_or(Error::Vv10OfPart)
    }

    /// Runs a pass, and refuses sums that are not finite. The backend does the same for matrices.
    pub fn run(&mut self, pass: Pass) -> Result<PassOutput, PassError> {
        let output = self.on_backend(|backend, progress| backend.run(&Pass { progress, ..pass }))?;
        self.profile = output.profile;
        let is_finite =
            output.sums.iter().chain(output.atom_gradient.as_flattened()).all(|sum| sum.is_finite());
        if is_finite { Ok(output) } else { Err(PassError::NotFinite) }
    }

    pub fn pair_sums(
        &mut self,
        sites: &[Site],
        targets: Range<usize>,
        with_forces: bool,
    ) -> Result<Vec<PairSums>, PassError> {
        self.on_backend(|backend, progress| {
            backend.pair_sums(&Pairs { sites, targets: targets.clone(), with_forces, progress })
        })
    }

    /// Does the work again on the CPU, and stays there, if a GPU that was not asked for fails.
    fn on_backend<T: Send>(
        &mut self,
        work: impl Fn(&mut dyn pass::Backend, &Progress) -> Result<T, PassError> + Sync,
    ) -> Result<T, PassError> {
        loop {
            match self.device.install(|| work(&mut *self.backend, &self.progress)) {
                Err(cause) if self.device.fall_back(&cause) => {
                    self.backend = self.device.backend(self.plan.clone())
                }
                result => return result,
            }
        }
    }

    /// The points in the order that they were given.
    pub fn points(&self) -> Vec<GridPoint> {
        self.unsort(&self.plan.points)
    }

    /// `[array][point]`, from the plan's order of points to the caller's.
    pub fn to_callers_order(&self, arrays: ArrayView2<f64>) -> Result<Array2<f64>, PassError> {
        let arrays = arrays.as_standard_layout();
        let rows = arrays.as_slice().expect("the layout is standard").par_chunks(self.plan.points.len());
        let values = self.device.install(|| rows.map(|row| self.unsort(row)).collect::<Vec<_>>()).concat();
        if !values.iter().all(|value| value.is_finite()) {
            return Err(PassError::NotFinite);
        }
        Ok(Array2::from_shape_vec((arrays.nrows(), self.point_count), values)
            .expect("a value for each point"))
    }

    /// The inverse of [`Self::to_callers_order`].
    pub fn to_plans_order<'a>(&self, arrays: impl IntoIterator<Item = ArrayView1<'a, f64>>) -> Array2<f64> {
        let (origins, arrays) = (&self.plan.origins, Vec::from_iter(arrays));
        let mut sorted = Array2::zeros((arrays.len(), origins.len()));
        let rows = sorted.as_slice_mut().expect("the layout is standard").par_chunks_mut(origins.len());
        self.device.install(|| {
            rows.zip(&arrays).for_each(|(row, source)| {
                for (value, &origin) in row.iter_mut().zip(origins).filter(|(_, origin)| **origin != PADDING)
                {
                    *value = source[origin as usize];
                }
            });
        });
        sorted
    }

    fn unsort<T: Copy>(&self, sorted: &[T]) -> Vec<T> {
        let mut values = vec![sorted[0]; self.point_count];
        for (&origin, &value) in
            self.plan.origins.iter().zip(sorted).filter(|(origin, _)| **origin != PADDING)
        {
            values[origin as usize] = value;
        }
        values
    }
}
