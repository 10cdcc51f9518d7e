//! The texts that the scene has run, and places in them.

use super::script::Script;
use kinora_film::{Error, Result};
use kinora_lang::recording::{Extension, Extent, Purpose};
use kinora_lang::{Evaluator, Frame, Setup};
use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The number of a text among the [`Sources`]. The scene's is 0.
pub type SourceId = usize;

/// Some tokens of a text, as in an [`Extent`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub source: SourceId,
    pub start: usize,
    pub end: usize,
}

/// The scene, its includes and the job's declarations. A file that is reached by several paths is one source.
#[derive(Default)]
pub struct Sources {
    ids: HashMap<PathBuf, SourceId>,
    all: Vec<Source>,
    /// The texts that the job runs before the scene: its declarations and its header.
    pub preludes: Vec<SourceId>,
}

/// One text.
pub struct Source {
    /// The path that messages show.
    pub path: PathBuf,
    pub script: Script,
    /// The first place whose edit POV-Ray cannot do without.
    pub needed_edit: Option<Place>,
}

impl Sources {
    /// Takes in the texts of the frame that has just been evaluated.
    pub fn add_frame(&mut self, scene: &Path, setup: &Setup, frame: &Frame, evaluator: &Evaluator) {
        if self.all.is_empty() {
            self.add(&setup.working_folder.join(scene), evaluator);
            let header = setup.header.as_ref().map(|header| header.to_string_lossy());
            let header = frame.files_read.iter().find(|file| Some(&*file.name) == header.as_deref());
            let declarations = (!setup.declarations.is_empty()).then(|| kinora_lang::DECLARATIONS.into());
            for path in declarations.into_iter().chain(header.map(|file| file.source_path())) {
                let id = self.add(&path, evaluator);
                self.preludes.push(id);
            }
        }
        let uses = frame.recording.files.iter();
        let is_data =
            |name: &str| uses.clone().any(|used| *used.name == *name && matches!(used.purpose, Purpose::Data(_)));
        for file in frame.files_read.iter().filter(|file| file.is_source) {
            if !self.ids.contains_key(&file.source_path()) && !is_data(&file.name) {
                self.add(&file.source_path(), evaluator);
            }
        }
    }

    fn add(&mut self, path: &Path, evaluator: &Evaluator) -> SourceId {
        let id = self.id_or_else(path, || evaluator.source_text(path).unwrap_or_default());
        self.ids.insert(path.into(), id);
        id
    }

    fn id_or_else(&mut self, path: &Path, text: impl FnOnce() -> String) -> SourceId {
        if let Some(&id) = self.ids.get(path) {
            return id;
        }
        *self.ids.entry(path.canonicalize().unwrap_or_else(|_| path.into())).or_insert_with(|| {
            self.all.push(Source { path: path.into(), script: Script::new(text()), needed_edit: None });
            self.all.len() - 1
        })
    }

    /// The source at a path that the evaluator gave.
    pub fn id(&mut self, path: &Path) -> SourceId {
        self.id_or_else(path, String::new)
    }

    /// The source at a path that the evaluator gave, if that file has been run.
    pub fn find(&self, path: &Path) -> Option<SourceId> {
        self.ids.get(path).copied()
    }

    /// The numbers of all sources.
    pub fn ids(&self) -> Range<SourceId> {
        0..self.all.len()
    }

    /// The place of an extent of a frame that has been added.
    pub fn place(&mut self, extent: &Extent) -> Place {
        Place { source: self.id(&extent.file), start: extent.start, end: extent.end }
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.all[id]
    }

    pub fn script(&mut self, id: SourceId) -> &mut Script {
        &mut self.all[id].script
    }

    pub fn scene(&mut self) -> &mut Script {
        self.script(0)
    }

    /// The script of a place at which POV-Ray needs an edit.
    pub fn edit(&mut self, place: &Place) -> &mut Script {
        let source = &mut self.all[place.source];
        source.needed_edit.get_or_insert(*place);
        &mut source.script
    }

    /// Makes the edit that says an extension in POV-Ray's words.
    pub fn translate(&mut self, place: &Place, extension: &Extension) -> Result<()> {
        match extension {
            Extension::BareColour => self.edit(place).mark_colour(place),
            Extension::Unbracketed => self.edit(place).enclose_place(place, "(", ")"),
            Extension::Superfluous => self.edit(place).replace(place, ""),
            Extension::ParameterT => self.edit(place).replace(place, "Kinora_Parameter_T"),
            Extension::Respelled(text) => self.edit(place).replace(place, text),
            // POV-Ray accepts many of these as they stand, so they are no reason to copy or refuse a file.
            Extension::BareObject => self.script(place.source).enclose_place(place, "object { ", " }"),
            Extension::BareMaterial => self.edit(place).enclose_place(place, "material { ", " }"),
            Extension::LooseComma => self.script(place.source).replace(place, ""),
            Extension::KeyedScale if self.edit(place).enclose_value(place, " Keyed_Scale((", "))").is_none() => {
                return Err(self.refusal(
                    place,
                    "a `scale` that is keyed to 0 cannot be exported with a directive in its value: put the value in \
                     parentheses",
                ));
            }
            Extension::FunctionEasing => _ = self.edit(place),
            Extension::KeyedScale
            | Extension::InterruptedTrack
            | Extension::UnicodeText
            | Extension::LegacyText
            | Extension::Other(_) => {}
        }
        Ok(())
    }

    /// A refusal that names the file and line of its cause.
    pub fn refusal(&self, place: &Place, why: impl Display) -> Error {
        let Source { path, script, .. } = &self.all[place.source];
        Error::Refused(format!("{}:{}: {why}", path.display(), script.line_of(place.start)))
    }

    /// The refusal of something that POV-Ray does not accept.
    pub fn not_accepted(&self, place: &Place, what: &str) -> Error {
        self.refusal(place, format_args!("POV-Ray 3.7 does not accept {what}"))
    }
}
