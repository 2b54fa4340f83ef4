// What the stages of a pass share. A wave is a list of tasks, one a batch, that fit the scratch memory together.
// A stage that names `Real` is compiled twice: for the f64 plane (PLANE = 0) and the f32 plane (PLANE = 1).
// `Widest` is the widest float type of the device.
//
// A plane's scratch memory is rows of POINTS values, so neighbouring invocations touch neighbouring words.
// Each task has, in this order:
//   [derivative][function]            the collocation, `height` rows a derivative
//   [potential][variable]             the weighted potentials
//   [product job][matrix][variable]   the partial sums of the variables
//   [tile][matrix]                    the gathered tiles of P; later, the tiles of V

@group(0) @binding(WAVE_BINDING) var<uniform> wave: Header;
@group(0) @binding(TASKS_BINDING) var<storage, read> tasks: array<Task>;
@group(0) @binding(JOBS_BINDING) var<storage, read> jobs: array<Job>;
@group(0) @binding(LISTS_BINDING) var<storage, read> lists: array<u32>;   // each batch's functions and shells

// Four consecutive points: the unit of the products.
alias Quad = vec4<Real>;
const QUADS = POINTS / 4u;

// The derivatives start with the FACTORS that the variables are made of: φ, ∇φ and ∇²φ, as far as needed.
// A gradient adds xx, xy, xz, yy, yz, zz, and then ∇∇²φ.
const FACTORS = VARIABLES - u32(VARIABLES > 4u);
const LAPLACIAN = 4u;
const SECONDS = FACTORS;
const LAPLACIAN_SLOPES = SECONDS + 6u;

fn part_of(task: Task) -> Part {
    if PLANE == 0u { return task.in_double; }
    return task.in_single;
}

fn product_job(index: u32) -> u32 {
    return select(wave.double_products_at, wave.single_products_at, PLANE == 1u) + index;
}

fn potential_job(index: u32) -> u32 {
    return select(wave.double_potentials_at, wave.single_potentials_at, PLANE == 1u) + index;
}

fn function_row(part: Part, derivative: u32, row: u32) -> u32 {
    return part.first_row + derivative * part.height + row;
}

fn potential_row(part: Part, potential: u32, variable: u32) -> u32 {
    return function_row(part, DERIVATIVES, potential * VARIABLES + variable);
}

fn partial_row(part: Part, slot: u32, matrix: u32, variable: u32) -> u32 {
    return potential_row(part, wave.potentials + slot * wave.matrices + matrix, variable);
}

// The first row of a job's tile in `column`, for one of `count` matrices.
fn tile_row(part: Part, job: Job, column: u32, matrix: u32, count: u32) -> u32 {
    let tile = job.first_tile + column - job.first_column;
    return partial_row(part, part.product_count, 0u, 0u) + (tile * count + matrix) * (TILE * TILE / POINTS);
}

// The basis function in a row. Past the end of the list the rows are zero, so any function will do.
fn function_in(task: Task, row: u32) -> u32 {
    return lists[task.functions_at + min(row, task.function_count - 1u)];
}
