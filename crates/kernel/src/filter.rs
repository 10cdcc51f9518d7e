//! The reconstruction filters of images and density files.

use crate::Single;

/// Returns the Catmull-Rom weights of four samples, for a point `t` of the way between the middle two.
#[inline(always)]
pub fn catmull_rom<R: Single>(t: R) -> [R; 4] {
    let s = 1.0 - t;
    let outer = t * s * -0.5;
    [outer * s, (t * 1.5 - 2.5) * t * t + 1.0, (s * 1.5 - 2.5) * s * s + 1.0, outer * t]
}

/// Returns the weight of one pixel in four by inverse squared distance (Shepard's method), given its two bilinear
/// weights.
#[inline(always)]
pub fn inverse_distance<R: Single>(down: R, across: R) -> R {
    #[inline(always)]
    fn weight<R: Single>(dy: R, dx: R) -> R {
        1.0 / (dy * dy + dx * dx + 1e-20)
    }
    let (dy, dx) = (1.0 - down, 1.0 - across);
    let own = weight(dy, dx);
    own / (own + weight(dy, across) + weight(down, dx) + weight(down, across))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_pass_through_their_samples_and_are_symmetric_between_them() {
        assert_eq!([0.0f32, 0.5].map(catmull_rom), [[0.0, 1.0, 0.0, 0.0], [-0.0625, 0.5625, 0.5625, -0.0625]]);
        assert_eq!([inverse_distance(1.0f32, 1.0), inverse_distance(0.5, 0.5)], [1.0, 0.25]);
    }
}
