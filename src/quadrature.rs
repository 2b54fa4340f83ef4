//! A caller's own points and weights.

use xc_integrate_core::grid::{GridPoint, MAX_GRID_POINTS, apply_partition};
use xc_integrate_core::molecule::MAX_COORDINATE_BOHR;

use crate::{Error, Molecule, Partition};

/// The largest weight. Real grids stay below 1e15 bohr³, and norms must fit in f32.
const MAX_WEIGHT_BOHR3: f64 = 1e25;

/// Points and weights, for [`Integrator::with_points`](crate::Integrator::with_points).
#[derive(Clone, Debug)]
pub struct Quadrature {
    pub(crate) points: Vec<GridPoint>,
    /// None unless the points have parent atoms.
    pub(crate) partition: Option<Partition>,
}

/// Why some points are not a quadrature. Points and atoms count from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum QuadratureError {
    #[error("there are {found} points; there must be from 1 to {MAX_GRID_POINTS}")]
    Count { found: usize },
    #[error("there are {points} points, but {found} {what}")]
    Length { points: usize, found: usize, what: &'static str },
    #[error("point {point} has a coordinate that is not finite or lies beyond {:e} bohr", 2.0 * MAX_COORDINATE_BOHR)]
    Coordinate { point: usize },
    #[error("point {point} has a weight that is not finite or is larger than {MAX_WEIGHT_BOHR3:e}")]
    Weight { point: usize },
    #[error("the weight of point {point} is not a share, from 0 to 1, of its unpartitioned weight")]
    Share { point: usize },
    #[error("point {point} belongs to atom {atom}, but the molecule has {atoms} atoms (both count from 0)")]
    Parent { point: usize, atom: usize, atoms: usize },
}

impl Quadrature {
    /// Takes the points in any order. Weights may be negative or zero.
    ///
    /// The tolerance holds for integrals, so values are exact only as far as their weights make them count:
    /// to plot on some points, give each the weight 1.
    pub fn new(positions_bohr: &[[f64; 3]], weights_bohr3: &[f64]) -> Result<Self, QuadratureError> {
        if !(1..=MAX_GRID_POINTS).contains(&(positions_bohr.len() as u64)) {
            return Err(QuadratureError::Count { found: positions_bohr.len() });
        }
        check_length(positions_bohr.len(), weights_bohr3.len(), "weights")?;
        let point = |(point, (&position_bohr, &weight)): (usize, (&[f64; 3], &f64))| {
            if !position_bohr.iter().all(|x| x.abs() <= 2.0 * MAX_COORDINATE_BOHR) {
                return Err(QuadratureError::Coordinate { point });
            }
            let grid_point = GridPoint { position_bohr, weight, unpartitioned_weight: weight, atom: 0 };
            (weight.abs() <= MAX_WEIGHT_BOHR3).then_some(grid_point).ok_or(QuadratureError::Weight { point })
        };
        let points = positions_bohr.iter().zip(weights_bohr3).enumerate().map(point);
        Ok(Self { points: points.collect::<Result<_, _>>()?, partition: None })
    }

    /// Says how the weights were made, which weight derivatives and sums by atom need: each point's atom, the
    /// weight that it would have if that atom were alone, and the partition that shared out space.
    pub fn with_parents(
        mut self,
        atoms: &[u32],
        unpartitioned_weights_bohr3: &[f64],
        partition: Partition,
    ) -> Result<Self, QuadratureError> {
        check_length(self.points.len(), atoms.len(), "parent atoms")?;
        check_length(self.points.len(), unpartitioned_weights_bohr3.len(), "unpartitioned weights")?;
        for (index, point) in self.points.iter_mut().enumerate().filter(|(_, point)| point.weight != 0.0) {
            (point.atom, point.unpartitioned_weight) = (atoms[index], unpartitioned_weights_bohr3[index]);
            let is_share = (0.0..=1.0 + 1e-9).contains(&(point.weight / point.unpartitioned_weight));
            if !(is_share && point.unpartitioned_weight.is_finite()) {
                return Err(QuadratureError::Share { point: index });
            }
        }
        Ok(Self { partition: Some(partition), ..self })
    }

    /// Takes the weights as those of lone atoms, and gives each point its atom's share. This turns a caller's atomic
    /// grids into a molecular one, with parents. It runs on the current rayon pool.
    pub fn partitioned(
        self,
        molecule: &Molecule,
        atoms: &[u32],
        partition: Partition,
    ) -> Result<Self, Error> {
        let weights: Vec<f64> = self.weights_bohr3().collect();
        let mut quadrature = self.with_parents(atoms, &weights, partition.clone())?;
        quadrature.check_parents(molecule.atoms().len())?;
        apply_partition(molecule, &partition, &mut quadrature.points)?;
        Ok(quadrature)
    }

    /// Each point's Cartesian coordinates.
    pub fn positions_bohr(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        self.points.iter().map(|point| point.position_bohr)
    }

    /// Each point's weight.
    pub fn weights_bohr3(&self) -> impl ExactSizeIterator<Item = f64> {
        self.points.iter().map(|point| point.weight)
    }

    pub(crate) fn check_parents(&self, atoms: usize) -> Result<(), QuadratureError> {
        match self.points.iter().position(|point| point.atom as usize >= atoms) {
            Some(point) => {
                Err(QuadratureError::Parent { point, atom: self.points[point].atom as usize, atoms })
            }
            None => Ok(()),
        }
    }
}

fn check_length(points: usize, found: usize, what: &'static str) -> Result<(), QuadratureError> {
    if found == points { Ok(()) } else { Err(QuadratureError::Length { points, found, what }) }
}
