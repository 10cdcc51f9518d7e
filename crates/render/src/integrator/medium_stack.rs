//! The medium stack: the interiors that a ray is in. Each distinct stack is stored once, so a ray carries only a
//! number.

use super::{Layers, PathState, Wavefront};
use crate::simd::*;
use kinora_base::{BLOCK, DVec3, Vec3s};
use kinora_kernel::shade::medium;
use kinora_scene::{Interior, Region, Stage};
use rustc_hash::FxHashMap;

/// A stack of regions, as a number that means something within one [`MediumStacks`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MediumStack(pub u32);

impl MediumStack {
    pub const EMPTY: Self = Self(0);
}

struct Entry {
    /// The stack without its innermost region.
    outer: MediumStack,
    region: u32,
    all_hollow: bool,
    has_media: bool,
}

pub(super) struct MediumStacks<'a> {
    stage: &'a Stage,
    entries: Vec<Entry>,
    numbers: FxHashMap<(MediumStack, u32), MediumStack>,
    /// Whether any interior can change the picture. If not, every stack stays empty.
    interiors_matter: bool,
}

/// The interiors on the two sides of a surface, for a ray that crosses it.
pub(super) struct MediumInterface<'a> {
    /// The interior of the surface's own object.
    pub own: &'a Interior,
    is_exit: bool,
    /// The interiors before and behind the surface, as far as refraction goes.
    pub sides: [&'a Interior; 2],
    pub beyond: MediumStack,
}

impl<'a> MediumStacks<'a> {
    pub fn new(stage: &'a Stage, interiors_matter: bool) -> Self {
        let empty = Entry { outer: MediumStack::EMPTY, region: u32::MAX, all_hollow: true, has_media: false };
        Self { stage, entries: vec![empty], numbers: FxHashMap::default(), interiors_matter }
    }

    /// Puts each path in the objects that hold its origin.
    pub fn start(&mut self, origins: &Vec3s, paths: &mut [PathState]) {
        if !self.interiors_matter || paths.is_empty() {
            return;
        }
        let is_even = |values: &[f64]| values.iter().fold(true, |even, &value| even & (value == values[0]));
        if is_even(&origins.x) && is_even(&origins.y) && is_even(&origins.z) {
            let stack = self.stack_at(origins.get(0));
            return paths.iter_mut().for_each(|path| path.medium_stack = stack);
        }
        let held = self.stage.may_enclose(origins);
        for (slot, path) in paths.iter_mut().enumerate().filter(|&(slot, _)| held[slot]) {
            path.medium_stack = self.stack_at(origins.get(slot));
        }
    }

    fn stack_at(&mut self, point: DVec3) -> MediumStack {
        self.stage.instances_containing(point).into_iter().fold(MediumStack::EMPTY, |stack, instance| {
            let region = self.stage.instances[instance as usize].region;
            if self.contains(stack, region) { stack } else { self.enter(stack, region) }
        })
    }

    /// Tells whether all of a stack's objects are hollow. Fog and media show only then.
    #[inline]
    pub fn is_hollow(&self, stack: MediumStack) -> bool {
        self.entry(stack).all_hollow
    }

    #[inline]
    pub fn shows_media(&self, stack: MediumStack) -> bool {
        self.entry(stack).all_hollow && self.entry(stack).has_media
    }

    /// Lists a stack's regions, from the latest entered to the earliest.
    pub fn regions(&self, stack: MediumStack) -> impl Iterator<Item = &'a Region> {
        self.region_numbers(stack).map(|region| &self.stage.regions[region as usize])
    }

    pub fn interface(&mut self, stack: MediumStack, region: u32) -> MediumInterface<'a> {
        let (own, current) = (self.interior(region), self.innermost(stack));
        if !self.contains(stack, region) {
            return MediumInterface { own, is_exit: false, sides: [current, own], beyond: self.enter(stack, region) };
        }
        let beyond = self.leave(stack, region);
        let behind = if self.entry(stack).region == region { self.innermost(beyond) } else { own };
        MediumInterface { own, is_exit: true, sides: [own, behind], beyond }
    }

    /// Returns the ratio of refractive indices that Fresnel reflection goes by.
    pub fn fresnel_ratio(&self, stack: MediumStack, region: u32) -> f32 {
        let [own, current] = [self.interior(region), self.innermost(stack)].map(|side| side.ior.unwrap_or(1.0));
        match (self.contains(stack, region), self.entry(stack).outer) {
            (false, _) => own / current,
            (true, MediumStack::EMPTY) => 1.0 / own,
            (true, _) => current / own,
        }
    }

    #[inline]
    fn entry(&self, stack: MediumStack) -> &Entry {
        &self.entries[stack.0 as usize]
    }

    fn region_numbers(&self, mut stack: MediumStack) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let entry = (stack != MediumStack::EMPTY).then(|| self.entry(stack))?;
            stack = entry.outer;
            Some(entry.region)
        })
    }

    fn contains(&self, stack: MediumStack, region: u32) -> bool {
        self.region_numbers(stack).any(|held| held == region)
    }

    /// Returns a region's interior. Outside all regions it is the default one.
    fn interior(&self, region: u32) -> &'a Interior {
        &self.stage.interiors[self.stage.regions.get(region as usize).map_or(0, |region| region.interior as usize)]
    }

    fn innermost(&self, stack: MediumStack) -> &'a Interior {
        self.interior(self.entry(stack).region)
    }

    fn enter(&mut self, outer: MediumStack, region: u32) -> MediumStack {
        if !self.interiors_matter {
            return outer;
        }
        let unused = MediumStack(self.entries.len() as u32);
        let stack = *self.numbers.entry((outer, region)).or_insert(unused);
        if stack == unused {
            let all_hollow = self.entry(outer).all_hollow && self.stage.regions[region as usize].hollow;
            let has_media = self.entry(outer).has_media || !self.interior(region).media.is_empty();
            self.entries.push(Entry { outer, region, all_hollow, has_media });
        }
        stack
    }

    fn leave(&mut self, mut stack: MediumStack, region: u32) -> MediumStack {
        debug_assert!(self.contains(stack, region));
        let mut later = Vec::new();
        while self.entry(stack).region != region {
            later.push(self.entry(stack).region);
            stack = self.entry(stack).outer;
        }
        later.into_iter().rfold(self.entry(stack).outer, |stack, region| self.enter(stack, region))
    }
}

impl MediumInterface<'_> {
    /// Tells whether light has been fading on its way to this surface.
    #[inline]
    pub fn fades(&self) -> bool {
        self.is_exit && self.own.fade_distance.abs() > 1e-10
    }
}

/// Returns the transmittance over these `lengths` of an interior that fades.
#[simd]
pub(super) fn fade<S: Simd>(simd: S, interior: &Interior, lengths: &[f64; BLOCK]) -> Wide3<S> {
    let [first, second] = Half::both(simd);
    let depth = first.load(lengths).narrow(second.load(lengths)) / interior.fade_distance;
    medium::interior_fade(depth, interior.fade_power, interior.fade_colour)
}

/// For a block of layers, the medium stacks of the rays and the regions of the surfaces that they hit.
pub(super) struct InterfaceKeys {
    medium_stacks: [u32; BLOCK],
    regions: [u32; BLOCK],
}

impl InterfaceKeys {
    pub fn new(wavefront: &Wavefront, layers: &Layers, block: usize) -> Self {
        let mut keys = Self { medium_stacks: [MediumStack::EMPTY.0; BLOCK], regions: [0; BLOCK] };
        if wavefront.medium_stacks.interiors_matter {
            let (paths, leaves) = (&layers.interactions.paths[..], &layers.interactions.hits.leaves[..]);
            for lane in each_lane(layers.lanes(block)) {
                let hit = layers.hit(block * BLOCK + lane);
                keys.medium_stacks[lane] = paths[hit].medium_stack.0;
                keys.regions[lane] = wavefront.integrator.stage.surfaces[leaves[hit] as usize].region;
            }
        }
        keys
    }

    /// Takes from `left` the lanes that have the same medium stack and region as the first of them.
    #[inline(always)]
    pub fn next_group<S: Simd>(&self, simd: S, left: &mut Lanes) -> Option<(MediumStack, u32, Lanes)> {
        let lane = each_lane(*left).next()?;
        let (stack, region) = (self.medium_stacks[lane], self.regions[lane]);
        let same_stack = u32x16::load_array_ref(simd, &self.medium_stacks).simd_eq(stack);
        let group = to_lanes(same_stack & u32x16::load_array_ref(simd, &self.regions).simd_eq(region)) & *left;
        *left &= !group;
        Some((MediumStack(stack), region, group))
    }
}
