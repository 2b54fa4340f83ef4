//! Tests of the readers and writers, through the public interface.

mod arrays;
mod basis;
mod damage;
mod memory_cap;
mod wavefunctions;
mod xyz;

use xc_integrate_formats::{FileError, Frames, LengthUnit, Structure, read_structure};

/// A file of `data/`.
fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/files/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_text(text: &str, frames: Frames) -> Result<Structure, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read_structure(&file, LengthUnit::Bohr, frames)
}
