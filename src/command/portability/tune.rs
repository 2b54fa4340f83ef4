//! `xc-integrate tune`.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use xc_integrate::OutputFile;
use xc_integrate_core::pass::Variables;
use xc_integrate_gpu::{Gpu, Tuning, Variant, build_seconds};

use super::problems::{FOR_TUNING, Problem, RECIPES};

pub fn execute() -> anyhow::Result<String> {
    let gpu = Gpu::open_any()?;
    let path =
        Tuning::path(gpu.adapter()).context("there is no folder for caches: set XC_INTEGRATE_CACHE")?;
    let folder = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let output = OutputFile::create(&path, None::<&Path>)?;

    eprintln!("timing the variants on {}", gpu.description());
    let (plan, density) = Problem::new(&FOR_TUNING)?.for_gpu()?;
    let tuning = Tuning::measure(&gpu, &plan, &density)?;
    let lines = [winners(&tuning), comparison(&gpu, &tuning)?, format!("wrote {}", path.display())];
    output.write_with(|writer| writer.write_all(tuning.to_json(gpu.adapter()).as_bytes()))?;
    Ok(lines.join("\n\n"))
}

fn winners(tuning: &Tuning) -> String {
    let row = |(family, bins): (&str, [(Variant, f64); _])| {
        format!("\n  {family:8}{}", bins.map(|(variant, gain)| format!("{variant:>13} {gain:4.2}x")).concat())
    };
    let rows: String = ["LDA", "GGA", "meta-GGA"].into_iter().zip(tuning.winners()).map(row).collect();
    format!("The fastest variant and its gain, from small batches to large:{rows}")
}

/// Times a problem that the table was not made on.
fn comparison(gpu: &Gpu, tuning: &Tuning) -> anyhow::Result<String> {
    let (recipe, variables) = (&RECIPES[1], Variables::Gradient);
    let (plan, density) = Problem::new(recipe)?.for_gpu()?;
    let (single, plan) = (tuning.best_single(&plan, variables), Arc::new(plan));
    let mut text = format!("A GGA build of {}:", recipe.molecule);
    for (name, tuning) in [
        (format!("untuned ({})", Variant::DEFAULT), Tuning::only(Variant::DEFAULT)),
        (format!("best single variant ({single})"), Tuning::only(single)),
        ("a variant for each size".to_owned(), tuning.clone()),
    ] {
        let seconds = build_seconds(&gpu.clone().with_tuning(tuning), &plan, &density, variables)?;
        text += &format!("\n  {name:34}{seconds:9.4} s");
    }
    Ok(text)
}
