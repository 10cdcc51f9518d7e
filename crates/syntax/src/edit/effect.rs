//! Adding, changing, keying, reordering and removing effects.

use super::keys::format_keyframe;
use super::{Edit, Playhead, format_numbers};
use crate::views::EffectCall;
use kinora_cel::effects::{Kind, Role, Sort};

/// A point that a new effect needs starts in the middle of the picture.
const PICTURE_CENTRE: &str = "<500, 500>";

/// Writes an effect that can be seen at once, or returns `None` if it needs another drawing and is given none.
pub fn new_effect(kind: &Kind, drawing: Option<&str>) -> Option<String> {
    let mut is_possible = true;
    let call = kind.call(|parameter| match (parameter.role, parameter.sort) {
        (Role::Optional, _) => String::new(),
        (_, sort @ (Sort::Figure | Sort::Figures)) => {
            is_possible &= drawing.is_some();
            let name = drawing.unwrap_or_default();
            if sort == Sort::Figure { name.into() } else { format!("{{ {name}, {name} }}") }
        }
        (Role::Required, Sort::Vector(_)) => PICTURE_CENTRE.into(),
        _ => parameter.showcase.into(),
    });
    is_possible.then_some(call)
}

impl EffectCall<'_> {
    /// Sets a parameter to this text.
    pub fn set(&self, parameter: usize, text: &str) -> Option<Vec<Edit>> {
        let (tree, name) = (self.tree, self.kind.parameters[parameter].name);
        Some(vec![match self.argument(parameter) {
            Some(tokens) if tokens.is_empty() => Edit::insert(tree.bytes(tokens.start - 1).end, format!(" {text}")),
            // A `drawing { }` that served as its own label leaves that label behind.
            Some(tokens) if tree.word(tokens.start) == name && tree.block_at(tokens.start + 1).is_some() => {
                let is_labelled = tree.word(tokens.start - 1) == name;
                let is_first = tokens.start == tree.blocks()[self.block].keyword + 2 && parameter == 0;
                Edit::replace(
                    tree.bytes_of(tokens),
                    if is_labelled || is_first { text.into() } else { format!("{name} {text}") },
                )
            }
            Some(tokens) => Edit::replace(tree.bytes_of(tokens), text),
            None => tree.append(self.block, &[format!("{name} {text}")])?,
        }])
    }

    /// Sets a parameter to these numbers, within its range. A track gets them at the playhead.
    pub fn set_numbers(&self, parameter: usize, numbers: &[f64], playhead: Playhead) -> Option<Vec<Edit>> {
        let [least, most] = self.kind.parameters[parameter].range;
        let numbers = Vec::from_iter(numbers.iter().map(|number| number.clamp(least, most)));
        match self.track(parameter) {
            Some(track) => self.tree.set_keyframe(track, playhead, &numbers),
            None => self.set(parameter, &format_numbers(&numbers)),
        }
    }

    /// Makes a plain value into a track that gets to it from the default by `clock`, or by the end if that is 0.
    pub fn key(&self, parameter: usize, clock: f64) -> Option<Vec<Edit>> {
        let to = self.numbers(parameter, clock)?;
        let from = self.kind.parameters[parameter].default.map_or(to.clone(), |default| default[..to.len()].into());
        let end = if clock > 0.0 { clock } else { 1.0 };
        self.set(parameter, &format!("{} {}", format_keyframe("From", 0.0, &from), format_keyframe("To", end, &to)))
    }

    /// Deletes the effect.
    pub fn remove(&self) -> Vec<Edit> {
        vec![self.tree.remove(self.tokens.clone())]
    }

    /// Swaps the effect with another of the same file.
    pub fn swap(&self, other: &Self) -> Vec<Edit> {
        let put = |at: &Self, from: &Self| {
            Edit::replace(self.tree.bytes_of(at.tokens.clone()), self.tree.text_of(from.tokens.clone()))
        };
        vec![put(self, other), put(other, self)]
    }
}
