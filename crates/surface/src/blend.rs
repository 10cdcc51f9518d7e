//! Surfaces between two others.

use crate::oslo::merge_breaks;
use crate::{Axis, Direction, Net, SurfaceError};
use kinora_base::Rgb;

impl Net {
    /// Both surfaces, unchanged in shape, on the same axes. These take the first's range of parameters.
    pub fn compatible(&self, other: &Self) -> Result<[Self; 2], SurfaceError> {
        let mut pair = [self.clone(), other.clone()];
        for direction in Direction::BOTH {
            let (first, second) = (self.axis(direction), other.axis(direction));
            if first == second {
                continue;
            }
            let (order, closed) = (first.order().max(second.order()), first.is_closed() && second.is_closed());
            let stretch = |knot: f64| first.at_share(second.share_of(knot));
            let knots = second.knots().iter().map(|&knot| stretch(knot)).collect();
            let second = Axis::new(direction, second.order(), second.count(), second.is_closed(), knots)?;
            let mut breaks = first.breaks_at_order(order);
            merge_breaks(&mut breaks, second.breaks_at_order(order), usize::max);
            let common = first.of_breaks(order, closed, &breaks)?;
            // Knots that were merged for differing by rounding must be equal on both sides of the conversion.
            let snap = |&knot: &f64| {
                let after = breaks.partition_point(|&(other, _)| other < knot);
                let around = breaks[after.saturating_sub(1)..].iter().take(2).map(|&(other, _)| other);
                let nearest = around.min_by(|a, b| (a - knot).abs().total_cmp(&(b - knot).abs()));
                nearest.filter(|_| (0.0..=1.0).contains(&first.share_of(knot))).unwrap_or(knot)
            };
            let knots = second.knots().iter().map(snap).collect();
            let mut axes = pair[1].axes().clone();
            axes[direction as usize] = Axis::new(direction, second.order(), second.count(), second.is_closed(), knots)?;
            pair = [pair[0].on_axis(common.clone())?, pair[1].mapped(axes, |grid| grid)?.on_axis(common)?];
        }
        Ok(pair)
    }

    /// Moves each control point its own share of the way to that of a [compatible](Self::compatible) net.
    pub fn blended(&self, other: &Self, share: impl Fn(usize) -> f64) -> Result<Self, SurfaceError> {
        let mut net = self.moved(|number, point| point.lerp(other.points()[number], share(number)))?;
        // Shapes may overshoot, but weights must stay positive and colours among those given.
        let shares = (0..self.points().len()).map(|number| (number, share(number).clamp(0.0, 1.0)));
        if self.weights().or(other.weights()).is_some() {
            let weights = shares.clone().map(|(at, share)| self.weight(at) * (1.0 - share) + other.weight(at) * share);
            net = net.with_weights(weights.collect())?;
        }
        if self.colours().or(other.colours()).is_some() {
            let colour = |net: &Self, number: usize| net.colours().map_or(Rgb::ONE, |colours| colours[number]);
            let colours = shares.map(|(at, share)| colour(self, at).lerp(colour(other, at), share as f32));
            net = net.with_colours(colours.collect())?;
        }
        Ok(net)
    }
}
