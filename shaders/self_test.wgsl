// Checks what Vulkan does not promise: true f64 arithmetic, long loops and 64-bit atomics.
// Work split: one workgroup, one invocation a sample. The host supplies `probe` and compares the results.

@group(0) @binding(0) var<storage, read_write> samples: array<f64>;   // the arguments, replaced by the results
@group(0) @binding(1) var<storage, read_write> total: atomic<i64>;

@compute @workgroup_size(SAMPLES)
fn main(@builtin(local_invocation_index) sample: u32) {
    samples[sample] = probe(array(samples[sample]))[0];
    // Some drivers silently end a loop early. This one has no closed form for a compiler to find.
    var state = sample;
    for (var step = 0u; step < STEPS; step++) { state = (state ^ (state >> 7u)) * MULTIPLIER + 1u; }
    // naga widens u32 straight to i64 with its sign, hence u64.
    atomicAdd(&total, i64(u64(state) << 16u));
}
