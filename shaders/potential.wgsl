// A batched GEMM: one workgroup forms one tile of V's upper triangle, summing over the points.
// CPU twin: `cpu::plane::potential`, which has the table of each family's terms.
// Work split: one workgroup a tile and matrix; an invocation holds OWN_ROWS x 4 elements in registers.
// The operands go through workgroup memory 8 points at a time, and get their potential on the way in.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Quad>;

const SIDE = 8u;
const ROW_STEP = TILE / OWN_ROWS;
const INVOCATIONS = ROW_STEP * SIDE;
const STEP_QUADS = 2u;
const TERMS = select(FACTORS, 2u, VARIABLES == 4u);
const_assert TILE == 4u * SIDE;

// [term][quad][row or column]
var<workgroup> left: array<Quad, TERMS * STEP_QUADS * TILE>;
var<workgroup> right: array<Quad, TERMS * STEP_QUADS * TILE>;

fn load_operands(part: Part, output: u32, row: u32, column: u32, quad: u32, slot: u32) {
    let stride = STEP_QUADS * TILE;
    var v = array<Quad, 6>();
    var a = array<Quad, 5>();
    var b = array<Quad, 5>();
    for (var variable = 0u; variable < VARIABLES; variable++) {
        v[variable] = scratch[potential_row(part, output, variable) * QUADS + quad];
    }
    for (var factor = 0u; factor < FACTORS; factor++) {
        a[factor] = scratch[function_row(part, factor, row) * QUADS + quad];
        b[factor] = scratch[function_row(part, factor, column) * QUADS + quad];
    }
    var scaled = v[0] * a[0];
    var kinetic = 0.5 * v[4];
    if FACTORS > 1u { scaled += v[1] * a[1] + v[2] * a[2] + v[3] * a[3]; }
    if FACTORS > LAPLACIAN {
        scaled += v[5] * a[LAPLACIAN];
        kinetic += 2.0 * v[5];
        left[slot + LAPLACIAN * stride] = v[5] * a[0];
        right[slot + LAPLACIAN * stride] = b[LAPLACIAN];
    }
    left[slot] = scaled;
    right[slot] = b[0];
    if TERMS == 2u {
        left[slot + stride] = a[0];
        right[slot + stride] = v[1] * b[1] + v[2] * b[2] + v[3] * b[3];
    } else if TERMS > 2u {
        for (var axis = 1u; axis < 4u; axis++) {
            left[slot + axis * stride] = v[axis] * a[0] + kinetic * a[axis];
            right[slot + axis * stride] = b[axis];
        }
    }
}

fn add_dot(sum: Real, a: Quad, b: Quad) -> Real {
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

fn add_row(sums: vec4<Real>, a: Quad, b: array<Quad, 4>) -> vec4<Real> {
    return vec4(add_dot(sums.x, a, b[0]), add_dot(sums.y, a, b[1]), add_dot(sums.z, a, b[2]), add_dot(sums.w, a, b[3]));
}

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let job = jobs[potential_job(group.y)];
    let tile = job.first_column + group.x;
    if tile >= job.end_column { return; }
    let part = part_of(tasks[job.task]);
    let corner = vec2(job.row, tile) * TILE;
    // An invocation's rows and columns are spread out, which keeps its neighbours in other memory banks.
    let own = vec2(invocation / SIDE, invocation % SIDE);

    var sums = array<vec4<Real>, OWN_ROWS>();
    for (var quad = 0u; quad < QUADS; quad += STEP_QUADS) {
        workgroupBarrier();
        for (var load = invocation; load < TILE * STEP_QUADS; load += INVOCATIONS) {
            let line = load / STEP_QUADS;
            let ahead = load % STEP_QUADS;
            load_operands(part, group.z, corner.x + line, corner.y + line, quad + ahead, ahead * TILE + line);
        }
        workgroupBarrier();
        for (var layer = 0u; layer < TERMS * STEP_QUADS; layer++) {
            let at = layer * TILE + own;
            let b = array(right[at.y], right[at.y + SIDE], right[at.y + 2u * SIDE], right[at.y + 3u * SIDE]);
            for (var row = 0u; row < OWN_ROWS; row++) { // unrolled
                sums[row] = add_row(sums[row], left[at.x + row * ROW_STEP], b);
            }
        }
    }

    let start = tile_row(part, job, tile, group.z, wave.potentials) * QUADS + invocation;
    for (var row = 0u; row < OWN_ROWS; row++) { // unrolled
        scratch[start + row * INVOCATIONS] = sums[row];
    }
}
