// One row of tiles' share of the derivatives by the functions' centres, summed by function and by point.
// CPU twin: `cpu::plane::gradient`, which has the formula.
// Work split: one workgroup a job and matrix; see product.wgsl. P φ is formed again in place of being stored.

// Beyond the derivatives of φ: the source v φ + g·∇φ of a GGA.
const SCALED = 4u;

var<private> potential: array<Quad, 5>;
// [axis][the first or last four rows], summed over the invocation's points.
var<private> by_row: array<array<vec4<Real>, 2>, 3>;
// [axis], summed over the invocation's rows.
var<private> by_point: array<Quad, 3>;

fn operand(place: Place, source: u32, row: u32) -> Quad {
    if source != SCALED { return phi(place, source, row); }
    return potential[0] * phi(place, 0u, row) + potential[1] * phi(place, 1u, row)
        + potential[2] * phi(place, 2u, row) + potential[3] * phi(place, 3u, row);
}

// What multiplies P times `source` when the function in `row` moves along `axis`.
fn partner(place: Place, source: u32, axis: u32, row: u32) -> Quad {
    let first = phi(place, 1u + axis, row);
    if source == SCALED { return first; }
    if VARIABLES == 1u { return potential[0] * first; }
    let second = SECOND_DERIVATIVE[axis];
    if source > 0u { return potential[source] * first + 0.5 * potential[4] * phi(place, second[source - 1u], row); }
    let curved = potential[1] * phi(place, second.x, row) + potential[2] * phi(place, second.y, row)
        + potential[3] * phi(place, second.z, row);
    return select(curved, curved + potential[0] * first, VARIABLES == 5u);
}

fn add_source(place: Place, source: u32) {
    var x = multiply(place, source, false);
    for (var axis = 0u; axis < 3u; axis++) {
        for (var index = 0u; index < BAND_ROWS; index++) {
            let term = -2.0 * x[index] * partner(place, source, axis, place.row + index);
            by_point[axis] += term;
            by_row[axis][index / 4u][index % 4u] += term.x + term.y + term.z + term.w;
        }
    }
}

// Adds four rows of each band, summed over all points, to their functions' totals.
fn add_rows(place: Place, axis: u32, four: u32) {
    workgroupBarrier();
    exchange[place.invocation] = by_row[axis][four];
    workgroupBarrier();
    let row = place.row + 4u * four + place.quad;
    if place.quad >= 4u || row >= place.task.function_count || !guess_holds(place.task) { return; }
    var total = Real();
    for (var quad = 0u; quad < QUADS; quad++) { total += exchange[place.invocation - place.quad + quad][place.quad]; }
    add_to_total(place.task, 3u * function_in(place.task, row) + axis, total);
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let place = place_of(group, invocation);
    for (var variable = 0u; variable < VARIABLES; variable++) {
        potential[variable] = scratch[potential_row(place.part, place.matrix, variable) * QUADS + place.quad];
    }
    add_source(place, 0u);
    if VARIABLES == 4u { add_source(place, SCALED); }
    if VARIABLES == 5u {
        for (var source = 1u; source < 4u; source++) { add_source(place, source); }
    }
    for (var axis = 0u; axis < 3u; axis++) {
        add_rows(place, axis, 0u);
        add_rows(place, axis, 1u);
        // Each band adds one point of the quad.
        let lane = invocation / QUADS;
        let total = sum_over_bands(place, by_point[axis])[lane];
        let point = place.task.batch * POINTS + 4u * place.quad + lane;
        if guess_holds(place.task) {
            add_to_total(place.task, 3u * wave.functions + axis * wave.batches * POINTS + point, total);
        }
    }
}
