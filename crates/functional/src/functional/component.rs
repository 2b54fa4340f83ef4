//! The formulas that a functional is a weighted sum of.

use std::fmt;
use std::sync::Arc;

use super::gas::Screen;
use crate::{Channel, Expression, Gas, Invariants};

/// A formula of the catalogue.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    /// The factor on local exchange for an unpolarised density.
    Exchange(for<'g> fn(Channel<'g>) -> Expression<'g>),
    /// The same, given ω.
    ShortRange(for<'g> fn(Channel<'g>, f64) -> Expression<'g>),
    /// The energy per electron.
    Correlation(for<'g> fn(&Gas<'g>) -> Expression<'g>),
    /// The energy per volume.
    Energy(for<'g> fn(&Gas<'g>) -> Expression<'g>),
    /// The same, given ω.
    SeparatedEnergy(for<'g> fn(&Gas<'g>, f64) -> Expression<'g>),
}

type OwnFormula = dyn for<'g> Fn(&Gas<'g>) -> Expression<'g> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Component {
    Catalogued { name: &'static str, screen: Screen, formula: Formula },
    Own { name: Arc<str>, screen: Screen, formula: Arc<OwnFormula> },
}

impl Component {
    pub fn name(&self) -> &str {
        match self {
            Self::Catalogued { name, .. } => name,
            Self::Own { name, .. } => name,
        }
    }

    pub fn screen(&self) -> Screen {
        let (Self::Catalogued { screen, .. } | Self::Own { screen, .. }) = self;
        *screen
    }

    pub fn energy_density<'g>(&self, invariants: Invariants<'g>, omega: f64) -> Expression<'g> {
        self.screen().apply(invariants, |gas| match self {
            Self::Own { formula, .. } => formula(gas),
            Self::Catalogued { formula, .. } => match formula {
                Formula::Exchange(enhancement) => gas.exchange(enhancement),
                Formula::ShortRange(enhancement) => gas.exchange(|total| enhancement(total, omega)),
                Formula::Correlation(per_electron) => gas.total.density * per_electron(gas),
                Formula::Energy(per_volume) => per_volume(gas),
                Formula::SeparatedEnergy(per_volume) => per_volume(gas, omega),
            },
        })
    }
}

impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Catalogued { name, .. }, Self::Catalogued { name: other, .. }) => name == other,
            (Self::Own { formula, .. }, Self::Own { formula: other, .. }) => Arc::ptr_eq(formula, other),
            _ => false,
        }
    }
}

impl fmt::Debug for Component {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
