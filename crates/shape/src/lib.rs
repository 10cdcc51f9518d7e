//! Primitives, CSG and the BVH: rays in, hits out.
//!
//! The formulas are in `kinora_kernel::shape`. This crate checks and builds shapes, and schedules rays on them.

#![deny(missing_docs)]

mod analytic;
pub mod bspline;
pub mod bulk;
mod bvh;
pub mod counters;
pub mod curved;
mod error;
mod height_field;
pub mod implicit;
mod mesh;
mod packet;
mod primitive;
mod rays;
mod shape;
mod solid;
mod world;

pub use analytic::Triangle;
pub use bvh::{Bvh, ShadowFrustum};
pub use error::ShapeError;
pub use mesh::{BicubicPatch, Mesh, MeshData, MeshTriangle};
pub use packet::{Hit, HitPacket, PACKET, Points, Ray, RayPacket, TraceMode};
pub use primitive::{AnyShape, Primitive};
pub use rays::{Hits, MISS, Occlusion, RayKinds, Rays};
pub use shape::{Planes, Shape, TextureWeights, get_or_build};
pub use solid::{Leaf, Operation, Solid, SolidKind};
pub use world::{Crossings, World, WorldBuilder};

/// What nearly every module here needs: the [`Shape`] trait, the types in its methods, and lanes.
mod prelude {
    pub(crate) use crate::packet::{Ray8, each_register, in_space, lanes_where, map_hits};
    pub(crate) use crate::{
        Hit, HitPacket, PACKET, Points, Primitive, RayPacket, Shape, ShapeError, TraceMode, get_or_build,
    };
    pub(crate) use fearless_simd::{f32x16, f64x8, mask32x16, mask64x8, prelude::*, u32x16};
    pub(crate) use fearless_simd_macros::simd;
    pub(crate) use kinora_base::lanes::{Half, Lanes, each_lane, halves, lanes_within, to_mask};
    pub(crate) use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec2, DVec3, Triple, vectorized};
    pub(crate) use kinora_field::NoiseSettings;
    pub(crate) use kinora_kernel::select;
}
