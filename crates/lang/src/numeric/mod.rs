//! The value of an expression: a float, vector or colour.

pub mod format;

use kinora_base::{DVec3, Rgbft};

/// POV-Ray's tolerance in expressions: smaller differences and values count as none.
pub const EPSILON: f64 = 1e-10;

/// One to five components. Those past `size` are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeric {
    pub parts: [f64; 5],
    pub size: usize,
}

impl Numeric {
    pub const ZERO: Self = Self::float(0.0);

    #[inline(always)]
    pub const fn float(value: f64) -> Self {
        Self { parts: [value, 0.0, 0.0, 0.0, 0.0], size: 1 }
    }

    /// Takes the first five.
    #[inline(always)]
    pub fn new(parts: &[f64]) -> Self {
        Self { parts: std::array::from_fn(|i| parts.get(i).copied().unwrap_or(0.0)), size: parts.len().min(5) }
    }

    /// Returns the value with at least `size` components. A float is repeated, and a vector is padded with 0.
    #[inline(always)]
    pub fn widened(&self, size: usize) -> Self {
        match self.size {
            1 => Self { parts: std::array::from_fn(|i| if i < size { self.parts[0] } else { 0.0 }), size },
            _ => Self { parts: self.parts, size: self.size.max(size) },
        }
    }

    /// Applies `operation` to each pair of components, after widening the smaller side.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, mut operation: impl FnMut(f64, f64) -> f64) {
        if self.size | other.size == 1 {
            self.parts[0] = operation(self.parts[0], other.parts[0]);
            return;
        }
        let size = self.size.max(other.size);
        let (left, right) = (self.widened(size).parts, other.widened(size).parts);
        *self =
            Self { parts: std::array::from_fn(|i| if i < size { operation(left[i], right[i]) } else { 0.0 }), size };
    }

    #[inline(always)]
    pub fn apply(&mut self, operation: impl Fn(f64) -> f64) {
        self.parts.iter_mut().take(self.size).for_each(|part| *part = operation(*part));
    }
}

impl From<DVec3> for Numeric {
    #[inline(always)]
    fn from(vector: DVec3) -> Self {
        Self::new(&vector.to_array())
    }
}

impl From<Rgbft> for Numeric {
    #[inline(always)]
    fn from(colour: Rgbft) -> Self {
        Self { parts: colour.to_array().map(f64::from), size: 5 }
    }
}

#[inline(always)]
pub fn is_true(value: f64) -> bool {
    value.abs() > EPSILON
}
