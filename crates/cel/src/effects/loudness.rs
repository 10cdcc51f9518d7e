//! How loud a sound is from moment to moment.

use kinora_base::{Content, math};
use std::f64::consts::TAU;

pub(super) const BANDS: &[&str] = &["all", "bass", "middle", "treble"];
/// The frequencies in hertz between the three bands.
const CROSSOVERS: [f64; 2] = [250.0, 2500.0];
const STEPS_A_SECOND: u64 = 100;

/// For each step and each band, the root mean square as a share of that band's greatest.
#[derive(Debug, Content)]
pub struct Loudness(Vec<[f32; 4]>);

impl Loudness {
    /// Measures one channel with `rate` samples a second.
    pub fn new(samples: impl IntoIterator<Item = f32>, rate: u32) -> Self {
        let rate = u64::from(rate).max(STEPS_A_SECOND);
        let pulls = CROSSOVERS.map(|hertz| 1.0 - math::exp(-TAU * hertz / rate as f64));
        let (mut steps, mut lows) = (Vec::<[f32; 4]>::new(), [[0.0; 2]; 2]);
        for (index, sample) in samples.into_iter().enumerate() {
            let sample = if sample.is_finite() { f64::from(sample).clamp(-1e12, 1e12) } else { 0.0 };
            for ([once, twice], pull) in lows.iter_mut().zip(pulls) {
                *once += (sample - *once) * pull;
                *twice += (*once - *twice) * pull;
            }
            let [bass, middle] = lows.map(|[_, twice]| twice);
            let step = (index as u64 * STEPS_A_SECOND / rate) as usize;
            steps.resize(step + 1, [0.0; 4]);
            for (energy, band) in steps[step].iter_mut().zip([sample, bass, middle - bass, sample - middle]) {
                *energy += (band * band) as f32;
            }
        }
        let peaks = [0, 1, 2, 3].map(|band| steps.iter().map(|step| step[band]).fold(f32::MIN_POSITIVE, f32::max));
        Self(steps.into_iter().map(|step| [0, 1, 2, 3].map(|band| (step[band] / peaks[band]).sqrt())).collect())
    }

    /// The loudness, from 0 to 1. It rises at once, and takes `smoothing` seconds to fall from 1 to 0.
    pub(super) fn at(&self, band: usize, seconds: f64, smoothing: f64) -> f64 {
        let [now, fall] = [seconds, smoothing].map(|seconds| seconds * STEPS_A_SECOND as f64);
        let recent =
            ((now - fall) as usize..(now + 1.0) as usize).map_while(|step| Some((step, self.0.get(step)?[band])));
        recent.map(|(step, level)| f64::from(level) - (now.floor() - step as f64) / fall.max(1.0)).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_band_hears_its_own_tone_and_dies_away() {
        let tone =
            |index: i32| math::sin(TAU * f64::from(index) / 16e3 * if index < 16_000 { 100.0 } else { 6e3 }) as f32;
        let loudness = Loudness::new((0..32_000).map(tone), 16_000);
        let heard = |seconds| [0, 1, 3].map(|band| (loudness.at(band, seconds, 0.0) * 2.0).round() / 2.0);
        assert_eq!([heard(0.5), heard(1.5), heard(2.5)], [[1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0; 3]]);
        assert!((loudness.at(0, 2.25, 0.5) - 0.5).abs() < 0.05);
    }
}
