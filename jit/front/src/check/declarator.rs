//! From a base type and a declarator to the declared type (C17 6.7.6).

use super::attribute::DeclaredAttributes;
use super::conversion::convert;
use super::language::ExpressionRole;
use super::specifier::qualify;
use super::{Checker, Entity, error, require, supported};
use crate::scopes::ScopeId;
use crate::syntax::{self, ArrayLength, Declarator, Derivation, Parameters, Specifiers};
use crate::typed::{Expression, ExpressionKind, LocalId};
use crate::types::{FunctionType, Integer, Length, Qualifiers, Type};
use crate::{constant, limits};
use base::diagnostic::Result;
use base::flags::Edition;
use base::source::Span;

pub struct Declared {
    pub ty: Type,
    pub attributes: DeclaredAttributes,
    /// Present when the name itself is followed by a prototype.
    pub prototype: Option<Prototype>,
}

/// What a function's body needs from its parameter list.
#[derive(Default)]
pub struct Prototype {
    pub parameters: Vec<LocalId>,
    pub extents: Vec<Expression>,
    pub scope: Option<ScopeId>,
}

impl Declared {
    /// The type with its `aligned` attribute as part of it, as a typedef's is.
    pub fn aligned_type(&self) -> Type {
        let aligned = self.attributes.aligned.map(|bytes| bytes as u16).or(self.ty.aligned);
        Type {
            aligned,
            may_alias: self.ty.may_alias || self.attributes.may_alias,
            ..self.ty.clone()
        }
    }
}

impl Checker<'_> {
    pub(super) fn declarator(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
    ) -> Result<Declared> {
        if let Some(Derivation::Array(array)) = declarator.derivations.first() {
            require_plain_brackets(array, declarator.span)?;
        }
        self.derived(specifiers, base, declarator)
    }

    fn derived(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
    ) -> Result<Declared> {
        let span = declarator.span;
        let mut attributes =
            self.attributes(specifiers.attributes.iter().chain(&declarator.attributes))?;
        let (mut ty, mut prototype) = (attributes.adjust(base, span)?, None);
        for (position, derivation) in declarator.derivations.iter().enumerate().rev() {
            (ty, prototype) = match derivation {
                Derivation::Reference(kind, qualifiers) => {
                    require!(!ty.is_void(), span, "there can be no reference to `void`");
                    (ty.referred(*kind).qualified(*qualifiers), None)
                }
                Derivation::Pointer(_) | Derivation::Array(_) if ty.is_reference() => {
                    return error(
                        span,
                        "a reference cannot be pointed to, or be an array's element",
                    );
                }
                Derivation::Pointer(qualifiers) => {
                    (qualify(&ty.pointer(), *qualifiers, span)?, None)
                }
                Derivation::Array(array) => {
                    if position > 0 {
                        require_plain_brackets(array, span)?;
                    }
                    (self.array_type(ty, &array.length, span)?, None)
                }
                Derivation::Function(parameters) => self.function_type(ty, parameters, span)?,
            };
            let limit = limits::TYPE_PARTS;
            supported!(
                ty.parts <= limit,
                span,
                "this type has more than {limit} parts, asif's limit"
            );
        }
        for promise in &mut attributes.must_write {
            let parameters = prototype.iter().flat_map(|it| &it.parameters);
            let named = (1..).zip(parameters).find(|it| it.0 == promise.position);
            promise.array_bytes = named.and_then(|(_, &local)| self.unit.locals[local].array_bytes);
        }
        for operand in &specifiers.alignments {
            let (asked, natural) = (self.alignment_specifier(operand)?, ty.align());
            attributes.aligned = attributes.aligned.max(asked);
            require!(!ty.is_function(), span, "a function cannot have `_Alignas`");
            let is_enough =
                asked.is_none() || specifiers.alignments.len() > 1 || asked >= Some(natural);
            require!(is_enough, span, "`_Alignas` cannot lower the alignment of `{ty}`, {natural}");
        }
        Ok(Declared { ty, attributes, prototype })
    }

    fn array_type(&mut self, element: Type, length: &ArrayLength, span: Span) -> Result<Type> {
        require!(
            !element.is_function(),
            span,
            "an array can hold pointers to functions, not functions"
        );
        self.language.complete(self, &element, span)?;
        require!(
            element.is_complete(),
            span,
            "an array cannot hold the incomplete type `{element}`"
        );
        let is_tiled = element.bytes().is_multiple_of(element.align().into());
        require!(is_tiled, span, "this array's elements are aligned to more than their size");
        let length = match length {
            ArrayLength::Omitted => Length::Unknown,
            ArrayLength::Given(length) => self.array_length(length)?,
            ArrayLength::Star => {
                require!(
                    self.symbols.prototype_depth > 0,
                    span,
                    "`[*]` can appear only in a prototype"
                );
                Length::Variable(self.temporary())
            }
        };
        sized_array(element, length, span)
    }

    fn array_length(&mut self, length: &syntax::Expression) -> Result<Length> {
        let length = self.language.full_expression(self, ExpressionRole::ArrayLength, length)?;
        let (ty, span) = (&length.ty, length.span);
        require!(ty.is_integer(), span, "an array's length must be an integer, not `{ty}`");
        match constant::integer(&length) {
            Ok(count) => {
                require!(
                    count >= 0,
                    span,
                    "an array's length cannot be negative, and this is {count}"
                );
                Ok(Length::Fixed(count as u64))
            }
            Err(culprit) if self.symbols.depth == 0 => {
                error(culprit, "outside a function, an array's length must be a constant")
            }
            Err(_) => {
                let (extent, length) = (self.temporary(), convert(length, Integer::UnsignedLong));
                self.unit.extents.insert(extent);
                let bind = ExpressionKind::Bind(extent, Box::new(length));
                self.extents.push(Expression::new(bind, Type::void(), span));
                Ok(Length::Variable(extent))
            }
        }
    }

    fn function_type(
        &mut self,
        result: Type,
        parameters: &Parameters,
        span: Span,
    ) -> Result<(Type, Option<Prototype>)> {
        require!(!result.is_array(), span, "a function cannot return an array");
        require!(
            !result.is_function(),
            span,
            "a function cannot return a function, only a pointer"
        );
        let result = result.unqualified();
        let Parameters::Prototype { parameters, variadic } = parameters else {
            let has_prototype = self.flags.standard.edition >= Edition::C23
                && matches!(parameters, Parameters::Names(names) if names.is_empty());
            let function =
                FunctionType { result, parameters: Vec::new(), variadic: false, has_prototype };
            return Ok((function.into(), None));
        };
        self.symbols.prototype_depth += 1;
        let scope = self.symbols.open_block();
        let (locals, extents) = self.in_scope(scope, |checker| {
            checker.with_extents(|checker| checker.parameters(parameters, *variadic))
        })?;
        self.symbols.prototype_depth -= 1;
        let parameters = locals.iter().map(|&it| self.unit.locals[it].ty.unqualified()).collect();
        let function =
            FunctionType { result, parameters, variadic: *variadic, has_prototype: true };
        Ok((function.into(), Some(Prototype { parameters: locals, extents, scope: Some(scope) })))
    }

    fn parameters(&mut self, list: &[syntax::TypeName], variadic: bool) -> Result<Vec<LocalId>> {
        let mut locals = Vec::new();
        for syntax::TypeName { specifiers, declarator, .. } in list {
            let base = self.language.base_type(self, specifiers, declarator)?;
            let is_bare = declarator.name.is_none() && declarator.derivations.is_empty();
            if base.is_void() && is_bare {
                let is_alone = list.len() == 1 && !variadic && base.is_compatible(&Type::void());
                require!(is_alone, specifiers.span, "`void` must be the whole parameter list");
            } else {
                locals.push(self.parameter(specifiers, &base, declarator)?);
            }
        }
        Ok(locals)
    }

    pub(super) fn parameter(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
    ) -> Result<LocalId> {
        let span = declarator.span;
        if let Some(storage) = specifiers.storage.filter(|&it| it != syntax::Storage::Register) {
            return error(specifiers.span, format!("a parameter cannot be `{storage}`"));
        }
        require!(!specifiers.thread_local, span, "a parameter cannot be `_Thread_local`");
        require!(specifiers.alignments.is_empty(), span, "a parameter cannot have `_Alignas`");
        let mut ty = self.derived(specifiers, base, declarator)?.ty;
        require!(!ty.is_void(), span, "a parameter cannot have the type `void`");
        let array_bytes = ty.size().filter(|_| ty.is_array());
        let is_static =
            matches!(declarator.derivations.first(), Some(Derivation::Array(it)) if it.is_static);
        let promised_bytes = is_static.then(|| array_bytes.unwrap_or(1));
        if let Some(array) = ty.as_array() {
            // The length of `int a[n]` is lost, so reading `n` would be a load that nobody wrote.
            self.extents.pop_if(|last| {
                matches!(&last.kind, ExpressionKind::Bind(extent, length)
                    if array.length == Length::Variable(*extent) && length.is_effortless())
            });
            let qualifiers = match declarator.derivations.first() {
                Some(Derivation::Array(brackets)) => brackets.qualifiers,
                _ => Qualifiers::default(),
            };
            ty = array.element.clone().pointer().qualified(qualifiers);
        } else if ty.is_function() {
            ty = ty.pointer();
        }
        let local = self.new_local(declarator.name.as_ref(), ty, span);
        self.unit.locals[local].is_register = specifiers.storage.is_some();
        self.unit.locals[local].array_bytes = array_bytes;
        self.unit.locals[local].promised_bytes = promised_bytes;
        if let Some(identifier) = &declarator.name {
            self.declare(identifier, Entity::Local(local))?;
        }
        Ok(local)
    }
}

pub fn sized_array(element: Type, length: Length, span: Span) -> Result<Type> {
    let array = element.array(length);
    require!(array.bytes() <= limits::TYPE_BYTES, span, "this array is too large");
    Ok(array)
}

fn require_plain_brackets(array: &syntax::ArrayDeclarator, span: Span) -> Result<()> {
    require!(
        !array.is_static && array.qualifiers == Qualifiers::default(),
        span,
        "`static` and qualifiers can appear only in the first brackets of a parameter"
    );
    Ok(())
}
