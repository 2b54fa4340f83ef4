//! The partitions as their papers write them: every pair of atoms, and no screening.

use nalgebra::Vector3;

use super::*;

/// A partition of some atoms.
pub struct Plain<'a> {
    pub atoms: &'a [Atom],
    pub partition: &'a Partition,
}

impl Plain<'_> {
    /// An atom's share of a point.
    pub fn share(&self, parent: usize, point: [f64; 3]) -> f64 {
        let cells = self.cells(&self.arms(point));
        cells[parent] / cells.iter().sum::<f64>()
    }

    /// Adds the derivative of a point's share times `scale`, by the product and quotient rules.
    pub fn add_gradient(&self, point: &GridPoint, scale: f64, gradient: &mut [Vector3<f64>]) {
        let (parent, arms) = (point.atom as usize, self.arms(point.position_bohr));
        let cells = self.cells(&arms);
        let total: f64 = cells.iter().sum();
        for a in (0..arms.len()).filter(|&a| cells[a] > 1e-20 * total) {
            let by_cell = scale / total * (f64::from(a == parent) - cells[parent] / total);
            for b in (0..arms.len()).filter(|&b| b != a) {
                let separation = arms[a] - arms[b];
                let (width, widening) = self.width(separation.norm());
                let mu = (arms[a].norm() - arms[b].norm()) / width;
                let (step, slope) = self.step(a, b, mu);
                for (atom, sign) in [(a, 1.0), (b, -1.0)] {
                    let direction = arms[atom].normalize() - mu * widening * separation.normalize();
                    let term = direction * (sign * by_cell * cells[a] / step * slope / width);
                    gradient[atom] += term;
                    gradient[parent] -= term;
                }
            }
        }
    }

    fn arms(&self, point: [f64; 3]) -> Vec<Vector3<f64>> {
        self.atoms.iter().map(|atom| Vector3::from(atom.position_bohr) - Vector3::from(point)).collect()
    }

    fn cells(&self, arms: &[Vector3<f64>]) -> Vec<f64> {
        let (mut cells, distances) = (vec![1.0; arms.len()], Vec::from_iter(arms.iter().map(Vector3::norm)));
        for a in 0..arms.len() {
            for b in 0..a {
                let mu = (distances[a] - distances[b]) / self.width((arms[a] - arms[b]).norm()).0;
                cells[a] *= self.step(a, b, mu).0;
                cells[b] *= self.step(b, a, -mu).0;
            }
        }
        cells
    }

    /// The divisor in μ, and its derivative by the distance.
    fn width(&self, distance: f64) -> (f64, f64) {
        match self.partition.scheme {
            PartitionScheme::Lko if distance > 10.0 => (5.0, 0.0),
            PartitionScheme::Lko => {
                let power = |m: i32| (distance / 5.0).powi(m);
                let decay = (1..=12).map(|m| -power(m) / f64::from(m)).sum::<f64>().exp_m1();
                (-5.0 * decay, (1.0 + decay) * (0..12).map(power).sum::<f64>())
            }
            _ => (distance, 1.0),
        }
    }

    /// `s` and `ds/dμ`.
    fn step(&self, a: usize, b: usize, mu: f64) -> (f64, f64) {
        let ratio = self.size(a) / self.size(b);
        let (mu, u) = (mu.clamp(-1.0, 1.0), (ratio - 1.0) / (ratio + 1.0));
        let bias = (u / (u * u - 1.0)).clamp(-0.5, 0.5);
        let (nu, slope) = (mu + bias * (1.0 - mu * mu), 1.0 - 2.0 * bias * mu);
        let (odd_part, slope) = if self.partition.scheme == PartitionScheme::Ssf {
            let z = (nu / 0.64).clamp(-1.0, 1.0);
            let odd_part = (35.0 * z - 35.0 * z.powi(3) + 21.0 * z.powi(5) - 5.0 * z.powi(7)) / 16.0;
            (odd_part, slope * 35.0 / (16.0 * 0.64) * (1.0 - z * z).powi(3))
        } else {
            (0..3).fold((nu, slope), |(p, slope), _| (1.5 * p - 0.5 * p.powi(3), 1.5 * (1.0 - p * p) * slope))
        };
        (0.5 * (1.0 - odd_part), -0.5 * slope)
    }

    fn size(&self, atom: usize) -> f64 {
        let bragg_radius: f64 = match self.atoms[atom].element.atomic_number() {
            1 => 0.35,
            6 => 0.7,
            11 => 1.8,
            _ => 1.75,
        };
        match &self.partition.adjustment {
            SizeAdjustment::Becke => bragg_radius,
            SizeAdjustment::Treutler => bragg_radius.sqrt(),
            SizeAdjustment::Radii(radii) => radii[atom],
            _ => 1.0,
        }
    }
}
