//! What the checker does for C++ alone.
//!
//! It turns C++ into the typed tree that C uses. A reference becomes a pointer, a member function
//! gains `this`, an overloaded operator becomes a call, and every constructor and destructor that
//! the language runs unasked is spelled out. A template stays as syntax, and is checked afresh for
//! each set of arguments.
//!
//! Declarations: `item`, `specifier`, `class`, `special`, `routine`, `body`, `variable`, `statics`.
//! Templates: `template`, `instance`, `deduce`.
//! Expressions: `expression`, `operator`, `call`, `cast`, `allocation`, `constant`.
//! What they share: `language`, `names`, `overload`, `rank`, `initialize`, `aggregate`, `object`.

mod aggregate;
mod allocation;
mod body;
mod call;
mod cast;
mod class;
mod constant;
mod deduce;
mod expression;
mod initialize;
mod instance;
mod item;
mod language;
mod list;
mod names;
mod object;
mod operator;
mod overload;
mod rank;
mod routine;
mod special;
mod specifier;
mod statement;
mod statics;
mod template;
mod traits;
mod variable;

pub use language::Cxx;
pub use template::TemplateId;

/// What nearly every file here needs.
mod prelude {
    pub(super) use super::super::conversion::{Purpose, convert};
    pub(super) use super::super::expression::sequence;
    pub(super) use super::super::symbols::{Binding, Entity, ScopeInfo, ScopeKind};
    pub(super) use super::super::{Checker, conflict, error, require, supported};
    pub(super) use super::DeclarationContext;
    pub(super) use super::initialize::{Argument, InitializerForm, ListItem};
    pub(super) use super::object::*;
    pub use crate::scopes::{GLOBAL, ScopeId};
    pub use crate::subset::outside;
    pub use crate::syntax::cxx::{self, AccessSpecifier, InitDeclarator, Path};
    pub(super) use crate::syntax::{self, BinaryOperator, Identifier};
    pub use crate::typed::*;
    pub(super) use crate::types::{
        self, Integer, Length, PointerRole, Qualifiers, Reference, Type,
    };
    pub use base::diagnostic::{Diagnostic, Result};
    pub use base::source::{Name, Span};
    pub use ir::Linkage;
    pub use std::rc::Rc;
}

use crate::limits;
use cranelift_entity::PrimaryMap;
use prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Default)]
pub struct CxxCheckerState {
    at: DeclarationContext,
    /// The scope of each class and enum, by the type's address.
    members: FxHashMap<usize, ScopeId>,
    /// Keeps those addresses from being used again.
    types: Vec<Type>,
    classes: FxHashMap<ScopeId, class::ClassInfo>,
    type_names: FxHashSet<Name>,
    routines: FxHashMap<GlobalId, routine::Routine>,
    templates: PrimaryMap<template::TemplateId, template::DeclaredTemplate>,
    instances: usize,
    /// Types that stand for any type, when templates are compared.
    arbitrary: Vec<Type>,
    /// Functions that have been used, and whose bodies may have yet to be checked.
    wanted: VecDeque<GlobalId>,
    /// Bodies that wait for the outermost class to end.
    postponed: Vec<GlobalId>,
    statics: FxHashMap<GlobalId, statics::StaticMember>,
    /// What initializes the unit's globals before `main`.
    startup: Vec<Statement>,
    /// The parameters that are objects in the source, and references here.
    by_address: FxHashSet<LocalId>,
    /// How many temporaries have been materialized.
    materialized: u32,
    returns: statement::Returns,
}

/// Where the checker is. Whatever is checked later than it was written keeps a copy.
#[derive(Clone, Default)]
struct DeclarationContext {
    /// A copy of the symbol table's current one.
    scope: ScopeId,
    /// Later declarations in namespaces are not yet visible from here.
    horizon: Option<u32>,
    this: Option<Expression>,
    access: AccessSpecifier,
    is_extern_c: bool,
    /// The typedef that the unnamed class being read is about to get.
    typedef: Option<Name>,
    /// Inside `sizeof` or a trial, where naming a function does not call for its body.
    is_unevaluated: bool,
    /// Inside an instance of a template, whose parts are checked only if they are used.
    is_templated: bool,
    /// How many detours, one inside another, led here.
    detours: u32,
}

impl Checker<'_> {
    fn info(&self, scope: ScopeId) -> &ScopeInfo {
        &self.symbols.scopes[scope].info
    }

    /// The scope that a declaration here goes to.
    fn home(&self) -> ScopeId {
        self.nearest(self.symbols.current, |kind| kind != ScopeKind::Arguments)
    }

    fn nearest(&self, from: ScopeId, suits: fn(ScopeKind) -> bool) -> ScopeId {
        self.symbols.scopes.enclosing(from).find(|&it| suits(self.info(it).kind)).unwrap_or(GLOBAL)
    }

    fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.nearest(scope, |kind| kind == ScopeKind::Namespace)
    }

    /// Checks something in a context that `change` makes of the present one.
    fn with<T>(
        &mut self,
        change: impl FnOnce(&mut DeclarationContext),
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context();
        self.cxx.at.scope = outer.scope;
        change(&mut self.cxx.at);
        self.symbols.current = self.cxx.at.scope;
        let result = check(self);
        self.symbols.current = outer.scope;
        self.cxx.at = outer;
        result
    }

    fn context(&self) -> DeclarationContext {
        DeclarationContext { scope: self.symbols.current, ..self.cxx.at.clone() }
    }

    fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.symbols.open_block();
        self.with(|at| at.scope = scope, check)
    }

    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|at| at.is_unevaluated = true, check)
    }

    /// This context, for something that will be checked later but must not see what comes between.
    fn snapshot(&self) -> DeclarationContext {
        let horizon = self.cxx.at.horizon.or(Some(self.symbols.declarations));
        DeclarationContext { horizon, is_unevaluated: false, ..self.context() }
    }

    /// Leaves the present function, checks something elsewhere, and comes back even from an error.
    fn detour<T>(
        &mut self,
        context: DeclarationContext,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (detours, limit) = (self.cxx.at.detours + 1, limits::INSTANTIATION_DEPTH);
        supported!(
            detours <= limit,
            span,
            "instantiations nest more than {limit} deep here, asif's limit"
        );
        let (function, jumps) = (self.function.take(), self.jumps.set_aside());
        let depths = (
            std::mem::take(&mut self.symbols.depth),
            std::mem::take(&mut self.symbols.prototype_depth),
        );
        let result = self.with(|at| *at = DeclarationContext { detours, ..context }, check);
        (self.function, (self.symbols.depth, self.symbols.prototype_depth)) = (function, depths);
        self.jumps.resume(jumps);
        result
    }
}
