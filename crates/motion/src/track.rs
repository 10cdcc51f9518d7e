//! A value that is known at every time, for whatever has to look at times other than the frame's own.

use crate::Timing;
use kinora_base::{Content, math};
use std::sync::Arc;

/// The components of a float, vector or colour.
pub type Parts = [f64; 5];

/// The stretch between two keys.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Segment {
    pub from: f64,
    pub to: f64,
    pub change: Parts,
    pub timing: Timing,
}

/// Cheap to clone.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Track {
    base: Parts,
    course: Course,
}

#[derive(Clone, Debug, PartialEq, Content)]
enum Course {
    Constant,
    /// The base is the first key.
    Keyed(Arc<[Segment]>),
    /// The base is the exact value at `now`.
    Sampled {
        now: f64,
        times: [f64; 2],
        values: Arc<[Parts]>,
    },
}

impl Track {
    pub const fn constant(value: Parts) -> Self {
        Self { base: value, course: Course::Constant }
    }

    pub fn keyed(first: Parts, segments: Vec<Segment>) -> Self {
        Self { base: first, course: Course::Keyed(segments.into()) }
    }

    /// From `value` at `now`, and two or more `values` spread evenly over `times`.
    pub fn sampled(now: f64, value: Parts, times: [f64; 2], values: Vec<Parts>) -> Self {
        let course =
            if values.len() < 2 { Course::Constant } else { Course::Sampled { now, times, values: values.into() } };
        Self { base: value, course }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.course, Course::Constant)
    }

    /// The values of its keys, if it is made of keys.
    pub fn keys(&self) -> impl Iterator<Item = Parts> {
        let segments = if let Course::Keyed(segments) = &self.course { &segments[..] } else { &[] };
        let first = Some(self.base).filter(|_| !segments.is_empty());
        let later = segments.iter().scan(self.base, |key, segment| {
            *key = std::array::from_fn(|i| key[i] + segment.change[i]);
            Some(*key)
        });
        first.into_iter().chain(later)
    }

    /// The times before and after which it stands still, if it is made of keys.
    pub fn span(&self) -> Option<[f64; 2]> {
        let Course::Keyed(segments) = &self.course else { return None };
        let spans = segments.iter().map(|segment| [segment.from.min(segment.to), segment.to]);
        spans.reduce(|[first, last], [from, to]| [first.min(from), last.max(to)])
    }

    /// The first component, going from key to key by equal factors. `None` unless all keys are above 0.
    pub fn by_ratio(&self, clock: f64) -> Option<f64> {
        let Course::Keyed(segments) = &self.course else { return Some(self.at(clock)[0]) };
        let (mut key, mut value) = (self.base[0], self.base[0]);
        for Segment { from, to, change: [change, ..], timing } in segments.iter() {
            (key > 0.0 && key + change > 0.0).then_some(())?;
            value *= math::pow(1.0 + change / key, timing.share(clock, *from, *to));
            key += change;
        }
        Some(value)
    }

    #[inline]
    pub fn at(&self, clock: f64) -> Parts {
        match &self.course {
            Course::Constant => self.base,
            Course::Keyed(segments) => segments.iter().fold(self.base, |value, segment| {
                let share = segment.timing.share(clock, segment.from, segment.to);
                std::array::from_fn(|i| value[i] + segment.change[i] * share)
            }),
            Course::Sampled { now, .. } if clock == *now => self.base,
            Course::Sampled { times: [first, last], values, .. } => {
                let place = ((clock - first) / (last - first)).clamp(0.0, 1.0) * (values.len() - 1) as f64;
                let before = (place as usize).min(values.len() - 2);
                let (from, to) = (values[before], values[before + 1]);
                std::array::from_fn(|i| from[i] + (to[i] - from[i]) * (place - before as f64))
            }
        }
    }
}

/// The number stands in every component, as it does when a float is used as a vector.
impl From<f64> for Track {
    fn from(value: f64) -> Self {
        Self::constant([value; 5])
    }
}
