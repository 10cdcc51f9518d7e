//! A sound file that has been checked, and random access to its samples.

use crate::decoder::{Decoder, without_panic};
use crate::read::Stream;
use crate::{Result, SoundError, Stereo};
use kinora_base::{Content, Digest, Digester};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;

/// A block is a run of packets that is decoded as one, always from the same state.
const PACKETS_IN_A_BLOCK: usize = 16;
const BLOCKS_KEPT: usize = 8;
const SAMPLES_IN_A_PEAK: usize = 256;
/// This many frames at each end of an MP3 may be broken, as they often are in a file that was cut from a longer one.
const LOOSE_MP3_FRAMES: usize = 2;

/// The lowest and the highest sample of a stretch of sound, in either channel. The range always includes 0.
pub type Peak = [f32; 2];

/// The sounds in memory. Every evaluator of a job opens the same files, and they share one copy of each.
static IN_USE: Mutex<Vec<(Digest, Weak<Checked>)>> = Mutex::new(Vec::new());

/// A sound file. It stays encoded, so it takes about as much memory as it does on disk. Clones share that memory.
#[derive(Clone)]
pub struct Audio(Arc<Checked>);

struct Checked {
    digest: Digest,
    stream: Stream,
    /// The index of each block's first sample, and then the length of the sound.
    block_starts: Vec<i64>,
    peaks: Vec<Peak>,
}

impl Audio {
    /// Reads a WAV, FLAC, MP3 or Ogg file. All of it is decoded once, so that playing it cannot fail.
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        let digest = Digest::of_bytes(&bytes);
        if let Some(audio) = Self::in_use(digest) {
            return Ok(audio);
        }
        let checked = Arc::new(Checked::new(digest, without_panic(|| Stream::read(bytes))?)?);
        let mut in_use = in_use();
        in_use.retain(|(_, audio)| audio.strong_count() > 0);
        in_use.push((digest, Arc::downgrade(&checked)));
        Ok(Self(checked))
    }

    /// The sound whose file has this digest, if it is still in memory.
    fn in_use(digest: Digest) -> Option<Self> {
        in_use().iter().filter(|(known, _)| *known == digest).find_map(|(_, audio)| audio.upgrade()).map(Self)
    }

    /// The samples that each channel of the file has in a second.
    pub fn rate(&self) -> u32 {
        self.0.stream.rate
    }

    /// The number of samples in each channel, without an encoder's delay and padding.
    pub fn length(&self) -> i64 {
        self.0.block_starts.last().copied().unwrap_or(0)
    }

    /// How long the sound lasts.
    pub fn seconds(&self) -> f64 {
        self.length() as f64 / f64::from(self.rate())
    }

    /// Fails if the file has less sound than it claims to, which means that a part was lost.
    pub fn check_complete(&self) -> Result<()> {
        let claimed = self.0.stream.least_length;
        if self.length() as u64 >= claimed {
            return Ok(());
        }
        let (found, claimed) = (self.seconds(), claimed as f64 / f64::from(self.rate()));
        Err(SoundError::Damaged(format!("it holds only {found:.2} of its {claimed:.2} seconds")))
    }

    /// All samples in order, at the file's own rate.
    pub fn samples(&self) -> impl Iterator<Item = Stereo> {
        let mut reader = Reader::new(self.clone());
        (0..self.0.block_starts.len() - 1).flat_map(move |block| reader.decode(block))
    }

    /// The extremes in a range of the file's seconds, which is widened to multiples of 256 samples.
    pub fn peak(&self, seconds: Range<f64>) -> Peak {
        let place = |seconds: f64| seconds * f64::from(self.rate()) / SAMPLES_IN_A_PEAK as f64;
        let end = (place(seconds.end).ceil() as usize).min(self.0.peaks.len());
        self.0.peaks.get(place(seconds.start) as usize..end).unwrap_or_default().iter().copied().fold([0.0; 2], widen)
    }
}

fn in_use() -> MutexGuard<'static, Vec<(Digest, Weak<Checked>)>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn widen([low, high]: Peak, [a, b]: [f32; 2]) -> Peak {
    [low.min(a).min(b), high.max(a).max(b)]
}

impl Content for Audio {
    fn feed(&self, digester: &mut Digester) {
        self.0.digest.feed(digester);
    }
}

impl PartialEq for Audio {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl std::fmt::Debug for Audio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Audio({} samples at {} Hz)", self.length(), self.rate())
    }
}

impl Checked {
    fn new(digest: Digest, stream: Stream) -> Result<Self> {
        let mut decoder = Decoder::new(&stream)?;
        let (mut block_starts, mut peaks, mut samples, mut length) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let peak = |samples: &[Stereo]| samples.iter().copied().fold([0.0; 2], widen);
        for index in 0..stream.packets.len() {
            if index % PACKETS_IN_A_BLOCK == 0 {
                block_starts.push(length);
            }
            let before = samples.len();
            decode_packet(&mut decoder, &stream, index, &mut samples)?;
            length += (samples.len() - before) as i64;
            let (whole, _) = samples.as_chunks::<SAMPLES_IN_A_PEAK>();
            peaks.extend(whole.iter().map(|samples| peak(samples)));
            samples.drain(..whole.len() * SAMPLES_IN_A_PEAK);
        }
        peaks.push(peak(&samples));
        block_starts.push(length);
        if length == 0 && stream.least_length > 0 {
            return Err(SoundError::damaged("it ends before its first sample"));
        }
        Ok(Self { digest, stream, block_starts, peaks })
    }
}

fn decode_packet(decoder: &mut Decoder, stream: &Stream, index: usize, samples: &mut Vec<Stereo>) -> Result<()> {
    let count = stream.packets.len();
    let may_be_broken = count > 2 * LOOSE_MP3_FRAMES && index.min(count - 1 - index) < LOOSE_MP3_FRAMES;
    let outcome = decoder.decode(stream, index, samples);
    if outcome.is_err() && may_be_broken && stream.codec.codec == CODEC_ID_MP3 {
        samples.resize(samples.len() + stream.packets[index].length as usize, [0.0; 2]);
        return Ok(());
    }
    outcome
}

/// Reads any range of a sound's samples, at the file's own rate.
pub(crate) struct Reader {
    audio: Audio,
    decoder: Option<Decoder>,
    /// The blocks that were decoded last, with their numbers.
    blocks: VecDeque<(usize, Vec<Stereo>)>,
}

impl Reader {
    pub fn new(audio: Audio) -> Self {
        Self { decoder: Decoder::new(&audio.0.stream).ok(), audio, blocks: VecDeque::new() }
    }

    /// The samples in a range. It is silent before and after the sound.
    pub fn read(&mut self, range: Range<i64>) -> Vec<Stereo> {
        let audio = self.audio.clone();
        let (starts, mut output) = (&audio.0.block_starts, vec![[0.0; 2]; (range.end - range.start) as usize]);
        let first = starts.partition_point(|&start| start <= range.start).saturating_sub(1);
        for block in (first..starts.len() - 1).take_while(|&block| starts[block] < range.end) {
            let (from, to) = (range.start.max(starts[block]), range.end.min(starts[block + 1]));
            let samples = &self.block(block)[(from - starts[block]) as usize..(to - starts[block]) as usize];
            output[(from - range.start) as usize..][..samples.len()].copy_from_slice(samples);
        }
        output
    }

    fn block(&mut self, block: usize) -> &[Stereo] {
        let place = self.blocks.iter().position(|(kept, _)| *kept == block).unwrap_or_else(|| {
            let samples = self.decode(block);
            self.blocks.truncate(BLOCKS_KEPT - 1);
            self.blocks.push_front((block, samples));
            0
        });
        &self.blocks[place].1
    }

    fn decode(&mut self, block: usize) -> Vec<Stereo> {
        let Checked { stream, block_starts, .. } = &*self.audio.0;
        let (first, mut samples) = (block * PACKETS_IN_A_BLOCK, Vec::new());
        if let Some(decoder) = &mut self.decoder {
            decoder.seek(stream, first);
            for index in first..stream.packets.len().min(first + PACKETS_IN_A_BLOCK) {
                // Every packet was decoded when the file was opened.
                let _ = decode_packet(decoder, stream, index, &mut samples);
            }
        }
        samples.resize((block_starts[block + 1] - block_starts[block]) as usize, [0.0; 2]);
        samples
    }
}
