//! `#while`, `#for` and `#break`.

use super::declare;
use crate::analysis::endless;
use crate::diagnostic::Result;
use crate::numeric::{EPSILON, is_true};
use crate::source::{Directive, Span};
use crate::state::{Loop, LoopKind};
use crate::values::Value;
use crate::vm::{Vm, directives, errors, monitor, other_times, places, record, tokens};

/// A loop that has gone round this often is examined for a way out.
const SUSPICIOUS_TURNS: u64 = 100;

pub fn break_out(vm: &mut Vm, span: Span, end: u32) -> Result<()> {
    let opener = vm.job.sources.directive_at(end).1;
    match vm.job.sources.directive_at(opener).0 {
        Directive::Macro | Directive::Shot => vm.jump(end),
        Directive::Switch => vm.jump(end + 1),
        _ => {
            vm.cursor.loops.pop_if(|running| running.opener == opener).ok_or_else(|| errors::out_of_step(vm, span))?;
            vm.jump(end + 1);
        }
    }
    Ok(())
}

fn enter_loop(vm: &mut Vm, runs: bool, opener: u32, end: u32, kind: LoopKind) {
    if runs || (vm.other_times.is_second_vm() && other_times::steer_loop(vm, vm.cursor.loops.len(), (opener, 0))) {
        vm.cursor.serial += 1;
        vm.cursor.loops.push(Loop { opener, turn: 0, serial: vm.cursor.serial, kind });
    } else {
        vm.jump(end + 1);
    }
}

pub fn start_while(vm: &mut Vm, opener: u32, end: u32) -> Result<()> {
    let runs = is_true(directives::condition(vm)?);
    enter_loop(vm, runs, opener, end, LoopKind::While);
    Ok(())
}

pub fn start_for(vm: &mut Vm, opener: u32, end: u32) -> Result<()> {
    let (name, first, last, step) = directives::parenthesised(vm, |vm| {
        let name = tokens::new_name(vm)?;
        vm.comma()?;
        let first = vm.float()?;
        vm.comma()?;
        let last = vm.float()?;
        vm.comma()?;
        Ok((name, first, last, vm.optional_float()?.unwrap_or(1.0)))
    })?;
    if !is_true(step) {
        return Err(vm.error(Span(opener), "the step of a `#for` loop cannot be 0"));
    }
    let counter = places::local_slot(vm, name);
    declare::check_overwrite(vm, counter, name, Span(opener))?;
    if matches!(vm.frame.variables.get(counter), Value::Alias(_) | Value::ElementAlias(_)) {
        record::unsupported(vm, Span(opener), "a macro's parameter as the counter of a loop");
    }
    vm.frame.variables.write(counter, Value::Float(first));
    enter_loop(
        vm,
        is_within(first, last, step),
        opener,
        end,
        LoopKind::For { counter, last, step, body: vm.cursor.at },
    );
    Ok(())
}

/// Runs a loop's `#end`, which either starts the next turn or leaves the loop.
#[inline]
pub fn next_turn(vm: &mut Vm, end: Span, opener: u32) -> Result<()> {
    vm.cursor.span = Span(opener);
    monitor::tick(vm)?;
    vm.cursor.serial += 1;
    let Some(running) = vm.cursor.loops.last_mut().filter(|running| running.opener == opener) else {
        return Err(errors::out_of_step(vm, end));
    };
    running.serial = vm.cursor.serial;
    running.turn += 1;
    let turn = running.turn;
    let goes_on = match &mut running.kind {
        &mut LoopKind::For { counter, last, step, body } => {
            let Some(Value::Float(value)) = vm.frame.variables.edit(counter) else {
                return Err(vm.error(Span(opener), "the counter of this loop is no longer a float"));
            };
            let before = std::mem::replace(value, *value + step);
            let (goes_on, is_stuck) = (is_within(*value, last, step), *value == before);
            if goes_on && is_stuck {
                return Err(vm.error(Span(opener), "this loop never ends: its step is too small to change its counter"));
            }
            vm.jump(body);
            goes_on
        }
        LoopKind::While => {
            vm.jump(opener + 1);
            let goes_on = is_true(directives::condition(vm)?);
            if goes_on
                && turn == SUSPICIOUS_TURNS
                && let Some(cause) = endless::cause(&vm.job.sources, &vm.frame.variables, opener, vm.cursor.at, end.0)
            {
                return Err(vm.error(Span(opener), format_args!("this loop never ends: {cause}")));
            }
            goes_on
        }
    };
    let outer = vm.cursor.loops.len().saturating_sub(1);
    if !(goes_on || (vm.other_times.is_second_vm() && other_times::steer_loop(vm, outer, (opener, turn)))) {
        vm.cursor.loops.pop();
        vm.jump(end.0 + 1);
    }
    Ok(())
}

#[inline(always)]
fn is_within(counter: f64, last: f64, step: f64) -> bool {
    if step > 0.0 { counter <= last + EPSILON } else { counter >= last - EPSILON }
}
