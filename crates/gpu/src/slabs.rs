//! The matrices of a pass on the device: lower triangles, cut into slabs of rows that each fit a buffer.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, s};
use wgpu::Buffer;
use xc_integrate_core::pass::{FixedPoint, Pass, PassError, SymmetricMatrix};

use crate::device::Gpu;

/// Some rows of every matrix, as `[matrix][row][column]`.
pub struct Slab {
    pub rows: Range<usize>,
    pub matrices: Buffer,
    pub totals: Buffer,
}

/// The elements of a lower triangle that lie in these rows.
pub fn elements_in(rows: &Range<usize>) -> usize {
    rows.len() * (rows.start + rows.end + 1) / 2
}

/// The memory that so many matrices take, going in and coming out.
pub fn triangle_bytes(gpu: &Gpu, functions: usize, inputs: usize, outputs: usize) -> usize {
    elements_in(&(0..functions)) * (inputs * gpu.float_bytes() + outputs * size_of::<i64>())
}

/// Uploads the matrices of a pass, with totals of zero.
pub fn upload(gpu: &Gpu, pass: &Pass, functions: usize) -> Result<Vec<Slab>, PassError> {
    let (inputs, outputs) = (pass.matrices.len(), pass.output_matrix_count());
    let (needed, limit) = (triangle_bytes(gpu, functions, inputs, outputs), gpu.budget.matrix_bytes());
    if needed > limit {
        let (needed, limit) = (needed.div_ceil(1 << 20), limit >> 20);
        let cause = format!("the matrices need {needed} MiB, but half of the memory budget is {limit} MiB");
        return Err(PassError::Device(cause));
    }
    let most_elements = gpu.budget.wave_bytes() / (size_of::<i64>() * inputs.max(outputs).max(1));
    let (mut slabs, mut start) = (Vec::new(), 0);
    while start < functions {
        let more = (start + 2..=functions).take_while(|&end| elements_in(&(start..end)) <= most_elements);
        let rows = start..start + 1 + more.count();
        if start > 0 {
            // The driver holds a copy of each upload until it is done.
            gpu.finish(gpu.submit(&[], &[])?)?;
        }
        start = rows.end;
        let totals = gpu.buffer("results", outputs * elements_in(&rows) * size_of::<i64>())?;
        slabs.push(Slab { matrices: upload_rows(gpu, pass.matrices, &rows)?, totals, rows });
    }
    Ok(slabs)
}

fn upload_rows(gpu: &Gpu, matrices: &[SymmetricMatrix], rows: &Range<usize>) -> Result<Buffer, PassError> {
    let bytes = matrices.len() * elements_in(rows) * gpu.float_bytes();
    let buffer = gpu.buffer("matrices", bytes)?;
    let Some(size) = wgpu::BufferSize::new(bytes as u64) else { return Ok(buffer) };
    let refused = || PassError::Device("it could not take the matrices".to_owned());
    let (mut view, mut start) = (gpu.queue.write_buffer_with(&buffer, 0, size).ok_or_else(refused)?, 0);
    for matrix in matrices {
        for row in rows.clone() {
            let elements = gpu.narrow(&matrix.row(row)[..=row]);
            view.slice(start..start + elements.len()).copy_from_slice(&elements);
            start += elements.len();
        }
    }
    Ok(buffer)
}

/// The matrices that the totals stand for.
pub fn download(
    gpu: &Gpu,
    slabs: Vec<Slab>,
    count: usize,
    scale: FixedPoint,
) -> Result<Vec<Array2<f64>>, PassError> {
    let functions = slabs.last().map_or(0, |slab| slab.rows.end);
    let mut triangles: Vec<_> = (0..count).map(|_| Array2::<i64>::zeros((functions, functions))).collect();
    for slab in slabs.into_iter().filter(|_| count > 0) {
        let bytes = count * elements_in(&slab.rows) * size_of::<i64>();
        let returned = gpu.finish(gpu.submit(&[], &[(&slab.totals, bytes)])?)?;
        let mut totals = returned.part::<i64>(0);
        for triangle in &mut triangles {
            for row in slab.rows.clone() {
                let elements = totals.split_off(..=row).expect("the slab has every row");
                triangle.slice_mut(s![row, ..=row]).assign(&ArrayView1::from(elements));
            }
        }
    }
    Ok(triangles.into_iter().map(|triangle| scale.into_matrix(triangle)).collect())
}
