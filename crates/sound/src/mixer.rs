//! Adds clips up.

use crate::audio::Reader;
use crate::resample::Resampler;
use crate::{Clip, RATE, Stereo};
use kinora_base::{Content, Digest, math};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// Gives any range of the sum of some clips. It keeps only caches, so ranges may be asked for in any order.
pub struct Mixer {
    /// Each clip, with the samples in which it sounds.
    clips: Vec<(Clip, Range<i64>)>,
    /// A filter for each rate other than the mix's.
    resamplers: BTreeMap<u32, Resampler>,
    /// A reader for each file that sounded in the last range.
    readers: HashMap<Digest, Reader>,
    /// The greatest amplitude in all that has been mixed, before clipping.
    peak: f32,
}

impl Mixer {
    /// Makes a mixer of these clips.
    pub fn new(clips: impl IntoIterator<Item = Clip>) -> Self {
        let clips: Vec<_> = clips.into_iter().map(|clip| (clip.clone(), clip.samples())).collect();
        let mut resamplers = BTreeMap::new();
        for rate in clips.iter().map(|(clip, _)| clip.audio.rate()).filter(|&rate| rate != RATE) {
            resamplers.entry(rate).or_insert_with(|| Resampler::new(rate));
        }
        Self { clips, resamplers, readers: HashMap::new(), peak: 0.0 }
    }

    /// Fills `output` with the mix from the sample at `start`. What is past full scale is clipped.
    pub fn mix(&mut self, start: i64, output: &mut [Stereo]) {
        output.fill([0.0; 2]);
        let (end, mut idle) = (start + output.len() as i64, std::mem::take(&mut self.readers));
        for (clip, heard) in &self.clips {
            let range = start.max(heard.start)..end.min(heard.end);
            if range.is_empty() {
                continue;
            }
            let file = clip.audio.digest();
            let open = || idle.remove(&file).unwrap_or_else(|| Reader::new(clip.audio.clone()));
            let (reader, file_start) = (self.readers.entry(file).or_insert_with(open), heard.start - clip.skipped());
            let in_file = range.start - file_start..range.end - file_start;
            let samples = match self.resamplers.get(&clip.audio.rate()) {
                Some(resampler) => resampler.read(reader, in_file),
                None => reader.read(in_file),
            };
            let (sums, envelope) = (&mut output[(range.start - start) as usize..], clip.envelope());
            for ((sum, sample), level) in sums.iter_mut().zip(samples).zip(range.map(envelope)) {
                *sum = [sum[0] + sample[0] * level, sum[1] + sample[1] * level];
            }
        }
        for sample in output.as_flattened_mut() {
            self.peak = self.peak.max(sample.abs());
            *sample = sample.clamp(-1.0, 1.0);
        }
    }

    /// How many decibels past full scale the mix has gone, if that is enough for the clipping to be heard.
    pub fn clipping(&self) -> Option<f64> {
        /// Resampling takes a loud recording this many decibels past full scale, and clipping that is not heard.
        const HARMLESS: f64 = 1.0;
        let excess = 20.0 * math::log10(self.peak.into());
        (excess > HARMLESS).then_some(excess)
    }
}
