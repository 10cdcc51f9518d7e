//! The chunks of WAV, RF64 and BW64 files.
//!
//! Symphonia decodes the samples. Its own reader of chunks knows no RF64, and refuses the wrong lengths that programs
//! write when they record to a pipe.

use super::{Packet, Stream, check_format};
use crate::{Result, SoundError};
use std::ops::Range;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecParameters, well_known as codec};

// These are values of the format tag.
const PCM: u64 = 1;
const MICROSOFT_ADPCM: u64 = 2;
const FLOAT: u64 = 3;
const A_LAW: u64 = 6;
const MU_LAW: u64 = 7;
const IMA_ADPCM: u64 = 0x11;
const MP3: u64 = 0x55;
const EXTENSIBLE: u64 = 0xfffe;

/// A program that cannot go back to write the data's length puts 0 there, or a number from here up to 2^32.
const UNKNOWN_LENGTHS_FROM: u64 = 0x7ff0_0000;
const SAMPLES_IN_A_PACKET: usize = 2048;

pub fn is_wav(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"RIFF" | b"RF64" | b"BW64")) && bytes.get(8..12) == Some(b"WAVE")
}

pub fn read(bytes: Vec<u8>) -> Result<Stream> {
    let chunks = Chunks::find(&bytes);
    let format = chunks.format.ok_or_else(|| SoundError::damaged("it has no format chunk"))?;
    let data = chunks.data.ok_or_else(|| SoundError::damaged("it has no data chunk"))?;
    let field = |at, len| number(format, at, len).ok_or_else(|| SoundError::damaged("its format chunk is too short"));
    let (channels, rate, bits) = (field(2, 2)? as usize, field(4, 4)? as u32, field(14, 2)? as usize);
    let (stated_block, tag) = (field(12, 2)? as usize, field(0, 2)?);
    let (tag, speakers) = if tag == EXTENSIBLE { (field(24, 2)?, field(20, 4)?) } else { (tag, 0) };
    check_format(rate, channels)?;
    // Samples of 12 or 20 bits fill the top of whole bytes, and those of 24 bits may lie in four.
    let width = if bits == 24 && stated_block == 4 * channels { 4 } else { bits.div_ceil(8) };
    let id = match (tag, width) {
        (PCM, 1) => codec::CODEC_ID_PCM_U8,
        (PCM, 2) => codec::CODEC_ID_PCM_S16LE,
        (PCM, 3) => codec::CODEC_ID_PCM_S24LE,
        (PCM, 4) => codec::CODEC_ID_PCM_S32LE,
        (FLOAT, 4) => codec::CODEC_ID_PCM_F32LE,
        (FLOAT, 8) => codec::CODEC_ID_PCM_F64LE,
        (A_LAW, 1) => codec::CODEC_ID_PCM_ALAW,
        (MU_LAW, 1) => codec::CODEC_ID_PCM_MULAW,
        (MICROSOFT_ADPCM, _) if bits == 4 => codec::CODEC_ID_ADPCM_MS,
        (IMA_ADPCM, _) if bits == 4 => codec::CODEC_ID_ADPCM_IMA_WAV,
        (MP3, _) => return super::container::read(&bytes[data]),
        _ => return Err(SoundError::Unsupported(format!("{bits}-bit samples in WAV format {tag:#x}"))),
    };
    let is_adpcm = matches!(tag, MICROSOFT_ADPCM | IMA_ADPCM);
    let (block_bytes, block_length) = match is_adpcm {
        true => (stated_block, adpcm_block_length(tag, stated_block, channels)?),
        false => (width * channels, 1),
    };
    let blocks_in_a_packet = SAMPLES_IN_A_PACKET.div_ceil(block_length);
    let blocks = data.len() / block_bytes;
    let packet = |first: usize| {
        let (start, count) = (data.start + first * block_bytes, blocks_in_a_packet.min(blocks - first));
        Packet { bytes: start..start + count * block_bytes, length: (count * block_length) as u32, trim: [0; 2] }
    };
    let packets = (0..blocks).step_by(blocks_in_a_packet).map(packet).collect();
    let mut codec = AudioCodecParameters::new();
    codec
        .for_codec(id)
        .with_sample_rate(rate)
        .with_channels(Channels::Discrete(channels as u16))
        .with_frames_per_block(block_length as u64)
        .with_max_frames_per_packet((blocks_in_a_packet * block_length) as u64);
    // Some programs count the header into the data's length.
    let least_length = (chunks.stated_length.saturating_sub(data.start as u64) / block_bytes as u64)
        .saturating_mul(block_length as u64);
    Ok(Stream { codec, rate, channels, speakers, bytes, packets, least_length })
}

/// The samples in a block of ADPCM. Each channel has a header with the first one or two, and then 4 bits for each.
fn adpcm_block_length(tag: u64, block_bytes: usize, channels: usize) -> Result<usize> {
    let (header_bytes, header_samples) = if tag == MICROSOFT_ADPCM { (7, 2) } else { (4, 1) };
    let body = block_bytes.checked_sub(header_bytes * channels);
    Ok(body.ok_or_else(|| SoundError::damaged("its blocks are too short"))? * 2 / channels + header_samples)
}

#[derive(Default)]
struct Chunks<'a> {
    format: Option<&'a [u8]>,
    /// As much of the data as the file has.
    data: Option<Range<usize>>,
    /// The bytes of data that the file claims to have, or 0 if it does not know.
    stated_length: u64,
}

impl<'a> Chunks<'a> {
    fn find(bytes: &'a [u8]) -> Self {
        let (mut chunks, mut at, mut long_length) = (Self::default(), 12, None);
        let starts_chunk = |at: usize| {
            let name = bytes.get(at..at + 4).filter(|name| name.iter().all(|byte| (b' '..=b'~').contains(byte)));
            name.is_some() && number(bytes, at + 4, 4).is_some_and(|length| length <= (bytes.len() - at) as u64)
        };
        while let Some(mut length) = number(bytes, at + 4, 4) {
            let (name, start) = (&bytes[at..at + 4], at + 8);
            let rest = (bytes.len() - start) as u64;
            let is_data = name == b"data" && chunks.data.is_none();
            if is_data {
                length = long_length.filter(|_| length == u64::from(u32::MAX)).unwrap_or(length);
                let is_too_long = length >= UNKNOWN_LENGTHS_FROM && (length > rest || length == u64::from(u32::MAX));
                let is_unknown = is_too_long || (length == 0 && !starts_chunk(start));
                (length, chunks.stated_length) = if is_unknown { (rest, 0) } else { (length, length) };
            }
            let body = start..start + length.min(rest) as usize;
            match name {
                b"fmt " => chunks.format = chunks.format.or(Some(&bytes[body.clone()])),
                b"ds64" => long_length = number(&bytes[body.clone()], 8, 8),
                _ if is_data => chunks.data = Some(body.clone()),
                _ => {}
            }
            // A chunk of odd length is followed by a zero, which some programs leave out.
            let is_padded = length % 2 == 1 && (bytes.get(body.end) == Some(&0) || starts_chunk(body.end + 1));
            at = body.end + usize::from(is_padded);
        }
        chunks
    }
}

/// The little-endian number in `len` bytes.
fn number(bytes: &[u8], at: usize, len: usize) -> Option<u64> {
    Some(bytes.get(at..at + len)?.iter().rfold(0, |number, &digit| number << 8 | u64::from(digit)))
}
