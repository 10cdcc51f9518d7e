//! The layouts of pavements. Each is a grid of cells with walls between the shapes, and repeats without end.

use crate::Pavement;
use crate::columns::map_points;
use glam::I64Vec2;
use kinora_base::{Column, Vec3s};
use std::sync::LazyLock;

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
    /// Tells whether there is a wall from a grid point to the next one along a step.
    fn has_wall(&self, from: I64Vec2, step: I64Vec2) -> bool {
        let (cell, bit) = (from.min(from + step), step.x.abs() + 2 * step.y.abs());
        let height = self.rows.len() as i64;
        let row = self.rows[cell.y.rem_euclid(height) as usize];
        let digit = row[(cell.x - self.shear * cell.y.div_euclid(height)).rem_euclid(row.len() as i64) as usize];
        (digit - b'0') >> (bit - 1) & 1 == 1
    }
}

fn layout(&Pavement { sides, tiles, pattern, .. }: &Pavement) -> Option<&'static Layout> {
    LAYOUTS.iter().find(|layout| layout.name == [sides, tiles, pattern])
}

/// Says why a pavement has no layout, if it has none.
pub fn fault(pavement @ &Pavement { sides, tiles, .. }: &Pavement) -> Option<String> {
    let patterns = LAYOUTS.iter().filter(|layout| layout.name[..2] == [sides, tiles]).count();
    if ![3, 4, 6].contains(&sides) {
        Some("a pavement's number_of_sides must be 3, 4 or 6".into())
    } else if patterns == 0 {
        Some("a pavement's number_of_tiles must be 1 to 6, or 1 to 5 with hexagons".into())
    } else if layout(pavement).is_none() {
        Some(format!("a pavement of {tiles} tiles with {sides} sides has only the patterns 1 to {patterns}"))
    } else {
        None
    }
}

pub fn values(pavement: &Pavement, points: &Vec3s) -> Column<f64> {
    let Some(layout) = layout(pavement) else { return Column::zeros(points.len()) };
    let value = pavement.formula(|from, step| layout.has_wall(from, step));
    map_points!(point in points => value(point))
}
