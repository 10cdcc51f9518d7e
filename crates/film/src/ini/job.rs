//! What the settings mean: a scene, how to sample it, which frames, and where they go.

use super::settings::{Settings, leading_number};
use crate::{
    Dither, Error, Format, ImageKind, Job, Names, Output, Result, StampStorage, Target, Timeline, check_picture_size,
    refuse, six_digits,
};
use kinora_base::Gamma;
use kinora_lang::{Limits, Setup};
use kinora_render::{Antialias, AntialiasMethod, Options, Rect};
use std::path::{Path, PathBuf};

impl Settings {
    /// Returns the scene's name as it was given, and where it is. The place is `None` for standard input.
    pub fn scene(&self) -> Result<(PathBuf, Option<PathBuf>)> {
        let Some(setting) = self.get("Input_File_Name").filter(|setting| !setting.value.is_empty()) else {
            refuse!("no scene is named: give a .pov file, +Iscene.pov or Input_File_Name=scene.pov");
        };
        let name = &setting.value;
        if name == "-" {
            return Ok(("stdin".into(), None));
        }
        let mut folders = vec![PathBuf::new()];
        folders.extend(self.library_paths().into_iter().chain(setting.ini_folder().map(PathBuf::from)));
        let names = [name.clone(), format!("{name}.pov"), format!("{name}.POV")];
        let mut candidates =
            folders.iter().flat_map(|folder| names.iter().map(move |name| (name.into(), folder.join(name))));
        match candidates.find(|(_, path)| path.exists() && !path.is_dir()) {
            Some((name, path)) => Ok((name, Some(path))),
            None => refuse!("cannot find the scene {name}, named {}", setting.source),
        }
    }

    /// Returns what the options tell the evaluator: its library paths, declarations, version and header.
    pub fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            library_paths: self.library_paths(),
            declarations: self.declarations()?,
            version: self.real("Version").map(|version| six_digits(version.into())),
            header: self.text("Include_Header").map(PathBuf::from),
            ..Setup::default()
        })
    }

    /// Returns the source text of each declared value. The first declaration of a name counts.
    fn declarations(&self) -> Result<Vec<(String, String)>> {
        let mut declared: Vec<(String, String)> = Vec::new();
        for setting in self.all("Declare") {
            let Some((name, value)) = setting.value.split_once('=') else {
                refuse!("{setting} should be Declare=Name=value, with no spaces");
            };
            let value = match value.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
                Some(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
                None => format!("{:e}", six_digits(leading_number(value).unwrap_or(0.0))),
            };
            if declared.iter().all(|(earlier, _)| earlier != name) {
                declared.push((name.into(), value));
            }
        }
        Ok(declared)
    }

    /// Returns the size, region, quality and anti-aliasing.
    pub fn options(&self, limits: &Limits) -> Result<Options> {
        let side = |key, default| self.whole(key).unwrap_or(default).clamp(0, u32::MAX.into()) as u32;
        let [width, height] = [side("Width", 160), side("Height", 120)];
        check_picture_size([width, height], limits.pixels).map_err(|error| {
            let given: Vec<_> =
                ["Width", "Height"].iter().filter_map(|key| self.get(key)).map(ToString::to_string).collect();
            Error::Refused(format!("{error}\nthe size comes from {}", given.join(" and ")))
        })?;
        let (left, columns) = span(self, ["Start_Column", "End_Column"], width)?;
        let (top, rows) = span(self, ["Start_Row", "End_Row"], height)?;
        let defaults = Antialias::default();
        let antialias = Antialias {
            method: if self.whole("Sampling_Method") >= Some(2) { AntialiasMethod::Recursive } else { defaults.method },
            threshold: self.real("Antialias_Threshold").unwrap_or(defaults.threshold).max(0.0),
            depth: self.whole("Antialias_Depth").map_or(defaults.depth, |depth| depth.clamp(1, 9) as u32),
            jitter: match self.flag("Jitter") {
                Some(false) => 0.0,
                _ => self.real("Jitter_Amount").unwrap_or(defaults.jitter).clamp(0.0, 1.0),
            },
            gamma: self.real("Antialias_Gamma").filter(|&gamma| gamma > 0.0).unwrap_or(defaults.gamma),
        };
        Ok(Options {
            region: ((columns, rows) != (width, height)).then_some(Rect { left, top, width: columns, height: rows }),
            quality: self.whole("Quality").unwrap_or(9).clamp(0, 9) as u8,
            antialias: self.is_on("Antialias").then_some(antialias),
            alpha: self.is_on("Output_Alpha"),
            ..Options::new(width, height)
        })
    }

    /// Returns the frames to render, their clocks and their output.
    pub fn job(&self, scene: &Path, limits: &Limits) -> Result<Job> {
        let (timeline, frames) = frames(self, limits)?;
        let format = format(self)?;
        let digits = if timeline.is_animated() { timeline.final_frame().to_string().len() } else { 0 };
        let target = match self.text("Output_File_Name") {
            _ if self.flag("Output_To_File") == Some(false) => Target::Nowhere,
            Some("-" | "stdout") => Target::Stdout,
            Some("stderr") => Target::Stderr,
            Some(name) if digits > 0 => {
                Target::Files(Names::from_pattern(&file_name(Some(name), scene, format.kind), digits))
            }
            name => Target::Files(Names::new(&file_name(name, scene, format.kind), digits)),
        };
        let output = Output {
            stamp_storage: StampStorage::InPictures,
            reuse: self.is_on("Continue_Trace"),
            ..Output::new(target, format)
        };
        Ok(Job {
            timeline,
            frames,
            offset: 0.0,
            shutter: None,
            catch_up: true,
            stops_at_edit: false,
            output,
            inputs: Vec::new(),
            stats: None,
        })
    }
}

/// Returns the first pixel of a range and their count. Each end is a fraction of the size, or a pixel's number from 1.
fn span(settings: &Settings, keys: [&str; 2], size: u32) -> Result<(u32, u32)> {
    let [start, end] = keys.map(|key| settings.real(key));
    let start =
        start.map_or(0, |start| if start < 1.0 { (start * size as f32).floor() as i64 } else { start as i64 - 1 });
    let end = end.map_or(size.into(), |end| if end <= 1.0 { (end * size as f32).floor() as i64 } else { end as i64 });
    if start < 0 || start >= end || end > size.into() {
        let given: Vec<_> = keys.iter().filter_map(|key| settings.get(key)).map(ToString::to_string).collect();
        refuse!("{} leaves no part of the picture's {size} pixels, or reaches outside them", given.join(" with "));
    }
    Ok((start as u32, (end - start) as u32))
}

/// Returns the clock's first and last value.
pub(super) fn clocks(settings: &Settings) -> [f32; 2] {
    [settings.real("Initial_Clock").unwrap_or(0.0), settings.real("Final_Clock").unwrap_or(1.0)]
}

/// Returns the timeline, and the frames of it that are to be rendered.
pub(super) fn frames(settings: &Settings, limits: &Limits) -> Result<(Timeline, Vec<u32>)> {
    let number = |key| settings.whole(key).map(|number| number.clamp(0, i32::MAX.into()) as u32);
    let (first, last) = match (number("Initial_Frame"), number("Final_Frame")) {
        (None | Some(0), None | Some(0)) | (Some(1), Some(1)) => {
            return Ok((Timeline::still(settings.real("Clock")), vec![0]));
        }
        (first, last) => (first.unwrap_or(1), last.unwrap_or(0).max(first.unwrap_or(1))),
    };
    let timeline = Timeline::animation(first..=last, clocks(settings), settings.is_on("Cyclic_Animation"));
    let subset = |key| match settings.real(key)? {
        share if share > 0.0 && share < 1.0 => Some((share * (timeline.final_frame() - first + 1) as f32) as u32),
        _ => number(key),
    };
    let start = subset("Subset_Start_Frame").unwrap_or(first).max(first);
    let end = subset("Subset_End_Frame").unwrap_or(last).max(start);
    let frames = (start..=end).step_by(number("Frame_Step").unwrap_or(1).max(1) as usize);
    Timeline::check_length(frames.size_hint().0 as f64, limits)?;
    Ok((timeline, frames.collect()))
}

/// Returns the output's name, whose extension the type alone decides.
fn file_name(given: Option<&str>, scene: &Path, kind: ImageKind) -> PathBuf {
    let extension = kind.extension();
    let beside_scene = scene.with_extension(extension);
    match given {
        None => beside_scene,
        Some(folder) if folder.ends_with(std::path::is_separator) => {
            Path::new(folder).join(beside_scene.file_name().unwrap_or_default())
        }
        Some(name) => {
            let stem = name.strip_suffix(&format!(".{extension}")).or(name.strip_suffix('.')).unwrap_or(name);
            format!("{stem}.{extension}").into()
        }
    }
}

fn format(settings: &Settings) -> Result<Format> {
    use ImageKind::*;
    let kinds = [
        ("N", Png),
        ("S", Png),
        ("T", Tga),
        ("C", PackedTga),
        ("P", Ppm),
        ("J", Jpeg),
        ("B", Bmp),
        ("E", Exr),
        ("H", Hdr),
    ];
    let dithers = [
        ("FS", Dither::FloydSteinberg),
        ("B2", Dither::Bayer2),
        ("B3", Dither::Bayer3),
        ("B4", Dither::Bayer4),
        ("D1", Dither::Along),
        ("D2", Dither::AlongAndDown),
    ];
    let dither = choice(settings, "Dither_Method", &dithers)?;
    let defaults = Format::new(choice(settings, "Output_File_Type", &kinds)?);
    Ok(Format {
        bits: settings.whole("Bits_Per_Color").unwrap_or(8).clamp(5, 16) as u8,
        grey: settings.is_on("Grayscale_Output"),
        alpha: settings.is_on("Output_Alpha"),
        gamma: gamma(settings, "File_Gamma")?,
        display_gamma: gamma(settings, "Display_Gamma")?,
        dither: settings.is_on("Dither").then_some(dither),
        jpeg_quality: match settings.whole("Compression") {
            Some(quality @ 2..) => quality.min(100) as u8,
            _ => defaults.jpeg_quality,
        },
        ..defaults
    })
}

/// Returns the choice that the key's value starts with. The first is the default.
fn choice<T: Copy>(settings: &Settings, key: &str, choices: &[(&str, T)]) -> Result<T> {
    let Some(setting) = settings.get(key) else { return Ok(choices[0].1) };
    match choices.iter().find(|(letters, _)| setting.value.to_ascii_uppercase().starts_with(letters)) {
        Some(&(_, choice)) => Ok(choice),
        None => {
            let all: Vec<_> = choices.iter().map(|(letters, _)| *letters).collect();
            refuse!("{setting} should be one of {}", all.join(", "))
        }
    }
}

fn gamma(settings: &Settings, key: &str) -> Result<Gamma> {
    let Some(setting) = settings.get(key) else { return Ok(Gamma::Srgb) };
    match leading_number(&setting.value) {
        Some(exponent) if exponent >= 0.001 && !setting.value.contains(',') => Ok(Gamma::power(exponent as f32)),
        _ => match Gamma::named(&setting.value.to_ascii_lowercase()) {
            Some(gamma) => Ok(gamma),
            None => refuse!("{setting} should be sRGB, BT709, BT2020 or a positive number, such as 2.2"),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ini::Reader;

    fn read(arguments: &str) -> (Settings, Limits) {
        let mut reader = Reader::default();
        reader.read_argument(arguments).unwrap();
        (reader.settings, Limits::default())
    }

    fn files(arguments: &str) -> String {
        let (settings, limits) = read(arguments);
        let job = settings.job(Path::new("sub/b.pov"), &limits).unwrap();
        let Target::Files(names) = job.output.target else { panic!("{:?}", job.output.target) };
        let paths: Vec<_> = job.frames.iter().map(|&number| names.of(number).display().to_string()).collect();
        paths.join(" ").replace('\\', "/")
    }

    #[test]
    fn output_names_follow_povray() {
        let cases = [
            ("", "sub/b.png"),
            ("+Ox.", "x.png"),
            ("+Ox.tga", "x.tga.png"),
            ("+Ox.PNG", "x.PNG.png"),
            ("+Oout/ +FC", "out/b.tga"),
            ("+Oa +KFI1 +KFF1", "a.png"),
            ("+Oa +KFF9 +SF9", "a9.png"),
            ("+Oa +KFF9 +KC +SF9", "a09.png"),
            ("+Oa +KFF10 +SF0.5 +EF0.7", "a05.png a06.png a07.png"),
            ("+Oa.b.png +KFI0 +KFF4 +EF6 +STP3", "a.b0.png a.b3.png a.b6.png"),
        ];
        cases.iter().for_each(|(arguments, expected)| assert_eq!(files(arguments), *expected, "{arguments}"));
    }

    #[test]
    fn regions_take_fractions_and_pixel_numbers() {
        let region = |arguments| {
            let (settings, limits) = read(&format!("+W100 +H50 {arguments}"));
            settings.options(&limits).map(|options| options.region)
        };
        assert_eq!(region("+SC1 +EC1").unwrap(), None);
        assert_eq!(region("+SC0.25 +EC30 +SR2 +ER0.5").unwrap(), Some(Rect { left: 25, top: 1, width: 5, height: 24 }));
        assert!(region("+EC101").is_err());
    }

    #[test]
    fn the_first_declaration_wins_and_keeps_six_digits() {
        let (settings, _) = read("Declare=A=1.23456789 Declare=A=2 Declare=B=x Declare='S=\"a\\b\"'");
        let expected = [("A", "1.23457e0"), ("B", "0e0"), ("S", "\"a\\\\b\"")];
        assert_eq!(settings.declarations().unwrap(), expected.map(|(name, text)| (name.into(), text.into())));
    }

    const INI_FILES: [&str; 3] = [
        "Input_File_Name=\"é a.pov\"\r\n+FN16 +A0.3 -J +SR0.5 é.pov\nWidth = 320 # é\nFinal_Frame=9\nLibrary_Path=a\\b\n\
         [é]\nDeclare='S=\"é\"', B=2 ; é\nPre_Frame_Command=a'é %o\n[b]\n+KFF3",
        "; A film\nInitial_Frame=1\nFinal_Frame=60\nInitial_Clock=0.25\nFinal_Clock=2\nCyclic_Animation=on\n\
         Subset_Start_Frame=0.5\nSubset_End_Frame=50\nFrame_Step=2\nOutput_File_Name=my frames\\take.\n+C +Q9\n",
        "Width=640\nHeight=480\nStart_Column=0.25\nEnd_Column=300\nEnd_Row=1\nAntialias=yes\nSampling_Method=2\n\
         Antialias_Depth=3\nJitter_Amount=0.5\nFile_Gamma=2.2\nDither=on\nDither_Method=B4\nOutput_File_Type=J\n\
         Compression=80\nBits_Per_Color=8\n[é]\n+W 80 +H60 +K0.5 -UA +Oout/ Version=3.7\n",
    ];

    #[test]
    fn mutated_ini_files_give_a_plan_or_an_error() {
        let extras = ["é", "“", "\"", "'", "[", "]", "=", ",", "+", "-", "\r", "\0", "\u{feff}", "x[“y”]", ".pov"];
        let limits = Limits::default();
        let plan = |text: &str, section| {
            let mut reader = Reader::default();
            reader.read_text(text, Path::new("job.ini").into(), section)?;
            let settings = reader.settings;
            let (options, job) = (settings.options(&limits)?, settings.job(Path::new("a.pov"), &limits)?);
            assert!(options.region.is_none_or(|region| region.left + region.width <= options.width), "{text}");
            assert!(job.timeline.clock(job.frames[0], 0.0).clock.is_finite(), "{text}");
            Ok::<_, Error>((settings.declarations()?, settings.to_ini()))
        };
        INI_FILES.iter().for_each(|text| drop(plan(text, None).unwrap()));
        kinora_fuzz::run(3000, |random| {
            let bytes = kinora_fuzz::damage(random, &INI_FILES, &extras);
            _ = plan(&encoding_rs::UTF_8.decode(&bytes).0, random.bool().then_some("é"));
        });
    }
}
