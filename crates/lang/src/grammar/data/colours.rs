//! Colour maps, and the colours that arrays give to a shape's parts or points.

use super::operand::{self, Operand};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::Span;
use crate::vm::{Vm, data};
use kinora_base::{Gamma, Rgb, Rgbft};
use kinora_data::Colormap;
use kinora_shape::bulk::Colours;

/// A colour map is sampled so many times, as matplotlib samples it.
const PALETTE: u32 = 256;

/// Where a shape's colours come from.
pub enum Colouring {
    /// Values, and those of them that lie at the map's ends.
    Mapped(Colormap, Operand, [f64; 2]),
    /// Colours, and the number of one of them for each site.
    Listed(Operand, Option<Operand>),
}

fn colour_at(map: Colormap, place: f64, working: Gamma) -> Rgb {
    Rgb::from(map.srgb(place)).map(|part| Gamma::Srgb.convert(working, part))
}

fn named_map(vm: &mut Vm) -> Result<Colormap> {
    let (span, name) = (vm.next_span()?, vm.string()?);
    data::placed(vm, span, Colormap::named(&name))
}

/// Reads the arguments of `colormap("viridis", 0.25)`.
pub fn colormap(vm: &mut Vm, _: Span) -> Result<Numeric> {
    let (map, place) = (vm.then_comma(named_map)?, vm.float()?);
    Ok(Rgbft::opaque(colour_at(map, place, vm.frame.working_space())).into())
}

/// Reads two finite numbers, which are the ends of a scale.
pub fn limits(vm: &mut Vm) -> Result<[f64; 2]> {
    let (span, limits) = (vm.next_span()?, [vm.then_comma(Vm::float)?, vm.float()?]);
    if (limits[1] - limits[0]).is_finite() { Ok(limits) } else { Err(vm.error(span, "these limits are not finite")) }
}

impl Colouring {
    /// Reads what follows `colormap`.
    pub fn mapped(vm: &mut Vm) -> Result<Self> {
        let (map, values) = (vm.then_comma(named_map)?, operand::read(vm)?);
        // The word `colormap` starts a number too, but only with a parenthesis.
        let has_limits = vm.then()?.at_number()? && vm.free_word()? != Some("colormap");
        let range = match has_limits {
            true => limits(vm)?,
            false if values.array.count() == 0 => [0.0, 1.0],
            false => values.range(vm)?,
        };
        Ok(Self::Mapped(map, values, range))
    }

    /// Reads what follows `colors`.
    pub fn listed(vm: &mut Vm) -> Result<Self> {
        let palette = operand::read(vm)?;
        let has_kinds = vm.comma()? && (operand::is_ahead(vm)? || vm.peek_value()?.is_some_and(|it| it.is_numeric()));
        Ok(Self::Listed(palette, has_kinds.then(|| operand::read(vm)).transpose()?))
    }

    /// Returns the array that has a row for each site.
    pub fn rows(&self) -> &Operand {
        match self {
            Self::Mapped(_, rows, _) | Self::Listed(_, Some(rows)) | Self::Listed(rows, None) => rows,
        }
    }

    /// Reads the colours, and the alpha that they share.
    pub fn colours(&self, vm: &mut Vm) -> Result<(Colours, f32)> {
        let one_each = |array: &kinora_data::Array| array.row_count(&[], "there has to be one number for each colour");
        let (palette, kinds) = match self {
            Self::Mapped(map, values, range) => {
                let entries =
                    values.load(vm, |array| one_each(array).and_then(|_| array.map_finite(entry_in(*range))))?;
                return Ok((mapped(vm, *map, entries), 1.0));
            }
            Self::Listed(palette, kinds) => (palette, kinds),
        };
        let entries =
            |kinds: &Operand| kinds.load(vm, |array| one_each(array).and_then(|_| array.indices_into(&palette.array)));
        let entries = kinds.as_ref().map(entries).transpose()?;
        let working = Some(vm.frame.working_space()).filter(|_| !palette.is_written);
        let (colours, alpha) = palette.load(vm, |array| array.colours(working))?;
        Ok((Colours { palette: colours, entries }, alpha))
    }
}

/// Returns the function from a value to its entry of a map's palette. If the ends are one value, that is the middle.
pub fn entry_in([low, high]: [f64; 2]) -> impl Fn(f64) -> u32 {
    let last = f64::from(PALETTE - 1);
    let (scale, offset) = if low == high { (0.0, 0.5 * last) } else { (last / (high - low), 0.5) };
    move |value| (((value - low) * scale + offset) as u32).min(PALETTE - 1)
}

/// Makes the colours of some entries of a map's palette.
pub fn mapped(vm: &Vm, map: Colormap, entries: Vec<u32>) -> Colours {
    let colour = |entry: u32| colour_at(map, f64::from(entry) / f64::from(PALETTE - 1), vm.frame.working_space());
    Colours { palette: (0..PALETTE).map(colour).collect(), entries: Some(entries) }
}
