//! The values in a graph, with the arithmetic that combines and simplifies them.

use super::Graph;
use super::operation::{Binary, Exact, Operation, Unary};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// Constant powers up to this become multiplications. It is a choice: each one adds a node and some rounding.
const LARGEST_MULTIPLIED_POWER: f64 = 64.0;

/// A value in a [`Graph`].
#[derive(Clone, Copy)]
pub struct Term<'g> {
    pub(super) graph: &'g Graph,
    pub(super) node: u32,
}

/// A term or a plain number.
pub trait Operand<'g>: Copy {
    /// Returns the value as a term of this graph.
    fn term(self, graph: &'g Graph) -> Term<'g>;
}

impl<'g> Operand<'g> for Term<'g> {
    fn term(self, _: &'g Graph) -> Self {
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn term(self, graph: &'g Graph) -> Term<'g> {
        graph.constant(self)
    }
}

impl<'g> Term<'g> {
    /// Returns the term's value, if that depends on nothing.
    pub fn constant(self) -> Option<f64> {
        match self.graph.operation(self) {
            Operation::Constant(value) => Some(value.0),
            _ => None,
        }
    }

    /// Applies an operation to the term.
    pub fn unary(self, unary: Unary) -> Self {
        match self.constant() {
            Some(value) => self.graph.constant(unary.of(value)),
            None => self.graph.add(Operation::Unary(unary), &[self]),
        }
    }

    /// Applies an operation to this term and another, and simplifies the result.
    pub fn binary(self, binary: Binary, other: impl Operand<'g>) -> Self {
        self.simplest(binary, other.term(self.graph))
    }

    fn simplest(self, binary: Binary, other: Self) -> Self {
        // Adding -0 changes nothing, not even the sign of a zero.
        match (binary, self.constant(), other.constant()) {
            (_, Some(a), Some(b)) => self.graph.constant(binary.of(a, b)),
            (Binary::Add | Binary::Multiply, Some(_), _) => other.simplest(binary, self),
            (Binary::Add, _, Some(b)) => self.affine(1.0, b),
            (Binary::Subtract, _, Some(b)) => self.affine(1.0, -b),
            (Binary::Subtract, Some(a), _) => other.affine(-1.0, a),
            (Binary::Multiply, _, Some(b)) => self.affine(b, -0.0),
            (Binary::Divide, _, Some(b)) => self.affine(1.0 / b, -0.0),
            (Binary::Power, _, Some(b)) if (b * 4.0).fract() == 0.0 && b.abs() <= LARGEST_MULTIPLIED_POWER => {
                self.power_in_quarters((b * 4.0) as i32)
            }
            (Binary::Add | Binary::Multiply, ..) if other.node < self.node => other.simplest(binary, self),
            _ => self.graph.add(Operation::Binary(binary), &[self, other]),
        }
    }

    pub(super) fn affine(self, scale: f64, offset: f64) -> Self {
        match self.graph.operation(self) {
            Operation::Constant(value) => self.graph.constant(value.0 * scale + offset),
            _ if scale == 1.0 && offset == 0.0 => self,
            Operation::Affine(inner_scale, inner_offset) if scale.abs() == 1.0 && inner_offset.0 == 0.0 => {
                self.graph.first_operand(self).affine(inner_scale.0 * scale, offset)
            }
            _ => self.graph.add(Operation::Affine(Exact(scale), Exact(offset)), &[self]),
        }
    }

    fn power_in_quarters(self, quarters: i32) -> Self {
        match quarters {
            ..0 => 1.0 / self.power_in_quarters(-quarters),
            0 => self.graph.constant(1.0),
            1..4 => self.sqrt().power_in_quarters(quarters * 2),
            4 => self,
            _ if quarters % 4 != 0 => self.power_in_quarters(quarters / 4 * 4) * self.power_in_quarters(quarters % 4),
            _ if quarters % 8 != 0 => self.power_in_quarters(quarters - 4) * self,
            _ => self.power_in_quarters(quarters / 2).squared(),
        }
    }

    /// Takes `negative` where this term is below 0, and `otherwise` elsewhere.
    pub fn select(self, negative: impl Operand<'g>, otherwise: impl Operand<'g>) -> Self {
        let (negative, otherwise) = (negative.term(self.graph), otherwise.term(self.graph));
        match self.constant() {
            Some(value) if value < 0.0 => negative,
            None if negative.node != otherwise.node => self.graph.add(Operation::Select, &[self, negative, otherwise]),
            _ => otherwise,
        }
    }

    /// Takes `zero` where this term is 0, and `otherwise` elsewhere.
    pub fn where_zero(self, zero: impl Operand<'g>, otherwise: impl Operand<'g>) -> Self {
        (-self.binary(Binary::Equal, 0.0)).select(zero, otherwise)
    }

    /// Multiplies the term by itself.
    pub fn squared(self) -> Self {
        self * self
    }

    /// Applies [`Binary::Power`].
    pub fn pow(self, exponent: impl Operand<'g>) -> Self {
        self.binary(Binary::Power, exponent)
    }

    /// Applies [`Binary::Min`].
    pub fn min(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::Min, other)
    }

    /// Applies [`Binary::Max`].
    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.binary(Binary::Max, other)
    }

    /// Applies [`Binary::Atan2`].
    pub fn atan2(self, x: impl Operand<'g>) -> Self {
        self.binary(Binary::Atan2, x)
    }
}

macro_rules! unary_methods {
    ($($method:ident $unary:ident),*) => {
        impl Term<'_> {
            $(#[doc = concat!("Applies [`Unary::", stringify!($unary), "`].")]
            pub fn $method(self) -> Self {
                self.unary(Unary::$unary)
            })*
        }
    };
}

unary_methods!(abs Abs, sqrt Sqrt, floor Floor, ceil Ceil, trunc Trunc, exp Exp, sin Sin, cos Cos);

macro_rules! operators {
    ($($operator:ident $method:ident $binary:ident),*) => {$(
        impl<'g, T: Operand<'g>> $operator<T> for Term<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(Binary::$binary, other)
            }
        }

        impl<'g> $operator<Term<'g>> for f64 {
            type Output = Term<'g>;

            fn $method(self, other: Term<'g>) -> Term<'g> {
                other.graph.constant(self).binary(Binary::$binary, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.affine(-1.0, -0.0)
    }
}
