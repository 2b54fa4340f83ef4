//! A finished recording, and the plain way to run it.

use std::cell::RefCell;

use crate::Expression;
use crate::expression::graph::{Graph, Less, Node, Term};

/// A function from some numbers to some others, as straight-line code.
///
/// Recording the same arithmetic twice gives equal programs, so one can key a cache of compiled forms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    input_count: usize,
    pub(crate) nodes: Vec<Node>,
    pub(crate) outputs: Vec<Term>,
}

impl Program {
    /// Records what `outputs` computes from `input_count` inputs, and keeps only what its results need.
    pub fn record(
        input_count: usize,
        outputs: impl for<'g> FnOnce(&[Expression<'g>]) -> Vec<Expression<'g>>,
    ) -> Self {
        let (graph, inputs) = Graph::new(input_count);
        let graph = RefCell::new(graph);
        let inputs: Vec<_> = inputs.into_iter().map(|term| Expression::new(&graph, term)).collect();
        let outputs = outputs(&inputs).iter().map(|output| output.term_in(&graph)).collect();
        Self { input_count, nodes: graph.into_inner().nodes, outputs }.pruned()
    }

    /// How many numbers the program takes.
    pub fn input_count(&self) -> usize {
        self.input_count
    }

    /// How many numbers the program gives.
    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    /// The sums, products, functions and selects that one point takes. Constant factors are not counted.
    pub fn operation_count(&self) -> usize {
        self.nodes.len() - self.input_count - 1
    }

    /// Runs the program on one point with the standard library's functions: slow, and the reference for the
    /// other ways to run it.
    ///
    /// # Panics
    /// If a slice's length is not the program's count.
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64]) {
        assert_eq!((inputs.len(), outputs.len()), (self.input_count, self.output_count()), "inputs, outputs");
        let mut values: Vec<f64> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let value = |term: Term| term.scale * values[term.node];
            values.push(match *node {
                Node::One => 1.0,
                Node::Input(index) => inputs[index],
                Node::Sum(first, second) => values[first] + value(second),
                Node::Product(first, second) => values[first] * values[second],
                Node::Apply(function, argument) => function.evaluate(value(argument)),
                Node::Select(test, then, otherwise) => {
                    value(if value(test.left) < value(test.right) { then } else { otherwise })
                }
                Node::StandIn { value: term, .. } => value(term),
            });
        }
        for (output, term) in outputs.iter_mut().zip(&self.outputs) {
            *output = term.scale * values[term.node];
        }
    }

    /// How often the outputs, and the nodes that they need, read each node.
    pub(crate) fn use_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.nodes.len()];
        self.outputs.iter().for_each(|output| counts[output.node] += 1);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if counts[id] > 0 {
                node.operands().iter().for_each(|operand| counts[operand.node] += 1);
            }
        }
        counts
    }

    /// Builds the needed nodes anew. Stand-ins, which matter only to derivatives, give way to their values.
    fn pruned(&self) -> Self {
        let (mut graph, inputs) = Graph::new(self.input_count);
        let mut rebuilt: Vec<Term> = Vec::with_capacity(self.nodes.len());
        for (node, uses) in self.nodes.iter().zip(self.use_counts()) {
            let new = |term: Term| rebuilt[term.node].times(term.scale);
            rebuilt.push(match *node {
                Node::One => Term::constant(1.0),
                _ if uses == 0 => Term::ZERO,
                Node::Input(index) => inputs[index],
                Node::Sum(first, second) => graph.add(rebuilt[first], new(second)),
                Node::Product(first, second) => graph.multiply(rebuilt[first], rebuilt[second]),
                Node::Apply(function, argument) => graph.apply(function, new(argument)),
                Node::Select(test, then, otherwise) => {
                    let test = Less { left: new(test.left), right: new(test.right) };
                    graph.select(test, new(then), new(otherwise))
                }
                Node::StandIn { value, .. } => new(value),
            });
        }
        let outputs = self.outputs.iter().map(|term| rebuilt[term.node].times(term.scale)).collect();
        Self { input_count: self.input_count, nodes: graph.nodes, outputs }
    }
}
