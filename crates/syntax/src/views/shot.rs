//! `#shot (name, seconds, ..)` and the text up to its `#end`.

use super::expr::Expr;
use crate::directive::Directive;
use crate::strings::unescape;
use crate::tree::{Construct, SyntaxTree};
use std::ops::Range;

/// A shot as it is written. A loop or a macro may make several shots of it.
#[derive(Clone, Debug)]
pub struct WrittenShot {
    /// The bytes from the `#shot` to the end of its `#end`.
    pub bytes: Range<usize>,
    /// The name, if it is a plain string.
    pub name: Option<String>,
    /// The length in seconds.
    pub length: Expr,
    /// The transition's word and its length in seconds.
    pub transition: Option<(String, Expr)>,
    /// The clock's first and last value, if it does not count seconds.
    pub clock: Option<[Expr; 2]>,
    /// Whether no loop, conditional or macro is around it.
    pub is_top_level: bool,
    pub(crate) start: usize,
    /// The tokens between the header and the `#end`.
    pub(crate) body: Range<usize>,
    pub(crate) name_bytes: Range<usize>,
    /// The bytes from the end of what comes before the transition to the transition's end.
    pub(crate) transition_bytes: Range<usize>,
}

impl SyntaxTree {
    /// Lists the shots whose headers can be read, in the order written.
    pub fn shots(&self) -> Vec<WrittenShot> {
        let (mut shots, mut outer_end) = (Vec::new(), 0);
        for construct in self.constructs() {
            if self.directive(construct.start) == Some(Directive::Shot) {
                shots.extend(self.read_shot(construct, construct.start >= outer_end));
            }
            outer_end = outer_end.max(construct.close.unwrap_or(self.token_count()));
        }
        shots
    }

    fn read_shot(&self, &Construct { start, close, .. }: &Construct, is_top_level: bool) -> Option<WrittenShot> {
        let body = self.after_brackets(start + 2)?..close?;
        let float = |at: &mut usize| {
            let tokens = self.after_comma(*at)..self.expression_end(self.after_comma(*at))?;
            *at = tokens.end;
            Some(self.expr(tokens))
        };
        let name = start + 3..self.value_end(start + 3)?;
        let mut at = name.end;
        let length = float(&mut at)?;
        let (mut transition, mut transition_bytes, mut clock) = (None, length.bytes.end..length.bytes.end, None);
        while self.after_comma(at) + 1 < body.start {
            let (before, word) = (self.bytes(at - 1).end, self.word(self.after_comma(at)));
            at = self.after_comma(at) + 1;
            if word == "clock" {
                clock = Some([float(&mut at)?, float(&mut at)?]);
            } else {
                let seconds = float(&mut at)?;
                transition_bytes = before..seconds.bytes.end;
                transition = Some((word.to_owned(), seconds));
            }
        }
        let plain_name = self.string(name.start).filter(|_| name.len() == 1).map(unescape);
        (body.start <= body.end).then(|| WrittenShot {
            bytes: self.bytes_of(start..body.end + 1),
            name: plain_name,
            length,
            transition,
            clock,
            is_top_level,
            start,
            body,
            name_bytes: self.bytes_of(name),
            transition_bytes,
        })
    }
}
