//! The named scalars and arrays of a formatted checkpoint file.

use crate::error::{Fault, FileError};
use crate::text::{Line, Lines};

/// The column, from 0, of the letter that gives a record's type.
const TYPE_COLUMN: usize = 43;

/// The columns of a real number in an array.
const REAL_WIDTH: usize = 16;

/// A record's name and what follows its type, if the line heads one.
pub fn heading<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let is_typed =
        matches!(line.text.as_bytes().get(TYPE_COLUMN - 1..=TYPE_COLUMN + 1)?, [b' ', b'I' | b'R', b' ']);
    (is_typed && !line.is_numeric())
        .then(|| (line.text[..TYPE_COLUMN].trim(), line.text[TYPE_COLUMN + 1..].trim()))
}

/// Where each record starts. Values are parsed only for the records that are asked for.
pub struct Records<'a>(Vec<(Line<'a>, Lines<'a>)>);

/// The values of a record; a scalar has one.
pub struct Record<'a> {
    pub heading: Line<'a>,
    pub values: Vec<f64>,
}

impl<'a> Records<'a> {
    pub fn new(mut lines: Lines<'a>) -> Self {
        Self(
            std::iter::from_fn(|| Some((lines.find(|line| heading(line).is_some())?, lines.clone())))
                .collect(),
        )
    }

    /// A record may be repeated, but not with other values.
    pub fn optional(&self, name: &'static str) -> Result<Option<Record<'a>>, FileError> {
        let mut found: Option<Record> = None;
        for (line, lines) in &self.0 {
            let Some((_, size)) = heading(line).filter(|(own, _)| own.eq_ignore_ascii_case(name)) else {
                continue;
            };
            let record = Record::read(*line, size, lines.clone())?;
            if found.as_ref().is_some_and(|earlier| earlier.values != record.values) {
                return Err(line.error(Fault::Repeated(name)));
            }
            found = Some(record);
        }
        Ok(found)
    }

    pub fn required(&self, name: &'static str) -> Result<Record<'a>, FileError> {
        self.optional(name)?.ok_or_else(|| Fault::Missing(name).into())
    }

    /// A scalar that is a whole number.
    pub fn count(&self, name: &'static str) -> Result<usize, FileError> {
        Ok(self.required(name)?.of_length(1)?.counts()?[0])
    }
}

impl<'a> Record<'a> {
    /// Memory grows with the values that are there, not with the number that the heading claims.
    fn read(heading: Line<'a>, size: &str, mut lines: Lines) -> Result<Self, FileError> {
        let Some(length) = size.strip_prefix("N=") else {
            return Ok(Self { heading, values: vec![heading.number(size)?] });
        };
        let length = heading.count(length.trim(), "the number of values after N=")?;
        let mut values = Vec::new();
        // A value such as NaN is indented, and the next record's name is not.
        let is_data = |line: &Line| line.is_numeric() || line.text.starts_with(' ');
        while let Some(line) = lines.next_if(|line| values.len() < length && is_data(line)) {
            add_values(&line, &mut values)?;
        }
        if lines.peek().is_some_and(|line| line.is_numeric() && line.text.starts_with(' ')) {
            return Err(heading.error(Fault::Expected("no more values than this heading promises")));
        }
        Self { heading, values }.of_length(length)
    }

    pub fn of_length(self, expected: usize) -> Result<Self, FileError> {
        match self.values.len() {
            found if found == expected => Ok(self),
            found => Err(self.heading.error(Fault::WrongLength { expected, found })),
        }
    }

    /// The values, which must be whole and not negative.
    pub fn counts(&self) -> Result<Vec<usize>, FileError> {
        if self.values.iter().any(|value| value.fract() != 0.0 || !(0.0..=1e9).contains(value)) {
            return Err(self
                .heading
                .error(Fault::Expected("whole numbers from 0 to a billion in this record")));
        }
        Ok(self.values.iter().map(|&value| value as usize).collect())
    }
}

fn add_values(line: &Line, values: &mut Vec<f64>) -> Result<(), FileError> {
    for mut field in line.fields() {
        // A negative number with an exponent of three digits fills its columns, and touches the one before.
        let first = values.len();
        while let Some((head, tail)) =
            field.len().checked_sub(REAL_WIDTH).and_then(|at| field.split_at_checked(at))
            && !head.is_empty()
            && tail.starts_with('-')
        {
            values.push(line.number(tail)?);
            field = head;
        }
        values.push(line.number(field)?);
        values[first..].reverse();
    }
    Ok(())
}
