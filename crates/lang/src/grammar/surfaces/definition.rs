//! The items that make a new net: its orders, size and knots, and where its control points come from.

use super::{SurfaceResult, at, list, pair};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::{Span, Token};
use crate::vm::Vm;
use kinora_base::{DVec3, Rgb, Vec3s};
use kinora_field::Function;
use kinora_surface::{Axis, Direction, MAX_POINTS, Net, SurfaceError};

const USUAL_ORDER: usize = 4;
const SAMPLES: [usize; 2] = [24, 24];

enum Source {
    Points(Vec<DVec3>),
    /// Points to be fitted, with the number of control points if that differs from theirs.
    Fit(Option<[usize; 2]>, Vec<DVec3>),
    Functions(Vec<Function>),
    Revolve(Vec<DVec3>),
    Loft(Vec<Vec<DVec3>>),
}

/// The items that define a net, each with the place of its word.
#[derive(Default)]
struct Definition {
    order: Option<(Span, [usize; 2])>,
    size: Option<(Span, [usize; 2])>,
    closed: [bool; 2],
    knots: [Option<(Span, Vec<f64>)>; 2],
    weights: Option<(Span, Vec<f64>)>,
    colours: Option<(Span, Vec<Rgb>)>,
}

/// Whether a word is one of these items, and so not the name of another surface.
pub fn starts_item(word: &str) -> bool {
    kinora_syntax::schema::SURFACE_DEFINITION.has(word)
}

pub fn direction(vm: &mut Vm) -> Result<Direction> {
    let direction = match &*vm.word()? {
        "u" => Direction::U,
        "v" => Direction::V,
        _ => return Err(vm.expected("`u` or `v`")),
    };
    vm.skip();
    Ok(direction)
}

pub fn read(vm: &mut Vm, block: Span) -> Result<Net> {
    let (mut definition, mut source) = (Definition::default(), None);
    loop {
        let (word, span) = (vm.word()?, vm.span());
        match &*word {
            "order" => definition.order = Some((span, pair(vm.past())?)),
            "size" => definition.size = Some((span, pair(vm.past())?)),
            "closed" => definition.closed[direction(vm.past())? as usize] = true,
            "u" | "v" if definition.closed != [false; 2] => definition.closed[direction(vm)? as usize] = true,
            "u_knots" => definition.knots[0] = Some((span, list(vm.past(), Vm::float)?)),
            "v_knots" => definition.knots[1] = Some((span, list(vm.past(), Vm::float)?)),
            "weights" => definition.weights = Some((span, list(vm.past(), Vm::float)?)),
            "colours" | "colors" if vm.following() == Token::OpenBrace => {
                definition.colours = Some((span, list(vm.past(), Vm::rgb)?));
            }
            "points" | "fit" | "function" | "revolve" | "loft" => {
                if source.replace((span, read_source(vm, &word)?)).is_some() {
                    return Err(vm.error(span, "this surface has its control points already"));
                }
            }
            _ => break,
        }
    }
    let Some((span, source)) = source else {
        return Err(vm.expected("`points`, `fit`, `function`, `revolve`, `loft` or another surface"));
    };
    let mut net = definition.net(vm, block, span, source)?;
    if let Some((span, weights)) = definition.weights {
        net = at(vm, span, net.with_weights(weights))?;
    }
    if let Some((span, colours)) = definition.colours {
        net = at(vm, span, net.with_colours(colours))?;
    }
    Ok(net)
}

fn read_source(vm: &mut Vm, word: &str) -> Result<Source> {
    let points = |vm: &mut Vm| list(vm, Vm::vector);
    Ok(match word {
        "points" => Source::Points(points(vm.past())?),
        "revolve" => Source::Revolve(points(vm.past())?),
        "fit" => Source::Fit(if vm.past().peek()? == Token::OpenBrace { None } else { Some(pair(vm)?) }, points(vm)?),
        "loft" => Source::Loft(list(vm.past(), |vm| match &*vm.word()? {
            "section" => points(vm.past()),
            _ => Err(vm.expected("`section`")),
        })?),
        _ => {
            let coordinate = |_| function::required(vm.then()?);
            Source::Functions((0..3).map(coordinate).collect::<Result<_>>()?)
        }
    })
}

type MakeAxis = fn(Direction, usize, usize, bool) -> SurfaceResult<Axis>;

impl Definition {
    /// Returns the order in a direction. One that is not given is as high as `count` allows, up to the usual.
    fn order(&self, direction: Direction, count: usize) -> usize {
        self.order.map_or(count.clamp(2, USUAL_ORDER), |(_, order)| order[direction as usize])
    }

    /// Makes the axis of a direction. `usual` makes its knots if none are given.
    fn axis(&self, vm: &Vm, span: Span, direction: Direction, count: usize, usual: MakeAxis) -> Result<Axis> {
        let (order, closed) = (self.order(direction, count), self.closed[direction as usize]);
        let axis = at(vm, self.order.map_or(span, |(span, _)| span), usual(direction, order, count, closed))?;
        match &self.knots[direction as usize] {
            Some((span, knots)) => at(vm, *span, Axis::new(direction, order, count, closed, knots.clone())),
            None => Ok(axis),
        }
    }

    fn axes(&self, vm: &Vm, span: Span, size: [usize; 2], usual: MakeAxis) -> Result<[Axis; 2]> {
        if size[0].saturating_mul(size[1]) > MAX_POINTS {
            return at(vm, span, Err(SurfaceError::TooLarge(size[0].saturating_mul(size[1]))));
        }
        Ok([self.axis(vm, span, Direction::U, size[0], usual)?, self.axis(vm, span, Direction::V, size[1], usual)?])
    }

    fn net(&self, vm: &Vm, block: Span, span: Span, source: Source) -> Result<Net> {
        let size = || {
            self.size.ok_or_else(|| vm.error(block, "this surface needs `size`: its number of points in u and in v"))
        };
        let refuse = |item: Option<Span>, why| item.map_or(Ok(()), |item| Err(vm.error(item, why)));
        let [u_knots, v_knots] = self.knots.each_ref().map(|knots| knots.as_ref().map(|(span, _)| *span));
        let given_size = self.size.map(|(span, _)| span);
        let net = match source {
            Source::Points(points) => Net::new(self.axes(vm, size()?.0, size()?.1, Axis::uniform)?, points),
            Source::Fit(controls, points) => {
                let (place, size) = size()?;
                Net::fitted(self.axes(vm, place, controls.unwrap_or(size), Axis::for_fit)?, size, &points)
            }
            Source::Functions(functions) => {
                let (place, size) = self.size.unwrap_or((span, SAMPLES));
                let axes = self.axes(vm, place, size, Axis::for_fit)?;
                let [us, vs] = axes.each_ref().map(|axis| axis.sites(axis.count()));
                let sites = Vec3s::from_fn(size[0] * size[1], |at| DVec3::new(us[at % size[0]], vs[at / size[0]], 0.0));
                let [x, y, z] = [0, 1, 2].map(|coordinate| functions[coordinate].values(&sites, vm.frame.noise()));
                let points: Vec<_> = (0..sites.len()).map(|at| DVec3::new(x[at], y[at], z[at])).collect();
                Net::fitted(axes, size, &points)
            }
            Source::Revolve(profile) => {
                refuse(
                    given_size.or(u_knots),
                    "`revolve` takes its size from its profile, and its u knots from a circle",
                )?;
                Net::revolved(self.axis(vm, span, Direction::V, profile.len(), Axis::uniform)?, &profile)
            }
            Source::Loft(sections) => {
                refuse(given_size.or(u_knots).or(v_knots), "`loft` takes its size and knots from its sections")?;
                let shortest = sections.iter().map(Vec::len).min().unwrap_or(0);
                let orders = [self.order(Direction::U, shortest), self.order(Direction::V, sections.len())];
                Net::lofted(orders, self.closed, &sections)
            }
        };
        at(vm, span, net)
    }
}
