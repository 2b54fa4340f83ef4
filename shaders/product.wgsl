// A batched GEMM: one job forms TILE rows of X = P φ, over the job's columns of tiles and all points.
// Work split: a workgroup is QUADS lanes by 4 bands; an invocation holds 8 rows by 4 points in registers.
// Each tile of P is gathered once into workgroup memory. φ is read coalesced, the bands sharing it in cache.
// The stage supplies `operand`, which gives a row of φ.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Quad>;

const BAND_ROWS = 8u;
const_assert TILE == 4u * BAND_ROWS && POINTS == TILE * TILE / 4u;

// [column][four rows]
var<workgroup> tile_of_matrix: array<vec4<Real>, POINTS>;
var<workgroup> exchange: array<Quad, POINTS>;

// One invocation's view of a job.
struct Place {
    job: Job,
    task: Task,
    part: Part,
    matrix: u32,
    invocation: u32,
    quad: u32,
    // The first of its rows.
    row: u32,
}

fn place_of(group: vec3<u32>, invocation: u32) -> Place {
    let job = jobs[select(wave.double_products_at, wave.single_products_at, PLANE == 1u) + group.x];
    let task = tasks[job.task];
    let row = job.row * TILE + invocation / QUADS * BAND_ROWS;
    return Place(job, task, part_of(task, PLANE), group.y, invocation, invocation % QUADS, row);
}

fn phi(place: Place, derivative: u32, row: u32) -> Quad {
    return scratch[function_row(place.part, derivative, row) * QUADS + place.quad];
}

// In a triangle, each tile right of the diagonal stands for its mirror image too.
fn multiply(place: Place, source: u32, is_triangle: bool) -> array<Quad, BAND_ROWS> {
    let first = place.job.row * TILE + place.invocation % 8u * 4u;
    let gathered_rows = vec4(
        function_in(place.task, first), function_in(place.task, first + 1u),
        function_in(place.task, first + 2u), function_in(place.task, first + 3u));
    let band = place.invocation / QUADS * 2u;
    var x = array<Quad, BAND_ROWS>();
    for (var tile = place.job.first_column; tile < place.job.end_column; tile++) {
        let column = function_in(place.task, tile * TILE + place.invocation / 8u);
        let at = (place.matrix * wave.functions + column) * wave.functions + gathered_rows;
        let elements = vec4<Real>(vec4(matrices[at.x], matrices[at.y], matrices[at.z], matrices[at.w]));
        workgroupBarrier();
        tile_of_matrix[place.invocation] = select(elements, elements + elements, is_triangle && tile > place.job.row);
        workgroupBarrier();
        for (var step = 0u; step < TILE; step++) {
            let values = operand(place, source, tile * TILE + step);
            let low = tile_of_matrix[step * 8u + band];
            let high = tile_of_matrix[step * 8u + band + 1u];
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
    workgroupBarrier();
    exchange[place.invocation] = value;
    workgroupBarrier();
    let quad = place.quad;
    return exchange[quad] + exchange[quad + QUADS] + exchange[quad + 2u * QUADS] + exchange[quad + 3u * QUADS];
}
