//! Files whose names are not quite the one that was asked for.

use crate::diagnostic::spelling;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The names in each folder that has been looked through, by their lower case.
#[derive(Default)]
pub struct Listings(RefCell<FxHashMap<PathBuf, FxHashMap<String, String>>>);

impl Listings {
    pub fn forget(&mut self) {
        self.0.get_mut().clear();
    }

    pub fn in_any_case(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        Path::new(name).components().try_fold(folder.to_owned(), |path, component| match component {
            Component::Normal(wanted) if !path.join(wanted).exists() => {
                // The first in order wins.
                let list = || names_in(&path).into_iter().rev().map(|name| (name.to_lowercase(), name)).collect();
                let mut listings = self.0.borrow_mut();
                Some(
                    path.join(listings.entry(path.clone()).or_insert_with(list).get(&wanted.to_str()?.to_lowercase())?),
                )
            }
            _ => Some(path.join(component)),
        })
    }
}

/// Suggests a neighbour of a missing file, whose name is nearly the same with or without its extension.
pub fn similar_file(missing: &Path) -> Option<String> {
    let (name, names) = (missing.file_name()?.to_str().filter(|_| !missing.exists())?, names_in(missing.parent()?));
    let spellings = [name.to_owned(), format!("{name}.pov"), format!("{name}.inc")];
    let nearest = |name: &String| spelling::nearest(name, names.iter().map(String::as_str));
    let exact = spellings.iter().find(|name| names.contains(name)).map(String::as_str);
    exact.or_else(|| spellings.iter().find_map(nearest)).map(spelling::suggestion)
}

/// Lists the names in a folder, sorted.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
