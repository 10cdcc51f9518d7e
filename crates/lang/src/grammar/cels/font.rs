//! The font of a `text`, and setting the text in it.

use crate::diagnostic::{Result, spelling};
use crate::source::Span;
use crate::values::FigureValue;
use crate::vm::load::{self, FileName};
use crate::vm::{Vm, references};
use kinora_base::{Content, Digest};
use kinora_cel::Figure;
use kinora_cel::sources::{self, Font, FontBytes, Host, Lettering, SourceError, Typeface};
use std::path::Path;
use std::sync::Arc;

pub(super) const WORDS: [&str; 5] = ["font", "ttf", "bold", "italic", "weight"];
const EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];

/// What a text's items say of its font.
#[derive(Default)]
pub(super) struct FontRequest {
    /// The name of a file or of a family.
    name: Option<FileName>,
    weight: Option<u16>,
    is_italic: bool,
}

impl FontRequest {
    /// Reads what follows one of [`WORDS`].
    pub fn item(&mut self, vm: &mut Vm, word: &str) -> Result<()> {
        match word {
            "bold" => self.weight = Some(if vm.switch()? { 700 } else { 400 }),
            "italic" => self.is_italic = vm.switch()?,
            "weight" => match (vm.next_span()?, vm.float()?) {
                (_, weight @ 1.0..=1000.0) => self.weight = Some(weight.round() as u16),
                (span, _) => return Err(vm.error(span, "a weight is from 1 to 1000: 400 is regular, and 700 bold")),
            },
            _ => self.name = Some(vm.file_name()?),
        }
        Ok(())
    }

    pub fn is_stated(&self) -> bool {
        self.name.is_some() || self.weight.is_some() || self.is_italic
    }

    /// Finds the font's file, if its name is not a family's. The digest stands for either.
    fn typeface(&self, vm: &mut Vm) -> Result<(Typeface, Option<Digest>)> {
        let Some(file) = &self.name else { return Ok((Font::default().typeface, None)) };
        let extension = Path::new(&*file.name).extension().unwrap_or_default();
        let is_path =
            file.name.contains(['/', '\\']) || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        // Windows's own fonts are found as files too, but a file has only one style.
        let is_styled = self.weight.is_some() || self.is_italic;
        let found = if is_path { None } else { load::find(vm, file, &EXTENSIONS).ok() };
        let is_systems =
            |folder: &Path| is_styled && folder.ends_with("Fonts") && vm.job.assets.files.is_standard(folder);
        if !is_path && found.is_none_or(|(_, found)| found.path().parent().is_some_and(is_systems)) {
            return Ok((Typeface::Family(file.name.clone()), Some(file.name.digest())));
        }
        let kept = |bytes: &[u8]| Ok((Digest::of_bytes(bytes), Arc::new(bytes.to_vec()) as FontBytes));
        let (digest, bytes) = load::asset(vm, file, &EXTENSIONS, &"font", kept)?;
        Ok((Typeface::File(bytes), Some(digest)))
    }

    /// Sets the string at `span`.
    pub fn set(&self, vm: &mut Vm, span: Span, string: &str, lettering: Lettering) -> Result<FigureValue> {
        let ((typeface, digest), working) = (self.typeface(vm)?, vm.frame.working_space());
        let font = Font { typeface, weight: self.weight, is_italic: self.is_italic };
        let key = ((digest, font.weight, font.is_italic), string, lettering, working).digest();
        let value = references::cached(vm, key, span, |host| {
            match sources::text_in(host, &font, string, &lettering, working) {
                Ok(text) => {
                    let points = text.point_count();
                    Ok(FigureValue::new(Figure::Text(text.into()), points))
                }
                Err(ref fault @ SourceError::UnknownFamily(ref name)) => {
                    let installed = host.installed_fonts();
                    let nearest = spelling::did_you_mean(name, installed.families());
                    let error = host.vm.error(self.name.as_ref().map_or(span, |name| name.span), fault);
                    Err(error.with_help(
                        nearest.unwrap_or_else(|| "`sans-serif`, `serif` and `monospace` are built in".into()),
                    ))
                }
                Err(fault) => Err(host.vm.error(span, fault)),
            }
        })?;
        Ok(FigureValue::clone(&value))
    }
}
