//! Outlines as a scene writes them, with numbers that can be keyed.

use crate::plane::direction;
use crate::{DVec2, Drawing, Outline, Part};
use kinora_base::{Content, math};
use kinora_motion::Track;

/// An outline whose numbers can be keyed.
#[derive(Clone, Debug, Content)]
pub struct Sketch {
    /// The points, handles and arcs, in order.
    pub steps: Vec<Step>,
    /// Whether the end is joined to the start.
    pub closed: bool,
    /// Edges that were given no handles curve so as to pass through the points without a corner.
    pub smooth: bool,
}

/// An item of a sketch.
#[derive(Clone, Debug, Content)]
pub enum Step {
    /// A point that the outline goes to.
    Point(Track),
    /// The handles of the edge that comes next.
    Handles([Track; 2]),
    /// A centre, a radius, and the first and last angles in degrees. A straight edge leads to its start.
    Arc(Box<[Track; 4]>),
}

/// An arc is cut into cubic curves of at most this many degrees, which stray by 4 millionths of the radius.
const ARC_PIECE: f64 = 45.0;
const MAX_ARC_PIECES: f64 = 800.0;

impl Sketch {
    /// Draws the sketches as one part.
    pub fn draw_all(sketches: &[Self], clock: f64) -> Drawing {
        Drawing::new(vec![Part::plain(sketches.iter().map(|sketch| sketch.at(clock)).collect())])
    }

    /// The outline at a time.
    pub fn at(&self, clock: f64) -> Outline {
        let place = |track: &Track| DVec2::from_slice(&track.at(clock));
        let (mut outline, mut handles) = (Outline::default(), None);
        for step in &self.steps {
            match step {
                Step::Point(point) => outline.push(handles.take(), place(point)),
                Step::Handles(pair) => handles = Some(pair.each_ref().map(place)),
                Step::Arc(numbers) => {
                    let [centre, radius, from, to] = numbers.each_ref().map(place);
                    let pieces = ((to.x - from.x).abs() / ARC_PIECE).ceil().clamp(1.0, MAX_ARC_PIECES);
                    let turn = (to.x - from.x) / pieces;
                    let spoke = |piece: u32| {
                        direction((from.x + turn * f64::from(piece)).rem_euclid(360.0).to_radians()) * radius.x
                    };
                    let (start, reach) = (centre + spoke(0), math::tan(turn.to_radians() / 4.0) * 4.0 / 3.0);
                    if !outline.points.last().is_some_and(|last| last.abs_diff_eq(start, 1e-9)) {
                        outline.push(handles.take(), start);
                    }
                    for [a, b] in (0..pieces as u32).map(|piece| [spoke(piece), spoke(piece + 1)]) {
                        outline.push(Some([centre + a + a.perp() * reach, centre + b - b.perp() * reach]), centre + b);
                    }
                }
            }
        }
        if let Some(&first) = outline.points.first().filter(|_| self.closed) {
            if handles.is_some() {
                outline.push(handles, first);
            }
            outline.close();
        }
        if self.smooth {
            outline.smooth();
        }
        outline
    }

    /// The most points that it has at any of its keys.
    pub fn most_points(&self) -> usize {
        let largest = |angle: &Track| angle.keys().map(|[degrees, ..]| degrees.abs()).fold(0.0, f64::max);
        let of_step = |step: &Step| match step {
            Step::Arc(numbers) => {
                1 + ((largest(&numbers[2]) + largest(&numbers[3])) / ARC_PIECE).min(MAX_ARC_PIECES) as usize
            }
            _ => 1,
        };
        self.steps.iter().map(of_step).sum()
    }

    /// Whether any of its numbers is keyed.
    pub fn moves(&self) -> bool {
        !self.steps.iter().all(|step| match step {
            Step::Point(point) => point.is_constant(),
            Step::Handles(tracks) => tracks.iter().all(Track::is_constant),
            Step::Arc(tracks) => tracks.iter().all(Track::is_constant),
        })
    }
}

impl Outline {
    /// Curves the straight edges. Handles are a third as long as their edge, so short edges beside long ones make no loops.
    fn smooth(&mut self) {
        let count = self.points.len();
        let heading = |i: usize| {
            let [before, after] = if self.closed {
                [(i + count - 1) % count, (i + 1) % count]
            } else {
                [i.saturating_sub(1), (i + 1).min(count - 1)]
            };
            let here = self.points[i];
            ((here - self.points[before]).normalize_or_zero() + (self.points[after] - here).normalize_or_zero())
                .normalize_or_zero()
        };
        let curved = self.edges().enumerate().map(|(i, (start, handles, end))| {
            let reach = start.distance(end) / 3.0;
            handles.or(Some([start + heading(i) * reach, end - heading((i + 1) % count) * reach]))
        });
        self.handles = curved.collect();
    }
}
