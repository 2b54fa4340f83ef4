// Adds up the variables, runs the program on them in f64, and reports on the batch. CPU twin: `cpu::worker`.
// Work split: one workgroup a task, one invocation a point, a loop over the sets.
// Sums over the points go through workgroup memory in a fixed order. The host supplies `program`.

@group(0) @binding(DOUBLE_BINDING) var<storage, read_write> doubles: array<f64>;
@group(0) @binding(REPORTS_BINDING) var<storage, read_write> reports: array<f64>;        // [task][head, sums]
@group(0) @binding(ARRAYS_IN_BINDING) var<storage, read> arrays_in: array<f64>;          // [task][array][point]
@group(0) @binding(ARRAYS_OUT_BINDING) var<storage, read_write> arrays_out: array<f64>;  // [task][set][array][point]

const FAN = 16u;
const_assert FAN * FAN == POINTS;

var<workgroup> terms: array<f64, POINTS>;
var<workgroup> subtotals: array<f64, FAN>;
var<workgroup> has_failed: u32;

// Only invocation 0 gets the sum.
fn sum_over_points(point: u32, value: f64) -> f64 {
    terms[point] = value;
    workgroupBarrier();
    if point < FAN {
        var subtotal = 0.0lf;
        for (var index = point; index < POINTS; index += FAN) { subtotal += terms[index]; }
        subtotals[point] = subtotal;
    }
    workgroupBarrier();
    var total = 0.0lf;
    if point == 0u {
        for (var index = 0u; index < FAN; index++) { total += subtotals[index]; }
    }
    return total;
}

fn variable_at(task: Task, matrix: u32, variable: u32, point: u32) -> f64 {
    var total = f64(tail_at(task, matrix, variable, point));
    for (var slot = task.in_double.product_count; slot > 0u; slot--) {
        total += doubles[partial_row(task.in_double, slot - 1u, matrix, variable) * POINTS + point];
    }
    return total;
}

fn put_potential(task: Task, potential: u32, variable: u32, point: u32, value: f64) {
    doubles[potential_row(task.in_double, potential, variable) * POINTS + point] = value;
    singles[potential_row(task.in_single, potential, variable) * POINTS + point] = f32(value);
}

// A batch whose guess failed must add nothing: the host will do it again.
fn check_guess(task: Task, report: u32, point: u32, electrons: f64, potential: f64) {
    if point == 0u {
        has_failed = u32(electrons < task.least_electrons || potential > task.most_potential);
        reports[report + REPORT_FAILED] = f64(has_failed);
        reports[report + REPORT_ELECTRONS] = electrons;
        reports[report + REPORT_POTENTIAL] = potential;
    }
    workgroupBarrier();
    for (var row = 0u; row < has_failed * wave.potentials * VARIABLES; row++) { put_potential(task, 0u, row, point, 0.0lf); }
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) point: u32) {
    let task = tasks[group.x];
    let weight = weight_of(task, point);
    let report = group.x * (REPORT_HEAD + wave.sets * SUMS);
    var electrons = NO_ELECTRONS_SEEN;
    var potential = 0.0lf;
    var inputs: array<f64, max(ARRAYS_IN + MATRICES * VARIABLES, 1u)>;
    for (var index = 0u; index < ARRAYS_IN; index++) {
        inputs[index] = arrays_in[(group.x * ARRAYS_IN + index) * POINTS + point];
    }
    for (var set_index = 0u; set_index < wave.sets; set_index++) {
        for (var own = 0u; own < MATRICES; own++) {
            let matrix = set_index * MATRICES + own;
            let first = ARRAYS_IN + own * VARIABLES;
            for (var variable = 0u; variable < VARIABLES; variable++) {
                inputs[first + variable] = variable_at(task, matrix, variable, point);
            }
            let count = sum_over_points(point, abs(weight * inputs[first]));
            if ((wave.filled_matrices >> matrix) & 1u) == 1u { electrons = min(electrons, count); }
        }

        var outputs = program(inputs);
        for (var index = 0u; index < SUMS; index++) {
            let sum = sum_over_points(point, weight * outputs[index]);
            if point == 0u { reports[report + REPORT_HEAD + set_index * SUMS + index] = sum; }
        }
        for (var index = 0u; index < ARRAYS_OUT; index++) {
            arrays_out[((group.x * wave.sets + set_index) * ARRAYS_OUT + index) * POINTS + point] = outputs[SUMS + index];
        }
        for (var own = 0u; own < POTENTIALS; own++) {
            var size = 0.0lf;
            for (var variable = 0u; variable < VARIABLES; variable++) {
                let value = weight * outputs[SUMS + ARRAYS_OUT + own * VARIABLES + variable];
                size += POTENTIAL_SHARES[variable] * abs(value);
                put_potential(task, set_index * POTENTIALS + own, variable, point, value);
            }
            if GIVES_MATRICES { potential = max(potential, sum_over_points(point, size)); }
        }
    }
    check_guess(task, report, point, electrons, potential);
}
