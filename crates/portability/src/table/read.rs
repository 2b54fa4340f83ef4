//! Reads CSV files of measurements, of coverage, or of both.

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::RangeInclusive;

use csv::{ErrorKind, ReaderBuilder, StringRecord, Trim};

use super::{Measurement, PEAK_COLUMNS, REQUIRED_COLUMNS, STAGE_COLUMNS, StageWork, Table};
use crate::{Coverage, Peaks};

const MAX_FILE_MIB: u64 = 16;

/// The most problems, platforms, applications or stages: a platform's label is one letter.
const MAX_NAMES: usize = 52;

/// Quotients of such numbers, and of their sums, stay finite.
const POSITIVE: RangeInclusive<f64> = 1e-30..=1e30;

/// How programs write a value that is missing, in lower case.
const MISSING: [&str; 6] = ["", "nan", "na", "n/a", "none", "null"];

/// Why a file is not a table. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum TableError {
    #[error("cannot be read")]
    Unreadable(#[from] io::Error),
    #[error("it is larger than the limit of {MAX_FILE_MIB} MiB")]
    TooLarge,
    #[error("line {line}: the text is not UTF-8")]
    NotText { line: u64 },
    #[error("line {line}: there are {found} fields, but the header has {expected}")]
    FieldCount { line: u64, found: usize, expected: usize },
    #[error(
        "the header has no column {0:?}: expected problem, platform, application and fom, or coverage_key and \
         coverage, with commas between them"
    )]
    MissingColumn(&'static str),
    #[error("the header has the column {0:?} twice")]
    RepeatedColumn(String),
    #[error("line {line}: {column} is {found:?}; expected {expected}")]
    BadField { line: u64, column: String, found: String, expected: &'static str },
    #[error("there are more than {MAX_NAMES} different {0}")]
    TooMany(&'static str),
}

impl Table {
    /// Adds a file's rows. Unknown columns are passed over, and a key's latest coverage counts.
    pub fn read_csv(&mut self, source: impl Read) -> Result<(), TableError> {
        let mut bytes = Vec::new();
        if source.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_MIB << 20 {
            return Err(TableError::TooLarge);
        }
        let mut reader = ReaderBuilder::new().trim(Trim::All).flexible(true).from_reader(&bytes[..]);
        let header = Header::new(reader.headers().map_err(|error| csv_error(error, &bytes))?)?;
        let mut lines = LineCounter { bytes: &bytes, offset: 0, line: 1 };
        for record in reader.records() {
            let record = record.map_err(|error| csv_error(error, &bytes))?;
            let row = Row { header: &header, line: lines.of(record.position()), record };
            if row.record.iter().any(|field| !field.is_empty()) {
                self.add(&row)?;
            }
        }
        let names = [
            ("problems", self.names(|row| &row.problem)),
            ("platforms", self.names(|row| &row.platform)),
            ("applications", self.names(|row| &row.application)),
            ("stages", self.stage_names()),
        ];
        names
            .iter()
            .find(|(_, names)| names.len() > MAX_NAMES)
            .map_or(Ok(()), |(what, _)| Err(TableError::TooMany(what)))
    }

    fn add(&mut self, row: &Row) -> Result<(), TableError> {
        let (found, expected) = (row.record.len(), row.header.width);
        if found != expected {
            return Err(TableError::FieldCount { line: row.line, found, expected });
        }
        if let Some(text) = row.optional("coverage") {
            let expected = "a JSON array of objects with file, id and used_lines";
            let coverage = Coverage::from_json(text).ok_or_else(|| row.bad("coverage", expected))?;
            self.coverages.insert(row.name("coverage_key")?, coverage);
        }
        if row.header.has_measurements {
            self.rows.push(row.measurement()?);
        }
        Ok(())
    }
}

struct Header {
    width: usize,
    /// By name in lower case.
    columns: HashMap<String, usize>,
    stages: Vec<String>,
    has_measurements: bool,
}

impl Header {
    fn new(record: &StringRecord) -> Result<Self, TableError> {
        let (names, mut columns) = (record.iter().map(str::to_lowercase).collect::<Vec<_>>(), HashMap::new());
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            if columns.insert(name.clone(), index).is_some() {
                return Err(TableError::RepeatedColumn(excerpt(name)));
            }
        }
        let has = |name: &str| columns.contains_key(name);
        let has_measurements = REQUIRED_COLUMNS.into_iter().any(has) || !has("coverage");
        let required = if has_measurements { &REQUIRED_COLUMNS[..] } else { &["coverage_key"] };
        if let Some(missing) = required.iter().find(|name| !has(name)) {
            return Err(TableError::MissingColumn(missing));
        }
        let is_stage = |stage: &&str| STAGE_COLUMNS.iter().all(|column| has(&format!("{stage}{column}")));
        let stages = names.iter().filter_map(|name| name.strip_suffix(STAGE_COLUMNS[0])).filter(is_stage);
        let stages = stages.map(str::to_owned).collect();
        Ok(Self { width: names.len(), columns, stages, has_measurements })
    }
}

struct Row<'a> {
    header: &'a Header,
    record: StringRecord,
    line: u64,
}

impl Row<'_> {
    fn measurement(&self) -> Result<Measurement, TableError> {
        let mut stages = Vec::new();
        for name in &self.header.stages {
            if let Some([seconds, double_flops, single_flops, bytes]) = self
                .group(STAGE_COLUMNS.map(|column| format!("{name}{column}")))?
                .filter(|group| group[0] > 0.0)
            {
                stages.push(StageWork { name: name.clone(), seconds, double_flops, single_flops, bytes });
            }
        }
        let peaks = self.group(PEAK_COLUMNS.map(str::to_owned))?.filter(|peaks| !peaks.contains(&0.0));
        let architectural_efficiency = self.number("arch eff")?;
        if architectural_efficiency.is_some_and(|share| share > 1.0) {
            return Err(self.bad("arch eff", "a fraction from 0 to 1"));
        }
        Ok(Measurement {
            problem: self.name("problem")?,
            platform: self.name("platform")?,
            application: self.name("application")?,
            fom: self.number("fom")?.filter(|&fom| fom > 0.0),
            architectural_efficiency,
            coverage_key: self.optional("coverage_key").map(str::to_owned),
            peaks: peaks.map(|[double, single, cache, memory]| Peaks {
                double_flops_a_second: double,
                single_flops_a_second: single,
                cache_bytes_a_second: cache,
                memory_bytes_a_second: memory,
            }),
            stages,
        })
    }

    fn text(&self, column: &str) -> &str {
        self.header.columns.get(column).map_or("", |&index| &self.record[index])
    }

    fn optional(&self, column: &str) -> Option<&str> {
        Some(self.text(column)).filter(|text| !MISSING.iter().any(|word| text.eq_ignore_ascii_case(word)))
    }

    fn name(&self, column: &str) -> Result<String, TableError> {
        match self.text(column) {
            name if (1..=200).contains(&name.len()) => Ok(name.to_owned()),
            _ => Err(self.bad(column, "a name of 1 to 200 bytes")),
        }
    }

    fn number(&self, column: &str) -> Result<Option<f64>, TableError> {
        let number =
            |text: &str| text.parse().ok().filter(|number| *number == 0.0 || POSITIVE.contains(number));
        let bad = || self.bad(column, "nothing, 0, or a number from 1e-30 to 1e30");
        self.optional(column).map(|text| number(text).map(f64::abs).ok_or_else(bad)).transpose()
    }

    /// Four numbers that mean something only together.
    fn group(&self, columns: [String; 4]) -> Result<Option<[f64; 4]>, TableError> {
        let [a, b, c, d] = columns.map(|column| self.number(&column));
        Ok(a?.zip(b?).zip(c?.zip(d?)).map(|((a, b), (c, d))| [a, b, c, d]))
    }

    fn bad(&self, column: &str, expected: &'static str) -> TableError {
        TableError::BadField {
            line: self.line,
            column: excerpt(column),
            found: excerpt(self.text(column)),
            expected,
        }
    }
}

/// The csv crate's own count is one short after a CRLF or a blank line, which it takes for the next record's start.
struct LineCounter<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: u64,
}

impl LineCounter<'_> {
    /// The line on which a record's text starts. Records must come in order.
    fn of(&mut self, position: Option<&csv::Position>) -> u64 {
        let start = position.map_or(self.offset, |position| position.byte() as usize);
        let start = start + self.bytes[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let is_end = |&at: &usize| {
            self.bytes[at] == b'\n' || self.bytes[at] == b'\r' && self.bytes.get(at + 1) != Some(&b'\n')
        };
        self.line += (self.offset..start).filter(is_end).count() as u64;
        self.offset = start;
        self.line
    }
}

fn csv_error(error: csv::Error, bytes: &[u8]) -> TableError {
    match error.kind() {
        ErrorKind::Utf8 { pos, .. } => {
            TableError::NotText { line: LineCounter { bytes, offset: 0, line: 1 }.of(pos.as_ref()) }
        }
        _ => TableError::Unreadable(error.into()),
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take(60).collect()
}
