//! `lag`, `hold`, `loop` and `stagger`, which work out their last argument at another time.

use super::Parser;
use super::expression::Reach;
use crate::diagnostic::Result;
use crate::memory::Slot;
use crate::numeric::Numeric;
use crate::token::{Span, Symbol};
use crate::value::Value;
use kinora_motion::retime;

impl Parser {
    pub(crate) fn clock(&mut self) -> f64 {
        self.frame_variable(Symbol::CLOCK).parts[0]
    }

    /// See [`Clock::drift`](crate::Clock::drift).
    pub(crate) fn drift(&mut self) -> f64 {
        self.frame_variable(Symbol::DRIFT).parts[0]
    }

    /// The clock of the first frame, and the time from one frame to the next. `clock_delta` has too few digits for that.
    pub(crate) fn frame_times(&mut self) -> [f64; 2] {
        let [start, end, first, last] =
            [Symbol::INITIAL_CLOCK, Symbol::FINAL_CLOCK, Symbol::INITIAL_FRAME, Symbol::FINAL_FRAME]
                .map(|symbol| self.frame_variable(symbol).parts[0]);
        [start, if last > first { (end - start) / (last - first) } else { 0.0 }]
    }

    /// The clock and its drift are changed like any variables, so that work kept from earlier frames is checked against them.
    pub(super) fn at_clock<T>(&mut self, then: [f64; 2], read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let set = |p: &mut Self, [clock, drift]: [f64; 2]| {
            p.memory.write(Slot::global(Symbol::CLOCK), Value::Float(clock));
            p.memory.write(Slot::global(Symbol::DRIFT), Value::Float(drift));
        };
        let now = [self.clock(), self.drift()];
        set(self, then);
        let result = read(self);
        set(self, now);
        result
    }

    fn retimed(&mut self, time: impl Fn(f64) -> f64) -> Result<Numeric> {
        let (clock, drift) = (self.clock(), self.drift());
        let then = time(clock);
        self.tracks += 1;
        self.at_clock([then, then - time(clock - drift)], |p| p.numeric_or_colour(Reach::FULL))
    }

    pub(crate) fn lag(&mut self, _: Span) -> Result<Numeric> {
        let delay = self.then_comma(Self::float)?;
        self.retimed(|clock| clock - delay)
    }

    pub(crate) fn hold(&mut self, _: Span) -> Result<Numeric> {
        let (frames, [start, step]) = (self.then_comma(Self::float)?, self.frame_times());
        let held = retime::held(self.clock() - self.drift(), start, step, frames);
        self.retimed(|_| held)
    }

    pub(crate) fn looped(&mut self, _: Span) -> Result<Numeric> {
        let count = self.then_comma(Self::float)?;
        if self.option_among(&["restart", "mirror"])? == Some(1) {
            self.retimed(|clock| retime::to_and_fro(clock, count))
        } else {
            self.retimed(|clock| retime::lap(clock, count).1)
        }
    }

    pub(crate) fn stagger(&mut self, _: Span) -> Result<Numeric> {
        let [index, count, spread] = [self.float()?, self.then()?.float()?, self.then()?.then_comma(Self::float)?];
        self.retimed(|clock| retime::staggered(clock, index, count, spread))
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
