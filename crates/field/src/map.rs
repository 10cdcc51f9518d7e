//! Blend maps, and the splitting of a batch among their entries.

use crate::{Blending, Colours, NoiseSettings, Pattern, PatternKind, SurfaceContext, TextureContext};
use fearless_simd::{f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Column, Content, Rgbft, Vec3s, vectorized};
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// A `color_map`, or a map of pigments, slopes, normals or textures.
#[derive(Clone, Debug, Content)]
pub struct BlendMap<T> {
    /// The keys and entries, in the order written.
    pub entries: Vec<(f32, T)>,
    /// The `blend_mode` of a map of pigments.
    pub blending: Option<Blending>,
}

impl<T> BlendMap<T> {
    /// Makes a map that blends linearly.
    pub fn new(entries: Vec<(f32, T)>) -> Self {
        Self { entries, blending: None }
    }

    /// Makes the map of a list pattern, a `material_map` or a `uv_mapping`, whose keys are 0, 1, 2 and so on.
    pub fn list(entries: impl IntoIterator<Item = T>) -> Self {
        Self::new(entries.into_iter().enumerate().map(|(key, entry)| (key as f32, entry)).collect())
    }
}

impl<T: Content> BlendMap<T> {
    /// Divides the context's points among the entries, in the map's order. Each point's weights add up to 1.
    pub fn split(&self, pattern: &Pattern, context: TextureContext) -> Vec<EntryBatch<'_, T>> {
        // Maps often hold an entry steady by repeating it, and then it need not be evaluated twice.
        self.split_by(pattern, context, &|first, second| first.digest() == second.digest())
    }

    /// Like [`Self::split`], but a point between two entries goes to the second alone only if they are `alike`.
    pub fn split_by(
        &self,
        pattern: &Pattern,
        context: TextureContext,
        alike: &dyn Fn(&T, &T) -> bool,
    ) -> Vec<EntryBatch<'_, T>> {
        let Some((_, first)) = self.entries.first().filter(|_| !context.points.is_empty()) else {
            return Vec::new();
        };
        let len = context.points.len();
        let whole = |entry, weight, context| {
            EntryBatch::new(entry, (0..len as u32).collect(), Column::filled(len, weight), context)
        };
        if let (PatternKind::UvMapping, Some(surface)) = (&pattern.kind, context.surface) {
            return vec![whole(first, 1.0, context.at(surface.uvs))];
        }
        let points = pattern.inner_points(context.points);
        let context = context.at(&points);
        let segments = match &pattern.kind {
            PatternKind::Plain | PatternKind::UvMapping => return vec![whole(first, 1.0, context)],
            PatternKind::Average => {
                return average_weights(&self.entries).map(|(weight, entry)| whole(entry, weight, context)).collect();
            }
            PatternKind::Image(image) => {
                Segments { upper: image.materials(&points, self.entries.len()), along: Column::filled(len, 1.0) }
            }
            _ => Segments::find(&self.entries, &pattern.inner_values(context)),
        };
        self.partition(&segments, context, alike)
    }

    fn partition(
        &self,
        segments: &Segments,
        context: TextureContext,
        alike: &dyn Fn(&T, &T) -> bool,
    ) -> Vec<EntryBatch<'_, T>> {
        let mut parts = vec![(Vec::new(), Column::default()); self.entries.len()];
        let mut repeats: SmallVec<[Option<bool>; 32]> = smallvec::smallvec![None; self.entries.len()];
        let is_repeat = |entry: usize| alike(&self.entries[entry - 1].1, &self.entries[entry].1);
        for (index, (&upper, &along)) in segments.upper.iter().zip(segments.along.iter()).enumerate() {
            let mut add = |entry: usize, weight: f32| {
                let (indices, weights) = &mut parts[entry];
                if indices.is_empty() {
                    let room = segments.upper.len() - index;
                    (*indices, *weights) = (Vec::with_capacity(room), Column::with_capacity(room));
                }
                indices.push(index as u32);
                weights.push(weight);
            };
            let upper = upper as usize;
            if along < 1.0 && !*repeats[upper].get_or_insert_with(|| is_repeat(upper)) {
                add(upper - 1, 1.0 - along);
                add(upper, along);
            } else {
                add(upper, 1.0);
            }
        }
        (self.entries.iter().zip(parts))
            .filter(|(_, (indices, _))| !indices.is_empty())
            .map(|((_, entry), (indices, weights))| EntryBatch::new(entry, indices, weights, context))
            .collect()
    }
}

/// Tells whether an entry of a map, or of the maps within those, passes a test. A shared map is visited once, since a
/// scene can put each inside the next twice.
pub(crate) fn any_within<'a, T>(
    map: Option<&'a BlendMap<T>>,
    inner: impl Fn(&'a T) -> Option<&'a BlendMap<T>>,
    test: impl Fn(&T) -> bool,
) -> bool {
    let (mut waiting, mut seen) = (SmallVec::<[_; 8]>::from_iter(map), BTreeSet::new());
    while let Some(map) = waiting.pop() {
        for (_, entry) in &map.entries {
            if test(entry) {
                return true;
            }
            waiting.extend(inner(entry).filter(|&map| seen.insert(std::ptr::from_ref(map))));
        }
    }
    false
}

/// Lists the entries of an `average` that count, with weights that add up to 1.
pub(crate) fn average_weights<T>(entries: &[(f32, T)]) -> impl Iterator<Item = (f32, &T)> {
    let total: f32 = entries.iter().map(|(weight, _)| weight).sum();
    let share = move |weight: f32| if total == 0.0 { 1.0 / entries.len() as f32 } else { weight / total };
    entries.iter().map(move |(weight, entry)| (share(*weight), entry)).filter(|(weight, _)| *weight != 0.0)
}

/// Where values fall in a map: each lies `along` the way to the entry `upper` from the one before it.
pub(crate) struct Segments {
    /// The entry at the end of each segment.
    pub upper: Column<u32>,
    /// The place within the segment. It is exactly 1 where `upper` is used alone, as the first entry always is.
    pub along: Column<f32>,
}

impl Segments {
    pub fn find<T>(entries: &[(f32, T)], values: &Column<f64>) -> Self {
        let keys: SmallVec<[f32; 32]> = entries.iter().map(|(key, _)| *key).collect();
        let mut segments = Self { upper: Column::zeros(values.len()), along: Column::filled(values.len(), 1.0) };
        if keys.len() > 1 {
            vectorized!(simd => find_segments(simd, &keys, values, &mut segments));
        }
        segments
    }
}

/// Keys need not be sorted: a value goes to the first that is not below it, or to the last if it has reached that.
#[simd]
fn find_segments<S: Simd>(simd: S, keys: &[f32], values: &Column<f64>, segments: &mut Segments) {
    let last = keys.len() - 1;
    for block in 0..segments.along.groups() {
        let (low, high) = (values.load(simd, 2 * block), values.load(simd, 2 * block + 1));
        let at_end = low.simd_ge(f64::from(keys[last])).narrow(high.simd_ge(f64::from(keys[last])));
        let value = low.narrow(high);
        // A flat face can sit a hair above a key, and rounding must not move it to the other side.
        let rounded = value.widen();
        let rounded_down = low.simd_gt(rounded.0).narrow(high.simd_gt(rounded.1));
        let mut upper = u32x16::splat(simd, 0);
        let (mut start, mut end) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        let mut beyond = !at_end;
        for (index, pair) in keys.windows(2).enumerate() {
            beyond &= value.simd_gt(pair[0]) | (value.simd_eq(pair[0]) & rounded_down);
            upper = beyond.select(u32x16::splat(simd, index as u32 + 1), upper);
            start = beyond.select(f32x16::splat(simd, pair[0]), start);
            end = beyond.select(f32x16::splat(simd, pair[1]), end);
        }
        let along = (value - start) / (end - start);
        segments.along.store(block, (start.simd_lt(end) & along.simd_lt(1.0)).select(along, f32x16::splat(simd, 1.0)));
        at_end.select(u32x16::splat(simd, last as u32), upper).store_array(&mut segments.upper.blocks_mut()[block]);
    }
}

impl BlendMap<Rgbft> {
    /// Looks values up in the map.
    pub fn colours(&self, values: &Column<f64>) -> Colours {
        blend_colours(&self.entries, values)
    }
}

/// Looks values up in a colour map.
pub(crate) fn blend_colours(entries: &[(f32, Rgbft)], values: &Column<f64>) -> Colours {
    let mut channels = [(); 5].map(|()| Column::zeros(values.len()));
    if !entries.is_empty() {
        let segments = Segments::find(entries, values);
        vectorized!(simd => blend_channels(simd, entries, &segments, &mut channels));
    }
    Colours::from_channels(channels)
}

/// Neighbouring points fall in few segments of a map, so a pass for each segment beats a look-up for each point.
#[simd]
fn blend_channels<S: Simd>(simd: S, entries: &[(f32, Rgbft)], segments: &Segments, channels: &mut [Column<f32>; 5]) {
    for (block, uppers) in segments.upper.blocks().iter().enumerate() {
        let (mut from, mut to) = ([f32x16::splat(simd, 0.0); 5], [f32x16::splat(simd, 0.0); 5]);
        let mut waiting = (1u64 << (segments.upper.len() - block * BLOCK).min(BLOCK)) - 1;
        while waiting != 0 {
            let upper = uppers[waiting.trailing_zeros() as usize % BLOCK];
            let here = u32x16::load_array_ref(simd, uppers).simd_eq(upper);
            waiting &= !here.to_bitmask();
            let start = entries[upper.saturating_sub(1) as usize].1.to_array();
            let end = entries[upper as usize].1.to_array();
            for channel in 0..5 {
                from[channel] = here.select(f32x16::splat(simd, start[channel]), from[channel]);
                to[channel] = here.select(f32x16::splat(simd, end[channel]), to[channel]);
            }
        }
        let short = 1.0 - segments.along.load(simd, block);
        for channel in 0..5 {
            channels[channel].store(block, to[channel] + (from[channel] - to[channel]) * short);
        }
    }
}

/// The part of a batch that one entry of a map contributes to.
pub struct EntryBatch<'a, T> {
    /// The entry.
    pub entry: &'a T,
    /// The indices of its points in the batch, which rise. There is at least one.
    pub indices: Vec<u32>,
    /// The entry's weight at each of those points.
    pub weights: Column<f32>,
    /// The points at `indices`, after the pattern's warps.
    pub points: Vec3s,
    noise: NoiseSettings,
    surface: Option<[Vec3s; 4]>,
}

impl<'a, T> EntryBatch<'a, T> {
    fn new(entry: &'a T, indices: Vec<u32>, weights: Column<f32>, context: TextureContext) -> Self {
        debug_assert!(!indices.is_empty() && indices.is_sorted_by(|a, b| a < b) && weights.len() == indices.len());
        let pick =
            |all: &Vec3s| if indices.len() == all.len() || all.is_empty() { all.clone() } else { all.gather(&indices) };
        let points = pick(context.points);
        let surface = context.surface.map(|at| [at.positions, at.normals, at.ray_directions, at.uvs].map(pick));
        Self { entry, indices, weights, points, noise: context.noise, surface }
    }

    /// Adds one component of the entry's results, weighted, to the batch's.
    pub fn accumulate<V>(&self, values: &[V], sums: &mut [V])
    where
        V: Copy + From<f32> + std::ops::Mul<Output = V> + std::ops::AddAssign,
    {
        if self.indices.len() == sums.len() {
            let terms = values.iter().zip(self.weights.iter()).map(|(&value, &weight)| value * V::from(weight));
            return sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        for ((&index, &weight), &value) in self.indices.iter().zip(self.weights.iter()).zip(values) {
            sums[index as usize] += value * V::from(weight);
        }
    }

    /// Returns the context that the entry is evaluated with.
    pub fn context(&self) -> TextureContext<'_> {
        let surface = self.surface.as_ref().map(|[positions, normals, ray_directions, uvs]| SurfaceContext {
            positions,
            normals,
            ray_directions,
            uvs,
        });
        TextureContext { noise: self.noise, points: &self.points, surface }
    }
}
