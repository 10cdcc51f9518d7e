//! The container, encoders and options of each kind of movie, in ffmpeg's words.

use crate::MovieKind;
use crate::movie::rate::Rate;

/// An encoder's name and its options.
pub type Encoder = (&'static str, &'static str);

pub const X264: Encoder = ("libx264", "-crf 17 -preset veryfast");
/// Flat colour is drawn far quicker than it is encoded, and is small either way. A fixed quantiser needs no lookahead,
/// which saves x264 over half its time at the same PSNR, for a file that is a third larger.
pub const X264_FLAT: Encoder = ("libx264", "-qp 21 -preset veryfast -bf 0 -weightp 0 -sc_threshold 0");
/// OpenH264 has no mode of constant quality. Narrow bounds on the quantiser make one, and override the bit rate.
const OPEN_H264: Encoder = ("libopenh264", "-b:v 50M -qmin 16 -qmax 18");

pub struct Recipe {
    /// The muxer's name, and its options.
    pub container: &'static str,
    /// The video encoders that will do, best first.
    pub encoders: &'static [Encoder],
    pub pixel_format: &'static str,
    pub colour_matrix: &'static str,
    pub sound: SoundRecipe,
}

pub struct SoundRecipe {
    /// The sound encoders that will do, best first.
    pub encoders: &'static [&'static str],
    /// The layouts that the encoders take, each with its count of channels. If there are none, any layout is kept.
    pub layouts: &'static [(&'static str, u32)],
    /// The sample rates to choose from, between bars. If there are none, any rate is kept.
    pub sample_rates: Option<&'static str>,
    /// Kilobits a second for each channel, unless the sound is not compressed.
    pub kilobits: Option<u32>,
}

/// The layouts that AAC names without an extension, and that Opus and Vorbis share with it.
const SURROUND: &[(&str, u32)] = &[("mono", 1), ("stereo", 2), ("3.0", 3), ("5.0", 5), ("5.1", 6), ("7.1", 8)];

impl Recipe {
    pub fn of(kind: MovieKind, alpha: bool) -> Self {
        let aac = SoundRecipe {
            encoders: &["aac"],
            layouts: SURROUND,
            sample_rates: Some("48000|44100"),
            kilobits: Some(96),
        };
        match kind {
            MovieKind::WebM => Self {
                container: "webm",
                encoders: &[("libvpx-vp9", "-crf 22 -b:v 0 -row-mt 1 -cpu-used 4")],
                pixel_format: if alpha { "yuva420p" } else { "yuv420p" },
                colour_matrix: "bt709",
                sound: SoundRecipe {
                    encoders: &["libopus", "libvorbis"],
                    sample_rates: Some("48000"),
                    kilobits: Some(80),
                    ..aac
                },
            },
            MovieKind::Mov => Self {
                container: "mov",
                encoders: match alpha {
                    true => &[("prores_ks", "-profile:v 4444 -vendor apl0")],
                    false => &[("prores_ks", "-profile:v hq -vendor apl0")],
                },
                pixel_format: if alpha { "yuva444p10le" } else { "yuv422p10le" },
                colour_matrix: "bt709",
                sound: SoundRecipe { encoders: &["pcm_s16le"], layouts: &[], sample_rates: None, kilobits: None },
            },
            MovieKind::Mpeg1 => Self {
                container: "mpeg",
                encoders: &[("mpeg1video", "-q:v 2")],
                pixel_format: "yuv420p",
                // MPEG-1 has no colour tags: it is always BT.601.
                colour_matrix: "smpte170m",
                sound: SoundRecipe {
                    encoders: &["mp2"],
                    layouts: &[("stereo", 2)],
                    sample_rates: Some("44100"),
                    kilobits: Some(112),
                },
            },
            _ => Self {
                container: "mp4 -movflags +faststart",
                encoders: &[X264, OPEN_H264],
                pixel_format: "yuv420p",
                colour_matrix: "bt709",
                sound: aac,
            },
        }
    }
}

/// MPEG-1 knows eight rates. Frames are repeated or dropped to fit one, evenly if that can be done.
pub fn stored_rate(kind: MovieKind, rate: Rate) -> Rate {
    if kind != MovieKind::Mpeg1 {
        return rate;
    }
    let (whole, ntsc) = (Rate::whole, Rate::ntsc);
    let legal = [ntsc(24), whole(24), whole(25), ntsc(30), whole(30), whole(50), ntsc(60), whole(60)];
    let repeating = legal.into_iter().find(|legal| legal.is_multiple_of(rate));
    let dropping = legal.into_iter().rfind(|&legal| rate.per_second() > 60.0 && rate.is_multiple_of(legal));
    repeating.or(dropping).unwrap_or(whole(60))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mpeg_1_takes_a_rate_that_shows_all_frames_equally_long() {
        let stored = [25, 12, 10, 15, 7, 48, 100, 120].map(|rate| stored_rate(MovieKind::Mpeg1, Rate::whole(rate)));
        assert_eq!(stored, [25, 24, 30, 30, 60, 60, 50, 60].map(Rate::whole));
        assert_eq!(stored_rate(MovieKind::Mpeg1, Rate::ntsc(120)), Rate::ntsc(60));
    }
}
