//! The files of an exported folder, by their names in it.

use super::rewrite::Script;
use crate::disk::{OutputLock, folder_of};
use crate::engine::overwrites;
use crate::{Error, Result, refuse};
use kinora_base::Cancel;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Bundle {
    files: BTreeMap<String, Contents>,
    /// With links resolved.
    originals: HashSet<PathBuf>,
}

/// What a scene does with a file.
#[derive(Clone, Copy)]
pub enum Use {
    /// What it holds is none of the export's business, so an empty file stands for it.
    TestsFor,
    Reads,
    Includes,
}

enum Contents {
    /// With its original.
    Script(Box<Script>, PathBuf),
    /// It is read only when it is written, since a film's footage may not fit in memory.
    Copy(PathBuf),
    StandIn(PathBuf),
    Text(String),
}

impl Bundle {
    pub fn copy(&mut self, name: &str, path: &Path, used: Use) -> Result<()> {
        let original = fs::canonicalize(path).map_err(Error::reading(path))?;
        match self.files.get(name) {
            Some(Contents::Script(_, earlier) | Contents::Copy(earlier) | Contents::StandIn(earlier))
                if *earlier == original =>
            {
                return Ok(());
            }
            Some(_) => refuse!("the scene reads two files as {name}, which POV-Ray cannot tell apart: rename one"),
            None => self.originals.insert(original.clone()),
        };
        let contents = match used {
            Use::TestsFor => Contents::StandIn(original),
            Use::Reads => Contents::Copy(original),
            Use::Includes => Contents::Script(read_script(path)?, original),
        };
        self.files.insert(name.into(), contents);
        Ok(())
    }

    pub fn add(&mut self, name: &str, text: String) {
        self.files.insert(name.into(), Contents::Text(text));
    }

    /// Keeps a folder for files that the export makes.
    pub fn reserve(&self, folder: &str) -> Result<()> {
        if self.files.keys().any(|name| Path::new(name).starts_with(folder)) {
            refuse!("the scene reads from a folder named {folder}, which the export needs for itself: rename it");
        }
        Ok(())
    }

    /// Each with its original.
    pub fn scripts(&mut self) -> impl Iterator<Item = (&mut Script, &Path)> {
        self.files.values_mut().filter_map(Contents::script)
    }

    pub fn script(&mut self, name: &str) -> Option<&mut Script> {
        Some(self.files.get_mut(name)?.script()?.0)
    }

    /// Writes nothing if any file would take the place of an original. More can be put into the folder afterwards.
    pub fn write(self, folder: &Path, cancel: &Cancel) -> Result<Folder> {
        self.files.keys().try_for_each(|name| spare(&self.originals, &folder.join(name)))?;
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let output_lock = OutputLock::take(folder, &folder.join(super::ini::NAME), &[0])?;
        let mut folder = Folder { path: folder.into(), output_lock, originals: self.originals, files: 0 };
        for (name, contents) in self.files {
            cancel.check()?;
            let bytes = match contents {
                Contents::Script(script, _) => script.finish(),
                Contents::Copy(original) => fs::read(&original).map_err(Error::reading(&original))?,
                Contents::StandIn(_) => Vec::new(),
                Contents::Text(text) => text.into(),
            };
            folder.put(&name, &bytes)?;
        }
        Ok(folder)
    }
}

impl Contents {
    fn script(&mut self) -> Option<(&mut Script, &Path)> {
        if let Self::Script(script, original) = self { Some((script, original)) } else { None }
    }
}

/// POV-Ray reads neither UTF-16 nor a byte-order mark.
fn read_script(path: &Path) -> Result<Box<Script>> {
    let mut bytes = fs::read(path).map_err(Error::reading(path))?;
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        bytes = encoding_rs::UTF_8.decode(&bytes).0.into_owned().into();
    }
    Ok(Box::new(Script::new(bytes)))
}

fn spare(originals: &HashSet<PathBuf>, path: &Path) -> Result<()> {
    if fs::canonicalize(path).is_ok_and(|real| originals.contains(&real)) { Err(overwrites(path)) } else { Ok(()) }
}

/// An exported folder, while it is being written.
pub struct Folder {
    path: PathBuf,
    output_lock: OutputLock,
    originals: HashSet<PathBuf>,
    pub files: usize,
}

impl Folder {
    pub fn put(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.make_way(name)?;
        self.files += 1;
        self.output_lock.write(&path, bytes)
    }

    /// Creates the folders for a file, and returns its path.
    pub fn make_way(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        spare(&self.originals, &path)?;
        fs::create_dir_all(folder_of(&path)).map_err(Error::writing(&path))?;
        Ok(path)
    }
}
