//! Checks a device's arithmetic before it is trusted. Vulkan promises f64 only the precision of f32.

use xc_integrate_core::pass::PassError;
use xc_integrate_functional::Program;

use crate::device::Gpu;
use crate::records::aliases;
use crate::source::{adder, counts};

const SAMPLES: usize = 64;
/// Above the 65,535 iterations at which Mesa 22 ends a loop.
const STEPS: usize = 70_000;
const MULTIPLIER: u32 = 1_664_525;

/// Every kind of function that the device will be asked for.
fn probe(has_f64: bool) -> Program {
    Program::record(1, |inputs| {
        let (x, gaussian) = (inputs[0], (-inputs[0]).exp());
        vec![if has_f64 {
            gaussian * (x + 1.0).ln() * x.cbrt() * x.atan() / (x + 0.1).sqrt()
        } else {
            gaussian
        }]
    })
}

pub fn source(has_f64: bool) -> String {
    let probe = if has_f64 {
        probe(true).to_wgsl("run") + "fn probe(x: f64) -> f64 { return run(array<f64, 1>(x))[0]; }\n"
    } else {
        "fn probe(x: f32) -> f32 { return exp(-x); }\n".to_owned()
    };
    let constants = counts(&[
        ("SAMPLES", SAMPLES),
        ("STEPS", STEPS),
        ("MULTIPLIER", MULTIPLIER as usize),
        ("TOTALS_BINDING", 1),
    ]);
    [
        &aliases(has_f64),
        "alias Real = Widest;\n",
        &constants,
        &probe,
        adder(has_f64),
        xc_integrate_shaders::SELF_TEST,
    ]
    .concat()
}

/// Says what the device got wrong, if anything.
pub fn run(gpu: &Gpu) -> Result<(), String> {
    let has_f64 = gpu.adapter().has_f64();
    let arguments: Vec<f64> =
        (1..=SAMPLES).map(|sample| f64::from((sample * sample) as f32 / 67.0)).collect();
    let (results, total) = gpu.guarded(|| run_shader(gpu, &arguments)).map_err(|error| error.to_string())?;

    // WGSL allows exp in f32 an error of 3 + 2|x| units in the last place.
    let (probe, (name, allowed)) = (probe(has_f64), if has_f64 { ("f64", 1e-14) } else { ("f32", 2e-5) });
    for (argument, got) in arguments.into_iter().zip(results) {
        let mut wanted = [0.0];
        probe.evaluate(&[argument], &mut wanted);
        let error = (got / wanted[0] - 1.0).abs();
        if error > allowed || error.is_nan() {
            return Err(format!("its {name} arithmetic is off by {error:.0e}"));
        }
    }
    let mut states: [u32; SAMPLES] = std::array::from_fn(|sample| sample as u32);
    for _ in 0..STEPS {
        states = states.map(|state| (state ^ (state >> 7)).wrapping_mul(MULTIPLIER).wrapping_add(1));
    }
    if total != states.iter().map(|&state| i64::from(state.cast_signed() >> 8) << 16).sum::<i64>() {
        return Err(
            "it cuts long loops short, or adds 64-bit integers wrongly; a newer driver may help".to_owned()
        );
    }
    Ok(())
}

fn run_shader(gpu: &Gpu, arguments: &[f64]) -> Result<(Vec<f64>, i64), PassError> {
    let (pipeline, arguments) = (gpu.pipeline(source(gpu.adapter().has_f64()), None)?, gpu.narrow(arguments));
    let (samples, total) = (gpu.upload("samples", &arguments)?, gpu.buffer("total", size_of::<i64>())?);
    let group = gpu.bind(&pipeline.get_bind_group_layout(0), &[&samples, &total]);
    let wanted = [(&samples, arguments.len()), (&total, size_of::<i64>())];
    let returned = gpu.finish(gpu.submit(&[(&pipeline, &group, [1; 3])], &wanted)?)?;
    Ok((gpu.widen(returned.part(0)).into_owned(), returned.part(1)[0]))
}
