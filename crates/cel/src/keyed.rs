//! Numbers that can be asked for their value at any time.

use kinora_base::{Content, Digester};
use kinora_motion::Timing;
use std::sync::Arc;

/// A float (repeated five times), a vector (padded with 0), or red, green, blue, filter and transmit.
pub type Numbers = [f64; 5];

#[derive(Clone, Debug, Content)]
pub enum Keyed {
    Fixed(Numbers),
    Track(Arc<[Key]>),
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub clock: f64,
    pub value: Numbers,
    /// Of the way here from the key before.
    pub timing: Timing,
}

impl Content for Key {
    fn feed(&self, digester: &mut Digester) {
        // A timing is known by what it does.
        let shares = [0.137, 0.5, 0.811, 1.0].map(|clock| self.timing.share(clock, 0.0, 1.0));
        (self.clock, self.value, shares).feed(digester);
    }
}

impl From<f64> for Keyed {
    fn from(value: f64) -> Self {
        Self::Fixed([value; 5])
    }
}

impl Keyed {
    pub fn at(&self, clock: f64) -> Numbers {
        let keys = match self {
            Self::Fixed(value) => return *value,
            Self::Track(keys) => keys,
        };
        let mut value = keys.first().map_or([0.0; 5], |key| key.value);
        for [from, to] in keys.array_windows() {
            let share = to.timing.share(clock, from.clock, to.clock);
            value = std::array::from_fn(|i| value[i] + (to.value[i] - from.value[i]) * share);
        }
        value
    }

    pub fn moves(&self) -> bool {
        matches!(self, Self::Track(_))
    }
}
