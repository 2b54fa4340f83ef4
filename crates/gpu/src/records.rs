//! The structs, bindings and constants that the host and the shaders share, each defined once.

use bytemuck::{Pod, Zeroable};

/// The points of a batch, which is also the size of most workgroups.
pub const POINTS: usize = 256;
/// The functions along one side of a tile.
pub const TILE: usize = 32;
/// The workgroups that share the shells of one batch.
pub const SHELL_SLICES: u32 = 4;

/// A batch's report starts with whether its guess held and what was observed; its sums follow.
pub const REPORT_HOLDS: usize = 0;
pub const REPORT_ELECTRONS: usize = 1;
pub const REPORT_POTENTIAL: usize = 2;
pub const REPORT_HEAD: usize = 3;

/// Stands for infinity, on which shaders cannot rely.
pub const HUGE: f64 = 1e300;

/// Amounts up to this are added to a total without noting their size.
pub const SMALL_PEAK: f32 = 1.0 / 256.0;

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
    /// What the dispatches of one wave share.
    Wave {
        /// The integer that stands for 1 in the totals.
        unit: f32,
        functions: u32,
        batches: u32,
        sets: u32,
        /// Where each stage's jobs start.
        double_products_at: u32,
        single_products_at: u32,
        double_tiles_at: u32,
        single_tiles_at: u32,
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
        least_electrons: f64,
        most_potential: f64,
        batch: u32,
        functions_at: u32,
        function_count: u32,
        entries_at: u32,
        entry_count: u32,
        log_negligible: f32,
        in_double: Part,
        in_single: Part,
    }
    /// A run of tiles in one row, for one workgroup.
    Job {
        task: u32,
        row: u32,
        first_column: u32,
        end_column: u32,
        /// Which of the task's partial sums it writes.
        slot: u32,
    }
    /// A shell, placed on its atom.
    ShellRecord {
        x: f64,
        y: f64,
        z: f64,
        first_primitive: u32,
        end_primitive: u32,
        /// Which case of `write_shell` holds its polynomials.
        form: u32,
        function_count: u32,
    }
    /// A Gaussian, in both float types, since narrowing is slow on most GPUs.
    Primitive {
        exponent_f64: f64,
        coefficient_f64: f64,
        exponent_f32: f32,
        coefficient_f32: f32,
        /// The largest `Shell::log_primitive_size` of this and the shell's later primitives.
        log_size: f32,
        padding: u32,
    }
}

/// Each buffer of a pass in the order of its binding, with its name in WGSL and whether shaders write it.
pub const BINDINGS: [(&str, bool); 14] = [
    ("POINTS", false),
    ("LISTS", false),
    ("SHELLS", false),
    ("PRIMITIVES", false),
    ("MATRICES", false),
    ("DOUBLE", true),
    ("SINGLE", true),
    ("REPORTS", true),
    ("TOTALS", true),
    ("WAVE", false),
    ("TASKS", false),
    ("JOBS", false),
    ("ARRAYS_IN", false),
    ("ARRAYS_OUT", true),
];
