//! Runs a program over many points in SIMD.

mod compile;
mod lanes;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use crate::Program;
use crate::elementary::{self, Real};
use crate::expression::graph::{Function, ONE};

const LANES: usize = 8;
/// Points that each instruction covers: enough to hide its decoding, few enough for registers to stay in cache.
const BLOCK: usize = 64;

type Register = [f64; BLOCK];

/// What an instruction computes from its sources `a, b, c, d` and their scales `p, q, r, s`.
#[derive(Clone, Copy, Debug)]
enum Operation {
    /// `a + qb`
    Sum,
    /// `ab`
    Product,
    /// `pab + rc`
    ProductPlus,
    /// `abc`
    ProductTimes,
    /// `(a + qb) c`
    SumTimes,
    /// `f(pa)`
    Apply(Function),
    /// `rc` if `pa < qb`, else `sd`
    Select,
    /// `rc` if `pa < q`, else `sd`
    SelectBelowConstant,
}

#[derive(Clone, Debug)]
struct Instruction {
    operation: Operation,
    target: u32,
    sources: [u32; 4],
    scales: [f64; 4],
}

/// A [`Program`] compiled for the CPU: instructions that each sweep a block of points in SIMD.
#[derive(Clone, Debug)]
pub struct Tape {
    input_count: usize,
    register_count: usize,
    instructions: Vec<Instruction>,
    /// The register and scale of each output.
    outputs: Vec<(usize, f64)>,
}

impl Tape {
    /// Compiles a program, in time proportional to its length.
    pub fn new(program: &Program) -> Self {
        compile::compile(program)
    }

    /// Runs the program on `points` points. `inputs` is laid out `[input][point]`, `outputs` `[output][point]`.
    ///
    /// Any number of points will do; the time goes by whole blocks of 64. `scratch` grows on the first call and
    /// may be shared between tapes. A point's results depend only on its own inputs and on `level`.
    ///
    /// # Panics
    /// If a slice's length is not `points` times the program's count.
    pub fn run(
        &self,
        level: Level,
        points: usize,
        inputs: &[f64],
        outputs: &mut [f64],
        scratch: &mut Vec<f64>,
    ) {
        assert_eq!(inputs.len(), self.input_count * points, "length of the inputs");
        assert_eq!(outputs.len(), self.outputs.len() * points, "length of the outputs");
        let registers = self.registers(scratch);
        dispatch!(level, simd => self.run_blocks(simd, points, inputs, outputs, registers));
    }

    /// The registers, placed so that no vector straddles two cache lines.
    fn registers<'s>(&self, scratch: &'s mut Vec<f64>) -> &'s mut [Register] {
        let length = self.register_count * BLOCK;
        if scratch.len() < length + LANES {
            scratch.resize(length + LANES, 0.0);
        }
        let start = scratch.as_ptr().align_offset(size_of::<[f64; LANES]>()).min(LANES);
        scratch[start..start + length].as_chunks_mut().0
    }

    #[inline(always)]
    fn run_blocks<S: Simd>(
        &self,
        simd: S,
        points: usize,
        inputs: &[f64],
        outputs: &mut [f64],
        registers: &mut [Register],
    ) {
        registers[ONE] = [1.0; BLOCK];
        for start in (0..points).step_by(BLOCK) {
            let count = BLOCK.min(points - start);
            for (register, row) in registers[ONE + 1..].iter_mut().zip(inputs.chunks_exact(points)) {
                register[..count].copy_from_slice(&row[start..start + count]);
                // Stale values could be subnormal, which is slow on some processors.
                register[count..].fill(row[start]);
            }
            for instruction in &self.instructions {
                instruction.execute(simd, registers);
            }
            for (&(register, scale), row) in self.outputs.iter().zip(outputs.chunks_exact_mut(points)) {
                for (output, value) in row[start..start + count].iter_mut().zip(&registers[register]) {
                    *output = scale * value;
                }
            }
        }
    }
}

impl Instruction {
    #[inline(always)]
    fn execute<S: Simd>(&self, simd: S, registers: &mut [Register]) {
        // A macro, because a closure would not inherit the SIMD level's target features.
        macro_rules! sweep {
            ($($source:ident),+ => $result:expr) => {{
                let [$($source),+, ..] = self.sources;
                let target = self.target as usize;
                for start in (0..BLOCK).step_by(LANES) {
                    $(let $source = f64x8::from_slice(simd, &registers[$source as usize][start..start + LANES]);)+
                    $result.store_slice(&mut registers[target][start..start + LANES]);
                }
            }};
        }
        let [p, q, r, s] = self.scales;
        // Naming each function gives it a loop of its own, with its constants held outside.
        macro_rules! sweep_function {
            ($function:expr; $($name:ident)+) => {
                match $function {
                    $(Function::$name => sweep!(a => elementary::apply(Function::$name, a * p)),)+
                }
            };
        }
        match self.operation {
            Operation::Sum => sweep!(a, b => b.mul_add(q, a)),
            Operation::Product => sweep!(a, b => a * b),
            Operation::ProductPlus => sweep!(a, b, c => (a * p).mul_add(b, c * r)),
            Operation::ProductTimes => sweep!(a, b, c => a * b * c),
            Operation::SumTimes => sweep!(a, b, c => b.mul_add(q, a) * c),
            Operation::Apply(function) => {
                sweep_function!(function; Recip Sqrt Cbrt Exp ExpM1 Ln Ln1p Atan Asinh)
            }
            Operation::Select => sweep!(a, b, c, d => (a * p).if_below(b * q, c * r, d * s)),
            Operation::SelectBelowConstant => {
                sweep!(a, _b, c, d => (a * p).if_below(a.constant(q), c * r, d * s))
            }
        }
    }
}
