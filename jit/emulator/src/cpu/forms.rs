//! The forms of instruction that compiled code mostly consists of: an operation, with a shape.
//!
//! An interpreter spends its time choosing what to do next. So each common form gets a copy of the
//! interpreter in which the operation and the shape are constants, and one choice reaches that copy.

use super::instruction::{
    FloatOperator, Instruction, OperandKind, Operation, Shape, ShiftKind, SseOperation, Step, Width,
};
use super::registers::Cpu;
use crate::memory::Memory;
use OperandKind::{Direct, Register, Vector};
use Operation::*;
use Width::{Byte, Long, Quad};
use iced_x86::ConditionCode as If;
use seq_macro::seq;

const MEMORY: OperandKind = OperandKind::Memory;

const fn alike(first: OperandKind, second: OperandKind, width: Width) -> Shape {
    Shape { first: (first, width), second: (second, width) }
}

const fn widening(to: Width, source: OperandKind, from: Width) -> Shape {
    Shape { first: (Register, to), second: (source, from) }
}

const IN_REGISTERS: &[Shape] = &[alike(Register, Direct, Long), alike(Register, Direct, Quad)];
const LOADS: &[Shape] = &[alike(Register, MEMORY, Long), alike(Register, MEMORY, Quad)];
const STORES: &[Shape] = &[alike(MEMORY, Direct, Long), alike(MEMORY, Direct, Quad)];
const BYTES: &[Shape] = &[alike(Register, Direct, Byte), alike(MEMORY, Direct, Byte)];
const FROM_BYTES: &[Shape] = &[widening(Long, Direct, Byte), widening(Long, MEMORY, Byte)];
const FROM_LONGS: &[Shape] = &[widening(Quad, Direct, Long), widening(Quad, MEMORY, Long)];
const THREE_OPERANDS: &[Shape] =
    &[alike(Register, Register, Long), alike(Register, Register, Quad)];
const ONE_REGISTER: &[Shape] = &[alike(Register, Direct, Quad)];
const COUNTER: &[Shape] = &[alike(MEMORY, Direct, Quad)];
const TARGET: &[Shape] = &[alike(Direct, Direct, Quad)];
const VECTORS: Shape = alike(Vector, Vector, Width::Vector);
const DOUBLES: &[Shape] =
    &[VECTORS, Shape { first: (Vector, Width::Vector), second: (MEMORY, Quad) }];
const DOUBLE_STORED: &[Shape] = &[Shape { first: (MEMORY, Quad), second: (Vector, Width::Vector) }];

const fn on_doubles(operator: FloatOperator) -> Operation {
    Sse(SseOperation::Arithmetic(operator, Quad))
}

/// Each operation of a row is common with each of its shapes.
const COMMON: &[(&[Operation], &[Shape])] = &[
    (&[Move, Add, Subtract, Compare, Test, And, Or, Xor, Multiply], IN_REGISTERS),
    (&[Move, LoadAddress, Add, Compare, Multiply], LOADS),
    (&[Move, Add, Compare], STORES),
    (&[Move, Compare, Test], BYTES),
    (&[Move, SignExtend], FROM_BYTES),
    (&[SignExtend], FROM_LONGS),
    (&[Increment], COUNTER),
    (&[Push, Pop, Jump], ONE_REGISTER),
    (&[Call, Return, Jump], TARGET),
    (&[JumpIf(If::e), JumpIf(If::ne), JumpIf(If::l), JumpIf(If::ge), JumpIf(If::le)], TARGET),
    (&[JumpIf(If::g), JumpIf(If::b), JumpIf(If::ae), JumpIf(If::be), JumpIf(If::a)], TARGET),
    (&[Shift(ShiftKind::Left), Shift(ShiftKind::Right)], IN_REGISTERS),
    (&[Shift(ShiftKind::ArithmeticRight)], IN_REGISTERS),
    (&[MultiplyByImmediate], THREE_OPERANDS),
    (&[on_doubles(FloatOperator::Add), on_doubles(FloatOperator::Subtract)], DOUBLES),
    (&[on_doubles(FloatOperator::Multiply), Sse(SseOperation::MoveScalar(Quad))], DOUBLES),
    (&[Sse(SseOperation::MoveScalar(Quad))], DOUBLE_STORED),
    (&[Sse(SseOperation::MoveAligned), Sse(SseOperation::Compare(Quad))], &[VECTORS]),
];

/// The number of a common form, counting through [`COMMON`], or a larger one for any other.
#[derive(Clone, Copy)]
pub struct Form(u8);

impl Form {
    pub fn of(operation: Operation, shape: Shape) -> Form {
        let mut before = 0;
        for (operations, shapes) in COMMON {
            if let Some(column) = shapes.iter().position(|&it| it == shape)
                && let Some(row) = operations.iter().position(|&it| it == operation)
            {
                return Form((before + row * shapes.len() + column) as u8);
            }
            before += operations.len() * shapes.len();
        }
        Form(before as u8)
    }

    const fn parts(self) -> Option<(Operation, Shape)> {
        let (mut number, mut rows) = (self.0 as usize, COMMON);
        while let [(operations, shapes), rest @ ..] = rows {
            if number < operations.len() * shapes.len() {
                return Some((operations[number / shapes.len()], shapes[number % shapes.len()]));
            }
            number -= operations.len() * shapes.len();
            rows = rest;
        }
        None
    }
}

impl Cpu {
    #[inline(always)]
    pub(super) fn execute(&mut self, it: &Instruction, memory: &mut Memory) -> Step {
        seq!(N in 0..96 {
            match it.form.0 {
                #(N if let Some((operation, shape)) = const { Form(N).parts() } => {
                    self.execute_as(operation, shape, it, memory)
                })*
                _ => self.execute_any(it, memory),
            }
        })
    }

    #[inline(never)]
    fn execute_any(&mut self, it: &Instruction, memory: &mut Memory) -> Step {
        self.execute_as(it.operation, it.shape, it, memory)
    }
}
