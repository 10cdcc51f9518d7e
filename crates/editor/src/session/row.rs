//! The timeline's rows and keys.

use crate::document::BlockId;
use kinora_syntax::TransformKind;

/// A key: the segment of a track that leads to one of its keyframes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId {
    /// The file's index in the document.
    pub file: usize,
    /// The track's index in that file.
    pub track: usize,
    /// The index of the keyframe that ends the key, which is 1 for the first key.
    pub keyframe: usize,
}

/// One track of the timeline.
pub struct Row {
    /// The file's index in the document.
    pub file: usize,
    /// The track's index in that file.
    pub track: usize,
    /// The block that the track animates. A track in a declaration of a number has none.
    pub owner: Option<BlockId>,
    /// What the track gives a value to, such as `translate`, `radius` or `turn knee`.
    pub property: String,
    /// Whether its values are colours.
    pub is_colour: bool,
    /// The index of the shot whose clock it runs on. Outside the shots, it runs on the film's.
    pub shot: Option<usize>,
    /// The transform that the track is the whole value of.
    pub kind: Option<TransformKind>,
}

impl Row {
    /// Returns the row's key that ends at a keyframe.
    pub fn key(&self, keyframe: usize) -> KeyId {
        KeyId { file: self.file, track: self.track, keyframe }
    }
}
