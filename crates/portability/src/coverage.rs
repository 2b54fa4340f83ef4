//! The lines of code that a platform uses, and how far platforms differ in them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

/// The lines in use, by file name and file id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage(BTreeMap<(String, String), BTreeSet<u64>>);

impl Coverage {
    /// Counts some lines as used. Files of one name are the same file only if their ids are equal too.
    pub fn add(&mut self, file: &str, id: &str, lines: impl IntoIterator<Item = u64>) {
        self.0.entry((file.to_owned(), id.to_owned())).or_default().extend(lines);
    }

    /// The number of lines in use.
    pub fn line_count(&self) -> usize {
        self.0.values().map(BTreeSet::len).sum()
    }

    /// The Jaccard distance: the share of the lines in either that are not in both.
    fn distance(&self, other: &Self) -> f64 {
        let in_both =
            |(file, lines): (_, &BTreeSet<u64>)| Some(lines.intersection(other.0.get(file)?).count());
        let both: usize = self.0.iter().filter_map(in_both).sum();
        let either = self.line_count() + other.line_count() - both;
        (either - both) as f64 / either.max(1) as f64
    }

    pub(crate) fn from_json(text: &str) -> Option<Self> {
        let mut coverage = Self::default();
        for file in serde_json::from_str::<Vec<Value>>(text).ok()? {
            let lines: Option<Vec<_>> = file["used_lines"].as_array()?.iter().map(Value::as_u64).collect();
            coverage.add(file["file"].as_str()?, file["id"].as_str()?, lines?);
        }
        Some(coverage)
    }

    pub(crate) fn to_json(&self) -> String {
        let file = |((file, id), lines): (&(String, String), _)| json!({"file": file, "id": id, "used_lines": lines, "unused_lines": []});
        Value::from_iter(self.0.iter().map(file)).to_string()
    }
}

/// Code divergence: the mean distance over all pairs of platforms, and 0 for a single one.
/// Harrell and others, doi:10.1109/P3HPC.2018.00006.
pub fn divergence(platforms: &[&Coverage]) -> f64 {
    let (mut sum, mut pairs) = (0.0, 0);
    for (index, first) in platforms.iter().enumerate() {
        sum += platforms[..index].iter().map(|second| first.distance(second)).fold(0.0, |sum, one| sum + one);
        pairs += index;
    }
    sum / pairs.max(1) as f64
}
