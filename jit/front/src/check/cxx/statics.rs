//! Objects of static storage duration, initialized as the Itanium ABI has it.
//!
//! Every one begins as bytes in the image: its value, if that is constant, and otherwise zeros.
//! What is left to do, which is to construct it and to register its destructor, happens before
//! `main` for a global, and behind a guard for a local.

use super::super::declaration::Declaring;
use super::prelude::*;
use super::variable::{Start, extend_lifetimes};
use crate::constant::StaticBytes;
use crate::syntax::Storage;

/// A static member of a template's instance, which is defined only if it is used.
#[derive(Default)]
pub struct StaticMember {
    definition: Option<(Rc<InitDeclarator>, DeclarationContext)>,
    is_used: bool,
}

impl Checker<'_> {
    /// `link_name` replaces the name that its scope would give it.
    pub(super) fn declare_static(
        &mut self,
        it: &Declaring,
        link_name: Option<Name>,
    ) -> Result<GlobalId> {
        let (Identifier { name, span }, specifiers, here) =
            (it.identifier, it.specifiers, self.home());
        let is_member = self.info(here).kind == ScopeKind::Class;
        let home = if is_member { here } else { self.namespace_of(here) };
        let as_c = self.linkage.by_name.get(name).filter(|&&id| {
            self.symbols
                .scopes
                .own(home, name)
                .iter()
                .any(|it| matches!(it.entity, Entity::Global(known) if known == id))
        });
        let prefix =
            if as_c.is_some() || self.is_extern_c(*span) { "" } else { &self.info(home).prefix };
        let is_own_name = link_name.is_none();
        let link_name = link_name.unwrap_or_else(|| format!("{prefix}{name}").into());
        let id = self.linkage.by_name.get(&link_name).copied().unwrap_or_else(|| {
            let is_private = match specifiers.storage {
                _ if is_member => false,
                Some(storage) => storage == Storage::Static,
                None => it.ty.qualifiers.constant && !specifiers.inline && !self.cxx.at.is_extern_c,
            };
            let is_internal = is_private || self.info(home).is_internal || self.is_internal(&it.ty);
            let linkage = if is_internal { Linkage::Internal } else { Linkage::External };
            let short_name = link_name.replace(&format!("{}::", super::item::ANONYMOUS), "");
            let id = self.new_global(Some(link_name.clone()), it.ty.clone(), linkage, *span);
            self.unit.globals[id].short_name =
                Some(short_name.into()).filter(|short| *short != link_name);
            self.unit.globals[id].mutates = it.ty.is_managed();
            self.linkage.by_name.insert(link_name, id);
            id
        });
        let global = &mut self.unit.globals[id];
        if !global.ty.is_compatible(&it.ty) {
            let message =
                format!("`{name}` is declared as `{}` here, but as `{}` earlier", it.ty, global.ty);
            return Err(conflict(*span, message, global.span));
        }
        global.ty = it.ty.composite(&global.ty);
        global.thread_local |= specifiers.thread_local;
        global.align = global.align.max(it.attributes.aligned);
        if is_own_name {
            self.declare_here(it.identifier, Entity::Global(id))?;
        }
        Ok(id)
    }

    /// A variable in a namespace, or a static member. It `is_qualified` if named as `A::b`.
    pub(super) fn global_variable(
        &mut self,
        entry: &Rc<InitDeclarator>,
        it: &Declaring,
        start: Option<Start>,
        is_qualified: bool,
    ) -> Result<()> {
        let (Identifier { name, span }, specifiers) = (it.identifier, it.specifiers);
        if is_qualified {
            let is_declared = self
                .symbols
                .scopes
                .own(self.home(), name)
                .iter()
                .any(|it| matches!(it.entity, Entity::Global(_)));
            require!(is_declared, *span, "no static variable `{name}` is declared there");
        }
        let id = self.declare_static(it, None)?;
        let is_in_class = self.is_open(self.home());
        let is_complete = self.linkage.histories[id].is_defined
            || self.cxx.statics.get(&id).is_some_and(|it| it.definition.is_some());
        let is_declaration = match start {
            Some(_) => false,
            // A constant that has its value in the class may be defined again outside it.
            None if is_qualified => is_complete,
            None => {
                specifiers.storage == Some(Storage::Extern) || (is_in_class && !specifiers.inline)
            }
        };
        if is_declaration || (is_complete && self.cxx.at.is_templated) {
            return Ok(());
        }
        let may_be_inline = specifiers.inline
            || specifiers.traits.constexpr
            || (it.ty.qualifiers.constant && it.ty.is_integer());
        require!(
            !is_in_class || may_be_inline,
            *span,
            "a static member that has its value in the class must be `inline`"
        );
        if self.cxx.at.is_templated && !it.ty.lacks_length() && !specifiers.is_auto() {
            let definition = Some((entry.clone(), self.snapshot()));
            let known = self.cxx.statics.entry(id).or_default();
            known.definition = definition;
            return if known.is_used { self.use_static(id) } else { Ok(()) };
        }
        self.cxx.statics.remove(&id);
        self.define_global(id, it, start, is_in_class)
    }

    pub(super) fn use_static(&mut self, id: GlobalId) -> Result<()> {
        let known = self.cxx.statics.entry(id).or_default();
        known.is_used = true;
        let Some((entry, context)) = known.definition.take() else { return Ok(()) };
        self.detour(context, entry.declarator.span, |checker| {
            let start = entry.initializer.as_ref().map(Start::Unchecked);
            let (it, start) = checker.typed_variable(&entry, None, start, &mut Vec::new())?;
            checker.define_global(id, &it, start, true)
        })
    }

    pub(super) fn define_global(
        &mut self,
        id: GlobalId,
        it: &Declaring,
        start: Option<Start>,
        is_inline: bool,
    ) -> Result<()> {
        let (Identifier { name, span }, global) = (it.identifier, &mut self.unit.globals[id]);
        if std::mem::replace(&mut self.linkage.histories[id].is_defined, true) {
            return Err(conflict(*span, format!("`{name}` is already defined"), global.span));
        }
        let is_shared = is_inline || it.specifiers.inline || self.cxx.at.is_templated;
        global.span = *span;
        if is_shared && global.linkage == Linkage::External {
            global.linkage = Linkage::LinkOnce;
        }
        let effects = self.initialize_static(id, it, start)?;
        self.linkage.histories[id].is_inline = is_shared;
        if effects.is_empty() {
            return Ok(());
        } else if it.specifiers.thread_local {
            return Err(outside(*span, "a `thread_local` global that needs code to initialize it"));
        }
        let statements = if is_shared {
            vec![self.guarded(id, effects, false)]
        } else {
            effects.into_iter().map(Statement::Expression).collect()
        };
        self.cxx.startup.extend(statements);
        Ok(())
    }

    pub(super) fn local_static_variable(
        &mut self,
        it: &Declaring,
        start: Option<Start>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (Identifier { name, span }, info) = (it.identifier, self.info(self.home()));
        require!(
            !it.ty.has_variable_size(),
            *span,
            "the static array `{name}` needs a constant length"
        );
        let linkage = if info.is_internal { Linkage::Internal } else { Linkage::LinkOnce };
        let link_name = format!("{}.{name}", info.prefix.trim_end_matches("::"));
        let id = self.new_global(Some(link_name.into()), it.ty.clone(), linkage, *span);
        self.declare_here(it.identifier, Entity::Global(id))?;
        if let Some(function) = &mut self.function {
            function.statics.push(id);
        }
        self.unit.globals[id].thread_local = it.specifiers.thread_local;
        self.unit.globals[id].align = it.attributes.aligned;
        let effects = self.initialize_static(id, it, start)?;
        if !effects.is_empty() {
            out.push(self.guarded(
                id,
                effects,
                self.flags.threadsafe_statics && !it.specifiers.thread_local,
            ));
        }
        Ok(())
    }

    /// Gives an object its bytes, and returns what is left to be done when the program runs.
    fn initialize_static(
        &mut self,
        id: GlobalId,
        it: &Declaring,
        start: Option<Start>,
    ) -> Result<Vec<Expression>> {
        let (Identifier { name, span }, traits) = (it.identifier, it.specifiers.traits);
        let mut ty = self.unit.globals[id].ty.clone();
        let mut value = self.with(
            |at| at.is_unevaluated = false,
            |checker| checker.first_value(it.identifier, &mut ty, start),
        )?;
        self.unit.globals[id].ty = ty;
        let keyword = if traits.constexpr { "constexpr" } else { "constinit" };
        let what = (traits.constexpr || traits.constinit)
            .then(|| format!("the initializer of the `{keyword}` variable `{name}`"));
        let mut effects = Vec::new();
        if let Some(value) = &mut value {
            extend_lifetimes(value, &mut |_, first| {
                let home = self.auxiliary_static(id, "temporary", first.ty.clone());
                effects.extend(self.give_static(
                    home,
                    Some(first),
                    what.as_deref(),
                    traits.constexpr,
                )?);
                Ok(self.global(home, *span))
            })?;
        }
        effects.extend(self.give_static(id, value, what.as_deref(), traits.constexpr)?);
        Ok(effects)
    }

    /// `required` names the value, if it has to be constant.
    fn give_static(
        &mut self,
        id: GlobalId,
        value: Option<Expression>,
        required: Option<&str>,
        is_constexpr: bool,
    ) -> Result<Vec<Expression>> {
        let (object, mut effects) = (self.global(id, self.unit.globals[id].span), Vec::new());
        let (ty, span) = (object.ty.clone(), object.span);
        let mut image = StaticBytes::default();
        if let Some(value) = value {
            match self.image_of(id, &value, required.unwrap_or_default())? {
                Ok(constant) => image = constant,
                Err(why) if required.is_some() => return Err(why),
                Err(_) => effects.push(whole(initialize(object, value))),
            }
        }
        if !is_constexpr && self.needs_destruction(&ty, span)? {
            effects.push(self.destruction_at_exit(id)?);
        }
        let mutates = !effects.is_empty() || self.has_mutable_part(&ty);
        let global = &mut self.unit.globals[id];
        (global.mutates, global.read_only) = (mutates, ty.is_reference() && !mutates);
        global.definition = Some(Definition::Object(image));
        Ok(effects)
    }

    /// A static object that serves another, and is named after it.
    fn auxiliary_static(&mut self, of: GlobalId, role: &str, ty: Type) -> GlobalId {
        let Global { ref name, linkage, span, thread_local, .. } = self.unit.globals[of];
        let name = format!("{}.{role}", name.clone().unwrap_or_default());
        let linkage = if linkage == Linkage::External { Linkage::Internal } else { linkage };
        let id = self.new_global(Some(name.into()), ty, linkage, span);
        self.unit.globals[id].thread_local = thread_local;
        id
    }

    fn guarded(&mut self, id: GlobalId, effects: Vec<Expression>, is_locked: bool) -> Statement {
        let (span, word) = (self.unit.globals[id].span, Type::from(Integer::LongLong));
        let guard = self.auxiliary_static(id, "guard", word.clone());
        self.unit.globals[guard].definition = Some(Definition::Object(StaticBytes::default()));
        let calls =
            [("__cxa_guard_acquire", Integer::Int.into()), ("__cxa_guard_release", Type::void())];
        let lock = is_locked.then(|| {
            calls.map(|(name, result)| {
                self.runtime(name, result, vec![word.clone().pointer()], span)
            })
        });
        Statement::Once(Box::new(Once { guard, lock, effects, span }))
    }

    /// `__cxa_atexit(destructor, &object, 0)`. An array gets a function of its own to call.
    fn destruction_at_exit(&mut self, id: GlobalId) -> Result<Expression> {
        let (object, anything) =
            (self.global(id, self.unit.globals[id].span), Type::void().pointer());
        let span = object.span;
        if self.unit.globals[id].thread_local {
            return Err(outside(span, "a `thread_local` variable with a destructor"));
        }
        let destruction =
            self.with(|at| at.is_unevaluated = false, |it| it.destroy(object.clone()))?;
        let handler = match destruction.expect("it needs one") {
            Expression { kind: ExpressionKind::Call(destructor, _), .. } => *destructor,
            each => {
                let name =
                    format!("{}.destroy", self.unit.globals[id].name.clone().unwrap_or_default());
                let helper = self.helper(
                    name.into(),
                    vec![anything.clone()],
                    vec![Statement::Expression(each)],
                    span,
                );
                self.address(self.global(helper, span))
            }
        };
        let register =
            self.runtime("__cxa_atexit", Integer::Int.into(), vec![anything.clone(); 3], span);
        let arguments =
            [handler, self.address(object), long(0, span)].map(|it| convert(it, anything.clone()));
        let callee = Box::new(self.address(self.global(register, span)));
        Ok(Expression::new(ExpressionKind::Call(callee, arguments.into()), Integer::Int, span))
    }

    /// A function that the source does not have.
    fn helper(
        &mut self,
        name: Name,
        parameters: Vec<Type>,
        statements: Vec<Statement>,
        span: Span,
    ) -> GlobalId {
        let locals = parameters
            .iter()
            .map(|ty| (self.new_local(None, ty.clone(), span), ty.clone()))
            .collect();
        let ty = types::FunctionType {
            result: Type::void(),
            parameters,
            variadic: false,
            has_prototype: true,
        };
        let id = self.new_global(Some(name), ty.into(), Linkage::Internal, span);
        let (body, end, (statics, addressed_labels, epilogue, result)) =
            (Block { statements, end: span }, self.jumps.tick(), Default::default());
        let function = Function {
            parameters: locals,
            body,
            end,
            statics,
            addressed_labels,
            epilogue,
            result,
            destroys: None,
        };
        self.unit.globals[id].definition = Some(Definition::Function(function));
        id
    }

    pub(super) fn define_startup(&mut self) {
        let statements = std::mem::take(&mut self.cxx.startup);
        let span = match statements.first() {
            Some(Statement::Expression(first)) => first.span,
            Some(Statement::Once(first)) => first.span,
            _ => return,
        };
        let id = self.helper("__static_initialization".into(), Vec::new(), statements, span);
        self.unit.globals[id].attributes.constructor = Some(u16::MAX);
        self.linkage.histories[id].is_defined = true;
    }
}
