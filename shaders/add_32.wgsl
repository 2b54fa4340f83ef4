// 64-bit totals from 32-bit atomics. Each addition to the low word passes on its own carry, so any order gives
// the same sum.

@group(0) @binding(TOTALS_BINDING) var<storage, read_write> totals: array<atomic<u32>>;   // [total][low, high]

const WORD = 4294967296.0f;

fn add_integer(index: u32, value: f32) {
    let upper = floor(abs(value) / WORD);
    var low = u32(abs(value) - upper * WORD);
    var high = u32(upper);
    if value < 0.0f {
        high = ~high + u32(low == 0u);
        low = 0u - low;
    }
    let before = atomicAdd(&totals[2u * index], low);
    high += u32(before + low < before);
    if high != 0u { atomicAdd(&totals[2u * index + 1u], high); }
}
