//! NumPy's types of element, and their decoding.

use bytemuck::Pod;

/// A type of number that an array in memory can hold.
pub trait Element: Pod + Send + Sync {
    /// NumPy's letter for the kind of number.
    const KIND: char;
}

macro_rules! elements {
    ($($kind:literal: $($number:ty)*;)*) => {$($(
        impl Element for $number {
            const KIND: char = $kind;
        }
    )*)*};
}

elements! { 'f': f32 f64; 'i': i8 i16 i32 i64; 'u': u8 u16 u32 u64; }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Boolean,
    Signed,
    Unsigned,
    Float,
    /// Text in UTF-32.
    Unicode,
    /// Text in bytes.
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dtype {
    pub kind: Kind,
    /// The bytes of one element.
    pub size: usize,
    pub is_big_endian: bool,
}

impl Dtype {
    /// The most letters of a text.
    const MAX_LETTERS: usize = 1 << 14;

    /// Reads a type such as `<f8`, and tells whether it is complex. That is given as the type of its two parts.
    pub fn parse(text: &str) -> Option<(Self, bool)> {
        let is_big_endian = text.starts_with('>') || (!text.starts_with('<') && cfg!(target_endian = "big"));
        let (letter, rest) = text.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
        // A date or a duration has its unit in brackets.
        let count: usize = rest.split('[').next()?.parse().ok()?;
        let (kind, size) = match (letter, count) {
            ("b", 1) => (Kind::Boolean, 1),
            ("i", 1 | 2 | 4 | 8) | ("m" | "M", 8) => (Kind::Signed, count),
            ("u", 1 | 2 | 4 | 8) => (Kind::Unsigned, count),
            ("f", 2 | 4 | 8 | 16) => (Kind::Float, count),
            ("c", 8 | 16 | 32) => (Kind::Float, count / 2),
            ("U", 1..=Self::MAX_LETTERS) => (Kind::Unicode, 4 * count),
            ("S", 1..=Self::MAX_LETTERS) => (Kind::Bytes, count),
            _ => return None,
        };
        Some((Self { kind, size, is_big_endian }, letter == "c"))
    }

    pub fn is_text(self) -> bool {
        matches!(self.kind, Kind::Unicode | Kind::Bytes)
    }

    /// Decodes the numbers that start every `stride` bytes. Text gives NaN.
    pub fn decode(self, bytes: &[u8], stride: usize, into: &mut [f64]) {
        macro_rules! each {
            ($stored:ty, $convert:expr) => {
                if self.is_big_endian {
                    decode_each(bytes, stride, into, |bytes| $convert(<$stored>::from_be_bytes(bytes)))
                } else {
                    decode_each(bytes, stride, into, |bytes| $convert(<$stored>::from_le_bytes(bytes)))
                }
            };
        }
        match (self.kind, self.size) {
            (Kind::Boolean, _) => each!(u8, |byte| f64::from(byte != 0)),
            (Kind::Signed, 1) => each!(i8, f64::from),
            (Kind::Signed, 2) => each!(i16, f64::from),
            (Kind::Signed, 4) => each!(i32, f64::from),
            // The least number is NaT, NumPy's missing date.
            (Kind::Signed, _) => each!(i64, |number: i64| if number == i64::MIN { f64::NAN } else { number as f64 }),
            (Kind::Unsigned, 1) => each!(u8, f64::from),
            (Kind::Unsigned, 2) => each!(u16, f64::from),
            (Kind::Unsigned, 4) => each!(u32, f64::from),
            (Kind::Unsigned, _) => each!(u64, |number| number as f64),
            (Kind::Float, 2) => each!(half::f16, f64::from),
            (Kind::Float, 4) => each!(f32, f64::from),
            (Kind::Float, 8) => each!(f64, f64::from),
            (Kind::Float, _) => each!(u128, extended),
            (Kind::Unicode | Kind::Bytes, _) => into.fill(f64::NAN),
        }
    }

    /// Decodes the text at the start of `bytes`.
    pub fn text(self, bytes: &[u8]) -> String {
        let letter = |&code: &[u8; 4]| {
            let code = if self.is_big_endian { u32::from_be_bytes(code) } else { u32::from_le_bytes(code) };
            char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        let padded = match self.kind {
            Kind::Unicode => bytes[..self.size].as_chunks().0.iter().map(letter).collect(),
            _ => String::from_utf8_lossy(&bytes[..self.size]),
        };
        padded.trim_end_matches('\0').into()
    }
}

/// Writes the type as NumPy does.
impl std::fmt::Display for Dtype {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (letter, count) = match self.kind {
            Kind::Boolean => ('b', 1),
            Kind::Signed => ('i', self.size),
            Kind::Unsigned => ('u', self.size),
            Kind::Float => ('f', self.size),
            Kind::Unicode => ('U', self.size / 4),
            Kind::Bytes => ('S', self.size),
        };
        write!(f, "{}{letter}{count}", if self.is_big_endian { '>' } else { '<' })
    }
}

#[inline(always)]
fn decode_each<const SIZE: usize>(bytes: &[u8], stride: usize, into: &mut [f64], decode: impl Fn([u8; SIZE]) -> f64) {
    if stride == SIZE {
        into.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &bytes)| *number = decode(bytes));
    } else {
        let elements = bytes.chunks(stride).filter_map(|bytes| bytes.first_chunk());
        into.iter_mut().zip(elements).for_each(|(number, &bytes)| *number = decode(bytes));
    }
}

/// Rounds the 80-bit float that `longdouble` is on x86.
fn extended(bits: u128) -> f64 {
    const BIAS: i64 = 16383 - 1023;
    let (significand, exponent) = (bits as u64, (bits >> 64) as i64 & 0x7fff);
    let magnitude = match exponent - BIAS {
        ..=0 => 0.0,
        // The leading bit is stored, so it is clear only in a float of another machine's format.
        _ if significand >> 63 == 0 || (exponent == 0x7fff && significand << 1 != 0) => f64::NAN,
        0x7ff.. => f64::INFINITY,
        exponent => significand as f64 / (1u64 << 63) as f64 * f64::from_bits((exponent as u64) << 52),
    };
    if bits >> 79 & 1 == 1 { -magnitude } else { magnitude }
}
