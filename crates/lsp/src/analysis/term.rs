//! A word of the language in one of its meanings, from the tables of words, directives and effects.

use super::Class;
use kinora_cel::effects::{Kind, Parameter};
use kinora_syntax::schema::{self, BlockSpec, Place, Value, Word};

#[derive(Clone, Copy)]
pub enum Term {
    Row(&'static Word),
    /// One of the words that a row offers as its value.
    Choice(&'static Word, &'static str),
    /// The word after a `#`, and its meaning.
    Directive(&'static str, &'static str),
    Effect(&'static Kind),
    Parameter(&'static Parameter),
    /// One of the words that an effect's parameter may be.
    ParameterChoice(&'static Parameter, &'static str),
}

impl Term {
    pub fn rows(spec: &BlockSpec) -> impl Iterator<Item = Self> + use<> {
        spec.rows().filter(|row| row.is_written()).map(Self::Row)
    }

    pub fn directives() -> impl Iterator<Item = Self> {
        let reserved =
            kinora_syntax::Directive::ALL.iter().map(|&(word, meaning)| Self::Directive(word.text(), meaning));
        let shot = schema::DIRECTIVE_WORDS.word(kinora_syntax::Directive::SHOT);
        reserved.chain(shot.map(|row| Self::Directive(row.name, row.meaning)))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Row(row) => row.name,
            Self::Choice(_, word) | Self::Directive(word, _) | Self::ParameterChoice(_, word) => word,
            Self::Effect(kind) => kind.name,
            Self::Parameter(parameter) => parameter.name,
        }
    }

    pub fn meaning(self) -> String {
        match self {
            Self::Row(row) => row.meaning.into(),
            Self::Choice(row, word) => schema::choice(row, word).unwrap_or(row).meaning.into(),
            Self::Directive(_, meaning) => meaning.into(),
            Self::Effect(kind) => kind.help.into(),
            Self::Parameter(parameter) | Self::ParameterChoice(parameter, _) => {
                format!("{} ({})", parameter.help, parameter.terms(""))
            }
        }
    }

    pub fn class(self) -> Class {
        match self {
            _ if self.opens_block() => Class::Block,
            Self::Row(Word { values: [Value::Parenthesised(_)], .. }) => Class::Function,
            Self::Row(row) if schema::builtin(row.name).is_some_and(|it| std::ptr::eq(it, row)) => Class::Constant,
            Self::Choice(..) | Self::ParameterChoice(..) => Class::Choice,
            Self::Directive(..) => Class::Directive,
            _ => Class::Property,
        }
    }

    /// Whether a brace always comes next.
    pub fn opens_block(self) -> bool {
        matches!(self, Self::Row(Word { values: [Value::Block(_) | Value::List(_)], .. }) | Self::Effect(_))
    }

    /// Writes the word with the values that follow it, as in `sphere { centre, radius ... }`.
    pub fn usage(self) -> String {
        match self {
            Self::Row(Word { name, values: [Value::Parenthesised(inner)], .. }) => format!("{name}({})", list(inner)),
            Self::Row(row) => format!("{} {}", row.name, list(row.values)).trim_end().into(),
            Self::Directive(word, _) => format!("#{word}"),
            Self::Effect(kind) => {
                let names = Vec::from_iter(kind.parameters.iter().map(|parameter| parameter.name));
                format!("fx {} {{ {} }}", kind.name, names.join(", "))
            }
            _ => self.word().into(),
        }
    }

    /// Writes the word with its brackets and a place to stop at for each value, in the syntax of editors' snippets.
    pub fn snippet(self) -> Option<String> {
        match self {
            Self::Row(Word { name, values: [Value::Block(spec)], .. }) => {
                let required = arguments(spec).filter(|row| !matches!(row.values, [Value::Optional(_)]));
                let stops = tab_stops(required.map(|row| row.name));
                Some(format!("{name} {{ {stops}{}$0 }}", if stops.is_empty() { "" } else { " " }))
            }
            _ if self.opens_block() => Some(format!("{} {{ $0 }}", self.word())),
            _ => (self.class() == Class::Function).then(|| format!("{}($0)", self.word())),
        }
    }
}

/// Writes `${1:first}, ${2:second}` for labels that hold no sign of a snippet's.
pub fn tab_stops<'a>(labels: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(labels.zip(1..).map(|(label, number)| format!("${{{number}:{label}}}"))).join(", ")
}

/// Lists the values that start a block and have no word.
pub fn arguments(spec: &BlockSpec) -> impl Iterator<Item = &'static Word> + use<> {
    spec.rows().filter(|row| row.place == Place::Argument)
}

fn list(values: &[Value]) -> String {
    let mut text = String::new();
    for (index, value) in values.iter().enumerate() {
        let is_apart = |value: &Value| !leaves(std::slice::from_ref(value)).iter().all(is_operand);
        text += match index.checked_sub(1) {
            None => "",
            Some(last) if is_apart(value) || is_apart(&values[last]) => " ",
            Some(_) => ", ",
        };
        text += &describe(value);
    }
    text
}

fn is_operand(value: &Value) -> bool {
    !matches!(value, Value::Choice(_) | Value::Colon | Value::Block(_) | Value::List(_) | Value::Entry(..))
}

/// Names a kind of value. What may be left out is in square brackets.
pub fn describe(value: &Value) -> String {
    match *value {
        Value::Float => "float".into(),
        Value::Integer(..) => "integer".into(),
        Value::Switch => "[on | off]".into(),
        Value::Uv => "<u, v>".into(),
        Value::Vector => "vector".into(),
        Value::Vector4 => "4D vector".into(),
        Value::Coefficients => "<float, ...>".into(),
        Value::Colour => "colour".into(),
        Value::Text => "string".into(),
        Value::File(_) => "\"file\"".into(),
        Value::Choice(words) => words.join(" | "),
        Value::Declared(kind) => kind.into(),
        Value::Object => "object".into(),
        Value::Drawing => "drawing".into(),
        Value::Pose => "rig".into(),
        Value::Function => "function { ... }".into(),
        Value::Effect => "effect { ... }".into(),
        Value::Any => "value".into(),
        Value::Colon => ":".into(),
        Value::Block(spec) => {
            let mut labels = Vec::from_iter(arguments(spec).map(label)).join(", ");
            labels += if labels.is_empty() { "..." } else { " ..." };
            format!("{{ {labels} }}")
        }
        Value::List(inner) => format!("{{ {} }}", list(inner)),
        Value::Parenthesised(inner) => format!("({})", list(inner)),
        Value::Entry(inner, _) | Value::Optional(inner) => format!("[{}]", list(inner)),
        Value::Repeated(inner) => format!("{} ...", list(inner)),
        Value::Either(choices) => Vec::from_iter(choices.iter().map(|inner| list(inner))).join(" | "),
    }
}

/// Names an argument of a block.
pub fn label(row: &Word) -> String {
    if matches!(row.values, [Value::Optional(_)]) { format!("[{}]", row.name) } else { row.name.into() }
}

/// Lists the kinds among some values, with those that only group others opened.
pub fn leaves(values: &[Value]) -> Vec<Value> {
    let of_one = |value: &Value| match *value {
        Value::Optional(inner) | Value::Repeated(inner) => leaves(inner),
        Value::Either(choices) => choices.iter().flat_map(|inner| leaves(inner)).collect(),
        leaf => vec![leaf],
    };
    values.iter().flat_map(of_one).collect()
}
