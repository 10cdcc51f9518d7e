//! The internal functions that are polynomials, scaled by their first parameter and then limited.

use super::{Parameters, Term, rotated};
use std::f64::consts::SQRT_2;

pub(super) fn value(number: usize, parameters: Parameters) -> Option<Term> {
    let [_, _, _, a, b, ..] = parameters;
    if let Some(cylinder) = cylinder(number, parameters) {
        return Some((a * cylinder).clamp(-b, b));
    }
    Some((a * curve(number, parameters).or_else(|| surface(number, parameters))?).clamp(-10.0, 10.0))
}

/// Where a point lies in the plane of a curve, which is extruded along z or, if `mode` is positive, revolved about y.
fn in_plane<'g>([x, y, z, ..]: Parameters<'g>, [mode, offset, degrees]: [Term<'g>; 3]) -> (Term<'g>, Term<'g>) {
    let (u, v) = rotated((x.hypot(z) - offset, y), degrees);
    ((-mode).select(u, x), (-mode).select(v, y))
}

/// `f_algbr_cyl1` to `f_algbr_cyl4`.
fn cylinder(number: usize, parameters: Parameters) -> Option<Term> {
    let [_, _, _, _, _, c, d, e, ..] = parameters;
    let (u, v) = in_plane(parameters, [c, d, e]);
    let (u2, v2) = (u * u, v * v);
    Some(match number {
        0 => u.abs() * u2 - u2 + v2,
        1 => -(2.0 * (u2 * u2) - 3.0 * u2 * v + v2 - 2.0 * v2 * v + v2 * v2),
        2 => -(u2 * u2 + u2 * v2 - 2.0 * u2 * v - u * v2 + v2),
        3 => -((u2 + v2).squared() + 3.0 * u2 * v - v2 * v),
        _ => return None,
    })
}

/// The functions whose names end in `_2d`.
fn curve(number: usize, parameters: Parameters) -> Option<Term> {
    let [_, _, _, _, b, c, d, e, f, g, ..] = parameters;
    let (u, v) = in_plane(parameters, if matches!(number, 50 | 67) { [e, f, g] } else { [d, e, f] });
    let (u2, v2) = (u * u, v * v);
    Some(match number {
        15 => v2 * (v2 - c * c) - u2 * (u2 - b * b),            // devils_curve
        21 => -v2 * (1.0 + (c - 4.0 * b) * u) - u2 * (1.0 + c), // folium_surface
        34 => c * c * u2 * (u2 - b * c) - v2,                   // kampyle_of_eudoxus
        39 => c * c * u2 * (b * b - u2) - v2,                   // lemniscate_of_gerono
        50 => d * d * u2 * u * (b + c * u) - v2,                // piriform
        67 => d * d * u2 * (b + u) - (c - u) * v2,              // strophoid
        75 => c - v * (b * b + u2),                             // witch_of_agnesi
        _ => return None,
    })
}

fn surface(number: usize, parameters: Parameters) -> Option<Term> {
    let [x, y, z, _, b, c, d, ..] = parameters;
    let [x2, y2, z2, b2, c2] = [x, y, z, b, c].map(Term::squared);
    let [x4, y4, z4] = [x2, y2, z2].map(Term::squared);
    // Squared distances from the origin and from each axis.
    let (r2, from_x, from_y, from_z) = (x2 + y2 + z2, y2 + z2, x2 + z2, x2 + y2);
    let pairs = x2 * y2 + x2 * z2 + y2 * z2;
    Some(match number {
        4 => y2 * (b2 - from_y) - (from_y + 2.0 * b * y - b2).squared(), // bicorn
        5 => b * from_y * y - r2 * r2,                                   // bifolia
        8 => b * boy_surface(parameters),
        11 => x2 * z2 - y,         // crossed_trough
        12 => y2 * y - x2 * x + z, // cubic_saddle
        // cushion, odd
        13 | 43 => {
            let without_y = z2 * x2 - z4 - 2.0 * z * x2 + 2.0 * z2 * z + x2 - z2 - (x2 - z).squared();
            without_y - y4 + y2 * (2.0 * z + 1.0 - 2.0 * x2 - z2)
        }
        14 => y4 - from_y * from_y + 0.36 * x2 - 0.25 * y2, // devils_curve
        16 => dupin_cyclid(parameters),
        // enneper
        18 => {
            let w = (y2 - x2) / (z.abs() - 0.2).select(0.2, z);
            0.375 * w.squared() - (0.5 * w + 2.0 / 9.0 * z2).pow(3.0)
        }
        20 => from_x * (1.0 + (c - 4.0 * b) * x) + x2 * (1.0 + c), // folium_surface
        22 => (x4 * x + x4) * 0.5 - from_x,                        // glob
        23 => (0.1 * x2 + y2) * z2 * z - (2.0 * x2 + from_x - 1.0).pow(3.0), // heart
        30 => -4.0 * (r2 - 13.0).pow(3.0) - 27.0 * (3.0 * x2 + y2 - 4.0 * z2 - 12.0).squared(), // hunt_surface
        // hyperbolic_torus
        31 => 2.0 * (b2 + c2) * (x2 - z2) - (from_z - z2).squared() - (b2 - c2) * (2.0 * y2 + (b2 - c2)),
        33 => c2 * x2 * (x2 - b2) - from_x, // kampyle_of_eudoxus
        // klein_bottle
        35 => {
            let w = r2 - 2.0 * y - 1.0;
            -(r2 + 2.0 * y - 1.0) * (w * w - 8.0 * z2) - 16.0 * x * z * w
        }
        36 => r2 + pairs - x4 - y4 - z4 - 1.0, // kummer_surface_v1
        37 => 1.0 - x4 - y4 - z4 - b * r2 - c * pairs - d * x * y * z, // kummer_surface_v2
        38 => x2 - x4 - from_x,                // lemniscate_of_gerono
        41 => y2 * (1.0 - from_x) - 4.0 * x2 * r2, // mitre
        42 => 6.0 * y * z - y2 * y - z2 * z,   // nodal_cubic
        44 => d * b2 * from_y + c2 - (r2 + b2).squared(), // ovals_of_cassini
        45 => y - from_y,                      // paraboloid
        46 => (b2 + c2) * (x2 - z) - (from_z - z).squared() - (b2 - c2) * (y2 + (b2 - c2)), // parabolic_torus
        48 => x4 + y4 + z4 - r2,               // pillow
        49 => x4 - x2 * x + from_x,            // piriform
        54 => y - x4 - z4,                     // quartic_paraboloid
        55 => y - x4 + z4,                     // quartic_saddle
        56 => b2 * c2 - from_y * (y2 + c2),    // quartic_cylinder
        65 => -(pairs + x * y * z),            // steiners_roman
        66 => d * d * x2 * (b + x) - (c - x) * from_x, // strophoid
        71 => 4.0 * b2 * from_y - (r2 + (b2 - c2)).squared(), // torus2
        72 => 20.0 * r2 - 17.0 - 4.0 * x4 - 4.0 * from_x.squared() - 17.0 * x2 * from_x, // torus_gumdrop
        73 => y * z2 - x2,                     // umbrella
        74 => b * (1.0 - y) - from_y * y,      // witch_of_agnesi
        _ => return None,
    })
}

fn boy_surface([x, y, z, ..]: Parameters) -> Term {
    let [x2, y2, z2] = [x, y, z].map(Term::squared);
    let (s, w, z4) = (x2 + y2, 1.0 - z, z2 * z2);
    let first = 27.0 * s.squared() - 24.0 * z2 * s + 36.0 * SQRT_2 * y * z * (y2 - 3.0 * x2) + 4.0 * z4;
    let second = -81.0 * s.squared() - 72.0 * z2 * s + 108.0 * SQRT_2 * x * z * (x2 - 3.0 * y2) + 4.0 * z4;
    let wz = w * z;
    64.0 * wz.pow(3.0) - 48.0 * wz.squared() * (3.0 * s + 2.0 * z2) + 12.0 * wz * first + (9.0 * s - 2.0 * z2) * second
}

fn dupin_cyclid([x, y, z, _, b, c, d, e, f, ..]: Parameters) -> Term {
    let (r2, m, w, f2) = (x * x + y * y + z * z, c * c - e * e, d * x + e * y, f * f);
    let quartic = (m - (d + b).squared()) * (m - (d - b).squared()) * r2.squared();
    let cubic = 2.0 * f2 * ((m - d * d + b * b) * (2.0 * w - f2) - 4.0 * e * c * c * y) * r2;
    -(quartic + cubic + 4.0 * f2.squared() * (w * (w - f2) + (b * y).squared()) + f2.pow(4.0))
}
