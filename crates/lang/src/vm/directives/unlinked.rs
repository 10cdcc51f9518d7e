//! Conditionals and `#break`s whose other end lies in another file, so that the lexer could not link them.

use crate::diagnostic::Result;
use crate::source::token::{Directive, Span, Token, UNMATCHED};
use crate::vm::Parser;

impl Parser {
    /// Runs a directive that has no link. The cursor is past it.
    #[cold]
    pub fn run_unlinked(&mut self, directive: Directive, span: Span) -> Result<()> {
        self.reuse.spoil();
        match directive {
            Directive::If | Directive::Ifdef | Directive::Ifndef => {
                let mut clause = directive;
                while !self.is_taken(clause)? {
                    clause = self.skip_to_clause(span)?;
                }
                self.unended.extend((clause != Directive::End).then_some(span));
            }
            Directive::Else | Directive::Elseif | Directive::End => {
                let opener = self.unended.pop().ok_or_else(|| self.unmatched(directive, span))?;
                let mut clause = directive;
                while clause != Directive::End {
                    clause = self.skip_to_clause(opener)?;
                }
            }
            Directive::Break => return self.break_out_of_files(span),
            _ => return Err(self.unmatched(directive, span)),
        }
        Ok(())
    }

    /// At the end of the scene.
    pub fn check_all_ended(&self) -> Result<()> {
        self.unended.last().map_or(Ok(()), |&opener| Err(self.unmatched(self.directive_at(opener.0).0, opener)))
    }

    /// Moves past the next `#else`, `#elseif` or `#end` of a conditional, and gives it.
    fn skip_to_clause(&mut self, opener: Span) -> Result<Directive> {
        let mut depth = 0u32;
        while let Some((directive, _)) = self.skip_to_directive() {
            match directive {
                Directive::Else | Directive::Elseif | Directive::End if depth == 0 => return Ok(directive),
                Directive::End => depth -= 1,
                _ => depth += u32::from(directive.opens_construct()),
            }
        }
        Err(self.unmatched(self.directive_at(opener.0).0, opener))
    }

    /// Finds the `#end` of the loop, switch or macro that the running files were included from.
    fn break_out_of_files(&mut self, span: Span) -> Result<()> {
        let mut depth = 0u32;
        while let Some((directive, link)) = self.skip_to_directive() {
            match directive {
                Directive::End if depth > 0 => depth -= 1,
                Directive::End if link == UNMATCHED => drop(self.unended.pop()),
                Directive::End if !self.directive_at(link).0.is_conditional() => {
                    return self.break_out(span, self.at - 1);
                }
                _ => depth += u32::from(directive.opens_construct()),
            }
        }
        Err(self.unmatched(Directive::Break, span))
    }

    /// Moves past the next directive without running anything, out of included files if need be.
    fn skip_to_directive(&mut self) -> Option<(Directive, u32)> {
        loop {
            let token = self.token;
            match token {
                Token::EndOfFile if self.leave_finished_call() => {}
                Token::EndOfFile => return None,
                Token::Directive(directive, link) => {
                    self.skip();
                    return Some((directive, link));
                }
                _ => self.skip(),
            }
        }
    }
}
