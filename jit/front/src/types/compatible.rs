//! When two types are the same for C's purposes, and what they say together (C17 6.2.7).

use super::{FunctionType, Length, Type, TypeKind};
use std::rc::Rc;

impl Type {
    pub fn is_compatible(&self, other: &Type) -> bool {
        self.qualifiers == other.qualifiers && self.is_like(other)
    }

    /// Compatible, but perhaps for the outermost qualifiers.
    pub fn is_like(&self, other: &Type) -> bool {
        match (&self.kind, &other.kind) {
            (TypeKind::Void, TypeKind::Void) => true,
            (TypeKind::Enum(first), TypeKind::Enum(second)) => Rc::ptr_eq(first, second),
            (TypeKind::Record(first), TypeKind::Record(second)) => Rc::ptr_eq(first, second),
            (TypeKind::Float(first), TypeKind::Float(second)) => first == second,
            (TypeKind::Pointer(first), TypeKind::Pointer(second)) => first.is_compatible(second),
            (TypeKind::Function(first), TypeKind::Function(second)) => first.is_compatible(second),
            (TypeKind::Array(first), TypeKind::Array(second)) => {
                let lengths_agree = match (first.length, second.length) {
                    (Length::Fixed(first), Length::Fixed(second)) => first == second,
                    _ => true,
                };
                lengths_agree && first.element.is_like(&second.element)
            }
            _ => self.is_integer() && self.integer() == other.integer(),
        }
    }

    /// The type that knows all that either of two compatible types does.
    pub fn composite(&self, other: &Type) -> Type {
        let merged = match (&self.kind, &other.kind) {
            (TypeKind::Pointer(first), TypeKind::Pointer(second)) => {
                first.composite(second).pointer()
            }
            (TypeKind::Function(first), TypeKind::Function(second)) => {
                first.composite(second).into()
            }
            (TypeKind::Array(first), TypeKind::Array(second)) => {
                let length = match (first.length, second.length) {
                    (Length::Unknown, length) | (_, length @ Length::Fixed(_)) => length,
                    (length, _) => length,
                };
                first.element.composite(&second.element).array(length)
            }
            _ => return self.clone(),
        };
        Type { kind: merged.kind, parts: merged.parts, ..*self }
    }
}

impl FunctionType {
    fn is_compatible(&self, other: &FunctionType) -> bool {
        let same_parameters = || {
            self.parameters.len() == other.parameters.len()
                && self.parameters.iter().zip(&other.parameters).all(|(a, b)| a.is_like(b))
        };
        self.result.is_like(&other.result)
            && match (self.has_prototype, other.has_prototype) {
                (true, true) => self.variadic == other.variadic && same_parameters(),
                (true, false) if other.parameters.is_empty() => self.takes_promoted_arguments(),
                (true, false) => same_parameters(),
                (false, true) => other.is_compatible(self),
                (false, false) => true,
            }
    }

    /// Whether a call made without this prototype would pass what the function expects.
    fn takes_promoted_arguments(&self) -> bool {
        !self.variadic && self.parameters.iter().all(|ty| ty.promoted_argument().is_like(ty))
    }

    fn composite(&self, other: &FunctionType) -> FunctionType {
        let fuller = if self.has_prototype { self } else { other };
        let parameters = if self.has_prototype && other.has_prototype {
            self.parameters.iter().zip(&other.parameters).map(|(a, b)| a.composite(b)).collect()
        } else {
            fuller.parameters.clone()
        };
        FunctionType { result: self.result.composite(&other.result), parameters, ..*fuller }
    }
}
