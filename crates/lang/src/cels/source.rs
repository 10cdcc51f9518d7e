//! Drawings from files and fonts.

use super::{Art, one_of, working_space};
use crate::diagnostic::Result;
use crate::parser::Parser;
use kinora_base::{Content, DVec2, Digest, Shared};
use kinora_cel::sources::{self, Lettering};
use kinora_cel::{Drawing, Figure, Part, Rect};
use std::sync::Arc;

fn still(drawing: Drawing) -> Art {
    let points = drawing.point_count();
    Art::new(Figure::Still(drawing), points)
}

/// The extension may be left out, so a folder of drawings is a library of names.
pub(super) fn file(p: &mut Parser) -> Result<Art> {
    let (file, working) = (p.file_name()?, working_space(p));
    p.asset(&file, &["svg", "dmac"], &working, |bytes| {
        sources::drawing(bytes, working).map(still).map_err(|fault| fault.0)
    })
}

/// As large as fits the picture.
pub(super) fn image(p: &mut Parser) -> Result<Art> {
    if p.peek_keyword()?.is_some_and(|keyword| kinora_field::ImageFormat::from_name(keyword.text()).is_some()) {
        p.skip();
    }
    let (file, working, view) = (p.file_name()?, working_space(p), Rect::of_picture(p.image_size()));
    let bitmap = p.asset(&file, &["png", "jpg"], &working, |bytes| {
        sources::picture(bytes, working).map(Shared::new).map_err(|fault| fault.0)
    })?;
    let size = DVec2::new(bitmap.width.into(), bitmap.height.into());
    let half = size * (view.size() / size).min_element() / 2.0;
    Ok(still(Drawing::new(vec![Part::image(bitmap, Rect::around([view.centre() - half, view.centre() + half]))])))
}

pub(super) fn text(p: &mut Parser) -> Result<Art> {
    let (span, string) = (p.next_span()?, p.string()?);
    let (mut font, mut lettering) = (None, Lettering::default());
    loop {
        match &*p.word()? {
            "font" | "ttf" => {
                let file = p.past().file_name()?;
                let kept = |bytes: &[u8]| Ok((Digest::of_bytes(bytes), Arc::<[u8]>::from(bytes)));
                font = Some(p.asset(&file, &["ttf", "otf"], &"font", kept)?);
            }
            "size" => lettering.size = p.past().float()?,
            "at" => lettering.at = p.past().vector()?.truncate(),
            "leading" => lettering.leading = p.past().float()?,
            "align" => {
                lettering.align = one_of(p.past(), &[("left", 0.0), ("centre", 0.5), ("center", 0.5), ("right", 1.0)])?
            }
            _ => break,
        }
    }
    p.cached((font.as_ref().map(|(digest, _)| *digest), &string, lettering).digest(), |p| {
        let text = match font {
            Some((_, bytes)) => sources::text(bytes, &string, &lettering),
            None => sources::text(dejavu::sans::regular(), &string, &lettering),
        };
        let text = text.map_err(|fault| p.error(span, fault))?;
        let points = text.point_count();
        Ok(Art::new(Figure::Text(text.into()), points))
    })
}
