//! The file names that the scene works out in all its frames, and what it does with each.

use super::data;
use super::sources::{Place, Sources};
use kinora_base::Digest;
use kinora_lang::recording::{FileUse, Purpose};
use kinora_lang::{Evaluator, FileRead, Frame};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Every use of a file's name in any frame, each once, in the order in which they first came.
#[derive(Default)]
pub struct Uses {
    pub all: Vec<Use>,
    seen: HashSet<(Place, Arc<str>, Option<bool>)>,
    /// The values read from each data file.
    pub data: HashMap<PathBuf, data::Values>,
    /// Whether POV-Ray reads each version of a data file as it stands.
    is_plain: HashMap<Digest, bool>,
    /// The places that open a data file, by its name, when it holds what POV-Ray cannot read.
    pub odd_data: Vec<(Arc<str>, Place)>,
}

/// One name that one expression has given.
pub struct Use {
    pub place: Place,
    pub name: Arc<str>,
    /// A data file's values are kept apart from this.
    pub purpose: Purpose,
    /// The file of that name, if any was read.
    pub found: Option<FileRead>,
    /// The file that holds what the film found there before it wrote anything, which may be a backup.
    pub starting_file: Option<PathBuf>,
}

impl Uses {
    /// Takes in the uses of one frame.
    pub fn add_frame(&mut self, frame: &Frame, sources: &mut Sources, evaluator: &Evaluator) {
        let mut by_name = HashMap::new();
        for file in frame.files_read.iter().rev() {
            by_name.insert((&*file.name, file.is_source), file);
        }
        for FileUse { extent, name, purpose } in &frame.recording.files {
            let (place, is_text) = (sources.place(extent), matches!(purpose, Purpose::Read | Purpose::Data(_)));
            let found = [is_text, !is_text].iter().find_map(|&is_source| by_name.get(&(&**name, is_source)).copied());
            let (mut kept, mut answer) = (None, None);
            match purpose {
                Purpose::Test(exists) => answer = Some(*exists),
                Purpose::Data(read) => {
                    self.data.entry(found.map(FileRead::source_path).unwrap_or_default()).or_default().add(read);
                    let is_plain = self.is_plain.entry(Digest::of_bytes(&read.bytes));
                    if !*is_plain.or_insert_with(|| data::is_plain(&read.bytes)) && !read.values.is_empty() {
                        self.odd_data.push((name.clone(), place));
                    }
                    kept = Some(Purpose::Data(Default::default()));
                }
                _ => {}
            }
            if self.seen.insert((place, name.clone(), answer)) {
                let purpose = kept.unwrap_or_else(|| purpose.clone());
                let starting_file = found.and_then(|file| evaluator.starting_file(file.path.as_ref()?));
                self.all.push(Use { place, name: name.clone(), purpose, found: found.cloned(), starting_file });
            }
        }
    }
}
