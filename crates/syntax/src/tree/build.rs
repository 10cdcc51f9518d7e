//! Building the tree in two passes: one makes the tokens, and the other pairs them.

use super::{Block, Construct, SyntaxTree, Token, TokenKind};
use crate::directive::Directive;
use crate::header;
use crate::keyword::Keyword;
use crate::scanner::{Lexeme, Punct, Scanner};
use std::ops::Range;
use std::sync::OnceLock;

impl SyntaxTree {
    /// Parses a text, which cannot fail. Offsets have 32 bits, so anything beyond 4 GB is kept but not read.
    pub fn new(text: String) -> Self {
        let (mut tokens, header_comments) = tokenise(&text[..text.floor_char_boundary(u32::MAX as usize)]);
        mark_shots(&text, &mut tokens);
        let Pairing { blocks, constructs, .. } = Pairing::of(&mut tokens);
        Self { text, tokens, blocks, constructs, header_comments, tracks: OnceLock::new(), names: OnceLock::new() }
    }
}

fn tokenise(text: &str) -> (Vec<Token>, Vec<Range<usize>>) {
    let (mut scanner, mut tokens, mut header_comments) = (Scanner::new(text), Vec::<Token>::new(), Vec::new());
    loop {
        let (mut start, lexeme) = scanner.scan();
        let last = tokens.last().map(|token| token.kind);
        let kind = match lexeme {
            Lexeme::End => return (tokens, header_comments),
            Lexeme::LineComment if header::may_be_setting(&scanner.since(start)[2..]) => {
                header_comments.push(start + 2..scanner.position());
                continue;
            }
            Lexeme::LineComment | Lexeme::BlockComment | Lexeme::Blank(_) => continue,
            Lexeme::Word => {
                let keyword = Keyword::named(scanner.since(start));
                match keyword.and_then(Directive::of) {
                    Some(directive) if last == Some(TokenKind::Directive(Directive::Other)) => {
                        start = tokens.pop().map_or(start, |hash| hash.start as usize);
                        TokenKind::Directive(directive)
                    }
                    Some(directive) if directive.works_without_hash(&scanner) => TokenKind::Directive(directive),
                    Some(Directive::Local) => TokenKind::Name,
                    _ => keyword.map_or(TokenKind::Name, TokenKind::Keyword),
                }
            }
            Lexeme::Punct(Punct::Less)
                if !last.is_some_and(may_be_compared) && scanner.vector(|_, _, _| {}).is_some() =>
            {
                TokenKind::Vector
            }
            Lexeme::Punct(punct) => TokenKind::Punct(punct),
            Lexeme::Number(_) => TokenKind::Number,
            Lexeme::String => TokenKind::String,
            Lexeme::Hash => TokenKind::Directive(Directive::Other),
            Lexeme::Stray(_) | Lexeme::UnclosedString | Lexeme::UnclosedComment => TokenKind::Error,
        };
        tokens.push(Token { kind, start: start as u32, end: scanner.position() as u32, partner: 0 });
    }
}

/// Makes a directive of each `#shot (`, if the text has an `#end` that nothing else accounts for.
fn mark_shots(text: &str, tokens: &mut [Token]) {
    let mut directives =
        tokens.iter().filter_map(|token| if let TokenKind::Directive(kind) = token.kind { Some(kind) } else { None });
    let deepen = |depth: usize, kind: Directive| {
        (depth + usize::from(kind.opens_construct())).checked_sub(usize::from(kind == Directive::End))
    };
    if directives.try_fold(0, deepen).is_some() {
        return;
    }
    for at in 0..tokens.len() {
        if let [hash, word, bracket, ..] = &mut tokens[at..]
            && (hash.kind, bracket.kind) == (TokenKind::Directive(Directive::Other), TokenKind::Punct(Punct::OpenParen))
            && text[word.start as usize..word.end as usize] == *Directive::SHOT
        {
            hash.kind = TokenKind::Directive(Directive::Shot);
        }
    }
}

fn may_be_compared(kind: TokenKind) -> bool {
    match kind {
        TokenKind::Keyword(keyword) => keyword.may_be_compared(),
        TokenKind::Name | TokenKind::Number | TokenKind::Punct(Punct::CloseParen | Punct::CloseBracket) => true,
        _ => false,
    }
}

/// The state of the pass that pairs brackets, braces and directives.
#[derive(Default)]
struct Pairing {
    blocks: Vec<Block>,
    constructs: Vec<Construct>,
    /// The brackets and braces that are open, the innermost last.
    open: Vec<usize>,
    /// The innermost block that is open.
    block: Option<usize>,
    /// The index of each open construct, and how many brackets and braces were open at its start.
    open_constructs: Vec<(usize, usize)>,
}

impl Pairing {
    fn of(tokens: &mut [Token]) -> Self {
        let mut pairing = Self::default();
        for at in 0..tokens.len() {
            let opening = match tokens[at].kind {
                TokenKind::Punct(punct) => pairing.punct(punct, at),
                TokenKind::Directive(directive) => {
                    pairing.directive(directive, at);
                    None
                }
                _ => None,
            };
            if let Some(opening) = opening {
                tokens[opening].partner = at as u32;
            }
        }
        pairing.unwind(0, tokens.len());
        pairing
    }

    /// Takes in a sign, and returns the token that it closes.
    fn punct(&mut self, punct: Punct, at: usize) -> Option<usize> {
        match punct {
            Punct::OpenParen | Punct::OpenBracket => self.open.push(at),
            Punct::OpenBrace if at > 0 => {
                self.blocks.push(Block { keyword: at - 1, close: None, end: at, parent: self.block });
                self.block = Some(self.blocks.len() - 1);
                self.open.push(at);
            }
            // A bracket never pairs across a brace, so a half-typed call spoils nothing beyond its block.
            Punct::CloseParen | Punct::CloseBracket if self.open.last().copied() != self.brace() => {
                return self.open.pop();
            }
            Punct::CloseBrace => {
                let (block, brace) = (self.block?, self.brace()?);
                self.blocks[block].close = Some(at);
                self.unwind(self.open.iter().rposition(|&open| open == brace)?, at + 1);
                return Some(brace);
            }
            _ => {}
        }
        None
    }

    fn directive(&mut self, directive: Directive, at: usize) {
        let depth = self.open.len();
        if directive.opens_construct() {
            self.open_constructs.push((self.constructs.len(), depth));
            self.constructs.push(Construct { start: at, close: None });
        } else if directive.starts_branch() {
            // Each branch may open a block that one brace closes later. That brace goes to the last branch's block.
            self.unwind(self.open_constructs.last().map_or(depth, |&(_, depth)| depth), at);
        } else if directive == Directive::End
            && let Some((index, _)) = self.open_constructs.pop()
        {
            self.constructs[index].close = Some(at);
        }
    }

    /// Returns the opening brace of the innermost open block.
    fn brace(&self) -> Option<usize> {
        self.block.map(|block| self.blocks[block].keyword + 1)
    }

    /// Ends all but the outermost `depth` of the open brackets and blocks, before the token `end`.
    fn unwind(&mut self, depth: usize, end: usize) {
        while self.open.len() > depth {
            if self.open.pop() == self.brace()
                && let Some(block) = self.block
            {
                self.blocks[block].end = end;
                self.block = self.blocks[block].parent;
            }
        }
    }
}
