//! What a job integrates, and what the caller must add to it.

use std::ffi::{CString, c_char, c_int};

use xc_integrate::{Callback, Family, Functional, Integrand, Vv10};

use crate::arguments::{ArgumentError, Output, count, given, slice, text};
use crate::status::{XciStatus, c_string, guard};

/// Needs rho. A family's constant is its number of variables at each point.
pub const XCI_FAMILY_LDA: c_int = 1;
/// Needs rho and the three components of its gradient.
pub const XCI_FAMILY_GGA: c_int = 4;
/// Needs those and tau, the kinetic energy density with its factor of 1/2.
pub const XCI_FAMILY_META_GGA: c_int = 5;
/// Needs those and the Laplacian of rho.
pub const XCI_FAMILY_LAPLACIAN: c_int = 6;

pub(crate) const FAMILIES: [(c_int, Family); 4] = [
    (XCI_FAMILY_LDA, Family::Lda),
    (XCI_FAMILY_GGA, Family::Gga),
    (XCI_FAMILY_META_GGA, Family::MetaGga),
    (XCI_FAMILY_LAPLACIAN, Family::Laplacian),
];

/// A functional of this library's, a callback, or VV10 alone.
pub struct XciFunctional(pub(crate) Kind);

pub(crate) enum Kind {
    Named { functional: Functional, dispersion: CString },
    Callback(Callback<'static>),
    Vv10(Vv10),
}

/// What a functional needs, and what belongs to it. A part that it lacks is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct XciFunctionalInfo {
    /// An XCI_FAMILY_ constant.
    pub family: c_int,
    /// The fraction of Hartree-Fock exchange with erfc(omega r)/r that the caller adds.
    pub short_range_exchange: f64,
    /// The same with erf(omega r)/r. In a global hybrid the two are equal.
    pub long_range_exchange: f64,
    /// The range separation, in 1/bohr.
    pub omega: f64,
    /// The fraction of same-spin MP2 correlation that the caller adds.
    pub same_spin_correlation: f64,
    /// The fraction of opposite-spin MP2 correlation that the caller adds.
    pub opposite_spin_correlation: f64,
    /// b of the VV10 part, which this library integrates.
    pub vv10_b: f64,
    /// C of the VV10 part.
    pub vv10_c: f64,
}

impl XciFunctional {
    fn of(functional: Functional) -> Self {
        Self(Kind::Named { dispersion: c_string(functional.dispersion().unwrap_or_default()), functional })
    }

    pub(crate) fn integrand(&self) -> Integrand<'_> {
        match &self.0 {
            Kind::Named { functional, .. } => functional.into(),
            Kind::Callback(callback) => callback.into(),
            Kind::Vv10(parameters) => (*parameters).into(),
        }
    }

    pub(crate) fn named(&self) -> Result<&Functional, ArgumentError> {
        if let Kind::Named { functional, .. } = &self.0 {
            Ok(functional)
        } else {
            Err(ArgumentError::NotNamed)
        }
    }
}

/// From a name in any case ("B3LYP"), Libxc's name or number ("402"), or a mixture ("0.25*hf + 0.75*pbe_x + pbe_c").
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_new(
    name: *const c_char,
    functional: *mut *mut XciFunctional,
) -> XciStatus {
    guard(|| unsafe {
        Output::new("functional", functional)?.set_handle(XciFunctional::of(text("name", name)?.parse()?));
        Ok(())
    })
}

/// The sum of weights[term] times Libxc's functional numbers[term]. An omega of 0 keeps their own range separation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_from_libxc(
    term_count: c_int,
    numbers: *const c_int,
    weights: *const f64,
    omega: f64,
    functional: *mut *mut XciFunctional,
) -> XciStatus {
    guard(|| unsafe {
        let (functional, terms) = (Output::new("functional", functional)?, count("term_count", term_count)?);
        let term = |(&weight, &number)| Ok((weight, count("a Libxc number", number)? as u32));
        let terms = slice("weights", weights, terms)?.iter().zip(slice("numbers", numbers, terms)?).map(term);
        let terms = terms.collect::<Result<Vec<_>, ArgumentError>>()?;
        functional
            .set_handle(XciFunctional::of(Functional::from_libxc(&terms, (omega != 0.0).then_some(omega))?));
        Ok(())
    })
}

/// VV10 correlation alone. It is summed on the integrator's own points, at a cost quadratic in their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_from_vv10(
    b: f64,
    c: f64,
    functional: *mut *mut XciFunctional,
) -> XciStatus {
    guard(|| unsafe {
        Output::new("functional", functional)?.set_handle(XciFunctional(Kind::Vv10(Vv10 { b, c })));
        Ok(())
    })
}

/// A new functional that lacks the VV10 part of this one, as a kernel needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_without_vv10(
    functional: Option<&XciFunctional>,
    semilocal: *mut *mut XciFunctional,
) -> XciStatus {
    guard(|| unsafe {
        let functional = given("functional", functional)?.named()?.clone().without_vv10();
        Output::new("semilocal", semilocal)?.set_handle(XciFunctional::of(functional));
        Ok(())
    })
}

/// Describes a functional made from a name or from Libxc's numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_describe(
    functional: Option<&XciFunctional>,
    info: *mut XciFunctionalInfo,
) -> XciStatus {
    guard(|| unsafe {
        let functional = given("functional", functional)?.named()?;
        let (exchange, mp2, vv10) =
            (functional.exact_exchange(), functional.perturbative(), functional.vv10());
        Output::new("info", info)?.set(XciFunctionalInfo {
            family: FAMILIES.iter().find(|family| family.1 == functional.family()).expect("all are listed").0,
            short_range_exchange: exchange.short_range,
            long_range_exchange: exchange.long_range,
            omega: functional.omega().unwrap_or(0.0),
            same_spin_correlation: mp2.map_or(0.0, |mp2| mp2.same_spin),
            opposite_spin_correlation: mp2.map_or(0.0, |mp2| mp2.opposite_spin),
            vv10_b: vv10.map_or(0.0, |vv10| vv10.b),
            vv10_c: vv10.map_or(0.0, |vv10| vv10.c),
        });
        Ok(())
    })
}

/// The empirical dispersion that the caller must add, or "". The text lasts as long as the functional.
#[unsafe(no_mangle)]
pub extern "C" fn xci_functional_dispersion(functional: Option<&XciFunctional>) -> *const c_char {
    match functional {
        Some(XciFunctional(Kind::Named { dispersion, .. })) => dispersion.as_ptr(),
        _ => c"".as_ptr(),
    }
}

/// Frees a functional.
#[unsafe(no_mangle)]
pub extern "C" fn xci_functional_free(functional: Option<Box<XciFunctional>>) {
    drop(functional);
}
