//! Penrose's three tilings. Each starts from one tile large enough to hold the point, and subdivides down to it.
//! Each point takes branches of its own, so the formulas take plain vectors.

use super::bevelled_tile;
use kinora_base::DVec2;
use std::f64::consts::GOLDEN_RATIO as PHI;

const SIN_36: f64 = 0.587_785_252_292_473_1;
const SIN_72: f64 = SIN_36 * PHI;
const COS_72: f64 = 0.5 / PHI;
/// The width of the bevel of the pentagons and rhombs. It was measured from POV-Ray's pictures.
const BEVEL: f64 = 0.291_538;
/// The width of the bevel of the kites and darts. It was measured from POV-Ray's pictures.
const KITE_BEVEL: f64 = 0.224_215;

/// Returns the unit vector at some tenths of a turn.
fn tenth(count: usize) -> DVec2 {
    const HALF_TURN: [[f64; 2]; 5] =
        [[1.0, 0.0], [PHI / 2.0, SIN_36], [COS_72, SIN_72], [-COS_72, SIN_72], [-PHI / 2.0, SIN_36]];
    DVec2::from(HALF_TURN[count % 5]) * if count % 10 < 5 { 1.0 } else { -1.0 }
}

/// Returns how many times, and to what size, a tile must grow by the fourth power of the golden ratio to hold a point.
/// That power takes each of the tilings to itself.
fn growth(point: DVec2) -> (usize, f64) {
    let (reach, mut rounds, mut size) = (point.length() * 1.5, 0, 1.0);
    while size < reach && rounds < 20 {
        (rounds, size) = (rounds + 1, size * (3.0 * PHI + 2.0));
    }
    (rounds, size)
}

/// Mirrors a point into the first tenth of a turn.
fn fold(point: DVec2) -> DVec2 {
    let inward = [tenth(3), tenth(2), tenth(1)].map(|mirror| -mirror.perp());
    inward
        .iter()
        .fold(point.with_y(point.y.abs()), |point, &normal| point - normal * (2.0 * point.dot(normal).min(0.0)))
}

/// Tells whether a point is on the same side of a line as `mark`.
fn beside(point: DVec2, mark: DVec2, [from, to]: [DVec2; 2]) -> bool {
    (to - from).perp_dot(point - from) * (to - from).perp_dot(mark - from) >= 0.0
}

fn distance(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    (to - from).perp_dot(point - from).abs() / from.distance(to)
}

/// Returns the point that cuts a line in the golden ratio, with the longer part first.
fn cut(from: DVec2, to: DVec2) -> DVec2 {
    from + (to - from) * (PHI - 1.0)
}

/// Subdivides half kites and half darts, which have their axis from `tip` to `end`.
pub fn kites_and_darts(point: DVec2) -> f64 {
    let (point, (rounds, size)) = (fold(point), growth(point));
    let (mut dart, mut tip, mut end, mut wing) = (false, DVec2::ZERO, tenth(0) * size, tenth(1) * size);
    for _ in 0..4 * rounds {
        (dart, tip, end, wing) = if dart {
            let on_edge = cut(tip, wing);
            if beside(point, tip, [end, on_edge]) { (false, tip, end, on_edge) } else { (true, wing, on_edge, end) }
        } else {
            let (on_axis, on_edge) = (cut(tip, end), cut(wing, tip));
            if beside(point, end, [wing, on_axis]) {
                (false, wing, on_axis, end)
            } else if beside(point, tip, [on_edge, on_axis]) {
                (true, tip, on_edge, on_axis)
            } else {
                (false, wing, on_axis, on_edge)
            }
        };
    }
    bevelled_tile(f64::from(dart), 2.0, distance(point, [tip, wing]).min(distance(point, [end, wing])) / KITE_BEVEL)
}

/// Subdivides half rhombs, which have two edges that meet at `apex`.
pub fn rhombs(point: DVec2) -> f64 {
    let (point, (rounds, size)) = (fold(point), growth(point));
    let (mut thin, mut apex, mut left, mut right) =
        (false, tenth(0) * size * PHI, DVec2::ZERO, tenth(1) * size * PHI * PHI);
    for _ in 0..=4 * rounds {
        (thin, apex, left, right) = if thin {
            let on_edge = cut(apex, left);
            if beside(point, left, [right, on_edge]) {
                (true, right, on_edge, left)
            } else {
                (false, on_edge, right, apex)
            }
        } else {
            let (on_edge, on_base) = (cut(left, apex), cut(left, right));
            if beside(point, right, [on_base, apex]) {
                (false, on_base, right, apex)
            } else if beside(point, left, [on_edge, on_base]) {
                (false, on_edge, on_base, left)
            } else {
                (true, on_base, on_edge, apex)
            }
        };
    }
    bevelled_tile(f64::from(thin), 2.0, distance(point, [apex, left]).min(distance(point, [apex, right])) / BEVEL)
}

/// The tiles of the pentagonal tiling, in the order of their bands. A pentagon is named for how many others it touches.
#[derive(Clone, Copy)]
enum Piece {
    Five,
    Two,
    Three,
    Star,
    Boat,
    Diamond,
}

/// The distance from the centre of a pentagon or star to that of a neighbour, and to the star's tips.
const STEP: f64 = PHI / (2.0 * SIN_36);

impl Piece {
    /// Lists the smaller pieces that cover the piece's upper half, each with its distance in steps, then its bearing
    /// and turn in tenths.
    fn parts(self) -> &'static [(Self, f64, usize, usize)] {
        use Piece::*;
        #[rustfmt::skip]
        const SPIKES: &[(Piece, f64, usize, usize)] = &[
            (Star, 0., 0, 5),
            (Two, 1., 0, 5), (Boat, PHI, 0, 0), (Two, 1., 2, 7), (Boat, PHI, 2, 2), (Two, 1., 4, 9), (Boat, PHI, 4, 4),
        ];
        #[rustfmt::skip]
        let parts: &[_] = match self {
            Five => &[
                (Five, 0., 0, 5), (Three, 1., 0, 0), (Three, 1., 2, 2), (Three, 1., 4, 4),
                (Diamond, PHI, 1, 6), (Diamond, PHI, 3, 8), (Diamond, PHI, 5, 0),
            ],
            Three => &[
                (Five, 0., 0, 5), (Three, 1., 0, 0), (Three, 1., 2, 2), (Two, 1., 4, 2),
                (Diamond, PHI, 1, 6), (Boat, PHI, 3, 6), (Diamond, 1., 5, 5),
            ],
            Two => &[
                (Five, 0., 0, 5), (Three, 1., 0, 0), (Two, 1., 2, 0), (Two, 1., 4, 6),
                (Boat, PHI, 1, 4), (Diamond, 1., 3, 3), (Star, PHI, 5, 0),
            ],
            Star => SPIKES,
            Boat => &SPIKES[..5],
            Diamond => &SPIKES[..3],
        };
        parts
    }

    /// Returns how far a point with y >= 0 is inside the piece. A corner points along x, and boats and diamonds lie
    /// within a star.
    fn depth(self, point: DVec2) -> f64 {
        const CORE: f64 = STEP * COS_72;
        let reach = |count| point.dot(tenth(count));
        let star =
            || CORE - reach(0).min(reach(2)).max(reach(0).max(reach(2)).min(reach(4))).max(reach(8)).max(reach(6));
        match self {
            Self::Five | Self::Three | Self::Two => STEP / 2.0 - reach(1).max(reach(3)).max(reach(5)),
            Self::Star => star(),
            Self::Boat => star().min(point.x + 0.5 * COS_72 / SIN_72),
            Self::Diamond => (SIN_72 - (point.x - CORE).abs()) * COS_72 - point.y * SIN_72,
        }
    }
}

/// Subdivides pentagons, stars, boats and diamonds.
pub fn pentagons(point: DVec2) -> f64 {
    let (rounds, size) = growth(point);
    let (mut piece, mut point) = (Piece::Five, DVec2::new(-point.x, point.y.abs()) / size);
    for _ in 0..2 * rounds {
        let enlarged = point * (PHI + 1.0);
        for &(part, steps, bearing, turn) in piece.parts() {
            let turned = tenth(10 - turn).rotate(enlarged - tenth(bearing) * (steps * STEP));
            (piece, point) = (part, turned.with_y(turned.y.abs()));
            if piece.depth(point) > -1e-6 {
                break;
            }
        }
    }
    bevelled_tile(f64::from(piece as u8), 6.0, piece.depth(point) / BEVEL)
}
