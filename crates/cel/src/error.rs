//! Why a figure cannot be drawn.

use crate::Request;
use crate::budget::{MAX_POINTS, MAX_TOTAL_POINTS};
use kinora_motion::rig::{Rig, RigError};

/// Why a figure cannot be drawn at a moment.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DrawError {
    /// The effect of this name cannot be applied.
    #[error("`fx {0}` {1}")]
    Effect(&'static str, EffectError),
    /// The effect of this name was not given a parameter that it requires.
    #[error("`{0}` needs its `{name}`: {help}", name = .1.name, help = .1.help)]
    MissingArgument(&'static str, &'static crate::effects::Parameter),
    /// A `hatch` is past the limit on points.
    #[error("`hatch` would make more than {} million points for one frame: widen its gap", MAX_POINTS / 1e6)]
    HatchTooFine,
    /// A group, or all of a frame's cels, are past the limit on points.
    #[error("the drawings come to more than {} million points for one frame, with their curves, strokes and soft mattes", MAX_TOTAL_POINTS / 1e6)]
    TooLarge,
    /// The figure can be drawn once these requests have been answered.
    #[error("an effect on time needs the scene at a time for which it has not been evaluated")]
    Unevaluated(Vec<Request>),
}

/// What is wrong with an effect. Each message follows the effect's name.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EffectError {
    #[error(
        "would make more than {} million points for one frame: lower its count, or that of an effect beside it",
        MAX_POINTS / 1e6
    )]
    TooManyPoints,
    #[error("cannot take apart so many outlines within one another")]
    TooDeeplyNested,
    #[error("has a `curve` with no outline")]
    EmptyCurve,
    #[error("with `ratio` needs keys above 0")]
    RatioKeys,
    #[error("needs a direction for `about`")]
    ZeroAxis,
    #[error("has {offsets} offsets for {columns} by {rows} nodes")]
    OffsetCount { offsets: usize, columns: usize, rows: usize },
    #[error("needs its `mouth` below the top; `axis` turns it to point another way")]
    MouthAtTop,
    #[error("needs its `pins` in pairs")]
    UnpairedPin,
    #[error("has {weights} weights for {drawings} drawings")]
    WeightCount { weights: usize, drawings: usize },
    #[error("needs drawing {0} to have the same outlines and points as the base")]
    UnlikeDrawing(usize),
    #[error("asks for drawing {number} of {count}")]
    NoSuchDrawing { number: usize, count: usize },
    #[error("needs 1 to {most} `bones`, not {0}", most = Rig::MAX_JOINTS / 2)]
    BoneCount(usize),
    #[error("needs pose {0} to have the same lines and points as its `bones`")]
    UnlikePose(usize),
    #[error("has no limb {0} in its `bones`")]
    NoSuchLimb(usize),
    #[error(transparent)]
    Rig(RigError),
}

/// Like `collect`, but goes on after [`DrawError::Unevaluated`], so that one round of evaluation answers all requests.
pub(crate) fn collect_all<T>(results: impl IntoIterator<Item = Result<T, DrawError>>) -> Result<Vec<T>, DrawError> {
    let (mut values, mut requests) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Err(DrawError::Unevaluated(more)) => requests.extend(more),
            result => values.push(result?),
        }
    }
    if requests.is_empty() { Ok(values) } else { Err(DrawError::Unevaluated(requests)) }
}
