// What the stages of a pass share. A wave is a list of tasks, one a batch, that fit the scratch memory together.
// A stage that names `Real` is compiled twice: for the f64 plane (PLANE = 0) and the f32 plane (PLANE = 1).
//
// A plane's scratch memory is rows of POINTS values, so neighbouring invocations touch neighbouring words.
// Each task has, in this order:
//   [derivative][function]            the collocation, `height` rows a derivative
//   [potential][variable]             the weighted potentials
//   [product job][matrix][variable]   the partial sums of the variables

@group(0) @binding(WAVE_BINDING) var<storage, read> wave: Wave;
@group(0) @binding(TASKS_BINDING) var<storage, read> tasks: array<Task>;
@group(0) @binding(JOBS_BINDING) var<storage, read> jobs: array<Job>;
@group(0) @binding(POINTS_BINDING) var<storage, read> points: array<f64>;     // [batch][x, y, z, weight][point]
@group(0) @binding(LISTS_BINDING) var<storage, read> lists: array<u32>;       // each batch's functions and shells
@group(0) @binding(MATRICES_BINDING) var<storage, read> matrices: array<f64>; // [matrix][row][column], then each's largest
@group(0) @binding(REPORTS_BINDING) var<storage, read_write> reports: array<f64>; // [batch][REPORT_HEAD + sums]

// Four consecutive points: the unit of the products.
alias Quad = vec4<Real>;
const QUADS = POINTS / 4u;

fn part_of(task: Task, plane: u32) -> Part {
    if plane == 0u { return task.in_double; }
    return task.in_single;
}

fn function_row(part: Part, derivative: u32, row: u32) -> u32 {
    return part.first_row + derivative * part.height + row;
}

fn potential_row(part: Part, potential: u32, variable: u32) -> u32 {
    return function_row(part, DERIVATIVES, potential * VARIABLES + variable);
}

fn partial_row(part: Part, slot: u32, matrix: u32, variable: u32) -> u32 {
    return potential_row(part, wave.sets * (POTENTIALS + slot * MATRICES) + matrix, variable);
}

// The basis function in a row. Past the end of the list the rows are zero, so any function will do.
fn function_in(task: Task, row: u32) -> u32 {
    return lists[task.functions_at + min(row, task.function_count - 1u)];
}

fn report_at(task: Task) -> u32 {
    return task.batch * (REPORT_HEAD + wave.sets * SUMS);
}
