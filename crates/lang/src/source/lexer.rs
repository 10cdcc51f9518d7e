//! The scanner's lexemes to tokens, with every conditional, loop and macro linked to its end.

use super::numerals::Numeral;
use super::{Directive, Literal, SourceMap, Span, Symbol, Token, UNMATCHED, animation};
use kinora_base::Cancel;
use kinora_syntax::scanner::{Lexeme, MAX_COMPONENTS, Punct, Scanner};
use std::ops::Range;

/// A longer text is taken to be mostly the data of meshes.
const LONG_TEXT: usize = 1 << 20;

/// What lexing found besides tokens.
#[derive(Debug, Default)]
pub struct LexerNotes {
    /// Whether the text has a `#shot`.
    pub has_shots: bool,
    /// Why lexing stopped early.
    pub fault: Option<(Span, &'static str)>,
    /// The token after the first no-break space.
    pub no_break_space: Option<Span>,
    /// The first string with bytes that are not UTF-8.
    pub damaged_string: Option<Span>,
    /// The first `+` or `-` straight after a number.
    pub joining_sign: Option<Span>,
    /// The text of each `//` comment that may give the film's length or rate.
    pub header_comments: Vec<Range<usize>>,
    /// The text of each line of a `/* */` comment that would give the film's length or rate after a `//`.
    pub block_settings: Vec<Range<usize>>,
}

/// Appends the tokens of a text of `size` bytes, and an `EndOfFile`, to the source map. Its pieces end with their lines.
pub fn lex(
    sources: &mut SourceMap,
    pieces: impl Iterator<Item: AsRef<str>>,
    size: usize,
    cancel: &Cancel,
) -> LexerNotes {
    // Growing by doubling would copy a big mesh's tokens several times. Room that is not used takes no memory.
    sources.tokens.reserve(size / 4);
    sources.offsets.reserve(size / 4);
    sources.numerals.reserve(size / 6);
    let first = sources.tokens.len() as u32;
    let mut lexer = Lexer {
        sources,
        base: 0,
        is_terse: size > LONG_TEXT,
        open: Vec::new(),
        has_spare_end: false,
        notes: LexerNotes::default(),
    };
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
        let mut scanner = Scanner::new(text);
        while lexer.step(&mut scanner) && !cancel.is_set() {}
        let (mut passed, has_run_out) = (scanner.position(), scanner.position() == text.len());
        // A comment or a string may end in a later piece.
        if let Some((Span(stray), _)) = lexer.notes.fault.take_if(|_| pieces.peek().is_some()) {
            passed = lexer.sources.offsets.get(stray) as usize - lexer.base;
            unfinished = text[passed..].to_owned();
            lexer.pop();
        }
        lexer.base += passed;
        if !has_run_out && unfinished.is_empty() {
            break;
        }
    }
    lexer.push(Token::EndOfFile, 0);
    if lexer.has_spare_end {
        lexer.link_with_shots(first);
    }
    for construct in std::mem::take(&mut lexer.open) {
        let mut clause = construct.opener;
        while let Some(&Token::Directive(_, next)) = lexer.sources.tokens.get(clause as usize) {
            lexer.link(clause, UNMATCHED);
            clause = next;
        }
    }
    lexer.notes
}

struct Lexer<'a> {
    sources: &'a mut SourceMap,
    /// Where the piece that is being scanned starts in its file.
    base: usize,
    /// Whether to leave out commas between vectors, where they are optional.
    is_terse: bool,
    open: Vec<Construct>,
    /// Whether an `#end` has come with nothing to end.
    has_spare_end: bool,
    notes: LexerNotes,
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

impl Lexer<'_> {
    fn next_span(&self) -> Span {
        Span(self.sources.tokens.len() as u32)
    }

    #[inline(always)]
    fn push(&mut self, token: Token, start: usize) {
        self.sources.tokens.push(token);
        self.sources.offsets.push((self.base + start) as u32);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.sources.tokens.pop();
        self.sources.offsets.pop();
    }

    fn fail(&mut self, start: usize, message: &'static str) -> bool {
        self.notes.fault = Some((self.next_span(), message));
        self.push(Token::Stray(' '), start);
        false
    }

    /// Reads one token or comment. False at the end of the text.
    #[inline(always)]
    fn step(&mut self, scanner: &mut Scanner) -> bool {
        let (start, lexeme) = scanner.scan();
        let token = match lexeme {
            Lexeme::End => return false,
            Lexeme::UnclosedString => return self.fail(start, "this string is never closed"),
            Lexeme::UnclosedComment => return self.fail(start, "this comment is never closed"),
            Lexeme::LineComment if animation::may_concern(&scanner.since(start)[2..]) => {
                self.notes.header_comments.push(self.base + start + 2..self.base + scanner.position());
                return true;
            }
            Lexeme::Blank('\u{a0}') if self.notes.no_break_space.is_none() => {
                self.notes.no_break_space = Some(self.next_span());
                return true;
            }
            Lexeme::BlockComment => {
                self.notes.block_settings.extend(animation::settings_in_block(scanner.since(start), self.base + start));
                return true;
            }
            Lexeme::LineComment | Lexeme::Blank(_) => return true,
            Lexeme::Word => {
                self.word(scanner, start);
                return true;
            }
            Lexeme::Number(number) => Token::Number(self.sources.numerals.store(number)),
            Lexeme::String => self.string(scanner.since(start)),
            Lexeme::Hash => Token::Directive(Directive::Other, UNMATCHED),
            Lexeme::Stray(character) => Token::Stray(character),
            Lexeme::Punct(Punct::Less) => self.vector(scanner).unwrap_or(Token::Less),
            Lexeme::Punct(sign @ (Punct::Plus | Punct::Minus)) if scanner.touches_number(start) => {
                self.notes.joining_sign = self.notes.joining_sign.or(Some(self.next_span()));
                sign.into()
            }
            Lexeme::Punct(punct) => punct.into(),
        };
        self.push(token, start);
        true
    }

    fn string(&mut self, quoted: &str) -> Token {
        let written = &quoted[1..quoted.len() - 1];
        if self.notes.damaged_string.is_none() && written.contains(char::REPLACEMENT_CHARACTER) {
            self.notes.damaged_string = Some(self.next_span());
        }
        self.sources.texts.push(Literal::new(written));
        Token::Text(self.sources.texts.len() as u32 - 1)
    }

    /// Makes one token of a vector of plain numbers, unless the `<` could be a comparison.
    #[inline(always)]
    fn vector(&mut self, scanner: &mut Scanner) -> Option<Token> {
        match self.sources.tokens.last() {
            Some(Token::Word(_) | Token::Number(_) | Token::CloseParen | Token::CloseBracket) => return None,
            Some(Token::Keyword(keyword)) if keyword.may_be_compared() => return None,
            _ => {}
        }
        let (numerals, mut parts) = (&mut self.sources.numerals, [Numeral::default(); MAX_COMPONENTS]);
        let size = scanner.vector(
            #[inline(always)]
            |index, number, is_negative| parts[index] = numerals.store(number).negated_if(is_negative),
        )?;
        let first = numerals.push_vector(parts, size);
        self.drop_comma();
        Some(Token::Vector { size: size as u8, first })
    }

    /// Drops the comma between the last vector and the one that is about to be pushed, in a long text.
    #[inline(always)]
    fn drop_comma(&mut self) {
        if self.is_terse && matches!(self.sources.tokens[..], [.., Token::Vector { .. }, Token::Comma]) {
            self.pop();
        }
    }

    #[inline(always)]
    fn word(&mut self, scanner: &Scanner, start: usize) {
        let token = self.sources.word(scanner.since(start));
        let directive = if let Token::Keyword(keyword) = token { Directive::of(keyword) } else { None };
        let after_hash = matches!(self.sources.tokens.last(), Some(Token::Directive(Directive::Other, _)));
        match directive {
            Some(directive) if after_hash => self.directive(self.next_span().0 - 1, directive),
            Some(directive) if directive.works_without_hash(scanner) => {
                self.push(Token::Directive(directive, UNMATCHED), start);
            }
            Some(Directive::Local) => self.push(Token::Word(Symbol::LOCAL), start),
            _ => self.push(token, start),
        }
    }

    /// Links the text from `first` on again, with each `#shot (` as a directive. See [`Directive::SHOT`].
    fn link_with_shots(&mut self, first: u32) {
        self.open.clear();
        for at in first..self.next_span().0 {
            match self.sources.tokens[at as usize..] {
                [Token::Directive(Directive::Other, _), Token::Word(Symbol::SHOT), Token::OpenParen, ..] => {
                    self.notes.has_shots = true;
                    self.directive(at, Directive::Shot);
                }
                [Token::Directive(Directive::AnyCase, _), ..] => self.directive(at, Directive::Else),
                [Token::Directive(kind, _), ..] => self.directive(at, kind),
                _ => {}
            }
        }
    }

    /// Turns the `#` at `here` into `kind`.
    fn directive(&mut self, here: u32, kind: Directive) {
        use Directive::{AnyCase, Break, Case, Else, Elseif, End, If, Ifdef, Ifndef, Range, Switch};
        let within = self.open.last().map(|construct| construct.kind);
        let breakable = self.open.last().and_then(|construct| construct.breakable);
        let kind = if kind == Else && within == Some(Switch) { AnyCase } else { kind };
        self.sources.tokens[here as usize] = Token::Directive(kind, UNMATCHED);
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
            (Break, _) if let Some(index) = breakable => self.open[index].breaks.push(here),
            (End, _) => {
                self.has_spare_end |= self.open.is_empty();
                if let Some(construct) = self.open.pop() {
                    construct.breaks.iter().chain([&construct.last_clause]).for_each(|&from| self.link(from, here));
                    self.link(here, construct.opener);
                }
            }
            _ => {}
        }
    }

    fn link(&mut self, from: u32, to: u32) {
        if let Token::Directive(_, link) = &mut self.sources.tokens[from as usize] {
            *link = to;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_syntax::SyntaxTree;

    #[test]
    fn mutated_scenes_have_the_same_tokens_in_the_syntax_tree() {
        let extras = ["\"", "/*", "#", "é", " local ", "1.2.3", "x<1,2>", "\u{a0}", "\x1a", "\0"];
        kinora_fuzz::run(300, |random| {
            let text = kinora_fuzz::mutate(random, include_str!("../../tests/language/sample.pov"), &extras);
            let mut sources = SourceMap::default();
            lex(&mut sources, text.split_inclusive('\n'), text.len(), &Cancel::default());
            let tree = SyntaxTree::new(text);
            let lexed = (0..sources.tokens.len() as u32 - 1).map(|token| sources.offsets.get(token) as usize);
            assert!(lexed.eq((0..tree.token_count()).map(|token| tree.bytes(token).start)), "{}", tree.text());
        });
    }
}
