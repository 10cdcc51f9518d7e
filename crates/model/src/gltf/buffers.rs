//! A glTF file's binary data: its container, its buffers, and the accessors that read numbers from them.

use super::json::{Accessor, Document, item};
use crate::error::{ModelError, Result, invalid};
use crate::folder::{Folder, inner_name};
use crate::geometry::GRAIN;
use crate::model::Options;
use rayon::prelude::*;
use std::borrow::Cow;
use std::cell::Cell;

/// Splits a file into its JSON and, if it is a GLB, its binary chunk.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let cut_short = || invalid!("it is cut short: it ends before its last chunk does");
    match word(&mut rest).zip(word(&mut rest)).ok_or_else(cut_short)? {
        (2, _) => {}
        (version, _) => return Err(invalid!("it is version {version} of glTF, and only version 2 can be read")),
    }
    let json = chunk(&mut rest).ok_or_else(cut_short)?;
    let has_binary = rest.get(4..8) == Some(b"BIN\0");
    Ok((json, if has_binary { Some(chunk(&mut rest).ok_or_else(cut_short)?) } else { None }))
}

fn word(rest: &mut &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize)
}

/// Takes a chunk's length, type and contents, and returns the contents.
fn chunk<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, _) = word(rest).zip(word(rest))?;
    rest.split_off(..length)
}

/// Returns the bytes of a data URI, or of the file in the model's folder that a relative URI names.
pub fn fetch(uri: &str, folder: &mut dyn Folder) -> Result<Vec<u8>> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        return url.decode_to_vec().map(|(bytes, _)| bytes).map_err(|_| invalid!("its data URI is not valid base64"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let name = inner_name(&name).ok_or_else(|| ModelError::Outside(uri.into()))?;
    folder.read(&name)?.ok_or_else(|| invalid!("the file `{name}` is not in the model's folder"))
}

/// The buffers of a document.
pub struct Buffers<'a> {
    document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
    options: &'a Options,
    /// The number of items that have been made so far.
    spent: Cell<usize>,
}

/// The type of an accessor's numbers.
#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    /// Returns the type that a `componentType` stands for, and its size in bytes.
    fn of(code: u32) -> Result<(Self, usize)> {
        Ok(match code {
            5120 => (Self::I8, 1),
            5121 => (Self::U8, 1),
            5122 => (Self::I16, 2),
            5123 => (Self::U16, 2),
            5124 | 5125 => (Self::U32, 4),
            5126 => (Self::F32, 4),
            _ => return Err(invalid!("{code} is no `componentType`")),
        })
    }

    #[inline(always)]
    fn read(self, bytes: &[u8], is_normalised: bool) -> f64 {
        let (number, largest): (f64, f64) = match self {
            Self::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            Self::U8 => (bytes[0].into(), u8::MAX.into()),
            Self::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            Self::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        };
        if is_normalised { (number / largest).max(-1.0) } else { number }
    }
}

impl<'a> Buffers<'a> {
    pub fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        folder: &mut dyn Folder,
        options: &'a Options,
    ) -> Result<Self> {
        let mut buffers = Vec::new();
        for (number, buffer) in document.buffers.iter().enumerate() {
            buffers.push(match &buffer.uri {
                Some(uri) => fetch(uri, folder).map_err(|error| error.within(format_args!("buffer {number}")))?.into(),
                None => binary.filter(|_| number == 0).unwrap_or_default().into(),
            });
        }
        Ok(Self { document, buffers, options, spent: Cell::new(0) })
    }

    /// Counts items that are about to be made, and refuses them past the limit.
    pub fn spend(&self, count: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(count));
        self.options.allow(self.spent.get())
    }

    /// Returns the bytes of a buffer view, and its stride or 0.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let short =
            || invalid!("buffer {} is cut short: view {index} goes past its {} bytes", view.buffer, buffer.len());
        Ok((bytes.ok_or_else(short)?, view.byte_stride))
    }

    /// Reads an accessor whose items have at least `N` numbers.
    pub fn read<const N: usize, T: Send>(&self, index: usize, make: impl Fn([f64; N]) -> T + Sync) -> Result<Vec<T>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.items(accessor, make).map_err(|error| error.within(format_args!("accessor {index}")))
    }

    /// Does as [`Self::read`] for an attribute, which needs an item for each of `count` vertices.
    pub fn attribute<const N: usize, T: Send>(
        &self,
        index: Option<&usize>,
        count: usize,
        make: impl Fn([f64; N]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let Some(&index) = index else { return Ok(Vec::new()) };
        match self.read(index, make)? {
            items if items.len() == count => Ok(items),
            items => Err(invalid!("accessor {index} has {} items, where {count} are needed", items.len())),
        }
    }

    fn items<const N: usize, T: Send>(
        &self,
        accessor: &Accessor,
        make: impl Fn([f64; N]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = widths.iter().find(|&&(kind, width)| kind == accessor.kind && width >= N);
        let (_, width) = width.ok_or_else(|| invalid!("its type `{}` does not have {N} numbers", accessor.kind))?;
        let (component, size) = Component::of(accessor.component_type)?;
        let one =
            |bytes: &[u8]| make(std::array::from_fn(|at| component.read(&bytes[at * size..], accessor.normalized)));
        let dense =
            accessor.buffer_view.map(|view| self.span(view, accessor.byte_offset, accessor.count, width * size));
        let (bytes, stride) = dense.transpose()?.unwrap_or((&[0; 64], 0));
        self.spend(accessor.count)?;
        let numbers = (0..accessor.count).into_par_iter().with_min_len(GRAIN);
        let mut items: Vec<_> = numbers.map(|number| one(&bytes[number * stride..])).collect();
        if let Some(sparse) = &accessor.sparse {
            let (index_component, index_size) = Component::of(sparse.indices.component_type)?;
            let [indices, values] = [(&sparse.indices, index_size), (&sparse.values, width * size)]
                .map(|(list, size)| self.span(list.buffer_view, list.byte_offset, sparse.count, size));
            let ((indices, index_stride), (values, stride)) = (indices?, values?);
            for number in 0..sparse.count {
                let index = index_component.read(&indices[number * index_stride..], false) as usize;
                let slot = items.get_mut(index).ok_or_else(|| invalid!("the sparse index {index} is out of range"))?;
                *slot = one(&values[number * stride..]);
            }
        }
        Ok(items)
    }

    /// Returns the bytes from the first of `count` items of `size` bytes on, and the step between them.
    fn span(&self, view: usize, offset: usize, count: usize, size: usize) -> Result<(&[u8], usize)> {
        let (bytes, stride) = self.view(view)?;
        let stride = if stride == 0 { size } else { stride };
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..).filter(|bytes| bytes.len() >= needed);
        Ok((bytes.ok_or_else(|| invalid!("its {count} items go past the end of buffer view {view}"))?, stride))
    }
}
