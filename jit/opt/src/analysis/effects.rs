//! What an instruction does besides computing its result. Every pass asks here.

use super::{ModRef, UnitSummary};
use ir::{Access, BinaryOp, Call, Function, Op, Type, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Whether it touches memory at all. [`Aliases`](super::Aliases) says which memory.
    pub memory: ModRef,
    /// It must happen, exactly as often as the source says: a volatile or atomic access, output.
    pub observable: bool,
    pub may_not_return: bool,
    /// It is undefined for some operands, in a way that would stop the program.
    pub may_fault: bool,
    /// It means something only in the place where it stands, as a phi or a jump does.
    pub anchored: bool,
}

impl Effects {
    /// Whether the instruction matters even when nothing uses its result.
    pub fn has_side_effect(self) -> bool {
        self.memory.writes || self.observable || self.may_not_return
    }

    /// Whether running it twice, with memory unchanged, is the same as running it once.
    pub fn is_repeatable(self) -> bool {
        !self.memory.writes && !self.observable && !self.anchored
    }

    /// Whether it may run on a path where the source does not run it.
    pub fn is_speculatable(self) -> bool {
        self == Effects::default()
    }
}

pub fn effects(function: &Function, unit: &UnitSummary, instruction: Value) -> Effects {
    let none = Effects::default();
    let touching = |memory, observable| Effects { memory, observable, may_fault: true, ..none };
    let accessing = |touch, access: &Access| {
        touching(if access.atomic.is_some() { ModRef::ANY } else { touch }, !access.is_plain())
    };
    match &function[instruction].op {
        Op::Load { access, .. } => accessing(ModRef::READ, access),
        Op::Store { access, .. } => accessing(ModRef::WRITE, access),
        Op::MemCopy { volatile, .. } => touching(ModRef::ANY, *volatile),
        Op::MemSet { volatile, .. } => touching(ModRef::WRITE, *volatile),
        Op::VaStart(_) => touching(ModRef::WRITE, false),
        Op::AtomicUpdate { .. }
        | Op::CompareExchange { .. }
        | Op::Fence(_)
        | Op::StackRestore(_)
        | Op::Barrier { clobbers_memory: true, .. } => touching(ModRef::ANY, true),
        Op::Barrier { .. } => Effects { observable: true, ..none },
        Op::LifetimeStart(_) | Op::LifetimeEnd(_) => {
            Effects { memory: ModRef::WRITE, anchored: true, ..none }
        }
        Op::Call(call) => of_call(function, unit, call),
        Op::Binary { op, rhs, .. } if op.divides_integers() => {
            let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            let faults = |divisor| divisor == 0 || is_signed && divisor == -1;
            Effects { may_fault: function.as_int(*rhs).is_none_or(faults), ..none }
        }
        Op::Trap => Effects { may_not_return: true, anchored: true, ..none },
        Op::Alloca { .. }
        | Op::DynamicAlloca { .. }
        | Op::StackSave
        | Op::Opaque(_)
        | Op::Phi(_)
        | Op::Extract { .. }
        | Op::Iteration(_) => Effects { anchored: true, ..none },
        op => Effects { anchored: op.is_terminator(), ..none },
    }
}

fn of_call(function: &Function, unit: &UnitSummary, call: &Call) -> Effects {
    let summary = unit.summary(function, call);
    let mut memory = summary.anything;
    memory.writes |= summary.sets_errno;
    for &(_, touch) in &summary.globals {
        memory |= touch;
    }
    for (index, &argument) in call.arguments.iter().enumerate() {
        if function[argument].ty == Type::Ptr {
            memory |= summary.argument(call, index).touch;
        }
    }
    Effects {
        memory,
        observable: summary.observable,
        may_not_return: summary.may_not_return,
        may_fault: true,
        // The halves of a pair are read where the call leaves them.
        anchored: call.signature.result_type() == Type::Pair,
    }
}
