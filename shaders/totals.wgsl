// Sums across workgroups, in 64-bit fixed point, so that their order cannot change a bit.

// For each task, the bits of the largest amount that it adds. From these the host knows that nothing overflowed.
@group(0) @binding(PEAKS_BINDING) var<storage, read_write> peaks: array<atomic<u32>>;

fn add_to_total(task: u32, index: u32, value: Real) {
    add_integer(index, round(value * Real(wave.unit)));
    // Bits order as absolute values do, with infinity and NaN on top. The host allows for the small ones.
    let size = bitcast<u32>(f32(value)) & 0x7fffffffu;
    if size > SMALL_PEAK_BITS { atomicMax(&peaks[task], size); }
}
