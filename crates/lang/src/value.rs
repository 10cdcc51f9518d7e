//! What a name can stand for.

use crate::blocks::BlockValue;
use crate::function::{Function, Spline};
use crate::numeric::Numeric;
use kinora_base::{Content, Rgbft, Shared};
use kinora_scene::Object;
use std::sync::Arc;

/// Cheap to clone: all but numbers are shared.
#[derive(Clone, Debug, Default, Content)]
pub enum Value {
    #[default]
    Unset,
    Float(f64),
    /// Two to four components; the rest are 0.
    Vector(u8, [f64; 4]),
    Colour(Rgbft),
    Text(Arc<str>),
    Object(Shared<Object>),
    Function(Shared<Function>),
    Spline(Shared<Spline>),
    /// Any other block: a texture, a pigment, a transform...
    Block(BlockValue),
}

impl Value {
    /// A float, vector or colour.
    pub fn numeric(&self) -> Option<Numeric> {
        todo!()
    }

    /// "a float", "an object"...
    pub fn kind(&self) -> &'static str {
        todo!()
    }
}
