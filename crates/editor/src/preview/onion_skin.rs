//! Onion skins: one object alone, in other frames.

use super::snapshot::objects;
use kinora_base::Shared;
use kinora_render::Picture;
use kinora_scene::{Body, Object, Scene, Settings};

/// The frames that get a skin, in steps before and after the playhead.
pub(super) const STEPS: [i32; 6] = [-3, 3, -2, 2, -1, 1];

/// A grey picture of one object, which the viewport tints.
pub struct OnionSkin {
    /// How many steps the frame lies after the playhead, which is negative before it.
    pub step: i32,
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Four bytes for each pixel, with premultiplied alpha.
    pub rgba: Vec<u8>,
}

/// Makes a scene of one object, with the camera and lights of another.
pub(super) fn alone(scene: &Scene, object: Object) -> Scene {
    let lights = objects(scene).filter(|other| matches!(&other.body, Body::Light(light) if light.looks_like.is_none()));
    let settings = Settings { radiosity: None, photons: None, subsurface: None, ..scene.settings.clone() };
    let objects = vec![Shared::new(lights.cloned().chain([object]).collect())];
    Scene { objects, settings, camera: scene.camera.clone(), ..Scene::default() }
}

impl OnionSkin {
    pub(super) fn of(picture: &Picture, step: i32) -> Self {
        let mut rgba = vec![0; picture.pixels.len() * 4];
        for (codes, &[red, green, blue, alpha]) in rgba.as_chunks_mut::<4>().0.iter_mut().zip(&picture.pixels) {
            if alpha > 0.0 {
                let grey = (alpha * (130.0 + 125.0 * red.max(green).max(blue).clamp(0.0, 1.0).sqrt())) as u8;
                *codes = [grey, grey, grey, (alpha * 255.0) as u8];
            }
        }
        Self { step, size: [picture.width, picture.height], rgba }
    }
}
