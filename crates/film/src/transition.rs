//! How the pictures of two shots are mixed.
//!
//! A transition mixes the numbers of the finished images, as video editors do. So each side is an ordinary frame, which
//! can be kept and found again like any other.

use crate::{Format, ImageKind};
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use kinora_base::{Content, Digester, Gamma};
use kinora_lang::TransitionKind;
use kinora_render::Picture;
use std::io::{self, Cursor};

const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// One moment of a transition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// The kind of transition.
    pub kind: TransitionKind,
    /// How far the transition has got, from 0 to 1.
    pub progress: f32,
}

impl Content for Blend {
    fn feed(&self, digester: &mut Digester) {
        (self.kind.word(), self.progress).feed(digester);
    }
}

impl Blend {
    /// Whether anything is seen of the outgoing shot, and of the incoming one.
    pub fn shows(&self) -> [bool; 2] {
        let [ends, starts] = if self.kind == TransitionKind::Fade { [0.5; 2] } else { [1.0, 0.0] };
        [self.progress < ends, self.progress > starts]
    }

    /// The shares of the outgoing and the incoming shot in a column of pixels. The rest is black.
    fn weights(&self, column: usize, width: usize) -> [f32; 2] {
        let incoming = match self.kind {
            TransitionKind::Fade => {
                return [1.0 - 2.0 * self.progress, 2.0 * self.progress - 1.0].map(|it| it.max(0.0));
            }
            TransitionKind::Dissolve => self.progress,
            TransitionKind::Wipe => (self.progress * width as f32 - column as f32).clamp(0.0, 1.0),
        };
        [1.0 - incoming, incoming]
    }

    /// Mixes the outgoing and the incoming picture into one that is shown as it is. A missing side is opaque black.
    /// Each pixel has the depth of the side that weighs more in it.
    pub fn mix(&self, [width, height]: [u32; 2], sides: [Option<&Picture>; 2]) -> Picture {
        let (columns, area) = (width as usize, width as usize * height as usize);
        let weights = Vec::from_iter((0..columns).map(|column| self.weights(column, columns)));
        let pixel = |(at, weights): (usize, &[f32; 2])| {
            let mut mixed = BLACK;
            for (side, &weight) in sides.iter().zip(weights) {
                let Some(pixel) = side.and_then(|side| shown(side, at)) else { continue };
                (0..4).for_each(|channel| mixed[channel] += (pixel[channel] - BLACK[channel]) * weight);
            }
            mixed
        };
        let distance = |(at, [outgoing, incoming]): (usize, &[f32; 2])| {
            let depth = sides[usize::from(incoming >= outgoing)].and_then(|side| side.depth.as_ref()?.get(at));
            depth.copied().unwrap_or(f32::INFINITY)
        };
        let places = || weights.iter().cycle().take(area).enumerate();
        let depth = Some(places().map(distance).collect());
        Picture { width, height, pixels: places().map(pixel).collect(), gamma: None, depth }
    }

    /// Mixes the image files of the sides, which have one file in each of the `formats`, for those formats.
    pub(crate) fn mix_files(
        &self,
        size: [u32; 2],
        formats: &[&Format],
        sides: [Option<&[Vec<u8>]>; 2],
    ) -> io::Result<Picture> {
        let [outgoing, incoming] = sides.map(|files| files.map(|files| decode(size, formats, files)).transpose());
        let mixed = self.mix(size, [outgoing?.as_ref(), incoming?.as_ref()]);
        let curve = |format: &&Format| if holds_floats(format) { Gamma::Srgb } else { format.gamma };
        Ok(Picture { gamma: formats.first().map(curve), ..mixed })
    }
}

/// A pixel as a screen is given it.
fn shown(picture: &Picture, at: usize) -> Option<[f32; 4]> {
    let mut pixel = *picture.pixels.get(at)?;
    if let Some(gamma) = picture.gamma {
        pixel[..3].iter_mut().for_each(|value| *value = gamma.convert(Gamma::Srgb, value.clamp(0.0, 1.0)));
    }
    Some(pixel)
}

fn holds_floats(format: &Format) -> bool {
    matches!(format.kind, ImageKind::Exr | ImageKind::Hdr)
}

/// Reads a frame's colour and depth files. Linear floats get the sRGB curve, so that all formats are mixed alike.
fn decode([width, height]: [u32; 2], formats: &[&Format], files: &[Vec<u8>]) -> io::Result<Picture> {
    let mut picture = Picture { width, height, pixels: Vec::new(), gamma: None, depth: None };
    for (format, file) in formats.iter().zip(files) {
        match format.depth_scale {
            Some(_) if format.kind == ImageKind::Exr => picture.depth = Some(distances(file)?),
            Some(scale) => picture.depth = Some(pixels(format, file)?.iter().map(|it| scale / it[0] - scale).collect()),
            None => picture.pixels = pixels(format, file)?,
        }
    }
    Ok(picture)
}

fn pixels(format: &Format, file: &[u8]) -> io::Result<Vec<[f32; 4]>> {
    let image = format.kind.decode(file)?.into_rgba32f();
    let premultiplied = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<f32>| {
        let channel = |value: f32| if holds_floats(format) { Gamma::Srgb.encode(value) } else { value * alpha };
        [channel(red), channel(green), channel(blue), alpha]
    };
    Ok(image.pixels().map(premultiplied).collect())
}

fn distances(file: &[u8]) -> io::Result<Vec<f32>> {
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let image = reader.all_attributes().non_parallel().from_buffered(Cursor::new(file)).map_err(io::Error::other)?;
    match image.layer_data.channel_data.list.into_iter().next().map(|channel| channel.sample_data) {
        Some(FlatSamples::F32(distances)) => Ok(distances),
        _ => Err(io::Error::other("the depth image has no distances")),
    }
}
