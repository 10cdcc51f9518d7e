//! Shapes of very many spheres or tubes, which are held as plain lists with no object for each.

mod coloured;
mod elements;

pub use coloured::{Coloured, Colours, Sites};
pub use elements::{Elements, Radii, Spheres, Tubes};

use crate::Bvh;
use crate::bvh::rounded_t_max;
use crate::prelude::*;
use rayon::prelude::*;
use std::sync::OnceLock;

/// The elements that one task measures.
const BATCH: usize = 1 << 14;

/// The union of some elements. A hit's `part` is the number of its element.
#[derive(Debug, Content)]
pub struct Bulk<E> {
    elements: E,
    #[content(skip)]
    bounds: Aabb,
    /// The BVH is not built before it is needed, which it never is for a frame that is on disk already.
    #[content(skip)]
    bvh: OnceLock<Bvh>,
}

impl Primitive {
    /// Makes one shape of many elements, unless their lists do not fit together. `None` if none of them has any size.
    pub fn bulk<E: Elements>(elements: E) -> Result<Option<Self>, ShapeError> {
        let count = elements.count();
        let fit = elements.are_consistent() && u32::try_from(count).is_ok();
        crate::error::require(fit, || format!("the lists of these {} do not fit together", E::NAME))?;
        let around = |first: usize| {
            (first..count.min(first + BATCH)).fold(Aabb::EMPTY, |all, number| all.union(elements.bounds(number)))
        };
        let bounds = (0..count).into_par_iter().step_by(BATCH).map(around).reduce(|| Aabb::EMPTY, Aabb::union);
        Ok((!bounds.is_empty()).then(|| Self::shape(Bulk { elements, bounds, bvh: OnceLock::new() })))
    }
}

impl<E: Elements> Bulk<E> {
    /// Returns the elements.
    pub fn elements(&self) -> &E {
        &self.elements
    }

    fn bvh(&self) -> &Bvh {
        get_or_build(&self.bvh, || Bvh::packed(self.elements.count(), |number| self.elements.bounds(number)))
    }

    /// Finds the closest hits, or any. Of two at one distance, the lower number wins.
    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &RayPacket, hits: &mut HitPacket) -> Lanes {
        let Some((mut traversal, root)) = self.bvh().start(simd, rays, rays.active) else { return 0 };
        let mut found: Lanes = 0;
        (hits.distance, hits.part) = (rays.t_max, [0; PACKET]);
        traversal.run(
            root,
            #[inline(always)]
            |number, lanes| {
                let (parts, mut nearer) = (u32x16::load_array_ref(simd, &hits.part), 0);
                let wins_tie = parts.simd_gt(number).to_bitmask() as Lanes;
                for half in halves(simd, lanes) {
                    let (ray, best) = (rays.load(half, lanes, None), half.load(&hits.distance));
                    let t = self.elements.first_hit(number as usize, &ray);
                    let is_nearer = ray.active & (t.simd_lt(best) | (t.simd_eq(best) & half.mask(wins_tie)));
                    // A shadow ray is retired by its first hit.
                    let t = if rays.mode == TraceMode::AnyHit { f64x8::splat(simd, -1.0) } else { t };
                    half.store(&mut hits.distance, is_nearer.select(t, best));
                    nearer |= half.lanes(is_nearer);
                }
                to_mask(simd, nearer).select(u32x16::splat(simd, number), parts).store_array(&mut hits.part);
                found |= nearer;
                Some(rounded_t_max(simd, &hits.distance))
            },
        );
        found
    }
}

impl<E: Elements> Shape for Bulk<E> {
    fn name(&self) -> &'static str {
        E::NAME
    }

    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn prepare(&self, _: NoiseSettings) {
        self.bvh();
    }

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.search(simd, rays, hits))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let mut inside = 0;
        self.bvh().traverse_points(points, active, &mut |number, lanes| {
            let radius = self.elements.radius(number);
            inside |= lanes_where(lanes, |lane| self.elements.outward(number, points.lane(lane)).length() < radius);
            inside
        });
        inside
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, hit| self.elements.outward(hit.part as usize, point))
    }
}
