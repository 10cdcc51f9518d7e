//! A lock on some frames of one output, and the atomic writing of their files.

use super::lock;
use crate::{Error, Result, refuse};
use kinora_base::Digest;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A locked file whose name says which frames a job is writing. Jobs on other frames of the same output run side by
/// side. The system frees the lock of a killed job, and the next job on those frames removes what it left.
pub struct OutputLock {
    lock: PathBuf,
    scratch: PathBuf,
    /// The start of the names of files that outlive a job.
    lasting: PathBuf,
    _held: File,
}

impl OutputLock {
    /// Locks these frames of an output. `folder` holds the lock and half-written files.
    pub fn take(folder: &Path, output: &Path, frames: &[u32]) -> Result<Self> {
        let name = Digest::of_bytes(output.file_name().unwrap_or_default().as_encoded_bytes());
        let prefix = format!(".kinora-{:016x}-", name.0[0]);
        let (first, last) = (frames.first().unwrap_or(&0), frames.last().unwrap_or(&0));
        let own = format!("{prefix}{first}-{last}-{}", frames.get(1).map_or(1, |second| second - first));
        let lock = folder.join(format!("{own}.lock"));
        let held = lock::open(&lock).map_err(Error::writing(output))?;
        let busy = || refuse!("another job is writing {}", output.display());
        if !lock::take(&held) {
            return busy();
        }
        let lasting = folder.join(prefix.trim_end_matches('-'));
        let output_lock =
            Self { lock, lasting, scratch: folder.join(format!("{own}.{}.part", std::process::id())), _held: held };

        let mut leftovers = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let Some((run, ending)) = name.to_str().and_then(|name| name.strip_prefix(&prefix)?.split_once('.')) else {
                continue;
            };
            if entry.path() == output_lock.lock || !overlaps(run, frames) {
                continue;
            }
            if ending == "lock" && lock::is_held(&entry.path()) {
                return busy();
            }
            leftovers.push(entry.path());
        }
        leftovers.iter().for_each(|path| drop(fs::remove_file(path)));
        Ok(output_lock)
    }

    /// Where to build a file for [`Self::publish`].
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Where the finished tiles of an unfinished frame are kept.
    pub fn tiles(&self, number: u32) -> PathBuf {
        self.lasting.with_added_extension(format!("{number}.tiles"))
    }

    /// Writes a file in one step.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        File::create_new(&self.scratch).and_then(|mut file| file.write_all(bytes)).map_err(Error::writing(path))?;
        self.publish(path)
    }

    /// Renames the scratch file to `path`. A pipe or device of that name is written to, and not replaced.
    pub fn publish(&self, path: &Path) -> Result<()> {
        let feed = || {
            io::copy(&mut File::open(&self.scratch)?, &mut File::options().write(true).open(path)?)?;
            fs::remove_file(&self.scratch)
        };
        let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file());
        let published = match if is_special { feed() } else { fs::rename(&self.scratch, path) } {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => self.publish_by_copy(path),
            published => published,
        };
        published.map_err(Error::writing(path))
    }

    /// Brings the scratch file from another disk to a hidden name beside `path`, and renames it there.
    fn publish_by_copy(&self, path: &Path) -> io::Result<()> {
        // The name has no process number, so the next job on these frames removes what a killed one left.
        let copy = path.with_file_name(self.lock.file_name().unwrap_or_default()).with_extension("copy");
        let _ = fs::remove_file(&copy);
        let (mut scratch, mut file) = (File::open(&self.scratch)?, File::create_new(&copy)?);
        // Some file systems have no permissions.
        let _ = file.set_permissions(scratch.metadata()?.permissions());
        let published = io::copy(&mut scratch, &mut file).and_then(|_| fs::rename(&copy, path));
        let _ = fs::remove_file(&copy);
        published.and_then(|()| fs::remove_file(&self.scratch))
    }
}

impl Drop for OutputLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.scratch);
        let _ = fs::remove_file(&self.lock);
    }
}

/// Whether any of the frames is in `run`, which is "first-last-step" from a lock's name.
fn overlaps(run: &str, frames: &[u32]) -> bool {
    let numbers: Vec<u32> = run.split('-').filter_map(|number| number.parse().ok()).collect();
    let [first, last, step] = numbers[..] else { return false };
    frames.iter().any(|frame| (first..=last).contains(frame) && (frame - first).is_multiple_of(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_file_is_published_from_another_file_system() {
        let (cache, folder) = (tempfile::tempdir_in("/dev/shm").unwrap(), tempfile::tempdir().unwrap());
        let path = folder.path().join("a.png");
        OutputLock::take(cache.path(), &path, &[0]).unwrap().write(&path, b"picture").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"picture");
        assert_eq!([&cache, &folder].map(|folder| fs::read_dir(folder).unwrap().count()), [0, 1]);
    }

    #[test]
    fn only_jobs_that_share_a_frame_of_one_output_clash() {
        let folder = tempfile::tempdir().unwrap();
        let take = |name: &str, frames: &[u32]| OutputLock::take(folder.path(), Path::new(name), frames);
        let odd = take("a#.png", &[1, 3, 5]).unwrap();
        assert!(take("a#.png", &[1, 3, 5]).is_err() && take("a#.png", &[4, 5]).is_err());
        assert!(take("a#.png", &[2, 4, 6]).is_ok() && take("b#.png", &[1, 3, 5]).is_ok());
        drop(odd);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
