//! Tests of molecular grids, through the public interface.

mod gradient;
mod integrals;
mod molecule;
mod parts;
mod plain;
mod pyscf;
mod settings;
mod weights;

use xc_integrate_core::element::Element;
use xc_integrate_core::grid::{
    Grid, GridError, GridPoint, GridSettings, Partition, PartitionScheme, Pruning, SizeAdjustment,
    weight_gradient,
};
use xc_integrate_core::molecule::{Atom, Molecule};

use crate::plain::Plain;

const SSF: &Partition = &unadjusted(PartitionScheme::Ssf);

const UNADJUSTED: &[Partition] =
    &[unadjusted(PartitionScheme::Ssf), unadjusted(PartitionScheme::Becke), unadjusted(PartitionScheme::Lko)];

const fn unadjusted(scheme: PartitionScheme) -> Partition {
    Partition { scheme, adjustment: SizeAdjustment::None }
}

/// Each scheme without a size adjustment and with one.
fn partitions(atoms: &[Atom]) -> Vec<Partition> {
    let radii = (0..atoms.len()).map(|atom| 1.0 + (atom % 5) as f64).collect();
    let adjustments = [SizeAdjustment::Becke, SizeAdjustment::Treutler, SizeAdjustment::Radii(radii)];
    let adjusted = |(plain, adjustment): (&Partition, _)| Partition { scheme: plain.scheme, adjustment };
    let schemes = UNADJUSTED.iter().cycle().skip(atoms.len());
    UNADJUSTED.iter().cloned().chain(schemes.zip(adjustments).map(adjusted)).collect()
}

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

fn grid(atoms: &[Atom], size: &str, pruning: Pruning, partition: &Partition) -> Vec<GridPoint> {
    let settings = GridSettings { pruning, partition: partition.clone(), ..size.parse().unwrap() };
    Grid::new(&Molecule::new(atoms.to_vec()).unwrap(), &settings).unwrap().into_points()
}

fn on_one_two_and_seven_threads<T: Send>(job: impl Fn() -> T + Sync) -> [T; 3] {
    [1, 2, 7]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&job))
}

fn distance(first: [f64; 3], second: [f64; 3]) -> f64 {
    nalgebra::distance(&first.into(), &second.into())
}
