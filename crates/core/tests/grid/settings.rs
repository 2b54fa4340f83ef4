//! Names, sizes and limits.

use xc_integrate_core::grid::{GridError, GridSize, RadialRule};

use super::*;

fn assert_round_trips<T: std::str::FromStr<Err = GridError> + ToString>(names: &[&str]) {
    for &name in names {
        assert_eq!(name.to_uppercase().parse::<T>().unwrap().to_string(), name);
    }
}

#[test]
fn names_are_read_in_any_case_and_shown_in_lower_case() {
    assert_round_trips::<GridSize>(&[
        "coarse",
        "medium",
        "fine",
        "ultrafine",
        "superfine",
        "150x974",
        "2000x5810",
    ]);
    assert_round_trips::<RadialRule>(&["mura-knowles"]);
    assert_round_trips::<Pruning>(&["none", "robust", "treutler"]);
    assert_round_trips::<PartitionScheme>(&["ssf", "becke"]);
    let GridSettings { size, radial, pruning, partition } = GridSettings::default();
    assert_eq!(
        format!("{size} {radial} {pruning} {}", partition.scheme),
        "ultrafine mura-knowles robust ssf"
    );
}

#[test]
fn errors_say_what_is_accepted() {
    let message = |text: &str| text.parse::<GridSize>().unwrap_err().to_string();
    assert_eq!(message("75x300"), "no Lebedev rule has 300 points; try 266 or 302");
    assert_eq!(message("75x0"), "no Lebedev rule has 0 points; try 6");
    assert_eq!(message("75x9999"), "no Lebedev rule has 9999 points; try 5810");
    assert_eq!(message("0x302"), "a grid has 1 to 2000 radial shells, not 0");
    assert_eq!(message("2001x302"), "a grid has 1 to 2000 radial shells, not 2001");
    for text in ["", "x", "huge", "-5x302", "75x302x2", "99999999999999999999999x302", "75×302"] {
        let message = message(text);
        assert!(message.starts_with(&format!("unknown grid {text:?}; choose from coarse, ")), "{message}");
        assert!(message.ends_with("150x974"), "{message}");
    }
    let error = "sg9".parse::<Pruning>().unwrap_err();
    assert_eq!(error.to_string(), r#"unknown pruning "sg9"; choose from none, robust, treutler"#);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let chain =
        Molecule::new((0..20).map(|index| atom("H", [2.0 * f64::from(index), 0.0, 0.0])).collect()).unwrap();
    let error = |radial, angular| {
        let size = GridSize::Custom { radial, angular };
        Grid::new(&chain, &GridSettings { size, pruning: Pruning::None, ..GridSettings::default() })
            .unwrap_err()
    };
    assert_eq!(error(usize::MAX, 6), GridError::BadRadialCount { found: usize::MAX });
    assert_eq!(error(10, 7), GridError::NoLebedevRule { found: 7, nearest: vec![6, 14] });
    assert_eq!(error(2000, 5810), GridError::TooManyPoints { found: 20 * 2000 * 5810 });
}

#[test]
fn pruning_gives_each_region_its_rule() {
    for (symbol, size, pruning, expected) in [
        ("C", "fine", Pruning::None, 75 * 302),
        ("C", "fine", Pruning::Robust, 19 * 26 + 19 * 194 + 37 * 302),
        ("C", "fine", Pruning::Treutler, 26 * 26 + 12 * 50 + 37 * 302),
        ("C", "ultrafine", Pruning::Robust, 25 * 26 + 25 * 434 + 49 * 590),
        ("C", "40x434", Pruning::Robust, 11 * 26 + 10 * 302 + 19 * 434),
        ("C", "8x14", Pruning::Robust, 3 * 26 + 5 * 14),
        ("He", "superfine", Pruning::None, 175 * 974),
        ("Li", "superfine", Pruning::None, 250 * 974),
    ] {
        let points = grid(&[atom(symbol, [0.0; 3])], size, pruning, PartitionScheme::Ssf);
        assert_eq!(points.len(), expected, "{symbol}, {size}, {pruning}");
    }
}

#[test]
fn negative_weights_are_kept() {
    let points = grid(&water(), "20x74", Pruning::None, PartitionScheme::Ssf);
    assert!(points.iter().any(|point| point.weight < 0.0 && point.weight > point.unpartitioned_weight));
}
