//! The kinds of image file, and how to tell them apart.

use kinora_base::Content;

/// A kind of image file that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub enum ImageFormat {
    /// Windows and OS/2 bitmaps.
    Bmp,
    /// OpenEXR.
    Exr,
    /// GIF, of which the first frame is read.
    Gif,
    /// Radiance RGBE and XYZE.
    Hdr,
    /// The Amiga's IFF ILBM.
    Iff,
    /// JPEG.
    Jpeg,
    /// PNG.
    Png,
    /// PGM and PPM.
    Pnm,
    /// Fractint's 16-bit heights, which are stored in a GIF.
    Pot,
    /// Targa.
    Tga,
    /// TIFF and BigTIFF, of which the first page is read.
    Tiff,
    /// WebP, of which the first frame is read.
    WebP,
}

impl ImageFormat {
    /// The format that a keyword or a file's extension names, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        use ImageFormat::*;
        let name = name.to_ascii_lowercase();
        // Scenes that say `sys` were written on Windows, where it means BMP.
        let name = if name == "sys" { "bmp" } else { &name };
        [Bmp, Exr, Gif, Hdr, Iff, Jpeg, Png, Pnm, Pot, Tga, Tiff, WebP]
            .into_iter()
            .find(|kind| kind.extensions().contains(&name))
    }

    /// The format that a file's first bytes show. A POT file counts as the GIF that it is.
    pub fn of_contents(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [b'B', b'M', ..] => Self::Bmp,
            [0x76, 0x2f, 0x31, 0x01, ..] => Self::Exr,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            [b'#', b'?', ..] => Self::Hdr,
            [b'F', b'O', b'R', b'M', ..] => Self::Iff,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'P', b'1'..=b'7', ..] => Self::Pnm,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            // Targa has no signature, but its second and third bytes have few legal values.
            [_, 0 | 1, 1..=3 | 9..=11, ..] => Self::Tga,
            _ => return None,
        })
    }

    /// The format of a file that a scene says is in the format `named`. A POT file looks like a GIF.
    pub fn of_file(bytes: &[u8], named: Self) -> Self {
        Self::of_contents(bytes).filter(|_| named != Self::Pot).unwrap_or(named)
    }

    /// The extensions that are tried after a file name that has none.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Bmp => &["bmp"],
            Self::Exr => &["exr"],
            Self::Gif => &["gif"],
            Self::Hdr => &["hdr"],
            Self::Iff => &["iff"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::Png => &["png"],
            Self::Pnm => &["ppm", "pgm"],
            Self::Pot => &["pot"],
            Self::Tga => &["tga"],
            Self::Tiff => &["tif", "tiff"],
            Self::WebP => &["webp"],
        }
    }
}
