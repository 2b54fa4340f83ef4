//! `.npy` input, and output files.

use std::fs;
use std::io;
use std::path::Path;

use ndarray::{ArrayD, array};
use xc_integrate_formats::{Fault, FileError, OutputFile, read_density};

const NO_INPUTS: [&Path; 0] = [];

/// A file of version 1.0, laid out as NumPy's description of the format says.
fn npy(dtype: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

fn read(bytes: &[u8]) -> Result<ArrayD<f64>, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_density(&file)
}

#[test]
fn every_order_and_width_gives_one_array() {
    let expected = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]].into_dyn();
    for (order, values) in
        [("False", [1.0, 2.0, 3.0, 4.0, 5.0, 6.5]), ("True", [1.0, 4.0, 2.0, 5.0, 3.0, 6.5])]
    {
        for (dtype, data) in [
            ("<f8", values.map(f64::to_le_bytes).concat()),
            (">f8", values.map(f64::to_be_bytes).concat()),
            ("<f4", values.map(|value| (value as f32).to_le_bytes()).concat()),
            (">f4", values.map(|value| (value as f32).to_be_bytes()).concat()),
        ] {
            let found = read(&npy(dtype, order, "(2, 3)", &data)).unwrap();
            assert!(found == expected && found.is_standard_layout(), "{dtype}, {order}: {found}");
        }
    }
}

#[test]
fn other_files_are_refused() {
    for (bytes, cause) in [
        (npy("<f8", "False", "(1000000, 1000000)", &[0; 8]), "8 bytes of data follow"),
        (npy("<f8", "False", "(4294967296, 4294967296)", &[]), "0 bytes of data follow"),
        (npy("<f8", "False", "(1, 1)", &[0; 16]), "16 bytes of data follow"),
        (npy("<c16", "False", "(1, 1)", &[0; 16]), "type is '<c16'"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "header is longer"),
        (b"PK\x03\x04".to_vec(), "numpy.savez"),
        (b"1.0 0.0\n0.0 1.0\n".to_vec(), "not a NumPy .npy file"),
        (Vec::new(), "not a NumPy .npy file"),
    ] {
        let message = read(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn output_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vxc.npy");
    let files = || fs::read_dir(&folder).unwrap().count();
    let matrix = array![[1.0, 2.0], [3.0, 4.0]];

    let output = OutputFile::create(&path, NO_INPUTS).unwrap();
    assert_eq!(files(), 0);
    output.write_npy(matrix.t()).unwrap();
    let failure = OutputFile::create(&path, NO_INPUTS).unwrap().write_with(|writer| {
        writer.write_all(&[0; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(matches!(failure.unwrap_err().fault(), Fault::Unwritable(_)));
    assert_eq!(read_density(&path).unwrap(), matrix.t().into_dyn());
    assert_eq!(files(), 1);

    let ordinary = fs::File::create(folder.path().join("ordinary")).unwrap();
    assert_eq!(path.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());
}

#[test]
fn a_bad_output_path_fails_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("density.npy");
    fs::write(&input, "precious").unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    let refusal = |name| OutputFile::create(folder.path().join(name), [&input]).unwrap_err();
    assert!(matches!(refusal("missing/vxc.npy").fault(), Fault::Unwritable(_)));
    assert!(matches!(refusal("inner").fault(), Fault::NotRegularFile));
    assert!(matches!(refusal("inner/../density.npy").fault(), Fault::OutputIsInput));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&input, folder.path().join("link")).unwrap();
        assert!(matches!(refusal("link").fault(), Fault::OutputIsInput));
    }
}
