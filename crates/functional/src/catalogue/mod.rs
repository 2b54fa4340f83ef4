//! The functionals that have names.

mod correlation;
mod entry;
mod exchange;
mod fits;
mod hybrids;
mod mixtures;
mod names;
mod range_separated;
mod semilocal;

pub(crate) use entry::{Body, Entry};
pub(crate) use mixtures::parse;
pub(crate) use names::by_number;

/// The whole functionals, from the simplest kind up.
pub(crate) fn wholes() -> impl Iterator<Item = &'static Entry> {
    [semilocal::ENTRIES, hybrids::GLOBAL, range_separated::ENTRIES, hybrids::DOUBLE].into_iter().flatten()
}

/// The exchange and correlation parts.
pub(crate) fn parts() -> impl Iterator<Item = &'static Entry> {
    exchange::ENTRIES.iter().chain(correlation::ENTRIES)
}
