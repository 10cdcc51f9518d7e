//! Primitives, CSG and the BVH: rays in, hits out.

mod basic;
pub mod bspline;
mod bvh;
pub mod curved;
mod error;
mod form;
mod height_field;
pub mod implicit;
mod lanes;
mod mesh;
mod packet;
mod primitive;
mod rays;
mod solid;
mod world;

pub use bvh::{Bvh, ShadowFrustum};
pub use error::ShapeError;
pub use form::{Form, TextureWeights, made};
pub use mesh::{BicubicPatch, Mesh, MeshData, MeshTriangle};
pub use packet::{Crossing, Crossings, Lanes, PACKET, Packet, Ray, each_lane, lanes_within};
pub use primitive::Primitive;
use rays::Goal;
pub use rays::{Hits, MISS, Occlusion, RayKinds, Rays};
pub use solid::{Leaf, Operation, Solid, SolidKind};
pub use world::{World, WorldBuilder};
