//! The type that a list of declaration specifiers names (C17 6.7.2 and 6.7.3).

use super::{Checker, Entity, error, require};
use crate::syntax::{NamedType, Operand, Specifiers, TypeName};
use crate::typed::Expression;
use crate::types::{Float, Integer, Qualifiers, Type};
use base::diagnostic::Result;
use base::source::{Name, Span};

impl Checker<'_> {
    pub(super) fn base_type(&mut self, specifiers: &Specifiers) -> Result<Type> {
        let span = specifiers.span;
        let ty = match &specifiers.named_type {
            Some(named) => self.named_type(named, span)?,
            None if specifiers.words.is_empty() => {
                self.warnings
                    .warn_since_c99(span, "no type is given here, so it is taken to be `int`");
                Integer::Int.into()
            }
            None => match keyword_type(&specifiers.words) {
                Some(ty) => ty,
                None => {
                    return error(span, format!("`{}` is not a type", specifiers.words.join(" ")));
                }
            },
        };
        qualify(&ty, specifiers.qualifiers, span)
    }

    fn named_type(&mut self, named: &NamedType, span: Span) -> Result<Type> {
        match named {
            NamedType::Typedef(identifier) => match self.symbols.look_up(&identifier.name) {
                Some(Entity::Type(ty)) => Ok(ty.clone()),
                _ => error(identifier.span, format!("`{}` is not a type here", identifier.name)),
            },
            NamedType::Cxx(named) => self.cxx_named_type(named),
            NamedType::Record(record) => self.record_specifier(record),
            NamedType::Enum(enumeration) => self.enum_specifier(enumeration),
            NamedType::Typeof { operand, unqualified } => {
                let (ty, mut extents) = self.operand_type(operand, "typeof")?;
                self.extents.append(&mut extents);
                Ok(if *unqualified { ty.unqualified() } else { ty })
            }
            NamedType::Atomic(name) => {
                let ty = self.type_name(name)?;
                let is_plain = ty.qualifiers == Qualifiers::default();
                require!(is_plain, name.span, "`_Atomic()` cannot hold the qualified type `{ty}`");
                qualify(&ty, Qualifiers { atomic: true, ..Qualifiers::default() }, name.span)
            }
            NamedType::Inferred => self.language.misplaced_inference(span),
        }
    }

    /// The type of the operand of `keyword`, and what to evaluate if it is variably modified.
    pub(super) fn operand_type(
        &mut self,
        operand: &Operand,
        keyword: &str,
    ) -> Result<(Type, Vec<Expression>)> {
        let operand = match operand {
            Operand::Type(name) => return self.with_extents(|checker| checker.type_name(name)),
            Operand::Expression(expression) => self.expression(expression)?,
        };
        let is_whole = operand.bit_field().is_none();
        require!(is_whole, operand.span, "`{keyword}` cannot be applied to a bit-field");
        let ty = operand.ty.clone();
        let effects = ty.is_variably_modified().then(|| self.discard(operand)).transpose()?;
        Ok((ty, effects.into_iter().collect()))
    }

    pub(super) fn type_name(&mut self, name: &TypeName) -> Result<Type> {
        require_no_storage(&name.specifiers, "a type name")?;
        let base = self.language.base_type(self, &name.specifiers, &name.declarator)?;
        let declared = self.declarator(&name.specifiers, &base, &name.declarator)?;
        Ok(declared.aligned_type())
    }
}

pub fn require_no_storage(specifiers: &Specifiers, what: &str) -> Result<()> {
    let span = specifiers.span;
    if let Some(storage) = specifiers.storage {
        return error(span, format!("{what} cannot be `{storage}`"));
    }
    require!(!specifiers.thread_local, span, "{what} cannot be `_Thread_local`");
    require!(!specifiers.inline, span, "{what} cannot be `inline`");
    Ok(())
}

pub fn qualify(ty: &Type, qualifiers: Qualifiers, span: Span) -> Result<Type> {
    let points_to_object = ty.innermost_element().pointee().is_some_and(|to| !to.is_function());
    require!(
        !qualifiers.restrict || points_to_object,
        span,
        "only a pointer to an object can be `restrict`, and `{ty}` is not one"
    );
    let can_be_atomic = !ty.is_array() && !ty.is_function();
    require!(!qualifiers.atomic || can_be_atomic, span, "`{ty}` cannot be `_Atomic`");
    Ok(if ty.is_function() || ty.is_reference() { ty.clone() } else { ty.qualified(qualifiers) })
}

fn keyword_type(words: &[Name]) -> Option<Type> {
    let mut words: Vec<&str> = words.iter().map(Name::as_str).collect();
    words.sort_unstable();
    let sign = words.pop_if(|last| matches!(*last, "signed" | "unsigned"));
    let integer = match (&words[..], sign) {
        (["void"], None) => return Some(Type::void()),
        (["float"], None) => return Some(Float::Single.into()),
        (["double"], None) => return Some(Float::Double.into()),
        (["double", "long"], None) => return Some(Float::Extended.into()),
        (["_Bool"], None) => Integer::Bool,
        (["char"], None) => Integer::Char,
        (["char"], _) => Integer::SignedChar,
        (["short"] | ["int", "short"], _) => Integer::Short,
        ([] | ["int"], _) => Integer::Int,
        (["long"] | ["int", "long"], _) => Integer::Long,
        (["long", "long"] | ["int", "long", "long"], _) => Integer::LongLong,
        _ => return None,
    };
    Some(if sign == Some("unsigned") { integer.unsigned() } else { integer }.into())
}
