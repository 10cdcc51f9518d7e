//! Runs an expression as a [formula](crate::analysis::formula) if it has one, and compiles those that have become hot.

use crate::analysis::formula::step::{self, REGISTERS};
use crate::analysis::formula::{Demand, Formula, Formulas, compiler};
use crate::numeric::Numeric;
use crate::source::token::{Span, Token};
use crate::vm::Parser;

/// Evaluates the expression ahead and peeks at what follows, if a formula can.
#[inline(always)]
pub fn by_formula(p: &mut Parser, demand: Demand) -> Option<Numeric> {
    match p.job.formulas.places.get(p.cursor.at as usize) {
        Some(&NEVER) => None,
        Some(&place) if place >= HOT => {
            // Gathered here, the components go straight to where they are wanted.
            let number = run_formulas(p, place - HOT, demand)?;
            let Formula { result, first_register, .. } = &p.job.formulas.all[number as usize];
            let registers = step::window(&mut p.job.formulas.registers, *first_register);
            let part = |index: usize| registers[usize::from(result.parts[index])];
            Some(Numeric { parts: [part(0), part(1), part(2), part(3), part(4)], size: result.size })
        }
        _ => {
            if !p.cursor.loops.is_empty() || p.cursor.macro_depth() > 0 {
                count_visit(p, demand);
            }
            None
        }
    }
}

/// Gives the number of the one that served.
#[inline(never)]
fn run_formulas(p: &mut Parser, newest: u32, demand: Demand) -> Option<u32> {
    if !suits_formulas(p) {
        return None;
    }
    let mut next = Some(newest);
    while let Some(number) = next {
        let formula = &p.job.formulas.all[number as usize];
        let registers = step::window(&mut p.job.formulas.registers, formula.first_register);
        if formula.demand == demand && step::run(&formula.steps, registers, &mut p.frame.variables) {
            let Formula { end, time, .. } = *formula;
            p.jump(end);
            p.cursor.span = Span(end);
            if let Some(time) = time {
                p.frame.note_time(time);
            }
            return next;
        }
        next = formula.older;
    }
    count_failure(p, newest, demand);
    None
}

/// An element's subscripts have been evaluated, so the cursor is not at its start.
#[inline(always)]
fn suits_formulas(p: &Parser) -> bool {
    !matches!(p.cursor.token, Token::Element) && p.frame.version() >= 150
}

#[cold]
fn count_visit(p: &mut Parser, demand: Demand) {
    let (places, at) = (&mut p.job.formulas.places, p.cursor.at as usize);
    places.resize(places.len().max(at + 1), 0);
    places[at] += 1;
    if places[at] == HOT {
        p.job.formulas.places[at] = NEVER;
        add_formula(p, demand, None, 0);
    }
}

#[cold]
fn count_failure(p: &mut Parser, newest: u32, demand: Demand) {
    let Formula { failures, version, .. } = &mut p.job.formulas.all[newest as usize];
    *failures = failures.saturating_add(1);
    let version = *version + 1;
    if u32::from(*failures) == HOT && version < MOST_VERSIONS {
        add_formula(p, demand, Some(newest), version);
    }
}

fn add_formula(p: &mut Parser, demand: Demand, older: Option<u32>, version: u8) {
    // An export has to see each call of `rand`.
    if !suits_formulas(p) || p.job.setup.record {
        return;
    }
    let Formulas { places, all, registers } = &mut p.job.formulas;
    let first_register = registers.len().saturating_sub(REGISTERS);
    registers.resize(first_register + REGISTERS, 0.0);
    let window = step::window(registers, first_register);
    let Some((formula, used)) = compiler::compile(&p.job.sources, &mut p.frame.variables, window, p.cursor.at, demand)
    else {
        return;
    };
    registers.resize(registers.len() + used, 0.0);
    places[p.cursor.at as usize] = HOT + all.len() as u32;
    all.push(Formula { first_register, older, version, ..formula });
}

/// A place is compiled at this visit, and again after failing this often.
const HOT: u32 = 12;

/// How many formulas one place may have, for a macro that is called with floats and with vectors.
const MOST_VERSIONS: u8 = 4;

const NEVER: u32 = u32::MAX;
