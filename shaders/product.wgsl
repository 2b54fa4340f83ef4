// A batched GEMM: one job forms TILE rows of X = P φ, over the job's columns of tiles and all points.
// Work split: a workgroup is QUADS lanes by 4 bands; an invocation holds 8 rows by 4 points in registers.
// Each tile of P goes through workgroup memory, fetched one step ahead. φ is read coalesced, the bands sharing it
// in cache. The stage supplies `operand`, which gives a row of φ.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Quad>;

const BAND_ROWS = 8u;
const_assert TILE == 4u * BAND_ROWS && POINTS == TILE * TILE / 4u;

// A tile of P as [column][four rows], or one value from each invocation.
var<workgroup> exchange: array<Quad, POINTS>;

// One invocation's view of a job.
struct Place {
    job: Job,
    part: Part,
    matrix: u32,
    invocation: u32,
    quad: u32,
    // The first of its rows.
    row: u32,
}

fn place_of(group: vec3<u32>, invocation: u32) -> Place {
    let job = jobs[product_job(group.x)];
    let row = job.row * TILE + invocation / QUADS * BAND_ROWS;
    return Place(job, part_of(tasks[job.task]), group.y, invocation, invocation % QUADS, row);
}

fn phi(place: Place, derivative: u32, row: u32) -> Quad {
    return scratch[function_row(place.part, derivative, row) * QUADS + place.quad];
}

fn share(place: Place, value: Quad) {
    workgroupBarrier();
    exchange[place.invocation] = value;
    workgroupBarrier();
}

fn fetch(place: Place, tile: u32) -> Quad {
    return scratch[tile_row(place.part, place.job, tile, place.matrix, wave.matrices) * QUADS + place.invocation];
}

fn multiply(place: Place, source: u32) -> array<Quad, BAND_ROWS> {
    let band = place.invocation / QUADS * 2u;
    var x = array<Quad, BAND_ROWS>();
    var next = fetch(place, place.job.first_column);
    for (var tile = place.job.first_column; tile < place.job.end_column; tile++) {
        share(place, next);
        next = fetch(place, min(tile + 1u, place.job.end_column - 1u));
        for (var column = 0u; column < TILE; column++) {
            let values = operand(place, source, tile * TILE + column);
            let low = exchange[column * 8u + band];
            let high = exchange[column * 8u + band + 1u];
            x[0] += low.x * values;
            x[1] += low.y * values;
            x[2] += low.z * values;
            x[3] += low.w * values;
            x[4] += high.x * values;
            x[5] += high.y * values;
            x[6] += high.z * values;
            x[7] += high.w * values;
        }
    }
    return x;
}

// The sum over the four bands, which the invocations of every band get.
fn sum_over_bands(place: Place, value: Quad) -> Quad {
    share(place, value);
    let quad = place.quad;
    return exchange[quad] + exchange[quad + QUADS] + exchange[quad + 2u * QUADS] + exchange[quad + 3u * QUADS];
}
