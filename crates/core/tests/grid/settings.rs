//! Names, sizes and limits.

use xc_integrate_core::grid::{GridSize, RadialRule};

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
        "sg-1",
        "pyscf-0",
        "pyscf-9",
        "150x974",
        "2000x5810",
    ]);
    assert_round_trips::<RadialRule>(&["mura-knowles", "treutler-ahlrichs", "becke", "euler-maclaurin"]);
    assert_round_trips::<Pruning>(&["none", "robust", "treutler", "nwchem", "sg-1"]);
    assert_round_trips::<PartitionScheme>(&["ssf", "becke", "lko"]);
    assert_round_trips::<SizeAdjustment>(&["none", "becke", "treutler"]);
    assert_eq!(["PySCF3", "SG1"].map(str::parse), [Ok(GridSize::Pyscf(3)), Ok(GridSize::Sg1)]);
    let GridSettings { size, radial, pruning, partition, .. } = GridSettings::default();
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
    for text in
        ["", "x", "huge", "pyscf-10", "pyscf", "-5x302", "75x302x2", "99999999999999999999999x302", "75×302"]
    {
        let message = message(text);
        assert!(message.starts_with(&format!("unknown grid {text:?}; choose from coarse, ")), "{message}");
        assert!(message.ends_with("150x974"), "{message}");
    }
    let error = "sg9".parse::<Pruning>().unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"unknown pruning "sg9"; choose from none, robust, treutler, nwchem, sg-1"#
    );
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
        let points = grid(&[atom(symbol, [0.0; 3])], size, pruning, SSF);
        assert_eq!(points.len(), expected, "{symbol}, {size}, {pruning}");
    }
}

#[test]
fn negative_weights_are_kept() {
    let points = grid(&water(), "20x74", Pruning::None, SSF);
    assert!(points.iter().any(|point| point.weight < 0.0 && point.weight > point.unpartitioned_weight));
}

/// The counts are those of Gill, Johnson and Pople.
#[test]
fn sg1_has_its_published_points() {
    for (symbols, expected) in
        [(["H", "He"], 3752), (["Li", "Ne"], 3816), (["Na", "Ar"], 3760), (["K", "Og"], 9700)]
    {
        for symbol in symbols {
            let molecule = Molecule::new(vec![atom(symbol, [0.0; 3])]).unwrap();
            assert_eq!(
                Grid::new(&molecule, &"sg-1".parse().unwrap()).unwrap().points().count(),
                expected,
                "{symbol}"
            );
        }
    }
}

#[test]
fn an_element_and_its_ghosts_can_have_their_own_size() {
    let atoms = vec![atom("O", [0.0; 3]), atom("H", [1e3, 0.0, 0.0]), ghost("H", [0.0, 1e3, 0.0])];
    let mut settings = GridSettings { pruning: Pruning::None, .."30x50".parse().unwrap() };
    settings.element_sizes.insert(atoms[1].element, "7x14".parse().unwrap());
    let grid = Grid::new(&Molecule::new(atoms).unwrap(), &settings).unwrap();
    assert_eq!(
        [0, 1, 2].map(|atom| grid.points().filter(|point| point.atom == atom).count()),
        [1500, 98, 98]
    );
}

#[test]
fn bad_levels_and_radii_are_refused() {
    let molecule = Molecule::new(water()).unwrap();
    let error = Grid::new(&molecule, &GridSettings::preset(GridSize::Pyscf(10)));
    assert_eq!(error, Err(GridError::NoPyscfLevel { found: 10 }));
    let with = |radii: &[f64]| {
        let partition =
            Partition { adjustment: SizeAdjustment::Radii(radii.to_vec()), ..Partition::default() };
        Grid::new(&molecule, &GridSettings { partition, .."coarse".parse().unwrap() })
    };
    assert_eq!(with(&[1.0]), Err(GridError::RadiusCount { found: 1, atoms: 3 }));
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(with(&[1.0, bad, 1.0]), Err(GridError::BadRadius { atom: 1 }));
    }
    assert!(with(&[f64::MAX, 5e-324, 5e-324]) == with(&[9.0, 1.0, 1.0]), "the adjustment has a limit");
}
