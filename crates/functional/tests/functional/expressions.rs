//! Recording, simplifying and differentiating.

use crate::common::{evaluate, run_every_way, to_second_order};
use fastrand::Rng;
use xc_integrate_functional::{Expression, Program};

type Unary = for<'g> fn(Expression<'g>) -> Expression<'g>;

/// Checks a function's value and first two derivatives, however it is run.
fn assert_derivatives(function: Unary, x: f64, expected: [f64; 3]) {
    let program = Program::record(1, |inputs| to_second_order(function(inputs[0]), inputs));
    for (way, outputs) in run_every_way(&program, &[vec![x]]) {
        let close = |(ours, exact): (&f64, f64)| (ours - exact).abs() <= 1e-14 * exact.abs();
        assert!(outputs[0].iter().zip(expected).all(close), "at {x}, {way}: {outputs:?}, not {expected:?}");
    }
}

#[test]
fn derivatives_match_closed_forms() {
    let x: f64 = 0.7;
    let hypotenuse = x.hypot(1.0);
    assert_derivatives(|x| 3.0 / x - 1.0, x, [3.0 / x - 1.0, -3.0 / (x * x), 6.0 / x.powi(3)]);
    assert_derivatives(|x| (2.0 * x).exp(), x, [1.0, 2.0, 4.0].map(|factor| factor * (2.0 * x).exp()));
    assert_derivatives(|x| x.exp_m1(), x, [x.exp_m1(), x.exp(), x.exp()]);
    assert_derivatives(|x| x.ln(), x, [x.ln(), 1.0 / x, -1.0 / (x * x)]);
    assert_derivatives(|x| x.ln_1p(), x, [x.ln_1p(), 1.0 / 1.7, -1.0 / (1.7 * 1.7)]);
    assert_derivatives(|x| x.atan(), x, [x.atan(), hypotenuse.powi(-2), -2.0 * x * hypotenuse.powi(-4)]);
    assert_derivatives(|x| x.asinh(), x, [x.asinh(), hypotenuse.recip(), -x * hypotenuse.powi(-3)]);
    assert_derivatives(|x| (-4.0 * x).sqrt(), -1.0, [2.0, -1.0, -0.5]);
    assert_derivatives(|x| x.abs().powi(3), -2.0, [8.0, -12.0, 12.0]);
    assert_derivatives(|x| x.polynomial(&[1.0, 0.0, 3.0]), 2.0, [13.0, 12.0, 6.0]);
}

#[test]
fn rational_powers_match_powf() {
    for (numerator, denominator) in
        [(4, 3), (-8, 3), (1, 4), (-7, 6), (3, 5), (6, 3), (0, 2), (-3, 1), (5, 9)]
    {
        let program = Program::record(1, |inputs| vec![inputs[0].pow_ratio(numerator, denominator)]);
        let exact = 2.3_f64.powf(f64::from(numerator) / f64::from(denominator));
        assert!((evaluate(&program, &[2.3])[0] / exact - 1.0).abs() < 1e-14, "{numerator}/{denominator}");
    }
}

#[test]
fn derivatives_go_to_any_order() {
    let program =
        Program::record(1, |inputs| (0..5).fold(vec![inputs[0].ln()], |last, _| last[0].gradient(inputs)));
    assert_eq!(evaluate(&program, &[2.0]), [24.0 / 32.0]);
}

#[test]
fn the_branch_not_taken_does_not_reach_derivatives() {
    let one_select: Unary = |x| x.greater_than(0.0).select(x.sqrt() * x.ln(), x * x);
    assert_derivatives(one_select, -3.0, [9.0, -6.0, 2.0]);
    assert_derivatives(one_select, 0.0, [0.0, 0.0, 2.0]);
    let shared_root: Unary = |x| {
        let root = (x * x * x).sqrt();
        x.greater_than(1.0).select(root, x)
            + x.greater_than(2.0).select(x.less_than(9.0).select(root, 0.0), 1.0)
    };
    assert_derivatives(shared_root, -1.0, [0.0, 1.0, 0.0]);
    assert_derivatives(shared_root, 4.0, [16.0, 6.0, 0.75]);
    assert_derivatives(shared_root, 16.0, [64.0, 6.0, 0.1875]);
    assert_derivatives(|x| x.less_than(2.0).select(x.powi(400), x), 100.0, [100.0, 1.0, 0.0]);
}

#[test]
fn a_raised_value_reports_derivatives_at_its_floor() {
    assert_derivatives(|x| x.raised_to(2.0).powi(3), -1.0, [8.0, 12.0, 12.0]);
    assert_derivatives(|x| x.max(2.0).powi(3), -1.0, [8.0, 0.0, 0.0]);
}

/// A tangle of shared subexpressions and nested selects, with values of order one.
fn random_expression<'g>(random: &mut Rng, inputs: &[Expression<'g>]) -> Expression<'g> {
    let mut values = inputs.to_vec();
    for _ in 0..40 {
        let [a, b, c] = [(); 3].map(|_| values[random.usize(values.len().saturating_sub(8)..values.len())]);
        values.push(match random.u8(..7) {
            0 => 0.7 * a + 0.4 * b,
            1 => (a * b - 0.3).atan(),
            2 => a / (1.0 + b * b),
            3 => a.less_than(0.1234).select(b, c),
            4 => a.greater_than(0.05).select(a.sqrt(), b),
            5 => a.min(b + 0.1),
            _ => (a - c).asinh(),
        });
    }
    values.into_iter().rev().take(4).reduce(|sum, value| sum + value).unwrap()
}

#[test]
fn random_programs_match_finite_differences() {
    let (mut random, step) = (Rng::with_seed(5), 1e-6);
    for case in 0..300 {
        let program =
            Program::record(2, |inputs| to_second_order(random_expression(&mut random, inputs), inputs));
        let [x, y] = [(); 2].map(|_| 2.0 * random.f64() - 1.0);
        let points = [[x, y], [x + step, y], [x - step, y], [x, y + step], [x, y - step]].map(Vec::from);
        for (way, outputs) in run_every_way(&program, &points) {
            // Each derivative, as the output that it is, the output that it differentiates, and the axis.
            for (derivative, of, axis) in [(1, 0, 0), (2, 0, 1), (3, 1, 0), (4, 1, 1), (4, 2, 0), (5, 2, 1)] {
                let slope = (outputs[1 + 2 * axis][of] - outputs[2 + 2 * axis][of]) / (2.0 * step);
                let ours = outputs[0][derivative];
                assert!(
                    (ours - slope).abs() < 1e-6 * (1.0 + slope.abs()),
                    "case {case}, {way}: {ours}, {slope}"
                );
            }
        }
    }
}

#[test]
fn needless_work_is_left_out() {
    let program = Program::record(2, |inputs| {
        let (x, y) = (inputs[0], inputs[1]);
        let _unused = x.exp();
        vec![(2.0 * x) * y + y * (x + 0.0) + 0.0 * y.ln(), x.constant(4.0).sqrt() * (y - y)]
    });
    assert_eq!(program.operation_count(), 1);
    assert_eq!(
        program,
        Program::record(2, |inputs| vec![3.0 * inputs[0] * inputs[1], inputs[0].constant(0.0)])
    );
    assert_ne!(
        program,
        Program::record(2, |inputs| vec![4.0 * inputs[0] * inputs[1], inputs[0].constant(0.0)])
    );
}

#[test]
fn outputs_may_be_constants_inputs_or_repeats() {
    let program = Program::record(3, |inputs| {
        let (square, two) = (inputs[1] * inputs[1], inputs[0].constant(2.0));
        vec![two, inputs[1], square, square, square + 1.0, square.gradient(&[two])[0]]
    });
    let points: Vec<_> = (0..100).map(|index| vec![9.0, f64::from(index), 9.0]).collect();
    for (way, outputs) in run_every_way(&program, &points) {
        for (outputs, y) in outputs.iter().zip(points.iter().map(|point| point[1])) {
            assert_eq!(outputs[..], [2.0, y, y * y, y * y, y * y + 1.0, 0.0], "{way}");
        }
    }
}
