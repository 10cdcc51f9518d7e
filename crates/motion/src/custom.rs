//! Curves that the user has written, which take the place of named easings.

use kinora_base::{Content, Digest};
use std::fmt;
use std::sync::Arc;

/// A pure function from progress in time to progress in value. It is cheap to clone.
#[derive(Clone, Content)]
pub struct CustomCurve {
    #[content(skip)]
    function: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
    digest: Digest,
}

impl CustomCurve {
    /// Wraps a function. Two curves with equal `digest`s must give equal values.
    pub fn new(digest: Digest, function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        Self { function: Arc::new(function), digest }
    }

    /// The value at `t`, which is held within 0 to 1.
    pub fn at(&self, t: f64) -> f64 {
        (self.function)(t.clamp(0.0, 1.0))
    }
}

impl PartialEq for CustomCurve {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for CustomCurve {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "CustomCurve({})", self.digest)
    }
}
