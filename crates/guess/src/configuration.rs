//! Ground configurations of the neutral atoms.

use xc_integrate_core::element::Element;

/// The electrons in s, p, d and f orbitals.
pub type Configuration = [usize; 4];

const S: usize = 0;
const P: usize = 1;
const D: usize = 2;
const F: usize = 3;

/// The subshells from 1s to 7p, in the order in which Madelung's rule fills them.
const FILLING_ORDER: [usize; 19] = [S, S, P, S, P, S, D, P, S, D, P, S, F, D, P, S, F, D, P];

/// The cores that effective core potentials replace.
const CLOSED_CORES: [Configuration; 12] = [
    [0, 0, 0, 0],
    [2, 0, 0, 0],     // He
    [4, 6, 0, 0],     // Ne
    [6, 12, 0, 0],    // Ar
    [6, 12, 10, 0],   // Ar 3d
    [8, 18, 10, 0],   // Kr
    [8, 18, 20, 0],   // Kr 4d
    [10, 24, 20, 0],  // Xe
    [8, 18, 20, 14],  // Kr 4d 4f
    [10, 24, 20, 14], // Xe 4f
    [10, 24, 30, 14], // Xe 4f 5d
    [10, 24, 30, 28], // Xe 4f 5d 5f
];

/// The electrons that one subshell holds.
pub fn capacity(angular_momentum: usize) -> usize {
    2 * (2 * angular_momentum + 1)
}

/// The electrons outside a core, or `None` if the core is not one that potentials are made for.
///
/// 46 and 54 electrons are closed shells, but for some lanthanides they are also Kr 4d and the open 4f shell.
/// `has_4f_functions` tells which is meant.
pub fn valence(element: Element, core_electrons: usize, has_4f_functions: bool) -> Option<Configuration> {
    let closed = outside_closed_core(element, core_electrons);
    let (f_in_core, is_lanthanide) = match element.atomic_number() {
        57..=71 => (core_electrons.checked_sub(46), true),
        89..=103 => (core_electrons.checked_sub(78), false),
        _ => return closed,
    };
    // The valence of an f-in-core potential is (n−1)s² (n−1)p⁶ ns², and d electrons for an ion above divalent.
    // Dolg, Stoll, Savin and Preuss, Theor. Chim. Acta 75, 173 (1989).
    let d_electrons = (element.atomic_number() - core_electrons).checked_sub(10).filter(|&count| count <= 4);
    let open =
        d_electrons.filter(|_| f_in_core.is_some_and(|count| count <= capacity(F))).map(|d| [4, 6, d, 0]);
    if is_lanthanide && !has_4f_functions { open.or(closed) } else { closed.or(open) }
}

fn outside_closed_core(element: Element, core_electrons: usize) -> Option<Configuration> {
    let core = CLOSED_CORES.iter().find(|core| core.iter().sum::<usize>() == core_electrons)?;
    let mut electrons = ground(element);
    for (electrons, core) in electrons.iter_mut().zip(core) {
        *electrons = electrons.checked_sub(*core)?;
    }
    Some(electrons)
}

/// Madelung's rule, with the exceptions that spectroscopy has found.
fn ground(element: Element) -> Configuration {
    let mut electrons = [0; 4];
    let mut left = element.atomic_number();
    for momentum in FILLING_ORDER {
        let taken = left.min(capacity(momentum));
        electrons[momentum] += taken;
        left -= taken;
    }
    let (moved, from, to) = match element.symbol() {
        "Cr" | "Cu" | "Nb" | "Mo" | "Ru" | "Rh" | "Ag" | "Pt" | "Au" => (1, S, D),
        "Pd" => (2, S, D),
        "La" | "Ce" | "Gd" | "Ac" | "Pa" | "U" | "Np" | "Cm" => (1, F, D),
        "Th" => (2, F, D),
        "Lr" => (1, D, P),
        _ => return electrons,
    };
    electrons[from] -= moved;
    electrons[to] += moved;
    electrons
}
