//! Evaluates the finishes' BRDFs. All layers of a batch go through in lanes, each block once for each finish in it.

use super::{LightSource, Receivers};
use crate::integrator::{Config, Integrator, Layers};
use crate::simd::*;
use kinora_base::{BLOCK, Rgb, Rgbs, Triple, random, vectorized};
use kinora_kernel::shade::{brdf, spectrum, specular};
use kinora_scene::Iridescence;

/// A light must stand this far above the horizon, which is more than single precision can be wrong by.
const HORIZON: f32 = 2e-7;

/// The layers of a batch, with what every light needs of them worked out once.
pub(in crate::integrator) struct Brdfs<'a> {
    integrator: &'a Integrator<'a>,
    layers: &'a Layers<'a>,
    highlights: bool,
    subsurface: bool,
    blocks: Vec<LayerBlock>,
}

struct LayerBlock {
    normals: Block3<f32>,
    /// The directions of the rays.
    directions: Block3<f32>,
    opacity: [f32; BLOCK],
    /// The layers that can be seen.
    live: Lanes,
    two_sided: Lanes,
}

impl<'a> Brdfs<'a> {
    /// Prepares the layers for lighting. Also returns each hit's colour by ambient light and emission.
    pub fn new(integrator: &'a Integrator, config: &Config, layers: &'a Layers) -> (Self, Rgbs) {
        let Config { highlights, subsurface, .. } = *config;
        let mut brdfs = Self { integrator, layers, highlights, subsurface, blocks: Vec::new() };
        let emitted = vectorized!(simd => prepare(simd, &mut brdfs, config));
        (brdfs, emitted)
    }

    /// Adds to `reflected` each hit's colour under a light, were that white and unshadowed, times `weight`.
    pub fn evaluate(&self, light: &LightSource, receivers: &Receivers, weight: f32, reflected: &mut Rgbs) {
        vectorized!(simd => evaluate_blocks(simd, self, light, receivers, weight, reflected));
    }

    /// Adds the colours in some lanes of a block of layers to those of their hits.
    #[inline(always)]
    fn accumulate<S: Simd>(&self, simd: S, colour: Wide3<S>, block: usize, lanes: Lanes, totals: &mut Rgbs) {
        if let Some(hits) = self.layers.hits_of_block(block) {
            return add_at(totals, hits, &colour.to_block(), lanes);
        }
        let before = totals.load(simd, block);
        totals.store(block, select(to_mask(simd, lanes), before + colour, before));
    }
}

fn add_at(totals: &mut Rgbs, hits: &[u32; BLOCK], colours: &Block3<f32>, lanes: Lanes) {
    for (totals, values) in totals.as_mut().into_array().into_iter().zip(colours.as_ref().into_array()) {
        let totals: &mut [f32] = totals;
        each_lane(lanes).for_each(|lane| totals[hits[lane] as usize] += values[lane]);
    }
}

#[simd]
fn prepare<S: Simd>(simd: S, brdfs: &mut Brdfs, config: &Config) -> Rgbs {
    let &mut Brdfs { integrator, layers, .. } = brdfs;
    let mut totals = Rgbs::zeros(layers.interactions.len());
    brdfs.blocks.reserve_exact(layers.throughputs.groups());
    for block in 0..layers.throughputs.groups() {
        let (colour, weight) = (layers.colours.rgb.load(simd, block), layers.throughputs.load(simd, block));
        let opacity = layers.load_colours(simd, block).opacity(config.legacy);
        let finishes = &layers.finishes.blocks()[block];
        let normal = layers.load_normals(simd, block);
        let direction = layers.load_directions(simd, block);
        let live = to_lanes(vector::l1_norm(weight).simd_gt(0.0)) & layers.lanes(block);

        let (mut emitted, mut left) = (Wide3::broadcast(simd, Rgb::ZERO), live);
        while let Some((finish, lanes)) = integrator.materials.next_finish(simd, finishes, &mut left) {
            let mut own = Wide3::broadcast(simd, finish.ambient * config.ambient_light + finish.emission);
            if finish.fresnel != 0.0 {
                own = own * (1.0 - reflectances(simd, brdfs, block, normal.dot(direction), lanes) * finish.fresnel);
            }
            emitted = select(to_mask(simd, lanes), own, emitted);
        }
        brdfs.accumulate(simd, (emitted * colour * weight) * opacity, block, live, &mut totals);

        let mut two_sided = 0;
        if integrator.has_two_sided_surfaces {
            for lane in each_lane(live) {
                let leaf = layers.leaf(block * BLOCK + lane);
                two_sided |= Lanes::from(integrator.stage.attributes_of(leaf).double_illuminate) << lane;
            }
        }
        let (normals, directions) = (normal.to_block(), direction.to_block());
        brdfs.blocks.push(LayerBlock { normals, directions, opacity: opacity.to_array(), live, two_sided });
    }
    totals
}

#[simd]
fn evaluate_blocks<S: Simd>(
    simd: S,
    brdfs: &Brdfs,
    light: &LightSource,
    receivers: &Receivers,
    light_share: f32,
    reflected: &mut Rgbs,
) {
    let (layers, materials) = (brdfs.layers, &brdfs.integrator.materials);
    let highlights = brdfs.highlights && !light.is_shadowless();
    for (block, prepared) in brdfs.blocks.iter().enumerate() {
        let falloff = f32x16::load_array(simd, layers.fetch(&receivers.falloffs, block)) * light_share;
        let mut left = prepared.live & to_lanes(falloff.simd_gt(0.0));
        if left == 0 {
            continue;
        }
        let to_light = layers.fetch_narrowed(simd, &receivers.rays.directions, block);
        let (normal, direction) = (prepared.normals.load(simd), prepared.directions.load(simd));
        let (cosine, colour) = (normal.dot(to_light), layers.colours.rgb.load(simd, block));
        let front = to_lanes(cosine.simd_ge(HORIZON)) | prepared.two_sided;

        let (mut total, mut lit) = (Wide3::broadcast(simd, Rgb::ZERO), 0);
        while let Some((finish, mut lanes)) = materials.next_finish(simd, &layers.finishes.blocks()[block], &mut left) {
            if finish.diffuse_back == 0.0 {
                lanes &= front;
            }
            if lanes == 0 {
                continue;
            }
            let has_subsurface = brdfs.subsurface && finish.subsurface.is_some();
            let [on_front, on_back] = if has_subsurface { [0.0; 2] } else { [finish.diffuse, finish.diffuse_back] };
            let amount = to_mask(simd, front).select(f32x16::splat(simd, on_front), f32x16::splat(simd, on_back));
            let opacity = f32x16::load_array_ref(simd, &prepared.opacity);
            let mut diffuse = brdf::diffuse(opacity * amount, cosine, finish.brilliance);
            if finish.fresnel != 0.0 {
                for cosine in [cosine, normal.dot(direction)] {
                    diffuse *= 1.0 - reflectances(simd, brdfs, block, cosine, lanes) * finish.fresnel;
                }
            }
            if finish.crand > 0.0 {
                diffuse -= f32x16::load_array(simd, grain(brdfs, light, block)) * finish.crand;
            }
            let mut value = colour * or_zero(amount.simd_gt(0.0), diffuse);
            if highlights && (finish.phong > 0.0 || finish.specular > 0.0) {
                let (vectors, facing) = ([direction, normal, to_light], to_mask(simd, lanes & front));
                let mut highlight = f32x16::splat(simd, 0.0);
                if finish.phong > 0.0 {
                    highlight += brdf::phong(vectors, finish.phong_size, facing) * finish.phong;
                }
                if finish.specular > 0.0 {
                    highlight += brdf::blinn(vectors, finish.specular_exponent, facing) * finish.specular;
                }
                if finish.fresnel != 0.0 {
                    let to_halfway = brdf::half_angle_cosine(direction, to_light);
                    highlight *= reflectances(simd, brdfs, block, to_halfway, lanes) * finish.fresnel;
                }
                if finish.use_alpha {
                    highlight *= opacity;
                }
                value = value + Triple::splat(highlight);
                if finish.metallic != 0.0 && highlight.simd_gt(0.0).any_true() {
                    let amount = highlight * brdf::metallic_weight(cosine) * finish.metallic;
                    value = value + brdf::metallic_tint(colour, amount);
                }
            }
            if finish.iridescence.amount > 0.0 {
                let cosines = cosine.abs() + normal.dot(direction).abs();
                value = value * film_colours(simd, brdfs, &finish.iridescence, block, cosines);
            }
            (total, lit) = (select(to_mask(simd, lanes), value, total), lit | lanes);
        }
        if lit != 0 {
            brdfs.accumulate(simd, (total * layers.throughputs.load(simd, block)) * falloff, block, lit, reflected);
        }
    }
}

/// Returns the share of light that each layer's object, in air, reflects at these cosines.
#[simd]
fn reflectances<S: Simd>(simd: S, brdfs: &Brdfs, block: usize, cosines: f32x16<S>, lanes: Lanes) -> f32x16<S> {
    let mut iors = [1.0; BLOCK];
    for lane in each_lane(lanes) {
        iors[lane] = brdfs.integrator.interior_of(brdfs.layers.leaf(block * BLOCK + lane)).ior.unwrap_or(1.0);
    }
    specular::fresnel_dielectric(cosines.abs(), f32x16::load_array(simd, iors))
}

/// Returns the random numbers of `crand`.
fn grain(brdfs: &Brdfs, light: &LightSource, block: usize) -> [f32; BLOCK] {
    std::array::from_fn(|lane| {
        let path = brdfs.layers.interactions.paths.get(brdfs.layers.hit(block * BLOCK + lane));
        path.map_or(0.0, |path| random::unit(path.seed, 0xc4a0_0000 + light.number))
    })
}

/// Returns the factor of a thin film on a block of layers.
#[simd]
fn film_colours<S: Simd>(simd: S, brdfs: &Brdfs, film: &Iridescence, block: usize, cosines: f32x16<S>) -> Wide3<S> {
    let noise = brdfs.layers.film_noise.blocks().get(block).copied().unwrap_or_default();
    let thickness = spectrum::film_thickness(film.thickness, film.turbulence, f32x16::load_array(simd, noise));
    spectrum::thin_film(film.amount, thickness, cosines, brdfs.integrator.scene.settings.irid_wavelength)
}
