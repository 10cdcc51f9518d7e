//! What a name can stand for.

mod block;
mod container;
mod data;
pub mod maths;
mod summary;
mod variables;

pub use block::{BlockValue, CameraValue, FigureValue, Material};
pub use container::{Array, Dictionary, Growth, MAX_DIMENSIONS, Step};
pub use data::DataElements;
pub use summary::Summary;
pub use variables::{Effects, Mark, Place, Slot, Variables, is_guarded};

use crate::numeric::Numeric;
use crate::source::{Span, Text};
use kinora_base::{Content, Rgbft, Shared};
use kinora_field::{Function, Spline};
use kinora_scene::Object;
use std::sync::Arc;

/// The value of a variable. It is cheap to clone, since all but numbers are shared.
#[derive(Clone, Debug, Default, Content)]
#[repr(u32)]
pub enum Value {
    #[default]
    Unset,
    Float(f64),
    /// A vector's size, from 2 to 4, and its components. Those past the size are 0.
    Vector(u32, [f64; 4]),
    Colour(Rgbft),
    /// A file open for reading, as the place of its next token.
    Input(Span),
    /// A file open for writing, by number.
    Output(u32),
    /// The place of its `#macro`.
    Macro(Span),
    /// A macro parameter that stands for its caller's variable.
    Alias(Slot),
    /// A macro parameter that stands for an element of its caller's array or dictionary.
    ElementAlias(Place),
    Array(Arc<Array>),
    Dictionary(Arc<Dictionary>),
    Text(Text),
    Object(Shared<Object>),
    Function(Shared<Function>),
    Spline(Shared<Spline>),
    /// Any other block: a texture, a pigment, a transform...
    Block(BlockValue),
    /// What a name holds in place of its value from this include file of POV-Ray's, which is not installed.
    Unavailable(Arc<str>),
}

impl Value {
    /// Returns the value if it is a float, vector or colour.
    #[inline(always)]
    pub fn numeric(&self) -> Option<Numeric> {
        match *self {
            Self::Float(value) => Some(Numeric::float(value)),
            Self::Vector(size, [x, y, z, t]) => Some(Numeric { parts: [x, y, z, t, 0.0], size: size as usize }),
            Self::Colour(colour) => Some(colour.into()),
            _ => None,
        }
    }

    /// Assigns a number in place, because a value that is built and then moved stalls the processor's store buffer.
    #[inline(always)]
    pub fn set_numeric(&mut self, numeric: &Numeric) {
        debug_assert!((1..=5).contains(&numeric.size), "a number has one to five components");
        let parts = &numeric.parts;
        match numeric.size {
            1 => self.set(|| Self::Float(parts[0])),
            5 => *self = (*numeric).into(),
            size => self.set(|| Self::Vector(size as u32, [parts[0], parts[1], parts[2], parts[3]])),
        }
    }

    /// Assigns without the call that dropping the old value would be, where there is nothing to drop.
    #[inline(always)]
    fn set(&mut self, new: impl FnOnce() -> Self) {
        if !matches!(self, Self::Unset | Self::Float(_) | Self::Vector(..)) {
            *self = Self::Unset;
        }
        std::mem::forget(std::mem::replace(self, new()));
    }

    /// Moves or copies `source` here, and the commonest kinds field by field, for the same reason.
    #[inline(always)]
    pub fn take_from(&mut self, source: &mut Self) {
        match *source {
            Self::Float(float) => self.set(|| Self::Float(float)),
            Self::Alias(slot) => self.set(|| Self::Alias(slot)),
            Self::Vector(size, [x, y, z, t]) => self.set(|| Self::Vector(size, [x, y, z, t])),
            _ => std::mem::swap(self, source),
        }
    }

    #[inline(always)]
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Float(_) | Self::Vector(..) | Self::Colour(_))
    }

    #[inline(always)]
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// Names the kind of value for a message, such as "a float" or "an object".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unset => "nothing",
            Self::Float(_) => "a float",
            Self::Vector(2, _) => "a 2D vector",
            Self::Vector(3, _) => "a vector",
            Self::Vector(..) => "a 4D vector",
            Self::Colour(_) => "a colour",
            Self::Input(_) => "a file open for reading",
            Self::Output(_) => "a file open for writing",
            Self::Macro(_) => "a macro",
            Self::Alias(_) | Self::ElementAlias(_) => "a parameter",
            Self::Array(_) => "an array",
            Self::Dictionary(_) => "a dictionary",
            Self::Text(_) => "a string",
            Self::Object(_) => "an object",
            Self::Function(_) => "a function",
            Self::Spline(_) => "a spline",
            Self::Block(block) => block.kind(),
            Self::Unavailable(_) => "from an include file that is not installed",
        }
    }
}

impl From<Numeric> for Value {
    /// Five components make a colour, which is kept in single precision.
    #[inline(always)]
    fn from(Numeric { parts, size }: Numeric) -> Self {
        match size {
            1 => Self::Float(parts[0]),
            5 => Self::Colour(Rgbft::from_array(parts.map(|part| part as f32))),
            _ => Self::Vector(size as u32, [parts[0], parts[1], parts[2], parts[3]]),
        }
    }
}
