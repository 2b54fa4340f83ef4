//! JSON values that know their place in the text, so that a fault in one can show its line.

use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::basis::contents::Place;
use crate::error::{Fault, FileError};
use crate::text::parse_number;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    whole: &'a str,
    /// A slice of `whole`.
    own: &'a str,
}

impl Place for Node<'_> {
    fn locate(&self, fault: Fault) -> FileError {
        let offset = self.own.as_ptr().addr() - self.whole.as_ptr().addr();
        on_line(fault, self.whole, self.whole[..offset].split('\n').count())
    }
}

impl<'a> Node<'a> {
    pub fn parse(whole: &'a str) -> Result<Self, FileError> {
        let root = serde_json::from_str::<&RawValue>(whole);
        let root = root.map_err(|cause| on_line(Fault::NotJson(cause.to_string()), whole, cause.line()))?;
        Ok(Self { whole, own: root.get() })
    }

    /// An object's keys and values in their order, repeated keys too.
    pub fn entries(&self) -> Result<Vec<(String, Self)>, FileError> {
        let entries = serde_json::Deserializer::from_str(self.own).deserialize_map(Entries);
        let entries = entries.map_err(|_| self.locate(Fault::Expected("an object")))?;
        Ok(entries.into_iter().map(|(key, value)| (key, Self { own: value.get(), ..*self })).collect())
    }

    pub fn optional(&self, key: &str) -> Result<Option<Self>, FileError> {
        Ok(self.entries()?.into_iter().find(|(own, _)| own == key).map(|(_, value)| value))
    }

    pub fn required(&self, key: &'static str) -> Result<Self, FileError> {
        self.optional(key)?.ok_or_else(|| self.locate(Fault::MissingKey(key)))
    }

    pub fn items(&self) -> Result<Vec<Self>, FileError> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.own).map_err(|_| self.locate(Fault::Expected("a list")))?;
        Ok(items.into_iter().map(|item| Self { own: item.get(), ..*self }).collect())
    }

    /// A list with an item for each of another's.
    pub fn exact_items(&self, expected: usize) -> Result<Vec<Self>, FileError> {
        match self.items()? {
            items if items.len() == expected => Ok(items),
            items => Err(self.locate(Fault::WrongLength { expected, found: items.len() })),
        }
    }

    /// A number or a plain string, without its quotes.
    pub fn word(&self) -> &'a str {
        self.own.trim_matches('"').trim()
    }

    pub fn number(&self) -> Result<f64, FileError> {
        parse_number(self.word()).map_err(|fault| self.locate(fault))
    }

    pub fn count(&self) -> Result<usize, FileError> {
        self.word().parse().map_err(|_| self.locate(Fault::Expected("a whole number")))
    }
}

fn on_line(fault: Fault, text: &str, number: usize) -> FileError {
    FileError::from(fault).at_line(number, text.lines().nth(number.saturating_sub(1)).unwrap_or_default())
}

struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
