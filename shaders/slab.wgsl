// A slab is as many rows of the lower triangles of all matrices as fit one buffer: [matrix][row][column].
// The gather and scatter stages run once for each slab, and pass over the elements of the others.

const ELSEWHERE = 0xffffffffu;

fn place_in_slab(matrix: u32, first: u32, second: u32) -> u32 {
    let row = max(first, second);
    if row < wave.slab_start || row >= wave.slab_end { return ELSEWHERE; }
    let before = (row - wave.slab_start) * (row + wave.slab_start + 1u) / 2u;
    return matrix * wave.slab_elements + before + min(first, second);
}

// The first column that is the device's to do, in one row of a job. The host does those before it.
fn first_own_column(job: u32, row_in_tile: u32) -> u32 {
    return jobs[job].own_columns[row_in_tile / (TILE / 4u)];
}
