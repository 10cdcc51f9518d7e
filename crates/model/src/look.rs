//! Gives an assembly its textures: the model's own, or those that a scene puts in their place.

use crate::assembly::{Assembly, Piece};
use crate::error::Result;
use crate::geometry::Swatch;
use crate::material::{Component, Material};
use crate::model::Model;
use kinora_base::{Content, DAffine3, Rgb, Shared};
use kinora_field::{BlendMap, Normal, Pattern, PatternKind};
use kinora_scene::{Body, Combination, Csg, Finish, Interior, Layer, Movement, Object, Placed, Texture};
use kinora_shape::{MeshData, Primitive};

/// How one material of a model is shown. With neither components nor a texture it inherits, as any bare object does.
#[derive(Clone, Debug, Default, Content)]
pub struct Look {
    /// The components of the model's own material, which are averaged.
    pub components: Vec<Component>,
    /// The index of refraction of the model's own material.
    pub ior: Option<f32>,
    /// The bumps that a scene has added to the components.
    pub normal: Option<Shared<Normal>>,
    /// The texture that a scene has given in place of the components.
    pub texture: Option<Placed<Texture>>,
    /// The interior that a scene has given in place of the index of refraction.
    pub interior: Option<Placed<Interior>>,
    /// The number of the scene's `material` item that has changed it.
    pub item: Option<usize>,
    is_tinted_by_vertices: bool,
}

/// The look of each material of a model. Two more follow for faces without a material: with colours, and without.
#[derive(Clone, Debug, Content)]
pub struct Looks(pub Vec<Look>);

impl Look {
    fn of(material: &Material, usual: &Finish) -> Self {
        let Material { ior, is_tinted_by_vertices, .. } = *material;
        Self { components: material.components(usual), ior, is_tinted_by_vertices, ..Self::default() }
    }

    /// Returns the light grey of faces that nothing gives a colour.
    pub fn grey(usual: &Finish) -> Self {
        Self::of(&Material::grey(), usual)
    }

    /// Keeps the colours, and takes the bumps of a scene's layer and its finish unless that is the usual one.
    pub fn refinish(&mut self, layer: &Layer, usual: &Finish) {
        self.normal.clone_from(&layer.normal);
        if *layer.finish != *usual {
            self.components.truncate(1);
            self.components.iter_mut().for_each(|component| component.finish = Finish::clone(&layer.finish));
        }
    }

    /// Returns the colour that stands for the component's at a swatch that has one of its own.
    pub fn colour_at(&self, swatch: &Swatch) -> Option<Rgb> {
        let [Component { colour, picture: None, .. }] = &self.components[..] else { return None };
        Some(swatch.colour? * if self.is_tinted_by_vertices { colour.rgb } else { Rgb::ONE })
    }

    /// Returns the texture of the components. `colour` takes the place of theirs, and `to_mesh` moves the bumps.
    pub fn own_texture(&self, colour: Option<Rgb>, to_mesh: Option<DAffine3>) -> Option<Shared<Texture>> {
        let mut normal = self.normal.clone();
        if let Some((normal, to_mesh)) = normal.as_mut().zip(to_mesh) {
            normal.make_mut().transform(&to_mesh);
        }
        let of_component = |component: &Component| {
            let mut layer = Layer { normal: normal.clone(), ..component.layer() };
            layer.pigment.colour.rgb = colour.unwrap_or(layer.pigment.colour.rgb);
            Shared::new(Texture::Layers(vec![layer]))
        };
        let [_, _, ..] = &self.components[..] else { return self.components.first().map(of_component) };
        let map = BlendMap::new(self.components.iter().map(|component| (1.0, of_component(component))).collect());
        Some(Texture::Patterned { pattern: Pattern::new(PatternKind::Average).into(), map }.into())
    }

    fn whole_interior(&self) -> Option<Placed<Interior>> {
        let own = |ior| Shared::new(Interior { ior: Some(ior), ..Interior::default() }).into();
        self.interior.clone().or_else(|| self.ior.map(own))
    }
}

impl Looks {
    /// Returns the model's own looks, which take their ambient and diffuse light from the scene's `usual` finish.
    pub fn of(model: &Model, usual: &Finish) -> Self {
        let own = |material| Look::of(material, usual);
        Self(model.materials.iter().map(own).chain([Look::of(&Material::default(), usual), Look::default()]).collect())
    }

    /// Sets the look of the faces that have neither a material nor a colour.
    pub fn set_bare(&mut self, look: Look) {
        self.0.pop();
        self.0.push(look);
    }

    /// Returns the number of a swatch's look.
    pub fn number(&self, swatch: &Swatch) -> usize {
        swatch.material.unwrap_or(self.0.len() - 1 - usize::from(swatch.colour.is_some()))
    }

    /// Returns the look that a mesh with these swatches takes its interior from. A scene's comes before the model's.
    pub fn filling(&self, swatches: &[Swatch]) -> Option<&Look> {
        let looks = || swatches.iter().map(|swatch| &self.0[self.number(swatch)]);
        looks().find(|look| look.interior.is_some()).or_else(|| looks().find(|look| look.ior.is_some()))
    }
}

/// The textures of all looks, made once so that the pieces share them.
struct Textures<'a> {
    looks: &'a Looks,
    /// Each look's own texture, and the same in white.
    own: Vec<Option<[Shared<Texture>; 2]>>,
}

impl Textures<'_> {
    /// Returns a swatch's texture. `to_mesh` takes one that the scene has given to the space that it is needed in.
    fn of(&self, swatch: &Swatch, to_mesh: Option<DAffine3>) -> Option<Placed<Texture>> {
        let number = self.looks.number(swatch);
        let look = &self.looks.0[number];
        if let Some(mut given) = look.texture.clone() {
            if let Some(to_mesh) = to_mesh {
                given.transform(&to_mesh);
                given.edit();
            }
            return Some(given);
        }
        let [own, white] = self.own[number].as_ref()?;
        Some(match look.colour_at(swatch) {
            colour if look.normal.is_some() => look.own_texture(colour, to_mesh)?.into(),
            Some(colour) => Placed::tinted(white.clone(), colour),
            None => own.clone().into(),
        })
    }

    fn object(&self, piece: &Piece) -> Result<Object> {
        let (Piece { mesh, placement }, mut object) = (piece, piece.bare_object());
        if let Some(look) = self.looks.filling(&mesh.swatches) {
            object.extras_mut().interior = look.whole_interior();
        }
        if let [only] = &mesh.swatches[..] {
            object.texture = self.of(only, None);
            return Ok(object);
        }
        let to_mesh = Some(placement.inverse());
        let textures: Vec<_> = mesh.swatches.iter().map(|swatch| self.of(swatch, to_mesh)).collect();
        let Some(any) = textures.iter().flatten().next().cloned() else { return Ok(object) };
        if textures.iter().any(Option::is_none) {
            let mut data = mesh.data().clone();
            let bare = data.face_textures.as_flattened_mut().iter_mut().filter(|at| textures[**at as usize].is_none());
            bare.for_each(|number| *number = MeshData::NO_TEXTURE);
            object.body = Body::Primitive(Primitive::mesh(data)?);
        }
        let list: Vec<_> = textures.into_iter().map(|texture| texture.unwrap_or_else(|| any.clone())).collect();
        object.extras_mut().part_textures = Some(list.into());
        Ok(object)
    }
}

impl Piece {
    fn bare_object(&self) -> Object {
        let mut object = Object::new(Body::Primitive(self.mesh.primitive.clone()));
        if self.placement != DAffine3::IDENTITY {
            object.transform(&Movement::matrix(self.placement));
        }
        object
    }
}

fn union(children: Vec<Object>) -> Body {
    Body::Csg(Csg { combination: Combination::Union, children }.into())
}

impl Assembly {
    /// Returns the union of the pieces, without textures.
    pub fn bare_object(&self) -> Object {
        let mut object = Object::new(union(self.pieces.iter().map(Piece::bare_object).collect()));
        object.has_bare_model = self.pieces.iter().any(|piece| piece.mesh.swatches.contains(&Swatch::default()));
        object
    }

    /// Returns the body of [`Self::bare_object`] with its textures and interiors.
    pub fn textured_body(&self, looks: &Looks) -> Result<Body> {
        let both = |look: &Look| Some([look.own_texture(None, None)?, look.own_texture(Some(Rgb::ONE), None)?]);
        let textures = Textures { looks, own: looks.0.iter().map(both).collect() };
        self.pieces.iter().map(|piece| textures.object(piece)).collect::<Result<_>>().map(union)
    }
}
