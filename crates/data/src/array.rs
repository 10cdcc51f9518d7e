//! An array, and the parts of it that can be chosen without reading it.

use crate::dtype::{Dtype, Element, Kind};
use crate::error::{DataError, Result};
use crate::source::{InMemory, Source};
use crate::view::{View, c_strides};
use kinora_base::{Content, Digest, Digester};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A step that is this near to a whole number is that number. A clock's rounding then reads no second step.
const WHOLE_STEP: f64 = 1e-9;
/// The most axes of an array, which is NumPy's own limit.
const MAX_AXES: usize = 64;
const UNNAMED: &str = "the array";

/// Numbers or strings along any number of axes, in a file or in memory. Clones share them.
///
/// Its digest stands for where the numbers come from and is not made from them, so they must not change while it lives.
#[derive(Clone)]
pub struct Array {
    /// What messages call it, with any quotes.
    pub(crate) name: Arc<str>,
    identity: Digest,
    /// The lengths of the axes, the axis of time included.
    pub(crate) lengths: Vec<usize>,
    /// Either one view of all axes, or one for each place on the last axis.
    pub(crate) views: Vec<View>,
    pub(crate) step: Option<Step>,
    /// The number that stands for NaN.
    pub(crate) fill: Option<f64>,
    /// Whether it is one column of another array, whose last axis it has therefore lost.
    is_column: bool,
}

/// A place on the first axis.
#[derive(Clone, Content)]
pub(crate) struct Step {
    pub index: usize,
    /// How far it lies towards the next index.
    pub share: f64,
    /// The period of each place on the last axis, or 0 if it has none.
    pub periods: Vec<f64>,
}

impl Array {
    /// Makes an array of numbers in C order, without copying them.
    pub fn new<T: Element>(shape: &[usize], values: impl AsRef<[T]> + Send + Sync + 'static) -> Result<Self> {
        let source = InMemory(values, |values| bytemuck::cast_slice(values.as_ref()));
        Self::in_memory(&format!("={}{}", T::KIND, size_of::<T>()), shape, Arc::new(source))
    }

    /// Makes an array of the bytes of elements in C order, without copying them. `dtype` is NumPy's, such as `<f4`.
    pub fn from_bytes(dtype: &str, shape: &[usize], bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::in_memory(dtype, shape, Arc::new(InMemory(bytes, |bytes| bytes.as_ref())))
    }

    fn in_memory(dtype: &str, shape: &[usize], source: Arc<dyn Source>) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let unknown = || DataError::new(format_args!("an array of the type `{dtype}` holds no numbers"));
        let (dtype, is_complex) = Dtype::parse(dtype).ok_or_else(unknown)?;
        let lengths = [shape, if is_complex { &[2] } else { &[] }].concat();
        if byte_count(&lengths, dtype.size as u64) != Some(source.size()) {
            let count = source.size() / dtype.size as u64;
            return Err(DataError::new(format_args!("{count} numbers do not fill the shape {}", tuple(shape))));
        }
        let view = View { source, dtype, offset: 0, strides: c_strides(&lengths, dtype.size as u64) };
        Ok(Self::of_view(UNNAMED, lengths, view).identified(MADE.fetch_add(1, Ordering::Relaxed)))
    }

    pub(crate) fn of_view(name: &str, lengths: Vec<usize>, view: View) -> Self {
        Self {
            name: name.into(),
            identity: Digest::default(),
            lengths,
            views: vec![view],
            step: None,
            fill: None,
            is_column: false,
        }
    }

    /// Lays arrays of one shape side by side, along a new last axis. One array stays as it is.
    pub(crate) fn stacked(name: &str, mut parts: Vec<Self>) -> Result<Self> {
        let mut array = parts.remove(0);
        for part in &parts {
            if part.lengths != array.lengths {
                return Err(part.wrong_shape(format_args!("{} has {}", array.name, tuple(&array.lengths))));
            } else if let Some(text) = [part, &array].into_iter().find(|one| one.is_text()) {
                return Err(text.not_numbers());
            }
            array.views.extend(part.views.iter().cloned());
        }
        if !parts.is_empty() {
            array.lengths.push(array.views.len());
            array.name = name.into();
        }
        Ok(array)
    }

    /// Makes the digest depend on one more thing.
    pub(crate) fn identified(self, by: impl Content) -> Self {
        Self { identity: (self.identity, by).digest(), ..self }
    }

    /// Gives the array the name by which messages call it.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: format!("`{name}`").into(), ..self }
    }

    /// Does as [`Self::named`], unless the array has a name.
    #[must_use]
    pub fn named_by_default(self, name: &str) -> Self {
        if *self.name == *UNNAMED { self.named(name) } else { self }
    }

    /// Returns what messages call it, with any quotes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the lengths of the axes.
    pub fn shape(&self) -> &[usize] {
        &self.lengths[usize::from(self.step.is_some())..]
    }

    /// Returns the number of elements.
    pub fn count(&self) -> usize {
        self.shape().iter().product()
    }

    /// Tells whether it holds strings, and not numbers.
    pub fn is_text(&self) -> bool {
        self.views[0].dtype.is_text()
    }

    /// Tells whether it is stored as whole numbers.
    pub fn is_integer(&self) -> bool {
        self.views.iter().all(|view| matches!(view.dtype.kind, Kind::Signed | Kind::Unsigned))
    }

    /// Returns the length of the last axis, if that may hold the components of vectors. It does not if it is the only
    /// axis that is stored, or if a column has been chosen.
    pub fn components(&self) -> Option<usize> {
        self.lengths.last().copied().filter(|_| self.lengths.len() > 1 && !self.is_column && !self.is_text())
    }

    /// Tells whether it is one step of another array.
    pub fn is_step(&self) -> bool {
        self.step.is_some()
    }

    /// Returns the array that this one is a step of, or else itself.
    #[must_use]
    pub fn all_steps(&self) -> Self {
        Self { step: None, ..self.clone() }
    }

    /// Takes the first axis as time, and returns the array at a step. Steps count from 0, are blended, and hold at both
    /// ends. A place on the last axis that has one of the `periods` is blended the shorter way round.
    pub fn at_step(&self, step: f64, periods: &[f64]) -> Result<Self> {
        if self.step.is_some() {
            return Err(DataError::new(format_args!("{} is at a step already", self.name)));
        } else if self.views[0].strides.is_empty() || self.lengths[0] == 0 {
            return Err(self.wrong_shape("`step` needs a first axis with at least one step"));
        } else if step.is_nan() {
            return Err(DataError::new(format_args!("the step of {} is not a number", self.name)));
        }
        let step = step.clamp(0.0, (self.lengths[0] - 1) as f64);
        let step = if (step - step.round()).abs() < WHOLE_STEP { step.round() } else { step };
        let (index, width) = ((step as usize).min(self.lengths[0] - 1), *self.lengths[1..].last().unwrap_or(&1));
        let periods = match periods {
            [first, rest @ ..] if rest.iter().all(|period| period == first) => vec![*first],
            _ if periods.is_empty() || periods.len() == width => periods.into(),
            _ => return Err(self.wrong_shape(format_args!("the period has {} components", periods.len()))),
        };
        Ok(Self { step: Some(Step { index, share: step.fract(), periods }), ..self.clone() })
    }

    /// Returns some places of the last axis, in this order. One place alone leaves that axis out.
    pub fn columns(&self, places: &[usize]) -> Result<Self> {
        let width = self.shape().last().copied().unwrap_or(0);
        if let Some(place) = places.iter().find(|&&place| place >= width) {
            return Err(self.wrong_shape(format_args!("column {place} is asked for, counting from 0")));
        } else if places.is_empty() {
            return Ok(self.clone());
        }
        let mut array = self.clone().identified(places);
        array.lengths.pop();
        array.is_column = places.len() == 1;
        let column = |&place: &usize| match &self.views[..] {
            [only] => only.at(array.lengths.len(), place),
            views => views[place].clone(),
        };
        array.views = places.iter().map(column).collect();
        if !array.is_column {
            array.lengths.push(places.len());
        }
        if let Some(Step { periods, .. }) = array.step.as_mut().filter(|step| step.periods.len() > 1) {
            *periods = places.iter().map(|&place| periods[place]).collect();
        }
        Ok(array)
    }

    /// Returns a range of the first axis, or `None` if that axis cannot be cut so.
    pub fn rows(&self, rows: Range<usize>) -> Option<Self> {
        let axis = usize::from(self.step.is_some());
        let mut array = self.clone().identified([rows.start, rows.end]);
        let length = array.lengths.get_mut(axis).filter(|length| rows.start <= rows.end && rows.end <= **length)?;
        *length = rows.len();
        for view in &mut array.views {
            view.offset = view.offset.saturating_add(view.strides.get(axis)?.saturating_mul(rows.start as u64));
        }
        Some(array)
    }

    /// Returns the array with a number in the place of each NaN.
    #[must_use]
    pub fn filled(self, number: f64) -> Self {
        Self { fill: self.fill.or(Some(number)), ..self }
    }

    /// Makes the error that names the array and its shape, and goes on ", but" and the need.
    pub fn wrong_shape(&self, need: impl std::fmt::Display) -> DataError {
        let when = if self.step.is_some() { " at each step" } else { "" };
        DataError::new(format_args!("{} has the shape {}{when}, but {need}", self.name, tuple(self.shape())))
    }

    pub(crate) fn not_numbers(&self) -> DataError {
        DataError::new(format_args!("{} holds text, and not numbers", self.name))
    }
}

impl Content for Array {
    fn feed(&self, digester: &mut Digester) {
        (self.identity, &self.step, self.fill).feed(digester);
    }
}

impl std::fmt::Debug for Array {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of the shape {}", self.name, tuple(self.shape()))
    }
}

/// Returns the bytes of an array, unless no machine could hold it or list its rows.
pub(crate) fn byte_count(shape: &[usize], size: u64) -> Option<u64> {
    let bytes = shape.iter().try_fold(size.max(1), |all, &length| all.checked_mul(length.max(1) as u64))?;
    (bytes < 1 << 56 && shape.len() <= MAX_AXES).then_some(if shape.contains(&0) { 0 } else { bytes })
}

/// Writes a shape as Python does.
pub(crate) fn tuple(shape: &[usize]) -> String {
    let lengths = Vec::from_iter(shape.iter().map(usize::to_string));
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}
