//! The tree as nested nodes, whose leaves are the whole text.

use super::{SyntaxTree, TokenKind};
use crate::scanner::{Lexeme, Punct, Scanner};
use std::ops::Range;

/// A part of the tree. Nodes are worked out as they are visited, and take no room in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What the node is.
    pub kind: NodeKind,
    /// The node's tokens, of which whitespace and comments have none.
    pub tokens: Range<usize>,
    /// The node's text. The children of a node cover it exactly.
    pub bytes: Range<usize>,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The whole file.
    Root,
    /// The block with this index in [`SyntaxTree::blocks`]. It begins with its keyword if that is a word.
    Block(usize),
    /// A pair of parentheses or square brackets, with what they hold.
    Brackets,
    /// A conditional, switch, loop or macro. One that cuts across blocks is no node, and its directives are plain tokens.
    Construct,
    /// A leaf that is one token.
    Token(TokenKind),
    /// A leaf that is one comment, or all that follows a Ctrl-Z.
    Comment,
    /// A leaf of blanks.
    Whitespace,
}

impl SyntaxTree {
    /// Returns the node of the whole file.
    pub fn root(&self) -> Node {
        Node { kind: NodeKind::Root, tokens: 0..self.token_count(), bytes: 0..self.text.len() }
    }

    /// Lists the nodes directly within a node, in order.
    pub fn children(&self, node: &Node) -> impl Iterator<Item = Node> + use<'_> {
        // The tokens that open a node are leaves of it.
        let first_inner = match node.kind {
            NodeKind::Root => 0,
            NodeKind::Block(block) => self.blocks[block].keyword + 2,
            _ => node.tokens.start + 1,
        };
        let is_leaf = matches!(node.kind, NodeKind::Token(_) | NodeKind::Comment | NodeKind::Whitespace);
        let end = if is_leaf { node.bytes.start } else { node.bytes.end };
        self.cover(node.tokens.start, node.bytes.start..end, first_inner)
    }

    /// Lists every token, comment and run of whitespace, in order.
    pub fn leaves(&self) -> impl Iterator<Item = Node> {
        self.cover(0, 0..self.text.len(), usize::MAX)
    }

    /// Lists the nodes that cover some bytes, where `token` is the first token in them. Those before `first_inner` are
    /// given as leaves.
    fn cover(&self, mut token: usize, mut bytes: Range<usize>, first_inner: usize) -> impl Iterator<Item = Node> {
        std::iter::from_fn(move || {
            let gap = bytes.start..self.bytes(token).start;
            let node = if bytes.is_empty() {
                return None;
            } else if gap.is_empty() {
                let inner = if token < first_inner { None } else { self.inner_node(token) };
                let (kind, end) = inner.unwrap_or((NodeKind::Token(self.kind(token)), token + 1));
                Node { kind, tokens: token..end, bytes: self.bytes_of(token..end) }
            } else {
                let (kind, length) = trivia(&self.text[gap.clone()]);
                Node { kind, tokens: token..token, bytes: gap.start..gap.start + length }
            };
            (token, bytes.start) = (node.tokens.end, node.bytes.end);
            Some(node)
        })
    }

    /// Returns the kind of the node with children that starts at a token, and the token after it.
    fn inner_node(&self, token: usize) -> Option<(NodeKind, usize)> {
        let block = |brace| self.block_at(brace).map(|block| (NodeKind::Block(block), self.blocks[block].end));
        match self.kind(token) {
            TokenKind::Keyword(_) | TokenKind::Name if self.is(token + 1, Punct::OpenBrace) => block(token + 1),
            TokenKind::Punct(Punct::OpenBrace) => block(token),
            TokenKind::Directive(_) => {
                let construct = self.construct_at(token).filter(|construct| construct.is_balanced)?;
                Some((NodeKind::Construct, construct.close? + 1))
            }
            _ => Some((NodeKind::Brackets, self.after_brackets(token)?)),
        }
    }
}

/// Returns the kind and length of the first leaf in the text between two tokens.
fn trivia(gap: &str) -> (NodeKind, usize) {
    let mut scanner = Scanner::new(gap);
    loop {
        return match scanner.scan() {
            (_, Lexeme::Blank(_)) => continue,
            (0, Lexeme::End) => (NodeKind::Comment, gap.len()),
            (0, _) => (NodeKind::Comment, scanner.position()),
            (start, _) => (NodeKind::Whitespace, start),
        };
    }
}
