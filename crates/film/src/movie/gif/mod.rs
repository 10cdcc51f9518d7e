//! GIF. One palette serves the whole film, and each frame stores only the pixels that change.
//!
//! A frame that the film's palette would spoil gets a palette of its own. Pixels that do not change are not drawn
//! again, so that causes no flicker.

mod histogram;
mod palette;
mod pixels;
mod quantise;
mod timing;

use super::{FinishedFrames, changed};
use crate::still::Raster;
use gif::{DisposalMethod, Frame};
use histogram::{ColourSet, Gamut, sample};
use palette::{Palette, TRANSPARENT};
use pixels::{Pixel, pixels};
use quantise::MAX_ERROR;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// About how many pixels weight the palette of the film, and that of a single frame.
const FILM_SAMPLES: usize = 400_000;
const FRAME_SAMPLES: usize = 20_000;
/// A frame with more root-mean-square error than this, in 8-bit levels, shows grain or bands.
const MAX_RMS_ERROR: f32 = 6.0;
/// The most frames that are held in memory at once.
const MAX_IN_BATCH: usize = 8;

/// The colours of a film's frames, gathered while they are at hand.
#[derive(Default)]
pub struct ColourStatistics {
    present: ColourSet,
    /// The samples of each frame by its index, and its gamut if frames are to be dropped.
    frames: BTreeMap<usize, (Vec<Pixel>, Option<Gamut>)>,
}

impl ColourStatistics {
    /// Adds the last finished frame if its raster is at hand, which spares reading it back.
    pub fn add_latest(&mut self, finished: &FinishedFrames) {
        let index = finished.frames.len() - 1;
        if let Some(raster) = finished.latest.as_ref().filter(|_| !self.frames.contains_key(&index)) {
            self.frames.insert(index, self.measure(finished, index, raster));
        }
    }

    fn add_the_rest(&mut self, finished: &FinishedFrames) -> io::Result<()> {
        let missing = (0..finished.frames.len()).into_par_iter().filter(|index| !self.frames.contains_key(index));
        let measured = missing.map(|index| Ok((index, self.measure(finished, index, &*finished.raster(index)?))));
        let measured = measured.collect::<io::Result<Vec<_>>>()?;
        self.frames.extend(measured);
        Ok(())
    }

    fn measure(&self, finished: &FinishedFrames, index: usize, raster: &Raster) -> (Vec<Pixel>, Option<Gamut>) {
        let pixels = pixels(raster);
        self.present.add(&pixels);
        let samples = sample(&pixels, FILM_SAMPLES / finished.job.frames.len(), index);
        (samples, timing::drops_frames(finished.rate).then(|| Gamut::of(&pixels)))
    }
}

pub fn write(finished: &FinishedFrames, mut statistics: ColourStatistics, file: &mut dyn Write) -> io::Result<()> {
    statistics.add_the_rest(finished)?;
    let (samples, gamuts): (Vec<_>, Vec<_>) = statistics.frames.into_values().unzip();
    let palette = Palette::new(&statistics.present.colours(), &samples.concat());
    let shown =
        timing::schedule(finished.rate, finished.frames.len(), &gamuts.into_iter().flatten().collect::<Vec<_>>());

    let [width, height] = finished.size.map(|side| side as usize);
    let mut encoder =
        gif::Encoder::new(file, width as u16, height as u16, &palette.table()).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    // A pixel cannot be made transparent by drawing over it, so a film with alpha clears the screen after each frame.
    let (clears, mut last, mut screen) = (finished.has_alpha(), None, vec![Pixel::TRANSPARENT; width * height]);
    let mut last_indices: Option<Vec<u8>> = None;
    for batch in shown.chunks(rayon::current_num_threads().min(MAX_IN_BATCH)) {
        let sources = batch.par_iter().map(|&(index, _)| Ok(pixels(&*finished.raster(index)?)));
        let mut sources = sources.collect::<io::Result<Vec<_>>>()?;
        let before = |at: usize| at.checked_sub(1).map(|before| &sources[before]).or(last.as_ref());
        let layers = sources.par_iter().enumerate().map(|(at, source)| match before(at) {
            Some(before) if !clears => Layer::new(&changes(source, before), width, &palette, MAX_RMS_ERROR),
            // Still areas of a cleared screen are drawn again, so the palette changes only to save a colour.
            _ => Layer::new(source, width, &palette, if clears { f32::INFINITY } else { MAX_RMS_ERROR }),
        });
        let mut layers: Vec<_> = layers.collect();
        for (at, layer) in layers.iter_mut().enumerate() {
            if !clears {
                layer.draw(&mut screen, &palette);
            } else if layer.local.is_some() {
                last_indices = None;
            } else {
                if let Some((before, indices)) = before(at).zip(last_indices.as_deref()) {
                    layer.repeat_unchanged(&sources[at], before, indices);
                }
                last_indices = Some(layer.indices.clone());
            }
        }
        let frames = layers.into_par_iter().zip(batch).map(|(layer, &(index, delay))| {
            let is_whole = clears || index == 0;
            let mut frame = Frame {
                delay,
                dispose: if clears { DisposalMethod::Background } else { DisposalMethod::Keep },
                transparent: (clears || index > 0).then_some(TRANSPARENT),
                ..layer.into_frame(width, is_whole)
            };
            frame.make_lzw_pre_encoded();
            frame
        });
        for frame in frames.collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        last = sources.pop();
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// A frame with the pixels that have not changed made transparent.
fn changes(now: &[Pixel], before: &[Pixel]) -> Vec<Pixel> {
    now.iter().zip(before).map(|(&now, &before)| if now == before { Pixel::TRANSPARENT } else { now }).collect()
}

/// What one frame draws over the screen.
struct Layer {
    indices: Vec<u8>,
    /// The frame's own palette, if the film's does not serve.
    local: Option<Palette>,
}

impl Layer {
    fn new(pixels: &[Pixel], width: usize, global: &Palette, most_rms_error: f32) -> Self {
        /// A local palette costs bytes and steadiness, so it must cut the error to this share.
        const WORTHWHILE: f32 = 0.7;
        let shared = global.map(pixels, width);
        let (loses_colour, is_coarse) = (shared.worst_error > MAX_ERROR, shared.rms_error > most_rms_error);
        if loses_colour || is_coarse {
            let drawn: Vec<_> = pixels.iter().copied().filter(|&pixel| pixel != Pixel::TRANSPARENT).collect();
            let present = ColourSet::default();
            present.add(&drawn);
            let local = Palette::new(&present.colours(), &sample(&drawn, FRAME_SAMPLES, 0));
            let own = local.map(pixels, width);
            if loses_colour && own.worst_error < WORTHWHILE * shared.worst_error
                || is_coarse && own.rms_error < WORTHWHILE * shared.rms_error
            {
                return Self { indices: own.indices, local: Some(local) };
            }
        }
        Self { indices: shared.indices, local: None }
    }

    /// Updates the screen, and makes transparent the pixels that it shows already.
    fn draw(&mut self, screen: &mut [Pixel], global: &Palette) {
        let entries = &self.local.as_ref().unwrap_or(global).entries;
        for (index, shown) in self.indices.iter_mut().zip(screen).filter(|(index, _)| **index != TRANSPARENT) {
            let colour = entries[usize::from(*index)];
            if std::mem::replace(shown, colour) == colour {
                *index = TRANSPARENT;
            }
        }
    }

    /// Gives the pixels that have not changed the indices that they had, so that their dither stands still.
    fn repeat_unchanged(&mut self, now: &[Pixel], before: &[Pixel], last_indices: &[u8]) {
        let pairs = self.indices.iter_mut().zip(last_indices).zip(now.iter().zip(before));
        pairs.filter(|(_, (now, before))| now == before).for_each(|((index, last), _)| *index = *last);
    }

    /// Unless the frame is to be whole, it is cropped to the pixels that it draws.
    fn into_frame(self, width: usize, is_whole: bool) -> Frame<'static> {
        let [columns, rows] = match is_whole {
            true => [0..width, 0..self.indices.len() / width],
            false => changed(&self.indices, &vec![TRANSPARENT; self.indices.len()], width),
        };
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: rows.flat_map(|y| &self.indices[y * width..][columns.clone()]).copied().collect(),
            palette: self.local.as_ref().map(Palette::table),
            ..Frame::default()
        }
    }
}
