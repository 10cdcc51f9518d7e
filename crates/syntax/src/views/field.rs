//! One value of an item, in the form that an editor shows and changes it.

use super::item::{Item, ItemValue};
use super::track::Track;
use crate::keyword::Keyword;
use crate::scanner::Punct;
use crate::schema::Value;
use crate::strings::unescape;
use crate::tree::{SyntaxTree, TokenKind};
use std::ops::Range;

/// The words that give a colour its transparency, in the order of its components.
pub const TRANSPARENCY: [&str; 2] = ["filter", "transmit"];

/// A number, vector, colour, string or word that an item has, or could have.
#[derive(Clone, Debug)]
pub struct Field {
    /// The kind that the schema gives the value.
    pub kind: &'static Value,
    /// The word of a colour's further component, such as `filter`. It is empty for any other value.
    pub component: &'static str,
    /// The word before a colour's numbers, such as `srgbt`, if there is one.
    pub colour_word: &'static str,
    /// The characters of a value that is one plain string.
    pub string: Option<String>,
    /// The track that is the whole value.
    pub track: Option<Track>,
    /// The value's tokens. They are none for a switch or a component that is left out.
    pub(crate) tokens: Range<usize>,
    /// Whether another value ends right before this one, so that a sign would join the two.
    pub(crate) touches_value: bool,
    /// Whether the value has to be the same in all frames.
    pub(super) is_constant: bool,
    text: String,
    numbers: Option<Vec<f64>>,
}

impl Field {
    /// Makes a field that shows a value which no scene has written. It cannot be edited.
    pub fn unwritten(kind: &'static Value, text: &str) -> Self {
        let tree = SyntaxTree::new(format!("({text})"));
        tree.argument_field(kind, 1..tree.token_count() - 1)
    }

    /// Returns the value as it is written. Of a track, that is the value of the last keyframe up to a clock.
    pub fn text_at(&self, clock: f64) -> &str {
        let Some(Track { keyframes, bytes, .. }) = &self.track else { return &self.text };
        let last = keyframes.iter().rfind(|keyframe| keyframe.time.float().is_some_and(|time| time <= clock));
        let value = &last.unwrap_or(&keyframes[0]).value.bytes;
        &self.text[value.start - bytes.start..value.end - bytes.start]
    }

    /// Evaluates the value at a clock, if it is written in plain numbers.
    pub fn numbers_at(&self, clock: f64) -> Option<Vec<f64>> {
        self.track.as_ref().map_or_else(|| self.numbers.clone(), |track| track.value_at(clock))
    }

    /// Whether the scene writes the value.
    pub fn is_written(&self) -> bool {
        !self.tokens.is_empty()
    }

    /// Whether a track can stand for the value.
    pub fn takes_keys(&self) -> bool {
        !self.is_constant && self.is_numeric()
    }

    /// Whether the value is a number, a vector or a colour.
    pub fn is_numeric(&self) -> bool {
        use Value::{Colour, Float, Integer, Uv, Vector, Vector4};
        matches!(self.kind, Float | Integer(..) | Uv | Vector | Vector4 | Colour)
    }
}

impl SyntaxTree {
    /// Reads the arguments of the macro call that starts at a token. Each is taken for a colour, a vector or a float.
    pub fn argument_fields(&self, call: usize) -> Vec<Field> {
        let Some(end) = self.after_brackets(call + 1) else { return Vec::new() };
        let field = |tokens: Range<usize>| {
            let kind = match self.numbers_at(tokens.clone(), 0.0).map(|numbers| numbers.len()) {
                Some(2..) => &Value::Vector,
                None if self.word(tokens.start).contains("rgb") => &Value::Colour,
                _ => &Value::Float,
            };
            self.argument_field(kind, tokens)
        };
        self.split_at_commas(call + 2..end - 1).filter(|tokens| !tokens.is_empty()).map(field).collect()
    }

    /// Reads a value that belongs to no word of the schema.
    pub(crate) fn argument_field(&self, kind: &'static Value, tokens: Range<usize>) -> Field {
        let (item, mut found) = (Item { word: None, tokens: tokens.clone(), values: Vec::new() }, Vec::new());
        match kind {
            Value::Colour => self.colour_fields(&item, tokens, false, &mut found),
            _ => found.push(self.field(&item, kind, tokens)),
        }
        found.swap_remove(0)
    }

    /// Reads an item's values, but for its blocks. If `with_transparency` is set, a colour has all of
    /// [`TRANSPARENCY`], written or not.
    pub(super) fn fields(&self, item: &Item, with_transparency: bool) -> Vec<Field> {
        let mut fields = Vec::new();
        for ItemValue { kind, tokens } in &item.values {
            match kind {
                Value::Block(_) | Value::Colon => {}
                // Such a word only says what follows it, as `ttf` does.
                Value::Choice(words) if item.values.len() > 1 && (words.len() == 1 || words.contains(&"png")) => {}
                Value::Colour => self.colour_fields(item, tokens.clone(), with_transparency, &mut fields),
                Value::Entry([_, Value::Colour], None) if let Some((place, colour)) = self.colour_entry(tokens) => {
                    fields.push(self.field(item, &Value::Float, place));
                    self.colour_fields(item, colour, false, &mut fields);
                }
                _ => fields.push(self.field(item, kind, tokens.clone())),
            }
        }
        match item.word.map(|word| word.values) {
            Some([] | [Value::Switch] | [Value::Optional([Value::Float])]) if fields.is_empty() => {
                vec![self.field(item, &Value::Switch, item.tokens.end..item.tokens.end)]
            }
            _ => fields,
        }
    }

    /// Splits an entry such as `[0.5 rgb 1]` into its place and its colour.
    fn colour_entry(&self, tokens: &Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
        let place = tokens.start + 1..self.expression_end(tokens.start + 1)?;
        let start = self.after_comma(place.end);
        (self.colour_end(start)? == tokens.end - 1).then_some((place, start..tokens.end - 1))
    }

    fn colour_fields(&self, item: &Item, tokens: Range<usize>, with_transparency: bool, fields: &mut Vec<Field>) {
        let mut start = tokens.start + usize::from(self.kind(tokens.start) == TokenKind::Keyword(Keyword::Color));
        let colour_word = match self.kind(start) {
            TokenKind::Keyword(keyword) if keyword.text().contains("rgb") => keyword.text(),
            _ => "",
        };
        start += usize::from(!colour_word.is_empty());
        let mut parts = Vec::new();
        let mut end = self.expression_end(start).unwrap_or(start);
        let colour = Field { colour_word, ..self.field(item, &Value::Colour, start..end) };
        while let Some(&component) = TRANSPARENCY.iter().find(|&&word| word == self.word(end))
            && let Some(next) = self.expression_end(end + 1).filter(|&next| next <= tokens.end)
        {
            parts.push(Field { component, touches_value: false, ..self.field(item, &Value::Float, end + 1..next) });
            end = next;
        }
        if end != tokens.end {
            // A colour such as `red 1 green 0.5` is shown whole.
            return fields.push(self.field(item, &Value::Colour, tokens));
        }
        fields.push(colour);
        for component in TRANSPARENCY {
            let is_in_vector = colour_word.contains(&component[..1]);
            match parts.iter().rfind(|part| part.component == component) {
                Some(part) => fields.push(part.clone()),
                None if with_transparency && !colour_word.is_empty() && !is_in_vector => fields.push(Field {
                    component,
                    numbers: Some(vec![0.0]),
                    ..self.field(item, &Value::Float, end..end)
                }),
                None => {}
            }
        }
    }

    /// Whether a token is a sign after which a value starts afresh.
    pub(crate) fn opens_value(&self, token: usize) -> bool {
        matches!(
            self.kind(token),
            TokenKind::Punct(Punct::Comma | Punct::OpenBrace | Punct::OpenBracket | Punct::OpenParen)
        )
    }

    fn field(&self, item: &Item, kind: &'static Value, tokens: Range<usize>) -> Field {
        let before = tokens.start - 1;
        let is_after_word = before == item.tokens.start && item.word.is_some_and(|word| word.is_written());
        let is_parted = self.opens_value(before);
        let is_after_keyword = matches!(self.kind(before), TokenKind::Keyword(_))
            && !matches!(self.word(before), "x" | "y" | "z" | "t" | "u" | "v" | "pi" | "clock");
        Field {
            kind,
            component: "",
            is_constant: false,
            colour_word: "",
            string: self.string(tokens.start).filter(|_| tokens.len() == 1).map(unescape),
            track: self.track_of(tokens.clone()).cloned(),
            touches_value: !is_after_word && !is_parted && !is_after_keyword && self.directive(before).is_none(),
            text: if tokens.is_empty() { String::new() } else { self.text_of(tokens.clone()).into() },
            numbers: self.expr(tokens.clone()).numbers,
            tokens,
        }
    }
}
