//! Figures that depend on the clock by more than their keys, and so have to be evaluated for each time.

use crate::{DrawError, Figure, Moment};
use kinora_base::{Content, Digest, Digester, Shared};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

/// The versions of a figure at the times for which the scene has been evaluated.
///
/// Drawing it at another time gives [`DrawError::Unevaluated`]. The evaluator answers the requests and draws again.
#[derive(Debug)]
pub struct Varying {
    /// The evaluator's name for the place in the scene that makes the figure.
    pub site: Digest,
    /// The version at the time when the scene came to that place.
    pub present: Shared<Figure>,
    /// The versions, by the bits of the clock and its drift.
    versions: RwLock<BTreeMap<[u64; 2], Shared<Figure>>>,
    /// Stands for the versions in digests, since they are not known yet. No two have the same.
    serial: u64,
}

/// Asks for the version of a [`Varying`] figure at a time.
#[derive(Clone, Debug)]
pub struct Request {
    /// The figure that lacks the version.
    pub figure: Arc<Varying>,
    /// The clock and its [drift](Moment::drift).
    pub time: [f64; 2],
}

impl Varying {
    /// Starts with the version at `time`, which is a clock and its drift.
    pub fn new(site: Digest, present: Shared<Figure>, time: [f64; 2]) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let versions = RwLock::new([(time.map(f64::to_bits), present.clone())].into());
        Self { site, present, versions, serial: SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    pub(crate) fn at(self: &Arc<Self>, moment: &Moment) -> Result<Shared<Figure>, DrawError> {
        let (time, versions) = (moment.scene_time(), self.versions.read().unwrap_or_else(PoisonError::into_inner));
        let request = || DrawError::Unevaluated(vec![Request { figure: self.clone(), time }]);
        versions.get(&time.map(f64::to_bits)).cloned().ok_or_else(request)
    }
}

impl Request {
    /// Gives the figure its version at the time that was asked for.
    pub fn answer(&self, version: Shared<Figure>) {
        let mut versions = self.figure.versions.write().unwrap_or_else(PoisonError::into_inner);
        versions.insert(self.time.map(f64::to_bits), version);
    }
}

impl Content for Varying {
    fn feed(&self, digester: &mut Digester) {
        self.serial.feed(digester);
    }
}
