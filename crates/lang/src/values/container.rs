//! Arrays and dictionaries.

use super::{DataElements, Value};
use kinora_base::{Content, Digest};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const MAX_DIMENSIONS: usize = 5;

/// An array. Its digest covers the changes that led to it, not the elements, so that asking for it costs nothing.
#[derive(Clone, Debug, Default, Content)]
pub struct Array {
    pub sizes: [usize; MAX_DIMENSIONS],
    /// The number of dimensions, or 0 for an array that grows as it is filled.
    pub dimensions: usize,
    /// Whether elements may differ in kind.
    mixed: bool,
    #[content(skip)]
    kind: Option<&'static str>,
    /// The elements, as far as the last one that has been set.
    #[content(skip)]
    elements: Vec<Value>,
    /// What stands for the elements of an array of data, until one of them is set.
    data: Option<Arc<DataElements>>,
    history: History,
}

#[derive(Clone, Debug, Default, Content)]
pub struct Dictionary {
    #[content(skip)]
    entries: FxHashMap<Arc<str>, Value>,
    history: History,
}

#[derive(Clone, Copy, Debug, Default, Content)]
struct History {
    digest: Digest,
    /// How many containers lie inside one another in this one, at most.
    depth: usize,
}

/// One step into a container.
#[derive(Clone, Debug, Content)]
pub enum Step {
    /// An array's index, counted through all its dimensions.
    Index(usize),
    Key(Arc<str>),
}

/// The elements that setting one has to make besides.
#[derive(Clone, Copy, Default)]
pub struct Growth {
    /// The elements of the containers on the path that have other owners, and so have to be copied.
    pub copied: usize,
    /// The unset elements between an array's last and the new one.
    pub skipped: usize,
}

impl Array {
    pub fn new(sizes: &[usize], mixed: bool) -> Self {
        let padded = std::array::from_fn(|dimension| sizes.get(dimension).copied().unwrap_or(0));
        Self { sizes: padded, dimensions: sizes.len(), mixed, ..Self::default() }
    }

    pub fn of_data(elements: DataElements) -> Self {
        let empty = Self::new(elements.sizes(), false);
        Self { data: Some(Arc::new(elements)), ..empty }
    }

    #[inline(always)]
    pub fn data(&self) -> Option<&Arc<DataElements>> {
        self.data.as_ref()
    }

    /// Returns the element at an index that is counted through all dimensions.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&Value> {
        match self.elements.get(index) {
            None => self.datum(index),
            element => element,
        }
    }

    #[cold]
    fn datum(&self, index: usize) -> Option<&Value> {
        self.data.as_ref()?.get(index).ok()?
    }

    pub fn last(&self) -> Option<&Value> {
        self.elements.last().or_else(|| self.datum(0))
    }

    /// Gives an array of data elements of its own, which can be set.
    #[cold]
    fn copy_data(&mut self) -> Result<(), String> {
        let Some(data) = self.data.take() else { return Ok(()) };
        self.elements = data.all().map_err(|error| error.message)?;
        self.kind = self.elements.iter().find(|element| element.is_set()).map(Value::kind);
        self.history.digest = data.digest();
        Ok(())
    }

    /// Returns the size of a dimension, counted from 0, or 0 if there is no such dimension.
    #[inline(always)]
    pub fn size(&self, dimension: usize) -> usize {
        match (self.dimensions, dimension) {
            (0, 0) => self.elements.len(),
            _ => self.sizes.get(dimension).copied().unwrap_or(0),
        }
    }
}

impl Dictionary {
    pub fn keys(&self) -> impl Iterator<Item = &Arc<str>> {
        self.entries.iter().filter(|(_, value)| value.is_set()).map(|(key, _)| key)
    }

    #[inline(never)]
    fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key)
    }
}

impl Value {
    /// Returns the element at the end of a path, or `Unset` if there is nothing there.
    #[inline(always)]
    pub fn element(&self, path: &[Step]) -> &Self {
        let mut value = self;
        for step in path {
            let element = match (value, step) {
                (Self::Array(array), Step::Index(index)) => array.get(*index),
                (Self::Dictionary(dictionary), Step::Key(key)) => dictionary.get(key),
                _ => None,
            };
            value = element.unwrap_or(&Self::Unset);
        }
        value
    }

    /// Returns how many containers lie inside one another here.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        match self {
            Self::Array(array) => array.history.depth + 1,
            Self::Dictionary(dictionary) => dictionary.history.depth + 1,
            _ => 0,
        }
    }

    /// Counts a container's elements, without those of the containers within it.
    #[inline(always)]
    pub fn element_count(&self) -> usize {
        match self {
            Self::Array(array) => array.elements.len(),
            Self::Dictionary(dictionary) => dictionary.entries.len(),
            _ => 0,
        }
    }

    /// Returns the containers that lie directly in this one.
    pub fn inner_containers(&self) -> Vec<&Self> {
        let is_container = |element: &&Self| element.depth() > 0;
        match self {
            _ if self.depth() < 2 => Vec::new(),
            Self::Array(array) => array.elements.iter().filter(is_container).collect(),
            Self::Dictionary(dictionary) => dictionary.entries.values().filter(is_container).collect(),
            _ => Vec::new(),
        }
    }

    /// Returns what it takes to set the element at the end of a path.
    #[inline(always)]
    pub fn growth(&self, path: &[Step]) -> Growth {
        let (mut container, mut is_shared, mut growth) = (self, false, Growth::default());
        for (done, step) in path.iter().enumerate() {
            // Copying a container shares all that lie in it.
            is_shared |= match container {
                Self::Array(array) => Arc::strong_count(array) > 1,
                Self::Dictionary(dictionary) => Arc::strong_count(dictionary) > 1,
                _ => false,
            };
            growth.copied += if is_shared { container.element_count() } else { 0 };
            if done + 1 < path.len() {
                container = container.element(std::slice::from_ref(step));
            } else if let Step::Index(index) = step {
                growth.skipped = match container {
                    Self::Array(array) if let Some(data) = &array.data => data.count(),
                    _ => index.saturating_sub(container.element_count()),
                };
            }
        }
        growth
    }

    /// Lets the array that holds the element at the end of a path have elements of any kind.
    pub fn allow_any_kind(&mut self, path: &[Step]) {
        let mut container = self;
        for step in path.split_last().map_or(path, |(_, way)| way) {
            let inner = match (container, step) {
                (Self::Array(array), Step::Index(index)) => Arc::make_mut(array).elements.get_mut(*index),
                (Self::Dictionary(dictionary), Step::Key(key)) => Arc::make_mut(dictionary).entries.get_mut(key),
                _ => None,
            };
            let Some(inner) = inner else { return };
            container = inner;
        }
        if let Self::Array(array) = container {
            Arc::make_mut(array).mixed = true;
        }
    }

    /// Sets the element at the end of a path. `keeps_history` says whether digests of containers will be asked for.
    #[inline(always)]
    pub fn set_element(&mut self, path: &[Step], value: &mut Self, keeps_history: bool) -> Result<(), String> {
        let mut target = self;
        for (done, step) in path.iter().enumerate() {
            let history;
            (history, target) = match (target, step) {
                (Self::Array(array), &Step::Index(index)) => {
                    let array = Arc::make_mut(array);
                    if array.data.is_some() {
                        array.copy_data()?;
                    }
                    if done + 1 == path.len() && !array.mixed && value.is_set() {
                        let kind = *array.kind.get_or_insert(value.kind());
                        if !std::ptr::eq(kind, value.kind()) && kind != value.kind() {
                            return Err(format!("each element of this array is {kind}, but this is {}", value.kind()));
                        }
                    }
                    if index >= array.elements.len() {
                        array.elements.resize(index + 1, Self::Unset);
                    }
                    (&mut array.history, &mut array.elements[index])
                }
                (Self::Dictionary(dictionary), Step::Key(key)) => {
                    let dictionary = Arc::make_mut(dictionary);
                    (&mut dictionary.history, dictionary.entries.entry(key.clone()).or_default())
                }
                (other, _) => return Err(format!("the array or dictionary has since become {}", other.kind())),
            };
            history.depth = history.depth.max(path.len() - done - 1 + value.depth());
            if keeps_history {
                history.digest = (history.digest, path, &*value).digest();
            }
        }
        target.take_from(value);
        Ok(())
    }
}
