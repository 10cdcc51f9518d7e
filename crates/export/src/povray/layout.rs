//! The files of an exported folder: what each holds, what it is called, and the edits that lead the scene to it.
//!
//! A file keeps the name that the scene uses if POV-Ray would find it by that name on any system. Otherwise it goes
//! into `assets`, and each expression that gives the name is made to give the new one.

use super::images::{self, Target};
use super::sources::{Place, SourceId, Sources};
use super::uses::{Use, Uses};
use super::{ini, join, literals};
use crate::destination::Destination;
use kinora_base::Cancel;
use kinora_field::{Decoding, ImageFormat};
use kinora_film::{Error, Result};
use kinora_lang::FileRead;
use kinora_lang::recording::Purpose;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The folders and files that the export names itself.
const RESERVED: [&str; 8] =
    ["assets/", "baked/", "cels/", ini::NAME, ini::SHOT_PREFIX, join::NAME, join::FOLDERS[0], join::FOLDERS[1]];
/// The name under which the scene looks for a file that it must not find.
const ABSENT: &str = "assets/absent";
const NAME_MACROS: &str = "assets/names.inc";

/// What a file of the folder holds.
#[derive(Clone, PartialEq)]
enum Contents {
    Script(SourceId),
    /// The file is read only when it is written, since a film's footage may not fit in memory.
    Copy(Original),
    /// An image in another format, with the place that names it.
    Converted(Original, ImageFormat, Decoding, Target, Place),
    Text(String),
}

/// Where a file's bytes are.
#[derive(Clone, PartialEq)]
enum Original {
    Disk(PathBuf),
    BuiltIn(&'static [u8]),
}

impl Original {
    fn of(file: &FileRead) -> Self {
        file.path.clone().map_or_else(|| Self::BuiltIn(file.built_in().unwrap_or_default()), Self::Disk)
    }

    fn bytes(&self) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Disk(path) => std::fs::read(path).map(Cow::Owned).map_err(Error::reading(path)),
            Self::BuiltIn(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}

/// The plan of the folder.
#[derive(Default)]
pub struct Layout {
    files: BTreeMap<String, Contents>,
    /// The names in use, in small letters since some systems ignore case. Each has the name that its file was given,
    /// unless it has to stay free for a file of POV-Ray's own or one that the scene writes.
    taken: HashMap<String, Option<String>>,
    /// The names in the folder of the files that the scene knows by each [`folded`] name.
    placed: HashMap<String, Vec<String>>,
    /// The number of files that have been given new names.
    moved_count: usize,
    /// The names of the files that the scene writes.
    written: Vec<String>,
    /// The macros that turn the names that the scene works out into new ones.
    name_macros: Vec<String>,
    /// The directives that include what the job runs before the scene.
    pub preludes: Vec<String>,
    /// The user's files that have been taken.
    originals: BTreeSet<PathBuf>,
    /// The folders in which POV-Ray's own files were found. Those files stay there.
    pub libraries: BTreeSet<PathBuf>,
}

/// Whether POV-Ray would find a file of this name inside the folder, on any system.
pub fn is_portable(name: &str) -> bool {
    let is_plain_part = |part: &str| !part.is_empty() && !part.starts_with('.');
    name.len() < 200
        && name.chars().all(|letter| letter == ' ' || letter.is_ascii_graphic() && !"\\:\"".contains(letter))
        && name.trim_start_matches("./").split('/').all(is_plain_part)
}

/// The spelling that all names of one file share.
fn folded(name: &str) -> String {
    name.replace("\\\\", "/").replace('\\', "/").trim_start_matches("./").to_lowercase()
}

/// The folder of a file that comes with POV-Ray, if POV-Ray would find it there by the name that the scene uses.
fn library_of(file: &FileRead) -> Option<&Path> {
    let path = file.path.as_deref()?;
    let is_exact = [path.file_name(), path.file_stem()].contains(&Some(file.name.as_ref()));
    path.parent().filter(|folder| is_exact && folder.is_absolute() && folder.join("stdinc.inc").is_file())
}

impl Layout {
    /// Plans the folder, and edits the names in the scene's texts to match.
    pub fn new(scene_name: &str, sources: &mut Sources, uses: &Uses) -> Result<Self> {
        let mut layout = Self::default();
        layout.add_contents(scene_name, Contents::Script(0));
        for (name, id) in ["assets/before-1.inc", "assets/before-2.inc"].into_iter().zip(sources.preludes.clone()) {
            layout.add_contents(name, Contents::Script(id));
            layout.preludes.push(format!("#include \"{name}\""));
            layout.originals.extend(Some(sources.get(id).path.clone()).filter(|path| path.is_file()));
        }
        let written = layout.place_written(sources, uses)?;
        let written_name = |used: &Use| {
            let name = folded(&used.name);
            let with_extension =
                || Some(format!("{name}.{}", used.found.as_ref()?.path.as_ref()?.extension()?.display()));
            written.get(&name).or_else(|| written.get(&with_extension()?)).cloned()
        };

        // One word before a name gives the format of all images that it names, so either all are converted or none.
        let mut converted = BTreeMap::new();
        for used in uses.all.iter().filter(|used| written_name(used).is_none()) {
            if let (Purpose::Image { format, decoding, .. }, Some(file)) = (&used.purpose, &used.found)
                && library_of(file).is_none()
                && !converted.contains_key(&used.place)
                && let Some(target) = images::target(&Original::of(file).bytes()?, *format, *decoding)
            {
                converted.insert(used.place, target);
            }
        }

        // Includes are placed after other files, since one of POV-Ray's own is copied only if a name in it has had to
        // change. Tests for a file's existence come last.
        let is_include = |used: &Use| {
            matches!(used.purpose, Purpose::Read) && used.found.as_ref().is_some_and(|file| file.is_source)
        };
        let stage = |used: &Use| if matches!(used.purpose, Purpose::Test(_)) { 2 } else { u8::from(is_include(used)) };
        for current in 0..=2 {
            let mut sites = BTreeMap::<Place, (&Purpose, BTreeMap<&str, String>)>::new();
            for used in uses.all.iter().filter(|used| stage(used) == current) {
                let target = converted.get(&used.place).copied();
                let name = match written_name(used) {
                    Some(name) => name,
                    None => layout.place_read(used, target, sources, uses)?,
                };
                sites.entry(used.place).or_insert((&used.purpose, BTreeMap::new())).1.insert(&used.name, name);
            }
            for (place, (purpose, names)) in sites {
                layout.rename(&place, purpose, converted.get(&place).copied(), &names, sources)?;
            }
        }
        Ok(layout)
    }

    /// Names the files that the scene writes, and adds those that it starts from. Gives their names by [`folded`] ones.
    fn place_written(&mut self, sources: &mut Sources, uses: &Uses) -> Result<HashMap<String, String>> {
        let mut names = HashMap::new();
        for used in uses.all.iter().filter(|used| matches!(used.purpose, Purpose::Write | Purpose::Append)) {
            names.entry(folded(&used.name)).or_insert_with(|| {
                let name = self.free_name(&used.name);
                self.taken.insert(folded(&name), None);
                self.written.push(name.trim_start_matches("./").into());
                name
            });
        }
        if let Some((_, place)) = uses.odd_data.iter().find(|(name, _)| names.contains_key(&folded(name))) {
            let what = "this data file as it stands, and the scene writes it: write only values in ASCII, with commas \
                        between them, and no string of over 245 letters";
            return Err(sources.not_accepted(place, what));
        }
        let (mut emptied, mut made) = (HashSet::new(), HashSet::new());
        for used in &uses.all {
            let Some(name) = names.get(&folded(&used.name)).map(|name| name.trim_start_matches("./")) else { continue };
            match (&used.purpose, &used.starting_file) {
                (Purpose::Write, _) => _ = emptied.insert(name),
                (Purpose::Append, _) => _ = made.insert(name),
                _ if emptied.contains(name) => {}
                (Purpose::Test(true), _) if !made.contains(name) => {
                    self.files.entry(name.into()).or_insert(Contents::Text(String::new()));
                }
                (Purpose::Test(_), _) => {}
                (_, Some(path)) => {
                    self.originals.insert(path.clone());
                    self.files.insert(name.into(), Contents::Copy(Original::Disk(path.clone())));
                }
                _ => {}
            }
        }
        // POV-Ray writes these files anew, so they can get no edits.
        for used in uses.all.iter().filter(|used| matches!(used.purpose, Purpose::Read)) {
            let is_written = |file: &&FileRead| file.is_own_output || names.contains_key(&folded(&file.name));
            let Some(file) = used.found.as_ref().filter(is_written) else { continue };
            let id = sources.id(&file.source_path());
            if let Some(place) = &sources.get(id).needed_edit {
                return Err(sources.not_accepted(place, "this line, and the scene writes it: change what it writes"));
            }
        }
        Ok(names)
    }

    /// Adds the file that a use reads or tests for, and gives its name.
    fn place_read(&mut self, used: &Use, target: Option<Target>, sources: &mut Sources, uses: &Uses) -> Result<String> {
        let name = &*used.name;
        let file = match (&used.purpose, &used.found) {
            (Purpose::Test(false), _) if self.is_free(name) => return Ok(name.into()),
            (Purpose::Test(false), _) => return Ok(ABSENT.into()),
            (Purpose::Test(true), _)
                if is_portable(name) && self.taken.get(&folded(name)) == Some(&Some(name.into())) =>
            {
                return Ok(name.into());
            }
            // The scene never reads the file, which may be private, so an empty one stands for it.
            (Purpose::Test(true), _) | (_, None) => return Ok(self.place(name, Contents::Text(String::new()))),
            (_, Some(file)) => file,
        };
        // kinora's own file of key macros is empty, and the export may put the real macros in its place.
        let is_script = matches!(used.purpose, Purpose::Read) && file.is_source && file.built_in() != Some(b"");
        let script = is_script.then(|| sources.id(&file.source_path()));
        let is_edited = target.is_some() || script.is_some_and(|id| sources.get(id).needed_edit.is_some());
        if let Some(library) = library_of(file).filter(|_| !is_edited)
            && self.taken.get(&folded(name)).is_none_or(Option::is_none)
        {
            self.libraries.insert(library.into());
            self.taken.insert(folded(name), None);
            return Ok(name.into());
        }
        let original = Original::of(file);
        let contents = match (&used.purpose, script) {
            (_, Some(id)) => Contents::Script(id),
            (Purpose::Data(_), _) => {
                let values = uses.data.get(&file.source_path()).filter(|values| !values.is_empty());
                let Some(values) = values else { return Ok(self.place(name, Contents::Text(String::new()))) };
                let too_long = || sources.not_accepted(&used.place, "a string of over 245 bytes in this data file");
                Contents::Text(values.text().ok_or_else(too_long)?)
            }
            (&Purpose::Image { format, decoding, .. }, _) if let Some(target) = target => {
                self.originals.extend(file.path.clone());
                let contents = Contents::Converted(original, format, decoding, target, used.place);
                return Ok(self.place(&format!("{name}.{}", target.word()), contents));
            }
            (Purpose::Font { .. }, _) if !is_truetype(&original.bytes()?) => {
                return Err(sources.not_accepted(&used.place, "this font, which has no TrueType outlines"));
            }
            _ => Contents::Copy(original),
        };
        self.originals.extend(file.path.clone());
        Ok(self.place(name, contents))
    }

    /// Whether a file can have this name.
    fn is_free(&self, name: &str) -> bool {
        let key = folded(name);
        let is_folder = || {
            self.files.range(format!("{name}/")..).next().is_some_and(|(next, _)| next.starts_with(&format!("{name}/")))
        };
        is_portable(name)
            && !self.taken.contains_key(&key)
            && !RESERVED.iter().any(|reserved| key.starts_with(reserved) || format!("{key}/") == *reserved)
            && !key.match_indices('/').any(|(end, _)| self.taken.contains_key(&key[..end]))
            && !is_folder()
    }

    /// The name itself if it is free, and otherwise a new one in `assets`.
    fn free_name(&mut self, name: &str) -> String {
        if self.is_free(name) {
            return name.into();
        }
        let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let letters = last.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
        self.moved_count += 1;
        format!("assets/{}-{}", self.moved_count, &letters[letters.len().saturating_sub(100)..])
    }

    /// Adds a file that the scene knows as `name`, unless it is there already. Gives its name in the folder.
    fn place(&mut self, name: &str, contents: Contents) -> String {
        let mut earlier = self.placed.get(&folded(name)).into_iter().flatten();
        if let Some(earlier) = earlier.find(|name| self.files.get(name.trim_start_matches("./")) == Some(&contents)) {
            return earlier.clone();
        }
        let new = self.free_name(name);
        self.add_contents(new.trim_start_matches("./"), contents);
        self.placed.entry(folded(name)).or_default().push(new.clone());
        new
    }

    fn add_contents(&mut self, name: &str, contents: Contents) {
        self.taken.insert(folded(name), Some(name.into()));
        self.files.insert(name.into(), contents);
    }

    /// Adds a file of the export's own, whose name is reserved.
    pub fn add(&mut self, name: &str, text: String) {
        self.add_contents(name, Contents::Text(text));
    }

    /// Adds the macros for keys under their usual name, or another if the scene has a file of that one. Gives the name.
    pub fn add_key_macros(&mut self, usual: &str, text: String) -> String {
        let is_empty = |contents: &Contents| *contents == Contents::Copy(Original::BuiltIn(b""));
        let is_free = self.is_free(usual) || self.files.get(usual).is_some_and(is_empty);
        let name = if is_free { usual } else { "assets/keys.mcr" };
        self.add(name, text);
        name.into()
    }

    /// Makes the expression at `place` give each new name in place of the old, after the word that POV-Ray needs.
    fn rename(
        &mut self,
        place: &Place,
        purpose: &Purpose,
        target: Option<Target>,
        names: &BTreeMap<&str, String>,
        sources: &mut Sources,
    ) -> Result<()> {
        let script = &sources.get(place.source).script;
        let (before, is_numbered_font) = (script.place_before(place), script.first_word(place) == "internal");
        let is_simple = names.len() == 1 && (is_numbered_font || script.is_one_token(place));
        match *purpose {
            Purpose::Image { is_typed: true, .. } if let Some(target) = target => {
                if ImageFormat::from_name(script.first_word(&before)).is_none() {
                    let what = "this image, and the word for its format is too far away to be changed: save it as PNG";
                    return Err(sources.not_accepted(place, what));
                }
                sources.edit(place).replace(&before, target.word());
            }
            Purpose::Image { .. } if let Some(target) = target => {
                sources.edit(place).enclose_place(place, &format!(" {} ", target.word()), "")
            }
            // POV-Ray has the numbered fonts in itself.
            Purpose::Font { .. } if is_numbered_font && !is_simple => return Ok(()),
            Purpose::Font { is_typed: false } => sources.edit(place).enclose_place(place, " ttf ", ""),
            _ => {}
        }
        let changed: Vec<_> = names.iter().filter(|&(old, new)| old != new || is_numbered_font).collect();
        match changed[..] {
            [] => {}
            [(_, new)] if is_simple => sources.edit(place).replace(place, &format!("\"{new}\"")),
            _ => {
                let name = format!("Kinora_File_{}", self.name_macros.len() + 1);
                let case = |(old, new): (&&str, &String)| {
                    format!(
                        "  #if (strcmp(Kinora_Old, {}) = 0) #local Kinora_New = \"{new}\"; #end\n",
                        literals::string(old)
                    )
                };
                let cases: String = changed.into_iter().map(case).collect();
                self.name_macros.push(format!(
                    "#macro {name}(Kinora_Old)\n  #local Kinora_New = Kinora_Old;\n{cases}  Kinora_New\n#end\n"
                ));
                // The `concat` ends the macro before its result is used.
                sources.edit(place).enclose_place(place, &format!(" concat({name}("), "), \"\")");
            }
        }
        Ok(())
    }

    /// Adds the macros that change names, if there are any, and gives the directive that includes them.
    pub fn supply_name_macros(&mut self) -> Option<String> {
        let text = Some(self.name_macros.concat()).filter(|text| !text.is_empty())?;
        self.add(NAME_MACROS, text);
        Some(format!("#include \"{NAME_MACROS}\""))
    }

    /// The texts that are copied.
    pub fn scripts(&self) -> BTreeSet<SourceId> {
        self.files.values().filter_map(|file| if let Contents::Script(id) = file { Some(*id) } else { None }).collect()
    }

    /// Writes the files, and returns the paths of the user's files that they were made from.
    pub fn write(
        self,
        sources: &Sources,
        needs_unicode: bool,
        destination: &mut Destination,
        cancel: &Cancel,
    ) -> Result<BTreeSet<PathBuf>> {
        self.written.iter().for_each(|name| destination.clear(name));
        for (name, contents) in self.files {
            cancel.check()?;
            let bytes = match contents {
                Contents::Script(id) => sources.get(id).script.finish(needs_unicode).into_bytes().into(),
                Contents::Copy(original) => original.bytes()?,
                Contents::Converted(original, format, decoding, target, place) => {
                    let image = images::convert(&original.bytes()?, format, decoding, target);
                    image
                        .map_err(|why| {
                            sources.refusal(&place, format_args!("this image cannot be converted for POV-Ray: {why}"))
                        })?
                        .into()
                }
                Contents::Text(text) => text.into_bytes().into(),
            };
            destination.put(name, &bytes)?;
        }
        Ok(self.originals)
    }
}

/// Whether a font has TrueType's outlines, which are the only ones that POV-Ray reads.
fn is_truetype(font: &[u8]) -> bool {
    const HEADER_AND_TABLE_LIST: usize = 1024;
    font[..font.len().min(HEADER_AND_TABLE_LIST)].windows(4).any(|tag| tag == b"glyf")
}
