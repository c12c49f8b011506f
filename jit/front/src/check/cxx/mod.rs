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
//! What they share: `names`, `overload`, `rank`, `initialize`, `aggregate`, `object`.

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
mod variable;

/// What nearly every file here needs.
mod prelude {
    pub(super) use super::super::conversion::{Purpose, convert};
    pub(super) use super::super::expression::sequence;
    pub(super) use super::super::{Checker, conflict, error, require};
    pub(super) use super::initialize::{Argument, Given, Listed};
    pub(super) use super::names::{Declared, Named};
    pub(super) use super::object::*;
    pub(super) use super::{Context, Territory};
    pub use crate::regions::{GLOBAL, RegionId};
    pub use crate::subset::outside;
    pub use crate::syntax::cxx::{self, Access, Entry, Path};
    pub(super) use crate::syntax::{self, BinaryOperator, Identifier};
    pub use crate::typed::*;
    pub(super) use crate::types::{self, Integer, Length, Qualifiers, Reference, Role, Type};
    pub use base::diagnostic::{Diagnostic, Result};
    pub use base::source::{Name, Span};
    pub use ir::Linkage;
    pub use std::rc::Rc;
}

use crate::limits;
use crate::regions::Regions;
use cranelift_entity::PrimaryMap;
use prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Default)]
pub struct State {
    regions: Regions<Declared, Info>,
    at: Context,
    /// How many declarations there have been.
    declarations: u32,
    /// The region of each class and enum, by the type's address.
    members: FxHashMap<usize, RegionId>,
    /// Keeps those addresses from being used again.
    types: Vec<Type>,
    classes: FxHashMap<RegionId, class::Class>,
    type_names: FxHashSet<Name>,
    routines: FxHashMap<GlobalId, routine::Routine>,
    templates: PrimaryMap<template::TemplateId, template::Template>,
    instances: usize,
    /// Types that stand for any type, when templates are compared.
    arbitrary: Vec<Type>,
    /// Functions that have been used, and whose bodies may have yet to be checked.
    wanted: VecDeque<GlobalId>,
    /// Bodies that wait for the outermost class to end.
    postponed: Vec<GlobalId>,
    statics: FxHashMap<GlobalId, statics::Static>,
    /// What initializes the unit's globals before `main`.
    startup: Vec<Statement>,
    /// The parameters that are objects in the source, and references here.
    by_address: FxHashSet<LocalId>,
    /// How many temporaries have been materialized.
    materialized: u32,
    returns: statement::Returns,
}

#[derive(Clone, Default)]
struct Info {
    territory: Territory,
    /// What qualifies the names in it: `std::array<int, 4>::`.
    prefix: Name,
    /// No other unit can name what is in it.
    is_internal: bool,
    /// The function that it lies in.
    routine: Option<GlobalId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Territory {
    #[default]
    Namespace,
    Class,
    Enum,
    Block,
    /// It holds a template's arguments, and no declaration goes to it.
    Arguments,
}

/// Where the checker is. Whatever is checked later than it was written keeps a copy.
#[derive(Clone, Default)]
struct Context {
    region: RegionId,
    /// Later declarations in namespaces are not yet visible from here.
    horizon: Option<u32>,
    this: Option<Expression>,
    access: Access,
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
    pub(super) fn begin_cxx(&mut self, start: Span) {
        self.unit.bytes_hold_objects = true;
        let va_list = self.va_list_element.clone().array(Length::Fixed(1));
        let predeclared = [
            ("__builtin_va_list", Named::Type(va_list)),
            ("wchar_t", Named::Type(Integer::Int.into())),
            ("char8_t", Named::Type(Integer::Char.into())),
            ("char16_t", Named::Type(Integer::UnsignedShort.into())),
            ("char32_t", Named::Type(Integer::UnsignedInt.into())),
            ("nullptr", Named::Constant(0, Type::null())),
        ];
        for (name, named) in predeclared {
            self.add_name(GLOBAL, &Identifier { name: name.into(), span: start }, named);
        }
        self.adopt_class(self.va_list_element.clone(), GLOBAL, "__va_list_tag");
    }

    pub(super) fn finish_cxx(&mut self) -> Result<()> {
        while let Some(id) = self.cxx.wanted.pop_front() {
            self.check_body(id)?;
        }
        self.define_startup();
        Ok(())
    }

    fn info(&self, region: RegionId) -> &Info {
        &self.cxx.regions[region].info
    }

    /// `name` is what qualifies the names in it, if anything does.
    fn open_region(
        &mut self,
        parent: RegionId,
        territory: Territory,
        name: Option<&str>,
    ) -> RegionId {
        let mut info = Info { territory, ..self.info(parent).clone() };
        if let Some(name) = name {
            info.prefix = format!("{}{name}::", info.prefix).into();
        }
        self.cxx.regions.open(parent, info)
    }

    /// The region that a declaration here goes to.
    fn home(&self) -> RegionId {
        self.nearest(self.cxx.at.region, |territory| territory != Territory::Arguments)
    }

    fn nearest(&self, from: RegionId, suits: fn(Territory) -> bool) -> RegionId {
        self.cxx
            .regions
            .enclosing(from)
            .find(|&it| suits(self.info(it).territory))
            .unwrap_or(GLOBAL)
    }

    fn namespace_of(&self, region: RegionId) -> RegionId {
        self.nearest(region, |territory| territory == Territory::Namespace)
    }

    /// Checks something in a context that `change` makes of the present one.
    fn with<T>(
        &mut self,
        change: impl FnOnce(&mut Context),
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.cxx.at.clone();
        change(&mut self.cxx.at);
        let result = check(self);
        self.cxx.at = outer;
        result
    }

    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let region = self.open_region(self.cxx.at.region, Territory::Block, None);
        self.with(|at| at.region = region, check)
    }

    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|at| at.is_unevaluated = true, check)
    }

    /// This context, for something that will be checked later but must not see what comes between.
    fn snapshot(&self) -> Context {
        let horizon = self.cxx.at.horizon.or(Some(self.cxx.declarations));
        Context { horizon, is_unevaluated: false, ..self.cxx.at.clone() }
    }

    /// Leaves the present function, checks something elsewhere, and comes back even from an error.
    fn detour<T>(
        &mut self,
        context: Context,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (detours, limit) = (self.cxx.at.detours + 1, limits::INSTANTIATION_DEPTH);
        require!(
            detours <= limit,
            span,
            "instantiations nest more than {limit} deep here, asif's limit"
        );
        let (function, jumps) = (self.function.take(), self.jumps.set_aside());
        let depths = (std::mem::take(&mut self.depth), std::mem::take(&mut self.prototype_depth));
        let result = self.with(|at| *at = Context { detours, ..context }, check);
        (self.function, (self.depth, self.prototype_depth)) = (function, depths);
        self.jumps.resume(jumps);
        result
    }
}
