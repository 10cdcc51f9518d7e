//! Counts of the rays that a render traces, and of the work that they cause.

use kinora_scene::Origin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A thing that [`Stats`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// Rays from the camera, including those of anti-aliasing and focal blur.
    CameraRays,
    /// Rays that a finish reflected.
    ReflectedRays,
    /// Rays that passed through a surface, or that it reflected totally.
    TransmittedRays,
    /// Rays from a point to a light. Each counts once, however many surfaces it passes.
    ShadowRays,
    /// The rays of radiosity, photons and subsurface scattering.
    IndirectRays,
    /// Tests of one ray against one box of a BVH.
    BoxTests,
    /// Tests of one ray against one shape. A whole mesh is one shape.
    ShapeTests,
    /// Evaluations of one octave of noise at one point.
    NoiseCalls,
}

impl Counter {
    /// Every counter with its name, in the order of a report.
    pub const ALL: [(Self, &str); 8] = [
        (Self::CameraRays, "camera rays"),
        (Self::ReflectedRays, "reflected rays"),
        (Self::TransmittedRays, "transmitted rays"),
        (Self::ShadowRays, "shadow rays"),
        (Self::IndirectRays, "indirect rays"),
        (Self::BoxTests, "box tests"),
        (Self::ShapeTests, "shape tests"),
        (Self::NoiseCalls, "noise calls"),
    ];
}

/// The totals of all the frames that were rendered with it in their [`Watch`](crate::Watch).
///
/// The totals are the same on any number of threads. For that, such frames reuse nothing of earlier ones, and the
/// tiles of a frame with radiosity are traced one after another.
#[derive(Debug, Default)]
pub struct Stats {
    totals: [AtomicU64; Counter::ALL.len()],
    /// The greatest number of surfaces on one path in the high half, and the last one's origin in the low half.
    longest_path: AtomicU64,
}

impl Stats {
    /// Returns a counter's total so far.
    pub fn get(&self, counter: Counter) -> u64 {
        self.totals[counter as usize].load(Relaxed)
    }

    /// Returns the most surfaces that a ray and its descendants have met in turn, and the object of the last of them.
    pub fn longest_path(&self) -> (u32, Origin) {
        let packed = self.longest_path.load(Relaxed);
        ((packed >> 32) as u32, Origin(packed as u32))
    }

    pub(crate) fn add_path(&self, surfaces: u32, last: Origin) {
        self.longest_path.fetch_max(u64::from(surfaces) << 32 | u64::from(last.0), Relaxed);
    }

    pub(crate) fn add(&self, counter: Counter, count: u64) {
        self.totals[counter as usize].fetch_add(count, Relaxed);
    }

    /// Counts the tests and noise calls that this thread makes until the result is dropped. The thread must not wait
    /// in rayon meanwhile, since it could then take up other work.
    pub(crate) fn count_thread(&self) -> ThreadCount<'_> {
        kinora_shape::counters::take();
        ThreadCount { stats: self, earlier_noise_calls: kinora_field::noise_evaluations() }
    }
}

/// See [`Stats::count_thread`].
pub(crate) struct ThreadCount<'a> {
    pub stats: &'a Stats,
    earlier_noise_calls: u64,
}

impl Drop for ThreadCount<'_> {
    fn drop(&mut self) {
        let tests = kinora_shape::counters::take();
        self.stats.add(Counter::BoxTests, tests.box_tests);
        self.stats.add(Counter::ShapeTests, tests.shape_tests);
        self.stats.add(Counter::NoiseCalls, kinora_field::noise_evaluations() - self.earlier_noise_calls);
    }
}
