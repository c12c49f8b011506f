//! Keeps values safe for a call that returns twice, as `setjmp` does.
//!
//! The second return comes along an edge that the graph does not show, so the allocator may by then
//! have given a value's spill slot to another. Each value that is made before such a call and may
//! be used after it therefore gets a place of its own in the frame.

use super::frame::STACK_ALIGNMENT;
use cranelift_entity::EntitySet;
use ir::flow::{Cfg, Dominators};
use ir::*;

pub fn run(function: &mut Function, symbols: &Symbols) {
    let calls: Vec<Value> = function.calls_that_return_twice(symbols).collect();
    let homes: Vec<Block> = calls.iter().filter_map(|&call| function.block_of(call)).collect();
    if homes.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    for &block in cfg.reverse_postorder() {
        if homes.iter().any(|&home| dominators.dominates(block, home)) {
            protect_block(function, block, &calls);
        }
    }
}

fn protect_block(function: &mut Function, block: Block, calls: &[Value]) {
    let parameters = if block == function.entry() { function.parameters() } else { &[] };
    let values: Vec<Value> =
        parameters.iter().copied().chain(function.instructions(block)).collect();
    // The instructions that follow with no such call in between, and so need no protection.
    let mut near = EntitySet::new();
    for &value in values.iter().rev() {
        let is_far =
            |&user: &Value| !near.contains(user) || matches!(function[user].op, Op::Phi(_));
        let far: Vec<Value> = function.users(value).into_iter().filter(is_far).collect();
        let is_in_frame = matches!(function[value].op, Op::Alloca { layout, .. } if layout.align <= STACK_ALIGNMENT);
        if !far.is_empty() && !is_in_frame {
            keep_in_frame(function, value, &far);
        }
        if calls.contains(&value) {
            near.clear();
        }
        near.insert(value);
    }
}

fn keep_in_frame(function: &mut Function, value: Value, users: &[Value]) {
    let (ty, first) = (function[value].ty, function.first(function.entry()).expect("it has code"));
    let layout = Layout { size: ty.bytes().next_power_of_two(), align: 8 };
    let slot = function.before(first).insert(Op::Alloca { layout, variable: None }, Type::Ptr);
    let made = if function.block_of(value).is_some() { value } else { slot };
    let mut later = std::iter::successors(function.next(made), |&it| function.next(it));
    let next = later.find(|&it| !matches!(function[it].op, Op::Phi(_))).expect("a block ends");
    function.before(next).store(slot, value, Access::default());
    let reload =
        |function: &mut Function, at| function.before(at).load(ty, slot, Access::default());
    for &user in users {
        if let Op::Phi(mut incoming) = function[user].op.clone() {
            for (from, operand) in incoming.iter_mut().filter(|it| it.1 == value) {
                *operand = reload(function, function.terminator(*from));
            }
            function.set_op(user, Op::Phi(incoming));
        } else {
            let loaded = reload(function, user);
            function.replace_operand(user, value, loaded);
        }
    }
}
