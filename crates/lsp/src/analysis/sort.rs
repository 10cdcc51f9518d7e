//! The sort of value that a name has, and whether that fits a place.

use super::names::Defined;
use super::project::Project;
use kinora_syntax::scanner::Punct;
use kinora_syntax::schema::{self, Value};
use kinora_syntax::{DefinitionKind, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Unknown,
    Macro,
    /// A float or a vector.
    Number,
    Colour,
    Text,
    /// An `object`, or what one of the words of a declaration makes.
    Block(&'static str),
}

/// How well a name fits a place, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Possible,
}

impl Sort {
    /// Goes by the first token of the value.
    pub fn as_written(defined: Defined) -> Self {
        let tree = &defined.file.tree;
        let start = match defined.definition.kind {
            DefinitionKind::Macro => return Self::Macro,
            DefinitionKind::LoopCounter => return Self::Number,
            DefinitionKind::Global | DefinitionKind::Local if tree.is(defined.definition.token + 1, Punct::Equal) => {
                defined.definition.token + 2
            }
            _ => return Self::Unknown,
        };
        let (word, opens_block) = (tree.word(start), tree.is(start + 1, Punct::OpenBrace));
        match tree.kind(start) {
            TokenKind::String => Self::Text,
            TokenKind::Number | TokenKind::Vector | TokenKind::Punct(Punct::Less | Punct::Minus) => Self::Number,
            // This blends drawings and poses as well as objects.
            _ if word.is_empty() || word == "inbetween" => Self::Unknown,
            TokenKind::Name if !opens_block => Self::Unknown,
            _ if opens_block && schema::OBJECTS.has(word) => Self::Block("object"),
            _ if word == "data" => Self::Block("array"),
            _ if schema::COLOUR_WORDS.has(word) => Self::Colour,
            _ if schema::STRING_FUNCTIONS.has(word) => Self::Text,
            _ if let Some(row) = schema::DECLARATION.word(word) => Self::Block(row.name),
            _ if schema::builtin(word).is_some() => Self::Number,
            _ => Self::Unknown,
        }
    }

    /// Reads the evaluator's words for a kind of value, such as "a float".
    fn as_evaluated(kind: &str) -> Self {
        match kind.rsplit(' ').next().unwrap_or_default() {
            "float" | "vector" => Self::Number,
            "colour" => Self::Colour,
            "string" => Self::Text,
            "macro" => Self::Macro,
            "medium" => Self::Block("media"),
            noun => schema::DECLARATION.word(noun).map_or(Self::Unknown, |row| Self::Block(row.name)),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Unknown => "",
            Self::Macro => "macro",
            Self::Number => "number",
            Self::Colour => "colour",
            Self::Text => "string",
            Self::Block(word) => word,
        }
    }

    pub fn fit(self, wanted: &Value) -> Option<Fit> {
        use Value::*;
        let is_numeric = matches!(wanted, Float | Integer(..) | Switch | Uv | Vector | Vector4 | Coefficients);
        let block = match *wanted {
            Choice(_) | Effect | Function | Colon | Block(_) | List(_) | Parenthesised(_) | Entry(..) => return None,
            Any => return Some(Fit::Exact),
            Declared(kind) if !schema::DECLARATION.has(kind) && schema::blocks_named(kind).next().is_none() => {
                return Some(Fit::Exact);
            }
            Declared(kind) => kind,
            Object => "object",
            Drawing => "drawing",
            Pose => "rig",
            _ => "",
        };
        match self {
            Self::Number if is_numeric => Some(Fit::Exact),
            Self::Colour if matches!(wanted, Colour) => Some(Fit::Exact),
            Self::Text if matches!(wanted, Text | File(_)) => Some(Fit::Exact),
            Self::Block(own) if own == block => Some(Fit::Exact),
            Self::Number | Self::Colour | Self::Block("function" | "spline")
                if is_numeric || matches!(wanted, Colour) =>
            {
                Some(Fit::Possible)
            }
            Self::Unknown | Self::Macro | Self::Block("array" | "dictionary") => Some(Fit::Possible),
            _ => None,
        }
    }
}

impl Project {
    /// Finds a name's sort from its declaration, or from the last check where the text does not settle it.
    pub(super) fn sort(&self, defined: Defined) -> Sort {
        let written = Sort::as_written(defined);
        let evaluated = || {
            let frames = &self.report.as_ref().filter(|_| !defined.is_local())?.frames;
            frames.iter().find_map(|frame| frame.values.get(defined.name())).map(|value| Sort::as_evaluated(value.kind))
        };
        match written {
            Sort::Unknown => evaluated().unwrap_or(written),
            // A product such as `0.5 * Red` starts as a number does.
            Sort::Number => evaluated().filter(|&sort| sort == Sort::Colour).unwrap_or(written),
            _ => written,
        }
    }
}
