//! A function while it is being built.

use super::operation::{Exact, Node, Operation};
use super::{Function, Program, Source, Term};
use kinora_base::{Shared, Triple};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

/// The most nodes in a function. This limit and the next are choices that bound the work of inlining calls.
const MAX_NODES: usize = 1 << 18;
/// The deepest that patterns, pigments, sums and products may be nested in a function.
const MAX_DEPTH: u32 = 64;
/// A loop of known length is written out if that takes no more nodes than this. The choice trades a longer tape for
/// fewer calls.
const MAX_UNROLLED_NODES: f64 = 4096.0;

/// Why a function is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    /// It has too many operations.
    #[error("with the functions that it calls, this function has more than {MAX_NODES} operations")]
    Operations,
    /// It nests too deeply.
    #[error("this function nests patterns, pigments, sums and products more than {MAX_DEPTH} deep")]
    Nesting,
    /// One of its loops has more steps than this.
    #[error("this function has a sum, product or octave count of more than {0} steps")]
    Rounds(u32),
}

/// Collects [`Term`]s, each distinct one once.
#[derive(Default)]
pub struct Graph {
    nodes: RefCell<Vec<Node>>,
    numbers: RefCell<FxHashMap<Node, u32>>,
    sources: RefCell<Vec<Shared<Source>>>,
    fault: Cell<Option<TooLarge>>,
}

impl Graph {
    /// Returns the term of a plain number.
    pub fn constant(&self, value: f64) -> Term<'_> {
        self.add(Operation::Constant(Exact(value)), &[])
    }

    /// Returns the term of a parameter, counted from 0.
    pub fn parameter(&self, index: usize) -> Term<'_> {
        self.add(Operation::Parameter(index as u32), &[])
    }

    /// Returns the terms of the first `count` parameters.
    pub fn parameters(&self, count: usize) -> Vec<Term<'_>> {
        (0..count).map(|index| self.parameter(index)).collect()
    }

    /// Inlines a function, and returns its results.
    pub fn call<'g>(&'g self, function: &Function, arguments: &[Term<'g>]) -> Vec<Term<'g>> {
        let program = &*function.0;
        if self.nodes.borrow().len() > MAX_NODES {
            self.fault.set(Some(TooLarge::Operations));
            return vec![self.constant(0.0); program.results.len()];
        }
        let (mut terms, mut channels) = (Vec::<Term>::with_capacity(program.nodes.len()), Vec::new());
        for node in &program.nodes {
            let operand = |index: usize| terms[node.operands[index] as usize];
            let term = match node.operation {
                Operation::Constant(value) => self.constant(value.0),
                Operation::Parameter(index) => {
                    arguments.get(index as usize).copied().unwrap_or_else(|| self.constant(0.0))
                }
                Operation::Affine(scale, offset) => operand(0).affine(scale.0, offset.0),
                Operation::Unary(unary) => operand(0).unary(unary),
                Operation::Binary(binary) => operand(0).binary(binary, operand(1)),
                Operation::Select => operand(0).select(operand(1), operand(2)),
                Operation::Noise(generator) => self.noise(generator, Triple::new(0, 1, 2).map(operand)),
                Operation::Sample(source) => {
                    let operands: Vec<_> = (0..node.operands.len()).map(operand).collect();
                    channels = self.sample(&program.sources[source as usize], &operands);
                    channels[0]
                }
                Operation::Channel(index) => channels[usize::from(index)],
            };
            terms.push(term);
        }
        program.results.iter().map(|&node| terms[node as usize]).collect()
    }

    /// Calls `step` the whole part of `rounds` times, each time with its last results in place of the first
    /// `arguments`, and gives the final results.
    pub fn repeat<'g>(&'g self, rounds: Term<'g>, step: Function, arguments: &[Term<'g>]) -> Vec<Term<'g>> {
        self.sample(&Shared::new(Source::Loop(step)), &[&[rounds], arguments].concat())
    }

    /// Makes the function that has these results.
    pub fn finish(&self, parameter_count: usize, results: &[Term]) -> Result<Function, TooLarge> {
        let function = self.compact(parameter_count, results);
        let too_deep = (function.0.depth > MAX_DEPTH).then_some(TooLarge::Nesting);
        self.fault.get().or(too_deep).map_or(Ok(function), Err)
    }

    pub(super) fn noise<'g>(&'g self, generator: Option<u8>, point: Triple<Term<'g>>) -> Term<'g> {
        self.add(Operation::Noise(generator), &point.into_array())
    }

    pub(super) fn sample<'g>(&'g self, source: &Shared<Source>, arguments: &[Term<'g>]) -> Vec<Term<'g>> {
        if let (Source::Loop(step), Some(rounds)) = (&**source, arguments[0].constant()) {
            if rounds * step.0.nodes.len() as f64 <= MAX_UNROLLED_NODES {
                let (mut arguments, state) = (arguments[1..].to_vec(), step.result_count());
                for _ in 0..rounds as usize {
                    let next = self.call(step, &arguments);
                    arguments[..state].copy_from_slice(&next);
                }
                arguments.truncate(state);
                return arguments;
            }
            if rounds > f64::from(Source::max_rounds(step)) {
                self.fault.set(Some(TooLarge::Rounds(Source::max_rounds(step))));
            }
        }
        let number = index_of(source, &mut self.sources.borrow_mut());
        let sample = self.add(Operation::Sample(number), arguments);
        (0..source.result_count()).map(|index| self.add(Operation::Channel(index as u8), &[sample])).collect()
    }

    pub(super) fn add(&self, operation: Operation, operands: &[Term]) -> Term<'_> {
        let node = Node { operation, operands: operands.iter().map(|term| term.node).collect() };
        let mut nodes = self.nodes.borrow_mut();
        let number = *self.numbers.borrow_mut().entry(node).or_insert_with_key(|node| {
            nodes.push(node.clone());
            nodes.len() as u32 - 1
        });
        Term { graph: self, node: number }
    }

    pub(super) fn operation(&self, term: Term) -> Operation {
        self.nodes.borrow()[term.node as usize].operation
    }

    pub(super) fn first_operand(&self, term: Term) -> Term<'_> {
        Term { graph: self, node: self.nodes.borrow()[term.node as usize].operands[0] }
    }

    /// Makes a function of just those nodes that lead to `results`.
    pub(super) fn compact(&self, parameter_count: usize, results: &[Term]) -> Function {
        let all = self.nodes.borrow();
        let mut used = vec![false; all.len()];
        results.iter().for_each(|term| used[term.node as usize] = true);
        for (index, node) in all.iter().enumerate().rev() {
            if used[index] {
                node.operands.iter().for_each(|&operand| used[operand as usize] = true);
            }
        }
        let (mut places, mut nodes, mut sources) = (vec![0; all.len()], Vec::new(), Vec::new());
        for (index, node) in all.iter().enumerate().filter(|&(index, _)| used[index]) {
            let operation = match node.operation {
                Operation::Sample(source) => {
                    Operation::Sample(index_of(&self.sources.borrow()[source as usize], &mut sources))
                }
                other => other,
            };
            places[index] = nodes.len() as u32;
            nodes.push(Node { operation, operands: node.operands.iter().map(|&old| places[old as usize]).collect() });
        }
        Function(Shared::new(Program {
            parameter_count,
            nodes,
            results: results.iter().map(|term| places[term.node as usize]).collect(),
            depth: sources.iter().map(|source| source.depth()).max().unwrap_or(0),
            loop_depth: sources.iter().map(|source| source.loop_depth()).max().unwrap_or(0),
            sources,
            tape: OnceLock::new(),
        }))
    }
}

/// Returns the index of `source` in a list, which it joins if it is new.
fn index_of(source: &Shared<Source>, sources: &mut Vec<Shared<Source>>) -> u32 {
    sources.iter().position(|known| known.ptr_eq(source)).unwrap_or_else(|| {
        sources.push(source.clone());
        sources.len() - 1
    }) as u32
}
