//! Macros and include files: the two things that open a scope and later return.

use super::arguments;
use crate::diagnostic::Result;
use crate::source::{Directive, SourceMap, Span, Token};
use crate::state::Call;
use crate::values::{Slot, Value};
use crate::vm::{Vm, errors, load, monitor, record, tokens};

pub fn define_macro(vm: &mut Vm, definition: Span, end: u32) -> Result<()> {
    let name = tokens::new_name(vm)?;
    if vm.peek_raw()? != Token::OpenParen {
        return Err(errors::expected_token(vm, Token::OpenParen));
    }
    vm.skip();
    if record::is_on(vm) {
        record::check_definition(vm, name, definition);
    }
    // Calls read the parameters straight from here, so nothing else may stand among them.
    while vm.cursor.token != Token::CloseParen {
        match vm.cursor.token {
            Token::Comma => vm.skip(),
            Token::Word(_) | Token::Keyword(_) => drop(tokens::new_name(vm)?),
            _ => {
                vm.cursor.span = Span(vm.cursor.at);
                return Err(vm.expected("a parameter or `)`"));
            }
        }
    }
    vm.frame.variables.write(Slot::global(name), Value::Macro(definition));
    vm.jump(end + 1);
    Ok(())
}

/// Calls a macro. The cursor is on its name.
pub fn call_macro(vm: &mut Vm, definition: Span) -> Result<()> {
    debug_assert!(matches!(vm.cursor.token, Token::Word(_)));
    let site = Span(vm.cursor.at);
    vm.cursor.span = site;
    monitor::tick(vm)?;
    vm.skip();
    let first = vm.cursor.arguments.len();
    vm.nested(|vm| arguments::read_arguments(vm, site, definition))?;
    let macros = vm.cursor.macro_depth() + 1;
    if macros > vm.job.setup.limits.recursion {
        let what = format_args!("`{}` calls itself without end, or the depth of macro calls", vm.job.spelling(site));
        return Err(vm.past_limit(site, what, "recursion"));
    }
    enter_call(vm, site, Some(definition), macros);
    let (mut at, mut argument) = (SourceMap::parameters_of(definition), first);
    while let Some((name, _)) = vm.job.sources.next_parameter(&mut at) {
        let value = &mut vm.cursor.arguments[argument];
        if value.is_set() {
            vm.frame.variables.new_local(name).1.take_from(value);
        }
        argument += 1;
    }
    vm.cursor.arguments.truncate(first);
    vm.jump(at);
    Ok(())
}

pub fn include(vm: &mut Vm, site: Span) -> Result<()> {
    let file = vm.file_name()?;
    monitor::tick(vm)?;
    let macros = vm.cursor.macro_depth();
    if vm.cursor.calls.len() as u64 - macros >= vm.job.setup.limits.includes {
        let what = format_args!("`{}` includes itself without end, or the depth of includes", file.name);
        return Err(vm.past_limit(site, what, "includes"));
    }
    let start = load::source_named(vm, &file, &["inc"])?;
    super::shots::note_include(vm, site, &file.name, start);
    enter_call(vm, site, None, macros);
    record::check_file(vm, start);
    vm.jump(start.0);
    Ok(())
}

#[inline(always)]
fn enter_call(vm: &mut Vm, site: Span, definition: Option<Span>, macros: u64) {
    vm.cursor.serial += 1;
    let (locals, loops) = (vm.frame.variables.local_count(), vm.cursor.loops.len());
    let (resume, serial) = (vm.cursor.at, vm.cursor.serial);
    let call = || Call { site, definition, resume, locals, loops, serial, macros, origin: None };
    vm.cursor.calls.extend(std::iter::once_with(call));
    if record::is_on(vm) {
        record::check_call(vm);
    }
}

/// Returns from the running macro or include file, if the cursor is at its end.
#[inline]
pub fn leave_finished_call(vm: &mut Vm) -> bool {
    let token = vm.cursor.token;
    let Some(call) = vm.cursor.calls.pop_if(|call| match call.definition {
        Some(definition) => matches!(token, Token::Directive(Directive::End, opener) if opener == definition.0),
        None => matches!(token, Token::EndOfFile),
    }) else {
        return false;
    };
    vm.frame.variables.pop_locals(call.locals);
    vm.cursor.loops.truncate(call.loops);
    vm.jump(call.resume);
    true
}
