//! Objects: their addresses, and what a load or a store may promise about them.

use super::function::Lowering;
use super::sequencing::Operands;
use super::value_type;
use crate::typed::{Expression, ExpressionKind};
use crate::types::{BitField, Member, Qualifiers, Record, Type};
use base::source::{Name, Span};
use ir::{Access, Annotation, Op, Order, TypeTag, Value};
use std::rc::Rc;

#[derive(Clone)]
pub struct Lvalue {
    pub address: Value,
    pub ty: Type,
    /// The expression that designates it.
    pub span: Span,
    pub bit_field: Option<BitField>,
    /// The struct members that lead to it, outermost first. `None` where any type may be stored.
    pub members: Option<Vec<Name>>,
}

impl Lvalue {
    pub fn new(address: Value, ty: &Type, span: Span) -> Lvalue {
        Lvalue { address, ty: ty.clone(), span, bit_field: None, members: Some(Vec::new()) }
    }

    /// An object that is being initialized, which is never done atomically.
    pub fn fresh(address: Value, ty: &Type, span: Span) -> Lvalue {
        Lvalue::new(
            address,
            &ty.with_qualifiers(Qualifiers { atomic: false, ..ty.qualifiers }),
            span,
        )
    }

    pub fn is_volatile(&self) -> bool {
        self.ty.qualifiers.volatile
    }
}

impl Lowering<'_> {
    /// Where the object that an expression designates is, or where an aggregate value is kept.
    pub fn place(&mut self, expression: &Expression) -> Lvalue {
        let Expression { ty, span, .. } = expression;
        let address = match &expression.kind {
            ExpressionKind::Local(id) => self.slot(*id),
            ExpressionKind::Global(id) => self.global_address(*id),
            ExpressionKind::Dereference(pointer) => return self.pointee(pointer, ty, *span),
            ExpressionKind::Member(whole, member) => return self.member(whole, member, ty, *span),
            ExpressionKind::CompoundLiteral(id, initializer) => {
                let slot = self.slot(*id);
                self.mark(slot, Annotation::Initializing, *span);
                self.initialize_local(*id, &Lvalue::fresh(slot, ty, *span), initializer);
                self.mark_ready(*id, true);
                slot
            }
            ExpressionKind::Materialize(id, value) => self.begin_temporary(*id, value),
            ExpressionKind::Sequence(effects, result) => {
                for effect in effects {
                    self.sequenced(|it| it.effect(effect));
                }
                return self.place(result);
            }
            _ => self.value(expression),
        };
        Lvalue::new(address, ty, *span)
    }

    /// An element of a member array is still inside that member, and inside any union around it.
    fn pointee(&mut self, pointer: &Expression, ty: &Type, span: Span) -> Lvalue {
        match &pointer.kind {
            ExpressionKind::Address(object) => {
                let whole = self.place(object);
                let is_exact = object.ty.is_array();
                let members =
                    whole.members.map(|members| if is_exact { members } else { Vec::new() });
                Lvalue {
                    members,
                    ..Lvalue::new(self.confined(object, &pointer.ty, whole.address), ty, span)
                }
            }
            ExpressionKind::Offset(base, bytes) => {
                let operands = self.operands_in_c();
                let base = self.pointee(base, ty, span);
                Lvalue { address: self.offset(base.address, bytes, operands, pointer.span), ..base }
            }
            _ => {
                let address = self.value(pointer);
                self.require_aligned(address, ty, span);
                Lvalue::new(address, ty, span)
            }
        }
    }

    fn member(&mut self, whole: &Expression, member: &Member, ty: &Type, span: Span) -> Lvalue {
        let whole = self.place(whole);
        let address = self.moved(whole.address, member.offset, span);
        let is_typed = |record: &&Rc<Record>| {
            !record.is_union && !whole.ty.may_alias && record.body().is_some_and(|it| !it.may_alias)
        };
        let members =
            whole.ty.record().filter(is_typed).zip(whole.members).map(|(record, mut members)| {
                members.push(member_name(record, member));
                members
            });
        Lvalue { address, ty: ty.clone(), span, bit_field: member.bit_field.clone(), members }
    }

    /// `base`, which has just been lowered as the first of `operands`, moved by a number of bytes.
    pub fn offset(
        &mut self,
        base: Value,
        bytes: &Expression,
        mut operands: Operands,
        span: Span,
    ) -> Value {
        self.end_operand(&mut operands);
        let offset = self.value(bytes);
        self.end_operand(&mut operands);
        self.pointer_add(base, offset, span)
    }

    fn moved(&mut self, base: Value, bytes: u64, span: Span) -> Value {
        let offset = self.long(bytes);
        self.pointer_add(base, offset, span)
    }

    fn pointer_add(&mut self, base: Value, offset: Value, span: Span) -> Value {
        if self.function.as_int(offset) == Some(0) {
            return base;
        }
        let inbounds = !self.flags.pointer_overflow_wraps;
        self.at(span).insert(Op::PtrAdd { base, offset, inbounds }, ir::Type::Ptr)
    }

    pub fn access(&self, place: &Lvalue) -> Access {
        let members = place.members.as_ref().filter(|_| self.flags.strict_aliasing);
        let tag = members.zip(scalar_class(&place.ty)).map(|(members, scalar)| {
            Rc::new(TypeTag {
                scalar: scalar.into(),
                members: members.iter().rev().cloned().collect(),
            })
        });
        Access { volatile: place.is_volatile(), tag, ..Access::default() }
    }

    /// The value at a place. For an aggregate that need not be read at once, its address.
    pub fn read(&mut self, place: &Lvalue) -> Value {
        if place.ty.qualifiers.atomic {
            self.atomic_load(place, Order::SeqCst)
        } else if let Some(field) = &place.bit_field {
            let value = self.read_bit_field(place, field);
            self.annotate(value, Annotation::Read)
        } else if place.ty.is_aggregate() {
            place.address
        } else {
            let access = self.access(place);
            let value = self.at(place.span).load(value_type(&place.ty), place.address, access);
            self.annotate(value, self.read_annotation(&place.ty))
        }
    }

    /// Stores a scalar or an atomic value, and gives what the place then holds.
    pub fn write(&mut self, place: &Lvalue, value: Value) -> Value {
        if place.ty.qualifiers.atomic {
            self.atomic_store(place, value, Order::SeqCst);
        } else if let Some(field) = &place.bit_field {
            return self.write_bit_field(place, field, value);
        } else {
            let access = self.access(place);
            self.at(place.span).store(place.address, value, access);
        }
        value
    }
}

pub fn member_name(record: &Record, member: &Member) -> Name {
    let record = record.name();
    match &member.name {
        Some(name) => smol_str::format_smolstr!("{record}.{name}"),
        None => smol_str::format_smolstr!("{record}.{}", member.offset),
    }
}

/// The family of types that may access one another's objects. A character may access any.
pub fn scalar_class(ty: &Type) -> Option<&'static str> {
    use crate::types::Integer;
    use ir::Type::*;
    match value_type(ty) {
        _ if ty.may_alias || !ty.is_scalar() => None,
        _ if ty.is_bool() => Some("bool"),
        I16 => Some("short"),
        I32 => Some("int"),
        I64 if matches!(ty.integer(), Some(Integer::LongLong | Integer::UnsignedLongLong)) => {
            Some("long_long")
        }
        I64 => Some("long"),
        F32 => Some("float"),
        F64 => Some("double"),
        F80 => Some("long_double"),
        Ptr => Some("pointer"),
        _ => None,
    }
}
