//! Moving, turning and scaling an object by editing the transforms at the end of its block.
//!
//! Moves go last. Turns and scalings go before the moves that end the block, so they act about the object's pivot
//! wherever those take it.

use super::{Edit, Field, Key, Script, Track, spell};
use kinora_base::{Aabb, DAffine3, DVec3};
use kinora_scene::Movement;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Translate,
    Rotate,
    Scale,
}

/// A transform to add to those that a block has.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub kind: Kind,
    pub by: DVec3,
    pub pivot: Pivot,
    pub clock: f64,
    /// To key the change at `clock`: how near in time a stop has to be to take it.
    pub keying: Option<f64>,
}

/// What an object turns and scales about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pivot {
    /// In the space that the block is written in.
    pub place: DVec3,
    /// Where that is before the closing moves.
    pub offset: DVec3,
}

struct Statement<'a> {
    kind: Kind,
    tokens: Range<usize>,
    field: Field,
    track: Option<&'a Track>,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Translate, Self::Rotate, Self::Scale];

    pub fn word(self) -> &'static str {
        ["translate", "rotate", "scale"][self as usize]
    }

    fn of(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.word() == word)
    }

    /// The value that changes nothing.
    pub fn neutral(self) -> DVec3 {
        if self == Self::Scale { DVec3::ONE } else { DVec3::ZERO }
    }

    /// POV-Ray takes a scale of 0 as 1, so a very small one stands in for it.
    pub fn writable(self, number: f64) -> f64 {
        if self == Self::Scale && number.abs() < 1e-4 { 1e-4 } else { number }
    }

    fn combine(self, value: DVec3, by: DVec3) -> [f64; 3] {
        (if self == Self::Scale { value * by } else { value + by }).to_array().map(|number| self.writable(number))
    }
}

fn vector(numbers: Vec<f64>) -> Option<DVec3> {
    Field { range: 0..0, numbers: Some(numbers) }.vector()
}

impl Statement<'_> {
    fn value_at(&self, clock: f64) -> Option<DVec3> {
        self.track.map_or(self.field.vector(), |track| vector(track.value_at(clock)?))
    }

    /// Angles add up only about one axis.
    fn can_take(&self, change: &Change) -> bool {
        let shares_axis = |field: &Field| {
            field
                .vector()
                .is_some_and(|angles| (angles.abs() + change.by.abs()).cmpne(DVec3::ZERO).bitmask().count_ones() <= 1)
        };
        let adds_up = match self.track {
            _ if self.kind != Kind::Rotate => true,
            Some(track) => track.stops.iter().all(|stop| shares_axis(&stop.value)),
            None => shares_axis(&self.field),
        };
        self.kind == change.kind && adds_up && self.value_at(change.clock).is_some()
    }
}

impl Script {
    /// The transform that a track is the whole value of.
    pub fn kind_of(&self, track: &Track) -> Option<Kind> {
        let statement = self.statement(track.tokens.start.checked_sub(1)?)?;
        statement.track.map(|_| statement.kind)
    }

    /// Makes a track that is a whole transform another kind of transform.
    pub fn set_kind(&self, track: &Track, kind: Kind) -> Option<Vec<Edit>> {
        let old = self.kind_of(track)?;
        let mut edits = vec![Edit::replace(self.bytes(track.tokens.start - 1), kind.word())];
        let resting = track.stops.iter().filter(|stop| stop.value.vector() == Some(old.neutral()));
        edits.extend(resting.map(|stop| Edit::replace(stop.value.range.clone(), spell(&kind.neutral().to_array()))));
        Some(edits)
    }

    fn statement(&self, keyword: usize) -> Option<Statement<'_>> {
        let (kind, end) = (Kind::of(self.word(keyword))?, self.expression_end(keyword + 1)?);
        Some(Statement {
            kind,
            tokens: keyword..end,
            field: self.field(keyword + 1..end),
            track: self.track_of(keyword + 1..end),
        })
    }

    fn track_of(&self, tokens: Range<usize>) -> Option<&Track> {
        let found = self.tracks().binary_search_by_key(&tokens.start, |track| track.tokens.start).ok()?;
        Some(&self.tracks()[found]).filter(|track| track.tokens == tokens)
    }

    /// The unbroken run of transforms that ends a block, and where its last run of moves starts.
    fn closing(&self, block: usize) -> (Vec<Statement<'_>>, usize) {
        let mut statements: Vec<_> = self.items(block).filter_map(|at| self.statement(at)).collect();
        let (mut first, mut end) = (statements.len(), self.blocks()[block].close);
        while first > 0 && Some(statements[first - 1].tokens.end) == end {
            first -= 1;
            end = Some(statements[first].tokens.start);
        }
        statements.drain(..first);
        let moves = statements.iter().rposition(|statement| statement.kind != Kind::Translate).map_or(0, |at| at + 1);
        (statements, moves)
    }

    /// A transform's tokens, with the two moves around it if all that they do is give it a pivot.
    pub(super) fn with_pivot(&self, tokens: Range<usize>) -> Range<usize> {
        let moved = |at| self.statement(at).filter(|statement| statement.kind == Kind::Translate);
        let pair = || {
            let (before, after) = (moved(tokens.start.checked_sub(2)?)?, moved(tokens.end)?);
            let cancel = before.tokens.end == tokens.start && before.field.vector()? == -after.field.vector()?;
            cancel.then_some(before.tokens.start..after.tokens.end)
        };
        pair().unwrap_or(tokens)
    }

    /// The object's own origin if that lies within it, or else its middle. `bounds` are in the space of the block.
    pub fn pivot(&self, block: usize, bounds: Aabb, clock: f64) -> Pivot {
        let (statements, moves) = self.closing(block);
        let moved: Option<DVec3> = statements[moves..].iter().map(|statement| statement.value_at(clock)).sum();
        let reach = bounds.grown(0.05 * bounds.size().max_element() + 1e-3);
        match moved {
            Some(moved) if bounds.is_unbounded() || reach.contains(moved) => {
                Pivot { place: moved, offset: DVec3::ZERO }
            }
            Some(moved) => Pivot { place: bounds.centre(), offset: ((bounds.centre() - moved) * 1e4).round() / 1e4 },
            None => Pivot { place: bounds.centre(), offset: DVec3::ZERO },
        }
    }

    /// Adds a transform with this text as its value. With no pivot it goes last, and so acts about the origin.
    pub fn add_transform(&self, block: usize, kind: Kind, value: &str, pivot: Option<Pivot>) -> Option<Edit> {
        let mut lines = vec![format!("{} {value}", kind.word())];
        let Some(pivot) = pivot.filter(|_| kind != Kind::Translate) else { return self.append(block, &lines) };
        if pivot.offset != DVec3::ZERO {
            let moving = |by: DVec3| format!("translate {}", spell(&by.to_array()));
            lines = vec![moving(-pivot.offset), lines.remove(0), moving(pivot.offset)];
        }
        let (statements, moves) = self.closing(block);
        match statements.get(moves) {
            Some(first_move) => Some(self.insert_before(first_move.tokens.start, &lines)),
            None => self.append(block, &lines),
        }
    }

    /// Works a change into a transform or track that is there, if one can take it, or else adds one.
    pub fn change(&self, block: usize, change: &Change) -> Option<Vec<Edit>> {
        let Change { kind, by, pivot, clock, keying } = *change;
        let (statements, moves) = self.closing(block);
        let candidates = match kind {
            Kind::Translate => &statements[moves..],
            _ if pivot.offset == DVec3::ZERO => &statements[moves.saturating_sub(1)..moves],
            _ => &[],
        };
        let taker = |is_keyed| candidates.iter().rfind(|it| it.track.is_some() == is_keyed && it.can_take(change));
        let fresh = kind.combine(kind.neutral(), by);
        if let (Some(nearness), Some(statement)) = (keying, taker(true)) {
            return self.set_stop(statement.track?, clock, nearness, &kind.combine(statement.value_at(clock)?, by));
        }
        let value = match taker(false) {
            _ if keying.is_some() && clock > 0.0 => {
                Key { times: [0.0, clock], values: [kind.neutral().to_array().into(), fresh.into()] }.to_string()
            }
            Some(statement) => {
                let value = kind.combine(statement.field.vector()?, by);
                return Some(vec![Edit::replace(statement.field.range.clone(), spell(&value))]);
            }
            None => spell(&fresh),
        };
        Some(vec![self.add_transform(block, kind, &value, Some(pivot))?])
    }

    /// All of a block's transforms together. `None` unless each is made of plain numbers.
    pub fn placement(&self, block: usize, clock: f64) -> Option<DAffine3> {
        self.items(block).try_fold(DAffine3::IDENTITY, |placement, at| {
            let movement = match (self.word(at), Kind::of(self.word(at))) {
                ("matrix" | "transform", _) => return None,
                (_, None) => return Some(placement),
                (_, Some(Kind::Translate)) => Movement::translate,
                (_, Some(Kind::Rotate)) => Movement::rotate,
                (_, Some(Kind::Scale)) => Movement::scale,
            };
            Some(movement(self.statement(at)?.value_at(clock)?).matrix * placement)
        })
    }

    /// Changes a vector item of a block, such as a camera's `location`, from what it is at `clock`. A track there gets a
    /// stop, and if `is_keyed` a plain value becomes a track. An expression stays, and gets an offset that does either.
    pub fn set_item(
        &self,
        block: usize,
        word: &str,
        [old, new]: [DVec3; 2],
        (clock, nearness): (f64, f64),
        is_keyed: bool,
    ) -> Option<Vec<Edit>> {
        let text = |from: DVec3, to: DVec3| match is_keyed && clock > 0.0 {
            true => Key { times: [0.0, clock], values: [from.to_array().into(), to.to_array().into()] }.to_string(),
            false => spell(&to.to_array()),
        };
        let Some(at) = self.items(block).filter(|&at| self.word(at) == word).last() else {
            return Some(vec![self.append(block, &[format!("{word} {}", text(old, new))])?]);
        };
        let end = self.expression_end(at + 1)?;
        let plain = |start: usize| {
            let track = self.track_of(start..end);
            let value = track.map_or_else(|| self.field(start..end).vector(), |track| vector(track.value_at(clock)?));
            Some((start, track, value?))
        };
        let mut terms = (at + 2..end).rev().filter(|&start| self.word(start - 1) == "+");
        let Some((start, track, value)) = plain(at + 1).or_else(|| plain(terms.next()?)) else {
            let offset = (old != new).then(|| format!(" + {}", text(DVec3::ZERO, new - old)));
            return Some(Vec::from_iter(offset.map(|offset| Edit::insert(self.bytes(end - 1).end, offset))));
        };
        let new = if start == at + 1 { new } else { value + new - old };
        match track {
            Some(track) => self.set_stop(track, clock, nearness, &new.to_array()),
            None => Some(vec![Edit::replace(self.bytes_of(start..end), text(value, new))]),
        }
    }
}
