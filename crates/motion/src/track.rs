//! A value that is known at every time, for whatever has to look at times other than the frame's own.

use crate::{CustomCurve, Timing};
use kinora_base::{Content, math};
use std::sync::Arc;

/// The components of a float, vector or colour.
pub type Parts = [f64; 5];

/// The stretch between two keys.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Segment {
    /// The time of the earlier key.
    pub from: f64,
    /// The time of the later key.
    pub to: f64,
    /// The later key's value minus the earlier one's.
    pub change: Parts,
    /// The curve between them.
    pub timing: Timing,
    /// The user's own curves in place of the timing's `easing` and `combine`.
    pub custom: [Option<CustomCurve>; 2],
}

impl Segment {
    /// How much of the change has happened at `clock`.
    #[inline]
    pub fn share(&self, clock: f64) -> f64 {
        self.timing.share_with(&self.custom, clock, self.from, self.to)
    }
}

/// A constant, or keys. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Track {
    /// The constant, or the first key's value.
    base: Parts,
    segments: Option<Arc<[Segment]>>,
}

impl Track {
    /// A track with one value at all times.
    pub const fn constant(value: Parts) -> Self {
        Self { base: value, segments: None }
    }

    /// A track that starts at the value `first`.
    pub fn keyed(first: Parts, segments: Vec<Segment>) -> Self {
        Self { base: first, segments: Some(segments.into()) }
    }

    /// Whether it has no keys.
    pub fn is_constant(&self) -> bool {
        self.segments.is_none()
    }

    fn segments(&self) -> &[Segment] {
        self.segments.as_deref().unwrap_or_default()
    }

    /// The values of its keys, or its one value.
    pub fn keys(&self) -> impl Iterator<Item = Parts> {
        let later = self.segments().iter().scan(self.base, |key, segment| {
            *key = std::array::from_fn(|i| key[i] + segment.change[i]);
            Some(*key)
        });
        [self.base].into_iter().chain(later)
    }

    /// The times before and after which it stands still, if it is made of keys.
    pub fn span(&self) -> Option<[f64; 2]> {
        let spans = self.segments().iter().map(|segment| [segment.from.min(segment.to), segment.to]);
        spans.reduce(|[first, last], [from, to]| [first.min(from), last.max(to)])
    }

    /// The first component, going from key to key by equal factors. `None` unless all keys are above 0.
    pub fn by_ratio(&self, clock: f64) -> Option<f64> {
        let (mut key, mut value) = (self.base[0], self.base[0]);
        for segment @ Segment { change: [change, ..], .. } in self.segments() {
            (key > 0.0 && key + change > 0.0).then_some(())?;
            value *= math::pow(1.0 + change / key, segment.share(clock));
            key += change;
        }
        Some(value)
    }

    /// Its value at a time.
    #[inline]
    pub fn at(&self, clock: f64) -> Parts {
        self.segments().iter().fold(self.base, |value, segment| {
            let share = segment.share(clock);
            std::array::from_fn(|i| value[i] + segment.change[i] * share)
        })
    }
}

/// The number stands in every component, as it does when a float is used as a vector.
impl From<f64> for Track {
    fn from(value: f64) -> Self {
        Self::constant([value; 5])
    }
}
