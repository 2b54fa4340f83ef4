//! Gaussian basis sets from the Basis Set Exchange, bundled for xc-integrate as NWChem text.
//!
//! Pritchard, Altarawy, Didier, Gibson and Windus, J. Chem. Inf. Model. 59, 4814 (2019).

mod catalogue;

pub use catalogue::ALL;

/// A name further than this many edits from a set's is no misspelling of it.
const MOST_EDITS: usize = 3;

/// One basis set, for all the elements that it has.
#[derive(Clone, Copy, Debug)]
pub struct BundledSet {
    /// The usual spelling, such as `def2-SVP`.
    pub name: &'static str,
    /// The shells and any core potentials, in NWChem's format.
    pub nwchem: &'static str,
}

/// The set of this name. Case and hyphens do not matter, and `6-31G(d,p)` is `6-31G**` or `6-31gss`.
pub fn find(name: &str) -> Option<&'static BundledSet> {
    let wanted = key(name);
    ALL.iter().find(|set| key(set.name) == wanted)
}

/// Up to three names that `name` may be a misspelling of, the nearest first.
pub fn similar_names(name: &str) -> Vec<&'static str> {
    let wanted = key(name);
    let mut names: Vec<_> =
        ALL.iter().map(|set| (strsim::osa_distance(&wanted, &key(set.name)), set.name)).collect();
    names.retain(|&(edits, _)| edits <= MOST_EDITS);
    names.sort_by_key(|&(edits, _)| edits);
    names.into_iter().take(3).map(|(_, name)| name).collect()
}

/// The one spelling that all of a set's names share.
fn key(name: &str) -> String {
    let plain = name.to_lowercase().replace(['-', '_', ' '], "");
    plain.replace("(d,p)", "**").replace("(d)", "*").replace('*', "s")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_finds_its_own_set() {
        for set in ALL {
            assert_eq!(find(set.name).unwrap().name, set.name);
        }
    }

    #[test]
    fn other_spellings_are_known() {
        for (spelling, name) in [
            ("CCPVDZ", "cc-pVDZ"),
            ("6-31g(d)", "6-31G*"),
            ("6-311++G(d, p)", "6-311++G**"),
            ("631gss", "6-31G**"),
            ("def2_sv(p)", "def2-SV(P)"),
            ("def2svp", "def2-SVP"),
        ] {
            assert_eq!(find(spelling).unwrap().name, name);
        }
    }

    #[test]
    fn a_misspelling_gets_suggestions() {
        assert!(find("def2-tzpv").is_none());
        assert_eq!(similar_names("def2-tzpv")[0], "def2-TZVP");
        assert!(similar_names("something else").is_empty());
    }
}
