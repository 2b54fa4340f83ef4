//! Puts each stage's WGSL together: constants, records, generated functions and the stage's own file.

use xc_integrate_core::basis::Harmonics;
use xc_integrate_core::basis::angular::{Polynomial, SECOND_DERIVATIVE, angular_parts};
use xc_integrate_core::pass::{Adjoint, Observed, Pass, Variables};
use xc_integrate_core::plan::Precision;
use xc_integrate_functional::Program;
use xc_integrate_shaders as shaders;

use crate::records::{
    BINDINGS, HUGE, POINTS, RECORDS, REPORT_ELECTRONS, REPORT_HEAD, REPORT_HOLDS, REPORT_POTENTIAL,
    SHELL_SLICES, SMALL_PEAK, TILE,
};

/// A shell's angular momentum and angular form.
pub type Form = (usize, Harmonics);

pub fn collocate(pass: &Pass, precision: Precision, forms: &[Form]) -> String {
    let real = real(precision);
    let exponential = match precision {
        Precision::Single => "fn exponential(x: f32) -> f32 { return exp(x); }\n".to_owned(),
        // WGSL has no exp for f64.
        Precision::Double => {
            Program::record(1, |inputs| vec![inputs[0].exp()]).to_wgsl("exp_of")
                + "fn exponential(x: f64) -> f64 { return exp_of(array(x))[0]; }\n"
        }
    };
    let accessors = ["exponent", "coefficient"].map(|field| {
        format!("fn primitive_{field}(primitive: Primitive) -> Real {{ return primitive.{field}_{real}; }}\n")
    });
    [
        &prelude(pass, precision),
        &exponential,
        &accessors.concat(),
        &write_shell(precision, forms),
        shaders::COLLOCATE,
    ]
    .concat()
}

pub fn density(pass: &Pass, precision: Precision) -> String {
    [&prelude(pass, precision), shaders::PRODUCT, shaders::DENSITY].concat()
}

pub fn pointwise(pass: &Pass) -> String {
    [&prelude(pass, Precision::Double), &pass.pointwise.program().to_wgsl("program"), shaders::POINTWISE]
        .concat()
}

/// The stage that takes the potentials.
pub fn adjoint(pass: &Pass, precision: Precision) -> String {
    match pass.adjoint {
        Adjoint::Matrices => [&prelude(pass, precision), shaders::TOTALS, shaders::POTENTIAL].concat(),
        Adjoint::Gradient => {
            [&prelude(pass, precision), shaders::TOTALS, shaders::PRODUCT, shaders::GRADIENT].concat()
        }
    }
}

fn real(precision: Precision) -> &'static str {
    match precision {
        Precision::Double => "f64",
        Precision::Single => "f32",
    }
}

/// Without its suffix, a literal can silently become f32.
fn literal(value: f64, precision: Precision) -> String {
    match precision {
        Precision::Double => format!("{value:e}lf"),
        Precision::Single => format!("{:e}f", value as f32),
    }
}

fn prelude(pass: &Pass, precision: Precision) -> String {
    let (signature, is_single) = (pass.pointwise.signature(), precision == Precision::Single);
    let terms = match signature.variables {
        Variables::Density => 1,
        Variables::Gradient => 2,
        Variables::Tau | Variables::Laplacian => 4,
    };
    let counts = [
        ("POINTS", POINTS),
        ("TILE", TILE),
        ("SHELL_SLICES", SHELL_SLICES as usize),
        ("REPORT_HOLDS", REPORT_HOLDS),
        ("REPORT_ELECTRONS", REPORT_ELECTRONS),
        ("REPORT_POTENTIAL", REPORT_POTENTIAL),
        ("REPORT_HEAD", REPORT_HEAD),
        ("SMALL_PEAK_BITS", SMALL_PEAK.to_bits() as usize),
        ("PLANE", usize::from(is_single)),
        ("DERIVATIVES", pass.derivative_count()),
        ("VARIABLES", signature.variables.count()),
        ("TERMS", terms),
        ("ARRAYS_IN", signature.arrays_in),
        ("MATRICES", signature.matrices),
        ("SUMS", signature.sums),
        ("ARRAYS_OUT", signature.arrays_out),
        ("POTENTIALS", signature.potentials),
    ];
    let shares = Observed::POTENTIAL_SHARES.map(|share| literal(share, Precision::Double)).join(", ");
    let seconds = SECOND_DERIVATIVE.map(|[x, y, z]| format!("vec3({x}u, {y}u, {z}u)")).join(", ");
    let others = [
        ("SCRATCH_BINDING", if is_single { "SINGLE_BINDING" } else { "DOUBLE_BINDING" }.to_owned()),
        ("IS_TRIANGLE", pass.needs_only_triangle().to_string()),
        ("GIVES_MATRICES", (pass.adjoint == Adjoint::Matrices).to_string()),
        ("NO_ELECTRONS_SEEN", literal(HUGE, Precision::Double)),
        ("POTENTIAL_SHARES", format!("array({shares})")),
        ("SECOND_DERIVATIVE", format!("array({seconds})")),
    ];
    let mut text = format!("enable wgpu_f64;\nalias Real = {};\n", real(precision));
    text.extend(
        BINDINGS.iter().enumerate().map(|(index, (name, _))| format!("const {name}_BINDING = {index}u;\n")),
    );
    text.extend(counts.map(|(name, count)| format!("const {name} = {count}u;\n")));
    text.extend(others.map(|(name, value)| format!("const {name} = {value};\n")));
    text + RECORDS + shaders::COMMON
}

/// A `switch` over the forms of shell in the basis, with each function's polynomials written out.
fn write_shell(precision: Precision, forms: &[Form]) -> String {
    let mut text =
        "fn write_shell(site: Site, form: u32) {\n    let d = site.displacement;\n    switch form {\n"
            .to_owned();
    for (form, &(angular_momentum, harmonics)) in forms.iter().enumerate() {
        text += &format!("        case {form}u: {{\n");
        for (index, part) in angular_parts(angular_momentum, harmonics).iter().enumerate() {
            let derivative = |axes: &[usize]| polynomial(&part.derivative(axes), precision);
            let triples: [[&[usize]; 3]; 3] =
                [[&[0], &[1], &[2]], [&[0, 0], &[1, 1], &[2, 2]], [&[0, 1], &[0, 2], &[1, 2]]];
            let vectors =
                triples.map(|triple| format!("vec3({})", triple.map(derivative).join(", "))).join(", ");
            text += &format!("            write_function(site, {index}u, {}, {vectors});\n", derivative(&[]));
        }
        text += "        }\n";
    }
    text + "        default: {}\n    }\n}\n"
}

fn polynomial(polynomial: &Polynomial, precision: Precision) -> String {
    let term = |&(coefficient, [x, y, z]): &(f64, [usize; 3])| {
        // The coefficient comes last, so that the compiler can share the monomials.
        ["d.x * ".repeat(x), "d.y * ".repeat(y), "d.z * ".repeat(z), literal(coefficient, precision)].concat()
    };
    polynomial
        .terms
        .iter()
        .map(term)
        .reduce(|sum, term| sum + " + " + &term)
        .unwrap_or_else(|| literal(0.0, precision))
}
