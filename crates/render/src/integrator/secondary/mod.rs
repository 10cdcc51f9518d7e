//! Secondary rays: how light is divided at a surface among its layers, its reflections and what lies behind it.
//!
//! Lane code turns each block of layers into packets of rays, and those are then compacted into the next queue.

mod refraction;
mod stacks;

use super::queue::{MAX_DISTANCE, ParentLink, PathState, RayQueue};
use super::{Layers, MediumStack, Wavefront};
use crate::simd::*;
use kinora_base::{BLOCK, DVec3, Rgb, Vec3s, random, vectorized};
use kinora_kernel::shade::spectrum;
use kinora_shape::RayKinds;

/// Rays yet to be traced, and how each counts for its parent.
#[derive(Default)]
pub(super) struct SecondaryRays {
    pub queue: RayQueue,
    pub links: Vec<ParentLink>,
}

/// Rays of one kind that leave a block of layers.
struct LobePacket {
    block: usize,
    lanes: Lanes,
    lobe: Lobe,
    directions: Block3<f64>,
    throughputs: Block3<f32>,
    weights: [f32; BLOCK],
}

enum Lobe {
    Reflected { exponents: [f32; BLOCK] },
    Transmitted(Transmitted),
}

struct Transmitted {
    /// The lanes of total internal reflection.
    total_internal: Lanes,
    /// The lanes that are not bent, which costs no trace level.
    straight: Lanes,
    beyond: [MediumStack; BLOCK],
    transparency: [f32; BLOCK],
    /// The wavelength of this band, if white light is split here.
    wavelength: Option<f32>,
}

impl Wavefront<'_> {
    /// Gives the lower layers their throughputs, and returns the reflected and transmitted rays.
    pub(super) fn spawn_rays(&mut self, layers: &mut Layers) -> SecondaryRays {
        let Some((mut packets, stacks)) = vectorized!(simd => self.split_light(simd, layers)) else {
            return SecondaryRays::default();
        };
        vectorized!(simd => self.aim_rays(simd, layers, &stacks, &mut packets));
        if self.integrator.materials.has_films {
            packets.iter_mut().for_each(|packet| self.apply_thin_films(layers, packet));
        }
        if !layers.is_simple() {
            merge_duplicates(layers, &mut packets);
        }
        enqueue(layers, &packets)
    }

    /// Colours a packet's reflected rays by the iridescence of their layers.
    fn apply_thin_films(&self, layers: &Layers, packet: &mut LobePacket) {
        let reflected = match &packet.lobe {
            Lobe::Reflected { .. } => packet.lanes,
            Lobe::Transmitted(Transmitted { total_internal, wavelength: None, .. }) => packet.lanes & total_internal,
            Lobe::Transmitted(_) => 0,
        };
        let (wavelengths, geometric) = (self.integrator.scene.settings.irid_wavelength, layers.interactions.normals());
        for lane in each_lane(reflected) {
            let layer = packet.block * BLOCK + lane;
            let (film, hit) = (&self.integrator.materials.finish_of(layers, layer).iridescence, layers.hit(layer));
            if film.amount > 0.0 {
                let normal = layers.normals.as_ref().map_or_else(|| geometric.get(hit), |all| all.get(layer));
                let directions = [layers.interactions.directions.get(hit), packet.directions.lane(lane)];
                let cosines = directions.iter().map(|&direction| normal.dot(direction).abs() as f32).sum();
                let noise = layers.film_noise.get(layer).copied().unwrap_or_default();
                let thickness = spectrum::film_thickness(film.thickness, film.turbulence, noise);
                let colour = Rgb::from(spectrum::thin_film(film.amount, thickness, cosines, wavelengths).into_array());
                packet.throughputs.set_lane(lane, packet.throughputs.lane::<Rgb>(lane) * colour);
            }
        }
    }
}

/// Merges the equal rays that a hit's layers and stacks often send. The first of them then counts for all.
fn merge_duplicates(layers: &Layers, packets: &mut [LobePacket]) {
    let mut latest = vec![(usize::MAX, 0); layers.interactions.len()];
    for number in 0..packets.len() {
        let (earlier, [packet, ..]) = packets.split_at_mut(number) else { break };
        for lane in each_lane(packet.lanes) {
            let latest = &mut latest[layers.hit(packet.block * BLOCK + lane)];
            if earlier.get_mut(latest.0).is_some_and(|first| first.merge(latest.1, packet, lane)) {
                packet.lanes &= !(1 << lane);
            } else {
                *latest = (number, lane);
            }
        }
    }
}

fn enqueue(layers: &Layers, packets: &[LobePacket]) -> SecondaryRays {
    let count = packets.iter().map(|packet| packet.lanes.count_ones() as usize).sum();
    let (mut origins, mut directions) = (Vec3s::zeros(count), Vec3s::zeros(count));
    let (mut paths, mut links) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for packet in packets {
        let (mut lanes, mut count) = ([0; BLOCK], 0);
        each_lane(packet.lanes).for_each(|lane| (lanes[count % BLOCK], count) = (lane as u8, count + 1));
        let lanes = &lanes[..count];
        compact(&layers.fetch_vectors(&layers.interactions.points, packet.block), lanes, &mut origins, paths.len());
        compact(&packet.directions, lanes, &mut directions, paths.len());
        packet.push_paths(lanes, layers, &mut paths, &mut links);
    }
    SecondaryRays { queue: RayQueue::new(origins, directions, MAX_DISTANCE, paths), links }
}

/// Copies some lanes of a block into `vectors`, from the slot `first` on.
#[inline(always)]
fn compact(block: &Block3<f64>, lanes: &[u8], vectors: &mut Vec3s, first: usize) {
    for (values, column) in block.as_ref().into_array().into_iter().zip(vectors.as_mut().into_array()) {
        let slots = &mut column[first..first + lanes.len()];
        match <&mut [f64; BLOCK]>::try_from(&mut *slots) {
            Ok(whole) => *whole = *values,
            Err(_) => slots.iter_mut().zip(lanes).for_each(|(slot, &lane)| *slot = values[usize::from(lane) % BLOCK]),
        }
    }
}

impl LobePacket {
    /// Adds a lane of another packet from the same hit to one of this packet's, if they are the same ray. Tells whether
    /// they were.
    #[inline]
    fn merge(&mut self, lane: usize, other: &Self, other_lane: usize) -> bool {
        if self.directions.lane::<DVec3>(lane) != other.directions.lane(other_lane) {
            return false;
        }
        match (&mut self.lobe, &other.lobe) {
            (Lobe::Reflected { exponents }, Lobe::Reflected { exponents: others })
                if exponents[lane] == others[other_lane] => {}
            (Lobe::Transmitted(own), Lobe::Transmitted(others)) if own.wavelength == others.wavelength => {
                own.transparency[lane] += others.transparency[other_lane];
            }
            _ => return false,
        }
        self.weights[lane] = self.weights[lane].max(other.weights[other_lane]);
        self.throughputs.set_lane(lane, self.throughputs.lane::<Rgb>(lane) + other.throughputs.lane::<Rgb>(other_lane));
        true
    }

    fn push_paths(&self, lanes: &[u8], layers: &Layers, paths: &mut Vec<PathState>, links: &mut Vec<ParentLink>) {
        let own_numbers = std::array::from_fn(|lane| (self.block * BLOCK + lane) as u32);
        let hits = layers.hits_of_block(self.block).unwrap_or(&own_numbers);
        let (all_paths, slots) = (&layers.interactions.paths[..], &layers.interactions.slots[..]);
        let lanes = lanes.iter().map(|&lane| usize::from(lane) % BLOCK);
        let parents = lanes.clone().map(|lane| (lane, &all_paths[hits[lane] as usize]));
        let reflected = |parent: &PathState| RayKinds(parent.kinds.0 & !RayKinds::CAMERA.0 | RayKinds::REFLECTION.0);
        let (exponents, transparency, is_reflected) = match &self.lobe {
            Lobe::Reflected { exponents } => {
                paths.extend(parents.map(|(lane, parent)| {
                    let (seed, level) = (random::mix(parent.seed, 1), parent.level + 1);
                    PathState { weight: self.weights[lane], seed, level, kinds: reflected(parent), ..*parent }
                }));
                (exponents, &[0.0; BLOCK], true)
            }
            Lobe::Transmitted(Transmitted { total_internal, straight, beyond, transparency, wavelength }) => {
                paths.extend(parents.map(|(lane, parent)| {
                    let is_total = total_internal >> lane & 1 != 0;
                    let medium_stack = if is_total { parent.medium_stack } else { beyond[lane] };
                    let kinds = if is_total { reflected(parent) } else { parent.kinds };
                    let level = parent.level + (!straight >> lane & 1);
                    let wavelength = wavelength.unwrap_or(parent.wavelength);
                    let seed = random::mix(parent.seed, wavelength.to_bits());
                    PathState { weight: self.weights[lane], medium_stack, seed, wavelength, level, kinds, ..*parent }
                }));
                (&[1.0; BLOCK], transparency, false)
            }
        };
        links.extend(lanes.map(|lane| ParentLink {
            slot: slots[hits[lane] as usize],
            throughput: self.throughputs.lane(lane),
            exponent: exponents[lane],
            transparency: transparency[lane],
            is_reflected,
        }));
    }
}
