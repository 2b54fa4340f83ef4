//! The command's main job, from the files named to the text to print.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, bail};
use xc_integrate::OutputFile;

use super::entries::{self, Entry};
use super::memory;
use super::options::Options;
use super::problem::Problem;
use super::progress::ProgressBar;
use super::ranks::Ranks;
use super::report::{self, Record};
use super::run::Runner;

/// The output files, by their option's name.
pub type Outputs = BTreeMap<&'static str, OutputFile>;

/// All that can be refused without integrating is refused first, for every file and frame.
pub fn execute(options: &Options, ranks: Ranks) -> anyhow::Result<String> {
    let functionals = options.functionals()?;
    if let Some(option) = options.output.option_for_one_functional().filter(|_| functionals.len() > 1) {
        bail!("{option} is of one functional, but {} are given", functionals.len());
    }
    let mut outputs = if ranks.is_first() { check_outputs(options)? } else { Outputs::new() };
    let mut settings = options.settings().with_part(ranks.index, ranks.count);
    settings.gpu_index = ranks.index_on_machine;
    let bar = ProgressBar::start(settings.progress.clone());
    let entries = entries::read(&options.input, &bar)?;
    for alike in entries.chunk_by(Entry::shares_density_with) {
        memory::check(options, &alike[0]).with_context(|| alike[0].name())?;
    }
    ranks.check()?;

    let mut records = Vec::new();
    for alike in entries.chunk_by(Entry::shares_density_with) {
        bar.show("density");
        let problem = Problem::new(options, &alike[0])?;
        for entry in alike {
            bar.set_place(records.len(), entries.len());
            let runner =
                Runner { options, functionals: &functionals, entry, problem: &problem, bar: &bar, ranks };
            let outcome = runner.run(&mut settings, &mut outputs)?;
            records.push(Record { entry, facts: problem.facts.clone(), outcome });
        }
    }
    Ok(report::render(options, &functionals, &records))
}

/// No output may replace an input or another output.
fn check_outputs(options: &Options) -> anyhow::Result<Outputs> {
    let input = &options.input;
    let basis_files = input.basis.iter().map(|choice| entries::split_basis(choice).1);
    let arrays = input.density.iter().chain(&options.output.trial);
    let mut taken: Vec<PathBuf> = input.files.iter().chain(arrays).cloned().chain(basis_files).collect();
    let mut outputs = Outputs::new();
    for (name, path) in options.output.files() {
        if input.is_batch() {
            bail!("--{name} writes one file, so it takes one input file and one frame");
        }
        outputs.insert(name, OutputFile::create(path, &taken)?);
        taken.push(path.clone());
    }
    Ok(outputs)
}
