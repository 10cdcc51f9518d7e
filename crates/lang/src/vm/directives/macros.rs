//! Macros and include files: the two things that open a scope and later return.

use super::arguments;
use crate::diagnostic::Result;
use crate::source::{Directive, SourceMap, Span, Symbol, Token};
use crate::state::Call;
use crate::values::{Slot, Value};
use crate::vm::{Vm, errors, load, monitor, record, tokens};

/// Records what POV-Ray 3.7 would refuse in the definition of a macro.
#[cold]
fn check_definition(vm: &mut Vm, name: Symbol, definition: Span) {
    const MAX_PARAMETERS: usize = 55;
    let mut at = SourceMap::parameters_of(definition);
    let parameters: Vec<_> = std::iter::from_fn(|| vm.job.sources.next_parameter(&mut at)).collect();
    let what = if parameters.iter().any(|&(_, is_optional)| is_optional) {
        "an `optional` parameter, which is syntax of 3.8"
    } else if parameters.len() > MAX_PARAMETERS {
        "a macro with more than 55 parameters"
    } else if !matches!(vm.frame.variables.get(vm.frame.variables.slot(name)), Value::Unset | Value::Macro(_)) {
        "a macro under a name that is in use: `#undef` it first"
    } else if vm.frame.version() < 310 {
        "a macro under a `#version` below 3.1"
    } else {
        return;
    };
    record::unsupported(vm, definition, what);
}

/// Records a call that is past the limits of POV-Ray 3.7. `macros` of the running calls are macros.
#[cold]
fn check_call(vm: &mut Vm, site: Span, macros: u64) {
    let is_macro = vm.cursor.calls.last().is_some_and(|call| call.definition.is_some());
    if vm.cursor.calls.len() > 98 {
        record::unsupported(vm, site, "macros and includes that nest more than 98 deep");
    } else if vm.cursor.calls.len() as u64 - macros > 31 {
        record::unsupported(vm, site, "includes that nest more than 31 deep");
    } else if is_macro && vm.frame.version() < 310 {
        record::unsupported(vm, site, "a macro under a `#version` below 3.1");
    }
}

pub fn define_macro(vm: &mut Vm, definition: Span, end: u32) -> Result<()> {
    let name = tokens::new_name(vm)?;
    if vm.peek_raw()? != Token::OpenParen {
        return Err(errors::expected_token(vm, Token::OpenParen));
    }
    vm.skip();
    if record::is_on(vm) {
        check_definition(vm, name, definition);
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
        check_call(vm, site, macros);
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
