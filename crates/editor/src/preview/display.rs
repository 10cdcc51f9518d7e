//! Ways of showing a scene that are no part of the film: hiding objects, and the solid view.

use super::snapshot::BlockResolver;
use crate::document::BlockId;
use kinora_base::{DVec3, Rgb, Shared};
use kinora_render::Options;
use kinora_scene::{Atmosphere, Body, Combination, Light, Object, Origin, Scene};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The highest of POV-Ray's quality levels that traces no shadow, reflection or refraction.
const SOLID_QUALITY: u8 = 3;
/// The solid view's lights, as directions and strengths. They stay put as the view moves, so that the stage is kept.
const SOLID_LIGHTS: [([f64; 3], f32); 4] =
    [([-0.5, 0.8, -0.6], 0.8), ([0.9, 0.2, -0.4], 0.4), ([0.1, 0.4, 1.0], 0.5), ([-0.5, -0.9, 0.1], 0.3)];
const SOLID_LIGHT_DISTANCE: f64 = 1e6;
/// Parts are hidden only within objects that have at most so many.
const MAX_PARTS: u32 = 50_000;

/// How the viewport shows the scene.
#[derive(Clone, PartialEq)]
pub struct Display {
    /// The values of `image_width` and `image_height`, which stay the same whatever the window's size.
    pub image_size: [u32; 2],
    /// Whether shapes are shown in plain light, with no secondary rays.
    pub is_solid: bool,
    /// The blocks whose objects and cels are left out.
    pub hidden: Arc<FxHashSet<BlockId>>,
}

impl Default for Display {
    fn default() -> Self {
        Self { image_size: [1280, 720], is_solid: false, hidden: Arc::default() }
    }
}

impl Display {
    /// Returns the options that this display renders with.
    pub(super) fn options(&self, options: Options) -> Options {
        if self.is_solid { Options { quality: SOLID_QUALITY, draft: true, ..options } } else { options }
    }

    /// Returns the scene as it is to be shown.
    pub(super) fn apply(&self, scene: &Scene, resolver: &mut BlockResolver) -> Scene {
        let mut scene = scene.clone();
        if !self.hidden.is_empty() {
            let mut is_hidden = |origin| resolver.id(origin).is_some_and(|id| self.hidden.contains(&id));
            for run in &mut scene.objects {
                if let Some(shown) = without_hidden(run, &mut is_hidden) {
                    *run = Shared::new(shown.into_iter().flatten().collect());
                }
            }
            scene.cels.retain(|cel| !cel.recipe.as_ref().is_some_and(|recipe| is_hidden(Origin(recipe.origin))));
        }
        if self.is_solid && !scene.is_flat() {
            make_solid(&mut scene);
        }
        scene
    }
}

/// Returns what is left of each object, or `None` if nothing in them is hidden.
fn without_hidden(objects: &[Object], is_hidden: &mut impl FnMut(Origin) -> bool) -> Option<Vec<Option<Object>>> {
    let mut changes = Vec::new();
    for (number, object) in objects.iter().enumerate() {
        if is_hidden(object.origin) {
            changes.push((number, None));
        } else if let Body::Csg(csg) = &object.body
            && object.count() <= MAX_PARTS
            && let Some(parts) = without_hidden(&csg.children, is_hidden)
        {
            let (has_base, mut csg) = (csg.combination != Combination::Difference || parts[0].is_some(), csg.clone());
            csg.make_mut().children = parts.into_iter().flatten().collect();
            let (is_left, mut rest) = (has_base && !csg.children.is_empty(), object.clone());
            rest.body = Body::Csg(csg);
            changes.push((number, is_left.then_some(rest)));
        }
    }
    (!changes.is_empty()).then(|| {
        let mut shown = Vec::from_iter(objects.iter().cloned().map(Some));
        changes.into_iter().for_each(|(number, object)| shown[number] = object);
        shown
    })
}

fn make_solid(scene: &mut Scene) {
    let is_light = |object: &Object| matches!(object.body, Body::Light(_));
    for run in scene.objects.iter_mut().filter(|run| run.iter().any(is_light)) {
        *run = Shared::new(run.iter().filter(|object| !is_light(object)).cloned().collect());
    }
    let lights = SOLID_LIGHTS.map(|(direction, strength)| {
        let light = Light::point(DVec3::from_array(direction) * SOLID_LIGHT_DISTANCE, Rgb::splat(strength));
        Object::new(Body::Light(light.into()))
    });
    scene.objects.push(Shared::new(lights.into()));
    scene.atmosphere = Atmosphere { background: scene.atmosphere.background, ..Atmosphere::default() };
    (scene.settings.radiosity, scene.settings.photons, scene.settings.subsurface) = (None, None, None);
    scene.camera.blur.aperture = 0.0;
}
