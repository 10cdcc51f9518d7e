//! `lag`, `hold`, `loop` and `stagger`, which work out their last argument at another time.

use super::{Mode, colour, strings};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Span, Symbol};
use crate::values::{Slot, Value};
use crate::vm::{Vm, other_times};
use kinora_motion::retime;

/// The built-in variables that change with the time.
const TIME_VARIABLES: [Symbol; 3] = [Symbol::CLOCK, Symbol::DRIFT, Symbol::FRAME_NUMBER];

/// Returns the values of [`TIME_VARIABLES`] at `clock` with `drift`.
pub fn variables_at(vm: &mut Vm, [clock, drift]: [f64; 2]) -> [f64; 3] {
    let frames = vm.frame.frames();
    if frames.step == 0.0 {
        return [clock, drift, vm.frame.built_in(Symbol::FRAME_NUMBER).parts[0]];
    }
    [
        frames.snapped(clock),
        drift,
        vm.frame.built_in(Symbol::INITIAL_FRAME).parts[0] + frames.elapsed(clock - drift).floor(),
    ]
}

/// Reads with another clock. It is changed like any variable, so that work kept from earlier frames is checked against it.
pub fn at_time<T>(vm: &mut Vm, time: [f64; 2], read: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    let set = |vm: &mut Vm, values: [f64; 3]| {
        for (symbol, value) in TIME_VARIABLES.into_iter().zip(values) {
            vm.frame.variables.write(Slot::global(symbol), Value::Float(value));
        }
    };
    let (now, then) = (TIME_VARIABLES.map(|symbol| vm.frame.built_in(symbol).parts[0]), variables_at(vm, time));
    set(vm, then);
    let result = read(vm);
    set(vm, now);
    result
}

fn retimed(vm: &mut Vm, span: Span, time: impl Fn(f64) -> f64) -> Result<Numeric> {
    let (clock, drift) = (vm.frame.clock(), vm.frame.drift());
    let then = time(clock);
    vm.frame.tracks += 1;
    other_times::number_at(vm, span, [then, then - time(clock - drift)], |vm| colour::read_any_numeric(vm, Mode::FULL))
}

pub fn lag(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let delay = vm.then_comma(Vm::float)?;
    retimed(vm, span, |clock| clock - delay)
}

pub fn hold(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let count = vm.then_comma(Vm::float)?;
    let held = vm.frame.frames().held(vm.frame.clock() - vm.frame.drift(), count);
    retimed(vm, span, |_| held)
}

pub fn looped(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let count = vm.then_comma(Vm::float)?;
    if strings::option_among(vm, &["restart", "mirror"])? == Some(1) {
        retimed_by_share(vm, span, |share| retime::to_and_fro(share, count))
    } else {
        retimed_by_share(vm, span, |share| retime::lap(share, count).1)
    }
}

pub fn stagger(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let [index, count, spread] = [vm.float()?, vm.then()?.float()?, vm.then()?.then_comma(Vm::float)?];
    retimed_by_share(vm, span, |share| retime::staggered(share, index, count, spread))
}

/// Like [`retimed`], with a function of the share of the film or shot that has passed.
fn retimed_by_share(vm: &mut Vm, span: Span, share: impl Fn(f64) -> f64) -> Result<Numeric> {
    let frames = vm.frame.frames();
    retimed(vm, span, |clock| frames.by_share(clock, &share))
}
