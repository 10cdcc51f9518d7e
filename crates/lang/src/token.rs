//! The compact tokens that source text is turned into, once.

use crate::keyword::Keyword;
use kinora_base::Content;

/// An interned name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub struct Symbol(pub u32);

/// A place in the source: the number of a token among those of all files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Content)]
pub struct Span(pub u32);

/// Eight bytes. Numbers and strings lie in pools, which the tokens index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Keyword(Keyword),
    Number(u32),
    /// `<1, -2, 3>`: two to five plain numbers as one token. Never made directly after an operand.
    Vector {
        size: u8,
        first: u32,
    },
    Text(u32),
    OpenBrace,
    CloseBrace,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    Comma,
    Semicolon,
    Dot,
    Colon,
    Question,
    Plus,
    Minus,
    Star,
    Slash,
    Not,
    And,
    Or,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
    /// A character that means nothing in the language.
    Stray(char),
    /// A word that is not reserved, declared or not.
    Name(Symbol),
    /// Stands for `Name[..]` or `Name.key` once the subscripts are worked out.
    Element,
    /// `#` and its word. Conditionals, loops and macros hold the place of their next clause or `#end`, and an `#end`
    /// holds the place of its opening directive.
    Directive(Directive, u32),
    EndOfFile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Declare,
    Local,
    Undef,
    Macro,
    If,
    Ifdef,
    Ifndef,
    Elseif,
    Else,
    Switch,
    Case,
    Range,
    Break,
    While,
    For,
    End,
    Include,
    Version,
    Default,
    Debug,
    Warning,
    Error,
    Fopen,
    Fclose,
    Read,
    Write,
    /// `#` before any other word, which is the next token.
    Other,
}
