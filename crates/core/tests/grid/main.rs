//! Tests of molecular grids, through the public interface.

mod gradient;
mod integrals;
mod settings;
mod weights;

use xc_integrate_core::element::Element;
use xc_integrate_core::grid::{Grid, GridPoint, GridSettings, Partition, PartitionScheme, Pruning};
use xc_integrate_core::molecule::{Atom, Molecule};

const PARTITIONS: [PartitionScheme; 2] = [PartitionScheme::Ssf, PartitionScheme::Becke];

fn atom(symbol: &str, position_bohr: [f64; 3]) -> Atom {
    Atom::new(Element::from_symbol(symbol).unwrap(), position_bohr)
}

fn ghost(symbol: &str, position_bohr: [f64; 3]) -> Atom {
    Atom { is_ghost: true, ..atom(symbol, position_bohr) }
}

fn water() -> Vec<Atom> {
    vec![atom("O", [0.0; 3]), atom("H", [1.43, 0.0, 1.11]), atom("H", [-1.43, 0.0, 1.11])]
}

/// Atoms and ghosts at random in a box, at least half a bohr apart.
fn cluster(random: &mut fastrand::Rng, count: usize, sides_bohr: [f64; 3]) -> Vec<Atom> {
    let mut atoms: Vec<Atom> = Vec::new();
    while atoms.len() < count {
        let symbol = random.choice(["H", "C", "Na", "U"]).unwrap();
        let place = sides_bohr.map(|side| side * random.f64());
        let new = if random.u8(..8) == 0 { ghost(symbol, place) } else { atom(symbol, place) };
        if atoms.iter().all(|old| old.distance_bohr(&new) > 0.5) {
            atoms.push(new);
        }
    }
    atoms
}

fn grid(atoms: &[Atom], size: &str, pruning: Pruning, partition: PartitionScheme) -> Vec<GridPoint> {
    let partition = Partition { scheme: partition, ..Partition::default() };
    let settings =
        GridSettings { size: size.parse().unwrap(), pruning, partition, ..GridSettings::default() };
    Grid::new(&Molecule::new(atoms.to_vec()).unwrap(), &settings).unwrap().into_points()
}

/// The step function as the papers write it.
fn step(partition: PartitionScheme, mu: f64) -> f64 {
    let odd_part = if partition == PartitionScheme::Becke {
        (0..3).fold(mu, |p, _| 1.5 * p - 0.5 * p.powi(3))
    } else {
        let z = (mu / 0.64).clamp(-1.0, 1.0);
        (35.0 * z - 35.0 * z.powi(3) + 21.0 * z.powi(5) - 5.0 * z.powi(7)) / 16.0
    };
    0.5 * (1.0 - odd_part)
}

fn on_one_two_and_seven_threads<T: Send>(job: impl Fn() -> T + Sync) -> [T; 3] {
    [1, 2, 7]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&job))
}

fn distance(first: [f64; 3], second: [f64; 3]) -> f64 {
    nalgebra::distance(&first.into(), &second.into())
}
