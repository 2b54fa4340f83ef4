// Checks what no graphics API promises: arithmetic as precise as its type, long loops and 64-bit sums.
// Work split: one workgroup, one invocation a sample. The host supplies `probe` and compares the results.

@group(0) @binding(0) var<storage, read_write> samples: array<Real>;   // the arguments, replaced by the results

@compute @workgroup_size(SAMPLES)
fn main(@builtin(local_invocation_index) index: u32) {
    samples[index] = probe(samples[index]);
    // Some drivers silently end a loop early. This one has no closed form for a compiler to find.
    var state = index;
    for (var count = 0u; count < STEPS; count++) { state = (state ^ (state >> 7u)) * MULTIPLIER + 1u; }
    add_integer(0u, Real(bitcast<i32>(state) >> 8u) * 65536.0);
}
