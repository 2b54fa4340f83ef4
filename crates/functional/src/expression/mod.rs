//! Expressions: arithmetic that records itself.

mod gradient;
pub(crate) mod graph;
mod guard;
mod operators;

use std::cell::RefCell;
use std::fmt;

use graph::{Function, Graph, Less, Term};

/// A real value in a program that is being recorded by [`Program::record`](crate::Program::record).
///
/// It takes `+`, `-`, `*` and `/` with its like and with `f64` on either side. Constants fold and repeated
/// subexpressions are shared. Constant factors are gathered and a division multiplies by a reciprocal, so a
/// result can differ in its rounding from the same arithmetic on `f64`.
///
/// Combining expressions of two recordings panics.
#[derive(Clone, Copy)]
pub struct Expression<'g> {
    graph: &'g RefCell<Graph>,
    term: Term,
}

/// A comparison of two expressions, made by [`Expression::less_than`] or [`Expression::greater_than`].
#[derive(Clone, Copy, Debug)]
pub struct Condition<'g> {
    left: Expression<'g>,
    right: Expression<'g>,
}

/// An [`Expression`] or an `f64`.
pub trait Operand<'g>: Copy {
    /// The operand as an expression of the same recording as `other`.
    fn beside(self, other: Expression<'g>) -> Expression<'g>;
}

impl<'g> Operand<'g> for f64 {
    fn beside(self, other: Expression<'g>) -> Expression<'g> {
        other.constant(self)
    }
}

impl<'g> Operand<'g> for Expression<'g> {
    fn beside(self, other: Expression<'g>) -> Expression<'g> {
        other.with_term(self.term_in(other.graph))
    }
}

impl<'g> Condition<'g> {
    /// `then` where the comparison holds, else `otherwise`.
    ///
    /// The branch not taken may be infinite or undefined: it reaches neither the value nor any derivative.
    pub fn select(self, then: impl Operand<'g>, otherwise: impl Operand<'g>) -> Expression<'g> {
        let Self { left, right } = self;
        let test = Less { left: left.term, right: right.term };
        let (then, otherwise) = (then.beside(left).term, otherwise.beside(left).term);
        left.with_term(left.graph.borrow_mut().select(test, then, otherwise))
    }
}

impl<'g> Expression<'g> {
    pub(crate) fn new(graph: &'g RefCell<Graph>, term: Term) -> Self {
        Self { graph, term }
    }

    pub(crate) fn term_in(self, graph: &RefCell<Graph>) -> Term {
        assert!(std::ptr::eq(self.graph, graph), "the expression belongs to another recording");
        self.term
    }

    fn with_term(self, term: Term) -> Self {
        Self { term, ..self }
    }

    fn combine(self, other: impl Operand<'g>, join: fn(&mut Graph, Term, Term) -> Term) -> Self {
        self.with_term(join(&mut self.graph.borrow_mut(), self.term, other.beside(self).term))
    }

    fn apply(self, function: Function) -> Self {
        self.with_term(self.graph.borrow_mut().apply(function, self.term))
    }

    /// A constant in the same recording as `self`.
    pub fn constant(self, value: f64) -> Self {
        self.with_term(Term::constant(value))
    }

    /// `1/x`.
    pub fn recip(self) -> Self {
        self.apply(Function::Recip)
    }

    /// The square root.
    pub fn sqrt(self) -> Self {
        self.apply(Function::Sqrt)
    }

    /// The real cube root.
    pub fn cbrt(self) -> Self {
        self.apply(Function::Cbrt)
    }

    /// `eˣ`.
    pub fn exp(self) -> Self {
        self.apply(Function::Exp)
    }

    /// `eˣ − 1`, accurate for small `x`.
    pub fn exp_m1(self) -> Self {
        self.apply(Function::ExpM1)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Self {
        self.apply(Function::Ln)
    }

    /// `ln(1 + x)`, accurate for small `x`.
    pub fn ln_1p(self) -> Self {
        self.apply(Function::Ln1p)
    }

    /// The inverse tangent.
    pub fn atan(self) -> Self {
        self.apply(Function::Atan)
    }

    /// The inverse hyperbolic sine.
    pub fn asinh(self) -> Self {
        self.apply(Function::Asinh)
    }

    /// A whole power, by repeated squaring.
    pub fn powi(self, exponent: i32) -> Self {
        let base = if exponent < 0 { self.recip() } else { self };
        let exponent = exponent.unsigned_abs();
        (0..u32::BITS).rev().fold(self.constant(1.0), |power, bit| {
            if exponent >> bit & 1 == 1 { power * power * base } else { power * power }
        })
    }

    /// `x^(numerator/denominator)` for positive `x`.
    ///
    /// Square and cube roots serve where they can, and all powers of one `x` share them.
    ///
    /// # Panics
    /// If the denominator is zero.
    pub fn pow_ratio(self, numerator: i32, denominator: u16) -> Self {
        let whole = numerator.div_euclid(denominator.into());
        let remainder = numerator.rem_euclid(denominator.into());
        self.powi(whole) * self.root(denominator).powi(remainder)
    }

    /// `x^exponent` for positive `x`. [`pow_ratio`](Self::pow_ratio) is faster for halves and thirds.
    pub fn powf(self, exponent: f64) -> Self {
        (exponent * self.ln()).exp()
    }

    fn root(self, degree: u16) -> Self {
        match degree {
            1 => self,
            _ if degree.is_multiple_of(3) => self.cbrt().root(degree / 3),
            _ if degree.is_multiple_of(2) => self.sqrt().root(degree / 2),
            _ => self.powf(f64::from(degree).recip()),
        }
    }

    /// The polynomial in `self` with these coefficients, the constant one first.
    pub fn polynomial(self, coefficients: &[f64]) -> Self {
        coefficients.iter().rfold(self.constant(0.0), |sum, &coefficient| sum * self + coefficient)
    }

    /// The condition `self < other`.
    pub fn less_than(self, other: impl Operand<'g>) -> Condition<'g> {
        Condition { left: self, right: other.beside(self) }
    }

    /// The condition `self > other`.
    pub fn greater_than(self, other: impl Operand<'g>) -> Condition<'g> {
        Condition { left: other.beside(self), right: self }
    }

    /// The absolute value. Its slope at zero is one.
    pub fn abs(self) -> Self {
        self.less_than(0.0).select(-self, self)
    }

    /// The smaller of two values; `self` in a tie.
    pub fn min(self, other: impl Operand<'g>) -> Self {
        self.greater_than(other).select(other, self)
    }

    /// The larger of two values; `self` in a tie.
    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.less_than(other).select(other, self)
    }

    /// Has the value of `value`, but the derivatives of `self`.
    pub fn evaluated_as(self, value: impl Operand<'g>) -> Self {
        value.beside(self).combine(self, Graph::stand_in)
    }

    /// Like [`max`](Self::max), but with slope one below the floor too: a function of the result reports its
    /// derivatives at the floor, as Libxc does for the inputs that it clamps.
    pub fn raised_to(self, floor: f64) -> Self {
        self.evaluated_as(self.max(floor))
    }
}

impl fmt::Debug for Expression<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} * {:?}", self.term.scale, self.graph.borrow().nodes[self.term.node])
    }
}
