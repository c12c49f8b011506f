//! Functions and static objects: linkage, redeclaration and definition (C17 6.2.2 and 6.9.2).

use super::declaration::{Declaring, Given, require_storable};
use super::{Checker, Entity, conflict, error, library, require};
use crate::constant::{self, Image};
use crate::literal::{self, Text};
use crate::syntax::{Identifier, Storage};
use crate::typed::*;
use crate::types::{self, Integer, Length, Type};
use base::diagnostic::{Diagnostic, Result};
use base::flags::Edition;
use base::source::{Name, Span};
use ir::{Inlining, Linkage};

/// What the declarations of one global have said so far.
#[derive(Clone, Default)]
pub struct History {
    /// It has been called, but never declared.
    pub is_implicit: bool,
    /// `int x;` outside a function, which defines `x` unless something else does.
    is_tentative: bool,
    pub is_defined: bool,
    pub is_inline: bool,
    /// Some declaration makes its definition an external one, and not just an inline one.
    is_exported: bool,
    weak: Option<Span>,
    alias: Option<Identifier>,
}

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
            align: 1,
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
    pub(super) fn read_only(&mut self, ty: Type, image: Image, span: Span) -> GlobalId {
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
        let id = known.unwrap_or_else(|| self.read_only(ty.clone(), Image::of(&key.1), span));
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
        let id = match self.linked.get(name) {
            Some(&id) => self.merge_declaration(id, it, linkage).map(|()| id)?,
            None => {
                let linkage = linkage.unwrap_or(Linkage::External);
                let id = self.new_global(Some(name.clone()), it.ty.clone(), linkage, *span);
                self.linked.insert(name.clone(), id);
                id
            }
        };
        match self.names.get_here(name).map(|binding| &binding.meaning) {
            Some(Entity::Global(known)) if *known == id => {}
            _ => self.declare(it.identifier, Entity::Global(id))?,
        }
        self.record_declaration(id, it, defines)?;
        Ok(id)
    }

    fn check_function_storage(&self, it: &Declaring) -> Result<()> {
        let span = it.identifier.span;
        require!(!it.specifiers.thread_local, span, "a function cannot be `_Thread_local`");
        match it.specifiers.storage {
            None | Some(Storage::Extern) => Ok(()),
            Some(Storage::Static) if self.depth == 0 => Ok(()),
            Some(storage) => error(span, format!("a function declared here cannot be `{storage}`")),
        }
    }

    /// `linkage` is `None` where the declaration takes whatever came before.
    fn merge_declaration(
        &mut self,
        id: GlobalId,
        it: &Declaring,
        linkage: Option<Linkage>,
    ) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        let (global, history) = (&mut self.unit.globals[id], &mut self.histories[id]);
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

    fn record_declaration(&mut self, id: GlobalId, it: &Declaring, defines: bool) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        let (global, history) = (&mut self.unit.globals[id], &mut self.histories[id]);
        if defines {
            if std::mem::replace(&mut history.is_defined, true) {
                return Err(conflict(*span, format!("`{name}` is already defined"), global.span));
            }
            global.span = *span;
        }
        global.thread_local = it.specifiers.thread_local;
        global.align = global.align.max(it.attributes.aligned.unwrap_or(1));
        if !it.declarator.link_name.is_empty() {
            global.name = Some(literal::plain_string(&it.declarator.link_name)?.into());
        }
        it.attributes.merge_into(&mut global.attributes, &it.ty)?;

        // Before C99, GNU C gave `inline` and `extern inline` each other's meanings.
        let is_extern = it.specifiers.storage == Some(Storage::Extern);
        let exports = match it.attributes.gnu_inline || self.flags.standard.edition == Edition::C89
        {
            true => (defines && !it.specifiers.inline) || (it.specifiers.inline && !is_extern),
            false => !it.specifiers.inline || is_extern,
        };
        history.is_inline |= it.specifiers.inline;
        history.weak = history.weak.or(it.attributes.weak);
        history.alias = history.alias.take().or(it.attributes.alias.clone());
        history.is_exported |= exports && self.depth == 0;
        Ok(())
    }

    pub(super) fn linked_object(&mut self, it: &Declaring, given: Option<Given>) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        require!(
            given.is_none() || self.depth == 0,
            *span,
            "`{name}` is `extern`, so it cannot be initialized inside a function"
        );
        let id = self.declare_linked(it, given.is_some())?;
        if let Some(given) = given {
            require_storable(it.identifier, &self.unit.globals[id].ty, true)?;
            return self.define_object(id, given);
        }
        self.histories[id].is_tentative |= it.specifiers.storage != Some(Storage::Extern);
        Ok(())
    }

    pub(super) fn local_static(&mut self, it: &Declaring, given: Option<Given>) -> Result<()> {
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
        global.align = it.attributes.aligned.unwrap_or(1);
        match given {
            Some(given) => return self.define_object(id, given),
            None => global.definition = Some(Definition::Object(Image::default())),
        }
        Ok(())
    }

    pub(super) fn define_object(&mut self, id: GlobalId, given: Given) -> Result<()> {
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
        if let Some(&id) = self.linked.get(name) {
            return id;
        }
        let ty = library::signature(name).unwrap_or_else(|| {
            let (result, parameters) = (Integer::Int.into(), Vec::new());
            types::Function { result, parameters, variadic: false, has_prototype: false }.into()
        });
        let id = self.new_global(Some(name.clone()), ty, Linkage::External, span);
        self.histories[id].is_implicit = true;
        self.linked.insert(name.clone(), id);
        id
    }

    /// Makes a declaration with `alias` into a second name for what this unit defines.
    pub(super) fn settle_alias(&mut self, id: GlobalId) -> Result<()> {
        let Some(Identifier { name, span }) = self.histories[id].alias.clone() else {
            return Ok(());
        };
        let defines =
            |id: GlobalId| self.histories[id].is_defined || self.histories[id].is_tentative;
        require!(!defines(id), span, "an alias cannot also be a definition");
        let Some(target) = self.linked.get(&name).copied().filter(|&it| defines(it)) else {
            return error(
                span,
                format!("this file does not define `{name}`, so it cannot have an alias"),
            );
        };
        let globals = &mut self.unit.globals;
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

    /// Decides what had to wait for the end of the unit.
    pub(super) fn settle(&mut self, id: GlobalId) -> Result<()> {
        let history = self.histories[id].clone();
        let is_built_in = self.is_built_in(self.unit.globals[id].span);
        let global = &mut self.unit.globals[id];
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
            global.definition = Some(Definition::Object(Image::default()));
        }
        if global.definition.is_none() {
            if let (Some(span), None) = (history.weak, &history.alias) {
                return error(span, "asif supports `weak` only on what the same file defines");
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
