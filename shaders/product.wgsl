// A batched GEMM: one job forms TILE rows of X = P φ, over the job's columns of tiles and all points.
// Work split: a workgroup is QUADS lanes by BANDS; an invocation holds BAND_ROWS rows by 4 points in registers.
// Each tile of P goes through workgroup memory, fetched one step ahead. φ is read coalesced, the bands sharing it
// in cache. The stage supplies `operand`, which gives a row of φ.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Quad>;

const BANDS = TILE / BAND_ROWS;
const INVOCATIONS = BANDS * QUADS;
const_assert BAND_ROWS == 4u * BAND_FOURS && FETCHES * INVOCATIONS == POINTS && POINTS == TILE * TILE / 4u;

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

// This invocation's share of a tile of P.
fn fetch(place: Place, tile: u32) -> array<Quad, FETCHES> {
    let start = tile_row(place.part, place.job, tile, place.matrix, wave.matrices) * QUADS + place.invocation;
    var fetched: array<Quad, FETCHES>;
    for (var index = 0u; index < FETCHES; index++) { // unrolled
        fetched[index] = scratch[start + index * INVOCATIONS];
    }
    return fetched;
}

fn multiply(place: Place, source: u32) -> array<Quad, BAND_ROWS> {
    let band = place.invocation / QUADS * BAND_FOURS;
    var x = array<Quad, BAND_ROWS>();
    var next = fetch(place, place.job.first_column);
    for (var tile = place.job.first_column; tile < place.job.end_column; tile++) {
        workgroupBarrier();
        for (var index = 0u; index < FETCHES; index++) { // unrolled
            exchange[place.invocation + index * INVOCATIONS] = next[index];
        }
        workgroupBarrier();
        next = fetch(place, min(tile + 1u, place.job.end_column - 1u));
        for (var column = 0u; column < TILE; column++) {
            let values = operand(place, source, tile * TILE + column);
            for (var four = 0u; four < BAND_FOURS; four++) { // unrolled
                let elements = exchange[column * (TILE / 4u) + band + four];
                x[4u * four] += elements.x * values;
                x[4u * four + 1u] += elements.y * values;
                x[4u * four + 2u] += elements.z * values;
                x[4u * four + 3u] += elements.w * values;
            }
        }
    }
    return x;
}

// The sum over the bands, which the invocations of every band get.
fn sum_over_bands(place: Place, value: Quad) -> Quad {
    if BANDS == 1u { return value; }
    share(place, value);
    var sum = Quad();
    for (var band = 0u; band < BANDS; band++) { sum += exchange[band * QUADS + place.quad]; }
    return sum;
}
