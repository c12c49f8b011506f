//! Using what earlier branches have established.
//!
//! Code that can be reached only through one side of a branch knows how the test came out. A later
//! comparison that follows from it is a constant, a variable that was found equal to a constant is
//! that constant, and a number known not to be negative can be divided as an unsigned one.
//!
//! Arithmetic is taken to wrap here; [`ub_fold`](super::ub_fold) asks the same questions without.
//! Pointers that compare equal are not exchanged, since they may belong to different objects.

use super::Context;
use crate::analysis::KnownRanges;
use ir::flow::{Cfg, Dominators};
use ir::*;

enum Simplification {
    Decide(bool),
    Become(Op),
    /// Use the constant in place of the operand.
    Substitute(Value, i64),
}

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    // Later blocks first, so that a test is still there to be learned from.
    for &block in cfg.reverse_postorder().iter().rev() {
        let knowledge = KnownRanges::at(function, block, Some(&dominators));
        let found = function
            .instructions(block)
            .filter_map(|it| Some((it, rewrite(function, &knowledge, it)?)));
        for (instruction, rewrite) in found.collect::<Vec<_>>() {
            apply(function, context, instruction, rewrite);
        }
    }
}

fn rewrite(
    function: &Function,
    knowledge: &KnownRanges,
    instruction: Value,
) -> Option<Simplification> {
    let op = &function[instruction].op;
    let found = match *op {
        Op::Phi(_) => return None,
        Op::Compare { .. } => knowledge.truth(instruction).map(Simplification::Decide),
        Op::Binary { op: signed @ (BinaryOp::SDiv | BinaryOp::SRem), lhs, rhs, .. }
            if knowledge.range(lhs).low >= 0 && knowledge.range(rhs).low >= 0 =>
        {
            let op = if signed == BinaryOp::SDiv { BinaryOp::UDiv } else { BinaryOp::URem };
            Some(Simplification::Become(Op::Binary { op, lhs, rhs, nsw: false }))
        }
        _ => None,
    };
    let substitute =
        |operand| Some(Simplification::Substitute(operand, knowledge.tested_value(operand)?));
    found.or_else(|| op.operands().into_iter().find_map(substitute))
}

fn apply(function: &mut Function, context: &Context, instruction: Value, rewrite: Simplification) {
    match rewrite {
        Simplification::Decide(truth) => {
            context.passed(function, instruction, |it| {
                format!("{it} is always {truth} here, given the tests before it")
            });
            let truth = function.truth(truth);
            function.replace(instruction, truth);
        }
        Simplification::Become(mut op) => {
            context.passed(function, instruction, |it| {
                format!("{it} is done unsigned: its operands are not negative")
            });
            op.map_operands(|operand| function.successor_of(operand));
            function.set_op(instruction, op);
        }
        Simplification::Substitute(operand, constant) => {
            context.passed(function, instruction, |it| {
                format!("{it} uses the value that an earlier test found")
            });
            let constant = function.int(function[operand].ty, constant);
            function.replace_operand(instruction, operand, constant);
        }
    }
}
