//! The texture layers at a batch of hits.

use super::Interactions;
use crate::simd::*;
use kinora_base::{BLOCK, Column, Rgb, Rgbft, Rgbs, Triple, Vec3s};
use kinora_field::Colours;
use kinora_kernel::shade::colour::LayerColour;

/// The layers of all hits, as columns. A stack is the layers of one plain texture at one hit, and a hit has several
/// stacks where textures are blended.
///
/// Layer n is the top of the first stack of hit n, so most batches need no indirection. Extra layers follow in blocks
/// of their own, each hit's in an order that depends on that hit alone, and a stack's from the top down.
pub(super) struct Layers<'a> {
    pub interactions: &'a Interactions<'a>,
    pub colours: Colours,
    /// Each layer's index in the table of finishes.
    pub finishes: Column<u32>,
    /// How much of a layer's colour reaches the ray. Until secondary rays are spawned, a stack's top layer has the
    /// stack's weight and the rest have 0.
    pub throughputs: Rgbs,
    /// The shading normals, or `None` while no layer has bumps.
    pub normals: Option<Vec3s>,
    /// The turbulence in iridescent films. It is empty if there is none.
    pub film_noise: Column<f32>,
    extra: Vec<ExtraBlock>,
    /// Whether each hit still waits for its first stack. It is empty if none ever did.
    cleared: Vec<bool>,
}

struct ExtraBlock {
    lanes: Lanes,
    hits: [u32; BLOCK],
    /// The top layers of these layers' stacks, or `None` if they are the tops themselves.
    tops: Option<[u32; BLOCK]>,
}

impl<'a> Layers<'a> {
    pub fn new(interactions: &'a Interactions<'a>) -> Self {
        let hit_count = interactions.len();
        Self {
            interactions,
            colours: Colours::filled(hit_count, Rgbft::BLACK),
            finishes: Column::zeros(hit_count),
            throughputs: Rgbs::filled(hit_count, Rgb::ONE),
            normals: None,
            film_noise: Column::default(),
            extra: Vec::new(),
            cleared: Vec::new(),
        }
    }

    /// Returns the length of the columns, in which not every slot is a layer.
    #[inline]
    pub fn len(&self) -> usize {
        self.finishes.len()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.finishes.blocks().len()
    }

    /// Tells whether each hit has just one layer.
    pub fn is_simple(&self) -> bool {
        self.extra.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        (0..self.block_count()).flat_map(|block| each_lane(self.lanes(block)).map(move |lane| block * BLOCK + lane))
    }

    /// Returns the lanes of a block that hold layers.
    #[inline(always)]
    pub fn lanes(&self, block: usize) -> Lanes {
        self.extra(block).map_or_else(|| lanes_within(self.interactions.len(), block), |extra| extra.lanes)
    }

    #[inline(always)]
    pub fn hit(&self, layer: usize) -> usize {
        self.hits_of_block(layer / BLOCK).map_or(layer, |hits| hits[layer % BLOCK] as usize)
    }

    /// Returns the leaf of the world that a layer lies on.
    #[inline(always)]
    pub fn leaf(&self, layer: usize) -> u32 {
        self.interactions.leaf(self.hit(layer))
    }

    /// Returns the hits of a block of layers, or `None` if they have the layers' own numbers.
    #[inline(always)]
    pub fn hits_of_block(&self, block: usize) -> Option<&[u32; BLOCK]> {
        self.extra(block).map(|extra| &extra.hits)
    }

    /// Returns the top layers of the stacks, for a block of layers that lie under others.
    #[inline(always)]
    pub fn tops_of_block(&self, block: usize) -> Option<&[u32; BLOCK]> {
        self.extra(block)?.tops.as_ref()
    }

    /// Takes values that are given for each hit, and returns those for a block of layers.
    #[inline(always)]
    pub fn fetch<T: Copy + Default>(&self, values: &Column<T>, block: usize) -> [T; BLOCK] {
        self.hits_of_block(block).map_or_else(|| values.blocks()[block], |hits| gather_block(values, hits))
    }

    #[inline(always)]
    pub fn fetch_vectors(&self, vectors: &Vec3s, block: usize) -> Block3<f64> {
        Triple::new(self.fetch(&vectors.x, block), self.fetch(&vectors.y, block), self.fetch(&vectors.z, block))
    }

    #[inline(always)]
    pub fn fetch_narrowed<S: Simd>(&self, simd: S, vectors: &Vec3s, block: usize) -> Wide3<S> {
        match self.hits_of_block(block) {
            None => vectors.load_narrowed(simd, block),
            Some(hits) => gather_narrowed(vectors, hits).load(simd),
        }
    }

    /// Loads the shading normals of a block of layers.
    #[inline(always)]
    pub fn load_normals<S: Simd>(&self, simd: S, block: usize) -> Wide3<S> {
        match &self.normals {
            Some(normals) => normals.load_narrowed(simd, block),
            None => self.fetch_narrowed(simd, self.interactions.normals(), block),
        }
    }

    /// Loads the directions of the rays at a block of layers.
    #[inline(always)]
    pub fn load_directions<S: Simd>(&self, simd: S, block: usize) -> Wide3<S> {
        self.fetch_narrowed(simd, &self.interactions.directions, block)
    }

    /// Loads the colours of a block of layers.
    #[inline(always)]
    pub fn load_colours<S: Simd>(&self, simd: S, block: usize) -> LayerColour<f32x16<S>> {
        let Colours { rgb, filter, transmit } = &self.colours;
        let rgb = rgb.load(simd, block);
        LayerColour { rgb, filter: filter.load(simd, block), transmit: transmit.load(simd, block) }
    }

    /// Returns each hit's colour with no lighting, which is that of the lowest layers in sight.
    pub fn unlit_colours(&self) -> Rgbs {
        self.blend(self.colours.rgb.clone(), |_, lower| lower)
    }

    /// Joins values of layers down each stack, and mixes each hit's stacks by their weights.
    pub fn blend(&self, mut values: Rgbs, join: impl Fn(f32, f32) -> f32) -> Rgbs {
        values.as_mut().zip(self.throughputs.as_ref(), |column, weights| {
            let (values, weights): (&mut [f32], &[f32]) = (column, weights);
            let extra = || self.extra.iter().zip((self.first_extra()..).step_by(BLOCK));
            for (block, first) in extra() {
                let Some(tops) = &block.tops else { continue };
                for (lane, &top) in tops.iter().enumerate().take(block.lanes.count_ones() as usize) {
                    values[top as usize] = join(values[top as usize], values[first + lane]);
                }
            }
            values.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight);
            for (block, first) in extra().filter(|(block, _)| block.tops.is_none()) {
                each_lane(block.lanes).for_each(|lane| values[block.hits[lane] as usize] += values[first + lane]);
            }
            column.resize(self.interactions.len(), 0.0);
        });
        values
    }

    /// Removes the layers of some hits, to ready them for [`Self::add_stacks`].
    pub fn clear_hits(&mut self, hits: &[u32]) {
        self.cleared.resize(self.interactions.len(), false);
        for &hit in hits {
            self.cleared[hit as usize] = true;
            self.throughputs.set(hit as usize, Rgb::ZERO);
        }
    }

    /// Gives a cleared hit its one and only layer.
    #[inline]
    pub fn set_only_layer(&mut self, hit: usize, colour: Rgbft, finish: u32, weight: f32) {
        debug_assert!(self.cleared[hit]);
        self.colours.rgb.set(hit, colour.rgb);
        (self.colours.filter[hit], self.colours.transmit[hit]) = (colour.filter, colour.transmit);
        self.finishes[hit] = finish;
        self.throughputs.set(hit, Rgb::splat(weight));
    }

    /// Starts a stack at each of some cleared hits, and returns the top layers.
    pub fn add_stacks(&mut self, hits: &[u32], weights: &[f32]) -> Vec<u32> {
        let (start, mut extra) = (self.block_count() * BLOCK, Vec::new());
        let index = |&hit: &u32| {
            if std::mem::take(&mut self.cleared[hit as usize]) {
                return hit;
            }
            extra.push(hit);
            (start + extra.len() - 1) as u32
        };
        let tops: Vec<u32> = hits.iter().map(index).collect();
        self.append(&extra, None);
        for channel in self.throughputs.as_mut().into_array() {
            channel.scatter(&tops, weights);
        }
        tops
    }

    /// Puts a layer at the bottom of the stacks with these `tops`, which lie at `hits`, and returns the new layers.
    pub fn add_below(&mut self, tops: &[u32], hits: &[u32]) -> Vec<u32> {
        let start = (self.block_count() * BLOCK) as u32;
        self.append(hits, Some(tops));
        (start..start + hits.len() as u32).collect()
    }

    /// Sets the colours and the finish of some layers. With `in_order`, their numbers follow one another.
    pub fn set_colours(&mut self, layers: &[u32], in_order: bool, colours: &Colours, finish: u32) {
        debug_assert!(!in_order || layers.windows(2).all(|pair| pair[0] + 1 == pair[1]));
        let Colours { rgb, filter, transmit } = &mut self.colours;
        let targets = [&mut rgb.x, &mut rgb.y, &mut rgb.z, filter, transmit];
        let sources = [&colours.rgb.x, &colours.rgb.y, &colours.rgb.z, &colours.filter, &colours.transmit];
        for (target, source) in targets.into_iter().zip(sources) {
            if in_order {
                target[layers[0] as usize..][..layers.len()].copy_from_slice(source);
            } else {
                target.scatter(layers, source);
            }
        }
        let finishes: &mut [u32] = &mut self.finishes;
        layers.iter().for_each(|&layer| finishes[layer as usize] = finish);
    }

    /// Gives every layer a shading normal: the perturbed one in `bumps`, or else that of its hit.
    pub fn set_normals(&mut self, bumps: Vec<(Vec<u32>, Vec3s)>) {
        let geometric = self.interactions.normals().as_ref();
        let mut normals = geometric.map(|column| Column::from_blocks(self.len(), |block| self.fetch(column, block)));
        bumps.iter().for_each(|(layers, perturbed)| normals.scatter(layers, perturbed));
        self.normals = Some(normals);
    }

    #[inline(always)]
    fn extra(&self, block: usize) -> Option<&ExtraBlock> {
        self.extra.get(block.wrapping_sub(self.interactions.len().div_ceil(BLOCK)))
    }

    fn first_extra(&self) -> usize {
        self.interactions.len().next_multiple_of(BLOCK)
    }

    fn append(&mut self, hits: &[u32], tops: Option<&[u32]>) {
        if hits.is_empty() {
            return;
        }
        for block in 0..hits.len().div_ceil(BLOCK) {
            let block_of = |all: &[u32]| std::array::from_fn(|lane| all[(block * BLOCK + lane).min(all.len() - 1)]);
            let lanes = lanes_within(hits.len(), block);
            self.extra.push(ExtraBlock { lanes, hits: block_of(hits), tops: tops.map(block_of) });
        }
        let end = self.first_extra() + self.extra.len() * BLOCK;
        let Colours { rgb, filter, transmit } = &mut self.colours;
        let channels = rgb.as_mut().into_array().into_iter().chain(self.throughputs.as_mut().into_array());
        channels.chain([filter, transmit]).for_each(|channel| channel.resize(end, 0.0));
        self.finishes.resize(end, 0);
    }
}

#[inline]
fn gather_block<T: Copy + Default>(values: &[T], indices: &[u32; BLOCK]) -> [T; BLOCK] {
    let mut block = [T::default(); BLOCK];
    for (value, &index) in block.iter_mut().zip(indices) {
        *value = values[index as usize];
    }
    block
}

fn gather_narrowed(vectors: &Vec3s, hits: &[u32; BLOCK]) -> Block3<f32> {
    let (x, y, z) = (&vectors.x[..], &vectors.y[..], &vectors.z[..]);
    let mut block = Block3::default();
    for (lane, hit) in hits.iter().map(|&hit| hit as usize).enumerate() {
        block.set_lane(lane, [x[hit] as f32, y[hit] as f32, z[hit] as f32]);
    }
    block
}

/// Returns the transmittance of a layer of this colour.
#[inline(always)]
pub(super) fn layer_transmittance(colour: Rgbft) -> Rgb {
    LayerColour::from(colour).transmittance().into_array().into()
}
