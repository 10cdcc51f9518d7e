//! How tightly each operator binds.

use super::Token;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    NoOperator,
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Selector,
}

impl Precedence {
    /// Returns the loosest precedence that the right side of such an operator may hold.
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
pub fn precedence(token: Token) -> Precedence {
    match token {
        Token::Dot => Precedence::Selector,
        Token::Star | Token::Slash => Precedence::Product,
        Token::Plus | Token::Minus => Precedence::Sum,
        Token::Less | Token::LessOrEqual | Token::Equal | Token::NotEqual | Token::GreaterOrEqual | Token::Greater => {
            Precedence::Comparison
        }
        Token::And | Token::Or => Precedence::Logic,
        Token::Question => Precedence::Choice,
        _ => Precedence::NoOperator,
    }
}
