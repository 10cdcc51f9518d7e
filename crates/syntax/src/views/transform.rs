//! `translate`, `rotate` and `scale`.

use super::expr::{Expr, to_vector};
use super::track::Track;
use crate::keyword::Keyword;
use crate::tree::{SyntaxTree, TokenKind};
use kinora_base::{DAffine3, DVec3, rotation};
use std::ops::Range;

/// POV-Ray takes a scale of 0 as 1, so this one is written in its place.
const MIN_SCALE: f64 = 1e-4;

/// One of the three transforms that take a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransformKind {
    /// A move.
    #[default]
    Translate,
    /// A rotation about x, then y, then z, in degrees.
    Rotate,
    /// A scaling along the axes.
    Scale,
}

/// A transform as it is written.
pub struct Transform<'tree> {
    /// Which transform it is.
    pub kind: TransformKind,
    /// The tokens of its keyword and its value.
    pub tokens: Range<usize>,
    /// Its value.
    pub value: Expr,
    /// The track that is its whole value, if it is keyed.
    pub track: Option<&'tree Track>,
}

impl TransformKind {
    /// All three kinds.
    pub const ALL: [Self; 3] = [Self::Translate, Self::Rotate, Self::Scale];

    /// Returns the transform's keyword.
    pub fn word(self) -> &'static str {
        ["translate", "rotate", "scale"][self as usize]
    }

    /// Returns the value that changes nothing.
    pub fn identity(self) -> DVec3 {
        if self == Self::Scale { DVec3::ONE } else { DVec3::ZERO }
    }

    /// Returns the nearest component that means what it says when it is written in this transform.
    pub fn writable(self, component: f64) -> f64 {
        if self == Self::Scale && component.abs() < MIN_SCALE { MIN_SCALE } else { component }
    }

    fn of(token: TokenKind) -> Option<Self> {
        match token {
            TokenKind::Keyword(Keyword::Translate) => Some(Self::Translate),
            TokenKind::Keyword(Keyword::Rotate) => Some(Self::Rotate),
            TokenKind::Keyword(Keyword::Scale) => Some(Self::Scale),
            _ => None,
        }
    }

    fn matrix(self, value: DVec3) -> DAffine3 {
        match self {
            Self::Translate => DAffine3::from_translation(value),
            Self::Rotate => DAffine3::from_mat3(rotation(value)),
            Self::Scale => DAffine3::from_scale(value),
        }
    }
}

impl Transform<'_> {
    /// Evaluates the transform's vector at a clock, if it is written in plain numbers.
    pub fn value_at(&self, clock: f64) -> Option<DVec3> {
        self.track.map_or(self.value.vector(), |track| to_vector(&track.value_at(clock)?))
    }
}

impl SyntaxTree {
    /// Reads the transform that a token starts.
    pub fn transform_at(&self, keyword: usize) -> Option<Transform<'_>> {
        let kind = TransformKind::of(self.kind(keyword))?;
        let value = keyword + 1..self.expression_end(keyword + 1)?;
        Some(Transform {
            kind,
            tokens: keyword..value.end,
            value: self.expr(value.clone()),
            track: self.track_of(value),
        })
    }

    /// Lists the transforms that stand directly in a block.
    pub fn transforms(&self, block: usize) -> impl Iterator<Item = Transform<'_>> {
        self.direct_tokens(block).filter_map(|at| self.transform_at(at))
    }

    /// Returns the kind of transform that a track is the whole value of.
    pub fn transform_kind(&self, track: &Track) -> Option<TransformKind> {
        let transform = self.transform_at(track.tokens.start.checked_sub(1)?)?;
        transform.track.map(|_| transform.kind)
    }

    /// Multiplies all of a block's transforms at a clock, if each is written in plain numbers.
    pub fn block_to_parent(&self, block: usize, clock: f64) -> Option<DAffine3> {
        self.direct_tokens(block).try_fold(DAffine3::IDENTITY, |so_far, at| match self.kind(at) {
            TokenKind::Keyword(Keyword::Matrix | Keyword::Transform) => None,
            token if let Some(kind) = TransformKind::of(token) => {
                Some(kind.matrix(self.transform_at(at)?.value_at(clock)?) * so_far)
            }
            _ => Some(so_far),
        })
    }
}
