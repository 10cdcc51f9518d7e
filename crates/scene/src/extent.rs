use crate::{Body, Object};
use kinora_base::{Aabb, DAffine3};
pub(crate) fn starting_extent(_body: &Body) -> Option<Aabb> {
    None
}
pub(crate) fn moved(extent: Aabb, by: &DAffine3) -> Aabb {
    extent.transformed(by)
}
impl Object {
    /// What `min_extent` and `max_extent` report.
    pub fn extent(&self) -> Aabb {
        todo!()
    }
}
