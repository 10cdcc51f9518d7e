//! What the table says of each effect. The language, the help, the editor and the docs all read it.

use super::context::EffectContext;
use super::{Result, bends, blends, copies, depth, filters, lines, placement, skeleton, time, waves};
use crate::{Drawing, Figure};
use kinora_motion::Parts;

/// All effects, by chapter of the reference.
pub static GROUPS: [Group; 9] = [
    Group { name: "placement", title: "Camera and placement", kinds: placement::KINDS },
    Group { name: "bends", title: "Bends and warps", kinds: bends::KINDS },
    Group { name: "waves", title: "Waves and noise", kinds: waves::KINDS },
    Group { name: "depth", title: "Pseudo-3D", kinds: depth::KINDS },
    Group { name: "lines", title: "Outlines", kinds: lines::KINDS },
    Group { name: "copies", title: "Parts, copies and visibility", kinds: copies::KINDS },
    Group {
        name: "blends",
        title: "Drawing to drawing",
        kinds: &[blends::CHANGE, blends::POSES, skeleton::SKELETON, skeleton::REACH, blends::SWAP],
    },
    Group { name: "time", title: "Effects on time", kinds: time::KINDS },
    Group { name: "filters", title: "Blur and glow", kinds: filters::KINDS },
];

/// Every kind of effect.
pub fn all() -> impl Iterator<Item = &'static Kind> {
    GROUPS.iter().flat_map(|group| group.kinds)
}

/// The effect with this name.
pub fn find(name: &str) -> Option<&'static Kind> {
    all().find(|kind| kind.name == name)
}

/// Related effects.
#[derive(Debug)]
pub struct Group {
    /// The group's name, in one word.
    pub name: &'static str,
    /// The heading in the reference.
    pub title: &'static str,
    /// The group's effects.
    pub kinds: &'static [Kind],
}

/// A row of the table.
#[derive(Debug)]
pub struct Kind {
    /// The word after `fx`.
    pub name: &'static str,
    /// What the effect does, in a sentence or two.
    pub help: &'static str,
    /// The parameters, in the order that unnamed values take.
    pub parameters: &'static [Parameter],
    /// Whether ANTICS had an effect of this name.
    pub is_historical: bool,
    /// Whether it draws its figure at other moments than the one asked for.
    pub shifts_time: bool,
    /// Whether it changes with time even when nothing is keyed.
    pub(super) is_self_animated: bool,
    /// Whether it cuts the drawing into pieces.
    pub(super) cuts: bool,
    /// Whether it moves a drawing's pieces singly.
    pub(super) moves_pieces: bool,
    pub(super) action: Action,
}

#[derive(Debug)]
pub(super) enum Action {
    /// The function is given the drawing with the centre of its box at the origin, and with `axis` turned level.
    Edit(fn(&EffectContext, &mut Drawing) -> Result<()>),
    /// Draws the figure itself, where it lies.
    Draw(fn(&EffectContext, &Figure) -> Result<Drawing>),
}

impl Kind {
    pub(super) const fn new(
        name: &'static str,
        help: &'static str,
        parameters: &'static [Parameter],
        edit: fn(&EffectContext, &mut Drawing) -> Result<()>,
    ) -> Self {
        let action = Action::Edit(edit);
        Self {
            name,
            help,
            parameters,
            is_historical: false,
            shifts_time: false,
            is_self_animated: false,
            cuts: false,
            moves_pieces: false,
            action,
        }
    }

    pub(super) const fn drawing(
        name: &'static str,
        help: &'static str,
        parameters: &'static [Parameter],
        draw: fn(&EffectContext, &Figure) -> Result<Drawing>,
    ) -> Self {
        Self { action: Action::Draw(draw), ..Self::new(name, help, parameters, |_, _| Ok(())) }
    }

    pub(super) const fn historical(self) -> Self {
        Self { is_historical: true, ..self }
    }

    pub(super) const fn on_time(self) -> Self {
        Self { shifts_time: true, ..self }
    }

    pub(super) const fn cutting(self) -> Self {
        Self { cuts: true, ..self }
    }

    pub(super) const fn moving_pieces(self) -> Self {
        Self { moves_pieces: true, ..self }
    }

    pub(super) const fn self_animated(self) -> Self {
        Self { is_self_animated: true, ..self }
    }

    /// The index of the parameter with this name.
    pub fn position(&self, parameter: &str) -> Option<usize> {
        self.parameters.iter().position(|known| known.name == parameter)
    }
}

/// Something that an effect can be given.
#[derive(Debug)]
pub struct Parameter {
    /// The word that labels its value.
    pub name: &'static str,
    /// What the value means.
    pub help: &'static str,
    /// The type of the value.
    pub sort: Sort,
    /// Whether the value is needed, and whether it can turn the effect off.
    pub role: Role,
    /// The numbers that hold if none are given.
    pub default: Option<Parts>,
    /// The least and the most that each of its numbers may be.
    pub range: [f64; 2],
    /// A value that shows the effect well, as scene text. Empty if the default does.
    pub showcase: &'static str,
    /// What the value is on the clock, if it is a time. Text that is rewritten for another clock has to change it.
    pub time: Option<TimeKind>,
}

/// The two kinds of time that a parameter can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeKind {
    /// A value of the clock.
    Instant,
    /// The difference between two values of the clock.
    Duration,
}

/// What the language reads for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A float.
    Number,
    /// A float that may be left out after the name, and is then 1.
    Switch,
    /// A vector of this many components.
    Vector(usize),
    /// A colour, with its transmit.
    Colour,
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
    /// A drawing.
    Figure,
    /// Floats or vectors in braces.
    Numbers,
    /// Drawings in braces.
    Figures,
    /// The name of a sound file.
    Sound,
}

/// How much a parameter matters to its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// While all of an effect's amounts have their defaults, it changes nothing.
    Amount,
    /// The parameter may be left out.
    Optional,
    /// The parameter has to be given.
    Required,
}

/// No number is larger, which leaves room to multiply a few.
pub(super) const LARGEST: f64 = 1e9;

impl Parameter {
    pub(super) const fn new(name: &'static str, sort: Sort, help: &'static str) -> Self {
        Self {
            name,
            help,
            sort,
            role: Role::Optional,
            default: None,
            range: [-LARGEST, LARGEST],
            showcase: "",
            time: None,
        }
    }

    pub(super) const fn or(self, default: Parts) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) const fn shown(self, showcase: &'static str) -> Self {
        Self { showcase, ..self }
    }

    pub(super) const fn within(self, least: f64, most: f64) -> Self {
        Self { range: [least, most], ..self }
    }

    pub(super) const fn at_least(self, least: f64) -> Self {
        self.within(least, LARGEST)
    }

    pub(super) const fn timed(self, kind: TimeKind) -> Self {
        Self { time: Some(kind), ..self }
    }

    pub(super) const fn into_amount(self) -> Self {
        Self { role: Role::Amount, ..self }
    }

    pub(super) const fn required(self) -> Self {
        Self { role: Role::Required, default: None, ..self }
    }

    /// The default, as scene text.
    pub fn default_text(&self) -> Option<String> {
        let list = |parts: &[f64]| parts.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
        Some(match (self.sort, self.default) {
            (Sort::Choice(words), _) => words.first()?.to_string(),
            (Sort::Switch, _) => "off".into(),
            (Sort::Vector(size), Some(parts)) => format!("<{}>", list(&parts[..size])),
            (Sort::Colour, Some([red, green, blue, _, transmit])) => {
                format!("rgbt <{}>", list(&[red, green, blue, transmit]))
            }
            (_, parts) => parts?[0].to_string(),
        })
    }

    /// "0 to 1", "0 or more" or nothing.
    pub fn range_text(&self) -> Option<String> {
        match self.range {
            [least, _] if least == -LARGEST => None,
            [least, LARGEST] => Some(format!("{least} or more")),
            [least, most] => Some(format!("{least} to {most}")),
        }
    }
}

pub(super) const fn number(name: &'static str, default: f64, help: &'static str) -> Parameter {
    Parameter::new(name, Sort::Number, help).or([default; 5])
}

pub(super) const fn amount(name: &'static str, neutral: f64, help: &'static str) -> Parameter {
    number(name, neutral, help).into_amount()
}

/// A size that is divided by.
pub(super) const fn span(name: &'static str, default: f64, help: &'static str) -> Parameter {
    number(name, default, help).at_least(0.001)
}

pub(super) const fn pair(name: &'static str, [x, y]: [f64; 2], help: &'static str) -> Parameter {
    Parameter::new(name, Sort::Vector(2), help).or([x, y, 0.0, 0.0, 0.0])
}

pub(super) const fn switch(name: &'static str, help: &'static str) -> Parameter {
    Parameter::new(name, Sort::Switch, help).or([0.0; 5])
}

pub(super) const fn figure(name: &'static str, help: &'static str) -> Parameter {
    Parameter::new(name, Sort::Figure, help)
}

pub(super) const AXIS: Parameter = number("axis", 0.0, "turns the whole effect, in degrees");
pub(super) const PIVOT: Parameter = pair("pivot", [0.5, 0.5], "the place that stays put");
pub(super) const AT: Parameter = pair("at", [0.5, 0.5], "its centre");
pub(super) const VARIANT: Parameter = number("variant", 0.0, "another whole number gives another random pattern");
