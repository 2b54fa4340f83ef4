// How the f32 plane sees points and primitives, without a single f64 operation.
// A coordinate is a whole number of STEP_BOHR and a remainder. In f32 alone it would blur tight functions,
// and compilers rearrange sums of two floats; a difference of integers stays exact.

// [batch][x, y, z in steps; their remainders; weight][point]
@group(0) @binding(STEPPED_POINTS_BINDING) var<storage, read> points: array<i32>;

struct Position {
    steps: vec3<i32>,
    remainder: vec3<f32>,
}

fn three_rows(at: u32) -> vec3<i32> {
    return vec3(points[at], points[at + POINTS], points[at + 2u * POINTS]);
}

fn position_of(task: Task, point: u32) -> Position {
    let at = task.batch * 7u * POINTS + point;
    return Position(three_rows(at), bitcast<vec3<f32>>(three_rows(at + 3u * POINTS)));
}

fn weight_of(task: Task, point: u32) -> f32 {
    return bitcast<f32>(points[(task.batch * 7u + 6u) * POINTS + point]);
}

fn displacement(position: Position, shell: ShellRecord) -> vec3<f32> {
    let steps = position.steps - vec3(shell.steps[0], shell.steps[1], shell.steps[2]);
    let remainder = position.remainder - vec3(shell.remainder[0], shell.remainder[1], shell.remainder[2]);
    return vec3<f32>(steps) * STEP_BOHR + remainder;
}

fn exponent_and_coefficient(primitive: Primitive) -> vec2<f32> {
    return vec2(primitive.exponent_f32, primitive.coefficient_f32);
}

fn exponential(x: f32) -> f32 {
    return exp(x);
}
