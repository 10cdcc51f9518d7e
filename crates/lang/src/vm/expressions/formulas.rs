//! Runs an expression as a [formula](crate::analysis::formula) if it has one, and compiles those that have become hot.

use crate::analysis::formula::step::{self, REGISTERS};
use crate::analysis::formula::{Expectation, Formula, Formulas, compiler};
use crate::numeric::Numeric;
use crate::source::{Span, Token};
use crate::vm::Vm;

/// A place is compiled at this visit, and again after failing this often.
const HOT: u32 = 12;
/// How many formulas one place may have, for a macro that is called with floats and with vectors.
const MAX_VERSIONS: u8 = 4;
const NEVER: u32 = u32::MAX;

/// Evaluates the expression ahead and peeks at what follows, if a formula can.
#[inline(always)]
pub fn by_formula(vm: &mut Vm, expectation: Expectation) -> Option<Numeric> {
    match vm.job.formulas.places.get(vm.cursor.at as usize) {
        Some(&NEVER) => None,
        Some(&place) if place >= HOT => {
            // Gathered here, the components go straight to where they are wanted.
            let number = run_formulas(vm, place - HOT, expectation)?;
            let Formula { result, first_register, .. } = &vm.job.formulas.all[number as usize];
            let registers = step::window(&mut vm.job.formulas.registers, *first_register);
            let part = |index: usize| registers[usize::from(result.parts[index])];
            Some(Numeric { parts: [part(0), part(1), part(2), part(3), part(4)], size: result.size })
        }
        _ => {
            if !vm.cursor.loops.is_empty() || vm.cursor.macro_depth() > 0 {
                count_visit(vm, expectation);
            }
            None
        }
    }
}

/// Tries the formulas of this place, the newest first, and returns the number of the one that ran to its end.
#[inline(never)]
fn run_formulas(vm: &mut Vm, newest: u32, expectation: Expectation) -> Option<u32> {
    if !suits_formulas(vm) {
        return None;
    }
    let mut next = Some(newest);
    while let Some(number) = next {
        let formula = &vm.job.formulas.all[number as usize];
        let registers = step::window(&mut vm.job.formulas.registers, formula.first_register);
        if formula.expectation == expectation && step::run(&formula.steps, registers, &mut vm.frame.variables) {
            let Formula { end, time, .. } = *formula;
            vm.jump(end);
            vm.cursor.span = Span(end);
            if let Some(time) = time {
                vm.frame.note_time(time);
            }
            return next;
        }
        next = formula.older;
    }
    count_failure(vm, newest, expectation);
    None
}

/// Whether a formula may start at the cursor. At an element it may not, since the subscripts have been evaluated.
#[inline(always)]
fn suits_formulas(vm: &Vm) -> bool {
    !matches!(vm.cursor.token, Token::Element) && vm.frame.version() >= 150
}

#[cold]
fn count_visit(vm: &mut Vm, expectation: Expectation) {
    let (places, at) = (&mut vm.job.formulas.places, vm.cursor.at as usize);
    places.resize(places.len().max(at + 1), 0);
    places[at] += 1;
    if places[at] == HOT {
        vm.job.formulas.places[at] = NEVER;
        add_formula(vm, expectation, None, 0);
    }
}

#[cold]
fn count_failure(vm: &mut Vm, newest: u32, expectation: Expectation) {
    let Formula { failures, version, .. } = &mut vm.job.formulas.all[newest as usize];
    *failures = failures.saturating_add(1);
    let version = *version + 1;
    if u32::from(*failures) == HOT && version < MAX_VERSIONS {
        add_formula(vm, expectation, Some(newest), version);
    }
}

fn add_formula(vm: &mut Vm, expectation: Expectation, older: Option<u32>, version: u8) {
    // An export has to see each call of `rand`.
    if !suits_formulas(vm) || vm.job.setup.record {
        return;
    }
    let Formulas { places, all, registers } = &mut vm.job.formulas;
    let first_register = registers.len().saturating_sub(REGISTERS);
    registers.resize(first_register + REGISTERS, 0.0);
    let window = step::window(registers, first_register);
    let Some((formula, used)) =
        compiler::compile(&vm.job.sources, &mut vm.frame.variables, window, vm.cursor.at, expectation)
    else {
        return;
    };
    registers.resize(registers.len() + used, 0.0);
    places[vm.cursor.at as usize] = HOT + all.len() as u32;
    all.push(Formula { first_register, older, version, ..formula });
}
