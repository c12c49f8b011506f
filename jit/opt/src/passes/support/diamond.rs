//! The shape that an `if` leaves in the graph, with or without an `else`.

use ir::{Block, Function, Op, Value};

/// A branch whose two ways meet again at once. An empty way has no block.
pub struct Diamond {
    pub head: Block,
    pub condition: Value,
    pub arms: [Option<Block>; 2],
    pub join: Block,
}

impl Diamond {
    pub fn at(function: &Function, head: Block) -> Option<Diamond> {
        let Op::Branch { condition, then, otherwise } = function[function.last(head)?].op else {
            return None;
        };
        let onward = |arm: Block| match function[function.terminator(arm)].op {
            Op::Jump(next) if function.predecessors(arm).len() == 1 => Some(next),
            _ => None,
        };
        let (arms, join) = match (onward(then), onward(otherwise)) {
            _ if then == otherwise => return None,
            (Some(one), Some(other)) if one == other => ([Some(then), Some(otherwise)], one),
            (Some(next), _) if next == otherwise => ([Some(then), None], next),
            (_, Some(next)) if next == then => ([None, Some(otherwise)], next),
            _ => return None,
        };
        Some(Diamond { head, condition, arms, join })
    }
}
