//! The compact tokens that source text is turned into, once.

use super::Keyword;
use super::numerals::Numeral;
use kinora_base::Content;
pub use kinora_syntax::Directive;
use kinora_syntax::scanner::Punct;

/// An interned name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub struct Symbol(pub u32);

macro_rules! known_symbols {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known {
            $($constant),*
        }

        impl Symbol {
            $(pub const $constant: Self = Self(Known::$constant as u32);)*
            /// The names that are interned first, in the order of their symbols.
            pub const KNOWN: &[&str] = &[$($text),*];
        }
    };
}

// Words newer than POV-Ray 3.7 are names, so that a scene's own meaning for them wins. The built-in variables are
// kept under names that no scene can write.
known_symbols! {
    FROM "From" TO "To" USING "Using" TO_USING "To_Using" EASE "ease"
    TAU "tau" DICTIONARY "dictionary" MIXED "mixed" OPTIONAL "optional" GLOBAL "global"
    IMAGE_WIDTH "image_width" IMAGE_HEIGHT "image_height"
    CLOCK "#clock" FRAME_NUMBER "#frame_number" CLOCK_DELTA "#clock_delta" CLOCK_ON "#clock_on"
    INITIAL_CLOCK "#initial_clock" FINAL_CLOCK "#final_clock" INITIAL_FRAME "#initial_frame" FINAL_FRAME "#final_frame"
    FRAME_RATE "#frame_rate" STREAM_COUNT "#streams" REMOVED "#removed" NOTHING "#nothing" LOCAL "#local"
    DRIFT "#drift" CLOCK_KIND "#clock_kind" OUTSIDE_SHOT "#outside_shot" SHOT "shot"
}

/// A place in the source: the number of a token among those of all files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Content)]
pub struct Span(pub u32);

/// A token of eight bytes. Vectors and strings lie in pools, which the tokens index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Token {
    Keyword(Keyword),
    Number(Numeral),
    /// Two to five plain numbers such as `<1, -2, 3>`, as one token. None is made directly after an operand.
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
    /// A word that is not reserved and is no macro, declared or not. Peeking makes it from a `Word`.
    Name(Symbol),
    /// What peeking makes of `Name[..]` or `Name.key`, once the subscripts are worked out.
    Element,
    /// A word that is not reserved, and has not been looked up.
    Word(Symbol),
    /// `#` and its word, with a link. A conditional or a clause links to the next clause or the `#end`; a loop, a macro
    /// or a `#break` to the `#end`; an `#end` to its opening directive.
    Directive(Directive, u32),
    #[default]
    EndOfFile,
}

/// The link of a directive that has no partner.
pub const UNMATCHED: u32 = u32::MAX;

impl Token {
    /// Whether the token stands for itself, with nothing to look up or run.
    #[inline(always)]
    pub fn is_expanded(self) -> bool {
        !matches!(self, Self::Word(_) | Self::Directive(..) | Self::EndOfFile)
    }

    pub fn punctuation(self) -> Option<&'static str> {
        Some(match self {
            Self::OpenBrace => "{",
            Self::CloseBrace => "}",
            Self::OpenParen => "(",
            Self::CloseParen => ")",
            Self::OpenBracket => "[",
            Self::CloseBracket => "]",
            Self::Comma => ",",
            Self::Semicolon => ";",
            Self::Dot => ".",
            Self::Colon => ":",
            Self::Question => "?",
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Star => "*",
            Self::Slash => "/",
            Self::Not => "!",
            Self::And => "&",
            Self::Or => "|",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::GreaterOrEqual => ">=",
            Self::Greater => ">",
            _ => return None,
        })
    }
}

impl From<Punct> for Token {
    #[inline(always)]
    fn from(punct: Punct) -> Self {
        macro_rules! alike {
            ($($variant:ident)*) => { match punct { $(Punct::$variant => Self::$variant),* } };
        }
        alike! {
            OpenBrace CloseBrace OpenParen CloseParen OpenBracket CloseBracket Comma Semicolon Dot Colon Question
            Plus Minus Star Slash Not And Or Less LessOrEqual Equal NotEqual GreaterOrEqual Greater
        }
    }
}
