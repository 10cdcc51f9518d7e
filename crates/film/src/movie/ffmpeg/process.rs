//! Runs ffmpeg, and turns its failures into errors.

use crate::{Error, Result};
use kinora_base::Cancel;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Names a file so that ffmpeg does not take a colon for a protocol, or a leading dash for an option.
pub fn file_url(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

pub fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-nostdin", "-loglevel", "error", "-filter_threads", &threads()]);
    command
}

/// Adds a file to read.
pub fn add_input<'a>(command: &'a mut Command, path: &Path) -> &'a mut Command {
    command.args(["-threads", &threads(), "-i"]).arg(file_url(path))
}

/// The threads for each of ffmpeg's stages, which are as many as the job has. Left alone, it would use every core of
/// a machine that the job may share with others.
pub fn threads() -> String {
    /// ffmpeg advises against more.
    const MAX_THREADS: usize = 16;
    rayon::current_num_threads().min(MAX_THREADS).to_string()
}

/// A running ffmpeg, which is stopped if it is dropped.
pub struct Process {
    child: Child,
    /// Standard output and error are read as they come, so that ffmpeg never waits for them to drain.
    readers: [Option<JoinHandle<String>>; 2],
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        fn collect(mut pipe: impl Read + Send + 'static) -> JoinHandle<String> {
            thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = pipe.read_to_end(&mut bytes);
                String::from_utf8_lossy(&bytes).into_owned()
            })
        }
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| {
            Error::Ffmpeg(format!(
                "this kind of movie needs ffmpeg, which cannot be started: {cause}\nInstall ffmpeg and put it on the \
                 PATH, or render to .gif, .apng or image files, which need nothing else."
            ))
        })?;
        // The usual 64 kB would make the two programs take turns fifty times a frame. A refusal only costs time.
        #[cfg(target_os = "linux")]
        if let Some(pipe) = &child.stdin {
            let _ = nix::fcntl::fcntl(pipe, nix::fcntl::F_SETPIPE_SZ(1 << 20));
        }
        Ok(Self { readers: [child.stdout.take().map(collect), child.stderr.take().map(collect)], child })
    }

    /// Writes to ffmpeg's standard input.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    /// Closes ffmpeg's input and returns its output. An error says that ffmpeg could not do `task`.
    pub fn finish(mut self, task: &str, cancel: &Cancel) -> Result<String> {
        drop(self.child.stdin.take());
        let status = loop {
            cancel.check()?;
            match self.child.try_wait() {
                Ok(Some(status)) => break status,
                Ok(None) => thread::sleep(Duration::from_millis(2)),
                Err(cause) => return Err(Error::Ffmpeg(format!("ffmpeg could not {task}: {cause}"))),
            }
        };
        let [output, errors] =
            self.readers.each_mut().map(|reader| reader.take()?.join().ok()).map(Option::unwrap_or_default);
        if status.success() {
            return Ok(output);
        }
        let lines: Vec<_> = errors.lines().take(8).collect();
        Err(Error::Ffmpeg(format!("ffmpeg could not {task} ({status})\n{}", lines.join("\n")).trim_end().into()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
