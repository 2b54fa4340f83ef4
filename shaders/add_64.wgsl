// 64-bit totals, on a device that has 64-bit atomics.

@group(0) @binding(TOTALS_BINDING) var<storage, read_write> totals: array<atomic<i64>>;

fn add_integer(index: u32, value: Real) {
    atomicAdd(&totals[index], i64(value));
}
