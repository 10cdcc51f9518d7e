//! Choosing fonts by family, style and letter.

mod catalogue;
mod names;
mod shaping;
mod synthesis;

pub use catalogue::Catalogue;
pub(super) use shaping::{Run, marked_rtl};
pub(super) use synthesis::Synthesis;

use super::glyph::unreadable;
use super::{Host, SourceError};
use catalogue::{BUILT_IN, Entry};
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::Metrics;
use skrifa::{FontRef, MetadataProvider, Tag};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The contents of a TrueType or OpenType file.
pub type FontBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Which face of a family is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FontStyle {
    /// As in CSS: 400 is regular, and 700 bold.
    pub weight: u16,
    pub is_italic: bool,
    /// As in OpenType: from 1 for the most condensed, through 5, to 9.
    pub width: u16,
}

impl Default for FontStyle {
    fn default() -> Self {
        Self { weight: 400, is_italic: false, width: 5 }
    }
}

impl FontStyle {
    /// How ill a face suits, in the order of CSS's font matching.
    fn distance(self, face: Self) -> (u16, bool, u8, u16) {
        let weight_rank = match self.weight {
            400..=500 if face.weight > 500 => 2,
            400.. => u8::from(face.weight < self.weight),
            _ => u8::from(face.weight > self.weight),
        };
        (
            self.width.abs_diff(face.width),
            self.is_italic != face.is_italic,
            weight_rank,
            self.weight.abs_diff(face.weight),
        )
    }
}

/// One face of a font file.
pub(super) struct Face {
    pub bytes: FontBytes,
    pub index: u32,
    pub metrics: Metrics,
    /// What it looks like with no variation.
    pub style: FontStyle,
    pub has_colour: bool,
    is_built_in: bool,
    shaping: harfrust::Font,
}

/// A face's number among the [`Fonts`], and the style that is wanted of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Choice {
    pub face: usize,
    pub style: FontStyle,
}

/// The faces that one text or drawing has come to use.
pub(super) struct Fonts<'h> {
    pub host: &'h mut dyn Host,
    pub faces: Vec<Face>,
    /// The direction of lines. By default each takes that of its first letter.
    pub base_level: Option<unicode_bidi::Level>,
    /// The faces of catalogues, by file, name and place in the file. `None` if one cannot be read.
    loaded: HashMap<(Option<PathBuf>, String, u32), Option<usize>>,
    /// The faces that a drawing holds in itself, with the keys of their families.
    embedded: Vec<(String, Choice)>,
    lists: HashMap<(Vec<String>, FontStyle), Choice>,
    fallbacks: HashMap<(Vec<char>, FontStyle, bool), Option<usize>>,
}

fn has_colour(font: &FontRef) -> bool {
    [b"COLR", b"CBDT", b"sbix", b"SVG "].into_iter().any(|tag| font.table_data(Tag::new(tag)).is_some())
}

impl Face {
    pub fn tables(&self) -> Result<FontRef<'_>, SourceError> {
        FontRef::from_index((*self.bytes).as_ref(), self.index).map_err(unreadable)
    }

    /// The size of an em in the font's units.
    pub fn em(&self) -> f64 {
        self.metrics.units_per_em.max(1).into()
    }
}

impl<'h> Fonts<'h> {
    pub fn new(host: &'h mut dyn Host) -> Self {
        let (faces, loaded, embedded, lists, fallbacks) = Default::default();
        Self { host, faces, base_level: None, loaded, embedded, lists, fallbacks }
    }

    /// Adds a face, and gives its number.
    pub fn add(&mut self, bytes: FontBytes, index: u32) -> Result<usize, SourceError> {
        let tables = FontRef::from_index((*bytes).as_ref(), index).map_err(unreadable)?;
        let attributes = tables.attributes();
        let is_italic = attributes.style != skrifa::attribute::Style::Normal;
        self.faces.push(Face {
            metrics: tables.metrics(Size::unscaled(), LocationRef::default()),
            style: FontStyle { weight: attributes.weight.value() as u16, is_italic, ..FontStyle::default() },
            has_colour: has_colour(&tables),
            is_built_in: false,
            shaping: harfrust::Font::new(bytes.clone(), index).ok_or_else(|| unreadable("it cannot be shaped"))?,
            bytes: bytes.clone(),
            index,
        });
        Ok(self.faces.len() - 1)
    }

    /// Adds a face that a drawing holds in itself.
    pub fn embed(&mut self, family: &str, style: FontStyle, bytes: FontBytes) -> Result<(), SourceError> {
        let face = self.add(bytes, 0)?;
        self.embedded.push((names::key(family), Choice { face, style }));
        Ok(())
    }

    fn load(&mut self, entry: &Entry) -> Option<usize> {
        let key = (entry.path().map(Into::into), entry.info.post_script_name.clone(), entry.info.index);
        if let Some(&known) = self.loaded.get(&key) {
            return known;
        }
        let bytes = match &entry.info.source {
            fontdb::Source::Binary(bytes) => Some(bytes.clone()),
            _ => self.host.font_file(entry.path()?),
        };
        let face = bytes.and_then(|bytes| self.add(bytes, entry.info.index).ok());
        if let Some(face) = face {
            self.faces[face].is_built_in = entry.path().is_none();
        }
        self.loaded.insert(key, face);
        face
    }

    /// Built-in families come before installed ones, so that they are the same on every machine.
    fn by_key(&mut self, key: &str, style: FontStyle) -> Option<usize> {
        let embedded = self.embedded.iter().filter(|(family, _)| family == key);
        if let Some((_, nearest)) = embedded.min_by_key(|(_, face)| style.distance(face.style)) {
            return Some(nearest.face);
        } else if let Some(entry) = BUILT_IN.named(names::generic(key).unwrap_or(key), style) {
            return self.load(entry);
        }
        let installed = self.host.installed_fonts();
        self.load(installed.named(key, style)?)
    }

    /// Finds a family or a face by its name, or else a family with the same widths.
    pub fn named(&mut self, name: &str, style: FontStyle) -> Option<Choice> {
        let key = names::key(name);
        let readings: Vec<_> = names::readings(&key, style).collect();
        readings.into_iter().find_map(|(key, style)| {
            let mut keys = [key].into_iter().chain(names::metric_twins(key).iter().copied());
            Some(Choice { face: keys.find_map(|key| self.by_key(key, style))?, style })
        })
    }

    /// The first family of a list that can be found, or else a stand-in, with a warning.
    pub fn first_of(&mut self, families: &[String], style: FontStyle) -> Option<Choice> {
        if let Some(&known) = self.lists.get(&(families.to_vec(), style)) {
            return Some(known);
        }
        let choice = families.iter().find_map(|name| self.named(name, style)).or_else(|| {
            let wanted = families.first()?;
            self.host.warn(format!("the font `{wanted}` is not installed, so another stands in for it"));
            let key = names::key(wanted);
            let style = names::readings(&key, style).last()?.1;
            names::stand_ins(&key).into_iter().find_map(|name| self.named(name, style))
        })?;
        self.lists.insert((families.to_vec(), style), choice);
        Some(choice)
    }

    /// A face that has all these letters. An emoji gets one in colour if there is one, and anything else only at need.
    pub fn fallback(&mut self, letters: &[char], style: FontStyle, is_emoji: bool) -> Option<usize> {
        let key = (letters.to_vec(), style, is_emoji);
        if let Some(&known) = self.fallbacks.get(&key) {
            return known;
        }
        let face = [is_emoji, !is_emoji].into_iter().find_map(|in_colour| {
            if let Some(entry) = BUILT_IN.having(letters, style, in_colour) {
                return self.load(entry);
            }
            let installed = self.host.installed_fonts();
            self.load(installed.having(letters, style, in_colour)?)
        });
        self.fallbacks.insert(key, face);
        face
    }
}
