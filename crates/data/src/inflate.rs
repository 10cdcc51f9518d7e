//! Reads a deflated stream at any place.
//!
//! The decoder's state is saved at intervals on the first way through, so that going back costs one interval.

use crate::source::{Part, Source, cut_short};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush};
use std::collections::VecDeque;
use std::io;
use std::sync::{Mutex, PoisonError};

/// The stream is inflated in blocks of so many bytes.
const BLOCK: u64 = 1 << 20;
/// The blocks that are kept hold the two steps of a million points between which several frames are blended.
const KEPT_BLOCKS: usize = 64;
/// The most saved states of the decoder for one stream. Each takes about 43 kB.
const MAX_CHECKPOINTS: u64 = 1024;
const INPUT_BYTES: usize = 1 << 16;

pub(crate) struct Inflated {
    deflated: Part,
    size: u64,
    /// The number of blocks from one checkpoint to the next.
    interval: u64,
    progress: Mutex<Progress>,
}

struct Progress {
    latest: Decoder,
    checkpoints: Vec<Decoder>,
    /// The blocks with their numbers, the last used first.
    kept: VecDeque<(u64, Vec<u8>)>,
}

#[derive(Clone)]
struct Decoder {
    state: Box<InflateState>,
    consumed: u64,
    next_block: u64,
}

impl Inflated {
    /// `size` is what the stream is said to inflate to.
    pub fn new(deflated: Part, size: u64) -> Self {
        let latest = Decoder { state: InflateState::new_boxed(DataFormat::Raw), consumed: 0, next_block: 0 };
        let progress = Progress { checkpoints: vec![latest.clone()], latest, kept: VecDeque::new() };
        Self { deflated, size, interval: size / BLOCK / MAX_CHECKPOINTS + 1, progress: Mutex::new(progress) }
    }

    fn inflate_next(&self, decoder: &mut Decoder) -> io::Result<Vec<u8>> {
        let mut block = vec![0; (self.size - decoder.next_block * BLOCK).min(BLOCK) as usize];
        let (mut buffer, mut filled) = (vec![0; INPUT_BYTES], 0);
        while filled < block.len() {
            let input = &mut buffer[..(self.deflated.size - decoder.consumed).min(INPUT_BYTES as u64) as usize];
            self.deflated.read_at(decoder.consumed, input)?;
            let result = inflate(&mut decoder.state, input, &mut block[filled..], MZFlush::None);
            if result.status == Err(MZError::Data) {
                return Err(io::Error::other("its compressed bytes are damaged"));
            } else if result.bytes_consumed + result.bytes_written == 0 {
                return Err(cut_short());
            }
            decoder.consumed += result.bytes_consumed as u64;
            filled += result.bytes_written;
        }
        decoder.next_block += 1;
        Ok(block)
    }

    fn inflate_block(&self, progress: &mut Progress, number: u64) -> io::Result<Vec<u8>> {
        let Progress { latest, checkpoints, .. } = progress;
        let checkpoint = &checkpoints[((number / self.interval) as usize).min(checkpoints.len() - 1)];
        let is_on_the_way = (checkpoint.next_block..=number).contains(&latest.next_block);
        let mut decoder = if is_on_the_way { &*latest } else { checkpoint }.clone();
        loop {
            let block = self.inflate_next(&mut decoder)?;
            if decoder.next_block == checkpoints.len() as u64 * self.interval {
                checkpoints.push(decoder.clone());
            }
            if decoder.next_block > number {
                *latest = decoder;
                return Ok(block);
            }
        }
    }
}

impl Source for Inflated {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut into: &mut [u8]) -> io::Result<()> {
        if into.len() as u64 > self.size.saturating_sub(offset) {
            return Err(cut_short());
        }
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        while !into.is_empty() {
            let (number, start) = (offset / BLOCK, (offset % BLOCK) as usize);
            let place = progress.kept.iter().position(|(kept, _)| *kept == number);
            let block = match place.and_then(|place| progress.kept.remove(place)) {
                Some((_, block)) => block,
                None => self.inflate_block(&mut progress, number)?,
            };
            let (now, later) = into.split_at_mut(into.len().min(block.len() - start));
            now.copy_from_slice(&block[start..start + now.len()]);
            (offset, into) = (offset + now.len() as u64, later);
            progress.kept.push_front((number, block));
            progress.kept.truncate(KEPT_BLOCKS);
        }
        Ok(())
    }
}
