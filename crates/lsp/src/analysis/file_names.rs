//! The names of the files that a string may lead to.

use super::Class;
use super::project::Project;
use std::path::Path;

/// A folder of rendered frames may hold far more.
const MAX_ENTRIES: usize = 10_000;

impl Project {
    /// Lists the folders, and the files with one of these extensions, that lie in a `folder` of the search path. Each
    /// comes with whether it is one of POV-Ray's or kinora's own.
    pub(super) fn file_names(&self, folder: &str, extensions: &[&str]) -> Vec<(String, Class, bool)> {
        let is_wanted = |name: &str| {
            let own = Path::new(name).extension().unwrap_or_default();
            let is_own = |wanted: &&str| own.eq_ignore_ascii_case(wanted) || (*wanted == "jpg" && own == "jpeg");
            extensions.is_empty() || extensions.iter().any(is_own)
        };
        let mut names = Vec::new();
        for start in &self.folders {
            let is_library = self.setup.standard_folders.contains(start);
            let entries = start.join(folder.replace('\\', "/")).read_dir();
            for entry in entries.into_iter().flatten().flatten().take(MAX_ENTRIES) {
                let Ok(name) = entry.file_name().into_string() else { continue };
                if name.starts_with('.') || name.contains('"') || entry.path() == self.file().path {
                    continue;
                }
                if is_wanted(&name) && entry.path().is_file() {
                    names.push((name, Class::File, is_library));
                } else if entry
                    .file_type()
                    .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()))
                {
                    names.push((name + "/", Class::Folder, is_library));
                }
            }
        }
        if folder.is_empty() && !extensions.is_empty() {
            let built_in = kinora_lang::embedded_includes().filter(|name| is_wanted(name));
            names.extend(built_in.map(|name| (name.into(), Class::File, true)));
        }
        names
    }
}
