//! Filters on the spectrum of a control net.
//!
//! A closed direction is taken apart into whole waves. An open one is taken apart into the straight line between its
//! ends and half waves of sine, so that its edges meet no jump to ring at.

use crate::net::map_lines;
use crate::{Axis, Net, SurfaceError};
use kinora_base::{DVec2, DVec3};
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftPlannerScalar};
use std::sync::Arc;

/// The gain of a low-pass filter: a half at `cutoff`, easing from 1 at two thirds of it to 0 at four thirds.
pub fn low_pass(cutoff: f64, frequency: f64) -> f64 {
    if frequency == 0.0 {
        return f64::from(cutoff >= 0.0);
    }
    let passed = (2.0 - 1.5 * frequency / cutoff.max(0.0)).clamp(0.0, 1.0);
    passed * passed * (3.0 - 2.0 * passed)
}

/// A Hartley or sine transform, scaled to be its own inverse.
struct Transform {
    closed: bool,
    fft: Arc<dyn Fft<f64>>,
    buffer: Vec<Complex<f64>>,
}

impl Transform {
    fn new(axis: &Axis) -> Self {
        let length = if axis.is_closed() { axis.count() } else { 2 * (axis.count() - 1) };
        // The scalar planner's rounding does not depend on the CPU.
        let fft = FftPlannerScalar::new().plan_fft_forward(length);
        Self { closed: axis.is_closed(), fft, buffer: vec![Complex::default(); length] }
    }

    fn apply(&mut self, line: &[f64], transformed: &mut [f64], inverse: bool) {
        let (last, length) = (line.len() - 1, self.buffer.len());
        let scale = 1.0 / (length as f64).sqrt();
        if self.closed {
            self.buffer.iter_mut().zip(line).for_each(|(slot, &value)| *slot = value.into());
            self.fft.process(&mut self.buffer);
            transformed.iter_mut().zip(&self.buffer).for_each(|(slot, wave)| *slot = (wave.re - wave.im) * scale);
            return;
        }
        let ramp = |place: usize| line[0] + (line[last] - line[0]) * place as f64 / last as f64;
        self.buffer.fill(Complex::default());
        for (place, value) in line.iter().enumerate().take(last).skip(1) {
            let value = if inverse { *value } else { value - ramp(place) };
            (self.buffer[place], self.buffer[length - place]) = (value.into(), (-value).into());
        }
        self.fft.process(&mut self.buffer);
        transformed.copy_from_slice(line);
        for (place, slot) in transformed.iter_mut().enumerate().take(last).skip(1) {
            *slot = -self.buffer[place].im * scale + if inverse { ramp(place) } else { 0.0 };
        }
    }
}

fn frequency(axis: &Axis, place: usize) -> f64 {
    if axis.is_closed() { place.min(axis.count() - place) as f64 } else { (place % (axis.count() - 1)) as f64 / 2.0 }
}

impl Net {
    /// The frequencies of the net's waves, in cycles across it in u and in v.
    pub fn frequencies(&self) -> Vec<DVec2> {
        let [u, v] = self.axes();
        let of_wave = |wave: usize| DVec2::new(frequency(u, wave % u.count()), frequency(v, wave / u.count()));
        (0..self.points().len()).map(of_wave).collect()
    }

    /// Scales each wave by its gain, listed as the [frequencies](Self::frequencies) are. Waves are measured from the
    /// mean of the control points, so a filter does not depend on where the surface stands.
    pub fn filtered(&self, gains: &[f64]) -> Result<Self, SurfaceError> {
        let mean = self.points().iter().sum::<DVec3>() / self.points().len() as f64;
        let mut transforms = self.axes().each_ref().map(Transform::new);
        let mut transform = |mut grid: Vec<f64>, inverse| {
            for (axis, transform) in self.axes().iter().zip(&mut transforms) {
                let apply = |line: &[f64], out: &mut [f64]| transform.apply(line, out, inverse);
                grid = map_lines(&grid, self.size()[0], axis.direction(), axis.count(), apply);
            }
            grid
        };
        let [x, y, z] = [0, 1, 2].map(|coordinate| {
            let mut waves = transform(self.points().iter().map(|&point| (point - mean)[coordinate]).collect(), false);
            waves.iter_mut().zip(gains).for_each(|(wave, gain)| *wave *= gain);
            transform(waves, true)
        });
        self.moved(|number, _| mean + DVec3::new(x[number], y[number], z[number]))
    }
}
