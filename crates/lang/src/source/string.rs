//! The language's strings, which a loop can build or take apart in linear time.

use kinora_base::{Content, Digester};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// A string of fewer bytes is quick enough to copy, and to count again each time.
const LONG: usize = 256;
/// A long string notes the byte offset of one character in so many.
const CHECKPOINT_SPACING: usize = 32;

/// A string that is cheap to clone.
#[derive(Clone, Debug)]
pub enum Text {
    Short(Arc<str>),
    Long(Arc<LongText>),
}

#[derive(Clone, Debug)]
pub struct LongText {
    string: String,
    characters: usize,
    /// The byte offsets of the checkpoints. Only taking a part of a string that is not ASCII needs them.
    checkpoints: OnceLock<Vec<usize>>,
}

impl Text {
    /// Returns the plain string, which is a copy if it is long.
    pub fn into_shared(self) -> Arc<str> {
        if let Self::Short(short) = self { short } else { (*self).into() }
    }

    pub fn character_count(&self) -> usize {
        if let Self::Long(long) = self { long.characters } else { self.chars().count() }
    }

    /// Returns a range of the characters, counted from 0, if there are so many.
    pub fn part(&self, Range { start, end }: Range<usize>) -> Option<&str> {
        self.get(self.offset(start)?..self.offset(end)?)
    }

    /// Returns the byte at which a character starts, or the length for the character after the last.
    fn offset(&self, character: usize) -> Option<usize> {
        let Self::Long(long) = self else { return offsets(self).nth(character) };
        if long.characters == self.len() {
            return Some(character);
        }
        let checkpoints = long.checkpoints.get_or_init(|| offsets(self).step_by(CHECKPOINT_SPACING).collect());
        let checkpoint = *checkpoints.get(character / CHECKPOINT_SPACING)?;
        Some(checkpoint + offsets(&self[checkpoint..]).nth(character % CHECKPOINT_SPACING)?)
    }
}

impl LongText {
    pub fn byte_count(&self) -> usize {
        self.string.len()
    }

    pub fn push_str(&mut self, tail: &str) {
        self.string.push_str(tail);
        self.characters += tail.chars().count();
        self.checkpoints.take();
    }
}

fn offsets(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()])
}

impl<T: AsRef<str> + Into<Arc<str>>> From<T> for Text {
    fn from(text: T) -> Self {
        let string = text.as_ref();
        if string.len() < LONG {
            return Self::Short(text.into());
        }
        let (characters, checkpoints) = (string.chars().count(), OnceLock::new());
        Self::Long(Arc::new(LongText { string: string.into(), characters, checkpoints }))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Short(short) => short,
            Self::Long(long) => &long.string,
        }
    }
}

impl Content for Text {
    fn feed(&self, digester: &mut Digester) {
        (**self).feed(digester);
    }
}
