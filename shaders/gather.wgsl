// Copies one row of tiles of P out of a slab, so that the products read them coalesced and in their own type.
// Work split: one workgroup a job and matrix; an invocation keeps its row. A tile is stored [column][row].

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Real>;
@group(0) @binding(MATRICES_BINDING) var<storage, read> matrices: array<Widest>;

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let job = jobs[product_job(group.x)];
    let task = tasks[job.task];
    let own = function_in(task, job.row * TILE + invocation % TILE);
    let first_own = first_own_column(product_job(group.x), invocation % TILE);
    for (var tile = job.first_column; tile < job.end_column; tile++) {
        let start = tile_row(part_of(task), job, tile, group.y, wave.matrices) * POINTS;
        // In a triangle, each tile right of the diagonal stands for its mirror image too.
        let factor = Real(1u + u32(IS_TRIANGLE && tile > job.row));
        for (var element = invocation; element < TILE * TILE; element += POINTS) {
            let column = tile * TILE + element / TILE;
            let place = place_in_slab(group.y, own, function_in(task, column));
            if place != ELSEWHERE {
                scratch[start + element] = select(Real(), factor * Real(matrices[place]), column >= first_own);
            }
        }
    }
}
