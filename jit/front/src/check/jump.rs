//! Labels, and which scopes a `goto` or a `switch` enters without passing their declarations.
//!
//! Every declaration that a jump could skip is a guard, and points to the guard that was in scope
//! before it. A jump skips exactly the guards that are in scope at its target and not at its start.

use super::conversion::convert;
use super::language::ExpressionRole;
use super::{Checker, conflict, error, require, supported};
use crate::limits;
use crate::syntax::{self, Identifier};
use crate::typed::{Expression, Label, LabelId, LocalId, Moment, Statement, Unit};
use crate::types::{Integer, Type};
use base::diagnostic::{Diagnostic, Result};
use base::flags::AutoInit;
use base::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

pub enum Guarded {
    Variable(LocalId),
    VariablyModified(Identifier),
    StatementExpression(Span),
    /// C++ lets no jump pass an initialization.
    Initialized(Identifier),
}

struct GuardedScope {
    what: Guarded,
    outer: Option<usize>,
    scope: Range<Moment>,
    /// Where its block begins, if a label there lets control go back to before the declaration.
    revisited_from: Option<Moment>,
    /// The last jump that skipped it, so that a switch's cases do not each walk the same guards.
    skipped_by: Option<Moment>,
}

/// Where a block began.
#[derive(Clone, Copy, Default)]
pub struct BlockStart {
    moment: Moment,
    guard: Option<usize>,
}

#[derive(Default)]
pub struct Jumps {
    clock: Moment,
    guards: Vec<GuardedScope>,
    innermost: Option<usize>,
    block: BlockStart,
    last_label: Moment,
    function_labels: FxHashMap<Name, LabelId>,
    /// Those that `__label__` declares, for each open block.
    local_labels: Vec<FxHashMap<Name, LabelId>>,
    /// Each label that has been placed, and the innermost guard there.
    placed: FxHashMap<LabelId, (Span, Option<usize>)>,
    gotos: Vec<(LabelId, Moment, Span)>,
    /// Each of these may lead to any label whose address is taken.
    computed_gotos: Vec<(Moment, Span)>,
    addressed: BTreeMap<LabelId, Span>,
    /// The variables and compound literals of the open blocks.
    pub residents: Vec<LocalId>,
    /// How many loops enclose this point.
    pub loops: u32,
    pub switches: Vec<super::statement::Cases>,
}

impl Jumps {
    /// Begins afresh for another function, and gives what had been gathered so far.
    pub fn set_aside(&mut self) -> Jumps {
        std::mem::replace(self, Jumps { clock: self.clock, ..Jumps::default() })
    }

    pub fn resume(&mut self, earlier: Jumps) {
        *self = Jumps { clock: self.clock, ..earlier };
    }

    pub fn tick(&mut self) -> Moment {
        self.clock += 1;
        self.clock
    }

    /// Gives what [`Jumps::close_block`] needs to return to the enclosing block.
    pub fn open_block(&mut self) -> BlockStart {
        let start = BlockStart { moment: self.tick(), guard: self.innermost };
        std::mem::replace(&mut self.block, start)
    }

    pub fn close_block(&mut self, outer: BlockStart, unit: &mut Unit) {
        let end = self.tick();
        while let Some(index) = self.innermost.filter(|_| self.innermost != self.block.guard) {
            let guard = &mut self.guards[index];
            guard.scope.end = end;
            if let Guarded::Variable(local) = guard.what {
                unit.locals[local].scope = guard.scope.clone();
            }
            self.innermost = guard.outer;
        }
        self.block = outer;
    }

    /// Whether there has been a label since the innermost block began.
    pub fn block_has_label(&self) -> bool {
        self.last_label > self.block.moment
    }

    pub fn guard(&mut self, what: Guarded) {
        let scope = self.tick()..Moment::MAX;
        let revisited_from = self.block_has_label().then_some(self.block.moment);
        let outer = self.innermost.replace(self.guards.len());
        self.guards.push(GuardedScope { what, outer, scope, revisited_from, skipped_by: None });
    }
}

impl Checker<'_> {
    fn new_label(&mut self, name: Name) -> LabelId {
        self.unit.labels.push(Label { name, moment: 0, is_used: false })
    }

    fn named_label(&mut self, name: &Name) -> LabelId {
        let blocks = self.jumps.local_labels.iter().rev();
        if let Some(&label) =
            blocks.chain([&self.jumps.function_labels]).find_map(|it| it.get(name))
        {
            return label;
        }
        let label = self.new_label(name.clone());
        self.jumps.function_labels.insert(name.clone(), label);
        label
    }

    pub(super) fn with_local_labels<T>(
        &mut self,
        block: &syntax::Block,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut labels = FxHashMap::default();
        for identifier in &block.local_labels {
            let label = self.new_label(identifier.name.clone());
            labels.insert(identifier.name.clone(), label);
        }
        self.jumps.local_labels.push(labels);
        let result = check(self);
        self.jumps.local_labels.pop();
        result
    }

    pub(super) fn place_label(
        &mut self,
        Identifier { name, span }: &Identifier,
    ) -> Result<LabelId> {
        let label = self.named_label(name);
        if let Some((earlier, _)) = self.jumps.placed.insert(label, (*span, self.jumps.innermost)) {
            return Err(conflict(*span, format!("there is already a label `{name}`"), earlier));
        }
        self.jumps.last_label = self.jumps.tick();
        self.unit.labels[label].moment = self.jumps.last_label;
        Ok(label)
    }

    /// A label here, for the `switch` at the moment `from` to jump to.
    pub(super) fn place_case(&mut self, name: &str, from: Moment, span: Span) -> Result<LabelId> {
        self.jump(from, self.jumps.innermost, span)?;
        self.jumps.last_label = self.jumps.tick();
        Ok(self.new_label(name.into()))
    }

    pub(super) fn goto(&mut self, target: &Identifier, span: Span) -> Statement {
        let (label, from) = (self.named_label(&target.name), self.jumps.tick());
        self.unit.labels[label].is_used = true;
        self.jumps.gotos.push((label, from, target.span));
        Statement::Goto { label, from, span }
    }

    pub(super) fn label_address(&mut self, target: &Identifier, span: Span) -> Result<Expression> {
        require!(self.function.is_some(), span, "only a function can take a label's address");
        let label = self.named_label(&target.name);
        self.unit.labels[label].is_used = true;
        self.jumps.addressed.entry(label).or_insert(target.span);
        let number = Expression::integer(label.address().into(), Integer::Long, span);
        Ok(convert(number, Type::void().pointer()))
    }

    pub(super) fn computed_goto(&mut self, address: &syntax::Expression) -> Result<Statement> {
        let address = self.language.full_expression(self, ExpressionRole::JumpTarget, address)?;
        let (ty, span, from) = (&address.ty, address.span, self.jumps.tick());
        require!(ty.is_pointer(), span, "`goto *` needs a pointer, not `{ty}`");
        self.jumps.computed_gotos.push((from, span));
        Ok(Statement::ComputedGoto { address: convert(address, Integer::Long), from })
    }

    /// Checks the function's gotos, now that all its labels are known. Gives those whose addresses
    /// it takes.
    pub(super) fn resolve_gotos(&mut self) -> Result<Vec<LabelId>> {
        for (label, from, span) in std::mem::take(&mut self.jumps.gotos) {
            self.jump(from, self.guard_at(label, span)?, span)?;
        }
        let guards = self.jumps.addressed.iter().map(|(&label, &span)| self.guard_at(label, span));
        let (guards, limit) = (guards.collect::<Result<Vec<_>>>()?, limits::COMPUTED_JUMPS);
        for (count, (from, span)) in (1..).zip(std::mem::take(&mut self.jumps.computed_gotos)) {
            supported!(
                count * guards.len() <= limit,
                span,
                "the computed `goto`s here have more than {limit} ways to go, asif's limit"
            );
            guards.iter().try_for_each(|&guard| self.jump(from, guard, span))?;
        }
        Ok(self.jumps.set_aside().addressed.into_keys().collect())
    }

    /// The innermost guard at a label that is named at `span`.
    fn guard_at(&self, label: LabelId, span: Span) -> Result<Option<usize>> {
        let name = &self.unit.labels[label].name;
        match self.jumps.placed.get(&label) {
            Some(&(_, guard)) => Ok(guard),
            None => error(span, format!("this function has no label `{name}`")),
        }
    }

    /// Checks a jump to a place where `innermost` is the innermost guard.
    fn jump(&mut self, from: Moment, mut innermost: Option<usize>, span: Span) -> Result<()> {
        while let Some(guard) = innermost.map(|index| &mut self.jumps.guards[index])
            && !guard.scope.contains(&from)
            && guard.skipped_by.replace(from) != Some(from)
        {
            let refuse = |what: &str, place: Span| {
                let error = Diagnostic::error(span, format!("a jump cannot enter {what}"));
                Err(error.note(place, "it begins here"))
            };
            let id = match &guard.what {
                Guarded::Variable(id) => *id,
                Guarded::StatementExpression(place) => {
                    return refuse("a statement expression", *place);
                }
                Guarded::Initialized(Identifier { name, span }) => {
                    return refuse(
                        &format!("the scope of `{name}` and skip its initialization"),
                        *span,
                    );
                }
                Guarded::VariablyModified(Identifier { name, span }) => {
                    return refuse(
                        &format!("the scope of `{name}`, which has a variable length"),
                        *span,
                    );
                }
            };
            let local = &mut self.unit.locals[id];
            local.has_own_lifetime = false;
            // A variable that the jump's own block has been through before still holds its value.
            let lives =
                guard.revisited_from.is_some_and(|start| (start..guard.scope.end).contains(&from));
            if self.flags.auto_init != AutoInit::Uninitialized && !lives {
                self.unit.bypassed.entry(from).or_default().push(id);
            }
            innermost = guard.outer;
        }
        Ok(())
    }
}
