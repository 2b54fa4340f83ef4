//! The structs, bindings and constants that the host and the shaders share, each defined once.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferBindingType;

/// The points of a batch, which is also the size of most workgroups.
pub const POINTS: usize = 256;
/// The functions along one side of a tile.
pub const TILE: usize = 32;
/// How many of the plan's tiles lie along one side of a tile here.
pub const PLAN_TILES: usize = 4;
/// The workgroups that share the shells of one batch.
pub const SHELL_SLICES: usize = 4;
/// The workgroup memory of the stage that takes most.
pub const WORKGROUP_BYTES: u32 = 20 << 10;

/// A task's report starts with whether its guess failed and what was observed; its sums follow.
pub const REPORT_FAILED: usize = 0;
pub const REPORT_ELECTRONS: usize = 1;
pub const REPORT_POTENTIAL: usize = 2;
pub const REPORT_HEAD: usize = 3;

/// Stands for infinity, on which shaders cannot rely.
pub const HUGE: f64 = 1e300;

/// Amounts up to this are added to a total without noting their size.
pub const SMALL_PEAK: f32 = 1.0 / 256.0;

/// The unit of coordinates in the f32 plane. 2^30 steps reach twice as far as an atom can lie.
pub const STEP_BOHR: f64 = 1.0 / 512.0;

/// A coordinate as a whole number of steps and a remainder. The difference of two numbers of steps fits an i32.
pub fn in_steps(coordinate_bohr: f64) -> (i32, f32) {
    let steps = ((coordinate_bohr / STEP_BOHR).round() as i32).clamp(1 - (1 << 30), (1 << 30) - 1);
    (steps, (coordinate_bohr - f64::from(steps) * STEP_BOHR) as f32)
}

type Double = f64;
type Steps = [i32; 3];
type Remainder = [f32; 3];
type Columns = [u32; PLAN_TILES];

/// The same types in WGSL. Without f64, a `Double` only holds its place.
pub fn aliases(has_f64: bool) -> String {
    let (head, double, widest) =
        if has_f64 { ("enable wgpu_f64;\n", "f64", "f64") } else { ("", "vec2<u32>", "f32") };
    format!(
        "{head}alias Double = {double};\nalias Widest = {widest};\nalias Steps = array<i32, 3>;\n\
         alias Remainder = array<f32, 3>;\nalias Columns = array<u32, {PLAN_TILES}>;\n"
    )
}

/// Defines each struct in Rust and WGSL. `Pod` forbids padding, so the two layouts are the same.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ident,)* })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Default, Pod, Zeroable)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }
        )*
        /// The same structs in WGSL.
        pub const RECORDS: &str = concat!($(
            "struct ", stringify!($name), " { ", $(stringify!($field), ": ", stringify!($type), ", ",)* "}\n",
        )*);
    };
}

records! {
    /// What the dispatches of one wave share, with one slab.
    Header {
        /// The integer that stands for 1 in the totals.
        unit: f32,
        functions: u32,
        sets: u32,
        /// Those of all sets.
        matrices: u32,
        potentials: u32,
        /// A bit for each matrix that is not zero.
        filled_matrices: u32,
        /// Where each stage's jobs start.
        double_products_at: u32,
        single_products_at: u32,
        double_potentials_at: u32,
        single_potentials_at: u32,
        /// The slab's rows, and the elements of one triangle in them.
        slab_start: u32,
        slab_end: u32,
        slab_elements: u32,
    }
    /// A task's share of one plane's scratch memory.
    Part {
        first_row: u32,
        /// The rows of functions: whole tiles.
        height: u32,
        product_count: u32,
    }
    /// A batch with its cut-offs applied.
    Task {
        least_electrons: Double,
        most_potential: Double,
        /// Its place in its region.
        batch: u32,
        functions_at: u32,
        function_count: u32,
        entries_at: u32,
        entry_count: u32,
        log_negligible: f32,
        in_double: Part,
        in_single: Part,
    }
    /// A run of tiles in one row.
    Job {
        task: u32,
        row: u32,
        first_column: u32,
        end_column: u32,
        /// Which of the task's partial sums it writes.
        slot: u32,
        /// Where its tiles are among the task's.
        first_tile: u32,
        /// For each row of the plan's tiles, the first function that the device does, and not the host.
        own_columns: Columns,
    }
    /// A shell, placed on its atom.
    ShellRecord {
        x: Double,
        y: Double,
        z: Double,
        steps: Steps,
        remainder: Remainder,
        first_primitive: u32,
        end_primitive: u32,
        /// Which case of `write_shell` holds its polynomials.
        form: u32,
        degree: u32,
    }
    /// A Gaussian, in both float types, since narrowing is slow on most GPUs.
    Primitive {
        exponent_f64: Double,
        coefficient_f64: Double,
        exponent_f32: f32,
        coefficient_f32: f32,
        /// The largest `Shell::log_primitive_size` of this and the shell's later primitives.
        log_size: f32,
        padding: u32,
    }
    /// A site of the VV10 pair sum.
    PairSite {
        x: Double,
        y: Double,
        z: Double,
        frequency: Double,
        kappa: Double,
        electrons: Double,
    }
}

const READ: BufferBindingType = BufferBindingType::Storage { read_only: true };
const WRITTEN: BufferBindingType = BufferBindingType::Storage { read_only: false };

/// Each buffer of a pass in the order of its binding, with its name in WGSL.
pub const BINDINGS: [(&str, BufferBindingType); 16] = [
    ("WAVE", BufferBindingType::Uniform),
    ("MATRICES", READ),
    ("TOTALS", WRITTEN),
    ("SHELLS", READ),
    ("PRIMITIVES", READ),
    ("POINTS", READ),
    ("STEPPED_POINTS", READ),
    ("LISTS", READ),
    ("DOUBLE", WRITTEN),
    ("SINGLE", WRITTEN),
    ("TASKS", READ),
    ("JOBS", READ),
    ("ARRAYS_IN", READ),
    ("ARRAYS_OUT", WRITTEN),
    ("REPORTS", WRITTEN),
    ("PEAKS", WRITTEN),
];
