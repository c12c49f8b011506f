//! Finds the shortcut from each step of a function.
//!
//! A step whose result goes only to the next is joined to it, so `x = x + 1` is one stride. The later
//! steps keep strides of their own, for when the first has had to be executed the long way.

use super::routine::{InstructionRole, PreparedFunction, PreparedInstruction, ValueSource};
use super::shortcuts::{Operand, Shortcut, Stride, Width};
use cranelift_entity::{EntityRef, EntitySet};
use ir::{Annotation, BinaryOp, Block, CastOp, Mark, Op, Predicate, Type, Value};

pub fn plan(routine: &PreparedFunction) -> Vec<Stride> {
    let function = routine.function;
    let mut mentioned = EntitySet::new();
    mentioned.extend(function.annotations.values().filter_map(Annotation::value));
    let mut strides: Vec<Stride> = Vec::with_capacity(routine.steps.len());
    for step in routine.steps.iter().rev() {
        let shortcut = Shortcut::of(routine, step).unwrap_or(Shortcut::None);
        let is_fleeting = function.use_count(step.value) == 1 && !mentioned.contains(step.value);
        let joined = strides.last().and_then(|next| {
            let both = match shortcut {
                Shortcut::Nothing => next.shortcut,
                _ if is_fleeting && step.ty != Type::Void => shortcut.joined_to(next.shortcut)?,
                _ => return None,
            };
            Some(Stride { shortcut: both, length: next.length + 1 })
        });
        strides.push(joined.unwrap_or(Stride { shortcut, length: 1 }));
    }
    strides.reverse();
    strides
}

impl Shortcut {
    fn of(routine: &PreparedFunction, step: &PreparedInstruction) -> Option<Shortcut> {
        use BinaryOp::{Add, And, Mul, Or, SDiv, SRem, Sub, Xor};
        let operand = |value: Value| match routine.sources[value.index()] {
            ValueSource::Register(register) => Some(Operand::Register(register as u32)),
            ValueSource::Constant(it) if it.undefined == 0 && it.high == 0 => {
                Some(Operand::Constant(it.bits))
            }
            _ => None,
        };
        let register = |value| match operand(value)? {
            Operand::Register(register) => Some(register),
            Operand::Constant(_) => None,
        };
        let width = |value: Value| Width::of(routine.function[value].ty);
        let target = |block: Block| {
            let start = routine.starts[block];
            (!matches!(routine.steps[start].op, Op::Phi(_))).then_some(start as u32)
        };
        let (to, is_private) =
            (step.register as u32, step.role == InstructionRole::PrivateVariable);
        Some(match (step.op, step.annotation) {
            (&Op::Opaque(pointer), Some(&Annotation::Mark(Mark::Aligned, align)))
                if align.is_power_of_two() =>
            {
                Shortcut::Aligned { to, from: register(pointer)?, low_bits: align - 1 }
            }
            (&Op::Load { address, .. }, None | Some(Annotation::Read)) if is_private => {
                Shortcut::Copy { to, from: register(address)? }
            }
            (_, Some(_)) => return None,
            (&Op::Store { address, value, .. }, _) if is_private => match operand(value)? {
                Operand::Register(from) => Shortcut::Copy { to: register(address)?, from },
                Operand::Constant(bits) => Shortcut::Set { to: register(address)?, bits },
            },
            (
                &Op::Binary {
                    op: op @ (Add | Sub | Mul | SDiv | SRem | And | Or | Xor),
                    lhs,
                    rhs,
                    nsw,
                },
                _,
            ) => {
                let (width, lhs, rhs) = (Width::of(step.ty)?, operand(lhs)?, operand(rhs)?);
                Shortcut::Arithmetic { op, width, nsw, to, lhs, rhs }
            }
            (&Op::Compare { predicate, lhs, rhs }, _) => {
                let (width, lhs, rhs) = (width(lhs)?, operand(lhs)?, operand(rhs)?);
                Shortcut::Compare { predicate, width, to, lhs, rhs }
            }
            (&Op::Cast { op: CastOp::ZExt, value }, _) => {
                Shortcut::Copy { to, from: register(value)? }
            }
            (&Op::Cast { op: CastOp::SExt | CastOp::Trunc, value }, _) => {
                let widths = [width(value)?, Width::of(step.ty)?];
                Shortcut::SignExtend { widths, to, from: register(value)? }
            }
            (&Op::PtrAdd { base, offset, .. }, _) if step.role != InstructionRole::KeptPointer => {
                Shortcut::Advance { to, from: register(base)?, distance: operand(offset)? }
            }
            (&Op::Jump(block), _) => Shortcut::Jump(target(block)?),
            (&Op::Branch { condition, then, otherwise }, _) => Shortcut::Branch {
                predicate: Predicate::Ne,
                width: width(condition)?,
                lhs: operand(condition)?,
                rhs: Operand::Constant(0),
                targets: [target(then)?, target(otherwise)?],
            },
            (Op::Iteration(_), _) => Shortcut::Nothing,
            _ => return None,
        })
    }

    /// One that does both, if `next` uses this one's result. That result is then written nowhere.
    fn joined_to(self, next: Shortcut) -> Option<Shortcut> {
        match (self, next) {
            (Shortcut::Copy { to, from }, mut next) => {
                *next.registers_read().into_iter().flatten().find(|it| **it == to)? = from;
                Some(next)
            }
            (
                Shortcut::Arithmetic { op, width, nsw, to: result, lhs, rhs },
                Shortcut::Copy { to, from },
            ) if from == result => Some(Shortcut::Arithmetic { op, width, nsw, to, lhs, rhs }),
            (
                Shortcut::Compare { predicate, width, to, lhs, rhs },
                Shortcut::Branch {
                    predicate: Predicate::Ne,
                    lhs: tested,
                    rhs: Operand::Constant(0),
                    targets,
                    ..
                },
            ) if tested == Operand::Register(to) => {
                Some(Shortcut::Branch { predicate, width, lhs, rhs, targets })
            }
            _ => None,
        }
    }

    fn registers_read(&mut self) -> [Option<&mut u32>; 2] {
        fn register(operand: &mut Operand) -> Option<&mut u32> {
            if let Operand::Register(register) = operand { Some(register) } else { None }
        }
        match self {
            Shortcut::Copy { from, .. }
            | Shortcut::SignExtend { from, .. }
            | Shortcut::Aligned { from, .. } => [Some(from), None],
            Shortcut::Advance { from, distance, .. } => [Some(from), register(distance)],
            Shortcut::Arithmetic { lhs, rhs, .. }
            | Shortcut::Compare { lhs, rhs, .. }
            | Shortcut::Branch { lhs, rhs, .. } => [register(lhs), register(rhs)],
            Shortcut::None | Shortcut::Nothing | Shortcut::Set { .. } | Shortcut::Jump(_) => {
                [None, None]
            }
        }
    }
}
