//! The statements whose parentheses hold more in C++ than in C.

use super::lookahead::DeclaratorPosition;
use crate::parser::Parser;
use crate::syntax::cxx::*;
use crate::syntax::{Declaration, Expression, ExpressionKind, Statement, StatementKind};
use base::diagnostic::Result;
use std::rc::Rc;

impl Parser {
    /// Whether an `if`, `switch`, `while` or `for` begins here that C's rule could not read.
    pub(super) fn at_rich_heading(&self) -> bool {
        match self.word() {
            "for" => {
                self.semicolons_inside(1) < 2
                    && self.directly_inside(1).any(|at| self.word_at(at) == ":")
            }
            "if" if self.word_at(1) == "constexpr" => true,
            "if" | "switch" | "while" => {
                self.semicolons_inside(1) > 0 || self.at_declared_condition(2)
            }
            _ => false,
        }
    }

    fn semicolons_inside(&self, open: usize) -> usize {
        self.directly_inside(open).filter(|&at| self.word_at(at) == ";").count()
    }

    /// In a condition, `T(x)` always makes a temporary.
    fn at_declared_condition(&self, ahead: usize) -> bool {
        self.at_typed(ahead, DeclaratorPosition::Statement)
            && self.past_simple_type(ahead).is_none_or(|end| self.word_at(end) != "(")
    }

    pub(super) fn rich_statement(&mut self) -> Result<StatementKind> {
        let keyword = self.advance();
        let is_constexpr = self.eat("constexpr");
        let has_start = self.semicolons_inside(0) > 0;
        self.expect("(")?;
        let mut head = Vec::from_iter(has_start.then(|| self.loop_start()).transpose()?.flatten());
        let control = |control| StatementKind::Cxx(Box::new(control));
        let kind = if keyword.text == "for" {
            control(self.range_for()?)
        } else {
            let (declaration, condition) = self.declaring_condition()?;
            self.expect(")")?;
            let body = self.statement()?;
            match (keyword.text.as_str(), declaration) {
                ("while", Some(declaration)) => {
                    control(Control::While { declaration, condition, body })
                }
                ("while", None) => {
                    return self.error("a `while` cannot have a `;` in its parentheses");
                }
                (word, declaration) => {
                    head.extend(declaration);
                    self.selection(word, is_constexpr, condition, body)?
                }
            }
        };
        Ok(control(Control::Headed(head, Statement { kind, span: self.since(keyword.span) })))
    }

    fn selection(
        &mut self,
        keyword: &str,
        is_constexpr: bool,
        condition: Expression,
        then: Statement,
    ) -> Result<StatementKind> {
        if keyword == "switch" {
            return Ok(StatementKind::Switch { value: Box::new(condition), body: Box::new(then) });
        }
        let otherwise = self.eat("else").then(|| self.statement()).transpose()?;
        Ok(if is_constexpr {
            StatementKind::Cxx(Box::new(Control::IfConstexpr { condition, then, otherwise }))
        } else {
            StatementKind::If { arms: vec![(condition, then)], otherwise: otherwise.map(Box::new) }
        })
    }

    /// A condition, after the declaration of the variable that it names if there is one.
    fn declaring_condition(&mut self) -> Result<(Option<Statement>, Expression)> {
        if !self.at_declared_condition(0) {
            return Ok((None, self.expression()?));
        }
        let entry = self.lone_entry()?;
        let (name, span) = (entry.declarator.name.clone().map(|it| it.name), entry.declarator.span);
        let item =
            Item::Names { specifiers: entry.specifiers.clone(), entries: vec![Rc::new(entry)] };
        let kind = StatementKind::Declaration(Declaration::Cxx(Box::new(item)));
        let condition = Expression { kind: ExpressionKind::Name(name.unwrap_or_default()), span };
        Ok((Some(Statement { kind, span }), condition))
    }

    fn range_for(&mut self) -> Result<Control> {
        let variable = Box::new(self.lone_entry()?);
        self.expect(":")?;
        let range = self.expression()?;
        self.expect(")")?;
        Ok(Control::RangeFor { variable, range, body: self.statement()? })
    }
}
