//! The texture layers found at a batch of spots.

use super::Wide3;
use fearless_simd::{f32x16, prelude::*};
use kinora_base::lanes::{Block3, Lanes, each_lane, lanes_within};
use kinora_base::{BLOCK, Column, Rgb, Rgbft, Rgbs, Triple, Vec3s};
use kinora_field::Colours;
use kinora_kernel::shade::colour::LayerColour;

/// A sheet is one layer at one spot, and a coat is the stack of sheets of one plain texture. A spot has several coats
/// where textures are blended.
///
/// Sheet n is the top of the first coat of spot n, so most batches need no indirection. Further sheets follow in
/// blocks of their own, each spot's in an order that depends on that spot alone, and a coat's from the top down.
pub(super) struct Sheets {
    spot_count: usize,
    pub colours: Colours,
    /// Numbers in the palette.
    pub finishes: Column<u32>,
    /// How much of a sheet's colour reaches the eye. Painting gives a coat's weight to its top sheet and 0 to the rest.
    pub shares: Rgbs,
    /// `None` while no sheet has bumps.
    pub normals: Option<Vec3s>,
    /// The turbulence in iridescent films; empty if there is none.
    pub film_noise: Column<f32>,
    further: Vec<FurtherBlock>,
    /// Which spots still wait for their first coat; empty if none ever did.
    stripped: Vec<bool>,
}

struct FurtherBlock {
    lanes: Lanes,
    spots: [u32; BLOCK],
    /// The top sheets of their coats, unless they are the tops themselves.
    tops: Option<[u32; BLOCK]>,
}

impl Sheets {
    pub fn new(spot_count: usize) -> Self {
        Self {
            spot_count,
            colours: Colours::filled(spot_count, Rgbft::BLACK),
            finishes: Column::zeros(spot_count),
            shares: Rgbs::filled(spot_count, Rgb::ONE),
            normals: None,
            film_noise: Column::default(),
            further: Vec::new(),
            stripped: Vec::new(),
        }
    }

    /// Of its columns, in which not every slot is a sheet.
    #[inline]
    pub fn len(&self) -> usize {
        self.finishes.len()
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.finishes.blocks().len()
    }

    /// Whether each spot has just one sheet.
    pub fn is_simple(&self) -> bool {
        self.further.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = usize> {
        (0..self.block_count()).flat_map(|block| each_lane(self.lanes(block)).map(move |lane| block * BLOCK + lane))
    }

    /// Those of a block that hold sheets.
    #[inline(always)]
    pub fn lanes(&self, block: usize) -> Lanes {
        self.further(block).map_or_else(|| lanes_within(self.spot_count, block), |further| further.lanes)
    }

    #[inline(always)]
    pub fn spot(&self, sheet: usize) -> usize {
        self.spots_of_block(sheet / BLOCK).map_or(sheet, |spots| spots[sheet % BLOCK] as usize)
    }

    /// The spots of a block of sheets, unless they have the sheets' own numbers.
    #[inline(always)]
    pub fn spots_of_block(&self, block: usize) -> Option<&[u32; BLOCK]> {
        self.further(block).map(|further| &further.spots)
    }

    /// The top sheets of the coats, for a block of sheets that lie under others.
    #[inline(always)]
    pub fn tops_of_block(&self, block: usize) -> Option<&[u32; BLOCK]> {
        self.further(block)?.tops.as_ref()
    }

    /// Of values that are given for spots, those at a block of sheets.
    #[inline(always)]
    pub fn fetch<T: Copy + Default>(&self, values: &Column<T>, block: usize) -> [T; BLOCK] {
        self.spots_of_block(block).map_or_else(|| values.blocks()[block], |spots| gather_block(values, spots))
    }

    #[inline(always)]
    pub fn fetch_vectors(&self, vectors: &Vec3s, block: usize) -> Block3<f64> {
        Triple::new(self.fetch(&vectors.x, block), self.fetch(&vectors.y, block), self.fetch(&vectors.z, block))
    }

    #[inline(always)]
    pub fn fetch_narrowed<S: Simd>(&self, simd: S, vectors: &Vec3s, block: usize) -> Wide3<S> {
        match self.spots_of_block(block) {
            None => vectors.load_narrowed(simd, block),
            Some(spots) => gather_narrowed(vectors, spots).load(simd),
        }
    }

    /// With bumps. `plain` are those of the spots.
    #[inline(always)]
    pub fn narrowed_normals<S: Simd>(&self, simd: S, plain: &Vec3s, block: usize) -> Wide3<S> {
        match &self.normals {
            Some(normals) => normals.load_narrowed(simd, block),
            None => self.fetch_narrowed(simd, plain, block),
        }
    }

    /// Loads the colours of a block of layers.
    #[inline(always)]
    pub fn load_colours<S: Simd>(&self, simd: S, block: usize) -> LayerColour<f32x16<S>> {
        let Colours { rgb, filter, transmit } = &self.colours;
        let rgb = rgb.load(simd, block);
        LayerColour { rgb, filter: filter.load(simd, block), transmit: transmit.load(simd, block) }
    }

    /// Each spot's colour with no lighting: that of the lowest layers in sight.
    pub fn bare_colours(&self) -> Rgbs {
        self.blend(self.colours.rgb.clone(), |_, lower| lower)
    }

    /// Joins values of sheets down each coat, and mixes each spot's coats by their weights.
    pub fn blend(&self, mut values: Rgbs, join: impl Fn(f32, f32) -> f32) -> Rgbs {
        values.as_mut().zip(self.shares.as_ref(), |column, weights| {
            let (values, weights): (&mut [f32], &[f32]) = (column, weights);
            let further = || self.further.iter().zip((self.first_further()..).step_by(BLOCK));
            for (block, first) in further() {
                let Some(tops) = &block.tops else { continue };
                for (lane, &top) in tops.iter().enumerate().take(block.lanes.count_ones() as usize) {
                    values[top as usize] = join(values[top as usize], values[first + lane]);
                }
            }
            values.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight);
            for (block, first) in further().filter(|(block, _)| block.tops.is_none()) {
                each_lane(block.lanes).for_each(|lane| values[block.spots[lane] as usize] += values[first + lane]);
            }
            column.resize(self.spot_count, 0.0);
        });
        values
    }

    /// Readies some spots for [`Self::add_coats`].
    pub fn strip(&mut self, spots: &[u32]) {
        self.stripped.resize(self.spot_count, false);
        for &spot in spots {
            self.stripped[spot as usize] = true;
            self.shares.set(spot as usize, Rgb::ZERO);
        }
    }

    /// Gives a stripped spot all that it has.
    #[inline]
    pub fn set_only_coat(&mut self, spot: usize, colour: Rgbft, finish: u32, weight: f32) {
        debug_assert!(self.stripped[spot]);
        self.colours.rgb.set(spot, colour.rgb);
        (self.colours.filter[spot], self.colours.transmit[spot]) = (colour.filter, colour.transmit);
        self.finishes[spot] = finish;
        self.shares.set(spot, Rgb::splat(weight));
    }

    /// Starts a coat at each of some stripped spots, and returns the top sheets.
    pub fn add_coats(&mut self, spots: &[u32], weights: &[f32]) -> Vec<u32> {
        let (start, mut further) = (self.block_count() * BLOCK, Vec::new());
        let place = |&spot: &u32| {
            if std::mem::take(&mut self.stripped[spot as usize]) {
                return spot;
            }
            further.push(spot);
            (start + further.len() - 1) as u32
        };
        let tops: Vec<u32> = spots.iter().map(place).collect();
        self.append(&further, None);
        self.shares.as_mut().map(|shares| shares.scatter(&tops, weights));
        tops
    }

    /// Puts a sheet at the bottom of the coats with these `tops`, which lie at `spots`, and returns the new sheets.
    pub fn add_below(&mut self, tops: &[u32], spots: &[u32]) -> Vec<u32> {
        let start = (self.block_count() * BLOCK) as u32;
        self.append(spots, Some(tops));
        (start..start + spots.len() as u32).collect()
    }

    /// Writes one layer into some sheets. With `in_order`, they follow one another.
    pub fn set_colours(&mut self, sheets: &[u32], in_order: bool, colours: &Colours, finish: u32) {
        debug_assert!(!in_order || sheets.windows(2).all(|pair| pair[0] + 1 == pair[1]));
        let Colours { rgb, filter, transmit } = &mut self.colours;
        let targets = [&mut rgb.x, &mut rgb.y, &mut rgb.z, filter, transmit];
        let sources = [&colours.rgb.x, &colours.rgb.y, &colours.rgb.z, &colours.filter, &colours.transmit];
        for (target, source) in targets.into_iter().zip(sources) {
            if in_order {
                target[sheets[0] as usize..][..sheets.len()].copy_from_slice(source);
            } else {
                target.scatter(sheets, source);
            }
        }
        let finishes: &mut [u32] = &mut self.finishes;
        sheets.iter().for_each(|&sheet| finishes[sheet as usize] = finish);
    }

    /// Gives every sheet a normal: the tilted one in `bumps`, or else that of its spot.
    pub fn set_normals(&mut self, plain: &Vec3s, bumps: Vec<(Vec<u32>, Vec3s)>) {
        let mut normals = plain.as_ref().map(|plain| Column::from_blocks(self.len(), |block| self.fetch(plain, block)));
        bumps.iter().for_each(|(sheets, tilted)| normals.scatter(sheets, tilted));
        self.normals = Some(normals);
    }

    #[inline(always)]
    fn further(&self, block: usize) -> Option<&FurtherBlock> {
        self.further.get(block.wrapping_sub(self.spot_count.div_ceil(BLOCK)))
    }

    fn first_further(&self) -> usize {
        self.spot_count.next_multiple_of(BLOCK)
    }

    fn append(&mut self, spots: &[u32], tops: Option<&[u32]>) {
        if spots.is_empty() {
            return;
        }
        for block in 0..spots.len().div_ceil(BLOCK) {
            let block_of = |all: &[u32]| std::array::from_fn(|lane| all[(block * BLOCK + lane).min(all.len() - 1)]);
            let lanes = lanes_within(spots.len(), block);
            self.further.push(FurtherBlock { lanes, spots: block_of(spots), tops: tops.map(block_of) });
        }
        let end = self.first_further() + self.further.len() * BLOCK;
        let Colours { rgb, filter, transmit } = &mut self.colours;
        let channels = rgb.as_mut().into_array().into_iter().chain(self.shares.as_mut().into_array());
        channels.chain([filter, transmit]).for_each(|channel| channel.resize(end, 0.0));
        self.finishes.resize(end, 0);
    }
}

#[inline]
fn gather_block<T: Copy + Default>(values: &[T], places: &[u32; BLOCK]) -> [T; BLOCK] {
    let mut block = [T::default(); BLOCK];
    for (value, &place) in block.iter_mut().zip(places) {
        *value = values[place as usize];
    }
    block
}

fn gather_narrowed(vectors: &Vec3s, spots: &[u32; BLOCK]) -> Block3<f32> {
    let (x, y, z) = (&vectors.x[..], &vectors.y[..], &vectors.z[..]);
    let mut block = Block3::default();
    for (lane, spot) in spots.iter().map(|&spot| spot as usize).enumerate() {
        block.set_lane(lane, [x[spot] as f32, y[spot] as f32, z[spot] as f32]);
    }
    block
}

/// What passes through a layer of this colour.
#[inline(always)]
pub(super) fn transmission(colour: Rgbft) -> Rgb {
    LayerColour::from(colour).transmittance().into_array().into()
}
