//! Arrays of data, and the shapes and volumes that are made of them, in POV-Ray's words.

use super::literals::{self, number, numbers};
use super::models::finish;
use super::outcomes::mesh2;
use kinora_base::{Content, DVec3, Rgbft};
use kinora_field::{Grid, GridPattern};
use kinora_lang::recording::{DataArray, DataShape, Datum};
use kinora_shape::bulk::{Bulk, Colours, Elements, Sites, Spheres, Tubes};
use kinora_shape::{Mesh, MeshData, Primitive};
use std::collections::BTreeSet;

/// A text, and the directives that declare the names in it. The error completes "this cannot be exported, because".
type Written = Result<(String, BTreeSet<String>), &'static str>;

/// POV-Ray refuses a cylinder that is shorter.
const MIN_LENGTH: f64 = 1e-9;

pub fn datum(datum: &Datum) -> String {
    match datum {
        Datum::Number(parts) => numbers(parts),
        Datum::Text(text) => literals::string(text),
    }
}

/// Writes an array in full if the scene has looked into it, and otherwise a stand-in.
pub fn array(array: &DataArray) -> Result<String, &'static str> {
    let Some(sizes) = array.sizes_if_looked_into() else { return Ok("array[1]\n".into()) };
    if sizes.contains(&0) {
        return Err("it is empty, and POV-Ray has no empty arrays");
    }
    let mut texts = Vec::from_iter(array.elements().ok_or("it cannot be read to its end")?.iter().map(datum));
    for &size in sizes.iter().rev() {
        texts = texts.chunks(size).map(|row| format!("{{{}}}", row.join(",\n"))).collect();
    }
    let sizes = String::from_iter(sizes.iter().map(|size| format!("[{size}]")));
    Ok(format!("array{sizes}\n{}", texts.concat()))
}

/// The textures of a shape's colours. POV-Ray cannot give a colour alone, so each has the shape's whole finish.
struct Textures<'a> {
    colours: &'a Colours,
    sites: Sites,
    /// The texture of each entry of the palette.
    names: Vec<String>,
}

impl<'a> Textures<'a> {
    fn new(shape: &DataShape, colours: &'a Colours, sites: Sites, directives: &mut BTreeSet<String>) -> Option<Self> {
        let layer = shape.texture.as_ref()?.flat_layer()?;
        let own_finish = format!("Baked_Finish_{:016x}", layer.finish.digest().0[0]);
        directives.insert(format!("#declare {own_finish} = {}\n", finish(&layer.finish)));
        let declare = |&rgb| {
            let colour = numbers(&Rgbft { rgb, ..layer.pigment.colour }.to_array());
            let text = format!("texture {{ pigment {{ rgbft {colour} }} finish {{ {own_finish} }} }}");
            let name = format!("Baked_Look_{:016x}", text.digest().0[0]);
            directives.insert(format!("#declare {name} = {text}\n"));
            format!(" texture {{ {name} }}")
        };
        Some(Self { colours, sites, names: colours.palette.iter().map(declare).collect() })
    }

    /// Returns the texture of a part, or else of one of its points.
    fn of(&self, part: usize, point: u32) -> &str {
        &self.names[self.colours.entry(if self.sites == Sites::Parts { part as u32 } else { point }) as usize]
    }
}

pub fn object(shown: &DataShape) -> Written {
    let mut directives = BTreeSet::new();
    let (shape, textures) = match &shown.shape {
        Some(primitive) if let Some(coloured) = primitive.as_coloured() => {
            let (shape, colours, sites) = coloured.parts();
            let why = "its colours come with a `normal`, a pattern or layers: give it only a `finish` and `transmit`";
            (shape, Some(Textures::new(shown, colours, sites, &mut directives).ok_or(why)?))
        }
        Some(Primitive::Shape(shape)) => (&**shape, None),
        _ => return Ok(("sphere { 0, 0 }".into(), directives)),
    };
    let texture = |part: usize, point: u32| textures.as_ref().map_or("", |textures| textures.of(part, point));
    let text = if let Some(spheres) = shape.downcast::<Bulk<Spheres>>().map(Bulk::elements) {
        union(spheres, |part| ball(spheres.get(part).centre, spheres.radius(part), texture(part, part as u32)))
    } else if let Some(tubes) = shape.downcast::<Bulk<Tubes>>().map(Bulk::elements) {
        union(tubes, |part| {
            tube(tubes.get(part).ends, tubes.radius(part), tubes.pairs[part].map(|end| texture(part, end)))
        })
    } else {
        mesh(shape.downcast::<Mesh>().ok_or("it is no mesh")?.data(), textures.as_ref())
    };
    Ok((format!("object {{ {text} translate {} }}", numbers(&shown.origin.to_array())), directives))
}

fn union(elements: &impl Elements, write: impl Fn(usize) -> String) -> String {
    let objects = Vec::from_iter((0..elements.count()).filter(|&part| elements.radius(part) > 0.0).map(write));
    format!("{} {{\n{}\n}}", if objects.len() > 1 { "union" } else { "object" }, objects.join("\n"))
}

fn point(point: DVec3) -> String {
    numbers(&point.as_vec3().to_array())
}

fn ball(centre: DVec3, radius: f64, texture: &str) -> String {
    format!("sphere {{ {}, {}{texture} }}", point(centre), number(radius as f32))
}

fn tube([start, end]: [DVec3; 2], radius: f64, [first, second]: [&str; 2]) -> String {
    let side = |from: DVec3, to: DVec3, texture: &str| {
        format!("cylinder {{ {}, {}, {} open{texture} }}", point(from), point(to), number(radius as f32))
    };
    let middle = start.midpoint(end).as_vec3().as_dvec3();
    let sides = match first == second {
        _ if middle.distance(start).min(middle.distance(end)) < MIN_LENGTH => return ball(start, radius, first),
        true => side(start, end, first),
        false => side(start, middle, first) + &side(middle, end, second),
    };
    format!("merge {{ {} {} {sides} }}", ball(start, radius, first), ball(end, radius, second))
}

fn mesh(data: &MeshData, textures: Option<&Textures>) -> String {
    let Some(Textures { colours, sites, names }) = textures else { return mesh2(data, &[]) };
    let corners = |(face, vertices): (u32, &[u32; 3])| match sites {
        Sites::Parts => [colours.entry(face); 3],
        Sites::Points => vertices.map(|vertex| colours.entry(vertex)),
    };
    mesh2(&MeshData { face_textures: (0..).zip(&data.faces).map(corners).collect(), ..data.clone() }, names)
}

/// Returns the least sample, and the difference between that and the greatest.
fn span(grid: &Grid) -> (f64, f64) {
    let samples = || grid.samples().iter().map(|&sample| f64::from(sample));
    let least = samples().fold(f64::INFINITY, f64::min);
    (least, samples().fold(least, f64::max) - least)
}

pub fn volume_path(volume: &GridPattern) -> String {
    format!("baked/volume_{:016x}.df3", volume.grid.digest().0[0])
}

/// Returns a pigment whose brightness is the pattern's value.
pub fn volume(volume: &GridPattern) -> Written {
    let GridPattern { grid, corners: [first, last], range: [low, high] } = volume;
    if grid.size().iter().any(|&side| side > usize::from(u16::MAX)) {
        return Err("a df3 file holds at most 65535 samples along an axis");
    }
    let (name, path) = (format!("Baked_Volume_{:016x}", grid.digest().0[0]), volume_path(volume));
    let function = format!("#declare {name} = function {{ pattern {{ density_file df3 \"{path}\" interpolate 1 }} }}");
    // POV-Ray puts the last sample one cell short of the unit cube's far side.
    let (reach, (least, span)) = (grid.cells() / (grid.cells() + 1.0), span(grid));
    let place = [("x", reach.x), ("y", reach.y), ("z", reach.z)]
        .map(|(axis, reach)| format!("max(0, min(1, {axis})) * {reach}"));
    let [offset, scale, margin] =
        [(least - low) / (high - low), span / (high - low), 0.5 + GridPattern::MARGIN].map(number);
    let text = format!(
        "pigment {{ function {{ (max(abs(x - 0.5), abs(y - 0.5), abs(z - 0.5)) <= {margin})\n\
         * max(0, min(1, ({offset}) + ({scale}) * {name}({}))) }}\n\
         color_map {{ [0 rgb 0] [1 rgb 1] }} scale {} translate {} }}",
        place.join(", "),
        numbers(&(last - first).to_array()),
        numbers(&first.to_array()),
    );
    Ok((text, BTreeSet::from([format!("#ifndef ({name}) {function} #end\n")])))
}

/// Returns a df3 file whose numbers run from the least sample to the greatest.
pub fn df3(grid: &Grid) -> Vec<u8> {
    let ([width, height, depth], (least, span)) = (grid.size(), span(grid));
    let mut file = Vec::from_iter(grid.size().iter().flat_map(|&side| (side as u16).to_be_bytes()));
    for (z, y) in (0..depth).flat_map(|z| (0..height).map(move |y| (z, y))) {
        let voxel = |x| ((f64::from(grid.at([x, y, z])) - least) / span * f64::from(u32::MAX)) as u32;
        file.extend((0..width).flat_map(|x| voxel(x).to_be_bytes()));
    }
    file
}
