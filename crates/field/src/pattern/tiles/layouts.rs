//! The tiles of the 24 periodic tilings.

use kinora_base::{DVec2, math};
use std::f64::consts::FRAC_1_SQRT_2 as R;

/// The height of a triangle with sides of 1.
const H: f64 = 0.866_025_403_784_438_6;

/// A convex tile, anticlockwise.
pub struct Tile {
    pub corners: Vec<DVec2>,
    /// The edges, by their first corners, whose bevel is a third of a unit instead of the layout's.
    pub odd_edges: &'static [usize],
}

pub struct Layout {
    /// The two steps by which it repeats.
    pub periods: [[f64; 2]; 2],
    pub bevel: f64,
    pub tiles: Vec<Tile>,
    /// The kind of each tile.
    pub kinds: &'static [u8],
}

fn polygon(corners: &[[f64; 2]]) -> Tile {
    Tile { corners: corners.iter().map(|&corner| corner.into()).collect(), odd_edges: &[] }
}

fn block(x: f64, z: f64, width: f64, height: f64) -> Tile {
    polygon(&[[x, z], [x + width, z], [x + width, z + height], [x, z + height]])
}

/// Makes a regular polygon with sides of 1, the first of which leaves a corner at an angle in degrees.
fn regular(sides: u16, x: f64, z: f64, degrees: u16) -> Tile {
    let mut corner = DVec2::new(x, z);
    let corners = (0..sides).map(|side| {
        let (sin, cos) = math::sin_cos(f64::from(degrees + 360 / sides * side).to_radians());
        let next = corner + DVec2::new(cos, sin);
        std::mem::replace(&mut corner, next)
    });
    Tile { corners: corners.collect(), odd_edges: &[] }
}

/// Makes a triangle from its left corner.
fn up(x: f64, z: f64) -> Tile {
    regular(3, x, z, 0)
}

/// Makes a triangle from its lowest corner.
fn down(x: f64, z: f64) -> Tile {
    regular(3, x, z, 60)
}

/// Lays four bricks around a square, to the right (1) or the left (-1) of the z axis.
fn windmill(side: f64) -> impl Iterator<Item = Tile> {
    let blocks = [[1., 1., 1., 1.], [1., 0., 2., 1.], [0., 2., 2., 1.], [0., 0., 1., 2.], [2., 1., 1., 2.]];
    blocks
        .into_iter()
        .map(move |[x, z, width, height]| block(if side < 0.0 { -x - width } else { x }, z, width, height))
}

/// Lays a square in a mitred frame.
fn frame() -> Vec<Tile> {
    let (near, far, side) = (R, 3.0 * R, 4.0 * R);
    vec![
        block(near, near, 2.0 * R, 2.0 * R),
        polygon(&[[0., 0.], [side, 0.], [far, near], [near, near]]),
        polygon(&[[side, side], [0., side], [near, far], [far, far]]),
        polygon(&[[0., side], [0., 0.], [near, near], [near, far]]),
        polygon(&[[side, 0.], [side, side], [far, far], [far, near]]),
    ]
}

/// Tilings 1 to 24, named as in the literature by the polygons that meet at a corner.
#[rustfmt::skip]
pub fn layout(number: u8) -> Option<Layout> {
    const SQUARE: [[f64; 2]; 2] = [[1., 0.], [0., 1.]];
    const TRIANGULAR: [[f64; 2]; 2] = [[1., 0.], [0.5, H]];
    const HEXAGONAL: [[f64; 2]; 2] = [[1.5, H], [0., 2. * H]];
    const SNUB_KINDS: &[u8] = &[0, 0, 0, 0, 1, 1, 1, 1, 2];
    let rhomb = || polygon(&[[0., 0.], [1., 0.], [1.5, H], [0.5, H]]);
    let (periods, bevel, kinds, tiles): (_, _, &[u8], _) = match number {
        1 => (SQUARE, 0.5, &[0], vec![block(0., 0., 1., 1.)]),
        2 => (HEXAGONAL, H, &[0], vec![regular(6, 0., 0., 0)]),
        3 => (TRIANGULAR, H / 3., &[0, 1], vec![up(0., 0.), down(0., 0.)]),
        4 => (TRIANGULAR, H / 2., &[0], vec![rhomb()]),
        // Tumbling blocks.
        5 => (HEXAGONAL, H / 2., &[0, 1, 2], vec![
            rhomb(),
            polygon(&[[0., 0.], [0.5, H], [0., 2. * H], [-0.5, H]]),
            polygon(&[[0., 0.], [-0.5, H], [-1.5, H], [-1., 0.]]),
        ]),
        // Herringbone.
        6 => ([[1., 1.], [2., -2.]], 0.5, &[0, 1], vec![block(1., 0., 2., 1.), block(0., 0., 1., 2.)]),
        // 4.8.8
        7 => ([[1. + 2. * R, 0.], [0., 1. + 2. * R]], 0.5, &[0, 1], vec![
            regular(4, 0.5 + R, 0.5, 45), regular(8, -0.5, -0.5 - R, 0),
        ]),
        // 3.3.3.4.4
        8 => ([[1., 0.], [0.5, 1. + H]], H / 3., &[0, 1, 2], vec![up(0., 1.), down(0., 1.), block(0., 0., 1., 1.)]),
        // 3.6.3.6
        9 => ([[2., 0.], [1., 2. * H]], H / 3., &[0, 1, 2], vec![up(1., 0.), down(1.5, H), regular(6, 0., 0., 0)]),
        10 => ([[1., 0.], [0.5, 1.]], 0.5, &[0], vec![block(0., 0., 1., 1.)]),
        11 => ([[3., 0.], [0., 3.]], 0.5, &[0, 1, 1, 2, 2], windmill(1.).collect()),
        12 => ([[3., 3.], [3., -3.]], 0.5, &[0, 1, 1, 2, 2, 0, 1, 1, 2, 2], windmill(1.).chain(windmill(-1.)).collect()),
        13 => ([[4. * R, 0.], [0., 4. * R]], R / 2., &[0, 1, 1, 2, 2], frame()),
        14 => ([[4. * R, 0.], [0., 4. * R]], R / 2., &[4, 2, 3, 1, 0], frame()),
        // Hopscotch.
        15 => ([[2., 1.], [-1., 2.]], 0.5, &[0, 1], vec![block(0., 0., 1., 1.), block(0., 1., 2., 2.)]),
        // 3.4.6.4
        16 | 17 => (
            [[1.5 + H, 0.5 + H], [0., 1. + 2. * H]], H / 3.,
            if number == 16 { &[0, 0, 0, 1, 1, 2] } else { &[0, 1, 2, 4, 3, 5] },
            vec![
                regular(4, H, -0.5, 0), regular(4, 0., 0., 30), regular(4, 0., 0., 240),
                regular(3, 0., 0., 330), regular(3, 1. + H, -0.5, 30), regular(6, 0., 0., 120),
            ],
        ),
        // Basket weave.
        18 => ([[2., 2.], [2., -2.]], 0.5, &[0, 0, 1, 1], vec![
            block(2., 0., 2., 1.), block(2., 1., 2., 1.), block(0., 0., 1., 2.), block(1., 0., 1., 2.),
        ]),
        // 3.3.3.3.6, and its mirror image.
        19 => ([[2.5, -H], [2., 2. * H]], H / 3., SNUB_KINDS, vec![
            up(0., 0.), up(1., 0.), up(-0.5, -H), up(-0.5, H),
            down(0., 0.), down(1., 0.), down(-0.5, H), down(0.5, -H), regular(6, 0., 0., 120),
        ]),
        20 => ([[2., -2. * H], [2.5, H]], H / 3., SNUB_KINDS, vec![
            up(0., 0.), up(-1., 0.), up(1., 0.), up(-0.5, H),
            down(0., 0.), down(1., 0.), down(-0.5, -H), down(-0.5, H), regular(6, 0., 0., 240),
        ]),
        // 3.3.4.3.4
        21 => ([[0.5 + H, 0.5 + H], [0.5 + H, -0.5 - H]], H / 3., &[0, 1, 2, 3, 4, 5], vec![
            regular(3, 0., 0.5, 270), regular(3, 0., 0.5, 60), regular(3, 0., -0.5, 90), regular(3, 0., -0.5, 240),
            regular(4, 0., 0.5, 330), regular(4, 0., 0.5, 120),
        ]),
        // 3.12.12
        22 => ([[2. + 2. * H, 0.], [1. + H, 1.5 + 2. * H]], H / 3., &[0, 1, 2], vec![
            up(-0.5, 0.5), down(0., 1.5 + H), Tile { odd_edges: &[3, 6, 9], ..regular(12, 0.5, 0.5, 180) },
        ]),
        // 4.6.12
        23 | 24 => (
            [[3. + 2. * H, 0.], [1.5 + H, 1.5 + 3. * H]], 0.5,
            if number == 23 { &[0, 0, 1, 1, 1, 2] } else { &[0, 0, 1, 2, 3, 4] },
            vec![
                regular(6, -0.5, 0.5, 0), regular(6, -0.5, 1.5 + 2. * H, 0), regular(4, -0.5, 0.5 + 2. * H, 0),
                regular(4, 0.5, 0.5, 330), regular(4, -0.5, 0.5, 120), regular(12, 0.5, 0.5, 180),
            ],
        ),
        _ => return None,
    };
    Some(Layout { periods, bevel, tiles, kinds })
}
