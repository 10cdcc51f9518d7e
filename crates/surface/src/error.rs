//! Why numbers make no surface.

use crate::{Direction, MAX_ORDER, MAX_POINTS};

/// Why numbers make no surface.
#[allow(missing_docs, reason = "the messages describe the variants")]
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SurfaceError {
    #[error("the order in {direction} is {order}, but it must be from 2 to {MAX_ORDER}")]
    Order { direction: Direction, order: usize },
    #[error(
        "order {order} in {direction} needs at least {order} control points in {direction}, but there are {count}, \
         which allow an order of at most {count}"
    )]
    TooFewForOrder { direction: Direction, order: usize, count: usize },
    #[error("a size of {} by {} needs {} {what}, but there are {found}", size[0], size[1], size[0] * size[1])]
    Count { what: &'static str, size: [usize; 2], found: usize },
    #[error("this surface would have {0} control points, but the limit is {MAX_POINTS}")]
    TooLarge(usize),
    #[error("{direction}_knots needs {expected} values ({rule}), but has {found}")]
    KnotCount { direction: Direction, expected: usize, rule: &'static str, found: usize },
    #[error("{direction}_knots must not fall: value {place} is {value}, but it must be at least {least}")]
    FallingKnot { direction: Direction, place: usize, value: f64, least: f64 },
    #[error("the {direction} knot {value} comes {found} times, but at this order it may come at most {most} times")]
    RepeatedKnot { direction: Direction, value: f64, found: usize, most: usize },
    #[error("{direction}_knots leave no surface: value {last} must be greater than value {first}, which is {value}")]
    NoRange { direction: Direction, first: usize, last: usize, value: f64 },
    #[error("the last of the {0}_knots closes the loop, so it must come once: repeat the first instead")]
    RepeatedSeam(Direction),
    #[error("{direction} = {value} is off the surface, where {direction} runs from {} to {}", range[0], range[1])]
    OutOfRange { direction: Direction, value: f64, range: [f64; 2] },
    #[error("the order in {direction} can only be raised: it is {order} already, and {wanted} is less")]
    Lowered { direction: Direction, order: usize, wanted: usize },
    #[error("weight {place} is {value}, but weights must be greater than 0")]
    Weight { place: usize, value: f64 },
    #[error("{what} {place} of this surface is not a finite number")]
    NotFinite { what: &'static str, place: usize },
    #[error("{found} points in {direction} cannot settle {count} control points of order {order}: use fewer")]
    Unsettled { direction: Direction, found: usize, count: usize, order: usize },
}
