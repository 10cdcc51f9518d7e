//! The results of constructs that POV-Ray lacks, as text that it reads.

use super::literals::{number, numbers};
use super::{arrays, models};
use kinora_base::{Content, DAffine3, Digest, Rgb};
use kinora_lang::recording::{Datum, Outcome};
use kinora_scene::{Body, Extras, Flags, Object};
use kinora_shape::MeshData;
use kinora_surface::Net;
use std::collections::BTreeSet;

/// What stands for one evaluation of a construct.
#[derive(Clone, PartialEq, Eq)]
pub struct Baked {
    pub kind: Kind,
    pub text: String,
    /// An object's own pigment. It is applied where the object is used, so that the defaults of that place hold.
    pub pigment: Option<String>,
    /// The directives that declare the names in the text. POV-Ray takes none within an array.
    pub includes: BTreeSet<String>,
}

/// How the text of a [`Baked`] is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Transform,
    /// The construct's own modifiers and closing brace stay in the source.
    Object,
    /// Like an object, but further objects may stand before the modifiers.
    Union,
    /// An array or a string.
    Value,
    /// A number that ends a declaration, where POV-Ray needs a semicolon.
    DeclaredNumber,
    /// A pigment whose brightness is a pattern's value.
    Pattern,
    /// A value that only other constructs use.
    Placeholder,
    /// A statement that is left out.
    Nothing,
}

impl Baked {
    /// Writes an outcome as text. The error completes "this cannot be exported, because".
    pub fn of(outcome: &Outcome) -> Result<Self, &'static str> {
        let (kind, text, pigment) = match outcome {
            Outcome::Number(parts) => (Kind::Number, numbers(parts), None),
            Outcome::Transform(matrix) => (Kind::Transform, transform(matrix), None),
            Outcome::Object(object, own_texture) => {
                let pigment = object.as_bspline().and_then(|spline| pigment(spline.net()));
                (Kind::Object, mesh_object(object, *own_texture)?, pigment)
            }
            Outcome::ObjectText(text, pigment) => (Kind::Object, text.clone(), pigment.clone()),
            Outcome::Model(shown, item) => {
                let (assembly, looks) = shown.get().ok_or("it was not read to its end")?;
                let kind = if item.is_some() { Kind::Object } else { Kind::Union };
                let (text, includes) = models::object(assembly, looks, *item)?;
                return Ok(Self { kind, text, pigment: None, includes });
            }
            Outcome::Array(array) => (Kind::Value, arrays::array(array)?, None),
            Outcome::Datum(datum @ Datum::Number(_), true) => (Kind::DeclaredNumber, arrays::datum(datum), None),
            Outcome::Datum(datum, _) => (Kind::Value, arrays::datum(datum), None),
            Outcome::DataShape(shown) => {
                let (text, includes) = arrays::object(shown.get().ok_or("it was not read to its end")?)?;
                return Ok(Self { kind: Kind::Object, text, pigment: None, includes });
            }
            Outcome::Volume(volume) => {
                let (text, includes) = arrays::volume(volume)?;
                return Ok(Self { kind: Kind::Pattern, text, pigment: None, includes });
            }
            // Like the values that it stands for, a string needs no semicolon and can be passed to a macro.
            Outcome::Value => (Kind::Placeholder, "\"baked\"".into(), None),
            Outcome::Cel | Outcome::Cue | Outcome::ModelItem => (Kind::Nothing, String::new(), None),
        };
        Ok(Self { kind, text, pigment, includes: BTreeSet::new() })
    }
}

pub fn transform(matrix: &DAffine3) -> String {
    format!("transform {{ matrix {} }}", numbers(&matrix.to_cols_array()))
}

fn mesh_object(object: &Object, own_texture: Option<Digest>) -> Result<String, &'static str> {
    let is_plain = object.texture.as_ref().map(|texture| texture.value.digest()) == own_texture
        && object.flags == Flags::default()
        && object.extras().digest() == Extras::default().digest();
    let mesh = if let Body::Primitive(primitive) = &object.body { primitive.as_mesh() } else { None };
    let text = match (object.as_bspline(), mesh) {
        (Some(spline), _) if is_plain => mesh2(&spline.triangles(), &[]),
        (Some(_), _) => return Err("it takes a texture or flags from another surface: declare that one without them"),
        (_, Some(mesh)) if is_plain => mesh2(mesh.data(), &[]),
        (_, Some(_)) => return Err("its mesh has a texture or flags of its own: declare the mesh without them"),
        _ => return Err("it is no mesh"),
    };
    Ok(match &object.placement {
        Some(placement) => format!("object {{ {text} {} }}", transform(placement)),
        None => text,
    })
}

/// Returns a mesh whose faces number these textures.
pub fn mesh2(mesh: &MeshData, textures: &[String]) -> String {
    fn list(name: &str, vectors: impl ExactSizeIterator<Item = String>) -> String {
        match vectors.len() {
            0 => String::new(),
            count => format!("{name} {{ {count}{} }}\n", vectors.map(|text| format!(",\n{text}")).collect::<String>()),
        }
    }
    if mesh.faces.is_empty() {
        return "sphere { 0, 0 }".into();
    }
    let face = |(index, face): (usize, &[u32; 3])| match mesh.face_textures.get(index) {
        Some(corners) if textures.is_empty() || corners.contains(&MeshData::NO_TEXTURE) => numbers(face),
        Some([a, b, c]) if a != b || a != c => format!("{},{a},{b},{c}", numbers(face)),
        Some([all, ..]) => format!("{},{all}", numbers(face)),
        None => numbers(face),
    };
    let lists = [
        list("vertex_vectors", mesh.vertices.iter().map(|vertex| numbers(&vertex.to_array()))),
        list("normal_vectors", mesh.normals.iter().map(|normal| numbers(&normal.to_array()))),
        list("uv_vectors", mesh.uvs.iter().map(|uv| numbers(&uv.to_array()))),
        list("texture_list", textures.iter().cloned()),
        list("face_indices", mesh.faces.iter().enumerate().map(face)),
        list("normal_indices", mesh.normal_faces.iter().map(|face| numbers(face))),
        list("uv_indices", mesh.uv_faces.iter().map(|face| numbers(face))),
        mesh.inside_vector.map_or_else(String::new, |way| format!("inside_vector {}\n", numbers(&way.to_array()))),
    ];
    format!("mesh2 {{\n{}}}", lists.concat())
}

/// The colours on a surface's control points as a pigment over u and v.
fn pigment(net: &Net) -> Option<String> {
    // There are three samples to a control point, within the 256 entries that POV-Ray's maps hold.
    let [width, height] = net.size().map(|count| (3 * count).clamp(32, 256));
    let colours = net.colour_grid([width, height])?;
    // A gradient starts again at 1, so the maps keep to its middle.
    let key = |place: usize, count: usize| number((0.25 + 0.5 * place as f64 / (count - 1) as f64) as f32);
    let row = |(index, row): (usize, &[Rgb])| {
        let entry =
            |(place, colour): (usize, &Rgb)| format!("[{} rgb {}]", key(place, width), numbers(&colour.to_array()));
        let entries: String = row.iter().enumerate().map(entry).collect();
        format!("[{} gradient x color_map {{ {entries} }}]\n", key(index, height))
    };
    let rows: String = colours.chunks(width).enumerate().map(row).collect();
    Some(format!("pigment {{ uv_mapping gradient y pigment_map {{\n{rows}}} scale 2 translate -0.5 }}"))
}
