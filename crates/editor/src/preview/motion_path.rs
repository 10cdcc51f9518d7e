//! Sampling a motion path between frames where it bends sharply.

use kinora_base::DVec3;

/// The cosine of the sharpest bend that is drawn without looking between its points.
const SMOOTH_BEND: f64 = 0.95;
/// A step is halved at most so many times.
const MAX_HALVINGS: usize = 5;
/// No round of halving starts that would take the path past so many points.
const MAX_POINTS: usize = 1700;

/// A place on a motion path.
#[derive(Clone, Copy, Debug)]
pub struct PathPoint {
    /// The frame, with a fraction for a moment between frames.
    pub frame: f64,
    /// Where the subject is then.
    pub place: DVec3,
}

/// Halves the steps on both sides of each sharp bend, until the path is smooth. `place_at` takes a frame.
pub(super) fn refined<E>(
    mut path: Vec<PathPoint>,
    mut place_at: impl FnMut(f64) -> Result<Option<DVec3>, E>,
) -> Result<Vec<PathPoint>, E> {
    for _ in 0..MAX_HALVINGS {
        let heading = |from: &PathPoint, to: &PathPoint| {
            (to.place - from.place).try_normalize().filter(|_| !to.place.abs_diff_eq(from.place, 1e-5))
        };
        let is_sharp = |at: usize| match path.get(at.wrapping_sub(1)..at + 2) {
            Some([a, b, c]) => heading(a, b).zip(heading(b, c)).is_some_and(|(into, out)| into.dot(out) < SMOOTH_BEND),
            _ => false,
        };
        let steps = (1..path.len()).filter(|&at| is_sharp(at - 1) || is_sharp(at));
        let frames = Vec::from_iter(steps.map(|at| path[at - 1].frame.midpoint(path[at].frame)));
        if path.len() + frames.len() > MAX_POINTS {
            break;
        }
        for frame in frames {
            path.extend(place_at(frame)?.map(|place| PathPoint { frame, place }));
        }
        path.sort_by(|a, b| a.frame.total_cmp(&b.frame));
    }
    Ok(path)
}
