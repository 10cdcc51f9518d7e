//! User functions: built as a graph, then evaluated at one point, over batches or over intervals.
//!
//! A [`Graph`] inlines calls, folds constants and shares equal subexpressions as its [`Term`]s are combined.
//! [`Graph::finish`] drops what is unused and gives a [`Function`].

mod graph;
mod internal;
mod interval;
mod operation;
mod source;
mod tape;
mod term;
#[cfg(test)]
mod tests;

pub use graph::{Graph, TooLarge};
pub use interval::Interval;
pub use operation::{Binary, Unary};
pub use term::{Operand, Term};

use crate::{Colours, NoiseSettings, Pattern, Pigment, Spline, TextureContext, noise};
use kinora_base::{Column, Content, DAffine3, DVec3, Shared, Triple, Vec3s, with_stack};
use operation::{Node, Operation};
use smallvec::SmallVec;
use source::Source;
use std::sync::OnceLock;
use tape::Tape;

/// A function has at most as many results as a colour has components.
const MAX_RESULTS: usize = 5;

/// A function of some numbers, with one to five results. It is cheap to clone. Arguments that are left out count as 0.
#[derive(Clone, Debug, Content)]
pub struct Function(Shared<Program>);

#[derive(Debug, Content)]
struct Program {
    parameter_count: usize,
    /// The operations, each after its operands.
    nodes: Vec<Node>,
    results: Vec<u32>,
    sources: Vec<Shared<Source>>,
    /// How deeply evaluation recurses through sources, and how many of those levels are loops.
    depth: u32,
    loop_depth: u32,
    #[content(skip)]
    tape: OnceLock<Tape>,
}

impl Function {
    /// Makes the function that gives a pigment's red, green, blue, filter and transmit at x, y, z.
    pub fn pigment(pigment: Pigment) -> Self {
        Self::of_source(Source::Pigment(pigment), 3)
    }

    /// Makes the function that gives a pattern's value at x, y, z.
    pub fn pattern(pattern: Pattern) -> Self {
        Self::of_source(Source::Pattern(pattern), 3)
    }

    /// Makes the function that gives a spline's point at one parameter.
    pub fn spline(spline: Shared<Spline>) -> Self {
        Self::of_source(Source::Spline(spline), 1)
    }

    /// Makes the function that gives the point x, y, z after a transform.
    pub fn transform(by: &DAffine3) -> Self {
        let graph = Graph::default();
        let point = Triple::new(0, 1, 2).map(|index| graph.parameter(index));
        graph.compact(3, &point.times_affine(by).into_array())
    }

    /// Returns POV-Ray's `internal(number)`.
    pub fn internal(number: usize) -> Option<Self> {
        internal::function(number)
    }

    fn of_source(source: Source, parameter_count: usize) -> Self {
        let graph = Graph::default();
        graph.compact(parameter_count, &graph.sample(&Shared::new(source), &graph.parameters(parameter_count)))
    }

    /// Returns the number of parameters.
    pub fn parameter_count(&self) -> usize {
        self.0.parameter_count
    }

    /// Returns the number of results.
    pub fn result_count(&self) -> usize {
        self.0.results.len()
    }

    /// Returns roughly how many additions one point of a batch costs.
    pub fn cost(&self) -> usize {
        self.tape().cost
    }

    fn tape(&self) -> &Tape {
        self.0.tape.get_or_init(|| Tape::new(&self.0))
    }

    /// Fills one slice for each result from one slice for each parameter. All have the same length.
    pub fn evaluate(&self, arguments: &[&[f64]], results: &mut [&mut [f64]], noise: NoiseSettings) {
        self.tape().run(&self.0.sources, arguments, results, noise);
    }

    /// Returns the first result at each point.
    pub fn values(&self, points: &Vec3s, noise: NoiseSettings) -> Column<f64> {
        let mut values = Column::zeros(points.len());
        self.evaluate(&[&points.x, &points.y, &points.z], &mut [&mut values], noise);
        values
    }

    /// Returns the pigment, if the function does no more than give that pigment's channels at x, y, z.
    fn as_pigment(&self) -> Option<&Pigment> {
        let Program { nodes, results, sources, .. } = &*self.0;
        let [source] = &sources[..] else { return None };
        let Source::Pigment(pigment) = &**source else { return None };
        let is_point = |sample: &Node| {
            (0..)
                .zip(&sample.operands)
                .all(|(axis, &node)| nodes[node as usize].operation == Operation::Parameter(axis))
        };
        let is_own_channel = |(channel, &node): (u8, &u32)| {
            let node = &nodes[node as usize];
            node.operation == Operation::Channel(channel) && is_point(&nodes[node.operands[0] as usize])
        };
        (results.len() == MAX_RESULTS && (0..).zip(results).all(is_own_channel)).then_some(pigment)
    }

    /// Returns the five results at each point, as a colour.
    pub fn colours(&self, points: &Vec3s, noise: NoiseSettings) -> Colours {
        if let Some(pigment) = self.as_pigment() {
            return with_stack(|| pigment.colours(TextureContext::in_space(noise, points)));
        }
        let mut channels: [Column<f64>; MAX_RESULTS] = std::array::from_fn(|_| Column::zeros(points.len()));
        let mut results = channels.each_mut().map(|channel| &mut channel[..]);
        self.evaluate(&[&points.x, &points.y, &points.z], &mut results, noise);
        Colours::from_channels(channels.map(|channel| Column::from_fn(channel.len(), |index| channel[index] as f32)))
    }

    /// Returns the results for one set of arguments, padded with zeros. They may differ from a batch's in the last
    /// digits.
    pub fn at(&self, arguments: &[f64], settings: NoiseSettings) -> [f64; MAX_RESULTS] {
        let mut values = SmallVec::<[f64; 64]>::with_capacity(self.0.nodes.len());
        let mut channels = SmallVec::new();
        for node in &self.0.nodes {
            let operand = |index: usize| values[node.operands[index] as usize];
            let value = match node.operation {
                Operation::Constant(value) => value.0,
                Operation::Parameter(index) => arguments.get(index as usize).copied().unwrap_or(0.0),
                Operation::Affine(scale, offset) => operand(0) * scale.0 + offset.0,
                Operation::Unary(unary) => unary.of(operand(0)),
                Operation::Binary(binary) => binary.of(operand(0), operand(1)),
                Operation::Select => operand(if operand(0) < 0.0 { 1 } else { 2 }),
                Operation::Noise(generator) => {
                    let point = Vec3s::filled(1, DVec3::new(operand(0), operand(1), operand(2)));
                    noise(generator.unwrap_or(settings.generator), &point)[0].into()
                }
                Operation::Sample(source) => {
                    let operands: SmallVec<[_; 4]> =
                        node.operands.iter().map(|&operand| &values[operand as usize..][..1]).collect();
                    channels = self.0.sources[source as usize].evaluate(&operands, settings);
                    0.0
                }
                Operation::Channel(index) => channels[usize::from(index)][0],
            };
            values.push(value);
        }
        std::array::from_fn(|index| self.0.results.get(index).map_or(0.0, |&node| values[node as usize]))
    }
}
