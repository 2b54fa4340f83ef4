//! The SIMD instructions that the backend can be told to use.

use std::fmt;

use fearless_simd::Level;

/// A set of SIMD instructions that this machine has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    pub(crate) name: &'static str,
    pub(crate) level: Level,
}

impl InstructionSet {
    /// Each one that the machine has, the widest first: of `AVX-512`, `AVX2` and `baseline`, which is SSE2 on
    /// x86-64 and NEON on 64-bit Arm.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = [
            ("AVX-512", Level::new().as_avx512().map(Level::Avx512)),
            ("AVX2", Level::new().as_avx2().map(Level::Avx2)),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [];
        let all = wider.into_iter().chain([("baseline", Some(Level::baseline()))]);
        all.filter_map(|(name, level)| Some(Self { name, level: level? }))
    }

    /// The token that the SIMD library dispatches on.
    #[doc(hidden)]
    pub fn level(self) -> Level {
        self.level
    }
}

impl Default for InstructionSet {
    /// The widest.
    fn default() -> Self {
        Self::available().next().expect("every machine has its baseline")
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name)
    }
}
