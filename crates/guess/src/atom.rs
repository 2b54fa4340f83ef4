//! The self-consistent field of one spherical atom.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, s};
use xc_integrate_core::basis::angular::{angular_parts, monomials};
use xc_integrate_core::basis::{Harmonics, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_formats::CorePotential;

use crate::channel::Channel;
use crate::configuration;
use crate::error::GuessError;
use crate::mixing::Mixer;
use crate::radial_grid::RadialGrid;

/// The iteration ends when the potential changes by less than this, as a root mean square over the electrons.
const TOLERANCE_HARTREE: f64 = 1e-10;

/// What is accepted in the end, where rounding in a basis of very tight functions bars the tolerance.
const LOOSE_TOLERANCE_HARTREE: f64 = 1e-5;

const MAX_ITERATIONS: usize = 200;

/// All-electron sets bind a core electron by over 0.8 of the exact Z²/2n², valence sets by under 0.6.
const LEAST_CORE_BINDING: f64 = 0.7;

/// In bohr⁻². A basis that holds a 4f shell has a tighter f primitive; polarisation functions are wider.
const LEAST_4F_EXPONENT: f64 = 15.0;

/// The least height of a core potential's s wall, over the ion's charge squared. A 1s state is bound by 0.5.
const LEAST_WALL: f64 = 0.55;

/// The change in the s density matrix that moves 0.01 electrons to another state. If lowering the wall again does
/// more, the spurious state is level with a real one and has mixed with it.
const MOST_RELAXATION: f64 = 0.2;

/// The density matrix of the neutral atom in its shells, which are sorted by angular momentum.
pub fn density_matrix(
    element: Element,
    shells: &[Shell],
    core: Option<&CorePotential>,
) -> Result<Array2<f64>, GuessError> {
    let grid = RadialGrid::covering(shells);
    let mut channels = occupied_channels(element, shells, core, &grid, LEAST_WALL)?;
    let start = starting_potential(element, core.map_or(0, CorePotential::core_electrons), &grid);
    let (mut orbitals, potential) =
        converge(&channels, &grid, start).ok_or(GuessError::NotConverged { element })?;
    // From the solution behind a raised wall, the true potential leads to the physical state, not the spurious one.
    let charge = (element.atomic_number() - core.map_or(0, CorePotential::core_electrons)) as f64;
    if core.is_some_and(|core| missing_wall(charge, core, LEAST_WALL) > 0.0) {
        let mut unraised = occupied_channels(element, shells, core, &grid, 0.0)?;
        unraised.iter_mut().zip(&orbitals).for_each(|(channel, orbitals)| channel.follow(orbitals));
        let s_density = |orbitals: &[DMatrix<f64>]| &orbitals[0] * orbitals[0].transpose();
        if let Some((relaxed, _)) = converge(&unraised, &grid, potential)
            && (s_density(&relaxed) - s_density(&orbitals)).norm() < MOST_RELAXATION
        {
            (channels, orbitals) = (unraised, relaxed);
        }
    }

    let size = shells.iter().map(Shell::function_count).sum();
    let mut matrix = Array2::zeros((size, size));
    for (channel, orbitals) in channels.iter().zip(&orbitals) {
        fill_blocks(&mut matrix, shells, channel.angular_momentum, &channel.shell_density(orbitals));
    }
    Ok(matrix)
}

/// A channel for each angular momentum that has electrons, once the basis is known to hold them.
fn occupied_channels(
    element: Element,
    shells: &[Shell],
    core: Option<&CorePotential>,
    grid: &RadialGrid,
    least_wall: f64,
) -> Result<Vec<Channel>, GuessError> {
    let core_electrons = core.map_or(0, CorePotential::core_electrons);
    let f_shells = shells.iter().filter(|shell| shell.angular_momentum() == 3);
    let has_4f = f_shells.flat_map(Shell::primitives).any(|&(exponent, _)| exponent > LEAST_4F_EXPONENT);
    let valence = configuration::valence(element, core_electrons, has_4f)
        .ok_or(GuessError::OpenCore { element, electrons: core_electrons })?;
    let charge = (element.atomic_number() - core_electrons) as f64;
    let mut channels = Vec::new();
    for (momentum, electrons) in valence.into_iter().enumerate().filter(|&(_, electrons)| electrons > 0) {
        let ion = |radius| ion_potential(charge, core, momentum, radius, least_wall);
        let channel = Channel::new(momentum, electrons, shells, grid, ion)
            .ok_or(GuessError::NotConverged { element })?;
        let (needed, found) = (channel.occupied_count(), channel.function_count());
        if found < needed {
            let letter = ['s', 'p', 'd', 'f'][momentum];
            return Err(GuessError::TooFewShells { element, letter, needed, found });
        }
        channels.push(channel);
    }
    if core.is_none() && lacks_core(element, &channels) {
        return Err(GuessError::NoCoreFunctions { element });
    }
    Ok(channels)
}

/// What an electron feels from the nucleus and any core, in hartree.
///
/// The s wall of some core potentials (def2's for the later lanthanides) is so low that a spurious 1s state
/// lies among the valence levels. Such a wall is raised, within that state's radius only.
fn ion_potential(
    charge: f64,
    core: Option<&CorePotential>,
    momentum: usize,
    radius: f64,
    least_wall: f64,
) -> f64 {
    let mut potential = core.map_or(0.0, |core| core.energy_hartree(momentum, radius)) - charge / radius;
    if let Some(core) = core.filter(|_| momentum == 0) {
        potential += missing_wall(charge, core, least_wall) * (-(charge * radius / 2.0).powi(2)).exp();
    }
    potential
}

/// By how much the s wall falls short of `least_wall` times the ion's charge squared, in hartree.
fn missing_wall(charge: f64, core: &CorePotential, least_wall: f64) -> f64 {
    // Not at zero itself, where other potentials are infinite.
    let wall = core.energy_hartree(0, 1e-3 / charge).max(0.0);
    if core.core_electrons() > 0 { (least_wall * charge * charge - wall).max(0.0) } else { 0.0 }
}

/// Whether the shells were made for a core potential. Past neon the test is on 2p, because relativistic
/// contractions bind 1s as weakly as some valence sets do.
fn lacks_core(element: Element, channels: &[Channel]) -> bool {
    let (channel, principal_number) = match element.atomic_number() {
        ..=2 => return false,
        3..=10 => (&channels[0], 1.0),
        _ => (&channels[1], 2.0),
    };
    let exact = (element.atomic_number() as f64 / principal_number).powi(2) / 2.0;
    channel.bare_ion_level().is_some_and(|level| -level < LEAST_CORE_BINDING * exact)
}

/// The electrons' potential in the Thomas-Fermi atom, in the closed form of Tietz, J. Chem. Phys. 22, 2094
/// (1954), less that of the core electrons.
fn starting_potential(element: Element, core_electrons: usize, grid: &RadialGrid) -> DVector<f64> {
    let protons = element.atomic_number() as f64;
    let length_bohr = 0.8853 / protons.cbrt();
    grid.radii_bohr.map(|radius| {
        // An electron does not screen itself, which keeps the outer levels bound.
        let screening = (protons - 1.0) * (1.0 - (1.0 + 0.53625 * radius / length_bohr).powi(-2));
        (screening - core_electrons as f64).max(0.0) / radius
    })
}

/// Each channel's orbitals and the electrons' potential, once the two reproduce each other.
fn converge(
    channels: &[Channel],
    grid: &RadialGrid,
    mut potential: DVector<f64>,
) -> Option<(Vec<DMatrix<f64>>, DVector<f64>)> {
    let mut mixer = Mixer::default();
    for iteration in 1..=MAX_ITERATIONS {
        let weighted = potential.component_mul(&grid.weights);
        let orbitals: Vec<_> =
            channels.iter().map(|channel| channel.orbitals(&weighted)).collect::<Option<_>>()?;
        let density =
            channels.iter().zip(&orbitals).map(|(channel, orbitals)| channel.density(orbitals)).sum();
        // Dirac's exchange potential, Proc. Cambridge Philos. Soc. 26, 376 (1930).
        let residual =
            grid.hartree_potential(&density) - density.map(|rho| (3.0 * rho / PI).cbrt()) - &potential;
        let electrons = grid.electrons(&density);
        let change = (electrons.dot(&residual.component_mul(&residual)) / electrons.sum()).sqrt();
        if change < if iteration < MAX_ITERATIONS / 2 { TOLERANCE_HARTREE } else { LOOSE_TOLERANCE_HARTREE } {
            return Some((orbitals, potential));
        }
        potential = mixer.next(potential, residual, &electrons);
    }
    None
}

/// Spreads the density between the shells of one angular momentum over their functions.
fn fill_blocks(matrix: &mut Array2<f64>, shells: &[Shell], momentum: usize, shell_density: &DMatrix<f64>) {
    let mut end = 0;
    let mut own = Vec::new();
    for shell in shells {
        let functions = end..end + shell.function_count();
        end = functions.end;
        if shell.angular_momentum() == momentum {
            own.push((functions, spherical_components(shell)));
        }
    }
    for (first, (rows, left)) in own.iter().enumerate() {
        for (second, (columns, right)) in own.iter().enumerate() {
            let block = left.t().dot(right) * shell_density[(first, second)];
            matrix.slice_mut(s![rows.clone(), columns.clone()]).assign(&block);
        }
    }
}

/// The 2l + 1 spherical functions in terms of the shell's own, `[m, function]`.
fn spherical_components(shell: &Shell) -> Array2<f64> {
    let momentum = shell.angular_momentum();
    if shell.function_count() == 2 * momentum + 1 {
        return Array2::eye(shell.function_count());
    }
    // Cartesian functions above p are bare monomials, so a harmonic's coefficients are its components.
    let harmonics = angular_parts(momentum, Harmonics::Spherical);
    let powers: Vec<_> = monomials(momentum).collect();
    Array2::from_shape_fn((harmonics.len(), powers.len()), |(m, function)| {
        harmonics[m].terms.iter().find(|(_, term)| *term == powers[function]).map_or(0.0, |term| term.0)
    })
}
