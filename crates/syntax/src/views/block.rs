//! Finding blocks, and naming them.

use crate::tree::{Block, SyntaxTree, TokenKind};
use std::ops::Range;

/// A comment after a block's opening brace is taken as its name if it has at most this many bytes.
pub(crate) const MAX_NAME_COMMENT: usize = 28;

impl SyntaxTree {
    /// Returns the token before a block's opening brace, as it is written.
    pub fn keyword(&self, block: usize) -> &str {
        self.token_text(self.blocks()[block].keyword)
    }

    /// Returns the bytes of a block's keyword.
    pub fn keyword_bytes(&self, block: usize) -> Range<usize> {
        self.bytes(self.blocks()[block].keyword)
    }

    /// Returns the bytes from a block's keyword to its closing brace, or to its opening brace if it is left open.
    pub fn block_bytes(&self, block: usize) -> Range<usize> {
        let Block { keyword, close, .. } = self.blocks()[block];
        self.bytes_of(keyword..close.unwrap_or(keyword + 1) + 1)
    }

    /// Counts the blocks whose keywords start before a byte.
    pub fn blocks_before(&self, offset: usize) -> usize {
        self.blocks().partition_point(|block| self.bytes(block.keyword).start < offset)
    }

    /// Lists a block and those around it, innermost first.
    pub fn ancestors(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&block| self.blocks()[block].parent)
    }

    /// Lists the blocks directly within a block.
    pub fn child_blocks(&self, block: usize) -> impl Iterator<Item = usize> {
        let end = self.blocks()[block].end;
        let within = (block + 1..self.blocks().len()).take_while(move |&inner| self.blocks()[inner].keyword < end);
        within.filter(move |&inner| self.blocks()[inner].parent == Some(block))
    }

    /// Lists the blocks whose [`Self::block_bytes`] hold or end at a byte, innermost first.
    pub fn blocks_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last = self.blocks_before(offset + 1).checked_sub(1);
        let outward = last.into_iter().flat_map(|last| self.ancestors(last));
        outward.filter(move |&block| offset <= self.block_bytes(block).end)
    }

    /// Finds the block that text typed at a byte would go into, even if that block is still open.
    pub fn enclosing_block(&self, offset: usize) -> Option<usize> {
        self.ancestors(self.blocks_before(offset).checked_sub(1)?).find(|&block| {
            let Block { keyword, close, end, .. } = self.blocks()[block];
            (self.bytes(keyword + 1).end..=self.bytes(close.unwrap_or(end)).start).contains(&offset)
        })
    }

    /// Finds the block whose keyword starts nearest to a byte, on the same line.
    pub fn block_near(&self, offset: usize) -> Option<usize> {
        let (start, next) = (|block| self.keyword_bytes(block).start, self.blocks_before(offset));
        let candidates = next.saturating_sub(1)..self.blocks().len().min(next + 1);
        let nearest = candidates.min_by_key(|&block| start(block).abs_diff(offset))?;
        let between = self.text().get(start(nearest).min(offset)..start(nearest).max(offset))?;
        (!between.contains(['\n', '\r'])).then_some(nearest)
    }

    /// Returns what the scene calls a block: a short comment after its brace, its declared name, or the name it copies.
    pub fn block_name(&self, block: usize) -> Option<&str> {
        let keyword = self.blocks()[block].keyword;
        let gap = &self.text()[self.bytes(keyword + 1).end..self.bytes(keyword + 2).start];
        let comment = gap.split(['\n', '\r']).next().and_then(|line| line.trim().strip_prefix("//")).map(str::trim);
        let copied = self.keyword(block) == "object" && self.is_plain_name(keyword + 2);
        (comment.filter(|comment| (1..=MAX_NAME_COMMENT).contains(&comment.len())))
            .or(self.declared_name(keyword))
            .or(copied.then(|| self.word(keyword + 2)))
    }

    /// Returns a label for any block: its name, or else its keyword. That of a cel is followed by what the cel shows.
    pub fn block_label(&self, block: usize) -> String {
        let keyword = self.keyword(block);
        let is_drawing = |at| self.is_plain_name(at) && self.word(at).starts_with(char::is_uppercase);
        let subject = |at| self.string(at).or(is_drawing(at).then(|| self.word(at)));
        match (self.block_name(block), self.direct_tokens(block).take(2).find_map(subject)) {
            (Some(name), _) => name.into(),
            (None, Some(subject)) if keyword == "cel" => format!("{keyword} {subject}"),
            _ => keyword.into(),
        }
    }

    /// Lists the names of the blocks with this keyword that are declared and closed before a block.
    pub fn declared_before(&self, block: usize, keyword: &str) -> Vec<&str> {
        let start = self.blocks()[block].keyword;
        let earlier = self.blocks()[..block].iter().filter(|other| other.close.is_some_and(|close| close < start));
        let alike = earlier.filter(|other| self.word(other.keyword) == keyword);
        alike.filter_map(|other| self.declared_name(other.keyword)).collect()
    }

    /// Lists the tokens directly inside a closed block. Of each bracket or inner block, only the opening one is listed.
    pub(crate) fn direct_tokens(&self, block: usize) -> impl Iterator<Item = usize> {
        let Block { keyword, close, .. } = self.blocks()[block];
        self.siblings(keyword + 2..close.unwrap_or(0))
    }

    /// Whether a token is a name that opens no block.
    fn is_plain_name(&self, token: usize) -> bool {
        self.kind(token) == TokenKind::Name && self.block_at(token + 1).is_none()
    }
}
