// The functions of a task and their derivatives, φ = R(r²) S(x, y, z). CPU twin: `cpu::collocate`.
// Work split: one invocation a point; SHELL_SLICES workgroups a task, which take its shells in turn.
// No barriers or atomics. The host supplies `write_shell`, which holds the polynomials S.

@group(0) @binding(SCRATCH_BINDING) var<storage, read_write> scratch: array<Real>;
@group(0) @binding(SHELLS_BINDING) var<storage, read> shells: array<ShellRecord>;
@group(0) @binding(PRIMITIVES_BINDING) var<storage, read> primitives: array<Primitive>;

// One shell at one point.
struct Site {
    part: Part,
    point: u32,
    rows_at: u32,
    degree: u32,
    displacement: vec3<Real>,
    // R_k = Σ c (−2α)^k exp(−α r²), so that ∂_i R_k = x_i R_(k+1).
    radial: vec4<Real>,
}

fn store(site: Site, derivative: u32, row: u32, value: Real) {
    scratch[function_row(site.part, derivative, row) * POINTS + site.point] = value;
}

fn store_three(site: Site, derivatives: vec3<u32>, row: u32, values: vec3<Real>) {
    store(site, derivatives.x, row, values.x);
    store(site, derivatives.y, row, values.y);
    store(site, derivatives.z, row, values.z);
}

// S; x, y, z; xx, xy, xz, yy, yz, zz; ∇²S; ∇∇²S.
alias Angular = array<Real, 14>;

// The product rule.
fn write_function(site: Site, index: u32, s: Angular) {
    let row = lists[site.rows_at + index];
    if row >= site.part.height { return; }
    let r = site.radial;
    let d = site.displacement;
    let slope = vec3(s[1], s[2], s[3]);
    store(site, 0u, row, r.x * s[0]);
    if DERIVATIVES > 1u { store_three(site, vec3(1u, 2u, 3u), row, r.y * s[0] * d + r.x * slope); }
    if DERIVATIVES >= 10u {
        let common_part = r.y * slope + r.z * s[0] * 0.5 * d;
        let same = r.x * vec3(s[4], s[7], s[9]) + 2.0 * d * common_part + r.y * s[0];
        let mixed = r.x * vec3(s[5], s[6], s[8]) + d.xxy * common_part.yzz + d.yzz * common_part.xxy;
        store_three(site, SECONDS + vec3(0u, 3u, 5u), row, same);
        store_three(site, SECONDS + vec3(1u, 2u, 4u), row, mixed);
    }
    if FACTORS > LAPLACIAN {
        // S is homogeneous, so r·∇ multiplies it by its degree.
        let count = Real(2u * site.degree + 3u);
        let curvature = dot(d, d) * r.z + count * r.y;
        store(site, LAPLACIAN, row, curvature * s[0] + r.x * s[10]);
        if DERIVATIVES > FACTORS {
            let outward = (dot(d, d) * r.w + (count + 2.0) * r.z) * s[0] + r.y * s[10];
            let slopes = outward * d + curvature * slope + r.x * vec3(s[11], s[12], s[13]);
            store_three(site, LAPLACIAN_SLOPES + vec3(0u, 1u, 2u), row, slopes);
        }
    }
}

fn radial_part(shell: ShellRecord, distance_squared: Real, log_negligible: f32) -> vec4<Real> {
    var sums = vec4<Real>();
    for (var index = shell.first_primitive; index < shell.end_primitive; index++) {
        let primitive = exponent_and_coefficient(primitives[index]);
        let argument = primitive.x * distance_squared;
        // Exponents rise, so the later primitives vanish too.
        if argument > Real(primitives[index].log_size - log_negligible) { break; }
        let value = primitive.y * exponential(-argument);
        let factor = -2.0 * primitive.x;
        sums += vec4(value, value * factor, value * factor * factor, value * factor * factor * factor);
    }
    return sums;
}

@compute @workgroup_size(POINTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) point: u32) {
    let task = tasks[group.y];
    let position = position_of(task, point);
    var site: Site;
    site.part = part_of(task);
    site.point = point;
    // An entry is a shell's first row, the shell, and where its rows are listed. First rows rise.
    for (var entry = group.x; entry < task.entry_count; entry += SHELL_SLICES) {
        let entry_at = task.entries_at + 3u * entry;
        if lists[entry_at] >= site.part.height { break; }
        let shell = shells[lists[entry_at + 1u]];
        let offset = displacement(position, shell);
        site.rows_at = lists[entry_at + 2u];
        site.degree = shell.degree;
        site.radial = radial_part(shell, dot(offset, offset), task.log_negligible);
        // Far away, S could overflow f32.
        site.displacement = select(offset, vec3<Real>(), all(site.radial.xy == vec2<Real>()));
        write_shell(site, shell.form);
    }
    for (var row = task.function_count + group.x; row < site.part.height; row += SHELL_SLICES) {
        for (var derivative = 0u; derivative < DERIVATIVES; derivative++) {
            store(site, derivative, row, Real());
        }
    }
}
