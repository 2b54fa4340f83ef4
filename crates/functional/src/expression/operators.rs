//! Arithmetic operators on expressions.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::graph::Graph;
use super::{Expression, Operand};

impl Neg for Expression<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with_term(self.term.times(-1.0))
    }
}

/// Implements `expression ∘ operand` as a join with the operand, once prepared, and `f64 ∘ expression`.
macro_rules! operator {
    ($trait:ident, $method:ident, $join:path, $prepare:path) => {
        impl<'g, T: Operand<'g>> $trait<T> for Expression<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.combine($prepare(other.beside(self)), $join)
            }
        }

        impl<'g> $trait<Expression<'g>> for f64 {
            type Output = Expression<'g>;

            fn $method(self, other: Expression<'g>) -> Expression<'g> {
                other.constant(self).$method(other)
            }
        }
    };
}

operator!(Add, add, Graph::add, std::convert::identity);
operator!(Sub, sub, Graph::add, Expression::neg);
operator!(Mul, mul, Graph::multiply, std::convert::identity);
operator!(Div, div, Graph::multiply, Expression::recip);
