//! Turns a stream's packets into stereo samples.

use crate::read::Stream;
use crate::{Result, SoundError, Stereo, downmix};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use symphonia::core::codecs::audio::{AudioDecoder, well_known as codec};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

/// Files of floats may be far past full scale. This bound keeps every sum of samples finite.
const LOUDEST: f32 = 1e12;
/// A frame of MP3 may keep its data in the 511 bytes of sound data before it.
const RESERVOIR_BYTES: usize = 511;
/// The most bytes of a frame of MP3 that are header, checksum and side information, and so not in the reservoir.
const MP3_OVERHEAD_BYTES: usize = 38;

pub struct Decoder {
    codec: Box<dyn AudioDecoder>,
    weights: Vec<Stereo>,
    interleaved: Vec<f32>,
}

impl Decoder {
    pub fn new(stream: &Stream) -> Result<Self> {
        let make = || symphonia::default::get_codecs().make_audio_decoder(&stream.codec, &Default::default());
        let codec = without_panic(|| make().map_err(SoundError::damaged))?;
        Ok(Self { codec, weights: downmix::weights(stream.channels, stream.speakers), interleaved: Vec::new() })
    }

    /// Decodes the packet after the last one, and adds its samples to `output`.
    pub fn decode(&mut self, stream: &Stream, index: usize, output: &mut Vec<Stereo>) -> Result<()> {
        let stored = &stream.packets[index];
        let [length, start, end] = [stored.length, stored.trim[0], stored.trim[1]].map(|n| Duration::new(n.into()));
        let mut packet = Packet::new(0, Timestamp::ZERO, length, &stream.bytes[stored.bytes.clone()]);
        (packet.trim_start, packet.trim_end) = (start, end);
        without_panic(|| {
            let decoded = self.codec.decode(&packet).map_err(SoundError::damaged)?;
            if decoded.num_planes() != stream.channels {
                return Err(SoundError::damaged("its number of channels changes"));
            }
            decoded.copy_to_vec_interleaved(&mut self.interleaved);
            Ok(())
        })?;
        for sample in &mut self.interleaved {
            *sample = if sample.is_finite() { sample.clamp(-LOUDEST, LOUDEST) } else { 0.0 };
        }
        output.extend(self.interleaved.chunks_exact(stream.channels).map(|channels| {
            let shares = channels.iter().zip(&self.weights);
            shares.fold([0.0; 2], |sum, (sample, weight)| [sum[0] + sample * weight[0], sum[1] + sample * weight[1]])
        }));
        Ok(())
    }

    /// Forgets all earlier packets, and gets ready to decode the one at `index`.
    pub fn seek(&mut self, stream: &Stream, index: usize) {
        self.codec.reset();
        for earlier in preroll(stream, index) {
            // The first of these lack what came before them, and all of them are dropped.
            let _ = self.decode(stream, earlier, &mut Vec::new());
        }
    }
}

/// The packets that a fresh decoder has to be given before the one at `index`, to decode it as it would in sequence.
fn preroll(stream: &Stream, index: usize) -> Range<usize> {
    let mut first = index;
    match stream.codec.codec {
        codec::CODEC_ID_VORBIS => first = first.saturating_sub(1),
        codec::CODEC_ID_MP3 => {
            // The filters of MP3 remember two frames, and those need their reservoir.
            first = first.saturating_sub(2);
            let mut reservoir = 0;
            while first > 0 && reservoir < RESERVOIR_BYTES {
                first -= 1;
                reservoir += stream.packets[first].bytes.len().saturating_sub(MP3_OVERHEAD_BYTES).max(1);
            }
        }
        _ => {}
    }
    first..index
}

/// Runs Symphonia on a user's file. It asserts things that damage can make false.
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(SoundError::damaged("its data makes no sense")))
}
