//! Text to tokens, with every conditional, loop and macro linked to its end.

use crate::keyword::Keyword;
use crate::library::{Library, Literal};
use crate::numerals::Numeral;
use crate::token::{Directive, Span, Symbol, Token, UNMATCHED};
use kinora_base::Cancel;
use std::ops::Range;

/// A longer text is taken to be mostly the data of meshes.
const LONG_TEXT: usize = 1 << 20;

/// What lexing found besides tokens.
#[derive(Debug, Default)]
pub struct Findings {
    /// Why lexing stopped early.
    pub fault: Option<(Span, &'static str)>,
    /// The token after the first no-break space.
    pub no_break_space: Option<Span>,
    /// The first string with bytes that are not UTF-8.
    pub damaged_string: Option<Span>,
    /// The first `+` or `-` straight after a number.
    pub joining_sign: Option<Span>,
    /// The text of each `//` comment that may give the film's length or rate.
    pub remarks: Vec<Range<usize>>,
}

/// Appends the tokens of a text of `size` bytes, and an `EndOfFile`, to the library. Its pieces end with their lines.
pub fn lex(library: &mut Library, pieces: impl Iterator<Item: AsRef<str>>, size: usize, cancel: &Cancel) -> Findings {
    // Growing by doubling would copy a big mesh's tokens several times. Room that is not used takes no memory.
    library.tokens.reserve(size / 4);
    library.offsets.reserve(size / 4);
    library.numerals.reserve(size / 6);
    let mut lexer = Lexer::new(library, size > LONG_TEXT);
    let (mut pieces, mut unfinished) = (pieces.peekable(), String::new());
    while let Some(piece) = pieces.next() {
        let mut joined = std::mem::take(&mut unfinished);
        if !joined.is_empty() {
            // Doubling keeps a very long comment from being read again for each piece.
            let wanted = 2 * joined.len();
            joined.push_str(piece.as_ref());
            while let Some(more) = pieces.next_if(|_| joined.len() < wanted) {
                joined.push_str(more.as_ref());
            }
        }
        let text = if joined.is_empty() { piece.as_ref() } else { &joined };
        let mut reader = lexer.reading(text);
        while reader.step() && !cancel.is_set() {}
        let (mut passed, has_run_out) = (reader.at.min(text.len()), reader.at > text.len());
        lexer = reader.reading("");
        // A comment or a string may end in a later piece.
        if let Some((Span(stray), _)) = lexer.findings.fault.take_if(|_| pieces.peek().is_some()) {
            passed = lexer.library.offsets.get(stray) as usize - lexer.base;
            unfinished = text[passed..].to_owned();
            lexer.pop();
        }
        lexer.base += passed;
        if !has_run_out && unfinished.is_empty() {
            break;
        }
    }
    lexer.push(Token::EndOfFile, 0);
    for construct in std::mem::take(&mut lexer.open) {
        let mut clause = construct.opener;
        while let Some(&Token::Directive(_, next)) = lexer.library.tokens.get(clause as usize) {
            lexer.link(clause, UNMATCHED);
            clause = next;
        }
    }
    lexer.findings
}

/// Appends the tokens of `text` to an empty library, and returns where each ends.
pub fn token_ends(library: &mut Library, text: &str) -> (Vec<u32>, Findings) {
    let mut lexer = Lexer::new(library, false).reading(text);
    let (mut ends, mut last, mut goes_on) = (Vec::new(), None, true);
    while goes_on {
        goes_on = lexer.step();
        // A step may pass a comment, or change the last token in place of adding one.
        let tokens = &lexer.library.tokens;
        if (tokens.len(), tokens.last()) != (ends.len(), last.as_ref()) {
            ends.truncate(tokens.len() - 1);
            ends.push(if goes_on { lexer.at } else { text.len() } as u32);
            last = tokens.last().copied();
        }
    }
    (ends, lexer.findings)
}

struct Lexer<'a, 'text> {
    library: &'a mut Library,
    /// One piece, where that starts in its file, and the place in it.
    text: &'text str,
    base: usize,
    at: usize,
    /// Whether to leave out commas between vectors, where they are optional.
    is_terse: bool,
    open: Vec<Construct>,
    findings: Findings,
}

/// A conditional, loop or macro whose `#end` has not come yet.
struct Construct {
    kind: Directive,
    opener: u32,
    last_clause: u32,
    breaks: Vec<u32>,
    /// The innermost construct, this one included, that a `#break` leaves.
    breakable: Option<usize>,
}

impl<'a> Lexer<'a, '_> {
    fn new(library: &'a mut Library, is_terse: bool) -> Self {
        Self { library, text: "", base: 0, at: 0, is_terse, open: Vec::new(), findings: Findings::default() }
    }

    fn reading<'text>(self, text: &'text str) -> Lexer<'a, 'text> {
        let Self { library, base, is_terse, open, findings, .. } = self;
        Lexer { library, text, base, at: 0, is_terse, open, findings }
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn next_span(&self) -> Span {
        Span(self.library.tokens.len() as u32)
    }

    #[inline(always)]
    fn push(&mut self, token: Token, start: usize) {
        self.library.tokens.push(token);
        self.library.offsets.push((self.base + start) as u32);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.library.tokens.pop();
        self.library.offsets.pop();
    }

    fn fail(&mut self, start: usize, message: &'static str) -> bool {
        self.findings.fault = Some((self.next_span(), message));
        self.push(Token::Stray(' '), start);
        false
    }

    /// Reads one token or comment. False at the end of the text.
    #[inline(always)]
    fn step(&mut self) -> bool {
        let start = self.after_blanks(self.at);
        self.at = start + 1;
        let token = match self.byte(start) {
            _ if start >= self.text.len() => return false,
            // DOS editors end a file with Ctrl-Z.
            0x1a => return false,
            0 => return true,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.word(start);
                return true;
            }
            b'.' if self.ends_number(start) => Token::Stray('.'),
            b'0'..=b'9' | b'.' => match self.number(start) {
                Some((numeral, end)) => {
                    self.at = end;
                    Token::Number(numeral)
                }
                None => Token::Dot,
            },
            b'"' => match self.string() {
                Some(token) => token,
                None => return self.fail(start, "this string is never closed"),
            },
            b'/' if self.follows(b'/') => {
                self.line_comment();
                return true;
            }
            b'/' if self.follows(b'*') => {
                return self.block_comment() || self.fail(start, "this comment is never closed");
            }
            b'<' if self.follows(b'=') => Token::LessOrEqual,
            b'>' if self.follows(b'=') => Token::GreaterOrEqual,
            b'!' if self.follows(b'=') => Token::NotEqual,
            b'<' => match self.vector() {
                Some(vector) => {
                    self.drop_comma();
                    vector
                }
                None => Token::Less,
            },
            b'#' => Token::Directive(Directive::Other, UNMATCHED),
            b'{' => Token::OpenBrace,
            b'}' => Token::CloseBrace,
            b'(' => Token::OpenParen,
            b')' => Token::CloseParen,
            b'[' => Token::OpenBracket,
            b']' => Token::CloseBracket,
            b',' => Token::Comma,
            b';' => Token::Semicolon,
            b':' => Token::Colon,
            b'?' => Token::Question,
            b'+' => self.sign(Token::Plus, start),
            b'-' => self.sign(Token::Minus, start),
            b'*' => Token::Star,
            b'/' => Token::Slash,
            b'!' => Token::Not,
            b'&' => Token::And,
            b'|' => Token::Or,
            b'=' => Token::Equal,
            b'>' => Token::Greater,
            _ if self.text[start..].starts_with(char::is_alphabetic) => {
                self.at = start;
                self.word(start);
                return true;
            }
            _ => match self.other_character(start) {
                Some(token) => token,
                None => return true,
            },
        };
        self.push(token, start);
        true
    }

    #[inline(always)]
    fn after_blanks(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\t'..=b'\r') {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn follows(&mut self, byte: u8) -> bool {
        let found = self.byte(self.at) == byte;
        self.at += usize::from(found);
        found
    }

    /// Whether the last token is a number that runs up to `at`.
    #[inline(always)]
    fn ends_number(&self, at: usize) -> bool {
        matches!(self.byte(at.wrapping_sub(1)), b'0'..=b'9' | b'.')
            && matches!(self.library.tokens.last(), Some(Token::Number(_)))
    }

    #[inline(always)]
    fn sign(&mut self, sign: Token, start: usize) -> Token {
        if self.findings.joining_sign.is_none() && self.ends_number(start) {
            self.findings.joining_sign = Some(self.next_span());
        }
        sign
    }

    /// `None` for the blanks that come with text pasted from web pages, and for a byte-order mark.
    #[cold]
    fn other_character(&mut self, start: usize) -> Option<Token> {
        let character = self.text[start..].chars().next()?;
        self.at = start + character.len_utf8();
        if character == '\u{a0}' {
            let span = self.next_span();
            self.findings.no_break_space.get_or_insert(span);
        }
        (!character.is_whitespace() && !matches!(character, '\u{feff}' | '\u{200b}')).then_some(Token::Stray(character))
    }

    fn line_comment(&mut self) {
        let rest = &self.text[self.at..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let head = rest[..length].trim_start().get(..5).unwrap_or_default();
        if head.eq_ignore_ascii_case("anima") || head.eq_ignore_ascii_case("frame") {
            self.findings.remarks.push(self.base + self.at..self.base + self.at + length);
        }
        self.at += length;
    }

    fn block_comment(&mut self) -> bool {
        let mut depth = 1;
        while depth > 0 {
            let Some(found) = memchr::memchr2(b'*', b'/', &self.text.as_bytes()[self.at..]) else { return false };
            self.at += found + 1;
            match self.byte(self.at - 1) {
                b'*' if self.follows(b'/') => depth -= 1,
                b'/' if self.follows(b'*') => depth += 1,
                _ => {}
            }
        }
        true
    }

    fn string(&mut self) -> Option<Token> {
        let start = self.at;
        loop {
            self.at += memchr::memchr2(b'"', b'\\', self.text.as_bytes().get(self.at..)?)? + 1;
            if self.byte(self.at - 1) == b'"' {
                let written = &self.text[start..self.at - 1];
                if self.findings.damaged_string.is_none() && written.contains(char::REPLACEMENT_CHARACTER) {
                    self.findings.damaged_string = Some(self.next_span());
                }
                self.library.texts.push(Literal::new(written));
                return Some(Token::Text(self.library.texts.len() as u32 - 1));
            }
            self.at += 1;
        }
    }

    /// The unsigned number at `start`, and where it ends.
    #[inline(always)]
    fn number(&mut self, start: usize) -> Option<(Numeral, usize)> {
        let mut whole = 0u64;
        let mut digits_from = |mut at: usize| {
            while let digit @ b'0'..=b'9' = self.byte(at) {
                whole = whole.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
                at += 1;
            }
            at
        };
        let point = digits_from(start);
        let end = if self.byte(point) == b'.' { digits_from(point + 1) } else { point };
        let decimals = (end - point).saturating_sub(1);
        match point - start + decimals {
            0 => None,
            1..=15 if self.byte(end) | 0x20 != b'e' => Some((self.library.numerals.decimal(whole, decimals), end)),
            _ => self.long_number(start, end),
        }
    }

    fn long_number(&mut self, start: usize, mantissa_end: usize) -> Option<(Numeral, usize)> {
        let (mut end, mut valid_end) = (mantissa_end, mantissa_end);
        if self.byte(end) | 0x20 == b'e' {
            end += 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            while self.byte(end).is_ascii_digit() {
                end += 1;
                valid_end = end;
            }
        }
        Some((self.library.numerals.long(self.text[start..valid_end].parse().ok()?), end))
    }

    /// Makes one token of a vector of plain numbers, unless the `<` could be a comparison.
    #[inline(always)]
    fn vector(&mut self) -> Option<Token> {
        use Keyword::{Clock, Pi, U, V, X, Y, Z};
        if let Some(
            Token::Word(_)
            | Token::Number(_)
            | Token::CloseParen
            | Token::CloseBracket
            | Token::Keyword(X | Y | Z | U | V | Pi | Clock),
        ) = self.library.tokens.last()
        {
            return None;
        }
        let mut parts = [Numeral::default(); 5];
        let mut at = self.at;
        for size in 1..=parts.len() {
            at = self.after_blanks(at);
            let negative = self.byte(at) == b'-';
            let (numeral, end) = self.number(at + usize::from(negative))?;
            parts[size - 1] = numeral.negated_if(negative);
            at = self.after_blanks(end) + 1;
            match self.byte(at - 1) {
                b',' => {}
                b'>' if size > 1 && self.byte(at) != b'=' => {
                    self.at = at;
                    let first = self.library.numerals.push_vector(parts, size);
                    return Some(Token::Vector { size: size as u8, first });
                }
                _ => break,
            }
        }
        None
    }

    /// Before a vector.
    #[inline(always)]
    fn drop_comma(&mut self) {
        if self.is_terse && matches!(self.library.tokens[..], [.., Token::Vector { .. }, Token::Comma]) {
            self.pop();
        }
    }

    fn word(&mut self, start: usize) {
        while matches!(self.byte(self.at), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
            self.at += 1;
        }
        if !self.byte(self.at).is_ascii() {
            let rest = &self.text[self.at..];
            self.at += rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len());
        }
        let token = self.library.word(&self.text[start..self.at]);
        let directive = if let Token::Keyword(keyword) = token { Directive::of(keyword) } else { None };
        let after_hash = matches!(self.library.tokens.last(), Some(Token::Directive(Directive::Other, _)));
        match directive {
            Some(directive) if after_hash => self.directive(directive),
            // Old scenes leave the `#` off these.
            Some(directive @ (Directive::Declare | Directive::Include | Directive::Default | Directive::Undef)) => {
                self.push(Token::Directive(directive, UNMATCHED), start);
            }
            Some(Directive::Local) if self.byte(self.after_blanks(self.at)).is_ascii_alphabetic() => {
                self.push(Token::Directive(Directive::Local, UNMATCHED), start);
            }
            Some(Directive::Local) => self.push(Token::Word(Symbol::LOCAL), start),
            _ => self.push(token, start),
        }
    }

    /// Turns the last token, a `#`, into `kind`.
    fn directive(&mut self, kind: Directive) {
        use Directive::{AnyCase, Break, Case, Else, Elseif, End, If, Ifdef, Ifndef, Range, Switch};
        let here = self.next_span().0 - 1;
        let within = self.open.last().map(|construct| construct.kind);
        let breakable = self.open.last().and_then(|construct| construct.breakable);
        let kind = if kind == Else && within == Some(Switch) { AnyCase } else { kind };
        self.library.tokens[here as usize] = Token::Directive(kind, UNMATCHED);
        match (kind, within) {
            _ if kind.opens_construct() => {
                let breakable = if kind.is_conditional() { breakable } else { Some(self.open.len()) };
                self.open.push(Construct { kind, opener: here, last_clause: here, breaks: Vec::new(), breakable });
            }
            (Else | Elseif, Some(If | Ifdef | Ifndef)) | (Case | Range | AnyCase, Some(Switch)) => {
                let last = self.open.len() - 1;
                let clause = std::mem::replace(&mut self.open[last].last_clause, here);
                self.link(clause, here);
            }
            (Break, _) => breakable.into_iter().for_each(|index| self.open[index].breaks.push(here)),
            (End, _) => {
                if let Some(construct) = self.open.pop() {
                    construct.breaks.iter().chain([&construct.last_clause]).for_each(|&from| self.link(from, here));
                    self.link(here, construct.opener);
                }
            }
            _ => {}
        }
    }

    fn link(&mut self, from: u32, to: u32) {
        if let Token::Directive(_, link) = &mut self.library.tokens[from as usize] {
            *link = to;
        }
    }
}
