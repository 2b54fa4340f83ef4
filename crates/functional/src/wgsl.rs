//! Lowers a program to WGSL.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

use crate::Program;
use crate::elementary::{self, EXPONENT_BIAS, Real, SIGNIFICAND_BITS};
use crate::expression::graph::{Function, Node, Term};

impl Program {
    /// WGSL source for `fn name(inputs: array<f64, N>) -> array<f64, M>` and the functions that it calls.
    ///
    /// Their names all begin with `name`, which must be a WGSL identifier, so several programs can share a
    /// module. The module must begin with `enable wgpu_f64;`, and the device needs 64-bit integers.
    /// WGSL has no empty array: `N` and `M` are at least one, and the spare element is ignored or zero.
    pub fn to_wgsl(&self, name: &str) -> String {
        let functions: BTreeSet<Function> = (self.nodes.iter())
            .filter_map(|node| if let Node::Apply(function, _) = node { Some(*function) } else { None })
            .collect();
        let mut source = format!("fn {name}_from_bits(bits: u64) -> f64 {{ return bitcast<f64>(bits); }}\n");
        for function in functions {
            let body = Body::new(name);
            let result = elementary::apply(function, body.bind("x".into()));
            source += &body.finish(&format!("{name}_{function:?}(x: f64) -> f64"), &result.to_string());
        }
        source + &self.main_function(name)
    }

    fn main_function(&self, name: &str) -> String {
        // Every node takes one `let`, so that node n is called vn.
        let body = Body::new(name);
        for node in &self.nodes {
            body.bind(body.operation(*node));
        }
        let outputs = if self.outputs.is_empty() { &[Term::ZERO] } else { &self.outputs[..] };
        let values: Vec<String> = outputs.iter().map(|&output| body.term(output)).collect();
        let array = format!("array<f64, {}>", values.len());
        let signature = format!("{name}(inputs: array<f64, {}>) -> {array}", self.input_count().max(1));
        body.finish(&signature, &format!("{array}({})", values.join(", ")))
    }
}

/// The statements of a function that is being written.
struct Body<'n> {
    prefix: &'n str,
    values: RefCell<Vec<String>>,
}

impl<'n> Body<'n> {
    fn new(prefix: &'n str) -> Self {
        Self { prefix, values: RefCell::default() }
    }

    fn bind(&self, value: String) -> Variable<'_> {
        let mut values = self.values.borrow_mut();
        values.push(value);
        Variable { body: self, index: values.len() - 1 }
    }

    fn finish(&self, signature: &str, result: &str) -> String {
        let values = self.values.borrow();
        let statements: String = values
            .iter()
            .enumerate()
            .map(|(index, value)| format!("    let v{index} = {value};\n"))
            .collect();
        format!("\nfn {signature} {{\n{statements}    return {result};\n}}\n")
    }

    fn literal(&self, value: f64) -> String {
        if value.is_finite() {
            format!("{value:e}lf")
        } else {
            // WGSL has no literal for these, and refuses a constant expression that makes one.
            format!("{}_from_bits({:#x}lu)", self.prefix, value.to_bits())
        }
    }

    fn term(&self, term: Term) -> String {
        match term.as_constant() {
            Some(value) => self.literal(value),
            None if term.scale == 1.0 => format!("v{}", term.node),
            None => format!("{} * v{}", self.literal(term.scale), term.node),
        }
    }

    fn operation(&self, node: Node) -> String {
        match node {
            Node::One => self.literal(1.0),
            Node::Input(index) => format!("inputs[{index}]"),
            Node::Sum(first, second) => format!("v{first} + {}", self.term(second)),
            Node::Product(first, second) => format!("v{first} * v{second}"),
            Node::Apply(function, argument) => {
                format!("{}_{function:?}({})", self.prefix, self.term(argument))
            }
            Node::Select(test, then, otherwise) => {
                select([test.left, test.right, then, otherwise].map(|term| self.term(term)))
            }
            Node::StandIn { value, .. } => self.term(value),
        }
    }
}

fn select([left, right, then, otherwise]: [impl fmt::Display; 4]) -> String {
    format!("select({otherwise}, {then}, {left} < {right})")
}

/// A `let` of a function body. Arithmetic on it writes further ones.
#[derive(Clone, Copy)]
struct Variable<'b> {
    body: &'b Body<'b>,
    index: usize,
}

impl fmt::Display for Variable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "v{}", self.index)
    }
}

macro_rules! infix {
    ($($trait:ident $method:ident $symbol:literal),*) => {$(
        impl $trait for Variable<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.body.bind(format!("{self} {} {other}", $symbol))
            }
        }
    )*};
}

infix!(Add add '+', Sub sub '-', Mul mul '*', Div div '/');

impl Real for Variable<'_> {
    fn constant(self, value: f64) -> Self {
        self.body.bind(self.body.literal(value))
    }

    fn times_plus(self, factor: Self, addend: Self) -> Self {
        self.body.bind(format!("fma({self}, {factor}, {addend})"))
    }

    fn magnitude(self) -> Self {
        self.body.bind(format!("abs({self})"))
    }

    fn square_root(self) -> Self {
        self.body.bind(format!("sqrt({self})"))
    }

    fn nearest_integer(self) -> Self {
        self.body.bind(format!("round({self})"))
    }

    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        self.body.bind(select([self, limit, then, otherwise]))
    }

    fn significand_and_exponent(self) -> (Self, Self) {
        // Masking out the exponent would crash the compiler of Mesa 26 at 16 lanes.
        let exponent = self
            .body
            .bind(format!("f64(i32(bitcast<u64>({self}) >> {SIGNIFICAND_BITS}u) - {EXPONENT_BIAS})"));
        (self * (self.constant(1.0) - exponent).power_of_two() * self.constant(0.5), exponent)
    }

    fn power_of_two(self) -> Self {
        self.body.bind(format!("bitcast<f64>(u64(i32({self}) + {EXPONENT_BIAS}) << {SIGNIFICAND_BITS}u)"))
    }
}
