//! Segments of curves in a plane: a lathe's profile, a prism's section, a polygon's edges or a glyph's outline.

use crate::polynomial::{derivative, evaluate, shifted, splat, stretched};
use crate::roots::Bracket;
use crate::{Double, Mask};
use kinora_base::DVec2;

/// Segments reach this share past their ends, so that no ray slips between two of them.
const OVERLAP: f64 = 1e-9;
/// A segment is straight if its higher coefficients are less than this share of the lower ones.
const STRAIGHT_TOLERANCE: f64 = 1e-13;
/// Normals are taken this far within a segment, because a Bézier curve may stand still at its ends.
const NORMAL_MARGIN: f64 = 1e-6;

/// A cubic curve that only rises or only falls.
#[derive(Debug)]
pub struct Segment {
    /// The polynomials of x and of y.
    pub cubics: [[f64; 4]; 2],
    /// The end points, which are exactly those of its neighbours.
    pub ends: [DVec2; 2],
    /// Whether it is a straight line.
    pub straight: bool,
    /// Where it begins and ends, counted in the curves that it was cut from.
    pub span: [f64; 2],
    /// The chord's change of x for each unit of y.
    dx_dy: f64,
    /// How far it strays from the chord, in x.
    bulge: f64,
}

impl Segment {
    /// Makes a segment from the control points and the coefficients of one Bézier curve.
    pub fn new([start, first, second, end]: [DVec2; 4], mut cubic: [DVec2; 4], span: [f64; 2]) -> Self {
        let [constant, linear, square, cube] = cubic.map(|coefficient| coefficient.abs().max_element());
        let straight = square + cube <= STRAIGHT_TOLERANCE * (constant + linear);
        if straight {
            cubic = [start, end - start, DVec2::ZERO, DVec2::ZERO];
        }
        let cubic = stretched(shifted(cubic, -OVERLAP), 1.0 + 2.0 * OVERLAP);
        let dx_dy = (end.x - start.x) / (end.y - start.y);
        let stray = |point: DVec2| (start.x + (point.y - start.y) * dx_dy - point.x).abs();
        let bulge = if straight { 0.0 } else { stray(first).max(stray(second)) };
        let cubics = [0, 1].map(|axis| cubic.map(|coefficient| coefficient[axis]));
        Self { cubics, ends: [start, end], straight, span, dx_dy, bulge }
    }

    /// Returns the point at the parameter `u`.
    #[inline]
    pub fn at(&self, u: f64) -> DVec2 {
        self.cubics.each_ref().map(|cubic| evaluate(cubic, u).0).into()
    }

    /// Returns the normal at the parameter `u`, which points to the right of the way of travel.
    #[inline]
    pub fn normal(&self, u: f64) -> DVec2 {
        let u = u.clamp(NORMAL_MARGIN, 1.0 - NORMAL_MARGIN);
        let [x, y] = self.cubics.each_ref().map(|cubic| evaluate::<_, 3>(&derivative(cubic), u).0);
        DVec2::new(y, -x)
    }

    /// Tells in which of `lanes` a line from (`x`, `y`) towards +x crosses the segment, which lies right of `min_x`.
    #[inline(always)]
    pub fn crosses_to_the_right<R: Double>(&self, lanes: R::Mask, [x, y]: [R; 2], min_x: f64) -> R::Mask {
        let (level, mut own_x) = self.chord_at(y);
        let level = lanes & level;
        let near_chord = level & (own_x - x).abs().lt(self.bulge) & x.ge(min_x);
        if near_chord.any() {
            own_x = near_chord.select(outlined!(y, self.x_at(near_chord, y)), own_x);
        }
        level & own_x.ge(x)
    }

    /// Does as [`Self::crosses_to_the_right`] for a straight segment.
    #[inline(always)]
    pub fn chord_crosses_to_the_right<R: Double>(&self, [x, y]: [R; 2]) -> R::Mask {
        let (level, own_x) = self.chord_at(y);
        level & own_x.ge(x)
    }

    /// Tells where the segment reaches the height `y`, and returns the x of its chord there.
    #[inline(always)]
    fn chord_at<R: Double>(&self, y: R) -> (R::Mask, R) {
        let [start, end] = self.ends;
        (y.lt(start.y) ^ y.lt(end.y), (y - start.y) * self.dx_dy + start.x)
    }

    /// Returns the segment's x at the height `y`.
    #[inline(always)]
    fn x_at<R: Double>(&self, lanes: R::Mask, y: R) -> R {
        let ([start, end], mut above) = (self.ends, splat(y, &self.cubics[1]));
        above[0] -= y;
        let bracket = Bracket { low: y.splat(0.0), high: y.splat(1.0), rising: lanes.constant(end.y > start.y) };
        let u = bracket.newton(
            lanes,
            (y - start.y) / (end.y - start.y),
            #[inline(always)]
            |u| evaluate(&above, u),
        );
        evaluate(&splat(y, &self.cubics[0]), u).0
    }
}
