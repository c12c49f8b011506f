//! Declarations of structs, unions and enums, and the tags that name them (C17 6.7.2.1 to 6.7.2.3).

use super::attribute::DeclaredAttributes;
use super::specifier::require_no_storage;
use super::symbols::Binding;
use super::{Checker, Entity, conflict, error, require, supported};
use crate::limits;
use crate::syntax::*;
use crate::types::{Enum, Field, Integer, Packing, Record, RecordBody, Type, TypeKind};
use base::diagnostic::Result;
use base::source::Span;
use std::cell::Cell;
use std::rc::Rc;

/// How a specifier uses its tag.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mention {
    Definition,
    /// `struct s;`, which hides any outer `struct s`.
    Announcement,
    Reference,
}

fn keyword(ty: &Type) -> &'static str {
    ty.record().map_or("enum", |record| record.keyword())
}

impl Checker<'_> {
    /// The type that a tag stands for, which is `fresh` if the tag is new.
    fn tagged(&mut self, tag: Option<&Identifier>, fresh: Type, mention: Mention) -> Result<Type> {
        let Some(identifier @ Identifier { name, span }) = tag else { return Ok(fresh) };
        let is_in_reach =
            |it: &&Binding| mention == Mention::Reference || it.home == self.symbols.current;
        let is_defined = mention == Mention::Definition;
        let ty = match self.symbols.tag(name).filter(is_in_reach) {
            Some(Binding {
                entity: Entity::Tag { ty, is_defined: was_defined },
                span: earlier,
                ..
            }) => {
                if keyword(ty) != keyword(&fresh) {
                    return Err(conflict(
                        *span,
                        format!("`{name}` is already the tag of `{ty}`"),
                        *earlier,
                    ));
                }
                if !is_defined {
                    return Ok(ty.clone());
                }
                if *was_defined {
                    return Err(conflict(*span, format!("`{ty}` is already defined"), *earlier));
                }
                ty.clone()
            }
            _ if self.symbols.prototype_depth > 0 && !is_defined => {
                self.warnings.warn(
                    *span,
                    format!("`{fresh}` is new here, so it means nothing outside this function"),
                );
                fresh
            }
            _ => fresh,
        };
        self.symbols.redeclare(identifier, Entity::Tag { ty: ty.clone(), is_defined });
        Ok(ty)
    }

    fn record_type(&mut self, specifier: &RecordSpecifier, mention: Mention) -> Result<Type> {
        let tag = specifier.tag.as_ref();
        let fresh = Record::new(specifier.is_union, tag.map(|tag| tag.name.clone()));
        self.tagged(tag, TypeKind::Record(fresh).into(), mention)
    }

    /// Checks a declaration that has no declarators.
    pub(super) fn bare_specifiers(&mut self, specifiers: &Specifiers) -> Result<()> {
        match &specifiers.named_type {
            Some(NamedType::Record(record)) if record.members.is_none() => {
                return self.record_type(record, Mention::Announcement).map(drop);
            }
            Some(NamedType::Record(_) | NamedType::Enum(_)) => {}
            _ if !specifiers.has_type() => return Ok(()),
            _ => self.warnings.warn(specifiers.span, "this declares nothing"),
        }
        self.base_type(specifiers).map(drop)
    }

    pub(super) fn record_specifier(&mut self, specifier: &RecordSpecifier) -> Result<Type> {
        let Some(members) = &specifier.members else {
            return self.record_type(specifier, Mention::Reference);
        };
        let ty = self.record_type(specifier, Mention::Definition)?;
        let attributes = self.attributes(&specifier.attributes)?;
        let at_most = specifier.pack.map(u32::from);
        let packing = Packing { packed: attributes.packed, aligned: None, at_most };
        let mut fields = Vec::new();
        for member in members {
            match member {
                MemberDeclaration::Assertion(assertion) => self.assertion(assertion)?,
                MemberDeclaration::Members { specifiers, declarators } => {
                    self.fields(specifiers, declarators, packing, &mut fields)?
                }
            }
        }
        let body = lay_out(fields, specifier.is_union, &attributes, specifier.span)?;
        if let Some(record) = ty.record() {
            record.complete(body);
            self.unit.records.push(record.clone());
        }
        Ok(ty)
    }

    fn fields(
        &mut self,
        specifiers: &Specifiers,
        declarators: &[(Declarator, Option<Expression>)],
        packing: Packing,
        fields: &mut Vec<Field>,
    ) -> Result<()> {
        require_no_storage(specifiers, "a member")?;
        let base = self.base_type(specifiers)?;
        for (declarator, width) in declarators {
            fields.push(self.field(specifiers, &base, declarator, width.as_ref(), packing)?);
        }
        match &specifiers.named_type {
            _ if !declarators.is_empty() => {}
            Some(NamedType::Record(RecordSpecifier { tag: None, span, .. })) => {
                let nameless = Declarator::nameless(*span);
                let field = self.field(specifiers, &base, &nameless, None, packing)?;
                // gcc heeds `_Alignas` before an anonymous member, and no attribute.
                let aligned = field.packing.aligned.filter(|_| !specifiers.alignments.is_empty());
                fields.push(Field { packing: Packing { aligned, ..packing }, ..field });
            }
            _ => self.warnings.warn(specifiers.span, "this declares no member"),
        }
        Ok(())
    }

    pub(super) fn field(
        &mut self,
        specifiers: &Specifiers,
        base: &Type,
        declarator: &Declarator,
        width: Option<&Expression>,
        packing: Packing,
    ) -> Result<Field> {
        let declared = self.declarator(specifiers, base, declarator)?;
        let (ty, attributes, span) = (declared.ty, declared.attributes, declarator.span);
        let name = declarator.name.as_ref().map(|identifier| identifier.name.clone());
        require!(!ty.is_function(), span, "a member cannot be a function, only a pointer to one");
        supported!(
            !ty.is_variably_modified(),
            span,
            "asif does not support a variable-length array in a struct or union"
        );
        self.language.complete(self, &ty, span)?;
        let is_sized = ty.is_complete() || ty.lacks_length();
        require!(is_sized, span, "this member has the incomplete type `{ty}`");
        let width = width.map(|width| self.width(width, &ty, name.is_some())).transpose()?;
        let is_aligned = !specifiers.alignments.is_empty();
        require!(width.is_none() || !is_aligned, span, "a bit-field cannot have `_Alignas`");
        let packed = packing.packed || attributes.packed;
        let packing = Packing { packed, aligned: attributes.aligned, ..packing };
        Ok(Field { name, ty, span, width, packing, uninitialized: attributes.uninitialized })
    }

    fn width(&mut self, width: &Expression, ty: &Type, is_named: bool) -> Result<u32> {
        let span = width.span;
        let Some(integer) = ty.integer().filter(|_| !ty.qualifiers.atomic) else {
            return error(span, format!("a bit-field must have an integer type, not `{ty}`"));
        };
        let (width, most) = (self.integer_constant(width, "a bit-field's width")?, integer.width());
        require!(width >= 0, span, "a bit-field's width cannot be negative");
        require!(width > 0 || !is_named, span, "a bit-field of width 0 cannot have a name");
        require!(width <= most.into(), span, "a bit-field of `{ty}` can be at most {most} wide");
        Ok(width as u32)
    }

    pub(super) fn enum_specifier(&mut self, specifier: &EnumSpecifier) -> Result<Type> {
        let fixed = specifier.underlying.as_ref().map(|it| self.fixed_type(it)).transpose()?;
        let tag = specifier.tag.as_ref();
        let fresh = Enum {
            tag: tag.map(|tag| tag.name.clone()),
            underlying: Cell::new(fixed),
            ..Enum::default()
        };
        let fresh = TypeKind::Enum(Rc::new(fresh)).into();
        let Some(enumerators) = &specifier.enumerators else {
            return self.tagged(tag, fresh, Mention::Reference);
        };
        let ty = self.tagged(tag, fresh, Mention::Definition)?;
        let values = self.enumerators(enumerators, fixed.map(|_| &ty))?;
        let underlying = self.underlying_type(specifier, fixed, &values)?;
        if let TypeKind::Enum(enumeration) = &ty.kind {
            enumeration.underlying.set(Some(underlying));
        }
        for ((identifier, _), value) in enumerators.iter().zip(values) {
            if !Integer::Int.holds(value) {
                self.symbols.redeclare(identifier, Entity::Constant(value, ty.clone()));
            }
        }
        Ok(ty)
    }

    pub(super) fn underlying_type(
        &mut self,
        specifier: &EnumSpecifier,
        fixed: Option<Integer>,
        values: &[i128],
    ) -> Result<Integer> {
        let attributes = self.attributes(&specifier.attributes)?;
        let narrowest = attributes.mode.unwrap_or(if attributes.packed { 1 } else { 4 });
        let signed = values.iter().any(|&value| value < 0);
        let sizes = [1, 2, 4, 8].into_iter().filter(|&bytes| bytes >= narrowest);
        let mut candidates = fixed.into_iter().chain(sizes.map(|bytes| Integer::of(bytes, signed)));
        let fitting = candidates.find(|it| values.iter().all(|&value| it.holds(value)));
        fitting.map_or_else(|| error(specifier.span, "no integer type holds all these values"), Ok)
    }

    pub(super) fn fixed_type(&mut self, specifiers: &Specifiers) -> Result<Integer> {
        match self.base_type(specifiers)? {
            Type { kind: TypeKind::Integer(integer), .. } => Ok(integer),
            ty => error(specifiers.span, format!("an enum cannot be stored as `{ty}`")),
        }
    }

    /// Declares the enumerators and gives their values. `fixed` is the enum, if it has a fixed type.
    pub(super) fn enumerators(
        &mut self,
        enumerators: &[(Identifier, Option<Expression>)],
        fixed: Option<&Type>,
    ) -> Result<Vec<i128>> {
        use Integer::{Int, Long, UnsignedInt, UnsignedLong};
        let mut values: Vec<i128> = Vec::new();
        for (identifier, given) in enumerators {
            let value = match given {
                Some(given) => self.integer_constant(given, "an enumerator's value")?,
                None => values.last().map_or(0, |last| last + 1),
            };
            let usual = [Int, UnsignedInt, Long].into_iter().find(|integer| integer.holds(value));
            let ty = fixed.cloned().unwrap_or(usual.unwrap_or(UnsignedLong).into());
            let fits = ty.integer().is_some_and(|integer| integer.holds(value));
            require!(fits, identifier.span, "the value {value} does not fit this enum's type");
            let overflowed = given.is_none() && fixed.is_none() && value == Int.largest() + 1;
            require!(!overflowed, identifier.span, "this enumerator overflows `int`");
            self.declare(identifier, Entity::Constant(value, ty))?;
            values.push(value);
        }
        Ok(values)
    }
}

pub fn lay_out(
    fields: Vec<Field>,
    is_union: bool,
    attributes: &DeclaredAttributes,
    span: Span,
) -> Result<RecordBody> {
    check_flexible_array(&fields, is_union)?;
    let (body, limit) =
        (RecordBody::lay_out(fields, is_union, attributes.aligned)?, limits::NESTING);
    supported!(
        body.nesting <= limit,
        span,
        "this type's members are nested more than {limit} deep, asif's limit"
    );
    Ok(RecordBody { may_alias: attributes.may_alias, ..body })
}

fn check_flexible_array(fields: &[Field], is_union: bool) -> Result<()> {
    if let Some(position) = fields.iter().position(|field| field.ty.lacks_length()) {
        let span = fields[position].span;
        require!(!is_union, span, "a union cannot have a flexible array member");
        require!(position + 1 == fields.len(), span, "a flexible array member must come last");
        require!(position > 0, span, "a flexible array member needs another member before it");
    }
    Ok(())
}
