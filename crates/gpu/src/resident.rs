//! The plan as the shaders read it. It is uploaded once.

use rayon::prelude::*;
use wgpu::Buffer;
use xc_integrate_core::basis::Shell;
use xc_integrate_core::pass::PassError;
use xc_integrate_core::plan::Plan;

use crate::device::Gpu;
use crate::records::{POINTS, Primitive, ShellRecord, Task};
use crate::source::Form;

/// The row of a function that a batch does not list.
const NO_ROW: u32 = u32::MAX;

pub struct Resident {
    /// The points, lists, shells and primitives, in the order of their bindings.
    pub buffers: [Buffer; 4],
    /// For each batch, a task that says where its lists are.
    pub tasks: Vec<Task>,
    pub forms: Vec<Form>,
}

impl Resident {
    pub fn upload(gpu: &Gpu, plan: &Plan) -> Result<Self, PassError> {
        let mut points = vec![[[0.0; POINTS]; 4]; plan.batches.len()];
        points.par_iter_mut().enumerate().for_each(|(batch, rows)| {
            for (index, point) in plan.points_of(batch).iter().enumerate() {
                (0..3).for_each(|axis| rows[axis][index] = point.position_bohr[axis]);
                rows[3][index] = point.weight;
            }
        });
        let basis = FlatBasis::new(plan);
        let (mut lists, mut tasks) = (Vec::new(), Vec::new());
        let mut rows_at = vec![NO_ROW; basis.shells.len()];
        for (index, batch) in plan.batches.iter().enumerate() {
            tasks.push(Task {
                batch: index as u32,
                ..basis.append_lists(batch.functions(), &mut rows_at, &mut lists)
            });
        }
        let buffers = [
            gpu.upload("grid points", points.as_flattened().as_flattened())?,
            gpu.upload("lists of functions", &lists)?,
            gpu.upload("shells", &basis.shells)?,
            gpu.upload("primitives", &basis.primitives)?,
        ];
        Ok(Self { buffers, tasks, forms: basis.forms })
    }
}

#[derive(Default)]
struct FlatBasis {
    shells: Vec<ShellRecord>,
    primitives: Vec<Primitive>,
    forms: Vec<Form>,
    /// Each function's shell, and its place in that.
    places: Vec<(u32, u32)>,
}

impl FlatBasis {
    fn new(plan: &Plan) -> Self {
        let mut flat = Self::default();
        for (index, atom) in plan.molecule.atoms().iter().enumerate() {
            plan.basis.shells_on(index).iter().for_each(|shell| flat.push(shell, atom.position_bohr));
        }
        flat
    }

    fn push(&mut self, shell: &Shell, [x, y, z]: [f64; 3]) {
        let form = (shell.angular_momentum(), shell.harmonics());
        let form_index = self.forms.iter().position(|known| *known == form).unwrap_or_else(|| {
            self.forms.push(form);
            self.forms.len() - 1
        });
        let mut sorted = shell.primitives().to_vec();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first_primitive = self.primitives.len() as u32;
        for (index, &(exponent, coefficient)) in sorted.iter().enumerate() {
            let sizes = sorted[index..]
                .iter()
                .map(|&(exponent, coefficient)| shell.log_primitive_size(exponent, coefficient));
            self.primitives.push(Primitive {
                exponent_f64: exponent,
                coefficient_f64: coefficient,
                exponent_f32: exponent as f32,
                coefficient_f32: coefficient as f32,
                log_size: sizes.fold(f64::MIN, f64::max) as f32,
                padding: 0,
            });
        }
        let (function_count, end_primitive) = (shell.function_count() as u32, self.primitives.len() as u32);
        self.places.extend((0..function_count).map(|place| (self.shells.len() as u32, place)));
        self.shells.push(ShellRecord {
            x,
            y,
            z,
            first_primitive,
            end_primitive,
            form: form_index as u32,
            function_count,
        });
    }

    /// Appends a batch's functions, each shell's rows, and the entries that `collocate.wgsl` walks.
    /// `rows_at` is scratch memory: [`NO_ROW`] for every shell, before and after.
    fn append_lists(&self, functions: &[u32], rows_at: &mut [u32], lists: &mut Vec<u32>) -> Task {
        let functions_at = lists.len() as u32;
        lists.extend(functions);
        let mut entries = Vec::new();
        for (row, &function) in (0..).zip(functions) {
            let (shell, place) = self.places[function as usize];
            let at = &mut rows_at[shell as usize];
            if *at == NO_ROW {
                *at = lists.len() as u32;
                entries.push([row, shell, *at]);
                lists.extend((0..self.shells[shell as usize].function_count).map(|_| NO_ROW));
            }
            lists[(*at + place) as usize] = row;
        }
        entries.iter().for_each(|&[_, shell, _]| rows_at[shell as usize] = NO_ROW);
        let entries_at = lists.len() as u32;
        lists.extend(entries.as_flattened());
        let (function_count, entry_count) = (functions.len() as u32, entries.len() as u32);
        Task { functions_at, function_count, entries_at, entry_count, ..Task::default() }
    }
}
