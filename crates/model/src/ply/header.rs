//! The header of a PLY file, which says what its rows hold.

use crate::error::{Result, invalid};
use crate::text::Line;

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The files that `comment TextureFile` names.
    pub textures: Vec<String>,
    /// The number of bytes up to the first row.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

/// A table, such as that of the vertices.
pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

/// A column of a table.
pub struct Property {
    /// The name, in small letters.
    pub name: String,
    pub kind: Scalar,
    /// The type of the length, if it is a list.
    pub length: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn read(line: &mut Line) -> Result<Self> {
        let before = *line;
        Ok(match line.word() {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(before.expected("a type such as `float`")),
        })
    }

    /// Returns its size in bytes.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

impl Element {
    /// Returns the number of the first property that is no list and has one of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|property| property.length.is_none() && names.contains(&&*property.name))
    }

    /// Does as [`Self::column`] for a list.
    pub fn list(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|property| property.length.is_some() && names.contains(&&*property.name))
    }
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut header = Self { encoding: Encoding::Ascii, elements: Vec::new(), textures: Vec::new(), length: 0 };
        let mut rest = bytes;
        if Line::take(&mut rest).is_none_or(|mut line| !line.word().eq_ignore_ascii_case(b"ply")) {
            return Err(invalid!("it does not start with `ply`"));
        }
        // Only the first line can tell whether lines end in two bytes, since the rows may start with a line feed.
        let line_break = if rest.starts_with(b"\r\n") { 2 } else { 1 };
        loop {
            let line = Line::take(&mut rest).ok_or_else(|| invalid!("it is cut short: it has no `end_header`"))?;
            if { line }.word() == b"end_header" {
                let line_break = if rest.starts_with(b"\n") { 1 } else { line_break };
                return Ok(Self { length: (bytes.len() - rest.len() + line_break).min(bytes.len()), ..header });
            }
            header.statement(line).map_err(|error| line.locate(bytes, error))?;
        }
    }

    fn statement(&mut self, mut line: Line) -> Result<()> {
        let name = |line: &mut Line| String::from_utf8_lossy(line.word()).to_lowercase();
        match line.word() {
            b"format" => {
                self.encoding = match { line }.word() {
                    b"ascii" => Encoding::Ascii,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(line.expected("`ascii`, `binary_little_endian` or `binary_big_endian`")),
                }
            }
            b"element" => {
                let (name, count) = (name(&mut line), name(&mut { line }).parse());
                let count = count.map_err(|_| line.expected("a number of rows"))?;
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            b"property" => {
                let element = self.elements.last_mut().ok_or_else(|| invalid!("this property is of no element"))?;
                let mut length = None;
                if { line }.word() == b"list" {
                    line.word();
                    length = Some(Scalar::read(&mut line)?);
                }
                element.properties.push(Property { kind: Scalar::read(&mut line)?, name: name(&mut line), length });
            }
            b"comment" if line.word().eq_ignore_ascii_case(b"TextureFile") => self.textures.push(line.name()),
            // Old versions of Blender write comments without that word.
            _ => {}
        }
        Ok(())
    }
}
