// Adds a stretch of sites to the VV10 sums of a stretch of targets. CPU twin: `cpu::pairs`.
// Work split: one invocation a target. The sites go through workgroup memory POINTS at a time, and every
// invocation reads the same one at once. The host fills up both stretches with sites that have no electrons.

@group(0) @binding(0) var<storage, read> targets: array<PairSite>;
@group(0) @binding(1) var<storage, read> sites: array<PairSite>;
// [target]: the value, then minus its derivatives by κ, by ω and by twice the position.
@group(0) @binding(2) var<storage, read_write> all_sums: array<array<f64, 6>>;

var<workgroup> tile: array<PairSite, POINTS>;

@compute @workgroup_size(POINTS)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let own_site = targets[id.x];
    let before = all_sums[id.x];
    var sums = vec3(before[0], before[1], before[2]);
    var pull = vec3(before[3], before[4], before[5]);
    for (var start = 0u; start < arrayLength(&sites); start += POINTS) {
        workgroupBarrier();
        tile[invocation] = sites[start + invocation];
        workgroupBarrier();
        for (var index = 0u; index < POINTS; index++) {
            let site = tile[index];
            let offset = vec3(own_site.x - site.x, own_site.y - site.y, own_site.z - site.z);
            let distance_squared = dot(offset, offset);
            let own = own_site.frequency * distance_squared + own_site.kappa;
            let other = site.frequency * distance_squared + site.kappa;
            let both = own + other;
            // One division serves every term: 1/g + 1/(g + g') is g' (g + (g + g')) Φ.
            let kernel = 1.0lf / (own * other * both);
            let term = site.electrons * kernel;
            let slope = term * kernel;
            let by_own = slope * other * (own + both);
            sums += vec3(term, by_own, by_own * distance_squared);
            if WITH_FORCES {
                pull += (by_own * own_site.frequency + slope * own * (other + both) * site.frequency) * offset;
            }
        }
    }
    all_sums[id.x] = array<f64, 6>(sums.x, sums.y, sums.z, pull.x, pull.y, pull.z);
}
