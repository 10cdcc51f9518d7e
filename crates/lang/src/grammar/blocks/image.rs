//! Images and density files: where they come from, how they are decoded and how they are laid on.

use crate::diagnostic::Result;
use crate::grammar::function;
use crate::output::recording;
use crate::source::{Keyword as K, Span};
use crate::vm::{Vm, load, record};
use kinora_base::{Column, Content, Gamma, Shared};
use kinora_field::{
    Colours, Decoding, DensityFile, FileCurve, Image, ImageChannel, ImageFormat, ImageMap, Interpolation, Projection,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The image holds colours, which are converted to the scene's working space.
    Colour,
    /// The image holds bumps or a pattern, whose numbers are used as stored.
    Data,
    /// The image holds such numbers, of which only a height field's are wanted.
    Heights,
}

/// Reads a number, or the name of a curve.
pub(super) fn gamma(vm: &mut Vm) -> Result<Gamma> {
    if let Some(gamma) = Gamma::named(vm.spelling_ahead()?) {
        vm.skip();
        return Ok(gamma);
    }
    let span = vm.span();
    match vm.single()? {
        exponent if exponent > 0.0 && exponent.is_finite() => Ok(Gamma::power(exponent)),
        _ => Err(vm.error(span, "a gamma has to be greater than 0")),
    }
}

/// Reads an image and its modifiers. Only a `bump_map` has a `bump_size`.
pub(super) fn map(vm: &mut Vm, purpose: Purpose, mut bump_size: Option<&mut f32>) -> Result<Box<ImageMap>> {
    if vm.at_number()? {
        let span = vm.span();
        vm.vector()?;
        vm.warn(span, "axes before an image's file, as in version 1.0, have no effect");
    }
    let mut map = Box::new(ImageMap::new(source(vm, purpose)?));
    while let Some(keyword) = vm.item()? {
        let span = vm.span();
        match (keyword, &mut bump_size) {
            (K::Once, _) => map.once = vm.past().switch()?,
            (K::MapType, _) => match Projection::from_number(vm.past().int()?) {
                Some(projection) => map.projection = projection,
                None => unknown_number(vm, span, purpose, "map_type has to be 0, 1, 2 or 5", "this one is ignored")?,
            },
            (K::Interpolate, _) => match Interpolation::from_number(vm.past().int()?) {
                Some(interpolation) => map.interpolation = interpolation,
                None => {
                    unknown_number(vm, span, purpose, "interpolate has to be 0, 2, 3 or 4", "the image is blank")?;
                    map.interpolation = Interpolation::Blank;
                }
            },
            (K::Repeat, _) => map.repeat = vm.past().uv()?,
            (K::Offset, _) => map.offset = vm.past().uv()?,
            (K::UseColor | K::UseIndex | K::UseAlpha, _) => {
                vm.skip();
                map.channel = match keyword {
                    K::UseIndex => ImageChannel::Index,
                    K::UseAlpha => ImageChannel::Alpha,
                    _ => ImageChannel::Colour,
                };
            }
            (K::Filter | K::Alpha | K::Transmit, _) => {
                let index = if vm.past().accept_keyword(K::All)? { None } else { Some(vm.int()?.into()) };
                let set = if keyword == K::Transmit { ImageMap::set_transmit } else { ImageMap::set_filter };
                set(&mut map, index, vm.then()?.single()?).map_err(|error| vm.error(span, error))?;
            }
            (K::BumpSize, Some(size)) => **size = vm.past().single()?,
            _ => break,
        }
    }
    Ok(map)
}

/// Reports a number that an option does not take. POV-Ray refuses one in an `image_map` only.
fn unknown_number(vm: &mut Vm, span: Span, purpose: Purpose, rule: &str, outcome: &str) -> Result<()> {
    if purpose == Purpose::Colour {
        return Err(vm.error(span, rule));
    }
    vm.warn(span, format_args!("{rule}, so {outcome}"));
    Ok(())
}

/// Reads a file with its decoding options, or a sampled function.
pub(super) fn source(vm: &mut Vm, purpose: Purpose) -> Result<Shared<Image>> {
    let keyword = vm.peek_keyword()?;
    if keyword == Some(K::Function) {
        return sampled(vm.past(), purpose == Purpose::Heights);
    }
    let named_format = keyword.and_then(|keyword| ImageFormat::from_name(keyword.text()));
    if named_format.is_some() {
        vm.skip();
    }
    let file = vm.file_name()?;
    let by_extension = || ImageFormat::from_name(file.name.rsplit_once('.')?.1);
    let format = named_format.or_else(by_extension).unwrap_or(ImageFormat::Png);
    let mut decoding = usual_decoding(vm, purpose);
    loop {
        match vm.peek_keyword()? {
            Some(K::Gamma) => decoding.curve = FileCurve::Given(gamma(vm.past())?),
            Some(K::Premultiplied) => decoding.premultiplied = Some(vm.past().switch()?),
            _ => break,
        }
    }
    record::file_purpose(vm, recording::Purpose::Image { is_typed: named_format.is_some(), format, decoding });
    load::asset(vm, &file, format.extensions(), &(format, decoding), |bytes| {
        Image::decode(bytes, format, decoding).map(Shared::new).map_err(|error| match error {
            kinora_field::ImageError::TooLarge { .. } => format!("{error} (--limit pixels=N raises it)"),
            _ => error.to_string(),
        })
    })
}

fn usual_decoding(vm: &Vm, purpose: Purpose) -> Decoding {
    let (curve, working) = match (purpose, vm.frame.gamma()) {
        (Purpose::Data | Purpose::Heights, _) => (FileCurve::Ignored, None),
        (_, working) if vm.frame.version_is_stated() && vm.frame.version() >= 370 => (FileCurve::Usual, working),
        (_, None) => (FileCurve::Ignored, None),
        (_, working) => (FileCurve::Declared, working),
    };
    Decoding {
        curve,
        working: working.unwrap_or(Gamma::Linear),
        premultiplied: None,
        most_pixels: vm.job.limits().pixels,
    }
}

fn sampled(vm: &mut Vm, for_heights: bool) -> Result<Shared<Image>> {
    let span = vm.span();
    let [width, height] = vm.several(|vm| vm.at_least(0))?.map(|side| side as usize);
    if width as u64 * height as u64 > vm.job.limits().pixels {
        return Err(vm.past_limit(span, format_args!("an image of {width} x {height}"), "pixels"));
    }
    let (function, noise) = (function::definition(vm)?, vm.frame.noise());
    load::cached(vm, ("image", &function, [width, height], noise, for_heights).digest(), |vm| {
        let image = match function.result_count() {
            5 if for_heights => Image::heights_from_colours(width, height, |points| function.colours(points, noise)),
            // POV-Ray's sampled images keep transmit, but no filter.
            5 => Image::from_colours(width, height, |points| Colours {
                filter: Column::zeros(points.len()),
                ..function.colours(points, noise)
            }),
            _ => Image::from_values(width, height, |points| function.values(points, noise)),
        };
        image.map(Shared::new).map_err(|error| vm.error(span, error))
    })
}

pub(super) fn density_file(vm: &mut Vm) -> Result<Shared<DensityFile>> {
    vm.accept_keyword(K::Df3)?;
    let file = vm.file_name()?;
    load::asset(vm, &file, &["df3"], &"df3", |bytes| {
        DensityFile::decode(bytes).map(Shared::new).map_err(|error| error.to_string())
    })
}
