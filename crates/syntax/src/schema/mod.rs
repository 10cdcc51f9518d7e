//! The table of the words that each block takes, with their values and meanings.
//!
//! [`SCENE`] and [`DECLARATION`] are its roots. An effect's parameters are not here but in the table of effects.
//! The evaluator's tests evaluate every row in its block, and check that a block takes no word without a row.

/// Defines blocks. `STATIC "name" [INCLUDED, ..] { rows }` is a block, and each of its rows is
/// `Place "word" after ["other", ..] [Value, ..] "meaning";`, where the place and `after` may be left out.
macro_rules! blocks {
    ($($(#[$doc:meta])* $visibility:vis $static:ident $name:literal [$($included:ident),*] {
        $($($place:ident)? $word:literal $(after $after:tt)? [$($value:expr),*] $meaning:literal;)*
    })*) => {$(
        $(#[$doc])*
        $visibility static $static: BlockSpec = BlockSpec {
            name: $name,
            own: &[$(Word {
                name: $word,
                place: [$(Place::$place,)? Place::Item][0],
                after: [$(&$after as &[&str],)? &[]][0],
                values: &[$($value),*],
                meaning: $meaning,
            }),*],
            included: &[$(&$included),*],
        };
    )*};
}

mod builtins;
mod choices;
mod data;
mod drawings;
mod initial;
mod models;
mod objects;
mod patterns;
mod rigs;
mod scene;
mod surfaces;
mod textures;
mod vocabulary;

pub use builtins::{BUILTINS, COLOUR_WORDS, STRING_FUNCTIONS};
pub use choices::{CHOICES, DIRECTIVE_WORDS, FILE_MODES, SELECTORS, SERIES, choice};
pub use initial::Initial;
pub use objects::{OBJECT_MODIFIERS, OBJECTS, TRANSFORMS};
pub use rigs::{JOINT, RIG, WALK};
pub use scene::{DECLARATION, SCENE, SHOT_HEADER};
pub use surfaces::{SURFACE_DEFINITION, SURFACE_RESHAPING};
pub use vocabulary::vocabulary;

use std::sync::LazyLock;

/// What a kind of block holds, or a group of words that several kinds share.
pub struct BlockSpec {
    /// The word before the block's brace. A group has an empty name.
    pub name: &'static str,
    /// The block's own rows.
    pub own: &'static [Word],
    /// The groups whose rows it takes too. An object's own words have to come before its modifiers.
    pub included: &'static [&'static BlockSpec],
}

/// A row of the table: a word with its values, or a value that is written without a word.
#[derive(Debug)]
pub struct Word {
    /// The word in its American spelling, or a label for a value that has no word.
    pub name: &'static str,
    /// Where in the block it stands.
    pub place: Place,
    /// If there are any of these words, the row counts only after one of them.
    pub after: &'static [&'static str],
    /// What follows the word. Commas part the values, and most of them may be left out.
    pub values: &'static [Value],
    /// What it does, in one line.
    pub meaning: &'static str,
}

/// Where a row stands in its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A word that comes before the arguments.
    Leading,
    /// A value without a word at the start of the block, in the order of the table.
    Argument,
    /// A word that comes after the arguments.
    Item,
    /// A value without a word that may stand among the items.
    Bare,
}

/// The kind of a value.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// A number.
    Float,
    /// A whole number from the first bound to the second.
    Integer(i32, i32),
    /// `on` or `off` as a number, which is `on` if it is left out.
    Switch,
    /// A vector of two components.
    Uv,
    /// A vector of three components.
    Vector,
    /// A vector of four components.
    Vector4,
    /// More numbers than a vector holds, between `<` and `>`.
    Coefficients,
    /// A colour.
    Colour,
    /// A string.
    Text,
    /// The name of a file, usually with one of these extensions.
    File(&'static [&'static str]),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The name of a declared value of this kind, such as `finish`.
    Declared(&'static str),
    /// An object's block or name.
    Object,
    /// A drawing's block or name.
    Drawing,
    /// A rig's block or name.
    Pose,
    /// `function { .. }`.
    Function,
    /// An effect's name, and its arguments in braces.
    Effect,
    /// A value of any kind that can be declared.
    Any,
    /// A colon.
    Colon,
    /// Braces that hold what this block does.
    Block(&'static BlockSpec),
    /// Braces that hold these values.
    List(&'static [Value]),
    /// Parentheses that hold these values.
    Parenthesised(&'static [Value]),
    /// An entry of a map: square brackets that hold these values, and then what this block does, if one is given.
    Entry(&'static [Value], Option<&'static BlockSpec>),
    /// These values, or none of them.
    Optional(&'static [Value]),
    /// These values, once or more.
    Repeated(&'static [Value]),
    /// The first of these runs of values that fits.
    Either(&'static [&'static [Value]]),
}

/// A whole number from 0 up.
const WHOLE: Value = Value::Integer(0, i32::MAX);
/// A whole number from 1 up.
const COUNT: Value = Value::Integer(1, i32::MAX);
const OPTIONAL_FLOAT: Value = Value::Optional(&[Value::Float]);

impl Word {
    /// Whether the name is written in the scene, and is not just a label.
    pub fn is_written(&self) -> bool {
        matches!(self.place, Place::Leading | Place::Item)
    }
}

impl BlockSpec {
    /// Lists the block's own rows, and then those of its groups.
    pub fn rows(&self) -> Box<dyn Iterator<Item = &'static Word>> {
        Box::new(self.own.iter().chain(self.included.iter().flat_map(|group| group.rows())))
    }

    /// Lists the words that may be written in the block.
    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.rows().filter(|row| row.is_written()).map(|row| row.name)
    }

    /// Finds the first row for a word that is written.
    pub fn word(&self, name: &str) -> Option<&'static Word> {
        let own = self.own.iter().find(|row| row.name == name && row.is_written());
        own.or_else(|| self.included.iter().find_map(|group| group.word(name)))
    }

    /// Whether the block takes a word.
    pub fn has(&self, name: &str) -> bool {
        !name.is_empty() && self.word(name).is_some()
    }

    /// Names the block's own words that need no other before them, as a message would: "`a`, `b` or `c`".
    pub fn list_words(&self) -> String {
        let free = self.own.iter().filter(|row| row.is_written() && row.after.is_empty());
        let mut words = Vec::from_iter(free.map(|row| format!("`{}`", row.name)));
        let last = words.pop().unwrap_or_default();
        if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
    }
}

/// Blocks hold one another in circles, so only the name is shown.
impl std::fmt::Debug for BlockSpec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {{ .. }}", self.name)
    }
}

/// Lists every kind of block, those nearest to the top level first.
pub fn blocks() -> &'static [&'static BlockSpec] {
    static BLOCKS: LazyLock<Vec<&BlockSpec>> = LazyLock::new(|| {
        let (mut blocks, mut next) = (vec![&SCENE, &DECLARATION], 0);
        while let Some(block) = blocks.get(next) {
            block.rows().for_each(|row| add_blocks(row.values, &mut blocks));
            next += 1;
        }
        blocks.retain(|block| !block.name.is_empty());
        blocks
    });
    &BLOCKS
}

fn add_blocks(values: &[Value], blocks: &mut Vec<&'static BlockSpec>) {
    for value in values {
        match *value {
            Value::Block(block) if !blocks.iter().any(|&known| std::ptr::eq(known, block)) => blocks.push(block),
            Value::List(inner) | Value::Optional(inner) | Value::Repeated(inner) => add_blocks(inner, blocks),
            Value::Either(choices) => choices.iter().for_each(|inner| add_blocks(inner, blocks)),
            _ => {}
        }
    }
}

/// Lists the kinds of block that a word opens. There may be several, as with `photons`.
pub fn blocks_named(name: &str) -> impl Iterator<Item = &'static BlockSpec> {
    blocks().iter().copied().filter(move |block| block.name == name)
}

/// Finds the row of a built-in constant or function.
pub fn builtin(name: &str) -> Option<&'static Word> {
    BUILTINS.word(name)
}
