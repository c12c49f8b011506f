//! Functions and static objects: their declarations and definitions (C17 6.9).

use super::declaration::{Declaring, InitialValue, require_storable};
use super::linkage::Circumstances;
use super::{Checker, Entity, error, library, require};
use crate::constant::{self, StaticBytes};
use crate::literal::Text;
use crate::syntax::{Identifier, Storage};
use crate::typed::*;
use crate::types::{self, Integer, Length, Type};
use base::diagnostic::{Diagnostic, Result};
use base::source::{Name, Span};
use ir::Linkage;

impl Checker<'_> {
    pub(super) fn new_global(
        &mut self,
        name: Option<Name>,
        ty: Type,
        linkage: Linkage,
        span: Span,
    ) -> GlobalId {
        self.unit.globals.push(Global {
            name,
            ty,
            span,
            linkage,
            align: None,
            thread_local: false,
            read_only: false,
            mutates: false,
            is_constexpr: false,
            short_name: None,
            is_root: false,
            attributes: ir::Attributes::default(),
            definition: None,
        })
    }

    /// A nameless object that nothing may write.
    pub(super) fn read_only(&mut self, ty: Type, image: StaticBytes, span: Span) -> GlobalId {
        let id = self.new_global(None, ty, Linkage::Internal, span);
        self.unit.globals[id].read_only = true;
        self.unit.globals[id].definition = Some(Definition::Object(image));
        id
    }

    /// The array that a string literal designates. Equal strings share one.
    pub(super) fn string(&mut self, text: Text, span: Span) -> Expression {
        let length = text.bytes.len() as u64 / text.element.bytes() + 1;
        let ty = Type::from(text.element).array(Length::Fixed(length));
        let key = (text.element, text.bytes);
        let known = self.strings.get(&key).copied();
        let id = known.unwrap_or_else(|| self.read_only(ty.clone(), StaticBytes::of(&key.1), span));
        self.strings.insert(key, id);
        Expression::new(ExpressionKind::Global(id), ty, span)
    }

    /// Declares a function, or an object with linkage.
    pub(super) fn declare_linked(&mut self, it: &Declaring, defines: bool) -> Result<GlobalId> {
        let Identifier { name, span } = it.identifier;
        let (storage, is_function) = (it.specifiers.storage, it.ty.is_function());
        if is_function {
            self.check_function_storage(it)?;
        }
        let is_fixed = !it.ty.is_variably_modified();
        require!(
            is_fixed,
            *span,
            "`{name}` has linkage, so its type cannot have a variable length"
        );
        let linkage = match storage {
            Some(Storage::Static) => Some(Linkage::Internal),
            None if !is_function => Some(Linkage::External),
            _ => None,
        };
        let id = match self.linkage.by_name.get(name) {
            Some(&id) => self.linkage.merge(&mut self.unit, id, it, linkage).map(|()| id)?,
            None => {
                let linkage = linkage.unwrap_or(Linkage::External);
                let id = self.new_global(Some(name.clone()), it.ty.clone(), linkage, *span);
                self.linkage.by_name.insert(name.clone(), id);
                id
            }
        };
        match self.symbols.here(name).map(|binding| &binding.entity) {
            Some(Entity::Global(known)) if *known == id => {}
            _ => self.declare(it.identifier, Entity::Global(id))?,
        }
        let (is_at_file_scope, edition) = (self.symbols.depth == 0, self.flags.standard.edition);
        self.linkage.record(
            &mut self.unit,
            id,
            it,
            Circumstances { defines, is_at_file_scope, edition },
        )?;
        Ok(id)
    }

    fn check_function_storage(&self, it: &Declaring) -> Result<()> {
        let span = it.identifier.span;
        require!(!it.specifiers.thread_local, span, "a function cannot be `_Thread_local`");
        match it.specifiers.storage {
            None | Some(Storage::Extern) => Ok(()),
            Some(Storage::Static) if self.symbols.depth == 0 => Ok(()),
            Some(storage) => error(span, format!("a function declared here cannot be `{storage}`")),
        }
    }

    pub(super) fn linked_object(
        &mut self,
        it: &Declaring,
        given: Option<InitialValue>,
    ) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        require!(
            given.is_none() || self.symbols.depth == 0,
            *span,
            "`{name}` is `extern`, so it cannot be initialized inside a function"
        );
        let id = self.declare_linked(it, given.is_some())?;
        if let Some(given) = given {
            require_storable(it.identifier, &self.unit.globals[id].ty, true)?;
            return self.define_object(id, given);
        }
        self.linkage.histories[id].is_tentative |= it.specifiers.storage != Some(Storage::Extern);
        Ok(())
    }

    pub(super) fn local_static(
        &mut self,
        it: &Declaring,
        given: Option<InitialValue>,
    ) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        require!(
            !it.ty.has_variable_size(),
            *span,
            "the static array `{name}` needs a constant length"
        );
        require_storable(it.identifier, &it.ty, given.is_some())?;
        let id = self.new_global(None, it.ty.clone(), Linkage::Internal, *span);
        self.declare(it.identifier, Entity::Global(id))?;
        let global = &mut self.unit.globals[id];
        if let Some(function) = &mut self.function {
            global.name = Some(format!("{}.{name}", function.name).into());
            function.statics.push(id);
        }
        global.thread_local = it.specifiers.thread_local;
        global.align = it.attributes.aligned;
        match given {
            Some(given) => return self.define_object(id, given),
            None => global.definition = Some(Definition::Object(StaticBytes::default())),
        }
        Ok(())
    }

    pub(super) fn define_object(&mut self, id: GlobalId, given: InitialValue) -> Result<()> {
        let (ty, initializer) = self.initializer(&self.unit.globals[id].ty.clone(), given)?;
        self.unit.globals[id].ty = ty;
        let image = constant::image(&self.unit, &initializer).map_err(|culprit| {
            Diagnostic::error(
                culprit,
                "a static object's initializer must be constant, and this is not",
            )
        })?;
        self.unit.globals[id].definition = Some(Definition::Object(image));
        Ok(())
    }

    /// The function that a call of an undeclared name refers to.
    pub(super) fn implicit_function(&mut self, name: &Name, span: Span) -> GlobalId {
        if let Some(&id) = self.linkage.by_name.get(name) {
            return id;
        }
        let ty = library::signature(name).unwrap_or_else(|| {
            let (result, parameters) = (Integer::Int.into(), Vec::new());
            types::FunctionType { result, parameters, variadic: false, has_prototype: false }.into()
        });
        let id = self.new_global(Some(name.clone()), ty, Linkage::External, span);
        self.linkage.histories[id].is_implicit = true;
        self.linkage.by_name.insert(name.clone(), id);
        id
    }
}
