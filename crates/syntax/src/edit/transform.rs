//! Moving, rotating and scaling an object by editing the transforms at the end of its block.
//!
//! Translations go last. Rotations and scalings go before the translations that end the block, so they act about the
//! object's pivot wherever those take it.

use super::{Edit, POSITION_PRECISION, Playhead, format_numbers};
use crate::scanner::Punct;
use crate::tree::SyntaxTree;
use crate::views::{Expr, Track, Transform, TransformKind, to_vector};
use kinora_base::{Aabb, DVec3};
use std::ops::Range;

/// An object's origin still counts as within it if it lies outside by this share of its size, plus this distance.
const ORIGIN_SLACK: (f64, f64) = (0.05, 1e-3);

/// A transform to add to those that a block has.
#[derive(Clone, Copy, Debug)]
pub struct TransformDelta {
    /// Which transform it is.
    pub kind: TransformKind,
    /// The offset, the angles or the factors.
    pub by: DVec3,
    /// What a rotation or scaling acts about.
    pub pivot: Pivot,
}

/// The point that an object rotates and scales about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pivot {
    /// The point in the space that the block is written in.
    pub position: DVec3,
    /// The same point before the translations that end the block.
    pub offset: DVec3,
}

impl TransformDelta {
    fn applied_to(&self, value: DVec3) -> DVec3 {
        let combined = if self.kind == TransformKind::Scale { value * self.by } else { value + self.by };
        combined.map(|component| self.kind.writable(component))
    }

    /// Whether the delta can be worked into a transform's value. Angles add up only about one axis.
    fn merges_with(&self, transform: &Transform, clock: f64) -> bool {
        let axis_count = |angles: DVec3| (angles.abs() + self.by.abs()).cmpne(DVec3::ZERO).bitmask().count_ones();
        let shares_axis = |value: &Expr| value.vector().is_some_and(|angles| axis_count(angles) <= 1);
        let adds_up = match transform.track {
            _ if self.kind != TransformKind::Rotate => true,
            Some(track) => track.keyframes.iter().all(|keyframe| shares_axis(&keyframe.value)),
            None => shares_axis(&transform.value),
        };
        self.kind == transform.kind && adds_up && transform.value_at(clock).is_some()
    }
}

impl SyntaxTree {
    /// Makes a track that is a whole transform another kind of transform.
    pub fn set_transform_kind(&self, track: &Track, kind: TransformKind) -> Option<Vec<Edit>> {
        let (old, identity) = (self.transform_kind(track)?, format_numbers(&kind.identity().to_array()));
        let resting = track.keyframes.iter().filter(|keyframe| keyframe.value.vector() == Some(old.identity()));
        let values = resting.map(|keyframe| Edit::replace(keyframe.value.bytes.clone(), &identity));
        Some(values.chain([Edit::replace(self.bytes(track.tokens.start - 1), kind.word())]).collect())
    }

    /// Returns the unbroken run of transforms that ends a block, and the index at which its final translations start.
    fn trailing_transforms(&self, block: usize) -> (Vec<Transform<'_>>, usize) {
        let mut transforms = Vec::from_iter(self.transforms(block));
        let (mut first, mut end) = (transforms.len(), self.blocks()[block].close);
        while first > 0 && Some(transforms[first - 1].tokens.end) == end {
            first -= 1;
            end = Some(transforms[first].tokens.start);
        }
        transforms.drain(..first);
        let last_other = transforms.iter().rposition(|transform| transform.kind != TransformKind::Translate);
        (transforms, last_other.map_or(0, |at| at + 1))
    }

    /// Widens a transform's tokens to the two translations around it, if all that they do is give it a pivot.
    pub(super) fn with_pivot(&self, tokens: Range<usize>) -> Range<usize> {
        let translation = |at| self.transform_at(at).filter(|transform| transform.kind == TransformKind::Translate);
        let pair = || {
            let (before, after) = (translation(tokens.start.checked_sub(2)?)?, translation(tokens.end)?);
            let cancel = before.tokens.end == tokens.start && before.value.vector()? == -after.value.vector()?;
            cancel.then_some(before.tokens.start..after.tokens.end)
        };
        pair().unwrap_or(tokens)
    }

    /// Chooses an object's own origin if that lies within it, or else its middle. `bounds` are in the block's space.
    pub fn pivot(&self, block: usize, bounds: Aabb, clock: f64) -> Pivot {
        let (transforms, moves) = self.trailing_transforms(block);
        let origin: Option<DVec3> = transforms[moves..].iter().map(|transform| transform.value_at(clock)).sum();
        let near = bounds.grown(ORIGIN_SLACK.0 * bounds.size().max_element() + ORIGIN_SLACK.1);
        let (position, offset) = match origin {
            Some(origin) if bounds.is_unbounded() || near.contains(origin) => (origin, DVec3::ZERO),
            Some(origin) => {
                (bounds.centre(), ((bounds.centre() - origin) * POSITION_PRECISION).round() / POSITION_PRECISION)
            }
            None => (bounds.centre(), DVec3::ZERO),
        };
        Pivot { position, offset }
    }

    /// Returns the point that a block's keyed rotation turns it about, if only plain translations follow that rotation.
    pub fn keyed_pivot(&self, block: usize, clock: f64) -> Option<Pivot> {
        let (transforms, moves) = self.trailing_transforms(block);
        transforms[..moves].last().filter(|last| last.kind == TransformKind::Rotate)?.track?;
        let position: Option<DVec3> = transforms[moves..].iter().map(|transform| transform.value_at(clock)).sum();
        Some(Pivot { position: position?, offset: DVec3::ZERO })
    }

    /// Whether a block ends in a translation that the scene works out, so that the text does not tell its origin.
    pub fn has_computed_origin(&self, block: usize, clock: f64) -> bool {
        let (transforms, moves) = self.trailing_transforms(block);
        transforms[moves..].iter().any(|transform| transform.value_at(clock).is_none())
    }

    /// Adds a transform with this text as its value. With no pivot it goes last, and so acts about the origin.
    pub fn add_transform(&self, block: usize, kind: TransformKind, value: &str, pivot: Option<Pivot>) -> Option<Edit> {
        let mut lines = vec![format!("{} {value}", kind.word())];
        let Some(pivot) = pivot.filter(|_| kind != TransformKind::Translate) else { return self.append(block, &lines) };
        if pivot.offset != DVec3::ZERO {
            let translation = |by: DVec3| format!("translate {}", format_numbers(&by.to_array()));
            lines = vec![translation(-pivot.offset), lines.remove(0), translation(pivot.offset)];
        }
        let (transforms, moves) = self.trailing_transforms(block);
        match transforms.get(moves) {
            Some(first_move) => Some(self.insert_before(first_move.tokens.start, &lines)),
            None => self.append(block, &lines),
        }
    }

    /// Works a delta into a transform or track that is there, if one can take it, or else adds one.
    pub fn transform_by(&self, block: usize, delta: &TransformDelta, playhead: Playhead) -> Option<Vec<Edit>> {
        let (TransformDelta { kind, pivot, .. }, clock) = (*delta, playhead.clock);
        let (transforms, moves) = self.trailing_transforms(block);
        let candidates = match kind {
            TransformKind::Translate => &transforms[moves..],
            _ if pivot.offset == DVec3::ZERO => &transforms[moves.saturating_sub(1)..moves],
            _ => &[],
        };
        let last =
            |is_keyed| candidates.iter().rfind(|it| it.track.is_some() == is_keyed && delta.merges_with(it, clock));
        let keyed = if playhead.auto_key { last(true) } else { None };
        // After the first frame, auto-key leaves a plain transform as it is and adds a track.
        let Some(transform) = keyed.or_else(|| last(false).filter(|_| !playhead.makes_track())) else {
            let value = playhead.format_change(kind.identity(), delta.applied_to(kind.identity()));
            return Some(vec![self.add_transform(block, kind, &value, Some(pivot))?]);
        };
        let old = transform.value_at(clock)?;
        self.set_vector(transform.tokens.start + 1..transform.tokens.end, [old, delta.applied_to(old)], playhead)
    }

    /// Changes a block's vector item, such as a camera's `location`, from `old` to `new` at the playhead.
    ///
    /// An expression that is not plain stays, and the change goes into an offset that is added to it.
    pub fn set_item(&self, block: usize, word: &str, [old, new]: [DVec3; 2], playhead: Playhead) -> Option<Vec<Edit>> {
        let Some(at) = self.direct_tokens(block).filter(|&at| self.word(at) == word).last() else {
            return Some(vec![self.append(block, &[format!("{word} {}", playhead.format_change(old, new))])?]);
        };
        let end = self.expression_end(at + 1)?;
        let plain = |start: usize| Some((start, to_vector(&self.numbers_at(start..end, playhead.clock)?)?));
        let mut terms = (at + 2..end).rev().filter(|&start| self.is(start - 1, Punct::Plus));
        let Some((start, value)) = plain(at + 1).or_else(|| plain(terms.next()?)) else {
            let offset = (old != new).then(|| format!(" + {}", playhead.format_change(DVec3::ZERO, new - old)));
            return Some(Vec::from_iter(offset.map(|offset| Edit::insert(self.bytes(end - 1).end, offset))));
        };
        self.set_vector(start..end, [value, if start == at + 1 { new } else { value + new - old }], playhead)
    }
}
