//! Shared immutable values that remember their digest.

use crate::{Content, Digest, Digester};
use std::sync::{Arc, OnceLock};

/// An `Arc` whose digest is computed once, when first asked for.
pub struct Shared<T>(Arc<(T, OnceLock<Digest>)>);

impl<T> Shared<T> {
    /// Wraps the value. Its digest is computed when first needed.
    pub fn new(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }

    /// Tells whether both are clones of one allocation.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns the value for editing, unless it has other owners.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        let (value, digest) = Arc::get_mut(&mut self.0)?;
        digest.take();
        Some(value)
    }

    /// Returns the value for editing, copied first if it has other owners.
    pub fn make_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        let (value, digest) = Arc::make_mut(&mut self.0);
        digest.take();
        value
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Content> Content for Shared<T> {
    fn feed(&self, digester: &mut Digester) {
        self.digest().feed(digester);
    }

    fn digest(&self) -> Digest {
        *self.0.1.get_or_init(|| crate::with_stack(|| (**self).digest()))
    }
}
