//! Checks a device's arithmetic before it is trusted. Vulkan promises f64 only the precision of f32.

use xc_integrate_functional::Program;

use crate::device::Gpu;

const SAMPLES: u32 = 64;
/// Above the 65,535 iterations at which Mesa 22 ends a loop.
const STEPS: u32 = 70_000;
const MULTIPLIER: u32 = 1_664_525;
const ALLOWED_RELATIVE_ERROR: f64 = 1e-14;

/// Says what the device got wrong, if anything.
pub fn run(gpu: &Gpu) -> Result<(), String> {
    let probe = Program::record(1, |inputs| {
        let x = inputs[0];
        vec![(-x).exp() * (x + 1.0).ln() * x.cbrt() * x.atan() / (x + 0.1).sqrt()]
    });
    let source = format!(
        "enable wgpu_f64;\nconst SAMPLES = {SAMPLES}u;\nconst STEPS = {STEPS}u;\nconst MULTIPLIER = {MULTIPLIER}u;\n{}{}",
        probe.to_wgsl("probe"),
        xc_integrate_shaders::SELF_TEST
    );
    let arguments: Vec<f64> = (1..=SAMPLES).map(|sample| f64::from(sample * sample) / 41.0).collect();
    let (results, total) = gpu
        .guarded(|| {
            let pipeline = gpu.compile(&source, None);
            let (samples, total) =
                (gpu.upload("samples", &arguments)?, gpu.buffer("total", size_of::<i64>())?);
            gpu.dispatch(&pipeline.get_bind_group_layout(0), &[&samples, &total], &[(&pipeline, [1, 1])]);
            Ok((
                gpu.download(&samples, arguments.len(), <[f64]>::to_vec)?,
                gpu.download(&total, 1, |total: &[i64]| total[0])?,
            ))
        })
        .map_err(|error| error.to_string())?;

    for (argument, got) in arguments.into_iter().zip(results) {
        let mut wanted = [0.0];
        probe.evaluate(&[argument], &mut wanted);
        let error = (got / wanted[0] - 1.0).abs();
        if error > ALLOWED_RELATIVE_ERROR || error.is_nan() {
            return Err(format!("its f64 arithmetic is off by {error:.0e}"));
        }
    }
    let mut states: [u32; SAMPLES as usize] = std::array::from_fn(|sample| sample as u32);
    for _ in 0..STEPS {
        states = states.map(|state| (state ^ (state >> 7)).wrapping_mul(MULTIPLIER).wrapping_add(1));
    }
    if total != states.iter().map(|&state| i64::from(state) << 16).sum::<i64>() {
        return Err(
            "it cuts long loops short, or adds 64-bit integers wrongly; a newer driver may help".to_owned()
        );
    }
    Ok(())
}
