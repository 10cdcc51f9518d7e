//! Between the plane that drawings lie on and the screen.

use eframe::egui::{Pos2, Rect, vec2};
use kinora_base::DVec2;
use kinora_cel::FIELD;

/// Returns where a place on the plane lies in the picture.
pub fn to_screen(picture: Rect, place: DVec2) -> Pos2 {
    let share = (place / FIELD - 0.5).as_vec2();
    picture.center() + vec2(share.x, -share.y) * picture.height()
}

/// Returns the whole-numbered place on the plane that lies at a point of the picture.
pub fn to_plane(picture: Rect, at: Pos2) -> DVec2 {
    let share = (at - picture.center()) / picture.height();
    ((DVec2::new(share.x.into(), (-share.y).into()) + 0.5) * FIELD).round()
}
