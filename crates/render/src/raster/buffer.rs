//! A Z-buffer, and the filling of it with a grid of samples or with curves.

use super::projection::Projection;
use glam::{DVec4, UVec2, Vec4Swizzles};
use kinora_base::{DVec2, DVec3};
use kinora_shape::{Hit, Ray, bspline::CurveVertex};
use kinora_surface::Grid;

/// In the picture, fibres and points are at least this thick, in pixels, so that they do not break up.
const MIN_RADIUS: f64 = 0.5;
/// A shadow starts this many pixels behind what casts it, so that a surface does not speckle itself. It is a choice: a
/// larger bias parts shadows from what casts them.
const BIAS: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
struct Pixel {
    depth: f32,
    part: u32,
    /// The hit's coordinates or, in a shadow buffer, the slope of the depth.
    coords_or_slope: [f32; 2],
}

#[derive(Debug)]
pub(super) struct Buffer {
    projection: Projection,
    is_shadow: bool,
    /// The corner of the part of the projection's picture that is stored.
    corner: DVec2,
    size: DVec2,
    pixels: Vec<Pixel>,
}

/// Returns the box around projected balls, whose radii are in pixels where w is 1. One behind the eye may put it
/// anywhere.
fn footprint(balls: impl IntoIterator<Item = (DVec4, f64)>) -> [DVec2; 2] {
    balls.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], (point, radius)| {
        if point.w <= 0.0 {
            return [DVec2::NEG_INFINITY, DVec2::INFINITY];
        }
        let scale = 1.0 / point.w;
        [low.min((point.xy() - radius) * scale), high.max((point.xy() + radius) * scale)]
    })
}

impl Buffer {
    pub fn new(projection: Projection, is_shadow: bool, grid: &Grid, vertices: &[CurveVertex]) -> Self {
        let samples: Vec<DVec4> = grid.points.iter().map(|&point| projection.project(point)).collect();
        let balls: Vec<_> = vertices
            .iter()
            .map(|vertex| (projection.project(vertex.ball.centre), vertex.ball.radius * projection.scale))
            .collect();
        let [low, high] = footprint(samples.iter().map(|&point| (point, 0.0)).chain(balls.iter().copied()));
        let corner = (low.floor() - 1.0).clamp(DVec2::ZERO, projection.size);
        let size = ((high.ceil() + 1.0).min(projection.size) - corner).max(DVec2::ZERO);
        let empty = Pixel { depth: f32::INFINITY, part: 0, coords_or_slope: [0.0; 2] };
        let mut buffer =
            Self { projection, is_shadow, corner, size, pixels: vec![empty; size.element_product() as usize] };
        buffer.fill_grid(&samples, grid.parameters[0].len());
        for (number, &ball) in balls.iter().enumerate() {
            let from = &vertices[number];
            // The tube that leads to the last vertex of a strand has drawn that too.
            if from.is_joined || number == 0 || !vertices[number - 1].is_joined {
                buffer.fill_tube(number as u32, [ball, balls[number + usize::from(from.is_joined)]]);
            }
        }
        buffer
    }

    /// Returns the first column and row whose centres lie past a place.
    #[inline(always)]
    fn index(&self, place: DVec2) -> UVec2 {
        (place - self.corner + 0.5).max(DVec2::ZERO).min(self.size).as_uvec2()
    }

    /// Offers each pixel whose centre lies in a box to `shade`.
    #[inline(always)]
    fn fill(&mut self, [low, high]: [DVec2; 2], shade: impl Fn(DVec2, &mut Pixel)) {
        let (first, end, width) = (self.index(low), self.index(high), self.size.x as usize);
        for row in first.y..end.y {
            let pixels = &mut self.pixels[row as usize * width..][..end.x as usize];
            for (column, pixel) in (first.x..).zip(pixels.iter_mut().skip(first.x as usize)) {
                shade(self.corner + 0.5 + DVec2::new(column.into(), row.into()), pixel);
            }
        }
    }

    fn fill_grid(&mut self, samples: &[DVec4], width: usize) {
        // These are the first row and column whose centres lie past each sample. One behind the eye may put them
        // anywhere.
        let places: Vec<[UVec2; 2]> =
            samples.iter().map(|&at| footprint([(at, 0.0)]).map(|at| self.index(at))).collect();
        for row in (0..samples.len() - width).step_by(width.max(1)) {
            for at in row..row + width - 1 {
                let corners = [at, at + 1, at + width + 1, at + width];
                let hull = |[first, end]: [UVec2; 2], &corner: &usize| {
                    [first.min(places[corner][0]), end.max(places[corner][1])]
                };
                let [first, end] = corners.iter().fold([UVec2::MAX, UVec2::ZERO], hull);
                if first.cmplt(end).all() {
                    let [a, b, c, d] = corners.map(|corner| samples[corner]);
                    self.fill_triangle(at as u32, [a, b, c], DVec2::X, [first, end]);
                    self.fill_triangle(at as u32, [a, d, c], DVec2::Y, [first, end]);
                }
            }
        }
    }

    /// Works in homogeneous coordinates, which need no clipping and give true shares. The corners have the coordinates
    /// (0, 0), `second` and (1, 1).
    #[inline(always)]
    fn fill_triangle(&mut self, part: u32, corners: [DVec4; 3], second: DVec2, [first, end]: [UVec2; 2]) {
        let [a, b, c] = corners.map(|corner| corner.xyw());
        let edges = [b.cross(c), c.cross(a), a.cross(b)];
        let volume = edges[0].dot(a);
        if volume == 0.0 || a.z.max(b.z).max(c.z) <= 0.0 {
            return;
        }
        let depths = (edges[0] * corners[0].z + edges[1] * corners[1].z + edges[2] * corners[2].z) * (1.0 / volume);
        let (edges, origin) = (edges.map(|edge| edge * volume.signum()), self.corner + 0.5);
        // Neighbours get the same numbers for the edge that they share, so no pixel falls between them.
        let across = DVec3::from(edges.map(|edge| if edge.x == 0.0 { 1e-30 } else { edge.x }));
        let (per_across, bounds_left) = (-1.0 / across, across.cmpgt(DVec3::ZERO));
        let (down, constant) = (DVec3::from(edges.map(|edge| edge.y)), DVec3::from(edges.map(|edge| edge.z)));
        for row in first.y..end.y {
            let y = origin.y + f64::from(row);
            let at_zero = down * y + constant;
            let hits = at_zero * per_across - origin.x;
            let left = DVec3::select(bounds_left, hits, DVec3::NEG_INFINITY).max_element();
            let right = DVec3::select(bounds_left, DVec3::INFINITY, hits).min_element();
            let columns = ((left + 1.0) as u32).max(first.x)..((right + 1.0) as u32).min(end.x);
            let (start, depth_at_zero) = (row as usize * self.size.x as usize, depths.y * y + depths.z);
            for column in columns {
                let (x, pixel) = (origin.x + f64::from(column), &mut self.pixels[start + column as usize]);
                let depth = depths.x * x + depth_at_zero;
                if (depth as f32) < pixel.depth && depth > self.projection.least_depth {
                    let coords_or_slope = if self.is_shadow {
                        depths.truncate()
                    } else {
                        let shares = across * x + at_zero;
                        (second * shares.y + shares.z) / shares.element_sum()
                    };
                    *pixel = Pixel { depth: depth as f32, part, coords_or_slope: coords_or_slope.as_vec2().into() };
                }
            }
        }
    }

    fn fill_tube(&mut self, part: u32, ends: [(DVec4, f64); 2]) {
        let (is_shadow, Projection { scale, depth_scale, least_depth, .. }) = (self.is_shadow, self.projection);
        if ends.iter().any(|&(end, radius)| end.w <= if least_depth.is_finite() { 0.0 } else { radius / scale }) {
            return;
        }
        let least_radius = if is_shadow { 0.0 } else { MIN_RADIUS };
        let [from, to] = ends.map(|(end, radius)| (end.xyz() / end.w).extend((radius / end.w).max(least_radius)));
        let (course, reach) = (to - from, from.w.max(to.w));
        let per_course = course.xy() / course.xy().length_squared().max(1e-12);
        let [near_w, far_w] = ends.map(|(end, _)| end.w);
        let depth_per_pixel = depth_scale / (scale * near_w);
        self.fill([from.xy().min(to.xy()) - reach, from.xy().max(to.xy()) + reach], |place, pixel| {
            let share = (place - from.xy()).dot(per_course).clamp(0.0, 1.0);
            let middle = from + course * share;
            let height_squared = middle.w * middle.w - place.distance_squared(middle.xy());
            if height_squared < 0.0 {
                return;
            }
            // A shadow starts at the far side, so that the near side is lit.
            let depth = middle.z + if is_shadow { middle.w } else { -height_squared.sqrt() } * depth_per_pixel;
            if (depth as f32) < pixel.depth && depth > least_depth {
                let share = if is_shadow { 0.0 } else { share * near_w / (share * near_w + (1.0 - share) * far_w) };
                *pixel = Pixel { depth: depth as f32, part, coords_or_slope: [share as f32, 0.0] };
            }
        });
    }

    /// Returns the part that is seen at each pixel that shows any.
    pub fn parts(&self) -> impl Iterator<Item = u32> {
        self.pixels.iter().filter(|pixel| pixel.depth.is_finite()).map(|pixel| pixel.part)
    }

    /// Returns where a ray that runs through the projection's eye meets what is drawn.
    #[inline]
    pub fn look_up(&self, ray: &Ray) -> Option<Hit> {
        let (start, course) = (self.projection.project(ray.origin), self.projection.matrix * ray.direction.extend(0.0));
        let seen = if self.is_shadow || self.projection.least_depth.is_finite() { start } else { course };
        let place = seen.xy() / seen.w - self.corner;
        if !(seen.w > 0.0 && place.cmpge(DVec2::ZERO).all() && place.cmplt(self.size).all()) {
            return None;
        }
        let whole = place.as_uvec2();
        let pixel = self.pixels[whole.y as usize * self.size.x as usize + whole.x as usize];
        let mut depth = f64::from(pixel.depth);
        if self.is_shadow {
            let slope = glam::Vec2::from(pixel.coords_or_slope).as_dvec2();
            let bias =
                BIAS * self.projection.depth_scale / (self.projection.scale * seen.w) + 0.5 * slope.abs().element_sum();
            depth += slope.dot(place - whole.as_dvec2() - 0.5) + bias;
            if depth >= start.z / start.w {
                return None;
            }
        }
        let distance = (depth * start.w - start.z) / (course.z - depth * course.w);
        depth.is_finite().then_some(Hit { distance, part: pixel.part, coords: pixel.coords_or_slope })
    }
}
