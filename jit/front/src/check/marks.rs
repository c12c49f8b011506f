//! What the checker tells the abstract machine. In any other compilation, nothing here adds anything.
//!
//! The built-in headers and the C library speak to it too, through two builtins that a program cannot
//! use:
//!
//! - `__builtin_asif_require(condition, "kind", "complaint")`, whose condition must not branch;
//! - `__builtin_asif_mark("mark", pointer)`, which yields the pointer.

use super::builtin::BuiltinCall;
use super::{Checker, error};
use crate::syntax;
use crate::typed::{Expression, ExpressionKind, Intrinsic};
use crate::types::Type;
use base::checking::Kind;
use base::diagnostic::Result;
use ir::{Mark, Requirement};
use std::rc::Rc;
use std::str::FromStr;

impl Checker<'_> {
    /// `pointer`, with a mark about the object that it points to.
    pub(super) fn marked(&self, mark: Mark, pointer: Expression) -> Expression {
        let bytes = pointer.ty.pointee().and_then(Type::size).unwrap_or(0);
        self.marked_with(mark, bytes, pointer)
    }

    pub(super) fn marked_with(&self, mark: Mark, amount: u64, pointer: Expression) -> Expression {
        if !self.flags.checking {
            return pointer;
        }
        let (ty, span) = (pointer.ty.clone(), pointer.span);
        let kind = ExpressionKind::Intrinsic(Intrinsic::Mark(mark, amount), vec![pointer]);
        Expression::new(kind, ty, span)
    }

    /// An effect that stops the machine unless `condition` holds.
    pub(super) fn requirement(
        &self,
        condition: Expression,
        kind: Kind,
        complaint: impl Into<String>,
    ) -> Option<Expression> {
        let span = condition.span;
        let requirement = Rc::new(Requirement { kind, complaint: complaint.into() });
        let kind = ExpressionKind::Require(Box::new(condition), requirement);
        self.flags.checking.then(|| Expression::new(kind, Type::void(), span))
    }

    pub(super) fn machine_builtin(
        &mut self,
        it: &BuiltinCall,
        name: &str,
    ) -> Result<Option<Expression>> {
        if !self.sources.files[it.span.file].built_in {
            return Ok(None);
        }
        if name == "asif_mark" {
            let [mark, pointer] = it.exactly()?;
            let (mark, pointer) = (quoted(mark)?, self.value(pointer)?);
            return Ok(Some(self.marked(mark, pointer)));
        }
        if !self.flags.checking {
            return Ok(Some(it.nothing()));
        }
        let [condition, kind, complaint] = it.exactly()?;
        let condition = self.value(condition)?;
        Ok(self.requirement(condition, quoted(kind)?, quoted::<String>(complaint)?))
    }
}

fn quoted<T: FromStr>(argument: &syntax::Expression) -> Result<T> {
    match &argument.kind {
        syntax::ExpressionKind::String(text)
            if let Ok(value) = crate::literal::plain_string(text)?.parse() =>
        {
            Ok(value)
        }
        _ => error(argument.span, "the machine does not know this"),
    }
}
