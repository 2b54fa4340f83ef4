//! Keeps a device's table in a file, which is ignored if anything about it is amiss.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use xc_integrate_shaders as shaders;

use super::{BINS, FAMILIES, Tuning, Variant};
use crate::Adapter;

/// This environment variable names the folder of the tables.
const FOLDER_VARIABLE: &str = "XC_INTEGRATE_CACHE";

/// The key, the time of a wave, and the times of a pair.
type Stored = (String, f64, [[Vec<f64>; BINS]; FAMILIES.len()]);

impl Tuning {
    /// Where an adapter's table is kept. None if the user has no folder for caches.
    pub fn path(adapter: &Adapter) -> Option<PathBuf> {
        let chosen = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from);
        let folder = chosen
            .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("xc-integrate")))?;
        Some(folder.join(format!(
            "tuning-{:016x}.json",
            hash((adapter.name(), adapter.driver(), adapter.has_f64()))
        )))
    }

    /// What the adapter's file should hold.
    pub fn to_json(&self, adapter: &Adapter) -> String {
        serde_json::json!([key(adapter), self.wave_seconds, self.pair_seconds]).to_string()
    }

    /// None if the text is damaged, or is of another device, driver or version.
    pub fn from_json(text: &str, adapter: &Adapter) -> Option<Self> {
        let (stored_key, wave_seconds, pair_seconds): Stored = serde_json::from_str(text).ok()?;
        let variants = Variant::all(adapter.has_f64());
        let is_whole =
            |row: &Vec<f64>| row.len() == variants.len() && row.iter().all(|&seconds| seconds > 0.0);
        let is_sound = wave_seconds >= 0.0 && pair_seconds.as_flattened().iter().all(is_whole);
        (is_sound && stored_key == key(adapter)).then_some(Self { variants, pair_seconds, wave_seconds })
    }

    /// The table that `xc-integrate tune` left for this adapter.
    pub fn cached(adapter: &Adapter) -> Option<Self> {
        Self::from_json(&std::fs::read_to_string(Self::path(adapter)?).ok()?, adapter)
    }
}

/// Everything that the times depend on.
fn key(adapter: &Adapter) -> String {
    let sources = [shaders::COLLOCATE, shaders::PRODUCT, shaders::DENSITY, shaders::POTENTIAL];
    let code = hash((Variant::all(adapter.has_f64()), sources));
    format!("{}; {}; version {}, {code:016x}", adapter.name(), adapter.driver(), env!("CARGO_PKG_VERSION"))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
