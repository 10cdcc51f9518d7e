//! What the user has entered in one field, and what that means for the same field of another object.

use super::Change;
use crate::rounding::to_places;
use kinora_base::Gamma;
use kinora_syntax::schema::Value;
use kinora_syntax::{Field, Playhead, component, format_numbers};

/// The one number of a vector that has been changed.
#[derive(Clone, Debug)]
pub struct Component {
    /// Its index in the vector.
    pub index: usize,
    /// What it has become, which may be an expression.
    pub text: String,
    /// How far it has been dragged, if other objects are to move by as much and not to the same number.
    pub step: Option<f64>,
}

/// A change to the field that the inspector shows.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What is done to that field.
    pub change: Change,
    /// Which part of a vector is meant, if not all of it.
    pub component: Option<Component>,
    /// The word before that field's numbers, if it is a colour.
    pub colour_word: &'static str,
    /// The space that the scene's colours are in.
    pub gamma: Gamma,
}

impl Entry {
    /// Returns the change that does the same to another object's field, if there is one.
    pub(super) fn for_other(&self, field: &Field, playhead: Playhead) -> Option<Change> {
        let (own, numbers) = (|| value_at(field, playhead.clock), field.numbers_at(playhead.clock));
        Some(match (&self.change, &self.component) {
            (Change::Set(_), Some(Component { index, text, step })) => {
                let size = match field.kind {
                    Value::Uv => 2,
                    Value::Vector4 => 4,
                    _ => 3,
                };
                let mut numbers = numbers?;
                numbers.resize(size.max(numbers.len()), if let [all] = numbers[..] { all } else { 0.0 });
                let old = *numbers.get(*index)?;
                let text = step.map_or_else(|| text.clone(), |step| format_numbers(&to_places(&[old + step], 9)));
                Change::Set(with_component(&numbers, *index, text))
            }
            (Change::Set(text), None) if matches!(field.kind, Value::Colour) => {
                Change::Set(self.colour_for(text, field, numbers)?)
            }
            (Change::Set(text), None) => Change::Set(text.clone()),
            (Change::Key(_), _) => Change::Key(own()),
            (Change::Unkey(_), _) => Change::Unkey(field.track.as_ref()?.keyframe_at(playhead)?),
            (Change::Replace(_), _) => Change::Replace(field.track.as_ref().map(|_| own())?),
        })
    }

    /// Writes the entered colour for another field. One with another word, such as `srgbt`, keeps its transparency.
    fn colour_for(&self, text: &str, field: &Field, old: Option<Vec<f64>>) -> Option<String> {
        let (word, new) = (field.colour_word, Field::unwritten(&Value::Vector4, text).numbers_at(0.0));
        if word == self.colour_word && (new.is_none() || !word.is_empty()) {
            return Some(text.into());
        }
        let Some(new) = new else {
            // An expression takes its own word along, for which a key has no room.
            let own_word = if self.colour_word.is_empty() { "color" } else { self.colour_word };
            let whole = if text.contains("rgb") { text.into() } else { format!("{own_word} {text}") };
            return field.track.is_none().then_some(whole);
        };
        let [from, to] = [self.colour_word, word].map(|it| if it.starts_with('s') { Gamma::Srgb } else { self.gamma });
        let convert = |part: f64| if from == to { part } else { to.encode(from.decode(part as f32)).into() };
        let transparency =
            (0..word.matches(['f', 't']).count()).map(|at| component(old.as_deref().unwrap_or(&[]), 3 + at));
        let all = Vec::from_iter((0..3).map(|index| convert(component(&new, index))).chain(transparency));
        Some(format_numbers(&to_places(&all, 4)))
    }
}

/// Returns a field's value at a clock as text.
pub fn value_at(field: &Field, clock: f64) -> String {
    let numbers = field.numbers_at(clock).filter(|_| field.track.is_some() || !field.is_written());
    numbers.map_or_else(|| field.text_at(clock).into(), |numbers| format_numbers(&numbers))
}

/// Writes numbers with typed text for one of them. A whole vector or colour stands for them all.
pub fn with_component(numbers: &[f64], index: usize, text: String) -> String {
    if numbers.len() == 1 || text.starts_with('<') || text.contains("rgb") {
        return text;
    }
    let mut parts = Vec::from_iter(numbers.iter().map(|&number| format_numbers(&[number])));
    parts[index] = text;
    format!("<{}>", parts.join(", "))
}
