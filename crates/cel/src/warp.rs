//! Bending a drawing by any smooth map of the plane.

use crate::outline::on_edge;
use crate::{Drawing, Lattice, Matte, Outline, Paint, Rect};
use glam::{DAffine2, DVec2};

/// An edge is first cut into pieces no longer than this share of the drawing, so that no bend is stepped over.
const LONGEST_PIECE: f64 = 1.0 / 24.0;
const MOST_PIECES: f64 = 256.0;
const MOST_HALVINGS: u32 = 6;
/// Along each side of a warped image.
const IMAGE_CELLS: usize = 48;

impl Drawing {
    /// Moves every place through `map`, cutting edges until they stray no further than `tolerance` from their true
    /// course. Images and mattes bend too, gradients follow as well as they can, and strokes keep their width.
    pub fn warp(&mut self, tolerance: f64, map: &dyn Fn(DVec2) -> DVec2) {
        let longest = self.rest.size().max_element() * LONGEST_PIECE;
        for part in &mut self.parts {
            let has_gradient = part.paints_mut().any(|paint| matches!(paint, Paint::Gradient(_)));
            let nearest = if has_gradient { nearest_affine(part.bounds(), map) } else { DAffine2::IDENTITY };
            for paint in part.paints_mut() {
                match paint {
                    Paint::Image(_, lattice) => lattice.warp(map),
                    other => other.transform(&nearest),
                }
            }
            part.outlines.iter_mut().for_each(|outline| outline.warp(tolerance, longest, map));
        }
        self.change_mattes(|matte| {
            let mut drawing = matte.drawing();
            drawing.warp(tolerance, map);
            *matte = Matte::new(drawing, matte.shows, matte.soft);
        });
    }
}

fn nearest_affine(bounds: Rect, map: &dyn Fn(DVec2) -> DVec2) -> DAffine2 {
    let (centre, size) = (bounds.centre(), bounds.size().max(DVec2::splat(1e-6)));
    let across = |step: DVec2| map(centre + step / 2.0) - map(centre - step / 2.0);
    let (x, y) = (across(size * DVec2::X) / size.x, across(size * DVec2::Y) / size.y);
    DAffine2::from_cols(x, y, map(centre) - x * centre.x - y * centre.y)
}

impl Lattice {
    fn warp(&mut self, map: &dyn Fn(DVec2) -> DVec2) {
        if let [top_left, top_right, bottom_left, bottom_right] = self.points[..] {
            let shares = || (0..=IMAGE_CELLS).map(|i| i as f64 / IMAGE_CELLS as f64);
            let row = |v| shares().map(move |u| top_left.lerp(top_right, u).lerp(bottom_left.lerp(bottom_right, u), v));
            *self = Self { cells: IMAGE_CELLS, points: shares().flat_map(row).collect() };
        }
        self.points.iter_mut().for_each(|point| *point = map(*point));
    }
}

/// A parameter along an edge, and where the map sends it.
type Sample = (f64, DVec2);

impl Outline {
    fn warp(&mut self, tolerance: f64, longest: f64, map: &dyn Fn(DVec2) -> DVec2) {
        let Some(&first) = self.points.first() else { return };
        let mut points = Vec::with_capacity(self.points.len() * 2);
        points.push(map(first));
        for (start, handles, end) in self.edges() {
            let course = |t| map(on_edge(start, handles, end, t));
            let length = match handles {
                Some([first, second]) => start.distance(first) + first.distance(second) + second.distance(end),
                None => start.distance(end),
            };
            if handles.is_none() && length < 4.0 * tolerance {
                points.push(map(end));
                continue;
            }
            let least = if handles.is_some() { 3.0 } else { 1.0 };
            let pieces = (length / longest).ceil().max(least).min(MOST_PIECES);
            let mut from = (0.0, points[points.len() - 1]);
            for piece in 1..=pieces as u32 {
                let t = f64::from(piece) / pieces;
                let to = (t, course(t));
                follow(&course, from, to, tolerance, MOST_HALVINGS, &mut points);
                from = to;
            }
        }
        if self.closed {
            points.pop();
        }
        (self.points, self.handles) = (points, Vec::new());
    }
}

/// Adds the points after `from`, up to and with `to`.
fn follow(
    course: &impl Fn(f64) -> DVec2,
    from: Sample,
    to: Sample,
    tolerance: f64,
    halvings: u32,
    points: &mut Vec<DVec2>,
) {
    if halvings > 0 {
        let t = f64::midpoint(from.0, to.0);
        let middle = (t, course(t));
        if middle.1.distance_squared(from.1.midpoint(to.1)) > tolerance * tolerance {
            follow(course, from, middle, tolerance, halvings - 1, points);
            return follow(course, middle, to, tolerance, halvings - 1, points);
        }
    }
    points.push(to.1);
}
