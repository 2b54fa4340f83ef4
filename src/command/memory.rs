//! Refuses a job that cannot fit in memory, before it takes any.

use std::path::PathBuf;

use anyhow::bail;
use sysinfo::System;

use super::cubes;
use super::entries::{Entry, Source};
use super::options::Options;

/// A build holds the density, its symmetric part, and the potential.
const COPIES_OF_MATRICES: f64 = 3.0;

/// A point stands in the grid and in the plan.
const BYTES_A_POINT: f64 = 100.0;

const GIBIBYTE: f64 = (1 << 30) as f64;

/// Smaller jobs are not worth asking the system about.
const SMALL_BYTES: f64 = GIBIBYTE / 16.0;

pub fn check(options: &Options, entry: &Entry) -> anyhow::Result<()> {
    let cube_points = cubes::lattice(options, entry)?.map_or(0, |cube| cube.counts().iter().product());
    let points = options.grid.settings().most_points(entry.molecule())?.max(cube_points);
    let for_points = BYTES_A_POINT * points as f64;
    let for_matrices = COPIES_OF_MATRICES * matrix_bytes(options, entry);
    let needed = for_points + for_matrices;
    let budget = options.work.memory.map_or(f64::INFINITY, |bytes| bytes as f64);
    if needed < SMALL_BYTES.min(budget) {
        return Ok(());
    }
    let shortfall = match available_bytes() {
        _ if budget < needed => format!("--memory allows {:.2} GiB", budget / GIBIBYTE),
        Some(available) if available < needed => format!("{:.1} GiB are available", available / GIBIBYTE),
        // This finds a limit on the process's address space. The pages are never touched.
        _ if Vec::<u8>::new().try_reserve_exact(needed as usize).is_err() => {
            "the system refuses so much".to_owned()
        }
        _ => return Ok(()),
    };
    bail!(
        "the job needs about {:.1} GiB of memory ({:.1} for matrices of {} functions, {:.1} for {points} points), \
         but {shortfall}",
        needed / GIBIBYTE,
        for_matrices / GIBIBYTE,
        entry.basis().function_count(),
        for_points / GIBIBYTE,
    )
}

/// One copy of the density and of the trials.
fn matrix_bytes(options: &Options, entry: &Entry) -> f64 {
    let file_bytes = |path: &Option<PathBuf>| {
        path.as_ref().and_then(|path| path.metadata().ok()).map_or(0.0, |own| own.len() as f64)
    };
    let is_restricted = match &entry.source {
        _ if options.input.density.is_some() => true,
        Source::Wavefunction(wavefunction) => wavefunction.is_restricted(),
        Source::Geometry { .. } => entry.nuclear_charges().iter().sum::<f64>() % 2.0 == 0.0,
    };
    let square = (entry.basis().function_count() as f64).powi(2) * size_of::<f64>() as f64;
    let density = if is_restricted { square } else { 2.0 * square };
    density.max(file_bytes(&options.input.density)) + file_bytes(&options.output.trial)
}

/// What the machine and any container around the process can still give, if that is known.
fn available_bytes() -> Option<f64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let memory = system.available_memory().min(in_container);
    (memory > 0).then(|| (memory + system.free_swap()) as f64)
}
