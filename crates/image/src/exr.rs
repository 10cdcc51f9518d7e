//! OpenEXR: RGB, luminance with or without chroma, or one named channel, from any layer.

use crate::decoded::Canvas;
use crate::{Decoded, ImageError, Result, Samples, check_size, cut_short};
use exr::meta::attribute::{ChannelDescription, ChannelList, Compression, SampleType};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{IntegerBounds, Vec2, f16};
use kinora_base::Rgb;
use std::io::Cursor;

/// The shares of red, green and blue in luminance, by Rec. 709.
const LUMINANCE: Rgb = Rgb::new(0.2126, 0.7152, 0.0722);

/// The channels of one part of the file that make up its picture.
struct Selection {
    part: usize,
    /// Indices into the part's channels: the colours, then alpha if there is any.
    channels: Vec<usize>,
    /// Whether the colours are Y, RY and BY.
    has_chroma: bool,
}

pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    let mut after_headers = bytes;
    let meta = MetaData::read_from_buffered(&mut after_headers, false).map_err(ImageError::malformed)?;
    let selection = select(&meta.headers).ok_or_else(|| ImageError::malformed("it has no flat picture"))?;
    let header = &meta.headers[selection.part];
    let Vec2(width, height) = header.layer_size;
    check_size(width, height, most)?;
    let mut planes = Planes::new(header, &selection.channels)?;
    if header.channels.list.iter().all(|channel| channel.sampling == Vec2(1, 1)) {
        planes.read_blocks(bytes, selection.part).map_err(ImageError::malformed)?;
    } else if meta.headers.len() == 1 && header.blocks == BlockDescription::ScanLines {
        planes.read_subsampled_blocks(bytes, after_headers)?;
    } else {
        return Err(ImageError::malformed("it has subsampled channels in tiles or in several parts"));
    }
    let mut floats = planes.interleaved();
    let channels = selection.channels.len();
    if selection.has_chroma {
        floats.chunks_mut(channels).for_each(chroma_to_rgb);
    }
    let (display, corner) = (header.shared_attributes.display_window, header.own_attributes.layer_position);
    let origin = [(corner.0, display.position.0), (corner.1, display.position.1)];
    let canvas = Canvas { size: [display.size.0, display.size.1], origin: origin.map(|(a, b)| a as i64 - b as i64) };
    let image = Decoded::new(width, height, channels, Samples::Floats(floats));
    Ok(Decoded { premultiplied: true, canvas: Some(canvas), ..image })
}

/// RY and BY hold (R - Y) / Y and (B - Y) / Y.
fn chroma_to_rgb(pixel: &mut [f32]) {
    let (luminance, red, blue) = (pixel[0], (pixel[1] + 1.0) * pixel[0], (pixel[2] + 1.0) * pixel[0]);
    pixel[..3].copy_from_slice(&[red, (luminance - red * LUMINANCE.x - blue * LUMINANCE.z) / LUMINANCE.y, blue]);
}

/// Prefers colour to grey, and then the unnamed layer, the one that Blender calls Combined, or the first.
fn select(headers: &[Header]) -> Option<Selection> {
    let mut candidates = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let names: Vec<String> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
        for (index, name) in names.iter().enumerate() {
            let (layer, own_name) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
            let find = |wanted: &str| {
                let is_wanted =
                    |name: &String| name.strip_prefix(layer).is_some_and(|n| n.eq_ignore_ascii_case(wanted));
                names.iter().position(is_wanted)
            };
            let all = |wanted: [&str; 3]| wanted.into_iter().map(find).collect::<Option<Vec<_>>>();
            let (rgb, chroma) = (all(["R", "G", "B"]), all(["Y", "RY", "BY"]));
            let has_chroma = rgb.is_none() && chroma.is_some();
            let mut channels = rgb.or(chroma).unwrap_or(vec![index]);
            let is_picture = channels.len() == 3 || own_name == "Y";
            channels.extend(find("A").filter(|&alpha| alpha != channels[0]));
            let rank = (!is_picture, !layer.is_empty(), !layer.contains("Combined"), own_name == "A");
            candidates.push((rank, Selection { part, channels, has_chroma }));
        }
    }
    candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, selection)| selection)
}

/// The selected channels, each at its own resolution.
struct Planes<'a> {
    header: &'a Header,
    /// Each plane has the index of its channel.
    planes: Vec<(usize, Vec<f32>)>,
}

impl<'a> Planes<'a> {
    fn new(header: &'a Header, channels: &[usize]) -> Result<Self> {
        let (Vec2(width, height), list) = (header.layer_size, &header.channels.list);
        let divides = |Vec2(x, y): Vec2<usize>| width.is_multiple_of(x) && height.is_multiple_of(y);
        if !list.iter().all(|channel| channel.sampling.0 <= 2 && channel.sampling.1 <= 2 && divides(channel.sampling)) {
            return Err(ImageError::malformed("its channels are sampled neither at every pixel nor at every second"));
        }
        let plane = |&index: &usize| (index, vec![0.0; list[index].subsampled_pixels(header.layer_size)]);
        Ok(Self { header, planes: channels.iter().map(plane).collect() })
    }

    fn read_blocks(&mut self, file: &[u8], part: usize) -> exr::error::Result<()> {
        let reader = exr::block::read(Cursor::new(file), false)?;
        let meta = reader.meta_data().clone();
        for chunk in reader.filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0))? {
            let block = exr::block::UncompressedBlock::decompress_chunk(chunk?, &meta, false)?;
            self.store(&block.data, block.index.pixel_position, block.index.pixel_size);
        }
        Ok(())
    }

    /// The `exr` crate refuses subsampled files, but its codecs handle their blocks if told the right length.
    fn read_subsampled_blocks(&mut self, file: &[u8], offset_table: &[u8]) -> Result<()> {
        let mut header = self.header.clone();
        let (Vec2(width, height), lines) = (header.layer_size, header.compression.scan_lines_per_block());
        let offsets = offset_table.as_chunks::<8>().0.get(..height.div_ceil(lines)).ok_or_else(cut_short)?;
        for (&offset, top) in offsets.iter().zip((0..height).step_by(lines)) {
            // A block starts with its first line's number and its length.
            let block = file.get(u64::from_le_bytes(offset) as usize..).and_then(<[u8]>::split_first_chunk::<8>);
            let packed = block.and_then(|(&[_, _, _, _, len @ ..], rest)| rest.get(..u32::from_le_bytes(len) as usize));
            let size = Vec2(width, lines.min(height - top));
            let len: usize = self.lines(top, size).map(|(_, channel, _)| line_len(channel, width)).sum();
            header.channels.bytes_per_pixel = len / size.area();
            let bounds = IntegerBounds::new((0, top as i32), size);
            let packed = packed.ok_or_else(cut_short)?.to_vec();
            let data = match header.compression {
                Compression::B44 | Compression::B44A if packed.len() < len => self.unpack_b44(&packed, size)?,
                _ => decompress(&header, packed, bounds)?,
            };
            self.store(&data, Vec2(0, top), size);
        }
        Ok(())
    }

    /// The crate's B44 codec misreads subsampled channels, so it is given each channel as an image of its own.
    fn unpack_b44(&self, mut packed: &[u8], size: Vec2<usize>) -> Result<Vec<u8>> {
        /// A square of 4 x 4 halves takes 3 bytes if its third byte is at least this, and otherwise 14.
        const FLAT: u8 = 13 << 2;
        let (mut header, mut channels) = (self.header.clone(), Vec::new());
        for channel in &self.header.channels.list {
            let size = channel.subsampled_resolution(size);
            let skip_square = |at: usize, _| at + if packed.get(at + 2) >= Some(&FLAT) { 3 } else { 14 };
            let len = match channel.sample_type {
                SampleType::F16 => (0..size.0.div_ceil(4) * size.1.div_ceil(4)).fold(0, skip_square),
                other => size.area() * other.bytes_per_sample(),
            };
            let whole = ChannelDescription { sampling: Vec2(1, 1), ..channel.clone() };
            header.channels = ChannelList::new([whole].into_iter().collect());
            let own = packed.split_off(..len).ok_or_else(cut_short)?.to_vec();
            channels.push(decompress(&header, own, IntegerBounds::from_dimensions(size))?);
        }
        let lines =
            self.lines(0, size).map(|(index, channel, row)| channels[index].chunks(line_len(channel, size.0)).nth(row));
        Ok(lines.collect::<Option<Vec<_>>>().ok_or_else(cut_short)?.concat())
    }

    /// The lines that a block holds, in order: each one's channel index, channel and row in that channel.
    fn lines(
        &self,
        top: usize,
        size: Vec2<usize>,
    ) -> impl Iterator<Item = (usize, &'a ChannelDescription, usize)> + use<'a> {
        let list = &self.header.channels.list;
        (top..top + size.1).flat_map(move |y| {
            let present = list.iter().enumerate().filter(move |(_, channel)| y.is_multiple_of(channel.sampling.1));
            present.map(move |(index, channel)| (index, channel, y / channel.sampling.1))
        })
    }

    fn store(&mut self, mut block: &[u8], corner: Vec2<usize>, size: Vec2<usize>) {
        for (index, channel, row) in self.lines(corner.1, size) {
            let Some(line) = block.split_off(..line_len(channel, size.0)) else { return };
            let Some((_, plane)) = self.planes.iter_mut().find(|(selected, _)| *selected == index) else { continue };
            let start = (row * self.header.layer_size.0 + corner.0) / channel.sampling.0;
            for (value, bytes) in plane.iter_mut().skip(start).zip(line.chunks(channel.sample_type.bytes_per_sample()))
            {
                let word = || [bytes[0], bytes[1], bytes[2], bytes[3]];
                *value = match channel.sample_type {
                    SampleType::F16 => f16::from_ne_bytes([bytes[0], bytes[1]]).to_f32(),
                    SampleType::F32 => f32::from_ne_bytes(word()),
                    SampleType::U32 => u32::from_ne_bytes(word()) as f32,
                };
            }
        }
    }

    /// Joins the planes pixel by pixel. A subsampled plane is interpolated linearly.
    fn interleaved(&self) -> Vec<f32> {
        let Vec2(width, height) = self.header.layer_size;
        let mut floats = vec![0.0; width * height * self.planes.len()];
        for (place, (index, plane)) in self.planes.iter().enumerate() {
            let Vec2(across, down) = self.header.channels.list[*index].sampling;
            let sample =
                |x: usize, y: usize| plane[y.min(height - 1) / down * (width / across) + x.min(width - 1) / across];
            let blend = |a: f32, b: f32, offset: usize, step: usize| a + (b - a) * offset as f32 / step as f32;
            for (at, value) in floats.iter_mut().skip(place).step_by(self.planes.len()).enumerate() {
                *value = if across * down == 1 {
                    plane[at]
                } else {
                    let (x, y) = (at % width, at / width);
                    let row = |y: usize| blend(sample(x, y), sample(x + across, y), x % across, across);
                    blend(row(y), row(y + down), y % down, down)
                };
            }
        }
        floats
    }
}

fn decompress(header: &Header, packed: Vec<u8>, bounds: IntegerBounds) -> Result<Vec<u8>> {
    header.compression.decompress_image_section_from_le(header, packed, bounds, false).map_err(ImageError::malformed)
}

/// The bytes that a channel takes for `width` pixels of one line.
fn line_len(channel: &ChannelDescription, width: usize) -> usize {
    width / channel.sampling.0 * channel.sample_type.bytes_per_sample()
}
