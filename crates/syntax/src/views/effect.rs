//! The `fx` entries of a cel or drawing.

use super::Field;
use super::names::DefinitionKind;
use crate::fx::{Binder, Following, Lookahead};
use crate::scanner::Punct;
use crate::schema::Value;
use crate::tree::{SyntaxTree, TokenKind};
use kinora_cel::effects::{self, Kind, Sort};
use std::ops::Range;

/// One `fx name { .. }`.
pub struct EffectCall<'tree> {
    /// The effect's row in the table of effects.
    pub kind: &'static Kind,
    pub(crate) tree: &'tree SyntaxTree,
    pub(crate) block: usize,
    pub(crate) tokens: Range<usize>,
    /// The tokens of each parameter's value, which are none for a bare switch. This is `None` if the text is unclear.
    arguments: Option<Vec<Option<Range<usize>>>>,
}

impl<'tree> EffectCall<'tree> {
    /// Whether each argument could be told from the others, which directives among them prevent.
    pub fn is_editable(&self) -> bool {
        self.arguments.is_some()
    }

    /// Whether a token lies in the value of any parameter, and so is no parameter's name.
    pub fn is_in_value(&self, token: usize) -> bool {
        self.arguments.iter().flatten().flatten().any(|tokens| tokens.contains(&token))
    }

    pub(crate) fn argument(&self, parameter: usize) -> Option<Range<usize>> {
        self.arguments.as_ref()?[parameter].clone()
    }

    /// Returns a parameter's value as it is written, unless it is left out. A bare switch reads `on`.
    pub fn text(&self, parameter: usize) -> Option<&'tree str> {
        self.argument(parameter).map(|tokens| if tokens.is_empty() { "on" } else { self.tree.text_of(tokens) })
    }

    /// Reads a number, vector or colour. One that is left out shows its default, and cannot be edited until it is written.
    pub fn field(&self, parameter: usize) -> Option<Field> {
        let row = &self.kind.parameters[parameter];
        let kind = match row.sort {
            Sort::Number => &Value::Float,
            Sort::Vector(2) => &Value::Uv,
            Sort::Vector(_) => &Value::Vector,
            Sort::Colour => &Value::Colour,
            _ => return None,
        };
        let Some(tokens) = self.argument(parameter) else { return Some(Field::unwritten(kind, &row.default_text()?)) };
        let is_labelled = self.tree.word(tokens.start - 1) == row.name;
        let mut field = self.tree.argument_field(kind, tokens);
        field.touches_value &= !is_labelled;
        Some(field)
    }
}

impl SyntaxTree {
    /// Reads the effects that stand directly in a cel or drawing, in the order that they apply.
    pub fn effects(&self, block: usize) -> Vec<EffectCall<'_>> {
        self.child_blocks(block).filter_map(|inner| self.effect(inner)).collect()
    }

    /// Reads a closed block as an effect.
    pub fn effect(&self, block: usize) -> Option<EffectCall<'_>> {
        let name = self.blocks()[block].keyword;
        let start = name.checked_sub(1).filter(|&start| self.word(start) == "fx")?;
        let (kind, close) = (effects::find(self.word(name))?, self.blocks()[block].close?);
        let arguments = self.effect_arguments(kind, name + 2..close);
        Some(EffectCall { kind, tree: self, block, tokens: start..close + 1, arguments })
    }

    fn effect_arguments(&self, kind: &Kind, tokens: Range<usize>) -> Option<Vec<Option<Range<usize>>>> {
        let (mut arguments, mut binder, mut at) = (vec![None; kind.parameters.len()], Binder::new(kind), tokens.start);
        loop {
            at = self.after_comma(at);
            if at >= tokens.end {
                return Some(arguments);
            }
            let binding = binder.bind(self.lookahead(kind, at))?;
            let start = at + usize::from(binding.is_labelled);
            at = match kind.parameters[binding.parameter].sort {
                Sort::Switch if !self.is_operand(kind, start) => start,
                Sort::Numbers | Sort::Figures => self.after_brackets(start)?,
                Sort::Choice(words) if words.contains(&self.word(start)) => start + 1,
                Sort::Number | Sort::Switch | Sort::Vector(_) => self.expression_end(start)?,
                _ => self.value_end(start)?,
            };
            arguments[binding.parameter] = Some(start..at);
        }
    }

    fn lookahead(&self, kind: &Kind, at: usize) -> Lookahead<'_> {
        let following = match self.kind(at + 1) {
            TokenKind::Keyword(_) | TokenKind::Name => Following::Word(self.word(at + 1)),
            TokenKind::Number | TokenKind::Vector | TokenKind::String | TokenKind::Punct(Punct::Less) => {
                Following::Literal
            }
            TokenKind::Punct(Punct::OpenBrace) => Following::Brace,
            _ => Following::Other,
        };
        let is_builtin = self.kind(at) != TokenKind::Name && self.starts_value(at);
        Lookahead { word: self.word(at), is_declared: self.is_variable(kind, at), is_builtin, following }
    }

    fn is_operand(&self, kind: &Kind, at: usize) -> bool {
        if self.kind(at) == TokenKind::Name { self.is_variable(kind, at) } else { self.starts_value(at) }
    }

    /// Whether a name has a value. An include file may declare any name, so that is assumed of all but the parameters'.
    fn is_variable(&self, kind: &Kind, at: usize) -> bool {
        let is_defined = || self.definition_of(at).is_some_and(|it| it.token < at && it.kind != DefinitionKind::Macro);
        self.kind(at) == TokenKind::Name && (kind.position(self.word(at)).is_none() || is_defined())
    }
}
