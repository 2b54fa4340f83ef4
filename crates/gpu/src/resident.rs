//! What stays on the device from pass to pass: the plan, in regions that fit a buffer, and the scratch memory.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use wgpu::Buffer;
use xc_integrate_core::grid::GridPoint;
use xc_integrate_core::pass::PassError;
use xc_integrate_core::plan::Plan;

use crate::device::Gpu;
use crate::flat_basis::FlatBasis;
use crate::records::{BINDINGS, POINTS, Task, in_steps};
use crate::tuning::Bins;

/// A batch's points in f64, and in steps.
type Points = [[f64; POINTS]; 4];
type SteppedPoints = [[i32; POINTS]; 7];

/// A run of batches on the device.
pub struct Region {
    /// The points, stepped points and lists, in the order of their bindings.
    pub buffers: [Buffer; 3],
    first_batch: usize,
    tasks: Vec<Task>,
}

impl Region {
    /// A task that says where a batch's points and lists are.
    pub fn task(&self, batch: usize) -> Task {
        Task { batch: (batch - self.first_batch) as u32, ..self.tasks[batch - self.first_batch] }
    }
}

struct Cut {
    batches: Range<usize>,
    bytes: usize,
    kept: Option<Arc<Region>>,
}

pub struct Resident {
    pub basis: FlatBasis,
    pub bins: Bins,
    /// The shells and the primitives.
    pub basis_buffers: [Buffer; 2],
    pub bindings: wgpu::BindGroupLayout,
    pub layout: wgpu::PipelineLayout,
    scratch: [Buffer; 2],
    cuts: Vec<Cut>,
    /// For each batch, where its lists start in its region.
    list_starts: Vec<u32>,
}

impl Resident {
    pub fn new(gpu: &Gpu, plan: &Plan) -> Result<Self, PassError> {
        let basis = FlatBasis::new(plan);
        let entry = |(binding, (_, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries: Vec<_> = (0..).zip(BINDINGS).map(entry).collect();
        let bindings = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        let bindings = gpu.device.create_bind_group_layout(&bindings);
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&bindings)], ..Default::default() };
        let (cuts, list_starts) = cut_into_regions(plan, &basis, gpu.budget.region_bytes());
        Ok(Self {
            basis_buffers: [
                gpu.upload("shells", &basis.shells)?,
                gpu.upload("primitives", &basis.primitives)?,
            ],
            basis,
            bins: Bins::new(plan),
            layout: gpu.device.create_pipeline_layout(&layout),
            bindings,
            scratch: [gpu.buffer("functions", 0)?, gpu.buffer("functions", 0)?],
            cuts,
            list_starts,
        })
    }

    /// The index of the region that holds a batch.
    pub fn region_of(&self, batch: usize) -> usize {
        self.cuts.partition_point(|cut| cut.batches.end <= batch)
    }

    /// The first regions stay on the device, as far as the budget allows. The others are uploaded at each use.
    pub fn region(&mut self, gpu: &Gpu, plan: &Plan, index: usize) -> Result<Arc<Region>, PassError> {
        if let Some(kept) = &self.cuts[index].kept {
            return Ok(kept.clone());
        }
        let region = Arc::new(self.upload(gpu, plan, self.cuts[index].batches.clone())?);
        if self.cuts[..=index].iter().map(|cut| cut.bytes).sum::<usize>() <= gpu.budget.kept_bytes() {
            self.cuts[index].kept = Some(region.clone());
        }
        Ok(region)
    }

    fn upload(&self, gpu: &Gpu, plan: &Plan, batches: Range<usize>) -> Result<Region, PassError> {
        let points = || plan.points[batches.start * POINTS..batches.end * POINTS].par_chunks(POINTS);
        let doubles: Vec<_> =
            if gpu.adapter().has_f64() { points().map(in_rows).collect() } else { Vec::new() };
        let stepped: Vec<_> = points().map(in_stepped_rows).collect();
        let lists_of = |rows_at: &mut Vec<u32>, batch: usize| {
            self.basis.lists(plan.batches[batch].functions(), self.list_starts[batch], rows_at)
        };
        let (lists, tasks): (Vec<_>, _) =
            batches.clone().into_par_iter().map_init(|| self.basis.blank_rows(), lists_of).unzip();
        let buffers = [
            gpu.upload("grid points", doubles.as_flattened().as_flattened())?,
            gpu.upload("grid points", stepped.as_flattened().as_flattened())?,
            gpu.upload("lists of functions", &lists.concat())?,
        ];
        Ok(Region { buffers, first_batch: batches.start, tasks })
    }

    /// A plane's scratch memory, made anew if it is too small. It holds whatever was left in it.
    pub fn scratch(&mut self, gpu: &Gpu, plane: usize, bytes: usize) -> Result<Buffer, PassError> {
        if self.scratch[plane].size() < bytes as u64 {
            let roomy = bytes.next_power_of_two().min(gpu.budget.wave_bytes()).max(bytes);
            self.scratch[plane] = gpu.buffer("functions of one batch", roomy)?;
        }
        Ok(self.scratch[plane].clone())
    }
}

/// Also gives where each batch's lists start.
fn cut_into_regions(plan: &Plan, basis: &FlatBasis, most_bytes: usize) -> (Vec<Cut>, Vec<u32>) {
    let lengths: Vec<_> = (plan.batches.par_iter())
        .map_init(|| basis.blank_rows(), |rows_at, batch| basis.lists(batch.functions(), 0, rows_at).0.len())
        .collect();
    let (mut cuts, mut starts, mut start) = (Vec::<Cut>::new(), Vec::new(), 0);
    for (batch, length) in lengths.into_iter().enumerate() {
        let bytes = size_of::<Points>() + size_of::<SteppedPoints>() + length * size_of::<u32>();
        match cuts.last_mut() {
            Some(cut) if cut.bytes + bytes <= most_bytes => {
                (cut.batches.end, cut.bytes) = (batch + 1, cut.bytes + bytes)
            }
            _ => {
                cuts.push(Cut { batches: batch..batch + 1, bytes, kept: None });
                start = 0;
            }
        }
        starts.push(start);
        start += length as u32;
    }
    (cuts, starts)
}

fn in_rows(points: &[GridPoint]) -> Points {
    let mut rows = [[0.0; POINTS]; 4];
    for (index, point) in points.iter().enumerate() {
        (0..3).for_each(|axis| rows[axis][index] = point.position_bohr[axis]);
        rows[3][index] = point.weight;
    }
    rows
}

fn in_stepped_rows(points: &[GridPoint]) -> SteppedPoints {
    let (mut rows, bits) = ([[0; POINTS]; 7], |value: f32| value.to_bits().cast_signed());
    for (index, point) in points.iter().enumerate() {
        for (axis, (steps, remainder)) in point.position_bohr.map(in_steps).into_iter().enumerate() {
            (rows[axis][index], rows[3 + axis][index]) = (steps, bits(remainder));
        }
        rows[6][index] = bits(point.weight as f32);
    }
    rows
}
