//! The statements of a `constexpr` function.

use crate::constant::{Evaluation, Evaluator, Number};
use crate::syntax::LoopKind;
use crate::typed::*;

/// How a statement ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Completion {
    Next,
    Break,
    Continue,
    Return,
}

impl Evaluator<'_> {
    pub(super) fn body(&mut self, function: &Function) -> Evaluation<()> {
        self.block(&function.body.statements)?;
        self.effects(&function.epilogue)
    }

    fn block(&mut self, statements: &[Statement]) -> Evaluation<Completion> {
        self.scope(|evaluator| {
            let mut flows = statements.iter().map(|statement| evaluator.statement(statement));
            flows.find(|flow| *flow != Ok(Completion::Next)).unwrap_or(Ok(Completion::Next))
        })
    }

    fn statement(&mut self, statement: &Statement) -> Evaluation<Completion> {
        match statement {
            Statement::Begin(..) => {}
            Statement::Expression(effect) => drop(self.value(effect)?),
            Statement::Declare(id, initializer) => {
                let Local { ty, span, .. } = &self.unit().locals[*id];
                let home = self.begin(Some(*id), ty.bytes(), *span)?;
                initializer.iter().try_for_each(|it| self.fill(home, ty, it, *span))?;
            }
            Statement::Block(block) => return self.block(&block.statements),
            Statement::If { arms, otherwise } => {
                for (condition, arm) in arms {
                    if self.truth(condition)? {
                        return self.block(&arm.statements);
                    }
                }
                return self.block(otherwise.as_ref().map_or(&[], |block| &block.statements));
            }
            Statement::Switch(switch) => return self.switch(switch),
            Statement::Loop(it) => return self.repeat(it),
            Statement::Label(..) => {}
            Statement::Break(_) => return Ok(Completion::Break),
            Statement::Continue(_) => return Ok(Completion::Continue),
            Statement::Return(value, _) => {
                match (value, self.run().frame.result) {
                    (Some(value), Some(home)) => self.put(home, None, value)?,
                    (Some(value), None) => self.run().frame.result = Some(self.value(value)?),
                    (None, _) => {}
                }
                return Ok(Completion::Return);
            }
            Statement::Goto { span, .. } => return self.stop(*span, "it has a `goto`"),
            Statement::ComputedGoto { address, .. } => {
                return self.stop(address.span, "it has a `goto`");
            }
            Statement::Asm(asm) => return self.stop(asm.span, "it has an `asm` statement"),
            Statement::Once(once) => return self.stop(once.span, "it has a static variable"),
            Statement::Allocate(_, size) => return Err(size.span),
        }
        Ok(Completion::Next)
    }

    fn switch(&mut self, switch: &Switch) -> Evaluation<Completion> {
        let span = switch.value.span;
        let Number::Integer(value) = self.number(&switch.value)? else { return Err(span) };
        let case = switch.cases.iter().find(|(range, _)| range.contains(&value));
        let Some(label) = case.map(|case| case.1).or(switch.default) else {
            return Ok(Completion::Next);
        };
        let statements = &switch.body.statements;
        let is_it = |it: &Statement| matches!(it, Statement::Label(found, _) if *found == label);
        let Some(start) = statements.iter().position(is_it) else {
            return self.give_up(span, "asif does not follow a `case` inside another statement");
        };
        let flow = self.block(&statements[start..])?;
        Ok(if flow == Completion::Break { Completion::Next } else { flow })
    }

    fn repeat(&mut self, it: &Loop) -> Evaluation<Completion> {
        let mut is_untested = it.kind == LoopKind::Do;
        while std::mem::take(&mut is_untested)
            || it.condition.as_ref().map_or(Ok(true), |test| self.truth(test))?
        {
            self.charge(1, it.span)?;
            match self.block(&it.body.statements)? {
                Completion::Break => break,
                Completion::Return => return Ok(Completion::Return),
                Completion::Next | Completion::Continue => self.effects(it.step.as_slice())?,
            }
        }
        Ok(Completion::Next)
    }
}
