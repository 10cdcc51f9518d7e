//! `kinora manual` and `kinora completions`, both made from the definitions of the arguments.

use super::arguments::Program;
use super::console::print;
use clap::CommandFactory;
use clap_complete::Shell;
use kinora_film::{Error, Result};
use std::path::Path;

pub fn write_pages(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Program::command(), folder))
        .map_err(Error::writing(folder))
}

pub fn print_completions(shell: Shell) -> Result<()> {
    // Given a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Program::command(), "kinora", &mut script);
    print(&String::from_utf8_lossy(&script))
}

#[cfg(test)]
mod tests {
    use super::super::{is_povray, povray};
    use super::*;
    use clap::Parser;
    use std::ffi::OsString;
    use xtask::page::Page;

    /// Only parses it: some would open a window or call other machines.
    fn fault(words: &[String]) -> Option<String> {
        let all: Vec<OsString> = words.iter().map(Into::into).collect();
        match &words[1..] {
            _ if is_povray(Path::new("kinora"), &all[1..]) => match povray::read(&all[1..]) {
                Ok(_) | Err(Error::File { .. }) => None,
                Err(error) => Some(error.to_string()).filter(|error| !error.contains(".ini")),
            },
            [] => None,
            [scene] if scene.ends_with(".pov") => None,
            _ => Program::try_parse_from(&all).err().filter(clap::Error::use_stderr).map(|error| error.to_string()),
        }
    }

    #[test]
    fn the_command_lines_in_the_docs_parse() {
        assert!(fault(&["kinora", "render", "a.pov", "--sise", "9x9"].map(Into::into)).is_some());
        let (mut count, mut faults) = (0, Vec::new());
        for page in Page::all().unwrap() {
            for words in page.kinora_commands().unwrap() {
                count += 1;
                faults.extend(fault(&words).map(|fault| format!("{}: {}\n{fault}", page.name(), words.join(" "))));
            }
        }
        assert!(count > 0);
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
