//! Shapes that a short formula describes, tested eight rays at a time.

mod cone;
mod cuboid;
mod disc;
mod plane;
mod quadric;
mod sphere;
mod triangle;

pub(crate) use cone::Cone;
pub(crate) use cuboid::Cuboid;
pub(crate) use plane::Plane;
pub(crate) use quadric::Quadric;
pub(crate) use sphere::Sphere;
pub(crate) use triangle::{Facet, Triangle};

use crate::lanes::{Octet, Points, Vectors, halves, splat};
use crate::{Crossings, Lanes, Packet};
use fearless_simd::{f64x8, i32x8, mask64x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use kinora_base::{DAffine3, DMat3, DVec3};

/// How far a ray sees most shapes.
const FARTHEST: f64 = 1e7;

/// Where eight rays first cross a shape.
pub(crate) struct Meeting<S: Simd> {
    pub crossed: mask64x8<S>,
    pub distance: f64x8<S>,
    /// A small whole number that tells the faces apart.
    pub part: f64x8<S>,
    /// The rays that may cross it again.
    pub again: mask64x8<S>,
}

impl<S: Simd> Meeting<S> {
    /// Takes in another crossing, which the rays in `crossed` have. The distance must start at the rays' far ends.
    #[inline(always)]
    fn offer(&mut self, crossed: mask64x8<S>, distance: f64x8<S>, part: f64) {
        let nearer = crossed & distance.simd_lt(self.distance);
        self.again |= self.crossed & crossed;
        self.crossed |= crossed;
        self.distance = nearer.select(distance, self.distance);
        self.part = nearer.select(splat(distance.simd, part), self.part);
    }
}

/// A shape's formulas. The methods are always inlined.
pub(crate) trait Basic {
    /// Whether POV-Ray loses sight of it beyond [`FARTHEST`]. It keeps sight of a sphere that has been deformed.
    const FADES_OUT: bool = true;

    /// `None` is a quick way to say that no ray crosses.
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>>;

    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S>;

    /// Outward, of any length.
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, part: f64x8<S>) -> Vectors<S>;
}

/// The lanes that have a crossing, and those of them that may have another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Crossed {
    pub lanes: Lanes,
    pub again: Lanes,
}

#[simd]
pub(crate) fn cross<S: Simd, B: Basic>(
    simd: S,
    shape: &B,
    to_local: Option<&DAffine3>,
    rays: &Packet,
    active: Lanes,
    found: &mut Crossings,
) -> Crossed {
    let mut crossed = Crossed::default();
    for half in halves(simd, active) {
        let mut rays = half.load_rays(rays, active, to_local);
        if B::FADES_OUT && to_local.is_none() {
            rays.far = rays.far.min(FARTHEST);
        }
        if let Some(meeting) = shape.meet(simd, &rays) {
            crossed.lanes |= half.lanes(meeting.crossed);
            crossed.again |= half.lanes(meeting.crossed & meeting.again);
            half.store(&mut found.distance, meeting.distance);
            let (low, high) = meeting.part.split();
            let parts: u32x8<S> = low.narrow(high).to_int::<i32x8<S>>().bitcast();
            parts.store_array(&mut found.part.as_chunks_mut().0[half.index]);
        }
    }
    crossed
}

#[simd]
pub(crate) fn contains<S: Simd, B: Basic>(
    simd: S,
    shape: &B,
    to_local: Option<&DAffine3>,
    points: &Points,
    active: Lanes,
) -> Lanes {
    let mut held = 0;
    for half in halves(simd, active) {
        held |= half.lanes(shape.holds(simd, half.load_points(points, to_local)));
    }
    held & active
}

/// In the shape's own space.
#[simd]
pub(crate) fn normals<S: Simd, B: Basic>(
    simd: S,
    shape: &B,
    to_local: Option<&DAffine3>,
    (points, crossings): (&Points, &Crossings),
    active: Lanes,
    normals: &mut Points,
) {
    for half in halves(simd, active) {
        let parts: i32x8<S> = u32x8::load_array_ref(simd, &crossings.part.as_chunks().0[half.index]).bitcast();
        let (low, high) = parts.to_float::<fearless_simd::f32x8<S>>().widen();
        half.store_vectors(normals, shape.normal(simd, half.load_points(points, to_local), low.combine(high)));
    }
}

/// The methods of [`Form`](crate::Form) that follow from [`Basic`].
macro_rules! basic_form_methods {
    () => {
        fn first_crossings(
            &self,
            rays: &$crate::Packet,
            _: kinora_field::NoiseSettings,
            found: &mut $crate::Crossings,
        ) -> $crate::Lanes {
            kinora_base::vectorized!(simd => $crate::basic::cross(simd, self, None, rays, rays.active, found).lanes)
        }

        fn contains(
            &self,
            points: &$crate::lanes::Points,
            active: $crate::Lanes,
            _: kinora_field::NoiseSettings,
        ) -> $crate::Lanes {
            kinora_base::vectorized!(simd => $crate::basic::contains(simd, self, None, points, active))
        }

        fn normals(
            &self,
            points: &$crate::lanes::Points,
            crossings: &$crate::Crossings,
            active: $crate::Lanes,
            _: kinora_field::NoiseSettings,
        ) -> $crate::lanes::Points {
            let mut normals = $crate::lanes::Points::default();
            kinora_base::vectorized!(simd => {
                $crate::basic::normals(simd, self, None, (points, crossings), active, &mut normals)
            });
            normals
        }
    };
}

use basic_form_methods;

/// The distances at which rays come between two parallel faces and leave them.
#[inline(always)]
fn between<S: Simd>(simd: S, low: f64, high: f64, origin: f64x8<S>, direction: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    // Dividing twice rounds as POV-Ray does, which shows where a pattern has a step in a face.
    let (to_low, to_high) = ((low - origin) / direction, (high - origin) / direction);
    // A ray that runs in a face gives NaN there, and counts as between.
    let in_face = to_low.is_nan() | to_high.is_nan();
    let endless = splat(simd, f64::INFINITY);
    (in_face.select(-endless, to_low.min(to_high)), in_face.select(endless, to_low.max(to_high)))
}

/// The roots of `a t² + 2 b t + c`, given `b² - a c`, in no order. If `a` is 0, the second is the only one.
#[inline(always)]
pub(crate) fn quadratic_roots<S: Simd>(a: f64x8<S>, b: f64x8<S>, c: f64x8<S>, discriminant: f64x8<S>) -> [f64x8<S>; 2] {
    let sum = -(b + discriminant.sqrt().copysign(b));
    [sum / a, c / sum]
}

/// The shortest turn that takes the z axis to a unit vector.
fn turn_from_z(axis: DVec3) -> DMat3 {
    let DVec3 { x, y, z } = axis;
    let lean = x * x + y * y;
    if lean < 1e-200 {
        return DMat3::from_diagonal(DVec3::new(1.0, z, z));
    }
    let fold = (1.0 - z) / lean;
    DMat3::from_cols(
        DVec3::new(1.0 - x * x * fold, -x * y * fold, -x),
        DVec3::new(-x * y * fold, 1.0 - y * y * fold, -y),
        axis,
    )
}

/// How far along each axis the unit circle in the x-y plane reaches once it is transformed.
fn circle_reach(by: &DMat3) -> DVec3 {
    (by.x_axis * by.x_axis + by.y_axis * by.y_axis).map(f64::sqrt)
}

/// The factor by which a matrix scales the x-y plane, if it keeps circles there round and square to the z axis.
fn round_scale(matrix: &DMat3) -> Option<f64> {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    let (width, height) = (x.length(), z.length());
    let skew = (x.dot(y).abs() / width + (x.dot(z).abs() + y.dot(z).abs()) / height) + (y.length() - width).abs();
    (skew < 1e-13 * width).then_some(width)
}
