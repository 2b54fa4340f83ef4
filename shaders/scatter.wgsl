// Adds one row of tiles of V to a slab of the totals.
// Work split: one workgroup a job and matrix; an invocation takes four elements of each tile, as potential.wgsl left them.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Quad>;

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let job = jobs[potential_job(group.x)];
    let task = tasks[job.task];
    let row = job.row * TILE + invocation / 8u;
    let own = function_in(task, row);
    let first_own = max(row, first_own_column(potential_job(group.x), invocation / 8u));
    for (var tile = job.first_column; tile < job.end_column; tile++) {
        let values = scratch[tile_row(part_of(task), job, tile, group.y, wave.potentials) * QUADS + invocation];
        for (var index = 0u; index < 4u; index++) {
            let column = tile * TILE + invocation % 8u + 8u * index;
            let place = place_in_slab(group.y, own, function_in(task, column));
            if column >= first_own && column < task.function_count && place != ELSEWHERE {
                // The host adds the transpose, which counts the diagonal twice.
                add_to_total(job.task, place, select(values[index], 0.5 * values[index], row == column));
            }
        }
    }
}
