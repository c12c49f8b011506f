//! What the abstract machine needs to know and the optimizer does not.
//!
//! The front end writes these only for `asif check` and for `-g`, and no pass sees them. Where there is no
//! instruction to attach one to, it adds an [`Op::Opaque`](super::Op::Opaque) of the variable or
//! pointer concerned.

use super::{Cause, Function, Module, Op, Type, Value};
use base::checking::Kind;
use base::source::Name;
use std::rc::Rc;

/// Every [`TypeTag::scalar`](super::TypeTag::scalar) that the front end uses.
pub const SCALAR_CLASSES: [&str; 9] =
    ["bool", "short", "int", "long", "long_long", "float", "double", "long_double", "pointer"];

impl Module {
    /// Makes it what the front end gives the optimizer.
    pub fn remove_annotations(&mut self) {
        (self.is_annotated, self.shapes, self.untagged) = Default::default();
        for function in &mut self.functions {
            function.annotations.clear();
            function.remove_caused_by(Cause::Checking);
        }
    }
}

impl Function {
    /// Has annotations name the values that now stand for those that they were given.
    pub fn settle_annotations(&mut self) {
        let mut annotations = std::mem::take(&mut self.annotations);
        for annotation in annotations.values_mut() {
            if let Annotation::Shift { count: value, .. }
            | Annotation::BasedOn(value)
            | Annotation::Array(value)
            | Annotation::Related(_, value) = annotation
            {
                *value = self.successor_of(*value);
            }
        }
        self.annotations = annotations;
    }

    /// Removes the instructions that have this cause, as far as nothing else needs them.
    pub fn remove_caused_by(&mut self, cause: Cause) {
        let caused: Vec<_> =
            self.all_instructions().filter(|&it| self[it].origin.cause == cause).collect();
        for &instruction in caused.iter().rev() {
            match self[instruction].op {
                Op::Opaque(marked) if marked != instruction => self.replace(instruction, marked),
                ref op if op.is_terminator() || self.use_count(instruction) > 0 => {}
                _ => self.remove(instruction),
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Annotation {
    /// The declared type of an `alloca`, or of a parameter that is passed in memory.
    Object(Rc<Shape>),
    /// The program reads this scalar. The same instructions also carry whole structs about, and
    /// those may be partly uninitialized.
    Read,
    /// The same, of a type whose only values are those from the first to the second.
    ReadWithin(i64, i64),
    /// A shift in the source, with its count before that was cut to the other operand's width.
    Shift {
        count: Value,
        is_count_signed: bool,
        may_overflow: bool,
    },
    /// A variable's declaration is reached, so it has no value.
    Declared,
    /// The same with an initializer, which may still read the value that it had the last time.
    Initializing,
    /// An initializer will fill all of this many bytes but their padding.
    Padded(u64),
    /// Its initializer is finished, so what is `const` in it is now fixed.
    Initialized,
    /// The scope of a `restrict` variable begins.
    PromiseBegins,
    PromiseEnds,
    /// The pointer was read from the `restrict` variable at this `alloca`.
    BasedOn(Value),
    /// The pointer is to the start of an array inside a larger object, of this many bytes.
    Array(Value),
    /// The variable's life begins here, unless it has begun already.
    Entered,
    /// The pointer is no longer held to any such array.
    WholeObject,
    /// The pointer is about to be used for an access that has no type tag.
    AccessedAs(Rc<AssumedType>),
    /// The operand may not be zero.
    Require(Rc<Requirement>),
    /// Something happens to, or is claimed of, so many bytes at the pointer.
    Mark(Mark, u64),
    /// The pointer is about to be set against this other one.
    Related(Relation, Value),
    /// The function's type, spelled so that compatible types are spelled alike.
    DefinedAs(Name),
    /// The pointer is about to be called as a function of this type.
    CalledAs(Name),
    /// The pointer is to a variadic argument, which is about to be read as this type.
    Variadic(Type),
    /// The pointer is about to be used for an access that is not sequenced with some others.
    Unsequenced(UnsequencedAccess),
    /// An evaluation begins, in which the accesses with these numbers have yet to happen.
    Evaluating(Vec<u32>),
}

impl Annotation {
    pub fn is_read(&self) -> bool {
        matches!(self, Annotation::Read | Annotation::ReadWithin(..))
    }

    /// The value that it mentions, which does not count as a use.
    pub fn value(&self) -> Option<Value> {
        use Annotation::{Array, BasedOn, Related, Shift};
        match *self {
            Shift { count: value, .. } | BasedOn(value) | Array(value) | Related(_, value) => {
                Some(value)
            }
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Requirement {
    pub kind: Kind,
    /// Completes a sentence whose subject is the expression at fault.
    pub complaint: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Mark {
    /// The address is a multiple of the number.
    Aligned,
    /// The bytes are all inside one array.
    Spans,
    /// They lose their values.
    Indeterminate,
    Constructing,
    Destroying,
    Destroyed,
    /// `scanf` is about to store such a number there.
    ScannedInteger,
    ScannedFloat,
    /// The library's `operator new` has made the allocation, or its `operator delete` takes it back.
    Allocated,
    Deallocating,
    /// The expressions `new[]`, `delete` and `delete[]`.
    NewArray,
    Delete,
    DeleteArray,
    /// The pointer is an iterator, which a change to its container can invalidate.
    Iterator,
    /// Iterators from this address on are no longer valid.
    Invalidate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    Equality,
    Order,
    Difference,
    /// Between pointers to characters, which may roam a whole object.
    ByteDifference,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnsequencedAccess {
    /// Unique in its function.
    pub number: u32,
    pub bytes: u64,
    pub is_write: bool,
    /// The earlier accesses that must not touch the same bytes.
    pub rivals: Vec<u32>,
}

/// A type that an object is taken for: a whole struct, or a member of a union.
#[derive(Debug, PartialEq)]
pub struct AssumedType {
    pub spelling: String,
    /// The [`TypeTag::scalar`](super::TypeTag::scalar) of everything in it.
    pub classes: Vec<&'static str>,
    /// All of it is read. A write would give allocated memory a new type.
    pub is_read: bool,
}

/// A type, as far as it limits how an object may be accessed.
#[derive(Debug, PartialEq)]
pub struct Shape {
    /// As C spells it.
    pub spelling: String,
    pub size: u64,
    pub constant: bool,
    pub has_constant_part: bool,
    pub volatile: bool,
    /// A struct with a member that is less aligned than its type asks.
    pub packed: bool,
    pub parts: Parts,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Parts {
    /// The [`TypeTag::scalar`](super::TypeTag::scalar) that it is accessed as, if any.
    Scalar(Option<&'static str>),
    Array(Rc<Shape>),
    /// In order.
    Struct(Rc<[ShapeField]>),
    /// It holds whatever was last stored in it, as a union does.
    Untyped,
}

#[derive(Debug, PartialEq)]
pub struct ShapeField {
    /// As [`TypeTag::members`](super::TypeTag::members) has it.
    pub name: Name,
    pub offset: u64,
    pub end: u64,
    pub shape: Rc<Shape>,
}
