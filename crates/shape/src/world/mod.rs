//! All the solids of a frame, ready for rays.
//!
//! Every leaf, in CSG or not, has its own place in one BVH, so rays meet surfaces nearest first and never descend a
//! tree of solids. The groups above a leaf are asked only whether a hit of it counts.

mod builder;
mod crossings;
mod csg;
mod duplicates;
mod faces;
mod geometry;
pub(crate) mod polytope;
mod ties;
mod trace;

pub use builder::WorldBuilder;
pub use crossings::Crossings;

use crate::AnyShape;
use crate::prelude::*;
use crate::{Bvh, Hits, MISS, Occlusion, RayKinds, Rays, ShadowFrustum, TextureWeights};
use csg::{Group, Member, Operands};
use geometry::{Geometry, GeometryKind};
use kinora_base::Shared;
use kinora_base::{Column, Vec3s};
use kinora_kernel::vector::splat;

/// A set of solids that rays can be traced through, and points tested against.
#[derive(Debug, Default)]
pub struct World {
    noise: NoiseSettings,
    leaves: Vec<Prim>,
    /// The roots that are CSGs, in the order of their leaves.
    ties: Vec<ties::Compound>,
    /// The roots that are seen in place of earlier copies of themselves.
    shown_copies: Vec<ties::Root>,
    /// The leaves of `clipped_by` and `bounded_by` solids.
    limits: Vec<Prim>,
    groups: Vec<Group>,
    roots: Vec<Member>,
    /// The BVH of the leaves, some of which have more than one box.
    bvh: Bvh,
    /// Leaves that every ray is tested against. The cheap ones come first, and are tested before the BVH.
    unboxed: Vec<u32>,
    cheap_unboxed: usize,
    /// Endless leaves, which only the rays that meet their `bounded_by` can see, before or after they meet it.
    bounded: Vec<u32>,
    bounded_bvh: Bvh,
    /// The roots whose inside cannot be found through `bvh`.
    compounds: Operands,
}

#[derive(Debug)]
struct Prim {
    geometry: Geometry,
    parent: Option<u32>,
    hidden_from: RayKinds,
    /// Whether any group above it can reject a hit.
    filtered: bool,
    inverted: bool,
    opaque: bool,
    /// Whether it is a root whose box in the BVH holds its inside.
    is_plain_root: bool,
    /// Whether it has more than one box in the BVH.
    is_split: bool,
}

impl Prim {
    /// Tells whether a test of the primitive costs about as much as one of its box.
    fn is_cheap(&self) -> bool {
        !self.filtered && !matches!(self.geometry.kind, GeometryKind::ConvexPrism(_) | GeometryKind::Shape(_))
    }
}

#[inline(always)]
fn block_of(vectors: &Vec3s, block: usize) -> Points {
    Triple::new(vectors.x.blocks()[block], vectors.y.blocks()[block], vectors.z.blocks()[block])
}

impl World {
    /// Finds each ray's closest hit. Slots that missed hold anything beside their leaf.
    pub fn intersect(&self, rays: &Rays) -> Hits {
        vectorized!(simd => trace::intersect(simd, self, rays))
    }

    /// Lists the leaves that are a [`Shape`], so that a renderer can put stand-ins of the same bounds in their place.
    /// Each comes with the transform into its space, and whether all its hits are seen and stop light.
    pub fn shapes_mut(&mut self) -> impl Iterator<Item = (&mut Shared<AnyShape>, Option<&DAffine3>, bool)> {
        self.leaves.iter_mut().filter_map(|Prim { geometry, opaque, filtered, .. }| match &mut geometry.kind {
            GeometryKind::Shape(shape) => Some((shape, geometry.to_local.as_deref(), *opaque && !*filtered)),
            _ => None,
        })
    }

    /// Returns a leaf's shape, if it is of this type, and the transform into its space.
    pub fn downcast<T: Shape>(&self, leaf: usize) -> Option<(&T, Option<&DAffine3>)> {
        let Geometry { kind: GeometryKind::Shape(shape), to_local } = &self.leaves[leaf].geometry else { return None };
        Some((shape.downcast()?, to_local.as_deref()))
    }

    /// Lists the shapes of the leaves that let light through.
    pub fn clear_shapes(&self) -> impl Iterator<Item = &dyn Shape> {
        self.leaves.iter().filter(|prim| !prim.opaque).map(|prim| prim.geometry.shape())
    }

    /// Finds what lies on each shadow ray.
    pub fn occluded(&self, rays: &Rays) -> Column<Occlusion> {
        vectorized!(simd => trace::occluded(simd, self, rays))
    }

    /// Returns true only if every shadow ray in the frustum is sure to be clear.
    pub fn is_unoccluded(&self, frustum: &ShadowFrustum) -> bool {
        let may_meet = |leaf: usize| {
            let prim = &self.leaves[leaf];
            prim.hidden_from.0 & RayKinds::SHADOW.0 == 0 && !prim.geometry.misses(frustum)
        };
        (frustum.from.size() + frustum.to.size()).is_finite()
            && !self.unboxed.iter().chain(&self.bounded).any(|&leaf| may_meet(leaf as usize))
            && !vectorized!(simd => self.bvh.overlaps(simd, frustum, &may_meet))
    }

    /// Returns unit outward normals at the hit `points`, reversed on inverted leaves. Slots that missed hold anything.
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
            let block_hits =
                HitPacket { distance: hits.distances.blocks()[block], part: hits.parts.blocks()[block], coords };
            let points = block_of(points, block);
            while left != 0 {
                let leaf = leaves[left.trailing_zeros() as usize];
                let (prim, lanes) = (&self.leaves[leaf as usize], left & numbers.simd_eq(leaf).to_bitmask() as Lanes);
                left &= !lanes;
                prim.geometry.normals(simd, (&points, &block_hits, lanes), self.noise, &mut local);
                for half in halves(simd, lanes) {
                    let mut new = half.load_vectors(&local);
                    if let Some(to_local) = &prim.geometry.to_local {
                        new = new.times_matrix(&to_local.matrix3.transpose());
                    }
                    let new =
                        select(half.mask(lanes), if prim.inverted { -new } else { new }, half.load_vectors(&normals));
                    half.store_vectors(&mut normals, new);
                }
            }
            for half in Half::both(simd) {
                let normal = half.load_vectors(&normals);
                let scale = 1.0 / normal.dot(normal).sqrt();
                // The tip of a cone has no normal, but shading needs one.
                let valid = scale.simd_gt(0.0) & scale.simd_lt(f64::INFINITY);
                all.store(2 * block + half.index, select(valid, normal * scale, splat(scale, DVec3::X)));
            }
        }
        all
    }

    /// Returns (u, v, 0) at the hit `points`. Shapes with no mapping of their own give the point's x and y.
    pub fn uvs(&self, points: &Vec3s, hits: &Hits) -> Vec3s {
        Vec3s::from_fn(points.len(), |slot| {
            let (point, prim) = (points.get(slot), self.leaves.get(hits.leaves[slot] as usize));
            prim.and_then(|prim| prim.geometry.uv(point, hits.get(slot))).unwrap_or(point.truncate()).extend(0.0)
        })
    }

    /// Does as [`Shape::texture_weights`] for the hit in one slot.
    pub fn texture_weights(&self, point: DVec3, hits: &Hits, slot: usize) -> TextureWeights {
        let geometry = &self.leaves[hits.leaves[slot] as usize].geometry;
        geometry.shape().texture_weights(geometry.local_point(point), hits.get(slot))
    }

    /// Tells which points lie inside any root.
    pub fn contains(&self, points: &Vec3s) -> Column<bool> {
        Column::from_blocks(points.len(), |block| {
            let (lanes, mut inside) = (lanes_within(points.len(), block), 0);
            self.visit_roots_containing(&block_of(points, block), lanes, &mut |_, lanes| {
                inside |= lanes;
                lanes
            });
            std::array::from_fn(|lane| inside & 1 << lane != 0)
        })
    }

    /// Returns the numbers, rising, of the roots that hold a point.
    pub fn roots_containing(&self, point: DVec3) -> Vec<u32> {
        let mut roots = Vec::new();
        self.visit_roots_containing(
            &Triple::from(point).map(|component: f64| [component; PACKET]),
            1,
            &mut |root, _| {
                roots.push(self.root_number(root));
                0
            },
        );
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// Visits each root with the points that it holds. The visitor returns the lanes that need no more.
    fn visit_roots_containing(&self, points: &Points, lanes: Lanes, visit: &mut dyn FnMut(Member, Lanes) -> Lanes) {
        let mut open = lanes;
        let mut ask = |root: Member, lanes: Lanes| {
            let inside = if lanes & open == 0 {
                0
            } else {
                vectorized!(simd => self.member_contains(simd, root, points, lanes & open))
            };
            open &= !if inside == 0 { 0 } else { visit(root, inside) };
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
