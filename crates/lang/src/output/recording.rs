//! What was evaluated where, as far as an exporter has to know it. [`Setup::record`](crate::Setup::record) asks for it.

use crate::values::{Array, Value};
use kinora_base::{DAffine3, DVec3, Digest, Shared};
use kinora_field::{Decoding, GridPattern, ImageFormat};
use kinora_model::{Assembly, Looks};
use kinora_scene::{Object, Texture};
use kinora_shape::Primitive;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The record of one frame. Nothing that happens inside a [`Construct`] is listed apart from it.
#[derive(Debug, Default)]
pub struct Recording {
    /// The uses of kinora's own blocks and functions, in the order of their evaluation.
    pub constructs: Vec<Construct>,
    /// The places where the evaluator accepted more than POV-Ray 3.7 does, each once.
    pub extensions: Vec<(Extent, Extension)>,
    /// The blocks that were read. Of those with the same items, only the first is listed.
    pub blocks: Vec<Block>,
    /// The file names that were worked out, in order.
    pub files: Vec<FileUse>,
}

/// Some tokens of one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    /// The path that [`Evaluator::source_text`](crate::Evaluator::source_text) takes.
    pub file: PathBuf,
    /// The first token's first byte in that text.
    pub start: usize,
    /// The first byte of the token after the last.
    pub end: usize,
}

impl Extent {
    /// Returns the bytes from `start` to `end`.
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// One evaluation of a block or function that POV-Ray lacks.
#[derive(Clone, Debug)]
pub struct Construct {
    /// An object's extent ends before its modifiers.
    pub extent: Extent,
    /// What the construct gave.
    pub outcome: Outcome,
    /// How often the construct called `seed`.
    pub seeds: usize,
    /// How often the construct called `rand`, for each stream that was there before it.
    pub draws: BTreeMap<usize, usize>,
}

/// A model's meshes and their looks. They are set once its whole block has been read.
pub type ShownModel = Arc<OnceLock<(Shared<Assembly>, Looks)>>;

/// A `spheres`, `tubes`, `triangles` or `contour`.
#[derive(Debug)]
pub struct DataShape {
    /// The shape with any colours, unless it is empty.
    pub shape: Option<Primitive>,
    /// The point that its coordinates are measured from.
    pub origin: DVec3,
    /// The texture that its block ends with.
    pub texture: Option<Shared<Texture>>,
}

/// The array of a `data` block.
#[derive(Clone, Debug)]
pub struct DataArray(pub(crate) Arc<Array>);

impl DataArray {
    /// Returns the sizes of its dimensions, if the scene has asked for any of those or for an element.
    pub fn sizes_if_looked_into(&self) -> Option<&[usize]> {
        self.0.data().filter(|data| data.is_looked_into()).map(|data| data.sizes())
    }

    /// Reads all elements. Those that are not finite, which no scene can have used, are 0.
    pub fn elements(&self) -> Option<Vec<Datum>> {
        let data = self.0.data()?;
        let datum = |value: &Value| Datum::of(value).unwrap_or_else(|| Datum::Number(vec![0.0; data.width]));
        Some(data.all().ok()?.iter().map(datum).collect())
    }
}

/// The result of a [`Construct`].
#[derive(Clone, Debug)]
pub enum Outcome {
    /// The components of a float or a vector.
    Number(Vec<f64>),
    /// A transform.
    Transform(DAffine3),
    /// A surface or a mesh, and the digest of the texture that the colours on its control points alone would give it.
    Object(Box<Object>, Option<Digest>),
    /// An object that can describe itself in POV-Ray's words, and its `pigment` if it has one.
    ObjectText(String, Option<String>),
    /// The start of a `model`, or of its `material` item of this number, up to what POV-Ray can read.
    Model(ShownModel, Option<usize>),
    /// A word of a `model` that follows a `material` item. The other outcomes of that model take it into account.
    ModelItem,
    /// A `data` block that gives an array.
    Array(DataArray),
    /// A `data` block that gives a single value, and whether that ends a declaration without a semicolon.
    Datum(Datum, bool),
    /// A shape that is made of arrays. It is set once its whole block has been read.
    DataShape(Arc<OnceLock<DataShape>>),
    /// The `volume` pattern.
    Volume(GridPattern),
    /// A value that only other constructs use, such as a rig.
    Value,
    /// A `cel`, which is a statement and has no value.
    Cel,
    /// A `sound` or a `marker`, which is no part of the picture.
    Cue,
}

/// Something that the evaluator accepts and POV-Ray 3.7 refuses or reads otherwise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extension {
    /// The expression that starts here is a colour, without the word `color`.
    BareColour,
    /// An object's name stands in a list of objects, without `object { }`.
    BareObject,
    /// A material's name stands in a model's `material` item, without `material { }`.
    BareMaterial,
    /// A 0 in the value of this `scale` comes from keys, and so means nothing at all.
    KeyedScale,
    /// Another track may have been worked out between this key and the one before it.
    InterruptedTrack,
    /// The tokens mean nothing, as a stray `;` does.
    Superfluous,
    /// The comma parts nothing that would run together without it. POV-Ray accepts only some such commas.
    LooseComma,
    /// A directive or macro runs in this expression where POV-Ray lets one run only within parentheses.
    Unbracketed,
    /// A function stands where the name of an easing can.
    FunctionEasing,
    /// A function's parameter is named `t`.
    ParameterT,
    /// POV-Ray needs this text in place of the token, as for `tau` or a hex colour.
    Respelled(String),
    /// The letters of this `text` are outside ASCII, and were looked up as Unicode.
    UnicodeText,
    /// This `text` would have other glyphs under `charset utf8`.
    LegacyText,
    /// POV-Ray has nothing like it. The text says what it is, and completes "POV-Ray 3.7 does not accept".
    Other(String),
}

/// The items of a block in braces, or of a map's entry in brackets.
#[derive(Clone, Debug)]
pub struct Block {
    /// The block's keyword, and then those of the two blocks around it. An entry's is `[`.
    pub keywords: [&'static str; 3],
    /// The language version, times 100.
    pub version: u32,
    /// The items in order. One that repeats the item before it is left out.
    pub items: Vec<(Item, Extent)>,
}

/// What starts an item of a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A reserved word.
    Keyword(&'static str),
    /// The name of an object or a block.
    Name,
    /// A number that switches the item before it on or off.
    Switch,
    /// The plain colour of a pigment.
    Colour,
    /// A number that stands alone.
    Number,
}

/// One evaluation of a file's name.
#[derive(Clone, Debug)]
pub struct FileUse {
    /// The string expression.
    pub extent: Extent,
    /// The name, as in [`FileRead`](crate::FileRead).
    pub name: Arc<str>,
    /// What the scene did with the file.
    pub purpose: Purpose,
}

/// What a scene does with a file.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// The file is included, or read in a way that has no variant of its own.
    Read,
    /// `file_exists` gave this answer.
    Test(bool),
    /// The file is opened to be emptied and written.
    Write,
    /// The file is opened to be added to.
    Append,
    /// The file is opened for `#read`.
    Data(DataRead),
    /// The file is an image.
    Image {
        /// Whether a word such as `png` came before the name.
        is_typed: bool,
        /// The format that the word or the name implies.
        format: ImageFormat,
        /// How its numbers were converted.
        decoding: Decoding,
    },
    /// The file is a font.
    Font {
        /// Whether `ttf` came before the name.
        is_typed: bool,
    },
}

/// What `#read` took from a file while that was open.
#[derive(Clone, Debug, Default)]
pub struct DataRead {
    /// The file's contents when it was opened. A file that is too long to hold has none.
    pub bytes: Vec<u8>,
    /// The values in order.
    pub values: Vec<Datum>,
    /// Whether reading the last of those values closed the file.
    pub is_closed_by_last: bool,
}

/// A value in a data file.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// The components of a float or a vector.
    Number(Vec<f64>),
    /// A string.
    Text(Arc<str>),
}

impl Datum {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(Self::Text(text.clone().into_shared())),
            _ => value.numeric().map(|number| Self::Number(number.parts[..number.size].into())),
        }
    }
}
