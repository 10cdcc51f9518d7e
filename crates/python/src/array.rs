//! NumPy's arrays, read in place, and what `Film` has to know of them.

use crate::bonds::{self, Pairs};
use kinora::data::{self, DataError};
use kinora::glam::DVec3;
use kinora::rayon::prelude::*;
use kinora::threads;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::ops::Range;

/// So many numbers are measured between two looks for Ctrl-C.
const BATCH: usize = 1 << 20;

/// The low and the high corner of a box, and the radius of a bounding sphere about its centre.
type Bounds = ([f64; 3], [f64; 3], f64);

/// A contiguous buffer. Its owner can neither free nor move it while this lives.
struct Bytes(PyBuffer<u8>);

impl AsRef<[u8]> for Bytes {
    // Python has no safe view that outlasts the GIL, and a copy would double a trajectory's memory.
    #[allow(unsafe_code)]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the bytes are valid until the buffer is released. As with NumPy's own functions that release the GIL,
        // callers must not write to an array while it is read.
        self.0.as_slice_ptr().map_or(&[][..], |bytes| unsafe { bytes.as_ref() })
    }
}

#[pyclass(frozen, module = "kinora._kinora")]
pub(crate) struct Array(pub data::Array);

pub fn value_error(DataError { message, help }: DataError) -> PyErr {
    PyValueError::new_err(help.map_or(message.clone(), |help| format!("{message}: {help}")))
}

impl Array {
    /// Shows `take` the numbers of a few rows at a time, without the GIL.
    fn scan(&self, py: Python, mut take: impl FnMut(&[f64]) + Send) -> PyResult<()> {
        let rows = self.0.shape().first().copied().unwrap_or(0);
        let stride = (BATCH * rows / self.0.count().max(1)).max(1);
        let read = |rows: Range<usize>| self.0.rows(rows).map_or(Ok(Vec::new()), |part| part.to_f64s());
        for first in (0..rows).step_by(stride) {
            py.detach(|| read(first..rows.min(first + stride)).map(|numbers| take(&numbers))).map_err(value_error)?;
            py.check_signals()?;
        }
        Ok(())
    }

    /// Like [`Self::scan`], for each finite point of two or three numbers.
    fn scan_points(&self, py: Python, mut take: impl FnMut(DVec3) + Send) -> PyResult<()> {
        let Some(&width @ (2 | 3)) = self.0.shape().last() else {
            return Err(value_error(self.0.wrong_shape("a point has 2 or 3 numbers")));
        };
        let point = |row: &[f64]| DVec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0));
        self.scan(py, |numbers| numbers.chunks_exact(width).map(point).filter(|at| at.is_finite()).for_each(&mut take))
    }
}

#[pymethods]
impl Array {
    /// `data` holds the bytes in C order, and `dtype` is NumPy's string for their type.
    #[new]
    fn new(name: &str, dtype: &str, shape: Vec<usize>, data: PyBuffer<u8>) -> PyResult<Self> {
        Ok(Self(data::Array::from_bytes(dtype, &shape, Bytes(data)).map_err(value_error)?.named(name)))
    }

    /// The least and the greatest finite number.
    fn range(&self, py: Python) -> PyResult<(f64, f64)> {
        Ok(py.detach(|| self.0.range()).map_err(value_error)?.into())
    }

    /// The corners of the box around the points, and how far from its centre they reach. `None` if there are none.
    fn bounds(&self, py: Python) -> PyResult<Option<Bounds>> {
        let (mut low, mut high, mut squared) = (DVec3::INFINITY, DVec3::NEG_INFINITY, 0.0_f64);
        self.scan_points(py, |point| (low, high) = (low.min(point), high.max(point)))?;
        let centre = low.midpoint(high);
        self.scan_points(py, |point| squared = squared.max(point.distance_squared(centre)))?;
        Ok(low.is_finite().then(|| (low.into(), high.into(), squared.sqrt())))
    }

    /// For each step of a trajectory, finds the pairs of atoms that are nearer than the sum of their radii. Those are
    /// one row for all steps, or a row for each. Returns the `u32` indices of equally many pairs for each step, and that
    /// number.
    fn bonds<'py>(&self, py: Python<'py>, radii: Vec<Vec<f64>>) -> PyResult<(Bound<'py, PyByteArray>, usize)> {
        let (steps, atoms) = match *self.0.shape() {
            [steps, atoms, 3] if [1, steps].contains(&radii.len()) && radii.iter().all(|row| row.len() == atoms) => {
                (steps, atoms)
            }
            _ => return Err(value_error(self.0.wrong_shape("bonds need steps of one point for each radius"))),
        };
        let of_step = |step: usize| {
            self.0
                .at_step(step as f64, &[])?
                .to_f64s()
                .map(|at| bonds::find(at.as_chunks().0, &radii[step % radii.len()]))
        };
        let (pool, mut all) = (threads::pool(None)?, Vec::<Pairs>::new());
        while all.len() < steps {
            let batch = all.len()..steps.min(all.len() + pool.current_num_threads());
            let found: Result<Vec<Pairs>, DataError> =
                py.detach(|| pool.install(|| batch.into_par_iter().map(of_step).collect()));
            all.extend(found.map_err(value_error)?);
            py.check_signals()?;
        }
        let most = all.iter().map(Vec::len).max().unwrap_or(0);
        // A bond from an atom to itself is hidden in it. Spreading those keeps any one place from being crowded.
        let filler = (0..atoms as u32).cycle().map(|atom| [atom; 2]);
        let indices = all.into_iter().flat_map(|pairs| pairs.into_iter().chain(filler.clone()).take(most)).flatten();
        Ok((PyByteArray::new(py, &Vec::from_iter(indices.flat_map(u32::to_ne_bytes))), most))
    }
}
