//! Pictures as Python holds them: a byte each of red, green, blue and straight alpha, in sRGB.

use crate::errors::to_exception;
use kinora::base::Gamma;
use kinora::film::{Encoder, Format, ImageKind, Quantiser, Target};
use kinora::{Error, Output, Picture};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;

/// Rounds a picture as an image file of the job would hold it.
pub fn to_bytes(picture: &Picture, format: &Format) -> Vec<u8> {
    let like_png = Format { alpha: format.alpha, dither: format.dither, ..Format::new(ImageKind::Png) };
    let raster = Quantiser::default().quantise(picture, &like_png);
    if format.alpha {
        return raster.bytes;
    }
    let opaque = |&[red, green, blue]: &[u8; 3]| [red, green, blue, u8::MAX];
    Vec::from_iter(raster.bytes.as_chunks().0.iter().map(opaque)).into_flattened()
}

/// Returns the contents of an image file of the kind that `name` ends in.
#[pyfunction]
pub fn encode(py: Python, bytes: &[u8], width: u32, height: u32, name: PathBuf) -> PyResult<Vec<u8>> {
    let output = Output::at(&name, false).map_err(|error| to_exception(py, error))?;
    if !matches!(output.target, Target::Files(_)) {
        return Err(PyValueError::new_err(format!("{} names a movie: save a picture as .png or .jpg", name.display())));
    } else if bytes.len() as u64 != 4 * u64::from(width) * u64::from(height) {
        return Err(PyValueError::new_err("the pixels do not fill the picture"));
    }
    let premultiplied = |codes: &[u8; 4]| {
        let [red, green, blue, alpha] = codes.map(|code| f32::from(code) / 255.0);
        [red * alpha, green * alpha, blue * alpha, alpha]
    };
    let encoded = py.detach(|| {
        let pixels: Vec<_> = bytes.as_chunks().0.iter().map(premultiplied).collect();
        let format = Format { alpha: pixels.iter().any(|pixel| pixel[3] < 1.0), ..output.format };
        Encoder::new(format).encode(&Picture { width, height, pixels, gamma: Some(Gamma::Srgb), depth: None })
    });
    encoded.map_err(Error::writing(&name)).map_err(|error| to_exception(py, error))
}
