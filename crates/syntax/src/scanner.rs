//! The lexical grammar. The evaluator's lexer and the syntax tree both read text through this one scanner.
//!
//! The scanner allocates nothing and looks no word up. It is the inner loop for meshes of hundreds of megabytes, so its
//! methods are inlined into their callers.

/// The most components that a vector has.
pub const MAX_COMPONENTS: usize = 5;
/// A number with no more digits than this is exact in an `f64`, and so is the power of ten that divides it.
const MAX_EXACT_DIGITS: usize = 15;
/// DOS editors end a file with Ctrl-Z, and nothing after it is read.
pub(crate) const CTRL_Z: u8 = 0x1a;
pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// One piece of text, as the scanner finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lexeme {
    /// A keyword or a name.
    Word,
    /// A number without its sign.
    Number(Number),
    /// A string with its quotes.
    String,
    /// The `#` of a directive.
    Hash,
    /// An operator, a bracket or a separator.
    Punct(Punct),
    /// A comment from `//` to the end of its line.
    LineComment,
    /// A comment between `/*` and `*/`, with any that nest in it.
    BlockComment,
    /// An unusual blank, such as those of text pasted from web pages. ASCII whitespace is passed over.
    Blank(char),
    /// A character that means nothing in the language, or a number's second decimal point.
    Stray(char),
    /// A string that runs to the end of the text.
    UnclosedString,
    /// A block comment that runs to the end of the text.
    UnclosedComment,
    /// The end of the text, or a Ctrl-Z. The scanner stays there.
    End,
}

macro_rules! puncts {
    ($($variant:ident $text:literal)*) => {
        /// An operator, a bracket or a separator.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punct {
            $(#[doc = concat!("The sign `", $text, "`.")] $variant),*
        }
    };
}

puncts! {
    OpenBrace "{" CloseBrace "}" OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]"
    Comma "," Semicolon ";" Dot "." Colon ":" Question "?" Plus "+" Minus "-" Star "*" Slash "/" Not "!" And "&" Or "|"
    Less "<" LessOrEqual "<=" Equal "=" NotEqual "!=" GreaterOrEqual ">=" Greater ">"
}

/// The value of a number literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A number of up to fifteen digits with no exponent, which the evaluator can store in less room.
    Decimal {
        /// All the digits as one whole number.
        digits: u64,
        /// How many of the digits follow the point.
        decimals: usize,
    },
    /// Any other number.
    Float(f64),
}

impl Number {
    /// Returns the nearest `f64`.
    #[inline(always)]
    pub fn value(self) -> f64 {
        const POWERS_OF_TEN: [f64; MAX_EXACT_DIGITS + 1] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        match self {
            // Both sides of the division are exact, so its result is correctly rounded.
            Self::Decimal { digits, decimals } => digits as i64 as f64 / POWERS_OF_TEN[decimals],
            Self::Float(value) => value,
        }
    }
}

/// A cursor that cuts a text into lexemes.
#[derive(Clone, Debug)]
pub struct Scanner<'text> {
    text: &'text str,
    at: usize,
    /// The offset at which the last number ended.
    number_end: usize,
}

impl<'text> Scanner<'text> {
    /// Starts at the beginning of a text.
    #[inline]
    pub fn new(text: &'text str) -> Self {
        Self { text, at: 0, number_end: usize::MAX }
    }

    /// Returns the offset at which the last lexeme ends.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.at
    }

    /// Returns the text from an offset to the end of the last lexeme.
    #[inline(always)]
    pub fn since(&self, start: usize) -> &'text str {
        &self.text[start..self.at]
    }

    /// Reads the next lexeme, and returns it with the offset at which it starts.
    #[inline(always)]
    pub fn scan(&mut self) -> (usize, Lexeme) {
        let start = self.after_whitespace(self.at);
        self.at = start + 1;
        let lexeme = match self.byte(start) {
            0 if start < self.text.len() => Lexeme::Blank('\0'),
            0 | CTRL_Z => {
                self.at = start;
                Lexeme::End
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(),
            b'.' if self.touches_number(start) => Lexeme::Stray('.'),
            b'0'..=b'9' | b'.' => match self.number(start) {
                Some((number, end)) => {
                    (self.at, self.number_end) = (end, end);
                    Lexeme::Number(number)
                }
                None => Lexeme::Punct(Punct::Dot),
            },
            b'"' if self.string() => Lexeme::String,
            b'"' => Lexeme::UnclosedString,
            b'/' if self.eat(b'/') => {
                self.skip_to(b'\n', b'\r');
                Lexeme::LineComment
            }
            b'/' if self.eat(b'*') => match self.block_comment() {
                true => Lexeme::BlockComment,
                false => Lexeme::UnclosedComment,
            },
            b'<' if self.eat(b'=') => Lexeme::Punct(Punct::LessOrEqual),
            b'>' if self.eat(b'=') => Lexeme::Punct(Punct::GreaterOrEqual),
            b'!' if self.eat(b'=') => Lexeme::Punct(Punct::NotEqual),
            b'#' => Lexeme::Hash,
            b'{' => Lexeme::Punct(Punct::OpenBrace),
            b'}' => Lexeme::Punct(Punct::CloseBrace),
            b'(' => Lexeme::Punct(Punct::OpenParen),
            b')' => Lexeme::Punct(Punct::CloseParen),
            b'[' => Lexeme::Punct(Punct::OpenBracket),
            b']' => Lexeme::Punct(Punct::CloseBracket),
            b',' => Lexeme::Punct(Punct::Comma),
            b';' => Lexeme::Punct(Punct::Semicolon),
            b':' => Lexeme::Punct(Punct::Colon),
            b'?' => Lexeme::Punct(Punct::Question),
            b'+' => Lexeme::Punct(Punct::Plus),
            b'-' => Lexeme::Punct(Punct::Minus),
            b'*' => Lexeme::Punct(Punct::Star),
            b'/' => Lexeme::Punct(Punct::Slash),
            b'!' => Lexeme::Punct(Punct::Not),
            b'&' => Lexeme::Punct(Punct::And),
            b'|' => Lexeme::Punct(Punct::Or),
            b'=' => Lexeme::Punct(Punct::Equal),
            b'<' => Lexeme::Punct(Punct::Less),
            b'>' => Lexeme::Punct(Punct::Greater),
            _ => match self.character(start) {
                letter if letter.is_alphabetic() => self.word(),
                blank if is_blank(blank) => Lexeme::Blank(blank),
                other => Lexeme::Stray(other),
            },
        };
        (start, lexeme)
    }

    /// After a `<`, reads the rest of a vector of two to five plain numbers, and returns its size.
    ///
    /// `component` is given each number's index, its value and whether it is negative. If something else follows, the
    /// scanner stays where it was. Callers leave alone a `<` that follows an operand, since that may be a comparison.
    #[inline(always)]
    pub fn vector(&mut self, mut component: impl FnMut(usize, Number, bool)) -> Option<usize> {
        let mut at = self.at;
        for index in 0..MAX_COMPONENTS {
            at = self.after_whitespace(at);
            let is_negative = self.byte(at) == b'-';
            let (number, end) = self.number(at + usize::from(is_negative))?;
            component(index, number, is_negative);
            at = self.after_whitespace(end) + 1;
            match self.byte(at - 1) {
                b',' => {}
                b'>' if index > 0 && self.byte(at) != b'=' => {
                    self.at = at;
                    return Some(index + 1);
                }
                _ => break,
            }
        }
        None
    }

    /// Whether the digits of a number run right up to an offset.
    #[inline(always)]
    pub fn touches_number(&self, offset: usize) -> bool {
        offset == self.number_end && matches!(self.byte(offset - 1), b'0'..=b'9' | b'.')
    }

    /// Whether an ASCII letter comes next, after any whitespace.
    #[inline]
    pub(crate) fn is_before_letter(&self) -> bool {
        self.byte(self.after_whitespace(self.at)).is_ascii_alphabetic()
    }

    /// Returns the byte at an offset, or 0 past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn after_whitespace(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\t'..=b'\r') {
            at += 1;
        }
        at
    }

    /// Takes the next byte if it is this one.
    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte(self.at) == byte;
        self.at += usize::from(found);
        found
    }

    /// Moves to the next of two bytes, or to the end of the text, in which case it returns false.
    #[inline]
    fn skip_to(&mut self, one: u8, other: u8) -> bool {
        let found = self.text.as_bytes().get(self.at..).and_then(|rest| memchr::memchr2(one, other, rest));
        self.at = found.map_or(self.text.len(), |found| self.at + found);
        found.is_some()
    }

    /// Takes the whole character that starts at an offset.
    #[cold]
    fn character(&mut self, start: usize) -> char {
        let character = self.text[start..].chars().next().unwrap_or_default();
        self.at = start + character.len_utf8();
        character
    }

    #[inline(always)]
    fn word(&mut self) -> Lexeme {
        let mut at = self.at;
        while matches!(self.byte(at), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
            at += 1;
        }
        if !self.byte(at).is_ascii() {
            at += unicode_word_length(&self.text[at..]);
        }
        self.at = at;
        Lexeme::Word
    }

    /// Reads the rest of a block comment, and returns whether it is closed.
    fn block_comment(&mut self) -> bool {
        let mut depth = 1_usize;
        while depth > 0 && self.skip_to(b'*', b'/') {
            self.at += 1;
            match self.byte(self.at - 1) {
                b'*' if self.eat(b'/') => depth -= 1,
                b'/' if self.eat(b'*') => depth += 1,
                _ => {}
            }
        }
        depth == 0
    }

    /// Reads the rest of a string, and returns whether it is closed.
    fn string(&mut self) -> bool {
        while self.skip_to(b'"', b'\\') {
            if self.eat(b'"') {
                return true;
            }
            self.at += 2;
        }
        false
    }

    /// Returns the unsigned number at an offset, and where it ends.
    #[inline(always)]
    fn number(&self, start: usize) -> Option<(Number, usize)> {
        let mut digits = 0u64;
        let mut digits_from = |mut at: usize| {
            while let digit @ b'0'..=b'9' = self.byte(at) {
                digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
                at += 1;
            }
            at
        };
        let point = digits_from(start);
        let end = if self.byte(point) == b'.' { digits_from(point + 1) } else { point };
        let decimals = (end - point).saturating_sub(1);
        match point - start + decimals {
            0 => None,
            1..=MAX_EXACT_DIGITS if !self.is_exponent(end) => Some((Number::Decimal { digits, decimals }, end)),
            _ => self.float(start, end).map(|(value, end)| (Number::Float(value), end)),
        }
    }

    #[inline(always)]
    fn is_exponent(&self, at: usize) -> bool {
        matches!(self.byte(at), b'e' | b'E')
    }

    /// Reads a number that is long or has an exponent. As in POV-Ray, an `e` with no digits is taken and ignored.
    fn float(&self, start: usize, mantissa_end: usize) -> Option<(f64, usize)> {
        let (mut end, mut valid_end) = (mantissa_end, mantissa_end);
        if self.is_exponent(end) {
            end += 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            while self.byte(end).is_ascii_digit() {
                end += 1;
                valid_end = end;
            }
        }
        Some((self.text[start..valid_end].parse().ok()?, end))
    }
}

#[cold]
fn unicode_word_length(text: &str) -> usize {
    text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len())
}

#[cold]
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, BYTE_ORDER_MARK | ZERO_WIDTH_SPACE)
}
