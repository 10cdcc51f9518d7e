//! Splits a sound file into packets, which stay encoded until they are played.

mod container;
mod wav;

use crate::{Result, SoundError};
use std::ops::Range;
use symphonia::core::codecs::audio::AudioCodecParameters;

const RATES: Range<u32> = 100..768_001;
const MAX_CHANNELS: usize = 64;
const MAX_SECONDS: u64 = 24 * 60 * 60;
/// The most samples in all channels together, which is 12 hours of stereo at 48 kHz. It bounds the time to check a file.
const MAX_SAMPLES: u64 = 1 << 32;
/// The most packets, which bounds the memory that a file of tiny ones takes.
const MAX_PACKETS: usize = 1 << 24;

/// The encoded sound of a file.
pub struct Stream {
    pub codec: AudioCodecParameters,
    /// The samples that each channel has in a second.
    pub rate: u32,
    pub channels: usize,
    /// The speakers that the channels are for, as the bits of a WAV file's channel mask, or 0 if the file does not say.
    pub speakers: u64,
    pub bytes: Vec<u8>,
    pub packets: Vec<Packet>,
    /// The length in samples that the file claims, less what its format may be out by.
    pub least_length: u64,
}

/// The smallest piece of a stream that can be decoded.
pub struct Packet {
    /// Where it lies in the stream's bytes.
    pub bytes: Range<usize>,
    /// Its length in samples, after trimming.
    pub length: u32,
    /// The samples to drop at its start and at its end, which are the encoder's delay and padding.
    pub trim: [u32; 2],
}

impl Stream {
    /// Finds a file's packets, and refuses it if it is past a limit.
    pub fn read(bytes: Vec<u8>) -> Result<Self> {
        let stream = if wav::is_wav(&bytes) { wav::read(bytes) } else { container::read(&bytes) }?;
        let length: u64 = stream.packets.iter().map(|packet| packet.decoded_length()).sum();
        check_format(stream.rate, stream.channels)?;
        if length > MAX_SECONDS * u64::from(stream.rate) {
            return Err(SoundError::PastLimit("a length of 24 hours at most"));
        }
        if length * stream.channels as u64 > MAX_SAMPLES {
            return Err(SoundError::PastLimit("4,294,967,296 samples at most, in all its channels"));
        }
        Ok(stream)
    }
}

impl Packet {
    fn decoded_length(&self) -> u64 {
        [self.length, self.trim[0], self.trim[1]].map(u64::from).iter().sum()
    }
}

fn check_format(rate: u32, channels: usize) -> Result<()> {
    if !RATES.contains(&rate) {
        return Err(SoundError::PastLimit("100 to 768,000 samples a second"));
    }
    if !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(SoundError::PastLimit("1 to 64 channels"));
    }
    Ok(())
}
