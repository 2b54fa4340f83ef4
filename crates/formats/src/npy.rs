//! Arrays in NumPy's `.npy` format.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use ndarray::{ArrayD, IxDyn, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::{Header, Layout};

use crate::error::{Fault, FileError, excerpt};

/// Reads an array of f64 or f32, in either byte order and memory order, into row-major f64.
///
/// The integrator checks the shape and the values, as it does for arrays from anywhere else.
pub fn read_density(path: impl AsRef<Path>) -> Result<ArrayD<f64>, FileError> {
    read_array(path.as_ref()).map_err(|fault| FileError::from(fault).in_file(path))
}

fn read_array(path: &Path) -> Result<ArrayD<f64>, Fault> {
    // Only a regular file has a length to check the header against.
    let metadata = path.metadata().map_err(Fault::Unreadable)?;
    if !metadata.is_file() {
        return Err(Fault::NotRegularFile);
    }
    let mut reader = BufReader::new(File::open(path).map_err(Fault::Unreadable)?);
    let header = read_header(&mut reader)?;
    let bytes = metadata.len().saturating_sub(reader.stream_position().map_err(Fault::Unreadable)?);
    let values = match header.type_descriptor.as_string().map(String::as_str) {
        Some("<f8" | ">f8") => read_values::<f64>(reader, &header, bytes)?,
        Some("<f4" | ">f4") => read_values::<f32>(reader, &header, bytes)?,
        _ => return Err(Fault::NotFloats(excerpt(&header.type_descriptor.to_string()))),
    };
    let shape = IxDyn(&header.shape).set_f(matches!(header.layout, Layout::Fortran));
    let array = ArrayD::from_shape_vec(shape, values).map_err(not_npy)?;
    Ok(if array.is_standard_layout() { array } else { array.as_standard_layout().into_owned() })
}

fn read_header(reader: &mut BufReader<File>) -> Result<Header, Fault> {
    match reader.fill_buf().map_err(Fault::Unreadable)? {
        [b'P', b'K', ..] => Err(not_npy("it is a zip archive, as numpy.savez writes")),
        // From version 2 on, bytes 8 to 11 may claim a header of 4 GiB, which the parser would allocate.
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _, _, _, high, higher, ..]
            if [*high, *higher] != [0, 0] =>
        {
            Err(not_npy("its header is longer than 64 KiB"))
        }
        _ => Header::from_reader(reader).map_err(not_npy),
    }
}

/// Allocates only once the shape is known to match the `bytes` that follow the header.
fn read_values<T: ReadableElement + Into<f64>>(
    reader: BufReader<File>,
    header: &Header,
    bytes: u64,
) -> Result<Vec<f64>, Fault> {
    let promised = header.shape.iter().try_fold(size_of::<T>(), |size, &length| size.checked_mul(length));
    let Some(promised) = promised.filter(|&promised| promised as u64 == bytes) else {
        return Err(Fault::WrongDataLength { shape: header.shape.clone(), bytes });
    };
    let values = T::read_to_end_exact_vec(reader, &header.type_descriptor, promised / size_of::<T>());
    Ok(values.map_err(not_npy)?.into_iter().map(Into::into).collect())
}

fn not_npy(cause: impl ToString) -> Fault {
    Fault::NotNpy(excerpt(&cause.to_string()))
}
