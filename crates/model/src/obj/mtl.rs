//! MTL files, which hold an OBJ file's materials. Their numbers mean what they do to Blender.

use crate::error::Result;
use crate::folder::{Folder, read_by_ending};
use crate::material::{Material, Picture, USUAL_COLOUR, working_colour};
use crate::model::Options;
use crate::text::{self, Line};
use kinora_base::{Content, Digest, Gamma, Rgb, Shared, grey};
use kinora_field::{Alpha, Image, Retouch};
use rustc_hash::FxHashMap;

/// The statements of one material, where they were given.
#[derive(Clone, Default)]
struct Statements {
    colour: Option<Rgb>,
    specular: Option<Rgb>,
    emission: Option<Rgb>,
    exponent: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    ior: Option<f32>,
    illumination: Option<f32>,
    colour_map: Option<Map>,
    emission_map: Option<Map>,
    alpha_map: Option<Map>,
    /// The folder of the MTL file within the model's, with its last slash.
    folder: String,
}

#[derive(Clone, Default)]
struct Map {
    file: String,
    is_clamped: bool,
    /// The factors and offsets of u and v.
    scale: glam::Vec2,
    offset: glam::Vec2,
}

/// Returns a material for each of the names that faces use.
pub fn read(
    libraries: &[&str],
    names: &[&str],
    folder: &mut dyn Folder,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Vec<Material>> {
    let mut known = FxHashMap::default();
    for &library in libraries.iter().filter(|_| !names.is_empty()) {
        // The statement lists files, but most programs write one name, spaces and all.
        let mut found = Vec::from_iter(read_by_ending(folder, library)?.map(|bytes| (library, bytes)));
        if found.is_empty() && library.contains(' ') {
            for name in library.split_whitespace() {
                found.extend(read_by_ending(folder, name)?.map(|bytes| (name, bytes)));
            }
        }
        if found.is_empty() {
            warnings.push(format!("its materials `{library}` are not in its folder, so they are plain grey"));
        }
        for (name, bytes) in found {
            parse(&text::without_bom(&bytes), name, &mut known).map_err(|error| error.within(format!("`{name}`")))?;
        }
    }
    if let Some(name) = names.iter().find(|name| !known.contains_key(**name)).filter(|_| warnings.is_empty()) {
        warnings.push(format!("no MTL file of it has the material \"{name}\", so that is plain grey"));
    }
    let mut pictures = Pictures { folder, options, warnings, decoded: FxHashMap::default() };
    names.iter().map(|&name| known.remove(name).unwrap_or_default().material(name, &mut pictures)).collect()
}

fn parse(text: &[u8], file: &str, known: &mut FxHashMap<String, Statements>) -> Result<()> {
    let (folder, mut current) = (&file[..file.rfind(['/', '\\']).map_or(0, |at| at + 1)], None);
    for whole in text::lines(text) {
        let mut line = whole;
        match (&*line.word().to_ascii_lowercase(), &mut current) {
            (b"newmtl", _) => {
                let new = Statements { folder: folder.into(), ..Statements::default() };
                current = Some(known.entry(line.name()).insert_entry(new).into_mut());
            }
            (word, Some(current)) => current.read(word, line).map_err(|error| whole.locate(text, error))?,
            _ => {}
        }
    }
    Ok(())
}

/// Reads one number for grey, or three. A spectrum's file gives no colour.
fn colour(mut line: Line) -> Result<Option<Rgb>> {
    if matches!({ line }.word(), b"spectral" | b"xyz") {
        return Ok(None);
    }
    let red = line.number()?;
    Ok(Some(if line.is_done() { Rgb::splat(red) } else { Rgb::new(red, line.number()?, line.number()?) }))
}

/// Reads a map's options, and then the name of its file.
fn map(mut line: Line) -> Option<Map> {
    let mut map = Map { scale: glam::Vec2::ONE, ..Map::default() };
    while !line.is_done() && line.0.starts_with(b"-") {
        let option = line.word();
        let mut numbers = [if option == b"-s" { 1.0 } else { 0.0 }; 3];
        let count = numbers.iter_mut().map_while(|slot| line.number().map(|number| *slot = number).ok()).count();
        let word = if count == 0 { line.word() } else { b"" };
        match option {
            b"-s" => map.scale = glam::Vec2::from_slice(&numbers),
            b"-o" => map.offset = glam::Vec2::from_slice(&numbers),
            b"-clamp" => map.is_clamped = word == b"on",
            _ => {}
        }
    }
    Some(Map { file: without_comment(&line.name()).into(), ..map }).filter(|map| !map.file.is_empty())
}

/// Cuts a comment off a file's name. Only a `#` after an extension starts one, since `Map #2.png` is a usual name.
fn without_comment(name: &str) -> &str {
    let is_extension = |end: &str| !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_alphabetic());
    name.match_indices('#')
        .filter_map(|(at, _)| name[..at].strip_suffix([' ', '\t']))
        .map(|start| start.trim_end().trim_end_matches('"'))
        .find(|start| start.rsplit_once('.').is_some_and(|(_, end)| is_extension(end)))
        .unwrap_or(name)
}

impl Statements {
    fn read(&mut self, word: &[u8], mut line: Line) -> Result<()> {
        if { line }.word() == b"-halo" {
            line.word();
        }
        let mut number = || line.number().map(|number: f32| number.is_finite().then_some(number));
        match word {
            b"ns" => self.exponent = number()?,
            b"pr" => self.roughness = number()?,
            b"pm" => self.metallic = number()?,
            b"d" => self.opacity = number()?,
            b"tr" => self.transparency = number()?,
            b"ni" => self.ior = number()?,
            b"illum" => self.illumination = number()?,
            b"kd" => self.colour = colour(line)?,
            b"ks" => self.specular = colour(line)?,
            b"ke" => self.emission = colour(line)?,
            b"map_kd" => self.colour_map = map(line),
            b"map_ke" => self.emission_map = map(line),
            b"map_d" => self.alpha_map = map(line),
            _ => {}
        }
        Ok(())
    }

    fn material(&self, name: &str, pictures: &mut Pictures) -> Result<Material> {
        let (options, illumination) = (pictures.options, self.illumination.unwrap_or(2.0) as u8);
        // Some programs write `Tr 1` for opaque, and nobody means a material to be wholly clear.
        let from_transparency = self.transparency.filter(|&share| share < 1.0).map(|share| 1.0 - share);
        let opacity = self.opacity.or(from_transparency).unwrap_or(1.0).clamp(0.0, 1.0);
        let alpha = if self.alpha_map.is_some() || opacity < 1.0 { Alpha::Blended } else { Alpha::Ignored };
        let retouch = Retouch { opacity, alpha, mask: pictures.mask(self)?, ..Retouch::default() };
        let emission_picture = pictures.get(self, self.emission_map.as_ref(), &Retouch::default(), options)?;
        let emission = self.emission.filter(|&colour| colour != Rgb::ZERO || emission_picture.is_none());
        let from_exponent = self.exponent.map(|exponent| 1.0 - (exponent.clamp(0.0, 1000.0) / 1000.0).sqrt());
        let specular = self.specular.filter(|colour| colour.is_finite() && illumination != 1).map_or(0.0, grey);
        Ok(Material {
            name: name.into(),
            colour: working_colour(self.colour.unwrap_or(USUAL_COLOUR), options),
            picture: pictures.get(self, self.colour_map.as_ref(), &retouch, options)?,
            opacity,
            metallic: self.metallic.unwrap_or(f32::from(illumination == 3)).clamp(0.0, 1.0),
            roughness: self.roughness.or(from_exponent).unwrap_or(0.5).clamp(0.0, 1.0),
            // A `Ks` of a half is the usual reflectance.
            specular: (2.0 * specular).clamp(0.0, 2.0),
            emission: working_colour(emission.unwrap_or(Rgb::splat(f32::from(emission_picture.is_some()))), options),
            emission_picture,
            ior: self.ior.filter(|&ior| ior >= 1.0 && opacity < 1.0 && matches!(illumination, 6 | 7)),
            ..Material::default()
        })
    }
}

/// Decodes the materials' images, each once.
struct Pictures<'a> {
    folder: &'a mut dyn Folder,
    options: &'a Options,
    warnings: &'a mut Vec<String>,
    decoded: FxHashMap<Digest, Option<Picture>>,
}

impl Pictures<'_> {
    /// Returns a material's map of opacity with its numbers as they are, unless that is the file of its colours.
    fn mask(&mut self, material: &Statements) -> Result<Option<Shared<Image>>> {
        let is_apart = |map: &&Map| material.colour_map.as_ref().is_some_and(|colours| colours.file != map.file);
        let retouch = Retouch { alpha: Alpha::Blended, ..Retouch::default() };
        let options = Options { working: Gamma::Srgb, ..*self.options };
        Ok(self.get(material, material.alpha_map.as_ref().filter(is_apart), &retouch, &options)?.map(|mask| mask.image))
    }

    fn get(
        &mut self,
        material: &Statements,
        map: Option<&Map>,
        retouch: &Retouch,
        options: &Options,
    ) -> Result<Option<Picture>> {
        let Some(map) = map else { return Ok(None) };
        let name = format!("{}{}", material.folder, map.file);
        let key = (&name, retouch, options).digest();
        if !self.decoded.contains_key(&key) {
            let picture = Picture::read(&name, retouch, self.folder, options, self.warnings)?;
            self.decoded.insert(key, picture);
        }
        let size = map.scale.as_dvec2().recip();
        let corner = -map.offset.as_dvec2() * size;
        let is_placed = size.is_finite() && corner.is_finite() && size.element_product() != 0.0;
        let picture = self.decoded[&key].clone().map(|picture| Picture { is_clamped: [map.is_clamped; 2], ..picture });
        Ok(picture.map(|picture| if is_placed { Picture { size, corner, ..picture } } else { picture }))
    }
}
