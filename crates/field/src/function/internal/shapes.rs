//! The internal functions that are distances, blobs, coils and lattices.

use super::{Graph, Parameters, Term, rotated};
use crate::function::Binary;
use std::f64::consts::{PI, TAU};

const SQRT_3: f64 = 1.732_050_807_568_877_2;

pub(super) fn value<'g>(number: usize, parameters: Parameters<'g>) -> Option<Term<'g>> {
    let [x, y, z, a, b, c, d, e, f, g, ..] = parameters;
    let [x2, y2, z2] = [x, y, z].map(Term::squared);
    let (r2, radius, from_axis) = (x2 + y2 + z2, (x2 + y2 + z2).sqrt(), x.hypot(z));
    let [along_x, along_y, along_z] =
        [(x2, y2 + z2), (y2, x2 + z2), (z2, x2 + y2)].map(|(along, across)| (-b * (along + a * across)).exp());
    // On the y axis, angles are measured as if just beside it.
    let beside_axis = from_axis.where_zero(1e-6, x);
    Some(match number {
        // blob
        6 => {
            let ball = |centre: Term<'g>, size: Term<'g>| {
                (1.0 - (((x - centre).squared() + y2 + z2) * size).min(1.0)).squared()
            };
            -b * ball(a * -0.5, c * c) - d * ball(a * 0.5, e * e)
        }
        7 => d - c * ((-b * r2).exp() + (-b * ((x - a).squared() + y2 + z2)).exp()), // blob2
        // comma
        9 => {
            let angle = z.atan2(from_axis.where_zero(1e-4, x));
            let tail = a * 0.5 * (angle * 0.5).cos() - ((x + a * 0.25).hypot(z) - a * 0.75).hypot(y);
            -z.min(tail).max(a * 0.5 - ((x - a * 0.5).squared() + y2 + z2).sqrt())
        }
        10 => d - c * along_x.max(along_y).max(along_z), // cross_ellipsoids
        17 => (a * a * x2 + b * b * y2 + c * c * z2).sqrt(), // ellipsoid
        19 => d - c * (along_x + along_y + along_z),     // flange_cover
        24 => helical_torus(parameters, beside_axis.atan2(z)),
        // helix1
        25 => {
            let along = ((a * (z.atan2(beside_axis) + b * y)).wrapped(TAU) - PI) / (a * b * e);
            (d + from_axis).min(cross_section(rotated((from_axis - d, along), g), f)) - c
        }
        // helix2
        26 => {
            let (sin, cos) = ((b * y).sin(), (b * y).cos());
            cross_section((x * cos + z * sin - d, z * cos - x * sin), f) - c
        }
        // hex_x, hex_y
        27 | 28 => {
            let (u, v) = from_hexagon_centre(x, y);
            let (below, above) = if number == 27 { (u, u + SQRT_3 * v) } else { (v, (v - SQRT_3 * u).abs()) };
            (SQRT_3 * v - u).select(below, above * 0.5)
        }
        32 => d - c * along_x.min(along_y).min(along_z), // isect_ellipsoids
        40 => woven_mesh(parameters),
        47 => from_axis.atan2(y),                                              // ph
        51 => from_axis - (a + y * (b + y * (c + y * (d + y * e)))).max(-5.0), // poly4
        52 => polytubes(x, z, a.trunc(), TAU / a, b + y * (c + y * (d + y * (e + y * f)))),
        53 => 1.2 - 0.1 * (4.0 * (3.0 * y2 - r2) * (-0.666_666_66 * radius).exp()).squared(), // quantum
        57 => radius,
        // rounded_box
        60 => {
            let [dx, dy, dz] = [(x, b), (y, c), (z, d)].map(|(at, size)| (at.abs() - (size - a)).max(0.0).squared());
            (dx + dy + dz).sqrt() - (a + 1e-6)
        }
        61 => radius - a,                                                     // sphere
        62 => c * (along_x + along_y + along_z - e * (-d * r2).exp()),        // spikes
        63 => y - a * (b * x).cos() * (c * z).cos() * (-d * (x2 + z2)).exp(), // spikes_2d
        // spiral
        64 => {
            let across = (from_axis + a / TAU * z.atan2(beside_axis)).binary(Binary::Remainder, a) - a * 0.5;
            -(c - radius).min(b - radius.min(cross_section((across, y), f)))
        }
        68 => 1.0 - superellipse((superellipse((x, y), a), z), b), // superellipsoid
        69 => x.atan2(z),                                          // th
        70 => (from_axis - a).hypot(y) - b,                        // torus
        _ => return None,
    })
}

fn superellipse<'g>((u, v): (Term<'g>, Term<'g>), roundness: Term<'g>) -> Term<'g> {
    (u.abs().pow(2.0 / roundness) + v.abs().pow(2.0 / roundness)).pow(roundness * 0.5)
}

/// The size of a square (shape 0), circle (1), diamond (2) or star that passes through a point.
fn cross_section<'g>((u, v): (Term<'g>, Term<'g>), shape: Term<'g>) -> Term<'g> {
    shape.where_zero(u.abs().max(v.abs()), superellipse((u, v), shape))
}

fn helical_torus<'g>([x, y, z, a, b, c, d, e, f, g, h, i, j]: Parameters<'g>, around: Term<'g>) -> Term<'g> {
    let from_axis = x.hypot(z);
    let from_ring = (from_axis - a).hypot(y);
    let twist = (b * around + c * (from_axis - a).atan2(y)).wrapped(TAU) - PI;
    let from_coil = ((from_ring - f).squared() + g * twist.squared()).sqrt().min(from_ring + f);
    let ribs = d * (h * (i * twist).atan2(from_ring - f) + j * around).cos();
    -(e + f - a - from_axis).max(ribs + e - from_coil)
}

fn from_hexagon_centre<'g>(x: Term<'g>, y: Term<'g>) -> (Term<'g>, Term<'g>) {
    let (u, v) = ((x.abs().wrapped(SQRT_3) - SQRT_3 / 2.0).abs(), (y.abs().wrapped(3.0) - 1.5).abs());
    let (other_u, other_v) = (SQRT_3 / 2.0 - u, 1.5 - v);
    let gain = other_u.squared() + other_v.squared() - (u * u + v * v);
    (gain.select(other_u, u), gain.select(other_v, v))
}

fn woven_mesh<'g>([x, y, z, a, b, c, d, e, ..]: Parameters<'g>) -> Term<'g> {
    let thread = |across: Term<'g>, spacing: Term<'g>, height: Term<'g>| {
        (c * (across.wrapped(2.0 * spacing) - spacing)).squared() + (e * height).squared()
    };
    let (wave_x, wave_z) = (d * (PI / a * x).cos(), d * (PI / b * z).cos());
    let warp = thread(x, a, y - wave_z).min(thread(x - a, a, y + wave_z));
    warp.min(thread(z, b, y + wave_x)).min(thread(z - b, b, y - wave_x)).sqrt()
}

/// The distance to the nearest of `count` tubes that stand `spacing` radians apart on a ring.
fn polytubes<'g>(x: Term<'g>, z: Term<'g>, count: Term<'g>, spacing: Term<'g>, ring: Term<'g>) -> Term<'g> {
    let step = {
        let graph = Graph::default();
        let [nearest, tube, x, z, spacing, ring] = std::array::from_fn(|index| graph.parameter(index));
        let angle = tube * spacing;
        let squared = (x - ring * angle.sin()).squared() + (z - ring * angle.cos()).squared();
        graph.compact(6, &[nearest.min(squared), tube + 1.0])
    };
    let graph = x.graph;
    graph.repeat(count, step, &[graph.constant(1e8), graph.constant(0.0), x, z, spacing, ring])[0].sqrt()
}
