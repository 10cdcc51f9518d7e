//! The rows of a PLY file's elements, read on all threads.
//!
//! Rows with lists differ in length, so one quick pass first finds where each batch of them starts.

use super::header::{Element, Encoding, Property, Scalar};
use crate::error::{Result, invalid};
use crate::geometry::GRAIN;
use crate::text::Line;
use rayon::prelude::*;

/// The values of one row, by the number of their property.
pub struct Row {
    /// The value of each property that is no list.
    pub values: Vec<f64>,
    /// The items of each list.
    pub lists: Vec<Vec<f64>>,
}

/// The rows that have not been read yet.
pub struct Rows<'a> {
    pub file: &'a [u8],
    pub rest: &'a [u8],
    pub encoding: Encoding,
}

impl<'a> Rows<'a> {
    /// Reads an element's rows into batches.
    pub fn read<B: Default + Send>(
        &mut self,
        element: &Element,
        add: impl Fn(&mut B, &Row) -> Result<()> + Sync,
    ) -> Result<Vec<B>> {
        let (starts, size) = (self.skip(element)?, element.properties.len());
        let read_batch = |(number, mut rest): (usize, &[u8])| {
            let (mut batch, mut row) = (B::default(), Row { values: vec![0.0; size], lists: vec![Vec::new(); size] });
            for number in (number * GRAIN..element.count).take(GRAIN) {
                if self.encoding == Encoding::Ascii {
                    let mut line = Line::take(&mut rest).unwrap_or(Line(rest));
                    let read = row.fill(element, |_| line.number()).and_then(|()| add(&mut batch, &row));
                    read.map_err(|error| line.locate(self.file, error))?;
                } else {
                    let read = row.fill(element, |kind| Ok(self.binary(&mut rest, kind).unwrap_or(0.0)));
                    let read = read.and_then(|()| add(&mut batch, &row));
                    read.map_err(|error| error.within(format_args!("{} {number}", element.name)))?;
                }
            }
            Ok(batch)
        };
        let batches: Vec<_> = starts.into_par_iter().enumerate().map(read_batch).collect();
        batches.into_iter().collect()
    }

    /// Reads the rows at once if they are nothing but triangles as most programs write them, and all their indices
    /// are below `vertex_count`. Otherwise it takes none.
    pub fn plain_triangles(&mut self, element: &Element, vertex_count: usize) -> Option<Vec<[u32; 3]>> {
        /// The bytes of a length and three indices.
        const ROW: usize = 13;
        let [Property { length: Some(Scalar::U8), kind: Scalar::I32 | Scalar::U32, .. }] = element.properties[..]
        else {
            return None;
        };
        let rows =
            self.rest.as_chunks::<ROW>().0.get(..element.count).filter(|_| self.encoding == Encoding::LittleEndian)?;
        let face = |row: &[u8; ROW]| {
            let index = |at: usize| u32::from_le_bytes([row[at], row[at + 1], row[at + 2], row[at + 3]]);
            if row[0] == 3 { [index(1), index(5), index(9)] } else { [u32::MAX; 3] }
        };
        let faces: Vec<_> = rows.par_iter().with_min_len(GRAIN).map(face).collect();
        let are_in_range =
            |faces: &[[u32; 3]]| faces.as_flattened().iter().all(|&index| (index as usize) < vertex_count);
        faces.par_chunks(GRAIN).all(are_in_range).then(|| {
            self.rest = &self.rest[ROW * faces.len()..];
            faces
        })
    }

    /// Steps over an element's rows, and returns where each batch of them starts.
    pub fn skip(&mut self, element: &Element) -> Result<Vec<&'a [u8]>> {
        let Element { name, count, properties } = element;
        let is_fixed = self.encoding != Encoding::Ascii && properties.iter().all(|one| one.length.is_none());
        let size: usize = properties.iter().map(|property| property.kind.size()).sum();
        if size == 0 {
            return Ok(Vec::new());
        }
        let (mut starts, mut rest) = (Vec::new(), self.rest);
        for first in (0..*count).step_by(GRAIN) {
            starts.push(rest);
            let rows = GRAIN.min(count - first);
            let skipped = match self.encoding {
                _ if is_fixed => rest.split_off(..rows * size).map(drop),
                Encoding::Ascii => (0..rows).try_for_each(|_| Line::take(&mut rest).map(drop)),
                _ => (0..rows).try_for_each(|_| self.skip_row(element, &mut rest)),
            };
            skipped.ok_or_else(|| invalid!("it is cut short: it ends before the last of its {count} `{name}` rows"))?;
        }
        self.rest = rest;
        Ok(starts)
    }

    #[inline]
    fn skip_row(&self, element: &Element, rest: &mut &[u8]) -> Option<()> {
        for property in &element.properties {
            let length = property.length.map_or(Some(1.0), |kind| self.binary(rest, kind))? as usize;
            rest.split_off(..length.checked_mul(property.kind.size())?)?;
        }
        Some(())
    }

    #[inline(always)]
    fn binary(&self, rest: &mut &[u8], kind: Scalar) -> Option<f64> {
        macro_rules! take {
            ($number:ty) => {{
                let (&bytes, after) = rest.split_first_chunk()?;
                *rest = after;
                let is_big = self.encoding == Encoding::BigEndian;
                if is_big { <$number>::from_be_bytes(bytes) } else { <$number>::from_le_bytes(bytes) }
            }};
        }
        Some(match kind {
            Scalar::I8 => take!(i8).into(),
            Scalar::U8 => take!(u8).into(),
            Scalar::I16 => take!(i16).into(),
            Scalar::U16 => take!(u16).into(),
            Scalar::I32 => take!(i32).into(),
            Scalar::U32 => take!(u32).into(),
            Scalar::I64 => take!(i64) as f64,
            Scalar::U64 => take!(u64) as f64,
            Scalar::F32 => take!(f32).into(),
            Scalar::F64 => take!(f64),
        })
    }
}

impl Row {
    #[inline(always)]
    fn fill(&mut self, element: &Element, mut next: impl FnMut(Scalar) -> Result<f64>) -> Result<()> {
        for ((property, value), list) in element.properties.iter().zip(&mut self.values).zip(&mut self.lists) {
            *value = next(property.length.unwrap_or(property.kind))?;
            if property.length.is_some() {
                list.clear();
                for _ in 0..*value as usize {
                    list.push(next(property.kind)?);
                }
            }
        }
        Ok(())
    }
}
