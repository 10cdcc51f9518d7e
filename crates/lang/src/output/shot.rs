//! What the header of a `#shot` says.

use crate::diagnostic::Location;
use std::ops::Range;

/// One shot of a film.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// The name, which no other shot of the film has.
    pub name: String,
    /// The length as it was given, above 0.
    pub seconds: f64,
    /// How the shot comes in, if not by a cut.
    pub transition: Option<Transition>,
    /// The clock's first and last value, if it does not count seconds.
    pub clock: Option<[f64; 2]>,
    /// Where the `#shot` stands. A loop or a macro makes several shots of one place.
    pub location: Location,
    /// The bytes from the `#shot` to the end of its `#end`, in that file's text as UTF-8 without a byte-order mark.
    pub bytes: Range<usize>,
}

/// How a shot takes over from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// The way in which the two pictures are mixed.
    pub kind: TransitionKind,
    /// How long it lasts from the shot's start, above 0 and at most the shot's length.
    pub seconds: f64,
}

/// A way to mix the pictures of two shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionKind {
    /// One picture shows more and more through the other.
    Dissolve,
    /// One picture darkens to black, and the other comes out of that.
    Fade,
    /// An edge crosses the picture from left to right.
    Wipe,
}

impl TransitionKind {
    /// All kinds.
    pub const ALL: [Self; 3] = [Self::Dissolve, Self::Fade, Self::Wipe];

    /// The word for it in a shot's header.
    pub fn word(self) -> &'static str {
        match self {
            Self::Dissolve => "dissolve",
            Self::Fade => "fade",
            Self::Wipe => "wipe",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_words_has_every_transition() {
        let words = TransitionKind::ALL.map(TransitionKind::word).into_iter().chain(["clock"]);
        assert!(kinora_syntax::schema::SHOT_HEADER.words().eq(words));
    }
}
