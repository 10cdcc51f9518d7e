//! The caps on sampling that only rendering can tell have been reached.

use kinora_scene::caps;
use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A cap that gave a frame less than its scene asked for. It displays as a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    /// The cap on the clear surfaces that one ray crosses.
    Crossings,
    /// The cap on the total number of photon rays.
    PhotonRays,
    /// The cap on how often reflection, refraction and dispersion split one photon.
    PhotonBranches,
    /// The cap on the photons that one ray leaves in media.
    PhotonSteps,
}

impl Display for Cap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Crossings => {
                write!(out, "a ray crosses over {} clear surfaces, and those beyond are left out", caps::CROSSINGS)
            }
            Self::PhotonRays => {
                write!(out, "the photons need over {} rays, so their spacing is widened", caps::PHOTON_RAYS)
            }
            Self::PhotonBranches => write!(out, "some photons split too often to be followed to their max_trace_level"),
            Self::PhotonSteps => write!(out, "photons in media are capped at {} steps along a ray", caps::PHOTON_STEPS),
        }
    }
}

/// A set of caps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Caps(u8);

impl Caps {
    /// Returns the caps that are in either set.
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Adds the caps of `other`, and returns those that are new.
    pub fn learn(&mut self, other: Self) -> impl Iterator<Item = Cap> + use<> {
        let new = other.0 & !self.0;
        self.0 |= new;
        let all = [Cap::Crossings, Cap::PhotonRays, Cap::PhotonBranches, Cap::PhotonSteps];
        all.into_iter().filter(move |&cap| new >> cap as u8 & 1 == 1)
    }
}

/// The caps that any thread has reached.
#[derive(Default)]
pub(crate) struct CapsReached(AtomicU8);

impl CapsReached {
    #[cold]
    pub fn note(&self, cap: Cap) {
        self.0.fetch_or(1 << cap as u8, Relaxed);
    }

    pub fn get(&self) -> Caps {
        Caps(self.0.load(Relaxed))
    }
}
