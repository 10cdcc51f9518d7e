//! Adding, changing, keying, reordering and removing effects.

use super::Edit;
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

    /// Writes a number, vector or colour that is left out, with its default or else with a value to start from.
    pub fn write(&self, parameter: usize) -> Option<Vec<Edit>> {
        let row = &self.kind.parameters[parameter];
        let start = || match row.sort {
            Sort::Vector(2) => PICTURE_CENTRE.into(),
            Sort::Colour => "rgb 0.5".into(),
            _ => "1".into(),
        };
        match self.argument(parameter) {
            Some(_) => Some(Vec::new()),
            None => self.set(parameter, &row.default_text().unwrap_or_else(start)),
        }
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
