// How the f64 plane sees points and primitives. The host supplies `exp_of`, since WGSL has no exp for f64.

@group(0) @binding(POINTS_BINDING) var<storage, read> points: array<f64>;   // [batch][x, y, z, weight][point]

alias Position = vec3<f64>;

fn position_of(task: Task, point: u32) -> Position {
    let at = task.batch * 4u * POINTS + point;
    return vec3(points[at], points[at + POINTS], points[at + 2u * POINTS]);
}

fn weight_of(task: Task, point: u32) -> f64 {
    return points[(task.batch * 4u + 3u) * POINTS + point];
}

fn displacement(position: Position, shell: ShellRecord) -> vec3<f64> {
    return position - vec3(shell.x, shell.y, shell.z);
}

fn exponent_and_coefficient(primitive: Primitive) -> vec2<f64> {
    return vec2(primitive.exponent_f64, primitive.coefficient_f64);
}

fn exponential(x: f64) -> f64 {
    return exp_of(array<f64, 1>(x))[0];
}
