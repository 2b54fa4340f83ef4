//! Text files as numbered lines, fields and numbers.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::SplitWhitespace;

use memchr::memchr2;
use xc_integrate_core::element::Element;

use crate::error::{Fault, FileError, excerpt};

/// A file with a zero byte this near its start is no text.
const SNIFFED_BYTES: u64 = 1024;

/// Reads a text file, parses it, and puts its path in any error.
pub fn parse_file<T>(
    path: &Path,
    limit_mebibytes: u64,
    parse: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let parsed = read_bytes(path, limit_mebibytes).map_err(FileError::from).and_then(|bytes| {
        // This honours a UTF-8 or UTF-16 byte order mark.
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        parse(&text)
    });
    parsed.map_err(|error| error.in_file(path))
}

fn read_bytes(path: &Path, limit_mebibytes: u64) -> Result<Vec<u8>, Fault> {
    let check_length = |length| {
        if length > limit_mebibytes << 20 { Err(Fault::TooLarge { limit_mebibytes }) } else { Ok(()) }
    };
    let file = File::open(path).map_err(Fault::Unreadable)?;
    let length = file.metadata().map_err(Fault::Unreadable)?.len();
    check_length(length)?;
    let mut bytes = Vec::new();
    (&file).take(SNIFFED_BYTES).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;
    if bytes.contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none() {
        return Err(Fault::Binary);
    }
    bytes.try_reserve_exact(length as usize).map_err(|cause| Fault::Unreadable(cause.into()))?;
    // A pipe states no length.
    file.take(limit_mebibytes << 20).read_to_end(&mut bytes).map_err(Fault::Unreadable)?;
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

/// A finite number, with an exponent as C, Fortran (`1D-3`, `1.0-100`) or Mathematica (`1*^-3`) writes it.
pub fn parse_number(field: &str) -> Result<f64, Fault> {
    match field.parse::<f64>().or_else(|_| respelled(field).parse()) {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(Fault::NotFinite(excerpt(field))),
        Err(_) => Err(Fault::NotANumber(excerpt(field))),
    }
}

fn respelled(field: &str) -> String {
    match field.as_bytes() {
        // Fortran drops the letter from an exponent of three digits.
        [.., b'0'..=b'9', b'-', b'1'..=b'3', b'0'..=b'9', b'0'..=b'9'] if field.contains('.') => {
            let (mantissa, exponent) = field.split_at(field.len() - 4);
            format!("{mantissa}e{exponent}")
        }
        _ => field.replace(['D', 'd'], "e").replace("*^", "e").replace('−', "-"),
    }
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

    /// Whether the content begins with these characters, in any case.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.content.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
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

    pub fn number(&self, field: &str) -> Result<f64, FileError> {
        parse_number(field).map_err(|fault| self.error(fault))
    }

    /// A whole number that is not negative, or an error that says what was expected.
    pub fn count(&self, field: &str, what: &'static str) -> Result<usize, FileError> {
        field.parse().map_err(|_| self.error(Fault::Expected(what)))
    }

    /// The element with this symbol.
    pub fn element(&self, symbol: &str) -> Result<Element, FileError> {
        Element::from_symbol(symbol).ok_or_else(|| self.error(Fault::UnknownElement(excerpt(symbol))))
    }
}

/// A cursor over the lines of a text that have content. They end in LF, CRLF or CR; `#` and `!` start comments.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    rest: &'a str,
    lines_passed: usize,
    upcoming: Option<Line<'a>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = Self { rest: text.trim_start_matches('\u{feff}'), lines_passed: 0, upcoming: None };
        lines.next();
        lines
    }

    fn scan(&mut self) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let (text, end) =
                self.rest.split_at(memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len()));
            self.rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
            self.lines_passed += 1;
            let content = text[..memchr2(b'#', b'!', text.as_bytes()).unwrap_or(text.len())].trim();
            if !content.is_empty() {
                return Some(Line { number: self.lines_passed, text, content });
            }
        }
        None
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
        let following = self.scan();
        std::mem::replace(&mut self.upcoming, following)
    }
}
