//! What C++ adds to types. A reference is a pointer with a role, so that layout, the calling
//! convention and lowering have nothing new to learn.

use super::{Integer, Qualifiers, Type, TypeKind};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PointerRole {
    #[default]
    Plain,
    Reference(Reference),
    /// The type of `nullptr`.
    Null,
    /// An integer that a pointer has become so that another can be taken from it.
    Subtracted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum Reference {
    #[strum(serialize = "&")]
    Lvalue,
    #[strum(serialize = "&&")]
    Rvalue,
}

impl Qualifiers {
    pub fn includes(self, other: Qualifiers) -> bool {
        (self.constant || !other.constant) && (self.volatile || !other.volatile)
    }
}

impl Type {
    pub fn null() -> Type {
        Type { role: PointerRole::Null, ..Type::void().pointer() }
    }

    /// A reference to this. One to a reference collapses.
    pub fn referred(&self, kind: Reference) -> Type {
        let kind = self.reference().map_or(kind, |inner| inner.min(kind));
        Type { role: PointerRole::Reference(kind), ..self.without_reference().clone().pointer() }
    }

    pub fn reference(&self) -> Option<Reference> {
        if let PointerRole::Reference(kind) = self.role { Some(kind) } else { None }
    }

    pub fn is_reference(&self) -> bool {
        self.reference().is_some()
    }

    pub fn without_reference(&self) -> &Type {
        self.pointee().filter(|_| self.is_reference()).unwrap_or(self)
    }

    /// What a pointer that is nothing more points to.
    pub fn target(&self) -> Option<&Type> {
        self.pointee().filter(|_| self.role == PointerRole::Plain)
    }

    pub fn is_class(&self) -> bool {
        self.record().is_some()
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.kind, TypeKind::Enum(_))
    }

    /// The integer type that this converts to without a cast, if it is an enum that does.
    pub fn enum_promotion(&self) -> Option<Integer> {
        if let TypeKind::Enum(it) = &self.kind { it.promoted.get() } else { None }
    }

    pub fn is_scoped_enum(&self) -> bool {
        self.is_enum() && self.enum_promotion().is_none()
    }

    pub fn is_pinned(&self) -> bool {
        self.record().and_then(|record| record.body()).is_some_and(|body| body.is_pinned)
    }

    pub fn is_managed(&self) -> bool {
        self.innermost_element().body().is_some_and(|body| body.is_managed)
    }

    /// The type of this as a value: without qualifiers, and a pointer for an array or a function.
    pub fn decayed(&self) -> Type {
        match self.as_array() {
            Some(array) => array.element.clone().pointer(),
            None if self.is_function() => self.clone().pointer(),
            None => self.unqualified(),
        }
    }

    pub fn is_same(&self, other: &Type) -> bool {
        self.qualifiers.includes(other.qualifiers)
            && other.qualifiers.includes(self.qualifiers)
            && self.is_same_unqualified(other)
    }

    /// Stricter than C's compatibility: an enum is not its integer, and lengths must be equal.
    pub fn is_same_unqualified(&self, other: &Type) -> bool {
        match (&self.kind, &other.kind) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => self.role == other.role && a.is_same(b),
            (TypeKind::Array(a), TypeKind::Array(b)) => {
                a.length == b.length && a.element.is_same_unqualified(&b.element)
            }
            (TypeKind::Function(a), TypeKind::Function(b)) => {
                a.variadic == b.variadic
                    && a.result.is_same_unqualified(&b.result)
                    && Type::are_same(&a.parameters, &b.parameters)
            }
            (TypeKind::Enum(a), TypeKind::Enum(b)) => Rc::ptr_eq(a, b),
            _ => !self.is_enum() && !other.is_enum() && self.is_like(other),
        }
    }

    pub fn are_same(first: &[Type], second: &[Type]) -> bool {
        first.len() == second.len() && first.iter().zip(second).all(|(a, b)| a.is_same(b))
    }

    /// Whether a pointer to this becomes one to `other` by gaining qualifiers ([conv.qual]).
    pub fn qualifies_to(&self, other: &Type) -> bool {
        other.qualifiers.includes(self.qualifiers)
            && match (self.target(), other.target()) {
                (Some(from), Some(to)) if other.qualifiers.constant => from.qualifies_to(to),
                _ => self.is_same_unqualified(other),
            }
    }

    /// Whether the two differ only in qualifiers, at any depth of pointer.
    pub fn is_similar(&self, other: &Type) -> bool {
        match (self.target(), other.target()) {
            (Some(first), Some(second)) => first.is_similar(second),
            _ => self.is_same_unqualified(other),
        }
    }
}
