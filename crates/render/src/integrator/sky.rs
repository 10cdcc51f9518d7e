//! Escaped rays, which hit nothing and so see the sky sphere and the background behind it.

use super::layers::layer_transmittance;
use super::{RayQueue, Wavefront};
use kinora_base::{Rgb, Rgbft, Rgbs, Vec3s};
use kinora_field::{Colours, TextureContext};
use kinora_kernel::shade::colour::transparency;
use kinora_scene::Scene;

impl Wavefront<'_> {
    /// Gives the rays in `slots`, which hit nothing, the colour and transparency of the sky.
    pub fn handle_escaped_rays(&self, queue: &RayQueue, slots: &[u32], colours: &mut Rgbs, transparency: &mut [f32]) {
        let (scene, alpha) = (self.integrator.scene, self.integrator.alpha);
        let (mut layers, mut emission) = (Vec::new(), Rgb::ONE);
        if let Some(sky) = &scene.atmosphere.sky_sphere {
            let to_sky = sky.to_world.inverse();
            let direction = |index: usize| queue.rays.directions.get(slots[index] as usize);
            let points = Vec3s::from_fn(slots.len(), |index| to_sky.transform_point3(direction(index)));
            let context = TextureContext::in_space(scene.settings.noise, &points);
            layers.extend(sky.pigments.iter().rev().map(|pigment| pigment.colours(context)));
            emission = sky.emission;
        }
        let radiance = |index: usize, sees_through: bool| {
            if sees_through && self.integrator.hides_sky {
                return (Rgb::ZERO, 1.0);
            }
            composite(scene, layers.iter().map(|layer: &Colours| layer.get(index)), emission, alpha, sees_through)
        };
        let mut colours = colours.slices_mut();
        let sees_through = |slot: u32| alpha && queue.paths[slot as usize].is_direct();
        let mut draw = |slot: u32, (colour, clear): (Rgb, f32)| {
            colours.set(slot as usize, colour);
            transparency[slot as usize] = clear;
        };
        if layers.is_empty() {
            let even = [radiance(0, false), radiance(0, true)];
            slots.iter().for_each(|&slot| draw(slot, even[usize::from(sees_through(slot))]));
        } else {
            slots.iter().enumerate().for_each(|(index, &slot)| draw(slot, radiance(index, sees_through(slot))));
        }
    }
}

/// Returns the pixel that a camera ray gives if it meets nothing but the background.
pub(crate) fn background_pixel(scene: &Scene, alpha: bool) -> [f32; 4] {
    let (colour, clear) = composite(scene, std::iter::empty(), Rgb::ONE, alpha, alpha);
    colour.extend(1.0 - clear).into()
}

/// Returns the colour and transparency of the sky's layers, given from the top down, over the background.
#[inline]
fn composite(
    scene: &Scene,
    layers: impl Iterator<Item = Rgbft>,
    emission: Rgb,
    alpha: bool,
    sees_through: bool,
) -> (Rgb, f32) {
    let background = scene.atmosphere.background.unwrap_or(Rgbft { transmit: alpha.into(), ..Rgbft::BLACK });
    if scene.settings.is_legacy() {
        return if sees_through { (Rgb::ZERO, 1.0) } else { (legacy_sky(layers, emission, background.rgb), 0.0) };
    }
    let (mut colour, mut transmittance) = (Rgb::ZERO, Rgb::ONE);
    for layer in layers {
        colour += transmittance * layer.rgb * opacity(layer);
        transmittance *= layer_transmittance(layer);
    }
    let (covered, clear) = match (alpha, sees_through) {
        (false, _) => (1.0 - background.transmit, 0.0),
        (true, false) => (1.0, 0.0),
        (true, true) => (opacity(background), transparency((transmittance * layer_transmittance(background)).into())),
    };
    (colour * emission + transmittance * background.rgb * covered, clear)
}

/// Returns the colour of the sky's layers over the background, as POV-Ray composited them before version 3.7.
#[inline]
fn legacy_sky(layers: impl Iterator<Item = Rgbft>, emission: Rgb, background: Rgb) -> Rgb {
    let (mut colour, mut transmittance) = (Rgb::ZERO, 1.0);
    let mut product: Option<Rgbft> = None;
    for layer in layers {
        colour += transmittance * opacity(layer) * layer.rgb;
        let so_far = product.map_or(layer, |above| Rgbft {
            rgb: above.rgb * layer.rgb,
            filter: above.filter * layer.filter,
            transmit: above.transmit * layer.transmit,
        });
        (transmittance, product) = (so_far.filter.abs() + so_far.transmit.abs(), Some(so_far));
    }
    colour * emission + background * product.map_or(Rgb::ONE, layer_transmittance)
}

/// Returns the opacity of a layer of the sky. It rounds differently from that of a surface's layer.
fn opacity(layer: Rgbft) -> f32 {
    1.0 - layer.filter - layer.transmit
}
