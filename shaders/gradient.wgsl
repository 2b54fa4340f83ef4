// One row of tiles' share of the derivatives by the functions' centres. CPU twin: `cpu::plane::gradient`.
// With V = Fᵀ C F over the factors F, moving function μ along axis a gives −2 Σ ∂_a F_μ C (P F)_μ at each point.
// Work split: one workgroup a job and matrix; see product.wgsl. P F is formed again in place of being stored.
// The totals are [function][axis], then [task][axis][point].

const_assert BAND_ROWS == 8u;

// A GGA joins its three sources ∇φ into one, v φ + g·∇φ, which goes by the number 1.
const IS_GGA = VARIABLES == 4u;
const SOURCES = select(FACTORS, 2u, IS_GGA);

// [axis][the first or last four rows], summed over the invocation's points.
var<private> by_row: array<array<vec4<Real>, 2>, 3>;
// [axis], summed over the invocation's rows.
var<private> by_point: array<Quad, 3>;
// The weighted potential; from τ on, the elements of C that it makes.
var<private> potential: array<Quad, 6>;

// g·∇ of φ, or of one of its derivatives.
fn along_slope(place: Place, derivatives: vec3<u32>, row: u32) -> Quad {
    return potential[1] * phi(place, derivatives.x, row) + potential[2] * phi(place, derivatives.y, row)
        + potential[3] * phi(place, derivatives.z, row);
}

fn operand(place: Place, source: u32, row: u32) -> Quad {
    if !IS_GGA || source == 0u { return phi(place, source, row); }
    return potential[0] * phi(place, 0u, row) + along_slope(place, vec3(1u, 2u, 3u), row);
}

// What multiplies P times `source` when the function in `row` moves along `axis`.
fn partner(place: Place, source: u32, axis: u32, row: u32) -> Quad {
    let first = phi(place, 1u + axis, row);
    if VARIABLES == 1u { return potential[0] * first; }
    let seconds = SECONDS + SECOND_DERIVATIVE[axis];
    if source == 0u {
        var sum = along_slope(place, seconds, row);
        if !IS_GGA { sum += potential[0] * first; }
        if FACTORS > LAPLACIAN { sum += potential[5] * phi(place, LAPLACIAN_SLOPES + axis, row); }
        return sum;
    }
    if IS_GGA { return first; }
    if FACTORS > LAPLACIAN && source == LAPLACIAN { return potential[5] * first; }
    let slope = select(select(potential[1], potential[2], source == 2u), potential[3], source == 3u);
    return slope * first + potential[4] * phi(place, seconds[source - 1u], row);
}

fn add_source(place: Place, source: u32) {
    var x = multiply(place, source);
    for (var index = 0u; index < BAND_ROWS; index++) { // unrolled
        for (var axis = 0u; axis < AXES; axis++) { // unrolled
            let term = -2.0 * x[index] * partner(place, source, axis, place.row + index);
            by_point[axis] += term;
            by_row[axis][index / 4u][index % 4u] += term.x + term.y + term.z + term.w;
        }
    }
}

// Adds four rows of each band, summed over all points, to their functions' totals.
fn add_rows(place: Place, axis: u32, four: u32, sums: vec4<Real>) {
    share(place, sums);
    let task = tasks[place.job.task];
    let row = place.row + 4u * four + place.quad;
    if place.quad < 4u && row < task.function_count {
        var total = Real();
        let band = place.invocation - place.quad;
        for (var quad = 0u; quad < QUADS; quad++) { total += exchange[band + quad][place.quad]; }
        add_to_total(place.job.task, 3u * function_in(task, row) + axis, total);
    }
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let place = place_of(group, invocation);
    for (var variable = 0u; variable < VARIABLES; variable++) {
        potential[variable] = scratch[potential_row(place.part, place.matrix, variable) * QUADS + place.quad];
    }
    potential[4] = 0.5 * potential[4] + 2.0 * potential[5];
    for (var source = 0u; source < SOURCES; source++) { add_source(place, source); }
    for (var axis = 0u; axis < AXES; axis++) { // unrolled
        add_rows(place, axis, 0u, by_row[axis][0]);
        add_rows(place, axis, 1u, by_row[axis][1]);
        // Each band adds one point of the quad.
        let lane = invocation / QUADS;
        let point = (3u * place.job.task + axis) * POINTS + 4u * place.quad + lane;
        add_to_total(place.job.task, 3u * wave.functions + point, sum_over_bands(place, by_point[axis])[lane]);
    }
}
