//! Between the scene's space and the picture, and the view that orbits it.

use kinora_base::{Aabb, DMat3, DVec2, DVec3, axis_rotation, math};
use kinora_scene::{Camera, Projection};

/// A drag across the picture's height turns the view by so many radians.
const TURN_RATE: f64 = 4.0;
/// A box that is framed has its diagonal this many times in the picture's height.
const FRAMING_MARGIN: f64 = 1.6;

/// A perspective or orthographic camera. Places in its picture run from -1/2 to 1/2, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where the camera stands.
    pub location: DVec3,
    /// The vector from there to the middle of the picture.
    pub direction: DVec3,
    /// The picture's vertical side.
    pub up: DVec3,
    /// The picture's horizontal side.
    pub right: DVec3,
    /// Whether the projection is orthographic.
    pub is_parallel: bool,
}

impl Viewpoint {
    /// Takes a scene's camera. A curved projection is taken for the perspective one.
    pub fn of(camera: &Camera) -> Self {
        let Camera { location, direction, up, right, .. } = *camera;
        Self { location, direction, up, right, is_parallel: matches!(camera.projection, Projection::Orthographic) }
    }

    /// Makes the view of the plane that cels lie on, for a picture of this shape.
    pub fn of_cels(aspect: f64) -> Self {
        let (up, right) = (DVec3::Y * kinora_cel::FIELD, DVec3::X * kinora_cel::FIELD * aspect);
        Self {
            location: DVec2::splat(kinora_cel::FIELD / 2.0).extend(-1.0),
            direction: DVec3::Z,
            up,
            right,
            is_parallel: true,
        }
    }

    /// Makes a scene's camera that sees the same.
    pub fn camera(&self) -> Camera {
        let Self { location, direction, up, right, is_parallel } = *self;
        let projection = if is_parallel { Projection::Orthographic } else { Projection::Perspective };
        Camera { projection, location, direction, up, right, ..Camera::default() }
    }

    /// Returns the picture's width over its height.
    pub fn aspect(&self) -> f64 {
        Some(self.right.length() / self.up.length()).filter(|aspect| aspect.is_normal()).unwrap_or(1.0).clamp(0.1, 10.0)
    }

    /// Returns a point's coordinates across, up and ahead, in lengths of the camera's own vectors.
    pub fn to_view(&self, point: DVec3) -> DVec3 {
        DMat3::from_cols(self.right, self.up, self.direction).inverse() * (point - self.location)
    }

    /// Returns a point's place in the picture, unless it is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.to_view(point);
        (seen.z > 0.0)
            .then(|| seen.truncate() / if self.is_parallel { 1.0 } else { seen.z })
            .filter(|at| at.is_finite())
    }

    /// Returns the origin and unit direction of the ray through a place in the picture.
    pub fn ray(&self, place: DVec2) -> (DVec3, DVec3) {
        let across = self.right * place.x + self.up * place.y;
        match self.is_parallel {
            true => (self.location + across, self.direction.normalize_or(DVec3::Z)),
            false => (self.location, (self.direction + across).normalize_or(DVec3::Z)),
        }
    }

    /// Returns how much of the scene the picture's height covers at a point.
    pub fn height_at(&self, point: DVec3) -> f64 {
        self.up.length() * if self.is_parallel { 1.0 } else { self.to_view(point).z }
    }
}

/// A view that circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point that the view circles.
    pub target: DVec3,
    /// How far the eye is from the target.
    pub distance: f64,
    forward: DVec3,
    across: DVec3,
    sky: DVec3,
    /// The picture's height at a distance of 1.
    spread: f64,
    handedness: f64,
    is_parallel: bool,
}

impl Orbit {
    /// Starts with what a viewpoint sees, circling the depth of `subject`.
    pub fn from_viewpoint(viewpoint: &Viewpoint, subject: DVec3) -> Self {
        let (forward, up) = (viewpoint.direction.normalize_or(DVec3::Z), viewpoint.up.normalize_or(DVec3::Y));
        let across = up.cross(forward).normalize_or(DVec3::X);
        // Some scenes have z up. A level camera's right is at right angles to the sky.
        let is_sky = |axis: &DVec3| across.dot(*axis).abs() < 0.02 && up.dot(*axis) > 0.02;
        let sky = [DVec3::Y, DVec3::Z].into_iter().find(is_sky).unwrap_or(DVec3::Y);
        let distance = Some((subject - viewpoint.location).dot(forward)).filter(|&depth| depth > 1e-3).unwrap_or(10.0);
        let spread =
            viewpoint.up.length() / if viewpoint.is_parallel { distance } else { viewpoint.direction.length() };
        let (target, handedness) = (viewpoint.location + forward * distance, across.dot(viewpoint.right).signum());
        Self { target, distance, forward, across, sky, spread, handedness, is_parallel: viewpoint.is_parallel }
    }

    /// Returns where the eye is.
    pub fn location(&self) -> DVec3 {
        self.target - self.forward * self.distance
    }

    /// Returns the camera for a picture of this shape.
    pub fn viewpoint(&self, aspect: f64) -> Viewpoint {
        let height = self.spread * if self.is_parallel { self.distance } else { 1.0 };
        let (up, right) = (self.forward.cross(self.across) * height, self.across * (self.handedness * height * aspect));
        Viewpoint { location: self.location(), direction: self.forward, up, right, is_parallel: self.is_parallel }
    }

    /// Circles the target. Drags are in heights of the picture, with y down.
    pub fn turn(&mut self, drag: DVec2) {
        let turn = axis_rotation(self.sky, TURN_RATE * drag.x * self.handedness)
            * axis_rotation(self.across, TURN_RATE * drag.y);
        (self.forward, self.across) = ((turn * self.forward).normalize(), (turn * self.across).normalize());
    }

    /// Moves the target so that the scene follows a drag.
    pub fn pan(&mut self, drag: DVec2) {
        let up = self.forward.cross(self.across);
        self.target += (up * drag.y - self.across * (self.handedness * drag.x)) * (self.spread * self.distance);
    }

    /// Moves towards the target, by the logarithm of a factor.
    pub fn zoom(&mut self, amount: f64) {
        self.distance = (self.distance * math::exp(-amount)).clamp(1e-4, 1e8);
    }

    /// Fits a box into the view.
    pub fn frame(&mut self, bounds: Aabb) {
        self.target = bounds.centre();
        if bounds.size().length() > 1e-6 {
            self.distance = FRAMING_MARGIN * bounds.size().length() / self.spread;
        }
    }

    /// Looks from the front, the side or the top: 0, 1 or 2.
    pub fn face(&mut self, side: usize) {
        let ahead = DVec3::X.cross(self.sky) * self.handedness;
        let across = self.sky.cross(ahead);
        (self.forward, self.across) =
            [(ahead, across), (-DVec3::X, self.sky.cross(-DVec3::X)), (-self.sky, across)][side];
    }
}
