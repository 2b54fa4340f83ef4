//! The files that the command writes.

use std::f64::consts::PI;

use xc_integrate::ndarray::ArrayD;
use xc_integrate::read_density;

use crate::{Folder, WATER, assert_close, number};

/// The positions and values of a cube, read by the columns that Gaussian's manual gives.
fn read_cube(text: &str) -> Vec<([f64; 3], f64)> {
    let lines: Vec<_> = text.lines().collect();
    let count = |line: usize| lines[line][..5].trim().parse::<usize>().unwrap();
    let real = |line: usize, place: usize| lines[line][5 + 12 * place..][..12].trim().parse::<f64>().unwrap();
    let (counts, rows) = ([3, 4, 5].map(count), &lines[6 + count(2)..]);
    assert_eq!(rows.len(), counts[0] * counts[1] * counts[2].div_ceil(6));
    let fields = rows.iter().flat_map(|row| row.as_bytes().chunks(13));
    let values = fields.map(|field| str::from_utf8(field).unwrap().trim().parse().unwrap());
    let position =
        |steps: [usize; 3]| [0, 1, 2].map(|axis| real(2, axis) + steps[axis] as f64 * real(3 + axis, axis));
    xc_integrate::ndarray::indices(counts)
        .into_iter()
        .map(|steps| position(steps.into()))
        .zip(values)
        .collect()
}

#[test]
fn cubes_hold_the_closed_forms() {
    let folder = Folder::new();
    let cubes = "--cube-density total --cube-spin spin --cube-exc exc --cube-spacing 0.37 --cube-margin 2";
    folder.text(&format!("two.molden --functional lda_x {cubes}"));
    let gaussian = |[x, y, z]: [f64; 3], centre: f64| {
        (2.0 / PI).powf(1.5) * (-2.0 * (x * x + y * y + (z - centre).powi(2))).exp()
    };
    let exchange = |density: f64| -1.5 * (0.75 / PI).cbrt() * density.powf(4.0 / 3.0);
    for name in ["total", "spin", "exc"] {
        let cube = read_cube(&folder.read(name));
        assert_eq!(cube.len(), 12 * 12 * 66);
        for (position, value) in cube {
            let (alpha, beta) = (gaussian(position, -10.0), gaussian(position, 10.0));
            let expected = match name {
                "total" => alpha + beta,
                "spin" => alpha - beta,
                _ => exchange(alpha) + exchange(beta),
            };
            assert!(
                (value - expected).abs() <= 1e-9 + 1e-5 * expected.abs(),
                "{name} at {position:?}: {value}"
            );
        }
    }
}

#[test]
fn written_arrays_are_the_derivatives_of_the_energy() {
    let folder = Folder::new();
    let read = |name: &str| read_density(folder.0.path().join(name)).unwrap();
    let density =
        ArrayD::from_shape_vec(vec![2, 2, 2], vec![1.0, 0.0, 0.0, 0.2, 0.3, 0.0, 0.0, 0.9]).unwrap();
    folder.write_npy("trial.npy", &density);
    // Exchange goes as the density to the power 4/3.
    let result = folder
        .json("two.molden --functional lda_x --density trial.npy --vxc v.npy --trial trial.npy --fxc f.npy");
    assert_close(&result["exc"], 0.75 * (read("v.npy") * &density).sum(), 1e-8);
    assert!((read("f.npy") - read("v.npy") / 3.0).iter().all(|miss| miss.abs() < 1e-8));
}

#[test]
fn the_gradient_is_the_slope_of_the_energy() {
    let (folder, job) = (Folder::new(), "--basis sto-3g --grid coarse --units bohr --tolerance 1e-12");
    let run = |z: f64| {
        folder.write("hf.xyz", &format!("F 0 0 0\nH 0.3 0.2 {z}"));
        folder.json(&format!("hf.xyz {job} --gradient"))
    };
    let slope = (number(&run(1.7001)["exc"]) - number(&run(1.6999)["exc"])) / 2e-4;
    assert_close(&run(1.7)["gradient"][1][2], slope, 1e-7);
}

#[test]
fn no_output_replaces_an_input_or_survives_a_failure() {
    let folder = Folder::new();
    folder.write("mine.nw", "H S\n1 1");
    folder.write("old.npy", "precious");
    for (words, cause) in [
        ("--vxc ./water.xyz", "would overwrite"),
        ("--basis H=mine.nw --cube-spin mine.nw", "would overwrite"),
        ("--vxc old.npy --cube-density old.npy", "would overwrite"),
        ("--vxc old.npy --cube-density nowhere/new.cube", "cannot write"),
        ("--vxc old.npy --cube-density new.cube --trial mine.nw --fxc new.npy", "not a NumPy"),
        ("--vxc old.npy --cube-density new.cube --cube-spacing 0.001", "choose a wider spacing"),
        ("--vxc old.npy water.xyz", "one input file"),
        ("--vxc old.npy --functional pbe --functional blyp", "one functional"),
    ] {
        let message = folder.refusal(&format!("water.xyz --basis sto-3g {words}"));
        assert!(message.contains(cause), "{words}: {message}");
    }
    assert_eq!([folder.read("water.xyz"), folder.read("old.npy")], [WATER, "precious"]);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 4);
}
