//! The batch interpreter: each step runs over many points in SIMD lanes, so that decoding it costs little.

use super::Program;
use super::operation::{Binary, Operation, Unary};
use super::source::{Results, Source, points};
use crate::{NoiseSettings, noise};
use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Shared, vectorized};
use kinora_kernel::math;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::ops::Range;

const LANES: usize = 8;
/// This many points go through the tape at a time, which keeps the registers in the nearest cache.
const CHUNK: usize = 256;

thread_local! {
    /// Spare memory for registers. There are several when a function is evaluated within another.
    static FREE_REGISTERS: RefCell<Vec<Vec<f64>>> = const { RefCell::new(Vec::new()) };
}

/// A function's nodes, with registers in place of node numbers.
#[derive(Debug)]
pub(super) struct Tape {
    steps: Vec<Step>,
    results: Vec<u32>,
    register_count: usize,
    pub cost: usize,
}

#[derive(Debug)]
struct Step {
    operation: Operation,
    target: u32,
    operands: SmallVec<[u32; 4]>,
}

impl Tape {
    pub fn new(program: &Program) -> Self {
        let mut last_use = vec![0; program.nodes.len()];
        for (index, node) in program.nodes.iter().enumerate() {
            node.operands.iter().for_each(|&operand| last_use[operand as usize] = index);
        }
        program.results.iter().for_each(|&node| last_use[node as usize] = usize::MAX);
        let (mut steps, mut free, mut register_count) = (Vec::<Step>::new(), Vec::new(), 0);
        for (index, node) in program.nodes.iter().enumerate() {
            let operands = node.operands.iter().map(|&operand| steps[operand as usize].target).collect();
            for &operand in &node.operands {
                if last_use[operand as usize] == index {
                    last_use[operand as usize] = usize::MAX;
                    free.push(steps[operand as usize].target);
                }
            }
            let target = free.pop().unwrap_or_else(|| {
                register_count += 1;
                register_count as u32 - 1
            });
            steps.push(Step { operation: node.operation, target, operands });
        }
        let results = program.results.iter().map(|&node| steps[node as usize].target).collect();
        Self { cost: steps.iter().map(|step| cost(step.operation)).sum(), steps, results, register_count }
    }

    pub fn run(
        &self,
        sources: &[Shared<Source>],
        arguments: &[&[f64]],
        results: &mut [&mut [f64]],
        noise: NoiseSettings,
    ) {
        let len = results.first().map_or(0, |values| values.len());
        let mut memory = FREE_REGISTERS.with_borrow_mut(Vec::pop).unwrap_or_default();
        let needed = self.register_count * len.min(CHUNK).next_multiple_of(LANES) + LANES;
        if memory.len() < needed {
            memory.resize(needed, 0.0);
        }
        let misalignment = memory.as_ptr().addr().wrapping_neg() % size_of::<[f64; LANES]>() / size_of::<f64>();
        for start in (0..len).step_by(CHUNK) {
            let chunk = start..len.min(start + CHUNK);
            let mut registers = Registers {
                groups: memory[misalignment..].as_chunks_mut().0,
                stride: chunk.len().div_ceil(LANES),
                len: chunk.len(),
            };
            vectorized!(simd => run_steps(simd, &self.steps, &mut registers, (sources, noise), arguments, chunk.clone()));
            for (values, &register) in results.iter_mut().zip(&self.results) {
                values[chunk.clone()].copy_from_slice(registers.values(register));
            }
        }
        FREE_REGISTERS.with_borrow_mut(|spare| spare.push(memory));
    }
}

/// Returns a rough estimate of an operation's cost, in additions.
fn cost(operation: Operation) -> usize {
    match operation {
        Operation::Sample(_) => 400,
        Operation::Noise(_) => 40,
        Operation::Binary(Binary::Power | Binary::Atan2) => 20,
        Operation::Unary(Unary::Abs | Unary::Floor | Unary::Ceil | Unary::Trunc) => 1,
        Operation::Unary(Unary::Sqrt) | Operation::Binary(Binary::Divide | Binary::Remainder) => 3,
        Operation::Unary(_) => 10,
        _ => 1,
    }
}

struct Registers<'a> {
    groups: &'a mut [[f64; LANES]],
    /// The groups of lanes in a register.
    stride: usize,
    /// The points in a register.
    len: usize,
}

impl Registers<'_> {
    #[inline(always)]
    fn values(&self, register: u32) -> &[f64] {
        &self.groups[register as usize * self.stride..].as_flattened()[..self.len]
    }

    #[inline(always)]
    fn groups_mut(&mut self, register: u32) -> &mut [[f64; LANES]] {
        &mut self.groups[register as usize * self.stride..][..self.stride]
    }

    /// Pads with a harmless number, since stale ones can be slow to compute with.
    #[inline(always)]
    fn set(&mut self, register: u32, values: &[f64]) {
        let (whole, rest) = values.as_chunks();
        let groups = self.groups_mut(register);
        groups[..whole.len()].copy_from_slice(whole);
        if let Some(last) = groups.get_mut(whole.len()) {
            *last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.5));
        }
    }

    #[inline(never)]
    fn sample(&self, source: &Source, operands: &[u32], noise: NoiseSettings) -> Results {
        source.evaluate(&operands.iter().map(|&operand| self.values(operand)).collect::<SmallVec<[_; 4]>>(), noise)
    }
}

#[simd]
fn run_steps<S: Simd>(
    simd: S,
    steps: &[Step],
    registers: &mut Registers,
    context: (&[Shared<Source>], NoiseSettings),
    arguments: &[&[f64]],
    chunk: Range<usize>,
) {
    let (sources, settings) = context;
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let mut channels = Results::new();
    for Step { operation, target, operands } in steps {
        // The target may be an operand's register too, hence the cells.
        macro_rules! lanes {
            ($($name:ident $index:literal),* => $value:expr) => {{
                let stride = registers.stride;
                let cells = Cell::from_mut(&mut *registers.groups).as_slice_of_cells();
                $(let $name = &cells[operands[$index] as usize * stride..][..stride];)*
                let target = &cells[*target as usize * stride..][..stride];
                for group in 0..stride {
                    $(let $name = f64x8::load_array(simd, $name[group].get());)*
                    target[group].set($value.to_array());
                }
            }};
        }
        match *operation {
            Operation::Constant(value) => registers.groups_mut(*target).fill([value.0; LANES]),
            Operation::Parameter(index) => match arguments.get(index as usize) {
                Some(values) => registers.set(*target, &values[chunk.clone()]),
                None => registers.groups_mut(*target).fill([0.0; LANES]),
            },
            Operation::Affine(scale, offset) => lanes!(x 0 => (x * scale.0 + offset.0)),
            Operation::Unary(unary) => match unary {
                Unary::Abs => lanes!(x 0 => x.abs()),
                Unary::Sqrt => lanes!(x 0 => x.sqrt()),
                Unary::Floor => lanes!(x 0 => x.floor()),
                Unary::Ceil => lanes!(x 0 => x.ceil()),
                Unary::Trunc => lanes!(x 0 => x.trunc()),
                Unary::Exp => lanes!(x 0 => math::exp(x)),
                Unary::Ln => lanes!(x 0 => math::ln(x)),
                Unary::Sin => lanes!(x 0 => math::sin(x)),
                Unary::Cos => lanes!(x 0 => math::cos(x)),
                Unary::Tan => lanes!(x 0 => (math::sin(x) / math::cos(x))),
                Unary::Asin => lanes!(x 0 => math::asin(x)),
                Unary::Acos => lanes!(x 0 => math::acos(x)),
                Unary::Atan => lanes!(x 0 => math::atan2(x, one)),
                rare => lanes!(x 0 => f64x8::load_array(simd, lane_by_lane(rare, x.to_array()))),
            },
            Operation::Binary(binary) => match binary {
                Binary::Add => lanes!(a 0, b 1 => (a + b)),
                Binary::Subtract => lanes!(a 0, b 1 => (a - b)),
                Binary::Multiply => lanes!(a 0, b 1 => (a * b)),
                Binary::Divide => lanes!(a 0, b 1 => (a / b)),
                Binary::Remainder => lanes!(a 0, b 1 => math::fmod(a, b)),
                Binary::Power => lanes!(a 0, b 1 => math::pow(a, b)),
                Binary::Atan2 => lanes!(a 0, b 1 => math::atan2(a, b)),
                Binary::Min => lanes!(a 0, b 1 => a.simd_lt(b).select(a, b)),
                Binary::Max => lanes!(a 0, b 1 => a.simd_lt(b).select(b, a)),
                Binary::Less => lanes!(a 0, b 1 => a.simd_lt(b).select(one, zero)),
                Binary::LessOrEqual => lanes!(a 0, b 1 => a.simd_le(b).select(one, zero)),
                Binary::Equal => lanes!(a 0, b 1 => a.simd_eq(b).select(one, zero)),
            },
            Operation::Select => lanes!(test 0, a 1, b 2 => test.simd_lt(zero).select(a, b)),
            Operation::Noise(generator) => {
                let points = points(&[0, 1, 2].map(|axis| registers.values(operands[axis])));
                let values = noise(generator.unwrap_or(settings.generator), &points);
                let narrow = values.blocks().as_flattened().as_chunks::<LANES>().0;
                for (group, narrow) in registers.groups_mut(*target).iter_mut().zip(narrow) {
                    *group = narrow.map(f64::from);
                }
            }
            Operation::Sample(source) => channels = registers.sample(&sources[source as usize], operands, settings),
            Operation::Channel(index) => registers.set(*target, &channels[usize::from(index)]),
        }
    }
}

#[inline(never)]
fn lane_by_lane(unary: Unary, values: [f64; LANES]) -> [f64; LANES] {
    values.map(|value| unary.of(value))
}
