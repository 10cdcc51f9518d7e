//! Opens a file of any kind that holds arrays, going by its first bytes.

use crate::array::Array;
use crate::error::{DataError, Result};
use crate::source::{InMemory, OnDisk, Source, Stream};
use crate::{numpy, table};
use kinora_base::{Content, Digest};
use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

/// The usual extensions of the files that [`open`] reads.
pub const EXTENSIONS: [&str; 5] = ["npy", "npz", "csv", "tsv", "txt"];

/// A file's contents.
pub enum Input {
    /// All its bytes.
    Bytes(Cow<'static, [u8]>),
    /// An `.npy` or `.npz` file, which stays open and is read as its numbers are needed.
    File(std::fs::File),
}

/// What is taken from a file.
#[derive(Clone, Debug, Default, Content)]
pub struct Selection {
    /// The names of arrays, fields or columns. Several lie side by side along a new last axis.
    pub names: Vec<Arc<str>>,
    /// The places on the last axis, or a table's columns, counted from 0. None means all.
    pub columns: Vec<usize>,
    /// The number that stands for NaN and for a table's empty cells.
    pub fill: Option<f64>,
}

impl Selection {
    /// Applies the `columns` and `fill` to an array.
    pub fn narrow(&self, array: &Array) -> Result<Array> {
        let array = array.columns(&self.columns)?;
        Ok(match self.fill {
            Some(number) => array.filled(number),
            None => array,
        })
    }

    /// Returns what messages call some names in a file.
    pub(crate) fn describe(names: &[Arc<str>], file: &str) -> String {
        if names.is_empty() { file.into() } else { format!("`{}` in {file}", names.join("`, `")) }
    }
}

/// Finds an array in an `.npy` file, an `.npz` file or a table. `version` has to change whenever the contents do.
pub fn open(name: &str, input: Input, version: Digest, selection: &Selection) -> Result<Array> {
    let name = format!("`{name}`");
    let is_numpy = |start: &[u8]| start.starts_with(numpy::MAGIC) || start.starts_with(b"PK\x03\x04");
    let source: Arc<dyn Source> = match input {
        Input::Bytes(bytes) if !is_numpy(&bytes) => {
            refuse_other_formats(&name, &bytes)?;
            return Ok(table::read(&name, &bytes, selection)?.identified((version, selection)));
        }
        Input::Bytes(bytes) => Arc::new(InMemory(bytes, |bytes| bytes)),
        Input::File(file) => Arc::new(OnDisk::new(file).map_err(|why| DataError::unreadable(&name, why))?),
    };
    let mut start = Vec::new();
    Stream::new(&*source).take(8).read_to_end(&mut start).map_err(|why| DataError::unreadable(&name, why))?;
    refuse_other_formats(&name, &start)?;
    let read = if start.starts_with(b"PK") { numpy::read_npz } else { numpy::read_npy };
    Ok(selection.narrow(&read(&name, source, &selection.names)?)?.identified((version, selection)))
}

/// Names the formats that are often taken for NumPy's or for tables.
fn refuse_other_formats(name: &str, start: &[u8]) -> Result<()> {
    let format = match start {
        [0x80, 2..=5, ..] => return Err(numpy::pickled(name)),
        [0x89, b'H', b'D', b'F', ..] => "an HDF5 file",
        [0x1f, 0x8b, ..] => "compressed with gzip",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "a spreadsheet's workbook",
        [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet file",
        _ => return Ok(()),
    };
    Err(DataError::unreadable(name, format_args!("it is {format}")).with_help("save the data as .npy, .npz or CSV"))
}
