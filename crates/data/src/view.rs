//! Elements that lie at regular strides in a source, and the walk over them.

use crate::dtype::Dtype;
use crate::source::Source;
use std::io;
use std::sync::Arc;

/// The bytes that are read at a time. They and their numbers stay in the processor's cache.
const WINDOW: u64 = 1 << 16;

#[derive(Clone)]
pub(crate) struct View {
    pub source: Arc<dyn Source>,
    pub dtype: Dtype,
    /// The place of the first element.
    pub offset: u64,
    /// The bytes from one element to the next, for each axis.
    pub strides: Vec<u64>,
}

/// The places of some elements in the C order of a whole array.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    pub first: usize,
    pub stride: usize,
}

/// Elements that start every `stride` bytes.
pub(crate) struct Run<'a> {
    pub dtype: Dtype,
    pub bytes: &'a [u8],
    pub stride: usize,
    pub count: usize,
    pub places: Places,
}

#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    bytes: u64,
    places: usize,
}

/// Returns the strides of elements of `size` bytes in C order.
pub(crate) fn c_strides(shape: &[usize], size: u64) -> Vec<u64> {
    let stride = |axis: usize| shape[axis + 1..].iter().fold(size, |all, &length| all.saturating_mul(length as u64));
    (0..shape.len()).map(stride).collect()
}

impl View {
    /// Returns the elements at one index of an axis, without that axis.
    pub fn at(&self, axis: usize, index: usize) -> Self {
        let mut view = self.clone();
        view.offset = view.offset.saturating_add(view.strides.remove(axis).saturating_mul(index as u64));
        view
    }

    /// Lists the axes from the innermost in the source outwards, and joins those that continue one another.
    fn axes(&self, shape: &[usize], place_stride: usize) -> Vec<Axis> {
        let strides = self.strides.iter().zip(c_strides(shape, place_stride as u64));
        let axis = |(&length, (&bytes, places))| Axis { length, bytes, places: places as usize };
        let mut axes = Vec::from_iter(shape.iter().zip(strides).map(axis).filter(|axis| axis.length > 1));
        axes.sort_by_key(|axis| axis.bytes);
        axes.dedup_by(|outer, inner| {
            let continues =
                outer.bytes == inner.bytes * inner.length as u64 && outer.places == inner.places * inner.length;
            inner.length *= if continues { outer.length } else { 1 };
            continues
        });
        axes
    }

    /// Visits all elements in the order in which they lie, so that a file is read forwards whatever its layout.
    pub fn visit(&self, shape: &[usize], places: Places, visit: &mut dyn FnMut(Run)) -> io::Result<()> {
        if shape.contains(&0) {
            return Ok(());
        }
        let (axes, size) = (self.axes(shape, places.stride), self.dtype.size as u64);
        let single = Axis { length: 1, bytes: size, places: 1 };
        let (inner, outer) = axes.split_first().unwrap_or((&single, &[]));
        let end = self.offset + size + axes.iter().map(|axis| (axis.length as u64 - 1) * axis.bytes).sum::<u64>();
        // Elements that lie far apart are read one by one.
        let reach = if inner.bytes > WINDOW / 8 { size } else { WINDOW.max(size) };
        let (mut window, mut window_start) = (Vec::new(), 0);
        for row in 0..outer.iter().map(|axis| axis.length).product() {
            let (mut offset, mut first, mut rest) = (self.offset, places.first, row);
            for axis in outer {
                let index: usize = rest % axis.length;
                (offset, first, rest) =
                    (offset + index as u64 * axis.bytes, first + index * axis.places, rest / axis.length);
            }
            let mut left = inner.length;
            while left > 0 {
                if offset < window_start || offset + size > window_start + window.len() as u64 {
                    window.resize(reach.min(end - offset) as usize, 0);
                    self.source.read_at(offset, &mut window)?;
                    window_start = offset;
                }
                let (bytes, stride) = (&window[(offset - window_start) as usize..], inner.bytes as usize);
                let count = left.min((bytes.len() - self.dtype.size) / stride + 1);
                visit(Run { dtype: self.dtype, bytes, stride, count, places: Places { first, stride: inner.places } });
                (offset, first, left) =
                    (offset + count as u64 * inner.bytes, first + count * inner.places, left - count);
            }
        }
        Ok(())
    }
}
