//! A photon map: how far it gathers, and what the photons about a point amount to.

use super::neighbours::{Neighbours, PhotonSum};
use super::tree::{Photon, PhotonTree};
use crate::simd::*;
use glam::Vec3;
use kinora_base::{Aabb, DVec3, vectorized};
use kinora_scene::{Photons, caps};

/// Photons fade out below this cosine of incidence, so that dividing by their cosine cannot make a bright speck. The
/// limit is POV-Ray's.
pub(super) const GRAZING: f32 = 0.1;
/// A gather on a surface that finds too few photons looks this many times as far. The choice trades blotches for blur
/// where photons are sparse.
const WIDENING: f64 = 3.0;
/// The automatic gather radius in media is this many times that which holds the wanted photons in three quarters of the
/// map. The factor was set to match POV-Ray's pictures.
const MEDIA_RADIUS_FACTOR: f64 = 3.0;

#[derive(Default)]
pub(super) struct PhotonMap {
    tree: PhotonTree,
    /// How many photons an estimate takes at most. It takes none from beyond `reach`.
    wanted: usize,
    reach: f64,
}

/// Gathers from a map at one point after another, which is quickest when they are neighbours.
pub(super) struct Gatherer<'a> {
    map: &'a PhotonMap,
    neighbours: Neighbours,
    /// Whether the last gather on a surface found too few photons within the narrow radius.
    was_sparse: bool,
}

impl PhotonMap {
    pub fn on_surfaces(photons: Vec<Photon>, settings: &Photons) -> Self {
        Self::new(photons, settings, &settings.radius[..2], Self::surface_radius)
    }

    pub fn in_media(photons: Vec<Photon>, settings: &Photons) -> Self {
        Self::new(photons, settings, &settings.radius[2..], Self::media_radius)
    }

    /// Builds a map. `radius` is the scene's gather radius, which is 0 for the `automatic` one, and its multiplier.
    fn new(photons: Vec<Photon>, settings: &Photons, radius: &[f64], automatic: fn(&Self) -> f64) -> Self {
        let wanted = settings.gather[1].clamp(2, caps::GATHERED_PHOTONS) as usize;
        let mut map = Self { tree: PhotonTree::new(photons), wanted, reach: Aabb::FAR };
        let reach = radius[1] * if radius[0] > 0.0 { radius[0] } else { automatic(&map) };
        map.reach = if reach.is_nan() { 0.0 } else { reach.min(Aabb::FAR) };
        map
    }

    pub fn is_empty(&self) -> bool {
        self.tree.blocks.is_empty()
    }

    pub fn gatherer(&self) -> Gatherer<'_> {
        Gatherer { map: self, neighbours: Neighbours::new(self.wanted), was_sparse: false }
    }

    /// Returns, for photons from all over the map, the squared distances of their nearest neighbours.
    fn neighbourhoods(&self) -> Vec<Vec<f32>> {
        let mut neighbours = Neighbours::new(self.wanted);
        let around = |point| {
            neighbours.gather(&self.tree, point, self.reach);
            neighbours.squares().collect()
        };
        self.tree.spread(256).map(around).collect()
    }

    /// Returns the automatic gather radius in media.
    fn media_radius(&self) -> f64 {
        let mut radii: Vec<f32> = self.neighbourhoods().iter().map(|near| farthest(near)).collect();
        radii.sort_by(f32::total_cmp);
        radii.get(radii.len() * 3 / 4).map_or(0.0, |&squared| MEDIA_RADIUS_FACTOR * f64::from(squared).sqrt())
    }

    /// Returns the automatic gather radius on surfaces. It holds the wanted photons at the mean density, and is widened
    /// by the share of photons that lie thinner than that but are not strays. The numbers are fitted to how far POV-Ray
    /// blurs the edges of patches of photons.
    fn surface_radius(&self) -> f64 {
        /// A photon with no more neighbours than this is a stray.
        const MAX_AROUND_A_STRAY: usize = 5;
        /// Photons lie thinly where they have less than this share of the wanted neighbours.
        const THIN: f64 = 0.72;
        /// The radius grows by this many times the share of photons that lie thinly.
        const GROWTH: f64 = 20.0;
        let mut samples = self.neighbourhoods();
        samples.retain(|near| farthest(near) > 0.0);
        let densities = samples.iter().map(|near| near.len() as f64 / f64::from(farthest(near)));
        let squared = (self.wanted * samples.len()) as f64 / densities.sum::<f64>();
        let counts = samples.iter().map(|near| near.iter().filter(|&&other| f64::from(other) < squared).count());
        let thin = counts.filter(|&count| count > MAX_AROUND_A_STRAY && (count as f64) < THIN * self.wanted as f64);
        squared.sqrt() * (1.0 + GROWTH * thin.count() as f64 / samples.len() as f64)
    }
}

impl Gatherer<'_> {
    /// Returns the sum of the photons about a point in media, and the squared radius of the sphere that holds them.
    pub fn in_media(&mut self, point: DVec3) -> (PhotonSum, f32) {
        let Self { map: PhotonMap { tree, reach, .. }, neighbours, .. } = self;
        neighbours.gather(tree, point, *reach);
        let (sum, _) = vectorized!(simd => neighbours.sum(simd, tree, #[inline(always)] |_| f32x16::splat(simd, 1.0)));
        (sum, neighbours.squared_radius)
    }

    /// Like [`Self::in_media`], for the front and the back of a surface.
    pub fn on_surface(&mut self, point: DVec3, normal: Vec3, settings: &Photons) -> ([PhotonSum; 2], f32) {
        self.gather_on_surface(point, settings);
        let on_side = |normal: Vec3| {
            vectorized!(simd => self.neighbours.sum(simd, &self.map.tree, #[inline(always)] |from| {
                from.dot(Wide3::broadcast(simd, normal * (1.0 / GRAZING))).min(1.0)
            }))
        };
        let (front, has_back) = on_side(normal);
        ([front, if has_back { on_side(-normal).0 } else { PhotonSum::default() }], self.neighbours.squared_radius)
    }

    /// Finds the photons for a point of a surface. A gather that finds too few widens, unless that takes in a brighter
    /// patch.
    fn gather_on_surface(&mut self, point: DVec3, settings: &Photons) {
        let (&PhotonMap { ref tree, reach, .. }, Self { neighbours, was_sparse, .. }) = (self.map, self);
        let (narrow, (increase, few)) = ((reach * reach) as f32, settings.expand_thresholds);
        // Where the last point had enough photons near it, this one is likely to as well.
        if !std::mem::take(was_sparse) {
            neighbours.gather(tree, point, reach);
            if neighbours.squared_radius < narrow || neighbours.count >= settings.gather[0] as usize {
                return;
            }
        }
        neighbours.gather(tree, point, (WIDENING * reach).min(Aabb::FAR));
        // What the narrow gather would find is among these.
        if neighbours.squared_radius > narrow {
            let (count, within) = (neighbours.count, vectorized!(simd => neighbours.count_within(simd, narrow)));
            let is_even = count as f32 / neighbours.squared_radius < (1.0 + increase) * within as f32 / narrow;
            *was_sparse = within < settings.gather[0] as usize;
            if !*was_sparse || !(is_even || count < few as usize) {
                vectorized!(simd => neighbours.keep_within(simd, narrow));
            }
        }
    }
}

fn farthest(squared_distances: &[f32]) -> f32 {
    squared_distances.iter().copied().fold(0.0, f32::max)
}
