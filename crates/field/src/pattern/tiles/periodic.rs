//! Finds the tile under a point by taking it into one period of the layout and trying every tile there.

use super::layouts::{Layout, layout};
use crate::columns::split_cells;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use glam::{DMat2, Vec3};
use kinora_base::{Column, DVec2, Vec3s, vectorized};
use kinora_kernel::pattern::bevelled_tile;
use std::sync::OnceLock;

/// A layout in coordinates that make its period the unit square.
struct Period {
    from_plane: DMat2,
    /// The kind and edges of each tile that reaches into the square. An edge gives depth as a linear function.
    tiles: Vec<(f32, Vec<Vec3>)>,
    kinds: f64,
}

impl Period {
    fn new(layout: &Layout) -> Self {
        let to_plane = DMat2::from_cols_array_2d(&layout.periods);
        let from_plane = to_plane.inverse();
        let mut tiles = Vec::new();
        for (tile, &kind) in layout.tiles.iter().zip(layout.kinds) {
            let corners = tile.corners.iter().map(|&corner| from_plane * corner);
            let first = (corners.clone().fold(DVec2::MAX, DVec2::min) + 1e-9).floor().as_ivec2();
            let last = (corners.fold(DVec2::MIN, DVec2::max) - 1e-9).floor().as_ivec2();
            for (column, row) in (first.x..=last.x).flat_map(|column| (first.y..=last.y).map(move |row| (column, row)))
            {
                let origin = to_plane * DVec2::new(column.into(), row.into());
                let edges = tile.corners.iter().enumerate().map(|(edge, &start)| {
                    let bevel = if tile.odd_edges.contains(&edge) { 1.0 / 3.0 } else { layout.bevel };
                    let inward = (tile.corners[(edge + 1) % tile.corners.len()] - start).perp().normalize() / bevel;
                    (to_plane.transpose() * inward).extend(inward.dot(origin - start)).as_vec3()
                });
                tiles.push((kind.into(), edges.collect()));
            }
        }
        Self { from_plane, tiles, kinds: f64::from(layout.kinds.iter().fold(0, |most, &kind| kind.max(most)) + 1) }
    }
}

pub fn values(number: u8, points: &Vec3s) -> Column<f64> {
    static PERIODS: [OnceLock<Option<Period>>; 25] = [const { OnceLock::new() }; 25];
    let period =
        PERIODS.get(usize::from(number)).map(|slot| slot.get_or_init(|| layout(number).as_ref().map(Period::new)));
    let mut values = Column::zeros(points.len());
    if let Some(Some(period)) = period {
        vectorized!(simd => fill(simd, period, points, &mut values));
    }
    values
}

#[simd]
fn fill<S: Simd>(simd: S, period: &Period, points: &Vec3s, values: &mut Column<f64>) {
    for (block, values) in values.blocks_mut().iter_mut().enumerate() {
        let (low, high) = (points.load(simd, 2 * block), points.load(simd, 2 * block + 1));
        let (first, second) = (period.from_plane.row(0), period.from_plane.row(1));
        let (_, u) = split_cells(low.x * first.x + low.z * first.y, high.x * first.x + high.z * first.y);
        let (_, v) = split_cells(low.x * second.x + low.z * second.y, high.x * second.x + high.z * second.y);
        let (mut kinds, mut deepest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::MIN));
        for (kind, edges) in &period.tiles {
            let mut depth = f32x16::splat(simd, f32::MAX);
            for edge in edges {
                depth = (u * edge.x + v * edge.y + edge.z).min(depth);
            }
            kinds = depth.simd_gt(deepest).select(f32x16::splat(simd, *kind), kinds);
            deepest = depth.max(deepest);
        }
        for ((value, kind), depth) in values.iter_mut().zip(kinds.to_array()).zip(deepest.to_array()) {
            *value = bevelled_tile(f64::from(kind), period.kinds, depth.into());
        }
    }
}
