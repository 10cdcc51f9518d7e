//! Braces that do not pair up, which are the cause of many errors that show only later.

use super::{SourceMap, Span, Token};
use crate::diagnostic::Diagnostic;

pub enum Balance {
    Even,
    /// The nearest earlier `{` that its file never closes.
    Unclosed(Span),
    /// The token is a `}` that its file has not opened.
    Stray,
}

/// Says how the braces of a token's file stand at it, going by the text alone.
pub fn balance(sources: &SourceMap, span: Span) -> Balance {
    let mut open = Vec::new();
    for at in sources.source(span).tokens.clone() {
        match sources.token(at) {
            Token::OpenBrace => open.push(at),
            Token::CloseBrace if open.pop().is_none() && at == span.0 => return Balance::Stray,
            _ => {}
        }
    }
    open.into_iter().rfind(|&at| at < span.0).map_or(Balance::Even, |at| Balance::Unclosed(Span(at)))
}

/// Lists the words that the block around a token takes, going by the text alone.
pub fn words_around(sources: &SourceMap, span: Span) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let brace = (sources.source(span).tokens.start..span.0).rfind(|&at| {
        depth += i64::from(sources.token(at) == Token::CloseBrace) - i64::from(sources.token(at) == Token::OpenBrace);
        depth < 0
    });
    let name = match brace.map(|brace| sources.token(brace.wrapping_sub(1))) {
        Some(Token::Keyword(keyword)) => keyword.text(),
        Some(Token::Word(word)) => sources.name(word),
        _ => "",
    };
    kinora_syntax::schema::blocks_named(name).flat_map(|block| block.words()).map(|word| -> &str { word })
}

/// Adds a note that points to a `{` and names its block.
pub fn note(error: Box<Diagnostic>, sources: &SourceMap, brace: Span, state: &str) -> Box<Diagnostic> {
    let block = match sources.token(brace.0.wrapping_sub(1)) {
        Token::Keyword(keyword) => format!("{keyword} {{"),
        Token::Word(word) => format!("{} {{", sources.name(word)),
        _ => "{".to_owned(),
    };
    error.with_note(format_args!("this `{block}` {state}"), sources.locate(brace))
}
