//! Pavements: one shape made of squares, triangles or hexagons, repeated over the plane y = 0.
//!
//! Triangles come two to a slanted cell of a grid, and hexagons are six triangles. A point's value is its nearness to
//! the walls and corners of its own square or triangle. Those are looked up, so the formulas take plain vectors.

use glam::I64Vec2;
use kinora_base::{Content, DVec2, DVec3};

/// The height of a triangle.
const H: f64 = 0.866_025_403_784_438_6;

/// The parameters of `pavement`, as the scene wrote them.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Pavement {
    /// The sides of a tile: 3, 4 or 6.
    pub sides: u8,
    /// The tiles in one shape.
    pub tiles: u8,
    /// Which of the shapes of that many tiles is used, counted from 1.
    pub pattern: u8,
    /// The style of convex corners: 0 for sharp, 1 for cut and 2 for round.
    pub exterior: u8,
    /// The style of concave corners.
    pub interior: u8,
    /// The style of bends in a strip that is one tile wide.
    pub form: u8,
}

impl Default for Pavement {
    fn default() -> Self {
        Self { sides: 3, tiles: 1, pattern: 1, exterior: 0, interior: 0, form: 0 }
    }
}

impl Pavement {
    /// Returns the value as a function of the point. `walled` tells whether there is a wall from a point of the grid to
    /// the next one along a step.
    #[inline(always)]
    pub fn formula(self, walled: impl Fn(I64Vec2, I64Vec2) -> bool) -> impl Fn(DVec3) -> f64 {
        let forms = if self.sides == 4 { 4 } else { 3 };
        let styles = Self { exterior: self.exterior % 3, interior: self.interior % 3, form: self.form % forms, ..self };
        #[inline(always)]
        move |DVec3 { x, z, .. }| {
            let depth = match styles.sides {
                4 => styles.depth_in_square(&walled, DVec2::new(x, z)) * 2.0,
                _ => styles.depth_in_triangle(&walled, DVec2::new(x - z / (2.0 * H), z / H)) * (3.0 / H),
            };
            (1.0 - depth).clamp(0.0, 1.0)
        }
    }

    fn depth_in_square(&self, walled: &impl Fn(I64Vec2, I64Vec2) -> bool, position: DVec2) -> f64 {
        let (cell, DVec2 { x, y }) = locate(position);
        let corners = [cell, cell + I64Vec2::X, cell + 1, cell + I64Vec2::Y];
        // Each edge starts at the corner with its number.
        let gaps = [y, 1.0 - x, 1.0 - y, x];
        let walls = [0, 1, 2, 3].map(|edge| walled(corners[edge], corners[(edge + 1) % 4] - corners[edge]));
        let is_concave = [0, 1, 2, 3].map(|at| !walls[at] && !walls[(at + 3) % 4] && touches_wall(walled, corners[at]));
        let mut depth = f64::MAX;
        for at in 0..4 {
            let (before, opposite) = ((at + 3) % 4, (at + 2) % 4);
            let (a, b) = (gaps[before], gaps[at]);
            if is_concave[at] && walls[opposite] && walls[(at + 1) % 4] && self.form < 3 {
                // This is a bend in a strip one square wide.
                let distance = square_corner_distance(self.form, a, b);
                return distance.min(1.0 - distance);
            } else if is_concave[at] {
                depth = depth.min(square_corner_distance(self.interior, a, b));
            } else if walls[at] && walls[before] {
                depth = depth.min(0.5 - square_corner_distance(self.exterior, (0.5 - a).max(0.0), (0.5 - b).max(0.0)));
            } else if walls[at] {
                depth = depth.min(b);
            }
        }
        depth
    }

    fn depth_in_triangle(&self, walled: &impl Fn(I64Vec2, I64Vec2) -> bool, position: DVec2) -> f64 {
        let (cell, place) = locate(position);
        let (corners, DVec2 { x, y }) = if place.x + place.y <= 1.0 {
            ([cell, cell + I64Vec2::X, cell + I64Vec2::Y], place)
        } else {
            ([cell + 1, cell + I64Vec2::Y, cell + I64Vec2::X], 1.0 - place)
        };
        let gaps = [y * H, (1.0 - x - y) * H, x * H];
        let walls = [0, 1, 2].map(|edge| walled(corners[edge], corners[(edge + 1) % 3] - corners[edge]));
        let mut depth = f64::MAX;
        for at in 0..3 {
            let (before, after) = ((at + 2) % 3, (at + 1) % 3);
            let (a, b, across) = (gaps[before], gaps[at], gaps[after]);
            let outward = corners[before] - corners[after];
            // Where a wall turns by a sixth of a turn, `form` draws it about the corner that faces it.
            let blunted = |open: f64| {
                H - triangle_corner_distance(self.form, open, across) / if self.form == 1 { H } else { 1.0 }
            };
            depth = depth.min(match (walls[before], walls[at]) {
                (false, false) if touches_wall(walled, corners[at]) => {
                    triangle_corner_distance(self.interior, a, b) * if self.interior == 0 { 1.0 } else { H }
                }
                (true, true) if self.exterior == 1 => b.min(a + b - H / 3.0),
                (true, true) if self.exterior == 2 && triangle_corner_distance(1, a, b) < 0.5 => {
                    H / 3.0 - triangle_corner_distance(2, a - H / 3.0, b - H / 3.0)
                }
                (false, true) if a < across && walled(corners[at], outward) => blunted(a),
                (true, false) if b < across && walled(corners[at], -outward) => blunted(b),
                (_, true) => b,
                (_, false) => f64::MAX,
            });
        }
        depth
    }
}

fn touches_wall(walled: &impl Fn(I64Vec2, I64Vec2) -> bool, point: I64Vec2) -> bool {
    [I64Vec2::X, I64Vec2::Y, I64Vec2::new(1, -1)].into_iter().any(|step| walled(point, step) || walled(point, -step))
}

/// Returns the cell that holds a position in the grid, and the place within it.
#[inline]
fn locate(position: DVec2) -> (I64Vec2, DVec2) {
    (position.floor().as_ivec2().as_i64vec2(), position - position.floor())
}

/// Returns the distance from a right angle, given those from its two sides, for a sharp, cut or round corner.
#[inline]
fn square_corner_distance(style: u8, a: f64, b: f64) -> f64 {
    match style {
        0 => a.max(b),
        1 => a + b,
        _ => (a * a + b * b).sqrt(),
    }
}

/// Returns the same distance from the corner of a triangle.
#[inline]
fn triangle_corner_distance(style: u8, a: f64, b: f64) -> f64 {
    match style {
        0 => a + b,
        1 => (a + b + a.max(b)) / (2.0 * H),
        _ => (a * a + a * b + b * b).sqrt() / H,
    }
}
