//! Follows light down through each stack of layers: what each layer gets, what it reflects and what is left at the
//! bottom.

use super::{Lobe, LobePacket};
use crate::integrator::{InterfaceKeys, Layers, Wavefront};
use crate::simd::*;
use kinora_base::{BLOCK, Rgb};
use kinora_kernel::shade::{brdf, colour, specular};
use kinora_scene::Reflection;

/// The stacks whose tops are one block of layers, as far down as they have been followed.
#[derive(Clone, Copy, Default)]
pub(super) struct LayerStacks {
    pub transmittance: Block3<f32>,
    /// The stacks that let enough light through to go on.
    pub open: Lanes,
}

impl Wavefront<'_> {
    /// Returns the paths' weights at a block of layers, and the lanes that have not reached the deepest trace level.
    #[inline(always)]
    pub(super) fn path_weights<S: Simd>(&self, simd: S, layers: &Layers, block: usize) -> (f32x16<S>, Lanes) {
        let (mut weights, mut lanes) = ([0.0; BLOCK], 0);
        let (paths, hits) = (&layers.interactions.paths[..], layers.hits_of_block(block));
        for (lane, weight) in weights.iter_mut().enumerate() {
            if let Some(path) = paths.get(hits.map_or(block * BLOCK + lane, |hits| hits[lane] as usize)) {
                (*weight, lanes) = (path.weight, lanes | Lanes::from(path.level < self.config.max_level) << lane);
            }
        }
        (f32x16::load_array(simd, weights), lanes)
    }

    /// Returns the reflections, as yet without directions, and the stacks by block. Returns `None` if all layers are
    /// opaque and matt.
    #[simd]
    pub(super) fn split_light<S: Simd>(
        &self,
        simd: S,
        layers: &mut Layers,
    ) -> Option<(Vec<LobePacket>, Vec<LayerStacks>)> {
        let (materials, config) = (&self.integrator.materials, &self.config);
        let white = Wide3::broadcast(simd, Rgb::ONE);
        let (mut packets, mut stacks) = (Vec::new(), Vec::<LayerStacks>::new());
        for block in 0..layers.block_count() {
            let tops = layers.tops_of_block(block).copied();
            let (mut live, mut above, mut weight) =
                (layers.lanes(block), white, layers.throughputs.x.load(simd, block));
            if let Some(tops) = &tops {
                let (gathered, weights) = stacks_above(&stacks, &layers.throughputs.x, tops);
                (live, above) = (live & gathered.open, gathered.transmittance.load(simd));
                weight = f32x16::load_array(simd, weights);
                let black = Wide3::broadcast(simd, Rgb::ZERO);
                layers.throughputs.store(block, select(to_mask(simd, live), above * weight, black));
            }
            live &= to_lanes(weight.simd_ne(0.0));
            let mut transmittance = above * layers.load_colours(simd, block).transmittance();

            let (mut left, mut reflecting) = (if materials.has_reflection { live } else { 0 }, 0);
            let (mut throughputs, mut maxima, mut exponents) = (white, white.x, white.x);
            while let Some((finish, lanes)) = materials.next_finish(simd, &layers.finishes.blocks()[block], &mut left) {
                let reflection = &finish.reflection;
                if reflection.min == Rgb::ZERO && reflection.max == Rgb::ZERO {
                    continue;
                }
                let (mut reflectance, maximum) = self.reflectance_of(simd, layers, block, lanes, reflection);
                if finish.use_alpha {
                    reflectance = reflectance * layers.load_colours(simd, block).opacity(config.legacy);
                }
                let these = to_mask(simd, lanes);
                (throughputs, maxima) = (select(these, reflectance, throughputs), these.select(maximum, maxima));
                exponents = these.select(f32x16::splat(simd, 1.0 / reflection.exponent), exponents);
                if finish.conserve_energy {
                    transmittance = select(these, transmittance * specular::unreflected(reflectance), transmittance);
                }
                reflecting |= lanes;
            }
            if reflecting != 0 && config.reflection {
                let (parent_weights, may_continue) = self.path_weights(simd, layers, block);
                let weights = parent_weights * colour::transparency(above) * maxima;
                let lanes = reflecting & may_continue & to_lanes(weights.simd_ge(config.adc_bailout));
                if lanes != 0 {
                    if packets.is_empty() {
                        packets.reserve(2 * (layers.block_count() - block));
                    }
                    let (lobe, weights) = (Lobe::Reflected { exponents: exponents.to_array() }, weights.to_array());
                    let throughputs = (throughputs * weight).to_block();
                    packets.push(LobePacket {
                        block,
                        lanes,
                        lobe,
                        directions: Default::default(),
                        throughputs,
                        weights,
                    });
                }
            }

            let open = live & to_lanes(colour::transparency(transmittance).simd_gt(config.adc_bailout));
            if let Some(tops) = &tops {
                store_stacks(&mut stacks, tops, live, &LayerStacks { transmittance: transmittance.to_block(), open });
            } else if open != 0 {
                stacks.resize(layers.block_count(), LayerStacks::default());
                stacks[block] = LayerStacks { transmittance: transmittance.to_block(), open };
            }
        }
        (!packets.is_empty() || !stacks.is_empty()).then_some((packets, stacks))
    }

    /// Returns a block's reflectance, and the factor on the reflected rays' weights.
    #[inline(always)]
    fn reflectance_of<S: Simd>(
        &self,
        simd: S,
        layers: &Layers,
        block: usize,
        mut lanes: Lanes,
        reflection: &Reflection,
    ) -> (Wide3<S>, f32x16<S>) {
        let &Reflection { min, max, fresnel, falloff, metallic, .. } = reflection;
        let (mut reflectance, mut maximum) =
            (Wide3::broadcast(simd, min), f32x16::splat(simd, min.max(max).max_element()));
        if min == max && metallic == 0.0 {
            return (reflectance, maximum);
        }
        let normal = layers.load_normals(simd, block);
        let cosine = -normal.dot(layers.load_directions(simd, block));
        if min != max && fresnel {
            let (keys, mut ratios) = (InterfaceKeys::new(self, layers, block), f32x16::splat(simd, 1.0));
            while let Some((medium_stack, region, group)) = keys.next_group(simd, &mut lanes) {
                let ratio = self.medium_stacks.fresnel_ratio(medium_stack, region);
                ratios = to_mask(simd, group).select(f32x16::splat(simd, ratio), ratios);
            }
            reflectance =
                reflectance + Wide3::broadcast(simd, max - min) * specular::fresnel_dielectric(cosine, ratios);
            maximum = colour::max_channel(reflectance);
        } else if min != max {
            reflectance = reflectance + Wide3::broadcast(simd, max - min) * specular::grazing_weight(cosine, falloff);
        }
        if metallic != 0.0 {
            let tint =
                brdf::metallic_tint(layers.colours.rgb.load(simd, block), brdf::metallic_weight(cosine) * metallic);
            reflectance = reflectance * (tint + Rgb::ONE);
        }
        (reflectance, maximum)
    }
}

/// Returns the state and the weight of the stacks with these tops.
fn stacks_above(stacks: &[LayerStacks], throughputs: &[f32], tops: &[u32; BLOCK]) -> (LayerStacks, [f32; BLOCK]) {
    let (mut above, mut weights) = (LayerStacks::default(), [0.0; BLOCK]);
    for (lane, top) in tops.iter().map(|&top| top as usize).enumerate() {
        if let Some(stacks) = stacks.get(top / BLOCK) {
            above.transmittance.set_lane(lane, stacks.transmittance.lane::<Rgb>(top % BLOCK));
            above.open |= (stacks.open >> (top % BLOCK) & 1) << lane;
            weights[lane] = throughputs[top];
        }
    }
    (above, weights)
}

/// Reverses [`stacks_above`], for some lanes.
fn store_stacks(stacks: &mut [LayerStacks], tops: &[u32; BLOCK], lanes: Lanes, below: &LayerStacks) {
    for lane in each_lane(lanes) {
        let (stacks, top) = (&mut stacks[tops[lane] as usize / BLOCK], tops[lane] as usize % BLOCK);
        stacks.transmittance.set_lane(top, below.transmittance.lane::<Rgb>(lane));
        stacks.open &= !((!below.open >> lane & 1) << top);
    }
}
