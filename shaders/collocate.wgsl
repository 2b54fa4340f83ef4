// The functions of a task and their derivatives, φ = R(r²) S(x, y, z). CPU twin: `cpu::collocate`.
// Work split: one invocation a point; SHELL_SLICES workgroups a task, which take its shells in turn.
// No barriers or atomics. The host supplies `exponential` and `write_shell`, which holds the polynomials S.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Real>;
@group(0) @binding(SHELLS_BINDING) var<storage, read> shells: array<ShellRecord>;
@group(0) @binding(PRIMITIVES_BINDING) var<storage, read> primitives: array<Primitive>;

// One shell at one point.
struct Site {
    part: Part,
    point: u32,
    rows_at: u32,
    displacement: vec3<Real>,
    // R_k = Σ c (−2α)^k exp(−α r²), so that ∂_i R_k = x_i R_(k+1).
    radial: vec3<Real>,
}

fn store(site: Site, derivative: u32, row: u32, value: Real) {
    scratch[function_row(site.part, derivative, row) * POINTS + site.point] = value;
}

// The product rule. `slope` is ∇S; `straight` is its xx, yy, zz and `mixed` its xy, xz, yz derivatives.
fn write_function(site: Site, index: u32, value: Real, slope: vec3<Real>, straight: vec3<Real>, mixed: vec3<Real>) {
    let row = lists[site.rows_at + index];
    if row >= site.part.height { return; }
    let r = site.radial;
    let d = site.displacement;
    store(site, 0u, row, r.x * value);
    if DERIVATIVES == 1u { return; }
    let first = r.y * value * d + r.x * slope;
    store(site, 1u, row, first.x);
    store(site, 2u, row, first.y);
    store(site, 3u, row, first.z);
    if DERIVATIVES == 4u { return; }
    let shared_half = r.y * slope + r.z * value * 0.5 * d;
    let same = r.x * straight + 2.0 * d * shared_half + r.y * value;
    let other = r.x * mixed + d.xxy * shared_half.yzz + d.yzz * shared_half.xxy;
    store(site, 4u, row, same.x);
    store(site, 5u, row, other.x);
    store(site, 6u, row, other.y);
    store(site, 7u, row, same.y);
    store(site, 8u, row, other.z);
    store(site, 9u, row, same.z);
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) point: u32) {
    let task = tasks[group.y];
    var site: Site;
    site.part = part_of(task, PLANE);
    site.point = point;
    let at = task.batch * 4u * POINTS + point;
    let position = vec3(points[at], points[at + POINTS], points[at + 2u * POINTS]);

    // An entry is a shell's first row, the shell, and where its rows are listed. First rows rise.
    for (var entry = group.x; entry < task.entry_count; entry += SHELL_SLICES) {
        let entry_at = task.entries_at + 3u * entry;
        if lists[entry_at] >= site.part.height { break; }
        let shell = shells[lists[entry_at + 1u]];
        site.rows_at = lists[entry_at + 2u];
        // Subtract in f64, or f32 would blur tight functions.
        site.displacement = vec3<Real>(position - vec3(shell.x, shell.y, shell.z));
        let distance_squared = dot(site.displacement, site.displacement);
        site.radial = vec3<Real>();
        for (var index = shell.first_primitive; index < shell.end_primitive; index++) {
            let primitive = primitives[index];
            let exponent = primitive_exponent(primitive);
            let argument = exponent * distance_squared;
            // Exponents rise, so the later primitives vanish too.
            if argument > Real(primitive.log_size - task.log_negligible) { break; }
            let value = primitive_coefficient(primitive) * exponential(-argument);
            site.radial += vec3(value, -2.0 * exponent * value, 4.0 * exponent * exponent * value);
        }
        write_shell(site, shell.form);
    }
    for (var row = task.function_count + group.x; row < site.part.height; row += SHELL_SLICES) {
        for (var derivative = 0u; derivative < DERIVATIVES; derivative++) {
            store(site, derivative, row, Real());
        }
    }
}
