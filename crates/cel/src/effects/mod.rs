//! Effects: named changes to a drawing, measured in fractions of its size, with every number keyable.

mod area;
mod bends;
mod blends;
mod bones;
mod context;
mod copies;
mod cut;
mod depth;
mod filters;
mod line;
mod lines;
mod loudness;
pub mod manual;
mod noise;
mod placement;
mod shading;
mod skeleton;
mod stagger;
mod table;
mod time;
mod waves;
mod writing;

pub(crate) use area::{boundary, crossings};
pub(crate) use context::own_bulk as cost;
pub use loudness::Loudness;
pub use table::{GROUPS, Group, Kind, Parameter, Role, Sort, TimeKind, all, find};

use crate::{DrawError, Drawing, Figure, Moment};
use context::EffectContext;
use kinora_base::{Content, Digester, Shared};
use kinora_motion::Track;
use table::Action;

type Result<T> = std::result::Result<T, DrawError>;

/// The value given for a parameter.
#[derive(Clone, Debug, Content)]
pub enum Argument {
    /// A number, switch, vector or colour.
    Number(Track),
    /// The index of the chosen word.
    Choice(usize),
    /// A drawing, which may move.
    Figure(Shared<Figure>),
    /// A list of floats or vectors.
    Numbers(Vec<Track>),
    /// A list of drawings.
    Figures(Vec<Shared<Figure>>),
    /// A sound, as its loudness over time.
    Sound(Shared<Loudness>),
}

/// A kind of effect with its arguments.
#[derive(Clone, Debug)]
pub struct Effect {
    kind: &'static Kind,
    /// The argument of each parameter, or `None` where the default holds.
    arguments: Vec<Option<Argument>>,
    moves: bool,
}

impl Content for Effect {
    fn feed(&self, digester: &mut Digester) {
        (self.kind.name, &self.arguments).feed(digester);
    }
}

impl Effect {
    /// The arguments are in the order of the kind's parameters. `None`, or a shorter list, leaves defaults.
    pub fn new(kind: &'static Kind, mut arguments: Vec<Option<Argument>>) -> Result<Self> {
        arguments.resize(kind.parameters.len(), None);
        let is_missing =
            |(parameter, given): &(&Parameter, &Option<_>)| parameter.role == Role::Required && given.is_none();
        if let Some((parameter, _)) = kind.parameters.iter().zip(&arguments).find(is_missing) {
            return Err(DrawError::MissingArgument(kind.name, parameter));
        }
        let moves = |argument: &Argument| match argument {
            Argument::Number(track) => !track.is_constant(),
            Argument::Choice(_) => false,
            Argument::Sound(_) => true,
            Argument::Figure(figure) => figure.moves(),
            Argument::Numbers(tracks) => !tracks.iter().all(Track::is_constant),
            Argument::Figures(figures) => figures.iter().any(|figure| figure.moves()),
        };
        let moves = kind.is_self_animated || arguments.iter().flatten().any(moves);
        Ok(Self { kind, arguments, moves })
    }

    /// Draws a figure with the effect on it.
    pub fn apply(&self, figure: &Figure, moment: &Moment) -> Result<Drawing> {
        let fx = EffectContext::new(self, moment);
        // Cuts of no width would show as seams, so they are made only for pieces that will come apart.
        if fx.is_neutral() && !(self.kind.cuts && moment.wants_pieces) {
            return figure.draw(moment);
        }
        let moment = &Moment { wants_pieces: moment.wants_pieces || self.kind.moves_pieces, ..*moment };
        let fx = EffectContext::new(self, moment);
        let mut drawing = match self.kind.action {
            Action::Draw(draw) => draw(&fx, figure)?,
            Action::Edit(edit) => {
                let mut drawing = figure.draw(moment)?;
                // Most effects cut the curves first, and count their points only then.
                if drawing.flat_point_count(moment.tolerance) > crate::budget::MAX_TOTAL_POINTS {
                    return Err(fx.error(crate::EffectError::TooManyPoints));
                }
                let mut fx = fx.about(drawing.rest);
                fx.subject = Some(figure);
                drawing.transform(&fx.to_plane.inverse());
                edit(&fx, &mut drawing)?;
                drawing.transform(&fx.to_plane);
                drawing
            }
        };
        fx.afford(context::bulk(&drawing))?;
        // A long enough chain of zooms overflows, and then lies far outside any picture.
        for part in &mut drawing.parts {
            part.outlines.retain(|outline| outline.points.iter().all(|point| point.abs().cmplt(FAR).all()));
        }
        Ok(drawing)
    }

    /// Whether it takes each place of the plane to another, as a move or a warp does.
    pub(crate) fn carries_points(&self) -> bool {
        self.is_in(&["placement", "bends", "waves", "depth"])
    }

    fn is_in(&self, groups: &[&str]) -> bool {
        let mut kinds = GROUPS.iter().filter(|group| groups.contains(&group.name)).flat_map(|group| group.kinds);
        kinds.any(|kind| kind.name == self.kind.name)
    }

    /// Whether it draws its figure at other moments than the one asked for.
    pub fn shifts_time(&self) -> bool {
        self.kind.shifts_time
    }

    /// Whether it can treat the same drawing differently at different moments.
    pub fn moves(&self) -> bool {
        self.moves
    }
}

/// An outline with a coordinate this large is dropped, before further effects make it overflow.
const FAR: glam::DVec2 = glam::DVec2::splat(1e100);
