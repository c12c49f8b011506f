//! Statements (C17 6.8).

use super::conversion::{Purpose, convert, promote};
use super::jump::Guarded;
use super::language::ExpressionRole;
use super::operator::require_modifiable;
use super::{Checker, conflict, error, require};
use crate::syntax::{self, StatementKind};
use crate::typed::*;
use crate::types::{Integer, Type};
use base::diagnostic::Result;
use base::source::Span;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The labels of a `switch` that is being checked.
pub struct Cases {
    ty: Integer,
    from: Moment,
    /// By first value: the last value, the label and where it was written.
    ranges: BTreeMap<i128, (i128, LabelId, Span)>,
    default: Option<(LabelId, Span)>,
}

impl Checker<'_> {
    pub(super) fn statements(
        &mut self,
        statements: &[syntax::Statement],
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement, out))
    }

    pub(super) fn statement(
        &mut self,
        statement: &syntax::Statement,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let span = statement.span;
        let checked = match &statement.kind {
            StatementKind::Empty => return Ok(()),
            StatementKind::Declaration(declaration) => return self.declaration(declaration, out),
            StatementKind::Labeled { labels, statement } => {
                self.labels(labels, out)?;
                return self.statement(statement, out);
            }
            StatementKind::Expression(expression) => {
                self.effect(expression).map(Statement::Expression)
            }
            StatementKind::Block(block) => self.block(block).map(Statement::Block),
            StatementKind::If { arms, otherwise } => {
                self.scoped(|checker| checker.if_statement(arms, otherwise.as_deref()))
            }
            StatementKind::Switch { value, body } => self.scoped(|it| it.switch(value, body)),
            StatementKind::Loop(syntax) => self.scoped(|it| it.loop_statement(syntax, span)),
            StatementKind::Goto(target) => Ok(self.goto(target, span)),
            StatementKind::ComputedGoto(address) => self.computed_goto(address),
            StatementKind::Break if self.jumps.loops == 0 && self.jumps.switches.is_empty() => {
                error(span, "this `break` is not inside a loop or a `switch`")
            }
            StatementKind::Break => Ok(Statement::Break(span)),
            StatementKind::Continue if self.jumps.loops == 0 => {
                error(span, "this `continue` is not inside a loop")
            }
            StatementKind::Continue => Ok(Statement::Continue(span)),
            StatementKind::Cxx(control) => self.scoped(|it| it.control(control, span)),
            StatementKind::Return(value) => {
                self.language.return_statement(self, value.as_deref(), span)
            }
            StatementKind::Asm(asm) => self.asm(asm, span),
        };
        out.push(checked?);
        Ok(())
    }

    fn block(&mut self, block: &syntax::Block) -> Result<Block> {
        self.fill_block(block.end, |checker, out| {
            checker.with_local_labels(block, |it| it.statements(&block.statements, out))
        })
    }

    /// The body of another statement, which is a scope even without braces.
    pub(super) fn body(&mut self, statement: &syntax::Statement) -> Result<Block> {
        if let StatementKind::Block(block) = &statement.kind {
            return self.block(block);
        }
        self.fill_block(statement.span, |checker, out| checker.statement(statement, out))
    }

    /// A compound literal lives as long as its block (C17 6.5.2.5p5), and so does a variable whose
    /// declaration a jump can pass (6.2.4p6). Only the abstract machine is told so.
    fn fill_block(
        &mut self,
        end: Span,
        check: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<Block> {
        self.scoped(|checker| {
            let (mut statements, first) = (Vec::new(), checker.jumps.residents.len());
            let start = checker.jumps.tick();
            check(checker, &mut statements)?;
            let residents = checker.jumps.residents.split_off(first);
            if checker.flags.checking && !residents.is_empty() {
                statements.insert(0, Statement::Begin(residents, start..checker.jumps.tick()));
            }
            Ok(Block { statements, end })
        })
    }

    pub(super) fn statement_expression(
        &mut self,
        block: &syntax::Block,
        span: Span,
    ) -> Result<Expression> {
        let is_in_body = self.function.is_some() && self.symbols.prototype_depth == 0;
        require!(is_in_body, span, "a statement expression can appear only inside a function");
        let mut statements = Vec::new();
        let value = self.scoped(|checker| {
            checker.jumps.guard(Guarded::StatementExpression(span));
            checker.with_local_labels(block, |it| it.valued(&block.statements, &mut statements))
        })?;
        let ty = value.as_ref().map_or(Type::void(), |value| value.ty.clone());
        let block = Rc::new(Block { statements, end: block.end });
        Ok(Expression::new(ExpressionKind::Statements(block, value.map(Box::new)), ty, span))
    }

    /// Checks statements, and keeps the last that is not empty apart if it is an expression.
    fn valued(
        &mut self,
        all: &[syntax::Statement],
        out: &mut Vec<Statement>,
    ) -> Result<Option<Expression>> {
        let is_something = |it: &syntax::Statement| !matches!(it.kind, StatementKind::Empty);
        let Some(position) = all.iter().rposition(is_something) else { return Ok(None) };
        self.statements(&all[..position], out)?;
        let last = &all[position];
        match &last.kind {
            StatementKind::Expression(value) => self.value(value).map(Some),
            StatementKind::Labeled { labels, statement } => {
                self.labels(labels, out)?;
                self.valued(std::slice::from_ref(statement), out)
            }
            _ => self.statement(last, out).map(|()| None),
        }
    }

    fn statement_condition(&mut self, condition: &syntax::Expression) -> Result<Expression> {
        if let syntax::ExpressionKind::Assign(None, ..) = condition.kind {
            let message = "this condition assigns; write `==` to compare, or add parentheses";
            self.warnings.advise(condition.span, message);
        }
        self.condition(condition)
    }

    fn if_statement(
        &mut self,
        arms: &[(syntax::Expression, syntax::Statement)],
        otherwise: Option<&syntax::Statement>,
    ) -> Result<Statement> {
        let arms = (arms.iter())
            .map(|(condition, body)| Ok((self.statement_condition(condition)?, self.body(body)?)))
            .collect::<Result<_>>()?;
        Ok(Statement::If { arms, otherwise: otherwise.map(|it| self.body(it)).transpose()? })
    }

    fn loop_statement(&mut self, syntax: &syntax::Loop, span: Span) -> Result<Statement> {
        let mut statements = Vec::new();
        if let Some(start) = &syntax.start {
            require_automatic(start)?;
            self.statement(start, &mut statements)?;
        }
        let condition =
            syntax.condition.as_ref().map(|it| self.statement_condition(it)).transpose()?;
        let step = syntax.step.as_ref().map(|step| self.effect(step)).transpose()?;
        self.jumps.loops += 1;
        let body = self.body(&syntax.body)?;
        self.jumps.loops -= 1;
        let (kind, has_labels) = (syntax.kind, self.jumps.block_has_label());
        let checked = Loop { kind, condition, step, body, has_labels, span };
        statements.push(Statement::Loop(Box::new(checked)));
        Ok(Statement::Block(Block { statements, end: span }))
    }

    fn switch(
        &mut self,
        value: &syntax::Expression,
        body: &syntax::Statement,
    ) -> Result<Statement> {
        let value = promote(self.language.full_expression(self, ExpressionRole::Switch, value)?);
        let Some(ty) = value.ty.integer() else {
            return error(value.span, format!("a `switch` needs an integer, not `{}`", value.ty));
        };
        let (from, depth) = (self.jumps.tick(), self.jumps.switches.len());
        self.jumps.switches.push(Cases { ty, from, ranges: BTreeMap::new(), default: None });
        let body = self.body(body)?;
        let Cases { ranges, default, .. } = self.jumps.switches.remove(depth);
        let cases = ranges.into_iter().map(|(first, (last, label, _))| (first..=last, label));
        let (cases, default) = (cases.collect(), default.map(|default| default.0));
        Ok(Statement::Switch(Box::new(Switch { value, cases, default, from, body })))
    }

    /// The cases that stand together share one label.
    fn labels(&mut self, labels: &[syntax::Label], out: &mut Vec<Statement>) -> Result<()> {
        let mut shared = None;
        for label in labels {
            let (range, span) = match label {
                syntax::Label::Named(identifier) => {
                    out.push(Statement::Label(self.place_label(identifier)?, identifier.span));
                    shared = None;
                    continue;
                }
                syntax::Label::Case(range) => {
                    (Some(self.range(range, "a `case` value")?), range.first.span)
                }
                syntax::Label::Default(span) => (None, *span),
            };
            let (keyword, name) = range.map_or(("default", "sw.default"), |_| ("case", "sw.bb"));
            let Some(mut cases) = self.jumps.switches.pop() else {
                return error(span, format!("this `{keyword}` is not inside a `switch`"));
            };
            let label = shared.map_or_else(|| self.place_case(name, cases.from, span), Ok)?;
            if shared.replace(label).is_none() {
                out.push(Statement::Label(label, span));
            }
            cases.add(range, label, span)?;
            self.jumps.switches.push(cases);
        }
        Ok(())
    }

    /// The first and the last value of a range, which are the same if only one is written.
    pub(super) fn range(&mut self, range: &syntax::Range, what: &str) -> Result<(i128, i128)> {
        let first = self.integer_constant(&range.first, what)?;
        let last = range.last.as_ref().map(|last| self.integer_constant(last, what)).transpose()?;
        Ok((first, last.unwrap_or(first)))
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<&syntax::Expression>,
        span: Span,
    ) -> Result<Statement> {
        let value = value.map(|value| self.value(value)).transpose()?;
        let Some(function) = &self.function else {
            return error(span, "this `return` is not inside a function");
        };
        let (name, result, is_lenient) =
            (&function.name, function.result.clone(), function.is_ancient);
        let value = match value {
            None => {
                let is_allowed = result.is_void() || is_lenient;
                require!(
                    is_allowed,
                    span,
                    "`{name}` returns `{result}`, so this `return` needs a value"
                );
                None
            }
            Some(value) if result.is_void() => {
                let is_allowed = value.ty.is_void() || is_lenient;
                require!(
                    is_allowed,
                    value.span,
                    "`{name}` returns `void`, so it cannot return a value"
                );
                Some(convert(value, result))
            }
            Some(value) => {
                self.warnings.warn_if_dangling(&self.unit, &value, &result);
                Some(self.convert_for(Purpose::Return, value, &result)?)
            }
        };
        Ok(Statement::Return(value, span))
    }

    fn asm(&mut self, syntax: &syntax::Asm, span: Span) -> Result<Statement> {
        let clobbers_memory = syntax.clobbers.iter().any(|clobber| clobber == "memory");
        let mut asm = Asm { outputs: Vec::new(), inputs: Vec::new(), clobbers_memory, span };
        // Where each of the source's outputs is among those that live in registers.
        let mut positions = Vec::new();
        for syntax::AsmOperand { constraint, value } in &syntax.outputs {
            let is_output = constraint.starts_with(['=', '+']);
            require!(is_output, value.span, "an output's constraint must begin with `=` or `+`");
            let target = self.expression(value)?;
            if is_in_memory(constraint, &target) {
                require!(target.is_designator(), target.span, "an output must be an object");
                asm.inputs.push(self.address(target));
                asm.clobbers_memory = true;
                positions.push(None);
            } else {
                require_modifiable(&target)?;
                self.warnings.note_write(&target);
                let old = constraint.starts_with('+').then(|| self.load(target.clone()));
                positions.push(Some(asm.outputs.len()));
                asm.outputs.push((target, old.transpose()?));
            }
        }
        for syntax::AsmOperand { constraint, value } in &syntax.inputs {
            let input = self.expression(value)?;
            if is_in_memory(constraint, &input) {
                require!(input.is_designator(), input.span, "this operand must be an object");
                asm.inputs.push(self.address(input));
                asm.clobbers_memory = true;
                continue;
            }
            let input = self.load(input)?;
            require!(input.ty.is_scalar(), input.span, "`{}` does not fit a register", input.ty);
            match constraint.parse::<usize>().map(|tied| positions.get(tied)) {
                Ok(Some(&Some(position))) => {
                    let (target, source) = &mut asm.outputs[position];
                    let is_alike = target.ty.float() == input.ty.float();
                    require!(is_alike, input.span, "this input's type does not suit its output");
                    *source = Some(convert(input, target.ty.unqualified()));
                }
                Ok(_) => {
                    return error(input.span, format!("output {constraint} is not a register"));
                }
                Err(_) => asm.inputs.push(input),
            }
        }
        Ok(Statement::Asm(asm))
    }
}

impl Cases {
    /// Adds the values of a `case`, or without any the `default`.
    fn add(&mut self, range: Option<(i128, i128)>, label: LabelId, span: Span) -> Result<()> {
        let Some((first, last)) = range else {
            return self.default.replace((label, span)).map_or(Ok(()), |(_, earlier)| {
                Err(conflict(span, "this `switch` already has a `default`".into(), earlier))
            });
        };
        let (first, last) = (self.ty.wrap(first), self.ty.wrap(last));
        match self.ranges.range(..=last).next_back() {
            _ if first > last => {}
            Some((&start, &(end, _, earlier))) if end >= first => {
                let message = format!("this `switch` already has a case for {}", start.max(first));
                return Err(conflict(span, message, earlier));
            }
            _ => drop(self.ranges.insert(first, (last, label, span))),
        }
        Ok(())
    }
}

/// Whether an `asm` operand is an object in memory, and not a value in a register.
fn is_in_memory(constraint: &str, operand: &Expression) -> bool {
    let wants_memory = constraint.contains(['m', 'o']) && !constraint.contains(['r', 'g', 'x']);
    wants_memory || operand.ty.record().is_some()
}

fn require_automatic(start: &syntax::Statement) -> Result<()> {
    use syntax::Storage::{Extern, Static, Typedef};
    if let StatementKind::Declaration(syntax::Declaration::Names { specifiers, .. }) = &start.kind
        && let Some(storage @ (Static | Extern | Typedef)) = specifiers.storage
    {
        return error(specifiers.span, format!("a `for` loop's declaration cannot be `{storage}`"));
    }
    Ok(())
}
