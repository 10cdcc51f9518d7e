//! The files that are open, those on disk that they include, and what the checks have found.

use super::checker::Report;
use super::file::{File, is_scene};
use super::project::Project;
use kinora_lang::{FileVersion, SearchPath, Setup, open_regular, resolved};
use kinora_syntax::Encoding;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A larger include file is a mesh or the like, whose tree would take seconds and gigabytes. The checker still reads it.
const MAX_READ_BYTES: u64 = 64 << 20;

/// The files of an editor. Its maps go by paths with links and `..` resolved, so that a file has one entry.
pub struct Workspace {
    setup: Setup,
    /// The folders that the user has opened.
    pub(super) roots: Vec<PathBuf>,
    pub(super) open: BTreeMap<PathBuf, Arc<File>>,
    /// The files that have been read from disk or from the program itself.
    pub(super) read: FxHashMap<PathBuf, (Option<FileVersion>, Arc<File>)>,
    /// For an open include file that no open scene includes, the scene on disk that does.
    owners: FxHashMap<PathBuf, Option<PathBuf>>,
    /// The last report of each scene, by the path of its [`File`].
    pub(super) reports: BTreeMap<PathBuf, Arc<Report>>,
}

impl Workspace {
    /// Starts with no file open. Scenes are evaluated with `setup`, but never write.
    pub fn new(setup: Setup) -> Self {
        let library_paths = setup.library_paths.iter().flat_map(std::path::absolute).collect();
        let setup = Setup { library_paths, dry_run: true, reuse: false, record: false, ..setup };
        let (roots, open, read, owners, reports) = Default::default();
        Self { setup, roots, open, read, owners, reports }
    }

    /// Lists the folders that the user has opened.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// Sets the folders that the user has opened. Include files and the scenes that share them are looked for there.
    pub fn set_roots(&mut self, roots: Vec<PathBuf>) {
        self.roots = roots;
        self.notice_disk();
    }

    /// Takes a file's text in place of what is on disk, until the next call or [`Self::close`].
    pub fn open(&mut self, path: &Path, text: String) -> Arc<File> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let (key, is_library) = (resolved(&path), self.is_library(&path));
        let known = self.open.get(&key).filter(|known| known.tree.text() == text).cloned();
        let file = known.unwrap_or_else(|| Arc::new(File::new(path, text, is_library).opened()));
        self.open.insert(key, file.clone());
        file
    }

    /// Goes back to what is on disk.
    pub fn close(&mut self, path: &Path) {
        self.open.remove(&resolved(path));
        self.read.retain(|_, (_, file)| Arc::strong_count(file) > 1);
        self.notice_disk();
    }

    /// Takes note that files on disk may have changed.
    pub fn notice_disk(&mut self) {
        self.owners.clear();
    }

    /// Returns an open file.
    pub fn file(&self, path: &Path) -> Option<&Arc<File>> {
        self.open.get(&resolved(path))
    }

    /// Returns the project in which an open file is best understood. That of an include file is an open scene which
    /// includes it, or else such a scene nearby on disk, or else the file by itself.
    pub fn project(&mut self, path: &Path) -> Option<Project> {
        let file = self.file(path)?.clone();
        if is_scene(&file.path) {
            return Some(self.project_of(file));
        }
        let owner = self.open_scenes().into_iter().find_map(|scene| self.project_of(scene).turned_to(&file));
        Some(owner.unwrap_or_else(|| self.project_from_disk(file)))
    }

    /// Lists the projects of all open files, each once, and drops the reports of other scenes.
    pub fn open_projects(&mut self) -> Vec<Project> {
        let mut projects = Vec::from_iter(self.open_scenes().into_iter().map(|scene| self.project_of(scene)));
        for file in Vec::from_iter(self.open.values().cloned()) {
            if projects.iter().all(|project| project.index_of(&file).is_none()) {
                projects.push(self.project_from_disk(file));
            }
        }
        self.reports.retain(|scene, _| projects.iter().any(|project| project.scene().path == *scene));
        projects
    }

    pub(super) fn open_scenes(&self) -> Vec<Arc<File>> {
        self.open.values().filter(|file| is_scene(&file.path)).cloned().collect()
    }

    fn project_from_disk(&mut self, file: Arc<File>) -> Project {
        if !file.is_library && !self.owners.contains_key(&file.path) {
            let owner = self.search_scenes(&file, 1, |project| project.index_of(&file).is_some()).pop();
            self.owners.insert(file.path.clone(), owner.map(|project| project.scene().path.clone()));
        }
        let owner = self.owners.get(&file.path).cloned().flatten().and_then(|scene| self.load(&scene, None));
        owner.and_then(|scene| self.project_of(scene).turned_to(&file)).unwrap_or_else(|| self.project_of(file))
    }

    /// Returns the project of a given scene, turned to an open file. That is added if the scene does not include it.
    pub fn project_within(&mut self, scene: &Path, path: &Path) -> Option<Project> {
        let (mut project, file) = (self.project_of(self.file(scene)?.clone()), self.file(path)?);
        project.current = add(&mut project, file.path.clone(), file.clone());
        Some(project)
    }

    /// Follows a scene's includes: those that it names, and those that its last check has read.
    pub(super) fn project_of(&mut self, scene: Arc<File>) -> Project {
        let mut setup =
            Setup { working_folder: scene.path.parent().unwrap_or(&scene.path).into(), ..self.setup.clone() };
        setup.library_paths.extend(self.roots.iter().filter(|root| scene.path.starts_with(root)).cloned());
        // The search has to find open files that were never saved. Their text is filled in for a check.
        setup.unsaved.extend(self.open.values().map(|file| (file.path.clone(), Arc::default())));
        let (mut search, report) = (SearchPath::new(&scene.path, &setup), self.reports.get(&scene.path).cloned());
        let mut computed = Vec::from_iter(report.iter().flat_map(|report| report.sources.iter().rev().cloned()));
        let mut project = Project {
            paths: FxHashMap::from_iter([(scene.path.clone(), 0)]),
            files: vec![scene],
            current: 0,
            included: FxHashMap::default(),
            unread: None,
            folders: search.folders().into(),
            setup: Setup { unsaved: self.setup.unsaved.clone(), ..setup },
            report,
        };
        let mut next = 0;
        loop {
            if let Some(file) = project.files.get(next).cloned() {
                for name in file.includes().iter().filter_map(|&token| file.tree.string(token)) {
                    if !project.included.contains_key(name) {
                        let index = search.include(name).and_then(|(path, bytes)| self.link(&mut project, path, bytes));
                        project.included.insert(name.into(), index);
                    }
                }
                next += 1;
            } else if let Some(path) = computed.pop() {
                self.link(&mut project, path, None);
            } else {
                return project;
            }
        }
    }

    fn link(&mut self, project: &mut Project, path: PathBuf, built_in: Option<&[u8]>) -> Option<usize> {
        if let Some(&index) = project.paths.get(&path) {
            return Some(index);
        }
        let Some(file) = self.load(&path, built_in) else {
            if path.is_file() {
                project.unread = Some(path);
            }
            return None;
        };
        Some(add(project, path, file))
    }

    /// Returns a file as the editor holds it, or else as it is now on disk.
    pub(super) fn load(&mut self, path: &Path, built_in: Option<&[u8]>) -> Option<Arc<File>> {
        let key = if built_in.is_some() { path.into() } else { resolved(path) };
        if let Some(file) = self.open.get(&key) {
            return Some(file.clone());
        }
        let version = FileVersion::of(&key);
        if let Some((_, file)) = self.read.get(&key).filter(|(known, _)| *known == version) {
            return Some(file.clone());
        }
        let in_memory = built_in.or_else(|| self.setup.unsaved.get(path).map(|bytes| &**bytes));
        let (mut text, _) = Encoding::decode(&in_memory.map(Vec::from).or_else(|| read(&key))?);
        // Editors leave the byte-order mark out when they count.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let file = Arc::new(File::new(key.clone(), text, built_in.is_some() || self.is_library(path)));
        self.read.insert(key, (version, file.clone()));
        Some(file)
    }

    fn is_library(&self, path: &Path) -> bool {
        self.setup.standard_folders.iter().any(|folder| path.starts_with(folder))
    }
}

/// Returns the index of a file that a path leads to, adding the file if it is new.
fn add(project: &mut Project, path: PathBuf, file: Arc<File>) -> usize {
    let index = project.index_of(&file).unwrap_or_else(|| {
        project.paths.insert(file.path.clone(), project.files.len());
        project.files.push(file);
        project.files.len() - 1
    });
    project.paths.insert(path, index);
    index
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (open_regular(path).ok()?, Vec::new());
    // The kernel's own files claim to be empty, and some never end.
    let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size <= MAX_READ_BYTES)?;
    file.take(size).read_to_end(&mut bytes).ok().map(|_| bytes)
}
