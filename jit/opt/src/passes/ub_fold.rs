//! Folds that are right only because the program has no undefined behaviour.
//!
//! The standard says nothing of a run that overflows a signed integer, dereferences a null pointer
//! or reads an uninitialized variable, so the optimizer may reason as if there were no such run. A
//! correct program cannot tell. An incorrect one loses the very check that was meant to save it.
//! Each remark names the [`Licence`] that was used.
//!
//! Unsigned arithmetic wraps and gives no licence, nor does anything under `-fwrapv`: the front end
//! marks an operation `nsw` only where overflow is undefined.

use super::Context;
use super::support::surgery::narrow_terminator;
use crate::analysis::{KnownRanges, Overflow, effects, is_equality};
use base::PassId;
use base::measurement::Licence;
use ir::flow::{Cfg, Dominators};
use ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let attributes = context.unit.symbols[function.symbol].attributes();
    let promised = attributes.iter().flat_map(|it| &it.nonnull);
    let promised: Vec<Value> =
        promised.filter_map(|&it| function.parameters().get(it as usize).copied()).collect();
    // The instruction that proves each pointer not null. In this order, one that does not dominate
    // the current block will dominate no later block.
    let mut proofs: FxHashMap<Value, Value> = promised.into_iter().map(|it| (it, it)).collect();
    for block in dominators.preorder(function.entry()) {
        for instruction in function.instructions(block).collect::<Vec<_>>() {
            let holds = |&proof: &Value| match function.block_of(proof) {
                Some(home) => dominators.dominates(home, block),
                None => matches!(function[proof].op, Op::Parameter(_)),
            };
            for pointer in proved_not_null(function, context, instruction) {
                if !proofs.get(&pointer).is_some_and(holds) {
                    proofs.insert(pointer, instruction);
                }
            }
            if let Some(pointer) = null_tested(function, context, instruction)
                && let Some(proof) = proofs.get(&pointer).copied().filter(holds)
            {
                remove_null_check(function, context, instruction, proof);
                continue;
            }
            if !choose_uninitialized(function, context, &dominators, instruction) {
                assume_no_overflow(function, context, &dominators, instruction);
            }
        }
    }
    cfg.reverse_postorder()
        .iter()
        .rev()
        .for_each(|&block| avoid_unreachable(function, context, block));
}

/// The pointers for which `instruction` would be undefined if they were null.
fn proved_not_null(
    function: &Function,
    context: &Context,
    instruction: Value,
) -> SmallVec<[Value; 2]> {
    let base = |&pointer: &Value| match function[pointer].op {
        Op::PtrAdd { base, inbounds: true, .. } => Some(base),
        _ => None,
    };
    match function[instruction].op {
        // An access proves it of the pointer without any member offset or index.
        Op::Load { address, ref access } | Op::Store { address, ref access, .. }
            if !access.volatile =>
        {
            std::iter::successors(Some(address), base).take(8).last().into_iter().collect()
        }
        Op::MemCopy { to, from, volatile: false, .. } => [to, from].into(),
        Op::MemSet { to, volatile: false, .. } => SmallVec::from_slice(&[to]),
        Op::Call(ref call) if let Some(promises) = context.unit.attributes(function, call) => {
            let arguments =
                promises.nonnull.iter().filter_map(|&it| call.arguments.get(it as usize).copied());
            let pointers = arguments.chain(promises.returns_nonnull.then_some(instruction));
            pointers.filter(|&it| function[it].ty == Type::Ptr).collect()
        }
        _ => SmallVec::new(),
    }
}

fn null_tested(function: &Function, context: &Context, instruction: Value) -> Option<Value> {
    let Op::Compare { predicate, lhs, rhs } = function[instruction].op else { return None };
    let pointer =
        [(lhs, rhs), (rhs, lhs)].into_iter().find(|it| function.as_int(it.1) == Some(0))?.0;
    (is_equality(predicate) && context.flags.delete_null_checks).then_some(pointer)
}

fn remove_null_check(function: &mut Function, context: &Context, check: Value, proof: Value) {
    let is_access = function[proof].op.access().is_some();
    let licence = if is_access { Licence::NullDereference } else { Licence::Nonnull };
    context.licensed(licence, function, check, |it| {
        let reason = match function[proof].op {
            Op::Parameter(_) => "the parameter is declared `nonnull`".into(),
            _ if function[check].op.uses(proof) => {
                format!("{} promises a pointer", context.describe(function, proof))
            }
            _ => format!("{} already used the pointer", context.describe(function, proof)),
        };
        format!("the null check {it} is removed: {reason}")
    });
    let is_not_null = matches!(function[check].op, Op::Compare { predicate: Predicate::Ne, .. });
    let truth = function.truth(is_not_null);
    function.replace(check, truth);
}

/// An uninitialized value is whatever suits: the other input of a phi, or else zero. Returns
/// whether the instruction is gone.
fn choose_uninitialized(
    function: &mut Function,
    context: &Context,
    dominators: &Dominators,
    instruction: Value,
) -> bool {
    let is_undef = |value: &Value| function[*value].op == Op::Undef;
    let operands = function[instruction].op.operands();
    if !operands.iter().any(is_undef) {
        return false;
    }
    let report = |function: &Function, outcome: &str| {
        context.licensed(Licence::Uninitialized, function, instruction, |it| {
            format!("{it} {outcome}")
        });
    };
    match function[instruction].op {
        Op::Phi(_) => {
            let mut inputs = operands.iter().filter(|it| !is_undef(it) && **it != instruction);
            let Some(&only) = inputs.next() else { return false };
            let (home, join) = (function.block_of(only), function.block_of(instruction));
            let is_available = home
                .zip(join)
                .is_none_or(|(home, join)| home != join && dominators.dominates(home, join));
            if !is_available || inputs.any(|&other| other != only) {
                return false;
            }
            report(function, "is taken to hold the one value it is ever given");
            function.replace(instruction, only);
            true
        }
        Op::Store { value, ref access, .. } if is_undef(&value) && access.is_plain() => {
            report(function, "is left as it was instead of being given a value that was never set");
            function.remove(instruction);
            true
        }
        _ => {
            report(function, "uses a value that was never set, which is taken to be zero");
            for undef in operands.iter().copied().filter(is_undef).collect::<Vec<_>>() {
                let zero = function.zero(function[undef].ty);
                function.replace_operand(instruction, undef, zero);
            }
            false
        }
    }
}

fn assume_no_overflow(
    function: &mut Function,
    context: &Context,
    dominators: &Dominators,
    instruction: Value,
) {
    let (licence, simpler) = match function[instruction].op {
        Op::Compare { predicate, lhs, rhs } if function[lhs].ty == Type::Ptr => {
            (Licence::PointerOverflow, compare_pointers(function, instruction, predicate, lhs, rhs))
        }
        Op::Compare { predicate, lhs, rhs } if !predicate.is_float() => {
            let simpler = decide(function, dominators, instruction, predicate, lhs, rhs)
                .map(|truth| function.truth(truth))
                .or_else(|| cancel(&mut function.before(instruction), predicate, lhs, rhs))
                .or_else(|| {
                    cancel(&mut function.before(instruction), predicate.swapped(), rhs, lhs)
                });
            (Licence::SignedOverflow, simpler)
        }
        Op::Binary { op: BinaryOp::LShr, lhs, rhs, .. }
            if function.as_int(rhs) == Some(i64::from(function[lhs].ty.bits()) - 1) =>
        {
            let zero = function.zero(function[lhs].ty);
            let is_negative = decide(function, dominators, instruction, Predicate::Slt, lhs, zero);
            (
                Licence::SignedOverflow,
                is_negative.map(|it| function.int(function[lhs].ty, it.into())),
            )
        }
        Op::Binary { op: op @ (BinaryOp::SDiv | BinaryOp::SRem), lhs, rhs, .. } => {
            if op == BinaryOp::SDiv
                && let Some(factor) = undo_product(&mut function.before(instruction), lhs, rhs)
            {
                (Licence::SignedOverflow, Some(factor))
            } else {
                return divide_unsigned(function, context, dominators, instruction);
            }
        }
        _ => return,
    };
    let Some(mut simpler) = simpler else { return };
    if let Some(constant) =
        super::fold::evaluate(function, &function[simpler].op, function[simpler].ty)
    {
        function.remove(simpler);
        simpler = function.constant(function[simpler].ty, constant);
    }
    context.licensed(licence, function, instruction, |it| {
        match (function[simpler].ty, function.as_int(simpler)) {
            (Type::I1, Some(truth)) => format!("{it} is taken to be always {}", truth != 0),
            (_, Some(int)) => format!("{it} is taken to be always {int}"),
            _ => format!("{it} is simplified as in exact arithmetic"),
        }
    });
    function.replace(instruction, simpler);
}

/// A counter that starts at zero never turns negative, so `i % 8` is `i & 7`.
fn divide_unsigned(
    function: &mut Function,
    context: &Context,
    dominators: &Dominators,
    division: Value,
) {
    let Op::Binary { op, lhs, rhs, .. } = function[division].op else { return };
    let zero = function.zero(function[lhs].ty);
    if function.as_int(rhs) > Some(0)
        && decide(function, dominators, division, Predicate::Slt, lhs, zero) == Some(false)
    {
        context.licensed(Licence::SignedOverflow, function, division, |it| {
            format!("{it} is done unsigned: its dividend is never negative")
        });
        let op = if op == BinaryOp::SDiv { BinaryOp::UDiv } else { BinaryOp::URem };
        function.set_op(division, Op::Binary { op, lhs, rhs, nsw: false });
    }
}

/// The outcome of a comparison, if it follows from the absence of overflow and not otherwise.
fn decide(
    function: &Function,
    dominators: &Dominators,
    at: Value,
    predicate: Predicate,
    lhs: Value,
    rhs: Value,
) -> Option<bool> {
    let mut knowledge = KnownRanges::at(function, function.block_of(at)?, Some(dominators));
    knowledge.overflow = Overflow::IsUndefined;
    let truth = knowledge.decide(predicate, lhs, rhs)?;
    knowledge.overflow = Overflow::Wraps;
    knowledge.decide(predicate, lhs, rhs).is_none().then_some(truth)
}

/// The operands of `value` if it is the operation `wanted` and cannot overflow.
fn exact(function: &Function, value: Value, wanted: BinaryOp) -> Option<(Value, Value)> {
    match function[value].op {
        Op::Binary { op, lhs, rhs, nsw: true } if op == wanted => Some((lhs, rhs)),
        _ => None,
    }
}

/// Takes the same amount from both sides of a comparison, as one would on paper.
fn cancel(builder: &mut Builder, predicate: Predicate, lhs: Value, rhs: Value) -> Option<Value> {
    let function = &mut *builder.function;
    let ty = function[lhs].ty;
    let zero = function.zero(ty);
    if is_equality(predicate) {
        // Without overflow, only zero is its own negation, or gives zero when multiplied up.
        let negated = exact(function, lhs, BinaryOp::Sub).filter(|&it| it == (zero, rhs));
        let multiplied = exact(function, lhs, BinaryOp::Mul)
            .filter(|it| rhs == zero && function.as_int(it.1).is_some_and(|factor| factor != 0));
        let x = negated.map(|it| it.1).or(multiplied.map(|it| it.0))?;
        return Some(builder.compare(predicate, x, zero));
    }
    if !predicate.is_signed() {
        return None;
    }
    let both_ways =
        |sum: Option<(Value, Value)>| sum.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let right_sums: Vec<_> =
        both_ways(exact(function, rhs, BinaryOp::Add)).chain([(rhs, zero)]).collect();
    for (common, rest) in both_ways(exact(function, lhs, BinaryOp::Add)) {
        if let Some(&(_, other)) = right_sums.iter().find(|sum| sum.0 == common) {
            return Some(builder.compare(predicate, rest, other));
        }
        let moved = function
            .as_int(rhs)
            .zip(function.as_int(rest))
            .and_then(|(bound, it)| bound.checked_sub(it));
        if let Some(bound) = moved.filter(|&it| it == ty.signed(it) && function.use_count(lhs) == 1)
        {
            let bound = function.int(ty, bound);
            return Some(builder.compare(predicate, common, bound));
        }
    }
    if let Some((x, y)) =
        exact(function, lhs, BinaryOp::Sub).filter(|_| function.use_count(lhs) == 1)
        && let Some((minuend, bound)) = function.as_int(x).zip(function.as_int(rhs))
        && let Some(bound) = minuend.checked_sub(bound).filter(|&it| it == ty.signed(it))
    {
        let bound = function.int(ty, bound);
        return Some(builder.compare(predicate.swapped(), y, bound));
    }
    match (exact(function, lhs, BinaryOp::Sub), exact(function, lhs, BinaryOp::Mul)) {
        (Some((x, y)), _) if x == rhs => Some(builder.compare(predicate, zero, y)),
        (Some((x, y)), _) if rhs == zero => Some(builder.compare(predicate, x, y)),
        (_, Some((x, factor)))
            if function.as_int(factor) > Some(0)
                && (rhs == zero || rhs == x && function.as_int(factor) > Some(1)) =>
        {
            Some(builder.compare(predicate, x, zero))
        }
        _ => None,
    }
}

/// `x * y / y` is `x`, and `x * 6 / 2` is `x * 3`.
fn undo_product(builder: &mut Builder, product: Value, divisor: Value) -> Option<Value> {
    let function = &*builder.function;
    let (x, y) = exact(function, product, BinaryOp::Mul)?;
    if x == divisor || y == divisor {
        return Some(if y == divisor { x } else { y });
    }
    let (factor, divisor) = (function.as_int(y)?, function.as_int(divisor).filter(|&it| it > 0)?);
    (factor % divisor == 0).then(|| builder.binary_with(BinaryOp::Mul, x, factor / divisor))
}

/// `p + n < p` asks whether `n` is negative.
fn compare_pointers(
    function: &mut Function,
    at: Value,
    predicate: Predicate,
    lhs: Value,
    rhs: Value,
) -> Option<Value> {
    let offset_from = |pointer: Value, start: Value| match function[pointer].op {
        Op::PtrAdd { base, offset, inbounds: true } if base == start => Some(offset),
        _ => None,
    };
    let readings =
        [(offset_from(lhs, rhs), predicate), (offset_from(rhs, lhs), predicate.swapped())];
    let (offset, predicate) = readings.into_iter().find_map(|it| Some((it.0?, it.1)))?;
    let signed = [Predicate::Slt, Predicate::Sle, Predicate::Sgt, Predicate::Sge];
    let predicate = signed.into_iter().find(|it| it.unsigned() == predicate)?;
    let zero = function.zero(Type::I64);
    Some(function.before(at).compare(predicate, offset, zero))
}

/// A branch never takes a way that leads straight to `__builtin_unreachable()`.
fn avoid_unreachable(function: &mut Function, context: &Context, block: Block) {
    let terminator = function.terminator(block);
    let Op::Branch { then, otherwise, .. } = function[terminator].op else { return };
    let is_dead_end =
        |way| function.first(way).is_some_and(|it| function[it].op == Op::Unreachable);
    if let Some((_, taken)) =
        [(then, otherwise), (otherwise, then)].into_iter().find(|it| is_dead_end(it.0))
        && !is_still_informative(function, context)
    {
        context.licensed(Licence::Unreachable, function, terminator, |it| {
            format!("the branch on {it} is removed")
        });
        narrow_terminator(function, block, Op::Jump(taken));
    }
}

/// Such a branch states a fact. It stays until `ranges` has learned from it, and in a function that
/// is there only to state one, until that has been inlined.
fn is_still_informative(function: &Function, context: &Context) -> bool {
    let global = &context.unit.symbols[function.symbol];
    let only_states = || {
        global.linkage != Linkage::External
            && global.attributes().is_some_and(|it| it.inlining != Inlining::Never)
            && function.signature.results.is_empty()
            && function.all_instructions().all(|it| !effects(function, context.unit, it).may_fault)
    };
    context.awaits(PassId::Ranges)
        || context.has_run(PassId::Inline) && context.flags.inline && only_states()
}
