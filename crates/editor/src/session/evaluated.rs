//! The values that a block ends up with in the frame, which its text may inherit or work out.

use super::Session;
use crate::document::BlockId;
use crate::preview::{Node, Role, Snapshot};
use crate::rounding::to_places;
use kinora_base::{DVec3, Rgb, math};
use kinora_scene::{Body, Camera, Layer, Object, Placed, Projection, Texture};

/// What a block has made of its properties.
#[derive(Default)]
pub struct Evaluated {
    camera: Option<Camera>,
    layer: Option<Layer>,
    light: Option<Rgb>,
    ior: Option<f32>,
    /// Whether the texture is a pattern of textures, which takes no pigment or finish.
    pub is_patterned: bool,
    /// Whether the colours come from a pattern, an image or a model's file, so that no one colour can be shown.
    pub has_many_colours: bool,
}

/// Finds a node's first object, with the texture that it has or inherits.
fn object_of<'a>(snapshot: &'a Snapshot, node: &Node) -> Option<(&'a Object, Option<&'a Placed<Texture>>)> {
    let is_meant = |object: &&Object| object.origin == node.origin;
    let (object, inherited) = match node.parent.map(|parent| object_of(snapshot, &snapshot.nodes[parent])) {
        None => (snapshot.scene.objects.iter().flat_map(|run| run.iter()).find(is_meant)?, None),
        Some(Some((Object { body: Body::Csg(group), .. }, texture))) => {
            (group.children.iter().find(is_meant)?, texture)
        }
        Some(_) => return None,
    };
    Some((object, object.texture.as_ref().or(inherited)))
}

impl Evaluated {
    /// Looks a block up in the last frame that was evaluated.
    pub fn of(session: &Session, id: BlockId) -> Self {
        let Some((snapshot, node)) = session.snapshot().and_then(|it| Some((it, it.node(id)?))) else {
            return Self::default();
        };
        if node.role == Role::Camera {
            let is_moved = session
                .document
                .find(id)
                .is_some_and(|place| session.document.tree(place.file).transforms(place.block).next().is_some());
            let Camera { location, direction, .. } = snapshot.scene.camera;
            // The camera's own points are from before its transforms.
            let (location, direction) =
                if is_moved { (DVec3::ZERO, DVec3::Z * direction.length()) } else { (location, direction) };
            return Self {
                camera: Some(Camera { location, direction, ..snapshot.scene.camera.clone() }),
                ..Self::default()
            };
        }
        let Some((object, mut texture)) = object_of(snapshot, node) else { return Self::default() };
        // A model's file gives its parts their textures.
        let model = session.properties(id).map(|(_, all)| all).filter(|all| all.spec.name == "model");
        if model.is_some()
            && let Body::Csg(parts) = &object.body
        {
            texture = texture.or_else(|| parts.children.first()?.texture.as_ref());
        }
        let layer = texture.and_then(|texture| texture.clone().edit().top_layer().cloned());
        let is_as_in_file = model.is_some_and(|all| all.written("texture").or(all.written("material")).is_none());
        Self {
            camera: None,
            has_many_colours: is_as_in_file || layer.as_ref().is_some_and(|layer| layer.pigment.uniform().is_none()),
            is_patterned: texture.is_some() && layer.is_none(),
            layer,
            light: if let Body::Light(light) = &object.body { Some(light.colour) } else { None },
            ior: object.extras().interior.as_ref().and_then(|interior| interior.value.ior),
        }
    }

    /// Returns the value of the property at the end of a path, if it is known.
    pub fn numbers(&self, path: &[(&str, usize)]) -> Option<Vec<f64>> {
        let names =
            Vec::from_iter(path.iter().map(|step| step.0).skip_while(|name| matches!(*name, "material" | "texture")));
        let float = |number: f32| vec![f64::from(number)];
        let colour = |rgb: Rgb| if rgb == Rgb::splat(rgb.x) { float(rgb.x) } else { rgb.as_dvec3().to_array().into() };
        let numbers = match names[..] {
            ["colour"] => colour(self.light?),
            ["interior", "ior"] => float(self.ior?),
            ["pigment", "colour"] if !self.has_many_colours => {
                self.layer.as_ref()?.pigment.uniform()?.rgb.as_dvec3().to_array().into()
            }
            ["finish", word] => {
                let finish = &self.layer.as_ref()?.finish;
                match word {
                    "ambient" => colour(finish.ambient),
                    "emission" => colour(finish.emission),
                    "reflection" => colour(finish.reflection.min),
                    "diffuse" => float(finish.diffuse),
                    "brilliance" => float(finish.brilliance),
                    "phong" => float(finish.phong),
                    "phong_size" => float(finish.phong_size),
                    "specular" => float(finish.specular),
                    "roughness" => float(finish.specular_exponent.max(1.0).recip()),
                    "metallic" => float(finish.metallic),
                    _ => return None,
                }
            }
            [word] => camera_numbers(self.camera.as_ref()?, word)?,
            _ => return None,
        };
        Some(to_places(&numbers, 4))
    }
}

/// Returns the value that a camera has for one of its words, if that can be told.
pub(super) fn camera_numbers(camera: &Camera, word: &str) -> Option<Vec<f64>> {
    let target = camera.look_at.unwrap_or(camera.location + camera.direction);
    Some(match (word, &camera.projection) {
        ("location", _) => camera.location.to_array().into(),
        ("look_at" | "focal_point", _) => target.to_array().into(),
        ("aperture", _) => vec![camera.blur.aperture],
        ("angle", Projection::Perspective) => {
            vec![2.0 * math::atan2(camera.right.length() / 2.0, camera.direction.length()).to_degrees()]
        }
        _ => return None,
    })
}
