//! Warnings, and the record of how variables are used that some of them need.

use crate::typed::{Expression, ExpressionKind, LocalId, Unit};
use crate::types::Type;
use base::diagnostic::Diagnostic;
use base::flags::{Edition, Flags};
use base::source::{SourceMap, Span};
use cranelift_entity::SecondaryMap;

/// Past this many, more warnings would only bury the first.
const MOST_WARNINGS: usize = 100;

#[derive(Clone, Default)]
pub struct VariableUsage {
    /// Declared in a function's body, and so neither a parameter nor a compound literal.
    pub is_variable: bool,
    pub is_mentioned: bool,
    /// Given a value that does not depend on its own.
    pub is_written: bool,
    pub first_read: Option<Span>,
}

pub struct Warnings<'a> {
    flags: &'a Flags,
    sources: &'a SourceMap,
    given: &'a mut Vec<Diagnostic>,
    pub usage: SecondaryMap<LocalId, VariableUsage>,
}

impl<'a> Warnings<'a> {
    pub fn new(flags: &'a Flags, sources: &'a SourceMap, given: &'a mut Vec<Diagnostic>) -> Self {
        Warnings { flags, sources, given, usage: SecondaryMap::new() }
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        if self.flags.warnings
            && !self.sources.files[span.file].built_in
            && self.given.len() < MOST_WARNINGS
        {
            self.given.push(*Diagnostic::warning(span, message));
        }
    }

    /// Warns about what was good C until 1999.
    pub fn warn_since_c99(&mut self, span: Span, message: impl Into<String>) {
        if self.flags.standard.edition >= Edition::C99 {
            self.warn(span, message);
        }
    }

    /// Warns only under `-Wall`.
    pub fn advise(&mut self, span: Span, message: impl Into<String>) {
        if self.flags.all_warnings {
            self.warn(span, message);
        }
    }

    pub fn note_write(&mut self, target: &Expression) {
        if let ExpressionKind::Local(local) = target.root().kind {
            self.usage[local].is_written = true;
        }
    }

    /// Looks over the variables of the function that has just ended, of which `first` is the first.
    pub fn warn_about_variables(&mut self, unit: &Unit, first: LocalId) {
        for id in (first.as_u32()..unit.locals.len() as u32).map(LocalId::from_u32) {
            let (local, usage) = (&unit.locals[id], std::mem::take(&mut self.usage[id]));
            let Some(name) = local.name.as_ref().filter(|_| usage.is_variable) else { continue };
            let is_empty = local.ty.size() == Some(0);
            if !usage.is_mentioned {
                self.advise(local.span, format!("the variable `{name}` is never used"));
            } else if let Some(read) = usage.first_read
                && !(usage.is_written || local.address_taken || is_empty)
            {
                self.advise(read, format!("`{name}` is read here, but is never given a value"));
            }
        }
    }

    pub fn warn_if_dangling(&mut self, unit: &Unit, returned: &Expression, result: &Type) {
        if let Some(local) = pointed_into(returned).filter(|_| result.is_pointer()) {
            let name = unit.locals[local].name.as_ref();
            let what = name.map_or("a compound literal".into(), |name| format!("`{name}`"));
            let message =
                format!("this returns the address of {what}, whose life ends at the `return`");
            self.warn(returned.span, message);
        }
    }
}

/// The automatic object that a pointer plainly points into.
fn pointed_into(pointer: &Expression) -> Option<LocalId> {
    match &pointer.kind {
        ExpressionKind::Convert(inner) | ExpressionKind::Offset(inner, _) => pointed_into(inner),
        ExpressionKind::Address(object) => match &object.root().kind {
            ExpressionKind::Local(local) | ExpressionKind::CompoundLiteral(local, _) => {
                Some(*local)
            }
            ExpressionKind::Dereference(inner) => pointed_into(inner),
            _ => None,
        },
        _ => None,
    }
}
