//! Writes arrays as an `.npz` file.

use super::MAGIC;
use crate::array::{Array, tuple};
use crate::error::{DataError, Result};
use crate::source::{Part, Stream};
use crate::view::c_strides;
use rawzip::ZipArchiveWriter;
use std::io::{self, BufReader, Write};

/// The format asks that the numbers start at a multiple of this.
const ALIGNMENT: usize = 64;

/// Writes arrays under their names, as `numpy.savez` does. A whole array keeps its type, and a part becomes `float64`.
pub fn write_npz(to: impl Write, arrays: &[(String, Array)]) -> Result<()> {
    let unwritable = |why: io::Error| DataError::new(format_args!("cannot write the arrays: {why}"));
    let mut archive = ZipArchiveWriter::new(to);
    for (name, array) in arrays {
        let view = &array.views[0];
        let is_whole = array.fill.is_none() && view.strides == c_strides(array.shape(), view.dtype.size as u64);
        let is_whole = is_whole && array.step.is_none() && array.views.len() == 1;
        let whole = if is_whole { array.clone() } else { Array::new(array.shape(), array.to_f64s()?)? };
        write_member(&mut archive, name, &whole).map_err(unwritable)?;
    }
    archive.finish().map_err(io::Error::other).and_then(|mut to| to.flush()).map_err(unwritable)
}

fn write_member(archive: &mut ZipArchiveWriter<impl Write>, name: &str, array: &Array) -> io::Result<()> {
    let (mut entry, config) = archive.new_file(format!("{name}.npy")).start().map_err(io::Error::other)?;
    let mut contents = config.wrap(&mut entry);
    write_npy(&mut contents, array)?;
    let (_, descriptor) = contents.finish().map_err(io::Error::other)?;
    entry.finish(descriptor).map(drop).map_err(io::Error::other)
}

/// Writes an array whose elements lie in C order without gaps.
fn write_npy(to: &mut dyn Write, array: &Array) -> io::Result<()> {
    let view = &array.views[0];
    let header = format!("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", view.dtype, tuple(array.shape()));
    let before = MAGIC.len() + 4;
    let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
    to.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(to, "{header:width$}", width = length - 1)?;
    let numbers =
        Part { whole: view.source.clone(), start: view.offset, size: (array.count() * view.dtype.size) as u64 };
    io::copy(&mut BufReader::with_capacity(1 << 20, Stream::new(&numbers)), to).map(drop)
}
