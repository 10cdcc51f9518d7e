//! The lossless syntax tree.
//!
//! The tree is flat: an array of tokens, in which each opening bracket knows its partner, beside arrays of blocks and of
//! constructs. Nothing recurses, so no depth of nesting can overflow the stack, and a token costs 16 bytes.

mod build;

use crate::directive::Directive;
use crate::keyword::Keyword;
use crate::scanner::Punct;
use crate::views::{Names, Track};
use std::ops::Range;
use std::sync::OnceLock;

/// One file's text, with its tokens and their nesting. Any text has a tree.
#[derive(Default)]
pub struct SyntaxTree {
    text: String,
    tokens: Vec<Token>,
    blocks: Vec<Block>,
    constructs: Vec<Construct>,
    /// The bytes after the `//` of each comment that may be a line of the header.
    pub(crate) header_comments: Vec<Range<usize>>,
    pub(crate) tracks: OnceLock<Vec<Track>>,
    pub(crate) names: OnceLock<Names>,
}

#[derive(Clone, Copy)]
struct Token {
    kind: TokenKind,
    start: u32,
    end: u32,
    /// The token that closes this bracket or brace, or 0 if there is none.
    partner: u32,
}

/// What a token is. The tokens are those of the evaluator; whitespace and comments lie between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A reserved word.
    Keyword(Keyword),
    /// Any other word, which may be one of kinora's own.
    Name,
    /// A `#` together with its word.
    Directive(Directive),
    /// A number without its sign.
    Number,
    /// A vector of plain numbers, such as `<1, -2, 3>`, unless it follows an operand.
    Vector,
    /// A string with its quotes.
    String,
    /// An operator, a bracket or a separator.
    Punct(Punct),
    /// A stray character, or a string or comment that is never closed.
    Error,
    /// The kind of every index past the last token.
    End,
}

/// A pair of braces with the token before them, as in `sphere { .. }`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The token before the opening brace.
    pub keyword: usize,
    /// The closing brace, unless the block is left open.
    pub close: Option<usize>,
    /// The token after the block. An open block runs to the next branch of the conditional that it began in, or else to
    /// the end of the file.
    pub end: usize,
    /// The index of the block around this one.
    pub parent: Option<usize>,
}

/// A conditional, switch, loop or macro, from its directive to its `#end`.
#[derive(Clone, Debug)]
pub struct Construct {
    /// The opening directive.
    pub start: usize,
    /// The `#end`, unless that is missing.
    pub close: Option<usize>,
}

impl SyntaxTree {
    /// Returns the whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the number of tokens.
    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// Lists the blocks in the order that they open.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Lists the constructs in the order that they open.
    pub fn constructs(&self) -> &[Construct] {
        &self.constructs
    }

    /// Returns what a token is.
    #[inline]
    pub fn kind(&self, token: usize) -> TokenKind {
        self.tokens.get(token).map_or(TokenKind::End, |token| token.kind)
    }

    /// Returns the bytes of a token. Past the last token, they are an empty range at the end of the text.
    #[inline]
    pub fn bytes(&self, token: usize) -> Range<usize> {
        let end = self.text.len();
        self.tokens.get(token).map_or(end..end, |token| token.start as usize..token.end as usize)
    }

    /// Returns the bytes from the first to the last of one or more tokens.
    pub fn bytes_of(&self, tokens: Range<usize>) -> Range<usize> {
        self.bytes(tokens.start).start..self.bytes(tokens.end.saturating_sub(1).max(tokens.start)).end
    }

    /// Returns a token as it is written.
    pub fn token_text(&self, token: usize) -> &str {
        &self.text[self.bytes(token)]
    }

    /// Returns one or more tokens as they are written, with what lies between them.
    pub fn text_of(&self, tokens: Range<usize>) -> &str {
        &self.text[self.bytes_of(tokens)]
    }

    /// Counts the tokens that start before a byte, which gives the index of the next one.
    pub fn tokens_before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| (token.start as usize) < offset)
    }

    /// Finds the token that holds a byte, or else the one that ends just before it.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        let last = self.tokens_before(offset.saturating_add(1)).checked_sub(1)?;
        (offset <= self.bytes(last).end).then_some(last)
    }

    /// Returns a token's spelling in the schema if it is a keyword or a name, and otherwise an empty string.
    pub fn word(&self, token: usize) -> &str {
        match self.kind(token) {
            TokenKind::Keyword(keyword) => keyword.text(),
            TokenKind::Name => self.token_text(token),
            _ => "",
        }
    }

    /// Returns the kind of directive that a token is.
    pub fn directive(&self, token: usize) -> Option<Directive> {
        if let TokenKind::Directive(directive) = self.kind(token) { Some(directive) } else { None }
    }

    /// Returns what lies between the quotes of a string token, with its backslashes as they stand.
    pub fn string(&self, token: usize) -> Option<&str> {
        let Range { start, end } = self.bytes(token);
        (self.kind(token) == TokenKind::String).then(|| &self.text[start + 1..end - 1])
    }

    /// Whether a token is this sign.
    #[inline]
    pub fn is(&self, token: usize, punct: Punct) -> bool {
        self.kind(token) == TokenKind::Punct(punct)
    }

    /// Whether a token is this word, with a parenthesis after it.
    pub fn is_call(&self, token: usize, name: &str) -> bool {
        self.is(token + 1, Punct::OpenParen) && self.word(token) == name
    }

    /// Returns the token after the bracket or brace that closes the one at `opening`.
    pub fn after_brackets(&self, opening: usize) -> Option<usize> {
        self.tokens.get(opening).filter(|token| token.partner > 0).map(|token| token.partner as usize + 1)
    }

    /// Steps over a token if it is a comma.
    pub(crate) fn after_comma(&self, token: usize) -> usize {
        token + usize::from(self.is(token, Punct::Comma))
    }

    /// Steps over a token, and over its contents if it opens a bracket or a brace.
    pub(crate) fn next_sibling(&self, token: usize) -> usize {
        self.after_brackets(token).unwrap_or(token + 1)
    }

    /// Lists the tokens of a range that lie within none of its brackets or braces, leaving out the closing ones.
    pub(crate) fn siblings(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |&at| Some(self.next_sibling(at)))
            .take_while(move |&at| at < tokens.end)
    }

    /// Finds the construct that a directive opens.
    pub fn construct_at(&self, directive: usize) -> Option<&Construct> {
        let found = self.constructs.binary_search_by_key(&directive, |construct| construct.start).ok()?;
        Some(&self.constructs[found])
    }

    /// Finds the index of the block that a brace opens.
    pub fn block_at(&self, brace: usize) -> Option<usize> {
        self.blocks.binary_search_by_key(&brace, |block| block.keyword + 1).ok()
    }
}
