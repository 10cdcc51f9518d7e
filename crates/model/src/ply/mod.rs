//! PLY, in ASCII and in binary of either byte order.

mod header;
mod rows;

use crate::error::{Result, invalid};
use crate::folder::Folder;
use crate::geometry::{Geometry, Palette};
use crate::material::{Material, Picture};
use crate::model::{Model, Options, no_faces};
use crate::polygons::{Faces, join};
use crate::text;
use glam::{Vec2, Vec3};
use header::{Element, Encoding, Header, Scalar};
use kinora_base::{Gamma, Rgb};
use kinora_field::Retouch;
use kinora_shape::MeshData;
use rayon::prelude::*;
use rows::{Row, Rows};

/// What a batch of vertex rows holds. A list that the file lacks is empty.
#[derive(Default)]
struct Vertices {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colours: Vec<Rgb>,
}

/// What a batch of face rows holds.
#[derive(Default)]
struct Polygons {
    faces: Faces,
    /// The uvs of the corners, which `faces` numbers from the batch's first.
    uvs: Vec<Vec2>,
    /// The colour of each triangle.
    colours: Vec<Rgb>,
    /// The number of each triangle's texture.
    textures: Vec<usize>,
    /// The vertices and uvs of the polygon being read.
    corners: [Vec<u32>; 2],
}

pub fn read(bytes: &[u8], folder: &mut dyn Folder, options: &Options) -> Result<Model> {
    // Only an editor puts a byte order mark first, so such a file is all text.
    let bytes = &*text::without_bom(bytes);
    let header = Header::read(bytes)?;
    let count_of = |name: &str| header.elements.iter().find(|one| one.name == name).map_or(0, |one| one.count);
    let vertex_count = count_of("vertex");
    if count_of("face") + count_of("tristrips").min(1) == 0 {
        return Err(no_faces(vertex_count));
    }
    let mut rows = Rows { file: bytes, rest: &bytes[header.length..], encoding: header.encoding };
    let (mut vertices, mut polygons) = (None, Vec::new());
    for element in &header.elements {
        options.allow(element.count)?;
        match &*element.name {
            "vertex" if vertices.is_none() => vertices = Some(read_vertices(&mut rows, element)?),
            "face" | "tristrips" if polygons.is_empty() && element.count > 0 => {
                polygons = read_polygons(&mut rows, element, vertex_count)?;
            }
            _ => _ = rows.skip(element)?,
        }
    }
    if header.encoding == Encoding::Ascii
        && let Some(line) = text::lines(rows.rest).find(|line| line.0[0].is_ascii_digit())
    {
        return Err(line.locate(bytes, invalid!("the file has more rows than its header says")));
    }
    let mut model = Model::default();
    for name in &header.textures {
        let picture = Picture::read(name, &Retouch::default(), folder, options, &mut model.warnings)?;
        model.materials.push(Material { name: name.clone(), picture, ..Material::default() });
    }
    let geometry = geometry(&vertices.unwrap_or_default(), polygons, model.materials.len(), options)?;
    model.add_part(String::new(), None, geometry.mirrored()?);
    Ok(model)
}

fn geometry(
    vertices: &[Vertices],
    mut polygons: Vec<Polygons>,
    textures: usize,
    options: &Options,
) -> Result<Geometry> {
    match polygons.iter().map(|batch| batch.faces.vertices.len()).sum() {
        0 => return Err(no_faces(0)),
        count => options.allow(count)?,
    }
    let (positions, mut first_uv) = (join(vertices, |batch| &batch.positions), 0);
    polygons.par_iter_mut().for_each(|batch| batch.faces.triangulate_concave(&positions));
    for batch in &mut polygons {
        batch.faces.uvs.as_flattened_mut().iter_mut().for_each(|uv| *uv += first_uv);
        first_uv += batch.uvs.len() as u32;
    }
    let faces = match &mut polygons[..] {
        [only] => std::mem::take(&mut only.faces.vertices),
        batches => join(batches, |batch| &batch.faces.vertices),
    };
    let mut data = MeshData {
        vertices: positions,
        normals: join(vertices, |batch| &batch.normals),
        uvs: if first_uv > 0 { join(&polygons, |batch| &batch.uvs) } else { join(vertices, |batch| &batch.uvs) },
        faces,
        uv_faces: join(&polygons, |batch| &batch.faces.uvs),
        ..MeshData::default()
    };
    let (colours, mut palette) = (join(vertices, |batch| &batch.colours), Palette::default());
    if textures > 0 && !data.uvs.is_empty() {
        let mut number = |texture: usize| [palette.number(Some(texture).filter(|&one| one < textures), None); 3];
        data.face_textures = polygons.iter().flat_map(|batch| &batch.textures).map(|&one| number(one)).collect();
        if data.face_textures.is_empty() {
            number(0);
        }
    } else if !colours.is_empty() {
        data.face_textures = palette.by_vertex(None, &colours, &data.faces);
    } else {
        let colours = polygons.iter().flat_map(|batch| &batch.colours);
        data.face_textures = colours.map(|&colour| [palette.number(None, Some(colour)); 3]).collect();
    }
    Ok(Geometry { data, swatches: palette.finish(Gamma::Srgb, options.working) })
}

/// Returns the reader of three columns as a vector, if there are such columns.
fn vector(element: &Element, names: [&[&str]; 3]) -> Option<impl Fn(&Row) -> Vec3 + use<>> {
    let columns = [element.column(names[0])?, element.column(names[1])?, element.column(names[2])?];
    Some(move |row: &Row| Vec3::from_array(columns.map(|column| row.values[column] as f32)))
}

/// Returns the reader of a row's colour, if the element has colours.
fn colour(element: &Element) -> Option<impl Fn(&Row) -> Rgb + use<>> {
    const RED: &[&str] = &["red", "diffuse_red", "r"];
    let read = vector(element, [RED, &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]])?;
    let kind = element.properties[element.column(RED)?].kind;
    Some(move |row: &Row| match (kind, read(row)) {
        (Scalar::F32 | Scalar::F64, colour) if colour.max_element() <= 1.5 => colour,
        (Scalar::U16, colour) => colour / 65535.0,
        (_, colour) => colour / 255.0,
    })
}

fn read_vertices(rows: &mut Rows, element: &Element) -> Result<Vec<Vertices>> {
    let position = vector(element, [&["x"], &["y"], &["z"]]).ok_or_else(|| invalid!("its vertices lack x, y or z"))?;
    let (normal, colour) = (vector(element, [&["nx"], &["ny"], &["nz"]]), colour(element));
    let uv = element.column(&["s", "u", "texture_u", "texture_s"]);
    let uv = uv.zip(element.column(&["t", "v", "texture_v", "texture_t"]));
    rows.read(element, |batch: &mut Vertices, row| {
        batch.positions.push(position(row));
        if let Some(normal) = &normal {
            batch.normals.push(normal(row));
        }
        if let Some(colour) = &colour {
            batch.colours.push(colour(row));
        }
        if let Some((u, v)) = uv {
            batch.uvs.push(Vec2::new(row.values[u] as f32, row.values[v] as f32));
        }
        Ok(())
    })
}

fn read_polygons(rows: &mut Rows, element: &Element, vertex_count: usize) -> Result<Vec<Polygons>> {
    let indices = element.list(&["vertex_indices", "vertex_index"]);
    let indices = indices.ok_or_else(|| invalid!("its faces have no list called `vertex_indices`"))?;
    let (uvs, texture, colour) = (element.list(&["texcoord"]), element.column(&["texnumber"]), colour(element));
    let vertex = |index: f64| match index as u32 {
        number if f64::from(number) == index && (number as usize) < vertex_count => Ok(number),
        _ => Err(invalid!("the vertex index {index} is out of range: the file has {vertex_count}, from 0")),
    };
    if element.name == "tristrips" {
        return rows.read(element, |batch: &mut Polygons, row| {
            for strip in row.lists[indices].split(|&index| index == -1.0) {
                for (number, corners) in strip.windows(3).enumerate() {
                    let [a, b, c] = [number % 2, 1 - number % 2, 2].map(|corner| vertex(corners[corner]));
                    batch.faces.push(&[a?, b?, c?], &[], &[]);
                }
            }
            Ok(())
        });
    } else if let Some(triangles) = rows.plain_triangles(element, vertex_count) {
        let mut all = Polygons::default();
        all.faces.vertices = triangles;
        return Ok(vec![all]);
    }
    rows.read(element, |Polygons { faces, corners: [corners, uv_corners], uvs: own_uvs, colours, textures }, row| {
        corners.clear();
        uv_corners.clear();
        for &index in &row.lists[indices] {
            corners.push(vertex(index)?);
        }
        if let Some(uvs) = uvs {
            let part = |at: usize| row.lists[uvs].get(at).map_or(0.0, |&part| part as f32);
            uv_corners.extend((own_uvs.len() as u32..).take(corners.len()));
            own_uvs.extend((0..corners.len()).map(|corner| Vec2::new(part(2 * corner), part(2 * corner + 1))));
        }
        faces.push(corners, uv_corners, &[]);
        if let Some(colour) = &colour {
            colours.resize(faces.vertices.len(), colour(row));
        }
        if let Some(texture) = texture {
            textures.resize(faces.vertices.len(), row.values[texture] as usize);
        }
        Ok(())
    })
}
