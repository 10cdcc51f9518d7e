use crate::Object;
use kinora_base::{Column, Content, DVec3, Vec3s};
use kinora_field::{Inside, NoiseSettings};
use kinora_shape::World;
/// An object's geometry alone. Building one costs a BVH, so keep it while the object is unchanged.
#[derive(Debug, Content)]
pub struct Volume(u8);
impl Volume {
    pub fn new(_object: &Object, _noise: NoiseSettings) -> Self {
        todo!()
    }
    /// The point and normal that `trace()` gives.
    pub fn trace(&self, _origin: DVec3, _direction: DVec3) -> Option<(DVec3, DVec3)> {
        todo!()
    }
    pub fn world(&self) -> &World {
        todo!()
    }
}
impl Inside for Volume {
    fn contains(&self, _points: &Vec3s) -> Column<bool> {
        todo!()
    }
}
