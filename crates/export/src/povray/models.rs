//! A `model` as a union of `mesh2` objects. Each mesh and each picture goes into a file of its own, once.
//!
//! What a `material` item holds stays in the scene's text, where it becomes the modifiers of an `object` with that
//! material's faces. The start of the `model` stands for the other faces, which the modifiers of the whole may reach.

use super::literals::{number, numbers};
use super::outcomes::{mesh2, transform};
use crate::destination::Destination;
use kinora_base::{Content, DVec2, Digest, Gamma, Rgb, Rgbft};
use kinora_field::Image;
use kinora_film::{Result, refuse};
use kinora_model::{Assembly, Component, Look, Looks, Mesh, Picture, Swatch};
use kinora_scene::Finish;
use kinora_shape::MeshData;
use std::collections::{BTreeSet, HashSet};

/// The number of a `material` item, or `None` for the start of the model.
type Item = Option<usize>;

/// The meshes and pictures that have been written.
#[derive(Default)]
pub struct ModelFiles(HashSet<Digest>);

/// The faces of one mesh that one item stands for.
#[derive(Clone, Copy)]
struct Portion<'a> {
    mesh: &'a Mesh,
    looks: &'a Looks,
    /// The item that takes the faces whose textures are the model's own, and so could go with any.
    first: Item,
    /// The item whose faces these are, if the mesh has to be split among several.
    only: Option<Item>,
}

fn name(kind: &str, digest: Digest) -> String {
    format!("Baked_{kind}_{:016x}", digest.0[0])
}

fn path(name: &str, extension: &str) -> String {
    format!("baked/{}.{extension}", name.trim_start_matches("Baked_").to_lowercase())
}

/// Returns the item whose text gives a look its texture, unless that is the model's own.
fn texturing_item(look: &Look) -> Option<Item> {
    look.components.is_empty().then_some(look.item)
}

impl<'a> Portion<'a> {
    fn of(mesh: &'a Mesh, looks: &'a Looks, item: Item) -> Option<Self> {
        let texturing = mesh.swatches.iter().filter_map(|swatch| texturing_item(&looks.0[looks.number(swatch)]));
        let filling = looks.filling(&mesh.swatches).filter(|look| look.interior.is_some()).map(|look| look.item);
        let items: BTreeSet<Item> = texturing.chain(filling).collect();
        let first = filling.or(items.first().copied()).flatten();
        (item == first || items.contains(&item)).then(|| Self {
            mesh,
            looks,
            first,
            only: (items.len() > 1).then_some(item),
        })
    }

    fn digest(&self) -> Digest {
        (self.mesh, self.looks, self.only).digest()
    }

    fn look(&self, swatch: &Swatch) -> &'a Look {
        &self.looks.0[self.looks.number(swatch)]
    }

    /// Returns the numbers of the looks that the mesh uses.
    fn used_looks(&self) -> BTreeSet<usize> {
        self.mesh.swatches.iter().map(|swatch| self.looks.number(swatch)).collect()
    }

    fn swatches_of(&self, face: usize) -> [u32; 3] {
        self.mesh.data().face_textures.get(face).copied().unwrap_or_default()
    }

    fn look_of(&self, face: usize) -> &'a Look {
        self.look(&self.mesh.swatches[self.swatches_of(face)[0] as usize])
    }

    /// Refuses what POV-Ray has no way to show.
    fn check(&self) -> std::result::Result<(), &'static str> {
        let looks = Vec::from_iter(self.used_looks().into_iter().map(|number| &self.looks.0[number]));
        let mut pictures = looks.iter().flat_map(|look| &look.components).flat_map(|component| &component.picture);
        if looks.iter().any(|look| look.normal.is_some() && !look.components.is_empty()) {
            Err("it lays a `normal` over the model's own colours: give it a `pigment` too")
        } else if pictures.any(|picture| picture.is_clamped.contains(&true)) && self.passes_an_edge() {
            Err("it stretches the edge of a texture, which POV-Ray cannot do: let the texture repeat")
        } else {
            Ok(())
        }
    }

    /// Tells whether a face reaches past the edge of a picture that does not repeat.
    fn passes_an_edge(&self) -> bool {
        /// Exporters round uvs, so those on an edge may lie this far past it.
        const ROUNDING: f64 = 1e-3;
        let passes = |picture: &Picture, uv: DVec2| {
            let share = (uv - picture.corner) / picture.size;
            (0..2).any(|axis| picture.is_clamped[axis] && !(-ROUNDING..=1.0 + ROUNDING).contains(&share[axis]))
        };
        (0..self.mesh.data().faces.len()).any(|face| {
            let mut pictures = self.look_of(face).components.iter().flat_map(|component| &component.picture);
            pictures.any(|picture| self.mesh.shape().corner_uvs(face).into_iter().any(|uv| passes(picture, uv)))
        })
    }

    /// Returns the text of the file that declares the portion.
    fn declaration(&self) -> String {
        let (all, mut text, mut textures) = (self.mesh.data(), String::new(), Vec::new());
        for number in self.used_looks() {
            for (component, Component { finish: own, picture, .. }) in
                self.looks.0[number].components.iter().enumerate()
            {
                text += &format!("#local Baked_Finish_{number}_{component} = {}\n", finish(own));
                text.extend(picture.as_ref().map(picture_declaration));
            }
        }
        let mut number_of = |swatch: &Swatch| {
            textures.push(texture(self.look(swatch), self.looks.number(swatch), swatch)?);
            Some(textures.len() as u32 - 1)
        };
        let listed: Vec<_> =
            self.mesh.swatches.iter().map(|one| number_of(one).unwrap_or(MeshData::NO_TEXTURE)).collect();
        let is_kept =
            |face: usize| self.only.is_none_or(|only| texturing_item(self.look_of(face)).unwrap_or(self.first) == only);
        let kept =
            |list: &[[u32; 3]]| Vec::from_iter((0..list.len()).filter(|&face| is_kept(face)).map(|face| list[face]));
        let corners = (0..all.faces.len()).map(|face| self.swatches_of(face).map(|swatch| listed[swatch as usize]));
        let data = MeshData {
            faces: kept(&all.faces),
            normal_faces: kept(&all.normal_faces),
            uv_faces: kept(&all.uv_faces),
            face_textures: kept(&Vec::from_iter(corners)),
            inside_vector: all.inside_vector.filter(|_| self.only.is_none()),
            ..all.clone()
        };
        let mut object = mesh2(&data, &textures);
        if self.only == Some(self.first) && all.inside_vector.is_some() {
            // The split meshes are open. A whole one gives them their inside, within bounds that no ray meets.
            let whole = mesh2(&MeshData { face_textures: Vec::new(), ..all.clone() }, &[]);
            let point = point_of(self.mesh);
            object = format!("union {{ {object}\nmerge {{ {whole} {point} bounded_by {{ {point} }} }} }}");
        }
        let filling = self.looks.filling(&self.mesh.swatches).filter(|look| look.interior.is_none());
        let interior = filling.and_then(|look| look.ior).map(|ior| format!(" interior {{ ior {} }}", number(ior)));
        format!(
            "{text}#declare {} = object {{ {object}{} }}\n",
            name("Mesh", self.digest()),
            interior.unwrap_or_default()
        )
    }
}

/// Returns an object that cannot be seen, and lies within a mesh's bounds.
fn point_of(mesh: &Mesh) -> String {
    format!("sphere {{ {}, 0 }}", numbers(&mesh.shape().corners(0)[0].to_array()))
}

/// Returns the object that stands for an item, and the directives that declare its meshes. The error completes "this
/// cannot be exported, because".
pub fn object(
    assembly: &Assembly,
    looks: &Looks,
    item: Item,
) -> std::result::Result<(String, BTreeSet<String>), &'static str> {
    let (mut objects, mut includes) = (Vec::new(), BTreeSet::new());
    for piece in &assembly.pieces {
        let Some(portion) = Portion::of(&piece.mesh, looks, item) else { continue };
        let name = name("Mesh", portion.digest());
        if includes.insert(format!("#ifndef ({name}) #include \"{}\" #end\n", path(&name, "inc"))) {
            portion.check()?;
        }
        objects.push(format!("object {{ {name} {} }}\n", transform(&piece.placement)));
    }
    // POV-Ray wants two objects in a union.
    let padding = assembly.pieces.first().map_or("sphere { 0, 0 }".into(), |piece| {
        format!("object {{ {} {} }}", point_of(&piece.mesh), transform(&piece.placement))
    });
    Ok((format!("union {{\n{}{} }}", objects.concat(), padding.repeat(2usize.saturating_sub(objects.len()))), includes))
}

impl ModelFiles {
    /// Writes the files that the [`object`] of an item needs, unless they have been written.
    pub fn put(&mut self, assembly: &Assembly, looks: &Looks, item: Item, destination: &mut Destination) -> Result<()> {
        for portion in assembly.pieces.iter().filter_map(|piece| Portion::of(&piece.mesh, looks, item)) {
            if !self.0.insert(portion.digest()) {
                continue;
            }
            destination.put(path(&name("Mesh", portion.digest()), "inc"), portion.declaration().as_bytes())?;
            let components = portion.used_looks().into_iter().flat_map(|number| &looks.0[number].components);
            for image in components.filter_map(|component| Some(&component.picture.as_ref()?.image)) {
                if self.0.insert(image.digest()) {
                    let Ok(file) = png(image) else { refuse!("a model's texture is too large for a PNG file") };
                    destination.put(path(&name("Image", image.digest()), "png"), &file)?;
                }
            }
        }
        Ok(())
    }
}

/// Returns the texture of a swatch, unless the scene gives it one.
fn texture(look: &Look, look_number: usize, swatch: &Swatch) -> Option<String> {
    let of_component = |(index, component): (usize, &Component)| {
        let Rgbft { rgb, filter, transmit } = component.colour;
        let [red, green, blue] = look.colour_at(swatch).unwrap_or(rgb).to_array();
        let pigment = match &component.picture {
            Some(picture) => format!("uv_mapping {}", name("Picture", picture.digest())),
            None => format!("rgbft {}", numbers(&[red, green, blue, filter, transmit])),
        };
        format!("pigment {{ {pigment} }} finish {{ Baked_Finish_{look_number}_{index} }}")
    };
    let components: Vec<_> = look.components.iter().enumerate().map(of_component).collect();
    match &components[..] {
        [] => None,
        [only] => Some(format!("texture {{ {only} }}")),
        _ => Some(format!("texture {{ average texture_map {{ [1 {}] }} }}", components.join("] [1 "))),
    }
}

fn picture_declaration(picture: &Picture) -> String {
    let (own, file) = (name("Picture", picture.digest()), path(&name("Image", picture.image.digest()), "png"));
    let interpolation = if picture.is_smooth { " interpolate 2" } else { "" };
    // A material gives all opaque pixels one filter.
    let filter = picture.image.pixel(picture.image.width() / 2, picture.image.height() / 2).filter;
    let filter = if filter > 0.0 { format!(" filter all {}", number(filter)) } else { String::new() };
    let [size, corner] = [picture.size.extend(1.0), picture.corner.extend(0.0)].map(|one| numbers(&one.to_array()));
    format!(
        "#ifndef ({own}) #declare {own} = pigment {{ image_map {{ png \"{file}\" gamma srgb{interpolation}{filter} }} \
         scale {size} translate {corner} }} #end\n"
    )
}

/// Returns a file whose numbers, decoded as sRGB, are those of the image. POV-Ray converts them no further, since it
/// reads the baked files before any `assumed_gamma`.
fn png(image: &Image) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let (width, height, channels) = (image.width(), image.height(), if image.is_opaque() { 3 } else { 4 });
    let byte = |share: f32| (share * 255.0 + 0.5) as u8;
    let samples = |at: usize| {
        let pixel = image.pixel(at % width, at / width);
        let [red, green, blue] = pixel.rgb.to_array().map(|light| byte(Gamma::Srgb.encode(light)));
        [red, green, blue, byte(1.0 - pixel.transmit)].into_iter().take(channels)
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(if channels == 3 { png::ColorType::Rgb } else { png::ColorType::Rgba });
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter((0..width * height).flat_map(samples)))?;
    writer.finish()?;
    Ok(file)
}

/// Returns a finish with every item that POV-Ray 3.7 has, so that no `#default` changes it.
pub fn finish(finish: &Finish) -> String {
    let Finish { reflection, iridescence, .. } = finish;
    let colour = |colour: Rgb| format!("rgb {}", numbers(&colour.to_array()));
    let roughness = if finish.specular_exponent == 0.0 { 0.0 } else { finish.specular_exponent.recip() };
    let floats = |items: &[(&str, f32)]| {
        String::from_iter(items.iter().map(|&(word, value)| format!(" {word} {}", number(value))))
    };
    let own = floats(&[
        ("diffuse", finish.diffuse),
        (",", finish.diffuse_back),
        ("brilliance", finish.brilliance),
        ("crand", finish.crand),
        ("phong", finish.phong),
        ("phong_size", finish.phong_size),
        ("specular", finish.specular),
        ("roughness", roughness),
        ("metallic", finish.metallic),
    ]);
    let mirror = floats(&[
        ("fresnel", reflection.fresnel.into()),
        ("falloff", reflection.falloff),
        ("exponent", reflection.exponent),
        ("metallic", reflection.metallic),
    ]);
    let film = floats(&[
        ("", iridescence.amount),
        ("thickness", iridescence.thickness),
        ("turbulence", iridescence.turbulence),
    ]);
    let conserve = if finish.conserve_energy { " conserve_energy" } else { "" };
    let subsurface =
        finish.subsurface.map(|one| format!(" subsurface {{ translucency {} }}", colour(one.translucency)));
    let [ambient, emission, min, max] = [finish.ambient, finish.emission, reflection.min, reflection.max].map(colour);
    format!(
        "finish {{ ambient {ambient} emission {emission}{own} reflection {{ {min}, {max}{mirror} }} \
         irid {{{film} }}{conserve}{} }}",
        subsurface.unwrap_or_default()
    )
}
