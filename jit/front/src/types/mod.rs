//! C's types, with the sizes and alignments that the x86-64 System V ABI gives them.

mod arithmetic;
mod compatible;
mod cxx;
mod display;
mod layout;
mod tagged;

pub use arithmetic::{Float, Integer};
pub use cxx::{PointerRole, Reference};
pub use layout::{Field, Packing};
pub use tagged::{BitField, Enum, Member, Record, RecordBody};

use std::rc::Rc;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    /// An array has those of its elements.
    pub qualifiers: Qualifiers,
    /// Set by `aligned` on a typedef.
    pub aligned: Option<u16>,
    /// Set by `may_alias` on a typedef.
    pub may_alias: bool,
    /// What this pointer is for. It makes no difference to the code.
    pub role: PointerRole,
    /// How many types this one is written with, counting a struct as one.
    pub parts: u16,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Void,
    Integer(Integer),
    Enum(Rc<Enum>),
    Float(Float),
    Pointer(Rc<Type>),
    Array(Rc<Array>),
    Function(Rc<FunctionType>),
    Record(Rc<Record>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub constant: bool,
    pub volatile: bool,
    pub restrict: bool,
    pub atomic: bool,
}

impl Qualifiers {
    pub const CONST: Qualifiers =
        Qualifiers { constant: true, volatile: false, restrict: false, atomic: false };

    pub fn union(self, other: Qualifiers) -> Qualifiers {
        Qualifiers {
            constant: self.constant || other.constant,
            volatile: self.volatile || other.volatile,
            restrict: self.restrict || other.restrict,
            atomic: self.atomic || other.atomic,
        }
    }
}

#[derive(Debug)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Unknown,
    Fixed(u64),
    /// Computed into this temporary when the declaration is reached.
    Variable(TemporaryId),
}

#[derive(Debug)]
pub struct FunctionType {
    pub result: Type,
    /// Without a prototype, these are the promoted types of an old-style definition, if any.
    pub parameters: Vec<Type>,
    pub variadic: bool,
    pub has_prototype: bool,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Type {
        let inside = match &kind {
            TypeKind::Pointer(target) => target.parts,
            TypeKind::Array(array) => array.element.parts,
            TypeKind::Function(function) => (function.parameters.iter())
                .fold(function.result.parts, |sum, ty| sum.saturating_add(ty.parts)),
            _ => 0,
        };
        let parts = inside.saturating_add(1);
        let (qualifiers, role) = Default::default();
        Type { kind, qualifiers, aligned: None, may_alias: false, role, parts }
    }
}

impl From<Integer> for Type {
    fn from(integer: Integer) -> Type {
        TypeKind::Integer(integer).into()
    }
}

impl From<Float> for Type {
    fn from(float: Float) -> Type {
        TypeKind::Float(float).into()
    }
}

impl From<FunctionType> for Type {
    fn from(function: FunctionType) -> Type {
        TypeKind::Function(Rc::new(function)).into()
    }
}

impl Type {
    pub fn void() -> Type {
        TypeKind::Void.into()
    }

    pub fn pointer(self) -> Type {
        TypeKind::Pointer(Rc::new(self)).into()
    }

    pub fn array(self, length: Length) -> Type {
        let qualifiers = self.qualifiers;
        Type { qualifiers, ..TypeKind::Array(Rc::new(Array { element: self, length })).into() }
    }

    /// This type with exactly these qualifiers.
    pub fn with_qualifiers(&self, qualifiers: Qualifiers) -> Type {
        let kind = match &self.kind {
            TypeKind::Array(array) if qualifiers != self.qualifiers => {
                array.element.with_qualifiers(qualifiers).array(array.length).kind
            }
            kind => kind.clone(),
        };
        Type { kind, qualifiers, ..*self }
    }

    pub fn qualified(&self, more: Qualifiers) -> Type {
        self.with_qualifiers(self.qualifiers.union(more))
    }

    pub fn unqualified(&self) -> Type {
        self.with_qualifiers(Qualifiers::default())
    }

    /// The integer type that this is, or that this enum is stored as.
    pub fn integer(&self) -> Option<Integer> {
        match &self.kind {
            TypeKind::Integer(integer) => Some(*integer),
            TypeKind::Enum(enumeration) => enumeration.underlying.get(),
            _ => None,
        }
    }

    pub fn float(&self) -> Option<Float> {
        if let TypeKind::Float(float) = self.kind { Some(float) } else { None }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let TypeKind::Pointer(target) = &self.kind { Some(target) } else { None }
    }

    pub fn as_array(&self) -> Option<&Array> {
        if let TypeKind::Array(array) = &self.kind { Some(array) } else { None }
    }

    pub fn function(&self) -> Option<&FunctionType> {
        if let TypeKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn record(&self) -> Option<&Rc<Record>> {
        if let TypeKind::Record(record) = &self.kind { Some(record) } else { None }
    }

    /// The members of a complete struct or union.
    pub fn body(&self) -> Option<Rc<RecordBody>> {
        self.record()?.body()
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, TypeKind::Void)
    }

    pub fn is_bool(&self) -> bool {
        self.integer() == Some(Integer::Bool)
    }

    pub fn is_integer(&self) -> bool {
        self.integer().is_some()
    }

    pub fn is_signed(&self) -> bool {
        self.integer().is_some_and(Integer::is_signed)
    }

    pub fn is_float(&self) -> bool {
        self.float().is_some()
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_pointer(&self) -> bool {
        self.pointee().is_some()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.is_pointer()
    }

    pub fn is_array(&self) -> bool {
        self.as_array().is_some()
    }

    pub fn is_function(&self) -> bool {
        self.function().is_some()
    }

    /// An array, a struct or a union.
    pub fn is_aggregate(&self) -> bool {
        matches!(self.kind, TypeKind::Array(_) | TypeKind::Record(_))
    }

    /// Whether this is `T[]`.
    pub fn lacks_length(&self) -> bool {
        self.as_array().is_some_and(|array| array.length == Length::Unknown)
    }

    /// Whether objects of this type can be made, which needs their size.
    pub fn is_complete(&self) -> bool {
        self.size().is_some() || self.has_variable_size()
    }

    pub fn has_variable_size(&self) -> bool {
        self.as_array().is_some_and(|array| match array.length {
            Length::Unknown => false,
            Length::Fixed(_) => array.element.has_variable_size(),
            Length::Variable(_) => true,
        })
    }

    /// Whether a variable-length array is any part of this type (C17 6.7.6p3).
    pub fn is_variably_modified(&self) -> bool {
        self.extents().next().is_some()
    }

    /// The temporaries that hold the lengths of those arrays.
    pub fn extents(&self) -> impl Iterator<Item = TemporaryId> {
        let derivations = std::iter::successors(Some(self), |ty| match &ty.kind {
            TypeKind::Array(array) => Some(&array.element),
            TypeKind::Function(function) => Some(&function.result),
            _ => ty.pointee(),
        });
        derivations.filter_map(|ty| match ty.as_array()?.length {
            Length::Variable(extent) => Some(extent),
            _ => None,
        })
    }

    /// What is left when every array is peeled away.
    pub fn innermost_element(&self) -> &Type {
        self.as_array().map_or(self, |array| array.element.innermost_element())
    }

    /// The size, if it is known when compiling.
    pub fn size(&self) -> Option<u64> {
        match &self.kind {
            TypeKind::Void | TypeKind::Function(_) => None,
            TypeKind::Integer(_) | TypeKind::Enum(_) => self.integer().map(Integer::bytes),
            TypeKind::Float(float) => Some(float.bytes()),
            TypeKind::Pointer(_) => Some(8),
            TypeKind::Array(array) => match array.length {
                Length::Fixed(length) => Some(array.element.size()?.saturating_mul(length)),
                _ => None,
            },
            TypeKind::Record(record) => record.body().map(|body| body.size),
        }
    }

    /// The size, where a flexible array member and other incomplete types count as empty.
    pub fn bytes(&self) -> u64 {
        self.size().unwrap_or(0)
    }

    pub fn align(&self) -> u32 {
        let natural = match &self.kind {
            _ if let Some(aligned) = self.aligned => aligned.into(),
            TypeKind::Array(array) => return array.element.align(),
            TypeKind::Record(record) => record.body().map_or(1, |body| body.align),
            _ => self.size().unwrap_or(1) as u32,
        };
        match self.bytes() {
            size @ (2 | 4 | 8 | 16) if self.qualifiers.atomic => natural.max(size as u32),
            _ => natural,
        }
    }

    /// How many of an object's bytes are not padding.
    pub fn data_bytes(&self) -> u64 {
        let element = self.innermost_element();
        match element.body() {
            Some(body) if body.size > 0 => self.bytes() / body.size * body.data_bytes,
            _ => self.bytes(),
        }
    }

    /// How many arrays and records lie inside one another here.
    pub fn nesting(&self) -> u32 {
        match self.as_array() {
            Some(array) => array.element.nesting() + 1,
            None => self.body().map_or(0, |body| body.nesting),
        }
    }

    /// Whether this, or any member of it, is `const`.
    pub fn has_constant_part(&self) -> bool {
        self.qualifiers.constant
            || self.innermost_element().body().is_some_and(|body| body.has_constant_member)
    }

    /// The type after the default argument promotions (C17 6.5.2.2p6).
    pub fn promoted_argument(&self) -> Type {
        match (self.integer(), self.float()) {
            (Some(integer), _) => integer.promoted().into(),
            (_, Some(Float::Single)) => Float::Double.into(),
            _ => self.unqualified(),
        }
    }
}

/// A scalar that is computed once and used later. It is never in memory. A variable-length array's
/// type names one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TemporaryId(u32);
cranelift_entity::entity_impl!(TemporaryId, "temporary");
