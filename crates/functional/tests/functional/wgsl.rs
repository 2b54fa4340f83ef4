//! Generated WGSL is valid, which naga can tell without a device.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use xc_integrate_functional::Program;

fn assert_valid(functions: &str) {
    let source = format!("enable wgpu_f64;\n{functions}");
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let mut validator =
        Validator::new(ValidationFlags::all(), Capabilities::FLOAT64 | Capabilities::SHADER_INT64);
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    // A literal that became f32 would validate and lose half its digits.
    for (_, function) in module.functions.iter() {
        let is_f32 = |expression: &_| matches!(expression, &naga::Expression::Literal(naga::Literal::F32(_)));
        assert!(
            !function.expressions.iter().any(|(_, expression)| is_f32(expression)),
            "{:?}",
            function.name
        );
    }
}

#[test]
fn functionals_give_valid_wgsl() {
    // Between them, these use every elementary function.
    for name in ["b3lyp", "r2scan"] {
        let functional = name.parse().unwrap();
        let [one, two] = [1, 2].map(|spin_count| crate::common::kernel_program(&functional, spin_count));
        assert_valid(&(one.to_wgsl("restricted") + &two.to_wgsl("unrestricted")));
    }
}

#[test]
fn odd_programs_give_valid_wgsl() {
    assert_valid(&Program::record(0, |_| vec![]).to_wgsl("nothing"));
    let constants = Program::record(1, |inputs| {
        let x = inputs[0];
        let step = x.less_than(-0.1).select(-0.2, 1e-310);
        vec![x, x.constant(-1e300), x.constant(-1.0).ln(), x.min(f64::INFINITY), step, 1.0 - x]
    });
    assert_valid(&constants.to_wgsl("constants"));
}
