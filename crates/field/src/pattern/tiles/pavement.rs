//! Pavements: one shape made of squares, triangles or hexagons, repeated.
//!
//! A layout is a grid of cells with walls between the shapes. Triangles come two to a slanted cell, and hexagons are
//! six triangles. A point's value is its nearness to the walls and corners of its own square or triangle.

use crate::Pavement;
use crate::columns::map_points;
use glam::I64Vec2;
use kinora_base::{Column, DVec2, Vec3s};
use std::sync::LazyLock;

/// The height of a triangle.
const H: f64 = 0.866_025_403_784_438_6;

struct Layout {
    /// The numbers of sides and tiles, and the number of the pattern.
    name: [u8; 3],
    /// How far each repeat of the rows is moved along x.
    shear: i64,
    rows: Vec<&'static [u8]>,
}

static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let parse = |line: &'static str| {
        let mut words = line.split(' ');
        let mut number = || words.next()?.parse::<u8>().ok();
        let (name, shear) = ([number()?, number()?, number()?], number()?.into());
        Some(Layout { name, shear, rows: words.map(str::as_bytes).collect() })
    };
    include_str!("pavements.txt").lines().filter_map(parse).collect()
});

impl Layout {
    /// Whether there is a wall from a grid point to the next one along a step.
    fn has_wall(&self, from: I64Vec2, step: I64Vec2) -> bool {
        let (cell, bit) = (from.min(from + step), step.x.abs() + 2 * step.y.abs());
        let height = self.rows.len() as i64;
        let row = self.rows[cell.y.rem_euclid(height) as usize];
        let digit = row[(cell.x - self.shear * cell.y.div_euclid(height)).rem_euclid(row.len() as i64) as usize];
        (digit - b'0') >> (bit - 1) & 1 == 1
    }

    fn touches(&self, point: I64Vec2) -> bool {
        let steps = [I64Vec2::X, I64Vec2::Y, I64Vec2::new(1, -1)];
        steps.into_iter().any(|step| self.has_wall(point, step) || self.has_wall(point, -step))
    }
}

/// Returns the cell that holds a position in the grid, and the place within it.
fn locate(position: DVec2) -> (I64Vec2, DVec2) {
    (position.floor().as_ivec2().as_i64vec2(), position - position.floor())
}

/// Returns the distance from a right angle, given those from its two sides, for a sharp, cut or round corner.
fn square_corner_distance(style: u8, a: f64, b: f64) -> f64 {
    match style {
        0 => a.max(b),
        1 => a + b,
        _ => (a * a + b * b).sqrt(),
    }
}

/// Returns the same distance from the corner of a triangle.
fn triangle_corner_distance(style: u8, a: f64, b: f64) -> f64 {
    match style {
        0 => a + b,
        1 => (a + b + a.max(b)) / (2.0 * H),
        _ => (a * a + a * b + b * b).sqrt() / H,
    }
}

impl Pavement {
    fn layout(&self) -> Option<&'static Layout> {
        LAYOUTS.iter().find(|layout| layout.name == [self.sides, self.tiles, self.pattern])
    }

    pub(crate) fn fault(&self) -> Option<String> {
        let Self { sides, tiles, .. } = *self;
        let patterns = LAYOUTS.iter().filter(|layout| layout.name[..2] == [sides, tiles]).count();
        if ![3, 4, 6].contains(&sides) {
            Some("a pavement's number_of_sides must be 3, 4 or 6".into())
        } else if patterns == 0 {
            Some("a pavement's number_of_tiles must be 1 to 6, or 1 to 5 with hexagons".into())
        } else if self.layout().is_none() {
            Some(format!("a pavement of {tiles} tiles with {sides} sides has only the patterns 1 to {patterns}"))
        } else {
            None
        }
    }

    pub(crate) fn values(&self, points: &Vec3s) -> Column<f64> {
        let Some(layout) = self.layout() else {
            return Column::zeros(points.len());
        };
        let forms = if self.sides == 4 { 4 } else { 3 };
        let styles =
            Self { exterior: self.exterior % 3, interior: self.interior % 3, form: self.form % forms, ..*self };
        map_points!(point in points => {
            let depth = if self.sides == 4 {
                styles.depth_in_square(layout, DVec2::new(point.x, point.z)) * 2.0
            } else {
                styles.depth_in_triangle(layout, DVec2::new(point.x - point.z / (2.0 * H), point.z / H)) * (3.0 / H)
            };
            (1.0 - depth).clamp(0.0, 1.0)
        })
    }

    fn depth_in_square(&self, layout: &Layout, position: DVec2) -> f64 {
        let (cell, DVec2 { x, y }) = locate(position);
        let corners = [cell, cell + I64Vec2::X, cell + 1, cell + I64Vec2::Y];
        // Each edge starts at the corner with its number.
        let gaps = [y, 1.0 - x, 1.0 - y, x];
        let walls = [0, 1, 2, 3].map(|edge| layout.has_wall(corners[edge], corners[(edge + 1) % 4] - corners[edge]));
        let is_concave = [0, 1, 2, 3].map(|at| !walls[at] && !walls[(at + 3) % 4] && layout.touches(corners[at]));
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

    fn depth_in_triangle(&self, layout: &Layout, position: DVec2) -> f64 {
        let (cell, place) = locate(position);
        let (corners, DVec2 { x, y }) = if place.x + place.y <= 1.0 {
            ([cell, cell + I64Vec2::X, cell + I64Vec2::Y], place)
        } else {
            ([cell + 1, cell + I64Vec2::Y, cell + I64Vec2::X], 1.0 - place)
        };
        let gaps = [y * H, (1.0 - x - y) * H, x * H];
        let walls = [0, 1, 2].map(|edge| layout.has_wall(corners[edge], corners[(edge + 1) % 3] - corners[edge]));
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
                (false, false) if layout.touches(corners[at]) => {
                    triangle_corner_distance(self.interior, a, b) * if self.interior == 0 { 1.0 } else { H }
                }
                (true, true) if self.exterior == 1 => b.min(a + b - H / 3.0),
                (true, true) if self.exterior == 2 && triangle_corner_distance(1, a, b) < 0.5 => {
                    H / 3.0 - triangle_corner_distance(2, a - H / 3.0, b - H / 3.0)
                }
                (false, true) if a < across && layout.has_wall(corners[at], outward) => blunted(a),
                (true, false) if b < across && layout.has_wall(corners[at], -outward) => blunted(b),
                (_, true) => b,
                (_, false) => f64::MAX,
            });
        }
        depth
    }
}
