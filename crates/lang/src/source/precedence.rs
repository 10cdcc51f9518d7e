//! How tightly each operator binds.

use super::token::Token;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    NoOperator,
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Selector,
}

impl Binding {
    /// How far the right side of such an operator runs.
    #[inline(always)]
    pub fn tighter(self) -> Self {
        match self {
            Self::Logic => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            _ => Self::Selector,
        }
    }
}

#[inline(always)]
pub fn binding(token: Token) -> Binding {
    match token {
        Token::Dot => Binding::Selector,
        Token::Star | Token::Slash => Binding::Product,
        Token::Plus | Token::Minus => Binding::Sum,
        Token::Less | Token::LessOrEqual | Token::Equal | Token::NotEqual | Token::GreaterOrEqual | Token::Greater => {
            Binding::Comparison
        }
        Token::And | Token::Or => Binding::Logic,
        Token::Question => Binding::Choice,
        _ => Binding::NoOperator,
    }
}
