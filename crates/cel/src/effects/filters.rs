//! Effects on a drawing's pixels. They are layers, so the outlines under them can still be moved and morphed.

use super::Result;
use super::context::EffectContext;
use super::table::{Kind, Parameter, Sort, amount, number};
use crate::{Blur, Drawing, Glow, Layer};
use kinora_base::Content;

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "blur",
        "Puts the drawing out of focus.",
        &[amount("radius", 0.0, "about how far an edge spreads to either side").at_least(0.0).shown("0.08")],
        |fx, drawing| add(fx, drawing, None),
    ),
    Kind::new(
        "glow",
        "Adds a halo behind the drawing, in its own colours or in one colour.",
        &[
            amount("radius", 0.0, "about how far the halo reaches").at_least(0.0).shown("0.12"),
            number("strength", 2.0, "1 is a plain blur of the drawing, and more is denser").at_least(0.0).shown("3"),
            Parameter::new("color", Sort::Colour, "of the halo; its transmit lets the drawing's colours back in")
                .shown("rgb <1, 0.2, 0>"),
        ],
        |fx, drawing| {
            let tint = if fx.is_given("color") { fx.colour("color") } else { crate::Colour::default() };
            add(fx, drawing, Some(Glow { strength: fx.number("strength") as f32, tint }))
        },
    ),
];

fn add(fx: &EffectContext, drawing: &mut Drawing, glow: Option<Glow>) -> Result<()> {
    let blur = Some(Blur { radius: fx.length("radius"), glow });
    drawing.add_layer(Layer { blur, group: drawing.digest().0[0] as u32, ..Layer::default() });
    Ok(())
}
