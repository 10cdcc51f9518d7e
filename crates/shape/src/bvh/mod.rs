//! A bounding volume hierarchy with sixteen boxes to a node, for packets of rays and of points.
//!
//! Boxes are single precision, measured from a point among the items and padded by more than the tests can be out. So
//! a search visits all that it should, at any scale, and exact tests on the items decide the result.

mod build;
mod packed;
mod points;
mod shadow_frustum;
mod stream;
mod traversal;

pub use shadow_frustum::ShadowFrustum;
pub(crate) use stream::{STREAM, traverse_stream};
pub(crate) use traversal::{Child, Hierarchy, Traversal, rounded_t_max};

use crate::prelude::*;
use kinora_base::median_point;

/// The number of boxes in a node.
pub(crate) const WIDTH: usize = 16;
/// A hierarchy of no more boxes than this is not worth making a frustum for. The number is an estimate of where the two
/// costs meet.
const FRUSTUM_FROM: u32 = 12;
/// The point that boxes are measured from is chosen by a sample of about this many.
const CENTRE_SAMPLE: usize = 16;

/// Boxes and ray origins are each padded by this share of their largest coordinate, which is eight roundings' worth.
pub(crate) const PADDING: f32 = 4.0 * f32::EPSILON;

/// The boxes of a node's children, by axis.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Boxes {
    pub min: [[f32; WIDTH]; 3],
    pub max: [[f32; WIDTH]; 3],
}

impl Boxes {
    #[inline(always)]
    fn corners(&self, slot: usize) -> [[f32; 3]; 2] {
        let Self { min, max } = self;
        [[min[0][slot], min[1][slot], min[2][slot]], [max[0][slot], max[1][slot], max[2][slot]]]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    boxes: Boxes,
    items: [u32; WIDTH],
    /// The nodes in the first slots. The later slots hold items.
    branches: Box<[Node]>,
    /// One bit for each slot in use.
    occupied: u16,
}

#[derive(Clone)]
struct Root {
    node: Node,
    /// The box around all items.
    corners: [[f32; 3]; 2],
}

/// A hierarchy of boxes over numbered items.
#[derive(Clone, Default)]
pub struct Bvh {
    root: Option<Box<Root>>,
    centre: DVec3,
}

impl std::fmt::Debug for Bvh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Bvh").finish_non_exhaustive()
    }
}

impl Bvh {
    /// Builds a hierarchy whose items are numbered by their place in `boxes`. Those with empty boxes are never visited.
    pub fn new(boxes: &[Aabb]) -> Self {
        Self::from_fn(boxes.len(), |item| boxes[item])
    }

    /// Does as [`Self::new`], for boxes that are not worth storing.
    pub fn from_fn(count: usize, bounds: impl Fn(usize) -> Aabb + Sync) -> Self {
        Self::numbered(count, |item| (item, bounds(item)))
    }

    /// Builds a hierarchy of boxes that name their items, so that one item can have several.
    pub(crate) fn numbered(count: usize, entry: impl Fn(usize) -> (usize, Aabb) + Sync) -> Self {
        let centre = median_point((0..count).step_by(count / CENTRE_SAMPLE + 1).map(|place| entry(place).1.centre()));
        let mut items = build::items(count, &entry, centre);
        // The closure may own the boxes, which are freed before the nodes take their memory.
        drop(entry);
        Self { root: (!items.is_empty()).then(|| Box::new(build::tree(&mut items))), centre }
    }

    /// Visits each item with the active rays that enter its box, roughly the nearest first.
    ///
    /// The visitor may lower the rays' `t_max` to end the search sooner; negative infinity retires a ray. Items at
    /// exactly `t_max` are still visited. The order depends on the whole packet.
    pub fn traverse(&self, rays: &RayPacket, visit: &mut dyn FnMut(usize, Lanes, &mut [f64; PACKET])) {
        vectorized!(simd => self.traverse_with(simd, rays, visit));
    }

    #[simd]
    fn traverse_with<S: Simd>(
        &self,
        simd: S,
        rays: &RayPacket,
        visit: &mut dyn FnMut(usize, Lanes, &mut [f64; PACKET]),
    ) {
        let Some((mut traversal, root)) = self.start(simd, rays, rays.active) else { return };
        let mut t_max = rays.t_max;
        traversal.run(
            root,
            #[inline(always)]
            |item, lanes| {
                visit(item as usize, lanes, &mut t_max);
                Some(rounded_t_max(simd, &t_max))
            },
        );
    }

    /// Visits each item with the `active` points that its box holds. The visitor returns the lanes that need no more.
    pub fn traverse_points(&self, points: &Points, active: Lanes, visit: &mut dyn FnMut(usize, Lanes) -> Lanes) {
        vectorized!(simd => self.traverse_points_with(simd, points, active, visit));
    }

    /// Readies rays for [`Traversal::run`].
    #[inline(always)]
    pub(crate) fn start<S: Simd>(&self, simd: S, rays: &RayPacket, active: Lanes) -> Option<(Traversal<S>, &Node)> {
        self.start_with(simd, rays, active, true)
    }

    /// Does as [`Self::start`]. Rays that will not `stay_together` get no frustum.
    #[inline(always)]
    pub(crate) fn start_with<S: Simd>(
        &self,
        simd: S,
        rays: &RayPacket,
        active: Lanes,
        stay_together: bool,
    ) -> Option<(Traversal<S>, &Node)> {
        let root = self.root.as_deref().filter(|_| active != 0)?;
        let tiny = root.node.branches.is_empty() && root.node.occupied < 1 << FRUSTUM_FROM;
        Some((Traversal::new(simd, rays, active, (self.centre, root.corners), stay_together && !tiny)?, &root.node))
    }
}

impl<'a> Hierarchy for &'a Node {
    type Item = u32;
    type Boxes = &'a Boxes;

    #[inline(always)]
    fn boxes<S: Simd>(self, _: S) -> (&'a Boxes, u16) {
        (&self.boxes, self.occupied)
    }

    #[inline(always)]
    fn child(self, slot: usize) -> Child<Self> {
        self.branches.get(slot).map_or(Child::Item(self.items[slot]), Child::Branch)
    }
}
