//! Animated PNG: every colour and level of alpha as rendered.

use super::Reel;
use crate::still::png_encoder;
use kinora_base::Gamma;
use std::io::{self, Write};

pub fn write(reel: &Reel, file: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png_encoder(&*reel.raster(0)?, Gamma::Srgb, file);
    encoder.set_animated(reel.frames.len() as u32, 0)?;
    encoder.set_frame_delay(reel.rate.seconds, reel.rate.frames)?;
    let mut writer = encoder.write_header()?;
    for index in 0..reel.frames.len() {
        writer.write_image_data(&reel.raster(index)?.bytes)?;
    }
    Ok(writer.finish()?)
}
