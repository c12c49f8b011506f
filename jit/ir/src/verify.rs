//! Checks the invariants that every pass may assume and must keep.
//!
//! - A block is phis, then ordinary instructions, then exactly one terminator.
//! - Jumps go to blocks that exist, and never to the entry. Allocas are in the entry.
//! - A phi in a reachable block has one entry for each predecessor and no others.
//! - In reachable code, a definition dominates its uses. A phi uses its operand at the end of the
//!   predecessor.
//! - Operands have the types that their operation demands.

use super::print::Printer;
use super::*;
use crate::flow::{Cfg, Dominators};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

/// A broken invariant, as the end of a sentence about an instruction.
type Verified = Result<(), &'static str>;

fn ensure(holds: bool, fault: &'static str) -> Verified {
    if holds { Ok(()) } else { Err(fault) }
}

pub fn function(function: &Function, symbols: &Symbols) -> Result<(), String> {
    if !is_valid_signature(&function.signature) {
        return Err("its signature has a type that cannot be passed or returned".into());
    }
    let mut predecessors = SecondaryMap::<Block, FxHashSet<Block>>::new();
    let mut positions = SecondaryMap::new();
    for block in function.blocks() {
        if !function.last(block).is_some_and(|last| function[last].op.is_terminator()) {
            return Err(format!("`{}` does not end in a terminator", function.block_name(block)));
        }
        let successors = function[function.terminator(block)].op.successors();
        assert_eq!(function.successors(block), successors, "every edit keeps the copy true");
        for successor in successors {
            if !function.has_block(successor) || successor == function.entry() {
                let name = function.block_name(block);
                return Err(format!("`{name}` jumps to the entry or to a removed block"));
            }
            predecessors[successor].insert(block);
        }
        for (position, instruction) in function.instructions(block).enumerate() {
            positions[instruction] = position;
        }
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let verifier = Verifier { function, cfg, dominators, predecessors, positions };
    for block in function.blocks() {
        for instruction in function.instructions(block) {
            verifier.instruction(block, instruction).map_err(|fault| {
                format!("`{}` {fault}", Printer::new(function, symbols).instruction(instruction))
            })?;
        }
    }
    Ok(())
}

struct Verifier<'f> {
    function: &'f Function,
    cfg: Cfg,
    dominators: Dominators,
    /// Unlike the graph's, these include unreachable blocks.
    predecessors: SecondaryMap<Block, FxHashSet<Block>>,
    positions: SecondaryMap<Value, usize>,
}

impl Verifier<'_> {
    fn instruction(&self, block: Block, instruction: Value) -> Verified {
        self.placement(block, instruction)?;
        ensure(self.is_well_typed(instruction), "has an operand or result of the wrong type")?;
        if !self.cfg.is_reachable(block) {
            return Ok(());
        }
        match &self.function[instruction].op {
            Op::Phi(incoming) => self.phi(block, incoming),
            op => op.operands().into_iter().try_for_each(|used| self.reaches(used, instruction)),
        }
    }

    fn placement(&self, block: Block, instruction: Value) -> Verified {
        let function = self.function;
        match &function[instruction].op {
            Op::Phi(_) => {
                let is_phi = |value: Value| matches!(function[value].op, Op::Phi(_));
                let leads = function.previous(instruction).is_none_or(is_phi);
                ensure(leads && block != function.entry(), "is not at the top of a join")
            }
            Op::Alloca { .. } => ensure(block == function.entry(), "is outside the entry block"),
            Op::Iteration(index) => ensure(function.loops.len() > *index as usize, "names no loop"),
            Op::VaStart(_) => ensure(function.signature.variadic, "is not in a variadic function"),
            op if op.is_terminator() => {
                ensure(function.next(instruction).is_none(), "is not last in its block")
            }
            op => ensure(!op.is_constant(), "is a constant inside a block"),
        }
    }

    fn phi(&self, block: Block, incoming: &[(Block, Value)]) -> Verified {
        let named: FxHashSet<Block> = incoming.iter().map(|entry| entry.0).collect();
        let exact = named.len() == incoming.len() && named == self.predecessors[block];
        ensure(exact, "does not have one entry for each predecessor")?;
        let mut reachable = incoming.iter().filter(|entry| self.cfg.is_reachable(entry.0));
        reachable.try_for_each(|&(from, used)| self.reaches(used, self.function.terminator(from)))
    }

    fn reaches(&self, used: Value, user: Value) -> Verified {
        let op = &self.function[used].op;
        if op.is_constant() || matches!(op, Op::Parameter(_)) {
            return Ok(());
        }
        let (Some(above), Some(below)) =
            (self.function.block_of(used), self.function.block_of(user))
        else {
            return Err("uses a removed instruction");
        };
        let earlier = above != below || self.positions[used] < self.positions[user];
        ensure(earlier && self.dominators.dominates(above, below), "may run before its operand")
    }

    fn is_well_typed(&self, instruction: Value) -> bool {
        use Type::*;
        let Instruction { op, ty, .. } = &self.function[instruction];
        let operands: Vec<Type> =
            op.operands().iter().map(|&used| self.function[used].ty).collect();
        let is = |result: Type, expected: &[Type]| *ty == result && operands == expected;
        let last = operands.last().copied().unwrap_or(Void);
        match op {
            Op::Int(_) | Op::Float(_) | Op::Undef | Op::Symbol(_) | Op::Parameter(_) => false,
            Op::Alloca { .. } | Op::StackSave => is(Ptr, &[]),
            Op::DynamicAlloca { .. } => is(Ptr, &[I64]),
            Op::StackRestore(_) | Op::VaStart(_) => is(Void, &[Ptr]),
            Op::LifetimeStart(object) | Op::LifetimeEnd(object) => {
                *ty == Void && matches!(self.function[*object].op, Op::Alloca { .. })
            }
            Op::Load { access, .. } => operands == [Ptr] && can_access(*ty, access),
            Op::Store { access, .. } => is(Void, &[Ptr, last]) && can_access(last, access),
            Op::MemCopy { .. } => is(Void, &[Ptr, Ptr, I64]),
            Op::MemSet { .. } => is(Void, &[Ptr, I8, I64]),
            Op::AtomicUpdate { .. } => is(last, &[Ptr, last]) && is_word(last),
            Op::CompareExchange { .. } => is(last, &[Ptr, last, last]) && is_word(last),
            Op::Barrier { .. } => *ty == Void && operands.iter().all(|&input| is_scalar(input)),
            Op::Opaque(_) => is(last, &[last]) && is_scalar(last),
            Op::PtrAdd { .. } => is(Ptr, &[Ptr, I64]),
            Op::Binary { op, .. } => is(last, &[last, last]) && can_compute(*op, last),
            Op::Unary { op: UnaryOp::FNeg | UnaryOp::FAbs, .. } => *ty == last && last.is_float(),
            Op::Unary { op: UnaryOp::FSqrt, .. } => {
                *ty == last && matches!(last, Type::F32 | Type::F64)
            }
            Op::Unary { .. } => *ty == last && matches!(last, I32 | I64),
            Op::Compare { predicate, .. } => {
                is(I1, &[last, last]) && is_scalar(last) && predicate.is_float() == last.is_float()
            }
            Op::Overflows { op, .. } => {
                let can_overflow = matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul);
                can_overflow && is(I1, &[last, last]) && matches!(last, I32 | I64)
            }
            Op::Cast { op, .. } => can_cast(*op, last, *ty),
            Op::Select { .. } => is(last, &[I1, last, last]) && is_scalar(last),
            Op::Phi(_) => is_scalar(*ty) && operands.iter().all(|operand| operand == ty),
            Op::Call(call) => {
                let parameters = call.signature.parameters.iter().map(|parameter| parameter.ty);
                let expected: Vec<Type> = [Ptr].into_iter().chain(parameters).collect();
                is_valid_signature(&call.signature) && is(call.signature.result_type(), &expected)
            }
            Op::Extract { pair, index } => matches!(&self.function[*pair].op,
                Op::Call(call) if last == Pair && call.signature.results.get(*index as usize) == Some(ty)),
            Op::Branch { .. } => is(Void, &[I1]),
            Op::Switch { cases, .. } => {
                let mut seen = FxHashSet::default();
                let mut is_new = |case: i64| last.signed(case) == case && seen.insert(case);
                *ty == Void && last.is_integer() && cases.iter().all(|case| is_new(case.0))
            }
            Op::Return(_) => is(Void, &self.function.signature.results),
            Op::Fence(_) | Op::Iteration(_) | Op::Jump(_) | Op::Unreachable | Op::Trap => {
                *ty == Void
            }
        }
    }
}

fn is_scalar(ty: Type) -> bool {
    !matches!(ty, Type::Void | Type::Pair)
}

/// An integer or pointer that can live in memory.
fn is_word(ty: Type) -> bool {
    is_scalar(ty) && ty != Type::I1 && !ty.is_float()
}

fn is_storable(ty: Type) -> bool {
    is_word(ty) || ty.is_float()
}

fn can_access(ty: Type, access: &Access) -> bool {
    if access.atomic.is_some() { is_word(ty) } else { is_storable(ty) }
}

fn is_valid_signature(signature: &Signature) -> bool {
    let can_pass = |parameter: &Parameter| match parameter.passing {
        Passing::Plain => is_storable(parameter.ty),
        Passing::NoAlias | Passing::Result(_) | Passing::ByValue(_) => parameter.ty == Type::Ptr,
    };
    let alone = signature.results.len() == 1;
    let can_return = |&ty: &Type| is_storable(ty) && (alone || ty != Type::F80);
    signature.parameters.iter().all(can_pass) && signature.results.iter().all(can_return)
}

fn can_compute(op: BinaryOp, ty: Type) -> bool {
    use BinaryOp::*;
    match op {
        FAdd | FSub | FMul | FDiv => ty.is_float(),
        And | Or | Xor => ty.is_integer(),
        _ => ty.is_integer() && ty != Type::I1,
    }
}

fn can_cast(op: CastOp, from: Type, to: Type) -> bool {
    use Type::*;
    let (integers, floats) =
        (from.is_integer() && to.is_integer(), from.is_float() && to.is_float());
    match op {
        CastOp::Trunc => integers && from.bits() > to.bits(),
        CastOp::ZExt | CastOp::SExt => integers && from.bits() < to.bits(),
        CastOp::FpTrunc => floats && from.bits() > to.bits(),
        CastOp::FpExt => floats && from.bits() < to.bits(),
        CastOp::FpToSi | CastOp::FpToUi => from.is_float() && matches!(to, I32 | I64),
        CastOp::SiToFp | CastOp::UiToFp => matches!(from, I32 | I64) && to.is_float(),
        CastOp::PtrToInt => (from, to) == (Ptr, I64),
        CastOp::IntToPtr => (from, to) == (I64, Ptr),
        CastOp::Bitcast => matches!((from, to), (I32, F32) | (F32, I32) | (I64, F64) | (F64, I64)),
    }
}
