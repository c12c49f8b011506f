//! Sparse conditional constant propagation (Wegman and Zadeck).
//!
//! It begins by assuming that no block runs and no value varies, and gives up each assumption only
//! when the code it has reached so far refutes it. What survives is true of every run. This finds
//! constants that [`fold`](super::fold) cannot, such as a flag that is set only in a branch which
//! depends on that flag.
//!
//! Memory is not tracked, and an uninitialized value is taken to vary.

use super::Context;
use super::fold::evaluate;
use cranelift_entity::{EntitySet, SecondaryMap};
use ir::*;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum LatticeValue {
    #[default]
    Unseen,
    Constant(Value),
    Varies,
}

impl LatticeValue {
    fn meet(self, other: LatticeValue) -> LatticeValue {
        match (self, other) {
            (LatticeValue::Unseen, state) | (state, LatticeValue::Unseen) => state,
            _ if self == other => self,
            _ => LatticeValue::Varies,
        }
    }
}

#[derive(Default)]
struct Solver {
    states: SecondaryMap<Value, LatticeValue>,
    reached: EntitySet<Block>,
    edges: FxHashSet<(Block, Block)>,
    pending: Vec<Value>,
}

pub fn run(function: &mut Function, context: &Context) {
    let mut solver = Solver::default();
    solver.reach(function, function.entry());
    while let Some(instruction) = solver.pending.pop() {
        solver.visit(function, instruction);
    }
    for instruction in function.all_instructions().collect::<Vec<_>>() {
        if let LatticeValue::Constant(constant) = solver.states[instruction] {
            if context.is_written(function, instruction) {
                context.passed(function, instruction, |it| {
                    format!("{it} is the same constant on every path that can run")
                });
            }
            function.replace(instruction, constant);
        }
    }
}

impl Solver {
    fn state(&self, function: &Function, value: Value) -> LatticeValue {
        match function[value].op {
            Op::Undef | Op::Parameter(_) => LatticeValue::Varies,
            ref op if op.is_constant() => LatticeValue::Constant(value),
            _ => self.states[value],
        }
    }

    fn reach(&mut self, function: &Function, block: Block) {
        if self.reached.insert(block) {
            self.pending.extend(function.instructions_backwards(block));
        } else {
            self.pending.extend(function.phis(block));
        }
    }

    fn visit(&mut self, function: &mut Function, instruction: Value) {
        let block = function.block_of(instruction).expect("nothing has been removed");
        let old = self.states[instruction];
        if old == LatticeValue::Varies || !self.reached.contains(block) {
            return;
        }
        if function[instruction].op.is_terminator() {
            return self.follow(function, block, &function[instruction].op);
        }
        let new = old.meet(self.compute(function, block, instruction));
        if new != old {
            self.states[instruction] = new;
            self.pending.extend(function.users(instruction));
        }
    }

    fn follow(&mut self, function: &Function, block: Block, terminator: &Op) {
        let targets = match terminator.operands().first().map(|&it| self.state(function, it)) {
            Some(LatticeValue::Unseen) => return,
            Some(LatticeValue::Constant(known)) if !matches!(terminator, Op::Return(_)) => {
                let only = function.as_int(known).map(|known| terminator.successor_for(known));
                only.into_iter().collect()
            }
            _ => terminator.successors(),
        };
        for target in targets {
            if self.edges.insert((block, target)) {
                self.reach(function, target);
            }
        }
    }

    fn compute(&self, function: &mut Function, block: Block, instruction: Value) -> LatticeValue {
        let ty = function[instruction].ty;
        match &function[instruction].op {
            Op::Phi(incoming) => {
                let taken = incoming.iter().filter(|entry| self.edges.contains(&(entry.0, block)));
                taken
                    .map(|entry| self.state(function, entry.1))
                    .fold(LatticeValue::Unseen, LatticeValue::meet)
            }
            op @ (Op::Binary { .. } | Op::Unary { .. } | Op::Compare { .. } | Op::Cast { .. }) => {
                let (mut op, mut unknown) = (op.clone(), None);
                op.map_operands(|operand| match self.state(function, operand) {
                    LatticeValue::Constant(constant) => constant,
                    state => {
                        unknown = Some(unknown.map_or(state, |it: LatticeValue| it.meet(state)));
                        operand
                    }
                });
                let result = evaluate(function, &op, ty)
                    .map(|it| LatticeValue::Constant(function.constant(ty, it)));
                unknown.or(result).unwrap_or(LatticeValue::Varies)
            }
            _ => LatticeValue::Varies,
        }
    }
}
