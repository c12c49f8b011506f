//! Declarations (C17 6.7): typedefs, assertions and automatic variables. Whatever has static
//! storage goes on to [`super::global`].

use super::attribute::DeclaredAttributes;
use super::declarator::Declared;
use super::expression::size_of;
use super::jump::Guarded;
use super::{Checker, Entity, conflict, error, require, supported};
use crate::literal;
use crate::syntax::{self, Declaration, Declarator, Identifier, Specifiers, Storage};
use crate::typed::*;
use crate::types::Type;
use base::diagnostic::Result;
use base::flags::Edition;
use base::source::Span;

/// The value that a declarator is given.
pub enum InitialValue<'s> {
    Expression(&'s syntax::Expression),
    List(&'s syntax::InitializerList),
    /// Checked already, because `__auto_type` needed its type.
    Checked(Expression),
}

/// One declarator of a declaration.
pub struct Declaring<'s> {
    pub identifier: &'s Identifier,
    pub specifiers: &'s Specifiers,
    pub declarator: &'s Declarator,
    pub ty: Type,
    pub attributes: DeclaredAttributes,
}

impl<'s> Declaring<'s> {
    pub fn new(
        specifiers: &'s Specifiers,
        declarator: &'s Declarator,
        it: Declared,
    ) -> Result<Self> {
        let Some(identifier) = &declarator.name else {
            return error(declarator.span, "this declaration needs a name");
        };
        Ok(Declaring { identifier, specifiers, declarator, ty: it.ty, attributes: it.attributes })
    }
}

impl Checker<'_> {
    /// Appends to `out` what happens when control reaches the declaration.
    pub(super) fn declaration(&mut self, it: &Declaration, out: &mut Vec<Statement>) -> Result<()> {
        let (specifiers, declarators) = match it {
            Declaration::Assertion(assertion) => return self.assertion(assertion),
            Declaration::Cxx(item) => return self.item(item, out),
            Declaration::Names { specifiers, declarators } => (specifiers, declarators),
        };
        let is_inferred = match specifiers.named_type {
            Some(syntax::NamedType::Inferred) => true,
            _ if specifiers.has_type() || self.flags.standard.edition < Edition::C23 => false,
            _ => specifiers.storage == Some(Storage::Auto),
        };
        match &declarators[..] {
            [] => self.bare_specifiers(specifiers),
            [(declarator, Some(syntax::Initializer::Expression(value)))]
                if is_inferred && declarator.derivations.is_empty() =>
            {
                let value = self.value(value)?;
                let base = value.ty.qualified(specifiers.qualifiers);
                self.declare_one(
                    specifiers,
                    &base,
                    declarator,
                    Some(InitialValue::Checked(value)),
                    out,
                )
            }
            _ => {
                let (base, extents) = self.with_extents(|checker| checker.base_type(specifiers))?;
                out.extend(extents.into_iter().map(Statement::Expression));
                declarators.iter().try_for_each(|(declarator, initializer)| {
                    let given = initializer.as_ref().map(|initializer| match initializer {
                        syntax::Initializer::Expression(value) => InitialValue::Expression(value),
                        syntax::Initializer::List(list) => InitialValue::List(list),
                    });
                    self.declare_one(specifiers, &base, declarator, given, out)
                })
            }
        }
    }

    fn declare_one(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
        given: Option<InitialValue>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (declared, extents) =
            self.with_extents(|checker| checker.declarator(specifiers, base, declarator))?;
        out.extend(extents.into_iter().map(Statement::Expression));
        let aligned_type = declared.aligned_type();
        let it = Declaring::new(specifiers, declarator, declared)?;
        let Identifier { name, span } = it.identifier;
        if it.ty.is_variably_modified() {
            self.jumps.guard(Guarded::VariablyModified(it.identifier.clone()));
        }
        for derivation in &declarator.derivations {
            if let syntax::Derivation::Function(syntax::Parameters::Names(names)) = derivation
                && let Some(Identifier { name, span }) = names.first()
            {
                self.warnings
                    .warn(*span, format!("`{name}` is not a type, so this is not a prototype"));
            }
        }
        if specifiers.inline && !it.ty.is_function() {
            self.warnings
                .warn(*span, format!("`{name}` is not a function, so `inline` means nothing"));
        }
        match specifiers.storage {
            Some(Storage::Typedef) => {
                require!(given.is_none(), *span, "a typedef cannot have an initializer");
                self.typedef(&it, aligned_type)
            }
            _ if it.ty.is_function() => {
                require!(
                    given.is_none(),
                    *span,
                    "the function `{name}` cannot have an initializer"
                );
                self.declare_linked(&it, false).map(drop)
            }
            Some(storage @ (Storage::Auto | Storage::Register)) if self.symbols.depth == 0 => {
                error(*span, format!("a variable outside a function cannot be `{storage}`"))
            }
            Some(Storage::Static) if self.symbols.depth > 0 => self.local_static(&it, given),
            storage if self.symbols.depth == 0 || storage == Some(Storage::Extern) => {
                self.linked_object(&it, given)
            }
            _ => self.automatic(it, given).map(|statement| out.push(statement)),
        }
    }

    fn typedef(&mut self, it: &Declaring, ty: Type) -> Result<()> {
        let Identifier { name, span } = it.identifier;
        require!(it.specifiers.alignments.is_empty(), *span, "a typedef cannot have `_Alignas`");
        require!(!it.specifiers.thread_local, *span, "a typedef cannot be `_Thread_local`");
        if let Some(record) = ty.record().filter(|record| record.tag.is_none()) {
            record.alias.get_or_init(|| name.clone());
        }
        if let Some(earlier) = self.symbols.here(name)
            && let Entity::Type(old) = &earlier.entity
        {
            if old.is_compatible(&ty) && old.size() == ty.size() && !ty.is_variably_modified() {
                return Ok(());
            }
            let message = format!("`{name}` is already a typedef for `{old}`");
            return Err(conflict(*span, message, earlier.span));
        }
        self.declare(it.identifier, Entity::Type(ty))
    }

    pub(super) fn assertion(&mut self, assertion: &syntax::Assertion) -> Result<()> {
        if self.integer_constant(&assertion.condition, "an assertion's condition")? != 0 {
            return Ok(());
        }
        let text = literal::plain_string(&assertion.message)?;
        let separator = if text.is_empty() { "" } else { ": " };
        error(assertion.condition.span, format!("this static assertion fails{separator}{text}"))
    }

    pub(super) fn new_local(&mut self, name: Option<&Identifier>, ty: Type, span: Span) -> LocalId {
        self.unit.locals.push(Local {
            name: name.map(|identifier| identifier.name.clone()),
            ty,
            span,
            align: None,
            is_register: false,
            array_bytes: None,
            promised_bytes: None,
            address_taken: false,
            sees_itself: false,
            uninitialized: false,
            has_own_lifetime: false,
            scope: 0..Moment::MAX,
            cleanup: None,
            twin: None,
        })
    }

    fn automatic(&mut self, it: Declaring, given: Option<InitialValue>) -> Result<Statement> {
        let Identifier { name, span } = it.identifier;
        let is_register = it.specifiers.storage == Some(Storage::Register);
        require!(
            !it.specifiers.thread_local,
            *span,
            "inside a function, `_Thread_local` needs `static` or `extern` with it"
        );
        let is_aligned = !it.specifiers.alignments.is_empty();
        require!(
            !is_register || !is_aligned,
            *span,
            "a `register` variable cannot have `_Alignas`"
        );
        let is_pinned = !it.declarator.link_name.is_empty();
        supported!(!is_pinned, *span, "asif does not support choosing a register with `asm`");
        require_storable(it.identifier, &it.ty, given.is_some())?;

        let id = self.new_variable(&it, given.is_some())?;
        self.unit.locals[id].is_register = is_register;
        if it.ty.has_variable_size() {
            require!(
                given.is_none(),
                *span,
                "the variable-length array `{name}` cannot be initialized"
            );
            return Ok(Statement::Allocate(id, size_of(&it.ty, *span)));
        }
        let initializer = given.map(|given| self.local_initializer(id, given)).transpose()?;
        Ok(Statement::Declare(id, initializer))
    }

    /// Declares an automatic variable.
    pub(super) fn new_variable(&mut self, it: &Declaring, is_initialized: bool) -> Result<LocalId> {
        let id = self.new_local(Some(it.identifier), it.ty.clone(), it.identifier.span);
        self.declare(it.identifier, Entity::Local(id))?;
        self.unit.locals[id].align = it.attributes.aligned;
        self.unit.locals[id].uninitialized = it.attributes.uninitialized;
        self.warnings.usage[id].is_variable = true;
        self.warnings.usage[id].is_mentioned = it.attributes.unused;
        self.warnings.usage[id].is_written = is_initialized;
        if let Some(function) = &it.attributes.cleanup {
            self.unit.locals[id].cleanup = Some(self.cleanup_call(function, it.identifier)?);
        }
        self.begin_scope_of(id);
        if self.symbols.depth > 1 && !it.ty.is_variably_modified() {
            self.jumps.residents.push(id);
        }
        Ok(id)
    }

    pub(super) fn begin_scope_of(&mut self, id: LocalId) {
        self.unit.locals[id].has_own_lifetime =
            self.symbols.depth > 1 && !self.jumps.block_has_label();
        self.jumps.guard(Guarded::Variable(id));
    }

    /// `function(&variable)`.
    fn cleanup_call(&mut self, function: &Identifier, variable: &Identifier) -> Result<Expression> {
        let callee = self.name(&function.name, function.span)?;
        require!(callee.ty.is_function(), function.span, "`{}` is not a function", function.name);
        let object = self.name(&variable.name, variable.span)?;
        let (callee, address) = (self.address(callee), self.address(object));
        self.checked_call(callee, vec![address], function.span)
    }
}

/// Fails unless a definition of this type can be given storage.
pub fn require_storable(identifier: &Identifier, ty: &Type, is_initialized: bool) -> Result<()> {
    let Identifier { name, span } = identifier;
    if ty.lacks_length() {
        require!(is_initialized, *span, "the array `{name}` needs a length or an initializer");
    } else {
        require!(!ty.is_void(), *span, "the variable `{name}` cannot have the type `void`");
        require!(
            ty.is_complete(),
            *span,
            "`{name}` has the type `{ty}`, which is not defined here"
        );
    }
    Ok(())
}
