//! Function calls (C17 6.5.2.2).

use super::conversion::{Purpose, convert, promote};
use super::{Checker, Entity, error, library, require, unsupported};
use crate::syntax;
use crate::typed::{Expression, ExpressionKind, Global, GlobalId};
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use ir::Linkage;

/// The beginnings of the names that only the compiler can implement.
const BUILTIN_PREFIXES: [&str; 4] = ["__builtin_", "__atomic_", "__c11_atomic_", "__sync_"];

const MOST_SEARCHED: usize = 500;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &syntax::Expression,
        arguments: &[syntax::Expression],
        span: Span,
    ) -> Result<Expression> {
        let callee = match &callee.without_parentheses().kind {
            syntax::ExpressionKind::Name(name) if self.is_builtin(name) => {
                if let Some(expansion) = self.builtin(name, arguments, span)? {
                    return Ok(expansion);
                }
                self.library_builtin(name, callee.span)?
            }
            syntax::ExpressionKind::Name(name) if self.symbols.look_up(name).is_none() => {
                self.undeclared_callee(name, callee.span)
            }
            _ => match self.expression(callee)? {
                function if function.ty.is_function() => self.address(function),
                pointer => self.load(pointer)?,
            },
        };
        let arguments = self.values(arguments)?;
        self.checked_call(callee, arguments, span)
    }

    pub(super) fn values(&mut self, arguments: &[syntax::Expression]) -> Result<Vec<Expression>> {
        arguments.iter().map(|argument| self.value(argument)).collect()
    }

    pub(super) fn is_builtin(&self, name: &str) -> bool {
        match self.symbols.look_up(name) {
            None => name == "alloca" || BUILTIN_PREFIXES.iter().any(|it| name.starts_with(it)),
            Some(&(Entity::Global(id) | Entity::Function(id)))
                if name == "alloca" || name.starts_with("__builtin_") =>
            {
                let Global { ty, linkage, definition, .. } = &self.unit.globals[id];
                ty.is_function() && *linkage == Linkage::External && definition.is_none()
            }
            Some(_) => false,
        }
    }

    /// `__builtin_memcpy` is `memcpy`.
    pub(super) fn library_builtin(&mut self, name: &str, span: Span) -> Result<Expression> {
        let plain = name.strip_prefix("__builtin_").unwrap_or(name);
        let Some(ty) = library::signature(plain) else {
            return unsupported(span, format!("asif does not support the builtin `{name}`"));
        };
        let id = self.implicit_function(&plain.into(), span);
        Ok(self.address(Expression::new(ExpressionKind::Global(id), ty, span)))
    }

    fn undeclared_callee(&mut self, name: &Name, span: Span) -> Expression {
        // The search reads every name, and an old program may have thousands of such calls.
        let meant = (self.unit.globals.len() < MOST_SEARCHED).then(|| self.symbols.closest(name));
        let advice = match (library::header_of(name), meant.flatten()) {
            (Some(header), _) => format!("add `#include <{header}>`"),
            (_, Some(meant)) => format!("declare it first, or did you mean `{meant}`?"),
            _ => "declare it first".into(),
        };
        self.warnings
            .warn_since_c99(span, format!("`{name}` is called before it is declared; {advice}"));
        let id = self.implicit_function(name, span);
        self.symbols
            .redeclare(&syntax::Identifier { name: name.clone(), span }, Entity::Global(id));
        self.address(Expression::new(
            ExpressionKind::Global(id),
            self.unit.globals[id].ty.clone(),
            span,
        ))
    }

    pub(super) fn checked_call(
        &mut self,
        callee: Expression,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Result<Expression> {
        let Some(function) = callee.ty.pointee().and_then(|target| target.function()) else {
            return error(
                callee.span,
                format!("this is `{}`, not a function, so it cannot be called", callee.ty),
            );
        };
        let result = function.result.clone();
        require!(
            result.is_void() || result.is_complete(),
            span,
            "this call returns the incomplete type `{result}`"
        );
        let parameters = if function.has_prototype { &function.parameters[..] } else { &[] };
        let is_open = function.variadic || !function.has_prototype;
        if arguments.len() < parameters.len() || (arguments.len() > parameters.len() && !is_open) {
            return Err(self.wrong_count(
                &callee,
                parameters.len(),
                is_open,
                arguments.len(),
                span,
            ));
        }
        let mut converted = Vec::new();
        for (index, argument) in arguments.into_iter().enumerate() {
            converted.push(match parameters.get(index) {
                Some(ty) => {
                    self.convert_for(Purpose::Argument { position: index + 1 }, argument, ty)?
                }
                None => {
                    require!(
                        !argument.ty.is_void(),
                        argument.span,
                        "this argument is `void`, which has no value"
                    );
                    let argument = promote(argument);
                    let ty = argument.ty.promoted_argument();
                    convert(argument, ty)
                }
            });
        }
        if let Some(id) = callee.addressed_global() {
            self.check_format(id, &converted, span);
        }
        Ok(Expression::new(ExpressionKind::Call(Box::new(callee), converted), result, span))
    }

    fn wrong_count(
        &self,
        callee: &Expression,
        wanted: usize,
        is_open: bool,
        given: usize,
        span: Span,
    ) -> Box<Diagnostic> {
        let (name, least) =
            (self.sources.quote(callee.span), if is_open { "at least " } else { "" });
        let error = Diagnostic::error(
            span,
            format!("`{name}` takes {least}{}, but is given {given}", count_of_arguments(wanted)),
        );
        match callee.addressed_global().map(|id: GlobalId| self.unit.globals[id].span) {
            Some(declared) if declared != callee.span => {
                error.note(declared, "it is declared here")
            }
            _ => error,
        }
    }
}

pub fn count_of_arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
