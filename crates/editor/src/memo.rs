//! A result that is worked out again only when what it was made from has changed.

use std::cell::RefCell;
use std::rc::Rc;

/// A cache of one value, for lists that grow with the scene, so that a redraw does not.
pub struct Memo<From, T: ?Sized>(RefCell<Option<(From, Rc<T>)>>);

impl<From, T: ?Sized> Default for Memo<From, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<From: PartialEq, T: ?Sized> Memo<From, T> {
    /// Returns the value, making it anew if `from` differs from last time.
    pub fn get(&self, from: From, make: impl FnOnce() -> Rc<T>) -> Rc<T> {
        let mut kept = self.0.borrow_mut();
        kept.take_if(|(old, _)| *old != from);
        kept.get_or_insert_with(|| (from, make())).1.clone()
    }
}
