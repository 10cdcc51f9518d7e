//! Direct light where radiosity's rays land among many lights. Hundreds of such hits are averaged, so each traces one
//! shadow ray for a few like lights that lie close together.

use super::{Brdfs, LightSource, Receivers};
use crate::integrator::Wavefront;
use crate::simd::*;
use kinora_base::{Aabb, Column, Rgb, Rgbs, random, vectorized};

/// So many lights in a row may share a shadow ray. Those written together, as in a loop, tend to lie together.
const LIGHTS_PER_RAY: usize = 3;
/// Lights share a ray only where they lie within this share of their distance. Wider apart, too often only some of them
/// are hidden, which makes noise. It is a choice.
const MAX_SPREAD: f64 = 0.5;

/// Lists the lights alone, or if `may_share` in clusters that can share a shadow ray. Those have one colour, since
/// noise in hue would show far more than noise in brightness.
pub(super) fn clusters<'a, 'b>(
    lights: &'a [LightSource<'b>],
    may_share: bool,
) -> impl Iterator<Item = &'a [LightSource<'b>]> {
    let is_like = move |first: &LightSource, second: &LightSource| {
        may_share
            && first.settings.colour == second.settings.colour
            && !first.has_parallel_rays()
            && !second.has_parallel_rays()
    };
    lights.chunk_by(is_like).flat_map(|run| {
        let whole = run.chunks_exact(LIGHTS_PER_RAY);
        whole.clone().chain(whole.remainder().chunks(1))
    })
}

impl Wavefront<'_> {
    /// Adds a cluster of lights to `colours` unshadowed, and takes away an unbiased estimate of what shadows hide. That
    /// is exact where all of them are seen, or none.
    pub(super) fn add_cluster(
        &mut self,
        lights: &[LightSource],
        brdfs: &Brdfs,
        receivers: &mut Receivers,
        colours: &mut Rgbs,
    ) {
        let unshadowed = |light: &LightSource| {
            let mut reflected = Rgbs::zeros(colours.len());
            if light.sample(receivers, None) {
                brdfs.evaluate(light, receivers, 1.0, &mut reflected);
            }
            reflected
        };
        let mut reflected: Vec<Rgbs> = lights.iter().map(unshadowed).collect();
        let chosen = vectorized!(simd => choose(simd, lights, receivers, &mut reflected, colours));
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

/// Adds the lights to `colours`, and returns the lanes that choose each, with a probability in proportion to what it
/// adds. `reflected` becomes what each adds, over that probability. A point that is near the lights chooses them all.
#[simd]
fn choose<S: Simd>(
    simd: S,
    lights: &[LightSource],
    receivers: &Receivers,
    reflected: &mut [Rgbs],
    colours: &mut Rgbs,
) -> Vec<Vec<Lanes>> {
    let (paths, salt) = (receivers.paths, 0x11c4_0000 + lights[0].number);
    let draws = Column::from_fn(
        paths.len(),
        #[inline(always)]
        |hit| random::unit(paths[hit].seed, salt),
    );
    let bounds = Aabb::of_points(lights.iter().map(|light| light.settings.location));
    let (centre, least_distance) = (bounds.centre().as_vec3(), (bounds.size().length() / MAX_SPREAD) as f32);
    let (mut chosen, zero) = (vec![vec![0; draws.groups()]; lights.len()], f32x16::splat(simd, 0.0));
    for block in 0..draws.groups() {
        let (mut added, mut total) = ([Wide3::broadcast(simd, Rgb::ZERO); LIGHTS_PER_RAY], zero);
        for ((added, light), reflected) in added.iter_mut().zip(lights).zip(&*reflected) {
            *added = reflected.load(simd, block) * Wide3::broadcast(simd, light.settings.colour);
            colours.store(block, colours.load(simd, block) + *added);
            total += vector::l1_norm(*added);
        }
        let offset = receivers.rays.origins.load_narrowed(simd, block) - Wide3::broadcast(simd, centre);
        let is_near = offset.dot(offset).simd_lt(least_distance * least_distance);
        let (draw, mut before) = (draws.load(simd, block) * total, zero);
        for ((added, reflected), chosen) in added.into_iter().zip(&mut *reflected).zip(&mut chosen) {
            let weight = vector::l1_norm(added);
            let is_drawn = draw.simd_ge(before) & draw.simd_lt(before + weight);
            chosen[block] = to_lanes(is_drawn | is_near & weight.simd_gt(0.0)) & lanes_within(draws.len(), block);
            reflected.store(block, select(is_near, added, added * (total / weight)));
            before += weight;
        }
    }
    chosen
}
