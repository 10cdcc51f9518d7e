//! A result that is worked out again only when what it was made from has changed.

use std::cell::RefCell;
use std::rc::Rc;

/// For lists that grow with the scene, so that a redraw does not.
pub struct Kept<From, T: ?Sized>(RefCell<Option<(From, Rc<T>)>>);

impl<From, T: ?Sized> Default for Kept<From, T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<From: PartialEq, T: ?Sized> Kept<From, T> {
    pub fn get(&self, from: From, make: impl FnOnce() -> Rc<T>) -> Rc<T> {
        let mut kept = self.0.borrow_mut();
        kept.take_if(|(old, _)| *old != from);
        kept.get_or_insert_with(|| (from, make())).1.clone()
    }
}
