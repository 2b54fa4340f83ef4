// Sums across workgroups, in 64-bit fixed point, so that their order cannot change a bit.

// Each batch's peak, as the bits of an f32; then the matrices, or the gradient by function and by point.
@group(0) @binding(TOTALS_BINDING) var<storage, read_write> totals: array<atomic<i64>>;

// A batch whose guess failed adds nothing: the host will do it again.
fn guess_holds(task: Task) -> bool {
    return reports[report_at(task) + REPORT_HOLDS] > 0.0lf;
}

fn add_to_total(task: Task, index: u32, value: Real) {
    atomicAdd(&totals[wave.batches + index], i64(round(value * Real(wave.unit))));
    // Bits order as absolute values do, with infinity and NaN on top. The host allows for the small ones.
    let size = bitcast<u32>(f32(value)) & 0x7fffffffu;
    if size > SMALL_PEAK_BITS { atomicMax(&totals[task.batch], i64(size)); }
}
