// One row of tiles' share of ρ = φ·Pφ, ∇ρ = 2 ∇φ·Pφ, τ = ½ ∇φ·P∇φ and ∇²ρ = 2 ∇²φ·Pφ + 4τ.
// CPU twin: `cpu::plane::density`.
// Work split: one workgroup a job and matrix; see product.wgsl. The products stay in registers.
// Each job writes its own partial sums, which the pointwise stage adds in a fixed order.

const TAU = 4u;
// The factors that P multiplies. With T a triangle of P, 2 χ·Pφ is χ·Tφ + φ·Tχ.
const SOURCES = select(1u, select(4u, FACTORS, IS_TRIANGLE), VARIABLES > TAU);

fn operand(place: Place, factor: u32, row: u32) -> Quad {
    return phi(place, factor, row);
}

fn dot_rows(place: Place, factor: u32, x: array<Quad, BAND_ROWS>) -> Quad {
    var sum = Quad();
    for (var row = 0u; row < BAND_ROWS; row++) { // unrolled
        sum += x[row] * phi(place, factor, place.row + row);
    }
    return sum;
}

// The variable in which a factor meets φ.
fn variable_of(factor: u32) -> u32 {
    return factor + u32(factor == LAPLACIAN);
}

fn put(place: Place, variable: u32, value: Quad, is_first: bool) {
    var total = sum_over_bands(place, value);
    if place.invocation < QUADS {
        let at = partial_row(place.part, place.job.slot, place.matrix, variable) * QUADS + place.quad;
        if !is_first { total += scratch[at]; }
        scratch[at] = total;
    }
}

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let place = place_of(group, invocation);
    var tau = Quad();
    for (var source = 0u; source < SOURCES; source++) {
        let x = multiply(place, source);
        if source == 0u {
            for (var factor = 0u; factor < FACTORS; factor++) {
                let sum = dot_rows(place, factor, x);
                put(place, variable_of(factor), select(sum + sum, sum, IS_TRIANGLE || factor == 0u), true);
            }
        } else {
            if source < LAPLACIAN { tau += 0.5 * dot_rows(place, source, x); }
            if IS_TRIANGLE { put(place, variable_of(source), dot_rows(place, 0u, x), false); }
        }
    }
    if VARIABLES > TAU { put(place, TAU, tau, true); }
    if FACTORS > LAPLACIAN { put(place, variable_of(LAPLACIAN), 4.0 * tau, false); }
}
