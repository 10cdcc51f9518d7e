//! The files that a scene writes, and the rules on where it may.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Outputs {
    working: PathBuf,
    scene: PathBuf,
    writable: Vec<PathBuf>,
    /// In a dry run, the contents by real path.
    memory: Option<FxHashMap<PathBuf, Vec<u8>>>,
    open: FxHashMap<u32, Output>,
    opened: u32,
    /// In this frame.
    pub paths: BTreeSet<PathBuf>,
    pub bytes: u64,
}

enum Output {
    Disk(BufWriter<File>),
    Memory(PathBuf),
}

impl Outputs {
    pub fn new(working: &Path, scene: PathBuf, writable: Vec<PathBuf>, dry_run: bool) -> Self {
        let (memory, open) = (dry_run.then(FxHashMap::default), FxHashMap::default());
        Self { working: working.to_owned(), scene, writable, memory, open, opened: 0, paths: BTreeSet::new(), bytes: 0 }
    }

    pub fn start_frame(&mut self) {
        self.open.clear();
        self.paths.clear();
        (self.opened, self.bytes) = (0, 0);
    }

    pub fn in_memory(&self, path: &Path) -> Option<&[u8]> {
        let memory = self.memory.as_ref().filter(|memory| !memory.is_empty())?;
        memory.get(&real_path(path).ok()?).map(Vec::as_slice)
    }

    /// Gives the file's number.
    pub fn open(&mut self, name: &str, append: bool) -> io::Result<u32> {
        let path = self.working.join(name);
        let real = self.permitted(&path)?;
        let output = match &mut self.memory {
            Some(memory) if append => {
                memory.entry(real.clone()).or_insert_with(|| fs::read(&real).unwrap_or_default());
                Output::Memory(real)
            }
            Some(memory) => {
                memory.insert(real.clone(), Vec::new());
                Output::Memory(real)
            }
            None => Output::Disk(BufWriter::new(
                File::options().create(true).write(true).append(append).truncate(!append).open(real)?,
            )),
        };
        self.paths.insert(path);
        self.opened += 1;
        self.open.insert(self.opened, output);
        Ok(self.opened)
    }

    pub fn write(&mut self, number: u32, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len() as u64;
        match (self.open.get_mut(&number), &mut self.memory) {
            (Some(Output::Disk(file)), _) => file.write_all(bytes),
            (Some(Output::Memory(path)), Some(memory)) => memory.entry(path.clone()).or_default().write_all(bytes),
            _ => Err(io::Error::other("it has been closed")),
        }
    }

    pub fn close(&mut self, number: u32) -> io::Result<()> {
        self.open.remove(&number).map_or(Ok(()), |mut output| output.flush())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.open.values_mut().try_for_each(Output::flush)
    }

    /// The real path, if the scene may write there.
    fn permitted(&self, path: &Path) -> io::Result<PathBuf> {
        let real = real_path(path)?;
        let roots = self.writable.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok());
        let below: Vec<&Path> = roots.filter_map(|root| real.strip_prefix(root).ok()).collect();
        let is_hidden = |path: &&Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let refusal = if below.is_empty() {
            "a scene may write only inside its own folder, the working folder and the output folder"
        } else if below.iter().all(is_hidden) {
            "a scene may not write hidden files"
        } else if fs::symlink_metadata(&real).is_ok_and(|metadata| !metadata.is_file()) {
            "it is not a regular file"
        } else if self.scene.canonicalize().is_ok_and(|scene| scene == real) {
            "it is the scene file itself"
        } else {
            return Ok(real);
        };
        Err(io::Error::other(refusal))
    }
}

impl Output {
    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Disk(file) => file.flush(),
            Self::Memory(_) => Ok(()),
        }
    }
}

/// With links and `..` resolved. The file itself need not exist.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = Path::new(".").join(path);
    path.canonicalize().or_else(|error| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
        _ => Err(error),
    })
}
