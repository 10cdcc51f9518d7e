//! Proof that a file is whole, and is the picture that is wanted.

use crate::ImageKind;
use kinora_base::Digest;
use std::path::Path;

/// The state of a file that a job would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// The file is whole, and shows what is wanted.
    Current,
    /// There is no file.
    Nothing,
    /// The file was made from another scene or with other settings.
    Stale,
    /// The file was cut short or edited, or kinora did not make it.
    Damaged,
}

/// The text that proves a file current: the key of what it shows, then the digest of its bytes.
pub struct Stamp(String);

const KEY_END: usize = "kinora ".len() + 32;
const LENGTH: usize = KEY_END + 1 + 32;

/// The leading bits of a numbered picture's key, which stand for the name of its scene file.
const SCENE_MARK: u64 = !0 << 32;

/// Marks a key as one of this scene's, so that the scene can later tell its own pictures from other footage.
pub fn with_scene_mark(key: Digest, scene: &Path) -> Digest {
    with_mark_of(key, Digest::of_bytes(scene.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Gives `key` the scene mark of `marked`.
pub fn with_mark_of(key: Digest, marked: Digest) -> Digest {
    Digest([(key.0[0] & !SCENE_MARK) | (marked.0[0] & SCENE_MARK), key.0[1]])
}

impl Stamp {
    /// The recorded stamp, if it was made for a file with these contents.
    pub fn if_intact(recorded: &[u8], contents: Digest) -> Option<Self> {
        let is_intact = Self::new(Digest([0; 2]), contents).freshness(recorded) != Freshness::Damaged;
        is_intact.then(|| Self::recorded(recorded))
    }

    /// Whether the key has the mark of [`with_scene_mark`] for this scene.
    pub fn is_of_scene(&self, scene: &Path) -> bool {
        let mark = (with_scene_mark(Digest([0; 2]), scene).0[0] >> SCENE_MARK.trailing_zeros()) as u32;
        self.0.starts_with(&format!("kinora {mark:08x}"))
    }

    /// A stamp as it was recorded, which may not fit its file any more.
    pub fn recorded(bytes: &[u8]) -> Self {
        Self(String::from_utf8_lossy(bytes).into())
    }

    /// The key of what the file shows.
    pub fn key(&self) -> Option<Digest> {
        let key = u128::from_str_radix(self.0.get("kinora ".len()..KEY_END)?, 16).ok()?;
        Some(Digest([(key >> 64) as u64, key as u64]))
    }

    pub fn new(key: Digest, contents: Digest) -> Self {
        Self(format!("kinora {key} {contents}"))
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Compares this stamp, of a file as it is now, with the one that was `recorded` for that file.
    pub fn freshness(&self, recorded: &[u8]) -> Freshness {
        if recorded.get(KEY_END..) != Some(&self.as_bytes()[KEY_END..]) {
            Freshness::Damaged
        } else if recorded == self.as_bytes() {
            Freshness::Current
        } else {
            Freshness::Stale
        }
    }
}

/// The offset at which a kind of file has room for a comment (`None` for its end), the bytes that open the comment, and
/// how many close it.
fn comment_slot(kind: ImageKind) -> (Option<usize>, &'static [u8], usize) {
    const PNG: &[u8] =
        &[0, 0, 0, 8 + LENGTH as u8, b't', b'E', b'X', b't', b'C', b'o', b'm', b'm', b'e', b'n', b't', 0];
    const JPEG: &[u8] = &[0xff, 0xfe, 0, 2 + LENGTH as u8];
    /// The signature and the IHDR chunk.
    const PNG_HEADER_BYTES: usize = 8 + 25;
    /// The start marker and the JFIF segment.
    const JPEG_HEADER_BYTES: usize = 2 + 18;
    match kind {
        ImageKind::Png => (Some(PNG_HEADER_BYTES), PNG, 4),
        ImageKind::Jpeg => (Some(JPEG_HEADER_BYTES), JPEG, 0),
        ImageKind::Ppm => (Some("P6\n".len()), b"# ", 1),
        ImageKind::Hdr => (Some("#?RADIANCE\n".len()), b"# ", 1),
        // Readers of these kinds never look past the pixels.
        ImageKind::Tga | ImageKind::PackedTga | ImageKind::Bmp | ImageKind::Exr => (None, b"", 0),
    }
}

/// Puts a stamp into an image file itself.
pub fn embed(kind: ImageKind, key: Digest, file: &mut Vec<u8>) {
    let (offset, opening, closing) = comment_slot(kind);
    let mut comment = [opening, Stamp::new(key, Digest::of_bytes(file)).as_bytes()].concat();
    match kind {
        ImageKind::Png => comment.extend(crc32fast::hash(&comment[4..]).to_be_bytes()),
        _ => comment.extend(std::iter::repeat_n(b'\n', closing)),
    }
    let offset = offset.unwrap_or(file.len());
    file.splice(offset..offset, comment);
    state_length(kind, file);
}

/// A BMP's header states the length of the whole file, and ImageMagick checks it.
fn state_length(kind: ImageKind, file: &mut [u8]) {
    let length = (file.len() as u32).to_le_bytes();
    if let (ImageKind::Bmp, Some(field)) = (kind, file.get_mut(2..6)) {
        field.copy_from_slice(&length);
    }
}

/// The file as it was before [`embed`], and its stamp.
pub fn extract(kind: ImageKind, file: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (offset, opening, closing) = comment_slot(kind);
    let length = opening.len() + LENGTH + closing;
    let offset = offset.unwrap_or(file.len().saturating_sub(length));
    let comment = file.get(offset..offset + length)?;
    let mut plain = [&file[..offset], &file[offset + length..]].concat();
    state_length(kind, &mut plain);
    Some((plain, &comment[opening.len()..][..LENGTH]))
}

/// Whether a file that carries its own stamp is whole and made for this key.
pub fn embedded_freshness(kind: ImageKind, key: Digest, file: Vec<u8>) -> Freshness {
    let Some((mut plain, recorded)) = extract(kind, &file) else { return Freshness::Damaged };
    match Stamp::new(key, Digest::of_bytes(&plain)).freshness(recorded) {
        Freshness::Current => {
            // The bytes around the stamp can be damaged too.
            embed(kind, key, &mut plain);
            if plain == file { Freshness::Current } else { Freshness::Damaged }
        }
        found => found,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Encoder, Format};
    use kinora_render::Picture;

    #[test]
    fn every_kind_stays_readable_and_shows_any_changed_byte() {
        let picture = Picture { width: 3, height: 2, pixels: vec![[0.5; 4]; 6], gamma: None, depth: None };
        let (key, other) = (Digest([1, 2]), Digest([1, 3]));
        for extension in ["png", "ppm", "jpg", "tga", "bmp", "exr", "hdr"] {
            let kind = ImageKind::from_extension(extension).unwrap();
            let plain = Encoder::new(Format::new(kind)).encode(&picture).unwrap();
            let mut file = plain.clone();
            embed(kind, key, &mut file);
            let format = image::ImageFormat::from_extension(extension).unwrap();
            let decode = |bytes: &[u8]| image::load_from_memory_with_format(bytes, format).unwrap();
            assert_eq!(decode(&file), decode(&plain), "{extension}");
            assert!(kind != ImageKind::Bmp || file[2..6] == (file.len() as u32).to_le_bytes());
            assert_eq!(embedded_freshness(kind, key, file.clone()), Freshness::Current);
            assert_eq!(embedded_freshness(kind, other, file.clone()), Freshness::Stale);
            for at in 0..file.len() {
                assert_eq!(embedded_freshness(kind, key, file[..at].to_vec()), Freshness::Damaged, "{extension} {at}");
                let mut changed = file.clone();
                changed[at] ^= 1;
                assert_ne!(embedded_freshness(kind, key, changed), Freshness::Current, "{extension} {at}");
            }
        }
    }
}
