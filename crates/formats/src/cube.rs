//! Gaussian's cube format: values on a regular lattice around a molecule.

use std::io::{self, Write};

use ndarray::ArrayView1;
use xc_integrate_core::molecule::Molecule;

use crate::error::{Fault, FileError, excerpt};
use crate::output::OutputFile;

/// The most points. Their file takes 1.3 GB.
const MAX_POINTS: usize = 100_000_000;

/// The most points along an axis that the header's columns hold.
const MAX_POINTS_AN_AXIS: f64 = 9999.0;

/// The spacings that are taken, and the margins but for 0.
const LENGTHS_BOHR: std::ops::RangeInclusive<f64> = 1e-3..=1e3;

const VALUES_A_LINE: usize = 6;

/// The points of a cube file: a box along the axes, centred on a molecule.
#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    origin_bohr: [f64; 3],
    spacing_bohr: f64,
    counts: [usize; 3],
}

impl Cube {
    /// The smallest box with at least this margin around every atom.
    pub fn around(molecule: &Molecule, spacing_bohr: f64, margin_bohr: f64) -> Result<Self, Fault> {
        if !LENGTHS_BOHR.contains(&spacing_bohr) || !(0.0..=*LENGTHS_BOHR.end()).contains(&margin_bohr) {
            return Err(Fault::Expected(
                "a cube spacing from 0.001 to 1000 bohr, and a margin from 0 to 1000",
            ));
        }
        // The header has six decimals, and the values must be those at the points that it describes.
        let rounded = |bohr: f64| (bohr * 1e6).round() / 1e6;
        let spacing_bohr = rounded(spacing_bohr);
        let (mut origin_bohr, mut counts) = ([0.0; 3], [0.0; 3]);
        for axis in 0..3 {
            let coordinates = molecule.atoms().iter().map(|atom| atom.position_bohr[axis]);
            let (low, high) =
                coordinates.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
            let steps = ((high - low + 2.0 * margin_bohr) / spacing_bohr).ceil();
            origin_bohr[axis] = rounded((low + high - steps * spacing_bohr) / 2.0);
            counts[axis] = steps + 1.0;
        }
        if counts.iter().product::<f64>() > MAX_POINTS as f64
            || counts.iter().any(|&count| count > MAX_POINTS_AN_AXIS)
        {
            return Err(Fault::CubeTooLarge {
                counts: counts.map(|count| count as usize),
                limit: MAX_POINTS,
            });
        }
        Ok(Self { origin_bohr, spacing_bohr, counts: counts.map(|count| count as usize) })
    }

    /// The points along x, y and z.
    pub fn counts(&self) -> [usize; 3] {
        self.counts
    }

    /// The points in the file's order, in which z runs fastest.
    pub fn positions_bohr(&self) -> Vec<[f64; 3]> {
        let position = |steps: [usize; 3]| {
            std::array::from_fn(|axis| self.origin_bohr[axis] + steps[axis] as f64 * self.spacing_bohr)
        };
        ndarray::indices(self.counts).into_iter().map(|steps| position(steps.into())).collect()
    }

    /// Writes a value for each point, under a title and the atoms with their nuclear charges.
    ///
    /// # Panics
    /// If the values are not one for each point.
    pub fn write(
        &self,
        file: OutputFile,
        title: &str,
        molecule: &Molecule,
        nuclear_charges: &[f64],
        values: ArrayView1<f64>,
    ) -> Result<(), FileError> {
        assert_eq!(values.len(), self.counts.iter().product::<usize>(), "a value for each point");
        file.write_with(|writer| {
            writeln!(writer, "{}\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z", excerpt(title))?;
            write_row(writer, molecule.atoms().len(), &self.origin_bohr)?;
            for (axis, &count) in self.counts.iter().enumerate() {
                write_row(
                    writer,
                    count,
                    &[0, 1, 2].map(|own| if own == axis { self.spacing_bohr } else { 0.0 }),
                )?;
            }
            for (atom, &charge) in molecule.atoms().iter().zip(nuclear_charges) {
                let [x, y, z] = atom.position_bohr;
                write_row(writer, atom.element.atomic_number(), &[charge, x, y, z])?;
            }
            for (index, &value) in values.iter().enumerate() {
                write_value(writer, value)?;
                let along_z = index % self.counts[2] + 1;
                if along_z == self.counts[2] || along_z.is_multiple_of(VALUES_A_LINE) {
                    writeln!(writer)?;
                }
            }
            Ok(())
        })
    }
}

fn write_row(writer: &mut dyn Write, count: usize, numbers: &[f64]) -> io::Result<()> {
    write!(writer, "{count:5}")?;
    numbers.iter().try_for_each(|number| write!(writer, " {number:11.6}"))?;
    writeln!(writer)
}

/// Fortran's `1PE13.5`, whose exponent has a sign and two digits.
fn write_value(writer: &mut dyn Write, value: f64) -> io::Result<()> {
    let text = format!("{:.5E}", if value.abs() < 1e-99 { 0.0 } else { value });
    let (mantissa, exponent) = text.split_once('E').unwrap_or((&text, "0"));
    let (sign, digits) = exponent.strip_prefix('-').map_or(('+', exponent), |digits| ('-', digits));
    write!(writer, " {mantissa:>8}E{sign}{digits:0>2}")
}
