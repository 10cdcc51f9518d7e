//! The packets of FLAC, MP3 and Ogg files, as Symphonia finds them.

use super::{MAX_PACKETS, Packet, Stream};
use crate::{Result, SoundError};
use std::io::{Cursor, ErrorKind};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known as codec;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

/// The samples by which encoders of MP3 and Vorbis miscount a length. It is three frames of MP3.
const LOSSY_TOLERANCE: u64 = 3 * 1152;

pub fn read(bytes: &[u8]) -> Result<Stream> {
    let mut reader = open(without_tags(bytes))?;
    let track = reader.default_track(TrackType::Audio).ok_or(SoundError::UnknownFormat)?;
    let (id, mut stated_length, mut first_time) = (track.id, track.num_frames.unwrap_or(0), None);
    let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(SoundError::UnknownFormat)?.clone();
    let tolerance = match codec.codec {
        codec::CODEC_ID_FLAC => 0,
        codec::CODEC_ID_MP3 | codec::CODEC_ID_VORBIS => LOSSY_TOLERANCE,
        codec::CODEC_ID_OPUS => return Err(SoundError::Unsupported("Opus".into())),
        _ => return Err(SoundError::UnknownFormat),
    };
    let (mut bytes, mut packets) = (Vec::with_capacity(bytes.len()), Vec::new());
    while let Some(packet) = reader.next_packet().map_err(damage)? {
        if packets.len() == MAX_PACKETS {
            return Err(SoundError::PastLimit("16,777,216 packets at most"));
        }
        if packet.track_id == id {
            let [length, start, end] = [packet.dur, packet.trim_start, packet.trim_end].map(|time| time.get() as u32);
            packets.push(Packet { bytes: bytes.len()..bytes.len() + packet.data.len(), length, trim: [start, end] });
            bytes.extend_from_slice(&packet.data);
            // Damaged packets are passed over, which shows in the times of those that follow.
            let time = packet.pts.get().saturating_add(start.into());
            stated_length = stated_length.max(time.abs_diff(*first_time.get_or_insert(time)));
        }
    }
    if codec.codec == codec::CODEC_ID_MP3 {
        restore_joined_files(&mut packets);
    }
    let speakers = if let Some(Channels::Positioned(speakers)) = &codec.channels { speakers.bits() } else { 0 };
    let (rate, channels) = (codec.sample_rate.unwrap_or(0), codec.channels.as_ref().map_or(0, Channels::count));
    Ok(Stream {
        codec,
        rate,
        channels,
        speakers,
        bytes,
        packets,
        least_length: stated_length.saturating_sub(tolerance),
    })
}

fn open(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>> {
    let is_mp3 = !matches!(bytes.first_chunk(), Some(b"fLaC" | b"OggS"));
    // Other formats have bytes that pass for a frame of MP3, so one frame somewhere is not enough.
    if is_mp3 && !starts_with_frame(bytes) && !has_run_of_frames(bytes) {
        return Err(SoundError::UnknownFormat);
    }
    // If Symphonia can seek in an MP3 that states no length, it guesses one and cuts the sound there.
    let source: Box<dyn MediaSource> =
        if is_mp3 { Box::new(ReadOnlySource::new(bytes)) } else { Box::new(Cursor::new(bytes)) };
    probe(source).map_err(|error| if is_mp3 { SoundError::UnknownFormat } else { damage(error) })
}

fn probe<'a>(source: Box<dyn MediaSource + 'a>) -> std::result::Result<Box<dyn FormatReader + 'a>, Error> {
    let source = MediaSourceStream::new(source, Default::default());
    symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default())
}

/// Whether the first bits after any zeros are MPEG's synchronisation word, with the mark of Layer III.
fn starts_with_frame(bytes: &[u8]) -> bool {
    let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
    matches!(bytes[zeros..], [0xff, second, ..] if second & 0xe6 == 0xe2)
}

/// Whether frames of MP3 fill most of the start, as they do in a broadcast that was recorded from the middle of one.
fn has_run_of_frames(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1 << 16)];
    let Ok(mut reader) = probe(Box::new(ReadOnlySource::new(start))) else { return false };
    let filled: usize = std::iter::from_fn(|| Some(reader.next_packet().ok()??.data.len())).sum();
    filled > start.len() * 9 / 10
}

fn damage(error: Error) -> SoundError {
    match error {
        Error::ResetRequired => SoundError::Unsupported("several Ogg streams in a row".into()),
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => SoundError::damaged("it is cut short"),
        error => SoundError::damaged(error),
    }
}

/// Leaves out ID3 and APE tags, whose pictures would be taken for frames of sound.
fn without_tags(mut bytes: &[u8]) -> &[u8] {
    const ID3_V1_LENGTH: usize = 128;
    const APE_FOOTER_LENGTH: usize = 32;
    while let [b'I', b'D', b'3', _, _, flags, a, b, c, d, rest @ ..] = bytes {
        let length = [a, b, c, d].iter().fold(0, |length, &digit| length << 7 | usize::from(digit & 0x7f));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        bytes = rest.get(length + footer..).unwrap_or_default();
    }
    if let Some((sound, [b'T', b'A', b'G', ..])) = bytes.split_last_chunk::<ID3_V1_LENGTH>() {
        bytes = sound;
    }
    if let Some(footer) = bytes.last_chunk::<APE_FOOTER_LENGTH>().filter(|footer| footer.starts_with(b"APETAGEX")) {
        let length = u32::from_le_bytes([footer[12], footer[13], footer[14], footer[15]]) as usize;
        let header = if footer[23] & 0x80 == 0 { 0 } else { APE_FOOTER_LENGTH };
        bytes = &bytes[..bytes.len().saturating_sub(length).saturating_sub(header)];
    }
    bytes
}

/// MP3 files that were joined end to end state the length of the first, and all the rest has been marked as padding.
fn restore_joined_files(packets: &mut [Packet]) {
    if packets.iter().map(|packet| u64::from(packet.trim[1])).sum::<u64>() > LOSSY_TOLERANCE {
        let frame_length = packets[0].decoded_length() as u32;
        for packet in packets {
            (packet.length, packet.trim[1]) = (frame_length.saturating_sub(packet.trim[0]), 0);
        }
    }
}
