//! NumPy's `.npy` files, and the `.npz` archives of them.

mod archive;
mod header;
mod literal;
mod write;

pub use write::write_npz;

use crate::array::{Array, byte_count};
use crate::error::{DataError, Result};
use crate::file::Selection;
use crate::source::{Source, cut_short};
use crate::view::{View, c_strides};
use archive::Archive;
use header::{Field, Header, Layout};
use std::sync::Arc;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn pickled(name: &str) -> DataError {
    DataError::unreadable(name, "it holds pickled Python objects, which are never loaded")
        .with_help("NumPy saves ragged lists and mixed tables so: pad the rows to one length, and use `astype(float)`")
}

/// Finds the array of a file, or the named fields of its records.
pub(crate) fn read_npy(name: &str, source: Arc<dyn Source>, fields: &[Arc<str>]) -> Result<Array> {
    let Header { layout, is_fortran_order, shape, data_start } = Header::read(name, &*source)?;
    let bytes = byte_count(&shape, layout.size()).filter(|&bytes| bytes <= source.size() - data_start);
    bytes.ok_or_else(|| DataError::unreadable(name, cut_short()))?;
    let strides = match is_fortran_order {
        true => c_strides(&Vec::from_iter(shape.iter().copied().rev()), layout.size()).into_iter().rev().collect(),
        false => c_strides(&shape, layout.size()),
    };
    let array_of = |name: &str, Field { offset, shape: inner, layout, .. }: &Field| {
        let &Layout::Plain(dtype) = layout else { return Err(DataError::new(format_args!("{name} holds no numbers"))) };
        let strides = [&strides[..], &c_strides(inner, dtype.size as u64)].concat();
        let view = View { source: source.clone(), dtype, offset: data_start + offset, strides };
        let lengths = [&shape[..], inner].concat();
        byte_count(&lengths, 1).ok_or_else(|| DataError::unreadable(name, "its shape is too large"))?;
        Ok(Array::of_view(name, lengths, view))
    };
    let known = match (layout, fields) {
        (Layout::Record(known, _), _) => known,
        (layout, []) => return array_of(name, &Field::new(String::new(), 0, Vec::new(), layout)),
        (_, [field, ..]) => {
            return Err(DataError::new(format_args!("{name} is one array, with nothing called \"{field}\" in it")));
        }
    };
    let choices = || known.iter().map(|field| &*field.name);
    if fields.is_empty() {
        return Err(DataError::new(format_args!("{name} holds records: name the fields")).with_choices(choices()));
    }
    let field = |wanted: &Arc<str>| match known.iter().find(|field| *field.name == **wanted) {
        Some(field) => array_of(&Selection::describe(std::slice::from_ref(wanted), name), field),
        None => Err(DataError::new(format_args!("{name} has no field \"{wanted}\"")).with_choices(choices())),
    };
    Array::stacked(&Selection::describe(fields, name), fields.iter().map(field).collect::<Result<_>>()?)
}

/// Finds the named arrays of an archive. After the name of an array of records come those of its fields.
pub(crate) fn read_npz(name: &str, source: Arc<dyn Source>, names: &[Arc<str>]) -> Result<Array> {
    let damaged = |why| DataError::unreadable(name, format_args!("the archive is damaged or cut short ({why})"));
    let archive = Archive::open(source).map_err(damaged)?;
    let members = &archive.members;
    let choices = || members.iter().map(|member| &*member.name);
    let names = match (names, &members[..]) {
        (_, []) => {
            let error = DataError::new(format_args!("{name} is an archive without any of NumPy's arrays"));
            return Err(error.with_help("save a spreadsheet as CSV"));
        }
        ([], [only]) => std::slice::from_ref(&only.name),
        ([], _) => {
            return Err(DataError::new(format_args!("{name} holds several arrays: name one")).with_choices(choices()));
        }
        _ => names,
    };
    let mut parts = Vec::new();
    for wanted in names {
        let Some(member) = members.iter().find(|member| member.name == *wanted) else {
            return Err(DataError::new(format_args!("{name} has no array \"{wanted}\"")).with_choices(choices()));
        };
        let name = Selection::describe(std::slice::from_ref(wanted), name);
        let member = archive.contents(member).map_err(|why| DataError::unreadable(&name, why))?;
        if parts.is_empty() && matches!(Header::read(&name, &*member)?.layout, Layout::Record(..)) {
            return read_npy(&name, member, &names[1..]);
        }
        parts.push(read_npy(&name, member, &[])?);
    }
    Array::stacked(&Selection::describe(names, name), parts)
}
