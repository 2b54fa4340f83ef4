//! The lines of Rust and WGSL that a backend runs, for code divergence. They are chosen file by file.

use std::fs;
use std::path::Path;

use anyhow::Context;
use xc_integrate::Backend;
use xc_integrate_portability::Coverage;

/// The integrator, without the command and the file formats.
const SHARED: [&str; 3] = ["src", "crates/core/src", "crates/functional/src"];
const UNUSED: [&str; 3] = ["src/command", "src/main.rs", "crates/core/src/reference.rs"];

const CPU: [&str; 1] = ["crates/cpu/src"];
const NOT_CPU: [&str; 1] = ["crates/functional/src/wgsl.rs"];

/// With the part of the CPU's crate that makes every plan.
const GPU: [&str; 6] = [
    "crates/gpu/src",
    "shaders",
    "crates/cpu/src/collocate.rs",
    "crates/cpu/src/lanes.rs",
    "crates/cpu/src/survey.rs",
    "crates/cpu/src/tables.rs",
];
const NOT_GPU: [&str; 1] = ["crates/functional/src/tape"];

pub fn key(backend: Backend) -> String {
    format!("xc-integrate {} {backend}", env!("CARGO_PKG_VERSION"))
}

pub fn coverage(checkout: &Path, backend: Backend) -> anyhow::Result<Coverage> {
    let (own, others) = if backend == Backend::Gpu { (&GPU[..], NOT_GPU) } else { (&CPU[..], NOT_CPU) };
    let mut pending: Vec<_> = SHARED.iter().chain(own).map(|&path| path.to_owned()).collect();
    let mut coverage = Coverage::default();
    while let Some(name) = pending.pop() {
        let path = checkout.join(&name);
        let context = || format!("cannot read {}", path.display());
        if UNUSED.contains(&&*name) || others.contains(&&*name) {
            continue;
        } else if name.ends_with(".rs") || name.ends_with(".wgsl") {
            let text = fs::read_to_string(&path).with_context(context)?;
            coverage.add(&name, env!("CARGO_PKG_VERSION"), code_lines(&text));
        } else if !path.is_file() {
            for entry in fs::read_dir(&path).with_context(context)? {
                pending.push(format!("{name}/{}", entry?.file_name().to_string_lossy()));
            }
        }
    }
    Ok(coverage)
}

/// Those that are not blank, a comment, or in the tests at a file's end.
fn code_lines(text: &str) -> impl Iterator<Item = u64> {
    let lines = (1..).zip(text.lines()).take_while(|(_, line)| *line != "#[cfg(test)]");
    lines
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with("//"))
        .map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_path_exists() {
        for path in [&SHARED[..], &UNUSED, &CPU, &NOT_CPU, &GPU, &NOT_GPU].concat() {
            assert!(Path::new(env!("CARGO_MANIFEST_DIR")).join(path).exists(), "{path}");
        }
    }

    #[test]
    fn only_code_counts() {
        assert!(code_lines("//! a\n\nfn b() {\n    // c\n}\n#[cfg(test)]\nmod tests {}").eq([3, 5]));
    }
}
