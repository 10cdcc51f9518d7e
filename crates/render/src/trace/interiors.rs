//! The interiors that a ray is in. Each ordered list of them is kept once, so that a ray carries only a number.

use super::batch::Path;
use super::sheets::Sheets;
use super::spots::Spots;
use super::{Walk, Wide3};
use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::lanes::{Half, Lanes, each_lane, to_lanes};
use kinora_base::{BLOCK, DVec3, Vec3s};
use kinora_kernel::shade::medium;
use kinora_scene::{Interior, Region, Stage};
use rustc_hash::FxHashMap;

/// A list of regions, as a number that means something within one [`Nests`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Nest(pub u32);

impl Nest {
    pub const AIR: Self = Self(0);
}

struct Entry {
    /// The list without its latest region.
    outer: Nest,
    region: u32,
    all_hollow: bool,
    has_media: bool,
}

pub(super) struct Nests<'a> {
    stage: &'a Stage,
    entries: Vec<Entry>,
    numbers: FxHashMap<(Nest, u32), Nest>,
    /// If not, every ray stays in the air.
    interiors_matter: bool,
}

/// What a surface divides for a ray that crosses it.
pub(super) struct Boundary<'a> {
    /// The interior of the surface's own object.
    pub own: &'a Interior,
    is_exit: bool,
    /// The interiors before and behind it, as far as bending goes.
    pub sides: [&'a Interior; 2],
    pub beyond: Nest,
}

impl<'a> Nests<'a> {
    pub fn new(stage: &'a Stage, interiors_matter: bool) -> Self {
        let air = Entry { outer: Nest::AIR, region: u32::MAX, all_hollow: true, has_media: false };
        Self { stage, entries: vec![air], numbers: FxHashMap::default(), interiors_matter }
    }

    /// Puts each path in the objects that hold its origin.
    pub fn start(&mut self, origins: &Vec3s, paths: &mut [Path]) {
        if !self.interiors_matter || paths.is_empty() {
            return;
        }
        let is_even = |values: &[f64]| values.iter().fold(true, |even, &value| even & (value == values[0]));
        if is_even(&origins.x) && is_even(&origins.y) && is_even(&origins.z) {
            let nest = self.around(origins.get(0));
            return paths.iter_mut().for_each(|path| path.nest = nest);
        }
        let held = self.stage.may_enclose(origins);
        for (slot, path) in paths.iter_mut().enumerate().filter(|&(slot, _)| held[slot]) {
            path.nest = self.around(origins.get(slot));
        }
    }

    fn around(&mut self, point: DVec3) -> Nest {
        self.stage.instances_containing(point).into_iter().fold(Nest::AIR, |nest, item| {
            let region = self.stage.instances[item as usize].region;
            if self.holds(nest, region) { nest } else { self.enter(nest, region) }
        })
    }

    /// Fog and media show only then.
    #[inline]
    pub fn is_hollow(&self, nest: Nest) -> bool {
        self.entry(nest).all_hollow
    }

    #[inline]
    pub fn shows_media(&self, nest: Nest) -> bool {
        self.entry(nest).all_hollow && self.entry(nest).has_media
    }

    /// From the latest entered to the earliest.
    pub fn regions(&self, nest: Nest) -> impl Iterator<Item = &'a Region> {
        self.region_numbers(nest).map(|region| &self.stage.regions[region as usize])
    }

    pub fn boundary(&mut self, nest: Nest, region: u32) -> Boundary<'a> {
        let (own, current) = (self.interior(region), self.innermost(nest));
        if !self.holds(nest, region) {
            return Boundary { own, is_exit: false, sides: [current, own], beyond: self.enter(nest, region) };
        }
        let beyond = self.leave(nest, region);
        let behind = if self.entry(nest).region == region { self.innermost(beyond) } else { own };
        Boundary { own, is_exit: true, sides: [own, behind], beyond }
    }

    /// The ratio of refractive indices that Fresnel reflection goes by.
    pub fn fresnel_ratio(&self, nest: Nest, region: u32) -> f32 {
        let [own, current] = [self.interior(region), self.innermost(nest)].map(|side| side.ior.unwrap_or(1.0));
        match (self.holds(nest, region), self.entry(nest).outer) {
            (false, _) => own / current,
            (true, Nest::AIR) => 1.0 / own,
            (true, _) => current / own,
        }
    }

    #[inline]
    fn entry(&self, nest: Nest) -> &Entry {
        &self.entries[nest.0 as usize]
    }

    fn region_numbers(&self, mut nest: Nest) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let entry = (nest != Nest::AIR).then(|| self.entry(nest))?;
            nest = entry.outer;
            Some(entry.region)
        })
    }

    fn holds(&self, nest: Nest, region: u32) -> bool {
        self.region_numbers(nest).any(|held| held == region)
    }

    /// The air's is the default interior.
    fn interior(&self, region: u32) -> &'a Interior {
        &self.stage.interiors[self.stage.regions.get(region as usize).map_or(0, |region| region.interior as usize)]
    }

    fn innermost(&self, nest: Nest) -> &'a Interior {
        self.interior(self.entry(nest).region)
    }

    fn enter(&mut self, outer: Nest, region: u32) -> Nest {
        if !self.interiors_matter {
            return outer;
        }
        let unused = Nest(self.entries.len() as u32);
        let nest = *self.numbers.entry((outer, region)).or_insert(unused);
        if nest == unused {
            let all_hollow = self.entry(outer).all_hollow && self.stage.regions[region as usize].hollow;
            let has_media = self.entry(outer).has_media || !self.interior(region).media.is_empty();
            self.entries.push(Entry { outer, region, all_hollow, has_media });
        }
        nest
    }

    fn leave(&mut self, mut nest: Nest, region: u32) -> Nest {
        debug_assert!(self.holds(nest, region));
        let mut later = Vec::new();
        while self.entry(nest).region != region {
            later.push(self.entry(nest).region);
            nest = self.entry(nest).outer;
        }
        later.into_iter().rfold(self.entry(nest).outer, |nest, region| self.enter(nest, region))
    }
}

impl Boundary<'_> {
    /// Whether light has been fading on its way to this surface.
    #[inline]
    pub fn fades(&self) -> bool {
        self.is_exit && self.own.fade_distance.abs() > 1e-10
    }
}

/// What is left of light that has come these `lengths` through an interior.
#[simd]
pub(super) fn fade<S: Simd>(simd: S, interior: &Interior, lengths: &[f64; BLOCK]) -> Wide3<S> {
    let [first, second] = Half::both(simd);
    let depth = first.load(lengths).narrow(second.load(lengths)) / interior.fade_distance;
    medium::interior_fade(depth, interior.fade_power, interior.fade_colour)
}

/// For a block of sheets, the nests of the rays and the regions of the surfaces that they meet.
pub(super) struct Meetings {
    nests: [u32; BLOCK],
    regions: [u32; BLOCK],
}

impl Meetings {
    pub fn new(walk: &Walk, spots: &Spots, sheets: &Sheets, block: usize) -> Self {
        let mut meetings = Self { nests: [Nest::AIR.0; BLOCK], regions: [0; BLOCK] };
        if walk.nests.interiors_matter {
            let (paths, leaves, surfaces) = (&spots.paths[..], &spots.hits.leaves[..], &walk.tracer.stage.surfaces);
            for lane in each_lane(sheets.lanes(block)) {
                let spot = sheets.spot(block * BLOCK + lane);
                (meetings.nests[lane], meetings.regions[lane]) =
                    (paths[spot].nest.0, surfaces[leaves[spot] as usize].region);
            }
        }
        meetings
    }

    /// Takes from `left` the lanes that have the same nest and region as its first.
    #[inline(always)]
    pub fn next_alike<S: Simd>(&self, simd: S, left: &mut Lanes) -> Option<(Nest, u32, Lanes)> {
        let lane = each_lane(*left).next()?;
        let (nest, region) = (self.nests[lane], self.regions[lane]);
        let (nests, regions) = (u32x16::load_array_ref(simd, &self.nests), u32x16::load_array_ref(simd, &self.regions));
        let alike = to_lanes(nests.simd_eq(nest) & regions.simd_eq(region)) & *left;
        *left &= !alike;
        Some((Nest(nest), region, alike))
    }
}
