//! Soft shadows. A light's grid is refined in rounds, and a packet holds the rays of sixteen neighbouring points to one
//! point on the light. Where the points lie far apart, as they do among curved mirrors, it holds those of one point.

use super::shadow::{bounds_of, rays_from};
use super::{LightSource, Receivers};
use crate::integrator::Wavefront;
use crate::simd::*;
use kinora_base::{Aabb, BLOCK, Column, DVec3, Rgb, Rgbs, Triple, Vec3s, random, vectorized};
use kinora_kernel::shade::lights;
use kinora_scene::{AreaLight, caps};
use kinora_shape::Rays;

/// A cell is split where two of its corners differ by more than this in colour. The limit is POV-Ray's.
const CONTRAST: f32 = 0.1;
/// The most packets of shadow rays that are traced as one batch.
const PACKETS_AT_ONCE: usize = 64;
/// Shadows are taken to fall from this share of a receiver's distance to the camera, to judge which rays stay together.
/// It is a guess at a usual scene, and affects only speed.
const OCCLUDER_DISTANCE: f64 = 0.15;
/// A side reaches half its length from the centre, and a little more where a circular light's points are nudged.
const REACH: f64 = 0.502;
/// Blocks of receivers are taken together until their grids have about this many points, which bounds the memory.
const NODES_AT_ONCE: usize = 4096;

pub(in crate::integrator) struct AreaGrid {
    centre: DVec3,
    axes: [DVec3; 2],
    counts: [u32; 2],
    /// How many times the grid is halved whatever is seen.
    least_depth: u32,
    jitter: bool,
    circular: bool,
    orient: bool,
    pub illumination: bool,
    /// A box around every point that a ray can be aimed at.
    bounds: Aabb,
}

/// An area light and its grid.
type GridLight<'a> = (&'a LightSource<'a>, &'a AreaGrid);

/// The light's two sides as each receiver sees them.
pub(super) struct Axes {
    count: usize,
    oriented: Option<[Vec3s; 2]>,
}

/// A rectangle of the grid, for some lanes of a block of receivers.
#[derive(Clone, Copy)]
struct Cell {
    block: u32,
    /// Where the block's nodes start in [`Samples::numbers`].
    first_node: u32,
    lanes: Lanes,
    /// The first and last grid line along each side.
    ranges: [[u32; 2]; 2],
    weight: f32,
}

/// The rays from a block of receivers to one point of the grid.
struct Sample {
    block: u32,
    node: [u32; 2],
    known: Lanes,
    requested: Lanes,
}

/// The samples taken so far, with one block of `transmittance` for each.
#[derive(Default)]
struct Samples {
    list: Vec<Sample>,
    /// For each node of each block, the number of its sample. It holds only if that sample says the same.
    numbers: Vec<u32>,
    /// The number of nodes along the grid's second side.
    stride: u32,
    transmittance: Rgbs,
    /// The samples that have lanes still to be traced.
    pending: Vec<u32>,
    /// Whether the rays of one receiver travel together, and not those to one point of the grid.
    by_receiver: bool,
}

impl AreaGrid {
    pub(super) fn new(area: &AreaLight, centre: DVec3) -> Self {
        let counts = area.counts.map(|count| count.clamp(1, caps::AREA_LIGHT_SIDE));
        let [first, second] =
            counts.map(|count| REACH + if area.jitter { 0.5 / f64::from(count.max(2) - 1) } else { 0.0 });
        let reach = match area.orient {
            true => DVec3::splat(area.axes[0].length() * first.max(second)),
            false => area.axes[0].abs() * first + area.axes[1].abs() * second,
        };
        Self {
            centre,
            axes: area.axes,
            counts,
            bounds: Aabb::around(centre, reach),
            least_depth: area.adaptive.unwrap_or(u32::MAX),
            jitter: area.jitter,
            circular: area.circular || area.orient,
            orient: area.orient,
            illumination: area.illumination,
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.counts[0]).flat_map(|first| (0..self.counts[1]).map(move |second| [first, second]))
    }

    /// Returns the share of the light that one point of the grid has.
    pub(super) fn share(&self) -> f32 {
        1.0 / (self.counts[0] * self.counts[1]) as f32
    }

    /// Tells whether the rays from one receiver to all of the light stay closer together than those from all over
    /// `receivers` to one point of it.
    fn is_narrower_than(&self, receivers: Aabb, camera: DVec3) -> bool {
        let angle = (self.axes[0] + self.axes[1]).length() / receivers.centre().distance(self.centre);
        angle * receivers.centre().distance(camera) * OCCLUDER_DISTANCE < receivers.size().length()
    }

    /// Returns the light's sides. The samples must last have been taken at the light's centre.
    pub(super) fn axes_for(&self, receivers: &Receivers) -> Axes {
        let (directions, length) = (&receivers.rays.directions, self.axes[0].length());
        let oriented = self.orient.then(|| vectorized!(simd => oriented_axes(simd, directions, length)));
        Axes { count: directions.len(), oriented }
    }

    /// Returns where one point of the grid lies for each receiver.
    pub(super) fn sources(&self, axes: &Axes, node: [u32; 2]) -> Vec3s {
        let lines = node.map(|line| Column::filled(axes.count, line as f32));
        vectorized!(simd => sources(simd, self, axes, &lines))
    }

    /// Returns the world positions of a block of points, given in grid lines.
    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, axes: &Axes, block: usize, lines: [f32x16<S>; 2]) -> [Triple<f64x8<S>>; 2] {
        let [mut first, mut second] = lines;
        for (line, count) in [(&mut first, self.counts[0]), (&mut second, self.counts[1])] {
            *line = if count > 1 { *line * (1.0 / (count - 1) as f32) - 0.5 } else { f32x16::splat(simd, 0.0) };
        }
        if self.circular {
            (first, second) = lights::square_to_disc(first, second);
        }
        let (first, second) = (simd.widen_f32x16(first), simd.widen_f32x16(second));
        let mut points = [Triple::<f64x8<S>>::broadcast(simd, self.centre); 2];
        for (half, steps) in [[first.0, second.0], [first.1, second.1]].into_iter().enumerate() {
            for side in 0..2 {
                let axis = match &axes.oriented {
                    Some(oriented) => oriented[side].load(simd, 2 * block + half),
                    None => Triple::<f64x8<S>>::broadcast(simd, self.axes[side]),
                };
                points[half] = points[half] + axis * steps[side];
            }
        }
        points
    }

    /// Converts a fraction of one side to a grid line, so that lines are drawn about as often as they count.
    fn line_at(&self, side: usize, fraction: f32) -> f32 {
        let count = self.counts[side] as f32;
        match self.counts[side] % 2 {
            _ if self.jitter => fraction * count - 0.5,
            0 => (fraction * count) as u32 as f32,
            _ => (fraction * (count - 1.0) + 0.5) as u32 as f32,
        }
    }
}

impl Cell {
    fn can_split(&self) -> bool {
        self.ranges.iter().any(|[first, last]| last - first > 1)
    }

    /// Returns the cell's corners, in order round its edge.
    fn corners(&self) -> [[u32; 2]; 4] {
        let [[left, right], [top, bottom]] = self.ranges;
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }

    fn split(&self, lanes: Lanes, into: &mut Vec<Self>) {
        // A side of no length would give two equal halves, so it gives one that counts for both.
        let halves = |[first, last]: [u32; 2]| {
            let both = [[first, (first + last) / 2], [(first + last).div_ceil(2), last]];
            let count = if first == last { 1 } else { 2 };
            both.into_iter().take(count).map(move |range| (range, 1.0 / count as f32))
        };
        for (across, first_share) in halves(self.ranges[0]) {
            for (down, second_share) in halves(self.ranges[1]) {
                let weight = self.weight * first_share * second_share;
                into.push(Self { lanes, ranges: [across, down], weight, ..*self });
            }
        }
    }
}

impl Samples {
    /// Returns the number of a sample, whose lanes are traced in the next round if they have not been yet.
    #[inline(always)]
    fn request(&mut self, &Cell { block, first_node, lanes, .. }: &Cell, node: [u32; 2]) -> u32 {
        let number = &mut self.numbers[(first_node + node[0] * self.stride + node[1]) as usize];
        if self.list.get(*number as usize).is_none_or(|sample| (sample.block, sample.node) != (block, node)) {
            *number = self.list.len() as u32;
            self.list.push(Sample { block, node, known: 0, requested: 0 });
        }
        let number = *number;
        let sample = &mut self.list[number as usize];
        let new = lanes & !sample.known;
        if new != 0 && sample.requested == 0 {
            self.pending.push(number);
        }
        (sample.requested, sample.known) = (sample.requested | new, sample.known | new);
        number
    }
}

impl Wavefront<'_> {
    /// Returns the mean transmittance from all over a light to the `wanted` points, whose samples must last have been
    /// taken at its centre.
    pub(super) fn trace_area_shadows(&mut self, source: GridLight, receivers: &Receivers, wanted: &[Lanes]) -> Rgbs {
        let (light, area) = source;
        let axes = area.axes_for(receivers);
        let mut means = Rgbs::zeros(axes.count);
        let ranges = area.counts.map(|count| [0, count - 1]);
        let root =
            |(block, &lanes): (usize, &Lanes)| Cell { block: block as u32, first_node: 0, lanes, ranges, weight: 1.0 };
        let (mut close, mut scattered) = (Vec::new(), Vec::new());
        for cell in wanted.iter().enumerate().map(root).filter(|cell| cell.lanes != 0) {
            let block = cell.block as usize;
            let from = vectorized!(simd => bounds_of(simd, &receivers.rays.origins, block, cell.lanes));
            if self.is_unoccluded(light, area.bounds, from) {
                // The weights are powers of two, so rays that are all clear would sum to exactly 1.
                for channel in means.as_mut().into_array() {
                    channel.blocks_mut()[block] = [1.0; BLOCK];
                }
            } else if area.is_narrower_than(from, self.integrator.scene.camera.location) {
                scattered.push(cell);
            } else {
                close.push(cell);
            }
        }
        let node_count = area.counts[0] * area.counts[1];
        let blocks_at_once = (NODES_AT_ONCE / node_count as usize).clamp(1, 16);
        let numbers = vec![0; node_count as usize * close.len().max(scattered.len()).min(blocks_at_once)];
        let mut samples = Samples { numbers, stride: area.counts[1], ..Samples::default() };
        let batches = [(&close, false), (&scattered, true)].into_iter();
        for (roots, by_receiver) in
            batches.flat_map(|(roots, way)| roots.chunks(blocks_at_once).map(move |roots| (roots, way)))
        {
            samples.by_receiver = by_receiver;
            let place = |(rank, root): (u32, &Cell)| Cell { first_node: rank * node_count, ..*root };
            let mut cells: Vec<Cell> = (0..).zip(roots).map(place).collect();
            samples.list.clear();
            for _ in 0..area.least_depth {
                if !cells.iter().any(Cell::can_split) {
                    break;
                }
                for cell in std::mem::take(&mut cells) {
                    if cell.can_split() { cell.split(cell.lanes, &mut cells) } else { cells.push(cell) }
                }
            }
            while !cells.is_empty() && !self.integrator.cancel.is_set() {
                let corners = |cell: &Cell| cell.corners().map(|node| samples.request(cell, node));
                let corners: Vec<[u32; 4]> = cells.iter().map(corners).collect();
                self.take_samples(source, &axes, receivers, &mut samples);
                let colour = light.settings.colour;
                cells = vectorized!(simd => refine(simd, &cells, &corners, &samples, receivers, colour, &mut means));
            }
        }
        means
    }

    /// Traces the lanes of the samples that are pending.
    fn take_samples(&mut self, source: GridLight, axes: &Axes, receivers: &Receivers, samples: &mut Samples) {
        let Samples { list, transmittance, pending, by_receiver, .. } = samples;
        for channel in transmittance.as_mut().into_array() {
            channel.resize(list.len() * BLOCK, 0.0);
        }
        for numbers in pending.chunks(PACKETS_AT_ONCE) {
            let packets: Vec<&Sample> = numbers.iter().map(|&number| &list[number as usize]).collect();
            let wanted: Vec<Lanes> = packets.iter().map(|sample| sample.requested).collect();
            let mut rays = vectorized!(simd => rays_to_grid(simd, source, axes, receivers, &packets));
            let path = |slot: usize| receivers.paths[packets[slot / BLOCK].block as usize * BLOCK + slot % BLOCK];
            let found = if *by_receiver {
                self.trace_repacked(source.0, &rays, &slots_by_receiver(&packets), &path)
            } else {
                self.trace_shadow_rays(source.0, &mut rays, &wanted, &path)
            };
            vectorized!(simd => store_results(simd, &found, numbers, &wanted, transmittance));
        }
        pending.drain(..).for_each(|number| list[number as usize].requested = 0);
    }

    /// Estimates the mean transmittance from `draws` points of a light. Receivers with one seed and successive
    /// `numbers` cover the light evenly between them.
    pub fn sample_area_shadows(
        &mut self,
        light: &LightSource,
        area: &AreaGrid,
        receivers: &mut Receivers,
        wanted: &[Lanes],
        numbers: &[u32],
        draws: u32,
    ) -> Rgbs {
        // The steps of the R2 sequence, as fractions of 2³².
        const STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
        let axes = area.axes_for(receivers);
        let mut means = Rgbs::zeros(axes.count);
        for draw in 0..draws {
            let lines = [0, 1].map(|side| {
                Column::from_fn(axes.count, |slot| {
                    let start = random::mix(receivers.paths[slot].seed, 0x5ca7_0000 + 2 * light.number + side as u32);
                    let bits = start.wrapping_add(STEPS[side].wrapping_mul(numbers[slot] * draws + draw));
                    area.line_at(side, (bits >> 8) as f32 / (1 << 24) as f32)
                })
            });
            light.sample(receivers, Some(&vectorized!(simd => sources(simd, area, &axes, &lines))));
            let found = self.trace_point_shadows(light, receivers, wanted);
            means.as_mut().zip(found.as_ref(), |means, found| {
                means.iter_mut().zip(found.iter()).for_each(|(mean, found)| *mean += found / draws as f32);
            });
        }
        means
    }
}

/// Lists the slots of the requested rays, with those of each receiver side by side.
fn slots_by_receiver(packets: &[&Sample]) -> Vec<u32> {
    let (mut slots, mut first) = (Vec::with_capacity(packets.len() * BLOCK), 0);
    for run in packets.chunk_by(|one, next| one.block == next.block) {
        for lane in each_lane(run.iter().fold(0, |lanes, sample| lanes | sample.requested)) {
            let asking = (first..).zip(run).filter(|(_, sample)| sample.requested >> lane & 1 == 1);
            slots.extend(asking.map(|(packet, _)| (packet * BLOCK + lane) as u32));
        }
        first += run.len();
    }
    slots
}

#[simd]
fn oriented_axes<S: Simd>(simd: S, directions: &Vec3s, length: f64) -> [Vec3s; 2] {
    let mut axes = [Vec3s::zeros(directions.len()), Vec3s::zeros(directions.len())];
    for group in 0..directions.groups() {
        let [first, second] = lights::oriented_axes(directions.load(simd, group), length);
        axes[0].store(group, first);
        axes[1].store(group, second);
    }
    axes
}

#[simd]
fn sources<S: Simd>(simd: S, area: &AreaGrid, axes: &Axes, lines: &[Column<f32>; 2]) -> Vec3s {
    let mut sources = Vec3s::zeros(axes.count);
    for block in 0..lines[0].groups() {
        let [first, second] = area.locate(simd, axes, block, [lines[0].load(simd, block), lines[1].load(simd, block)]);
        sources.store(2 * block, first);
        sources.store(2 * block + 1, second);
    }
    sources
}

#[simd]
fn rays_to_grid<S: Simd>(simd: S, source: GridLight, axes: &Axes, receivers: &Receivers, packets: &[&Sample]) -> Rays {
    let (light, area) = source;
    let mut rays = rays_from(Vec3s::zeros(packets.len() * BLOCK));
    for (packet, &&Sample { block, node, .. }) in packets.iter().enumerate() {
        let block = block as usize;
        let mut lines = [[node[0] as f32; BLOCK], [node[1] as f32; BLOCK]];
        if area.jitter {
            let mut seeds = [0; BLOCK];
            seeds.iter_mut().zip(&receivers.paths[block * BLOCK..]).for_each(|(seed, path)| *seed = path.seed);
            let salt = random::mix(light.number, node[0] << 16 | node[1]);
            for (side, lines) in lines.iter_mut().enumerate() {
                for (line, seed) in lines.iter_mut().zip(seeds) {
                    *line += random::unit(seed, salt ^ side as u32) - 0.5;
                }
            }
        }
        let lines = [f32x16::load_array(simd, lines[0]), f32x16::load_array(simd, lines[1])];
        for (half, sources) in area.locate(simd, axes, block, lines).into_iter().enumerate() {
            let points = receivers.rays.origins.load(simd, 2 * block + half);
            let (direction, distance) = light.direction_and_distance(points, sources);
            rays.origins.store(2 * packet + half, points);
            rays.directions.store(2 * packet + half, direction);
            rays.t_max.store(2 * packet + half, distance);
        }
    }
    rays
}

/// Stores what each packet found in the block of its sample.
#[simd]
fn store_results<S: Simd>(simd: S, found: &Rgbs, numbers: &[u32], wanted: &[Lanes], transmittance: &mut Rgbs) {
    for (packet, (&number, &lanes)) in numbers.iter().zip(wanted).enumerate() {
        let known = transmittance.load(simd, number as usize);
        transmittance.store(number as usize, select(to_mask(simd, lanes), found.load(simd, packet), known));
    }
}

/// Adds to `means` the lanes of cells whose corners agree, and returns the quarters of the rest.
#[simd]
fn refine<S: Simd>(
    simd: S,
    cells: &[Cell],
    corners: &[[u32; 4]],
    Samples { transmittance, .. }: &Samples,
    receivers: &Receivers,
    colour: Rgb,
    means: &mut Rgbs,
) -> Vec<Cell> {
    let mut finer = Vec::new();
    for (cell, corners) in cells.iter().zip(corners) {
        let block = cell.block as usize;
        let intensity = Wide3::broadcast(simd, colour) * receivers.falloffs.load(simd, block);
        let (mut sum, mut uneven) = (Wide3::broadcast(simd, Rgb::ZERO), 0);
        let mut previous = transmittance.load(simd, corners[3] as usize);
        for &corner in corners {
            let value = transmittance.load(simd, corner as usize);
            uneven |= to_lanes(vector::l1_norm((value - previous) * intensity).simd_gt(CONTRAST));
            (sum, previous) = (sum + value, value);
        }
        let refined = if cell.can_split() { uneven & cell.lanes } else { 0 };
        if refined != 0 {
            cell.split(refined, &mut finer);
        }
        let before = means.load(simd, block);
        let after = before + sum * f32x16::splat(simd, 0.25 * cell.weight);
        means.store(block, select(to_mask(simd, cell.lanes & !refined), after, before));
    }
    finer
}
