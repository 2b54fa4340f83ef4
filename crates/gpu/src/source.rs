//! Puts each stage's WGSL together: constants, records, generated functions and the stage's own file.

use std::fmt::Display;

use xc_integrate_core::basis::angular::{
    DERIVATIVE_COUNT, LAPLACIAN, Polynomial, SECOND_DERIVATIVE, angular_parts,
};
use xc_integrate_core::pass::{Adjoint, Observed, Pass};
use xc_integrate_core::plan::Precision;
use xc_integrate_functional::Program;
use xc_integrate_shaders as shaders;

use crate::flat_basis::Form;
use crate::records::{
    BINDINGS, HUGE, POINTS, RECORDS, REPORT_ELECTRONS, REPORT_FAILED, REPORT_HEAD, REPORT_POTENTIAL,
    SHELL_SLICES, SMALL_PEAK, STEP_BOHR, TILE, aliases,
};
use crate::stage::{Stage, derivative_count};
use crate::tuning::Variant;
use crate::unroll::unroll;

/// A source holds only what its stage depends on, so that unlike passes share most of their pipelines.
pub fn stage(
    (stage, precision): (Stage, Precision),
    variant: Variant,
    pass: &Pass,
    forms: &[Form],
    has_f64: bool,
) -> String {
    let shape = || {
        constant("VARIABLES", unsigned(pass.pointwise.signature().variables.count()))
            + &constant("DERIVATIVES", unsigned(derivative_count(pass)))
            + &constant("IS_TRIANGLE", pass.needs_only_triangle())
    };
    let own = match stage {
        Stage::Collocate => {
            [&plane(precision), &write_shell(pass, precision, forms), shaders::COLLOCATE].concat()
        }
        Stage::Gather => [shaders::SLAB, shaders::GATHER].concat(),
        Stage::Density => with_product(shaders::DENSITY, variant.density_rows(precision)),
        Stage::Pointwise => {
            let program = pass.pointwise.program().to_wgsl("program");
            [&signature(pass), &reports(), &plane(precision), &program, shaders::TAILS, shaders::POINTWISE]
                .concat()
        }
        Stage::Relay => [&signature(pass), &plane(precision), shaders::TAILS, shaders::RELAY].concat(),
        Stage::Potential => with_counts(shaders::POTENTIAL, &[("OWN_ROWS", variant.potential_rows())]),
        Stage::Scatter => [adder(has_f64), shaders::TOTALS, shaders::SLAB, shaders::SCATTER].concat(),
        // Its other sums leave no registers for a larger tile.
        Stage::Gradient => [adder(has_f64), shaders::TOTALS, &with_product(shaders::GRADIENT, 8)].concat(),
    };
    [&prelude(precision, has_f64), &shape(), shaders::COMMON, &own].concat()
}

fn with_product(source: &str, rows: usize) -> String {
    let tile = [("BAND_ROWS", rows), ("BAND_FOURS", rows / 4), ("FETCHES", 4 * rows / TILE), ("AXES", 3)];
    with_counts(&[shaders::PRODUCT, source].concat(), &tile)
}

fn with_counts(source: &str, values: &[(&str, usize)]) -> String {
    counts(values) + &unroll(source, values)
}

/// The types, records and constants that no pass changes.
pub fn prelude(precision: Precision, has_f64: bool) -> String {
    let (real, plane, scratch) = match precision {
        Precision::Double => ("f64", 0, "DOUBLE_BINDING"),
        Precision::Single => ("f32", 1, "SINGLE_BINDING"),
    };
    let bindings = BINDINGS
        .iter()
        .enumerate()
        .map(|(index, (name, _))| constant(&format!("{name}_BINDING"), unsigned(index)));
    let seconds =
        SECOND_DERIVATIVE.map(|row| row.map(|place| unsigned(place - SECOND_DERIVATIVE[0][0])).join(", "));
    [
        aliases(has_f64),
        format!("alias Real = {real};\n{RECORDS}"),
        bindings.collect(),
        counts(&[("POINTS", POINTS), ("TILE", TILE), ("SHELL_SLICES", SHELL_SLICES), ("PLANE", plane)]),
        constant("SCRATCH_BINDING", scratch),
        constant("SMALL_PEAK_BITS", unsigned(SMALL_PEAK.to_bits() as usize)),
        constant("STEP_BOHR", literal(STEP_BOHR, Precision::Single)),
        constant("SECOND_DERIVATIVE", format!("array(vec3({}))", seconds.join("), vec3("))),
    ]
    .concat()
}

/// Defines `add_integer`.
pub fn adder(has_f64: bool) -> &'static str {
    if has_f64 { shaders::ADD_64 } else { shaders::ADD_32 }
}

pub fn constant(name: &str, value: impl Display) -> String {
    format!("const {name} = {value};\n")
}

pub fn counts(counts: &[(&str, usize)]) -> String {
    counts.iter().map(|&(name, count)| constant(name, unsigned(count))).collect()
}

fn unsigned(count: usize) -> String {
    format!("{count}u")
}

/// Without its suffix, a literal can silently become f32.
fn literal(value: f64, precision: Precision) -> String {
    match precision {
        Precision::Double => format!("{value:e}lf"),
        Precision::Single => format!("{:e}f", value as f32),
    }
}

fn plane(precision: Precision) -> String {
    match precision {
        Precision::Double => {
            Program::record(1, |inputs| vec![inputs[0].exp()]).to_wgsl("exp_of") + shaders::DOUBLE
        }
        Precision::Single => shaders::SINGLE.to_owned(),
    }
}

fn signature(pass: &Pass) -> String {
    let signature = pass.pointwise.signature();
    counts(&[
        ("ARRAYS_IN", signature.arrays_in),
        ("MATRICES", signature.matrices),
        ("SUMS", signature.sums),
        ("ARRAYS_OUT", signature.arrays_out),
        ("POTENTIALS", signature.potentials),
    ]) + &constant("GIVES_MATRICES", pass.adjoint == Adjoint::Matrices)
}

fn reports() -> String {
    let shares = Observed::POTENTIAL_SHARES.map(|share| literal(share, Precision::Double)).join(", ");
    counts(&[
        ("REPORT_FAILED", REPORT_FAILED),
        ("REPORT_ELECTRONS", REPORT_ELECTRONS),
        ("REPORT_POTENTIAL", REPORT_POTENTIAL),
        ("REPORT_HEAD", REPORT_HEAD),
    ]) + &constant("NO_ELECTRONS_SEEN", literal(HUGE, Precision::Double))
        + &constant("POTENTIAL_SHARES", format!("array({shares})"))
}

/// A `switch` over the forms of shell in the basis, with each function's polynomials written out.
fn write_shell(pass: &Pass, precision: Precision, forms: &[Form]) -> String {
    let mut text =
        "fn write_shell(site: Site, form: u32) {\n    let d = site.displacement;\n    switch form {\n"
            .to_owned();
    let is_stored = |derivative: usize| match derivative_count(pass) {
        5 => derivative < 4 || derivative == LAPLACIAN,
        count => derivative < count,
    };
    for (form, &(angular_momentum, harmonics)) in forms.iter().enumerate() {
        text += &format!("        case {form}u: {{\n");
        for (index, part) in angular_parts(angular_momentum, harmonics).iter().enumerate() {
            let derivatives = part.derivatives();
            let value =
                |place: usize| polynomial(Some(&derivatives[place]).filter(|_| is_stored(place)), precision);
            let values: Vec<_> = (0..DERIVATIVE_COUNT).map(value).collect();
            text += &format!("            write_function(site, {index}u, Angular({}));\n", values.join(", "));
        }
        text += "        }\n";
    }
    text + "        default: {}\n    }\n}\n"
}

fn polynomial(polynomial: Option<&Polynomial>, precision: Precision) -> String {
    let term = |&(coefficient, [x, y, z]): &(f64, [usize; 3])| {
        // The coefficient comes last, so that the compiler can share the monomials.
        ["d.x * ".repeat(x), "d.y * ".repeat(y), "d.z * ".repeat(z), literal(coefficient, precision)].concat()
    };
    let terms = polynomial.into_iter().flat_map(|polynomial| &polynomial.terms).map(term);
    terms.reduce(|sum, term| sum + " + " + &term).unwrap_or_else(|| literal(0.0, precision))
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use xc_integrate_core::basis::Harmonics;
    use xc_integrate_core::pass::{SymmetricMatrix, Variables};

    use super::*;
    use crate::{self_test, split};

    /// Validates with no optional capability, and translates to the oldest Metal and HLSL that wgpu targets.
    fn translate(source: &str) {
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (metal, translation) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(translation.entry_point_names[0].is_ok() && metal.contains("kernel void"));
        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
        let mut text = String::new();
        let reflection =
            hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None);
        assert!(reflection.unwrap().entry_point_names[0].is_ok() && text.contains("numthreads"));
    }

    #[test]
    fn shaders_without_f64_translate_to_metal_and_hlsl() {
        let mut sources = std::collections::BTreeSet::from([self_test::source(false)]);
        let matrices = [SymmetricMatrix::new(ndarray::Array2::eye(1).view()).unwrap()];
        let forms = [(0, Harmonics::Spherical), (2, Harmonics::Cartesian), (6, Harmonics::Spherical)];
        for variables in [Variables::Density, Variables::Gradient, Variables::Tau, Variables::Laplacian] {
            let programs =
                [split::reader(variables, 1), split::writer(variables, 0, 1), split::writer(variables, 1, 1)];
            for (pointwise, adjoint) in
                programs.iter().zip([Adjoint::Matrices, Adjoint::Matrices, Adjoint::Gradient])
            {
                let matrices = &matrices[..pointwise.signature().matrices];
                let pass = Pass { adjoint, only: Some(Precision::Single), ..Pass::new(pointwise, matrices) };
                for step in Stage::of(&pass, false) {
                    let of = |variant| stage(step, variant, &pass, &forms, false);
                    sources.extend(Variant::all(false).into_iter().map(of));
                }
            }
        }
        sources.iter().for_each(|source| translate(source));
    }
}
