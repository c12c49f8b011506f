//! Names with linkage: what their declarations add up to, across all scopes (C17 6.2.2 and 6.9.2).

use super::declaration::{Declaring, require_storable};
use super::{conflict, error, library, require, unsupported};
use crate::constant::StaticBytes;
use crate::literal;
use crate::syntax::{Identifier, Storage};
use crate::typed::*;
use crate::types::Length;
use base::diagnostic::Result;
use base::flags::Edition;
use base::source::{Name, SourceMap, Span};
use cranelift_entity::SecondaryMap;
use ir::{Inlining, Linkage};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct LinkageTable {
    /// Everything with linkage, whether or not it is in scope.
    pub by_name: FxHashMap<Name, GlobalId>,
    pub histories: SecondaryMap<GlobalId, DeclarationHistory>,
}

/// What the declarations of one global have said so far.
#[derive(Clone, Default)]
pub struct DeclarationHistory {
    /// It has been called, but never declared.
    pub is_implicit: bool,
    /// `int x;` outside a function, which defines `x` unless something else does.
    pub is_tentative: bool,
    pub is_defined: bool,
    pub is_inline: bool,
    /// Some declaration makes its definition an external one, and not just an inline one.
    is_exported: bool,
    weak: Option<Span>,
    alias: Option<Identifier>,
}

/// What a declaration's meaning depends on besides its words.
pub struct Circumstances {
    pub defines: bool,
    pub is_at_file_scope: bool,
    pub edition: Edition,
}

impl LinkageTable {
    /// `linkage` is `None` where the declaration takes whatever came before.
    pub fn merge(
        &mut self,
        unit: &mut Unit,
        id: GlobalId,
        it: &Declaring,
        linkage: Option<Linkage>,
    ) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        let (global, history) = (&mut unit.globals[id], &mut self.histories[id]);
        let clash = |message: String| Err(conflict(*span, message, global.span));
        let (old, new) = (&global.ty, &it.ty);
        let was_implicit = std::mem::take(&mut history.is_implicit);
        let returns_nothing = new.function().is_some_and(|function| function.result.is_void());
        let merged = if old.is_compatible(new) {
            new.composite(old)
        } else if was_implicit && (returns_nothing || library::signature(name).is_some()) {
            new.clone()
        } else if was_implicit {
            return clash(format!(
                "`{name}` was called before this declaration, as if it returned `int`"
            ));
        } else {
            return clash(format!("`{name}` is declared as `{new}` here, but as `{old}` earlier"));
        };
        match (global.linkage, linkage) {
            (Linkage::External, Some(Linkage::Internal))
                if history.is_inline && !history.is_exported =>
            {
                global.linkage = Linkage::Internal
            }
            (Linkage::External, Some(Linkage::Internal)) => {
                return clash(format!("`{name}` is `static` here, but was not earlier"));
            }
            (Linkage::Internal, Some(Linkage::External)) => {
                return clash(format!("`{name}` is not `static` here, but was earlier"));
            }
            _ if global.thread_local != it.specifiers.thread_local => {
                return clash(format!(
                    "only one of the declarations of `{name}` is `_Thread_local`"
                ));
            }
            _ => {}
        }
        global.ty = merged;
        Ok(())
    }

    pub fn record(
        &mut self,
        unit: &mut Unit,
        id: GlobalId,
        it: &Declaring,
        circumstances: Circumstances,
    ) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        let (global, history) = (&mut unit.globals[id], &mut self.histories[id]);
        let Circumstances { defines, is_at_file_scope, edition } = circumstances;
        if defines {
            if std::mem::replace(&mut history.is_defined, true) {
                return Err(conflict(*span, format!("`{name}` is already defined"), global.span));
            }
            global.span = *span;
        }
        global.thread_local = it.specifiers.thread_local;
        global.align = global.align.max(it.attributes.aligned);
        if !it.declarator.link_name.is_empty() {
            global.name = Some(literal::plain_string(&it.declarator.link_name)?.into());
        }
        it.attributes.merge_into(&mut global.attributes, &it.ty)?;

        // Before C99, GNU C gave `inline` and `extern inline` each other's meanings.
        let is_extern = it.specifiers.storage == Some(Storage::Extern);
        let exports = if it.attributes.gnu_inline || edition == Edition::C89 {
            (defines && !it.specifiers.inline) || (it.specifiers.inline && !is_extern)
        } else {
            !it.specifiers.inline || is_extern
        };
        history.is_inline |= it.specifiers.inline;
        history.weak = history.weak.or(it.attributes.weak);
        history.alias = history.alias.take().or(it.attributes.alias.clone());
        history.is_exported |= exports && is_at_file_scope;
        Ok(())
    }

    /// Decides what had to wait for the end of the unit.
    pub fn settle(&self, unit: &mut Unit, sources: &SourceMap) -> Result<()> {
        unit.globals.keys().try_for_each(|id| self.settle_alias(unit, id))?;
        unit.globals.keys().try_for_each(|id| self.settle_global(unit, sources, id))
    }

    /// Makes a declaration with `alias` into a second name for what this unit defines.
    fn settle_alias(&self, unit: &mut Unit, id: GlobalId) -> Result<()> {
        let Some(Identifier { name, span }) = self.histories[id].alias.clone() else {
            return Ok(());
        };
        let defines =
            |id: GlobalId| self.histories[id].is_defined || self.histories[id].is_tentative;
        require!(!defines(id), span, "an alias cannot also be a definition");
        let Some(target) = self.by_name.get(&name).copied().filter(|&it| defines(it)) else {
            return error(
                span,
                format!("this file does not define `{name}`, so it cannot have an alias"),
            );
        };
        let globals = &mut unit.globals;
        let kind = |id: GlobalId| (globals[id].ty.is_function(), globals[id].thread_local);
        require!(
            kind(id) == kind(target),
            span,
            "`{name}` is another kind of thing than its alias"
        );
        globals[id].name = globals[target].name.clone();
        globals[target].attributes.used = true;
        Ok(())
    }

    fn settle_global(&self, unit: &mut Unit, sources: &SourceMap, id: GlobalId) -> Result<()> {
        let history = &self.histories[id];
        let is_built_in = sources.files[unit.globals[id].span.file].built_in;
        let global = &mut unit.globals[id];
        let Some(name) = global.name.clone() else { return Ok(()) };
        if history.is_tentative && !history.is_defined {
            if let Some(array) = global.ty.as_array().filter(|_| global.ty.lacks_length()) {
                global.ty = array.element.clone().array(Length::Fixed(1));
            }
            require_storable(
                &Identifier { name: name.clone(), span: global.span },
                &global.ty,
                false,
            )?;
            global.definition = Some(Definition::Object(StaticBytes::default()));
        }
        if global.definition.is_none() {
            if let (Some(span), None) = (history.weak, &history.alias) {
                return unsupported(
                    span,
                    "asif supports `weak` only on what the same file defines",
                );
            }
            global.linkage = Linkage::External;
            library::add_known_attributes(&name, &mut global.attributes);
        } else if history.is_inline && global.ty.is_function() {
            if global.attributes.inlining == Inlining::Default {
                global.attributes.inlining = Inlining::Hinted;
            }
            if global.linkage == Linkage::External && !history.is_exported && name != "main" {
                global.linkage = Linkage::Inline;
            }
        }
        let ir::Attributes { used, constructor, destructor, .. } = global.attributes;
        let is_optional = global.linkage != Linkage::External && (history.is_inline || is_built_in);
        global.is_root = (history.is_defined || history.is_tentative)
            && (!is_optional || used || constructor.or(destructor).is_some());
        Ok(())
    }
}
