//! The work on a batch in one float type. A batch has two planes, f64 and f32, whose results add.

mod cost;
mod density;
mod gradient;
mod potential;

use fearless_simd::prelude::*;
use xc_integrate_core::pass::{Adjoint, Guess, Variables};
use xc_integrate_core::plan::Batch;

use crate::collocate::{Chunk, Collocator};
use crate::lanes::{CHUNK_POINTS, Real, Row, Rows, TILE};
use crate::panels::Panels;
use crate::sweep::Sweep;

/// The chunks whose products are summed in registers before they reach a block of V. More of them mean
/// fewer sums across lanes but more cache, so each family gets about the same number of rows to multiply.
pub fn strip_chunks(variables: Variables) -> usize {
    match variables {
        Variables::Density => 256 / CHUNK_POINTS,
        Variables::Gradient => 128 / CHUNK_POINTS,
        Variables::Tau | Variables::Laplacian => 1,
    }
}

/// The products that a gradient keeps of each matrix.
const PRODUCTS: usize = 5;

/// Equally long runs of rows, one for each function.
#[derive(Default)]
struct Slabs<T> {
    rows: Rows<T>,
    height: usize,
}

impl<T: Real> Slabs<T> {
    fn reshape(&mut self, count: usize, height: usize) {
        // An odd stride keeps the same row of each slab in different cache sets.
        self.height = height | 1;
        self.rows.reserve(count * self.height);
    }

    #[inline(always)]
    fn get(&self, index: usize) -> &[Row<T>] {
        &self.rows[index * self.height..][..self.height]
    }

    #[inline(always)]
    fn get_mut(&mut self, index: usize) -> &mut [Row<T>] {
        &mut self.rows[index * self.height..][..self.height]
    }
}

/// The functions of a batch on the chunks of a strip.
#[derive(Default)]
struct Collocation<T> {
    /// The values on each chunk of the strip, then the higher derivatives on the latest chunk.
    slabs: Slabs<T>,
    strip_chunks: usize,
    /// The latest chunk's place in the strip.
    slot: usize,
}

impl<T: Real> Collocation<T> {
    #[inline(always)]
    fn derivative(&self, index: usize) -> &[Row<T>] {
        self.slabs.get(if index == 0 { self.slot } else { self.strip_chunks + index - 1 })
    }

    #[inline(always)]
    fn derivatives_mut<const COUNT: usize>(&mut self) -> [&mut [Row<T>]; COUNT] {
        let mut slabs = self.slabs.rows.chunks_exact_mut(self.slabs.height);
        let skips = |index| [self.slot, self.strip_chunks - 1 - self.slot].get(index).copied().unwrap_or(0);
        std::array::from_fn(|index| slabs.nth(skips(index)).expect("sized in `begin`"))
    }
}

/// A batch's functions, gathered matrices and blocks of V, in one float type.
#[derive(Default)]
pub struct Plane<T> {
    collocator: Collocator<T>,
    phi: Collocation<T>,
    /// The rows that hold functions. More rows of zeros fill the last tile.
    function_count: usize,
    /// The tiles of each matrix that goes in or, on the orbital route, its factor.
    matrices: Vec<Panels<T>>,
    /// For each matrix, whether this batch takes the orbital route.
    orbital_route: Vec<bool>,
    /// On the orbital route, each factor's transpose.
    transposes: Vec<Panels<T>>,
    /// This plane's part of the orbitals and their gradients.
    orbitals: Slabs<T>,
    /// This plane's part of one matrix's variables.
    sums: Rows<T>,
    /// The upper triangle of each matrix that comes out.
    blocks: Vec<Panels<T>>,
    /// `[output][chunk of the strip]`: the weighted potentials, a row for each variable.
    potentials: Slabs<T>,
    /// `[output][chunk of the strip]`: the functions times the potential, for a GGA.
    scaled: Slabs<T>,
    /// The rows of `scaled` that the blocks reach.
    scaled_height: usize,
    /// The left operands of one panel of a block.
    left: Rows<T>,
    /// For a gradient: each matrix times φ, ∇φ and ∇²φ, then one to spare.
    products: Slabs<T>,
}

impl<T: Real> Plane<T> {
    /// Sets up for a batch. `orbital_route` says for each matrix whether to use its factor.
    pub fn begin(&mut self, sweep: &Sweep, batch: &Batch, guess: &Guess, orbital_route: &[bool]) {
        let (plan, pass) = (sweep.plan, sweep.pass);
        let extents = [guess.density, guess.potential]
            .map(|cutoffs| sweep.pass.staircase(batch, cutoffs, T::PRECISION).extent());
        let height = TILE * extents[0].max(extents[1]);
        self.function_count = height.min(batch.functions().len());
        let functions = &batch.functions()[..self.function_count];
        self.collocator.select(
            &plan.molecule,
            &plan.basis,
            sweep.tables,
            functions,
            guess.negligible_value(batch),
        );

        self.phi.strip_chunks = sweep.strip_chunks;
        let slab_count = sweep.strip_chunks + pass.derivative_count() - 1;
        self.phi.slabs.reshape(slab_count, height);
        for slab in 0..slab_count {
            self.phi.slabs.get_mut(slab)[self.function_count..].fill([T::default(); CHUNK_POINTS]);
        }
        orbital_route.clone_into(&mut self.orbital_route);
        self.gather(sweep, batch, guess.density);
        match pass.adjoint {
            Adjoint::Matrices => {
                self.clear_blocks(sweep, sweep.pass.staircase(batch, guess.potential, T::PRECISION))
            }
            Adjoint::Gradient => self.clear_products(sweep, height),
        }
    }

    /// Evaluates the functions on the chunk at this place in the strip.
    #[inline(always)]
    pub fn collocate<S: Simd>(&mut self, simd: S, sweep: &Sweep, chunk: &Chunk, slot: usize) {
        self.phi.slot = slot;
        match sweep.pass.derivative_count() {
            1 => self.collocator.collocate::<S, 1>(simd, sweep.tables, chunk, self.phi.derivatives_mut()),
            4 => self.collocator.collocate::<S, 4>(simd, sweep.tables, chunk, self.phi.derivatives_mut()),
            10 => self.collocator.collocate::<S, 10>(simd, sweep.tables, chunk, self.phi.derivatives_mut()),
            11 => self.collocator.collocate::<S, 11>(simd, sweep.tables, chunk, self.phi.derivatives_mut()),
            _ => self.collocator.collocate::<S, 14>(simd, sweep.tables, chunk, self.phi.derivatives_mut()),
        }
    }
}
