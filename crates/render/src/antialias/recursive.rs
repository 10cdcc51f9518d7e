//! Method 2: a pixel is the mean of its corners, or of its quarters where the corners differ, and so on down.

use super::{Contrast, Perceived, jittered};
use crate::camera::{Positions, Sampler};
use crate::{Antialias, Rect};
use glam::{UVec2, Vec4};
use rustc_hash::FxHashMap;

/// The most squares that are split in one batch. It also bounds the memory that a deep tile needs.
const BATCH: usize = 512;

type Sample = (Vec4, Perceived);

#[derive(Clone, Copy)]
struct Square {
    /// The square's top left corner on the finest lattice, measured from the tile's corner.
    corner: UVec2,
    /// The samples at the square's corners, in reading order.
    samples: [Sample; 4],
}

struct Refiner<'a, 'b> {
    sampler: &'a mut Sampler<'b>,
    contrast: &'a Contrast,
    tile: Rect,
    /// The number of lattice steps across a pixel.
    steps: u32,
    jitter: f64,
    values: Vec<Vec4>,
}

pub(crate) fn sample(sampler: &mut Sampler, tile: Rect, antialias: &Antialias, contrast: &Contrast) -> Vec<Vec4> {
    let steps = 1 << (antialias.depth.clamp(1, 9) - 1);
    let jitter = f64::from(antialias.jitter) / f64::from(2 * steps + 1);
    let mut refiner = Refiner { sampler, contrast, tile, steps, jitter, values: vec![Vec4::ZERO; tile.area()] };
    let (mut positions, numbers) = Rect { width: tile.width + 1, height: tile.height + 1, ..tile }.centres();
    positions.x.iter_mut().chain(positions.y.iter_mut()).for_each(|coordinate| *coordinate -= 0.5);
    let traced = refiner.trace(&positions);
    let corners = crate::tile::in_reading_order(&numbers, |slot| traced[slot]);
    let square = |&pixel: &u16| {
        let pixel = UVec2::new(u32::from(pixel) % tile.width, u32::from(pixel) / tile.width);
        let corner = |(x, y): (u32, u32)| corners[((pixel.y + y) * (tile.width + 1) + pixel.x + x) as usize];
        Square { corner: pixel * steps, samples: [(0, 0), (1, 0), (0, 1), (1, 1)].map(corner) }
    };
    refiner.refine(tile.centres().1.iter().map(square).collect(), steps);
    refiner.values
}

impl Refiner<'_, '_> {
    fn trace(&mut self, positions: &Positions) -> Vec<Sample> {
        let radiance = (self.sampler)(positions);
        let values: Vec<Vec4> = (0..positions.len()).map(|slot| radiance.value(slot)).collect();
        values.iter().copied().zip(self.contrast.perceive_values(&values)).collect()
    }

    /// Adds squares of `side` lattice steps to their pixels, splitting those whose corners differ.
    fn refine(&mut self, mut squares: Vec<Square>, side: u32) {
        let weight = 0.25 * (side * side) as f32 / (self.steps * self.steps) as f32;
        squares.retain(|&Square { corner, samples }| {
            let differs = |(a, b): (usize, usize)| self.contrast.differ(samples[a].1, samples[b].1);
            let splits = side > 1 && [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().any(differs);
            if !splits {
                let pixel = corner / self.steps;
                self.values[(pixel.y * self.tile.width + pixel.x) as usize] +=
                    samples.iter().map(|sample| sample.0).sum::<Vec4>() * weight;
            }
            splits
        });
        for batch in squares.chunks(BATCH) {
            let quarters = self.split(batch, side / 2);
            self.refine(quarters, side / 2);
        }
    }

    fn split(&mut self, squares: &[Square], half: u32) -> Vec<Square> {
        let mut positions = Positions::with_capacity(5 * squares.len());
        let mut slots = FxHashMap::default();
        let mut slot = |point: UVec2| {
            *slots.entry(point).or_insert_with(|| {
                positions.push(jittered(self.tile.corner() + point.as_dvec2() / f64::from(self.steps), self.jitter));
                positions.len() - 1
            })
        };
        let new_points = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)].map(UVec2::from);
        let wanted: Vec<_> =
            squares.iter().map(|square| new_points.map(|at| slot(square.corner + at * half))).collect();
        let traced = self.trace(&positions);
        let quarters = |(square, slots): (&Square, [usize; 5])| {
            let ([a, b, c, d], [top, left, middle, right, bottom]) = (square.samples, slots.map(|slot| traced[slot]));
            [
                ((0, 0), [a, top, left, middle]),
                ((1, 0), [top, b, middle, right]),
                ((0, 1), [left, middle, c, bottom]),
                ((1, 1), [middle, right, bottom, d]),
            ]
            .map(|(at, samples)| Square { corner: square.corner + UVec2::from(at) * half, samples })
        };
        squares.iter().zip(wanted).flat_map(quarters).collect()
    }
}
