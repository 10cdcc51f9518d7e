//! An outline measured along its length.

use super::Result;
use super::context::EffectContext;
use crate::{EffectError, Outline};
use glam::DVec2;
use kinora_motion::Path;

pub(super) struct Line {
    /// A closed line ends with its first point again.
    pub points: Vec<DVec2>,
    pub closed: bool,
    path: Path,
}

impl Line {
    pub fn new(outline: &Outline, tolerance: f64) -> Self {
        let mut points = Vec::with_capacity(outline.points.len() + 1);
        outline.trace(tolerance, |point| points.push(point));
        points.extend(outline.points.first().filter(|_| outline.closed));
        let path = Path::polyline(&points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>());
        Self { points, closed: outline.closed, path }
    }

    /// The first outline of the drawing `curve`.
    pub fn of_curve(fx: &EffectContext) -> Result<Self> {
        let curve = fx.drawing("curve")?;
        let outline = curve.outlines().next().ok_or_else(|| fx.error(EffectError::EmptyCurve))?;
        Ok(Self::new(outline, fx.moment.tolerance / 4.0))
    }

    pub fn length(&self) -> f64 {
        self.path.length()
    }

    /// How far along each point is.
    pub fn distances(&self) -> &[f64] {
        &self.path.distances()[..self.points.len()]
    }

    /// Past its ends, a closed line goes round again and an open one goes straight on.
    pub fn at(&self, distance: f64) -> DVec2 {
        let goes_round = self.closed && self.length() > 0.0;
        self.path.at_distance(if goes_round { distance.rem_euclid(self.length()) } else { distance }).point.truncate()
    }

    /// Taken between places `reach` behind and ahead, so that it turns smoothly at corners.
    pub fn heading(&self, distance: f64, reach: f64) -> DVec2 {
        (self.at(distance + reach) - self.at(distance - reach)).normalize_or(DVec2::X)
    }

    /// The stretch between two distances, which are held within the line.
    pub fn stretch(&self, from: f64, to: f64) -> Option<Outline> {
        let (from, to) = (from.max(0.0), to.min(self.length()));
        let after = |distance| self.distances().partition_point(|&reached| reached <= distance);
        (from < to).then(|| {
            let inner = self.points[after(from)..after(to)].iter().copied();
            let mut points: Vec<_> = [self.at(from)].into_iter().chain(inner).chain([self.at(to)]).collect();
            points.dedup();
            Outline::line(points)
        })
    }

    /// The distances of its own points and of the ends of `pieces` equal pieces, in order.
    pub fn stations(&self, pieces: usize) -> Vec<f64> {
        let even = (0..=pieces).map(|piece| self.length() * piece as f64 / pieces as f64);
        let mut stations: Vec<f64> = self.distances().iter().copied().chain(even).collect();
        stations.sort_by(f64::total_cmp);
        stations.dedup_by(|later, earlier| *later - *earlier <= self.length() * 1e-9);
        stations.truncate(stations.len() - usize::from(self.closed));
        stations
    }
}
