//! The texture layers found at a batch of spots.

use kinora_base::{BLOCK, Column, Rgb, Rgbft, Rgbs, Vec3s};
use kinora_field::Colours;

const NO_SHEET: u32 = 0;

/// A sheet is one layer at one spot, and a coat is the stack of sheets of one plain texture. A spot has several coats
/// where textures are blended.
///
/// Sheet n is the top of the first coat of spot n, so most batches need no indirection. Further sheets follow from
/// the next whole block on, each spot's in an order that depends on that spot alone.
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
    /// The spot of each further sheet.
    owners: Column<u32>,
    /// The next sheet down, for all sheets or none.
    below: Vec<u32>,
    /// The top sheets of the coats after a spot's first.
    further_coats: Vec<u32>,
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
            owners: Column::default(),
            below: Vec::new(),
            further_coats: Vec::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.finishes.len()
    }

    /// Whether each spot has just one sheet.
    pub fn is_simple(&self) -> bool {
        self.owners.is_empty()
    }

    #[inline]
    pub fn spot(&self, sheet: usize) -> usize {
        sheet.checked_sub(self.first_further()).map_or(sheet, |further| self.owners[further] as usize)
    }

    /// The spots of a block of sheets, unless they have the sheets' own numbers.
    #[inline(always)]
    pub fn spots_of_block(&self, block: usize) -> Option<&[u32; BLOCK]> {
        self.owners.blocks().get(block.wrapping_sub(self.spot_count.div_ceil(BLOCK)))
    }

    /// The top sheet of each coat.
    #[inline]
    pub fn coats(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.spot_count).chain(self.further_coats.clone().into_iter().map(|sheet| sheet as usize))
    }

    #[inline]
    pub fn below(&self, sheet: usize) -> Option<usize> {
        self.below.get(sheet).filter(|&&below| below != NO_SHEET).map(|&below| below as usize)
    }

    /// A coat's sheets from the top down.
    #[inline]
    pub fn stack(&self, top: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(top), |&sheet| self.below(sheet))
    }

    /// Each spot's colour with no lighting: that of the lowest layers in sight.
    pub fn bare_colours(&self) -> Rgbs {
        let mut colours = Rgbs::zeros(self.spot_count);
        for top in self.coats() {
            let (spot, lowest) = (self.spot(top), self.stack(top).last().unwrap_or(top));
            colours.set(spot, colours.get(spot) + self.colours.rgb.get(lowest) * self.shares.get(top));
        }
        colours
    }

    /// Readies a spot for [`Self::add_coats`].
    pub fn strip(&mut self, spot: usize) {
        self.shares.set(spot, Rgb::ZERO);
    }

    /// Starts a coat at each of some stripped spots, and returns the top sheets.
    pub fn add_coats(&mut self, spots: &[u32], weights: &[f32]) -> Vec<u32> {
        let mut further = Vec::new();
        let start = self.first_further() + self.owners.len();
        let place = |&spot: &u32| {
            if self.shares.x[spot as usize] == 0.0 {
                self.below.get_mut(spot as usize).into_iter().for_each(|below| *below = NO_SHEET);
                return spot;
            }
            further.push(spot);
            (start + further.len() - 1) as u32
        };
        let tops: Vec<u32> = spots.iter().map(place).collect();
        let added = self.append(&further);
        self.further_coats.extend(added);
        tops.iter().zip(weights).for_each(|(&top, &weight)| self.shares.set(top as usize, Rgb::splat(weight)));
        tops
    }

    /// Puts a sheet under each of those `above`, which lie at `spots`, and returns the new ones.
    pub fn add_below(&mut self, above: &[u32], spots: &[u32]) -> Vec<u32> {
        let added: Vec<u32> = self.append(spots).collect();
        self.below.resize(self.len(), NO_SHEET);
        above.iter().zip(&added).for_each(|(&above, &sheet)| self.below[above as usize] = sheet);
        added
    }

    /// Writes one layer into some sheets. With `in_order`, they follow one another.
    pub fn set_colours(&mut self, sheets: &[u32], in_order: bool, colours: &Colours, finish: u32) {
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
        let mut normals = plain.clone();
        if !self.is_simple() {
            for (all, plain) in normals.as_mut().zip(plain.as_ref(), |all, plain| (all, plain)).into_array() {
                all.resize(self.len(), 0.0);
                let further = &mut all[self.first_further()..];
                further.iter_mut().zip(self.owners.iter()).for_each(|(value, &spot)| *value = plain[spot as usize]);
            }
        }
        bumps.iter().for_each(|(sheets, tilted)| normals.scatter(sheets, tilted));
        self.normals = Some(normals);
    }

    #[inline(always)]
    fn first_further(&self) -> usize {
        self.spot_count.next_multiple_of(BLOCK)
    }

    fn append(&mut self, spots: &[u32]) -> std::ops::Range<u32> {
        if spots.is_empty() {
            return 0..0;
        }
        let known = self.owners.len();
        self.owners.resize(known + spots.len(), 0);
        self.owners[known..].copy_from_slice(spots);
        let end = self.first_further() + self.owners.len();
        let Colours { rgb, filter, transmit } = &mut self.colours;
        let channels = rgb.as_mut().into_array().into_iter().chain(self.shares.as_mut().into_array());
        channels.chain([filter, transmit]).for_each(|channel| channel.resize(end, 0.0));
        self.finishes.resize(end, 0);
        (end - spots.len()) as u32..end as u32
    }
}

/// What passes through a layer of this colour.
#[inline(always)]
pub(super) fn transmission(colour: Rgbft) -> Rgb {
    colour.rgb * colour.filter + colour.transmit
}
