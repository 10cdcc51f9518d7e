//! The files that come with POV-Ray, and the folders in which they may be installed.

use std::path::{Path, PathBuf};

/// A file of POV-Ray's include folder.
#[derive(Clone, Debug)]
pub struct StandardFile {
    /// The name, in its own capitals.
    pub name: &'static str,
    /// The size in bytes.
    pub size: u64,
    /// The SHA-256 digests of its known copies, in small hexadecimal letters.
    pub digests: Vec<String>,
}

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("standard.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// Lists the files of POV-Ray 3.7's include folder.
pub fn standard_files() -> Vec<StandardFile> {
    let file = |(name, rest): (&'static str, &str)| {
        let mut fields = rest.split_whitespace();
        Some(StandardFile { name, size: fields.next()?.parse().ok()?, digests: fields.map(String::from).collect() })
    };
    rows().filter_map(file).collect()
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    rows().map(|(name, _)| -> &'a str { name })
}

/// Whether a file of this name, in any capitals, comes with POV-Ray.
pub fn is_povrays(name: &str) -> bool {
    names().any(|standard| standard.eq_ignore_ascii_case(name))
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Returns the folder, among the user's data, that `kinora includes install` fills.
pub fn user_include_folder() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let data = variable(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" });
    Some(data.or_else(|| Some(std::env::home_dir()?.join(in_home)))?.join("kinora").join("include"))
}

/// Returns where POV-Ray's installers have put its include files, and then the user's folder. That is listed even
/// before it exists, so that a running editor finds what is installed meanwhile.
pub fn default_folders() -> Vec<PathBuf> {
    let unix = ["/usr", "/usr/local", "/opt/homebrew", "/opt/local"].into_iter().flat_map(|prefix| {
        ["povray-3.7", "povray", "povray-3.8"]
            .map(|package| Path::new(prefix).join("share").join(package).join("include"))
    });
    let windows = [("USERPROFILE", "Documents/POV-Ray/v3.7/include"), ("WINDIR", "Fonts")];
    let windows = windows.into_iter().filter_map(|(name, rest)| Some(variable(name)?.join(rest)));
    unix.chain(windows).filter(|folder| folder.is_dir()).chain(user_include_folder()).collect()
}
