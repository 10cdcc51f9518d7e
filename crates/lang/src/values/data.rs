//! The elements of an array of data, which become values only as the scene asks for them.

use super::Value;
use crate::numeric::Numeric;
use kinora_base::{Content, Digester};
use kinora_data::DataError;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// About so many elements are read at a time.
const CHUNK: usize = 1 << 12;

type Chunk = Result<Box<[Value]>, DataError>;

#[derive(Debug)]
pub struct DataElements {
    pub source: kinora_data::Array,
    /// The numbers in one element.
    pub width: usize,
    chunks: OnceLock<Box<[OnceLock<Chunk>]>>,
    /// Whether the scene has asked for an element or a size, and not only handed the array on.
    is_looked_into: AtomicBool,
}

impl Content for DataElements {
    fn feed(&self, digester: &mut Digester) {
        self.source.feed(digester);
    }
}

impl DataElements {
    /// Makes vectors of a last axis of 2 to 5 components.
    pub fn new(source: kinora_data::Array) -> Self {
        let width = source.components().filter(|width| (2..=5).contains(width)).unwrap_or(1);
        Self { source, width, chunks: OnceLock::new(), is_looked_into: AtomicBool::new(false) }
    }

    /// Returns the sizes of the dimensions. There are none if the array is a single element.
    pub fn sizes(&self) -> &[usize] {
        let shape = self.source.shape();
        &shape[..shape.len() - usize::from(self.width > 1)]
    }

    pub fn count(&self) -> usize {
        self.sizes().iter().product()
    }

    pub fn note_look(&self) {
        self.is_looked_into.store(true, Ordering::Relaxed);
    }

    pub fn is_looked_into(&self) -> bool {
        self.is_looked_into.load(Ordering::Relaxed)
    }

    /// Returns an element, which is unset if one of its numbers is not finite, or `None` past the end.
    #[cold]
    pub fn get(&self, index: usize) -> Result<Option<&Value>, DataError> {
        self.note_look();
        if index >= self.count() {
            return Ok(None);
        }
        let rows = self.sizes().first().copied().unwrap_or(1);
        let row_length = self.count() / rows;
        let chunk_rows = (CHUNK / row_length).max(1);
        let chunks = self.chunks.get_or_init(|| (0..rows.div_ceil(chunk_rows)).map(|_| OnceLock::new()).collect());
        let number = index / row_length / chunk_rows;
        let read = || {
            let part = || self.source.rows(number * chunk_rows..rows.min((number + 1) * chunk_rows));
            self.values_of(&(chunks.len() > 1).then(part).flatten().unwrap_or_else(|| self.source.clone()))
        };
        let chunk = chunks[number].get_or_init(read).as_ref().map_err(Clone::clone)?;
        Ok(chunk.get(index - number * chunk_rows * row_length))
    }

    /// Does as [`Self::get`], but refuses an element that is not finite.
    pub fn checked(&self, index: usize) -> Result<Option<&Value>, DataError> {
        match self.get(index)? {
            Some(Value::Unset) => Err(self.source.not_finite_among(index * self.width..(index + 1) * self.width)),
            element => Ok(element),
        }
    }

    /// Reads all elements.
    pub fn all(&self) -> Result<Vec<Value>, DataError> {
        self.note_look();
        self.values_of(&self.source).map(Vec::from)
    }

    fn values_of(&self, part: &kinora_data::Array) -> Chunk {
        if part.is_text() {
            return Ok(part.to_strings()?.into_iter().map(|text| Value::Text(text.into())).collect());
        }
        let value = |numbers: &[f64]| {
            let is_finite = numbers.iter().all(|number| number.is_finite());
            if is_finite { Numeric::new(numbers).into() } else { Value::Unset }
        };
        Ok(part.to_f64s()?.chunks(self.width).map(value).collect())
    }
}
