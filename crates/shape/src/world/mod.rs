//! All the solids of a frame, ready for rays.
//!
//! Every leaf, in CSG or not, has its own place in one BVH, so rays meet surfaces nearest first and never descend a
//! tree of solids. The groups above a leaf are asked only whether a crossing of it counts.

mod builder;
mod csg;
mod hull;
mod search;
mod shape;
mod ties;

pub use builder::WorldBuilder;

use crate::lanes::{Half, Points, broadcast, halves};
use crate::{
    Bvh, Crossing, Crossings, Hits, Lanes, MISS, Occlusion, PACKET, RayKinds, Rays, ShadowFrustum, TextureWeights,
    lanes_within,
};
use csg::{Group, Member, Operands};
use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use kinora_base::{Column, DVec3, Triple, Vec3s, vectorized};
use kinora_field::NoiseSettings;
use kinora_kernel::select;
use shape::Shape;

#[derive(Debug, Default)]
pub struct World {
    noise: NoiseSettings,
    leaves: Vec<Part>,
    /// In the order of their leaves.
    ties: Vec<ties::Compound>,
    /// The roots that are seen in place of earlier copies of themselves.
    favourites: Vec<ties::Root>,
    /// The leaves of `clipped_by` and `bounded_by` solids.
    limits: Vec<Part>,
    groups: Vec<Group>,
    roots: Vec<Member>,
    /// Its items are leaves, and some have more than one box.
    bvh: Bvh,
    /// Leaves that every ray is tested against. The cheap ones come first, and are tested before the BVH.
    unboxed: Vec<u32>,
    cheap_unboxed: usize,
    /// Endless leaves, which only the rays that meet their `bounded_by` can see, before or after they meet it.
    gated: Vec<u32>,
    gated_bvh: Bvh,
    /// The roots whose inside cannot be found through `bvh`.
    compounds: Operands,
}

#[derive(Debug)]
struct Part {
    shape: Shape,
    parent: Option<u32>,
    hidden_from: RayKinds,
    /// Whether any group above it can refuse a crossing.
    guarded: bool,
    inverted: bool,
    opaque: bool,
    /// Whether it is a root whose box in the BVH holds its inside.
    is_plain_root: bool,
}

impl Part {
    fn is_cheap(&self) -> bool {
        !self.guarded && self.shape.form().is_none()
    }
}

#[inline(always)]
fn block_of(vectors: &Vec3s, block: usize) -> Points {
    Triple::new(vectors.x.blocks()[block], vectors.y.blocks()[block], vectors.z.blocks()[block])
}

fn crossing_of(hits: &Hits, slot: usize) -> Crossing {
    Crossing {
        distance: hits.distances[slot],
        part: hits.parts[slot],
        coords: [hits.coords[0][slot], hits.coords[1][slot]],
    }
}

impl World {
    /// Slots that missed hold anything beside their leaf.
    pub fn intersect(&self, rays: &Rays) -> Hits {
        vectorized!(simd => search::nearest(simd, self, rays))
    }

    /// Readies the B-spline surfaces for rays. Arguments a camera, and lights after it, the opaque ones outside CSG become
    /// drafts. Returns whether any did.
    pub fn ready_surfaces(&mut self, viewpoints: &[crate::bspline::Viewpoint]) -> bool {
        let forms = self.leaves.iter_mut().filter_map(|Part { shape, opaque, guarded, .. }| match &mut shape.kind {
            shape::Kind::Form(form) => Some((form, shape.to_local.as_deref(), *opaque && !*guarded)),
            _ => None,
        });
        crate::bspline::redraw(forms, viewpoints)
    }

    /// Of a leaf that is drafted in the solid look.
    pub fn samples(&self, leaf: usize) -> Option<crate::bspline::Samples<'_>> {
        let shape = &self.leaves[leaf].shape;
        let shape::Kind::Form(form) = &shape.kind else { return None };
        crate::bspline::Samples::of(form, shape.to_local.as_deref())
    }

    pub fn occluded(&self, rays: &Rays) -> Column<Occlusion> {
        vectorized!(simd => search::occlusion(simd, self, rays))
    }

    /// True only if every shadow ray in the shaft is sure to be clear.
    pub fn is_unoccluded(&self, shaft: &ShadowFrustum) -> bool {
        let may_meet = |leaf: usize| {
            let part = &self.leaves[leaf];
            part.hidden_from.0 & RayKinds::SHADOW.0 == 0 && !part.shape.misses(shaft)
        };
        (shaft.from.size() + shaft.to.size()).is_finite()
            && !self.unboxed.iter().chain(&self.gated).any(|&leaf| may_meet(leaf as usize))
            && !vectorized!(simd => self.bvh.meets(simd, shaft, &may_meet))
    }

    /// Unit outward normals (reversed on inverted leaves) at the hit `points`. Slots that missed hold anything.
    pub fn normals(&self, points: &Vec3s, hits: &Hits) -> Vec3s {
        vectorized!(simd => self.normals_with(simd, points, hits))
    }

    #[simd]
    fn normals_with<S: Simd>(&self, simd: S, points: &Vec3s, hits: &Hits) -> Vec3s {
        let mut all = Vec3s::zeros(points.len());
        let (mut local, mut normals) = (Points::default(), Points::default());
        for (block, leaves) in hits.leaves.blocks().iter().enumerate() {
            let numbers = u32x16::load_array_ref(simd, leaves);
            let mut left = lanes_within(points.len(), block) & !numbers.simd_eq(MISS).to_bitmask() as Lanes;
            let coords = [hits.coords[0].blocks()[block], hits.coords[1].blocks()[block]];
            let crossings =
                Crossings { distance: hits.distances.blocks()[block], part: hits.parts.blocks()[block], coords };
            let points = block_of(points, block);
            while left != 0 {
                let leaf = leaves[left.trailing_zeros() as usize];
                let (part, lanes) = (&self.leaves[leaf as usize], left & numbers.simd_eq(leaf).to_bitmask() as Lanes);
                left &= !lanes;
                part.shape.normals(simd, (&points, &crossings), lanes, self.noise, &mut local);
                for half in halves(simd, lanes) {
                    let mut new = half.load_vectors(&local);
                    if let Some(to_local) = &part.shape.to_local {
                        new = new.times_matrix(&to_local.matrix3.transpose());
                    }
                    let new =
                        select(half.mask(lanes), if part.inverted { -new } else { new }, half.load_vectors(&normals));
                    half.store_vectors(&mut normals, new);
                }
            }
            for half in Half::both(simd) {
                let normal = half.load_vectors(&normals);
                let scale = 1.0 / normal.dot(normal).sqrt();
                // The tip of a cone has no normal, but shading needs one.
                let sound = scale.simd_gt(0.0) & scale.simd_lt(f64::INFINITY);
                all.store(2 * block + half.index, select(sound, normal.scaled(scale), broadcast(simd, DVec3::X)));
            }
        }
        all
    }

    /// (u, v, 0) at the hit `points`. Shapes with no mapping of their own give the point's x and y.
    pub fn uvs(&self, points: &Vec3s, hits: &Hits) -> Vec3s {
        Vec3s::from_fn(points.len(), |slot| {
            let (point, part) = (points.get(slot), self.leaves.get(hits.leaves[slot] as usize));
            part.and_then(|part| part.shape.uv(point, crossing_of(hits, slot))).unwrap_or(point.truncate()).extend(0.0)
        })
    }

    /// See [`Form::texture_weights`](crate::Form::texture_weights).
    pub fn texture_weights(&self, point: DVec3, hits: &Hits, slot: usize) -> TextureWeights {
        let shape = &self.leaves[hits.leaves[slot] as usize].shape;
        shape.form().map_or_else(TextureWeights::new, |form| {
            form.texture_weights(shape.local_point(point), crossing_of(hits, slot))
        })
    }

    /// Which points lie inside any root.
    pub fn contains(&self, points: &Vec3s) -> Column<bool> {
        Column::from_blocks(points.len(), |block| {
            let (lanes, mut held) = (lanes_within(points.len(), block), 0);
            self.visit_roots_holding(&block_of(points, block), lanes, &mut |_, lanes| {
                held |= lanes;
                lanes
            });
            std::array::from_fn(|lane| held & 1 << lane != 0)
        })
    }

    /// The numbers, rising, of the roots that hold a point.
    pub fn roots_containing(&self, point: DVec3) -> Vec<u32> {
        let mut roots = Vec::new();
        self.visit_roots_holding(&Triple::from(point).map(|component: f64| [component; PACKET]), 1, &mut |root, _| {
            roots.push(self.root_number(root));
            0
        });
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// The visitor returns the lanes that need no more.
    fn visit_roots_holding(&self, points: &Points, lanes: Lanes, visit: &mut dyn FnMut(Member, Lanes) -> Lanes) {
        let mut open = lanes;
        let mut ask = |root: Member, lanes: Lanes| {
            let held =
                if lanes & open == 0 { 0 } else { vectorized!(simd => self.holds(simd, root, points, lanes & open)) };
            open &= !if held == 0 { 0 } else { visit(root, held) };
            !open
        };
        self.compounds.each_near(points, lanes, &mut ask);
        if self.compounds.len() < self.roots.len() {
            let is_root = |leaf: usize| self.leaves[leaf].is_plain_root;
            self.bvh.traverse_points(points, lanes, &mut |leaf, lanes| {
                if is_root(leaf) { ask(Member::Leaf(leaf as u32), lanes) } else { 0 }
            });
        }
    }

    fn root_number(&self, root: Member) -> u32 {
        let place = |member: Member| match member {
            Member::Group(group) => (self.groups[group as usize].first_leaf, group),
            Member::Leaf(leaf) | Member::Limit(leaf) => (leaf, u32::MAX),
        };
        self.roots.partition_point(|&other| place(other) < place(root)) as u32
    }
}
