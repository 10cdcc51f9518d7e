//! `lag`, `hold`, `loop` and `stagger`, which work out their last argument at another time.

use super::{Reach, colour, strings};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Span, Symbol};
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::{Parser, other_times};
use kinora_motion::retime;

/// The built-in variables that change with the time.
const TIME_VARIABLES: [Symbol; 3] = [Symbol::CLOCK, Symbol::DRIFT, Symbol::FRAME_NUMBER];

/// The values of [`TIME_VARIABLES`] at `clock` with `drift`.
pub fn variables_at(p: &mut Parser, [clock, drift]: [f64; 2]) -> [f64; 3] {
    let frames = p.frame.frames();
    if frames.step == 0.0 {
        return [clock, drift, p.frame.built_in(Symbol::FRAME_NUMBER).parts[0]];
    }
    [
        frames.snapped(clock),
        drift,
        p.frame.built_in(Symbol::INITIAL_FRAME).parts[0] + frames.elapsed(clock - drift).floor(),
    ]
}

/// Reads with another clock. It is changed like any variable, so that work kept from earlier frames is checked against it.
pub fn at_time<T>(p: &mut Parser, time: [f64; 2], read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let set = |p: &mut Parser, values: [f64; 3]| {
        for (symbol, value) in TIME_VARIABLES.into_iter().zip(values) {
            p.frame.variables.write(Slot::global(symbol), Value::Float(value));
        }
    };
    let (now, then) = (TIME_VARIABLES.map(|symbol| p.frame.built_in(symbol).parts[0]), variables_at(p, time));
    set(p, then);
    let result = read(p);
    set(p, now);
    result
}

fn retimed(p: &mut Parser, span: Span, time: impl Fn(f64) -> f64) -> Result<Numeric> {
    let (clock, drift) = (p.frame.clock(), p.frame.drift());
    let then = time(clock);
    p.frame.tracks += 1;
    other_times::number_at(p, span, [then, then - time(clock - drift)], |p| colour::read_any_numeric(p, Reach::FULL))
}

pub fn lag(p: &mut Parser, span: Span) -> Result<Numeric> {
    let delay = p.then_comma(Parser::float)?;
    retimed(p, span, |clock| clock - delay)
}

pub fn hold(p: &mut Parser, span: Span) -> Result<Numeric> {
    let count = p.then_comma(Parser::float)?;
    let held = p.frame.frames().held(p.frame.clock() - p.frame.drift(), count);
    retimed(p, span, |_| held)
}

pub fn looped(p: &mut Parser, span: Span) -> Result<Numeric> {
    let count = p.then_comma(Parser::float)?;
    if strings::option_among(p, &["restart", "mirror"])? == Some(1) {
        retimed(p, span, |clock| retime::to_and_fro(clock, count))
    } else {
        retimed(p, span, |clock| retime::lap(clock, count).1)
    }
}

pub fn stagger(p: &mut Parser, span: Span) -> Result<Numeric> {
    let [index, count, spread] = [p.float()?, p.then()?.float()?, p.then()?.then_comma(Parser::float)?];
    retimed(p, span, |clock| retime::staggered(clock, index, count, spread))
}
