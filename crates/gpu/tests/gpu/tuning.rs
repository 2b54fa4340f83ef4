//! Every variant is right, and so is any mix of them; a table that is amiss is ignored.

use std::sync::Arc;

use xc_integrate_core::pass::{Adjoint, Pass, Variables};
use xc_integrate_core::plan::Plan;
use xc_integrate_gpu::{Gpu, Tuning, Variant};

use crate::{CHAIN, GPUS, TOLERANCE, bits, densities, errors, model, plan, reference, run, shell};

#[track_caller]
fn assert_all_match_reference(gpus: &[Gpu], plan: &Arc<Plan>, kind: Variables, adjoint: Adjoint) {
    let (pointwise, matrices) = (model(kind, 0, 1, 1.0), densities(plan, 1));
    let pass = Pass { adjoint, ..Pass::new(&pointwise, &matrices) };
    let (wanted, allowed) = (reference(plan, &pass), if adjoint == Adjoint::Gradient { 10.0 } else { 1.0 });
    for (index, gpu) in gpus.iter().enumerate() {
        let errors = errors(plan, &run(gpu, plan, &pass), &wanted);
        assert!(errors.iter().all(|&error| error <= allowed * TOLERANCE), "{index}, {kind:?}: {errors:?}");
    }
}

#[test]
fn every_variant_matches_the_reference() {
    let variants = |gpu: &'static Gpu| {
        Variant::all(gpu.adapter().has_f64())
            .into_iter()
            .map(|variant| gpu.clone().with_tuning(Tuning::only(variant)))
    };
    let gpus: Vec<_> = GPUS.iter().flat_map(variants).collect();
    for kind in [Variables::Density, Variables::Gradient, Variables::Tau, Variables::Laplacian] {
        assert_all_match_reference(&gpus, &CHAIN, kind, Adjoint::Matrices);
    }
    assert_all_match_reference(&gpus, &CHAIN, Variables::Gradient, Adjoint::Gradient);
}

#[test]
fn a_mix_of_variants_is_right_and_unlike_any_one() {
    // The batches at the chain's ends fall in the smallest bin, and the others do not.
    let shells = [0, 1, 2, 3, 4].map(|degree| shell(degree, &[(0.4, 1.0)]));
    let (gpu, plan) = (&GPUS[0], plan(&shells, 10, 0.0, TOLERANCE));
    let mut table: serde_json::Value = Tuning::only(Variant::DEFAULT).to_json(gpu.adapter()).parse().unwrap();
    let variants = Variant::all(gpu.adapter().has_f64());
    let favouring =
        |best| (0..variants.len()).map(|index| if index == best { 1.0 } else { 2.0 }).collect::<Vec<_>>();
    let favourites = [variants.len() - 1, 0, 0, 0];
    table[2] = serde_json::json!([(); 3].map(|()| favourites.map(favouring)));
    let mixed = gpu.clone().with_tuning(Tuning::from_json(&table.to_string(), gpu.adapter()).unwrap());
    assert_all_match_reference(std::slice::from_ref(&mixed), &plan, Variables::Gradient, Adjoint::Matrices);

    let (pointwise, matrices) = (model(Variables::Gradient, 0, 1, 1.0), densities(&plan, 1));
    let bits_on = |gpu: &Gpu| bits(&run(gpu, &plan, &Pass::new(&pointwise, &matrices)));
    let found = bits_on(&mixed);
    assert!(found == bits_on(&mixed.with_memory(2 << 20)));
    for index in &favourites[..2] {
        assert!(found != bits_on(&gpu.clone().with_tuning(Tuning::only(variants[*index]))));
    }
}

#[test]
fn a_measured_table_comes_back_whole_or_not_at_all() {
    let (gpu, other) = (&GPUS[1], GPUS[0].adapter());
    let tuning = Tuning::measure(gpu, &CHAIN, &densities(&CHAIN, 1)[0]).unwrap();
    let text = tuning.to_json(gpu.adapter());
    let read = |text: &str| Tuning::from_json(text, gpu.adapter());
    assert_eq!(read(&text), Some(tuning));
    assert!((0..text.len()).step_by(7).all(|length| read(&text[..length]).is_none()));
    for (old, new) in [("version ", "version 0"), ("[[[", "[[[1.0,"), ("[[[", "[[[-")] {
        assert_eq!(read(&text.replacen(old, new, 1)), None, "{new}");
    }
    assert_eq!(Tuning::from_json(&text, other).is_some(), !other.has_f64());
}
