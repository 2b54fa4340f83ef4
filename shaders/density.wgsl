// One row of tiles' share of ρ = φ·X, ∇ρ = 2 ∇φ·X and τ = ½ ∇φ·P∇φ, with X = P φ. CPU twin: `cpu::plane::density`.
// Work split: one workgroup a job and matrix; see product.wgsl. X stays in registers.
// Each job writes its own partial sums, which the pointwise stage adds in a fixed order.

fn operand(place: Place, derivative: u32, row: u32) -> Quad {
    return phi(place, derivative, row);
}

fn dot_rows(place: Place, derivative: u32, x: array<Quad, BAND_ROWS>) -> Quad {
    let row = place.row;
    return x[0] * phi(place, derivative, row) + x[1] * phi(place, derivative, row + 1u)
        + x[2] * phi(place, derivative, row + 2u) + x[3] * phi(place, derivative, row + 3u)
        + x[4] * phi(place, derivative, row + 4u) + x[5] * phi(place, derivative, row + 5u)
        + x[6] * phi(place, derivative, row + 6u) + x[7] * phi(place, derivative, row + 7u);
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let place = place_of(group, invocation);
    var sums = array<Quad, 5>();
    let x = multiply(place, 0u, IS_TRIANGLE);
    sums[0] = dot_rows(place, 0u, x);
    for (var axis = 1u; axis < min(VARIABLES, 4u); axis++) {
        let slope = dot_rows(place, axis, x);
        sums[axis] = select(slope + slope, slope, IS_TRIANGLE);
    }
    if VARIABLES == 5u {
        for (var axis = 1u; axis < 4u; axis++) {
            let y = multiply(place, axis, IS_TRIANGLE);
            sums[4] += 0.5 * dot_rows(place, axis, y);
            // A triangle gives half of ∇ρ from P φ, and the other half from P ∇φ.
            if IS_TRIANGLE { sums[axis] += dot_rows(place, 0u, y); }
        }
    }
    for (var variable = 0u; variable < VARIABLES; variable++) {
        let total = sum_over_bands(place, sums[variable]);
        if invocation < QUADS {
            scratch[partial_row(place.part, place.job.slot, place.matrix, variable) * QUADS + place.quad] = total;
        }
    }
}
