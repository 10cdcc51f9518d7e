//! The value of an expression: a float, vector or colour.

/// One to five components. Those past `size` are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeric {
    pub parts: [f64; 5],
    pub size: usize,
}

impl Numeric {
    #[inline]
    pub fn float(value: f64) -> Self {
        Self { parts: [value, 0.0, 0.0, 0.0, 0.0], size: 1 }
    }

    /// Takes the first five.
    #[inline]
    pub fn new(parts: &[f64]) -> Self {
        Self { parts: std::array::from_fn(|i| parts.get(i).copied().unwrap_or(0.0)), size: parts.len().min(5) }
    }
}
