//! Objects that last until the end of a full expression.
//!
//! Each goes on the same cleanup stack as a variable. One that is made in only some branches of the
//! expression also gets a flag, which says at the end whether there is anything to destroy.

use super::function::Lowering;
use super::statement::Cleanup;
use crate::typed::{Expression, ExpressionKind, LocalId};
use crate::types::Integer;
use base::source::Span;
use ir::{Access, Op, Origin, Position, Predicate, Type, Value};

impl Lowering<'_> {
    /// Lowers an expression, and then ends the objects that it materialized.
    pub fn full<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.cleanups.len();
        let outer = self.full_start.replace((self.block, self.function.last(self.block)));
        let result = lower(self);
        self.full_start = outer;
        self.unwind(depth, span);
        self.cleanups.truncate(depth);
        result
    }

    /// Gives the address of the object.
    pub fn begin_temporary(&mut self, id: LocalId, value: &Expression) -> Value {
        let (local, slot) = (&self.unit.locals[id], self.slot(id));
        let branched_from = self.full_start.filter(|&(block, _)| block != self.block);
        if self.full_start.is_some() && branched_from.is_none() {
            self.at(local.span).effect(Op::LifetimeStart(slot));
            self.cleanups.push((id, Cleanup::EndLifetime));
        }
        let object = Expression::new(ExpressionKind::Local(id), local.ty.clone(), local.span);
        self.initialize_object(&object, value);
        match branched_from {
            _ if local.cleanup.is_none() => {}
            None => self.cleanups.push((id, Cleanup::Evaluate)),
            Some((block, last)) => {
                let flag = self.scratch(&Integer::Bool.into(), local.span);
                let [no, yes] = [0, 1].map(|truth| self.function.int(Type::I8, truth));
                let mut next = last.map_or(self.function.first(block), |it| self.function.next(it));
                while let Some(slot) =
                    next.filter(|&it| matches!(self.function[it].op, Op::Alloca { .. }))
                {
                    next = self.function.next(slot);
                }
                let clear = Op::Store { address: flag, value: no, access: Access::default() };
                let start = next.map_or(Position::End(block), Position::Before);
                self.function.insert(start, clear, Type::Void, Origin::user(local.span));
                self.at(local.span).store(flag, yes, Access::default());
                self.cleanups.push((id, Cleanup::EvaluateIf(flag)));
            }
        }
        slot
    }

    pub fn end_conditional_temporary(&mut self, id: LocalId, flag: Value, span: Span) {
        let blocks = ["cleanup.action", "cleanup.done"].map(|name| self.function.add_block(name));
        let was_made = self.at(span).load(Type::I8, flag, Access::default());
        self.proceed_if(Predicate::Ne, was_made, blocks, span);
        if let Some(cleanup) = &self.unit.locals[id].cleanup {
            self.effect(cleanup);
        }
        self.enter(blocks[1], span);
    }
}
