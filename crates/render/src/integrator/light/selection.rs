//! Direct light where radiosity's rays land among many lights. Hundreds of such hits are averaged, so each traces a
//! shadow ray to only one of every few lights.

use super::{Brdfs, LightSource, Receivers};
use crate::integrator::Wavefront;
use crate::simd::*;
use kinora_base::{Column, Rgb, Rgbs, random, vectorized};

/// So many lights in a row share a shadow ray. Those written together, as in a loop, tend to lie together.
const LIGHTS_PER_RAY: usize = 3;
/// With fewer lights, the further rays that the noise calls for would cost as much as is saved.
pub(super) const MANY_LIGHTS: usize = 2 * LIGHTS_PER_RAY;

impl Wavefront<'_> {
    /// Adds all the lights to `colours` unshadowed, and takes away an unbiased estimate of what shadows hide. That is
    /// exact where nothing is in shadow.
    pub(super) fn add_selected_lights(&mut self, brdfs: &Brdfs, receivers: &mut Receivers, colours: &mut Rgbs) {
        let integrator = self.integrator;
        for lights in integrator.lights.chunks(LIGHTS_PER_RAY).take_while(|_| !integrator.cancel.is_set()) {
            let unshadowed = |light: &LightSource| {
                let mut reflected = Rgbs::zeros(colours.len());
                if light.sample(receivers, None) {
                    brdfs.evaluate(light, receivers, 1.0, &mut reflected);
                }
                reflected
            };
            let mut reflected: Vec<Rgbs> = lights.iter().map(unshadowed).collect();
            let (paths, salt) = (receivers.paths, 0x11c4_0000 + lights[0].number);
            let draws = vectorized!(_ => Column::from_fn(paths.len(), |hit| random::unit(paths[hit].seed, salt)));
            let chosen = vectorized!(simd => choose(simd, lights, &mut reflected, &draws, colours));
            for ((light, weighted), wanted) in lights.iter().zip(&reflected).zip(&chosen) {
                if light.can_be_blocked() && wanted.iter().any(|&lanes| lanes != 0) {
                    light.sample(receivers, None);
                    let transmittance = self.trace_point_shadows(light, receivers, wanted);
                    vectorized!(simd => for (block, &lanes) in wanted.iter().enumerate() {
                        let (before, weighted) = (colours.load(simd, block), weighted.load(simd, block));
                        let after = before + (weighted * transmittance.load(simd, block) - weighted);
                        colours.store(block, select(to_mask(simd, lanes), after, before));
                    });
                }
            }
        }
    }
}

/// Adds the lights to `colours`, and returns the lanes that choose each, with a probability in proportion to what it
/// adds. `reflected` becomes what each adds, over that probability.
#[simd]
fn choose<S: Simd>(
    simd: S,
    lights: &[LightSource],
    reflected: &mut [Rgbs],
    draws: &Column<f32>,
    colours: &mut Rgbs,
) -> Vec<Vec<Lanes>> {
    let (mut chosen, zero) = (vec![vec![0; draws.groups()]; lights.len()], f32x16::splat(simd, 0.0));
    for block in 0..draws.groups() {
        let (mut added, mut total) = ([Wide3::broadcast(simd, Rgb::ZERO); LIGHTS_PER_RAY], zero);
        for ((added, light), reflected) in added.iter_mut().zip(lights).zip(&*reflected) {
            *added = reflected.load(simd, block) * Wide3::broadcast(simd, light.settings.colour);
            colours.store(block, colours.load(simd, block) + *added);
            total += vector::l1_norm(*added);
        }
        let (draw, mut before) = (draws.load(simd, block) * total, zero);
        for ((added, reflected), chosen) in added.into_iter().zip(&mut *reflected).zip(&mut chosen) {
            let weight = vector::l1_norm(added);
            chosen[block] =
                to_lanes(draw.simd_ge(before) & draw.simd_lt(before + weight)) & lanes_within(draws.len(), block);
            reflected.store(block, added * (total / weight));
            before += weight;
        }
    }
    chosen
}
