//! A shared texture or interior, with the transforms that its object has had since it was attached.
//!
//! Keeping the two apart lets a thousand moved copies of an object be shaded as one batch.

use crate::{Interior, Texture};
use kinora_base::{Content, DAffine3, Shared};
use std::sync::Arc;

#[derive(Clone, Debug, Content)]
pub struct Placed<T> {
    pub value: Shared<T>,
    pub frame: Option<Arc<DAffine3>>,
}

impl<T> From<Shared<T>> for Placed<T> {
    fn from(value: Shared<T>) -> Self {
        Self { value, frame: None }
    }
}

/// Follows an optional transform by another.
pub(crate) fn append(frame: &mut Option<Arc<DAffine3>>, by: &DAffine3) {
    match frame {
        Some(frame) => *Arc::make_mut(frame) = *by * **frame,
        None => *frame = Some(Arc::new(*by)),
    }
}

impl Placed<Texture> {
    pub fn transform(&mut self, by: &DAffine3) {
        if !self.value.is_uniform() {
            append(&mut self.frame, by);
        }
    }

    /// The texture for editing, with the frame worked into it.
    pub fn edit(&mut self) -> &mut Texture {
        let texture = self.value.make_mut();
        if let Some(frame) = self.frame.take() {
            texture.transform(&frame);
        }
        texture
    }
}

impl Placed<Interior> {
    pub fn transform(&mut self, by: &DAffine3) {
        if !self.value.media.is_empty() {
            append(&mut self.frame, by);
        }
    }

    /// The interior for editing, with the frame worked into it.
    pub fn edit(&mut self) -> &mut Interior {
        let interior = self.value.make_mut();
        if let Some(frame) = self.frame.take() {
            interior.transform(&frame);
        }
        interior
    }
}
