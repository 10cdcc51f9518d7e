//! The directions of secondary rays: mirrored, refracted, split into bands or totally reflected.

use super::stacks::LayerStacks;
use super::{Lobe, LobePacket, Transmitted};
use crate::integrator::dispersion::{dispersion, ior};
use crate::integrator::medium_stack::{InterfaceKeys, MediumStack, fade};
use crate::integrator::{Layers, Wavefront};
use crate::simd::*;
use kinora_base::{BLOCK, Rgb, Triple};
use kinora_kernel::shade::{colour, spectrum, specular};
use kinora_scene::{Interior, caps};
use smallvec::SmallVec;

/// The rays and the normals at a block of layers.
struct Incidence {
    directions: Block3<f64>,
    geometric_normals: Block3<f64>,
    /// The shading normals, if any layer has bumps.
    normals: Option<Block3<f64>>,
}

impl Incidence {
    #[inline(always)]
    fn new(layers: &Layers, block: usize) -> Self {
        Self {
            directions: layers.fetch_vectors(&layers.interactions.directions, block),
            geometric_normals: layers.fetch_vectors(layers.interactions.normals(), block),
            normals: layers.normals.as_ref().map(|all| all.as_ref().map(|column| column.blocks()[block])),
        }
    }
}

impl Wavefront<'_> {
    /// Gives directions to the reflections in `packets`, and adds packets for the light that passes the `stacks`.
    #[simd]
    pub(super) fn aim_rays<S: Simd>(
        &mut self,
        simd: S,
        layers: &Layers,
        stacks: &[LayerStacks],
        packets: &mut Vec<LobePacket>,
    ) {
        let (reflections, mut total_internal) = (packets.len(), Vec::new());
        for (block, stacks) in stacks.iter().enumerate() {
            if stacks.open != 0 && self.config.refraction {
                let lanes = self.transmit(simd, layers, block, stacks, packets);
                if lanes != 0 {
                    total_internal.resize(layers.block_count(), 0);
                    total_internal[block] = lanes;
                }
            }
        }
        for packet in &mut packets[..reflections] {
            if !total_internal.is_empty() {
                packet.lanes &= !replaced_lanes(layers, packet.block, &total_internal);
            }
            reflect(simd, &Incidence::new(layers, packet.block), Lanes::MAX, &mut packet.directions);
        }
    }

    /// Adds the packets that pass one block of stacks, and returns the lanes that are totally reflected.
    #[inline(always)]
    fn transmit<S: Simd>(
        &mut self,
        simd: S,
        layers: &Layers,
        block: usize,
        stacks: &LayerStacks,
        packets: &mut Vec<LobePacket>,
    ) -> Lanes {
        let transmittance = stacks.transmittance.load(simd);
        let (parent_weights, may_continue) = self.path_weights(simd, layers, block);
        let mut lanes = stacks.open & may_continue;
        if lanes == 0 {
            return 0;
        }
        let weights = parent_weights * colour::max_channel(vector::abs(transmittance));
        let (strong, weights) = (to_lanes(weights.simd_ge(self.config.adc_bailout)), weights.to_array());

        let (keys, mut left) = (InterfaceKeys::new(self, layers, block), lanes);
        let mut throughput = Triple::splat(layers.throughputs.x.load(simd, block));
        let (mut ratios, mut beyond, mut straight) = ([1.0; BLOCK], [MediumStack::EMPTY; BLOCK], 0);
        let mut splits: SmallVec<[(Lanes, [&Interior; 2], u32); 2]> = SmallVec::new();
        while let Some((medium_stack, region, group)) = keys.next_group(simd, &mut left) {
            let interface = self.medium_stacks.interface(medium_stack, region);
            let [before, behind] = interface.sides;
            let mut factor = Wide3::broadcast(simd, Rgb::splat(interface.own.refraction));
            if interface.fades() {
                factor = factor * fade(simd, interface.own, &layers.fetch(&layers.interactions.hits.distances, block));
            }
            throughput = select(to_mask(simd, group), throughput * factor, throughput);
            let ratio = ior(before, 0.0) / ior(behind, 0.0);
            for lane in 0..BLOCK {
                let in_group = group >> lane & 1 != 0;
                ratios[lane] = if in_group { ratio } else { ratios[lane] };
                beyond[lane] = if in_group { interface.beyond } else { beyond[lane] };
            }
            let disperses = dispersion(before) != dispersion(behind);
            if !disperses && ratio == 1.0 {
                straight |= group;
            } else if disperses {
                let mut white = 0;
                for lane in each_lane(group) {
                    let wavelength = layers.interactions.paths[layers.hit(block * BLOCK + lane)].wavelength;
                    ratios[lane] = ior(before, wavelength) / ior(behind, wavelength);
                    white |= Lanes::from(wavelength == 0.0) << lane;
                }
                let count = if dispersion(behind) == 1.0 { before } else { behind }.dispersion_samples;
                if white != 0 && count > 1 {
                    splits.push((white & strong, interface.sides, count.min(caps::DISPERSION_SAMPLES)));
                    lanes &= !white;
                }
            }
        }

        let incidence = Incidence::new(layers, block);
        for (lanes, [before, behind], count) in splits {
            for (wavelength, colour) in (0..count).map(|band| spectrum::band(band as f32, count as f32)) {
                let ratios = [ior(before, wavelength) / ior(behind, wavelength); BLOCK];
                let (directions, total_internal) = refract(simd, &incidence, &ratios, lanes);
                let (transparency, wavelength) = ([0.0; BLOCK], Some(wavelength));
                let lobe =
                    Lobe::Transmitted(Transmitted { total_internal, straight: 0, beyond, transparency, wavelength });
                let throughputs = (transmittance * throughput * vector::splat(transmittance.x, colour)).to_block();
                packets.push(LobePacket { block, lanes, lobe, directions, throughputs, weights });
            }
        }
        let (directions, total_internal) = refract(simd, &incidence, &ratios, lanes & !straight);
        let throughputs = select(to_mask(simd, total_internal), throughput, transmittance * throughput).to_block();
        let transparency = colour::grey(throughput) * colour::transparency(transmittance);
        let transparency = or_zero(to_mask(simd, !total_internal), transparency).to_array();
        let lobe = Lobe::Transmitted(Transmitted { total_internal, straight, beyond, transparency, wavelength: None });
        if packets.is_empty() {
            packets.reserve(layers.block_count() - block);
        }
        packets.push(LobePacket { block, lanes: lanes & strong, lobe, directions, throughputs, weights });
        total_internal
    }
}

/// Returns the layers of a block whose reflection gives way to a total one. They are those with the normal of their
/// stack's top.
fn replaced_lanes(layers: &Layers, block: usize, total_internal: &[Lanes]) -> Lanes {
    let Some(tops) = layers.tops_of_block(block) else { return total_internal[block] };
    let is_replaced = |&lane: &usize| {
        let (layer, top) = (block * BLOCK + lane, tops[lane] as usize);
        total_internal[top / BLOCK] >> (top % BLOCK) & 1 != 0
            && layers.normals.as_ref().is_none_or(|normals| normals.get(layer) == normals.get(top))
    };
    (0..BLOCK).filter(is_replaced).fold(0, |lanes, lane| lanes | 1 << lane)
}

/// Returns the directions with some lanes refracted, and those of them that are totally reflected instead.
#[simd]
fn refract<S: Simd>(simd: S, incidence: &Incidence, ratios: &[f64; BLOCK], lanes: Lanes) -> (Block3<f64>, Lanes) {
    let (mut onward, mut total_internal) = (incidence.directions, 0);
    for half in halves(simd, lanes) {
        let direction = half.load_vectors(&incidence.directions);
        let normal = half.load_vectors(incidence.normals.as_ref().unwrap_or(&incidence.geometric_normals));
        let (refracted, is_total) = specular::refract(direction, normal, half.load(ratios));
        half.store_vectors(&mut onward, select(half.mask(lanes), refracted, direction));
        total_internal |= half.lanes(is_total) & lanes;
    }
    if total_internal != 0 {
        reflect(simd, incidence, total_internal, &mut onward);
    }
    (onward, total_internal)
}

/// Reflects some lanes into `onward`.
#[simd]
fn reflect<S: Simd>(simd: S, incidence: &Incidence, lanes: Lanes, onward: &mut Block3<f64>) {
    for half in Half::both(simd) {
        let (direction, geometric) = (half.load_vectors(&incidence.directions), &incidence.geometric_normals);
        let normal = half.load_vectors(incidence.normals.as_ref().unwrap_or(geometric));
        let mirrored = specular::reflect_above(direction, normal, half.load_vectors(geometric));
        half.store_vectors(onward, select(half.mask(lanes), mirrored, half.load_vectors(onward)));
    }
}
