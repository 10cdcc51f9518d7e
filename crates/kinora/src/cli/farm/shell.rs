//! Runs other programs, and quotes words for `sh`.

use kinora_film::{Error, Result, refuse};
use std::ffi::OsStr;
use std::process::{Command, Stdio};

/// Quotes text so that it is one word to `sh`, whatever it holds.
pub fn quote(word: impl AsRef<OsStr>) -> String {
    // No argument or path can hold a NUL.
    shlex::Quoter::new().allow_nul(true).quote(&word.as_ref().to_string_lossy()).unwrap_or_default().into()
}

/// Returns the command as one would type it.
pub fn command_line(command: &Command) -> String {
    [command.get_program()].into_iter().chain(command.get_args()).map(quote).collect::<Vec<_>>().join(" ")
}

/// Returns the error for a program that could not be started.
pub fn cannot_start(command: &Command, cause: &std::io::Error) -> Error {
    Error::Refused(format!(
        "cannot run {}: {cause}\nis it installed, and on the PATH?",
        command.get_program().display()
    ))
}

/// Runs a command and returns its standard output. If it fails, the error holds its standard error.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().map_err(|cause| cannot_start(command, &cause))?;
    if !output.status.success() {
        match String::from_utf8_lossy(&output.stderr).trim() {
            "" => refuse!("{} failed ({})", command.get_program().display(), output.status),
            said => refuse!("{said}"),
        }
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
