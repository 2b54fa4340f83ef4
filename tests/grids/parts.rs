//! Parts add up to the whole.

use xc_integrate::{Error, Vv10};

use super::*;

const ATOMS: &str = "C 0 0 0; O 2.3 0.1 0; N -1.4 2.1 0.2; H -1 -1.8 0; H -0.5 3.8 0; H -3.3 2 0.3; Cl 9 4 1";

/// Every number that a part gives, in one list.
fn results(case: &Case, settings: &Settings, functional: &Functional) -> Vec<f64> {
    let mut integrator = case.integrator(settings);
    let build = integrator.exc_vxc(functional, &case.density).unwrap();
    let gradient = integrator.gradient(functional, &case.density).unwrap().gradient;
    let sums = [integrator.point_count() as f64, build.exc, build.electrons];
    sums.into_iter().chain(gradient).chain(build.vxc).collect()
}

fn assert_parts_add_up(settings: &Settings, functional: &Functional, counts: &[usize]) {
    let case = Case::new(ATOMS);
    let whole = results(&case, settings, functional);
    for &count in counts {
        let mut errors = whole.clone();
        for index in 0..count {
            let part = results(&case, &settings.clone().with_part(index, count), functional);
            errors.iter_mut().zip(part).for_each(|(error, term)| *error -= term);
        }
        for (place, error) in errors.iter().enumerate() {
            assert!(error.abs() < 1e-11, "{count} parts, number {place}: off by {error:e}");
        }
    }
}

#[test]
fn two_and_three_parts_give_the_whole() {
    assert_parts_add_up(&on_grid("ultrafine"), &functional("r2scan"), &[2, 3]);
    assert_parts_add_up(&on_grid("pyscf-3"), &functional("pbe"), &[2]);
}

#[test]
fn parts_without_points_still_share_the_nonlocal_pairs() {
    let mut settings = on_grid("20x50");
    settings.vv10_grid = "20x26".parse().unwrap();
    assert_parts_add_up(&settings, &functional("b97m-v"), &[3]);
}

#[test]
fn what_cannot_be_done_in_parts_is_refused() {
    let (case, settings) = (Case::new(ATOMS), on_grid("20x50").with_part(0, 2));
    let mut integrator = case.integrator(&settings);
    let error = integrator.exc_vxc(Vv10 { b: 6.0, c: 0.01 }, &case.density).err();
    assert!(matches!(error, Some(Error::Vv10OfPart)));
    let error =
        Integrator::with_points(&case.molecule, &case.basis, &integrator.quadrature(), &settings).err();
    assert!(matches!(error, Some(Error::PartOfOwnPoints)));
    let error = Integrator::new(&case.molecule, &case.basis, &settings.with_part(2, 2)).err().unwrap();
    assert_eq!(error.to_string(), "there is no part 2 of 2; parts count from 0");
}
