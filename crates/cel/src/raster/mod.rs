//! Drawings to pixels.
//!
//! Coverage is summed in whole numbers and colours are mixed without fused arithmetic, so a pixel is the same on every
//! machine, however the picture is shared among threads.

mod blur;
mod coverage;
mod image;
mod shader;

use self::image::Mipmaps;
use crate::{Drawing, FIELD, FillRule, Matte, Outline, Paint, Part, Rect, Shows};
pub(crate) use blur::cell_size;
use coverage::{Cells, Edge};
use glam::{DAffine2, DVec2, Vec4};
use rayon::prelude::*;
use shader::Shader;
use std::ops::Range;

/// Red, green and blue multiplied by alpha, and alpha.
pub type Pixel = [f32; 4];

/// So many rows stay in the processor's cache while all shapes are painted on them.
const BAND: usize = 16;
/// How far, in pixels, straight edges may stray from curves.
pub(crate) const TOLERANCE: f64 = 0.05;
/// The pixels by which a blur may reach past half its width.
const BLUR_SLACK: u32 = 3;

/// The map from the plane to the pixels of a picture, whose rows run downward.
pub fn to_pixels([width, height]: [u32; 2]) -> DAffine2 {
    let (size, scale) = (DVec2::new(width.into(), height.into()), f64::from(height) / FIELD);
    DAffine2::from_cols(DVec2::X * scale, DVec2::NEG_Y * scale, DVec2::new((size.x - size.y) / 2.0, size.y))
}

/// Drawings made ready for a picture of one size.
pub struct Painting {
    width: usize,
    items: Vec<Item>,
}

struct Item {
    columns: Range<usize>,
    rows: Range<usize>,
    opacity: f32,
    body: Body,
}

enum Body {
    Shape { edges: Vec<Edge>, rule: FillRule, shader: Shader },
    Group(Vec<Item>, Option<(Mask, Shows)>),
    Blurred(blur::Blurred),
}

enum Mask {
    Sharp(Vec<Item>),
    /// A share for each pixel of a rectangle, whose `corner` may lie outside the picture.
    Soft {
        shares: Vec<f32>,
        width: usize,
        corner: [isize; 2],
    },
}

/// Part of a picture.
struct Canvas<'a> {
    pixels: &'a mut [Pixel],
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Painting {
    /// Later drawings lie on top.
    pub fn new(drawings: &[&Drawing], size: [u32; 2]) -> Self {
        let horizon = in_pixels(size).grown(f64::from(size[1] / 2 + BLUR_SLACK));
        let view = View { size, to_pixels: to_pixels(size), horizon, halvings: &Mipmaps::default() };
        let items = drawings.par_iter().flat_map_iter(|drawing| view.items(&drawing.parts, 0)).collect();
        Self { width: size[0] as usize, items }
    }

    /// Paints over a whole picture, in reading order. A `ground` first replaces what is there.
    pub fn paint(&self, pixels: &mut [Pixel], ground: Option<Pixel>) {
        pixels.par_chunks_mut((self.width * BAND).max(1)).enumerate().for_each_init(
            || Cells::new(self.width, BAND),
            |cells, (band, pixels)| {
                if let Some(ground) = ground {
                    pixels.fill(ground);
                }
                let rows = band * BAND..band * BAND + pixels.len() / self.width;
                Canvas { pixels, columns: 0..self.width, rows }.paint(&self.items, cells);
            },
        );
    }

    /// Paints on a ground, and has `convert` fill `picture` while each piece is still in the cache.
    pub fn paint_converted<T: Copy + Send + Sync>(
        &self,
        picture: &mut [T],
        ground: Pixel,
        convert: impl Fn(&[Pixel], &mut [T]) + Sync,
    ) {
        let Some(mut bare) = picture.first().copied() else { return };
        convert(&[ground], std::slice::from_mut(&mut bare));
        let bare = vec![bare; self.width];
        picture.par_chunks_mut(self.width * BAND).enumerate().for_each_init(
            || (Cells::new(self.width, BAND), Vec::new()),
            |(cells, pixels), (band, picture)| {
                let rows = band * BAND..band * BAND + picture.len() / self.width;
                let within = self.items.iter().filter(|item| !overlap(&item.rows, &rows).is_empty());
                let columns = hull(within.map(|item| item.columns.clone()));
                pixels.clear();
                pixels.resize(columns.len() * rows.len(), ground);
                Canvas { pixels, columns: columns.clone(), rows }.paint(&self.items, cells);
                for (number, row) in picture.chunks_mut(self.width).enumerate() {
                    row[..columns.start].copy_from_slice(&bare[..columns.start]);
                    convert(&pixels[number * columns.len()..][..columns.len()], &mut row[columns.clone()]);
                    row[columns.end..].copy_from_slice(&bare[columns.end..]);
                }
            },
        );
    }
}

/// The drawings on a clear ground.
pub fn rasterise(drawings: &[&Drawing], size: [u32; 2]) -> Vec<Pixel> {
    let mut pixels = vec![[0.0; 4]; size[0] as usize * size[1] as usize];
    Painting::new(drawings, size).paint(&mut pixels, None);
    pixels
}

/// Puts `top` over `pixel`.
#[inline(always)]
fn lay_over(pixel: &mut Pixel, top: Vec4) {
    *pixel = if top.w >= 1.0 { top } else { top + Vec4::from(*pixel) * (1.0 - top.w) }.into();
}

impl Shows {
    /// The part of a matte's pixel that counts.
    fn channel(self) -> usize {
        if self == Self::Light { 0 } else { 3 }
    }
}

fn in_pixels([width, height]: [u32; 2]) -> Rect {
    Rect { min: DVec2::ZERO, max: DVec2::new(width.into(), height.into()) }
}

struct View<'a> {
    size: [u32; 2],
    to_pixels: DAffine2,
    /// In whole pixels: how far outside the picture a soft matte is painted, to blur into it.
    horizon: Rect,
    halvings: &'a Mipmaps,
}

impl View<'_> {
    fn in_plane(&self, pixels: Rect) -> Rect {
        pixels.transformed(&self.to_pixels.inverse())
    }

    /// Prepares parts whose outermost `lifted` layers have been applied already.
    fn items(&self, parts: &[Part], lifted: usize) -> Vec<Item> {
        let (mut items, picture) = (Vec::new(), self.in_plane(in_pixels(self.size)));
        for (layer, group) in Part::by_layer(parts, lifted) {
            let Some(layer) = layer else {
                let seen = group.par_iter().with_min_len(16).filter(|part| part.reach().meets(picture));
                items.par_extend(seen.flat_map_iter(|part| self.shapes(part)));
                continue;
            };
            if layer.opacity <= 0.0 || layer.opacity.is_nan() {
                continue;
            }
            let mut inner = kinora_base::with_stack(|| match layer.blur.filter(|blur| blur.radius > 0.0) {
                Some(blur) => self.blurred_items(group, lifted + 1, blur),
                None => self.items(group, lifted + 1),
            });
            if inner.is_empty() {
                continue;
            } else if let ([only], None) = (&mut inner[..], &layer.matte) {
                only.opacity *= layer.opacity;
                items.append(&mut inner);
                continue;
            }
            let columns = hull(inner.iter().map(|item| item.columns.clone()));
            let rows = hull(inner.iter().map(|item| item.rows.clone()));
            let mask = layer.matte.as_ref().map(|matte| (self.mask(matte, [&columns, &rows]), matte.shows));
            items.push(Item { columns, rows, opacity: layer.opacity, body: Body::Group(inner, mask) });
        }
        items
    }

    /// Prepares a matte for the pixels in some columns and rows.
    fn mask(&self, matte: &Matte, [columns, rows]: [&Range<usize>; 2]) -> Mask {
        let corners = [(columns.start, rows.start), (columns.end, rows.end)];
        let area = Rect::around(corners.map(|(x, y)| DVec2::new(x as f64, y as f64)));
        let spread = matte.soft * self.to_pixels.x_axis.x;
        if spread > 1.0 {
            return self.soft_mask(matte, area, spread);
        }
        let mut items = self.stencil(matte, area);
        for item in &mut items {
            if let Body::Shape { edges, .. } = &mut item.body {
                edges.retain(|edge| edge.crosses(rows));
                edges.shrink_to_fit();
            }
        }
        Mask::Sharp(items)
    }

    fn soft_mask(&self, matte: &Matte, area: Rect, spread: f64) -> Mask {
        let wanted = area.grown((spread / 2.0).floor() + f64::from(BLUR_SLACK));
        let (min, max) = (wanted.min.max(self.horizon.min), wanted.max.min(self.horizon.max));
        let (size, shift) = ((max - min).as_uvec2().to_array(), DAffine2::from_translation(-min));
        let view = View { size, to_pixels: shift * self.to_pixels, horizon: self.horizon.transformed(&shift), ..*self };
        let (width, channel) = (size[0] as usize, matte.shows.channel());
        let mut shares = vec![0.0; width * size[1] as usize];
        let painting = Painting { width, items: view.stencil(matte, in_pixels(size)) };
        painting.paint_converted(&mut shares, [0.0; 4], |pixels, shares| {
            shares.iter_mut().zip(pixels).for_each(|(share, pixel)| *share = pixel[channel]);
        });
        // Two boxes make a tent.
        let mut shares = blur::blurred(shares, width, spread.min(1e6) / 4.0, 2);
        shares.iter_mut().for_each(|share| *share = share.clamp(0.0, 1.0));
        Mask::Soft { shares, width, corner: [min.x as isize, min.y as isize] }
    }

    /// What a matte paints on some pixels, before any blur.
    fn stencil(&self, matte: &Matte, pixels: Rect) -> Vec<Item> {
        let near = matte.drawing_in(self.in_plane(pixels));
        kinora_base::with_stack(|| self.items(&near.parts, 0))
    }

    fn shapes(&self, part: &Part) -> impl Iterator<Item = Item> + use<> {
        let tolerance = TOLERANCE / self.to_pixels.x_axis.x;
        let fill = part.fill.as_ref().and_then(|paint| self.shape(&part.outlines, part.rule, paint, tolerance));
        let stroke = part.stroke.as_ref().and_then(|stroke| {
            let area: Vec<_> = part.outlines.iter().flat_map(|outline| stroke.area(outline, tolerance)).collect();
            self.shape(&area, FillRule::NonZero, &stroke.paint, tolerance)
        });
        fill.into_iter().chain(stroke)
    }

    fn shape(&self, outlines: &[Outline], rule: FillRule, paint: &Paint, tolerance: f64) -> Option<Item> {
        let (mut edges, mut bounds, mut points) = (Vec::new(), Rect::default(), Vec::new());
        for outline in outlines {
            points.clear();
            outline.trace(tolerance, |point| points.push(self.to_pixels.transform_point2(point)));
            points.retain(|point| point.abs().cmplt(DVec2::splat(1e15)).all());
            points.iter().for_each(|&point| bounds.include(point));
            edges.extend(crate::sides(&points).filter_map(|(start, end)| Edge::new(start, end, self.size[1])));
        }
        let span =
            |axis: usize| bounds.min[axis] as usize..((bounds.max[axis] + 1.0) as usize).min(self.size[axis] as usize);
        let (columns, rows) = (span(0), span(1));
        (!columns.is_empty() && !rows.is_empty()).then(|| {
            let shader = Shader::new(paint, self, [columns.clone(), rows.clone()]);
            Item { columns, rows, opacity: 1.0, body: Body::Shape { edges, rule, shader } }
        })
    }
}

fn hull(ranges: impl Iterator<Item = Range<usize>>) -> Range<usize> {
    ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

impl Canvas<'_> {
    fn run(&mut self, row: usize, columns: &Range<usize>) -> &mut [Pixel] {
        let start = (row - self.rows.start) * self.columns.len() + columns.start - self.columns.start;
        &mut self.pixels[start..][..columns.len()]
    }

    fn paint(&mut self, items: &[Item], cells: &mut Cells) {
        for item in items {
            let (columns, rows) = (overlap(&item.columns, &self.columns), overlap(&item.rows, &self.rows));
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            match &item.body {
                Body::Shape { edges, rule, shader } => cells.cover(edges, *rule, [columns, rows], |row, run, cover| {
                    shader.paint(self.run(row, &run), [run.start, row], cover * item.opacity);
                }),
                Body::Blurred(blurred) => {
                    rows.for_each(|row| blurred.paint(self.run(row, &columns), [columns.start, row], item.opacity));
                }
                Body::Group(items, mask) => {
                    let mut layer = |items| {
                        let mut pixels = vec![[0.0; 4]; columns.len() * rows.len()];
                        let mut canvas = Canvas { pixels: &mut pixels, columns: columns.clone(), rows: rows.clone() };
                        kinora_base::with_stack(|| canvas.paint(items, cells));
                        pixels
                    };
                    let painted = layer(items);
                    let stencil = if let Some((Mask::Sharp(items), _)) = mask { layer(items) } else { Vec::new() };
                    for (row, start) in rows.clone().zip((0..).step_by(columns.len())) {
                        for (i, pixel) in self.run(row, &columns).iter_mut().enumerate() {
                            let shown = match mask {
                                None => 1.0,
                                Some((Mask::Sharp(_), shows)) => stencil[start + i][shows.channel()],
                                Some((Mask::Soft { shares, width, corner: [left, top] }, _)) => {
                                    shares[row.wrapping_add_signed(-top) * width
                                        + columns.start.wrapping_add_signed(-left)
                                        + i]
                                }
                            };
                            let is_inverted = matches!(mask, Some((_, Shows::Outside)));
                            let share = item.opacity * if is_inverted { 1.0 - shown } else { shown };
                            lay_over(pixel, Vec4::from(painted[start + i]) * share);
                        }
                    }
                }
            }
        }
    }
}
