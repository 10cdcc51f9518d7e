//! Pictures as whole numbers, ready for a file.

use super::Format;
use super::dither::Ditherer;
use super::levels::Levels;
use kinora_base::{Cancelled, Gamma, Rgb, grey, vectorized};
use kinora_render::{Options, Picture, Renderer, Watch};
use kinora_scene::Scene;

/// Samples in reading order: a byte each up to 8 bits, else two with the high one first. Alpha is straight.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The samples in a pixel: 1 for grey, 2 for grey and alpha, 3 for RGB and 4 for RGBA.
    pub channels: usize,
    /// The bits of each sample.
    pub bits: u8,
    /// The samples.
    pub bytes: Vec<u8>,
}

/// Turns pictures into rasters, keeping its table from one to the next.
#[derive(Default)]
pub struct Quantiser {
    levels: Option<Levels>,
}

/// A frame that is ready to be encoded.
pub enum Rendered {
    /// The frame is still in floats.
    Picture(Picture),
    /// The frame was quantised already, from a picture with this working space.
    Raster(Raster, Option<Gamma>),
}

impl Quantiser {
    /// Rounds a picture to the samples that a file of this format holds.
    pub fn quantise(&mut self, picture: &Picture, format: &Format) -> Raster {
        let (levels, bits) = (self.levels(picture.gamma, format), format.stored_bits());
        let channels = if format.is_grey() { 1 } else { 3 } + usize::from(format.has_alpha());
        let mut bytes = vec![0; picture.pixels.len() * channels * usize::from(bits.div_ceil(8))];
        match (format.is_plain(), format.has_alpha()) {
            (true, false) => quantise_rgb(&picture.pixels, levels, bytes.as_chunks_mut().0),
            (true, true) => quantise_rgba(&picture.pixels, levels, bytes.as_chunks_mut().0),
            (false, _) => quantise_any(picture, format, levels, &mut bytes),
        }
        Raster { width: picture.width, height: picture.height, channels, bits, bytes }
    }

    /// Goes from a scene to its raster without a picture between, where the scene and the format allow.
    pub(crate) fn render(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        options: &Options,
        format: &Format,
        watch: &Watch,
    ) -> Result<Option<Raster>, Cancelled> {
        if !format.is_plain() {
            return Ok(None);
        }
        let levels = self.levels(scene.settings.gamma, format);
        let (channels, bytes) = if format.has_alpha() {
            let convert = |pixels: &_, codes: &mut _| quantise_rgba(pixels, levels, codes);
            (4, renderer.render_converted(scene, options, watch, &convert)?.map(Vec::into_flattened))
        } else {
            let convert = |pixels: &_, codes: &mut _| quantise_rgb(pixels, levels, codes);
            (3, renderer.render_converted(scene, options, watch, &convert)?.map(Vec::into_flattened))
        };
        let (width, height, bits) = (options.width, options.height, format.stored_bits());
        Ok(bytes.map(|bytes| Raster { width, height, channels, bits, bytes }))
    }

    fn levels(&mut self, working: Option<Gamma>, format: &Format) -> &Levels {
        let (from, to) = working.map_or((Gamma::Linear, Gamma::Linear), |working| (working, format.gamma));
        self.levels.take_if(|levels| !levels.is_for(from, to, format.stored_bits()));
        self.levels.get_or_insert_with(|| Levels::new(from, to, format.stored_bits()))
    }
}

fn quantise_rgb(pixels: &[[f32; 4]], levels: &Levels, codes: &mut [[u8; 3]]) {
    quantise_runs(pixels, codes, |pixel| [0, 1, 2].map(|channel| levels.code(pixel[channel]) as u8));
}

fn quantise_rgba(pixels: &[[f32; 4]], levels: &Levels, codes: &mut [[u8; 4]]) {
    quantise_runs(pixels, codes, |&pixel| {
        let (colour, alpha) = straight(pixel);
        let alpha = alpha_code(alpha, levels);
        [levels.code(colour.x), levels.code(colour.y), levels.code(colour.z), alpha].map(|code| code as u8)
    });
}

/// Straight alpha cannot hold light that covers nothing, such as a glow or a highlight on glass. So, as in POV-Ray, a
/// pixel is made at least as opaque as it is bright.
#[inline(always)]
fn straight([red, green, blue, alpha]: [f32; 4]) -> (Rgb, f32) {
    let colour = Rgb::new(red, green, blue);
    if alpha == 1.0 {
        return (colour, alpha);
    }
    let alpha = alpha.max(grey(colour).min(1.0));
    (colour / if alpha == 0.0 { 1e-6 } else { alpha }, alpha)
}

#[inline(always)]
fn alpha_code(alpha: f32, levels: &Levels) -> u32 {
    (alpha.clamp(0.0, 1.0) * levels.top() as f32 + 0.5) as u32
}

/// Runs of one colour are looked up once.
#[inline(always)]
fn quantise_runs<const N: usize>(pixels: &[[f32; 4]], codes: &mut [[u8; N]], code: impl Fn(&[f32; 4]) -> [u8; N]) {
    const RUN: usize = 16;
    let ((runs, rest), (coded_runs, coded_rest)) = (pixels.as_chunks::<RUN>(), codes.as_chunks_mut::<RUN>());
    let (mut even, mut even_codes) = ([[0.0; 4]; RUN], [code(&[0.0; 4]); RUN]);
    vectorized!(_ => {
        for (run, codes) in runs.iter().zip(coded_runs) {
            if run[0] != even[0] && run[0] == run[RUN - 1] {
                (even, even_codes) = ([run[0]; RUN], [code(&run[0]); RUN]);
            }
            let pairs = run.as_flattened().iter().zip(even.as_flattened());
            if pairs.fold(0, |change, (a, b)| change | (a.to_bits() ^ b.to_bits())) == 0 {
                *codes = even_codes;
            } else {
                run.iter().zip(codes).for_each(|(pixel, codes)| *codes = code(pixel));
            }
        }
    });
    rest.iter().zip(coded_rest).for_each(|(pixel, codes)| *codes = code(pixel));
}

fn quantise_any(picture: &Picture, format: &Format, levels: &Levels, bytes: &mut [u8]) {
    let (is_grey, has_alpha, width) = (format.is_grey(), format.has_alpha(), picture.width as usize);
    let values = format.stored_dither().map(|_| levels.values()).unwrap_or_default();
    let mut ditherers = [(); 3].map(|()| Some(Ditherer::new(format.stored_dither()?, levels, &values, width)));
    let (wide, mut at) = (levels.top() > 255, 0);
    let mut put = |code: u32| {
        if wide {
            bytes[at] = (code >> 8) as u8;
            at += 1;
        }
        bytes[at] = code as u8;
        at += 1;
    };
    for (y, row) in picture.pixels.chunks_exact(width).enumerate() {
        for (x, &pixel) in row.iter().enumerate() {
            let (colour, alpha) = if has_alpha { straight(pixel) } else { (Rgb::from_slice(&pixel), 1.0) };
            let samples = if is_grey { &[grey(colour)][..] } else { &colour.to_array() };
            for (&sample, ditherer) in samples.iter().zip(&mut ditherers) {
                put(ditherer.as_mut().map_or_else(|| levels.code(sample), |ditherer| ditherer.code(sample, x, y)));
            }
            if has_alpha {
                put(alpha_code(alpha, levels));
            }
        }
    }
}

impl Raster {
    /// Fills 8 or 16 bits by repeating each sample's own.
    pub fn widen(&mut self) {
        let bits = self.bits;
        match bits {
            8 | 16 => {}
            ..8 => self.bytes.iter_mut().for_each(|code| *code = *code << (8 - bits) | *code >> (2 * bits - 8)),
            _ => {
                for pair in self.bytes.as_chunks_mut::<2>().0 {
                    let code = u16::from_be_bytes(*pair);
                    *pair = (code << (16 - bits) | code >> (2 * bits - 16)).to_be_bytes();
                }
            }
        }
        self.bits = bits.next_multiple_of(8);
    }
}
