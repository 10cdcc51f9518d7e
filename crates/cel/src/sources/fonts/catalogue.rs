//! Lists of font faces, searched by name and by letter.
//!
//! Every search takes the least face in an order that depends on the faces alone. So a pack, which holds only the fonts
//! that were chosen, leads to the same choices.

use super::names::key;
use super::{FontStyle, has_colour};
use fontdb::{Database, FaceInfo, Source};
use skrifa::{FontRef, MetadataProvider};
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

/// The faces of some font files.
#[derive(Default)]
pub struct Catalogue {
    database: Database,
    entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub info: FaceInfo,
    /// The keys of its family's names, and of its own name.
    families: Vec<String>,
    name: String,
    repertoire: OnceLock<Repertoire>,
}

#[derive(Default)]
struct Repertoire {
    /// The first and last of each stretch of characters, in order.
    ranges: Vec<[u32; 2]>,
    has_colour: bool,
}

pub(super) static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
    use dejavu::{sans, sans_mono, serif};
    let files = [
        [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique()],
        [serif::regular(), serif::bold(), serif::italic(), serif::bold_italic()],
        [sans_mono::regular(), sans_mono::bold(), sans_mono::oblique(), sans_mono::bold_oblique()],
    ];
    Catalogue::new(|database| {
        for &file in files.as_flattened() {
            database.load_font_source(Source::Binary(Arc::new(file)));
        }
    })
});

impl Entry {
    pub fn style(&self) -> FontStyle {
        let FaceInfo { weight, style, stretch, .. } = self.info;
        FontStyle { weight: weight.0, is_italic: style != fontdb::Style::Normal, width: stretch.to_number() }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.info.source {
            Source::File(path) | Source::SharedFile(path, _) => Some(path),
            Source::Binary(_) => None,
        }
    }
}

impl Catalogue {
    fn new(load: impl FnOnce(&mut Database)) -> Self {
        let mut database = Database::new();
        load(&mut database);
        let entry = |info: &FaceInfo| Entry {
            families: info.families.iter().map(|(name, _)| key(name)).collect(),
            name: key(&info.post_script_name),
            info: info.clone(),
            repertoire: OnceLock::new(),
        };
        let mut entries: Vec<_> = database.faces().map(entry).collect();
        // Noto Sans covers nearly every script in one design, so it comes first among fallbacks.
        entries.sort_by_cached_key(|entry| {
            let path = entry.path().map(|path| (path.file_name().map(ToOwned::to_owned), path.to_owned()));
            (!entry.name.starts_with("notosans"), entry.name.clone(), path, entry.info.index)
        });
        Self { database, entries }
    }

    /// The system's and the user's fonts, as they were when the process first asked.
    pub fn of_system() -> Arc<Self> {
        static SYSTEM: LazyLock<Arc<Catalogue>> = LazyLock::new(|| Catalogue::new(Database::load_system_fonts).into());
        SYSTEM.clone()
    }

    /// The fonts in a folder.
    pub fn of_folder(folder: &Path) -> Arc<Self> {
        Self::new(|database| database.load_fonts_dir(folder)).into()
    }

    /// The names of its families and of the built-in ones, with repeats.
    pub fn families(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().chain(&BUILT_IN.entries).flat_map(|entry| &entry.info.families).map(|(name, _)| &**name)
    }

    /// The face of a family that is nearest to a style, or else of the faces that have this name themselves.
    pub(super) fn named(&self, key: &str, style: FontStyle) -> Option<&Entry> {
        const ENDINGS: [&str; 7] = ["", "regular", "bold", "italic", "oblique", "bolditalic", "boldoblique"];
        let nearest = |is_meant: &dyn Fn(&Entry) -> bool| {
            self.entries.iter().filter(|entry| is_meant(entry)).min_by_key(|entry| style.distance(entry.style()))
        };
        nearest(&|entry| entry.families.iter().any(|family| family == key))
            .or_else(|| nearest(&|entry| entry.name.strip_prefix(key).is_some_and(|rest| ENDINGS.contains(&rest))))
    }

    /// The face that is nearest to a style, of those that have all the letters and are in colour or not.
    pub(super) fn having(&self, letters: &[char], style: FontStyle, in_colour: bool) -> Option<&Entry> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| style.distance(entry.style()));
        entries.into_iter().find(|entry| {
            let read = || self.database.with_face_data(entry.info.id, Repertoire::read).flatten().unwrap_or_default();
            let repertoire = entry.repertoire.get_or_init(read);
            repertoire.has_colour == in_colour && letters.iter().all(|&letter| repertoire.has(letter.into()))
        })
    }
}

impl Repertoire {
    fn read(bytes: &[u8], index: u32) -> Option<Self> {
        let font = FontRef::from_index(bytes, index).ok()?;
        let mut ranges = Vec::<[u32; 2]>::new();
        for (code, _) in font.charmap().mappings() {
            match ranges.last_mut() {
                Some([_, last]) if last.checked_add(1) == Some(code) => *last = code,
                _ => ranges.push([code; 2]),
            }
        }
        // macOS has a font that shows a placeholder for every character.
        let is_placeholder = ranges.iter().any(|&[first, last]| last - first > 0x1_0000);
        let is_drawable = has_colour(&font) || font.outline_glyphs().format().is_some();
        (is_drawable && !is_placeholder).then(|| Self { ranges, has_colour: has_colour(&font) })
    }

    fn has(&self, code: u32) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range[1] < code)).is_some_and(|range| range[0] <= code)
    }
}
