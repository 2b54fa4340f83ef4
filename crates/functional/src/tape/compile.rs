//! Turns a program's nodes into instructions, and gives their values registers.

use super::{Instruction, Operation, Tape};
use crate::Program;
use crate::expression::graph::{Node, NodeId, ONE, Term};

/// An instruction before it has registers.
struct Step {
    operation: Operation,
    result: NodeId,
    operands: Vec<Term>,
}

pub(super) fn compile(program: &Program) -> Tape {
    let steps = choose_steps(program);
    let mut reads_left = vec![0_usize; program.nodes.len()];
    // The constant one and the outputs have a read that never comes, so they keep their registers.
    let kept = program.outputs.iter().chain([&Term::ZERO]);
    steps.iter().flat_map(|step| &step.operands).chain(kept).for_each(|term| reads_left[term.node] += 1);

    // The constant one and the inputs lie in the registers that bear their nodes' numbers.
    let mut registers: Vec<usize> = (0..program.nodes.len()).collect();
    let mut register_count = 1 + program.input_count();
    let mut free = Vec::new();
    let mut instructions = Vec::with_capacity(steps.len());
    for Step { operation, result, operands } in steps {
        let (mut sources, mut scales) = ([0; 4], [0.0; 4]);
        for (index, Term { scale, node }) in operands.into_iter().enumerate() {
            (sources[index], scales[index]) = (registers[node] as u32, scale);
            reads_left[node] -= 1;
            if reads_left[node] == 0 {
                free.push(registers[node]);
            }
        }
        // The register freed last is the likeliest to be in cache.
        registers[result] = free.pop().unwrap_or(register_count);
        register_count = register_count.max(registers[result] + 1);
        instructions.push(Instruction { operation, target: registers[result] as u32, sources, scales });
    }
    let outputs = program.outputs.iter().map(|term| (registers[term.node], term.scale)).collect();
    Tape { input_count: program.input_count(), register_count, instructions, outputs }
}

/// Loads and stores bound the speed, so a sum or product that has one user is computed inside that user.
fn choose_steps(program: &Program) -> Vec<Step> {
    let use_counts = program.use_counts();
    let only_use = |id: NodeId| (use_counts[id] == 1).then(|| program.nodes[id]);
    let mut needed = vec![false; program.nodes.len()];
    program.outputs.iter().for_each(|output| needed[output.node] = true);
    let mut steps = Vec::new();
    for (result, &node) in program.nodes.iter().enumerate().rev() {
        if needed[result]
            && let Some((operation, operands)) = fused(node, only_use).or_else(|| plain(node))
        {
            operands.iter().for_each(|operand| needed[operand.node] = true);
            steps.push(Step { operation, result, operands });
        }
    }
    steps.reverse();
    steps
}

fn fused(node: Node, only_use: impl Fn(NodeId) -> Option<Node>) -> Option<(Operation, Vec<Term>)> {
    let &[first, second] = &node.operands()[..] else { return None };
    [(first, second), (second, first)].into_iter().find_map(|(inner, other)| {
        let inner_node = only_use(inner.node)?;
        let operation = match (node, inner_node) {
            (Node::Sum(..), Node::Product(..)) => Operation::ProductPlus,
            (Node::Product(..), Node::Product(..)) => Operation::ProductTimes,
            (Node::Product(..), Node::Sum(..)) => Operation::SumTimes,
            _ => return None,
        };
        let operands = inner_node.operands();
        Some((operation, vec![operands[0].times(inner.scale), operands[1], other]))
    })
}

fn plain(node: Node) -> Option<(Operation, Vec<Term>)> {
    let operation = match node {
        Node::One | Node::Input(_) => return None,
        Node::Sum(..) => Operation::Sum,
        Node::Product(..) => Operation::Product,
        Node::Apply(function, _) => Operation::Apply(function),
        Node::Select(test, ..) if test.right.node == ONE => Operation::SelectBelowConstant,
        Node::Select(..) => Operation::Select,
        Node::StandIn { .. } => unreachable!("a recorded program has no stand-ins"),
    };
    Some((operation, node.operands()))
}
