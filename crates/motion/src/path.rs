//! Bezier curves of any degree, and motion along a curve at even speed.

use kinora_base::{Content, DVec3};
use std::ops::{Add, Mul};

/// Straight pieces for each span between two given points. They only measure the curve; places are on the curve itself.
const PIECES_A_SPAN: usize = 32;

/// The point at `t` of the Bezier curve with these control points, by repeated interpolation. `None` if there are none.
pub fn bezier<P: Copy + Add<Output = P> + Mul<f64, Output = P>>(controls: &[P], t: f64) -> Option<P> {
    let mut points = controls.to_vec();
    for remaining in (1..points.len()).rev() {
        for i in 0..remaining {
            points[i] = points[i] * (1.0 - t) + points[i + 1] * t;
        }
    }
    points.first().copied()
}

/// Where a traveller is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The position on the path.
    pub point: DVec3,
    /// The unit tangent, which is along x on a path of no length.
    pub heading: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
enum Curve {
    Straight,
    Bezier,
    Smooth,
}

/// A measured curve.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Path {
    curve: Curve,
    points: Vec<DVec3>,
    /// The distance from the start to the end of each piece, after a leading 0.
    distances: Vec<f64>,
}

impl Path {
    /// Straight lines through the points.
    pub fn polyline(points: &[DVec3]) -> Self {
        Self::new(Curve::Straight, points)
    }

    /// One Bezier curve with these control points.
    pub fn bezier(controls: &[DVec3]) -> Self {
        Self::new(Curve::Bezier, controls)
    }

    /// A Catmull-Rom curve through the points. It is a smooth loop if the last point is the first.
    pub fn smooth(points: &[DVec3]) -> Self {
        Self::new(Curve::Smooth, points)
    }

    fn new(curve: Curve, points: &[DVec3]) -> Self {
        let points =
            if points.len() < 2 { vec![points.first().copied().unwrap_or_default(); 2] } else { points.into() };
        let pieces = (points.len() - 1) * if curve == Curve::Straight { 1 } else { PIECES_A_SPAN };
        let mut path = Self { curve, points, distances: Vec::with_capacity(pieces + 1) };
        let (mut last, mut distance) = (path.points[0], 0.0);
        for piece in 0..=pieces {
            let point = path.point(piece as f64 / pieces as f64);
            distance += point.distance(last);
            path.distances.push(distance);
            last = point;
        }
        path
    }

    /// The path's whole length.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// How far it is to the end of each straight piece, after a leading 0. For a polyline, that is to each point.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The place after `share` of the length, which is held within 0 to 1.
    pub fn at(&self, share: f64) -> Place {
        let distance = share.clamp(0.0, 1.0) * self.length();
        let pieces = self.distances.len() - 1;
        // The first piece that gets that far and has a length, so that repeated points do not lose the heading.
        let end = self.distances.partition_point(|&reached| reached < distance || reached <= 0.0).clamp(1, pieces);
        let (from, to) = (self.distances[end - 1], self.distances[end]);
        let within = if to > from { (distance - from) / (to - from) } else { 0.0 };
        let t = ((end - 1) as f64 + within) / pieces as f64;
        let direction = match self.curve {
            Curve::Straight => self.points[end] - self.points[end - 1],
            _ => self.point((t + 1e-5).min(1.0)) - self.point((t - 1e-5).max(0.0)),
        };
        Place { point: self.point(t), heading: direction.normalize_or(DVec3::X) }
    }

    /// Like [`Path::at`] for a distance, but going straight on beyond either end.
    pub fn at_distance(&self, distance: f64) -> Place {
        let length = self.length();
        let place = self.at(if length > 0.0 { distance / length } else { 0.0 });
        Place { point: place.point + place.heading * (distance.min(0.0) + (distance - length).max(0.0)), ..place }
    }

    fn point(&self, t: f64) -> DVec3 {
        let (points, last) = (&self.points, self.points.len() - 1);
        let span = ((t * last as f64) as usize).min(last - 1);
        let (from, to, u) = (points[span], points[span + 1], t * last as f64 - span as f64);
        match self.curve {
            Curve::Straight => from.lerp(to, u),
            Curve::Bezier => bezier(points, t).unwrap_or(from),
            Curve::Smooth => {
                // A short span beside a long one would otherwise overshoot and turn back.
                let reach = |index: usize| self.slope(index).clamp_length_max(from.distance(to)) / 3.0;
                let (first_handle, last_handle) = (from + reach(span), to - reach(span + 1));
                let v = 1.0 - u;
                (from * v + first_handle * (3.0 * u)) * (v * v) + (last_handle * (3.0 * v) + to * u) * (u * u)
            }
        }
    }

    fn slope(&self, index: usize) -> DVec3 {
        let (points, last) = (&self.points, self.points.len() - 1);
        if index > 0 && index < last {
            (points[index + 1] - points[index - 1]) / 2.0
        } else if points[0] == points[last] {
            (points[1] - points[last - 1]) / 2.0
        } else {
            points[index.max(1)] - points[index.max(1) - 1]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_interpolation_gives_the_bernstein_sum() {
        assert_eq!(bezier(&[1.0, 5.0], 0.25), Some(2.0));
        assert_eq!(bezier(&[0.0, 16.0, 0.0, 32.0, 16.0], 0.5), Some((4.0 * 16.0 + 4.0 * 32.0 + 16.0) / 16.0));
        assert_eq!(bezier::<f64>(&[], 0.5), None);
    }

    #[test]
    fn travel_is_at_even_speed_and_heads_along_the_curve() {
        let points = [DVec3::ZERO, DVec3::new(0.3, 0.1, 0.0), DVec3::new(4.0, 3.0, 1.0), DVec3::new(9.0, 0.0, 0.0)];
        for path in [Path::bezier(&points), Path::smooth(&points)] {
            assert!(path.at(0.0).point == points[0] && path.at(1.0).point.distance(points[3]) < 1e-12);
            for step in 0..100 {
                let (here, next) = (path.at(step as f64 / 100.0), path.at((step + 1) as f64 / 100.0));
                let stride = next.point - here.point;
                assert!((stride.length() * 100.0 / path.length() - 1.0).abs() < 0.02, "at {step}");
                assert!(stride.normalize().dot(here.heading) > 0.98);
            }
        }
    }

    #[test]
    fn repeated_points_keep_the_heading_and_the_ends_run_on() {
        let path = Path::polyline(&[DVec3::ZERO, DVec3::ZERO, DVec3::Y, DVec3::Y, DVec3::new(3.0, 1.0, 0.0)]);
        assert_eq!(path.at(0.0), Place { point: DVec3::ZERO, heading: DVec3::Y });
        assert!(path.at(0.5).point.distance(DVec3::new(1.0, 1.0, 0.0)) < 1e-12);
        assert_eq!(path.at_distance(5.0).point, DVec3::new(4.0, 1.0, 0.0));
        assert_eq!(Path::smooth(&[]).at(0.5), Place { point: DVec3::ZERO, heading: DVec3::X });
    }
}
