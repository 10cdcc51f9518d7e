//! Reads arguments and INI files, which share one grammar of switches, `Key=value` pairs and bare names.

use super::keys::{self, Kind, ends_word};
use super::settings::{Setting, Settings, Source, leading_number};
use crate::{Error, Result, refuse};
use kinora_lang::did_you_mean;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

const MAX_FILES: usize = 64;
const MAX_BYTES: u64 = 1 << 20;

/// Collects settings from arguments and INI files.
#[derive(Default)]
pub struct Reader {
    /// The settings so far.
    pub settings: Settings,
    /// What the user should be told of them.
    pub warnings: Vec<String>,
    /// Every INI file that has been read.
    pub files: Vec<PathBuf>,
    files_read: usize,
}

impl Reader {
    /// Starts with the first of POV-Ray's default INI files that exists.
    pub fn with_defaults() -> Result<Self> {
        let mut reader = Self::default();
        let chosen = env::var_os("POVINI").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(path) = chosen.as_ref().filter(|path| !path.is_file()) {
            reader.warnings.push(format!("POVINI names {}, which is not a file", path.display()));
        }
        let in_home = |name| env::home_dir().map(|home| home.join(name));
        let system = |folder| Some(Path::new(folder).join("etc/povray/3.7/povray.ini"));
        let local = Some("povray.ini".into());
        let user = in_home(".povray/3.7/povray.ini");
        let candidates = [chosen, local, user, system("/"), system("/usr/local"), in_home(".povrayrc")];
        match candidates.into_iter().flatten().find(|path| path.is_file()) {
            Some(path) => reader.read_file(&path, None)?,
            // This is what the file of every installation says.
            None => reader.read_argument("+W800 +H600")?,
        }
        Ok(reader)
    }

    /// Reads one argument of POV-Ray's command line, and any INI file that it names.
    pub fn read_argument(&mut self, argument: &str) -> Result<()> {
        self.read_line(argument, &Source::CommandLine)
    }

    pub(super) fn read_file(&mut self, path: &Path, wanted: Option<&str>) -> Result<()> {
        if kinora_lang::is_written_by_scene(path) {
            refuse!(
                "{} was written by a scene, so it is not obeyed\ncopy it to another name if you trust it",
                path.display()
            );
        }
        self.files.push(path.into());
        let mut bytes = Vec::new();
        fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::reading(path))?;
        if bytes.len() as u64 > MAX_BYTES {
            refuse!("{} is larger than 1 MB, the limit for an INI file", path.display());
        }
        self.read_text(&encoding_rs::UTF_8.decode(&bytes).0, path.into(), wanted)
    }

    /// Reads the text of an INI file: the lines before its first section, and those of the `wanted` one.
    pub fn read_text(&mut self, text: &str, file: Rc<Path>, wanted: Option<&str>) -> Result<()> {
        let (mut is_read, mut is_found) = (true, wanted.is_none());
        // DOS editors end a file with Ctrl-Z.
        for (line, number) in text.trim_end_matches('\x1a').lines().flat_map(|line| line.split('\r')).zip(1..) {
            let line = line.trim_start_matches('\u{feff}').trim();
            if let Some(heading) = line.strip_prefix('[') {
                let name = heading.split(']').next().unwrap_or_default().trim();
                is_read = wanted.is_some_and(|wanted| wanted.trim().eq_ignore_ascii_case(name));
                is_found |= is_read;
            } else if is_read {
                self.read_line(line, &Source::Ini { file: file.clone(), line: number })?;
            }
        }
        if let (false, Some(name)) = (is_found, wanted) {
            self.warnings.push(format!("{} has no section [{name}]", file.display()));
        }
        Ok(())
    }

    fn read_line(&mut self, mut rest: &str, source: &Source) -> Result<()> {
        loop {
            rest = rest.trim();
            if rest.is_empty() || (*source != Source::CommandLine && rest.starts_with([';', '#'])) {
                return Ok(());
            }
            rest = if rest.starts_with(['+', '-']) {
                self.read_switch(rest, source)?
            } else if let Some((name, value)) = split_pair(rest).filter(|_| !Path::new(rest).is_file()) {
                self.read_pair(name, value, source)?
            } else {
                self.read_name(rest, source)?
            };
        }
    }

    fn read_switch<'a>(&mut self, text: &'a str, source: &Source) -> Result<&'a str> {
        let word = text.split_whitespace().next().unwrap_or(text);
        let Some((letters, flag, key)) = keys::switch(&text[1..]) else {
            refuse!("{word} {source} is not one of POV-Ray's switches");
        };
        if let Some(flag) = flag {
            self.set(flag, if text.starts_with('+') { "on" } else { "off" }, source)?;
        }
        let after = &text[1 + letters.len()..];
        let Some((key, kind)) = key.and_then(keys::key) else { return Ok(after) };
        match take_value(after, kind, source)? {
            ("", _) if flag.is_none() && letters == "O" => refuse!(
                "{word} {source} needs its file name attached, as in +Opicture.png\nkinora's own form is `kinora \
                 render scene.pov -o picture.png`"
            ),
            ("", _) if flag.is_none() => refuse!("{word} {source} needs its value attached, with no space between"),
            ("", rest) => Ok(rest),
            (value, rest) if letters == "F" => self.set_file_type(value, source).map(|()| rest),
            (value, rest) => self.set(key, value, source).map(|()| rest),
        }
    }

    /// Reads the value of `+F`: a letter, then bits or `g` for grey.
    fn set_file_type(&mut self, value: &str, source: &Source) -> Result<()> {
        let (letter, depth) = value.split_at(value.ceil_char_boundary(1));
        self.set("Output_File_Type", letter, source)?;
        match depth {
            "" => Ok(()),
            "g" | "G" => self.set("Grayscale_Output", "on", source),
            bits if bits.bytes().all(|byte| byte.is_ascii_digit()) => self.set("Bits_Per_Color", bits, source),
            _ => refuse!("+F{value} {source} should be a type's letter, then bits or g, as in +FN16"),
        }
    }

    fn read_pair<'a>(&mut self, name: &str, mut rest: &'a str, source: &Source) -> Result<&'a str> {
        let Some((key, kind)) = keys::key(name) else {
            let hint = did_you_mean(name, keys::all().map(|(key, _)| key)).map(|hint| format!("\n{hint}"));
            refuse!("{name} {source} is not one of POV-Ray's options{}", hint.unwrap_or_default());
        };
        let value;
        (value, rest) = take_value(rest.trim_start(), kind, source)?;
        match key {
            "Declare" | "Library_Path" if !value.contains('"') && !Path::new(value).exists() => {
                value
                    .split(',')
                    .filter(|part| !part.is_empty())
                    .try_for_each(|part| self.set(key, part.trim(), source))?;
            }
            _ => self.set(key, value, source)?,
        }
        let more = rest.trim_start().strip_prefix(',').or(value.ends_with(',').then_some(rest)).map(str::trim_start);
        match more.filter(|more| !more.is_empty() && !more.starts_with([';', '#'])) {
            Some(more) if self.settings.0.len() < 1000 => self.read_pair(name, more, source),
            _ if *source == Source::CommandLine => Ok(rest),
            _ => {
                let ignored = rest.split([';', '#']).next().unwrap_or_default().trim().trim_start_matches(',');
                if !ignored.is_empty() {
                    self.warnings.push(format!("`{ignored}` {source} is ignored, since it follows {key}={value}"));
                }
                Ok("")
            }
        }
    }

    fn read_name<'a>(&mut self, text: &'a str, source: &Source) -> Result<&'a str> {
        // A word that means something alone is not the start of a name with spaces.
        let word = text.split(ends_word).next().unwrap_or(text);
        let is_alone = !Path::new(text).exists() && (word.ends_with('/') || self.find_ini(word, source).is_some());
        let (name, rest) = if is_alone { (word, &text[word.len()..]) } else { take_value(text, Kind::Path, source)? };
        let key = match name.to_ascii_lowercase() {
            name if name.ends_with(".pov") => "Input_File_Name",
            name if name.ends_with(['/', '\\']) => "Library_Path",
            _ => "Include_Ini",
        };
        self.set(key, name, source)?;
        Ok(rest)
    }

    fn set(&mut self, key: &'static str, value: &str, source: &Source) -> Result<()> {
        let kind = keys::key(key).map(|(_, kind)| kind);
        let is_from_windows = kind == Some(Kind::Path) && *source != Source::CommandLine && !Path::new(value).exists();
        let value = if is_from_windows { value.replace('\\', "/") } else { value.into() };
        let setting = Setting { key, value, source: source.clone() };
        if kind == Some(Kind::Number) {
            if leading_number(&setting.value).is_none() {
                refuse!("{setting} is not a number");
            }
            if setting.value.trim_end_matches(',').contains(',') {
                refuse!("{setting} has a comma: write decimals with a point, and thousands with nothing");
            }
        }
        if key == "Include_Ini" {
            return self.include(&setting.value, source);
        }
        self.settings.0.push(setting);
        Ok(())
    }

    /// `name` may end in `[section]`.
    fn include(&mut self, name: &str, source: &Source) -> Result<()> {
        let sectioned = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
        let (name, section) = sectioned.map_or((name, None), |(name, section)| (name.trim_end(), Some(section)));
        let Some(path) = self.find_ini(name, source) else {
            refuse!("`{name}` {source} is not a switch, an option, a .pov file or an INI file that can be found");
        };
        self.files_read += 1;
        if self.files_read > MAX_FILES {
            refuse!("{name} {source} is one more than the limit of {MAX_FILES} INI files: does it include itself?");
        }
        self.read_file(&path, section)
    }

    fn find_ini(&self, name: &str, source: &Source) -> Option<PathBuf> {
        let mut folders = vec![PathBuf::new()];
        folders.extend(self.settings.library_paths());
        if let Source::Ini { file, .. } = source {
            folders.extend(file.parent().map(PathBuf::from));
        }
        let names = [name.into(), format!("{name}.ini"), format!("{name}.INI")];
        folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())
    }
}

/// Splits `Name = rest`.
fn split_pair(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    Some((&text[..length], text[length..].trim_start().strip_prefix('=')?)).filter(|_| length > 0)
}

/// Returns the value that `text` starts with, and what follows it.
fn take_value<'a>(text: &'a str, kind: Kind, source: &Source) -> Result<(&'a str, &'a str)> {
    let in_ini = *source != Source::CommandLine;
    if kind == Kind::Command {
        let mut open = None;
        let end = text.find(|letter| {
            if matches!(letter, '"' | '\'') && open.is_none_or(|quote| quote == letter) {
                open = open.xor(Some(letter));
            }
            in_ini && open.is_none() && matches!(letter, ';' | '#')
        });
        return Ok((text[..end.unwrap_or(text.len())].trim_end(), ""));
    }
    let quotes = [('"', '"'), ('\'', '\''), ('“', '”')];
    if let Some((inside, closing)) = quotes.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close))) {
        let Some(quoted) = inside.split_once(closing) else { refuse!("the quote in {text} {source} is never closed") };
        return Ok(quoted);
    }
    let line = if in_ini { text.split([';', '#']).next().unwrap_or(text).trim_end() } else { text };
    let word_end = |from: usize| line[from..].find(char::is_whitespace).map_or(line.len(), |length| from + length);
    let mut end = word_end(0);
    if kind == Kind::Path && end > 0 {
        if line.len() < 4096 && Path::new(line).exists() {
            end = line.len();
        }
        // A name goes on over spaces, until it has its extension or another option begins.
        while end < line.len() {
            let (name, next) = (&line[..end], line[end..].trim_start());
            let in_section = name.rfind('[') > name.rfind(']');
            if !in_section && (has_known_extension(name) || starts_option(next)) || end > 4096 {
                break;
            }
            end = word_end(line.len() - next.len());
        }
    }
    Ok(text.split_at(end))
}

fn has_known_extension(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
    name == "-"
        || matches!(&*extension, "pov" | "ini" | "inc")
        || crate::ImageKind::from_extension(&extension).is_some()
}

fn starts_option(text: &str) -> bool {
    text.strip_prefix(['+', '-']).and_then(keys::switch).is_some()
        || split_pair(text).and_then(|(name, _)| keys::key(name)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(reader: &Reader) -> String {
        let pairs: Vec<_> =
            reader.settings.0.iter().map(|setting| format!("{}={}", setting.key, setting.value)).collect();
        pairs.join("|")
    }

    fn arguments(arguments: &[&str]) -> Result<String> {
        let mut reader = Reader::default();
        arguments.iter().try_for_each(|argument| reader.read_argument(argument))?;
        Ok(pairs(&reader))
    }

    fn ini(text: &str, section: Option<&str>) -> Result<String> {
        let mut reader = Reader::default();
        reader.read_text(text, Path::new("job.ini").into(), section)?;
        Ok(pairs(&reader))
    }

    #[test]
    fn longer_switches_come_before_their_prefixes() {
        assert_eq!(
            arguments(&["+kff9 +KF2 -K3", "-A0.2", "+FN16", "+RFinal.rca"]).unwrap(),
            "Final_Frame=9|Final_Clock=2|Clock=3|Antialias=off|Antialias_Threshold=0.2|Output_To_File=on|\
             Output_File_Type=N|Bits_Per_Color=16|Radiosity_File_Name=inal.rca"
        );
    }

    #[test]
    fn names_keep_their_spaces_with_or_without_inner_quotes() {
        for argument in
            ["+Imy scène - 2.pov", "+I\"my scène - 2.pov\"", "my scène - 2.pov", "input_file_name=my scène - 2.pov"]
        {
            assert_eq!(arguments(&[argument]).unwrap(), "Input_File_Name=my scène - 2.pov");
        }
        assert_eq!(arguments(&["+OBob's #1 +W7"]).unwrap(), "Output_File_Name=Bob's #1|Width=7");
    }

    #[test]
    fn ini_files_have_comments_sections_and_repeated_values() {
        let text = "Width = 320 ; wide\r\n+A -J # both\rDeclare=A=1, B=2\nDeclare='S=\"a, b\"'\n\
                    Library_Path=my parts\\new\n[Big, AA]\nWidth=640\n[small]\nWidth=1\n";
        assert_eq!(
            ini(text, Some("big, aa")).unwrap(),
            "Width=320|Antialias=on|Jitter=off|Declare=A=1|Declare=B=2|Declare=S=\"a, b\"|\
             Library_Path=my parts/new|Width=640"
        );
        assert_eq!(ini("Post_Frame_Command=echo ';' %o ; say", None).unwrap(), "Post_Frame_Command=echo ';' %o");
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        let error = |text| ini(text, None).unwrap_err().to_string();
        assert_eq!(
            error("\nWidht=3"),
            "Widht in job.ini, line 2 is not one of POV-Ray's options\ndid you mean `Width`?"
        );
        assert!(error("Antialias_Threshold=0,3").contains("has a comma"));
        assert!(error("+W=5").contains("is not a number") && error("+I a.pov").contains("attached"));
        assert!(error("+UA0").contains("not one of POV-Ray's switches"));
    }
}
