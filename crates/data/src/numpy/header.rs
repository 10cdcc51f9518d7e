//! The header of an `.npy` file, in the versions 1 to 3 of the format.

use super::literal::Literal;
use super::{MAGIC, pickled};
use crate::array::byte_count;
use crate::dtype::Dtype;
use crate::error::{DataError, Result};
use crate::source::Source;

const MAX_LENGTH: u32 = 1 << 20;

pub(super) struct Header {
    pub layout: Layout,
    pub is_fortran_order: bool,
    pub shape: Vec<usize>,
    pub data_start: u64,
}

/// What one element of the file is.
pub(super) enum Layout {
    Plain(Dtype),
    /// The real and the imaginary part, each of this type.
    Complex(Dtype),
    /// The fields, and the bytes of them all.
    Record(Vec<Field>, u64),
    /// So many bytes of padding.
    Void(u64),
}

pub(super) struct Field {
    pub name: String,
    pub offset: u64,
    /// The axes within the field.
    pub shape: Vec<usize>,
    pub layout: Layout,
}

impl Field {
    /// Makes a field. The parts of a complex number become one more axis.
    pub fn new(name: String, offset: u64, shape: Vec<usize>, layout: Layout) -> Self {
        match layout {
            Layout::Complex(part) => {
                Self { name, offset, shape: [shape, vec![2]].concat(), layout: Layout::Plain(part) }
            }
            _ => Self { name, offset, shape, layout },
        }
    }
}

impl Header {
    pub fn read(name: &str, source: &dyn Source) -> Result<Self> {
        let unreadable = |why: &dyn std::fmt::Display| DataError::unreadable(name, why);
        let mut start = [0; 12];
        source.read_at(0, &mut start).map_err(|why| unreadable(&why))?;
        let (text_start, length) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, ..]) => (10, u16::from_le_bytes([a, b]).into()),
            Some(&[2 | 3, _, a, b, c, d]) => (12, u32::from_le_bytes([a, b, c, d]).min(MAX_LENGTH)),
            _ => return Err(unreadable(&"it is no .npy file of a known version")),
        };
        let mut bytes = vec![0; length as usize];
        source.read_at(text_start, &mut bytes).map_err(|why| unreadable(&why))?;
        let encoding = if start[MAGIC.len()] == 3 { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        let text = encoding.decode_without_bom_handling(&bytes).0;
        if text.contains("'|O") {
            return Err(pickled(name));
        }
        let header = Self::parse(&text, text_start + u64::from(length));
        header.ok_or_else(|| unreadable(&"its header is damaged, or names a type that holds no numbers"))
    }

    fn parse(text: &str, data_start: u64) -> Option<Self> {
        let dictionary = Literal::parse(text.trim_start())?;
        let is_fortran_order = match dictionary.get("fortran_order")? {
            Literal::Word("True") => true,
            Literal::Word("False") => false,
            _ => return None,
        };
        let (layout, shape) = (Layout::parse(dictionary.get("descr")?)?, dictionary.get("shape")?.shape()?);
        Some(Self { layout, is_fortran_order, shape, data_start })
    }
}

impl Layout {
    pub fn size(&self) -> u64 {
        match *self {
            Self::Plain(dtype) => dtype.size as u64,
            Self::Complex(part) => 2 * part.size as u64,
            Self::Record(_, size) | Self::Void(size) => size,
        }
    }

    fn parse(descr: &Literal) -> Option<Self> {
        let entries = match descr {
            Literal::Text(text) if let Some(size) = text.strip_prefix("|V") => {
                return size.parse().ok().map(Self::Void);
            }
            Literal::Text(text) => {
                let (dtype, is_complex) = Dtype::parse(text)?;
                return Some(if is_complex { Self::Complex(dtype) } else { Self::Plain(dtype) });
            }
            Literal::Sequence(entries) => entries,
            Literal::Word(_) => return None,
        };
        let (mut fields, mut size) = (Vec::new(), 0u64);
        for entry in entries {
            let Literal::Sequence(parts) = entry else { return None };
            let name = match parts.first()? {
                Literal::Text(name) => name,
                // A field may have a title before its name.
                Literal::Sequence(names) if let [_, Literal::Text(name)] = &names[..] => name,
                _ => return None,
            };
            let (layout, shape) = (Self::parse(parts.get(1)?)?, parts.get(2).map_or(Some(Vec::new()), Literal::shape)?);
            let end = size.checked_add(byte_count(&shape, layout.size())?)?;
            fields.push(Field::new((*name).into(), std::mem::replace(&mut size, end), shape, layout));
        }
        Some(Self::Record(fields, size))
    }
}
