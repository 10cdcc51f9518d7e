//! Adding, changing, keying and removing a block's properties.

use super::{Edit, Playhead, format_numbers};
use crate::schema::{BlockSpec, Value, Word};
use crate::tree::{SyntaxTree, TokenKind};
use crate::views::{Field, Item, Track, initial_text, place_among};

/// What gives an object its look, and so goes when it gets a material.
const SURFACE: [&str; 6] = ["pigment", "normal", "finish", "texture", "material", "interior"];

/// Whether typed text is one whole value, which cannot swallow or close anything around it.
pub fn is_one_value(text: &str) -> bool {
    // A brace pairs only after another token.
    let tree = SyntaxTree::new(format!("= {text}"));
    let end = tree.value_end(1).or(tree.after_brackets(1));
    let is_valid = |at| tree.kind(at) != TokenKind::Error && tree.directive(at).is_none();
    end.is_some_and(|end| {
        end == tree.token_count() && tree.bytes(end - 1).end == tree.text().len() && (1..end).all(is_valid)
    })
}

impl SyntaxTree {
    /// Adds a row of the schema to a block, with its initial value.
    pub fn add_property(&self, block: usize, spec: &'static BlockSpec, word: &Word) -> Option<Edit> {
        self.insert_item(block, spec, word, initial_text(word, spec.initial(word)?))
    }

    /// Writes an item where the schema's order puts it, but never within a conditional or loop of the block.
    fn insert_item(&self, block: usize, spec: &'static BlockSpec, word: &Word, text: String) -> Option<Edit> {
        let items = self.items_as(block, spec);
        match place_among(spec, items.iter().map(|item| item.word), word) {
            Some(place) => Some(self.insert_before(self.outside_constructs(block, items[place].tokens.start), &[text])),
            None => self.append(block, &[text]),
        }
    }

    /// Returns the start of the outermost construct within a block that holds a token, or else the token.
    fn outside_constructs(&self, block: usize, token: usize) -> usize {
        self.constructs_around(token).find(|&start| start > self.blocks()[block].keyword).unwrap_or(token)
    }

    /// Gives a field this text. A track gets it at the playhead, and with auto-key any number starts one.
    pub fn set_field(&self, field: &Field, text: &str, playhead: Playhead) -> Option<Vec<Edit>> {
        match (&field.track, field.numbers_at(playhead.clock)) {
            (Some(track), _) => self.set_keyframe_text(track, playhead, text),
            (None, Some(old)) if field.takes_keys() && !text.contains("rgb") => {
                Some(self.replace_field(field, &playhead.format_text_change(&format_numbers(&old), text)))
            }
            _ if playhead.makes_track() => self.key_field(field, text, playhead),
            _ => Some(self.replace_field(field, text)),
        }
    }

    /// Gives a field a key of this text at the playhead, or just the text if it takes no keys.
    pub fn key_field(&self, field: &Field, text: &str, playhead: Playhead) -> Option<Vec<Edit>> {
        match &field.track {
            Some(track) => self.set_keyframe_text(track, playhead, text),
            None if field.takes_keys() => {
                Some(self.replace_field(field, &playhead.format_key([playhead.clock; 2], [text; 2])))
            }
            None => Some(self.replace_field(field, text)),
        }
    }

    /// Puts text in place of a field's whole value, with any keys that it has.
    pub fn replace_field(&self, field: &Field, text: &str) -> Vec<Edit> {
        let before = self.bytes(field.tokens.start - 1).end;
        if !field.is_written() {
            return vec![Edit::insert(before, format!(" {}", [field.component, text].join(" ").trim_start()))];
        }
        let mut bytes = self.bytes_of(field.tokens.clone());
        let names_space = ["rgb", "srgb", "color ", "colour "].iter().any(|word| text.starts_with(word));
        if names_space && !field.colour_word.is_empty() {
            bytes.start = self.bytes(field.tokens.start - 1).start;
        }
        // A name that stood for a colour leaves the numbers without a word.
        let was_name = matches!(field.kind, Value::Colour) && field.colour_word.is_empty() && text.starts_with('<');
        let gap = if before == bytes.start && !self.opens_value(field.tokens.start - 1) { " " } else { "" };
        let value = Edit::replace(bytes, format!("{gap}{}{text}", if was_name { "rgb " } else { "" }));
        let comma = (field.touches_value && text.starts_with(['-', '+', '('])).then(|| Edit::insert(before, ","));
        comma.into_iter().chain([value]).collect()
    }

    /// Takes one keyframe from a field's track. The last to go leaves its value.
    pub fn unkey_field(&self, field: &Field, keyframe: usize) -> Option<Vec<Edit>> {
        let track = field.track.as_ref()?;
        let text = |bytes: &std::ops::Range<usize>| &self.text()[bytes.clone()];
        let arguments = |kept: usize| {
            format!("({}, {})", text(&track.keyframes[kept].time.bytes), text(&track.keyframes[kept].value.bytes))
        };
        Some(match track.keyframes.len() {
            _ if track.is_lone_key => self.replace_field(field, text(&track.keyframes[keyframe].value.bytes)),
            2 => self.replace_field(field, &format!("From {0} To {0}", arguments(1 - keyframe))),
            _ => self.remove_keyframes(track, |other| other == keyframe),
        })
    }

    /// Gives a track that is a lone key a value at the playhead. At another time, that becomes its second keyframe.
    pub(super) fn extend_lone_key(&self, track: &Track, playhead: Playhead, value: &str) -> Option<Vec<Edit>> {
        let time = track.keyframes[0].time.float().filter(|_| track.is_lone_key)?;
        let set_value = |keyframe: usize| Edit::replace(track.keyframes[keyframe].value.bytes.clone(), value);
        if (time - playhead.clock).abs() <= playhead.tolerance {
            return Some(vec![set_value(0), set_value(1)]);
        }
        let moved = usize::from(playhead.clock > time);
        let time = Edit::replace(track.keyframes[moved].time.bytes.clone(), format_numbers(&[playhead.clock]));
        Some(vec![time, set_value(moved)])
    }

    /// Sets how many times the curve that leads to a keyframe runs.
    pub fn set_repeat(&self, track: &Track, keyframe: usize, repeat: f64) -> Option<Edit> {
        let (keyframe, repeat) = (track.keyframes.get(keyframe)?, format_numbers(&[repeat]));
        let start = keyframe.tokens.start;
        if !self.is_call(start, "Using") {
            return Some(self.insert_before(start, &[format!("Using (\"{}\", 1, {repeat}, \"\")", keyframe.easing)]));
        }
        let argument = self.split_at_commas(start + 2..self.after_brackets(start + 1)? - 1).nth(2)?;
        Some(Edit::replace(self.bytes_of(argument), repeat))
    }

    /// Gives an object a declared `texture` or `material`, in place of all that made its look.
    pub fn set_material(&self, block: usize, keyword: &str, name: &str) -> Option<Vec<Edit>> {
        let (spec, text) = (self.spec_of(block).filter(|spec| spec.is_solid())?, format!("{keyword} {{ {name} }}"));
        // A model's `material "Cap" { .. }` is for one of its parts.
        let is_look = |item: &Item| SURFACE.contains(&item.name()) && item.values.len() == 1;
        let old = Vec::from_iter(self.items_as(block, spec).into_iter().filter(is_look).map(|item| item.tokens));
        let kept = old.iter().position(|tokens| self.outside_constructs(block, tokens.start) == tokens.start);
        let new = match kept {
            Some(kept) => Edit::replace(self.bytes_of(old[kept].clone()), text),
            None => self.insert_item(block, spec, spec.word("texture")?, text)?,
        };
        let others = old.iter().enumerate().filter(|(index, _)| Some(*index) != kept);
        Some(others.map(|(_, tokens)| self.remove(tokens.clone())).chain([new]).collect())
    }
}

impl Track {
    /// Finds the keyframe that lies at the playhead.
    pub fn keyframe_at(&self, playhead: Playhead) -> Option<usize> {
        let is_near = |time: f64| (time - playhead.clock).abs() <= playhead.tolerance;
        self.keyframes.iter().rposition(|keyframe| keyframe.time.float().is_some_and(is_near))
    }
}
