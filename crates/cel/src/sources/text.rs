//! Lines of text, shaped for their script. Each glyph is a part.

use super::fonts::{Choice, Face, FontStyle, Fonts, Run, Synthesis};
use super::{FontBytes, Host, SourceError, Standalone, glyph, svg};
use crate::{Drawing, FIELD, FillRule, Outline, Part, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::{Content, Gamma};
use kurbo::Affine;
use skrifa::{GlyphId, MetadataProvider};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where the letters of a text come from, as far as it has them.
#[derive(Clone)]
pub enum Typeface {
    /// A built-in or installed family, or one face of it, by its name.
    Family(Arc<str>),
    /// The first face of a file.
    File(FontBytes),
}

/// A typeface in a style.
#[derive(Clone)]
pub struct Font {
    /// DejaVu Sans by default.
    pub typeface: Typeface,
    /// As in CSS: 400 is regular, and 700 bold. By default a file keeps its own.
    pub weight: Option<u16>,
    /// Whether the letters slant.
    pub is_italic: bool,
}

impl Default for Font {
    fn default() -> Self {
        Self { typeface: Typeface::Family("DejaVu Sans".into()), weight: None, is_italic: false }
    }
}

/// The size and place of text.
#[derive(Clone, Copy, Debug, Content)]
pub struct Lettering {
    /// The size of an em.
    pub size: f64,
    /// The block of lines is centred on this height.
    pub at: DVec2,
    /// The share of each line's width that lies to the left of `at`.
    pub align: f64,
    /// The distance from line to line, in ems.
    pub leading: f64,
}

impl Default for Lettering {
    fn default() -> Self {
        Self { size: 120.0, at: DVec2::splat(FIELD / 2.0), align: 0.5, leading: 1.25 }
    }
}

/// Text that has been set. A glyph's outlines are kept once, however often it comes.
#[derive(Clone, Debug, Default, Content)]
pub struct Text {
    /// The glyphs in the units of the chosen font, each with a box around it.
    shapes: Vec<(Part, Rect)>,
    /// The number of a shape, and its origin in those units.
    glyphs: Vec<(usize, DVec2)>,
    em: f64,
    lettering: Lettering,
    pub(crate) rest: Rect,
}

impl Text {
    /// The text with a part for each glyph.
    pub fn drawing(&self) -> Drawing {
        self.drawing_of(|_| true)
    }

    /// Draws the glyphs whose boxes are wanted. The first is always there, since a style looks at what parts there are.
    pub(crate) fn drawing_of(&self, is_wanted: impl Fn(Rect) -> bool) -> Drawing {
        let wanted = self.glyphs.iter().enumerate().filter(|&(number, &(shape, origin))| {
            let hull = self.shapes[shape].1;
            number == 0 || is_wanted(Rect::around([hull.min, hull.max].map(|corner| self.place(origin + corner))))
        });
        Drawing { parts: wanted.map(|(_, &glyph)| self.part(glyph)).collect(), rest: self.rest }
    }

    /// The number of points in all glyphs.
    pub fn point_count(&self) -> usize {
        let outlines = self.glyphs.iter().flat_map(|&(shape, _)| &self.shapes[shape].0.outlines);
        outlines.map(|outline| outline.points.len()).sum()
    }

    fn place(&self, at: DVec2) -> DVec2 {
        self.lettering.at + at * self.lettering.size / self.em
    }

    fn part(&self, (shape, origin): (usize, DVec2)) -> Part {
        let mut part = self.shapes[shape].0.clone();
        part.outlines.iter_mut().for_each(|outline| outline.move_points(|at| self.place(origin + at)));
        if let Some(paint) = &mut part.fill {
            let scale = DVec2::splat(self.lettering.size / self.em);
            paint.transform(&(DAffine2::from_translation(self.place(origin)) * DAffine2::from_scale(scale)));
        }
        part
    }
}

/// Sets text in the font of a TrueType or OpenType file, with only the built-in fonts to fall back on.
pub fn text(
    font: impl AsRef<[u8]> + Send + Sync + 'static,
    string: &str,
    lettering: &Lettering,
) -> Result<Text, SourceError> {
    let font = Font { typeface: Typeface::File(Arc::new(font)), ..Font::default() };
    text_in(&mut Standalone::default(), &font, string, lettering, Gamma::Srgb)
}

/// Sets text with the fonts of a host. Glyphs in colour become images in the `working` space.
pub fn text_in(
    host: &mut dyn Host,
    font: &Font,
    string: &str,
    lettering: &Lettering,
    working: Gamma,
) -> Result<Text, SourceError> {
    glyph::check_length(string)?;
    let mut fonts = Fonts::new(host);
    let (choice, string) = (choose(&mut fonts, font)?, string.replace('\t', " "));
    let face = &fonts.faces[choice.face];
    let em = face.em();
    let capitals = face.metrics.cap_height.filter(|&height| height > 0.0).map_or(0.72 * em, f64::from);
    let mut baseline = ((string.lines().count() as f64 - 1.0) * lettering.leading * em - capitals) / 2.0;
    let text = Text { em, lettering: *lettering, ..Text::default() };
    let mut setter = Setter { text, style: choice.style, working, numbers: BTreeMap::new() };
    for line in string.lines() {
        let (mut pen, first) = (0.0, setter.text.glyphs.len());
        for run in fonts.shape(line, choice)? {
            setter.add(&run, &fonts.faces[run.face], &mut pen)?;
        }
        let start = DVec2::new(-pen * lettering.align, baseline);
        setter.text.glyphs[first..].iter_mut().for_each(|(_, origin)| *origin += start);
        baseline -= lettering.leading * em;
    }
    // Every digit takes the room of any, so that the box at rest stays put while a number counts.
    let (text, mut rest, mut room) = (&setter.text, Rect::default(), None);
    for &(shape, origin) in &text.glyphs {
        rest = rest.union(text.part((shape, origin)).bounds());
        if text.shapes[shape].0.glyph.is_some_and(|letter| letter.is_ascii_digit()) {
            let room = *room.get_or_insert_with(|| setter.room_for_digit(&fonts.faces[choice.face]));
            if !room.is_empty() {
                rest = rest.union(Rect::around([room.min, room.max].map(|corner| text.place(origin + corner))));
            }
        }
    }
    Ok(Text { rest, ..setter.text })
}

fn choose(fonts: &mut Fonts, font: &Font) -> Result<Choice, SourceError> {
    let styled = |usual: FontStyle| FontStyle {
        weight: font.weight.unwrap_or(usual.weight),
        is_italic: font.is_italic || usual.is_italic,
        ..usual
    };
    match &font.typeface {
        Typeface::Family(name) => {
            fonts.named(name, styled(FontStyle::default())).ok_or_else(|| SourceError::UnknownFamily(name.to_string()))
        }
        Typeface::File(bytes) => {
            let face = fonts.add(bytes.clone(), 0)?;
            Ok(Choice { face, style: styled(fonts.faces[face].style) })
        }
    }
}

/// Text that is being set.
struct Setter {
    text: Text,
    style: FontStyle,
    working: Gamma,
    /// The number of each shape, by its face and glyph. A glyph in colour also goes by all of its cluster.
    numbers: BTreeMap<(usize, u32, String), usize>,
}

impl Setter {
    fn add(&mut self, run: &Run, face: &Face, pen: &mut f64) -> Result<(), SourceError> {
        let scale = self.text.em / face.em();
        let mut starts: Vec<_> = run.glyphs.iter().map(|glyph| glyph.cluster).chain([run.text.len()]).collect();
        starts.sort_unstable();
        for cluster in run.glyphs.chunk_by(|one, next| one.cluster == next.cluster) {
            let end = starts.get(starts.partition_point(|&start| start <= cluster[0].cluster));
            let letters = end.and_then(|&end| run.text.get(cluster[0].cluster..end)).unwrap_or_default();
            let letter = letters.chars().next().unwrap_or('?');
            if cluster.iter().any(|glyph| glyph.id == 0) {
                return Err(SourceError::MissingLetter(letter));
            }
            let is_picture = face.has_colour && cluster.iter().any(|glyph| glyph::is_in_colour(face, glyph.id));
            for (place, glyph) in cluster.iter().enumerate() {
                let origin = DVec2::X * *pen + if is_picture { DVec2::ZERO } else { glyph.offset * scale };
                *pen += glyph.advance * scale;
                if is_picture && place > 0 {
                    continue;
                }
                let key = (run.face, glyph.id, if is_picture { letters.into() } else { String::new() });
                if !self.numbers.contains_key(&key) {
                    let part = match is_picture {
                        true => svg::colour_glyph(face, letters, self.text.em, self.text.lettering.size, self.working)?,
                        false => self.outlined(face, GlyphId::new(glyph.id), letter)?,
                    };
                    let hull = Outline::hull_of(&part.outlines);
                    self.numbers.insert(key.clone(), self.text.shapes.len());
                    self.text.shapes.push((part, hull));
                }
                let shape = self.numbers[&key];
                if !self.text.shapes[shape].0.outlines.is_empty() {
                    self.text.glyphs.push((shape, origin));
                }
            }
        }
        Ok(())
    }

    /// The box around all ten digits, each at the origin.
    fn room_for_digit(&self, face: &Face) -> Rect {
        let part = |digit| self.outlined(face, face.tables().ok()?.charmap().map(digit)?, digit).ok();
        ('0'..='9').filter_map(part).map(|part| part.bounds()).fold(Rect::default(), Rect::union)
    }

    fn outlined(&self, face: &Face, glyph: GlyphId, letter: char) -> Result<Part, SourceError> {
        let (tables, variations) = (face.tables()?, face.variations(self.style));
        let path = match face.has_colour && tables.outline_glyphs().get(glyph).is_none() {
            // A font of bitmaps has nothing at all for a space.
            true => kurbo::BezPath::new(),
            false => glyph::path(&tables, glyph, (&tables.axes().location(variations.iter().copied())).into())?,
        };
        let mut path = Synthesis::new(face, self.style).apply(path, face);
        path.apply_affine(Affine::scale(self.text.em / face.em()));
        // A composed letter, a ligature or a joined form goes by its own character, if it has one.
        let map = tables.charmap();
        let own = || map.mappings().find(|entry| entry.1 == glyph).and_then(|entry| char::from_u32(entry.0));
        let letter = if map.map(letter) == Some(glyph) { letter } else { own().unwrap_or(letter) };
        Ok(Part { rule: FillRule::NonZero, glyph: Some(letter), ..Part::plain(Outline::from_path(path)) })
    }
}
