//! The grammar of an effect's arguments, `fx name { value.. parameter value.. }`.
//!
//! Values come first by position and then by name, and a variable may be named like a parameter. The evaluator and the
//! tree both ask a [`Binder`] which parameter comes next, so that they cannot disagree.

use kinora_cel::effects::{Kind, Sort};

/// What stands at the start of the next argument.
#[derive(Clone, Copy, Debug)]
pub struct Lookahead<'a> {
    /// The first token if it is a word, and otherwise an empty string.
    pub word: &'a str,
    /// Whether the scene has given that word a value.
    pub is_declared: bool,
    /// Whether the word is built in and starts a value, as `x`, `rgb` and `From` do.
    pub is_builtin: bool,
    /// The token after it.
    pub following: Following<'a>,
}

/// The second token of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Following<'a> {
    /// A keyword or a name.
    Word(&'a str),
    /// A number, a string or the start of a vector.
    Literal,
    /// An opening brace.
    Brace,
    /// Anything else, which may continue an expression.
    Other,
}

/// The parameter that an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The parameter's index among those of the effect.
    pub parameter: usize,
    /// Whether the first token is the parameter's name, so that the value starts after it.
    pub is_labelled: bool,
}

/// Assigns the arguments of one effect to its parameters, in the order written.
pub struct Binder<'a> {
    effect: &'a Kind,
    /// The parameter that takes the next value without a name. It is past the last one once a name has been used.
    next: usize,
}

impl<'a> Binder<'a> {
    /// Starts before an effect's first argument.
    pub fn new(effect: &'a Kind) -> Self {
        Self { effect, next: 0 }
    }

    /// Decides which parameter the next argument is for, or returns `None` if it can be for none.
    pub fn bind(&mut self, ahead: Lookahead) -> Option<Binding> {
        let count = self.effect.parameters.len();
        let (parameter, is_labelled) = match self.effect.position(ahead.word) {
            // This `drawing` is both the parameter's name and the start of its value.
            Some(named) if ahead.word == "drawing" && ahead.following == Following::Brace => (named, false),
            Some(named) if self.next == count || self.is_label(ahead) => (named, true),
            _ if self.starts_next_value(ahead) => (self.next, false),
            _ => return None,
        };
        self.next = if parameter == self.next && !is_labelled { parameter + 1 } else { count };
        Some(Binding { parameter, is_labelled })
    }

    /// Whether a parameter's name is meant as that, and not as a variable of the scene's.
    fn is_label(&self, ahead: Lookahead) -> bool {
        !ahead.is_declared
            || match ahead.following {
                Following::Word(next) => next == ahead.word || self.effect.position(next).is_none(),
                Following::Literal | Following::Brace => true,
                Following::Other => false,
            }
    }

    fn starts_next_value(&self, ahead: Lookahead) -> bool {
        self.effect.parameters.get(self.next).is_some_and(|parameter| {
            let is_choice = matches!(parameter.sort, Sort::Choice(words) if words.contains(&ahead.word));
            ahead.word.is_empty() || ahead.is_declared || ahead.is_builtin || is_choice
        })
    }
}
