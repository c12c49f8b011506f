//! The checker: syntax tree in, typed tree out.
//!
//! It resolves names, enforces C's constraints and spells out what the language leaves implicit.
//! What gcc merely warns about is a warning here too, and the first error ends the unit.
//!
//! Four jobs keep their own state: `symbols` the scopes, `linkage` what is declared across them, `jump`
//! the labels, and `warning` the warnings. The other files each check one part of the grammar, and
//! wherever C++ would differ they ask the `language`.

mod atomic;
mod attribute;
mod bit_field;
mod builtin;
mod call;
mod conversion;
mod cxx;
mod declaration;
mod declarator;
mod expression;
mod format;
mod function;
mod global;
mod initializer;
mod jump;
mod language;
mod library;
mod linkage;
mod marks;
mod operator;
mod specifier;
mod statement;
pub mod support;
mod symbols;
mod tagged;
mod warning;

pub use expression::size_of;

use super::syntax::{External, Identifier};
use super::typed::*;
use super::types::{Integer, Type};
use crate::scopes::ScopeId;
use base::diagnostic::{Diagnostic, Result};
use base::flags::Flags;
use base::source::{SourceMap, Span};
use language::Language;
use rustc_hash::FxHashMap;
use symbols::Entity;

pub struct Checker<'a> {
    flags: &'a Flags,
    sources: &'a SourceMap,
    language: &'static dyn Language,
    unit: Unit,
    pub symbols: symbols::SymbolTable,
    linkage: linkage::LinkageTable,
    jumps: jump::Jumps,
    warnings: warning::Warnings<'a>,
    function: Option<function::CurrentFunction>,
    strings: FxHashMap<(Integer, Vec<u8>), GlobalId>,
    /// What must be evaluated for the variable-length arrays in the type being read.
    extents: Vec<Expression>,
    temporary_count: u32,
    /// The one element of a `va_list`.
    va_list_element: Type,
    cxx: cxx::CxxCheckerState,
}

impl<'a> Checker<'a> {
    /// `start` is where the unit begins, which is where its predeclared types are said to be.
    pub fn new(
        start: Span,
        flags: &'a Flags,
        sources: &'a SourceMap,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Result<Checker<'a>> {
        let mut checker = Checker {
            flags,
            sources,
            language: if flags.standard.is_cxx() { &cxx::Cxx } else { &language::C },
            unit: Unit::default(),
            symbols: symbols::SymbolTable::default(),
            linkage: linkage::LinkageTable::default(),
            jumps: jump::Jumps::default(),
            warnings: warning::Warnings::new(flags, sources, warnings),
            function: None,
            strings: FxHashMap::default(),
            extents: Vec::new(),
            temporary_count: 0,
            va_list_element: library::va_list_element(start)?,
            cxx: cxx::CxxCheckerState::default(),
        };
        checker.language.begin(&mut checker, start);
        Ok(checker)
    }

    pub fn external(&mut self, external: &External) -> Result<()> {
        match external {
            External::Declaration(declaration) => self.declaration(declaration, &mut Vec::new()),
            External::Function(definition) => self.function_definition(definition),
        }
    }

    pub fn finish(mut self) -> Result<Unit> {
        self.language.finish(&mut self)?;
        self.linkage.settle(&mut self.unit, self.sources)?;
        Ok(self.unit)
    }

    /// Checks something in a new block.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scope = self.symbols.open_block();
        self.in_scope(scope, check)
    }

    fn in_scope<T>(
        &mut self,
        scope: ScopeId,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer_scope = std::mem::replace(&mut self.symbols.current, scope);
        self.symbols.depth += 1;
        let outer_block = self.jumps.open_block();
        let result = check(self);
        self.symbols.current = outer_scope;
        let result = result?;
        self.jumps.close_block(outer_block, &mut self.unit);
        self.symbols.depth -= 1;
        Ok(result)
    }

    /// Declares something that a scope may declare only once.
    fn declare(&mut self, identifier: &Identifier, entity: Entity) -> Result<()> {
        self.language.declare(self, identifier, entity)
    }

    fn temporary(&mut self) -> TemporaryId {
        self.temporary_count += 1;
        TemporaryId::from_u32(self.temporary_count)
    }

    /// Gives what `check` gives, and what must be evaluated first for the types that it read.
    fn with_extents<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Expression>)> {
        let outer = std::mem::take(&mut self.extents);
        let result = check(self)?;
        Ok((result, std::mem::replace(&mut self.extents, outer)))
    }

    fn is_built_in(&self, span: Span) -> bool {
        self.sources.files[span.file].built_in
    }
}

fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// Fails unless `holds`. The message is formatted only then.
macro_rules! require {
    ($holds:expr, $span:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return Err(base::diagnostic::Diagnostic::error($span, format!($($message)+)));
        }
    }};
}
use require;

/// The same for something that the language allows, and asif does not support or has a limit on.
macro_rules! supported {
    ($holds:expr, $span:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            return $crate::check::unsupported($span, format!($($message)+));
        }
    }};
}
use supported;

fn unsupported<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::unsupported(span, message))
}

/// An error that points back at what it clashes with.
fn conflict(span: Span, message: String, earlier: impl Into<Option<Span>>) -> Box<Diagnostic> {
    let error = Diagnostic::error(span, message);
    earlier
        .into()
        .into_iter()
        .fold(error, |error, span| error.note(span, "the earlier one is here"))
}
