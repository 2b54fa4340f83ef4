//! Reads and shows grid settings by name.

use std::fmt;
use std::str::FromStr;

use super::size::check_counts;
use super::{GridError, GridSettings, GridSize, PartitionScheme, Pruning, RadialRule, SizeAdjustment};

/// A setting whose values have names.
trait Named: Clone + PartialEq + 'static {
    const SETTING: &str;
    const NAMES: &[(&str, Self)];

    fn name(&self) -> &'static str {
        Self::NAMES.iter().find(|(_, value)| value == self).map_or("custom", |&(name, _)| name)
    }

    /// `other_forms` are listed after the names if the text is none of them.
    fn from_name(text: &str, other_forms: &[&'static str]) -> Result<Self, GridError> {
        let known = Self::NAMES.iter().find(|(name, _)| plain(name) == plain(text));
        known.map(|(_, value)| value.clone()).ok_or_else(|| GridError::UnknownName {
            setting: Self::SETTING,
            found: text.to_owned(),
            accepted: Self::NAMES.iter().map(|(name, _)| name).chain(other_forms).copied().collect(),
        })
    }
}

fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_ascii_lowercase()
}

impl Named for GridSize {
    const SETTING: &str = "grid";
    const NAMES: &[(&str, Self)] = &[
        ("coarse", Self::Coarse),
        ("medium", Self::Medium),
        ("fine", Self::Fine),
        ("ultrafine", Self::Ultrafine),
        ("superfine", Self::Superfine),
        ("sg-1", Self::Sg1),
    ];
}

impl Named for RadialRule {
    const SETTING: &str = "radial rule";
    const NAMES: &[(&str, Self)] = &[
        ("mura-knowles", Self::MuraKnowles),
        ("treutler-ahlrichs", Self::TreutlerAhlrichs),
        ("becke", Self::Becke),
        ("euler-maclaurin", Self::EulerMaclaurin),
    ];
}

impl Named for Pruning {
    const SETTING: &str = "pruning";
    const NAMES: &[(&str, Self)] = &[
        ("none", Self::None),
        ("robust", Self::Robust),
        ("treutler", Self::Treutler),
        ("nwchem", Self::Nwchem),
        ("sg-1", Self::Sg1),
    ];
}

impl Named for PartitionScheme {
    const SETTING: &str = "partition";
    const NAMES: &[(&str, Self)] = &[("ssf", Self::Ssf), ("becke", Self::Becke), ("lko", Self::Lko)];
}

impl Named for SizeAdjustment {
    const SETTING: &str = "size adjustment";
    const NAMES: &[(&str, Self)] =
        &[("none", Self::None), ("becke", Self::Becke), ("treutler", Self::Treutler)];
}

macro_rules! read_and_show_by_name {
    ($($setting:ty),*) => {$(
        impl FromStr for $setting {
            type Err = GridError;

            fn from_str(text: &str) -> Result<Self, GridError> {
                Self::from_name(text, &[])
            }
        }

        impl fmt::Display for $setting {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }
    )*};
}
read_and_show_by_name!(RadialRule, Pruning, PartitionScheme, SizeAdjustment);

impl FromStr for GridSize {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        if let Some(&[digit @ b'0'..=b'9']) = plain(text).strip_prefix("pyscf").map(str::as_bytes) {
            return Ok(Self::Pyscf(digit - b'0'));
        }
        match text.split_once(['x', 'X']).map(|(radial, angular)| (radial.parse(), angular.parse())) {
            Some((Ok(radial), Ok(angular))) => {
                check_counts(radial, angular).map(|_| Self::Custom { radial, angular })
            }
            _ => Self::from_name(text, &["pyscf-0 to pyscf-9", "or shells by points such as 150x974"]),
        }
    }
}

impl fmt::Display for GridSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom { radial, angular } => formatter.pad(&format!("{radial}x{angular}")),
            Self::Pyscf(level) => formatter.pad(&format!("pyscf-{level}")),
            preset => formatter.pad(preset.name()),
        }
    }
}

impl FromStr for GridSettings {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        text.parse().map(Self::preset)
    }
}
