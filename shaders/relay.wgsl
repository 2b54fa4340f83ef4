// Stands in for pointwise.wgsl on a device without f64, where the host runs the program: the arrays that come
// out are the variables, and those that go in are the potentials.
// Work split: one workgroup a task, one invocation a point.

@group(0) @binding(ARRAYS_IN_BINDING) var<storage, read> arrays_in: array<f32>;          // [task][array][point]
@group(0) @binding(ARRAYS_OUT_BINDING) var<storage, read_write> arrays_out: array<f32>;  // [task][array][point]

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) point: u32) {
    let task = tasks[group.x];
    let count = wave.sets * ARRAYS_OUT;
    for (var row = 0u; row < count; row++) {
        arrays_out[(group.x * count + row) * POINTS + point] = tail_at(task, 0u, row, point);
    }
    for (var row = 0u; row < ARRAYS_IN; row++) {
        let potential = arrays_in[(group.x * ARRAYS_IN + row) * POINTS + point];
        singles[potential_row(task.in_single, 0u, row) * POINTS + point] = weight_of(task, point) * potential;
    }
}
