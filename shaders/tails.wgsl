// The f32 plane's share of the variables.

@group(0) @binding(SINGLE_BINDING) var<storage, read_write> singles: array<f32>;

fn tail_at(task: Task, matrix: u32, variable: u32, point: u32) -> f32 {
    // The smallest terms come first.
    var total = 0.0f;
    for (var slot = task.in_single.product_count; slot > 0u; slot--) {
        total += singles[partial_row(task.in_single, slot - 1u, matrix, variable) * POINTS + point];
    }
    return total;
}
