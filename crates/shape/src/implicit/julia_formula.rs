//! The complex functions that a hypercomplex Julia set can iterate.

use kinora_base::{Content, DVec2};
use kinora_field::Function;
use kinora_field::function::{Binary, Graph, Term, Unary};
use std::f64::consts::FRAC_PI_2;

/// The function that a Julia set iterates.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum JuliaFormula {
    /// The square, z².
    Square,
    /// The cube, z³.
    Cube,
    /// The reciprocal, 1/z.
    Reciprocal,
    /// The exponential.
    Exp,
    /// The natural logarithm.
    Ln,
    /// The sine.
    Sin,
    /// The cosine.
    Cos,
    /// The tangent.
    Tan,
    /// The hyperbolic sine.
    Sinh,
    /// The hyperbolic cosine.
    Cosh,
    /// The hyperbolic tangent.
    Tanh,
    /// The arcsine.
    Asin,
    /// The arccosine.
    Acos,
    /// The arctangent.
    Atan,
    /// The inverse hyperbolic sine.
    Asinh,
    /// The inverse hyperbolic cosine.
    Acosh,
    /// The inverse hyperbolic tangent.
    Atanh,
    /// A power with this complex exponent.
    Power(DVec2),
}

impl JuliaFormula {
    /// Tells whether the function can take quaternions, and not only hypercomplex numbers.
    pub fn works_on_quaternions(self) -> bool {
        matches!(self, Self::Square | Self::Cube)
    }

    /// Returns the function from a real and an imaginary part to the same, or `None` for the plain products, which need
    /// no interpreter.
    pub(super) fn function(self) -> Option<Function> {
        let graph = Graph::default();
        let z = Complex(graph.parameter(0), graph.parameter(1));
        let Complex(real, imaginary) = match self {
            Self::Square | Self::Cube => return None,
            Self::Reciprocal => z.reciprocal(),
            Self::Exp => z.exp(),
            Self::Ln => z.ln(),
            Self::Sin => z.times_i().sinh().over_i(),
            Self::Cos => z.times_i().cosh(),
            Self::Tan => z.times_i().tanh().over_i(),
            Self::Sinh => z.sinh(),
            Self::Cosh => z.cosh(),
            Self::Tanh => z.tanh(),
            Self::Asin => z.times_i().log_with_root(1.0).over_i(),
            Self::Acos => z.log_with_root(-1.0).over_i(),
            Self::Atan => z.times_i().atanh().over_i(),
            Self::Asinh => z.log_with_root(1.0),
            Self::Acosh => z.log_with_root(-1.0),
            Self::Atanh => z.atanh(),
            Self::Power(exponent) => {
                z.ln().times(Complex(graph.constant(exponent.x), graph.constant(exponent.y))).exp()
            }
        };
        graph.finish(2, &[real, imaginary]).ok()
    }
}

#[derive(Clone, Copy)]
struct Complex<'g>(Term<'g>, Term<'g>);

impl Complex<'_> {
    fn times(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }

    fn times_i(self) -> Self {
        Self(-self.1, self.0)
    }

    fn over_i(self) -> Self {
        Self(self.1, -self.0)
    }

    fn reciprocal(self) -> Self {
        let scale = 1.0 / (self.0.squared() + self.1.squared());
        Self(self.0 * scale, -self.1 * scale)
    }

    fn exp(self) -> Self {
        Self(self.0.exp() * self.1.cos(), self.0.exp() * self.1.sin())
    }

    fn ln(self) -> Self {
        Self((self.0.squared() + self.1.squared()).unary(Unary::Ln) * 0.5, self.1.atan2(self.0))
    }

    fn sinh(self) -> Self {
        let (rising, falling) = (self.0.exp() * 0.5, 0.5 / self.0.exp());
        Self((rising - falling) * self.1.cos(), (rising + falling) * self.1.sin())
    }

    fn cosh(self) -> Self {
        Self(self.0, self.1 + FRAC_PI_2).sinh().over_i()
    }

    fn tanh(self) -> Self {
        self.sinh().times(self.cosh().reciprocal())
    }

    fn atanh(self) -> Self {
        let Self(real, imaginary) = Self(1.0 + self.0, self.1).times(Self(1.0 - self.0, -self.1).reciprocal()).ln();
        Self(real * 0.5, imaginary * 0.5)
    }

    /// Returns ln(z + sqrt(z² + offset)).
    fn log_with_root(self, offset: f64) -> Self {
        let Self(real, imaginary) = self.times(self);
        let (real, size) = (real + offset, ((real + offset).squared() + imaginary.squared()).sqrt());
        let [across, up] = [size + real, size - real].map(|twice| (twice * 0.5).binary(Binary::Max, 0.0).sqrt());
        Self(self.0 + across, self.1 + imaginary.select(-up, up)).ln()
    }
}
