//! The hash-consed graph behind expressions, and the identities applied as it grows.
//!
//! Constant factors ride on the edges ([`Term`]) instead of being nodes. They multiply out as the graph is
//! built, so the many that the chain rule makes cost nothing to run, and `2xy` and `3xy` share one product.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

/// Position of a node in its graph. Operands come before their users.
pub(crate) type NodeId = usize;

/// Where every graph keeps [`Node::One`]. The inputs follow it, in order.
pub(crate) const ONE: NodeId = 0;

/// A constant multiple of a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub scale: f64,
    pub node: NodeId,
}

impl Term {
    pub const ZERO: Self = Self::constant(0.0);

    pub const fn constant(value: f64) -> Self {
        Self { scale: value, node: ONE }
    }

    pub const fn of(node: NodeId) -> Self {
        Self { scale: 1.0, node }
    }

    pub fn as_constant(self) -> Option<f64> {
        (self.node == ONE).then_some(self.scale)
    }

    pub fn times(self, factor: f64) -> Self {
        let scale = self.scale * factor;
        if scale == 0.0 { Self::ZERO } else { Self { scale, ..self } }
    }

    fn key(self) -> (u64, NodeId) {
        (self.scale.to_bits(), self.node)
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// A function of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Function {
    Recip,
    Sqrt,
    Cbrt,
    Exp,
    ExpM1,
    Ln,
    Ln1p,
    Atan,
    Asinh,
}

impl Function {
    pub fn evaluate(self, x: f64) -> f64 {
        match self {
            Self::Recip => x.recip(),
            Self::Sqrt => x.sqrt(),
            Self::Cbrt => x.cbrt(),
            Self::Exp => x.exp(),
            Self::ExpM1 => x.exp_m1(),
            Self::Ln => x.ln(),
            Self::Ln1p => x.ln_1p(),
            Self::Atan => x.atan(),
            Self::Asinh => x.asinh(),
        }
    }
}

/// The test `left < right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Less {
    pub left: Term,
    pub right: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    One,
    Input(usize),
    Sum(NodeId, Term),
    Product(NodeId, NodeId),
    Apply(Function, Term),
    /// The first term where the test holds, else the second.
    Select(Less, Term, Term),
    /// Evaluates as `value`, but is differentiated as `original`.
    StandIn {
        value: Term,
        original: Term,
    },
}

impl Node {
    /// What must be known to evaluate the node.
    pub fn operands(self) -> Vec<Term> {
        match self {
            Self::One | Self::Input(_) => vec![],
            Self::Sum(first, second) => vec![Term::of(first), second],
            Self::Product(first, second) => vec![Term::of(first), Term::of(second)],
            Self::Apply(_, argument) => vec![argument],
            Self::Select(test, then, otherwise) => vec![test.left, test.right, then, otherwise],
            Self::StandIn { value, .. } => vec![value],
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    known: HashMap<Node, NodeId>,
}

impl Graph {
    /// An empty graph and its inputs.
    pub fn new(input_count: usize) -> (Self, Vec<Term>) {
        let mut graph = Self::default();
        graph.intern(Node::One);
        let inputs = (0..input_count).map(|index| graph.intern(Node::Input(index))).collect();
        (graph, inputs)
    }

    fn intern(&mut self, node: Node) -> Term {
        Term::of(*self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        }))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        // The later node leads, which makes the sum commutative and puts a constant second.
        let (first, second) = if a.node < b.node { (b, a) } else { (a, b) };
        if first.node == second.node {
            Term::of(first.node).times(first.scale + second.scale)
        } else if second.scale == 0.0 {
            first
        } else {
            let second = Term { scale: second.scale / first.scale, ..second };
            self.intern(Node::Sum(first.node, second)).times(first.scale)
        }
    }

    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        let product = match (a.node.min(b.node), a.node.max(b.node)) {
            (ONE, other) => Term::of(other),
            (first, second) => self.intern(Node::Product(first, second)),
        };
        product.times(a.scale * b.scale)
    }

    pub fn apply(&mut self, function: Function, argument: Term) -> Term {
        if let Some(value) = argument.as_constant() {
            return Term::constant(function.evaluate(value));
        }
        let (outside, inside) = match function {
            Function::Recip | Function::Cbrt => (function.evaluate(argument.scale), 1.0),
            Function::Sqrt => (argument.scale.abs().sqrt(), argument.scale.signum()),
            _ => (1.0, argument.scale),
        };
        self.intern(Node::Apply(function, Term { scale: inside, ..argument })).times(outside)
    }

    pub fn select(&mut self, test: Less, then: Term, otherwise: Term) -> Term {
        match (test.left.as_constant(), test.right.as_constant()) {
            (Some(left), Some(right)) if left < right => then,
            (Some(_), Some(_)) => otherwise,
            _ if then == otherwise => then,
            _ => self.intern(Node::Select(test, then, otherwise)),
        }
    }

    pub fn stand_in(&mut self, value: Term, original: Term) -> Term {
        let nothing_changes = value == original || (value.node == ONE && original.node == ONE);
        if nothing_changes { value } else { self.intern(Node::StandIn { value, original }) }
    }
}
