//! The pivot of a block's turns and scalings, which is written as two moves that cancel.
//!
//! A pivot with keys or an expression is declared within the block, so that both moves share it.

use super::{Edit, Pivot, format_numbers};
use crate::scanner::Punct;
use crate::schema::Value;
use crate::tree::SyntaxTree;
use crate::views::{Field, Transform, TransformKind, to_vector};
use kinora_base::DVec3;
use std::ops::Range;

/// Rotations and scalings that follow one another.
struct Run {
    tokens: Range<usize>,
    /// The pivot, and the tokens of the moves from it and back, if the run has those around it.
    pivot: Option<(Point, [Range<usize>; 2])>,
}

#[derive(PartialEq)]
enum Point {
    Plain(DVec3),
    /// The tokens of the value in its declaration.
    Declared(Range<usize>),
}

impl SyntaxTree {
    fn runs(&self, block: usize) -> Vec<Run> {
        let transforms = Vec::from_iter(self.transforms(block));
        let is_move = |transform: &Transform| transform.kind == TransformKind::Translate;
        let groups = Vec::from_iter(transforms.chunk_by(|a, b| is_move(a) == is_move(b)));
        let mut runs: Vec<Run> = Vec::new();
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| !is_move(&group[0])) {
            let taken = runs.last().and_then(|run| Some(run.pivot.as_ref()?.1[1].clone()));
            let pivot = || {
                let (away, back) = (groups[index.checked_sub(1)?].last()?, groups.get(index + 1)?.first()?);
                let plain = back.value.vector().filter(|&point| away.value.vector() == Some(-point));
                let point = plain.map(Point::Plain).or_else(|| self.declared_point(block, away, back))?;
                (taken.as_ref() != Some(&away.tokens)).then(|| (point, [away.tokens.clone(), back.tokens.clone()]))
            };
            runs.push(Run { tokens: group[0].tokens.start..group[group.len() - 1].tokens.end, pivot: pivot() });
        }
        runs
    }

    /// Reads `translate -Name` and `translate Name`, if the block declares that name.
    fn declared_point(&self, block: usize, away: &Transform, back: &Transform) -> Option<Point> {
        let (sign, name) = (away.tokens.start + 1, back.tokens.start + 1);
        let is_pair = away.tokens.len() == 3
            && back.tokens.len() == 2
            && self.is(sign, Punct::Minus)
            && self.word(sign + 1) == self.word(name);
        let declared = is_pair.then(|| self.definition_of(name))??.token;
        let is_own = (self.blocks()[block].keyword..sign).contains(&declared) && self.is(declared + 1, Punct::Equal);
        is_own.then(|| Some(Point::Declared(declared + 2..self.expression_end(declared + 2)?)))?
    }

    /// Lists the first tokens of the moves that do nothing but make a pivot.
    pub fn pivot_moves(&self, block: usize) -> Vec<usize> {
        self.runs(block)
            .into_iter()
            .filter_map(|run| run.pivot)
            .flat_map(|(_, moves)| moves.map(|it| it.start))
            .collect()
    }

    /// Returns the point that a block's last rotation or scaling acts about, if it has one.
    pub fn written_pivot(&self, block: usize) -> Option<DVec3> {
        Some(if let Some((Point::Plain(point), _)) = self.runs(block).pop()?.pivot { point } else { DVec3::ZERO })
    }

    /// Reads a block's pivot as a value of some kind, if it is declared.
    pub fn pivot_field(&self, block: usize, kind: &'static Value) -> Option<Field> {
        let (Point::Declared(tokens), _) = self.runs(block).pop()?.pivot? else { return None };
        let mut field = self.argument_field(kind, tokens);
        field.touches_value = false;
        Some(field)
    }

    /// Returns where a declared pivot lies in the block's space, if only plain moves follow it.
    pub fn declared_pivot(&self, block: usize, clock: f64) -> Option<Pivot> {
        let (Point::Declared(tokens), [_, back]) = self.runs(block).pop()?.pivot? else { return None };
        let later = self.transforms(block).filter(|transform| transform.tokens.start >= back.end);
        let moved: Option<DVec3> = later.map(|transform| transform.value_at(clock)).sum();
        Some(Pivot { position: to_vector(&self.numbers_at(tokens, clock)?)? + moved?, offset: DVec3::ZERO })
    }

    /// Declares a block's pivot, unless that has been done.
    pub fn declare_pivot(&self, block: usize) -> Option<Vec<Edit>> {
        let (name, Run { tokens, pivot }) = (self.free_name("Pivot"), self.runs(block).pop()?);
        let [away, back] = ["-", ""].map(|sign| format!("translate {sign}{name}"));
        let declaration = |point: DVec3| format!("#local {name} = {};", format_numbers(&point.to_array()));
        Some(match pivot {
            None => vec![
                self.insert_before(tokens.start, &[declaration(DVec3::ZERO), away]),
                self.insert_after_run(&tokens, &back),
            ],
            Some((Point::Plain(point), [first, second])) => vec![
                Edit::replace(self.bytes_of(first.clone()), declaration(point) + &self.separator(first.start) + &away),
                Edit::replace(self.bytes_of(second), back),
            ],
            Some((Point::Declared(_), _)) => Vec::new(),
        })
    }

    /// Makes a block's last rotations and scalings act about a point, and all others that shared their pivot.
    pub fn move_pivot(&self, block: usize, point: DVec3) -> Option<Vec<Edit>> {
        let runs = self.runs(block);
        let moves = [-point, point].map(|by| format!("translate {}", format_numbers(&by.to_array())));
        let Run { tokens, pivot } = runs.last()?;
        let Some((old, _)) = pivot else {
            let [away, back] = moves;
            let around = [self.insert_before(tokens.start, &[away]), self.insert_after_run(tokens, &back)];
            return Some(if point == DVec3::ZERO { Vec::new() } else { around.into() });
        };
        let shared = runs.iter().filter_map(|run| run.pivot.as_ref()).filter(|(other, _)| other == old);
        let rewrite = |(tokens, text): (&Range<usize>, &String)| match point == DVec3::ZERO {
            true => self.remove(tokens.clone()),
            false => Edit::replace(self.bytes_of(tokens.clone()), text),
        };
        Some(shared.flat_map(|(_, written)| written.iter().zip(&moves)).map(rewrite).collect())
    }

    /// Adds a transform that changes nothing yet. It shares the pivot that is written, or else takes this one.
    pub fn add_resting_transform(&self, block: usize, kind: TransformKind, pivot: Option<Pivot>) -> Option<Edit> {
        let value = if kind == TransformKind::Scale { "1" } else { "<0, 0, 0>" };
        let text = format!("{} {value}", kind.word());
        match (kind, self.runs(block).pop()) {
            // A scaling after a rotation would shear the object.
            (TransformKind::Scale, Some(run)) => Some(self.insert_before(run.tokens.start, &[text])),
            (TransformKind::Rotate, Some(run)) => Some(self.insert_after_run(&run.tokens, &text)),
            _ => self.add_transform(block, kind, value, pivot),
        }
    }

    fn insert_after_run(&self, run: &Range<usize>, text: &str) -> Edit {
        Edit::insert(self.bytes(run.end - 1).end, self.separator(run.start) + text)
    }
}
