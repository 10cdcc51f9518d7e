//! Shell-outs: commands that run before and after the scene and its frames.

use kinora_film::ini::Settings;
use kinora_film::{Engine, Error, Job, Observer, Result, Summary, Target, refuse};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub struct Shell<'a> {
    pub settings: &'a Settings,
    pub scene: &'a Path,
    pub job: &'a Job,
    pub size: [u32; 2],
}

/// What a command's exit status asks for.
#[derive(PartialEq)]
enum Next {
    Proceed,
    SkipOne,
    SkipAll,
    Quit,
}

impl Shell<'_> {
    pub fn run(&self, engine: &mut Engine, observe: Observer) -> Result<Summary> {
        let mut summary = Summary::default();
        let mut result = self.run_scene(engine, observe, &mut summary);
        if matches!(result, Err(Error::Cancelled)) {
            result = self.call("User_Abort", None).and(result);
        }
        if result.as_ref().is_err_and(|error| !matches!(error, Error::Cancelled)) {
            result = result.and(self.call("Fatal_Error", None).map(drop));
        }
        result.map(|()| summary)
    }

    /// Nothing overlaps here: a command may write what the next frame reads, or read what the last one wrote.
    fn run_scene(&self, engine: &mut Engine, observe: Observer, summary: &mut Summary) -> Result<()> {
        let frames = match self.call("Pre_Scene", None)? {
            Next::Proceed => &self.job.frames[..],
            Next::SkipOne => &[],
            Next::SkipAll | Next::Quit => return Ok(()),
        };
        engine.begin(self.job)?;
        let mut one_frame = Job { frames: Vec::new(), ..self.job.clone() };
        for &number in frames {
            let mut next = self.call("Pre_Frame", Some(number))?;
            if next == Next::SkipOne {
                continue;
            }
            if next == Next::Proceed {
                one_frame.frames = vec![number];
                let done = engine.run_part(&one_frame, observe)?;
                summary.rendered += done.rendered;
                summary.reused += done.reused;
                next = self.call("Post_Frame", Some(number))?;
            }
            match next {
                Next::Proceed => {}
                Next::SkipOne | Next::SkipAll => break,
                Next::Quit => return Ok(()),
            }
        }
        self.call("Post_Scene", None).map(drop)
    }

    fn call(&self, moment: &str, frame: Option<u32>) -> Result<Next> {
        let (command_key, return_key) = (format!("{moment}_Command"), format!("{moment}_Return"));
        let Some(line) = self.settings.text(&command_key) else { return Ok(Next::Proceed) };
        let output = match (&self.job.output.target, frame) {
            (Target::Files(names), Some(number)) => names.of(number),
            (Target::Files(names), None) => names.unnumbered(),
            _ => Default::default(),
        };
        let clock = self.job.timeline.clock(frame.unwrap_or(*self.job.timeline.frames().start()), 0.0);
        let values: [(char, OsString); 6] = [
            ('o', output.into()),
            ('s', self.scene.file_stem().unwrap_or_default().into()),
            ('n', clock.frame_number.to_string().into()),
            ('k', (clock.clock as f32).to_string().into()),
            ('w', self.size[0].to_string().into()),
            ('h', self.size[1].to_string().into()),
        ];
        let mut command = shell(&with_variables(line));
        command.envs(values.map(|(letter, value)| (variable(letter), value)));
        // Standard output may be carrying pictures.
        let status = command.stdout(std::io::stderr()).status();
        let status = status.map_err(|cause| Error::Refused(format!("cannot run {command_key}: {cause}")))?;

        let action = self.settings.text(&return_key).unwrap_or("I").to_ascii_uppercase();
        if status.success() != action.starts_with(['-', '!']) {
            return Ok(Next::Proceed);
        }
        match action.trim_start_matches(['-', '!']).chars().next() {
            Some('S') => Ok(Next::SkipOne),
            Some('A') => Ok(Next::SkipAll),
            Some('Q') => Ok(Next::Quit),
            Some('U') => Err(Error::Cancelled),
            Some('F') => refuse!("{command_key} ended with {status}"),
            _ => Ok(Next::Proceed),
        }
    }
}

fn variable(letter: char) -> String {
    format!("KINORA_{}", letter.to_ascii_uppercase())
}

/// Turns `%o` and its kin into variables, so that the shell takes a name as text whatever it holds.
fn with_variables(line: &str) -> String {
    let (mut result, mut quote, mut letters) = (String::new(), None, line.chars().peekable());
    while let Some(letter) = letters.next() {
        if (letter == '"' || (letter == '\'' && !cfg!(windows))) && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        match letters.next_if(|next| letter == '%' && "osnkwh%".contains(*next)) {
            None | Some('%') => result.push(letter),
            Some(which) => {
                let name = variable(which);
                let value = if cfg!(windows) { format!("!{name}!") } else { format!("${{{name}}}") };
                result += &match quote {
                    Some('"') => value,
                    Some(_) => format!("'\"{value}\"'"),
                    None => format!("\"{value}\""),
                };
            }
        }
    }
    result
}

fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/V:ON /S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command
}
