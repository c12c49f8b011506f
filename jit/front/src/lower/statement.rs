//! Statements, and the cleanup stack that every way out of a scope unwinds.

use super::abi::ArgumentPassing;
use super::function::Lowering;
use super::initialize::Destination;
use super::place::Lvalue;
use super::value_type;
use crate::syntax::LoopKind;
use crate::typed::{
    self, Asm, Expression, Initializer, LabelId, LocalId, Loop, Moment, Statement, Switch,
};
use base::source::Span;
use ir::{Annotation, BinaryOp, Block, Op, Predicate, Value};

/// A case range with more values than this is tested by a comparison.
const WIDEST_LISTED_RANGE: i128 = 64;

/// Each exit ends every pending lifetime, so without a bound the code could grow quadratically.
/// Variables past it live as long as the call.
pub const MOST_PENDING_LIFETIMES: usize = 64;

/// Something to do on leaving a variable's scope.
#[derive(Clone, Copy)]
pub enum Cleanup {
    EndLifetime,
    /// The same on the abstract machine alone, for an object whose block spans these moments.
    EndWithBlock {
        start: Moment,
        end: Moment,
    },
    RestoreStack(Value),
    /// Tells the abstract machine that a `restrict` variable has gone.
    EndPromise,
    /// The variable's own cleanup expression.
    Evaluate,
    /// The same for a temporary that may never have been made. The slot says whether it was.
    EvaluateIf(Value),
    /// The same for a variable that lives where the result goes, unless it is being returned.
    Unreturned,
}

/// Where a `break` or a `continue` goes, and how many cleanups are still pending there.
#[derive(Clone, Copy)]
pub struct JumpTarget {
    target: Block,
    depth: usize,
}

impl Lowering<'_> {
    pub fn scope(&mut self, block: &typed::Block) {
        self.scope_ending_with(block, |_| ());
    }

    /// Lowers a block and then `last`, which is still inside it.
    pub fn scope_ending_with<T>(
        &mut self,
        block: &typed::Block,
        last: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let depth = self.cleanups.len();
        for statement in &block.statements {
            let noted = self.accesses.len();
            self.statement(statement);
            self.accesses.truncate(noted);
        }
        let result = last(self);
        self.unwind(depth, block.end);
        self.cleanups.truncate(depth);
        result
    }

    /// Performs the cleanups above `depth`, latest first. They stay pending for other paths.
    pub fn unwind(&mut self, depth: usize, span: Span) {
        self.clean_up((depth..self.cleanups.len()).rev(), span);
    }

    pub fn clean_up(&mut self, pending: impl Iterator<Item = usize>, span: Span) {
        for index in pending {
            let (id, cleanup) = self.cleanups[index];
            match cleanup {
                Cleanup::EndLifetime => {
                    let slot = self.slot(id);
                    self.at(span).effect(Op::LifetimeEnd(slot));
                }
                Cleanup::EndWithBlock { .. } => {
                    let slot = self.slot(id);
                    self.for_checking(|it| it.at(span).effect(Op::LifetimeEnd(slot)));
                }
                Cleanup::EndPromise => {
                    let slot = self.slot(id);
                    self.mark(slot, Annotation::PromiseEnds, span);
                }
                Cleanup::RestoreStack(saved) => drop(self.at(span).effect(Op::StackRestore(saved))),
                Cleanup::EvaluateIf(flag) => self.end_conditional_temporary(id, flag, span),
                Cleanup::Evaluate | Cleanup::Unreturned => {
                    if let Some(cleanup) = &self.unit.locals[id].cleanup {
                        self.effect(cleanup);
                    }
                }
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Expression(expression) => self.effect(expression),
            Statement::Begin(residents, scope) => self.begin_block(residents, scope),
            Statement::Declare(id, initializer) => self.declare(*id, initializer.as_ref()),
            Statement::Allocate(id, size) => self.allocate_array(*id, size),
            Statement::Block(block) => self.scope(block),
            Statement::If { arms, otherwise } => self.if_statement(arms, otherwise.as_ref()),
            Statement::Switch(switch) => self.switch(switch),
            Statement::Loop(statement) => self.loop_statement(statement),
            Statement::Label(label, span) => {
                let block = self.label(*label);
                if self.unit.labels[*label].is_used {
                    self.live.insert(block);
                }
                self.enter(block, *span);
                if self.flags.checking {
                    self.enter_blocks(*span);
                }
            }
            Statement::Goto { label, from, span } => self.goto(*label, *from, *span),
            Statement::ComputedGoto { address, from } => self.computed_goto(address, *from),
            Statement::Break(span) => self.exit(self.breaks[self.breaks.len() - 1], *span),
            Statement::Continue(span) => self.exit(self.continues[self.continues.len() - 1], *span),
            Statement::Return(value, span) => self.return_statement(value.as_ref(), *span),
            Statement::Asm(asm) => self.asm(asm),
            Statement::Once(once) => self.once(once),
        }
    }

    fn declare(&mut self, id: LocalId, initializer: Option<&Initializer>) {
        if self.source.result == Some(id) {
            self.slots.insert(id, self.function.parameters()[0]);
            self.auto_initialize(id);
            return self.cleanups.push((id, Cleanup::Unreturned));
        }
        let (local, slot) = (&self.unit.locals[id], self.slot(id));
        if local.has_own_lifetime && self.cleanups.len() < MOST_PENDING_LIFETIMES {
            self.at(local.span).effect(Op::LifetimeStart(slot));
            self.cleanups.push((id, Cleanup::EndLifetime));
        } else {
            let stage = initializer.map_or(Annotation::Declared, |_| Annotation::Initializing);
            self.mark(slot, stage, local.span);
        }
        match initializer {
            Some(initializer) => {
                self.initialize_local(id, &Lvalue::fresh(slot, &local.ty, local.span), initializer);
            }
            None => self.auto_initialize(id),
        }
        self.mark_ready(id, initializer.is_some());
        self.cleanups.extend(local.cleanup.as_ref().map(|_| (id, Cleanup::Evaluate)));
    }

    fn allocate_array(&mut self, id: LocalId, size: &Expression) {
        let (local, size) = (&self.unit.locals[id], self.value(size));
        let (align, variable) =
            (local.ty.align().max(local.align.unwrap_or(1)), self.variable(id, false));
        let saved = self.at(local.span).insert(Op::StackSave, ir::Type::Ptr);
        let slot =
            self.at(local.span).insert(Op::DynamicAlloca { size, align, variable }, ir::Type::Ptr);
        self.name_slot(id, slot);
        if !local.uninitialized {
            self.auto_fill(slot, size, local.ty.innermost_element(), local.span);
        }
        self.cleanups.push((id, Cleanup::RestoreStack(saved)));
        self.cleanups.extend(local.cleanup.as_ref().map(|_| (id, Cleanup::Evaluate)));
    }

    fn if_statement(
        &mut self,
        arms: &[(Expression, typed::Block)],
        otherwise: Option<&typed::Block>,
    ) {
        let mut end = None;
        for (index, (condition, body)) in arms.iter().enumerate() {
            let then = self.function.add_block("if.then");
            let has_else = index + 1 < arms.len() || otherwise.is_some();
            let other = has_else.then(|| self.function.add_block("if.else"));
            let end = *end.get_or_insert_with(|| self.function.add_block("if.end"));
            self.branch(condition, then, other.unwrap_or(end), then);
            self.scope(body);
            self.terminate_into(Op::Jump(end), other.unwrap_or(end), body.end);
        }
        if let Some((otherwise, end)) = otherwise.zip(end) {
            self.scope(otherwise);
            self.enter(end, otherwise.end);
        }
    }

    fn loop_statement(&mut self, statement: &Loop) {
        let Loop { kind, condition, step, body, has_labels, span } = statement;
        let mut block = |part: &str| self.function.add_block(format!("{kind}.{part}"));
        let (test, start) = (block("cond"), block("body"));
        let (latch, end) = (if step.is_some() { block("inc") } else { test }, block("end"));
        let is_do = *kind == LoopKind::Do;
        let runs_once = is_do && condition.as_ref().and_then(Expression::truth) == Some(false);
        let number = (!runs_once).then(|| {
            self.function.loops.push(*span);
            self.function.loops.len() as u32 - 1
        });
        let lower_test = |lowering: &mut Self, next: Block| match condition {
            Some(condition) => lowering.branch(condition, start, end, next),
            None => lowering.terminate_into(Op::Jump(start), next, *span),
        };

        self.enter(if is_do { start } else { test }, *span);
        if *has_labels {
            self.live.insert(self.block);
        }
        if !is_do {
            lower_test(self, start);
        }
        if let Some(number) = number {
            self.at(*span).effect(Op::Iteration(number));
        }
        let depth = self.cleanups.len();
        self.breaks.push(JumpTarget { target: end, depth });
        self.continues.push(JumpTarget { target: latch, depth });
        self.scope(body);
        self.breaks.pop();
        self.continues.pop();
        if let Some(step) = step {
            self.enter(latch, body.end);
            self.effect(step);
        }
        self.terminate_into(Op::Jump(test), if is_do { test } else { end }, body.end);
        if is_do {
            lower_test(self, end);
        }
    }

    fn switch(&mut self, switch: &Switch) {
        let (value, span) = (self.value(&switch.value), switch.value.span);
        let end = self.function.add_block("sw.epilog");
        let default = switch.default.map_or(end, |label| self.label(label));
        self.auto_initialize_bypassed(switch.from);
        let dispatch = match switch.value.as_integer() {
            Some(known) => {
                let case = switch.cases.iter().find(|(range, _)| range.contains(&known));
                Op::Jump(case.map_or(default, |(_, label)| self.label(*label)))
            }
            None => Op::Switch { value, cases: self.cases(switch, value), default },
        };
        self.terminate(dispatch, span);
        self.breaks.push(JumpTarget { target: end, depth: self.cleanups.len() });
        self.scope(&switch.body);
        self.breaks.pop();
        self.enter(end, switch.body.end);
    }

    /// Tests for the wide ranges, and lists the values of the others.
    fn cases(&mut self, switch: &Switch, value: Value) -> Vec<(i64, Block)> {
        let (ty, span, mut cases) = (value_type(&switch.value.ty), switch.value.span, Vec::new());
        for (range, label) in &switch.cases {
            let (then, width) = (self.label(*label), range.end() - range.start());
            if width < WIDEST_LISTED_RANGE {
                cases.extend(range.clone().map(|case| (ty.signed(case as i64), then)));
                continue;
            }
            let distance = self.at(span).binary_with(BinaryOp::Sub, value, *range.start() as i64);
            let width = self.function.int(ty, width as i64);
            let condition = self.at(span).compare(Predicate::Ule, distance, width);
            let otherwise = self.function.add_block("sw.next");
            self.terminate_into(Op::Branch { condition, then, otherwise }, otherwise, span);
        }
        cases
    }

    pub fn label(&mut self, label: LabelId) -> Block {
        let name = &self.unit.labels[label].name;
        *self.labels.entry(label).or_insert_with(|| self.function.add_block(name.clone()))
    }

    /// How many of the pending cleanups are still pending at a label.
    pub fn depth_at(&self, label: LabelId) -> usize {
        let (arrival, locals) = (self.unit.labels[label].moment, &self.unit.locals);
        self.cleanups.partition_point(|&(id, cleanup)| match cleanup {
            Cleanup::EndWithBlock { start, end } => (start..end).contains(&arrival),
            _ => locals[id].scope.contains(&arrival),
        })
    }

    fn goto(&mut self, label: LabelId, from: Moment, span: Span) {
        self.unwind(self.depth_at(label), span);
        self.auto_initialize_bypassed(from);
        let target = self.label(label);
        self.terminate(Op::Jump(target), span);
    }

    fn exit(&mut self, exit: JumpTarget, span: Span) {
        self.unwind(exit.depth, span);
        self.terminate(Op::Jump(exit.target), span);
    }

    fn return_statement(&mut self, value: Option<&Expression>, span: Span) {
        let in_place = self.cleanups.iter().position(|it| matches!(it.1, Cleanup::Unreturned));
        if let Some(kept) = in_place {
            self.clean_up((0..self.cleanups.len()).rev().filter(|&index| index != kept), span);
            return self.leave(None, span);
        }
        let values = value.map(|value| match self.convention.result.clone() {
            ArgumentPassing::Scalar(_) => vec![self.value(value)],
            ArgumentPassing::Pieces(pieces) => {
                let address = self.value(value);
                self.load_pieces(address, &pieces, value.span)
            }
            ArgumentPassing::Memory(_) => {
                let result = Lvalue::fresh(self.function.parameters()[0], &value.ty, value.span);
                self.evaluate_into(value, &result, Destination::Fresh);
                Vec::new()
            }
        });
        self.unwind(0, span);
        self.leave(values, span);
    }

    fn asm(&mut self, asm: &Asm) {
        let mut outputs = Vec::new();
        for (target, source) in &asm.outputs {
            let source = match source {
                Some(source) => self.value(source),
                None if target.ty.is_scalar() => self.function.zero(value_type(&target.ty)),
                None => continue,
            };
            outputs.push((self.place(target), source));
        }
        let sources = outputs.iter().map(|&(_, source)| source);
        let inputs = sources.chain(asm.inputs.iter().map(|input| self.value(input))).collect();
        self.at(asm.span).effect(Op::Barrier { inputs, clobbers_memory: asm.clobbers_memory });
        for (place, source) in outputs {
            let hidden = self.at(asm.span).insert(Op::Opaque(source), value_type(&place.ty));
            self.write(&place, hidden);
        }
    }
}
