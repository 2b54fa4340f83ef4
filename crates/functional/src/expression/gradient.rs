//! Reverse-mode differentiation.
//!
//! Sending a zero down the branch that a select did not take would multiply it by that branch's slopes, which
//! may be infinite. So an adjoint travels with a [`Guard`] instead, and is masked after those products.

use super::Expression;
use super::graph::{Function, Node, NodeId, ONE, Term};
use super::guard::Guard;

/// What has reached a node so far, summed by guard.
type Arrivals<'g> = Vec<(Guard, Expression<'g>)>;

impl<'g> Expression<'g> {
    /// The derivatives by each of `variables`. They are expressions too, and can be differentiated again.
    ///
    /// A variable is usually an input. It may be an intermediate result, and then every use of that result,
    /// or of a constant multiple of it, varies with it. The derivative by a constant is zero.
    pub fn gradient(self, variables: &[Self]) -> Vec<Self> {
        let adjoints = self.adjoints();
        let derivative = |variable: &Self| {
            let Term { scale, node } = variable.term_in(self.graph);
            match adjoints.get(node) {
                Some(Some((guard, adjoint))) => guard.mask(*adjoint / scale, &Guard::always()),
                _ => self.constant(0.0),
            }
        };
        variables.iter().map(derivative).collect()
    }

    /// The derivative of `self` by each node that it depends on, and where that derivative is valid.
    fn adjoints(self) -> Vec<Option<(Guard, Self)>> {
        let nodes = self.graph.borrow().nodes[..=self.term.node].to_vec();
        let degrees = polynomial_degrees(&nodes);
        let mut arrivals: Vec<Arrivals> = vec![vec![]; nodes.len()];
        let mut adjoints = vec![None; nodes.len()];
        send(&mut arrivals, self.term, Guard::always(), self.constant(1.0));
        for (id, &node) in nodes.iter().enumerate().rev() {
            let arrived = std::mem::take(&mut arrivals[id]);
            // The slopes of a quadratic are as finite as its inputs, so guards can end there. One mask on
            // |∇ρ|² then serves all three components.
            let guard = match degrees[id] {
                0..=2 => Guard::always(),
                _ => Guard::any(arrived.iter().map(|(guard, _)| guard)).bounded(self),
            };
            let parts = arrived.iter().map(|(valid, part)| valid.mask(*part, &guard));
            if let Some(adjoint) = parts.reduce(|sum, part| sum + part) {
                pass_down(&mut arrivals, id, node, &guard, adjoint);
                adjoints[id] = Some((guard, adjoint));
            }
        }
        adjoints
    }
}

/// Each node's degree as a piecewise polynomial in the inputs; `u8::MAX` if it is higher, or not one.
fn polynomial_degrees(nodes: &[Node]) -> Vec<u8> {
    let mut degrees: Vec<u8> = Vec::with_capacity(nodes.len());
    for node in nodes {
        degrees.push(match *node {
            Node::One => 0,
            Node::Input(_) => 1,
            Node::Sum(first, second) => degrees[first].max(degrees[second.node]),
            Node::Product(first, second) => degrees[first].saturating_add(degrees[second]),
            Node::Apply(..) => u8::MAX,
            Node::Select(_, first, second) | Node::StandIn { value: first, original: second } => {
                degrees[first.node].max(degrees[second.node])
            }
        });
    }
    degrees
}

/// The chain rule for one node.
fn pass_down<'g>(
    arrivals: &mut [Arrivals<'g>],
    id: NodeId,
    node: Node,
    guard: &Guard,
    adjoint: Expression<'g>,
) {
    let value = |node| adjoint.with_term(Term::of(node));
    match node {
        Node::One | Node::Input(_) => {}
        Node::Sum(first, second) => {
            send(arrivals, Term::of(first), guard.clone(), adjoint);
            send(arrivals, second, guard.clone(), adjoint);
        }
        Node::Product(first, second) => {
            send(arrivals, Term::of(first), guard.clone(), adjoint * value(second));
            send(arrivals, Term::of(second), guard.clone(), adjoint * value(first));
        }
        Node::Apply(function, argument) => {
            let slope = slope(function, adjoint.with_term(argument), value(id));
            send(arrivals, argument, guard.clone(), adjoint * slope);
        }
        Node::Select(test, then, otherwise) => {
            send(arrivals, then, guard.and(test, true), adjoint);
            send(arrivals, otherwise, guard.and(test, false), adjoint);
        }
        Node::StandIn { original, .. } => send(arrivals, original, guard.clone(), adjoint),
    }
}

/// Adds the derivative by a term to what its node has received.
fn send<'g>(arrivals: &mut [Arrivals<'g>], target: Term, guard: Guard, adjoint: Expression<'g>) {
    if target.node == ONE {
        return;
    }
    let (arrived, part) = (&mut arrivals[target.node], adjoint * target.scale);
    match arrived.iter_mut().find(|(known, _)| *known == guard) {
        Some((_, sum)) => *sum = *sum + part,
        None => arrived.push((guard, part)),
    }
}

/// The derivative of `y = function(x)`.
fn slope<'g>(function: Function, x: Expression<'g>, y: Expression<'g>) -> Expression<'g> {
    match function {
        Function::Recip => -(y * y),
        Function::Sqrt => 0.5 / y,
        Function::Cbrt => y / (3.0 * x),
        Function::Exp => y,
        Function::ExpM1 => y + 1.0,
        Function::Ln => x.recip(),
        Function::Ln1p => (1.0 + x).recip(),
        Function::Atan => (1.0 + x * x).recip(),
        Function::Asinh => (1.0 + x * x).sqrt().recip(),
    }
}
