//! The steps that functions are made of, and what each does to single numbers.

use kinora_base::{Content, math};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Content)]
pub(super) struct Node {
    pub operation: Operation,
    pub operands: SmallVec<[u32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub(super) enum Operation {
    Constant(Exact),
    Parameter(u32),
    /// Times the first number, plus the second.
    Affine(Exact, Exact),
    Unary(Unary),
    Binary(Binary),
    /// The second operand where the first is negative, and otherwise the third.
    Select,
    /// With this generator, or the scene's.
    Noise(Option<u8>),
    /// Evaluates the source of this number. The `Drawn` nodes that take its results follow directly.
    Draw(u32),
    Drawn(u8),
}

/// A number that equals only its own bits.
#[derive(Clone, Copy, Debug, Content)]
pub(super) struct Exact(pub f64);

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Exact {}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.to_bits().hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub enum Unary {
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Exp,
    Ln,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
}

impl Unary {
    #[inline]
    pub(super) fn of(self, x: f64) -> f64 {
        match self {
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Trunc => x.trunc(),
            Self::Exp => math::exp(x),
            Self::Ln => math::ln(x),
            Self::Log10 => math::log10(x),
            Self::Sin => math::sin(x),
            Self::Cos => math::cos(x),
            Self::Tan => math::tan(x),
            Self::Asin => math::asin(x),
            Self::Acos => math::acos(x),
            Self::Atan => math::atan(x),
            Self::Sinh => math::sinh(x),
            Self::Cosh => math::cosh(x),
            Self::Tanh => math::tanh(x),
            Self::Asinh => math::asinh(x),
            Self::Acosh => math::acosh(x),
            Self::Atanh => math::atanh(x),
        }
    }
}

/// Comparisons give 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// C's `fmod`.
    Remainder,
    Power,
    Atan2,
    /// Given a NaN, the second operand.
    Min,
    /// Given a NaN, the first operand.
    Max,
    Less,
    LessOrEqual,
    Equal,
}

impl Binary {
    #[inline]
    pub(super) fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power => math::pow(a, b),
            Self::Atan2 => math::atan2(a, b),
            Self::Min => [b, a][usize::from(a < b)],
            Self::Max => [a, b][usize::from(a < b)],
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Equal => f64::from(a == b),
        }
    }
}
