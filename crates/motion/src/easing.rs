//! Easing curves by name.

use crate::clock_type::ClockType;
use crate::family::{Direction, Family};
use crate::number::Number;
use crate::spacing::Spacing;
use kinora_base::Content;
use std::f64::consts::TAU;
use std::str::FromStr;

/// A curve from progress in time to progress in value. Parse one from its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Easing(pub(crate) Curve);

#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub(crate) enum Curve {
    #[default]
    Linear,
    Clock(ClockType),
    Family(Family, Direction),
    /// The two handles of a CSS `cubic-bezier()`.
    Bezier([f64; 4]),
    Steps {
        count: f64,
        jumps_at_start: bool,
        jumps_at_end: bool,
    },
    Spring {
        cycles: f64,
        damping: f64,
    },
    Hop,
    /// A fall and `count` rebounds, each `keep` times as high as the last.
    Rebound {
        count: u8,
        keep: f64,
    },
    Swing {
        cycles: f64,
        phase: f64,
    },
    Spacing(Spacing),
}

const MAX_REBOUNDS: f64 = 50.0;

/// Why a name is no easing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownEasing(String);

const NAMED: [(&str, Curve); 11] = [
    ("linear", Curve::Linear),
    ("steady", Curve::Linear),
    ("smooth", Curve::Family(Family::Sine, Direction::InOut)),
    ("hop", Curve::Hop),
    ("spring", Curve::Spring { cycles: 3.0, damping: 4.0 }),
    ("ease", Curve::Bezier([0.25, 0.1, 0.25, 1.0])),
    ("ease-in", Curve::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("ease-out", Curve::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("ease-in-out", Curve::Bezier([0.42, 0.0, 0.58, 1.0])),
    ("step-start", Curve::Steps { count: 1.0, jumps_at_start: true, jumps_at_end: false }),
    ("step-end", Curve::Steps { count: 1.0, jumps_at_start: false, jumps_at_end: true }),
];

impl Easing {
    /// The names that take no arguments, ClockMod's letters aside.
    pub fn names() -> impl Iterator<Item = String> {
        let families = Family::NAMES
            .iter()
            .flat_map(|(family, _)| Direction::PREFIXES.iter().map(move |(prefix, _)| format!("{prefix}{family}")));
        NAMED.iter().map(|(name, _)| name.to_string()).chain(families)
    }

    /// Whether it is one of ClockMod's types.
    pub fn has_strength(&self) -> bool {
        matches!(self.0, Curve::Clock(_))
    }

    /// The full name of ClockMod's type, if it is one.
    pub fn clock_type(&self) -> Option<String> {
        if let Curve::Clock(kind) = self.0 { Some(format!("{kind:?}").replace("SCurve", "S-curve")) } else { None }
    }

    /// The four numbers of a `cubic-bezier()`.
    pub fn handles(&self) -> Option<[f64; 4]> {
        if let Curve::Bezier(handles) = self.0 { Some(handles) } else { None }
    }

    /// The value at `t`, which is held within 0 to 1. ClockMod's types have strength 1.
    pub fn at(&self, t: f64) -> f64 {
        self.0.at(t.within_unit(), 1.0)
    }
}

impl Curve {
    /// `u` lies within 0 to 1. Only ClockMod's types have a strength.
    pub fn at<N: Number>(&self, u: N, strength: N) -> N {
        match *self {
            Self::Linear => u,
            Self::Clock(kind) => kind.at(u, strength),
            Self::Family(family, direction) => family.at(direction, u),
            Self::Bezier(handles) => bezier(handles, u),
            Self::Steps { count, jumps_at_start, jumps_at_end } => {
                let (first, last) = (f64::from(jumps_at_start), f64::from(jumps_at_end));
                (((u * count).whole() + first) / (count - 1.0 + first + last)).within_unit()
            }
            Self::Spring { cycles, damping } => {
                (u.rest() * (u * -damping).exponential() * (u * (TAU * cycles)).cosine()).rest()
            }
            Self::Hop => u * u.rest() * 4.0,
            Self::Rebound { count, keep } => rebound(count, keep, u),
            Self::Swing { cycles, phase } => ((u * cycles + phase) * TAU).sine(),
            Self::Spacing(ref spacing) => spacing.at(u),
        }
    }
}

/// Time is in units of the first fall, in which a parabola of height h lasts 2 sqrt(h).
fn rebound<N: Number>(count: u8, keep: f64, u: N) -> N {
    let half_widths = std::iter::successors(Some(keep.sqrt()), |half| Some(half * keep.sqrt())).take(count.into());
    let time = (u * (1.0 + 2.0 * half_widths.clone().sum::<f64>())).kept();
    let (mut height, mut start) = ((time * time).rest().kept(), 1.0);
    for half in half_widths {
        height = (time - start).choose(height, (time - start) * (u.constant(start + 2.0 * half) - time)).kept();
        start += 2.0 * half;
    }
    (u - 1.0).choose(height.rest(), u)
}

/// Finds the curve's parameter for `u` by halving, which needs no loop that depends on the value.
fn bezier<N: Number>([x1, y1, x2, y2]: [f64; 4], u: N) -> N {
    let cubic = |t: N, a: f64, b: f64| ((t * (1.0 + 3.0 * (a - b)) + 3.0 * (b - 2.0 * a)) * t + 3.0 * a) * t;
    let (mut t, mut step) = (u.constant(0.5), 0.25);
    for _ in 0..36 {
        t = (cubic(t, x1, x2) - u).choose(t + step, t - step).kept();
        step /= 2.0;
    }
    (u.constant(0.0) - u).choose((u - 1.0).choose(cubic(t, y1, y2), u), u)
}

impl FromStr for Easing {
    type Err = UnknownEasing;

    /// Full names come before ClockMod's rule that the first letter is enough.
    fn from_str(written: &str) -> Result<Self, UnknownEasing> {
        let name = written.trim().to_ascii_lowercase();
        let refuse = |why: &str| UnknownEasing(format!("\"{written}\" is not an easing: {why}"));
        let curve = if let Some((function, arguments)) = name.split_once('(') {
            let arguments = arguments.strip_suffix(')').ok_or_else(|| refuse("it lacks its `)`"))?;
            with_arguments(function.trim(), &arguments.split(',').map(str::trim).collect::<Vec<_>>()).map_err(refuse)?
        } else if let Some(curve) = look_up(&NAMED, &name) {
            curve
        } else if let Some((direction, family)) = split_direction(&name) {
            let families = Family::NAMES.map(|(name, _)| name).join(", ");
            Curve::Family(
                look_up(&Family::NAMES, family).ok_or_else(|| refuse(&format!("the families are {families}")))?,
                direction,
            )
        } else if let Some(letter) = name.chars().next() {
            Curve::Clock(look_up(&ClockType::LETTERS, letter).ok_or_else(|| {
                refuse("expected a name such as \"smooth\" or \"out-bounce\", or one of A, D, S, T, J, B, O, W and R")
            })?)
        } else {
            Curve::Linear
        };
        Ok(Self(curve))
    }
}

fn look_up<K: PartialEq, V: Copy>(table: &[(K, V)], key: K) -> Option<V> {
    table.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

fn split_direction(name: &str) -> Option<(Direction, &str)> {
    Direction::PREFIXES.iter().find_map(|&(prefix, direction)| Some((direction, name.strip_prefix(prefix)?)))
}

fn with_arguments(function: &str, arguments: &[&str]) -> Result<Curve, &'static str> {
    let number = |text: &&str| text.parse::<f64>().ok().filter(|value| value.is_finite());
    let numbers = arguments.iter().map(number).collect::<Option<Vec<f64>>>().unwrap_or_default();
    let directed = split_direction(function).filter(|(_, family)| matches!(*family, "power" | "back"));
    let (direction, function) = directed.unwrap_or((Direction::In, function));
    match (function, &numbers[..]) {
        ("cubic-bezier", &[x1, y1, x2, y2]) if [x1, x2].iter().all(|x| (0.0..=1.0).contains(x)) => {
            Ok(Curve::Bezier([x1, y1, x2, y2]))
        }
        ("cubic-bezier", _) => Err("expected cubic-bezier(x1, y1, x2, y2) with x1 and x2 from 0 to 1"),
        ("spring", &[cycles, damping]) if damping >= 0.0 => Ok(Curve::Spring { cycles, damping }),
        ("spring", _) => Err("expected spring(cycles, damping) with a damping of 0 or more"),
        ("power", &[exponent]) if exponent > 0.0 => Ok(Curve::Family(Family::Power(exponent), direction)),
        ("power", _) => Err("expected one exponent above 0"),
        ("back", &[pull]) => Ok(Curve::Family(Family::Back(pull), direction)),
        ("back", _) => Err("expected one number"),
        ("bounce", &[count, keep]) if (0.0..=MAX_REBOUNDS).contains(&count) && (0.0..=1.0).contains(&keep) => {
            Ok(Curve::Rebound { count: count as u8, keep })
        }
        ("bounce", _) => Err("expected bounce(count, keep) with a count from 0 to 50 and a keep from 0 to 1"),
        ("sine", &[cycles]) => Ok(Curve::Swing { cycles, phase: 0.0 }),
        ("sine", &[cycles, phase]) => Ok(Curve::Swing { cycles, phase }),
        ("sine", _) => Err("expected sine(cycles) or sine(cycles, phase)"),
        ("spacing", marks) => Spacing::new(marks)
            .map(Curve::Spacing)
            .ok_or("expected 1 to 10 pairs of time and progress, with the times rising between 0 and 1"),
        ("steps", _) => steps(arguments)
            .ok_or("expected steps(count) or steps(count, jump-start, jump-end, jump-both or jump-none)"),
        _ => Err(
            "those with arguments are cubic-bezier, steps, spring, bounce, sine, spacing, power and back; only the last two take in- or out-",
        ),
    }
}

fn steps(arguments: &[&str]) -> Option<Curve> {
    let count = f64::from(arguments.first()?.parse::<u32>().ok().filter(|&count| count > 0)?);
    let (jumps_at_start, jumps_at_end) = match arguments[1..] {
        [] | ["end" | "jump-end"] => (false, true),
        ["start" | "jump-start"] => (true, false),
        ["jump-both"] => (true, true),
        ["jump-none"] if count > 1.0 => (false, false),
        _ => return None,
    };
    Some(Curve::Steps { count, jumps_at_start, jumps_at_end })
}

#[cfg(test)]
mod tests {
    use super::Easing;

    #[test]
    fn curves_have_their_published_values() {
        for (name, t, expected) in [
            ("", 0.3, 0.3),
            ("smooth", 0.25, 0.146_446_609_4),
            ("in-out-cubic", 0.75, 0.9375),
            ("out-expo", 0.2, 0.75),
            ("in-circ", 0.6, 0.2),
            ("in-back", 0.5, -0.087_697_5),
            ("in-out-back", 0.25, -0.099_681_843_75),
            ("out-elastic", 0.15, 1.353_553_390_6),
            ("out-bounce", 0.5, 0.765_625),
            ("out-bounce", 0.95, 0.984_531_25),
            ("ease", 0.5, 0.802_403_387_6),
            ("cubic-bezier(0.3333333333, 0, 0.6666666667, 1)", 0.25, 0.15625),
            ("steps(4)", 0.3, 0.25),
            ("steps(4, start)", 0.3, 0.5),
            ("steps(3, jump-none)", 0.4, 0.5),
            ("steps(3, jump-both)", 0.0, 0.25),
            ("Out-Power(3)", 0.5, 0.875),
            ("bounce(3, 0.25)", 0.5, 0.765_625),
            ("bounce(1, 0.25)", 0.75, 0.75),
            ("sine(2, 0.25)", 0.25, -1.0),
            ("spacing(0.25, 0.7, 0.5, 0.7)", 0.25, 0.7),
            ("spacing(0.25, 0.7, 0.5, 0.7)", 0.4, 0.7),
            ("spacing(0.5, 0.5)", 0.3, 0.3),
            ("Accelerate", 0.5, 0.25),
            ("d", 0.5, 0.75),
            ("S-Curve", 0.25, 0.125),
            ("T", 0.25, 0.5),
            ("J", 0.25, 0.75),
            ("Bounce", 0.25, 0.25),
            ("O", 0.25, 0.5),
            ("W", 0.75, -1.0),
            ("R", 0.25, 1.0),
        ] {
            let value = name.parse::<Easing>().unwrap().at(t);
            assert!((value - expected).abs() < 1e-8, "{name} at {t} is {value}");
        }
    }

    #[test]
    fn named_curves_start_at_0_and_end_at_1() {
        for name in Easing::names().filter(|name| name != "hop" && name != "step-start") {
            let easing: Easing = name.parse().unwrap();
            assert!(easing.at(-1.0).abs() < 1e-12 && (easing.at(2.0) - 1.0).abs() < 1e-12, "{name}");
        }
    }

    #[test]
    fn a_misspelt_name_is_not_taken_for_its_first_letter() {
        for name in [
            "out-bonce",
            "steps(0)",
            "spring(1",
            "in-spring(1, 1)",
            "spacing(0.5, 0, 0.4, 1)",
            "cubic-bezier(2, 0, 0, 1)",
            "x",
        ] {
            assert!(name.parse::<Easing>().unwrap_err().to_string().contains(name));
        }
    }
}
