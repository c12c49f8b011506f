//! How values cross a call under the System V ABI (section 3.2.3 of its x86-64 supplement).
//!
//! A record of up to sixteen bytes is cut into eightbytes. Each travels in an integer or a vector
//! register according to what lies in it, provided that there are registers left for all of them.

use super::{integer_type, layout, value_type};
use crate::types::{Float, Record, Type};
use ir::{Parameter, Signature};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;
use std::rc::Rc;

pub const INTEGER_REGISTERS: u64 = 6;
pub const VECTOR_REGISTERS: u64 = 8;
/// A named argument on the stack may be aligned to no more than this, whatever its type asks for.
pub const STACK_ALIGNMENT: u32 = 16;

#[derive(Clone, Debug)]
pub enum ArgumentPassing {
    Scalar(ir::Type),
    /// None at all for `void` or an empty record.
    Pieces(SmallVec<[RegisterPiece; 2]>),
    Memory(ir::Layout),
}

/// The part of a record that one register carries.
#[derive(Clone, Copy, Debug)]
pub struct RegisterPiece {
    pub offset: u64,
    /// Fewer than `ty` has, where the record ends sooner.
    pub bytes: u64,
    pub ty: ir::Type,
}

/// In order of precedence: what two things in one eightbyte make is the greater of them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum RegisterClass {
    #[default]
    Padding,
    Vector,
    X87,
    Pointer,
    Integer,
    Memory,
}

#[derive(Clone, Copy, Default)]
struct Eightbyte {
    class: RegisterClass,
    /// How many of its bytes come before any final padding.
    used: u64,
}

impl ArgumentPassing {
    /// How a result of this type is returned.
    pub fn result(ty: &Type) -> ArgumentPassing {
        if ty.is_scalar() {
            return ArgumentPassing::Scalar(value_type(ty));
        }
        let (size, mut eightbytes) = (ty.bytes(), [Eightbyte::default(); 2]);
        if size > 16 || ty.is_pinned() {
            return ArgumentPassing::Memory(layout(ty));
        }
        classify(ty, 0, &mut eightbytes, &mut FxHashSet::default());
        match eightbytes.map(|eightbyte| eightbyte.class) {
            [RegisterClass::X87, RegisterClass::X87] => {
                ArgumentPassing::Pieces(smallvec![RegisterPiece {
                    offset: 0,
                    bytes: 16,
                    ty: ir::Type::F80
                }])
            }
            classes
                if classes
                    .iter()
                    .any(|it| matches!(it, RegisterClass::X87 | RegisterClass::Memory)) =>
            {
                ArgumentPassing::Memory(layout(ty))
            }
            _ => ArgumentPassing::Pieces(
                (0..2).filter_map(|at| piece(eightbytes[at], 8 * at as u64, size)).collect(),
            ),
        }
    }

    /// How an argument of this type is passed while there are registers for it.
    pub fn argument(ty: &Type) -> ArgumentPassing {
        match ArgumentPassing::result(ty) {
            _ if ty.is_pinned() => ArgumentPassing::Scalar(ir::Type::Ptr),
            ArgumentPassing::Pieces(pieces) if pieces.iter().any(|it| it.ty == ir::Type::F80) => {
                ArgumentPassing::Memory(layout(ty))
            }
            passing => passing,
        }
    }

    /// What travels in registers. A scalar is a single piece.
    pub fn pieces(&self) -> SmallVec<[RegisterPiece; 2]> {
        match *self {
            ArgumentPassing::Scalar(ty) => {
                smallvec![RegisterPiece { offset: 0, bytes: ty.bytes(), ty }]
            }
            ArgumentPassing::Pieces(ref pieces) => pieces.clone(),
            ArgumentPassing::Memory(_) => SmallVec::new(),
        }
    }

    /// How many integer registers an argument needs, and how many vector ones.
    pub fn registers(&self) -> (u64, u64) {
        let pieces = self.pieces();
        let count = |is: fn(ir::Type) -> bool| pieces.iter().filter(|it| is(it.ty)).count() as u64;
        (count(|ty| !ty.is_float()), count(|ty| matches!(ty, ir::Type::F32 | ir::Type::F64)))
    }

    fn parameters(&self) -> SmallVec<[Parameter; 2]> {
        match *self {
            ArgumentPassing::Memory(layout) => {
                smallvec![Parameter { ty: ir::Type::Ptr, passing: ir::Passing::ByValue(layout) }]
            }
            _ => self.pieces().iter().map(|piece| widened(piece.ty).into()).collect(),
        }
    }
}

/// The type that an argument is passed as.
pub fn widened(ty: ir::Type) -> ir::Type {
    if matches!(ty, ir::Type::I8 | ir::Type::I16) { ir::Type::I32 } else { ty }
}

/// `seen` keeps unions of unions of the same type from taking exponential time.
fn classify(
    ty: &Type,
    offset: u64,
    eightbytes: &mut [Eightbyte; 2],
    seen: &mut FxHashSet<(*const Record, u64)>,
) {
    let size = ty.bytes();
    if size == 0 || ty.record().is_some_and(|record| !seen.insert((Rc::as_ptr(record), offset))) {
        return;
    }
    if let Some(array) = ty.as_array() {
        for start in (offset..offset + size).step_by(array.element.bytes() as usize) {
            classify(&array.element, start, eightbytes, seen);
        }
    } else if let Some(body) = ty.body() {
        for member in &body.members {
            let start = offset + member.offset;
            match &member.bit_field {
                Some(field) => {
                    let bytes = u64::from((field.shift + field.width).div_ceil(8));
                    mark(start..start + bytes, RegisterClass::Integer, eightbytes)
                }
                None => classify(&member.ty, start, eightbytes, seen),
            }
        }
    } else {
        let class = match ty.float() {
            _ if !offset.is_multiple_of(size) => RegisterClass::Memory,
            Some(Float::Extended) => RegisterClass::X87,
            Some(_) => RegisterClass::Vector,
            None if ty.is_pointer() => RegisterClass::Pointer,
            None => RegisterClass::Integer,
        };
        mark(offset..offset + size, class, eightbytes);
    }
}

fn mark(bytes: Range<u64>, class: RegisterClass, eightbytes: &mut [Eightbyte; 2]) {
    for (start, eightbyte) in [0, 8].into_iter().zip(eightbytes) {
        if bytes.start < start + 8 && start < bytes.end {
            eightbyte.used = eightbyte.used.max((bytes.end - start).min(8));
            eightbyte.class = match (eightbyte.class, class) {
                (RegisterClass::X87, RegisterClass::Vector)
                | (RegisterClass::Vector, RegisterClass::X87) => RegisterClass::Memory,
                (old, new) => old.max(new),
            };
        }
    }
}

fn piece(eightbyte: Eightbyte, offset: u64, size: u64) -> Option<RegisterPiece> {
    let ty = match eightbyte.class {
        RegisterClass::Padding => return None,
        RegisterClass::Vector if eightbyte.used <= 4 => ir::Type::F32,
        RegisterClass::Vector => ir::Type::F64,
        RegisterClass::Pointer => ir::Type::Ptr,
        _ => integer_type(eightbyte.used),
    };
    Some(RegisterPiece { offset, bytes: ty.bytes().min(size - offset), ty })
}

/// How the result and each argument of one call travel.
#[derive(Clone)]
pub struct Convention {
    pub result: ArgumentPassing,
    pub arguments: Vec<ArgumentPassing>,
}

impl Convention {
    pub fn new<'t>(result: &Type, arguments: impl IntoIterator<Item = &'t Type>) -> Convention {
        let mut convention =
            Convention { result: ArgumentPassing::result(result), arguments: Vec::new() };
        let mut integers = INTEGER_REGISTERS - u64::from(convention.returns_in_memory());
        let mut vectors = VECTOR_REGISTERS;
        for ty in arguments {
            let mut passing = ArgumentPassing::argument(ty);
            let needed = passing.registers();
            if needed.0 <= integers && needed.1 <= vectors {
                (integers, vectors) = (integers - needed.0, vectors - needed.1);
            } else if !matches!(passing, ArgumentPassing::Scalar(_)) {
                passing = ArgumentPassing::Memory(layout(ty));
            }
            convention.arguments.push(passing);
        }
        convention
    }

    pub fn returns_in_memory(&self) -> bool {
        matches!(self.result, ArgumentPassing::Memory(_))
    }

    pub fn signature(&self, variadic: bool) -> Signature {
        let hidden = self.returns_in_memory().then_some(ir::Type::Ptr);
        let parameters = self.arguments.iter().flat_map(ArgumentPassing::parameters);
        Signature {
            parameters: hidden.map(Parameter::from).into_iter().chain(parameters).collect(),
            results: self.result.pieces().iter().map(|piece| piece.ty).chain(hidden).collect(),
            variadic,
        }
    }

    /// Where an argument begins among the signature's parameters.
    pub fn position(&self, argument: usize) -> u32 {
        let before: usize =
            self.arguments.iter().take(argument).map(|it| it.parameters().len()).sum();
        before as u32 + u32::from(self.returns_in_memory())
    }
}
