//! The basis, and each batch's part of it, as the shaders read them.

use xc_integrate_core::basis::{Harmonics, Shell};
use xc_integrate_core::plan::Plan;

use crate::records::{Primitive, ShellRecord, Task, in_steps};

/// The row of a function that a batch does not list.
const NO_ROW: u32 = u32::MAX;

/// A shell's angular momentum and angular form.
pub type Form = (usize, Harmonics);

#[derive(Default)]
pub struct FlatBasis {
    pub shells: Vec<ShellRecord>,
    pub primitives: Vec<Primitive>,
    /// Those that occur, by rising angular momentum, so that like bases share their shaders.
    pub forms: Vec<Form>,
    /// Each function's shell, its place in that, and the shell's number of functions.
    places: Vec<(u32, u8, u8)>,
}

impl FlatBasis {
    pub fn new(plan: &Plan) -> Self {
        let mut forms: Vec<_> = plan.basis.distinct_atoms().0.into_iter().flatten().map(form_of).collect();
        forms.sort_by_key(|&(degree, harmonics)| (degree, harmonics == Harmonics::Cartesian));
        forms.dedup();
        let mut flat = Self { forms, ..Self::default() };
        for (index, atom) in plan.molecule.atoms().iter().enumerate() {
            plan.basis.shells_on(index).iter().for_each(|shell| flat.push(shell, atom.position_bohr));
        }
        flat
    }

    fn push(&mut self, shell: &Shell, position_bohr: [f64; 3]) {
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
        let (count, [x, y, z]) = (shell.function_count() as u8, position_bohr);
        self.places.extend((0..count).map(|place| (self.shells.len() as u32, place, count)));
        self.shells.push(ShellRecord {
            x,
            y,
            z,
            steps: position_bohr.map(|coordinate| in_steps(coordinate).0),
            remainder: position_bohr.map(|coordinate| in_steps(coordinate).1),
            first_primitive,
            end_primitive: self.primitives.len() as u32,
            form: self.forms.iter().take_while(|&&form| form != form_of(shell)).count() as u32,
            degree: shell.angular_momentum() as u32,
        });
    }

    /// The scratch memory of [`Self::lists`].
    pub fn blank_rows(&self) -> Vec<u32> {
        vec![NO_ROW; self.shells.len()]
    }

    /// A batch's functions, each shell's rows, and the entries that `collocate.wgsl` walks, to be placed at
    /// `start`; and a task that says where they are. It leaves `rows_at` as it found it.
    pub fn lists(&self, functions: &[u32], start: u32, rows_at: &mut [u32]) -> (Vec<u32>, Task) {
        let (mut lists, mut entries) = (functions.to_vec(), Vec::new());
        for (row, &function) in (0..).zip(functions) {
            let (shell, place, count) = self.places[function as usize];
            let at = &mut rows_at[shell as usize];
            if *at == NO_ROW {
                *at = lists.len() as u32;
                entries.push([row, shell, start + *at]);
                lists.extend((0..count).map(|_| NO_ROW));
            }
            lists[*at as usize + usize::from(place)] = row;
        }
        entries.iter().for_each(|&[_, shell, _]| rows_at[shell as usize] = NO_ROW);
        let entries_at = start + lists.len() as u32;
        lists.extend(entries.as_flattened());
        let (function_count, entry_count) = (functions.len() as u32, entries.len() as u32);
        (lists, Task { functions_at: start, function_count, entries_at, entry_count, ..Task::default() })
    }
}

fn form_of(shell: &Shell) -> Form {
    (shell.angular_momentum(), shell.harmonics())
}
