//! The interiors that a ray is in. Each ordered list of them is kept once, so that a ray carries only a number.

use super::batch::Path;
use kinora_base::{DVec3, Rgb, Vec3s, math};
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
    pub is_exit: bool,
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
        let held = self.stage.world.contains(origins);
        for (slot, path) in paths.iter_mut().enumerate().filter(|&(slot, _)| held[slot]) {
            path.nest = self.around(origins.get(slot));
        }
    }

    fn around(&mut self, point: DVec3) -> Nest {
        self.stage.world.roots_containing(point).into_iter().fold(Nest::AIR, |nest, root| {
            let region = self.stage.items[root as usize].region;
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
        let mut later = Vec::new();
        while self.entry(nest).region != region {
            later.push(self.entry(nest).region);
            nest = self.entry(nest).outer;
        }
        later.into_iter().rfold(self.entry(nest).outer, |nest, region| self.enter(nest, region))
    }
}

impl Boundary<'_> {
    /// What is left of light that has come `length` through the object to this surface.
    pub fn fade(&self, length: f64) -> Rgb {
        let &Interior { fade_distance, fade_power, fade_colour, .. } = self.own;
        if !self.is_exit || fade_distance.abs() < 1e-10 {
            return Rgb::ONE;
        }
        let depth = length as f32 / fade_distance;
        let rise = match fade_power {
            1000.0.. => return ((fade_colour - 1.0) * depth).map(math::expf),
            1.0 => depth,
            2.0 => depth * depth,
            _ => math::powf(depth, fade_power),
        };
        fade_colour + (1.0 - fade_colour) / (1.0 + rise)
    }
}
