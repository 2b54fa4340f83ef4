//! Text files as numbered lines, fields and numbers.

use std::fs::File;
use std::io::Read;
use std::iter::{Enumerate, FlatMap};
use std::path::Path;
use std::str::{self, Split, SplitWhitespace};

use xc_integrate_core::element::Element;

use crate::error::{Fault, FileError, excerpt};

/// The largest text file. An XYZ file at the limit of atoms takes about 5 MiB.
const MAX_MEBIBYTES: u64 = 64;

/// Reads a text file, parses it, and puts its path in any error.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, FileError>) -> Result<T, FileError> {
    let parsed = read_bytes(path).map_err(FileError::from).and_then(|bytes| {
        // This honours a UTF-8 or UTF-16 byte order mark.
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        parse(&text)
    });
    parsed.map_err(|error| error.in_file(path))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(Fault::Unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(Fault::TooLarge { limit_mebibytes: MAX_MEBIBYTES });
    }
    Ok(bytes)
}

/// A line that holds more than white space and comment.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The whole line, as messages show it.
    pub text: &'a str,
    /// What stands before any comment, trimmed.
    pub content: &'a str,
}

impl<'a> Line<'a> {
    pub fn fields(&self) -> SplitWhitespace<'a> {
        self.content.split_whitespace()
    }

    /// The fields, if there are exactly `N`.
    pub fn exact_fields<const N: usize>(&self) -> Option<[&'a str; N]> {
        self.fields().take(N + 1).collect::<Vec<_>>().try_into().ok()
    }

    pub fn first_field(&self) -> &'a str {
        self.fields().next().unwrap_or_default()
    }

    /// Whether the first field is this keyword, in any case.
    pub fn starts_with(&self, keyword: &str) -> bool {
        self.first_field().eq_ignore_ascii_case(keyword)
    }

    /// Whether the line begins as a number does, so that a damaged number is reported as one.
    pub fn is_numeric(&self) -> bool {
        self.content
            .trim_start_matches(['+', '-', '−', '.'])
            .starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn error(&self, fault: Fault) -> FileError {
        FileError::from(fault).at_line(self.number, self.text)
    }

    /// A finite number, with an exponent as C, Fortran (`1D-3`) or Mathematica (`1*^-3`) writes it.
    pub fn number(&self, field: &str) -> Result<f64, FileError> {
        let respelled = |_| field.replace(['D', 'd'], "e").replace("*^", "e").replace('−', "-").parse();
        match field.parse::<f64>().or_else(respelled) {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(self.error(Fault::NotFinite(excerpt(field)))),
            Err(_) => Err(self.error(Fault::NotANumber(excerpt(field)))),
        }
    }

    /// The element with this symbol.
    pub fn element(&self, symbol: &str) -> Result<Element, FileError> {
        Element::from_symbol(symbol).ok_or_else(|| self.error(Fault::UnknownElement(excerpt(symbol))))
    }
}

/// Lines that end in LF, CRLF or CR.
type RawLines<'a> = FlatMap<str::Lines<'a>, Split<'a, char>, fn(&'a str) -> Split<'a, char>>;

/// A cursor over the lines of a text that have content. `#` and `!` start comments.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    rest: Enumerate<RawLines<'a>>,
    upcoming: Option<Line<'a>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let raw: RawLines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let mut lines = Self { rest: raw.enumerate(), upcoming: None };
        lines.next();
        lines
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.upcoming
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Line<'a>) -> bool) -> Option<Line<'a>> {
        self.upcoming.filter(is_wanted).and_then(|_| self.next())
    }

    /// The next line, or an error that names what is missing.
    pub fn require(&mut self, what: &'static str) -> Result<Line<'a>, FileError> {
        self.next().ok_or_else(|| Fault::EndsBefore(what).into())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let following = self.rest.find_map(|(index, text)| {
            let content = text[..text.find(['#', '!']).unwrap_or(text.len())].trim();
            (!content.is_empty()).then_some(Line { number: index + 1, text, content })
        });
        std::mem::replace(&mut self.upcoming, following)
    }
}
