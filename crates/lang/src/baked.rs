//! The results of constructs that POV-Ray lacks, as text that it reads.

use crate::numeric::Numeric;
use kinora_base::{Content, DAffine3};
use kinora_scene::{Body, Extras, Flags, Object};
use kinora_shape::MeshData;
use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::ops::Range;
use std::path::PathBuf;

/// One evaluation of a construct that lies in no other.
#[derive(Clone, Debug)]
pub struct BakedUse {
    pub file: PathBuf,
    /// Of the file as UTF-8 without a byte-order mark, from the construct's first word to the token after it.
    pub bytes: Range<usize>,
    pub result: Baked,
    /// How often it called `seed`, and `rand` of each stream that was there before.
    pub seeds: usize,
    pub draws: BTreeMap<usize, usize>,
}

/// What POV-Ray has to be told, to read a place as kinora does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// The expression that starts there is a colour.
    Colour,
    /// A 0 after the `scale` there means nothing at all.
    KeyedScale,
}

/// A file, and a token's first byte in it as UTF-8.
pub type HintedPlace = (PathBuf, usize, Hint);

/// What stands for one evaluation of a construct in an exported scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Baked {
    /// A float or a vector.
    Number(String),
    /// A `transform` block.
    Transform(String),
    /// An object block. The construct's own modifiers and closing brace stay in the source.
    Object(String),
    /// A value that only other constructs use, such as a rig.
    Placeholder,
    /// A statement that is left out.
    Nothing,
}

impl Baked {
    pub(crate) fn number(number: &Numeric) -> Self {
        Self::Number(if number.size == 1 { number.parts[0].to_string() } else { vector(&number.parts[..number.size]) })
    }

    pub(crate) fn transform(matrix: &DAffine3) -> Self {
        Self::Transform(format!("transform {{ matrix {} }}", vector(&matrix.to_cols_array())))
    }

    pub(crate) fn object(object: &Object, default: &kinora_scene::Texture) -> Result<Self, &'static str> {
        let mesh = if let Body::Primitive(primitive) = &object.body { primitive.as_mesh() } else { None };
        let text = match (object.as_bspline(), mesh) {
            (Some(spline), _) => crate::surfaces::baked(object, spline, default)?,
            (_, Some(_)) if object.texture.is_some() || is_modified(object) => {
                return Err("its mesh has a texture or flags of its own: declare the mesh without them");
            }
            (_, Some(mesh)) => format!("mesh2 {{\n{}}}", mesh_lists(mesh.data())),
            _ => return Err("it is no mesh"),
        };
        Ok(Self::Object(match &object.placement {
            Some(placement) => format!("object {{ {text} {} }}", Self::transform(placement).text()),
            None => text,
        }))
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Number(text) | Self::Transform(text) | Self::Object(text) => text,
            // Like the values that it stands for, a string needs no semicolon and can be passed to a macro.
            Self::Placeholder => "\"baked\"",
            Self::Nothing => "",
        }
    }
}

/// Whether an object has more than a shape, a place and a texture.
pub(crate) fn is_modified(object: &Object) -> bool {
    object.flags != Flags::default() || object.extras().digest() != Extras::default().digest()
}

/// What a `mesh2` holds before its modifiers.
pub(crate) fn mesh_lists(mesh: &MeshData) -> String {
    fn list<T: Display, const N: usize>(name: &str, vectors: impl ExactSizeIterator<Item = [T; N]>) -> String {
        match vectors.len() {
            0 => String::new(),
            count => format!(
                "{name} {{ {count}{} }}\n",
                vectors.map(|parts| format!(",\n{}", vector(&parts))).collect::<String>()
            ),
        }
    }
    [
        list("vertex_vectors", mesh.vertices.iter().map(|vertex| vertex.to_array())),
        list("normal_vectors", mesh.normals.iter().map(|normal| normal.to_array())),
        list("uv_vectors", mesh.uvs.iter().map(|uv| uv.to_array())),
        list("face_indices", mesh.faces.iter().copied()),
        list("normal_indices", mesh.normal_faces.iter().copied()),
        list("uv_indices", mesh.uv_faces.iter().copied()),
        mesh.inside_vector.map_or_else(String::new, |way| format!("inside_vector {}\n", vector(&way.to_array()))),
    ]
    .concat()
}

fn vector<T: Display>(parts: &[T]) -> String {
    let mut text = String::new();
    for part in parts {
        _ = write!(text, "{}{part}", if text.is_empty() { '<' } else { ',' });
    }
    text + ">"
}
