//! Finds an entry by any of the names that people type for it.

use super::{Entry, correlation, exchange, parts, wholes};
use crate::FunctionalError;

const SUGGESTIONS: usize = 3;
/// The least Jaro-Winkler similarity of a name worth suggesting.
const LEAST_SIMILARITY: f64 = 0.8;

/// Where a name stands in a mixture of the form `exchange, correlation`.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Exchange,
    Correlation,
}

impl Side {
    /// Each of the side's parts with its stem: `pbesol` for `GGA_X_PBE_SOL`.
    fn stems(self) -> impl Iterator<Item = (String, &'static Entry)> {
        let (entries, marker) = match self {
            Self::Exchange => (exchange::ENTRIES, "_X_"),
            Self::Correlation => (correlation::ENTRIES, "_C_"),
        };
        entries.iter().flat_map(move |entry| {
            let stem = entry.name.split_once(marker).map(|(_, stem)| stem);
            stem.into_iter().chain(entry.aliases.iter().copied()).map(move |stem| (simplify(stem), entry))
        })
    }

    fn find(self, wanted: &str) -> Option<&'static Entry> {
        self.stems().find(|(stem, _)| stem == wanted).map(|(_, entry)| entry)
    }
}

/// Without case, punctuation or typography.
fn simplify(name: &str) -> String {
    let plain = name.to_lowercase().replace('ω', "w").replace('²', "2").replace('&', "and");
    plain.trim_start_matches("xc_").replace(['-', '‐', '‑', '–', '_', '(', ')'], "")
}

/// Every name that means the same on both sides of a comma.
fn full_names() -> impl Iterator<Item = (String, &'static Entry)> {
    let aliases = wholes().flat_map(|entry| entry.aliases.iter().map(move |alias| (*alias, entry)));
    let names = wholes().chain(parts()).flat_map(|entry| [(entry.name, entry), (entry.recipe_name(), entry)]);
    let suffixed = [(Side::Exchange, "x"), (Side::Correlation, "c")]
        .into_iter()
        .flat_map(|(side, suffix)| side.stems().map(move |(stem, entry)| (stem + suffix, entry)));
    names.chain(aliases).map(|(name, entry)| (simplify(name), entry)).chain(suffixed)
}

pub(crate) fn by_number(number: u32) -> Result<&'static Entry, FunctionalError> {
    let found = wholes().chain(parts()).find(|entry| entry.libxc.is_some_and(|(known, _)| known == number));
    found.ok_or(FunctionalError::UnknownNumber(number))
}

pub(super) fn by_name(name: &str, side: Option<Side>) -> Result<&'static Entry, FunctionalError> {
    if let Ok(number) = name.parse() {
        return by_number(number);
    }
    let wanted = simplify(name);
    let only_part = || match (Side::Exchange.find(&wanted), Side::Correlation.find(&wanted)) {
        (Some(_), Some(_)) => None,
        (exchange, correlation) => exchange.or(correlation),
    };
    (side.and_then(|side| side.find(&wanted)))
        .or_else(|| full_names().find(|(known, _)| *known == wanted).map(|(_, entry)| entry))
        .or_else(only_part)
        .ok_or_else(|| FunctionalError::UnknownName { name: name.to_owned(), near: near(&wanted) })
}

fn near(wanted: &str) -> Vec<&'static str> {
    let mut scored: Vec<_> =
        full_names().map(|(known, entry)| (strsim::jaro_winkler(wanted, &known), entry.name)).collect();
    scored.sort_by(|first, second| second.0.total_cmp(&first.0));
    let mut names = Vec::new();
    for (similarity, name) in scored {
        if similarity >= LEAST_SIMILARITY && names.len() < SUGGESTIONS && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
