//! Reads an array's numbers, blending its steps on the way.

use crate::array::{Array, Step};
use crate::error::{DataError, Result};
use crate::view::{Places, Run};

/// A precision in which numbers are held.
pub(crate) trait Precision: Copy + Default + Into<f64> {
    fn nearest(number: f64) -> Self;
}

impl Precision for f64 {
    #[inline(always)]
    fn nearest(number: f64) -> Self {
        number
    }
}

impl Precision for f32 {
    #[inline(always)]
    fn nearest(number: f64) -> Self {
        number as Self
    }
}

impl Array {
    /// Visits the elements of the step that lies `later` than the array's own, or all if it has no step.
    pub(crate) fn visit(&self, later: usize, visit: &mut dyn FnMut(Run)) -> Result<()> {
        for (first, view) in self.views.iter().enumerate() {
            let view = self.step.as_ref().map_or_else(|| view.clone(), |step| view.at(0, step.index + later));
            let (shape, places) = (&self.shape()[..view.strides.len()], Places { first, stride: self.views.len() });
            view.visit(shape, places, visit).map_err(|why| DataError::unreadable(&self.name, why))?;
        }
        Ok(())
    }

    fn visit_numbers(&self, later: usize, mut visit: impl FnMut(&mut [f64], Places)) -> Result<()> {
        if self.is_text() {
            return Err(self.not_numbers());
        }
        let mut numbers = Vec::new();
        self.visit(later, &mut |run| {
            numbers.resize(run.count, 0.0);
            run.dtype.decode(run.bytes, run.stride, &mut numbers);
            if let Some(fill) = self.fill {
                numbers.iter_mut().filter(|number| number.is_nan()).for_each(|number| *number = fill);
            }
            visit(&mut numbers, run.places);
        })
    }

    /// Reads all numbers in C order. Each place on the last axis is measured from its `origin`, if there are any.
    pub(crate) fn read<T: Precision>(&self, origin: &[f64]) -> Result<Vec<T>> {
        let mut all = vec![T::default(); self.count()];
        let shift = |numbers: &mut [f64], Places { first, stride }| {
            if origin.is_empty() {
                return;
            }
            for (index, number) in numbers.iter_mut().enumerate() {
                *number -= origin[(first + index * stride) % origin.len()];
            }
        };
        self.visit_numbers(0, |numbers, places| {
            shift(numbers, places);
            combine(&mut all, numbers, places, |_, number| number);
        })?;
        let Some(Step { share, periods, .. }) = self.step.as_ref().filter(|step| step.share > 0.0) else {
            return Ok(all);
        };
        self.visit_numbers(1, |numbers, places| {
            shift(numbers, places);
            if !periods.is_empty() {
                for (index, to) in numbers.iter_mut().enumerate() {
                    let place = places.first + index * places.stride;
                    let period = periods[place % periods.len()];
                    if period > 0.0 {
                        *to -= period * ((*to - all[place].into()) / period).round();
                    }
                }
            }
            combine(&mut all, numbers, places, |from, to| if from == to { to } else { from + (to - from) * share });
        })?;
        Ok(all)
    }

    /// Does as [`Self::read`], but refuses NaN and infinity.
    pub(crate) fn read_finite<T: Precision>(&self, origin: &[f64]) -> Result<Vec<T>> {
        let all = self.read::<T>(origin)?;
        let is_finite = |&number: &T| number.into().is_finite();
        // A fold has no early exit, so it runs in SIMD lanes.
        let is_all_finite = all.iter().fold(true, |so_far, number| so_far & is_finite(number));
        match if is_all_finite { None } else { all.iter().position(|number| !is_finite(number)) } {
            Some(place) => Err(self.not_finite(place, all[place].into())),
            None => Ok(all),
        }
    }

    /// Makes the error for the first number that is NaN or infinite among some places of one row, in C order.
    pub fn not_finite_among(&self, places: std::ops::Range<usize>) -> DataError {
        let row_length = self.shape().iter().skip(1).product::<usize>().max(1);
        let first_row = places.start / row_length;
        let rows = self.rows(first_row..places.end.div_ceil(row_length)).filter(|_| self.shape().len() > 1);
        let skipped = if rows.is_some() { first_row * row_length } else { 0 };
        let numbers = rows.as_ref().unwrap_or(self).to_f64s().unwrap_or_default();
        let number = |place: usize| numbers.get(place - skipped).copied().unwrap_or(f64::NAN);
        let place = places.clone().find(|&place| !number(place).is_finite()).unwrap_or(places.start);
        self.not_finite(place, number(place))
    }

    pub(crate) fn not_finite(&self, place: usize, number: f64) -> DataError {
        if number.is_nan() {
            self.fault_at(place, "NaN")
                .with_help("mend the data, or let `nan 0` in its `data` block stand for such numbers")
        } else {
            self.fault_at(place, "an infinite or huge number")
        }
    }

    /// Makes the error that the array has something at a place in C order.
    pub(crate) fn fault_at(&self, mut place: usize, what: impl std::fmt::Display) -> DataError {
        let mut subscripts = String::new();
        for &length in self.shape().iter().rev() {
            subscripts.insert_str(0, &format!("[{}]", place % length));
            place /= length;
        }
        let at = if subscripts.is_empty() { "" } else { " at " };
        let when = match &self.step {
            Some(Step { index, share: 0.0, .. }) => format!(" in step {index}"),
            Some(Step { index, .. }) => format!(" between steps {index} and {}", index + 1),
            None => String::new(),
        };
        DataError::new(format_args!("{} has {what}{at}{subscripts}{when}", self.name))
    }

    /// Reads all numbers in C order, with NaN and infinity as they are.
    pub fn to_f64s(&self) -> Result<Vec<f64>> {
        self.read(&[])
    }

    /// Reads all strings in C order. Between two steps they are those of the first.
    pub fn to_strings(&self) -> Result<Vec<String>> {
        let mut all = vec![String::new(); self.count()];
        self.visit(0, &mut |Run { dtype, bytes, stride, count, places }| {
            for index in 0..count {
                all[places.first + index * places.stride] = dtype.text(&bytes[index * stride..]);
            }
        })?;
        Ok(all)
    }

    /// Returns the least and the greatest finite number. The array need not fit in memory.
    pub fn range(&self) -> Result<[f64; 2]> {
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        let mut widen = |numbers: &[f64]| {
            let finite = numbers.iter().filter(|number| number.is_finite());
            range = finite.fold(range, |[least, most], &number| [least.min(number), most.max(number)]);
        };
        if self.step.as_ref().is_some_and(|step| step.share > 0.0) {
            widen(&self.to_f64s()?);
        } else {
            self.visit_numbers(0, |numbers, _| widen(numbers))?;
        }
        if range[0] > range[1] {
            return Err(DataError::new(format_args!("{} has no finite numbers to take a range from", self.name)));
        }
        Ok(range)
    }
}

/// Replaces what is at some places by a function of that and a new number.
#[inline(always)]
fn combine<T: Precision>(all: &mut [T], numbers: &[f64], places: Places, function: impl Fn(f64, f64) -> f64) {
    let update = |(held, &number): (&mut T, &f64)| *held = T::nearest(function((*held).into(), number));
    match places.stride {
        1 => all[places.first..].iter_mut().zip(numbers).for_each(update),
        stride => all[places.first..].iter_mut().step_by(stride).zip(numbers).for_each(update),
    }
}
