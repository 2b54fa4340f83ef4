//! Names, mixtures, and what a functional says of itself.

use xc_integrate_functional::{Family, Functional, FunctionalError, Perturbative, Vv10};

use crate::common::{evaluate, kernel_program};

fn parse(text: &str) -> Functional {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn error(text: &str) -> FunctionalError {
    text.parse::<Functional>().expect_err(text)
}

#[test]
fn every_name_finds_its_own_entry() {
    assert!(Functional::names().count() >= 60);
    for name in Functional::names().chain(Functional::part_names()) {
        for typed in [name.to_owned(), name.to_uppercase().replace('-', "_"), name.replace(['-', '_'], "")] {
            assert_eq!(parse(&typed).name(), name);
        }
    }
    assert!(Functional::names().all(|name| parse(name).citation().is_some()));
}

#[test]
fn names_are_read_as_people_type_them() {
    for (typed, name) in [
        (" r²SCAN\n", "r2scan"),
        ("ωB97X‑D", "wb97x-d"),
        ("wB97M-D3(BJ)", "wb97m-d3bj"),
        ("M06–2X", "m06-2x"),
        ("BH&HLYP", "bhandhlyp"),
        ("PBE1PBE", "pbe0"),
        ("hyb_gga_xc_b3lyp", "b3lyp"),
        ("XC_GGA_X_PBE", "GGA_X_PBE"),
        ("402", "b3lyp"),
        ("revpbe_x", "GGA_X_PBE_R"),
        ("lyp", "GGA_C_LYP"),
        ("pbe,", "GGA_X_PBE"),
        (",pbe", "GGA_C_PBE"),
    ] {
        assert_eq!(parse(typed).name(), name);
    }
}

#[test]
fn mixtures_are_read_as_people_type_them() {
    for typed in [
        "0.25*HF + 0.75*pbe_x + pbe_c",
        ".25*hf+.75*PBE,PBE",
        "hf*0.25 + GGA_X_PBE * 0.75 + gga_c_pbe",
        "2.5e-1*hf + 7.5E-1*101 + 130",
        "0.25*hf + 101*0.75, 130",
        "pbe-0.25*pbe_x+0.25*hf",
        "pbe − 0.25 * pbe_x + 0.25 * hf",
        "-0.25*pbe_x + pbe + 0.25*hf",
        "pbe + -0.25*pbe_x + 0.25*hf",
        "2*pbe0 - pbe0",
    ] {
        let (functional, pbe0) = (parse(typed), parse("pbe0"));
        assert_eq!(
            (functional.recipe(), functional.exact_exchange()),
            (pbe0.recipe(), pbe0.exact_exchange()),
            "{typed}"
        );
        assert_eq!(parse(functional.name()).recipe(), pbe0.recipe(), "{functional}");
    }
    assert_eq!(parse("b97-1*0.5 + 0.5*m06-2x").name(), "0.5*b97-1 + 0.5*m06-2x");
    assert_eq!(parse("b88,2*lyp").recipe(), "GGA_X_B88 + 2*GGA_C_LYP");
    assert_eq!(parse("lda,vwn").recipe(), "LDA_X + LDA_C_VWN");
    assert_eq!(
        parse("0.5*b2plyp").perturbative(),
        Some(Perturbative { same_spin: 0.135, opposite_spin: 0.135 })
    );
}

#[test]
fn what_cannot_be_meant_is_refused() {
    for text in [
        "",
        " ",
        ",",
        "+",
        "pbe +",
        "0.5*",
        "*pbe",
        "0.5*0.5*pbe",
        "pbe pbe",
        "b88,lyp,pbe",
        "1,5*pbe_x + 0.2*hf",
    ] {
        assert!(matches!(error(text), FunctionalError::Syntax(_)), "{text}");
    }
    assert!(matches!(error(&"pbe+".repeat(100_000)), FunctionalError::Syntax(_)));
    assert!(matches!(error("nan*pbe"), FunctionalError::Weight(_)));
    assert!(matches!(error("1e308*pbe + 1e308*pbe"), FunctionalError::Weight(_)));
    assert_eq!(error("hse06 + cam-b3lyp"), FunctionalError::TwoOmegas { first: 0.11, second: 0.33 });
    assert_eq!(error("0.5*b97m-v"), FunctionalError::ScaledDispersion);
    assert_eq!(error("101, 9999"), FunctionalError::UnknownNumber(9999));
}

#[test]
fn no_text_makes_the_reader_panic() {
    let pieces =
        ["pbe", "b97-1", "101", "0.5", "1e", "e", "-", "+", "*", ",", " ", "ω", "−", "_x", "(", "hf", "."];
    let mut random = fastrand::Rng::with_seed(5);
    let text = |_| (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    let read: Vec<Functional> = (0..3000).map(text).filter_map(|text| text.parse().ok()).collect();
    assert!(read.len() > 50);
    for functional in read {
        assert_eq!(parse(functional.name()).recipe(), functional.recipe());
    }
}

#[test]
fn an_unknown_name_suggests_near_ones() {
    for (typed, meant) in
        [("b3lpy", "b3lyp"), ("r2scn", "r2scan"), ("0.5*pbe_x + camb3lp", "cam-b3lyp"), ("hse", "hse06")]
    {
        let message = error(typed).to_string();
        assert!(message.contains(&format!("did you mean {meant}")), "{message}");
    }
    assert_eq!(error("qqqq").to_string(), "unknown functional \"qqqq\"");
}

#[test]
fn a_functional_describes_itself() {
    let b3lyp = parse("b3lyp");
    assert_eq!(b3lyp.family(), Family::Gga);
    assert_eq!(b3lyp.recipe(), "0.08*LDA_X + 0.72*GGA_X_B88 + 0.19*LDA_C_VWN_RPA + 0.81*GGA_C_LYP");
    for (name, words) in [("B3LYP", "has VWN-RPA"), ("SVWN", "has VWN5"), ("0.5*BP86", "has Perdew-Zunger")] {
        assert!(parse(name).note().unwrap().contains(words), "{name}");
    }
    let dsd = parse("dsd-pbep86");
    assert_eq!(dsd.perturbative(), Some(Perturbative { same_spin: 0.22, opposite_spin: 0.52 }));
    assert_eq!((dsd.dispersion(), b3lyp.dispersion()), (Some("D3(BJ)"), None));
    assert_eq!((parse("wb97m-v").vv10(), parse("wb97m-d3bj").vv10()), (Some(Vv10 { b: 6.0, c: 0.01 }), None));
}

#[test]
fn omega_can_be_set() {
    let tuned = parse("hse06").with_omega(0.2).unwrap();
    assert_eq!(tuned.omega(), Some(0.2));
    assert_ne!(tuned, parse("hse06"));
    assert_eq!(Functional::from_libxc(&[(1.0, 428)], Some(0.2)), Ok(tuned.clone()));
    assert_eq!(Functional::from_libxc(&[(1.0, 406)], Some(0.2)), Ok(parse("pbe0")));
    assert!(matches!(parse("pbe").with_omega(0.2), Err(FunctionalError::NotRangeSeparated(_))));
    for omega in [0.0, -0.3, 1e9, f64::NAN] {
        assert!(matches!(tuned.clone().with_omega(omega), Err(FunctionalError::Omega(_))));
    }
}

#[test]
fn a_functional_of_ones_own_is_differentiated_like_the_others() {
    let make = || {
        Functional::custom("mine", Family::Gga, |gas| {
            gas.exchange(|total| {
                2.245 - 1.245 / (1.0 + 0.2195149727645171 / 1.245 * total.reduced_gradient_squared())
            })
        })
    };
    let own = make();
    assert!(own == own.clone() && own != make());
    let point = [0.5, 0.25, -0.5, 0.125, 0.0, 0.0, 0.25, -0.125, 0.25, 0.5, 0.0, 0.0];
    let [own, named] =
        [own, parse("revpbe_x")].map(|functional| evaluate(&kernel_program(&functional, 2), &point));
    assert!(own.iter().zip(&named).all(|(own, named)| (own - named).abs() < 1e-14), "{own:?}, {named:?}");
}
