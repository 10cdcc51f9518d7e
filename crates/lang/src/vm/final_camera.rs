//! The camera that a frame ends with, for text that needs it before the frame has ended.
//!
//! A second interpreter runs just the statements that the scene's cameras need, as one does for [other times](super::other_times).

use super::expressions::retime;
use super::{Vm, other_times};
use crate::diagnostic::Result;
use crate::source::Span;
use kinora_scene::Camera;
use std::sync::Arc;

/// Returns the camera of the finished frame, at the clock that the cursor sees.
pub fn camera(vm: &mut Vm, span: Span) -> Result<Arc<Camera>> {
    // No variable holds the camera, so earlier frames' work cannot be checked against it.
    vm.frame.regions.mark_impure();
    if vm.other_times.is_finding_camera() || vm.frame.shots.listing.is_some() {
        return Ok(Arc::new(vm.frame.globals.view.camera.clone()));
    }
    // The frame depends on the clock only if the camera does, which it will note when it comes to that.
    let read_clock = vm.frame.read_clock;
    let (time, film, here) =
        ([vm.frame.clock(), vm.frame.drift()], vm.frame.shots.clock, vm.frame.shots.present_clock());
    let clock = match time == [here.clock, here.drift] {
        true => film,
        false => film.at_time(retime::variables_at(vm, time), vm.frame.shots.open.is_some()),
    };
    vm.frame.read_clock = read_clock;
    other_times::camera_at(vm, &clock, span)
}
