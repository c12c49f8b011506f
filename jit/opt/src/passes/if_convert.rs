//! If-conversion: turning a small branch into a `select`, which x86-64 does with `cmov`.
//!
//! When both arms only compute, and what they compute cannot fault, it is safe to run both and
//! keep one result. The arithmetic loses its `nsw`, since it now sees operands that the branch
//! used to keep from it.
//!
//! An arm that loads, stores, calls or divides by a variable keeps its branch, so this pass never
//! changes how often memory is accessed. Floating-point values have no `cmov` and keep it too.

use super::Context;
use super::support::diamond::Diamond;
use super::support::surgery::{forget_flags, remove_block};
use crate::analysis::effects;
use ir::flow::Cfg;
use ir::*;

/// The most instructions that are run in vain, and selects that are made, to save one branch.
const MOST_SPECULATED: usize = 4;
const MOST_SELECTS: usize = 3;

pub fn run(function: &mut Function, context: &Context) {
    let cfg = Cfg::new(function);
    for &block in cfg.reverse_postorder().iter().rev() {
        let Some(diamond) = Diamond::at(function, block) else { continue };
        let branch = function.terminator(block);
        match diamond.obstacle(function, context) {
            None => {
                context.passed(function, branch, |it| {
                    format!("the branch on {it} becomes a conditional move")
                });
                diamond.flatten(function);
            }
            Some(why) => context.missed(function, branch, |it| {
                format!("the branch on {it} stays: {}", why.explain(function, context))
            }),
        }
    }
}

enum SpeculationObstacle {
    Unsafe(Value),
    Costly,
}

impl SpeculationObstacle {
    fn explain(&self, function: &Function, context: &Context) -> String {
        match *self {
            SpeculationObstacle::Unsafe(instruction) => format!(
                "{} must not run on the other path",
                context.describe(function, instruction)
            ),
            SpeculationObstacle::Costly => "running both arms would cost more".into(),
        }
    }
}

impl Diamond {
    fn speculated(&self, function: &Function) -> Vec<Value> {
        let instructions =
            self.arms.into_iter().flatten().flat_map(|arm| function.instructions(arm));
        instructions.filter(|&it| !function[it].op.is_terminator()).collect()
    }

    /// Each phi of the join, with what it takes from each way.
    fn choices(&self, function: &Function) -> Vec<(Value, [Value; 2])> {
        let inputs = |phi| {
            self.arms.map(|arm| {
                function
                    .incoming(phi, arm.unwrap_or(self.head))
                    .expect("a phi names each predecessor")
            })
        };
        function.phis(self.join).map(|phi| (phi, inputs(phi))).collect()
    }

    fn obstacle(&self, function: &Function, context: &Context) -> Option<SpeculationObstacle> {
        let speculated = self.speculated(function);
        if let Some(&unsafe_one) =
            speculated.iter().find(|&&it| !effects(function, context.unit, it).is_speculatable())
        {
            return Some(SpeculationObstacle::Unsafe(unsafe_one));
        }
        let mut selects = self.choices(function);
        selects.retain(|(_, [one, other])| one != other);
        let is_slow = |value: Value| {
            function[value].ty.is_float()
                || matches!(function[value].op, Op::Binary { op, .. } if op.divides_integers())
        };
        let is_costly = speculated.len() > MOST_SPECULATED
            || selects.len() > MOST_SELECTS
            || speculated.iter().copied().chain(selects.iter().map(|it| it.0)).any(is_slow);
        is_costly.then_some(SpeculationObstacle::Costly)
    }

    fn flatten(&self, function: &mut Function) {
        let branch = function.terminator(self.head);
        // The comparison goes last, next to the selects that read its flags.
        let is_movable = function.next(self.condition) == Some(branch)
            && function.use_count(self.condition) == 1
            && matches!(function[self.condition].op, Op::Compare { .. });
        let at = Position::Before(if is_movable { self.condition } else { branch });
        for instruction in self.speculated(function) {
            forget_flags(function, instruction);
            function.move_to(instruction, at);
        }
        let choices = self.choices(function);
        function.set_op(branch, Op::Jump(self.join));
        function.remove_incoming(self.join, self.head);
        self.arms.into_iter().flatten().for_each(|arm| remove_block(function, arm));
        for (phi, [then, otherwise]) in choices {
            let chosen = if then == otherwise {
                then
            } else {
                function.before(branch).select(self.condition, then, otherwise)
            };
            function.add_incoming(phi, self.head, chosen);
        }
    }
}
