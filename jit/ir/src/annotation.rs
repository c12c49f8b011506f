//! What the abstract machine needs to know and the optimizer does not.
//!
//! The front end writes these only for `asif check` and for `-g`, and no pass sees them. Where there is no
//! instruction to attach one to, it adds an [`Op::Opaque`](super::Op::Opaque) of the variable or
//! pointer concerned.

use super::{Cause, Function, Module, Op, Value};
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

#[derive(Clone, Debug)]
pub enum Annotation {
    /// The declared type of an `alloca`, or of a parameter that is passed in memory.
    Object(Rc<Shape>),
    /// The program reads this scalar. The same instructions also carry whole structs about, and
    /// those may be partly uninitialized.
    Read,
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
    /// The pointer is no longer held to any such array.
    WholeObject,
    /// The pointer is about to be used for an access that has no type tag.
    AccessedAs(Rc<AssumedType>),
}

/// A type that an object is taken for: a whole struct, or a member of a union.
#[derive(Debug)]
pub struct AssumedType {
    pub spelling: String,
    /// The [`TypeTag::scalar`](super::TypeTag::scalar) of everything in it.
    pub classes: Vec<&'static str>,
}

/// A type, as far as it limits how an object may be accessed.
#[derive(Debug)]
pub struct Shape {
    /// As C spells it.
    pub spelling: String,
    pub size: u64,
    pub constant: bool,
    pub has_constant_part: bool,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub enum Parts {
    /// The [`TypeTag::scalar`](super::TypeTag::scalar) that it is accessed as, if any.
    Scalar(Option<&'static str>),
    Array(Rc<Shape>),
    /// In order.
    Struct(Rc<[ShapeField]>),
    /// It holds whatever was last stored in it, as a union does.
    Untyped,
}

#[derive(Debug)]
pub struct ShapeField {
    /// As [`TypeTag::members`](super::TypeTag::members) has it.
    pub name: Name,
    pub offset: u64,
    pub end: u64,
    pub shape: Rc<Shape>,
}
