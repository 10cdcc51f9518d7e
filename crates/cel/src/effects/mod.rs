//! The table of effects.

use crate::{Drawing, Figure, Keyed, Moment};
use kinora_base::{Content, Digester, Shared};
use std::sync::Arc;

pub static ALL: &[Kind] = &[];

pub fn find(name: &str) -> Option<&'static Kind> {
    ALL.iter().find(|kind| kind.name == name)
}

/// A row of the table.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether it draws its figure at other moments than the one asked for.
    pub shifts_time: bool,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub sort: Sort,
    pub required: bool,
}

/// What the language reads for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A float: [`Argument::Number`].
    Number,
    /// A float that may be left out after the name, and is then 1: [`Argument::Number`].
    Switch,
    /// A vector of two or three components: [`Argument::Number`].
    Vector,
    /// [`Argument::Number`].
    Colour,
    /// One of these words, bare or quoted: [`Argument::Choice`].
    Choice(&'static [&'static str]),
    /// [`Argument::Text`].
    Text,
    /// [`Argument::Figure`].
    Figure,
    /// Floats or vectors in braces: [`Argument::Numbers`].
    Numbers,
    /// Drawings in braces: [`Argument::Figures`].
    Figures,
    /// A file name: [`Argument::File`].
    File,
}

#[derive(Clone, Debug, Content)]
pub enum Argument {
    Number(Keyed),
    Choice(usize),
    Text(Arc<str>),
    Figure(Shared<Figure>),
    Numbers(Vec<Keyed>),
    Figures(Vec<Shared<Figure>>),
    File(Shared<Vec<u8>>),
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: &'static Kind,
    /// One for each parameter; `None` where the default holds.
    pub arguments: Vec<Option<Argument>>,
}

impl Content for Effect {
    fn feed(&self, digester: &mut Digester) {
        (self.kind.name, &self.arguments).feed(digester);
    }
}

impl Effect {
    /// An error says what is wrong with the arguments.
    pub fn new(kind: &'static Kind, arguments: Vec<Option<Argument>>) -> Result<Self, String> {
        Ok(Self { kind, arguments })
    }

    pub fn apply(&self, figure: &Figure, moment: &Moment) -> Drawing {
        figure.draw(moment)
    }

    /// Whether it can treat the same drawing differently at different moments.
    pub fn moves(&self) -> bool {
        true
    }
}
