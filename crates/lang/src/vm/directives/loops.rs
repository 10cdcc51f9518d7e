//! `#while`, `#for` and `#break`.

use super::declare;
use crate::analysis::endless;
use crate::diagnostic::Result;
use crate::numeric::{EPSILON, is_true};
use crate::source::token::{Directive, Span};
use crate::state::cursor::{Loop, LoopKind};
use crate::values::Value;
use crate::vm::{Parser, directives, errors, monitor, other_times, places, record, tokens};

pub fn break_out(p: &mut Parser, span: Span, end: u32) -> Result<()> {
    let opener = p.job.sources.directive_at(end).1;
    match p.job.sources.directive_at(opener).0 {
        Directive::Macro => p.jump(end),
        Directive::Switch => p.jump(end + 1),
        _ => {
            p.cursor.loops.pop_if(|running| running.opener == opener).ok_or_else(|| errors::out_of_step(p, span))?;
            p.jump(end + 1);
        }
    }
    Ok(())
}

fn enter_loop(p: &mut Parser, runs: bool, opener: u32, end: u32, kind: LoopKind) {
    if runs || (p.other_times.is_second_parser() && other_times::steer_loop(p, p.cursor.loops.len(), (opener, 0))) {
        p.cursor.serial += 1;
        p.cursor.loops.push(Loop { opener, turn: 0, serial: p.cursor.serial, kind });
    } else {
        p.jump(end + 1);
    }
}

pub fn start_while(p: &mut Parser, opener: u32, end: u32) -> Result<()> {
    let runs = is_true(directives::condition(p)?);
    enter_loop(p, runs, opener, end, LoopKind::While);
    Ok(())
}

pub fn start_for(p: &mut Parser, opener: u32, end: u32) -> Result<()> {
    let (name, first, last, step) = directives::parenthesised(p, |p| {
        let name = tokens::new_name(p)?;
        p.comma()?;
        let first = p.float()?;
        p.comma()?;
        let last = p.float()?;
        p.comma()?;
        Ok((name, first, last, p.optional_float()?.unwrap_or(1.0)))
    })?;
    if !is_true(step) {
        return Err(p.error(Span(opener), "the step of a `#for` loop cannot be 0"));
    }
    let counter = places::local_slot(p, name);
    declare::check_overwrite(p, counter, name, Span(opener))?;
    if matches!(p.frame.variables.get(counter), Value::Alias(_) | Value::ElementAlias(_)) {
        record::unsupported(p, Span(opener), "a macro's parameter as the counter of a loop");
    }
    p.frame.variables.write(counter, Value::Float(first));
    enter_loop(p, is_within(first, last, step), opener, end, LoopKind::For { counter, last, step, body: p.cursor.at });
    Ok(())
}

pub fn next_turn(p: &mut Parser, end: Span, opener: u32) -> Result<()> {
    p.cursor.span = Span(opener);
    monitor::tick(p)?;
    p.cursor.serial += 1;
    let Some(running) = p.cursor.loops.last_mut().filter(|running| running.opener == opener) else {
        return Err(errors::out_of_step(p, end));
    };
    running.serial = p.cursor.serial;
    running.turn += 1;
    let turn = running.turn;
    let goes_on = match &mut running.kind {
        &mut LoopKind::For { counter, last, step, body } => {
            let Some(Value::Float(value)) = p.frame.variables.edit(counter) else {
                return Err(p.error(Span(opener), "the counter of this loop is no longer a float"));
            };
            let before = std::mem::replace(value, *value + step);
            let (goes_on, is_stuck) = (is_within(*value, last, step), *value == before);
            if goes_on && is_stuck {
                return Err(p.error(Span(opener), "this loop never ends: its step is too small to change its counter"));
            }
            p.jump(body);
            goes_on
        }
        LoopKind::While => {
            p.jump(opener + 1);
            let goes_on = is_true(directives::condition(p)?);
            if goes_on
                && turn == SUSPICIOUS_TURNS
                && let Some(cause) = endless::cause(&p.job.sources, &p.frame.variables, opener, p.cursor.at, end.0)
            {
                return Err(p.error(Span(opener), format_args!("this loop never ends: {cause}")));
            }
            goes_on
        }
    };
    let outer = p.cursor.loops.len().saturating_sub(1);
    if !(goes_on || (p.other_times.is_second_parser() && other_times::steer_loop(p, outer, (opener, turn)))) {
        p.cursor.loops.pop();
        p.jump(end.0 + 1);
    }
    Ok(())
}

/// A loop that has gone round this often is examined for a way out.
const SUSPICIOUS_TURNS: u64 = 100;

#[inline(always)]
fn is_within(counter: f64, last: f64, step: f64) -> bool {
    if step > 0.0 { counter <= last + EPSILON } else { counter >= last - EPSILON }
}
