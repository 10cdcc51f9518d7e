//! Key tracks (`From`, `Using`, `To` and `To_Using`) and `ease()`.

use super::Parser;
use super::expression::Reach;
use super::keyed::parts;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::token::{Symbol, Token};
use kinora_motion::{Easing, Segment, Timing, Track};

impl Parser {
    /// The value of a whole track at this frame's clock. The cursor is on `From`.
    pub(super) fn track(&mut self, reach: Reach) -> Result<Numeric> {
        Ok(self.keys(reach, |_| {})?[1])
    }

    /// Like `track`, but also keeps the keys.
    pub(super) fn whole_track(&mut self) -> Result<(Numeric, Track)> {
        let mut segments = Vec::new();
        let [first, value] = self.keys(Reach::SUM, |segment| segments.push(segment))?;
        Ok((value, Track::keyed(parts(&first), segments)))
    }

    /// Gives the first key's value and the present one.
    fn keys(&mut self, reach: Reach, mut keep: impl FnMut(Segment)) -> Result<[Numeric; 2]> {
        self.tracks += 1;
        let clock = self.clock();
        let (mut time, first) = self.arguments_of_word(Self::time_and_value)?;
        let (mut key, mut value, mut timing) = (first, first, Timing::default());
        while let Some(word) = self.track_word(reach)? {
            if word == Symbol::USING {
                timing = self.arguments_of_word(Self::timing)?;
                continue;
            }
            let (next_time, next_key) = self.arguments_of_word(|p| {
                let next = p.time_and_value()?;
                if word == Symbol::TO_USING {
                    timing.easing = p.easing()?;
                }
                Ok(next)
            })?;
            let share = timing.share(clock, time, next_time);
            let change = std::array::from_fn(|i| parts(&next_key)[i] - parts(&key)[i]);
            keep(Segment { from: time, to: next_time, change, timing: std::mem::take(&mut timing) });
            let mut change = next_key;
            change.combine(&key, |to, from| (to - from) * share);
            value.combine(&change, |value, change| value + change);
            (time, key) = (next_time, next_key);
        }
        Ok([first, value])
    }

    /// The word that continues a track, unless the scene has its own meaning for it.
    fn track_word(&mut self, reach: Reach) -> Result<Option<Symbol>> {
        Ok(match self.peek_within(reach)? {
            Token::Word(word @ (Symbol::TO | Symbol::USING | Symbol::TO_USING))
            | Token::Name(word @ (Symbol::TO | Symbol::USING | Symbol::TO_USING)) => {
                (!self.memory.read(self.memory.slot(word)).is_set()).then_some(word)
            }
            _ => None,
        })
    }

    /// The cursor is on `ease`.
    pub(super) fn ease(&mut self) -> Result<Numeric> {
        self.arguments_of_word(|p| Ok(Numeric::float(p.easing()?.at(p.float()?))))
    }

    /// Skips a word, and reads the parentheses after it.
    fn arguments_of_word<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.skip();
        self.expect(Token::OpenParen)?;
        let arguments = read(self)?;
        self.expect(Token::CloseParen)?;
        Ok(arguments)
    }

    fn time_and_value(&mut self) -> Result<(f64, Numeric)> {
        Ok((self.then_comma(Self::float)?, self.then_comma(|p| p.numeric_or_colour(Reach::SUM))?))
    }

    fn timing(&mut self) -> Result<Timing> {
        Ok(Timing {
            easing: self.easing()?,
            strength: self.then_comma(Self::float)?,
            repeat: self.then_comma(Self::float)?,
            combine: self.easing()?,
        })
    }

    fn easing(&mut self) -> Result<Easing> {
        self.peek()?;
        let (span, name) = (self.span, self.then_comma(Self::string)?);
        name.parse().map_err(|unknown| self.error(span, unknown))
    }
}
