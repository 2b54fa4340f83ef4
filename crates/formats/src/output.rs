//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use ndarray::{AsArray, Dimension};
use ndarray_npy::WriteNpyExt;
use tempfile::NamedTempFile;

use crate::error::{Fault, FileError};

/// A path that is checked before the work starts, and written once it is done.
#[derive(Debug)]
pub struct OutputFile {
    /// As the user gave it.
    path: PathBuf,
    /// With symbolic links followed, so that a link's target is replaced and the link stays.
    target: PathBuf,
}

impl OutputFile {
    /// Checks that `path` can be written and is none of `inputs`, which may list other outputs too.
    ///
    /// Nothing is left on disk, so an interrupted run leaves no litter.
    pub fn create(
        path: impl AsRef<Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        let refusal = |fault| FileError::from(fault).in_file(path);
        let target = resolve(path).map_err(|cause| refusal(Fault::Unwritable(cause)))?;
        if inputs.into_iter().any(|input| resolve(input.as_ref()).is_ok_and(|input| input == target)) {
            return Err(refusal(Fault::OutputIsInput));
        }
        // Renaming would replace a device or a pipe, not write to it.
        if target.exists() && !target.is_file() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(refusal(Fault::NotRegularFile));
        }
        let output = Self { path: path.to_owned(), target };
        output.temporary_file().map_err(|cause| refusal(Fault::Unwritable(cause)))?;
        Ok(output)
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes an array, given by reference or as a view, in NumPy's `.npy` format.
    pub fn write_npy<'a, D: Dimension>(self, array: impl AsArray<'a, f64, D>) -> Result<(), FileError> {
        self.write_with(|writer| array.into().write_npy(writer).map_err(io::Error::other))
    }

    /// Lets `write` fill a temporary file, which takes the output's place only if all went well.
    pub fn write_with(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), FileError> {
        let written = self.temporary_file().and_then(|file| {
            let mut writer = BufWriter::new(file.as_file());
            write(&mut writer)?;
            writer.into_inner()?.sync_all()?;
            Ok(file.persist(&self.target)?)
        });
        written.map(drop).map_err(|cause| FileError::from(Fault::Unwritable(cause)).in_file(&self.path))
    }

    /// A new file beside the target, with the target's permissions if it exists and else a new file's.
    fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().unwrap_or(&self.target);
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if self.target.exists() {
            // Opening it fails if it is write-protected, which renaming alone would not notice.
            let existing = File::options().write(true).open(&self.target)?;
            file.as_file().set_permissions(existing.metadata()?.permissions())?;
        }
        Ok(file)
    }
}

/// The canonical form of a path whose folder exists, though its file may not.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|cause| {
        let absolute = std::path::absolute(path)?;
        match (absolute.parent(), absolute.file_name()) {
            (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
            _ => Err(cause),
        }
    })
}
