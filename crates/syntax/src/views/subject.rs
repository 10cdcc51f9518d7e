//! What each track animates.

use super::item::Item;
use super::rig::is_goal_option;
use super::track::Track;
use crate::scanner::Punct;
use crate::schema::{self, Place, Value};
use crate::tree::{SyntaxTree, TokenKind};
use rustc_hash::FxHashMap;

/// Where the table of words has no answer, the word that a track animates is sought among this many tokens before it.
const LOOKBACK: usize = 200;

/// What a track gives a value to.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackSubject {
    /// Its name, such as `radius`, `translate y` or `turn knee`.
    pub name: String,
    /// Whether the track's values are whole colours.
    pub is_colour: bool,
}

impl SyntaxTree {
    /// Returns the word or declared name before a track. The operands of the expression around it are passed over.
    pub fn property(&self, track: &Track) -> &str {
        use Punct::{Equal, Less, OpenBrace, OpenParen};
        let (mut depth, mut call) = (0, None);
        for at in (track.tokens.start.saturating_sub(LOOKBACK)..track.tokens.start).rev() {
            match self.kind(at) {
                TokenKind::Punct(Punct::CloseParen) => depth += 1,
                TokenKind::Punct(OpenParen) if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Punct(Punct::CloseBrace | Punct::Semicolon) | TokenKind::Directive(_) => break,
                TokenKind::Keyword(word) if schema::builtin(word.text()).is_none() => return self.token_text(at),
                TokenKind::Name => match self.kind(at + 1) {
                    TokenKind::Punct(OpenParen) => call = Some(at),
                    TokenKind::Punct(sign) if ![Equal, Less, OpenBrace].contains(&sign) => {}
                    _ => return self.token_text(at),
                },
                _ => {}
            }
        }
        call.map_or("value", |at| self.token_text(at))
    }

    /// Says what each of [`Self::tracks`] animates.
    pub fn track_subjects(&self) -> Vec<TrackSubject> {
        let mut items = FxHashMap::default();
        let subject = |track: &Track| {
            if let Some(kind) = self.transform_kind(track) {
                return TrackSubject { name: kind.word().into(), is_colour: false };
            }
            let start = track.tokens.start;
            let item = self.enclosing_block(track.bytes.start).and_then(|block| {
                let items: &Vec<Item> = items.entry(block).or_insert_with(|| self.items(block));
                let index = items.partition_point(|item| item.tokens.end <= start);
                let mut subject = self.subject_in(block, items.get(index)?, track)?;
                if subject.name == "weight" {
                    subject.name.extend(self.joint_of_goal(&items[..index]).map(|joint| format!(" {joint}")));
                }
                Some(subject)
            });
            item.unwrap_or_else(|| {
                let is_colour = is_colour_word(self.word(start.wrapping_sub(1)));
                let declared = self.declared_name(start.saturating_sub(usize::from(is_colour)));
                TrackSubject { name: declared.unwrap_or(self.property(track)).into(), is_colour }
            })
        };
        self.tracks().iter().map(subject).collect()
    }

    /// Returns the joint of the goal that some items end with.
    fn joint_of_goal(&self, items: &[Item]) -> Option<&str> {
        let goal = items.iter().rfind(|item| !is_goal_option(item))?;
        self.string(goal.values.first()?.tokens.start)
    }

    fn subject_in(&self, block: usize, item: &Item, track: &Track) -> Option<TrackSubject> {
        let (word, start) = (item.word?, track.tokens.start);
        let value = item.values.iter().find(|value| value.tokens.contains(&start))?;
        if matches!(value.kind, Value::Entry(..) | Value::Effect) {
            return None;
        }
        let is_colour = matches!(value.kind, Value::Colour);
        let mut name = match word.place {
            Place::Bare | Place::Argument if is_colour => "colour",
            Place::Bare => self.keyword(block),
            _ => word.name,
        }
        .to_owned();
        if let Some(joint) = self.string(item.values[0].tokens.start) {
            name = format!("{name} {joint}");
        }
        let first = value.tokens.start + usize::from(is_colour_word(self.word(value.tokens.start)));
        let is_component = self.is(first, Punct::Less) && self.is(value.tokens.end - 1, Punct::Greater);
        if is_component {
            let names = if is_colour { ["red", "green", "blue"] } else { ["x", "y", "z"] };
            let commas = self.siblings(first..start).filter(|&at| self.is(at, Punct::Comma)).count();
            name.extend(names.get(commas).map(|part| format!(" {part}")));
        }
        let is_whole = track.keyframes.iter().any(|key| key.value.numbers.as_ref().is_some_and(|it| it.len() > 1));
        Some(TrackSubject { name, is_colour: is_colour && !is_component && (is_whole || first == start) })
    }
}

fn is_colour_word(word: &str) -> bool {
    word.trim_start_matches('s').starts_with("rgb")
}
