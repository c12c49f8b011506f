//! The checker: syntax tree in, typed tree out.
//!
//! It resolves names, enforces C's constraints and spells out what the language leaves implicit.
//! What gcc merely warns about is a warning here too, and the first error ends the unit.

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
mod library;
mod operator;
mod specifier;
mod statement;
pub mod support;
mod tagged;
mod warning;

pub use expression::size_of;

use super::scopes::Scopes;
use super::syntax::{External, Identifier};
use super::typed::*;
use super::types::{Integer, Type};
use base::diagnostic::{Diagnostic, Result};
use base::flags::Flags;
use base::source::{Name, SourceMap, Span};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// What an ordinary identifier stands for.
#[derive(Clone)]
enum Entity {
    Typedef(Type),
    Local(LocalId),
    Global(GlobalId),
    Constant(i128, Type),
}

/// A meaning, and the declaration that gave it. The predeclared names have none.
#[derive(Clone)]
struct Binding<T> {
    meaning: T,
    span: Option<Span>,
}

/// The names and the tags of a scope that has closed.
#[derive(Default)]
struct ClosedScope {
    names: Vec<(Name, Binding<Entity>)>,
    tags: Vec<(Name, Binding<tagged::Tag>)>,
}

pub struct Checker<'a> {
    flags: &'a Flags,
    sources: &'a SourceMap,
    warnings: &'a mut Vec<Diagnostic>,
    unit: Unit,
    names: Scopes<Binding<Entity>>,
    tags: Scopes<Binding<tagged::Tag>>,
    /// How many scopes are open inside the file's.
    depth: u32,
    /// How many of those are parameter lists.
    prototype_depth: u32,
    /// Everything with linkage, whether or not it is in scope.
    linked: FxHashMap<Name, GlobalId>,
    histories: SecondaryMap<GlobalId, global::History>,
    strings: FxHashMap<(Integer, Vec<u8>), GlobalId>,
    usage: SecondaryMap<LocalId, warning::Usage>,
    /// What must be evaluated for the variable-length arrays in the type being read.
    extents: Vec<Expression>,
    /// The compound literals of the innermost block.
    literals: Vec<LocalId>,
    temporary_count: u32,
    function: Option<function::Current>,
    jumps: jump::Jumps,
    /// The one element of a `va_list`.
    va_list_element: Type,
    cxx: cxx::State,
    /// Functions of the headers that were left out, but that a misspelt name may have meant.
    pub unmentioned: Vec<Name>,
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
            warnings,
            unit: Unit::default(),
            names: Scopes::default(),
            tags: Scopes::default(),
            depth: 0,
            prototype_depth: 0,
            linked: FxHashMap::default(),
            histories: SecondaryMap::new(),
            strings: FxHashMap::default(),
            usage: SecondaryMap::new(),
            extents: Vec::new(),
            literals: Vec::new(),
            temporary_count: 0,
            function: None,
            jumps: jump::Jumps::default(),
            va_list_element: library::va_list_element(start)?,
            cxx: cxx::State::default(),
            unmentioned: Vec::new(),
        };
        // These lie outside the file's scope, so a program may declare its own.
        for (name, meaning) in library::predeclared(&checker.va_list_element) {
            checker.names.declare(name.into(), Binding { meaning, span: None });
        }
        checker.names.open();
        if checker.is_cxx() {
            checker.begin_cxx(start);
        }
        Ok(checker)
    }

    pub fn external(&mut self, external: &External) -> Result<()> {
        match external {
            External::Declaration(declaration) => self.declaration(declaration, &mut Vec::new()),
            External::Function(definition) => self.function_definition(definition),
        }
    }

    pub fn finish(mut self) -> Result<Unit> {
        if self.is_cxx() {
            self.finish_cxx()?;
        }
        self.unit.globals.keys().try_for_each(|global| self.settle_alias(global))?;
        self.unit.globals.keys().try_for_each(|global| self.settle(global))?;
        Ok(self.unit)
    }

    fn is_cxx(&self) -> bool {
        self.flags.standard.is_cxx()
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Ok(self.scoped_and_kept(check)?.0)
    }

    fn scoped_and_kept<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, ClosedScope)> {
        self.names.open();
        self.tags.open();
        self.depth += 1;
        let outer = self.jumps.open_block();
        let result = if self.is_cxx() { self.in_block(check) } else { check(self) }?;
        self.jumps.close_block(outer, &mut self.unit);
        self.depth -= 1;
        Ok((result, ClosedScope { names: self.names.close(), tags: self.tags.close() }))
    }

    /// Declares something that a scope may declare only once.
    fn declare(&mut self, identifier: &Identifier, meaning: Entity) -> Result<()> {
        if self.is_cxx() {
            return self.declare_here(identifier, meaning.into());
        }
        if let Some(earlier) = self.names.get_here(&identifier.name) {
            let message = format!("`{}` is already declared in this scope", identifier.name);
            return Err(conflict(identifier.span, message, earlier.span));
        }
        self.redeclare(identifier, meaning);
        Ok(())
    }

    fn redeclare(&mut self, identifier: &Identifier, meaning: Entity) {
        let binding = Binding { meaning, span: Some(identifier.span) };
        self.names.declare(identifier.name.clone(), binding);
    }

    fn look_up(&self, name: &str) -> Option<&Entity> {
        self.names.get(name).map(|binding| &binding.meaning)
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

/// An error that points back at what it clashes with.
fn conflict(span: Span, message: String, earlier: impl Into<Option<Span>>) -> Box<Diagnostic> {
    let error = Diagnostic::error(span, message);
    earlier
        .into()
        .into_iter()
        .fold(error, |error, span| error.note(span, "the earlier one is here"))
}
