//! Rewrites a function into the subset of the IR that instruction selection handles.
//!
//! Afterwards there are no unreachable blocks, no conversions between floats and unsigned integers,
//! and no switches but those that are jump tables. Only joins have phis, and a block that enters a
//! join goes nowhere else, so a phi's copies always have a place of their own.

use super::switch;
use ir::flow::Cfg;
use ir::*;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_hash::FxHashMap;

pub fn run(function: &mut Function) {
    for instruction in function.all_instructions().collect::<Vec<_>>() {
        match function[instruction].op {
            Op::Cast { op: CastOp::UiToFp, value } => {
                expand(function, instruction, value, from_unsigned)
            }
            Op::Cast { op: CastOp::FpToUi, value } => {
                expand(function, instruction, value, to_unsigned)
            }
            Op::Branch { then, otherwise, .. } if then == otherwise => {
                function.set_op(instruction, Op::Jump(then));
            }
            Op::Switch { .. } => switch::lower(function, instruction),
            _ => {}
        }
    }
    let cfg = Cfg::new(function);
    for block in function.blocks().collect::<Vec<_>>() {
        if cfg.is_reachable(block) {
            prune_phis(function, &cfg, block);
        } else {
            function.remove_block(block);
        }
    }
    split_critical_edges(function, &cfg);
}

fn prune_phis(function: &mut Function, cfg: &Cfg, block: Block) {
    for phi in function.phis(block).collect::<Vec<_>>() {
        let Op::Phi(mut incoming) = function[phi].op.clone() else { continue };
        incoming.retain(|&(from, _)| cfg.is_reachable(from));
        match incoming[..] {
            [(_, only)] => function.replace(phi, only),
            _ => function.set_op(phi, Op::Phi(incoming)),
        }
    }
}

fn split_critical_edges(function: &mut Function, cfg: &Cfg) {
    let forks = |function: &Function, block| {
        !matches!(function[function.terminator(block)].op, Op::Jump(_))
    };
    let mut edges = FxHashMap::default();
    for &join in cfg.reverse_postorder().iter().filter(|&&block| cfg.predecessors(block).len() > 1)
    {
        for &from in cfg.predecessors(join) {
            if forks(function, from) {
                let origin = function[function.terminator(from)].origin.clone();
                let edge = function.add_block("edge");
                function.at_end(edge, origin).effect(Op::Jump(join));
                edges.insert((from, join), edge);
            }
        }
    }
    for &block in cfg.reverse_postorder() {
        let entered_by = |from| edges.get(&(from, block)).copied().unwrap_or(from);
        for phi in function.phis(block).collect::<Vec<_>>() {
            function.edit(phi, |op| op.map_blocks(entered_by));
        }
        let left_by = |to| edges.get(&(block, to)).copied().unwrap_or(to);
        function.edit(function.terminator(block), |op| op.map_blocks(left_by));
    }
}

type Expander = fn(&mut Builder, Value, Type) -> Value;

fn expand(function: &mut Function, cast: Value, value: Value, expansion: Expander) {
    let ty = function[cast].ty;
    let result = expansion(&mut function.before(cast), value, ty);
    function.replace(cast, result);
}

/// The hardware converts only signed integers. One with its top bit set is halved first, keeping
/// the lowest bit so that it still rounds the right way, and doubled afterwards.
fn from_unsigned(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let wide = builder.resize(value, Type::I64, false);
    let small = builder.cast(CastOp::SiToFp, wide, ty);
    let is_halved = matches!(builder.function[value].op, Op::Binary { op: BinaryOp::LShr, rhs, .. }
        if builder.function.as_int(rhs).is_some_and(|count| (1..64).contains(&count)));
    if wide != value || is_halved {
        return small;
    }
    let large = if ty == Type::F80 {
        // Nothing is rounded at this precision, so no bit may be dropped.
        let wrapped_by = power_of_two(builder.function, ty, 64);
        builder.binary(BinaryOp::FAdd, small, wrapped_by)
    } else {
        let half = builder.binary_with(BinaryOp::LShr, value, 1);
        let lowest = builder.binary_with(BinaryOp::And, value, 1);
        let sticky = builder.binary(BinaryOp::Or, half, lowest);
        let converted = builder.cast(CastOp::SiToFp, sticky, ty);
        builder.binary(BinaryOp::FAdd, converted, converted)
    };
    let zero = builder.function.zero(Type::I64);
    let is_large = builder.compare(Predicate::Slt, value, zero);
    builder.select(is_large, large, small)
}

/// A number too large for a signed conversion has 2^63 taken off first and put back afterwards.
fn to_unsigned(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let small = builder.cast(CastOp::FpToSi, value, Type::I64);
    if ty != Type::I64 {
        return builder.resize(small, ty, false);
    }
    let bound = power_of_two(builder.function, builder.function[value].ty, 63);
    let excess = builder.binary(BinaryOp::FSub, value, bound);
    let converted = builder.cast(CastOp::FpToSi, excess, Type::I64);
    let large = builder.binary_with(BinaryOp::Xor, converted, i64::MIN);
    let is_large = builder.compare(Predicate::Oge, value, bound);
    builder.select(is_large, large, small)
}

fn power_of_two(function: &mut Function, ty: Type, exponent: u32) -> Value {
    let bits = match ty {
        Type::F32 => Single::from_u128(1 << exponent).value.to_bits(),
        Type::F64 => Double::from_u128(1 << exponent).value.to_bits(),
        _ => X87DoubleExtended::from_u128(1 << exponent).value.to_bits(),
    };
    function.float(ty, bits)
}
