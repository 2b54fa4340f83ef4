//! Where a node's value is in use, as a condition on the selects above it.

use super::Expression;
use super::graph::{Less, Term};

const PATH_LIMIT: usize = 4;

/// A test and its outcome.
type Outcome = (Less, bool);

/// Holds where all the outcomes of any one path do.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guard {
    paths: Vec<Vec<Outcome>>,
}

impl Guard {
    pub fn always() -> Self {
        Self { paths: vec![vec![]] }
    }

    /// Holds where any of the guards does.
    pub fn any<'a>(guards: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::from_paths(guards.into_iter().flat_map(|guard| guard.paths.iter().cloned()))
    }

    /// Holds where `self` does and the test has the given result.
    pub fn and(&self, test: Less, result: bool) -> Self {
        let possible = self.paths.iter().filter(|path| !path.contains(&(test, !result)));
        Self::from_paths(possible.map(|path| {
            let others = path.iter().copied().filter(|outcome| outcome.0 != test);
            others.chain([(test, result)]).collect()
        }))
    }

    /// The same condition in few paths. Nested selects can double their number at each level, so past a limit
    /// the program computes the condition as a flag, in the recording of `beside`, and the guard tests that.
    pub fn bounded(self, beside: Expression<'_>) -> Self {
        if self.paths.len() <= PATH_LIMIT {
            return self;
        }
        let flag = self.mask(beside.constant(1.0), &Self::always());
        Self::always().and(Less { left: flag.term, right: Term::constant(0.5) }, false)
    }

    fn from_paths(paths: impl Iterator<Item = Vec<Outcome>>) -> Self {
        let mut guard = Self { paths: vec![] };
        paths.for_each(|path| guard.insert(path));
        guard
    }

    /// Adds a path, leaving out any that another covers and joining two that differ in one result.
    fn insert(&mut self, mut path: Vec<Outcome>) {
        let covers = |wide: &[Outcome], narrow: &[Outcome]| wide.iter().all(|step| narrow.contains(step));
        if self.paths.iter().any(|known| covers(known, &path)) {
            return;
        }
        let needless = (0..path.len()).find(|&index| {
            let mut opposite = path.clone();
            opposite[index].1 ^= true;
            self.paths.iter().any(|known| covers(known, &opposite))
        });
        if let Some(index) = needless {
            path.remove(index);
            return self.insert(path);
        }
        self.paths.retain(|known| !covers(&path, known));
        self.paths.push(path);
    }

    /// `value` where the guard holds and zero elsewhere. The result need only be right where `given` holds.
    pub fn mask<'g>(&self, value: Expression<'g>, given: &Self) -> Expression<'g> {
        if self == given {
            return value;
        }
        let graph = &mut *value.graph.borrow_mut();
        value.with_term(self.paths.iter().fold(Term::ZERO, |elsewhere, path| {
            let open = path.iter().filter(|step| !given.paths.iter().all(|known| known.contains(step)));
            open.fold(value.term, |inside, &(test, result)| {
                let (then, otherwise) = if result { (inside, elsewhere) } else { (elsewhere, inside) };
                graph.select(test, then, otherwise)
            })
        }))
    }
}
