//! Function declarations.
//!
//! A function's link name spells out all that tells overloads apart, as in `Holder::log(int) const`.
//! So two declarations are of one function exactly when they give the same name.

use super::super::attribute::DeclaredAttributes;
use super::item::ANONYMOUS;
use super::prelude::*;
use super::special::Special;
use super::template::Instantiation;
use crate::literal;
use crate::syntax::Storage;

/// What C++ knows of a function beyond its [`Global`].
pub struct Routine {
    pub name: Identifier,
    /// Its class or its namespace.
    pub home: ScopeId,
    pub receiver: Option<Receiver>,
    /// As declared, without `this`.
    pub signature: Rc<types::FunctionType>,
    pub defaults: Vec<Option<(Rc<syntax::Expression>, DeclarationContext)>>,
    pub access: AccessSpecifier,
    pub traits: cxx::Traits,
    pub throwing: cxx::Throwing,
    pub special: Option<Special>,
    pub origin: Option<Instantiation>,
    pub is_deleted: bool,
    /// Written by the compiler, and known to be from its first declaration.
    pub is_defaulted: bool,
    /// Defaulted, with nothing to do but perhaps copy bytes.
    pub is_trivial: bool,
    /// It returns `auto`, and no `return` has been seen yet.
    pub infers_result: bool,
    /// Its definition, until that has been checked.
    pub body: Option<(Rc<InitDeclarator>, DeclarationContext)>,
    pub has_begun: bool,
    /// Where it was first used, and how many instantiations had led there.
    pub first_use: Option<Span>,
    pub depth: u32,
}

/// The object that a member function is called on.
#[derive(Clone)]
pub struct Receiver {
    pub class: Type,
    pub reference: Option<Reference>,
}

impl Routine {
    pub fn new(
        name: Identifier,
        home: ScopeId,
        receiver: Option<Receiver>,
        signature: types::FunctionType,
    ) -> Routine {
        Routine {
            name,
            home,
            receiver,
            defaults: vec![None; signature.parameters.len()],
            signature: Rc::new(signature),
            access: AccessSpecifier::Public,
            traits: cxx::Traits::default(),
            throwing: cxx::Throwing::Unstated,
            special: None,
            origin: None,
            is_deleted: false,
            is_defaulted: false,
            is_trivial: false,
            infers_result: false,
            body: None,
            has_begun: false,
            first_use: None,
            depth: 0,
        }
    }

    /// How many arguments a call must give.
    pub fn required(&self) -> usize {
        self.defaults.iter().rposition(Option::is_none).map_or(0, |last| last + 1)
    }

    /// Its type, with `this` as the first parameter.
    pub fn ty(&self) -> Type {
        let this = self.receiver.iter().map(|receiver| receiver.class.clone().pointer());
        let parameters = this.chain(self.signature.parameters.iter().cloned()).collect();
        types::FunctionType { parameters, result: self.signature.result.clone(), ..*self.signature }
            .into()
    }

    /// The parameters, and what follows them.
    pub fn suffix(&self) -> String {
        let parameters = self.signature.parameters.iter().map(Type::to_string);
        let list: Vec<_> =
            parameters.chain(self.signature.variadic.then(|| "...".into())).collect();
        let after = self.receiver.as_ref().map_or(String::new(), |it| {
            // `__restrict` speaks only of a definition.
            let qualifiers = types::Qualifiers { restrict: false, ..it.class.qualifiers };
            format!(" {qualifiers}{}", it.reference.map_or("", Into::into))
        });
        format!("({}){}", list.join(", "), after.trim_end())
    }
}

impl Checker<'_> {
    pub(super) fn routine_mut(&mut self, id: GlobalId) -> &mut Routine {
        self.cxx.routines.get_mut(&id).expect("every function has one")
    }

    /// Reads a declarator. `base` is the type of its specifiers, if that is known already.
    pub(super) fn routine_of(
        &mut self,
        entry: &InitDeclarator,
        base: Option<Type>,
        home: ScopeId,
    ) -> Result<(Routine, DeclaredAttributes)> {
        let InitDeclarator { specifiers, declarator, .. } = entry;
        let (extras, span) =
            (declarator.cxx.as_deref().expect("it has parameters"), declarator.span);
        let class = self.cxx.classes.get(&home).map(|class| class.ty.qualified(extras.qualifiers));
        let is_allocator =
            declarator.name.as_ref().is_some_and(|it| it.name.starts_with("operator "));
        let class = class.filter(|_| specifiers.storage != Some(Storage::Static) && !is_allocator);
        let infers_result = specifiers.is_auto() && extras.result.is_none();
        let this = class.as_ref().map(|class| placeholder(&class.clone().pointer(), span));
        let base = match (base, extras.path.as_ref().and_then(|path| path.last.ty.as_ref())) {
            (Some(base), _) => base,
            (_, Some(target)) => self.type_name(target)?,
            _ if infers_result => Integer::Int.into(),
            _ if !specifiers.has_type() => Type::void(),
            _ => self.with(|at| at.this = this, |it| it.base_of(specifiers, declarator))?,
        };
        let it = self.declaring(entry, &base)?;
        let function = it.ty.function().expect("it has parameters");
        let signature = types::FunctionType {
            result: function.result.clone(),
            parameters: function.parameters.clone(),
            ..*function
        };
        require!(
            class.is_some() || ![cxx::CONSTRUCTOR, cxx::DESTRUCTOR].contains(&&*it.identifier.name),
            span,
            "a constructor or destructor must be a member of its class, and not a `static` one"
        );
        let receiver = class.map(|class| Receiver { class, reference: extras.reference });
        let mut routine = Routine::new(it.identifier.clone(), home, receiver, signature);
        let context = DeclarationContext { this: None, ..self.snapshot() };
        for (default, parameter) in
            routine.defaults.iter_mut().zip(declarator.parameters().unwrap_or_default())
        {
            let given = parameter.declarator.cxx.as_ref().and_then(|it| it.default.clone());
            *default = given.map(|given| (given, context.clone()));
        }
        (routine.traits, routine.infers_result) = (specifiers.traits, infers_result);
        routine.throwing = extras.throwing;
        routine.access = if self.cxx.classes.contains_key(&home) {
            self.cxx.at.access
        } else {
            AccessSpecifier::Public
        };
        routine.is_deleted = matches!(entry.body, Some(cxx::FunctionBody::Delete));
        routine.is_defaulted = matches!(entry.body, Some(cxx::FunctionBody::Default));
        routine.special =
            self.cxx.classes.get(&self.home()).and_then(|class| Special::of(&routine, &class.ty));
        Ok((routine, it.attributes))
    }

    /// What the source calls a function: `Holder::~Holder`, `larger<int>`.
    pub(super) fn stem(&self, routine: &Routine) -> String {
        let prefix = &self.info(routine.home).prefix;
        let class = || {
            let own =
                self.symbols.scopes[routine.home].parent.map_or(0, |it| self.info(it).prefix.len());
            prefix[own.min(prefix.len())..].split(['<', ':']).next().unwrap_or_default()
        };
        let name = match routine.name.name.as_str() {
            cxx::CONSTRUCTOR => class().into(),
            cxx::DESTRUCTOR => format!("~{}", class()),
            cxx::CONVERSION => format!("operator {}", routine.signature.result),
            name => name.into(),
        };
        format!(
            "{prefix}{name}{}",
            routine.origin.as_ref().map(Instantiation::to_string).unwrap_or_default()
        )
    }

    pub(super) fn link_name(&self, routine: &Routine) -> Name {
        (self.stem(routine) + &routine.suffix()).into()
    }

    pub(super) fn new_routine(&mut self, routine: Routine, name: Name) -> GlobalId {
        let (ty, stem) = (routine.ty(), self.stem(&routine));
        let arguments =
            routine.origin.iter().flat_map(|it| &it.arguments).filter_map(|it| it.as_type());
        let is_internal = self.info(routine.home).is_internal
            || arguments.chain([&ty]).any(|ty| self.is_internal(ty));
        let linkage =
            if is_internal && name.contains('(') { Linkage::Internal } else { Linkage::External };
        let short_name =
            name.contains('(').then(|| stem.replace(&format!("{ANONYMOUS}::"), "").into());
        let id = self.new_global(Some(name), ty, linkage, routine.name.span);
        self.unit.globals[id].short_name = short_name;
        self.unit.globals[id].attributes.nonnull.extend(routine.receiver.is_some().then_some(0));
        self.unit.globals[id].is_constexpr =
            routine.traits.constexpr || routine.traits.consteval || routine.is_defaulted;
        self.cxx.routines.insert(id, routine);
        id
    }

    pub(super) fn declare_implicit(&mut self, routine: Routine) -> GlobalId {
        let (name, home, link_name) =
            (routine.name.clone(), routine.home, self.link_name(&routine));
        let id = self.new_routine(routine, link_name);
        self.add_name(home, &name, Entity::Function(id));
        id
    }

    /// `owner` is what the declared name is qualified by.
    pub(super) fn function_entry(
        &mut self,
        entry: &Rc<InitDeclarator>,
        base: Option<Type>,
        owner: Option<ScopeId>,
    ) -> Result<GlobalId> {
        let (specifiers, here, span) = (&entry.specifiers, self.home(), entry.declarator.span);
        let is_local = self.info(here).kind == ScopeKind::Block;
        require!(
            !is_local || entry.body.is_none(),
            span,
            "a function cannot be defined inside another"
        );
        let is_elsewhere = is_local || specifiers.traits.friend;
        let home = owner.unwrap_or(if is_elsewhere { self.namespace_of(here) } else { here });
        let (mut routine, attributes) = self.routine_of(entry, base, home)?;
        let name = routine.name.clone();
        let id = if entry.declarator.path().is_some_and(|path| path.last.arguments.is_some()) {
            self.instance_declared_by(entry, &routine)?
        } else {
            let link_name = self.declared_link_name(entry, &mut routine, owner.is_some())?;
            match self.linkage.by_name.get(&link_name) {
                Some(&id) if self.cxx.routines.contains_key(&id) => {
                    self.redeclare_routine(id, routine).map(|()| id)?
                }
                None if owner.is_some() => {
                    return error(
                        span,
                        format!("`{link_name}` does not match any earlier declaration"),
                    );
                }
                Some(&id) if !self.linkage.histories[id].is_implicit => {
                    return Err(conflict(
                        span,
                        format!("`{link_name}` is already a variable"),
                        self.unit.globals[id].span,
                    ));
                }
                _ => {
                    let id = self.new_routine(routine, link_name.clone());
                    self.linkage.by_name.insert(link_name, id);
                    id
                }
            }
        };
        let scope = if is_local { here } else { home };
        let is_known = |it: &Binding| matches!(it.entity, Entity::Function(known) if known == id);
        if self.cxx.routines[&id].origin.is_none()
            && !self.symbols.scopes.own(scope, &name.name).iter().any(is_known)
        {
            self.add_name(scope, &name, Entity::Function(id));
        }
        if specifiers.traits.friend {
            self.befriend(Entity::Function(id), span)?;
        }
        self.apply_declaration(id, entry, &attributes)?;
        if matches!(entry.body, Some(cxx::FunctionBody::Written(_) | cxx::FunctionBody::Default)) {
            self.give_body(id, entry)?;
        }
        Ok(id)
    }

    fn declared_link_name(
        &self,
        entry: &InitDeclarator,
        routine: &mut Routine,
        is_qualified: bool,
    ) -> Result<Name> {
        let Identifier { name, span } = &routine.name;
        let is_plain = routine.home == GLOBAL
            && (name == "main"
                || (name.starts_with("operator ") && routine.signature.parameters.len() == 1));
        let as_c = self.linkage.by_name.get(name).and_then(|id| self.cxx.routines.get(id));
        let as_c = as_c.filter(|it| it.home == routine.home && it.suffix() == routine.suffix());
        if !entry.declarator.link_name.is_empty() {
            return Ok(literal::plain_string(&entry.declarator.link_name)?.into());
        } else if is_plain || as_c.is_some() || self.is_extern_c(*span) {
            return Ok(name.clone());
        }
        // The definition of a static member does not say `static` again.
        let link_name = self.link_name(routine);
        if is_qualified
            && self
                .linkage
                .by_name
                .get(&link_name)
                .is_some_and(|id| self.cxx.routines[id].receiver.is_none())
        {
            routine.receiver = None;
        }
        Ok(link_name)
    }

    fn redeclare_routine(&mut self, id: GlobalId, new: Routine) -> Result<()> {
        let (old, span) = (&self.cxx.routines[&id], new.name.span);
        let [first, second] =
            [old, &new].map(|it| Type::from(types::TypeKind::Function(it.signature.clone())));
        if !first.is_same(&second) && !new.infers_result {
            let message = format!(
                "`{}` is declared as `{second}` here, but as `{first}` earlier",
                self.stem(old)
            );
            return Err(conflict(span, message, old.name.span));
        }
        for (known, default) in self.routine_mut(id).defaults.iter_mut().zip(new.defaults) {
            *known = known.take().or(default);
        }
        Ok(())
    }

    pub(super) fn apply_declaration(
        &mut self,
        id: GlobalId,
        entry: &InitDeclarator,
        attributes: &DeclaredAttributes,
    ) -> Result<()> {
        let (specifiers, routine) = (&entry.specifiers, &self.cxx.routines[&id]);
        let is_member = self.cxx.classes.contains_key(&routine.home);
        let is_in_class = self.is_open(self.home()) && entry.body.is_some();
        let global = &mut self.unit.globals[id];
        attributes.merge_into(&mut global.attributes, &global.ty)?;
        supported!(
            attributes.aligned.is_none(),
            entry.declarator.span,
            "asif does not support the attribute `aligned` on a C++ function"
        );
        if specifiers.storage == Some(Storage::Static) && !is_member {
            global.linkage = Linkage::Internal;
        }
        self.linkage.histories[id].is_inline |=
            specifiers.inline || global.is_constexpr || is_in_class;
        Ok(())
    }

    pub(super) fn give_body(&mut self, id: GlobalId, entry: &Rc<InitDeclarator>) -> Result<()> {
        let (span, mut context) = (entry.declarator.span, self.snapshot());
        let routine = &self.cxx.routines[&id];
        // What a template would give may be replaced by a definition written for this one case.
        let is_taken = routine.has_begun
            || routine.body.as_ref().is_some_and(|it| it.1.is_templated == context.is_templated);
        if is_taken && !context.is_templated {
            return Err(conflict(
                span,
                format!("`{}` is already defined", self.stem(routine)),
                self.unit.globals[id].span,
            ));
        } else if is_taken || (routine.body.is_some() && context.is_templated) {
            return Ok(());
        }
        let is_lazy = context.is_templated || routine.is_defaulted || self.is_built_in(span);
        let (is_used, waits) = (routine.first_use.is_some(), self.is_in_open_class());
        context.horizon = context.horizon.filter(|_| is_lazy && self.cxx.at.horizon.is_some());
        self.unit.globals[id].span = span;
        self.routine_mut(id).body = Some((entry.clone(), context));
        match (is_lazy, waits) {
            (true, _) => self.cxx.wanted.extend(is_used.then_some(id)),
            (_, true) => self.cxx.postponed.push(id),
            _ => self.check_body(id)?,
        }
        Ok(())
    }

    /// Checks that a function may be called from here, and sees to it that it gets a body.
    pub(super) fn use_routine(&mut self, id: GlobalId, span: Span) -> Result<()> {
        let routine = &self.cxx.routines[&id];
        if routine.is_deleted {
            let error = Diagnostic::error(
                span,
                format!("this needs `{}`, which is deleted", self.link_name(routine)),
            );
            return Err(if routine.is_defaulted {
                error.help("the class declares a move, or has a member that cannot be treated so")
            } else {
                error.note(routine.name.span, "it is deleted here")
            });
        } else if routine.access != AccessSpecifier::Public {
            self.check_access(routine.home, routine.access, &self.link_name(routine), span)?;
        }
        if routine.infers_result {
            self.check_body(id)?;
            let name = self.stem(&self.cxx.routines[&id]);
            require!(
                !self.cxx.routines[&id].infers_result,
                span,
                "`{name}` is used before its `auto` is known"
            );
        }
        if !self.cxx.at.is_unevaluated && self.cxx.routines[&id].first_use.is_none() {
            // What the library needs, it needs for whoever called it.
            let caller =
                self.info(self.home()).routine.and_then(|it| self.cxx.routines[&it].first_use);
            let (place, depth) =
                (caller.filter(|_| self.is_built_in(span)).unwrap_or(span), self.cxx.at.detours);
            let routine = self.routine_mut(id);
            (routine.first_use, routine.depth) = (Some(place), depth);
            self.cxx.wanted.push_back(id);
        }
        Ok(())
    }

    /// A function of the runtime, declared whether or not the program has.
    pub(super) fn runtime(
        &mut self,
        name: &str,
        result: Type,
        parameters: Vec<Type>,
        span: Span,
    ) -> GlobalId {
        self.linkage.by_name.get(name).copied().unwrap_or_else(|| {
            let signature =
                types::FunctionType { result, parameters, variadic: false, has_prototype: true };
            let routine =
                Routine::new(Identifier { name: name.into(), span }, GLOBAL, None, signature);
            let id = self.new_routine(routine, name.into());
            self.linkage.by_name.insert(name.into(), id);
            id
        })
    }
}
