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
    /// Multiplies by the first number, and adds the second.
    Affine(Exact, Exact),
    Unary(Unary),
    Binary(Binary),
    /// Takes the second operand where the first is negative, and the third elsewhere.
    Select,
    /// Evaluates noise with this generator, or with the scene's.
    Noise(Option<u8>),
    /// Evaluates the source of this number. The `Channel` nodes that take its results follow directly.
    Sample(u32),
    /// Takes one result of the `Sample` before it.
    Channel(u8),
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

/// An operation on one number, as in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
#[expect(missing_docs, reason = "each variant is the function of that name")]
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

/// An operation on two numbers. A comparison gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
#[expect(missing_docs, reason = "the other variants are the operators of those names")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// C's `fmod`.
    Remainder,
    Power,
    Atan2,
    /// The lesser operand, or the second if either is NaN.
    Min,
    /// The greater operand, or the first if either is NaN.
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
