//! A staircase of tiles, stored as one panel for each row of tiles, and the two products that use it.
//!
//! Both work straight on the collocation's rows, so nothing is packed or transposed for them.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::lanes::{Block, CHUNK_POINTS, Real, Row, TILE, Vector};

/// The rows of a tile that one kernel holds in registers: all where there are 32 registers, else half.
const fn register_rows<S: Simd>() -> usize {
    if S::f32s::LEN == 16 || cfg!(target_arch = "aarch64") { TILE } else { TILE / 2 }
}

/// The live columns of [`TILE`] rows.
#[derive(Clone)]
pub struct Panel {
    pub first_row: usize,
    pub columns: Range<usize>,
    start: usize,
}

impl Panel {
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + TILE
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.columns.len()
    }
}

/// A matrix of which only some tiles are stored, as `[panel][column][row]`.
#[derive(Default)]
pub struct Panels<T> {
    panels: Vec<Panel>,
    elements: Vec<[T; TILE]>,
}

impl<T: Real> Panels<T> {
    /// Takes each row of tiles with its columns of tiles. The elements are left arbitrary.
    pub fn reshape(&mut self, tile_rows: impl Iterator<Item = (usize, Range<usize>)>) {
        let mut start = 0;
        self.panels.clear();
        for (row, tiles) in tile_rows {
            self.panels.push(Panel {
                first_row: row * TILE,
                columns: tiles.start * TILE..tiles.end * TILE,
                start,
            });
            start += tiles.len() * TILE;
        }
        if self.elements.len() < start {
            self.elements.resize(start, [T::default(); TILE]);
        }
    }

    pub fn column_count(&self) -> usize {
        self.panels.last().map_or(0, |panel| panel.span().end)
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&Panel, &[[T; TILE]])> {
        self.panels.iter().map(|panel| (panel, &self.elements[panel.span()]))
    }

    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Panel, &mut [[T; TILE]])> {
        let mut rest = &mut self.elements[..];
        self.panels
            .iter()
            .map(move |panel| (panel, rest.split_off_mut(..panel.columns.len()).expect("sized in `reshape`")))
    }

    /// Forms `X = self · source`. For each (rows, index) of `dots`, adds `Σ_μ rows[μ] X[μ]` to `sums[index]`.
    /// Writes the rows of X that have a panel to `product`, if that is given.
    #[simd]
    pub fn multiply<S: Simd>(
        &self,
        simd: S,
        source: &[Row<T>],
        dots: &[(&[Row<T>], usize)],
        sums: &mut [Row<T>],
        mut product: Option<&mut [Row<T>]>,
    ) {
        type Pair<S, T> = Block<S, T, 2>;
        let height = const { register_rows::<S>() };
        for (panel, elements) in self.iter() {
            let source = &source[panel.columns.clone()];
            for at in Pair::<S, T>::starts() {
                for part in 0..TILE / height {
                    let mut tile = [Pair::<S, T>::zero(simd); TILE];
                    for (column, values) in elements.iter().zip(source) {
                        let values = Pair::load(simd, values, at);
                        for row in 0..height {
                            tile[row] =
                                values.mul_add(Pair::splat(simd, column[part * height + row]), tile[row]);
                        }
                    }
                    let first_row = panel.first_row + part * height;
                    for &(rows, index) in dots {
                        let rows = &rows[first_row..][..height];
                        let mut halves = [Pair::zero(simd); 2];
                        for row in 0..height {
                            halves[row % 2] =
                                tile[row].mul_add(Pair::load(simd, &rows[row], at), halves[row % 2]);
                        }
                        (halves[0] + halves[1] + Pair::load(simd, &sums[index], at))
                            .store(&mut sums[index], at);
                    }
                    if let Some(product) = &mut product {
                        let rows = &mut product[first_row..][..height];
                        for row in 0..height {
                            tile[row].store(&mut rows[row], at);
                        }
                    }
                }
            }
        }
    }
}

/// A tile's worth of left rows, and a right row for each column.
type Term<'a, T> = (&'a [Row<T>; TILE], &'a [Row<T>]);

/// Adds `Σ_terms Σ_points left[row] right[column]` to each element of a panel.
#[simd]
pub fn add_products<S: Simd, T: Real>(simd: S, terms: &[Term<T>], panel: &mut [[T; TILE]]) {
    let (height, lanes) = const { (register_rows::<S>(), <Vector<S, T>>::LEN) };
    for (pair, columns) in panel.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        for part in 0..TILE / height {
            let mut sums = [<Vector<S, T>>::splat(simd, T::default()); 2 * TILE];
            for &(left, right) in terms {
                let (left, right) = (&left[part * height..][..height], &right[2 * pair..][..2]);
                for step in 0..CHUNK_POINTS / lanes {
                    let first = <Vector<S, T>>::from_slice(simd, &right[0][step * lanes..][..lanes]);
                    let second = <Vector<S, T>>::from_slice(simd, &right[1][step * lanes..][..lanes]);
                    for row in 0..height {
                        let left = <Vector<S, T>>::from_slice(simd, &left[row][step * lanes..][..lanes]);
                        sums[row] = left.mul_add(first, sums[row]);
                        sums[height + row] = left.mul_add(second, sums[height + row]);
                    }
                }
            }
            // Each round halves the vectors and the lanes that a sum is spread over.
            for round in 1..=lanes.ilog2() {
                for index in 0..TILE {
                    if index < (2 * height) >> round {
                        let (a, b) = (sums[2 * index], sums[2 * index + 1]);
                        sums[index] = a.unzip_low(b) + a.unzip_high(b);
                    }
                }
            }
            let mut totals = [T::default(); 2 * TILE];
            for index in 0..2 * height / lanes {
                sums[index].store_slice(&mut totals[index * lanes..][..lanes]);
            }
            for column in 0..2 {
                for row in 0..height {
                    columns[column][part * height + row] += totals[column * height + row];
                }
            }
        }
    }
}
