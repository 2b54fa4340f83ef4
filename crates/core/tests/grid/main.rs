//! Tests of molecular grids, through the public interface.

mod integrals;
mod settings;
mod weights;

use xc_integrate_core::element::Element;
use xc_integrate_core::grid::{Grid, GridPoint, GridSettings, Partition, Pruning};
use xc_integrate_core::molecule::{Atom, Molecule};

const PARTITIONS: [Partition; 2] = [Partition::Ssf, Partition::Becke];

fn atom(symbol: &str, position_bohr: [f64; 3]) -> Atom {
    Atom::new(Element::from_symbol(symbol).unwrap(), position_bohr)
}

fn ghost(symbol: &str, position_bohr: [f64; 3]) -> Atom {
    Atom { is_ghost: true, ..atom(symbol, position_bohr) }
}

fn water() -> Vec<Atom> {
    vec![atom("O", [0.0; 3]), atom("H", [1.43, 0.0, 1.11]), atom("H", [-1.43, 0.0, 1.11])]
}

fn grid(atoms: &[Atom], size: &str, pruning: Pruning, partition: Partition) -> Vec<GridPoint> {
    let settings =
        GridSettings { size: size.parse().unwrap(), pruning, partition, ..GridSettings::default() };
    Grid::new(&Molecule::new(atoms.to_vec()).unwrap(), &settings).unwrap().into_points()
}

fn distance(first: [f64; 3], second: [f64; 3]) -> f64 {
    nalgebra::distance(&first.into(), &second.into())
}
