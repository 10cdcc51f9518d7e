//! `lag`, `hold`, `loop` and `stagger`, which work out their last argument at another time.

use super::Reach;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Span, Symbol};
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::{Parser, other_times};
use kinora_motion::retime::{self, Frames};

/// The built-in variables that change with the time.
const TIME_VARIABLES: [Symbol; 3] = [Symbol::CLOCK, Symbol::DRIFT, Symbol::FRAME_NUMBER];

/// The values of [`TIME_VARIABLES`] at `clock` with `drift`.
pub fn variables_at(p: &mut Parser, [clock, drift]: [f64; 2]) -> [f64; 3] {
    let frames = p.frames();
    if frames.step == 0.0 {
        return [clock, drift, p.frame_variable(Symbol::FRAME_NUMBER).parts[0]];
    }
    [
        frames.snapped(clock),
        drift,
        p.frame_variable(Symbol::INITIAL_FRAME).parts[0] + frames.elapsed(clock - drift).floor(),
    ]
}

/// Reads with another clock. It is changed like any variable, so that work kept from earlier frames is checked against it.
pub fn at_time<T>(p: &mut Parser, time: [f64; 2], read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let set = |p: &mut Parser, values: [f64; 3]| {
        for (symbol, value) in TIME_VARIABLES.into_iter().zip(values) {
            p.memory.write(Slot::global(symbol), Value::Float(value));
        }
    };
    let (now, then) = (TIME_VARIABLES.map(|symbol| p.frame_variable(symbol).parts[0]), variables_at(p, time));
    set(p, then);
    let result = read(p);
    set(p, now);
    result
}

impl Parser {
    pub(crate) fn clock(&mut self) -> f64 {
        self.frame_variable(Symbol::CLOCK).parts[0]
    }

    /// See [`Clock::drift`](crate::Clock::drift).
    pub(crate) fn drift(&mut self) -> f64 {
        self.frame_variable(Symbol::DRIFT).parts[0]
    }

    /// The clocks of the frames. `clock_delta` has too few digits for their step.
    pub(crate) fn frames(&mut self) -> Frames {
        let [start, end, first, last] =
            [Symbol::INITIAL_CLOCK, Symbol::FINAL_CLOCK, Symbol::INITIAL_FRAME, Symbol::FINAL_FRAME]
                .map(|symbol| self.frame_variable(symbol).parts[0]);
        Frames { start, step: if last > first { (end - start) / (last - first) } else { 0.0 } }
    }

    fn retimed(&mut self, span: Span, time: impl Fn(f64) -> f64) -> Result<Numeric> {
        let (clock, drift) = (self.clock(), self.drift());
        let then = time(clock);
        self.tracks += 1;
        other_times::number_at(self, span, [then, then - time(clock - drift)], |p| p.numeric_or_colour(Reach::FULL))
    }

    pub(crate) fn lag(&mut self, span: Span) -> Result<Numeric> {
        let delay = self.then_comma(Self::float)?;
        self.retimed(span, |clock| clock - delay)
    }

    pub(crate) fn hold(&mut self, span: Span) -> Result<Numeric> {
        let count = self.then_comma(Self::float)?;
        let held = self.frames().held(self.clock() - self.drift(), count);
        self.retimed(span, |_| held)
    }

    pub(crate) fn looped(&mut self, span: Span) -> Result<Numeric> {
        let count = self.then_comma(Self::float)?;
        if self.option_among(&["restart", "mirror"])? == Some(1) {
            self.retimed(span, |clock| retime::to_and_fro(clock, count))
        } else {
            self.retimed(span, |clock| retime::lap(clock, count).1)
        }
    }

    pub(crate) fn stagger(&mut self, span: Span) -> Result<Numeric> {
        let [index, count, spread] = [self.float()?, self.then()?.float()?, self.then()?.then_comma(Self::float)?];
        self.retimed(span, |clock| retime::staggered(clock, index, count, spread))
    }

    /// If a string comes next, which of `names` it is.
    pub(crate) fn option_among(&mut self, names: &[&str]) -> Result<Option<usize>> {
        if !self.at_string()? {
            return Ok(None);
        }
        let (span, name) = (self.span, self.then_comma(Self::string)?);
        let unknown = || self.error(span, format_args!("expected \"{}\", found \"{name}\"", names.join("\" or \"")));
        names.iter().position(|known| known.eq_ignore_ascii_case(&name)).map(Some).ok_or_else(unknown)
    }
}
