//! Primitives, CSG and the BVH: rays in, hits out.

pub mod curved;
mod error;
mod form;
mod packet;
mod primitive;
mod rays;
mod solid;
mod stubs;
mod world;

pub use error::ShapeError;
pub use form::{Form, TextureWeights};
pub use packet::{Crossing, Crossings, Lanes, PACKET, Packet, Ray, each_lane};
pub use primitive::Primitive;
pub use rays::{Hits, MISS, Occlusion, RayKinds, Rays};
pub use solid::{Leaf, Operation, Solid, SolidKind};
pub use stubs::*;
pub use world::{World, WorldBuilder};
