//! Runs a scene's text from its start to its end.

use super::{Parser, list, load};
use crate::diagnostic::{Diagnostic, Result};
use crate::setup::DECLARATIONS;
use crate::source::animation;
use crate::source::token::Span;
use kinora_base::{Content, Digest};
use std::path::Path;

pub fn read_scene(p: &mut Parser, list: &mut list::List) -> Result<()> {
    let scene = scene_source(p)?;
    if p.job.sources.source(scene).text.is_empty() {
        p.warn(scene, "the scene file is empty (0 bytes)");
    }
    if let Some(doubt) = animation::doubt(p.job.sources.source(scene)) {
        p.job.warnings.say(*doubt, &p.job.setup);
    }
    for start in [declarations_source(p)?, header_source(p)?, Some(scene)].into_iter().flatten() {
        p.jump(start.0);
        list::read_list(p, list)?;
    }
    Ok(())
}

pub fn scene_source(p: &mut Parser) -> Result<Span> {
    let path = p.job.setup.working_folder.join(&p.job.scene);
    match p.job.setup.text.clone() {
        Some(text) => load::source_from(p, &path, Digest::of_bytes(&text), &text),
        None => load::source_at(p, path),
    }
}

fn header_source(p: &mut Parser) -> Result<Option<Span>> {
    let Some(header) = &p.job.setup.header else { return Ok(None) };
    let found = p.job.assets.files.find(&header.to_string_lossy(), &["inc".to_owned()]);
    let missing = || Diagnostic::error(format!("cannot find the header file `{}`", header.display()));
    load::source_of(p, header.to_string_lossy().into(), &found.ok_or_else(missing)?).map(Some)
}

fn declarations_source(p: &mut Parser) -> Result<Option<Span>> {
    let lines = p.job.setup.declarations.iter().map(|(name, value)| format!("#declare {name} = {value};\n"));
    let text: String = lines.collect();
    let source = || load::source_from(p, Path::new(DECLARATIONS), text.digest(), text.as_bytes());
    (!text.is_empty()).then(source).transpose()
}
