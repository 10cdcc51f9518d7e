//! A shared texture or interior, with what one object has made of it.
//!
//! Keeping the two apart lets a thousand moved copies of an object be shaded as one batch, and a million objects that
//! differ in colour share one texture.

use crate::{Interior, Texture};
use kinora_base::{Content, DAffine3, Rgb, Shared};
use std::sync::Arc;

/// A texture or interior as one object has it.
#[derive(Clone, Debug, Content)]
pub struct Placed<T> {
    /// The texture or interior, which other objects may share.
    pub value: Shared<T>,
    change: Change,
    /// The transforms that a texture had while it looked the same everywhere. They come before those of `change`, and
    /// show only if its top layer's pigment is later given a pattern.
    deferred: Option<Arc<DAffine3>>,
}

#[derive(Clone, Debug, Default, Content)]
enum Change {
    #[default]
    None,
    /// The transforms since it was attached.
    Frame(Arc<DAffine3>),
    /// The colour of a flat white texture, which transforms mean nothing to.
    Tint(Rgb),
}

impl<T> From<Shared<T>> for Placed<T> {
    fn from(value: Shared<T>) -> Self {
        Self { value, change: Change::None, deferred: None }
    }
}

impl<T> Placed<T> {
    /// Returns the transforms since the value was attached, if there were any.
    pub fn frame(&self) -> Option<&DAffine3> {
        if let Change::Frame(frame) = &self.change { Some(frame) } else { None }
    }

    /// Tells whether `value` is all that there is to it.
    pub fn is_unchanged(&self) -> bool {
        matches!(self.change, Change::None)
    }

    fn append(&mut self, by: &DAffine3) {
        match &mut self.change {
            Change::Frame(frame) => *Arc::make_mut(frame) = *by * **frame,
            change => *change = Change::Frame(Arc::new(*by)),
        }
    }
}

impl Placed<Texture> {
    /// Makes a coloured use of `white`, which has a [`Texture::flat_layer`] of that colour.
    pub fn tinted(white: Shared<Texture>, tint: Rgb) -> Self {
        Self { value: white, change: Change::Tint(tint), deferred: None }
    }

    /// Returns the colour that multiplies a flat texture, if there is one.
    pub fn tint(&self) -> Option<Rgb> {
        if let Change::Tint(tint) = self.change { Some(tint) } else { None }
    }

    /// Records a transform, without copying the texture.
    pub fn transform(&mut self, by: &DAffine3) {
        if self.tint().is_none() && !self.value.is_uniform() {
            return self.append(by);
        }
        match &mut self.deferred {
            Some(deferred) => *Arc::make_mut(deferred) = *by * **deferred,
            none => *none = Some(Arc::new(*by)),
        }
    }

    /// Takes over the deferred transforms of a texture whose top layer is now this one's.
    pub fn take_deferred(&mut self, from: &mut Self) {
        self.deferred = from.deferred.take();
    }

    /// Works the deferred transforms into the top layer's pigment, which may then be given a pattern.
    pub fn apply_deferred(&mut self) {
        if let Some(deferred) = self.deferred.take()
            && let Texture::Layers(layers) = self.value.make_mut()
            && let Some(top) = layers.last_mut()
        {
            top.pigment.transform(&deferred);
        }
    }

    /// Frees the deferred transforms, once nothing can give the pigment a pattern.
    pub fn settle(&mut self) {
        self.deferred = None;
    }

    /// Returns the texture for editing, with the frame or tint worked into it.
    pub fn edit(&mut self) -> &mut Texture {
        if self.frame().is_some() {
            self.apply_deferred();
        }
        let texture = self.value.make_mut();
        match std::mem::take(&mut self.change) {
            Change::None => {}
            Change::Frame(frame) => texture.transform(&frame),
            Change::Tint(tint) => texture.set_flat_colour(tint),
        }
        texture
    }
}

impl Placed<Interior> {
    /// Records a transform if there are media to move, without copying the interior.
    pub fn transform(&mut self, by: &DAffine3) {
        if !self.value.media.is_empty() {
            self.append(by);
        }
    }

    /// Returns the interior for editing, with the frame worked into it.
    pub fn edit(&mut self) -> &mut Interior {
        let interior = self.value.make_mut();
        if let Change::Frame(frame) = std::mem::take(&mut self.change) {
            interior.transform(&frame);
        }
        interior
    }
}
