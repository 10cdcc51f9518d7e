//! What rays see when they hit nothing: the sky sphere, and the background behind it.

use super::Walk;
use super::batch::Batch;
use super::sheets::transmission;
use kinora_base::{Column, Rgb, Rgbft, Rgbs, Vec3s, grey};
use kinora_field::{Colours, TextureContext};
use kinora_scene::Scene;

impl Walk<'_> {
    pub(super) fn draw_sky(&self, batch: &Batch, slots: &[u32], colours: &mut Rgbs, transparency: &mut Column<f32>) {
        let (scene, alpha) = (self.tracer.scene, self.tracer.alpha);
        let (mut layers, mut emission) = (Vec::new(), Rgb::ONE);
        if let Some(sky) = &scene.atmosphere.sky_sphere {
            let to_sky = sky.to_world.inverse();
            let direction = |index: usize| batch.rays.directions.get(slots[index] as usize);
            let points = Vec3s::from_fn(slots.len(), |index| to_sky.transform_point3(direction(index)));
            let context = TextureContext::in_space(scene.settings.noise, &points);
            (layers, emission) =
                (sky.pigments.iter().rev().map(|pigment| pigment.colours(context)).collect(), sky.emission);
        }
        let look = |index: usize, sees_through: bool| {
            if sees_through && self.tracer.hides_sky {
                return (Rgb::ZERO, 1.0);
            }
            behind_all(scene, layers.iter().map(|layer: &Colours| layer.get(index)), emission, alpha, sees_through)
        };
        let (mut colours, transparency) = (colours.slices_mut(), &mut transparency[..]);
        let sees_through = |slot: u32| alpha && batch.paths[slot as usize].is_direct();
        let mut draw = |slot: u32, (colour, clear): (Rgb, f32)| {
            colours.set(slot as usize, colour);
            transparency[slot as usize] = clear;
        };
        if layers.is_empty() {
            let even = [look(0, false), look(0, true)];
            slots.iter().for_each(|&slot| draw(slot, even[usize::from(sees_through(slot))]));
        } else {
            slots.iter().enumerate().for_each(|(index, &slot)| draw(slot, look(index, sees_through(slot))));
        }
    }
}

/// The pixel that a camera ray gives if it meets nothing but the background.
pub(crate) fn plain_sky(scene: &Scene, alpha: bool) -> [f32; 4] {
    let (colour, clear) = behind_all(scene, std::iter::empty(), Rgb::ONE, alpha, alpha);
    colour.extend(1.0 - clear).into()
}

/// The colour and transparency of the sky's layers, given from the top down, over the background.
#[inline]
fn behind_all(
    scene: &Scene,
    layers: impl Iterator<Item = Rgbft>,
    emission: Rgb,
    alpha: bool,
    sees_through: bool,
) -> (Rgb, f32) {
    let background = scene.atmosphere.background.unwrap_or(Rgbft { transmit: alpha.into(), ..Rgbft::BLACK });
    match scene.settings.is_legacy() {
        true if sees_through => (Rgb::ZERO, 1.0),
        true => (legacy_sky(layers, emission, background.rgb), 0.0),
        false => sky(layers, emission, background, alpha, sees_through),
    }
}

#[inline]
fn sky(
    layers: impl Iterator<Item = Rgbft>,
    emission: Rgb,
    background: Rgbft,
    alpha: bool,
    sees_through: bool,
) -> (Rgb, f32) {
    let (mut colour, mut passing) = (Rgb::ZERO, Rgb::ONE);
    for layer in layers {
        colour += passing * layer.rgb * (1.0 - layer.filter - layer.transmit);
        passing *= transmission(layer);
    }
    let (opacity, clear) = match (alpha, sees_through) {
        (false, _) => (1.0 - background.transmit, 0.0),
        (true, false) => (1.0, 0.0),
        (true, true) => {
            let clear = grey(passing * transmission(background)).abs().min(1.0);
            (1.0 - background.filter - background.transmit, clear)
        }
    };
    (colour * emission + passing * background.rgb * opacity, clear)
}

#[inline]
fn legacy_sky(layers: impl Iterator<Item = Rgbft>, emission: Rgb, background: Rgb) -> Rgb {
    let (mut colour, mut passing) = (Rgb::ZERO, 1.0);
    let mut product: Option<Rgbft> = None;
    for layer in layers {
        colour += passing * (1.0 - layer.filter - layer.transmit) * layer.rgb;
        let so_far = product.map_or(layer, |above| Rgbft {
            rgb: above.rgb * layer.rgb,
            filter: above.filter * layer.filter,
            transmit: above.transmit * layer.transmit,
        });
        (passing, product) = (so_far.filter.abs() + so_far.transmit.abs(), Some(so_far));
    }
    colour * emission + background * product.map_or(Rgb::ONE, transmission)
}
