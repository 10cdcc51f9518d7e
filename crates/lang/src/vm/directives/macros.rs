//! Macros and include files: the two things that open a scope and later return.

use super::arguments;
use crate::diagnostic::Result;
use crate::source::Library;
use crate::source::token::{Directive, Span, Symbol, Token};
use crate::state::cursor::Call;
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::{Parser, errors, load, monitor, record, tokens};

/// Records what POV-Ray 3.7 would refuse in the definition of a macro.
#[cold]
fn check_definition(p: &mut Parser, name: Symbol, definition: Span) {
    const MOST_PARAMETERS: usize = 55;
    let mut at = Library::parameters_of(definition);
    let parameters: Vec<_> = std::iter::from_fn(|| p.job.sources.next_parameter(&mut at)).collect();
    let what = if parameters.iter().any(|&(_, is_optional)| is_optional) {
        "an `optional` parameter, which is syntax of 3.8"
    } else if parameters.len() > MOST_PARAMETERS {
        "a macro with more than 55 parameters"
    } else if !matches!(p.frame.variables.get(p.frame.variables.slot(name)), Value::Unset | Value::Macro(_)) {
        "a macro under a name that is in use: `#undef` it first"
    } else if p.frame.version() < 310 {
        "a macro under a `#version` below 3.1"
    } else {
        return;
    };
    record::unsupported(p, definition, what);
}

/// Records a call that is past the limits of POV-Ray 3.7. `macros` of the running calls are macros.
#[cold]
fn check_call(p: &mut Parser, site: Span, macros: u64) {
    let is_macro = p.cursor.calls.last().is_some_and(|call| call.definition.is_some());
    if p.cursor.calls.len() > 98 {
        record::unsupported(p, site, "macros and includes that nest more than 98 deep");
    } else if p.cursor.calls.len() as u64 - macros > 31 {
        record::unsupported(p, site, "includes that nest more than 31 deep");
    } else if is_macro && p.frame.version() < 310 {
        record::unsupported(p, site, "a macro under a `#version` below 3.1");
    }
}

pub fn define_macro(p: &mut Parser, definition: Span, end: u32) -> Result<()> {
    let name = tokens::new_name(p)?;
    if p.peek_held()? != Token::OpenParen {
        return Err(errors::expected_token(p, Token::OpenParen));
    }
    p.skip();
    if record::is_on(p) {
        check_definition(p, name, definition);
    }
    // Calls read the parameters straight from here, so nothing else may stand among them.
    while p.cursor.token != Token::CloseParen {
        match p.cursor.token {
            Token::Comma => p.skip(),
            Token::Word(_) | Token::Keyword(_) => drop(tokens::new_name(p)?),
            _ => {
                p.cursor.span = Span(p.cursor.at);
                return Err(p.expected("a parameter or `)`"));
            }
        }
    }
    p.frame.variables.write(Slot::global(name), Value::Macro(definition));
    p.jump(end + 1);
    Ok(())
}

/// The cursor is on the macro's name.
pub fn call_macro(p: &mut Parser, definition: Span) -> Result<()> {
    let site = Span(p.cursor.at);
    p.cursor.span = site;
    monitor::tick(p)?;
    p.skip();
    let first = p.cursor.arguments.len();
    p.nested(|p| arguments::read_arguments(p, site, definition))?;
    let macros = p.cursor.macro_depth() + 1;
    if macros > p.job.setup.limits.recursion {
        let what = format_args!("`{}` calls itself without end, or the depth of macro calls", p.job.spelling(site));
        return Err(p.past_limit(site, what, "recursion"));
    }
    enter_call(p, site, Some(definition), macros);
    let (mut at, mut argument) = (Library::parameters_of(definition), first);
    while let Some((name, _)) = p.job.sources.next_parameter(&mut at) {
        let value = &mut p.cursor.arguments[argument];
        if value.is_set() {
            p.frame.variables.new_local(name).1.take_from(value);
        }
        argument += 1;
    }
    p.cursor.arguments.truncate(first);
    p.jump(at);
    Ok(())
}

pub fn include(p: &mut Parser, site: Span) -> Result<()> {
    let file = p.file_name()?;
    monitor::tick(p)?;
    let macros = p.cursor.macro_depth();
    if p.cursor.calls.len() as u64 - macros >= p.job.setup.limits.includes {
        let what = format_args!("`{}` includes itself without end, or the depth of includes", file.name);
        return Err(p.past_limit(site, what, "includes"));
    }
    let start = load::source_named(p, &file, &["inc"])?;
    enter_call(p, site, None, macros);
    p.jump(start.0);
    Ok(())
}

#[inline(always)]
fn enter_call(p: &mut Parser, site: Span, definition: Option<Span>, macros: u64) {
    p.cursor.serial += 1;
    let (locals, loops) = (p.frame.variables.local_count(), p.cursor.loops.len());
    let (resume, serial) = (p.cursor.at, p.cursor.serial);
    let call = || Call { site, definition, resume, locals, loops, serial, macros, origin: None };
    p.cursor.calls.extend(std::iter::once_with(call));
    if record::is_on(p) {
        check_call(p, site, macros);
    }
}

/// Returns from the running macro or include file, if the cursor is at its end.
#[inline]
pub fn leave_finished_call(p: &mut Parser) -> bool {
    let token = p.cursor.token;
    let Some(call) = p.cursor.calls.pop_if(|call| match call.definition {
        Some(definition) => matches!(token, Token::Directive(Directive::End, opener) if opener == definition.0),
        None => matches!(token, Token::EndOfFile),
    }) else {
        return false;
    };
    p.frame.variables.pop_locals(call.locals);
    p.cursor.loops.truncate(call.loops);
    p.jump(call.resume);
    true
}
